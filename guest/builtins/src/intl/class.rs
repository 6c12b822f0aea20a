//! The JavaScript class around a formatter.

use std::rc::Rc;

use boa_engine::object::FunctionObjectBuilder;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{
    Context, Finalize, JsData, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction, Trace, js_error,
    js_string,
};

use super::Shared;
use super::options::Resolved;
use super::parts::Parts;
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

#[derive(Trace, Finalize, JsData)]
struct Instance {
    #[unsafe_ignore_trace]
    class: &'static str,
    #[unsafe_ignore_trace]
    format: Rc<dyn Format>,
    bound: Option<JsObject>,
}

fn format_of(class: &str, this: &JsValue) -> JsResult<Rc<dyn Format>> {
    let format = this.as_object().and_then(|this| {
        this.downcast_ref::<Instance>().filter(|this| this.class == class).map(|this| this.format.clone())
    });
    format.ok_or_else(|| js_error!(TypeError: "A method of Intl.{} was called on an incompatible receiver", class))
}

fn record(fields: impl IntoIterator<Item = (&'static str, JsValue)>, context: &mut Context) -> JsResult<JsValue> {
    let object = JsObject::with_object_proto(context.intrinsics());
    for (name, value) in fields {
        object.create_data_property(JsString::from(name), value, context)?;
    }
    Ok(object.into())
}

fn format(class: &str, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    Ok(JsString::from(format_of(class, this)?.parts(args, context)?.text()).into())
}

fn bound_format(class: &'static str, this: &JsValue, context: &mut Context) -> JsResult<JsValue> {
    format_of(class, this)?;
    let body = NativeFunction::from_copy_closure_with_captures(
        move |_, args, this, context| format(class, this, args, context),
        this.clone(),
    );
    let (object, fresh) = (this.to_object(context)?, function("", 1, body, context));
    let bound = object.downcast_mut::<Instance>().map(|mut instance| instance.bound.get_or_insert(fresh).clone());
    Ok(bound.map(JsValue::from).unwrap_or_default())
}

fn format_to_parts(class: &str, this: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (format, text) = (format_of(class, this)?, |text: &str| JsValue::from(JsString::from(text)));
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
        let instance = Instance { class, format: make(args, context)?, bound: None };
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

    let method =
        |name: &str, length, body| define(&prototype, JsString::from(name), function(name, length, body, context));
    method(
        "resolvedOptions",
        0,
        NativeFunction::from_copy_closure(move |this, _, context| {
            record(format_of(class, this)?.resolved().clone(), context)
        }),
    );
    method(
        "formatToParts",
        2 - usize::from(is_old),
        NativeFunction::from_copy_closure(move |this, args, context| format_to_parts(class, this, args, context)),
    );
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
        method(
            "format",
            2,
            NativeFunction::from_copy_closure(move |this, args, context| format(class, this, args, context)),
        );
    }
    define(&context.intrinsics().objects().intl().upcast(), JsString::from(class), constructor);
    Ok(())
}
