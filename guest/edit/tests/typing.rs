//! What the terminal asks about a cell that is being typed.

use cellar_edit::{continues, is_unfinished, tokens};

#[test]
fn only_a_cell_that_ends_too_soon_is_unfinished() {
    for source in
        ["f(", "const a = {", "`a\n", "`${", "/* a", "a +", "if (a)", "class A {\n  m() {}\n", "x.", "[1, // ]"]
    {
        assert!(is_unfinished(source), "{source}");
    }
    for source in ["", "a", "{ a: 1 }", "'a", "f())", "a b {", "// (", "/[(]/"] {
        assert!(!is_unfinished(source), "{source}");
    }
}

#[test]
fn tokens_tell_a_division_from_a_pattern_and_survive_faults() {
    let source = "const 名 = a.of / 2 / /[/]'/.test(`x\\``) /* if */ + 'open";
    let found: Vec<_> = tokens(source).iter().map(|token| &source[token.start as usize..token.end as usize]).collect();
    assert_eq!(found, ["const", "2", "/[/]'/", "`x\\``", "/* if */", "'open"]);
}

#[test]
fn a_line_continues_a_whole_cell_only_if_it_cannot_stand_alone_or_is_indented() {
    for line in ["  + 2", ".map(f)", "?.a", "else {", "\n", "// why", "catch(e) {", "\t| 2"] {
        assert!(continues("\na\n", line), "{line}");
    }
    for line in ["+ 2", "[1]", "elsewhere", ".vars", ".5", "(a)"] {
        assert!(!continues("a\n", line), "{line}");
    }
    assert!(!continues("  a\n", "  b"));
}
