//! Node's `util.inspect` and `util.format`.

mod contents;
mod errors;
mod format;
mod layout;
mod names;
mod objects;
mod options;
mod primitives;

use boa_engine::object::Internals;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction};
use cellar_abi::run_code::ValueLimits;

pub use self::errors::inherits_from_error;
pub use self::format::format;
pub use self::layout::width;
pub use self::names::{boxed_type, class_name};
pub use self::options::Options;
use self::options::{Compact, Style};
pub use self::primitives::plural;
use crate::js;
use crate::json::Budget;

/// Deeper values are cut short, since each level copies all the text inside it.
const MAX_NESTING: usize = 500;
const MAX_PREVIEW_CHARS: usize = 512;

pub fn inspect(value: &JsValue, options: Options, context: &mut Context) -> JsResult<String> {
    Inspector::new(options, context).value(value, 0)
}

/// A short form that runs no user code.
pub fn inert(value: &JsValue, context: &mut Context) -> String {
    inspect(value, Options { inert: true, max_properties: 100, ..Options::default() }, context).unwrap_or_default()
}

/// One bounded line that runs no user code.
pub fn preview(value: &JsValue, context: &mut Context) -> String {
    let options = Options {
        inert: true,
        depth: 1.0,
        max_array_length: 5,
        max_string_length: 200,
        max_properties: 12,
        break_length: f64::INFINITY,
        compact: Compact::Always,
        ..Options::default()
    };
    let text = inspect(value, options, context).unwrap_or_default();
    js::shorten(&text.lines().map(str::trim).collect::<Vec<_>>().join(" "), MAX_PREVIEW_CHARS)
}

/// A cell's result, with nothing left out but the bulk of binary data. The inner error says which
/// limit it is over.
pub fn whole(value: &JsValue, limits: &ValueLimits, context: &mut Context) -> JsResult<Result<String, String>> {
    let options = Options {
        depth: f64::INFINITY,
        max_array_length: usize::MAX,
        max_string_length: usize::MAX,
        ..Options::default()
    };
    let mut inspector = Inspector::new(options, context);
    inspector.max_binary_length = Options::default().max_array_length;
    inspector.budget = Budget::new(*limits);
    let text = inspector.value(value, 0);
    inspector.exceeded.map_or_else(|| text.map(Ok), |what| Ok(Err(what)))
}

struct Inspector<'a> {
    context: &'a mut Context,
    options: Options,
    max_binary_length: usize,
    budget: Budget,
    exceeded: Option<String>,
    /// The objects that hold the one being shown.
    open: Vec<JsObject>,
    /// Objects that something inside them refers back to, in the order of their numbers.
    circular: Vec<JsObject>,
    indent: usize,
    /// The depth of the object that was opened last.
    last_depth: usize,
}

impl<'a> Inspector<'a> {
    fn new(options: Options, context: &'a mut Context) -> Self {
        Self {
            context,
            max_binary_length: options.max_array_length,
            options,
            budget: Budget::new(Budget::UNLIMITED),
            exceeded: None,
            open: Vec::new(),
            circular: Vec::new(),
            indent: 0,
            last_depth: 0,
        }
    }

    fn style(&self, text: impl Into<String>, style: Style) -> String {
        if self.options.colors { style.paint(&text.into()) } else { text.into() }
    }

    fn within_limits(&mut self, check: Result<(), String>) -> JsResult<()> {
        check.or_else(|what| js::type_error(self.exceeded.insert(what).clone()))
    }

    /// Reads a property, running a getter only if that is allowed.
    fn get(&mut self, object: &JsObject, key: PropertyKey) -> JsResult<JsValue> {
        if self.options.inert { Ok(js::peek(object, &key, self.context)) } else { object.get(key, self.context) }
    }

    fn indented<T>(&mut self, by: usize, show: impl FnOnce(&mut Self) -> T) -> T {
        self.indent += by;
        let shown = show(self);
        self.indent -= by;
        shown
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        depth as f64 > self.options.depth || depth > MAX_NESTING
    }

    fn value(&mut self, value: &JsValue, depth: usize) -> JsResult<String> {
        let Some(mut object) = value.as_object() else { return self.primitive(value) };
        // A proxy is shown as its target, so that no trap runs.
        while let Internals::Proxy(parts) = object.internals() {
            match parts {
                None => return Ok(self.style("<Revoked Proxy>", Style::Special)),
                Some((target, handler)) if self.options.show_proxy => return self.proxy(target, handler, depth),
                Some((target, _)) => object = target,
            }
        }
        if let Some(text) = self.custom(&object, value, depth)? {
            return Ok(text);
        }
        if self.open.contains(&object) {
            if !self.circular.contains(&object) {
                self.circular.push(object.clone());
            }
            return Ok(
                self.style(format!("[Circular *{}]", self.reference_number(&object).unwrap_or(0)), Style::Special)
            );
        }
        self.object(&object, depth)
    }

    fn reference_number(&self, object: &JsObject) -> Option<usize> {
        self.circular.iter().position(|known| known == object).map(|index| index + 1)
    }

    fn proxy(&mut self, target: JsObject, handler: JsObject, depth: usize) -> JsResult<String> {
        if self.is_too_deep(depth) {
            return Ok(self.style("Proxy [Array]", Style::Special));
        }
        let parts = self.indented(2, |this| [target, handler].map(|part| this.value(&part.into(), depth + 1)));
        let frame = layout::Frame { open: "Proxy [".to_owned(), close: "]", is_list: true, ..layout::Frame::default() };
        Ok(self.join(parts.into_iter().collect::<JsResult<_>>()?, &frame, depth + 1, None))
    }

    /// What the object's own `nodejs.util.inspect.custom` method makes of it.
    fn custom(&mut self, object: &JsObject, receiver: &JsValue, depth: usize) -> JsResult<Option<String>> {
        if !self.options.custom_inspect || self.options.inert || depth > MAX_NESTING {
            return Ok(None);
        }
        let key = custom_key(self.context)?;
        let Some(method) = object.get(key, self.context)?.as_callable() else { return Ok(None) };
        let constructor = js::own_data(object, &js::key("constructor")).and_then(JsValue::into_object);
        if constructor
            .is_some_and(|constructor| js::own_data(&constructor, &js::key("prototype")) == Some(object.clone().into()))
        {
            return Ok(None);
        }
        let remaining = self.options.depth - depth as f64;
        let nested = NativeFunction::from_fn_ptr(|_, args, context| {
            let options = Options::read(&args.get(1).cloned().unwrap_or_default(), context)?;
            Ok(js::string(&inspect(&args.first().cloned().unwrap_or_default(), options, context)?))
        });
        let depth_argument = if self.options.has_null_depth { JsValue::null() } else { remaining.into() };
        let args = [
            depth_argument,
            self.options.to_object(self.context)?.into(),
            js::function("inspect", 2, nested, self.context).into(),
        ];
        let shown = method.call(receiver, &args, self.context)?;
        if shown == *receiver {
            return Ok(None);
        }
        Ok(Some(match shown.as_string() {
            Some(text) => js::text(&text).replace('\n', &format!("\n{}", " ".repeat(self.indent))),
            None => self.value(&shown, depth)?,
        }))
    }
}

struct CustomKey(PropertyKey);

pub fn custom_key(context: &mut Context) -> JsResult<PropertyKey> {
    if let Some(CustomKey(key)) = context.get_data() {
        return Ok(key.clone());
    }
    let key = js::registered_symbol("nodejs.util.inspect.custom".into(), context)?.to_property_key(context)?;
    context.insert_data(CustomKey(key.clone()));
    Ok(key)
}
