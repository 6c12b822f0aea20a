//! `Intl.RelativeTimeFormat`.

use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_error};
use icu_decimal::options::GroupingStrategy;
use icu_experimental::relativetime::provider::*;
use icu_locale::Locale;

use super::class::Format;
use super::data::{Data, load};
use super::digits::{Digits, numbering_system};
use super::fallback::unsupported;
use super::options::{Options, Resolved};
use super::parts::{NUMBER, Parts};
use super::rounding::Rounding;

const WIDTHS: [&str; 3] = ["long", "short", "narrow"];

type Load = fn(&Locale, &str) -> Option<Data<RelativeTimePatternData<'static>>>;

const UNITS: [(&str, [Load; 3]); 8] = [
    ("second", [load::<LongSecondRelativeV1>, load::<ShortSecondRelativeV1>, load::<NarrowSecondRelativeV1>]),
    ("minute", [load::<LongMinuteRelativeV1>, load::<ShortMinuteRelativeV1>, load::<NarrowMinuteRelativeV1>]),
    ("hour", [load::<LongHourRelativeV1>, load::<ShortHourRelativeV1>, load::<NarrowHourRelativeV1>]),
    ("day", [load::<LongDayRelativeV1>, load::<ShortDayRelativeV1>, load::<NarrowDayRelativeV1>]),
    ("week", [load::<LongWeekRelativeV1>, load::<ShortWeekRelativeV1>, load::<NarrowWeekRelativeV1>]),
    ("month", [load::<LongMonthRelativeV1>, load::<ShortMonthRelativeV1>, load::<NarrowMonthRelativeV1>]),
    ("quarter", [load::<LongQuarterRelativeV1>, load::<ShortQuarterRelativeV1>, load::<NarrowQuarterRelativeV1>]),
    ("year", [load::<LongYearRelativeV1>, load::<ShortYearRelativeV1>, load::<NarrowYearRelativeV1>]),
];

fn unit_named(name: &str) -> Option<(&'static str, [Load; 3])> {
    UNITS.into_iter().find(|(unit, _)| *unit == name.strip_suffix('s').unwrap_or(name))
}

pub struct Relative {
    locale: Locale,
    digits: Digits,
    width: usize,
    /// Whether -1 day is "yesterday".
    uses_words: bool,
    resolved: Resolved,
}

impl Relative {
    pub fn make(args: &[JsValue], context: &mut Context) -> JsResult<Rc<dyn Format>> {
        let mut options = Options::new("RelativeTimeFormat", args, context)?;
        let system = numbering_system(&mut options)?;
        let style = options.choice_or_first("style", &WIDTHS)?;
        let numeric = options.choice_or_first("numeric", &["always", "auto"])?;
        [("style", style), ("numeric", numeric), ("numberingSystem", &system)]
            .into_iter()
            .for_each(|(name, text)| options.show_text(name, text));
        Ok(Rc::new(Self {
            locale: options.locale.clone(),
            digits: Digits::new(&options.locale, GroupingStrategy::Auto)?,
            width: WIDTHS.iter().position(|width| *width == style).unwrap_or(0),
            uses_words: numeric == "auto",
            resolved: options.finish(),
        }))
    }
}

impl Format for Relative {
    fn parts(&self, args: &[JsValue], context: &mut Context) -> JsResult<Parts> {
        let number = args.get_or_undefined(0).to_number(context)?;
        let name = args.get_or_undefined(1).to_string(context)?.to_std_string_lossy();
        let Ok(amount) = super::numbers::decimal(&number.abs().into(), context)? else {
            return Err(
                js_error!(RangeError: "Value need to be finite number for Intl.RelativeTimeFormat.prototype.format()"),
            );
        };
        let (_, loaders) =
            unit_named(&name).ok_or_else(|| js_error!(RangeError: "Invalid unit argument for format() '{}'", name))?;
        let patterns = loaders[self.width](&self.locale, "").ok_or_else(|| unsupported(&self.locale))?;
        let patterns = patterns.get();
        if let Some(word) = patterns.relatives.get(&(number as i8)).filter(|_| self.uses_words && number.fract() == 0.0)
        {
            return Ok(Parts::of("literal", word));
        }
        let (amount, forms) =
            (Rounding::PLAIN.apply(amount), if number.is_sign_negative() { &patterns.past } else { &patterns.future });
        let pattern = forms.get((&amount).into(), &self.digits.plurals).interpolate([NUMBER]).to_string();
        Ok(self.digits.unsigned(&amount).within(&pattern, "literal"))
    }

    fn resolved(&self) -> &Resolved {
        &self.resolved
    }

    fn unit(&self, args: &[JsValue]) -> Option<&'static str> {
        unit_named(&args.get(1)?.as_string()?.to_std_string_lossy()).map(|(unit, _)| unit)
    }
}
