//! An object: what stands around it, and its properties.

use boa_engine::object::Internals;
use boa_engine::property::{PropertyDescriptor, PropertyKey, PropertyNameKind};
use boa_engine::{JsObject, JsResult, JsSymbol, JsValue};

use super::layout::{Frame, width};
use super::names::{Names, boxed_type};
use super::options::{Compact, Style};
use super::primitives::{escape, plural, quote};
use super::{Inspector, Options, errors};
use crate::js;

/// How an object is shown.
enum Outline {
    /// It has nothing to list.
    Whole(String),
    Framed(Frame),
}

fn braces(prefix: String) -> Frame {
    Frame { open: prefix + "{", close: "}", ..Frame::default() }
}

fn brackets(prefix: String) -> Frame {
    Frame { open: prefix + "[", close: "]", is_list: true, ..Frame::default() }
}

/// What an object with no prototype is still known to be.
fn builtin_name(internals: &Internals) -> &'static str {
    match internals {
        Internals::Array => "Array",
        Internals::Module => "Module",
        Internals::Function { .. } => "Function",
        _ => "Object",
    }
}

impl Inspector<'_> {
    pub(super) fn object(&mut self, object: &JsObject, depth: usize) -> JsResult<String> {
        let mut internals = object.internals();
        if matches!(internals, Internals::Ordinary) && errors::inherits_from_error(object, self.context) {
            internals = Internals::Error;
        }
        let names = self.names(object, depth)?;
        let mut keys = self.keys(object, &internals)?;
        let inherited =
            if self.options.show_hidden && !self.is_too_deep(depth) { self.inherited(object) } else { Vec::new() };
        let mut frame = match self.outline(object, &internals, &names, &mut keys, inherited.is_empty())? {
            Outline::Whole(text) => return Ok(text),
            Outline::Framed(frame) => frame,
        };
        if self.is_too_deep(depth) {
            let name = names.prefix(builtin_name(&internals), "").trim_end().to_owned();
            return Ok(self.style(if names.class.is_some() { format!("[{name}]") } else { name }, Style::Special));
        }

        let length = if object.is_array() { js::array_length(object).into() } else { 0 };
        let size = keys.len() as u64 + length + js::collection_size(object) as u64;
        let check = self.budget.spend(size, length);
        self.within_limits(check)?;
        self.open.push(object.clone());
        self.last_depth = depth + 1;
        let entries = self.entries(object, &internals, &keys, inherited, depth + 1);
        self.open.pop();
        let (mut entries, contents) = entries?;

        if let Some(number) = self.reference_number(object) {
            let reference = self.style(format!("<ref *{number}>"), Style::Special);
            let first = if self.options.compact == Compact::Always { &mut frame.open } else { &mut frame.base };
            *first = if first.is_empty() { reference } else { format!("{reference} {first}") };
        }
        self.sort(&mut entries[if frame.is_list { contents } else { 0 }..])?;
        Ok(self.join(entries, &frame, depth + 1, Some(object)))
    }

    /// The entries, and how many of them are contents and not properties.
    fn entries(
        &mut self,
        object: &JsObject,
        internals: &Internals,
        keys: &[PropertyKey],
        inherited: Vec<(PropertyKey, PropertyDescriptor)>,
        depth: usize,
    ) -> JsResult<(Vec<String>, usize)> {
        let mut entries = self.contents(object, internals, depth)?;
        let contents = entries.len();
        for key in keys.iter().take(self.options.max_properties) {
            let property = match object.own_property(key, self.context) {
                Ok(Some(property)) => property,
                Ok(None) => {
                    PropertyDescriptor::builder().value(self.get(object, key.clone())?).enumerable(true).build()
                }
                // An export that its module has not reached yet.
                Err(_) => {
                    entries.push(format!("{key}: {}", self.style("<uninitialized>", Style::Special)));
                    continue;
                }
            };
            let is_plain = !matches!(internals, Internals::Array | Internals::View { kind: Some(_), .. });
            entries.push(self.property(object, key, &property, is_plain, depth)?);
        }
        if keys.len() > self.options.max_properties {
            entries.push(format!("... {}", plural(keys.len() - self.options.max_properties, "more key")));
        }
        for (key, property) in inherited {
            let entry = self.property(object, &key, &property, true, depth)?;
            entries.push(if self.options.colors { format!("\x1b[2m{entry}\x1b[22m") } else { entry });
        }
        Ok((entries, contents))
    }

    fn keys(&mut self, object: &JsObject, internals: &Internals) -> JsResult<Vec<PropertyKey>> {
        let mut keys = js::named_keys(object, internals, self.context)?;
        let is_enumerable =
            |key: &PropertyKey| object.borrow().properties().get(key).is_none_or(|own| own.expect_enumerable());
        keys.retain(|key| self.options.show_hidden || is_enumerable(key));
        Ok(keys)
    }

    /// The data and accessors that the user's own classes give the object.
    fn inherited(&mut self, object: &JsObject) -> Vec<(PropertyKey, PropertyDescriptor)> {
        let is_users = |prototype: &JsObject| {
            let constructor = js::own_data(prototype, &js::key("constructor")).and_then(JsValue::into_object);
            constructor.is_none_or(|constructor| !constructor.is::<boa_engine::native_function::NativeFunctionObject>())
        };
        let mut found: Vec<(PropertyKey, PropertyDescriptor)> = Vec::new();
        for prototype in js::lineage(object).skip(1).take(3).take_while(is_users) {
            for key in js::ordinary_keys(&prototype) {
                let is_hidden =
                    object.borrow().properties().contains_key(&key) || found.iter().any(|known| known.0 == key);
                let property = prototype.borrow().properties().get(&key);
                let property =
                    property.filter(|property| !is_hidden && !property.value().is_some_and(JsValue::is_callable));
                found.extend(property.map(|property| (key, property)));
            }
        }
        found
    }

    fn outline(
        &mut self,
        object: &JsObject,
        internals: &Internals,
        names: &Names,
        keys: &mut Vec<PropertyKey>,
        inherits_nothing: bool,
    ) -> JsResult<Outline> {
        let is_bare = |keys: &[PropertyKey]| keys.is_empty() && inherits_nothing;
        let collection = |frame: Frame, size: usize, keys: &[PropertyKey]| match size == 0 && is_bare(keys) {
            true => Outline::Whole(frame.open + frame.close),
            false => Outline::Framed(frame),
        };
        let scalar =
            |this: &Self, base: String, style: Option<Style>, keys: &[PropertyKey]| match (is_bare(keys), style) {
                (true, Some(style)) => Outline::Whole(this.style(base, style)),
                (true, None) => Outline::Whole(base),
                (false, _) => Outline::Framed(Frame { base, ..braces(String::new()) }),
            };
        let unless_plain =
            |class: &str| if names.is(class) && names.tag.is_empty() { String::new() } else { names.prefix(class, "") };
        Ok(match internals {
            Internals::Array => {
                let length = js::array_length(object) as usize;
                let prefix = if unless_plain("Array").is_empty() {
                    String::new()
                } else {
                    names.prefix("Array", &format!("({length})"))
                };
                collection(brackets(prefix), length, keys)
            }
            Internals::Arguments => {
                collection(brackets("[Arguments] ".to_owned()), js::array_length(object) as usize, keys)
            }
            Internals::Map | Internals::Set => {
                let (name, size) =
                    (if matches!(internals, Internals::Map) { "Map" } else { "Set" }, js::collection_size(object));
                collection(braces(names.prefix(name, &format!("({size})"))), size, keys)
            }
            Internals::View { kind: Some(kind), bytes, .. } => {
                let length = bytes.len() / kind.element_size() as usize;
                let frame = brackets(names.prefix(&js::text(&kind.js_name()), &format!("({length})")));
                collection(frame, length + usize::from(self.options.show_hidden), keys)
            }
            Internals::MapIterator(.., kind) | Internals::SetIterator(.., kind) => {
                let name = if matches!(internals, Internals::MapIterator(..)) { "Map" } else { "Set" };
                let role = if matches!(kind, PropertyNameKind::KeyAndValue) { "Entries" } else { "Iterator" };
                Outline::Framed(braces(format!("[{name} {role}] ")))
            }
            Internals::Function { class, is_async, generator } => {
                let base = if *class {
                    self.class(object, names)?
                } else {
                    self.function(object, names, *is_async, *generator)?
                };
                scalar(self, base, Some(Style::Special), keys)
            }
            Internals::RegExp { flags, .. } => {
                let prototype = self.context.intrinsics().constructors().regexp().prototype();
                let mut part = |name| {
                    let getter =
                        prototype.borrow().properties().get(&js::key(name)).and_then(|part| part.get()?.as_callable());
                    let value = getter
                        .and_then(|getter| getter.call(&object.clone().into(), &[], self.context).ok()?.as_string());
                    value.map_or_else(String::new, |text| js::text(&text))
                };
                let mut flags: Vec<char> = js::text(flags).chars().collect();
                flags.sort_unstable();
                let base = format!("{}/{}/{}", unless_plain("RegExp"), part("source"), String::from_iter(flags));
                scalar(self, base, Some(Style::RegExp), keys)
            }
            Internals::Date(time) => scalar(self, unless_plain("Date") + &iso_date(*time), Some(Style::Date), keys),
            Internals::Error => {
                let base = self.error(object, names, keys);
                scalar(self, base, None, keys)
            }
            Internals::Boxed(value) => {
                let kind = boxed_type(value);
                let class = match &names.class {
                    Some(class) if class == kind => String::new(),
                    class => format!(" ({})", class.as_deref().unwrap_or("null prototype")),
                };
                let shown = super::inspect(value, Options { colors: false, ..self.options.clone() }, self.context)?;
                let tag = if names.tag == kind { String::new() } else { names.tag_suffix() };
                let style = if value.is_string() || value.is_symbol() { Style::String } else { Style::Number };
                scalar(self, format!("[{kind}{class}: {shown}]{tag}"), Some(style), keys)
            }
            Internals::ArrayBuffer => Outline::Framed(braces(names.prefix("ArrayBuffer", ""))),
            Internals::SharedArrayBuffer => Outline::Framed(braces(names.prefix("SharedArrayBuffer", ""))),
            Internals::View { .. } => Outline::Framed(braces(names.prefix("DataView", ""))),
            Internals::Promise(_) => Outline::Framed(braces(names.prefix("Promise", ""))),
            Internals::WeakMap => Outline::Framed(braces(names.prefix("WeakMap", ""))),
            Internals::WeakSet => Outline::Framed(braces(names.prefix("WeakSet", ""))),
            Internals::WeakRef(_) => Outline::Framed(braces(names.prefix("WeakRef", ""))),
            Internals::Module => Outline::Framed(braces(names.prefix("Module", ""))),
            _ => collection(braces(unless_plain("Object")), 0, keys),
        })
    }

    fn name_of(&mut self, function: &JsObject) -> JsResult<String> {
        Ok(self.get(function, js::key("name"))?.as_string().map_or_else(String::new, |name| js::text(&name)))
    }

    fn function(&mut self, function: &JsObject, names: &Names, is_async: bool, is_generator: bool) -> JsResult<String> {
        let kind =
            format!("{}{}Function", if is_async { "Async" } else { "" }, if is_generator { "Generator" } else { "" });
        let name = self.name_of(function)?;
        let name = if name.is_empty() { " (anonymous)".to_owned() } else { format!(": {name}") };
        let (orphan, class) = match &names.class {
            None => (" (null prototype)", String::new()),
            Some(class) => ("", if *class == kind { String::new() } else { format!(" {class}") }),
        };
        Ok(format!("[{kind}{orphan}{name}]{class}{}", names.tag_suffix()))
    }

    fn class(&mut self, class: &JsObject, names: &Names) -> JsResult<String> {
        let has_name = class.borrow().properties().contains_key(&js::key("name"));
        let name = Some(self.name_of(class)?).filter(|name| has_name && !name.is_empty());
        let made_by = names
            .class
            .iter()
            .filter(|class| *class != "Function")
            .map(|class| format!(" [{class}]"))
            .collect::<String>();
        let parent = class.prototype().map_or(Ok("[null prototype]".to_owned()), |parent| self.name_of(&parent))?;
        let parent = if parent.is_empty() { parent } else { format!(" extends {parent}") };
        Ok(format!("[class {}{made_by}{}{parent}]", name.as_deref().unwrap_or("(anonymous)"), names.tag_suffix()))
    }

    /// A property's value, or what stands for its accessors.
    pub(super) fn property_value(
        &mut self,
        owner: &JsObject,
        property: &PropertyDescriptor,
        indent: usize,
        depth: usize,
    ) -> JsResult<String> {
        let [getter, setter] = [property.get(), property.set()].map(|accessor| accessor.and_then(JsValue::as_callable));
        let label = match (property.value(), &getter, &setter) {
            (Some(value), ..) => return self.indented(indent, |this| this.value(value, depth)),
            (None, None, None) => return self.primitive(&JsValue::undefined()),
            (None, Some(_), Some(_)) => "Getter/Setter",
            (None, Some(_), None) => "Getter",
            (None, None, Some(_)) => "Setter",
        };
        let runs = match self.options.getters.as_string() {
            Some(kind) => kind == if setter.is_some() { "set" } else { "get" },
            None => self.options.getters.to_boolean(),
        };
        let Some(getter) = getter.filter(|_| runs) else { return Ok(self.style(format!("[{label}]"), Style::Special)) };
        let [open, close] = [format!("[{label}:"), "]".to_owned()].map(|part| self.style(part, Style::Special));
        Ok(match getter.call(&owner.clone().into(), &[], self.context) {
            Ok(value) if value.is_object() => {
                format!(
                    "{} {}",
                    self.style(format!("[{label}]"), Style::Special),
                    self.indented(2, |this| this.value(&value, depth))?
                )
            }
            Ok(value) => format!("{open} {}{close}", self.indented(2, |this| this.primitive(&value))?),
            Err(error) => {
                let error = js::thrown(error, self.context);
                format!("{open} <Inspection threw ({})>{close}", self.indented(2, |this| this.value(&error, depth))?)
            }
        })
    }

    fn property(
        &mut self,
        owner: &JsObject,
        key: &PropertyKey,
        property: &PropertyDescriptor,
        is_plain: bool,
        depth: usize,
    ) -> JsResult<String> {
        let hangs = self.options.compact == Compact::Always && is_plain;
        let indent = if hangs { 3 } else { 2 };
        let value = self.property_value(owner, property, indent, depth)?;
        let breaks = hangs && property.value().is_some() && self.options.break_length < width(&value) as f64;
        let gap = if breaks { format!("\n{}", " ".repeat(self.indent + indent)) } else { " ".to_owned() };
        Ok(format!("{}:{gap}{value}", self.key(key, property.enumerable() != Some(false))))
    }

    fn key(&self, key: &PropertyKey, is_enumerable: bool) -> String {
        let symbol = |symbol: &JsSymbol| self.style(escape(&symbol.descriptive_string(), true), Style::String);
        let is_word = |name: &str| !name.contains('$') && name.is_ascii() && js::is_identifier(name);
        let name = match key {
            PropertyKey::Symbol(name) => symbol(name),
            PropertyKey::String(name) if *name == "__proto__" => return "['__proto__']".to_owned(),
            PropertyKey::String(name) if is_word(&js::text(name)) => js::text(name),
            PropertyKey::String(name) => self.style(quote(name), Style::String),
            PropertyKey::Index(index) => self.style(format!("'{}'", index.get()), Style::String),
        };
        if is_enumerable { name } else { format!("[{name}]") }
    }

    fn sort(&mut self, entries: &mut [String]) -> JsResult<()> {
        if !self.options.sorted.to_boolean() {
            return Ok(());
        }
        let list = boa_engine::object::builtins::JsArray::from_iter(
            entries.iter().map(|entry| js::string(entry)),
            self.context,
        );
        list.sort(self.options.sorted.as_function(), self.context)?;
        for (index, entry) in entries.iter_mut().enumerate() {
            *entry = js::text(&list.get(index, self.context)?.to_string(self.context)?);
        }
        Ok(())
    }
}

/// As `toISOString`, for the whole range of a `Date`.
fn iso_date(time: f64) -> String {
    // The calendar repeats every 400 years, which brings any date into the library's range.
    const CYCLE_MS: i64 = 146_097 * 86_400_000;
    let shifted = jiff::Timestamp::from_millisecond((time as i64).rem_euclid(CYCLE_MS)).ok().filter(|_| !time.is_nan());
    let Some(date) = shifted.map(|time| jiff::tz::Offset::UTC.to_datetime(time)) else {
        return "Invalid Date".to_owned();
    };
    let year = i64::from(date.year()) + (time as i64).div_euclid(CYCLE_MS) * 400;
    let year = if (0..=9999).contains(&year) { format!("{year:04}") } else { format!("{year:+07}") };
    format!("{year}-{}.{:03}Z", date.strftime("%m-%dT%H:%M:%S"), date.millisecond())
}
