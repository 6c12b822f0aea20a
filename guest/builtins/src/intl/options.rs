//! Reads the locales and options that a formatter is made with, and keeps what `resolvedOptions` shows.

use std::ops::RangeInclusive;

use boa_engine::{Context, JsArgs, JsError, JsObject, JsResult, JsString, JsValue, js_error};
use icu_locale::Locale;
use icu_locale::extensions::unicode::{Key, Value};

use super::Shared;

pub type Resolved = Vec<(&'static str, JsValue)>;

pub struct Options<'a> {
    service: &'static str,
    object: JsObject,
    pub locale: Locale,
    /// The locale's extensions that still count once the options are read.
    shown: Locale,
    pub resolved: Resolved,
    pub context: &'a mut Context,
}

fn first_supported(locales: &JsValue, matcher: &str, context: &mut Context) -> JsResult<Locale> {
    let (shared, options) = (Shared::of(context), JsObject::with_null_proto());
    crate::define(&options, JsString::from("localeMatcher"), JsString::from(matcher));
    let supported =
        shared.supported_locales.call(&JsValue::undefined(), &[locales.clone(), options.into()], context)?;
    let first = supported.to_object(context)?.get(0, context)?.as_string();
    let tag = first.map_or_else(&*shared.whereabouts.language, |tag| tag.to_std_string_lossy());
    tag.parse().map_err(super::fallback::unsupported)
}

impl<'a> Options<'a> {
    pub fn new(service: &'static str, args: &[JsValue], context: &'a mut Context) -> JsResult<Self> {
        let locale = first_supported(args.get_or_undefined(0), "best fit", context)?;
        let object = match args.get_or_undefined(1) {
            options if options.is_undefined() => JsObject::with_null_proto(),
            options => options.to_object(context)?,
        };
        let mut options =
            Self { service, object, shown: locale.id.clone().into(), locale, resolved: Vec::new(), context };
        if options.choice("localeMatcher", &["lookup", "best fit"])? == Some("lookup") {
            options.locale = first_supported(args.get_or_undefined(0), "lookup", options.context)?;
            options.shown = options.locale.id.clone().into();
        }
        Ok(options)
    }

    pub fn get(&mut self, name: &str) -> JsResult<Option<JsValue>> {
        Ok(Some(self.object.get(JsString::from(name), self.context)?).filter(|value| !value.is_undefined()))
    }

    pub fn text(&mut self, name: &str) -> JsResult<Option<String>> {
        self.get(name)?.map(|value| Ok(value.to_string(self.context)?.to_std_string_lossy())).transpose()
    }

    pub fn out_of_range(&self, name: &str, value: &str) -> JsError {
        js_error!(RangeError: "Value {} out of range for Intl.{} options property {}", value, self.service, name)
    }

    pub fn choice(&mut self, name: &str, choices: &[&'static str]) -> JsResult<Option<&'static str>> {
        let choose = |text: String| choices.iter().copied().find(|choice| *choice == text).ok_or(text);
        self.text(name)?.map(choose).transpose().map_err(|text| self.out_of_range(name, &text))
    }

    /// The first choice is the default.
    pub fn choice_or_first(&mut self, name: &str, choices: &[&'static str]) -> JsResult<&'static str> {
        Ok(self.choice(name, choices)?.unwrap_or(choices[0]))
    }

    pub fn within(&mut self, name: &str, value: Option<JsValue>, range: RangeInclusive<i16>) -> JsResult<Option<i16>> {
        match value.map(|value| value.to_number(self.context)).transpose()? {
            Some(number) if !(f64::from(*range.start())..=f64::from(*range.end())).contains(&number) => {
                Err(js_error!(RangeError: "{} value is out of range.", name))
            }
            number => Ok(number.map(|number| number as i16)),
        }
    }

    pub fn number(&mut self, name: &str, range: RangeInclusive<i16>) -> JsResult<Option<i16>> {
        let value = self.get(name)?;
        self.within(name, value, range)
    }

    /// An option that a locale's extension can also give, such as `numberingSystem` and `-u-nu-`.
    pub fn keyword(&mut self, name: &str, key: Key, is_known: impl Fn(&str) -> bool) -> JsResult<Option<String>> {
        let text = self.text(name)?.map(|text| text.to_ascii_lowercase());
        let is_subtag =
            |part: &str| (3..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if let Some(text) = text.as_ref().filter(|text| !text.split('-').all(is_subtag)) {
            return Err(js_error!(RangeError: "Invalid {} : {}", name, text));
        }
        Ok(self.settle(key, text, is_known))
    }

    /// The option wins over the locale's extension.
    pub fn settle(&mut self, key: Key, option: Option<String>, is_known: impl Fn(&str) -> bool) -> Option<String> {
        let own = self
            .locale
            .extensions
            .unicode
            .keywords
            .remove(key)
            .map(|value| value.to_string())
            .filter(|own| is_known(own));
        let chosen = option.filter(|option| is_known(option)).or(own.clone())?;
        let value: Value = chosen.parse().ok()?;
        if own.as_ref() == Some(&chosen) {
            self.shown.extensions.unicode.keywords.set(key, value.clone());
        }
        self.locale.extensions.unicode.keywords.set(key, value);
        Some(chosen)
    }

    pub fn show(&mut self, name: &'static str, value: impl Into<JsValue>) {
        self.resolved.push((name, value.into()));
    }

    pub fn show_text(&mut self, name: &'static str, text: &str) {
        self.show(name, JsString::from(text));
    }

    pub fn finish(mut self) -> Resolved {
        self.resolved.insert(0, ("locale", JsString::from(self.shown.to_string()).into()));
        self.resolved
    }
}
