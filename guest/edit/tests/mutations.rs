//! Seeded damage to sources and edits: each gets an answer, and an edit changes only what it names.

use cellar_abi::edit::{CellEdits, LiteralEdit, RegexEdit};
use cellar_edit::{edit_cell, is_unfinished, patch, tokens, validate};
use fastrand::Rng;

const FILES: [(&str, &str); 4] = [
    ("a.ts", "const 名: number[] = [1, 2]\nfunction f(x) {\n  return `${x}😀` + /a(b)/.source // why\n}\n"),
    ("a.json", "{\n  \"名\": [1e3, null],\n  \"b\": { \"c\": \"\\n\" }\n}\n"),
    ("a.yml", "a: &x\n  - 名\n  - {b: 1}\nc: *x\nd: |\n  text\n"),
    ("a.toml", "[a]\nb = \"名\"\nc = [1, { d = 2 }]\n"),
];
const PIECES: [&str; 20] =
    ["", "(", ")", "{", "}", "[", "]", "`", "\"", "\\", "/", "*", "$", "<", "\n", "\r\n", "\t", "\u{feff}", "中", "😀"];

fn piece_of(text: &str, random: &mut Rng) -> String {
    text.chars().skip(random.usize(..text.chars().count())).take(random.usize(1..12)).collect()
}

fn damaged(text: &str, random: &mut Rng) -> String {
    (0..random.usize(1..4))
        .fold(text.to_owned(), |now, _| now.replacen(&piece_of(text, random), PIECES[random.usize(..PIECES.len())], 1))
}

#[test]
fn a_fault_in_a_damaged_file_is_inside_it() {
    let (mut random, mut faults) = (Rng::with_seed(1), 0);
    for (path, text) in FILES.iter().cycle().take(2000) {
        let content = damaged(text, &mut random);
        for fault in validate(path, &content, random.bool().then_some(text)).errors {
            assert!((1..=content.split(['\n', '\r']).count()).contains(&(fault.line as usize)), "{path}: {content:?}");
            faults += 1;
        }
        is_unfinished(&content);
        let is_inside = |start: u32, end: u32| content.get(start as usize..end as usize).is_some();
        assert!(tokens(&content).iter().all(|token| is_inside(token.start, token.end)), "{content:?}");
    }
    assert!(faults > 500);
}

#[test]
fn an_edit_of_text_that_occurs_once_changes_only_that() {
    let (mut random, mut edits) = (Rng::with_seed(2), 0);
    for (_, text) in FILES.iter().cycle().take(2000) {
        let (old, new) = (piece_of(text, &mut random), damaged("$1 $& $<x>", &mut random).replace('\r', ""));
        let pattern = damaged("(?<x>\\w)(\\s*)|^$", &mut random);
        let regex = RegexEdit { pattern, flags: "gm".into(), replacement: new.clone(), expected_matches: 1 };
        drop(edit_cell(text, &CellEdits::Regex(vec![regex])));
        if text.find(&old) == text.rfind(&old) {
            let expected = Ok(text.replacen(&old, &new, 1));
            assert_eq!(patch(text, &old, &new, false).map(|patched| patched.content), expected);
            assert_eq!(edit_cell(text, &CellEdits::Literal(vec![LiteralEdit { old, new }])), expected);
            edits += 1;
        }
    }
    assert!(edits > 500);
}
