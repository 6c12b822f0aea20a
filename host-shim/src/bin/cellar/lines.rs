//! JSON messages, one to a line, as `serve` and `mcp` exchange them.

use std::io::{self, BufRead, Read};

pub const MAX_LINE_BYTES: usize = 256 << 20;

pub enum Line {
    Read,
    TooLong,
    End,
}

/// Reads one line into `line`. The rest of a line that is too long is skipped, never held.
pub fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<Line> {
    line.clear();
    line.shrink_to(1 << 20);
    match input.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', line)? {
        0 => Ok(Line::End),
        len if len > MAX_LINE_BYTES && !line.ends_with(b"\n") => input.skip_until(b'\n').map(|_| Line::TooLong),
        _ => Ok(Line::Read),
    }
}

/// Turns each escaped lone surrogate, which a JavaScript client may send, into U+FFFD.
pub fn well_formed(line: &mut [u8]) -> &[u8] {
    let unit = |line: &[u8], at: usize| {
        u16::from_str_radix(str::from_utf8(line.get(at..at + 6)?.strip_prefix(b"\\u")?).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(found) = line.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        match unit(line, at) {
            Some(0xD800..0xDC00) if matches!(unit(line, at + 6), Some(0xDC00..0xE000)) => at += 6,
            Some(0xD800..0xE000) => line[at + 2..at + 6].copy_from_slice(b"fffd"),
            _ => {}
        }
        at += 2;
    }
    line
}
