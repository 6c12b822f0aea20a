//! From a graph to values. The graph may come from a file, so nothing in it is trusted.

use std::borrow::Cow;

use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::object::OrdinaryObject;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::context::intrinsics::{StandardConstructor, StandardConstructors};
use boa_engine::object::IntegrityLevel;
use boa_engine::object::builtins::JsArray;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsBigInt, JsObject, JsResult, JsString, JsValue};

use super::{Integrity, Kind, Node, NodeId, Property, Prototype, Value};
use crate::js;

fn malformed<T>() -> JsResult<T> {
    js::type_error("the value graph is malformed")
}

pub struct Builder {
    /// `None` for a named node, until it is known.
    objects: Vec<Option<JsObject>>,
    /// The named nodes, and those that refer to one.
    waiting: Vec<(usize, Node)>,
}

/// It goes by the original class, since fake timers and the like replace the global.
fn construct(
    class: fn(&StandardConstructors) -> &StandardConstructor,
    args: &[JsValue],
    context: &mut Context,
) -> JsResult<JsObject> {
    class(context.intrinsics().constructors()).constructor().construct(args, None, context)
}

impl Builder {
    /// Makes every object that needs no name, and fills those that refer to none. It reads the nodes
    /// twice and keeps few, since together they take several times the memory of their objects.
    pub(super) fn new<'a>(
        nodes: &mut (impl Iterator<Item = Cow<'a, Node>> + Clone),
        context: &mut Context,
    ) -> JsResult<Self> {
        let (mut builder, again, mut views) =
            (Self { objects: Vec::new(), waiting: Vec::new() }, nodes.clone(), Vec::new());
        for (id, node) in nodes.enumerate() {
            // A view needs its buffer.
            let is_view = matches!(node.kind, Kind::View { .. });
            builder.objects.push(if is_view { None } else { builder.make(&node.kind, context)? });
            views.extend(is_view.then_some((id, node)));
        }
        for (id, node) in views {
            builder.objects[id] = builder.make(&node.kind, context)?;
        }
        for (id, node) in again.enumerate() {
            if builder.is_ready(&node) {
                builder.fill(id, &node, context)?
            } else {
                builder.waiting.push((id, node.into_owned()))
            }
        }
        Ok(builder)
    }

    /// Looks up the named nodes, and fills the objects that refer to them.
    pub fn finish(
        &mut self,
        look_up: impl Fn(&str, &mut Context) -> Option<JsObject>,
        context: &mut Context,
    ) -> JsResult<()> {
        for (id, node) in &self.waiting {
            if let Kind::Named(name) = &node.kind {
                self.objects[*id] = look_up(name, context);
            }
        }
        self.waiting.iter().try_for_each(|(id, node)| self.fill(*id, node, context))
    }

    pub(super) fn is_known(&self, value: &Value) -> bool {
        !matches!(value, &Value::Node(id) if self.object(id).is_err())
    }

    fn is_ready(&self, node: &Node) -> bool {
        let has_contents = match &node.kind {
            Kind::Array { elements: values, .. } | Kind::Set(values) => values.iter().all(|value| self.is_known(value)),
            Kind::Map(entries) => entries.iter().all(|(key, value)| self.is_known(key) && self.is_known(value)),
            Kind::Named(_) => false,
            _ => true,
        };
        let has_class = !matches!(node.prototype, Prototype::Of(class) if self.object(class).is_err());
        has_contents && has_class && node.properties.iter().all(|property| self.is_known(&property.value))
    }

    fn object(&self, id: NodeId) -> JsResult<&JsObject> {
        self.objects.get(id as usize).and_then(Option::as_ref).map_or_else(malformed, Ok)
    }

    pub(super) fn value(&self, value: &Value, context: &mut Context) -> JsResult<JsValue> {
        Ok(match value {
            Value::Undefined => JsValue::undefined(),
            Value::Null => JsValue::null(),
            Value::Boolean(flag) => (*flag).into(),
            Value::Integer(integer) => (*integer).into(),
            Value::Number(number) => (*number).into(),
            Value::String(text) => JsString::from(text).into(),
            Value::BigInt(digits) => JsBigInt::from_string_radix(digits, 16).map_or_else(malformed, Ok)?.into(),
            Value::Symbol(key) => js::registered_symbol(key.into(), context)?,
            Value::Node(id) => self.object(*id)?.clone().into(),
        })
    }

    fn make(&self, kind: &Kind, context: &mut Context) -> JsResult<Option<JsObject>> {
        Ok(Some(match kind {
            Kind::Object => js::object([], context),
            Kind::Array { .. } => JsArray::new(context)?.into(),
            Kind::Map(_) => construct(StandardConstructors::map, &[], context)?,
            Kind::Set(_) => construct(StandardConstructors::set, &[], context)?,
            Kind::Date(time) => construct(StandardConstructors::date, &[(*time).into()], context)?,
            Kind::RegExp { source, flags } => construct(
                StandardConstructors::regexp,
                &[source, flags].map(|text| JsString::from(text).into()),
                context,
            )?,
            Kind::Error => construct(StandardConstructors::error, &[], context)?,
            Kind::Bytes(bytes) => js::array_buffer(bytes, context)?,
            Kind::View { class, buffer, offset, length }
                if class == "DataView" || class.ends_with("Array") && class.len() > 5 =>
            {
                let class = context.global_object().get(js::key(class), context)?.to_object(context)?;
                let size = class.get(js::key("BYTES_PER_ELEMENT"), context)?;
                let count = f64::from(*length) / size.as_number().unwrap_or(1.0);
                class.construct(
                    &[self.object(*buffer)?.clone().into(), (*offset).into(), count.into()],
                    None,
                    context,
                )?
            }
            Kind::View { .. } => return malformed(),
            Kind::Boxed(value) => self.value(value, context)?.to_object(context)?,
            Kind::Global(name) => context.global_object().get(js::key(name), context)?.to_object(context)?,
            Kind::Named(_) => return Ok(None),
        }))
    }

    fn fill(&self, id: usize, node: &Node, context: &mut Context) -> JsResult<()> {
        let object = self.object(id as NodeId)?;
        match &node.kind {
            Kind::Array { length, elements } => {
                for (index, element) in elements.iter().enumerate() {
                    object.create_data_property_or_throw(index, self.value(element, context)?, context)?;
                }
                object.set(js::key("length"), *length, true, context)?;
            }
            Kind::Map(entries) => {
                for (key, value) in entries {
                    let (key, value) = (self.value(key, context)?, self.value(value, context)?);
                    object
                        .downcast_mut::<OrderedMap<JsValue>>()
                        .map_or_else(malformed, |mut map| Ok(map.insert(key, value)))?;
                }
            }
            Kind::Set(values) => {
                for value in values {
                    let value = self.value(value, context)?;
                    object.downcast_mut::<OrderedSet>().map_or_else(malformed, |mut set| Ok(set.add(value)))?;
                }
            }
            Kind::Named(_) | Kind::Global(_) => return Ok(()),
            _ => {}
        }
        self.define(object, &node.properties, context)?;
        match node.prototype {
            Prototype::Usual => {}
            Prototype::Null => drop(object.set_prototype(None)),
            Prototype::Of(class) => {
                object.set_prototype(self.object(class)?.get(js::key("prototype"), context)?.into_object());
            }
        }
        match node.integrity {
            Integrity::Extensible => Ok(true),
            Integrity::Frozen => object.set_integrity_level(IntegrityLevel::Frozen, context),
            Integrity::Sealed => object.set_integrity_level(IntegrityLevel::Sealed, context),
            Integrity::NotExtensible => {
                OrdinaryObject::prevent_extensions(&JsValue::undefined(), &[object.clone().into()], context)
                    .map(|_| true)
            }
        }
        .map(drop)
    }

    pub(super) fn define(&self, object: &JsObject, properties: &[Property], context: &mut Context) -> JsResult<()> {
        for Property { key, value, is_enumerable } in properties {
            let key = self.value(key, context)?.to_property_key(context)?;
            let mut property =
                PropertyDescriptor::builder().value(self.value(value, context)?).enumerable(*is_enumerable);
            // One that the object was made with, such as `lastIndex`, keeps its attributes.
            if !object.borrow().properties().contains_key(&key) {
                property = property.writable(true).configurable(true);
            }
            object.define_property_or_throw(key, property, context)?;
        }
        Ok(())
    }
}
