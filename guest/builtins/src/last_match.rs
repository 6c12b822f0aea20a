//! `RegExp.$1` and its relatives, which describe the last match.

use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsString, JsValue, NativeFunction};

use crate::function;

const NAMES: &str = "input $_ lastMatch $& lastParen $+ leftContext $` rightContext $' $1 $2 $3 $4 $5 $6 $7 $8 $9";

fn piece(name: &str, context: &Context) -> Option<JsString> {
    let (input, groups) = context.last_match()?;
    let whole = groups.first()?.clone()?;
    input.get(match name {
        "input" | "$_" => 0..input.len(),
        "lastMatch" | "$&" => whole,
        "lastParen" | "$+" => groups[1..].last()?.clone()?,
        "leftContext" | "$`" => 0..whole.start,
        "rightContext" | "$'" => whole.end..input.len(),
        _ => groups.get(name[1..].parse::<usize>().ok()?)?.clone()?,
    })
}

pub fn install(context: &Context) {
    let constructor = context.intrinsics().constructors().regexp().constructor();
    let ignore = function("set", 1, NativeFunction::from_fn_ptr(|_, _, _| Ok(JsValue::undefined())), context);
    for name in NAMES.split(' ') {
        let get =
            NativeFunction::from_copy_closure(move |_, _, context| Ok(piece(name, context).unwrap_or_default().into()));
        let accessor = PropertyDescriptor::builder().get(function("get", 0, get, context)).set(ignore.clone());
        constructor.insert_property(JsString::from(name), accessor.enumerable(false).configurable(true));
    }
}
