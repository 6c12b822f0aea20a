//! The language builtins that Cellar adds to Boa, or does itself.

pub mod date;
mod intl;
pub mod json;
mod last_match;

use boa_engine::native_function::NativeFunctionPointer;
use boa_engine::object::FunctionObjectBuilder;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue, NativeFunction};
use jiff::tz::TimeZone;

pub use self::intl::IntlFallback;

/// The time zone and language of whoever runs the code. They may change between calls.
pub struct Whereabouts {
    pub time_zone: Box<dyn Fn() -> TimeZone>,
    /// A BCP 47 tag.
    pub language: Box<dyn Fn() -> String>,
}

pub fn is_language(tag: &str) -> bool {
    tag.parse::<icu_locale::Locale>().is_ok()
}

pub fn install(whereabouts: Whereabouts, context: &mut Context) -> JsResult<()> {
    json::install(context);
    last_match::install(context);
    intl::install(whereabouts, context)
}

/// Adds a property as the language adds its own: not enumerable.
fn define(owner: &JsObject, key: impl Into<PropertyKey>, value: impl Into<JsValue>) {
    owner.insert_property(
        key,
        PropertyDescriptor::builder().value(value).writable(true).enumerable(false).configurable(true),
    );
}

pub fn function(name: &str, length: usize, body: NativeFunction, context: &Context) -> JsObject {
    FunctionObjectBuilder::new(context.realm(), body).name(name).length(length).build().into()
}

fn method(owner: &JsObject, name: &str, length: usize, body: NativeFunctionPointer, context: &Context) {
    define(owner, JsString::from(name), function(name, length, NativeFunction::from_fn_ptr(body), context));
}
