//! Formatted text, in the typed pieces that `formatToParts` gives.

use std::fmt::{self, Write};

use writeable::{PartsWrite, Writeable};

/// Stands for the number in a pattern.
pub const NUMBER: &str = "\u{2}";

#[derive(Default, Clone)]
pub struct Parts {
    pub pieces: Vec<(&'static str, String)>,
    /// The kind of what is being written.
    open: Option<&'static str>,
}

impl Parts {
    pub fn of(kind: &'static str, text: &str) -> Self {
        let mut parts = Self::default();
        parts.push(kind, text);
        parts
    }

    /// What no part of `formatted` claims is of the kind `rest`.
    pub fn written(formatted: &impl Writeable, rest: &'static str) -> Self {
        let mut parts = Self::default();
        // Writing to a string cannot fail.
        let _ = formatted.write_to_parts(&mut parts);
        parts.pieces.iter().fold(Self::default(), |mut typed, (kind, text)| {
            if *kind == "literal" {
                typed.push_affix(rest, text)
            } else {
                typed.push(kind, text)
            }
            typed
        })
    }

    pub fn push(&mut self, kind: &'static str, text: &str) {
        match self.pieces.last_mut() {
            Some((last, so_far)) if *last == kind => so_far.push_str(text),
            _ if text.is_empty() => {}
            _ => self.pieces.push((kind, text.to_owned())),
        }
    }

    /// The spaces and direction marks around the text are literal.
    pub fn push_affix(&mut self, kind: &'static str, text: &str) {
        let is_blank =
            |character: char| character.is_whitespace() || matches!(character, '\u{200e}' | '\u{200f}' | '\u{61c}');
        let (from_word, word) = (text.trim_start_matches(is_blank), text.trim_matches(is_blank));
        self.push("literal", &text[..text.len() - from_word.len()]);
        self.push(kind, word);
        self.push("literal", &from_word[word.len()..]);
    }

    pub fn append(&mut self, other: &Self) {
        other.pieces.iter().for_each(|(kind, text)| self.push(kind, text));
    }

    /// Puts these parts in the place of [`NUMBER`]. Some patterns have none, and spell the number out.
    pub fn within(&self, pattern: &str, kind: &'static str) -> Self {
        let mut parts = Self::default();
        for (index, text) in pattern.split(NUMBER).enumerate() {
            if index > 0 {
                parts.append(self);
            }
            parts.push_affix(kind, text);
        }
        parts
    }

    pub fn text(&self) -> String {
        self.pieces.iter().map(|(_, text)| text.as_str()).collect()
    }
}

impl Write for Parts {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(self.open.unwrap_or("literal"), text);
        Ok(())
    }
}

impl PartsWrite for Parts {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: writeable::Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        let outer = self.open;
        // The digits of a date's field belong to the field, but a group separator is no part of the integer.
        self.open = match (outer, part.value) {
            (Some("second"), "decimal") => Some("literal"),
            (Some("second"), "fraction") => Some("fractionalSecond"),
            (None | Some("integer"), kind) => Some(kind),
            _ => outer,
        };
        let written = write(self);
        self.open = outer;
        written
    }
}
