//! From values to a graph. It uses a queue, so depth is no limit.

use boa_engine::object::{IntegrityLevel, Internals};
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsError, JsObject, JsValue, JsVariant};
use rustc_hash::FxHashMap;

use super::{Integrity, Kind, Node, NodeId, Property, Prototype, Value};
use crate::{inspect, js};

const ERROR_CLASSES: [&str; 7] =
    ["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];

pub enum Failure {
    /// `path` leads from the root to the part that cannot be carried.
    Unsupported {
        what: String,
        path: String,
    },
    Thrown(JsError),
}

impl From<JsError> for Failure {
    fn from(error: JsError) -> Self {
        Self::Thrown(error)
    }
}

fn unsupported<T>(what: impl Into<String>) -> Result<T, Failure> {
    Err(Failure::Unsupported { what: what.into(), path: String::new() })
}

/// An object, and how it was first reached.
struct Reached {
    object: JsObject,
    from: Option<(NodeId, Option<PropertyKey>)>,
}

pub struct Capturer {
    /// For a snapshot: the objects that are carried by name. It then also keeps prototypes and
    /// hidden properties, and runs no getter. `structuredClone` does the opposite.
    named: Option<FxHashMap<JsObject, String>>,
    ids: FxHashMap<JsObject, NodeId>,
    reached: Vec<Reached>,
    /// The first of `reached`, as far as they have been looked into.
    nodes: Vec<Node>,
    /// What is being read, for the path to a failure.
    key: Option<PropertyKey>,
    /// For a clone: the copies that objects have made of themselves. Their nodes are named by index.
    pub(super) copies: Vec<JsObject>,
}

impl Capturer {
    pub fn for_clone() -> Self {
        Self {
            named: None,
            ids: FxHashMap::default(),
            reached: Vec::new(),
            nodes: Vec::new(),
            key: None,
            copies: Vec::new(),
        }
    }

    pub fn for_snapshot(named: FxHashMap<JsObject, String>) -> Self {
        Self { named: Some(named), ..Self::for_clone() }
    }

    pub(super) fn into_nodes(self) -> Vec<Node> {
        self.nodes
    }

    /// Adds everything that `root` reaches or, if some of it cannot be carried, nothing.
    pub(super) fn capture(&mut self, root: &JsValue, context: &mut Context) -> Result<Value, Failure> {
        let before = self.nodes.len();
        let mut captured = self.value(root, context);
        while captured.is_ok() && self.nodes.len() < self.reached.len() {
            self.key = None;
            match self.node(&self.reached[self.nodes.len()].object.clone(), context) {
                Ok(node) => self.nodes.push(node),
                Err(failure) => captured = Err(failure),
            }
        }
        if let Err(failure) = &mut captured {
            if let Failure::Unsupported { path, .. } = failure {
                *path = self.path();
            }
            self.nodes.truncate(before);
            for reached in self.reached.drain(before..) {
                self.ids.remove(&reached.object);
            }
        }
        self.key = None;
        captured
    }

    fn path(&self) -> String {
        let from = |id: usize| self.reached.get(id)?.from.as_ref();
        let steps = std::iter::successors(from(self.nodes.len()), |(parent, _)| from(*parent as usize));
        let keys: Vec<_> = self.key.iter().chain(steps.filter_map(|(_, key)| key.as_ref())).collect();
        let mut path = String::new();
        keys.into_iter().rev().for_each(|key| js::push_path(&mut path, key));
        path
    }

    fn id(&mut self, object: &JsObject) -> NodeId {
        *self.ids.entry(object.clone()).or_insert_with(|| {
            let from = (self.nodes.len() < self.reached.len()).then(|| (self.nodes.len() as NodeId, self.key.clone()));
            self.reached.push(Reached { object: object.clone(), from });
            self.reached.len() as NodeId - 1
        })
    }

    fn value(&mut self, value: &JsValue, context: &mut Context) -> Result<Value, Failure> {
        Ok(match value.variant() {
            JsVariant::Undefined => Value::Undefined,
            JsVariant::Null => Value::Null,
            JsVariant::Boolean(flag) => Value::Boolean(flag),
            JsVariant::Integer32(integer) => Value::Integer(integer),
            JsVariant::Float64(number) => Value::Number(number),
            JsVariant::String(string) => Value::String((&string).into()),
            JsVariant::BigInt(big) => Value::BigInt(big.to_string_radix(16)),
            JsVariant::Object(object) => Value::Node(self.id(&object)),
            JsVariant::Symbol(symbol) => match js::call_symbol_method("keyFor", value.clone(), context)?.as_string() {
                Some(key) if self.named.is_some() => Value::Symbol((&key).into()),
                _ => return unsupported(js::text(&symbol.descriptive_string())),
            },
        })
    }

    fn values(
        &mut self,
        values: impl IntoIterator<Item = JsValue>,
        context: &mut Context,
    ) -> Result<Vec<Value>, Failure> {
        values.into_iter().map(|value| self.value(&value, context)).collect()
    }

    fn node(&mut self, object: &JsObject, context: &mut Context) -> Result<Node, Failure> {
        let is_snapshot = self.named.is_some();
        let bare =
            |kind| Node { kind, prototype: Prototype::Usual, properties: Vec::new(), integrity: Integrity::Extensible };
        if let Some(name) = self.named.as_ref().and_then(|named| named.get(object)) {
            return Ok(bare(Kind::Named(name.clone())));
        }
        if let Some(name) =
            global_name(object, context).filter(|_| is_snapshot || object.is_constructor() && self.is_class_of_error())
        {
            return Ok(bare(Kind::Global(name)));
        }
        if !is_snapshot && let Some(copy) = copy_of_itself(object, context)? {
            self.copies.push(copy);
            return Ok(bare(Kind::Named((self.copies.len() - 1).to_string())));
        }
        let internals = object.internals();
        let (kind, usual) =
            match &internals {
                Internals::Ordinary => (Kind::Object, "Object"),
                Internals::Arguments if !is_snapshot => (Kind::Object, "Object"),
                Internals::Array => (self.array(object, context)?, "Array"),
                Internals::Map => {
                    let entries = js::entries_from_slot(object, 0, usize::MAX).into_iter();
                    let entries =
                        entries.map(|(key, value)| Ok((self.value(&key, context)?, self.value(&value, context)?)));
                    (Kind::Map(entries.collect::<Result<_, Failure>>()?), "Map")
                }
                Internals::Set => (
                    Kind::Set(self.values(
                        js::entries_from_slot(object, 0, usize::MAX).into_iter().map(|entry| entry.0),
                        context,
                    )?),
                    "Set",
                ),
                Internals::Date(time) => (Kind::Date(*time), "Date"),
                Internals::RegExp { source, flags } => {
                    (Kind::RegExp { source: source.into(), flags: flags.into() }, "RegExp")
                }
                Internals::Error => (Kind::Error, "Error"),
                Internals::ArrayBuffer => (Kind::Bytes(js::with_bytes(object, |bytes| bytes.to_vec())?), "ArrayBuffer"),
                Internals::View { kind, buffer, bytes } => {
                    let class = kind.map_or_else(|| "DataView".to_owned(), |kind| js::text(&kind.js_name()));
                    (
                        Kind::View {
                            class,
                            buffer: self.id(buffer),
                            offset: bytes.start as u32,
                            length: bytes.len() as u32,
                        },
                        "",
                    )
                }
                Internals::Boxed(value) => (Kind::Boxed(self.value(value, context)?), ""),
                Internals::Function { .. } if is_snapshot => {
                    return unsupported("a function that was not declared at the top of a cell");
                }
                Internals::Function { .. } => {
                    return unsupported(js::text(&JsValue::from(object.clone()).to_string(context)?));
                }
                Internals::Proxy(_) if is_snapshot => return unsupported("a Proxy"),
                _ if is_snapshot => {
                    let tag = js::peek(object, &boa_engine::JsSymbol::to_string_tag().into(), context).as_string();
                    let tag = tag.map_or_else(|| "object of a special kind".to_owned(), |tag| js::text(&tag));
                    return unsupported(format!("{} {tag}", if tag.starts_with(['A', 'I', 'o']) { "an" } else { "a" }));
                }
                _ => {
                    return unsupported(format!(
                        "#<{}>",
                        inspect::class_name(object).unwrap_or_else(|| "Object".to_owned())
                    ));
                }
            };
        let prototype = if is_snapshot {
            self.prototype(object, usual, context)?
        } else {
            self.error_class(object, &kind, context)
        };
        let properties = self.properties(object, &kind, context)?;
        let integrity = match () {
            () if !is_snapshot || object.is_extensible(context)? => Integrity::Extensible,
            () if object.test_integrity_level(IntegrityLevel::Frozen, context)? => Integrity::Frozen,
            () if object.test_integrity_level(IntegrityLevel::Sealed, context)? => Integrity::Sealed,
            () => Integrity::NotExtensible,
        };
        Ok(Node { kind, prototype, properties, integrity })
    }

    /// Whether the node being read was reached as the class of an error.
    fn is_class_of_error(&self) -> bool {
        let from =
            self.reached[self.nodes.len()].from.as_ref().and_then(|(parent, _)| self.nodes.get(*parent as usize));
        from.is_some_and(
            |parent| matches!(parent.prototype, Prototype::Of(class) if class as usize == self.nodes.len()),
        )
    }

    fn array(&mut self, array: &JsObject, context: &mut Context) -> Result<Kind, Failure> {
        let length = js::array_length(array);
        let mut elements = Vec::new();
        while let Some(element) = js::own_data(array, &elements.len().into()) {
            self.key = Some(elements.len().into());
            elements.push(self.value(&element, context)?);
        }
        self.key = None;
        Ok(Kind::Array { length, elements })
    }

    /// A clone of an error keeps its class only if that is a standard one.
    fn error_class(&mut self, object: &JsObject, kind: &Kind, context: &mut Context) -> Prototype {
        let name = js::peek(object, &js::key("name"), context)
            .as_string()
            .filter(|name| ERROR_CLASSES.iter().any(|class| name == class));
        let class = name
            .filter(|_| matches!(kind, Kind::Error))
            .and_then(|name| js::own_data(&context.global_object(), &name.into())?.into_object());
        class.map_or(Prototype::Usual, |class| Prototype::Of(self.id(&class)))
    }

    fn prototype(&mut self, object: &JsObject, usual: &str, context: &mut Context) -> Result<Prototype, Failure> {
        let Some(prototype) = object.prototype() else { return Ok(Prototype::Null) };
        let class = js::own_data(&prototype, &js::key("constructor")).and_then(JsValue::into_object);
        let class = class.filter(|class| js::own_data(class, &js::key("prototype")) == Some(prototype.into()));
        let described =
            || format!("an instance of {}", inspect::class_name(object).unwrap_or_else(|| "a class".to_owned()));
        if object.has_private_elements() {
            return unsupported(format!("{} with private fields", described()));
        }
        match class.map(|class| (global_name(&class, context), class)) {
            Some((Some(name), _)) if name == usual => Ok(Prototype::Usual),
            Some((name, class))
                if name.is_some() || self.named.as_ref().is_some_and(|named| named.contains_key(&class)) =>
            {
                Ok(Prototype::Of(self.id(&class)))
            }
            None => unsupported("an object with a prototype of its own"),
            _ => unsupported(format!("{}, which no variable holds as it was declared", described())),
        }
    }

    fn properties(&mut self, object: &JsObject, kind: &Kind, context: &mut Context) -> Result<Vec<Property>, Failure> {
        let is_snapshot = self.named.is_some();
        let mut keys = match kind {
            Kind::Object | Kind::Array { .. } | Kind::Error => js::ordinary_keys(object),
            Kind::Boxed(_) => Vec::new(),
            _ if is_snapshot => js::ordinary_keys(object),
            _ => Vec::new(),
        };
        if let Kind::Array { elements, .. } = kind {
            keys.drain(..elements.len());
            keys.retain(|key| *key != js::key("length"));
        }
        let mut properties = Vec::new();
        for key in keys {
            let Some(property) = object.own_property(&key, context)? else { continue };
            let is_enumerable = property.expect_enumerable();
            let is_standard =
                matches!(kind, Kind::Error) && ["stack", "message", "cause"].iter().any(|name| key == js::key(name));
            let is_cloned = if matches!(kind, Kind::Error) {
                is_standard
            } else {
                is_enumerable && !matches!(key, PropertyKey::Symbol(_))
            };
            if !is_snapshot && !is_cloned {
                continue;
            }
            self.key = Some(key.clone());
            let value = match property.value() {
                Some(value) => value.clone(),
                None if is_standard => js::peek(object, &key, context),
                None if is_snapshot => return unsupported("a getter or setter"),
                None => object.get(key.clone(), context)?,
            };
            let value = self.value(&value, context)?;
            properties.push(Property { key: self.value(&key.into(), context)?, value, is_enumerable });
        }
        Ok(properties)
    }

    /// The enumerable data that was put on a function or class, such as its static fields, or on its prototype.
    pub(super) fn capture_statics(
        &mut self,
        function: &JsObject,
        prefix: &str,
        context: &mut Context,
    ) -> Result<Vec<Property>, Failure> {
        let mut statics = Vec::new();
        for key in js::ordinary_keys(function) {
            let property = function.own_property(&key, context)?.filter(|property| property.expect_enumerable());
            if let Some(value) = property.as_ref().and_then(|property| property.value()) {
                let value = self.capture(value, context).map_err(|failure| match failure {
                    Failure::Unsupported { what, .. } => Failure::Unsupported { what, path: format!("{prefix}{key}") },
                    thrown => thrown,
                })?;
                statics.push(Property { key: self.value(&key.into(), context)?, value, is_enumerable: true });
            }
        }
        Ok(statics)
    }
}

/// The name of a built-in function or class that every session has as a global.
pub fn global_name(object: &JsObject, context: &Context) -> Option<String> {
    let name = js::own_data(object, &js::key("name")).filter(|_| object.is_callable())?.as_string()?;
    let global = context.global_object().borrow().properties().get(&name.clone().into())?;
    // What a cell puts on `globalThis` is enumerable, and the classes that it starts with are not.
    (!global.expect_enumerable() && global.value()?.as_object()? == *object).then(|| js::text(&name))
}

/// The library's classes keep their state in private fields, and so have a method that copies or refuses.
fn copy_of_itself(object: &JsObject, context: &mut Context) -> Result<Option<JsObject>, Failure> {
    struct Key(PropertyKey);
    if !context.has_data::<Key>() {
        let key = js::registered_symbol("cellar.clone".into(), context)?.to_property_key(context)?;
        context.insert_data(Key(key));
    }
    let target = if let Internals::Proxy(Some((target, _))) = object.internals() { target } else { object.clone() };
    let method =
        context.get_data().and_then(|Key(key)| js::lineage(&target).find_map(|holder| js::own_data(&holder, key)));
    let copy =
        method.and_then(|method| method.as_callable()).map(|method| method.call(&object.clone().into(), &[], context));
    Ok(copy.transpose()?.and_then(JsValue::into_object))
}
