//! Checks and patches, on text alone.

use cellar_edit::{patch, validate};

fn places(path: &str, content: &str) -> Vec<(u32, u32)> {
    validate(path, content, None).errors.iter().map(|error| (error.line, error.column)).collect()
}

#[test]
fn valid_files_pass() {
    let files = [
        ("a.js", "import x from 'x'\nawait x\nexport default <b>{x}</b>"),
        ("a.js", "#!/usr/bin/env node\nif (done) return\nwith (a) var await = 010"),
        ("a.js", "await load()"),
        ("a.cjs", "var yield = new.target; return"),
        (
            "A.TS",
            "function f(a: string): void\nfunction f(a: unknown) {}\n@sealed class C<T> { constructor(private x: T) {} }\nlet n = <number>f",
        ),
        ("a.ts", "type A = { a: 1, b(): void; c: (x: A) /* */ => 名\n d?: 2 }"),
        ("a.d.ts", "export const x: number\nexport function f(): void"),
        ("a.cts", "import fs = require('fs')\nexport = fs"),
        ("a.tsx", "const f = <T,>(x: T) => <p>{x as string}</p>"),
        ("a.json", "\u{feff}{\"名\": [1e999, \"\\ud800\"]}\r\n"),
        ("/x/tsconfig.build.json", "{ // why\n \"a\": [1,], }"),
        ("C:\\x\\.VSCode\\settings.json", "/* empty */"),
        ("a.yml", "a: &x {b: 1}\nc:\n   <<: *x\n   <<: *x\n   b: it's\n---\na: !Ref b\n1: x\n'1': y"),
        ("a.yml", "k:\n  args: [\n    a\n  ]\n"),
        ("Cargo.TOML", "[a]\r\nb = 1979-05-27\r\n"),
        ("a.md", "{{{"),
    ];
    for (path, content) in files {
        assert_eq!(places(path, content), [], "{path}: {content}");
    }
}

#[test]
fn a_mistake_has_its_line_and_column_in_characters() {
    let files = [
        ("a.js", "let 名 = '😀'; let 名", (1, 18)),
        ("a.JS", "\u{feff}a\r\nb(;", (2, 3)),
        ("a.js", "import a from 'a'\nlet x: number", (2, 6)),
        ("a.mjs", "\nreturn", (2, 1)),
        ("a.js", "x\nbreak", (2, 1)),
        ("a.ts", "interface A { a string }", (1, 17)),
        ("a.ts", "let f: (a: 1) > void", (1, 15)),
        ("a.ts", "function f() {}\nfunction f() {}", (2, 10)),
        ("a.ts", "const a: = 1", (1, 10)),
        ("a.json", "{\"名\": 1,\r\n \"中\" 2}", (2, 6)),
        ("a.json", "// no\n1", (1, 1)),
        ("a.json", "[1\n", (1, 3)),
        ("a.jsonc", "{\"名\": 'a'}", (1, 7)),
        ("a.yaml", "名: 1\nb: 2\n名: 3", (3, 1)),
        ("a.yaml", "名: b: c", (1, 5)),
        ("a.yaml", "a: 1\n'a': 2", (2, 1)),
        ("a.toml", "a = 1\na = 2", (2, 1)),
    ];
    for (path, content, place) in files {
        assert_eq!(places(path, content), [place], "{path}: {content}");
    }
    assert_eq!(places("a.js", "/(/").len(), 1);
    assert_eq!(validate("a.yaml", "a: 1\rb: 2\rb: 3\r", None).errors[0].frame, "3 | b: 3\n  | ^");
    assert_eq!(validate("a.js", "'中' + ;", None).errors[0].frame, "1 | '中' + ;\n  |        ^");
}

#[test]
fn old_faults_are_told_from_new_ones() {
    let ages = |before: &str, after: &str| {
        Vec::from_iter(validate("a.js", after, Some(before)).errors.iter().map(|error| error.old))
    };
    assert_eq!(ages("a\nb(;", "longer\nb(;"), [true]);
    assert_eq!(ages("a(;\nb(;", "a();\nb(;"), [true], "the second was hidden");
    assert_eq!(ages("a\nb(;", "a(;\nb(;"), [false]);
    assert_eq!(ages("f(1 2)\ng()\n", "if (a) { f(1, 2)\ng()\n"), [false]);
    assert_eq!(ages("x\nf(1 2)\nx", "y\nf(1 2)\ny"), [true]);
    assert_eq!(ages("let a\nlet a\nlet c\n", "let c\nlet a\nlet c\n"), [false]);
    assert_eq!(ages("f(1)\ng()", "f(1\ng()"), [false]);
    assert_eq!(ages("let a; let a\nlet b", "let a; let a\nlet b, b"), [false, true]);
}

#[test]
fn patches_are_literal_and_keep_line_endings() {
    let cases = [
        ("a.b", ".", "$&$1\\", "a$&$1\\b"),
        ("\u{feff}a\r\nb\r\nc\n", "a\nb", "x\ny\nz", "\u{feff}x\r\ny\r\nz\r\nc\n"),
        ("a\r\nb", "b", "b\nc", "a\r\nb\r\nc"),
        ("a\r\nb\r\n", "\nb\n", "\n", "a\r\n"),
        ("a\r\nb\nc\r\n", "b", "1\n2", "a\r\n1\n2\nc\r\n"),
        ("a\nb\n", "a\r\nb", "1\r\n2", "1\n2\n"),
        ("a\r\nb", "\r\n", "\n", "a\nb"),
    ];
    for (content, find, replace, expected) in cases {
        assert_eq!(patch(content, find, replace, false).map(|patched| patched.content).as_deref(), Ok(expected));
    }
    let all = patch("x\r\nx\r\n", "x\n", "", true).map(|patched| (patched.content, patched.replaced));
    assert_eq!(all, Ok((String::new(), 2)));
}

#[test]
fn a_patch_that_does_not_apply_says_where_to_look() {
    let reason = |content, find| patch(content, find, "", false).expect_err("a refusal");
    assert!(reason("a\nb\na", "a").contains("2 times, on lines 1, 3."));
    assert!(reason("中中中", "中中").contains("2 times"));
    assert!(
        reason("let x\n\tconst retries = 3\n", "  const retries = 4").ends_with("line 2:\n2 | \tconst retries = 3")
    );
    assert!(reason("a", "").contains("empty"));
}
