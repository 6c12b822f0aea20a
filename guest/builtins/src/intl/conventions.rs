//! What some languages write in a date, and ICU4X's patterns leave out.

use icu_datetime::options::TimePrecision;
use icu_locale::Locale;

use super::date_pattern::{Fields, run_of};

/// Puts marks around the name of the zone.
fn enclose_zone(pattern: &str, open: char, close: char) -> String {
    let Some((letter, count)) = run_of(pattern, "zvO") else { return pattern.to_owned() };
    let zone = letter.to_string().repeat(count);
    pattern.replacen(&zone, &format!("{open}{zone}{close}"), 1)
}

pub fn restore(pattern: String, fields: &Fields, time: Option<TimePrecision>, locale: &Locale) -> String {
    let region = locale.id.region.as_ref().map_or("", |region| region.as_str());
    let is_traditional =
        locale.id.script.map_or(["TW", "HK", "MO"].contains(&region), |script| script.as_str() == "Hant");
    let has_seconds = time == Some(TimePrecision::Second);
    let has_long_zone = has_seconds && pattern.contains("zzzz");
    let is_full = fields.date_style == Some("full");
    let with = |pattern: String, applies: bool, old: &str, new: &str| {
        if applies { pattern.replace(old, new) } else { pattern }
    };
    let with_short_weekday = |pattern: String, day: &str| match run_of(&pattern, "E") {
        Some((_, count @ (3 | 5))) => {
            let weekday = "E".repeat(count);
            pattern.replace(&format!("{day}{weekday}"), &format!("{day}({weekday})"))
        }
        _ => pattern,
    };
    match locale.id.language.as_str() {
        "ja" => with(with_short_weekday(pattern, "日"), has_long_zone, ":mm:ss", "時mm分ss秒"),
        "ko" => {
            let is_spelled = has_seconds && fields.second != Some("2-digit") && run_of(&pattern, "zvOH").is_some();
            let pattern = with(pattern, is_spelled && fields.hour != Some("2-digit"), "HH", "H");
            with(with_short_weekday(pattern, "일 "), is_spelled, ":mm:ss", "시 m분 s초")
        }
        "zh" if is_traditional => {
            let is_southern = ["HK", "MO"].contains(&region);
            let pattern = with(with(pattern, is_southern, "B", "a"), is_full && !is_southern, "日E", "日 E");
            if time.is_some() { enclose_zone(&pattern, '[', ']') } else { pattern }
        }
        "es" if ["", "ES"].contains(&region) => {
            let pattern = with(pattern.replace("'a las'", "'a' 'las'"), is_full, " 'a' 'las' ", ", ");
            if has_long_zone { enclose_zone(&pattern, '(', ')') } else { pattern }
        }
        "fr" => with(pattern, time == Some(TimePrecision::Hour), "HH", "HH 'h'"),
        _ => pattern,
    }
}
