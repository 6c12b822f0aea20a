//! How many digits of a number are shown.

use boa_engine::{JsResult, js_error};
use fixed_decimal::{Decimal, RoundingIncrement, SignedRoundingMode as Signed, UnsignedRoundingMode as Unsigned};

use super::options::Options;

const MODES: [(&str, Signed); 9] = [
    ("halfExpand", Signed::Unsigned(Unsigned::HalfExpand)),
    ("halfTrunc", Signed::Unsigned(Unsigned::HalfTrunc)),
    ("halfEven", Signed::Unsigned(Unsigned::HalfEven)),
    ("expand", Signed::Unsigned(Unsigned::Expand)),
    ("trunc", Signed::Unsigned(Unsigned::Trunc)),
    ("ceil", Signed::Ceil),
    ("floor", Signed::Floor),
    ("halfCeil", Signed::HalfCeil),
    ("halfFloor", Signed::HalfFloor),
];
const INCREMENTS: [i16; 15] = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000];

/// The fewest and the most.
type Count = (i16, i16);

pub struct Rounding {
    integer_digits: i16,
    fraction: Option<Count>,
    significant: Option<Count>,
    increment: i16,
    mode: (&'static str, Signed),
    priority: &'static str,
    trailing_zeros: &'static str,
}

impl Rounding {
    /// As numbers are shown without options.
    pub const PLAIN: Self = Self {
        integer_digits: 1,
        fraction: Some((0, 3)),
        significant: None,
        increment: 1,
        mode: MODES[0],
        priority: "auto",
        trailing_zeros: "auto",
    };

    pub fn read(options: &mut Options, (fewest, most): Count, is_compact: bool) -> JsResult<Self> {
        let integer_digits = options.number("minimumIntegerDigits", 1..=21)?.unwrap_or(1);
        let fraction = (options.get("minimumFractionDigits")?, options.get("maximumFractionDigits")?);
        let significant = (options.get("minimumSignificantDigits")?, options.get("maximumSignificantDigits")?);
        let increment = options.number("roundingIncrement", 1..=5000)?.unwrap_or(1);
        if !INCREMENTS.contains(&increment) {
            return Err(js_error!(RangeError: "roundingIncrement value is out of range."));
        }
        let mode = options.choice("roundingMode", &MODES.map(|(name, _)| name))?;
        let mode = MODES.into_iter().find(|(name, _)| Some(*name) == mode).unwrap_or(MODES[0]);
        let priority = options.choice_or_first("roundingPriority", &["auto", "morePrecision", "lessPrecision"])?;
        let trailing_zeros = options.choice_or_first("trailingZeroDisplay", &["auto", "stripIfInteger"])?;
        let mut rounding =
            Self { integer_digits, fraction: None, significant: None, increment, mode, priority, trailing_zeros };

        let (has_significant, has_fraction) = (significant != (None, None), fraction != (None, None));
        if has_significant || priority != "auto" {
            let fewest = options.within("minimumSignificantDigits", significant.0, 1..=21)?.unwrap_or(1);
            rounding.significant =
                Some((fewest, options.within("maximumSignificantDigits", significant.1, fewest..=21)?.unwrap_or(21)));
        }
        if priority != "auto" || !has_significant && (has_fraction || !is_compact) {
            let most = if increment == 1 { most } else { fewest };
            let given_fewest = options.within("minimumFractionDigits", fraction.0, 0..=100)?;
            let given_most = options.within("maximumFractionDigits", fraction.1, given_fewest.unwrap_or(0)..=100)?;
            let fewest = given_fewest.unwrap_or(fewest.min(given_most.unwrap_or(fewest)));
            rounding.fraction = Some((fewest, given_most.unwrap_or(most.max(fewest))));
        } else if !has_significant {
            (rounding.fraction, rounding.significant, rounding.priority) =
                (Some((0, 0)), Some((1, 2)), "morePrecision");
        }
        match (increment, rounding.significant, rounding.fraction) {
            (2.., Some(_), _) => Err(js_error!(TypeError: "RoundingType is not fractionDigits")),
            (2.., _, Some((fewest, most))) if fewest != most => {
                Err(js_error!(RangeError: "maximumFractionDigits value is out of range."))
            }
            _ => Ok(rounding),
        }
    }

    pub fn show_counts(&self, options: &mut Options) {
        options.show("minimumIntegerDigits", self.integer_digits);
        let names = [
            ["minimumFractionDigits", "maximumFractionDigits"],
            ["minimumSignificantDigits", "maximumSignificantDigits"],
        ];
        for (names, count) in names.into_iter().zip([self.fraction, self.significant]) {
            count.into_iter().flat_map(<[i16; 2]>::from).zip(names).for_each(|(count, name)| options.show(name, count));
        }
    }

    pub fn show_method(&self, options: &mut Options) {
        options.show("roundingIncrement", self.increment);
        options.show_text("roundingMode", self.mode.0);
        options.show_text("roundingPriority", self.priority);
        options.show_text("trailingZeroDisplay", self.trailing_zeros);
    }

    pub fn apply(&self, mut number: Decimal) -> Decimal {
        let last_significant = |number: &Decimal, count: i16| number.nonzero_magnitude_start() - count + 1;
        let by_significance = self.significant.filter(|&(_, most)| {
            self.fraction.is_none_or(|(_, places)| {
                (last_significant(&number, most) <= -places) == (self.priority == "morePrecision")
            })
        });
        let last_shown = if let Some((fewest, most)) = by_significance {
            number.round_with_mode(last_significant(&number, most), self.mode.1);
            last_significant(&number, fewest)
        } else {
            let (fewest, most) = self.fraction.unwrap_or_default();
            let zeros = (0..4).rfind(|&zeros| self.increment % 10i16.pow(zeros) == 0).unwrap_or(0);
            let step = match self.increment / 10i16.pow(zeros) {
                2 => RoundingIncrement::MultiplesOf2,
                5 => RoundingIncrement::MultiplesOf5,
                25 => RoundingIncrement::MultiplesOf25,
                _ => RoundingIncrement::MultiplesOf1,
            };
            number.round_with_mode_and_increment(zeros as i16 - most, self.mode.1, step);
            -fewest
        };
        number.trim_end();
        number.pad_end(last_shown);
        if self.trailing_zeros == "stripIfInteger" {
            number.trim_end_if_integer();
        }
        number.trim_start();
        number.pad_start(self.integer_digits);
        number
    }
}
