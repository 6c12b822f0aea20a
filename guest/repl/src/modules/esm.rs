//! `import`: ES modules on Boa's own loader, and every other kind made to look like one.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::host_scope::HostValue;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer, SyntheticModuleInitializer};
use boa_engine::object::builtins::JsPromise;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, Module, NativeFunction, Source,
};
use cellar_syntax::cell::Import;

use super::commonjs::{self, require_builtin};
use super::resolve::Mode;
use super::sources::{DATA_PREFIX, Script};
use super::{BRIDGE_PREFIX, Format, Location, Modules, in_turn, load_bridged, paths};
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
            && let Some(module) = in_turn::module(&found.path, format, module, specifier, context)?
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

pub fn cell_meta(state: &State, context: &mut Context) -> JsObject {
    let meta = JsObject::with_null_proto();
    fill_meta(&meta, &state.modules.cell_file(), context);
    js::define(&meta, js::key("main"), state.modules.cell_file.borrow().is_some(), true);
    meta
}

fn fill_meta(meta: &JsObject, file: &str, context: &mut Context) {
    let resolve = |_: &JsValue, args: &[JsValue], file: &JsString, context: &mut Context| {
        let (specifier, file) = (js::text(&args.get_or_undefined(0).to_string(context)?), js::text(file));
        if paths::is_relative(&specifier) {
            return Ok(js::string(&paths::to_url(&paths::join(
                &paths::join(&file, ".."),
                &paths::from_url(&specifier).0,
            ))));
        }
        Ok(js::string(&match State::of(context).modules.locate(&specifier, Some(&file), Mode::Import, context)? {
            Location::Builtin(name) => format!("node:{name}"),
            Location::Bridged(name) if name.starts_with("node:") => name,
            Location::File(path) | Location::Bridged(path) => paths::to_url(&path),
        }))
    };
    let resolve = js::function(
        "resolve",
        1,
        NativeFunction::from_copy_closure_with_captures(resolve, JsString::from(file)),
        context,
    );
    let fields = [
        ("dirname", js::string(paths::parent(file).unwrap_or(file))),
        ("filename", js::string(file)),
        ("main", false.into()),
        ("resolve", resolve.into()),
        ("url", js::string(&paths::to_url(file))),
    ];
    fields.into_iter().for_each(|(name, value)| js::define(meta, js::key(name), value, true));
}

/// A module that has been found.
#[derive(Clone)]
struct Found {
    /// A path, or `node:` and a name, perhaps after the bridge's prefix.
    path: String,
    query: String,
    /// `None` for a builtin, and for what runs in Node.
    format: Option<Format>,
    importer: Option<String>,
}

fn find(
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
    /// Parses an ES module. Any other kind is run at once, since its exports are not known before.
    fn load(&self, modules: &Modules, context: &mut Context) -> JsResult<Module> {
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
            return synthetic(named_exports(&namespace, context)?, context);
        }
        let Some(format) = self.format else { return wrap(require_builtin(&path["node:".len()..], context)?, context) };
        if let Some(prepared) = commonjs::prepare(path, format, modules, context)? {
            let exports = prepared.run(self.importer.as_deref(), modules, context)?;
            return if format == Format::Json {
                Ok(Module::from_value_as_default(exports, context))
            } else {
                wrap(exports, context)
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

/// A module whose default export is `exports`, and whose named exports are its keys.
fn wrap(exports: JsValue, context: &mut Context) -> JsResult<Module> {
    let named = named_exports(&exports, context)?.into_iter().filter(|(name, _)| *name != "default");
    synthetic(named.chain([("default".into(), exports)]).collect(), context)
}

fn named_exports(exports: &JsValue, context: &mut Context) -> JsResult<Vec<(JsString, JsValue)>> {
    let mut values = Vec::new();
    if let Some(object) = exports.as_object() {
        for key in object.own_property_keys(context)? {
            let PropertyKey::String(name) = &key else { continue };
            let is_enumerable =
                object.own_property(&key, context)?.is_some_and(|property| property.expect_enumerable());
            if is_enumerable || *name == "__esModule" {
                // As in Node, a getter that throws gives `undefined`.
                values.push((name.clone(), object.get(key.clone(), context).unwrap_or_default()));
            }
        }
    }
    Ok(values)
}

fn synthetic(values: Vec<(JsString, JsValue)>, context: &mut Context) -> JsResult<Module> {
    let names: Vec<_> = values.iter().map(|(name, _)| name.clone()).collect();
    let set_exports = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |module, values, _| values.iter().try_for_each(|(name, value)| module.set_export(name, value.clone())),
        values,
    );
    Ok(Module::synthetic(&names, set_exports, None, None, context))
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
fn link(module: &Module, context: &mut Context) -> JsResult<()> {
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

/// One of a cell's imports, found and checked but not yet run.
#[derive(Clone)]
pub struct Linked(Found);

impl Linked {
    pub fn new(import: &Import, context: &mut Context) -> JsResult<Self> {
        let modules = &State::of(context).modules;
        let linked = Self(find(&import.specifier, import.module_type.as_deref(), None, modules, context)?);
        let is_commonjs = match linked.0.format {
            Some(format @ (Format::CommonJs | Format::Either)) => {
                commonjs::prepare(&linked.0.path, format, modules, context)?
                    .map(|prepared| prepared.keep(modules))
                    .is_some()
            }
            _ => false,
        };
        // CommonJS must wait for its turn, since loading it runs it.
        if !is_commonjs {
            linked.link(import, context)?;
        }
        Ok(linked)
    }

    fn module(&self, context: &mut Context) -> JsResult<Module> {
        self.0.load(&State::of(context).modules, context)
    }

    fn link(&self, import: &Import, context: &mut Context) -> JsResult<Module> {
        let module = self.module(context)?;
        link(&module, context)?;
        let namespace = module.namespace(context);
        for export in import.names.iter().filter(|name| !name.optional).filter_map(|name| name.export.as_ref()) {
            if !namespace.has_property(js::key(export), context)? {
                let message =
                    format!("The requested module '{}' does not provide an export named '{export}'", import.specifier);
                return Err(JsNativeError::syntax().with_message(message).into());
            }
        }
        Ok(module)
    }

    /// Gives a promise for the end of the module's code.
    pub fn evaluate(&self, import: &Import, context: &mut Context) -> JsResult<JsValue> {
        Ok(self.link(import, context)?.evaluate(context)?.into())
    }

    /// An export, or the namespace. `None` if there is no such export.
    pub fn export(&self, name: Option<&str>, context: &mut Context) -> JsResult<Option<HostValue>> {
        let module = self.module(context)?;
        let namespace = module.namespace(context);
        let Some(name) = name.map(JsString::from) else { return Ok(Some(HostValue::Value(namespace.into()))) };
        if !namespace.has_property(name.clone(), context)? {
            return Ok(None);
        }
        // Only an ES module's exports can change.
        if module.path().is_none() {
            return Ok(Some(HostValue::Value(namespace.get(name, context)?)));
        }
        let read = NativeFunction::from_copy_closure_with_captures(
            |_, _, (namespace, name), context| namespace.get(name.clone(), context),
            (namespace, name),
        );
        Ok(Some(HostValue::Getter(js::function("", 0, read, context))))
    }
}
