//! Strings, numbers and the other values that are not objects.

use std::fmt::Write;

use boa_engine::string::CodePoint;
use boa_engine::{JsResult, JsString, JsValue, JsVariant};

use super::Inspector;
use super::options::{Compact, Style};
use crate::js;

/// A string no longer than this stays on one line.
const MIN_SPLIT_LENGTH: usize = 16;
const MAX_PREVIEW_DIGITS: usize = 128;

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Inspector<'_> {
    pub(super) fn primitive(&mut self, value: &JsValue) -> JsResult<String> {
        let separated = self.options.numeric_separator;
        Ok(match value.variant() {
            JsVariant::String(string) => self.string(&string),
            JsVariant::Integer32(integer) => self.style(number(integer.into(), separated), Style::Number),
            JsVariant::Float64(float) => self.style(number(float, separated), Style::Number),
            JsVariant::BigInt(big) => {
                let mut digits = big.to_string();
                self.within_limits(self.budget.check_digits(digits.trim_start_matches('-').len()))?;
                if self.options.inert {
                    digits = js::shorten(&digits, MAX_PREVIEW_DIGITS);
                }
                self.style(if separated { separate(&digits) } else { digits } + "n", Style::Number)
            }
            JsVariant::Boolean(flag) => self.style(flag.to_string(), Style::Number),
            JsVariant::Symbol(symbol) => self.style(js::text(&symbol.descriptive_string()), Style::String),
            JsVariant::Null => self.style("null", Style::Null),
            JsVariant::Undefined | JsVariant::Object(_) => self.style("undefined", Style::Undefined),
        })
    }

    fn string(&self, whole: &JsString) -> String {
        let cut = whole.len().saturating_sub(self.options.max_string_length);
        let string = whole.slice(0, whole.len() - cut);
        let trailer = if cut > 0 { format!("... {}", plural(cut, "more character")) } else { String::new() };
        let fits = string.len() <= MIN_SPLIT_LENGTH
            || string.len() as f64 <= self.options.break_length - self.indent as f64 - 4.0;
        if fits || self.options.compact == Compact::Always {
            return self.style(quote(&string), Style::String) + &trailer;
        }
        let breaks =
            string.iter().enumerate().filter(|&(at, unit)| unit == 10 && at + 1 < string.len()).map(|(at, _)| at + 1);
        let edges: Vec<_> = [0].into_iter().chain(breaks).chain([string.len()]).collect();
        let lines = edges.windows(2).map(|line| self.style(quote(&string.slice(line[0], line[1])), Style::String));
        lines.collect::<Vec<_>>().join(&format!(" +\n{}", " ".repeat(self.indent + 2))) + &trailer
    }
}

/// In the first kind of quotes that needs no escaping.
pub fn quote(string: &JsString) -> String {
    let has_placeholder = || string.index_of(JsString::from("${").as_str(), 0).is_some();
    let mark = match () {
        () if !string.contains(b'\'') => '\'',
        () if !string.contains(b'"') => '"',
        () if !string.contains(b'`') && !has_placeholder() => '`',
        () => '\'',
    };
    format!("{mark}{}{mark}", escape(string, mark == '\''))
}

pub fn escape(string: &JsString, escapes_apostrophe: bool) -> String {
    let mut out = String::with_capacity(string.len());
    for point in string.code_points() {
        let _ = match point {
            CodePoint::Unicode('\'') if escapes_apostrophe => out.write_str("\\'"),
            CodePoint::Unicode('\\') => out.write_str("\\\\"),
            CodePoint::Unicode('\u{8}') => out.write_str("\\b"),
            CodePoint::Unicode('\t') => out.write_str("\\t"),
            CodePoint::Unicode('\n') => out.write_str("\\n"),
            CodePoint::Unicode('\u{c}') => out.write_str("\\f"),
            CodePoint::Unicode('\r') => out.write_str("\\r"),
            CodePoint::Unicode(c) if c.is_control() => write!(out, "\\x{:02X}", c as u32),
            CodePoint::Unicode(c) => out.write_char(c),
            CodePoint::UnpairedSurrogate(unit) => write!(out, "\\u{unit:04x}"),
        };
    }
    out
}

pub fn number(value: f64, separated: bool) -> String {
    let text = if value == 0.0 && value.is_sign_negative() { "-0".to_owned() } else { js::text(&value.into()) };
    if !separated || !value.is_finite() || text.contains('e') {
        return text;
    }
    let Some((whole, fraction)) = text.split_once('.') else { return separate(&text) };
    let groups: Vec<_> = fraction.as_bytes().chunks(3).map(String::from_utf8_lossy).collect();
    format!("{}.{}", separate(whole), groups.join("_"))
}

/// An integer with `_` between its thousands.
fn separate(integer: &str) -> String {
    let digits = integer.trim_start_matches('-');
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    integer[..integer.len() - digits.len()].to_owned() + &groups.join("_")
}
