//! `import.meta`.

use boa_engine::{Context, JsArgs, JsObject, JsString, JsValue, NativeFunction};
use url::Url;

use super::resolve::Mode;
use super::{Location, paths};
use crate::js;
use crate::state::State;

pub fn cell_meta(state: &State, context: &mut Context) -> JsObject {
    let meta = JsObject::with_null_proto();
    fill_meta(&meta, &state.modules.cell_file(), context);
    js::define(&meta, js::key("main"), state.modules.cell_file.borrow().is_some(), true);
    meta
}

pub(super) fn fill_meta(meta: &JsObject, file: &str, context: &mut Context) {
    let resolve = |_: &JsValue, args: &[JsValue], file: &JsString, context: &mut Context| {
        let (specifier, file) = (js::text(&args.get_or_undefined(0).to_string(context)?), js::text(file));
        let is_url = Url::parse(&specifier).is_ok_and(|url| url.is_special());
        if (is_url || paths::is_relative(&specifier) || specifier.starts_with('/'))
            && let Ok(url) = Url::parse(&paths::to_url(&file)).and_then(|base| base.join(&specifier))
        {
            return Ok(js::string(url.as_str()));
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
