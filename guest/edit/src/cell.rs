//! Edits to a cell's source.

use std::ops::Range;

use cellar_abi::edit::{CellEdits, LiteralEdit, RegexEdit};
use regress::{Flags, Match, Regex};

const MAX_EDITS: usize = 16;
const MAX_MATCHES: u64 = 4096;
const MAX_CAPTURES: usize = 65_536;
const MAX_EXPANSIONS: usize = 65_536;
const MAX_TEMPLATE_CHARS: usize = 16_384;
const MAX_RESULT_CHARS: usize = 1 << 20;

/// One replacement, and the index of the edit that asks for it.
struct Change {
    range: Range<usize>,
    text: String,
    edit: usize,
}

fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(reason()) }
}

fn too_long() -> String {
    format!("the edited cell would have more than {MAX_RESULT_CHARS} characters")
}

pub fn edit_cell(source: &str, edits: &CellEdits) -> Result<String, String> {
    let (field, count) = match edits {
        CellEdits::Literal(edits) => ("edits", edits.len()),
        CellEdits::Regex(edits) => ("regex_edits", edits.len()),
    };
    require((1..=MAX_EDITS).contains(&count), || format!("{field} must have 1 to {MAX_EDITS} items"))?;
    let mut changes = match edits {
        CellEdits::Literal(edits) => {
            edits.iter().enumerate().map(|(index, edit)| literal(source, edit, index)).collect()
        }
        CellEdits::Regex(edits) => regexes(source, edits),
    }?;
    changes.sort_by_key(|change| change.range.start);
    if let Some([a, b]) = changes.array_windows().find(|[a, b]| a.range.end > b.range.start) {
        return Err(format!("{field}[{}] and {field}[{}] overlap", a.edit, b.edit));
    }
    let (mut edited, mut next) = (String::new(), 0);
    for Change { range, text, .. } in &changes {
        edited.extend([&source[next..range.start], text]);
        next = range.end;
    }
    edited.push_str(&source[next..]);
    require(edited != source, || "the edits change nothing".to_owned())?;
    require(edited.chars().count() <= MAX_RESULT_CHARS, too_long).map(|()| edited)
}

fn literal(source: &str, LiteralEdit { old, new }: &LiteralEdit, edit: usize) -> Result<Change, String> {
    let refuse = |reason: &str| format!("edits[{edit}].old_string {reason}");
    let first_char = old.chars().next().ok_or_else(|| refuse("is empty"))?;
    require(old != new, || refuse("is the same as new_string"))?;
    let start = source.find(old).ok_or_else(|| refuse("does not occur in the cell"))?;
    let after = start + first_char.len_utf8();
    if let Some(second) = source[after..].find(old) {
        let [first, second] = [start, after + second].map(|at| source[..at].matches('\n').count() + 1);
        return Err(refuse(&format!(
            "occurs more than once (on lines {first} and {second}): include more of the text around it"
        )));
    }
    Ok(Change { range: start..start + old.len(), text: new.clone(), edit })
}

fn regexes(source: &str, edits: &[RegexEdit]) -> Result<Vec<Change>, String> {
    let expected: u64 = edits.iter().map(|edit| u64::from(edit.expected_matches)).sum();
    require(expected <= MAX_MATCHES, || format!("expected_matches may add up to at most {MAX_MATCHES}"))?;
    let templates: usize = edits.iter().map(|edit| edit.replacement.chars().count()).sum();
    require(templates <= MAX_TEMPLATE_CHARS, || {
        format!("the replacements may have at most {MAX_TEMPLATE_CHARS} characters")
    })?;
    let (mut changes, mut captures, mut expansions, mut bytes) = (Vec::new(), 0, 0, 0);
    for (edit, RegexEdit { pattern, flags, replacement, expected_matches }) in edits.iter().enumerate() {
        let refuse = |reason: &str| format!("regex_edits[{edit}]: {reason}");
        let is_distinct = flags.char_indices().all(|(at, flag)| "gimsu".contains(flag) && !flags[..at].contains(flag));
        require(is_distinct, || refuse("flags must be distinct letters of gimsu"))?;
        require(*expected_matches > 0, || refuse("expected_matches must be at least 1"))?;
        let regex = Regex::with_flags(pattern, Flags::from(&**flags))
            .map_err(|error| refuse(&format!("invalid pattern: {error}")))?;
        let matches: Vec<_> = regex.find_iter(source).take(MAX_MATCHES as usize + 1).collect();
        require(matches.iter().all(|found| !found.range.is_empty()), || refuse("the pattern matches empty text"))?;
        require(matches.len() == *expected_matches as usize, || {
            let found = if matches.len() as u64 > MAX_MATCHES {
                format!("over {MAX_MATCHES}")
            } else {
                matches.len().to_string()
            };
            refuse(&format!("expected {expected_matches} matches, found {found}"))
        })?;
        for found in matches {
            captures += found.captures.len();
            expansions += replacement.matches('$').count();
            require(captures <= MAX_CAPTURES, || refuse(&format!("there are more than {MAX_CAPTURES} captures")))?;
            require(expansions <= MAX_EXPANSIONS, || {
                refuse(&format!("there are more than {MAX_EXPANSIONS} substitutions"))
            })?;
            let parts = expand(replacement, &found, source);
            bytes += parts.iter().map(|part| part.len()).sum::<usize>();
            require(bytes <= MAX_RESULT_CHARS * 4, too_long)?;
            changes.push(Change { text: parts.concat(), range: found.range, edit });
        }
    }
    Ok(changes)
}

/// The pieces of a replacement, by the rules of `String.prototype.replace`.
fn expand<'a>(mut template: &'a str, found: &Match, source: &'a str) -> Vec<&'a str> {
    let text = |range: Option<Range<usize>>| range.map_or("", |range| &source[range]);
    let mut parts = Vec::new();
    while let Some((before, rest)) = template.split_once('$') {
        let numbered = |digits: usize| {
            let number: usize =
                rest.get(..digits).filter(|text| text.bytes().all(|byte| byte.is_ascii_digit()))?.parse().ok()?;
            (1..=found.captures.len()).contains(&number).then(|| (text(found.group(number)), digits))
        };
        let named = || {
            let name = rest.strip_prefix('<')?.split_once('>').filter(|_| found.named_groups().len() > 0)?.0;
            Some((text(found.named_group(name)), name.len() + 2))
        };
        let (value, used) = match rest.bytes().next() {
            Some(b'$') => ("$", 1),
            Some(b'&') => (&source[found.range()], 1),
            Some(b'`') => (&source[..found.start()], 1),
            Some(b'\'') => (&source[found.end()..], 1),
            _ => numbered(2).or_else(|| numbered(1)).or_else(named).unwrap_or(("$", 0)),
        };
        parts.extend([before, value]);
        template = &rest[used..];
    }
    parts.push(template);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literals(pairs: &[(&str, &str)]) -> CellEdits {
        CellEdits::Literal(pairs.iter().map(|&(old, new)| LiteralEdit { old: old.into(), new: new.into() }).collect())
    }

    fn regex(pattern: &str, flags: &str, replacement: &str, expected_matches: u32) -> CellEdits {
        CellEdits::Regex(vec![RegexEdit {
            pattern: pattern.into(),
            flags: flags.into(),
            replacement: replacement.into(),
            expected_matches,
        }])
    }

    #[test]
    fn edits_apply_together() {
        for (source, edits, edited) in [
            ("a b", literals(&[("b", "a"), ("a", "$&b")]), "$&b a"),
            ("中文 x", literals(&[("文", "")]), "中 x"),
            ("x=1; Y=2", regex("(?<k>[xy])=(\\d)", "i", "$2$<k>$$\\1$3$10", 2), "1x$\\1$3x0; 2Y$\\1$3Y0"),
            ("abc", regex("b", "g", "[$`|$&|$'|$<n>]", 1), "a[a|b|c|$<n>]c"),
        ] {
            assert_eq!(edit_cell(source, &edits).as_deref(), Ok(edited));
        }
    }

    #[test]
    fn a_rejection_says_why() {
        for (edits, reason) in [
            (literals(&[]), "1 to 16"),
            (literals(&[("", "x")]), "is empty"),
            (literals(&[("z", "x")]), "does not occur"),
            (literals(&[("aa", "x")]), "more than once"),
            (literals(&[("ab", "x"), ("bc", "y")]), "edits[0] and edits[1] overlap"),
            (literals(&[("b", &"x".repeat(1 << 20))]), "more than 1048576"),
            (regex("a", "", "x", 2), "found 3"),
            (regex("z*", "", "x", 1), "empty text"),
            (regex("a", "y", "x", 3), "gimsu"),
            (regex("(", "", "x", 1), "invalid pattern"),
            (regex("b", "", "$&", 1), "change nothing"),
        ] {
            let rejection = edit_cell("aaabc", &edits).expect_err(reason);
            assert!(rejection.contains(reason), "{rejection}");
        }
    }
}
