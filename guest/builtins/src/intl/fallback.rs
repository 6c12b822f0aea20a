//! Hands over the formats for which Cellar has no data.

use boa_engine::{Context, JsError, JsResult, JsValue, js_error};

const UNSUPPORTED: &str = "Intl does not support this here";

/// Calls a function of `guest/node/src/internal/intl.ts` by name. It is given as the context's data.
#[derive(Clone, Copy)]
pub struct IntlFallback(pub fn(&str, &[JsValue], &mut Context) -> JsResult<JsValue>);

pub fn unsupported(what: impl std::fmt::Display) -> JsError {
    js_error!(RangeError: "{}: {}", UNSUPPORTED, what)
}

/// Passes on any error but one from [`unsupported`].
pub fn recover(error: JsError, function: &str, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let is_unsupported = error.as_native().is_some_and(|error| error.message().starts_with(UNSUPPORTED));
    match context.get_data() {
        Some(&IntlFallback(call)) if is_unsupported => call(function, args, context),
        _ => Err(error),
    }
}
