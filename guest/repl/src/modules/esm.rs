//! `import`: ES modules on Boa's own loader, and every other kind made to look like one.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsValue, Module, Source};

use super::commonjs::{self, require_builtin};
use super::meta::fill_meta;
use super::resolve::Mode;
use super::sources::{DATA_PREFIX, Script};
use super::{BRIDGE_PREFIX, Format, Location, Modules, load_bridged, paths, synthetic};
use crate::state::State;
use crate::{globals, js};

pub struct Loader;

impl ModuleLoader for Loader {
    async fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &RefCell<&mut Context>,
    ) -> JsResult<Module> {
        let importer = match &referrer {
            Referrer::Module(module) => module.path(),
            Referrer::Script(script) => script.path(),
            Referrer::Realm(_) => None,
        };
        let importer = importer.map(|path| path.to_string_lossy());
        let module_type = request.get_attribute("type").map(js::text);
        let context = &mut **context.borrow_mut();
        let state = State::of(context);
        if *request.specifier() == *globals::REQUIRE {
            return Ok(Module::from_value_as_default(
                commonjs::make_require(importer.as_deref(), context).into(),
                context,
            ));
        }
        let specifier = request.specifier();
        let found = find(&js::text(specifier), module_type.as_deref(), importer.as_deref(), &state.modules, context)?;
        if let (Referrer::Module(module), Some(format @ (Format::CommonJs | Format::Either))) =
            (&referrer, found.format)
            && let Some(module) = synthetic::in_turn(&found.path, format, module, specifier, context)?
        {
            importer.iter().for_each(|importer| state.modules.sources.note_import(&found.path, importer));
            return Ok(module);
        }
        found.load(&state.modules, context)
    }

    fn init_import_meta(self: Rc<Self>, meta: &JsObject, module: &Module, context: &mut Context) {
        fill_meta(meta, &module.path().map(|path| path.to_string_lossy()).unwrap_or_default(), context);
    }
}

/// A module that has been found.
#[derive(Clone)]
pub(super) struct Found {
    /// A path, or `node:` and a name, perhaps after the bridge's prefix.
    pub path: String,
    query: String,
    /// `None` for a builtin, and for what runs in Node.
    pub format: Option<Format>,
    importer: Option<String>,
}

pub(super) fn find(
    specifier: &str,
    module_type: Option<&str>,
    importer: Option<&str>,
    modules: &Modules,
    context: &mut Context,
) -> JsResult<Found> {
    let refuse = |code, message, context: &mut Context| Err(js::coded(JsNativeError::typ(), code, message, context));
    if specifier == globals::SPECIFIER {
        return Ok(Found { path: specifier.to_owned(), query: String::new(), format: None, importer: None });
    }
    let is_url = specifier.starts_with("file:") || paths::is_relative(specifier) || specifier.starts_with('/');
    let (target, query) = if is_url { paths::from_url(specifier) } else { (specifier.to_owned(), "") };
    if specifier.split_once(':').is_some_and(|(scheme, _)| matches!(scheme, "http" | "https" | "npm")) {
        return refuse(
            "ERR_UNSUPPORTED_ESM_URL_SCHEME",
            format!("Only file:, data: and node: URLs can be imported, not '{specifier}'"),
            context,
        );
    }
    let location = match specifier.starts_with(DATA_PREFIX) {
        true => Location::File(specifier.to_owned()),
        false => modules.locate(&target, importer, Mode::Import, context)?,
    };
    let (path, format) = match location {
        Location::File(url) if url.starts_with(DATA_PREFIX) => {
            match url[DATA_PREFIX.len()..].split([';', ',']).next() {
                Some("text/javascript" | "application/javascript") => (url, Some(Format::Module)),
                Some("application/json") => (url, Some(Format::Json)),
                other => {
                    let message = format!("Unknown module format: {} for URL {url}", other.unwrap_or_default());
                    return refuse("ERR_UNKNOWN_MODULE_FORMAT", message, context);
                }
            }
        }
        Location::Builtin(name) => (format!("node:{name}"), None),
        Location::Bridged(id) => (format!("{BRIDGE_PREFIX}{id}"), None),
        Location::File(path) => match modules.format(&path, context)? {
            None => {
                return refuse(
                    "ERR_UNKNOWN_FILE_EXTENSION",
                    format!("Unknown file extension \".{}\" for {path}", paths::extension(&path)),
                    context,
                );
            }
            format => (path, format),
        },
    };
    match (module_type, format == Some(Format::Json)) {
        (None, false) | (Some("json"), true) => {
            Ok(Found { path, query: query.to_owned(), format, importer: importer.map(str::to_owned) })
        }
        (None, true) => refuse(
            "ERR_IMPORT_ATTRIBUTE_MISSING",
            format!("Module \"{path}\" needs an import attribute: with {{ type: 'json' }}"),
            context,
        ),
        (Some("json"), false) => refuse(
            "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE",
            format!("Module \"{path}\" is not of type \"json\""),
            context,
        ),
        (Some(other), _) => refuse(
            "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
            format!("Import attribute \"type\" with value \"{other}\" is not supported"),
            context,
        ),
    }
}

impl Found {
    /// Parses an ES module. Any other kind that comes here is run at once, to learn its exports.
    pub(super) fn load(&self, modules: &Modules, context: &mut Context) -> JsResult<Module> {
        if self.path == globals::SPECIFIER {
            return globals::module(&State::of(context), context);
        }
        let key = (self.path.clone(), self.query.clone());
        let known = modules.esm.borrow().get(&key).cloned();
        let module = known.map_or_else(|| self.make(modules, context), Ok)?;
        self.importer.iter().for_each(|importer| modules.sources.note_import(&self.path, importer));
        Ok(modules.esm.borrow_mut().entry(key).or_insert(module).clone())
    }

    fn make(&self, modules: &Modules, context: &mut Context) -> JsResult<Module> {
        let path = &*self.path;
        if let Some(id) = path.strip_prefix(BRIDGE_PREFIX) {
            let namespace = load_bridged(id, Mode::Import, context)?;
            return synthetic::of(synthetic::named_exports(&namespace, context)?, context);
        }
        let Some(format) = self.format else {
            return synthetic::wrap(require_builtin(&path["node:".len()..], context)?, context);
        };
        if let Some(prepared) = commonjs::prepare(path, format, modules, context)? {
            let exports = prepared.run(self.importer.as_deref(), modules, context)?;
            return if format == Format::Json {
                Ok(Module::from_value_as_default(exports, context))
            } else {
                synthetic::wrap(exports, context)
            };
        }
        parse_module(path, &modules.sources.read(path, context)?, context)
    }
}

pub fn parse_module(path: &str, source: &str, context: &mut Context) -> JsResult<Module> {
    Script::parse(path, source, "", |script| {
        let source = Source::from_reader(script.code.as_bytes(), Some(path.as_ref()));
        Module::parse_with_origin(source, None, Some(script.origin.clone()), context)
            .map_err(|error| script.locate(error))
    })
}

pub fn is_source_module(path: &str, modules: &Modules) -> bool {
    modules.esm.borrow().get(&(path.to_owned(), String::new())).is_some_and(|module| module.path().is_some())
}

fn settled(promise: &JsPromise) -> JsResult<bool> {
    match promise.state() {
        PromiseState::Rejected(reason) => Err(JsError::from_opaque(reason)),
        state => Ok(state != PromiseState::Pending),
    }
}

/// Loads and links everything that a module imports.
pub(super) fn link(module: &Module, context: &mut Context) -> JsResult<()> {
    let jobs = State::of(context).jobs.clone();
    let loaded = module.load(context);
    jobs.run_loads(context);
    jobs.handled(&loaded.clone().into());
    settled(&loaded)?;
    module.link(context)
}

/// `require` of an ES module.
pub fn require_module(path: &str, modules: &Modules, context: &mut Context) -> JsResult<JsValue> {
    let module = Found { path: path.to_owned(), query: String::new(), format: Some(Format::Module), importer: None }
        .load(modules, context)?;
    link(&module, context)?;
    let evaluated = module.evaluate(context)?;
    State::of(context).jobs.handled(&evaluated.clone().into());
    if !settled(&evaluated)? {
        let message = format!("require() cannot be used on {path}, which has top-level await: use import");
        return Err(js::coded(JsNativeError::error(), "ERR_REQUIRE_ASYNC_MODULE", message, context));
    }
    let namespace = module.namespace(context);
    let replacement = js::key("module.exports");
    if namespace.has_property(replacement.clone(), context)? {
        namespace.get(replacement, context)
    } else if namespace.has_property(js::key("default"), context)?
        && !namespace.has_property(js::key("__esModule"), context)?
    {
        Ok(marked(path, modules, context)?.namespace(context).into())
    } else {
        Ok(namespace.into())
    }
}

/// A module's exports with `__esModule`, by which compiled code knows to take `default` as the default.
fn marked(path: &str, modules: &Modules, context: &mut Context) -> JsResult<Module> {
    let key = (path.to_owned(), "__esModule".to_owned());
    if let Some(module) = modules.esm.borrow().get(&key) {
        return Ok(module.clone());
    }
    let url = serde_json::Value::from(paths::to_url(path));
    let source = format!("export * from {url}; export {{ default }} from {url}; export const __esModule = true");
    let module = Module::parse(Source::from_reader(source.as_bytes(), Some(path.as_ref())), None, context)?;
    link(&module, context)?;
    module.evaluate(context)?;
    modules.esm.borrow_mut().insert(key, module.clone());
    Ok(module)
}
