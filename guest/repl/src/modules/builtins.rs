//! The names of Node's own modules.

/// The modules that Node has, and that can be named without `node:`.
pub(super) const NODE_BUILTINS: &[&str] = &[
    "assert",
    "assert/strict",
    "async_hooks",
    "buffer",
    "child_process",
    "cluster",
    "console",
    "constants",
    "crypto",
    "dgram",
    "diagnostics_channel",
    "dns",
    "dns/promises",
    "domain",
    "events",
    "fs",
    "fs/promises",
    "http",
    "http2",
    "https",
    "inspector",
    "inspector/promises",
    "module",
    "net",
    "os",
    "path",
    "path/posix",
    "path/win32",
    "perf_hooks",
    "process",
    "punycode",
    "querystring",
    "readline",
    "readline/promises",
    "repl",
    "stream",
    "stream/consumers",
    "stream/promises",
    "stream/web",
    "string_decoder",
    "sys",
    "timers",
    "timers/promises",
    "tls",
    "trace_events",
    "tty",
    "url",
    "util",
    "util/types",
    "v8",
    "vm",
    "wasi",
    "worker_threads",
    "zlib",
];

pub(super) const PREFIXED_BUILTINS: [&str; 4] = ["sea", "sqlite", "test", "test/reporters"];

/// As `module.builtinModules` lists them.
pub fn node_builtins() -> impl Iterator<Item = String> {
    NODE_BUILTINS.iter().map(|&name| name.to_owned()).chain(PREFIXED_BUILTINS.map(|name| format!("node:{name}")))
}

/// Why a cell may not name this module.
pub fn refusal(specifier: &str) -> Option<String> {
    let name = specifier.strip_prefix("node:").unwrap_or(specifier);
    matches!(name, "worker_threads" | "cluster")
        .then(|| format!("node:{name} cannot be used in a cell: a session is one thread"))
}
