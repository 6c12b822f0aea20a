//! `require`, for the Node library and for files.

use std::rc::Rc;

use boa_engine::object::builtins::JsArray;
use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction};

use super::resolve::{Mode, node_modules};
use super::sources::Script;
use super::{Format, Location, Modules, esm, load_bridged, paths};
use crate::origin::Origin;
use crate::state::State;
use crate::{js, natives};

const WRAPPER: &str = "(function (exports, require, module, __filename, __dirname) {\n";

fn exports_of(module: &JsObject, context: &mut Context) -> JsResult<JsValue> {
    module.get(js::key("exports"), context)
}

fn compile(script: &Script, path: Option<&str>, context: &mut Context) -> JsResult<JsObject> {
    script.evaluate(&format!("{WRAPPER}{}\n}})", script.code), path, context)?.to_object(context)
}

/// A module of the Node library, by its name there.
pub fn require_builtin(name: &str, context: &mut Context) -> JsResult<JsValue> {
    let state = State::of(context);
    let Modules { builtins, library, .. } = &state.modules;
    let known = builtins.borrow().get(name).cloned();
    if let Some(module) = known {
        return exports_of(&module, context);
    }
    let exports = if name == "cellar:native" { natives::create(context) } else { js::object([], context) };
    let module = js::object([("exports", exports.clone().into())], context);
    builtins.borrow_mut().insert(name.to_owned(), module.clone());
    if name != "cellar:native" {
        let run = |context: &mut Context| {
            let Some(code) = library.get(name).cloned() else {
                return js::type_error(format!("the library has no {name}"));
            };
            let origin = Rc::new(Origin { name: format!("node:{name}"), is_library: true, ..Origin::default() });
            let require = NativeFunction::from_fn_ptr(|_, args, context| {
                require_builtin(&js::text(&args.get_or_undefined(0).to_string(context)?), context)
            });
            let args = [exports.into(), js::function("require", 1, require, context).into(), module.clone().into()];
            compile(&Script { code, origin }, None, context)?.call(&JsValue::undefined(), &args, context)
        };
        run(context).inspect_err(|_| drop(builtins.borrow_mut().remove(name)))?;
    }
    exports_of(&module, context)
}

/// Calls a function that a module of the Node library exports.
pub fn call_builtin(module: &str, function: &str, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let function = require_builtin(module, context)?.to_object(context)?.get(js::key(function), context)?;
    function.to_object(context)?.call(&JsValue::undefined(), args, context)
}

/// A `require` for a file or, given `None`, for whichever cell is running.
pub fn make_require(file: Option<&str>, context: &mut Context) -> JsObject {
    type Body = fn(&JsValue, &[JsValue], &Option<JsString>, &mut Context) -> JsResult<JsValue>;
    let bind = |name, body: Body| {
        js::function(name, 1, NativeFunction::from_copy_closure_with_captures(body, file.map(JsString::from)), context)
    };
    let (require, resolve) = (bind("require", require), bind("resolve", resolve));
    js::define(&resolve, js::key("paths"), bind("paths", lookup_paths), true);
    js::define(&require, js::key("resolve"), resolve, true);
    js::define(&require, js::key("main"), State::of(context).modules.main.borrow().clone(), true);
    js::define(&require, js::key("cache"), State::of(context).modules.require_cache().clone(), true);
    require
}

/// Gives a cell that is a CommonJS file the names that Node gives its main module.
pub fn make_main(path: &str, state: &State, context: &mut Context) {
    if !matches!(state.modules.format(path, context), Ok(Some(Format::CommonJs | Format::Either))) {
        return;
    }
    let exports = JsValue::from(js::object([], context));
    let Ok(module) = make_module(".", path, exports.clone(), context) else { return };
    state.modules.main.replace(module.clone().into());
    let require = make_require(None, context);
    js::define(&module, js::key("parent"), JsValue::null(), false);
    js::define(&module, js::key("require"), require.clone(), false);
    let names = [
        ("module", module.into()),
        ("exports", exports),
        ("require", require.into()),
        ("__filename", js::string(path)),
        ("__dirname", js::string(paths::parent(path).unwrap_or(path))),
    ];
    for (name, value) in names.into_iter().filter(|(name, _)| !state.scope.is_declared(name)) {
        state.scope.provide(name, value, false, context);
    }
}

fn make_module(id: &str, path: &str, exports: JsValue, context: &mut Context) -> JsResult<JsObject> {
    let folder = paths::parent(path).unwrap_or(path);
    let fields = [
        ("id", js::string(id)),
        ("path", js::string(folder)),
        ("exports", exports),
        ("filename", js::string(path)),
        ("loaded", false.into()),
        ("children", JsArray::new(context)?.into()),
        ("paths", js::array(node_modules(folder).map(|folder| js::string(&folder)), context)),
    ];
    Ok(js::object(fields, context))
}

fn lookup_paths(
    _: &JsValue,
    args: &[JsValue],
    importer: &Option<JsString>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let (state, id) = (State::of(context), specifier(args, context)?);
    let folder = paths::join(&importer.as_ref().map_or_else(|| state.modules.cell_file(), js::text), "..");
    Ok(match &*id {
        id if id.starts_with("node:") || super::NODE_BUILTINS.contains(&id) => JsValue::null(),
        id if paths::is_relative(id) => js::array([js::string(&folder)], context),
        _ => js::array(node_modules(&folder).map(|folder| js::string(&folder)), context),
    })
}

fn specifier(args: &[JsValue], context: &mut Context) -> JsResult<String> {
    let message = || "The \"id\" argument must be a string that is not empty".to_owned();
    let id = args.get_or_undefined(0).as_string().filter(|id| !id.is_empty());
    id.map(|id| js::text(&id))
        .ok_or_else(|| js::coded(JsNativeError::typ(), "ERR_INVALID_ARG_TYPE", message(), context))
}

fn resolve(_: &JsValue, args: &[JsValue], importer: &Option<JsString>, context: &mut Context) -> JsResult<JsValue> {
    let (state, id) = (State::of(context), specifier(args, context)?);
    let folders =
        args.get_or_undefined(1).as_object().map(|options| options.get(js::key("paths"), context)).transpose()?;
    let mut importers = vec![importer.as_ref().map(js::text)];
    if let Some(folders) = folders.and_then(JsValue::into_object).filter(|folders| js::array_length(folders) > 0) {
        let here = paths::join(&state.modules.cell_file(), "..");
        let inside = |index| {
            Ok(Some(paths::join(
                &paths::join(&here, &js::text(&folders.get(index, context)?.to_string(context)?)),
                "_",
            )))
        };
        importers = (0..js::array_length(&folders)).map(inside).collect::<JsResult<_>>()?;
    }
    let mut attempts =
        importers.iter().map(|importer| state.modules.locate(&id, importer.as_deref(), Mode::Require, context));
    let first = attempts.next().expect("there is at least one place to look");
    Ok(match first.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error)))? {
        Location::Builtin(_) => js::string(&id),
        Location::Bridged(name) if name.starts_with("node:") => js::string(&id),
        Location::File(path) | Location::Bridged(path) => js::string(&path),
    })
}

fn require(_: &JsValue, args: &[JsValue], importer: &Option<JsString>, context: &mut Context) -> JsResult<JsValue> {
    let (state, importer) = (State::of(context), importer.as_ref().map(js::text));
    let modules = &state.modules;
    let path = match modules.locate(&specifier(args, context)?, importer.as_deref(), Mode::Require, context)? {
        Location::Builtin(name) => return require_builtin(&name, context),
        Location::Bridged(id) => return load_bridged(&id, Mode::Require, context),
        Location::File(path) => path,
    };
    let format = modules.format(&path, context)?.unwrap_or(Format::CommonJs);
    let exports = match prepare(&path, format, modules, context)? {
        Some(prepared) => prepared.run(importer.as_deref(), modules, context),
        None => esm::require_module(&path, modules, context),
    };
    importer.inspect(|importer| modules.sources.note_import(&path, importer));
    exports
}

/// A CommonJS or JSON file that is ready to run, or has run.
pub struct Prepared {
    path: String,
    body: Body,
}

enum Body {
    Cached(JsObject),
    Json(JsValue),
    Function(JsObject),
}

/// `None` if the file is an ES module.
pub fn prepare(path: &str, format: Format, modules: &Modules, context: &mut Context) -> JsResult<Option<Prepared>> {
    let waiting = modules.waiting.borrow_mut().extract_if(.., |prepared| prepared.path == path).last();
    let body = match (js::own_data(modules.require_cache(), &js::key(path)).and_then(JsValue::into_object), format) {
        (Some(module), _) => Body::Cached(module),
        (None, _) if waiting.is_some() => return Ok(waiting),
        (None, Format::Module) => return Ok(None),
        (None, _) if esm::is_source_module(path, modules) => return Ok(None),
        (None, Format::Json) => {
            let parsed = cellar_builtins::json::parse_text(&modules.sources.read(path, context)?, context);
            Body::Json(parsed.map_err(|error| match error.as_native() {
                Some(error) => JsNativeError::syntax().with_message(format!("{path}: {}", error.message())).into(),
                None => error,
            })?)
        }
        (None, _) => {
            let source = modules.sources.read(path, context)?;
            match Script::parse(path, &source, WRAPPER, |script| compile(script, Some(path), context)) {
                Ok(function) => Body::Function(function),
                Err(_)
                    if format == Format::Either
                        && ["import", "export", "await"].iter().any(|word| source.contains(word)) =>
                {
                    return Ok(None);
                }
                Err(_) if esm::parse_module(path, &source, context).is_ok() => {
                    let message = format!(
                        "Cannot use import statement outside a module: {path} is CommonJS, by its extension or the \
                         \"type\" in package.json"
                    );
                    return Err(JsNativeError::syntax().with_message(message).into());
                }
                Err(error) => return Err(error),
            }
        }
    };
    Ok(Some(Prepared { path: path.to_owned(), body }))
}

impl Prepared {
    /// Saves compiling the file again when this cell runs it. False if there is no code left to run.
    pub fn keep(self, modules: &Modules) -> bool {
        let has_code = matches!(self.body, Body::Function(_));
        modules.waiting.borrow_mut().extend(has_code.then_some(self));
        has_code
    }

    pub fn run(self, importer: Option<&str>, modules: &Modules, context: &mut Context) -> JsResult<JsValue> {
        let (path, cache) = (&self.path, modules.require_cache());
        let (exports, function) = match self.body {
            Body::Cached(module) => return exports_of(&module, context),
            Body::Json(value) => (value, None),
            Body::Function(function) => (js::object([], context).into(), Some(function)),
        };
        let folder = paths::parent(path).unwrap_or(path);
        let require = JsValue::from(make_require(Some(path), context));
        let module = make_module(path, path, exports.clone(), context)?;
        // Old packages take a module without a parent for the program's main one.
        let parent = importer.and_then(|importer| js::own_data(cache, &js::key(importer)));
        let parent = parent.unwrap_or_else(|| js::object([("id", js::string("."))], context).into());
        let siblings = parent.as_object().and_then(|parent| js::own_data(&parent, &js::key("children"))?.into_object());
        if let Some(Ok(siblings)) = siblings.map(JsArray::from_object) {
            siblings.push(module.clone(), context)?;
        }
        js::define(&module, js::key("parent"), parent, false);
        js::define(&module, js::key("require"), require.clone(), false);
        js::define(cache, js::key(path), module.clone(), true);
        let args = [exports.clone(), require, module.clone().into(), js::string(path), js::string(folder)];
        if let Some(Err(error)) = function.map(|function| function.call(&exports, &args, context)) {
            cache.delete_property_or_throw(js::key(path), context)?;
            return Err(error);
        }
        module.set(js::key("loaded"), true, false, context)?;
        exports_of(&module, context)
    }
}
