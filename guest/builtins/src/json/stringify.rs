//! From values to JSON text.

use boa_engine::object::Internals;
use boa_engine::string::{JsStr, JsStrVariant};
use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, JsVariant, js_error, js_string};

use super::Raw;

/// The longest string that V8 makes.
const MAX_LENGTH: usize = (1 << 29) - 24;

/// One byte for each character, until one needs more.
#[derive(Default)]
struct Output {
    /// Comes before `narrow`.
    wide: Vec<u16>,
    narrow: Vec<u8>,
}

impl Output {
    fn ascii(&mut self, text: &str) {
        self.narrow.extend_from_slice(text.as_bytes());
    }

    fn text(&mut self, text: JsStr<'_>) {
        match text.variant() {
            JsStrVariant::Latin1(units) => self.narrow.extend_from_slice(units),
            JsStrVariant::Utf16(units) => {
                self.wide.extend(self.narrow.drain(..).map(u16::from));
                self.wide.extend_from_slice(units);
            }
        }
    }

    fn quote(&mut self, text: JsStr<'_>) {
        self.narrow.push(b'"');
        let mut rest = text;
        while let Some(at) = first_to_escape(rest) {
            self.text(rest.get_expect(..at));
            match rest.get(at).unwrap_or_default() {
                0x08 => self.ascii("\\b"),
                0x09 => self.ascii("\\t"),
                0x0A => self.ascii("\\n"),
                0x0C => self.ascii("\\f"),
                0x0D => self.ascii("\\r"),
                0x22 => self.ascii("\\\""),
                0x5C => self.ascii("\\\\"),
                unit => self.ascii(&format!("\\u{unit:04x}")),
            }
            rest = rest.get_expect(at + 1..);
        }
        self.text(rest);
        self.narrow.push(b'"');
    }

    fn finish(&self) -> JsString {
        let parts = [JsStr::utf16(&self.wide), JsStr::latin1(&self.narrow)];
        JsString::concat_array(&parts[usize::from(self.wide.is_empty())..])
    }
}

fn first_to_escape(text: JsStr<'_>) -> Option<usize> {
    let is_special = |unit: u16| unit < 0x20 || unit == 0x22 || unit == 0x5C;
    match text.variant() {
        JsStrVariant::Latin1(units) => units.iter().position(|&unit| is_special(unit.into())),
        JsStrVariant::Utf16(units) => (0..units.len()).find(|&at| match units[at] {
            0xD800..0xDC00 => !matches!(units.get(at + 1), Some(0xDC00..0xE000)),
            0xDC00..0xE000 => at == 0 || !matches!(units[at - 1], 0xD800..0xDC00),
            unit => is_special(unit),
        }),
    }
}

struct Writer<'a> {
    out: Output,
    replacer: Option<JsObject>,
    only_keys: Option<Vec<JsString>>,
    gap: JsString,
    /// The objects being written, each with the key that led to it: a string or an index.
    path: Vec<(JsValue, JsObject)>,
    /// Whether any JavaScript may have run, and changed what was read ahead.
    may_have_changed: bool,
    context: &'a mut Context,
}

pub fn stringify(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let replacer = args.get_or_undefined(1).as_callable();
    let only_keys = match args.get_or_undefined(1).as_object() {
        Some(list) if replacer.is_none() && list.is_array_abstract()? => Some(key_list(&list, context)?),
        _ => None,
    };
    let space = unboxed(args.get_or_undefined(2).clone(), context)?;
    let gap = match space.variant() {
        JsVariant::String(text) => text.slice(0, text.len().min(10)),
        _ => " ".repeat(space.as_number().map_or(0, |count| count as usize).min(10)).into(),
    };
    let (value, key) = (args.get_or_undefined(0).clone(), js_string!().into());
    let holder = super::wrap(value.clone(), context)?;
    let mut writer =
        Writer { out: Output::default(), replacer, only_keys, gap, path: Vec::new(), may_have_changed: false, context };
    let Some(value) = writer.prepare(&holder, &key, value)? else { return Ok(JsValue::undefined()) };
    writer.value(key, &value)?;
    Ok(writer.out.finish().into())
}

fn key_list(list: &JsObject, context: &mut Context) -> JsResult<Vec<JsString>> {
    let mut keys = indexmap::IndexSet::<JsString>::new();
    for index in 0..list.length_of_array_like(context)? {
        let item = list.get(index, context)?;
        let primitive = boxed(&item).unwrap_or_else(|| item.clone());
        if primitive.is_string() || primitive.is_number() {
            keys.insert(item.to_string(context)?);
        }
    }
    Ok(keys.into_iter().collect())
}

fn boxed(value: &JsValue) -> Option<JsValue> {
    match value.as_object().filter(|object| !object.is_ordinary() && !object.is_array())?.internals() {
        Internals::Boxed(primitive) if !primitive.is_symbol() => Some(primitive),
        _ => None,
    }
}

fn unboxed(value: JsValue, context: &mut Context) -> JsResult<JsValue> {
    match boxed(&value) {
        Some(primitive) if primitive.is_number() => value.to_number(context).map(JsValue::from),
        Some(primitive) if primitive.is_string() => value.to_string(context).map(JsValue::from),
        primitive => Ok(primitive.unwrap_or(value)),
    }
}

impl Writer<'_> {
    /// The value as `toJSON` and the replacer leave it, unless JSON leaves it out.
    fn prepare(&mut self, holder: &JsObject, key: &JsValue, mut value: JsValue) -> JsResult<Option<JsValue>> {
        if value.is_object() || value.is_bigint() {
            let name = js_string!("toJSON").into();
            let method = match value.as_object().and_then(|object| object.read_direct(&name)) {
                Some(method) => method.unwrap_or_default(),
                None => {
                    self.may_have_changed = true;
                    value.get_v(name, self.context)?
                }
            };
            if let Some(method) = method.as_callable() {
                self.may_have_changed = true;
                value = method.call(&value, &[key.to_string(self.context)?.into()], self.context)?;
            }
        }
        if let Some(replacer) = &self.replacer {
            self.may_have_changed = true;
            value =
                replacer.call(&holder.clone().into(), &[key.to_string(self.context)?.into(), value], self.context)?;
        }
        if value.is_object() {
            value = unboxed(value, self.context)?;
        }
        Ok((!value.is_undefined() && !value.is_symbol() && !value.is_callable()).then_some(value))
    }

    fn value(&mut self, key: JsValue, value: &JsValue) -> JsResult<()> {
        match value.variant() {
            JsVariant::String(text) => self.out.quote(text.as_str()),
            JsVariant::Integer32(number) => self.out.ascii(itoa::Buffer::new().format(number)),
            JsVariant::Float64(number) if number.is_finite() => {
                self.out.ascii(ryu_js::Buffer::new().format_finite(number))
            }
            JsVariant::Boolean(truth) => self.out.ascii(if truth { "true" } else { "false" }),
            JsVariant::BigInt(_) => return Err(js_error!(TypeError: "Do not know how to serialize a BigInt")),
            JsVariant::Object(object) => match object.downcast_ref::<Raw>().map(|raw| raw.0.clone()) {
                Some(raw) => self.out.text(raw.as_str()),
                None => self.container(key, &object)?,
            },
            _ => self.out.ascii("null"),
        }
        if self.out.narrow.len() + self.out.wide.len() > MAX_LENGTH {
            return Err(js_error!(RangeError: "Invalid string length"));
        }
        Ok(())
    }

    fn container(&mut self, key: JsValue, object: &JsObject) -> JsResult<()> {
        /// Deeper than V8 goes. Looking for a circle costs the depth at each step.
        const MAX_DEPTH: usize = 10_000;
        if let Some(start) = self.path.iter().position(|(_, open)| open == object) {
            return Err(self.circle(start, &key));
        }
        if self.path.len() > MAX_DEPTH {
            return Err(js_error!(RangeError: "{}", boa_engine::ast::stack::OVERFLOW));
        }
        boa_engine::vm::check_stack()?;
        self.path.push((key, object.clone()));
        let is_array = object.is_array_abstract()?;
        self.out.ascii(if is_array { "[" } else { "{" });
        let is_empty = if is_array { self.elements(object)? } else { self.members(object)? };
        self.path.pop();
        if !is_empty {
            self.new_line();
        }
        self.out.ascii(if is_array { "]" } else { "}" });
        Ok(())
    }

    fn new_line(&mut self) {
        if !self.gap.is_empty() {
            self.out.ascii("\n");
            self.path.iter().for_each(|_| self.out.text(self.gap.as_str()));
        }
    }

    fn separate(&mut self, is_first: bool) {
        if !is_first {
            self.out.narrow.push(b',');
        }
        self.new_line();
    }

    fn elements(&mut self, array: &JsObject) -> JsResult<bool> {
        let length = array.length_of_array_like(self.context)?;
        for index in 0..length {
            self.separate(index == 0);
            let (key, element) = (index.into(), array.get(index, self.context)?);
            let element = self.prepare(array, &key, element)?;
            self.value(key, &element.unwrap_or_default())?;
        }
        Ok(length == 0)
    }

    fn members(&mut self, object: &JsObject) -> JsResult<bool> {
        let changed_before = std::mem::take(&mut self.may_have_changed);
        let entries = match (&self.only_keys, object.plain_entries()) {
            (None, Some(entries)) => entries,
            (keys, _) => {
                self.may_have_changed = true;
                let keys = keys.clone().map_or_else(|| object.enumerable_keys(self.context), Ok)?;
                keys.into_iter().map(|key| (key, JsValue::undefined())).collect()
            }
        };
        let mut is_empty = true;
        for (name, read_ahead) in entries {
            let value = if self.may_have_changed { object.get(name.clone(), self.context)? } else { read_ahead };
            let key = name.clone().into();
            if let Some(value) = self.prepare(object, &key, value)? {
                self.separate(std::mem::take(&mut is_empty));
                self.out.quote(name.as_str());
                self.out.ascii(if self.gap.is_empty() { ":" } else { ": " });
                self.value(key, &value)?;
            }
        }
        self.may_have_changed |= changed_before;
        Ok(is_empty)
    }

    #[cold]
    fn circle(&self, start: usize, closing: &JsValue) -> JsError {
        let step = |key: &JsValue| {
            key.as_string().map_or_else(
                || format!("index {}", key.display()),
                |name| format!("property '{}'", name.display_lossy()),
            )
        };
        let kind = |object: &JsObject| {
            let data = |object: &JsObject, key: JsString| object.read_direct(&key.into()).flatten();
            let name = data(object, js_string!("constructor"))
                .and_then(|class| data(&class.as_object()?, js_string!("name"))?.as_string());
            format!("object with constructor '{}'", name.unwrap_or(js_string!("Object")).display_lossy())
        };
        let mut links: Vec<_> = self.path[start + 1..]
            .iter()
            .map(|(key, object)| format!("\n    |     {} -> {}", step(key), kind(object)))
            .collect();
        if links.len() > 3 {
            links.splice(2..links.len() - 1, ["\n    |     ...".to_owned()]);
        }
        let (first, links, last) = (kind(&self.path[start].1), links.concat(), step(closing));
        js_error!(TypeError: "Converting circular structure to JSON\n    --> starting at {}{}\n    --- {} closes the circle", first, links, last)
    }
}
