//! `cellar run` and `cellar session`.

use std::path::Path;

use serde_json::{Value, json};

use crate::server::{cellar, temp};

crate::trials![
    run_prints_output_then_the_result,
    run_waits_for_timers_and_reports_stray_rejections,
    a_file_as_people_save_it_runs_the_same,
    wrong_usage_exits_2_and_a_failed_cell_1,
    nothing_is_stored_without_a_session,
    sessions_are_listed_forked_undone_and_deleted,
    a_bad_import_changes_nothing,
    an_export_replaces_only_a_snapshot,
    a_script_is_strict_writes_bytes_and_may_exit,
    a_cell_on_the_command_line_reads_the_input_and_the_time_zone,
];

/// The exit status, standard output and standard error.
pub fn run(home: &Path, args: &[&str]) -> (i32, String, String) {
    let output = cellar(home).args(args).current_dir(home).output().expect("cellar starts");
    let text = |bytes| String::from_utf8(bytes).expect("UTF-8");
    (output.status.code().expect("an exit status"), text(output.stdout), text(output.stderr))
}

pub fn succeed(home: &Path, args: &[&str]) -> String {
    let (status, out, err) = run(home, args);
    assert_eq!(status, 0, "{args:?}: {err}");
    out
}

fn run_prints_output_then_the_result() {
    let home = temp();
    let code = "console.log('a', [1n]); console.error('e'); ({ list: [1e21, {}], text: 'x\"{' })";
    let expected = "a [ 1n ]\n{\n  \"list\": [\n    1e+21,\n    {}\n  ],\n  \"text\": \"x\\\"{\"\n}\n";
    assert_eq!(run(home.path(), &["run", "-e", code]), (0, expected.to_owned(), "e\n".to_owned()));
    assert_eq!(succeed(home.path(), &["run", "-e", "-1"]), "-1\n");
    assert_eq!(succeed(home.path(), &["run", "-e", "new Set([1])"]), "Set(1) { 1 }\n");
    let printed = succeed(home.path(), &["run", "--json", "-e", "console.log('中'); 2"]);
    assert_eq!(printed.parse::<Value>().ok(), Some(json!({ "ok": true, "value": 2, "logs": ["中"] })));
}

fn run_waits_for_timers_and_reports_stray_rejections() {
    let code = "setTimeout(console.log, 20, 'late'); setInterval(() => {}, 5).unref(); Promise.reject(new Error('stray')); 'now'";
    let (status, out, err) = run(temp().path(), &["run", "-e", code]);
    assert_eq!((status, &*out), (1, "now\nlate\n"));
    assert!(err.contains("unhandled rejection: Error: stray"), "{err}");
    let (status, out, err) = run(temp().path(), &["run", "--timeout-ms", "500", "-e", "setInterval(() => {}, 5); 1"]);
    assert!(status == 1 && out == "1\n" && err.contains("the time ran out"), "{err}");
}

fn a_file_as_people_save_it_runs_the_same() {
    let home = temp();
    let folder = home.path().join("脚本");
    std::fs::create_dir(&folder).expect("a folder");
    std::fs::write(folder.join("帮助.TS"), "\u{feff}export const n: number = 2\r\n").expect("a file");
    std::fs::write(
        folder.join("主.ts"),
        "\u{feff}#!/usr/bin/env cellar\r\nimport { n } from './帮助.TS'\r\n`${n}\r\n`.length\r\n",
    )
    .expect("a file");
    assert_eq!(succeed(home.path(), &["run", "脚本/主.ts"]), "2\n");
    std::fs::write(folder.join("gbk.ts"), b"'\xd6\xd0'").expect("a file");
    let (status, _, err) = run(home.path(), &["run", "脚本/gbk.ts"]);
    assert!(status == 2 && err.contains("UTF-8"), "{err}");
}

fn wrong_usage_exits_2_and_a_failed_cell_1() {
    let home = temp();
    for (args, expected, says) in [
        (&["run"][..], 2, "required"),
        (&["run", "-e", "1", "file.ts"], 2, "cannot be used with"),
        (&["run", "missing.ts"], 2, "missing.ts"),
        (&["run", "--cwd", "nowhere", "-e", "1"], 2, "nowhere is not a folder"),
        (&["run", "--access", "all", "-e", "1"], 2, "workspace-write"),
        (&["run", "-e", "1 +"], 1, "PTC-C001"),
        (&["run", "--timeout-ms", "50", "-e", "for (;;);"], 1, "rolled-back"),
        (&["session", "show", "nobody"], 1, "no session named"),
    ] {
        let (status, out, err) = run(home.path(), args);
        assert!(status == expected && out.is_empty() && err.contains(says), "{args:?}: {status} {err}");
    }
}

fn nothing_is_stored_without_a_session() {
    let home = temp();
    succeed(home.path(), &["run", "-e", "const a = 1; await repl.state({ action: 'save', name: 'x' })"]);
    assert_eq!(home.path().read_dir().expect("a folder").count(), 0);
}

fn sessions_are_listed_forked_undone_and_deleted() {
    let home = temp();
    let home = home.path();
    let cell = |session, code| succeed(home, &["run", "--session", session, "-e", code]);
    cell("a", "let n = 1; const next = () => ++n");
    assert_eq!(cell("a", "next()"), "2\n");
    succeed(home, &["session", "fork", "a", "b"]);
    assert_eq!(run(home, &["session", "fork", "a", "b"]).0, 1);
    succeed(home, &["session", "undo", "a"]);
    assert_eq!((cell("a", "n"), cell("b", "n")), ("1\n".to_owned(), "2\n".to_owned()));
    let listed = succeed(home, &["session", "list"]);
    assert_eq!(listed.lines().map(|line| &line[..9]).collect::<Vec<_>>(), ["a\t2 cells", "b\t3 cells"]);
    assert!(succeed(home, &["session", "show", "b"]).ends_with("variable\tnext\t[Function: next]\nvariable\tn\t2\n"));
    succeed(home, &["session", "delete", "a"]);
    assert_eq!(cell("b", "next()"), "3\n");
    succeed(home, &["session", "delete", "b"]);
    assert_eq!(succeed(home, &["session", "list"]), "");
    assert_eq!(home.join("engines").read_dir().expect("a folder").count(), 0);
}

fn a_bad_import_changes_nothing() {
    let home = temp();
    let home = home.path();
    std::fs::write(home.join("m.mjs"), "export default 1").expect("a file");
    succeed(home, &["run", "--session", "from", "-e", "import m from './m.mjs'; const kept = 'theirs'"]);
    succeed(home, &["run", "--session", "into", "-e", "const kept = 'ours'"]);
    succeed(home, &["session", "export", "from", "whole"]);
    let whole = std::fs::read(home.join("whole")).expect("the export");
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    std::fs::remove_file(home.join("m.mjs")).expect("the module goes");
    for (bytes, says) in [(&whole[..whole.len() - 1], "cut short"), (&flipped, "damaged"), (b"{}", "not a Cellar")] {
        std::fs::write(home.join("bad"), bytes).expect("a file");
        for session in ["into", "new"] {
            let (status, _, err) = run(home, &["session", "import", session, "bad"]);
            assert!(status == 1 && err.contains(says), "{err}");
        }
    }
    assert_eq!(succeed(home, &["run", "--session", "into", "-e", "kept"]), "ours\n");
    assert!(!succeed(home, &["session", "list"]).contains("new"));
    let (status, _, err) = run(home, &["session", "import", "into", "whole"]);
    assert!(status == 0 && err.contains("m was not imported") && err.contains("m.mjs"), "{err}");
    assert_eq!(succeed(home, &["run", "--session", "into", "-e", "kept"]), "theirs\n");
}

fn an_export_replaces_only_a_snapshot() {
    let home = temp();
    let home = home.path();
    succeed(home, &["run", "--session", "a", "-e", "const n = 1"]);
    std::fs::write(home.join("notes.txt"), "precious").expect("a file");
    let (status, _, err) = run(home, &["session", "export", "a", "notes.txt"]);
    assert!(status == 1 && err.contains("not a snapshot"), "{err}");
    assert_eq!(std::fs::read(home.join("notes.txt")).expect("the file"), b"precious");
    (0..2).for_each(|_| drop(succeed(home, &["session", "export", "a", "out"])));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("out", home.join("link")).expect("a link");
        succeed(home, &["session", "export", "a", "link"]);
        assert!(home.join("link").is_symlink());
    }
}

fn a_script_is_strict_writes_bytes_and_may_exit() {
    let home = temp();
    let script = "process.on('exit', () => process.stdout.write(Buffer.of(255, 0)))
        try { Object.freeze({ a: 1 }).a = 2 } catch { try { process.exit(3) } catch {} }
        console.log('went on')";
    std::fs::write(home.path().join("s.mjs"), script).expect("a file");
    let output = cellar(home.path()).args(["run", "s.mjs"]).current_dir(&home).output().expect("cellar starts");
    assert_eq!((output.status.code(), output.stdout), (Some(3), vec![255, 0]));
    assert!(run(home.path(), &["run", "--session", "a", "s.mjs"]).1.contains("went on"));
}

fn a_cell_on_the_command_line_reads_the_input_and_the_time_zone() {
    let home = temp();
    std::fs::write(home.path().join("input"), "from a pipe").expect("a file");
    let code = "require('fs').readFileSync(0, 'utf8') + ' ' + new Date(1e12).getHours()";
    let input = std::fs::File::open(home.path().join("input")).expect("the file");
    let output = cellar(home.path()).args(["run", "-e", code]).env("TZ", "CST-8").stdin(input).output();
    assert_eq!(output.expect("cellar starts").stdout, b"from a pipe 9\n");
}
