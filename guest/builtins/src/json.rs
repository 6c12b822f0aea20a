//! `JSON`.

use boa_engine::{Context, JsResult, JsString, JsValue, js_string};

pub fn parse_text(text: &str, context: &mut Context) -> JsResult<JsValue> {
    let parse = context.intrinsics().objects().json().get(js_string!("parse"), context)?.to_object(context)?;
    parse.call(&JsValue::undefined(), &[JsString::from(text).into()], context)
}
