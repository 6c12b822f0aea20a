//! Puts an object's entries on one line, on a line each, or in columns.

use boa_engine::JsObject;
use unicode_width::UnicodeWidthChar;

use super::Inspector;
use super::options::Compact;
use crate::js;

/// What goes around the entries.
#[derive(Default)]
pub struct Frame {
    /// Stands first, as `[Function: f]` does.
    pub base: String,
    pub open: String,
    pub close: &'static str,
    /// The entries are elements, which may be set in columns.
    pub is_list: bool,
}

fn without_colours(text: &str) -> impl Iterator<Item = char> {
    let mut in_code = false;
    text.chars().filter(move |&c| {
        let is_text = !in_code && c != '\x1b';
        in_code = !is_text && !c.is_ascii_alphabetic();
        is_text
    })
}

/// Terminal columns.
pub fn width(text: &str) -> usize {
    without_colours(text).map(|c| c.width().unwrap_or(0)).sum()
}

fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

impl Inspector<'_> {
    fn fits_on_a_line(&self, entries: &[String], start: usize, base: &str) -> bool {
        let limit = self.options.break_length;
        let visible = |entry: &String| {
            if self.options.colors { without_colours(entry).map(char::len_utf16).sum() } else { length(entry) }
        };
        let total = entries.len() + start;
        (total + entries.len()) as f64 <= limit
            && (total + entries.iter().map(visible).sum::<usize>()) as f64 <= limit
            && !base.contains('\n')
    }

    /// `list` is the array whose elements the entries start with.
    pub(super) fn join(
        &self,
        mut entries: Vec<String>,
        frame: &Frame,
        depth: usize,
        list: Option<&JsObject>,
    ) -> String {
        let Frame { base, open, close, is_list } = frame;
        let margin = " ".repeat(self.indent);
        let Compact::Levels(levels) = self.options.compact else {
            let base = if base.is_empty() { String::new() } else { format!(" {base}") };
            if self.fits_on_a_line(&entries, 0, &base) {
                return format!("{open}{base} {} {close}", entries.join(", "));
            }
            let first = if base.is_empty() && open.len() == 1 { " ".to_owned() } else { format!("{base}\n{margin}  ") };
            return format!("{open}{first}{} {close}", entries.join(&format!(",\n{margin}  ")));
        };
        let lead = if base.is_empty() { String::new() } else { format!("{base} ") };
        if levels >= 1.0 {
            let count = entries.len();
            if *is_list && count > 6 {
                entries = self.columns(entries, levels, list);
            }
            let start = count + self.indent + length(open) + length(base) + 10;
            let is_innermost = (self.last_depth as f64 - depth as f64) < levels;
            if is_innermost
                && count == entries.len()
                && self.fits_on_a_line(&entries, start, base)
                && !entries.iter().any(|e| e.contains('\n'))
            {
                return format!("{lead}{open} {} {close}", entries.join(", "));
            }
        }
        format!("{lead}{open}\n{margin}  {}\n{margin}{close}", entries.join(&format!(",\n{margin}  ")))
    }

    /// Groups short entries of like width into rows, aiming at a block that looks square.
    fn columns(&self, mut entries: Vec<String>, levels: f64, list: Option<&JsObject>) -> Vec<String> {
        const SEPARATOR: usize = ", ".len();
        const CHARACTER_HEIGHT: f64 = 2.5;
        let limit = if list.is_some_and(|list| !list.is_array()) {
            self.max_binary_length
        } else {
            self.options.max_array_length
        };
        let count = entries.len() - usize::from(limit < entries.len());
        let widths: Vec<_> = entries[..count].iter().map(|entry| width(entry)).collect();
        let total = (widths.iter().sum::<usize>() + count * SEPARATOR) as f64;
        let widest = widths.iter().copied().max().unwrap_or(0);
        let cell = (widest + SEPARATOR) as f64;
        let (room, indent) = (self.options.break_length, self.indent as f64);
        if cell * 3.0 + indent >= room || total / cell <= 5.0 && widest > 6 {
            return entries;
        }
        let bias = (cell - total / entries.len() as f64).sqrt();
        let biased = (cell - 3.0 - bias).max(1.0);
        let square = ((CHARACTER_HEIGHT * biased * count as f64).sqrt() / biased).round();
        let columns = square.min(((room - indent) / cell).floor()).min(levels * 4.0).min(15.0) as usize;
        if columns <= 1 {
            return entries;
        }
        let column_widths: Vec<_> = (0..columns)
            .map(|column| widths.iter().skip(column).step_by(columns).max().copied().unwrap_or(0))
            .collect();
        let is_numeric =
            |index| js::own_data(list?, &(index as u32).into()).filter(|value| value.is_number() || value.is_bigint());
        let aligns_right =
            list.is_some_and(|list| !list.is_array()) || (0..entries.len()).all(|index| is_numeric(index).is_some());
        let rest = entries.split_off(count);
        let row = |(row, widths): (&[String], &[usize])| {
            let mut line = String::new();
            for (column, entry) in row.iter().enumerate() {
                let padding = " ".repeat(column_widths[column] - widths[column]);
                line.extend(match (aligns_right, column + 1 == row.len()) {
                    (true, is_last) => [&*padding, entry, if is_last { "" } else { ", " }],
                    (false, true) => [entry, "", ""],
                    (false, false) => [entry, ", ", &*padding],
                });
            }
            line
        };
        entries.chunks(columns).zip(widths.chunks(columns)).map(row).chain(rest).collect()
    }
}
