//! Where one cell of a piped script ends and the next begins.

/// No statement starts with these.
const CONTINUATIONS: [&str; 3] = ["else", "catch", "finally"];

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn continues(source: &str, line: &str) -> bool {
    let Some(first) = source.lines().find(|first| !first.trim().is_empty()) else { return false };
    let text = line.trim();
    let word = text.split(|c| !oxc_syntax::identifier::is_identifier_part(c)).next().unwrap_or_default();
    let is_call = text.starts_with('.') && text.contains('(') || text.starts_with("?.");
    // A blank line or a comment changes nothing, and the line after it decides.
    let is_empty = text.is_empty() || text.starts_with("//");
    is_empty || indent(line) > indent(first) || is_call || CONTINUATIONS.contains(&word)
}
