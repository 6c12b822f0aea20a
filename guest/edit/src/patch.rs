//! Replaces literal text in a file, whatever its line endings.

use std::ops::Range;

use cellar_abi::edit::Patched;
use cellar_syntax::{Lines, excerpt};
use memchr::memmem;

const MAX_LISTED: usize = 10;
const MAX_BYTES: usize = 32 << 20;

pub fn patch(content: &str, find: &str, replace: &str, all: bool) -> Result<Patched, String> {
    if find.is_empty() {
        return Err("`find` is empty.".to_owned());
    }
    // A patch that spells out a CR means it.
    let is_exact = (find.contains('\r') || replace.contains('\r')) && content.contains(find);
    let matches =
        if is_exact { occurrences(content, find, all) } else { occurrences_with_any_ending(content, find, all) };
    if matches.is_empty() {
        return Err(nearest(content, find));
    }
    if matches.len() > 1 && !all {
        let lines = Lines::of(content);
        let mut listed: Vec<_> = matches
            .iter()
            .take(MAX_LISTED)
            .map(|found| lines.position(content, found.start as u32).line.to_string())
            .collect();
        listed.dedup();
        let (count, more) = (matches.len(), if matches.len() > MAX_LISTED { " and later" } else { "" });
        return Err(format!(
            "`find` occurs {count} times, on line{} {}{more}. Make it longer, or set `all`.",
            if listed.len() > 1 { "s" } else { "" },
            listed.join(", ")
        ));
    }
    let with_lf = if is_exact { replace.to_owned() } else { replace.replace("\r\n", "\n") };
    let with_crlf = if is_exact { replace.to_owned() } else { with_lf.replace('\n', "\r\n") };
    if content.len().saturating_add(matches.len().saturating_mul(with_lf.len().saturating_sub(find.len()))) > MAX_BYTES
    {
        return Err(format!("The patch would make the file larger than {} MiB.", MAX_BYTES >> 20));
    }
    let (mut patched, mut copied, last_end) = (String::with_capacity(content.len()), 0, content.rfind('\n'));
    let mut line_end = content.find('\n');
    for found in &matches {
        if line_end < Some(found.start) && line_end != last_end {
            line_end = content[found.start..].find('\n').map(|end| found.start + end).or(last_end);
        }
        patched.push_str(&content[copied..found.start]);
        patched.push_str(if line_end.is_some_and(|end| content[..end].ends_with('\r')) {
            &with_crlf
        } else {
            &with_lf
        });
        copied = found.end;
    }
    patched.push_str(&content[copied..]);
    Ok(Patched { content: patched, replaced: matches.len() as u32 })
}

/// A lone match must not overlap another, or it is unclear which is meant.
fn occurrences(text: &str, find: &str, all: bool) -> Vec<Range<usize>> {
    let mut starts: Vec<_> = memmem::find_iter(text.as_bytes(), find).collect();
    if let (&[only], false) = (&starts[..], all) {
        starts.extend(memmem::find(&text.as_bytes()[only + 1..], find.as_bytes()).map(|later| only + 1 + later));
    }
    starts.into_iter().map(|start| start..start + find.len()).collect()
}

fn occurrences_with_any_ending(content: &str, find: &str, all: bool) -> Vec<Range<usize>> {
    // Where each CRLF is once the CRs are gone.
    let shortened: Vec<_> =
        memmem::find_iter(content.as_bytes(), "\r\n").enumerate().map(|(before, at)| at - before).collect();
    let original = |at: usize| at + shortened.partition_point(|&newline| newline < at);
    let matches = occurrences(&content.replace("\r\n", "\n"), &find.replace("\r\n", "\n"), all);
    matches.into_iter().map(|found| original(found.start)..original(found.end)).collect()
}

/// Shows the lines around the one that is most like the longest line of `find`.
fn nearest(content: &str, find: &str) -> String {
    const COMPARED_BYTES: usize = 200;
    fn start(line: &str) -> &str {
        &line.trim()[..line.trim().floor_char_boundary(COMPARED_BYTES)]
    }
    let (above, wanted) = find.lines().map(start).enumerate().max_by_key(|(_, line)| line.len()).unwrap_or_default();
    let words: Vec<_> =
        wanted.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let candidates = content
        .lines()
        .map(start)
        .enumerate()
        .filter(|(_, line)| words.is_empty() || words.iter().any(|word| line.contains(word)));
    let likeness = |line: &str| if line.contains(wanted) { 1.0 } else { strsim::sorensen_dice(line, wanted) };
    let best = candidates.take(50_000).map(|(index, line)| (likeness(line), index)).min_by(|a, b| b.0.total_cmp(&a.0));
    let Some((_, index)) = best.filter(|&(likeness, _)| likeness > 0.2) else {
        return "`find` does not occur in the file, and no line is like it.".to_owned();
    };
    let shown = (1..)
        .zip(content.lines())
        .skip(index.saturating_sub(above.min(MAX_LISTED / 2)))
        .take(find.lines().count().min(MAX_LISTED));
    let shown: String = shown.map(|(number, line)| format!("\n{number} | {}", excerpt(line, 0).0)).collect();
    format!("`find` does not occur in the file. The nearest text is on line {}:{shown}", index + 1)
}
