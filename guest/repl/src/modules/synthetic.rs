//! Modules that stand for something other than an ES module.

use boa_engine::module::SyntheticModuleInitializer;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsError, JsNativeError, JsResult, JsString, JsValue, Module};

use super::{Format, commonjs};
use crate::js;
use crate::state::State;

/// A module whose default export is `exports`, and whose named exports are its keys.
pub(super) fn wrap(exports: JsValue, context: &mut Context) -> JsResult<Module> {
    of(with_default(exports, context)?, context)
}

fn with_default(exports: JsValue, context: &mut Context) -> JsResult<Vec<(JsString, JsValue)>> {
    let named = named_exports(&exports, context)?.into_iter().filter(|(name, _)| *name != "default");
    Ok(named.chain([("default".into(), exports)]).collect())
}

pub(super) fn named_exports(exports: &JsValue, context: &mut Context) -> JsResult<Vec<(JsString, JsValue)>> {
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

pub(super) fn of(values: Vec<(JsString, JsValue)>, context: &mut Context) -> JsResult<Module> {
    let names: Vec<_> = values.iter().map(|(name, _)| name.clone()).collect();
    let set_exports = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |module, values, _| values.iter().try_for_each(|(name, value)| module.set_export(name, value.clone())),
        values,
    );
    Ok(Module::synthetic(&names, set_exports, None, None, context))
}

pub(super) fn no_export(module: &str, name: &str) -> JsError {
    let message = format!("The requested module '{module}' does not provide an export named '{name}'");
    JsNativeError::syntax().with_message(message).into()
}

/// Lets a CommonJS file wait for the imports that come before it. Its exports are not known until it has run,
/// so each importer gets a module with just the names that it asks for.
///
/// `None` if the file has to run at once, has run already, or is an ES module after all.
pub(super) fn in_turn(
    path: &str,
    format: Format,
    importer: &Module,
    specifier: &JsString,
    context: &mut Context,
) -> JsResult<Option<Module>> {
    let modules = &State::of(context).modules;
    let Some(mut names) = importer.imported_names(specifier, context) else { return Ok(None) };
    if !commonjs::prepare(path, format, modules, context)?.is_some_and(|prepared| prepared.keep(modules)) {
        return Ok(None);
    }
    names.sort();
    names.dedup();
    let from = importer.path().map(|path| path.to_string_lossy()).unwrap_or_default();
    let initializer = SyntheticModuleInitializer::from_copy_closure_with_captures(
        |module, (path, from, names), context| {
            let values = run(&js::text(path), &js::text(from), context)?;
            names.iter().try_for_each(|name| match values.iter().find(|value| value.0 == *name) {
                Some((_, value)) => module.set_export(name, value.clone()),
                None => Err(no_export(&js::text(path), &js::text(name))),
            })
        },
        (JsString::from(path), JsString::from(&*from), names.clone()),
    );
    let module = Module::synthetic(&names, initializer, None, None, context);
    modules.stand_ins.borrow_mut().push((path.to_owned(), module.clone()));
    Ok(Some(module))
}

/// Runs a CommonJS file if it has not run, and gives its exports.
fn run(path: &str, importer: &str, context: &mut Context) -> JsResult<Vec<(JsString, JsValue)>> {
    let modules = &State::of(context).modules;
    let prepared = commonjs::prepare(path, Format::CommonJs, modules, context)?;
    let exports = prepared.map(|prepared| prepared.run(Some(importer), modules, context)).transpose()?;
    let values = with_default(exports.unwrap_or_default(), context)?;
    // In a cycle, another importer's code may run before its own module for this file has had its turn.
    let others = Vec::from_iter(modules.stand_ins.borrow_mut().extract_if(.., |(file, _)| file == path));
    for other in others.iter().filter_map(|(_, module)| module.as_synthetic()) {
        // It refuses the names that it lacks.
        values.iter().for_each(|(name, value)| drop(other.set_export(name, value.clone())));
    }
    Ok(values)
}
