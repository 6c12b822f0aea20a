//! Loads builtins, project files and packages, as Node does.

mod builtins;
mod cell_imports;
mod commonjs;
mod esm;
mod meta;
mod paths;
mod resolve;
mod sources;
mod synthetic;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;

use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsValue, Module};
use cellar_abi::{Target, host};
use rustc_hash::FxHashMap;

use self::builtins::{NODE_BUILTINS, PREFIXED_BUILTINS};
pub use self::builtins::{node_builtins, refusal};
pub use self::cell_imports::Linked;
pub use self::commonjs::{call_builtin, make_main, make_require, require_builtin};
pub use self::esm::{Loader, parse_module};
pub use self::meta::cell_meta;
pub use self::paths::join as join_path;
use self::resolve::{Mode, Resolver, Unresolved};
use self::sources::Sources;
pub use self::sources::run_script;
use crate::js;

/// Before a specifier, this has the module run in a real Node.
const BRIDGE_PREFIX: &str = "bridge:";
/// A package's file that is larger takes longer to parse here than Node takes to start and run it.
const MAX_PACKAGE_FILE_BYTES: u64 = 1 << 20;

#[derive(Default)]
pub struct Modules {
    /// The Node library's sources.
    library: BTreeMap<String, String>,
    /// The `module` objects of the library's modules that have been loaded.
    builtins: RefCell<FxHashMap<String, JsObject>>,
    /// `require.cache`.
    commonjs: OnceCell<JsObject>,
    /// By file or builtin, and the query that the specifier had.
    esm: RefCell<FxHashMap<(String, String), Module>>,
    /// CommonJS files that this cell has compiled, and that wait for their turn to run.
    waiting: RefCell<Vec<commonjs::Prepared>>,
    /// The modules that their importers were given, by file.
    stand_ins: RefCell<Vec<(String, Module)>>,
    resolver: Resolver,
    sources: Sources,
    /// Whether this cell has looked for edited files yet.
    is_fresh: Cell<bool>,
    cell_file: RefCell<Option<String>>,
    /// `require.main`.
    main: RefCell<JsValue>,
}

/// What a specifier leads to.
enum Location {
    Builtin(String),
    File(String),
    /// It runs in a real Node: a builtin's `node:` name, or a file.
    Bridged(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Module,
    CommonJs,
    /// CommonJS, unless it parses only as a module.
    Either,
    Json,
}

fn needs_node(path: &str) -> bool {
    let is_heavy = || host().stat(&Target::Path(path.to_owned())).is_ok_and(|file| file.size > MAX_PACKAGE_FILE_BYTES);
    match &*paths::extension(path) {
        "node" => true,
        "json" => false,
        _ => paths::is_in_node_modules(path) && is_heavy() && host().find_node().is_some(),
    }
}

/// What the bridge gives for a module: its exports, or for `import` its namespace.
fn load_bridged(id: &str, mode: Mode, context: &mut Context) -> JsResult<JsValue> {
    call_builtin("internal/bridge", "load", &[js::string(id), (mode == Mode::Import).into()], context)
}

fn unresolved(Unresolved { code, message }: Unresolved, context: &mut Context) -> JsError {
    js::coded(JsNativeError::error(), &code, message, context)
}

impl Modules {
    pub fn new(library: Vec<(String, String)>) -> Self {
        Self { library: library.into_iter().collect(), ..Self::default() }
    }

    pub fn begin_cell(&self, file: Option<String>) {
        self.is_fresh.set(false);
        self.waiting.take();
        self.stand_ins.take();
        self.cell_file.replace(file);
    }

    fn builtin_names(&self) -> impl Iterator<Item = &str> {
        self.library.keys().map(String::as_str).filter(|name| !name.starts_with("internal/"))
    }

    fn require_cache(&self) -> &JsObject {
        self.commonjs.get_or_init(JsObject::with_null_proto)
    }

    /// The file that a cell counts as, for finding modules.
    fn cell_file(&self) -> String {
        self.cell_file.borrow().clone().unwrap_or_else(|| paths::join(&host().working_directory(), "repl"))
    }

    /// Once in each cell that loads a file, drops the project files that have been edited.
    fn refresh(&self, context: &mut Context) -> JsResult<()> {
        if self.is_fresh.replace(true) {
            return Ok(());
        }
        self.resolver.forget();
        let outdated = self.sources.take_outdated();
        // A module that failed is tried again, since what it lacked may be there now.
        self.esm.borrow_mut().retain(|(path, _), module| !outdated.contains(path) && !module.has_failed());
        outdated
            .iter()
            .try_for_each(|path| self.require_cache().delete_property_or_throw(js::key(path), context).map(drop))
    }

    /// `importer` is a file, or `None` for the running cell.
    fn locate(&self, specifier: &str, importer: Option<&str>, mode: Mode, context: &mut Context) -> JsResult<Location> {
        if let Some(specifier) = specifier.strip_prefix(BRIDGE_PREFIX) {
            return Ok(match self.locate(specifier, importer, mode, context)? {
                Location::Builtin(name) => Location::Bridged(format!("node:{name}")),
                Location::File(path) | Location::Bridged(path) => Location::Bridged(path),
            });
        }
        if let Some(name) = specifier.strip_prefix("node:").or(NODE_BUILTINS.contains(&specifier).then_some(specifier))
        {
            if self.builtin_names().any(|builtin| builtin == name) {
                return Ok(Location::Builtin(name.to_owned()));
            }
            let message = match refusal(name).filter(|_| importer.is_none_or(|file| !paths::is_in_node_modules(file))) {
                None if NODE_BUILTINS.contains(&name) || PREFIXED_BUILTINS.contains(&name) => {
                    return Ok(Location::Bridged(format!("node:{name}")));
                }
                None => format!("No such built-in module: node:{name}"),
                Some(reason) => reason,
            };
            return Err(js::coded(JsNativeError::error(), "ERR_UNKNOWN_BUILTIN_MODULE", message, context));
        }
        self.refresh(context)?;
        let importer = importer.map_or_else(|| self.cell_file(), str::to_owned);
        match self.resolver.resolve_from(specifier, &importer, mode) {
            Ok(builtin) if builtin.starts_with("node:") => self.locate(&builtin, None, mode, context),
            Ok(path) if needs_node(&path) => Ok(Location::Bridged(path)),
            Ok(path) => Ok(Location::File(path)),
            Err(failure) => Err(unresolved(failure, context)),
        }
    }

    /// `None` for an extension that Node does not know.
    fn format(&self, path: &str, context: &mut Context) -> JsResult<Option<Format>> {
        Ok(Some(match &*paths::extension(path) {
            "mjs" | "mts" => Format::Module,
            "cjs" | "cts" => Format::CommonJs,
            "json" => Format::Json,
            "js" | "ts" | "" => {
                match self.resolver.package_type(path).map_err(|failure| unresolved(failure, context))?.as_deref() {
                    Some("module") => Format::Module,
                    Some("commonjs") => Format::CommonJs,
                    _ => Format::Either,
                }
            }
            _ => return Ok(None),
        }))
    }

    pub fn is_es_module(&self, path: &str, context: &mut Context) -> bool {
        matches!(self.format(path, context), Ok(Some(Format::Module)))
    }
}
