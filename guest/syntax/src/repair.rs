//! Finds the small change that would make a broken cell valid. It is offered, never applied.

use crate::SyntaxError;
use crate::parse::{self, Dialect};

#[derive(Debug, PartialEq, Eq)]
pub enum Repair {
    /// Only `closers` are missing, and they go after `suffix`, which occurs once in the cell.
    Close { suffix: String, closers: String },
    /// The fault is in a `${…}` that was probably meant for a shell.
    EscapePlaceholder,
}

const BRACKETS: [&str; 3] = ["}", ")", "]"];
const QUOTES: [&str; 3] = ["'", "\"", "`"];

/// Whether more lines could make the cell valid.
pub fn is_unfinished(source: &str) -> bool {
    crate::with_swc(|| parse::module(source, Dialect::StatefulCell)).is_err_and(|SyntaxError { message, .. }| {
        ["Unexpected end of input", "Unterminated template", "Unterminated block comment"]
            .iter()
            .any(|start| message.starts_with(start))
    })
}

pub fn suggest_repair(source: &str, error: &SyntaxError) -> Option<Repair> {
    let is_valid = |source: &str| crate::with_swc(|| parse::module(source, Dialect::StatefulCell).is_ok());
    let body = source.trim_end();
    let unterminated = error.message.starts_with("Unterminated");
    if !unterminated && (error.offset as usize) < body.len() {
        let before = &source[..source.floor_char_boundary(error.offset as usize)];
        let start = before.rfind("${").filter(|&start| !before[start..].contains(['}', '\n']))?;
        let escaped = format!("{}\\{}", &source[..start], &source[start..]);
        let moves_on = crate::with_swc(|| parse::module(&escaped, Dialect::StatefulCell))
            .map_or_else(|next| next.offset > error.offset + 1, |_| true);
        return moves_on.then_some(Repair::EscapePlaceholder);
    }
    let firsts = if unterminated { QUOTES } else { BRACKETS };
    let singles = firsts.map(String::from).to_vec();
    let pairs = firsts.iter().flat_map(|first| BRACKETS.map(|second| format!("{first}{second}"))).collect();
    // After a line comment, a closer counts only on a line of its own.
    let separators: &[&str] = if unterminated { &[""] } else { &["", "\n"] };
    for candidates in [singles, pairs] {
        for separator in separators {
            let mut valid = candidates.iter().filter(|closers| is_valid(&format!("{body}{separator}{closers}")));
            match (valid.next(), valid.next()) {
                (None, _) => {}
                (Some(closers), None) => {
                    let closers = format!("{separator}{closers}");
                    return Some(Repair::Close { suffix: unique_suffix(body)?.to_owned(), closers });
                }
                (Some(_), Some(_)) => return None,
            }
        }
    }
    None
}

/// A short ending of `text` that occurs nowhere else in it, overlaps included.
fn unique_suffix(text: &str) -> Option<&str> {
    [16, 32, 64, 128, 256, 512].into_iter().find_map(|length| {
        let start = text.floor_char_boundary(text.len().saturating_sub(length));
        (text.find(&text[start..]) == Some(start)).then_some(&text[start..])
    })
}
