//! The module `cellar:native`: what Rust gives the Node library. node/src/native.d.ts has its types.

#![expect(clippy::unit_arg, reason = "`nothing(call())` keeps each native to one line")]

mod channels;
mod compression;
mod files;
mod hashing;
mod path;
mod session;
mod text;
mod url;
mod values;

use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};
use cellar_abi::Handle;

pub use self::channels::message_value;
pub use self::text::decode_utf8;
use crate::js;

type Native = fn(Args, &mut Context) -> JsResult<JsValue>;

pub fn create(context: &mut Context) -> JsObject {
    let natives = [
        channels::NATIVES,
        compression::NATIVES,
        files::NATIVES,
        hashing::NATIVES,
        path::NATIVES,
        session::NATIVES,
        text::NATIVES,
        url::NATIVES,
        values::NATIVES,
    ]
    .concat();
    let wrap = |(name, native): (&'static str, Native)| {
        let call = NativeFunction::from_copy_closure(move |_, args, context| native(Args(args), context));
        (name, JsValue::from(js::function(name, 0, call, context)))
    };
    let functions: Vec<_> = natives.into_iter().map(wrap).collect();
    js::object(functions, context)
}

/// A native's arguments. None is coerced, so reading them runs no user code.
#[derive(Clone, Copy)]
struct Args<'a>(&'a [JsValue]);

impl<'a> Args<'a> {
    fn value(self, index: usize) -> &'a JsValue {
        self.0.get_or_undefined(index)
    }

    fn expect<T>(self, index: usize, what: &str, read: impl FnOnce(&JsValue) -> Option<T>) -> JsResult<T> {
        read(self.value(index)).map_or_else(|| js::type_error(format!("argument {} must be {what}", index + 1)), Ok)
    }

    fn string(self, index: usize) -> JsResult<JsString> {
        self.expect(index, "a string", JsValue::as_string)
    }

    fn text(self, index: usize) -> JsResult<String> {
        self.string(index).map(|string| js::text(&string))
    }

    fn number(self, index: usize) -> JsResult<f64> {
        self.expect(index, "a number", JsValue::as_number)
    }

    fn u32(self, index: usize) -> JsResult<u32> {
        self.number(index).map(|number| number as u32)
    }

    fn handle(self, index: usize) -> JsResult<Handle> {
        self.number(index).map(|number| number as Handle)
    }

    fn flag(self, index: usize) -> bool {
        self.value(index).to_boolean()
    }

    fn object(self, index: usize) -> JsResult<JsObject> {
        self.expect(index, "an object", JsValue::as_object)
    }

    /// Bytes, or a string as UTF-8.
    fn data<T>(self, index: usize, read: impl FnOnce(&[u8]) -> T) -> JsResult<T> {
        match self.value(index).as_string() {
            Some(string) => Ok(read(text::utf8_of(&string).as_bytes())),
            None => self.bytes(index, |bytes| read(bytes)),
        }
    }

    fn optional<T>(self, index: usize, read: impl FnOnce(Self, usize) -> JsResult<T>) -> JsResult<Option<T>> {
        if self.value(index).is_undefined() { Ok(None) } else { read(self, index).map(Some) }
    }

    /// An array, each element of which is read as if it were a first argument.
    fn list<T>(self, index: usize, read: impl Fn(Args) -> JsResult<T>) -> JsResult<Vec<T>> {
        let array = self.object(index)?;
        let element = |at: u32| js::own_data(&array, &at.into()).unwrap_or_default();
        (0..js::array_length(&array)).map(|at| read(Args(&[element(at)]))).collect()
    }

    fn pairs(self, index: usize) -> JsResult<Vec<(String, String)>> {
        self.list(index, |pair| match <[String; 2]>::try_from(pair.list(0, |part| part.text(0))?) {
            Ok([name, value]) => Ok((name, value)),
            Err(_) => js::type_error("expected pairs of strings"),
        })
    }

    fn bytes<T>(self, index: usize, read: impl FnOnce(&mut [u8]) -> T) -> JsResult<T> {
        js::with_bytes(&self.object(index)?, read)
    }
}

fn pairs_value(pairs: Vec<(String, String)>, context: &mut Context) -> JsValue {
    let pairs: Vec<_> =
        pairs.iter().map(|(name, value)| js::array([js::string(name), js::string(value)], context)).collect();
    js::array(pairs, context)
}

fn nothing((): ()) -> JsResult<JsValue> {
    Ok(JsValue::undefined())
}
