//! `JSON`, in one pass over the text and with V8's messages.

mod mistake;
mod parse;
mod revive;
mod stringify;

use boa_engine::object::IntegrityLevel;
use boa_engine::{
    Context, Finalize, JsArgs, JsData, JsObject, JsResult, JsString, JsValue, Trace, js_error, js_string,
};

use crate::method;

/// What `JSON.rawJSON` makes.
#[derive(Trace, Finalize, JsData)]
struct Raw(JsString);

pub fn parse_text(text: &str, context: &mut Context) -> JsResult<JsValue> {
    parse::parse(&JsString::from(text), None, context)
}

pub(crate) fn install(context: &Context) {
    let json = context.intrinsics().objects().json();
    method(&json, "parse", 2, parse, context);
    method(&json, "stringify", 3, stringify::stringify, context);
    method(&json, "rawJSON", 1, raw_json, context);
    let is_raw = |_: &_, args: &[JsValue], _: &mut _| {
        Ok(args.get_or_undefined(0).as_object().is_some_and(|value| value.is::<Raw>()).into())
    };
    method(&json, "isRawJSON", 1, is_raw, context);
}

fn parse(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    let Some(reviver) = args.get_or_undefined(1).as_callable() else { return parse::parse(&text, None, context) };
    let mut sources = revive::Sources::default();
    let value = parse::parse(&text, Some(&mut sources), context)?;
    sources.revive(value, &reviver, context)
}

fn raw_json(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = args.get_or_undefined(0).to_string(context)?;
    let is_blank = |unit: Option<u16>| unit.is_none_or(|unit| unit <= 0x20);
    if is_blank(text.iter().next()) || is_blank(text.iter().last()) || parse::parse(&text, None, context)?.is_object() {
        return Err(js_error!(SyntaxError: "Invalid value for JSON.rawJSON"));
    }
    let raw = JsObject::from_proto_and_data(None, Raw(text.clone()));
    raw.create_data_property_or_throw(js_string!("rawJSON"), text, context)?;
    raw.set_integrity_level(IntegrityLevel::Frozen, context)?;
    Ok(raw.into())
}

/// The holder that a reviver or a replacer sees first.
fn wrap(value: JsValue, context: &mut Context) -> JsResult<JsObject> {
    let holder = JsObject::with_object_proto(context.intrinsics());
    holder.create_data_property_or_throw(js_string!(), value, context)?;
    Ok(holder)
}
