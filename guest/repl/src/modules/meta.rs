//! `import.meta`.

use super::commonjs::{self, require_builtin};
use super::resolve::Mode;
use super::sources::{DATA_PREFIX, Script};
use super::{BRIDGE_PREFIX, Format, Location, Modules, load_bridged, paths};
use crate::state::State;
use crate::{globals, js};
use boa_engine::builtins::promise::PromiseState;
use boa_engine::host_scope::HostValue;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer, SyntheticModuleInitializer};
use boa_engine::object::builtins::JsPromise;
use boa_engine::property::PropertyKey;
use boa_engine::{
    Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, Module, NativeFunction, Source,
};
use cellar_syntax::cell::Import;
use std::cell::RefCell;
use std::rc::Rc;

pub fn cell_meta(state: &State, context: &mut Context) -> JsObject {
    let meta = JsObject::with_null_proto();
    fill_meta(&meta, &state.modules.cell_file(), context);
    js::define(&meta, js::key("main"), state.modules.cell_file.borrow().is_some(), true);
    meta
}

pub(super) fn fill_meta(meta: &JsObject, file: &str, context: &mut Context) {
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
