//! What stands around a number: a percent sign, a currency or a unit.

use boa_engine::{JsResult, js_error};
use fixed_decimal::Sign;
use icu_experimental::dimension::provider::currency::essentials::{CurrencyEssentials, CurrencyEssentialsV1};
use icu_experimental::dimension::provider::currency::extended::{CurrencyExtendedData, CurrencyExtendedDataV1};
use icu_experimental::dimension::provider::currency::fractions::CurrencyFractionsV1;
use icu_experimental::dimension::provider::currency::patterns::{CurrencyPatternsData, CurrencyPatternsDataV1};
use icu_experimental::dimension::provider::currency::symbols::CurrencySymbolsV1;
use icu_experimental::dimension::provider::percent::{PercentEssentials, PercentEssentialsV1};
use icu_experimental::dimension::provider::units::categorized_display_names::*;
use icu_experimental::dimension::provider::units::display_names::UnitsDisplayNames;
use icu_locale::Locale;
use icu_plurals::{PluralCategory, PluralOperands};

use super::data::{Data, load, load_ranked};
use super::digits::Digits;
use super::fallback::unsupported;
use super::options::Options;
use super::parts::{NUMBER, Parts};

const UNITS: &str = "acre bit byte celsius centimeter day degree fahrenheit fluid-ounce foot gallon gigabit gigabyte gram \
    hectare hour inch kilobit kilobyte kilogram kilometer liter megabit megabyte meter microsecond mile mile-scandinavian \
    milliliter millimeter millisecond minute month nanosecond ounce percent petabyte pound second stone terabit terabyte \
    week yard year";
const WIDTHS: [&str; 3] = ["long", "short", "narrow"];
/// Stands for the symbol or the sign in a pattern.
const SYMBOL: &str = "\u{1}";

pub enum UnitName {
    Full(Data<UnitsDisplayNames<'static>>),
    /// "one;other", from units.txt.
    Listed(String),
}

pub enum Style {
    Decimal,
    Percent(Data<PercentEssentials<'static>>),
    Currency {
        patterns: Data<CurrencyEssentials<'static>>,
        symbol: String,
        letters: (bool, bool),
        is_accounting: bool,
    },
    CurrencyName {
        patterns: Data<CurrencyPatternsData<'static>>,
        names: Result<Data<CurrencyExtendedData<'static>>, String>,
    },
    Unit {
        name: UnitName,
        per: String,
    },
}

impl Style {
    /// Also gives a currency's number of decimal places.
    pub fn read(options: &mut Options) -> JsResult<(Self, Option<i16>)> {
        let style = options.choice_or_first("style", &["decimal", "percent", "currency", "unit"])?;
        let currency = match options.text("currency")? {
            None if style == "currency" => {
                return Err(js_error!(TypeError: "Currency code is required with currency style."));
            }
            Some(code) if code.len() != 3 || !code.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                return Err(js_error!(RangeError: "Invalid currency code : {}", code));
            }
            code => code.unwrap_or_default().to_ascii_uppercase(),
        };
        let display = options.choice_or_first("currencyDisplay", &["symbol", "code", "narrowSymbol", "name"])?;
        let sign = options.choice_or_first("currencySign", &["standard", "accounting"])?;
        let unit = match options.text("unit")? {
            None if style == "unit" => return Err(js_error!(TypeError: "Unit is required with unit style.")),
            Some(unit) if !unit.splitn(2, "-per-").all(|part| UNITS.split(' ').any(|known| known == part)) => {
                return Err(js_error!(RangeError: "Invalid unit argument for Intl.NumberFormat() '{}'", unit));
            }
            unit => unit.unwrap_or_default(),
        };
        let width = options.choice("unitDisplay", &WIDTHS)?.unwrap_or("short");

        let locale = &options.locale;
        let (made, shown): (_, &[_]) = match style {
            "percent" => (load::<PercentEssentialsV1>(locale, "").map(Self::Percent), &[]),
            "currency" => (
                Self::currency(locale, &currency, display, sign),
                &[("currency", &*currency), ("currencyDisplay", display), ("currencySign", sign)],
            ),
            "unit" => (Self::unit(locale, &unit, width), &[("unit", &*unit), ("unitDisplay", width)]),
            _ => (Some(Self::Decimal), &[]),
        };
        let made = made.ok_or_else(|| unsupported(format!("the {style} {unit}{currency} in {locale}")))?;
        let fractions = load::<CurrencyFractionsV1>(&Locale::UNKNOWN, "").filter(|_| style == "currency");
        let places =
            fractions.zip(currency.parse().ok()).map(|(fractions, code)| fractions.get().resolve(code).digits.into());
        [("style", style)].iter().chain(shown).for_each(|(name, text)| options.show_text(name, text));
        Ok((made, places))
    }

    fn currency(locale: &Locale, code: &str, display: &str, sign: &str) -> Option<Self> {
        if display == "name" {
            let names = load::<CurrencyExtendedDataV1>(locale, code).ok_or_else(|| code.to_owned());
            return Some(Self::CurrencyName { patterns: load::<CurrencyPatternsDataV1>(locale, "")?, names });
        }
        let start = format!("{}|", locale.id.language);
        let bare = include_str!("bare-currencies.txt").lines().find_map(|line| line.strip_prefix(&start));
        // A country's own currency has a symbol there.
        let is_own = locale.id.region.is_some_and(|region| code.starts_with(region.as_str()));
        let widths: &[_] = match display {
            "symbol" if !is_own && bare.is_some_and(|codes| codes.contains(code)) => &[],
            "narrowSymbol" => &["n", "s"],
            "symbol" => &["s"],
            _ => &[],
        };
        let symbol = widths.iter().find_map(|width| load::<CurrencySymbolsV1>(locale, &format!("{width}/{code}")));
        let symbol = symbol.as_ref().map(Data::get);
        Some(Self::Currency {
            patterns: load::<CurrencyEssentialsV1>(locale, "")?,
            letters: symbol.map_or((true, true), |symbol| (symbol.starts_with_letter(), symbol.ends_with_letter())),
            symbol: symbol.map_or(code, |symbol| symbol.as_str()).to_owned(),
            is_accounting: sign == "accounting",
        })
    }

    fn unit(locale: &Locale, unit: &str, width: &str) -> Option<Self> {
        let listed = |unit: &str| {
            let is_traditional = locale.id.script.map_or_else(
                || locale.id.region.is_some_and(|region| ["TW", "HK", "MO"].contains(&region.as_str())),
                |script| script.as_str() == "Hant",
            );
            let start = format!("{}|{unit}|", locale.id.language);
            let row = include_str!("units.txt")
                .lines()
                .find_map(|line| line.strip_prefix(&start))
                .filter(|_| !is_traditional)?;
            row.split('|')
                .zip(WIDTHS)
                .find(|(_, column)| *column == width)
                .map(|(pattern, _)| pattern.replace('#', NUMBER))
        };
        let name = |unit: &str| {
            let id = format!("{width}-{unit}");
            // Which table has a unit depends on the locale, and the others then give the root's.
            macro_rules! best_of {
                ($($marker:ident)*) => { [$(load_ranked::<$marker>(locale, &id)),*].into_iter().flatten().max_by_key(|found| found.0) };
            }
            listed(unit).map(UnitName::Listed).or_else(|| {
                let full = best_of!(
                    UnitsNamesDurationCoreV1 UnitsNamesDurationExtendedV1 UnitsNamesDurationOutlierV1
                    UnitsNamesLengthCoreV1 UnitsNamesLengthExtendedV1 UnitsNamesLengthOutlierV1
                    UnitsNamesMassCoreV1 UnitsNamesMassExtendedV1 UnitsNamesMassOutlierV1
                    UnitsNamesVolumeCoreV1 UnitsNamesVolumeExtendedV1 UnitsNamesVolumeOutlierV1
                    UnitsNamesAreaCoreV1 UnitsNamesAreaExtendedV1 UnitsNamesAreaOutlierV1
                );
                full.map(|(_, names)| UnitName::Full(names))
            })
        };
        name(unit).map(|name| Self::Unit { name, per: NUMBER.to_owned() }).or_else(|| {
            let (amount, per) = unit.split_once("-per-")?;
            Some(Self::Unit { name: name(amount)?, per: listed(&format!("per-{per}"))? })
        })
    }

    pub fn surround(&self, number: &Parts, sign: Sign, count: PluralOperands, digits: &Digits) -> Parts {
        let signed = |parts: &Parts| {
            let mut signed = digits.sign(sign);
            signed.append(parts);
            signed
        };
        let fill = |pattern: String, kind: &'static str, symbol: &Parts, number: &Parts| {
            let mut parts = Parts::default();
            for (index, text) in pattern.split(SYMBOL).enumerate() {
                if index > 0 {
                    parts.append(symbol);
                }
                for (index, text) in text.split('-').enumerate() {
                    parts.append(&digits.sign(if index > 0 { sign } else { Sign::None }));
                    parts.append(&number.within(text, kind));
                }
            }
            parts
        };
        match self {
            Self::Decimal => signed(number),
            Self::Percent(patterns) if sign == Sign::None => {
                number.within(&patterns.get().unsigned_pattern.interpolate([NUMBER]).to_string(), "percentSign")
            }
            Self::Percent(patterns) => fill(
                patterns.get().signed_pattern.interpolate((NUMBER, SYMBOL)).to_string(),
                "percentSign",
                &digits.sign(sign),
                number,
            ),
            &Self::Currency { ref patterns, ref symbol, letters: (starts, ends), is_accounting } => {
                let patterns = patterns.get();
                let own_pattern = match sign {
                    Sign::Negative if is_accounting => patterns.get_negative_accounting(starts, ends),
                    Sign::None => None,
                    _ => patterns.get_negative(starts, ends),
                };
                let positive = if is_accounting {
                    patterns.get_positive_accounting(starts, ends)
                } else {
                    patterns.get_positive(starts, ends)
                };
                let pattern = own_pattern.unwrap_or(positive).interpolate((NUMBER, SYMBOL)).to_string();
                let parts = fill(pattern, "literal", &Parts::of("currency", symbol), number);
                if own_pattern.is_some() { parts } else { signed(&parts) }
            }
            Self::CurrencyName { patterns, names } => {
                let name = names.as_ref().map_or_else(String::as_str, |names| names.get().get(count, &digits.plurals));
                let pattern = patterns.get().get(count, &digits.plurals).interpolate((NUMBER, SYMBOL)).to_string();
                fill(pattern, "literal", &Parts::of("currency", name), &signed(number))
            }
            Self::Unit { name, per } => {
                let pattern = match name {
                    UnitName::Full(names) => names.get().get(count, &digits.plurals).interpolate([NUMBER]).to_string(),
                    UnitName::Listed(forms) => {
                        let (one, other) = forms.split_once(';').unwrap_or((forms, forms));
                        if digits.plurals.category_for(count) == PluralCategory::One { one } else { other }.to_owned()
                    }
                };
                signed(number).within(&per.replace(NUMBER, &pattern), "unit")
            }
        }
    }
}
