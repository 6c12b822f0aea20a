//! `Intl.NumberFormat`.

use std::rc::Rc;

use boa_engine::value::PreferredType;
use boa_engine::{Context, JsArgs, JsResult, JsString, JsValue, JsVariant};
use fixed_decimal::{Decimal, FloatPrecision, Sign, SignDisplay};
use icu_decimal::CompactDecimalFormatter;
use icu_decimal::options::GroupingStrategy;

use super::class::Format;
use super::data::common;
use super::digits::{Digits, numbering_system};
use super::fallback::unsupported;
use super::options::{Options, Resolved};
use super::parts::Parts;
use super::rounding::Rounding;
use super::styles::Style;

const SIGNS: [(&str, SignDisplay); 5] = [
    ("auto", SignDisplay::Auto),
    ("never", SignDisplay::Never),
    ("always", SignDisplay::Always),
    ("exceptZero", SignDisplay::ExceptZero),
    ("negative", SignDisplay::Negative),
];

enum Notation {
    Standard,
    /// The exponent is a multiple of this.
    Exponent(i16),
    Compact(Box<CompactDecimalFormatter>),
}

pub struct Numbers {
    digits: Digits,
    style: Style,
    notation: Notation,
    rounding: Rounding,
    signs: SignDisplay,
    resolved: Resolved,
}

fn read_grouping(options: &mut Options, is_compact: bool) -> JsResult<(JsValue, GroupingStrategy)> {
    let name = match options.get("useGrouping")? {
        Some(value) if !value.to_boolean() => return Ok((false.into(), GroupingStrategy::Never)),
        Some(value) if value.is_boolean() => "always".to_owned(),
        value => value.unwrap_or(true.into()).to_string(options.context)?.to_std_string_lossy(),
    };
    let (name, strategy) = match &*name {
        "always" => ("always", GroupingStrategy::Always),
        "min2" => ("min2", GroupingStrategy::Min2),
        "true" | "false" if is_compact => ("min2", GroupingStrategy::Min2),
        "auto" | "true" | "false" => ("auto", GroupingStrategy::Auto),
        _ => return Err(options.out_of_range("useGrouping", &name)),
    };
    Ok((JsString::from(name).into(), strategy))
}

/// The exact value, or else NaN or an infinity.
pub fn decimal(value: &JsValue, context: &mut Context) -> JsResult<Result<Decimal, f64>> {
    let value = value.to_primitive(context, PreferredType::Number)?;
    if let JsVariant::BigInt(number) = value.variant() {
        return number.to_string().parse().map(Ok).map_err(unsupported);
    }
    let number = value.to_number(context)?;
    let exact = value
        .as_string()
        .filter(|_| number.is_normal())
        .and_then(|text| text.to_std_string_lossy().trim().trim_start_matches('+').parse().ok());
    Ok(exact.or_else(|| Decimal::try_from_f64(number, FloatPrecision::RoundTrip).ok()).ok_or(number))
}

impl Numbers {
    pub fn make(args: &[JsValue], context: &mut Context) -> JsResult<Rc<dyn Format>> {
        let mut options = Options::new("NumberFormat", args, context)?;
        let system = numbering_system(&mut options)?;
        options.show_text("numberingSystem", &system);
        let (style, places) = Style::read(&mut options)?;
        let notation = options.choice_or_first("notation", &["standard", "scientific", "engineering", "compact"])?;
        let places = match (places, &style) {
            (Some(places), _) if notation == "standard" => (places, places),
            (_, Style::Percent(_)) => (0, 0),
            _ => (0, 3),
        };
        let rounding = Rounding::read(&mut options, places, notation == "compact")?;
        let compact_width = options.choice_or_first("compactDisplay", &["short", "long"])?;
        let (grouping_name, grouping) = read_grouping(&mut options, notation == "compact")?;
        let signs = options.choice("signDisplay", &SIGNS.map(|(name, _)| name))?;
        let (signs_name, signs) = SIGNS.into_iter().find(|(name, _)| Some(*name) == signs).unwrap_or(SIGNS[0]);

        rounding.show_counts(&mut options);
        options.show("useGrouping", grouping_name);
        options.show_text("notation", notation);
        let notation = match notation {
            "scientific" => Notation::Exponent(1),
            "engineering" => Notation::Exponent(3),
            "compact" => {
                options.show_text("compactDisplay", compact_width);
                let make = match compact_width {
                    "long" if !matches!(style, Style::Currency { .. }) => {
                        CompactDecimalFormatter::try_new_long_with_buffer_provider
                    }
                    _ => CompactDecimalFormatter::try_new_short_with_buffer_provider,
                };
                Notation::Compact(Box::new(
                    make(&common(), (&options.locale).into(), grouping.into()).map_err(unsupported)?,
                ))
            }
            _ => Notation::Standard,
        };
        options.show_text("signDisplay", signs_name);
        rounding.show_method(&mut options);
        let digits = Digits::new(&options.locale, grouping)?;
        Ok(Rc::new(Self { digits, style, notation, rounding, signs, resolved: options.finish() }))
    }

    /// The rounded digits, and the power of ten that they count.
    fn scale(&self, number: &Decimal) -> (Decimal, i16) {
        let exponent_for = |magnitude: i16| match &self.notation {
            Notation::Standard => 0,
            Notation::Exponent(step) => magnitude.div_euclid(*step) * step,
            Notation::Compact(compact) => compact.compact_exponent_for_magnitude(magnitude).into(),
        };
        let round = |exponent: i16| {
            let mut scaled = number.clone();
            scaled.multiply_pow10(-exponent);
            self.rounding.apply(scaled)
        };
        let exponent = exponent_for(number.nonzero_magnitude_start());
        let rounded = round(exponent);
        // Rounding up may reach the next power.
        match exponent_for(rounded.nonzero_magnitude_start() + exponent) {
            larger if larger != exponent && !rounded.is_zero() => (round(larger), larger),
            _ => (rounded, exponent),
        }
    }
}

impl Format for Numbers {
    fn parts(&self, args: &[JsValue], context: &mut Context) -> JsResult<Parts> {
        let mut number = match decimal(args.get_or_undefined(0), context)? {
            Ok(number) => number,
            Err(special) => {
                let like = Decimal::from(if special.is_nan() { 0 } else { 100 * special.signum() as i32 })
                    .with_sign_display(self.signs);
                let parts = if special.is_nan() { Parts::of("nan", "NaN") } else { Parts::of("infinity", "∞") };
                return Ok(self.style.surround(&parts, like.sign(), 100.into(), &self.digits));
            }
        };
        if matches!(self.style, Style::Percent(_)) {
            number.multiply_pow10(2);
        }
        let (mut rounded, exponent) = self.scale(&number);
        let sign = rounded.clone().with_sign_display(self.signs).sign();
        rounded.set_sign(Sign::None);
        let parts = match &self.notation {
            Notation::Standard => self.digits.unsigned(&rounded),
            Notation::Compact(compact) => {
                Parts::written(&compact.format_with_exponent(&rounded, exponent as u8).map_err(unsupported)?, "compact")
            }
            Notation::Exponent(_) => {
                let mut parts = self.digits.unsigned(&rounded);
                parts.push("exponentSeparator", "E");
                parts.push(
                    "exponentMinusSign",
                    &self.digits.sign(if exponent < 0 { Sign::Negative } else { Sign::None }).text(),
                );
                parts.push("exponentInteger", &self.digits.unsigned(&exponent.into()).text());
                parts
            }
        };
        rounded.multiply_pow10(exponent);
        Ok(self.style.surround(&parts, sign, (&rounded).into(), &self.digits))
    }

    fn resolved(&self) -> &Resolved {
        &self.resolved
    }
}
