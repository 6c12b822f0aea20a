//! Finds the programs that the build needs, and installs missing ones under `target/tools`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";
const CONDA_RUST: [&str; 2] = ["rust=1.96.0", "rust-std-wasm32-unknown-unknown=1.96.0"];
const CONDA_NODE: [&str; 1] = ["nodejs=24"];

/// Programs on the `PATH`, or in a folder that goes before it.
#[derive(Debug, Clone, Default)]
pub struct Toolchain {
    bin: Option<PathBuf>,
}

impl Toolchain {
    /// A Rust toolchain that can build for WebAssembly.
    pub fn wasm_rust() -> Result<Self> {
        let system = Self::default();
        let libraries = output(system.command("rustc").args(["--print", "target-libdir", "--target", WASM_TARGET]));
        if libraries.is_ok_and(|folder| Path::new(folder.trim()).exists()) {
            return Ok(system);
        }
        if let Some(installed) = Self::from_conda("rust", &CONDA_RUST)? {
            return Ok(installed);
        }
        run(system.command("rustup").args(["target", "add", WASM_TARGET]))
            .with_context(|| format!("Rust's {WASM_TARGET} target is needed: install rustup or micromamba"))?;
        Ok(system)
    }

    /// Node of at least the given major version, with npm.
    pub fn node(major: u32) -> Result<Self> {
        let system = Self::default();
        let version = output(system.command("node").arg("--version")).unwrap_or_default();
        let found = version.trim_start_matches('v').split('.').next().and_then(|major| major.parse::<u32>().ok());
        if found >= Some(major) {
            return Ok(system);
        }
        match Self::from_conda("node", &CONDA_NODE)? {
            Some(installed) => Ok(installed),
            None => bail!("Node {major} or later is needed: install it, or install micromamba"),
        }
    }

    fn from_conda(name: &str, packages: &[&str]) -> Result<Option<Self>> {
        let Ok(micromamba) = which::which("micromamba") else { return Ok(None) };
        let prefix = crate::root().join("target/tools").join(name);
        crate::once_for(&prefix.with_extension("stamp"), &packages.join(" "), || {
            run(Command::new(micromamba)
                .args(["create", "-y", "-q", "-c", "conda-forge", "-p"])
                .arg(&prefix)
                .args(packages))
        })?;
        Ok(Some(Self { bin: Some(prefix.join("bin")) }))
    }

    /// A command that finds this toolchain first, free of the settings of any cargo that runs us.
    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(self.bin.iter().cloned().chain(std::env::split_paths(&inherited)))
            .unwrap_or(inherited);
        let mut command = Command::new(which::which_in(program, Some(&path), ".").unwrap_or_else(|_| program.into()));
        let kept = ["CARGO_HOME", "CARGO_HTTP", "CARGO_NET", "CARGO_REGISTR", "CARGO_MAKEFLAGS", "CARGO_TERM"];
        for (name, _) in std::env::vars_os() {
            let name = name.to_string_lossy();
            let is_cargos = ["CARGO", "RUSTC", "RUSTDOC", "RUSTFLAGS", "CLIPPY"].iter().any(|p| name.starts_with(p));
            if is_cargos && !kept.iter().any(|prefix| name.starts_with(prefix)) {
                command.env_remove(&*name);
            }
        }
        command.env("PATH", path).current_dir(crate::root());
        command
    }
}

/// Runs a command to its end. Its output goes to standard error, which keeps ours clean.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.stdin(Stdio::null()).stdout(std::io::stderr()).status();
    let status = status.with_context(|| format!("could not start {}", describe(command)))?;
    ensure!(status.success(), "{} failed", describe(command));
    Ok(())
}

pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("could not start {}", describe(command)))?;
    ensure!(output.status.success(), "{} failed:\n{}", describe(command), String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn describe(command: &Command) -> String {
    let words: Vec<_> =
        std::iter::once(command.get_program()).chain(command.get_args()).map(|w| w.to_string_lossy()).collect();
    format!("`{}`", words.join(" "))
}

/// Installs a folder's npm packages, unless they are there for its present lockfile.
pub fn npm_install(node: &Toolchain, folder: &Path) -> Result<()> {
    let lockfile = crate::fingerprint([std::fs::read(folder.join("package-lock.json"))?]);
    crate::once_for(&folder.join("node_modules/.installed"), &lockfile, || {
        run(node
            .command("npm")
            .args(["ci", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"])
            .current_dir(folder))
    })
}

/// The panel's tests need a browser, which only the system's package manager has.
pub fn install_chromium() -> Result<()> {
    let names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
    if std::env::var_os("CELLAR_CHROMIUM").is_some() || names.iter().any(|name| which::which(name).is_ok()) {
        return Ok(());
    }
    let apt =
        |args: &[&str]| run(Command::new("apt-get").arg("-qq").args(args).env("DEBIAN_FRONTEND", "noninteractive"));
    let installed = apt(&["update"]).and_then(|()| apt(&["install", "-y", "--no-install-recommends", "chromium"]));
    installed.context("Chromium is needed: install it, or set CELLAR_CHROMIUM")
}
