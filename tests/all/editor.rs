//! The file editor, through `cellar serve` and `cellar code`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{run, succeed};
use crate::server::{Server, temp};

crate::trials![
    broken_content_is_written_only_by_force,
    revert_finds_its_own_backup_and_keeps_what_it_replaces,
    a_patch_changes_only_its_text_and_may_repair,
    files_that_are_not_text_are_left_alone,
    a_change_by_someone_else_is_not_overwritten,
    large_files_are_read_by_lines_and_deep_ones_refused,
    access_modes_hold,
    links_and_permissions_are_kept,
    the_command_shows_frames_and_exit_statuses,
    a_write_that_changes_nothing_leaves_revert_its_target,
    patches_from_many_processes_all_land,
];

struct Desk {
    server: Server,
    home: TempDir,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        let home = temp();
        Self { server: Server::start(home.path()), home, folder: temp() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).expect("a write");
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect("a read")
    }

    fn ask(&mut self, step: &str, path: &str, mut fields: Value) -> Value {
        (fields["step"], fields["path"], fields["cwd"]) = (json!(step), json!(path), json!(self.folder.path()));
        self.server.request("code", fields)
    }

    fn step(&mut self, step: &str, path: &str, fields: Value) -> Value {
        let mut response = self.ask(step, path, fields);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    fn refuses(&mut self, step: &str, path: &str, fields: Value, cause: &str) {
        let response = self.ask(step, path, fields);
        assert!(response["error"]["message"].as_str().is_some_and(|message| message.contains(cause)), "{response}");
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    entries.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

fn broken_content_is_written_only_by_force() {
    let mut desk = Desk::new();
    let refused = desk.step("write", "新/a.ts", json!({ "content": "let a\nlet a" }));
    assert_eq!((&refused["written"], &refused["errors"][0]["line"]), (&json!(false), &json!(2)));
    assert!(!desk.path("新").exists());
    let forced = desk.step("write", "新/a.ts", json!({ "content": "\u{feff}let a\nlet a", "force": true }));
    assert_eq!([&forced["ok"], &forced["written"], &forced["forced"]], [false, true, true]);
    assert_eq!(desk.text("新/a.ts"), "let a\nlet a");
    assert!(desk.step("write", "a.txt", json!({ "content": "{" }))["notes"][0].to_string().contains("not checked"));
}

fn revert_finds_its_own_backup_and_keeps_what_it_replaces() {
    let mut desk = Desk::new();
    desk.put("a.js", "\u{feff}one\r\n");
    desk.step("write", "a.js", json!({ "content": "two" }));
    desk.refuses("revert", "b/a.js", json!({}), "no backup");
    desk.step("write", "b/a.js", json!({ "content": "other" }));
    desk.put("a.js", "by hand");
    for _ in 0..2 {
        desk.step("revert", "b/../a.js", json!({}));
        assert_eq!(desk.text("a.js"), "\u{feff}one\r\n");
    }
    desk.step("revert", "b/a.js", json!({}));
    assert!(!desk.path("b/a.js").exists());
    let backups = desk.home.path().join("editor-backups");
    let kept: Vec<_> = files_under(&backups).iter().flat_map(fs::read_to_string).collect();
    assert!(["by hand", "other"].iter().all(|text| kept.iter().any(|copy| copy == text)), "{kept:?}");

    let last = (0..25).map(|number| desk.step("write", "c.txt", json!({ "content": number.to_string() }))).last();
    let backup = PathBuf::from(last.as_ref().and_then(|last| last["backup"].as_str()).expect("a backup"));
    assert_eq!(files_under(backup.parent().expect("a folder")).len(), 20);
    assert_eq!(fs::read_to_string(backup).expect("a read"), "23");
}

fn a_patch_changes_only_its_text_and_may_repair() {
    let mut desk = Desk::new();
    desk.put("a.js", "\u{feff}f(;\r\ng(;\r\n");
    let first = desk.step("patch", "a.js", json!({ "find": "f(;\n", "replace": "f('$&');\n" }));
    assert_eq!([&first["ok"], &first["written"], &first["errors"][0]["old"]], [false, true, true]);
    assert_eq!(desk.step("patch", "a.js", json!({ "find": "'$&'", "replace": "," }))["written"], false);
    assert_eq!(desk.step("patch", "a.js", json!({ "find": "(;", "replace": "()" }))["ok"], true);
    assert_eq!(desk.text("a.js"), "\u{feff}f('$&');\r\ng()\r\n");
    assert_eq!(desk.step("read", "a.js", json!({}))["content"], "f('$&');\r\ng()\r\n");
}

fn files_that_are_not_text_are_left_alone() {
    let mut desk = Desk::new();
    for (bytes, cause) in [(&b"\xff\xfea\0"[..], "UTF-16"), (b"a\n\xd6\xd0", "line 2"), (b"a\0b", "binary")] {
        desk.put("a.txt", bytes);
        desk.refuses("read", "a.txt", json!({}), cause);
        desk.refuses("write", "a.txt", json!({ "content": "", "force": true }), cause);
        assert_eq!(fs::read(desk.path("a.txt")).expect("a read"), bytes);
    }
    desk.refuses("write", "~/a.txt", json!({ "content": "" }), "not expanded");
    desk.refuses("read", "a.txt", json!({ "content": "x" }), "`step`");
    desk.refuses("read", ".", json!({}), "folder");
    desk.refuses("read", "absent.js", json!({}), "no such file");
    desk.refuses("patch", "a.txt", json!({ "find": "a" }), "`replace`");
}

fn a_change_by_someone_else_is_not_overwritten() {
    let mut desk = Desk::new();
    desk.put("a.txt", "one");
    let version = desk.step("read", "a.txt", json!({ "reader": "first" }))["version"].take();
    desk.step("write", "a.txt", json!({ "reader": "second", "content": "one two" }));
    desk.step("patch", "a.txt", json!({ "reader": "first", "find": "one", "replace": "1" }));
    desk.refuses("write", "a.txt", json!({ "reader": "first", "content": "x" }), "has changed");
    desk.refuses("patch", "a.txt", json!({ "version": version, "find": "1", "replace": "" }), "has changed");
    assert_eq!(desk.step("read", "a.txt", json!({ "reader": "first" }))["content"], "1 two");
    assert_eq!(desk.step("write", "a.txt", json!({ "reader": "first", "content": "x" }))["written"], true);
}

fn large_files_are_read_by_lines_and_deep_ones_refused() {
    let mut desk = Desk::new();
    desk.put("a.js", (1..=40_000).map(|line| format!("line({line})\n")).collect::<String>());
    desk.refuses("read", "a.js", json!({}), "fromLine");
    desk.step("patch", "a.js", json!({ "find": "(39999)", "replace": "()" }));
    assert_eq!(
        desk.step("read", "a.js", json!({ "fromLine": 39_999, "toLine": 50_000 }))["content"],
        "line()\nline(40000)\n"
    );
    desk.refuses("read", "a.js", json!({ "fromLine": 40_001 }), "has 40000");
    desk.refuses("write", "deep.js", json!({ "content": "(".repeat(3_000_000) }), "nested too deeply");
    fs::File::create(desk.path("huge.js")).and_then(|file| file.set_len(1 << 30)).expect("a sparse file");
    desk.refuses("validate", "huge.js", json!({}), "32 MiB");
    assert_eq!(desk.step("validate", "a.js", json!({}))["ok"], true);
}

fn access_modes_hold() {
    let mut desk = Desk::new();
    desk.put("a.txt", "one");
    desk.refuses("read", "a.txt", json!({ "access": "isolated" }), "isolated");
    desk.refuses("write", "a.txt", json!({ "access": "read-only", "content": "" }), "read-only");
    desk.refuses("revert", "a.txt", json!({ "access": "read-only" }), "read-only");
    let confined = json!({ "access": "workspace-write", "content": "" });
    let outside = Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside/a.txt");
    let own = desk.home.path().join("editor-backups/a.txt");
    desk.refuses("write", &own.to_string_lossy(), confined.clone(), "own folder");
    if !outside.starts_with(std::env::temp_dir()) {
        desk.refuses("write", &outside.to_string_lossy(), confined.clone(), "outside the workspace");
    }
    desk.refuses("write", "new/../../a.txt", confined.clone(), "no such file");
    assert_eq!(desk.step("write", "new/a.txt", confined)["written"], true);
}

fn links_and_permissions_are_kept() {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let mode = |path: &Path| path.metadata().expect("a file").permissions().mode() & 0o777;
        let mut desk = Desk::new();
        desk.put("real.js", "one");
        fs::set_permissions(desk.path("real.js"), fs::Permissions::from_mode(0o751)).expect("a mode");
        symlink("real.js", desk.path("link.js")).expect("a link");
        let written = desk.step("write", "link.js", json!({ "content": "two" }));
        assert!(desk.path("link.js").is_symlink());
        assert_eq!((desk.text("real.js"), mode(&desk.path("real.js"))), ("two".to_owned(), 0o751));
        assert_eq!(mode(Path::new(written["backup"].as_str().expect("a backup"))), 0o700);
        fs::remove_file(desk.path("real.js")).expect("the file goes");
        desk.step("revert", "real.js", json!({}));
        assert_eq!((desk.text("real.js"), mode(&desk.path("real.js"))), ("one".to_owned(), 0o700));
        fs::set_permissions(desk.path("real.js"), fs::Permissions::from_mode(0o444)).expect("a mode");
        desk.refuses("write", "real.js", json!({ "content": "three" }), "read-only");
        assert_eq!(files_under(desk.folder.path()).len(), 2);
        desk.refuses("read", "/dev/zero", json!({}), "not a regular file");
    }
}

fn the_command_shows_frames_and_exit_statuses() {
    let home = temp();
    let home = home.path();
    fs::write(home.join("draft"), "[1,\n-]").expect("a write");
    let refused = run(home, &["code", "write", "a.json", "--content-file", "draft"]);
    assert_eq!(
        (refused.0, refused.1.lines().take(3).collect()),
        (1, vec!["a.json:2:2: invalid number", "2 | -]", "  |  ^"])
    );
    assert_eq!(run(home, &["code", "write", "a.json", "--content-file", "draft", "--force"]).0, 0);
    assert_eq!(run(home, &["code", "validate", "a.json"]).0, 1);
    succeed(home, &["code", "patch", "a.json", "--find", "-", "--replace", "-2"]);
    assert_eq!(succeed(home, &["code", "read", "a.json", "--from-line", "2"]), "-2]");
    let reverted: Value = succeed(home, &["code", "revert", "a.json", "--json"]).parse().expect("JSON");
    assert_eq!(reverted["size"], 6);
    assert_eq!(run(home, &["code", "patch", "a.json"]).0, 2);
    assert_eq!(run(home, &["code", "read", "absent"]).0, 1);
}

fn a_write_that_changes_nothing_leaves_revert_its_target() {
    let mut desk = Desk::new();
    desk.put("a.txt", "one");
    (0..2).for_each(|_| drop(desk.step("write", "a.txt", json!({ "content": "two" }))));
    desk.put("a.txt", "by hand");
    let kept = desk.step("revert", "a.txt", json!({}))["backup"].take();
    assert_eq!(desk.text("a.txt"), "one");
    assert_eq!(fs::read_to_string(kept.as_str().expect("a path")).expect("the copy"), "by hand");
}

fn patches_from_many_processes_all_land() {
    let home = temp();
    let home = home.path();
    let marks: Vec<_> = (0..8).map(|n| format!("<{n}>")).collect();
    fs::write(home.join("a.txt"), marks.concat()).expect("a write");
    std::thread::scope(|scope| {
        for mark in &marks {
            scope.spawn(move || succeed(home, &["code", "patch", "a.txt", "--find", mark, "--replace", "x"]));
        }
    });
    assert_eq!(fs::read_to_string(home.join("a.txt")).expect("a read"), "xxxxxxxx");
}
