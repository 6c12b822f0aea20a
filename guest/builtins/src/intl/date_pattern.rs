//! Finds a locale's pattern for the fields that a program asks for.
//!
//! ICU4X has a pattern for each sensible set of fields in three lengths. The widths that `Intl`
//! lets a program choose are set in that pattern afterwards, as ICU does.

use boa_engine::JsResult;
use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::builder::{DateFields, FieldSetBuilder, ZoneStyle};
use icu_datetime::options::{Length, SubsecondDigits, TimePrecision, YearStyle};
use icu_datetime::{DateTimeFormatterPreferences, FixedCalendarDateTimeFormatter};
use icu_locale::Locale;
use icu_locale::extensions::unicode::key;
use icu_time::{DateTime, Time, TimeZone, ZonedDateTime, zone::UtcOffset};

use super::conventions;
use super::data::common;
use super::fallback::unsupported;

type Width = Option<&'static str>;

#[derive(Default, Clone, PartialEq)]
pub struct Fields {
    pub weekday: Width,
    pub era: Width,
    pub year: Width,
    pub month: Width,
    pub day: Width,
    pub day_period: Width,
    pub hour: Width,
    pub minute: Width,
    pub second: Width,
    pub fraction: Option<i16>,
    pub zone: Width,
    pub date_style: Width,
    pub time_style: Width,
}

/// Rewrites each run of one letter outside quotes.
fn edit(pattern: &str, mut rewrite: impl FnMut(char, usize) -> (char, usize)) -> String {
    let (mut edited, mut is_quoted) = (String::new(), false);
    for run in pattern.chars().collect::<Vec<_>>().chunk_by(|a, b| a == b) {
        is_quoted ^= run[0] == '\'' && run.len() % 2 == 1;
        let (letter, count) =
            if run[0].is_ascii_alphabetic() && !is_quoted { rewrite(run[0], run.len()) } else { (run[0], run.len()) };
        edited.extend(std::iter::repeat_n(letter, count));
    }
    edited
}

/// The first run of one of these letters.
pub fn run_of(pattern: &str, letters: &str) -> Option<(char, usize)> {
    let mut found = None;
    edit(pattern, |letter, count| {
        found = found.or(letters.contains(letter).then_some((letter, count)));
        (letter, count)
    });
    found
}

pub fn standard(preferences: DateTimeFormatterPreferences, fields: FieldSetBuilder) -> JsResult<String> {
    let fields = fields.build_composite().map_err(unsupported)?;
    let formatter =
        FixedCalendarDateTimeFormatter::<Gregorian, _>::try_new_with_buffer_provider(&common(), preferences, fields);
    let (date, time) = (Date::try_new_gregorian(2024, 3, 9).map_err(unsupported)?, Time::start_of_day());
    let zone = TimeZone::UNKNOWN.with_offset(Some(UtcOffset::zero())).at_date_time(DateTime { date, time });
    Ok(formatter.map_err(unsupported)?.format(&ZonedDateTime { date, time, zone }).pattern().to_string())
}

fn numeric_date(locale: &Locale, column: usize) -> Option<&'static str> {
    let row = |name: String| {
        include_str!("numeric-dates.txt")
            .lines()
            .map(|line| line.split('|'))
            .find(|row| row.clone().take(1).flat_map(|names| names.split(' ')).any(|known| known == name))
    };
    let (language, region) = (locale.id.language, locale.id.region);
    // Most of the English-speaking world writes the day first.
    let parent = if language.as_str() == "en" && region.is_some_and(|region| !["US", "PH"].contains(&region.as_str())) {
        "en-GB"
    } else {
        language.as_str()
    };
    region.and_then(|region| row(format!("{language}-{region}"))).or_else(|| row(parent.to_owned()))?.nth(column)
}

impl Fields {
    fn date(&self) -> JsResult<Option<DateFields>> {
        Ok(Some(match (self.date_style, self.year, self.month, self.day, self.weekday) {
            (Some("full"), ..) | (_, Some(_), Some(_), Some(_), Some(_)) => DateFields::YMDE,
            (Some(_), ..) | (_, Some(_), Some(_), Some(_), None) => DateFields::YMD,
            (_, None, Some(_), Some(_), Some(_)) => DateFields::MDE,
            (_, None, Some(_), Some(_), None) => DateFields::MD,
            (_, None, None, Some(_), Some(_)) => DateFields::DE,
            (_, None, None, Some(_), None) => DateFields::D,
            (_, None, None, None, Some(_)) => DateFields::E,
            (_, Some(_), Some(_), None, None) => DateFields::YM,
            (_, Some(_), None, None, None) => DateFields::Y,
            (_, None, Some(_), None, None) => DateFields::M,
            (_, None, None, None, None) => return Ok(None),
            _ => return Err(unsupported("a date that leaves out its middle fields")),
        }))
    }

    fn time(&self) -> JsResult<Option<TimePrecision>> {
        Ok(Some(match (self.time_style, self.hour, self.minute, self.second, self.fraction) {
            (Some("short"), ..) | (_, _, Some(_), None, None) => TimePrecision::Minute,
            (_, Some(_), None, Some(_), _) | (_, Some(_), _, None, Some(_)) | (_, _, Some(_), None, Some(_)) => {
                return Err(unsupported("a time that leaves out its middle fields"));
            }
            (.., Some(digits)) => {
                TimePrecision::Subsecond(SubsecondDigits::try_from_int(digits as u8).unwrap_or(SubsecondDigits::S3))
            }
            (Some(_), ..) | (.., Some(_), _) => TimePrecision::Second,
            (_, Some(_), ..) => TimePrecision::Hour,
            _ => return Ok(None),
        }))
    }

    pub fn zone_style(&self) -> Option<ZoneStyle> {
        Some(match (self.time_style, self.zone) {
            (Some("full"), _) | (_, Some("long")) => ZoneStyle::SpecificLong,
            (Some("long"), _) | (_, Some("short")) => ZoneStyle::SpecificShort,
            (_, Some("longOffset")) => ZoneStyle::LocalizedOffsetLong,
            (_, Some("shortOffset")) => ZoneStyle::LocalizedOffsetShort,
            (_, Some("longGeneric")) => ZoneStyle::GenericLong,
            (_, Some(_)) => ZoneStyle::GenericShort,
            _ => return None,
        })
    }

    fn length(&self) -> Length {
        match (self.date_style, self.month) {
            (Some("full" | "long"), _) | (_, Some("long")) => Length::Long,
            (Some("medium"), _) | (_, Some("short" | "narrow")) => Length::Medium,
            _ => Length::Short,
        }
    }

    pub fn pattern(&self, locale: &Locale) -> JsResult<String> {
        self.day_period.map_or(Ok(()), |_| Err(unsupported("dayPeriod")))?;
        let (date, time, zone) = (self.date()?, self.time()?, self.zone_style());
        let find = |length, date: Option<DateFields>, time, zone| {
            let mut fields = FieldSetBuilder::new();
            (fields.length, fields.date_fields, fields.time_precision, fields.zone_style) =
                ((date.is_some() || Option::is_some(&time)).then_some(length), date, time, zone);
            let has_year = self.year.is_some() && date.is_some();
            fields.year_style =
                has_year.then_some(if self.era.is_some() { YearStyle::WithEra } else { YearStyle::Full });
            standard(locale.into(), fields)
        };
        let date_alone = |date: DateFields| -> JsResult<String> {
            let pattern = find(self.length(), Some(date), None, None)?;
            let column = match date {
                DateFields::YMD | DateFields::YMDE => 1,
                DateFields::MD | DateFields::MDE => 2,
                _ => 3,
            };
            Ok(match (self.month, numeric_date(locale, column)) {
                (Some("short" | "narrow"), _) if run_of(&pattern, "ML").is_some_and(|(_, count)| count < 3) => {
                    find(Length::Long, Some(date), None, None)?
                }
                (Some("numeric" | "2-digit"), Some(numeric)) if date != DateFields::M => {
                    // The weekday and the era stay where they are.
                    let (first, last) = (pattern.find(['y', 'M', 'L', 'd']), pattern.rfind(['y', 'M', 'L', 'd']));
                    let (first, last) = first.zip(last).ok_or_else(|| unsupported(&pattern))?;
                    format!("{}{numeric}{}", &pattern[..first], pattern[last + 1..].trim_start_matches('.'))
                }
                _ => pattern,
            })
        };
        let time_alone = |zone| match (self.hour.or(self.time_style), self.minute, self.second) {
            (None, minute, second) if time.is_some() => {
                let clock = [minute.map(|_| "m"), second.map(|_| "s")]
                    .into_iter()
                    .flatten()
                    .map(|letter| letter.repeat(1 + usize::from(minute.and(second).is_some())));
                let fraction = self
                    .fraction
                    .map(|digits| format!("{}{}", second.map_or("", |_| "."), "S".repeat(digits as usize)))
                    .unwrap_or_default();
                Ok(clock.collect::<Vec<_>>().join(":") + &fraction)
            }
            _ => find(self.length(), None, time, zone),
        };
        let pattern = match date {
            None => time_alone(zone)?,
            Some(DateFields::E) if self.hour.is_some() => find(self.length(), date, time, zone)?,
            Some(date) if time.is_none() && zone.is_none() => date_alone(date)?,
            Some(date) => {
                // ICU joins a date to a lone zone as it does to a time.
                let (stand_in, clock) =
                    (if date.is_calendar_period() { DateFields::YMD } else { date }, Some(TimePrecision::Second));
                let both = find(self.length(), Some(stand_in), clock, None)?;
                let glue = both.replacen(&find(self.length(), Some(stand_in), None, None)?, "\u{1}", 1).replacen(
                    &find(self.length(), None, clock, None)?,
                    "\u{2}",
                    1,
                );
                let glue = if glue.contains('\u{1}') && glue.contains('\u{2}') { &glue } else { "\u{1} \u{2}" };
                glue.replace('\u{1}', &date_alone(date)?).replace('\u{2}', &time_alone(zone)?)
            }
        };
        // ICU keeps a padded hour only where the fields are exactly those of one of the locale's patterns.
        let is_adjusted = self.hour == Some("numeric")
            && date != Some(DateFields::E)
            && ([self.minute, self.second].contains(&Some("2-digit")) || matches!(self.zone, Some("short" | "long")));
        let is_own_clock = !locale.extensions.unicode.keywords.contains_key(&key!("hc"));
        let has_short_hour =
            is_adjusted && is_own_clock || locale.id.language.as_str() == "es" && self.hour != Some("2-digit");
        let pattern = edit(&pattern, |letter, count| match letter {
            'H' if has_short_hour => (letter, 1),
            'B' if self.time_style.is_none() => ('a', 1),
            _ => (letter, self.width(letter, count)),
        });
        let pattern = pattern.replace('\u{202f}', " ").replace("zH", "z H");
        Ok(conventions::restore(pattern, self, time, locale))
    }

    fn width(&self, letter: char, count: usize) -> usize {
        let wanted = match letter {
            'G' => self.era,
            'y' => self.year,
            'M' | 'L' => self.month,
            'd' => self.day,
            'E' | 'c' | 'e' => self.weekday.or(self.date_style.map(|_| "long")),
            'h' | 'H' | 'K' | 'k' => self.hour,
            _ => None,
        };
        match wanted {
            Some("2-digit") => 2,
            Some("numeric") if letter == 'y' => 1,
            // Some languages have no names for months, and write a number and a character.
            Some(_) if "ML".contains(letter) && count < 3 => count,
            Some("short") => 3,
            Some("long") => 4,
            Some("narrow") => 5,
            _ => count,
        }
    }
}
