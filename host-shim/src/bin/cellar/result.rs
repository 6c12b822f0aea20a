//! A cell's result as text.

use cellar::{CellResult, Channel};

use crate::console::print;

pub fn show(result: &CellResult) {
    let channel = if result.ok { Channel::Stdout } else { Channel::Stderr };
    shown(result, indented).into_iter().for_each(|text| print(channel, &(text + "\n")));
}

/// The diagnostic or the result. A string is shown as it is, other JSON by `lay_out`, and `undefined` not at all.
pub fn shown(result: &CellResult, lay_out: fn(&str) -> String) -> Option<String> {
    let json =
        || result.value.as_ref().map(|json| serde_json::from_str(json.get()).unwrap_or_else(|_| lay_out(json.get())));
    let text = || result.text.clone().filter(|text| text != "undefined");
    result.error.as_ref().map(|error| error.message.clone()).or_else(text).or_else(json)
}

/// Compact JSON, laid out as `JSON.stringify(value, null, 2)` would. Parsing it and printing it
/// again would respell its numbers, and refuse deep nesting.
fn indented(json: &str) -> String {
    let mut out = String::with_capacity(json.len() * 2);
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    let mut chars = json.chars().peekable();
    let new_line =
        |out: &mut String, depth: usize| out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    while let Some(c) = chars.next() {
        if !in_string && matches!(c, '}' | ']') {
            depth -= 1;
            new_line(&mut out, depth);
        }
        out.push(c);
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' => match chars.next_if(|next| matches!(next, '}' | ']')) {
                Some(closer) => out.push(closer),
                None => {
                    depth += 1;
                    new_line(&mut out, depth);
                }
            },
            ',' => new_line(&mut out, depth),
            ':' => out.push(' '),
            _ => {}
        }
    }
    out
}
