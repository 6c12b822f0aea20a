//! A verdict on a file's new content, which tells old faults from new ones.

use std::collections::HashMap;

use cellar_abi::edit::{Fault, Verdict};
use cellar_syntax::{Lines, SyntaxError};

use crate::Kind;
use crate::parsers::faults;

const MAX_FAULTS: usize = 20;

fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn validate(path: &str, content: &str, before: Option<&str>) -> Verdict {
    let (kind, content) = (Kind::of(path), without_bom(content));
    let mut verdict = Verdict { kind: kind.name().to_owned(), errors: Vec::new(), notes: Vec::new() };
    if let Kind::Unchecked(name) = kind {
        verdict.notes.push(format!("The syntax of {name} files is not checked."));
    }
    let found = faults(kind, content).list;
    if found.is_empty() {
        return verdict;
    }
    let ages =
        before.map_or_else(|| vec![false; found.len()], |before| ages(kind, without_bom(before), content, &found));
    let (lines, mut marked) = (Lines::of(content), Vec::from_iter(ages.into_iter().zip(&found)));
    // New faults come first, so that none hides behind the limit.
    marked.sort_by_key(|&(old, _)| old);
    for (old, fault) in marked.into_iter().take(MAX_FAULTS) {
        let at = lines.position(content, fault.offset);
        let frame = lines.frame(content, at);
        verdict.errors.push(Fault { line: at.line, column: at.column, message: fault.message.clone(), frame, old });
    }
    if found.len() > MAX_FAULTS {
        verdict.notes.push(format!("{} more errors are not shown.", found.len() - MAX_FAULTS));
    }
    verdict
}

/// What tells one fault from another wherever its line has moved to. At the end of the text there is no line.
type Identity<'a> = (String, Option<(&'a str, u32)>);

fn identity<'a>(text: &'a str, lines: &Lines, fault: &SyntaxError) -> Identity<'a> {
    let at = lines.position(text, fault.offset);
    let is_inside = (fault.offset as usize) < text.trim_end().len();
    (fault.message.clone(), is_inside.then(|| (lines.line(text, at.line), at.column)))
}

/// Which faults the file had before it was edited.
fn ages(kind: Kind, before: &str, after: &str, found: &[SyntaxError]) -> Vec<bool> {
    let (had, old_lines, lines) = (faults(kind, before), Lines::of(before), Lines::of(after));
    let mut unmatched = HashMap::<_, usize>::new();
    had.list.iter().for_each(|fault| *unmatched.entry(identity(before, &old_lines, fault)).or_default() += 1);
    // A parser that gave up at a fault never saw the text after it.
    let stop = had.list.last().filter(|_| had.stopped).map_or(before.len(), |last| last.offset as usize);
    let unseen = before.as_bytes()[stop.min(before.len())..]
        .iter()
        .rev()
        .zip(after.bytes().rev())
        .take_while(|(a, b)| *a == b)
        .count();
    let is_old = |fault: &SyntaxError| {
        let identity = identity(after, &lines, fault);
        let was_hidden = identity.1.is_some() && after.len() - (fault.offset as usize) < unseen;
        unmatched.get_mut(&identity).filter(|count| **count > 0).map(|count| *count -= 1).is_some() || was_hidden
    };
    found.iter().map(is_old).collect()
}
