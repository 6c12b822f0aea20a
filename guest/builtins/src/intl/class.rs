//! The JavaScript class around a formatter.

use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, Finalize, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, Trace, js_error,
    js_string,
};

use super::options::Resolved;
use super::parts::Parts;
use super::{Shared, fallback};
use crate::{define, function};

pub trait Format {
    fn parts(&self, args: &[JsValue], context: &mut Context) -> JsResult<Parts>;

    fn resolved(&self) -> &Resolved;

    /// The `unit` of the parts that make up a number.
    fn unit(&self, _args: &[JsValue]) -> Option<&'static str> {
        None
    }
}

/// From locales and options.
pub type Make = fn(&[JsValue], &mut Context) -> JsResult<Rc<dyn Format>>;

#[derive(Clone, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
enum Formatter {
    Own(#[unsafe_ignore_trace] Rc<dyn Format>),
    /// A function that takes a method's name and its arguments.
    Fallback(JsValue),
}

#[derive(Trace, Finalize, JsData)]
struct Instance {
    #[unsafe_ignore_trace]
    class: &'static str,
    formatter: Formatter,
    bound: Option<JsObject>,
}

fn formatter_of(class: &str, this: &JsValue) -> JsResult<Formatter> {
    let formatter = this.as_object().and_then(|this| {
        this.downcast_ref::<Instance>().filter(|this| this.class == class).map(|this| this.formatter.clone())
    });
    formatter.ok_or_else(|| js_error!(TypeError: "A method of Intl.{} was called on an incompatible receiver", class))
}

fn record(fields: impl IntoIterator<Item = (&'static str, JsValue)>, context: &mut Context) -> JsResult<JsValue> {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in fields {
        object.create_data_property(JsString::from(name), value, context)?;
    }
    Ok(object.into())
}

fn invoke(class: &str, method: &str, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    match (formatter_of(class, this)?, method) {
        (Formatter::Own(format), "format") => Ok(JsString::from(format.parts(args, context)?.text()).into()),
        (Formatter::Own(format), "formatToParts") => format_to_parts(&*format, args, context),
        (Formatter::Own(format), _) => record(format.resolved().clone(), context),
        (Formatter::Fallback(ask), _) => {
            ask.to_object(context)?.call(this, &[&[JsString::from(method).into()], args].concat(), context)
        }
    }
}

fn bound_format(class: &'static str, this: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    formatter_of(class, this)?;
    let body = NativeFunction::from_copy_closure_with_captures(
        move |_, args, this, context| invoke(class, "format", this, args, context),
        this.clone(),
    );
    let (object, fresh) = (this.to_object(context)?, function("", 1, body, context));
    let bound = object.downcast_mut::<Instance>().map(|mut instance| instance.bound.get_or_insert(fresh).clone());
    Ok(bound.map(JsValue::from).unwrap_or_default())
}

fn format_to_parts(format: &dyn Format, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let text = |text: &str| JsValue::from(JsString::from(text));
    let mut records = Vec::new();
    for (kind, value) in format.parts(args, context)?.pieces {
        let unit = format.unit(args).filter(|_| kind != "literal").map(|unit| ("unit", text(unit)));
        records.push(record([("type", text(kind)), ("value", text(&value))].into_iter().chain(unit), context)?);
    }
    Ok(JsArray::from_iter(records, context).into())
}

pub fn install(class: &'static str, make: Make, context: &mut Context) -> JsResult<()> {
    // The two older classes can be called without `new`, and have a bound `format`.
    let is_old = class != "RelativeTimeFormat";
    let prototype = JsObject::with_object_proto(context.intrinsics());
    let construct = move |target: &JsValue, args: &[JsValue], own: &JsObject, context: &mut Context| {
        let prototype = match target.as_object() {
            Some(target) => target.get(js_string!("prototype"), context)?.as_object(),
            None if is_old => None,
            None => return Err(js_error!(TypeError: "Constructor Intl.{} requires 'new'", class)),
        };
        let formatter = make(args, context).map(Formatter::Own).or_else(|error| {
            let args = [&[JsString::from(class).into()], args].concat();
            fallback::recover(error, "formatter", &args, context).map(Formatter::Fallback)
        })?;
        let instance = Instance { class, formatter, bound: None };
        Ok(JsObject::from_proto_and_data(prototype.unwrap_or_else(|| own.clone()), instance).into())
    };
    let construct = NativeFunction::from_copy_closure_with_captures(construct, prototype.clone());
    let constructor: JsObject =
        FunctionObjectBuilder::new(context.realm(), construct).name(class).constructor(true).build().into();
    let fixed = |value: JsValue| PropertyDescriptor::builder().value(value).writable(false).enumerable(false);
    constructor.insert_property(js_string!("prototype"), fixed(prototype.clone().into()).configurable(false));
    prototype.insert_property(
        JsSymbol::to_string_tag(),
        fixed(JsString::from(format!("Intl.{class}")).into()).configurable(true),
    );
    define(&prototype, js_string!("constructor"), constructor.clone());
    define(&constructor, js_string!("supportedLocalesOf"), Shared::of(context).supported_locales.clone());

    let method = |name: &'static str, length| {
        let body =
            NativeFunction::from_copy_closure(move |this, args, context| invoke(class, name, this, args, context));
        define(&prototype, JsString::from(name), function(name, length, body, context));
    };
    method("resolvedOptions", 0);
    method("formatToParts", 2 - usize::from(is_old));
    if is_old {
        let getter = function(
            "get format",
            0,
            NativeFunction::from_copy_closure(move |this, _, context| bound_format(class, this, context)),
            context,
        );
        let accessor = PropertyDescriptor::builder().get(getter).set(JsValue::undefined());
        prototype.insert_property(js_string!("format"), accessor.enumerable(false).configurable(true));
    } else {
        method("format", 2);
    }
    define(&context.intrinsics().objects().intl().upcast(), JsString::from(class), constructor);
    Ok(())
}
