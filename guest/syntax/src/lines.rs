//! Lines and columns as a person counts them.

use unicode_width::UnicodeWidthChar;

/// Both count from 1. Columns count characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Where each line of a text starts. A line ends at LF, CRLF or a lone CR.
#[derive(Debug)]
pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line = |at: usize| bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let later = (0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at + 1);
        Self { starts: std::iter::once(first).chain(later).map(|at| at as u32).collect() }
    }

    pub fn position(&self, text: &str, offset: u32) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset).max(1);
        let start = self.starts[line - 1] as usize;
        let end = text.floor_char_boundary(offset as usize).max(start);
        Position { line: line as u32, column: text[start..end].chars().count() as u32 + 1 }
    }

    pub fn start(&self, text: &str, line: u32) -> usize {
        self.starts.get(line.saturating_sub(1) as usize).map_or(text.len(), |&at| at as usize)
    }

    /// The numbered line of a position, with a caret under it.
    pub fn frame(&self, text: &str, at: Position) -> String {
        let (line, indent) = excerpt(self.line(text, at.line), at.column as usize - 1);
        format!("{} | {line}\n{} | {indent}^", at.line, " ".repeat(at.line.to_string().len()))
    }

    /// The text of a line, without its ending.
    pub fn line<'a>(&self, text: &'a str, line: u32) -> &'a str {
        text[self.start(text, line)..self.start(text, line + 1)].trim_end_matches(['\r', '\n'])
    }
}

/// The part of a line around a character, and blank space as wide as what comes before it.
pub fn excerpt(line: &str, column: usize) -> (String, String) {
    const CONTEXT_CHARS: usize = 100;
    let skipped = column.saturating_sub(CONTEXT_CHARS);
    let before: String =
        (skipped > 0).then_some('…').into_iter().chain(line.chars().take(column).skip(skipped)).collect();
    let mut rest = line.chars().skip(column);
    let after: String = rest.by_ref().take(CONTEXT_CHARS).collect();
    let blank = |c: char| if c == '\t' { "\t".to_owned() } else { " ".repeat(c.width().unwrap_or(0)) };
    let shown = format!("{before}{after}{}", rest.next().map_or("", |_| "…"));
    // An escape in a file must not reach a terminal.
    (shown.replace(|c: char| c.is_control() && c != '\t', ""), before.chars().map(blank).collect())
}
