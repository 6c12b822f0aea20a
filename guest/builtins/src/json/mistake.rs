//! V8's words for what is wrong with a JSON text.

use boa_engine::{JsError, JsString, js_error};

/// How much of the text is quoted on each side of an unexpected token.
const CONTEXT: usize = 10;

/// `problem` ends before "at position".
#[cold]
pub fn at_position(text: &JsString, at: usize, problem: &str) -> JsError {
    let (mut line, mut line_start, mut previous) = (1, 0, 0);
    for (index, unit) in text.iter().take(at).enumerate() {
        if unit == 0x0A || unit == 0x0D {
            (line, line_start) = (line + usize::from(unit == 0x0D || previous != 0x0D), index + 1);
        }
        previous = unit;
    }
    js_error!(SyntaxError: "{} at position {} (line {} column {})", problem, at, line, at - line_start + 1)
}

#[cold]
pub fn unexpected(text: &JsString, at: usize) -> JsError {
    let piece = |from: usize, to: usize| text.slice(from, to.min(text.len())).to_std_string_lossy();
    let token = piece(at, at + 1);
    match token.as_bytes() {
        [] => return js_error!(SyntaxError: "Unexpected end of JSON input"),
        [b'"'] => return at_position(text, at, "Unexpected string in JSON"),
        [b'0'..=b'9' | b'-'] => return at_position(text, at, "Unexpected number in JSON"),
        _ if ["undefined", "NaN", "Infinity", "[object Object]"].iter().any(|whole| text == whole) => {
            return js_error!(SyntaxError: "\"{}\" is not valid JSON", text.display_lossy());
        }
        _ => {}
    }
    let quoted = match at {
        _ if text.len() <= 2 * CONTEXT => format!("\"{}\"", text.display_lossy()),
        ..CONTEXT => format!("\"{}\"...", piece(0, at + CONTEXT)),
        _ if at < text.len() - CONTEXT => format!("...\"{}\"...", piece(at - CONTEXT, at + CONTEXT)),
        _ => format!("...\"{}\"", piece(at - CONTEXT, text.len())),
    };
    js_error!(SyntaxError: "Unexpected token '{}', {} is not valid JSON", token, quoted)
}
