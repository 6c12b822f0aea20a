//! Values as a graph that is free of the engine. Snapshots and `structuredClone` both copy through it.
//!
//! These types are a stored format: see docs/storage.md. Add variants only at the end.

mod build;
mod capture;
pub mod restore;
pub mod save;
pub mod snapshot;

use std::borrow::Cow;

use boa_engine::builtins::array_buffer::ArrayBuffer;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsResult, JsString, JsValue};
use serde::{Deserialize, Serialize};

use self::build::Builder;
use self::capture::{Capturer, Failure};
use crate::{js, modules};

/// An index into a graph's nodes.
type NodeId = u32;

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Text {
    Utf8(String),
    /// A string with a lone surrogate.
    Utf16(Vec<u16>),
}

impl From<&JsString> for Text {
    fn from(string: &JsString) -> Self {
        match string.variant() {
            JsStrVariant::Utf16(units) => {
                String::from_utf16(units).map_or_else(|_| Self::Utf16(units.to_vec()), Self::Utf8)
            }
            JsStrVariant::Latin1(_) => Self::Utf8(js::text(string)),
        }
    }
}

impl From<&Text> for JsString {
    fn from(text: &Text) -> Self {
        match text {
            Text::Utf8(text) => Self::from(&**text),
            Text::Utf16(units) => Self::from(&**units),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Value {
    Undefined,
    Null,
    Boolean(bool),
    Integer(i32),
    Number(f64),
    String(Text),
    /// In hexadecimal.
    BigInt(String),
    /// A key of `Symbol.for`.
    Symbol(Text),
    Node(NodeId),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Kind {
    Object,
    /// The elements up to the first hole. Later ones are properties.
    Array {
        length: u32,
        elements: Vec<Value>,
    },
    Map(Vec<(Value, Value)>),
    Set(Vec<Value>),
    Date(f64),
    RegExp {
        source: Text,
        flags: Text,
    },
    Error,
    Bytes(Vec<u8>),
    /// `class` is `DataView` or a typed array's. Its offset and length count bytes.
    View {
        class: String,
        buffer: NodeId,
        offset: u32,
        length: u32,
    },
    Boxed(Value),
    /// The function, class or import that the snapshot makes again under this name.
    Named(String),
    /// The global of this name.
    Global(String),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Prototype {
    /// The one that its kind has anyway.
    Usual,
    Null,
    /// The `prototype` of this class.
    Of(NodeId),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Property {
    key: Value,
    value: Value,
    is_enumerable: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Node {
    kind: Kind,
    prototype: Prototype,
    properties: Vec<Property>,
    integrity: Integrity,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
enum Integrity {
    Extensible,
    Frozen,
    Sealed,
    NotExtensible,
}

pub fn structured_clone(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(value) = args.first() else {
        let message = "The \"value\" argument must be specified".to_owned();
        return Err(js::coded(JsNativeError::typ(), "ERR_MISSING_ARGS", message, context));
    };
    let mut capturer = Capturer::for_clone();
    let root = match capturer.capture(value, context) {
        Ok(root) => root,
        Err(Failure::Thrown(error)) => return Err(error),
        Err(Failure::Unsupported { what, .. }) => {
            let class = modules::require_builtin("internal/web/dom-exception", context)?.to_object(context)?;
            let args = [js::string(&format!("{what} could not be cloned.")), js::string("DataCloneError")];
            let class = class.get(js::key("DOMException"), context)?.to_object(context)?;
            return Err(JsError::from_opaque(class.construct(&args, None, context)?.into()));
        }
    };
    let copies = std::mem::take(&mut capturer.copies);
    let mut builder = Builder::new(&mut capturer.into_nodes().iter().map(Cow::Borrowed), context)?;
    builder.finish(|index, _| copies.get(index.parse::<usize>().ok()?).cloned(), context)?;
    if let Some(options) = args.get_or_undefined(1).as_object()
        && let Some(transfer) = options.get(js::key("transfer"), context)?.as_object()
    {
        for index in 0..js::array_length(&transfer) {
            if let Some(mut buffer) = transfer.get(index, context)?.to_object(context)?.downcast_mut::<ArrayBuffer>() {
                buffer.detach(&JsValue::undefined())?;
            }
        }
    }
    builder.value(&root, context)
}
