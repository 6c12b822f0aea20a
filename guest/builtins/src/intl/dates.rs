//! `Intl.DateTimeFormat`, on the Gregorian calendar.

use std::rc::Rc;

use boa_engine::{Context, JsArgs, JsResult, JsValue, js_error};
use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::builder::FieldSetBuilder;
use icu_datetime::fieldsets::enums::CompositeFieldSet;
use icu_datetime::pattern::{DateTimePattern, FixedCalendarDateTimeNames};
use icu_locale::extensions::unicode::key;
use icu_provider::buf::AsDeserializingBufferProvider;
use icu_time::zone::iana::IanaParser;
use icu_time::zone::{UtcOffset, ZoneNameTimestamp};
use icu_time::{Time, ZonedDateTime};
use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};
use writeable::adapters::LossyWrap;

use super::Shared;
use super::class::Format;
use super::data::common;
use super::date_pattern::{Fields, run_of, standard};
use super::digits::numbering_system;
use super::fallback::unsupported;
use super::options::{Options, Resolved};
use super::parts::Parts;

const NAMED: [&str; 3] = ["narrow", "short", "long"];
const NUMERIC: [&str; 2] = ["2-digit", "numeric"];
const STYLES: [&str; 4] = ["full", "long", "medium", "short"];
const CYCLES: [&str; 4] = ["h11", "h12", "h23", "h24"];
const OTHER_CALENDARS: &str = "buddhist chinese coptic dangi ethioaa ethiopic hebrew indian islamic islamic-civil \
    islamic-rgsa islamic-tbla islamic-umalqura japanese persian roc";

/// What is shown when the options name no fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Any,
    Date,
    Time,
    Both,
    Zone,
}

pub struct Dates {
    names: FixedCalendarDateTimeNames<Gregorian, CompositeFieldSet>,
    pattern: DateTimePattern,
    zone: TimeZone,
    named_zone: icu_time::TimeZone,
    /// ICU4X has no clock that calls midnight 24.
    ends_at_24: bool,
    resolved: Resolved,
}

fn read_zone(options: &mut Options) -> JsResult<(TimeZone, String)> {
    let Some(name) = options.text("timeZone")? else {
        let zone = (Shared::of(options.context).whereabouts.time_zone)();
        return Ok((zone.clone(), zone_name(&zone)));
    };
    let invalid = || js_error!(RangeError: "Invalid time zone specified: {}", name);
    if name.starts_with(['+', '-']) {
        let seconds = UtcOffset::try_from_str(&name).map_err(|_| invalid())?.to_seconds();
        let shown = format!(
            "{}{:02}:{:02}",
            if seconds < 0 { '-' } else { '+' },
            seconds.abs() / 3600,
            seconds.abs() / 60 % 60
        );
        return Ok((Offset::from_seconds(seconds).map_err(|_| invalid())?.to_time_zone(), shown));
    }
    TimeZone::get(&name)
        .ok()
        .filter(|zone| !zone.is_unknown())
        .map(|zone| (zone.clone(), zone_name(&zone)))
        .ok_or_else(invalid)
}

fn zone_name(zone: &TimeZone) -> String {
    zone.iana_name().filter(|name| !["Etc/UTC", "Etc/GMT", "GMT"].contains(name)).unwrap_or("UTC").to_owned()
}

fn read_fields(options: &mut Options, wanted: Wanted) -> JsResult<Fields> {
    let mut fields = Fields {
        weekday: options.choice("weekday", &NAMED)?,
        era: options.choice("era", &NAMED)?,
        year: options.choice("year", &NUMERIC)?,
        month: options.choice("month", &[&NUMERIC[..], &NAMED].concat())?,
        day: options.choice("day", &NUMERIC)?,
        day_period: options.choice("dayPeriod", &NAMED)?,
        hour: options.choice("hour", &NUMERIC)?,
        minute: options.choice("minute", &NUMERIC)?,
        second: options.choice("second", &NUMERIC)?,
        fraction: options.number("fractionalSecondDigits", 1..=3)?,
        zone: options
            .choice("timeZoneName", &["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"])?,
        ..Fields::default()
    };
    options.choice("formatMatcher", &["basic", "best fit"])?;
    let (date_style, time_style) = (options.choice("dateStyle", &STYLES)?, options.choice("timeStyle", &STYLES)?);
    if date_style.or(time_style).is_some() {
        if fields != Fields::default()
            || matches!((wanted, date_style, time_style), (Wanted::Date, _, Some(_)) | (Wanted::Time, Some(_), _))
        {
            return Err(
                js_error!(TypeError: "Invalid option : {}", if date_style.is_some() { "dateStyle" } else { "timeStyle" }),
            );
        }
        return Ok(Fields { date_style, time_style, ..fields });
    }
    let has_date = fields.weekday.or(fields.year).or(fields.month).or(fields.day).is_some();
    let has_time = fields.hour.or(fields.minute).or(fields.second).is_some() || fields.fraction.is_some();
    let (adds_date, adds_time) = match wanted {
        Wanted::Date => (!has_date, false),
        Wanted::Time => (false, !has_time),
        Wanted::Any | Wanted::Both => (!has_date && !has_time, !has_date && !has_time && wanted == Wanted::Both),
        Wanted::Zone => return Ok(Fields { zone: Some("long"), ..fields }),
    };
    if adds_date {
        [fields.year, fields.month, fields.day] = [Some("numeric"); 3];
    }
    if adds_time {
        [fields.hour, fields.minute, fields.second] = [Some("numeric"); 3];
    }
    Ok(fields)
}

fn show_fields(options: &mut Options, fields: &Fields, pattern: &str) {
    let runs = [
        ("weekday", "Ece"),
        ("era", "G"),
        ("year", "y"),
        ("month", "ML"),
        ("day", "d"),
        ("hour", "hHK"),
        ("minute", "m"),
        ("second", "s"),
    ];
    for (name, letters) in runs.into_iter().filter(|_| fields.date_style.or(fields.time_style).is_none()) {
        let widths = ["numeric", "2-digit", "short", "long", "narrow"];
        run_of(pattern, letters).into_iter().for_each(|(_, count)| options.show_text(name, widths[count.min(5) - 1]));
    }
    fields.fraction.into_iter().for_each(|digits| options.show("fractionalSecondDigits", digits));
    for (name, width) in
        [("timeZoneName", fields.zone), ("dateStyle", fields.date_style), ("timeStyle", fields.time_style)]
    {
        width.into_iter().for_each(|width| options.show_text(name, width));
    }
}

impl Dates {
    pub fn make(args: &[JsValue], wanted: Wanted, context: &mut Context) -> JsResult<Rc<dyn Format>> {
        let mut options = Options::new("DateTimeFormat", args, context)?;
        let is_calendar =
            |name: &str| OTHER_CALENDARS.split(' ').chain(["gregory", "iso8601"]).any(|known| known == name);
        let calendar = options.keyword("calendar", key!("ca"), is_calendar)?.unwrap_or_else(|| {
            match options.locale.id.language.as_str() {
                // Code that names no locale must not throw on some machines.
                _ if args.first().is_none_or(JsValue::is_undefined) => "gregory".to_owned(),
                "th" => "buddhist".to_owned(),
                "fa" | "ps" => "persian".to_owned(),
                _ => "gregory".to_owned(),
            }
        });
        if calendar != "gregory" && wanted != Wanted::Zone {
            return Err(unsupported(format!("the calendar {calendar}")));
        }
        let system = numbering_system(&mut options)?;
        let twelve = options.get("hour12")?.map(|value| value.to_boolean());
        let cycle = options.choice("hourCycle", &CYCLES)?;
        let cycle = match twelve {
            Some(true) if options.locale.id.language.as_str() == "ja" => Some("h11"),
            Some(twelve) => Some(if twelve { "h12" } else { "h23" }),
            None => cycle,
        };
        let ends_at_24 = options.settle(key!("hc"), cycle.map(str::to_owned), |name| CYCLES.contains(&name)).as_deref()
            == Some("h24");
        let (zone, zone_name) = read_zone(&mut options)?;
        let fields = read_fields(&mut options, wanted)?;

        let mut locale = options.locale.clone();
        if ends_at_24 {
            locale.extensions.unicode.keywords.set(key!("hc"), icu_locale::extensions::unicode::value!("h23"));
        }
        let text = if wanted == Wanted::Zone {
            let mut zone_alone = FieldSetBuilder::new();
            zone_alone.zone_style = fields.zone_style();
            standard((&locale).into(), zone_alone)?
        } else {
            fields.pattern(&locale)?
        };
        [("calendar", &calendar), ("numberingSystem", &system), ("timeZone", &zone_name)]
            .into_iter()
            .for_each(|(name, text)| options.show_text(name, text));
        if let Some((letter, _)) = run_of(&text, "KhH") {
            options.show_text("hourCycle", CYCLES["KhH".find(letter).unwrap_or(0) + usize::from(ends_at_24)]);
            options.show("hour12", letter != 'H');
        }
        show_fields(&mut options, &fields, &text);

        let (provider, pattern) = (common(), text.parse().map_err(unsupported)?);
        let mut names = FixedCalendarDateTimeNames::try_new_with_buffer_provider(&provider, (&locale).into())
            .map_err(unsupported)?;
        names.load_for_pattern(&provider.as_deserializing(), &pattern).map_err(unsupported)?;
        let named_zone =
            IanaParser::try_new_with_buffer_provider(&provider).map_err(unsupported)?.as_borrowed().parse(&zone_name);
        Ok(Rc::new(Self { names, pattern, zone, named_zone, ends_at_24, resolved: options.finish() }))
    }
}

impl Format for Dates {
    fn parts(&self, args: &[JsValue], context: &mut Context) -> JsResult<Parts> {
        let time = match args.get_or_undefined(0) {
            now if now.is_undefined() => context.clock().system_time_millis() as f64,
            time => time.to_number(context)?,
        };
        if !(-8.64e15..=8.64e15).contains(&time) {
            return Err(js_error!(RangeError: "Invalid time value"));
        }
        let instant = Timestamp::from_millisecond(
            (time as i64).clamp(Timestamp::MIN.as_millisecond(), Timestamp::MAX.as_millisecond()),
        )
        .map_err(unsupported)?;
        let offset = self.zone.to_offset(instant).seconds();
        let local = ZonedDateTime::from_epoch_milliseconds_and_utc_offset(
            time as i64 + i64::from(offset) * 1000,
            UtcOffset::zero(),
        );
        let (date, clock): (Date<Gregorian>, Time) = (local.date.to_calendar(Gregorian), local.time);
        let zone = self.named_zone.with_offset(UtcOffset::try_from_seconds(offset).ok());
        let zone = zone.with_zone_name_timestamp(ZoneNameTimestamp::from_epoch_seconds(instant.as_second()));
        let formatted =
            self.names.with_pattern_unchecked(&self.pattern).format(&ZonedDateTime { date, time: clock, zone });
        let mut parts = Parts::written(&LossyWrap(formatted), "literal");
        if self.ends_at_24 && clock.hour.number() == 0 {
            parts.pieces.iter_mut().filter(|(kind, _)| *kind == "hour").for_each(|(_, hour)| *hour = "24".to_owned());
        }
        Ok(parts)
    }

    fn resolved(&self) -> &Resolved {
        &self.resolved
    }
}
