//! Small helpers over Boa's API.

use std::sync::atomic::Ordering;

use boa_engine::builtins::array_buffer::{AlignedVec, ArrayBuffer, SharedArrayBuffer};
use boa_engine::builtins::map::ordered_map::OrderedMap;
use boa_engine::builtins::set::ordered_set::OrderedSet;
use boa_engine::native_function::NativeFunctionObject;
use boa_engine::object::Internals;
use boa_engine::object::builtins::{JsArray, JsArrayBuffer};
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue};
pub use cellar_builtins::function;

thread_local! {
    /// Tells a built-in getter to call none of the user's hooks.
    pub static IS_PEEKING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// A lone surrogate becomes U+FFFD.
pub fn text(string: &JsString) -> String {
    match string.variant() {
        JsStrVariant::Latin1(bytes) => encoding_rs::mem::decode_latin1(bytes).into_owned(),
        JsStrVariant::Utf16(units) => String::from_utf16_lossy(units),
    }
}

pub fn string(text: &str) -> JsValue {
    JsString::from(text).into()
}

pub fn key(name: &str) -> PropertyKey {
    JsString::from(name).into()
}

pub fn array(items: impl IntoIterator<Item = JsValue>, context: &mut Context) -> JsValue {
    JsArray::from_iter(items, context).into()
}

pub fn object<'a>(fields: impl IntoIterator<Item = (&'a str, JsValue)>, context: &mut Context) -> JsObject {
    let object = boa_engine::object::ObjectInitializer::new(context).build();
    fields.into_iter().for_each(|(name, value)| define(&object, key(name), value, true));
    object
}

/// Adds a writable property to an ordinary object of our own making.
pub fn define(object: &JsObject, key: PropertyKey, value: impl Into<JsValue>, enumerable: bool) {
    let property = PropertyDescriptor::builder().value(value).writable(true).enumerable(enumerable).configurable(true);
    object.insert_property(key, property);
}

/// An object's prototypes, itself first. It stops at a proxy, whose traps would run.
pub fn lineage(object: &JsObject) -> impl Iterator<Item = JsObject> {
    std::iter::successors(Some(object.clone()), JsObject::prototype)
        .take_while(|object| !matches!(object.internals(), Internals::Proxy(_)))
}

/// An ordinary own property that holds a value.
pub fn own_data(object: &JsObject, key: &PropertyKey) -> Option<JsValue> {
    object.borrow().properties().get(key)?.value().cloned()
}

/// Reads a property without running user code: only a getter that is built in is called.
pub fn peek(object: &JsObject, key: &PropertyKey, context: &mut Context) -> JsValue {
    let is_built_in = |getter: &JsObject| {
        let name = own_data(getter, &self::key("name")).and_then(|name| name.as_string());
        getter.is::<NativeFunctionObject>()
            && name.is_some_and(|name| name.is_empty() || text(&name).starts_with("get "))
    };
    peek_through(is_built_in, object, key, context)
}

/// Reads a property, calling its getter only if that is trusted.
pub fn peek_through(
    is_trusted: fn(&JsObject) -> bool,
    object: &JsObject,
    key: &PropertyKey,
    context: &mut Context,
) -> JsValue {
    let Some(property) = lineage(object).find_map(|holder| holder.borrow().properties().get(key)) else {
        return JsValue::undefined();
    };
    match property.get().and_then(JsValue::as_object) {
        Some(getter) if is_trusted(&getter) => {
            let was_peeking = IS_PEEKING.replace(true);
            let value = getter.call(&object.clone().into(), &[], context);
            IS_PEEKING.set(was_peeking);
            value.ok()
        }
        _ => property.value().cloned(),
    }
    .unwrap_or_default()
}

/// The value that an error throws. An error of the engine itself becomes an `Error`.
pub fn thrown(error: JsError, context: &mut Context) -> JsValue {
    error
        .into_opaque(context)
        .unwrap_or_else(|fatal| JsNativeError::error().with_message(fatal.to_string()).into_opaque(context).into())
}

/// An error with a `code`, as Node's have.
pub fn coded(error: JsNativeError, code: &str, message: String, context: &mut Context) -> JsError {
    let error = error.with_message(message).into_opaque(context);
    define(&error, key("code"), string(code), true);
    JsError::from_opaque(error.into())
}

pub fn type_error<T>(message: impl Into<String>) -> JsResult<T> {
    Err(JsNativeError::typ().with_message(message.into()).into())
}

/// `text`, cut to at most `limit` characters.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some(_) => text.chars().take(limit - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

pub fn is_identifier(name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    name.chars().all(is_part) && name.starts_with(|c: char| !c.is_numeric())
}

/// Extends the spelling of a path such as `a.b[0]`.
pub fn push_path(path: &mut String, key: &PropertyKey) {
    match key {
        PropertyKey::String(name) if is_identifier(&text(name)) => {
            path.extend((!path.is_empty()).then_some('.'));
            path.push_str(&text(name));
        }
        PropertyKey::String(name) => path.push_str(&format!("[{:?}]", text(name))),
        PropertyKey::Symbol(symbol) => path.push_str(&format!("[{symbol}]")),
        PropertyKey::Index(index) => path.push_str(&format!("[{}]", index.get())),
    }
}

/// The keys that an object stores, in the language's order. Exotic objects have others too.
pub fn ordinary_keys(object: &JsObject) -> Vec<PropertyKey> {
    let object = object.borrow();
    let mut indices: Vec<_> = object.properties().index_property_keys().collect();
    indices.sort_unstable();
    indices.into_iter().map(PropertyKey::from).chain(object.shape().keys()).collect()
}

/// Without the indices of an array or a view.
pub fn named_keys(object: &JsObject, internals: &Internals, context: &mut Context) -> JsResult<Vec<PropertyKey>> {
    match internals {
        Internals::Module => object.own_property_keys(context),
        Internals::Array | Internals::Arguments | Internals::View { .. } => Ok(object.borrow().shape().keys()),
        _ => Ok(ordinary_keys(object)),
    }
}

pub fn array_length(array: &JsObject) -> u32 {
    own_data(array, &key("length")).and_then(|length| length.as_number()).unwrap_or_default() as u32
}

/// The entries of a `Map`, or of a `Set` with each value twice, from the entry with index `from`.
pub fn entries_from_slot(collection: &JsObject, from: usize, limit: usize) -> Vec<(JsValue, JsValue)> {
    if let Some(map) = collection.downcast_ref::<OrderedMap<JsValue>>() {
        let entries = (from..map.full_len()).filter_map(|index| map.get_index(index));
        return entries.take(limit).map(|(key, value)| (key.clone(), value.clone())).collect();
    }
    let Some(set) = collection.downcast_ref::<OrderedSet>() else { return Vec::new() };
    let values = (from..set.full_len()).filter_map(|index| set.get_index(index));
    values.take(limit).map(|value| (value.clone(), value.clone())).collect()
}

/// Like [`entries_from_slot`], with `skip` counting only the entries that are still there.
pub fn entries_after(collection: &JsObject, skip: usize, limit: usize) -> Vec<(JsValue, JsValue)> {
    if let Some(map) = collection.downcast_ref::<OrderedMap<JsValue>>() {
        return map.iter().skip(skip).take(limit).map(|(key, value)| (key.clone(), value.clone())).collect();
    }
    let Some(set) = collection.downcast_ref::<OrderedSet>() else { return Vec::new() };
    set.iter().skip(skip).take(limit).map(|value| (value.clone(), value.clone())).collect()
}

pub fn collection_size(collection: &JsObject) -> usize {
    let map = collection.downcast_ref::<OrderedMap<JsValue>>().map(|map| map.len());
    map.or_else(|| Some(collection.downcast_ref::<OrderedSet>()?.len())).unwrap_or(0)
}

/// Lends the bytes of an `ArrayBuffer` or of a view of one. `read` must not run JavaScript.
pub fn with_bytes<T>(object: &JsObject, read: impl FnOnce(&mut [u8]) -> T) -> JsResult<T> {
    let (buffer, range) = match object.internals() {
        Internals::View { buffer, bytes, .. } => (buffer, Some(bytes)),
        _ => (object.clone(), None),
    };
    let lend = |bytes: &mut [u8]| read(if let Some(range) = range { &mut bytes[range] } else { bytes });
    if let Some(mut buffer) = buffer.downcast_mut::<ArrayBuffer>() {
        return Ok(lend(buffer.bytes_mut().unwrap_or_default()));
    }
    let Some(shared) = buffer.downcast_ref::<SharedArrayBuffer>() else {
        return type_error("expected an ArrayBuffer, or a view of one");
    };
    let shared = shared.bytes(Ordering::Relaxed);
    // SAFETY: atomics may be written through a shared reference, and no other thread or JavaScript runs meanwhile.
    Ok(lend(unsafe { std::slice::from_raw_parts_mut(shared.as_ptr().cast::<u8>().cast_mut(), shared.len()) }))
}

pub fn array_buffer(bytes: &[u8], context: &mut Context) -> JsResult<JsObject> {
    Ok(JsArrayBuffer::from_byte_block(AlignedVec::from_slice(0, bytes), context)?.into())
}

/// Calls a static method of `Symbol`.
pub fn call_symbol_method(name: &str, argument: JsValue, context: &mut Context) -> JsResult<JsValue> {
    let method = context.intrinsics().constructors().symbol().constructor().get(key(name), context)?;
    method.to_object(context)?.call(&JsValue::undefined(), &[argument], context)
}

pub fn registered_symbol(name: JsString, context: &mut Context) -> JsResult<JsValue> {
    call_symbol_method("for", name.into(), context)
}
