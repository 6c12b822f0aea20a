//! Lets a CommonJS file wait for the imports that come before it.
//!
//! Its exports are not known until it has run, and linking needs names. So each importer gets a module
//! of its own, with just the names that it asks for.

use boa_engine::module::{SyntheticModule, SyntheticModuleInitializer};
use boa_engine::{Context, JsNativeError, JsResult, JsString, JsValue, Module};
use cellar_abi::host;

use super::{Format, commonjs};
use crate::js;
use crate::state::State;

/// `None` if the file has to run at once, has run already, or is an ES module after all.
pub fn module(
    path: &str,
    format: Format,
    importer: &Module,
    specifier: &JsString,
    context: &mut Context,
) -> JsResult<Option<Module>> {
    let modules = &State::of(context).modules;
    let from = importer.path().map(|path| path.to_string_lossy()).unwrap_or_default();
    let Some(mut names) = importer.imported_names(specifier, context) else { return Ok(None) };
    let Some(prepared) = commonjs::prepare(path, format, modules, context)? else { return Ok(None) };
    if !prepared.keep(modules) || !is_named_once(&js::text(specifier), &from) {
        return Ok(None);
    }
    names.sort();
    names.dedup();
    let captured = (JsString::from(path), JsString::from(&*from), names.clone());
    let initializer = SyntheticModuleInitializer::from_copy_closure_with_captures(run, captured);
    Ok(Some(Module::synthetic(&names, initializer, None, None, context)))
}

/// The engine would give the same module to an `import()` in that file, which wants every export.
fn is_named_once(specifier: &str, file: &str) -> bool {
    let source = host().read_file(file, u64::MAX).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    !source.contains("import(") || source.split(['\'', '"', '`']).filter(|part| *part == specifier).count() == 1
}

fn run(
    module: &SyntheticModule,
    (path, importer, names): &(JsString, JsString, Vec<JsString>),
    context: &mut Context,
) -> JsResult<()> {
    let (modules, path) = (&State::of(context).modules, js::text(path));
    let prepared = commonjs::prepare(&path, Format::CommonJs, modules, context)?;
    let exports = prepared
        .map_or(Ok(JsValue::undefined()), |prepared| prepared.run(Some(&js::text(importer)), modules, context))?;
    for name in names {
        let value = match exports.as_object() {
            _ if *name == "default" => exports.clone(),
            Some(object) if object.has_own_property(name.clone(), context)? => {
                object.get(name.clone(), context).unwrap_or_default()
            }
            _ => {
                let message = format!("The module {path} does not provide an export named '{}'", js::text(name));
                return Err(JsNativeError::syntax().with_message(message).into());
            }
        };
        module.set_export(name, value)?;
    }
    Ok(())
}
