//! Looking at values.

use boa_engine::JsValue;
use boa_engine::object::Internals;

use super::Native;
use crate::inspect::{self, Options};
use crate::js;

pub(super) const NATIVES: &[(&str, Native)] = &[
    ("inspect", |args, cx| Ok(js::string(&inspect::inspect(args.value(0), Options::read(args.value(1), cx)?, cx)?))),
    ("format", |args, cx| {
        let list = args.object(1)?;
        let values = (0..js::array_length(&list)).map(|index| list.get(index, cx)).collect::<Result<Vec<_>, _>>()?;
        match &values[..] {
            [only] if only.is_string() => Ok(only.clone()),
            _ => Ok(js::string(&inspect::format(&values, &Options::read(args.value(0), cx)?, cx)?)),
        }
    }),
    ("stringWidth", |args, _| Ok(inspect::width(&args.text(0)?).into())),
    ("namedKeys", |args, cx| {
        let keys = args.object(0)?.borrow().shape().keys();
        Ok(js::array(keys.into_iter().map(JsValue::from), cx))
    }),
    ("kindOf", |args, _| {
        Ok(args.value(0).as_object().map_or_else(JsValue::undefined, |object| js::string(kind(&object.internals()))))
    }),
];

fn kind(internals: &Internals) -> &'static str {
    match internals {
        Internals::Ordinary | Internals::Other => "Object",
        Internals::Array => "Array",
        Internals::Arguments => "Arguments",
        Internals::Function { .. } => "Function",
        Internals::Error => "Error",
        Internals::Date(_) => "Date",
        Internals::RegExp { .. } => "RegExp",
        Internals::Promise(_) => "Promise",
        Internals::Proxy(_) => "Proxy",
        Internals::Map => "Map",
        Internals::Set => "Set",
        Internals::WeakMap => "WeakMap",
        Internals::WeakSet => "WeakSet",
        Internals::WeakRef(_) => "WeakRef",
        Internals::MapIterator(..) => "MapIterator",
        Internals::SetIterator(..) => "SetIterator",
        Internals::Generator => "Generator",
        Internals::AsyncGenerator => "AsyncGenerator",
        Internals::Module => "Module",
        Internals::ArrayBuffer => "ArrayBuffer",
        Internals::SharedArrayBuffer => "SharedArrayBuffer",
        Internals::View { kind: None, .. } => "DataView",
        Internals::View { .. } => "TypedArray",
        Internals::Boxed(value) => inspect::boxed_type(value),
    }
}
