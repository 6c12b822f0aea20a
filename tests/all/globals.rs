//! Global bindings: the store, and what cells get from it.

use std::fs;

use serde_json::{Value, json};

use crate::cli::{run, succeed};
use crate::server::{Server, temp};

crate::trials![
    only_a_change_to_the_module_resets_its_state,
    an_entry_has_the_rules_of_a_cell,
    an_override_hides_one_name_in_one_session,
    an_entry_that_fails_or_hangs_blocks_nothing_else,
    a_session_chooses_entries_and_tries_a_draft,
    an_undo_and_a_restart_keep_entries_in_step,
    saves_at_once_lose_nothing,
    a_damaged_store_is_reported_and_never_overwritten,
    a_ptc_plus_file_is_imported_whole_and_once,
    a_draft_reaches_only_a_client_that_takes_drafts,
    the_command_line_shares_the_store,
    an_entrys_timers_hold_nothing_and_end_with_it,
    an_entry_that_lacked_a_tool_is_tried_again_and_an_override_is_listed,
    a_file_name_with_dashes_names_an_entry,
];

const COUNTER: &str = "let n = 0\nexport const next = () => ++n\nexport const two = 2";

/// Saves an enabled entry, over the one with its id if there is one.
fn save(server: &mut Server, mut entry: Value) {
    entry["enabled"] = entry.get("enabled").cloned().unwrap_or(true.into());
    entry["id"] = entry["name"].clone();
    let listed = server.call("globals.list", json!({}));
    let old = listed["entries"].as_array().into_iter().flatten().find(|old| old["entry"]["id"] == entry["id"]);
    let outcome = server.call("globals.save", json!({ "entry": entry, "version": old.map(|old| &old["version"]) }));
    assert_eq!(outcome["saved"], true, "{outcome}");
}

fn only_a_change_to_the_module_resets_its_state() {
    let home = temp();
    let mut server = Server::start(home.path());
    assert_eq!(server.value("a", "typeof c"), "undefined");
    save(&mut server, json!({ "name": "c", "source": COUNTER }));
    assert_eq!(
        server.value("a", "const call = () => c.next(); [call(), call(), Object.keys(c)]"),
        json!([1, 2, ["next", "two"]])
    );
    assert_eq!(server.value("b", "c.next()"), 1);
    save(
        &mut server,
        json!({ "name": "c", "source": COUNTER, "purpose": "new", "modelContext": { "instructions": "x" } }),
    );
    assert_eq!(server.value("a", "call()"), 3);
    save(&mut server, json!({ "name": "c", "source": COUNTER, "symbols": ["next"] }));
    assert_eq!(server.value("a", "[call(), 'two' in c]"), json!([1, false]));
    server.call("globals.enable", json!({ "id": "c", "enabled": false }));
    assert_eq!(
        server.value("a", "[typeof c, (await repl.bindings()).map(b => b.name)]"),
        json!(["undefined", ["call"]])
    );
}

fn an_entry_has_the_rules_of_a_cell() {
    let home = temp();
    let mut server = Server::start(home.path());
    let source =
        "const n = 1\nexport function then() { const m = 2; const m = n += m; return require('node:path').sep + m }";
    save(&mut server, json!({ "name": "e", "source": source }));
    save(&mut server, json!({ "name": "own", "source": "const require = 5; export const x = require" }));
    assert_eq!(server.value("a", "[e.then(), own.x]"), json!([format!("{}3", std::path::MAIN_SEPARATOR), 5]));
    assert_eq!(server.run("a", "console.log(own)")["logs"], json!(["{ x: 5 }"]));
}

fn an_override_hides_one_name_in_one_session() {
    let home = temp();
    let mut server = Server::start(home.path());
    let top = |n: u32| format!("export const a = {n}, b = {n}, c = {n}, d = {n}");
    save(&mut server, json!({ "name": "top", "scope": "top-level", "source": top(1) }));
    save(&mut server, json!({ "name": "ns", "source": top(1) }));
    server.value("s", "a = 'assigned'; const b = 'declared'; ns.a = 'member'; if (false) { var d = 0 }");
    save(&mut server, json!({ "name": "top", "scope": "top-level", "source": top(2) }));
    save(&mut server, json!({ "name": "ns", "source": top(2) }));
    let all = "[a, b, c, d, ns.a, ns.b]";
    assert_eq!(server.value("s", all), json!(["assigned", "declared", 2, 2, "member", 2]));
    assert_eq!(server.value("other", all), json!([2, 2, 2, 2, 2, 2]));
}

fn an_entry_that_fails_or_hangs_blocks_nothing_else() {
    let home = temp();
    let mut server = Server::start(home.path());
    save(&mut server, json!({ "name": "throws", "source": "export const x = 1; throw new Error('boom')" }));
    save(&mut server, json!({ "name": "spins", "source": "export const x = 1; while (true) {}" }));
    save(&mut server, json!({ "name": "waits", "source": "export const x = await new Promise(() => {})" }));
    save(&mut server, json!({ "name": "fine", "source": "export const x = await tools.echo({ n: 7 })" }));
    let params = json!({ "session": "a", "code": "fine.x.n", "timeoutMs": 1000, "tools": [{ "name": "echo" }] });
    let result = server.call("run", params);
    assert_eq!(result["value"], 7, "{result}");
    let logs = result["logs"].to_string();
    assert!(
        ["failed to load: Error: boom", "timed out", "never settle"].iter().all(|part| logs.contains(part)),
        "{logs}"
    );
    save(&mut server, json!({ "name": "another", "source": COUNTER }));
    let later = server.call("run", json!({ "session": "a", "code": "throws.x", "timeoutMs": 1000 }));
    assert!(later["error"]["message"].to_string().contains("failed to load: Error: boom"), "{later}");
    assert_eq!(later["logs"], json!([]));
}

fn a_session_chooses_entries_and_tries_a_draft() {
    let home = temp();
    let mut server = Server::start(home.path());
    save(&mut server, json!({ "name": "on", "source": "export const x = 1" }));
    save(&mut server, json!({ "name": "off", "source": "export const x = 2", "enabled": false }));
    let draft = json!({ "id": "on", "name": "on", "source": "export const x = 3" });
    for (choice, expected) in [
        (json!(true), json!([1, 0])),
        (json!(false), json!([0, 0])),
        (json!({ "use": ["off", "gone"], "skip": ["on"] }), json!([0, 2])),
        (json!({ "draft": draft }), json!([3, 0])),
    ] {
        let code = "[typeof on === 'object' ? on.x : 0, typeof off === 'object' ? off.x : 0]";
        let result = server.call("run", json!({ "session": "a", "code": code, "globals": choice }));
        assert_eq!((&result["value"], &result["logs"]), (&expected, &json!([])), "{choice}");
    }
    let context = server.call("globals.context", json!({ "globals": { "use": ["off"], "skip": ["on"] } }));
    assert_eq!(context["ids"], json!(["off"]));
    assert!(context["text"].to_string().contains("declare namespace off"), "{context}");
}

fn an_undo_and_a_restart_keep_entries_in_step() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.value("a", "const first = 1");
    save(&mut server, json!({ "name": "c", "source": COUNTER }));
    assert_eq!(server.value("a", "c.next()"), 1);
    server.call("undo", json!({ "session": "a" }));
    assert_eq!(server.value("a", "c.next()"), 1);
    server = Server::start(home.path());
    assert_eq!(server.value("a", "c.next()"), 2);
}

fn saves_at_once_lose_nothing() {
    let home = temp();
    let mut servers = [Server::start(home.path()), Server::start(home.path())];
    for round in 0..10 {
        for (index, server) in servers.iter_mut().enumerate() {
            server.send("globals.save", json!({ "entry": { "name": format!("e{index}_{round}"), "source": COUNTER } }));
        }
    }
    for server in &mut servers {
        assert!((0..10).all(|_| server.receive()["result"]["saved"] == true));
    }
    let listed = servers[0].call("globals.list", json!({}));
    assert_eq!(listed["entries"].as_array().map(Vec::len), Some(20));

    let old = &listed["entries"][0];
    let outcomes = servers.each_mut().map(|server| {
        let mut entry = old["entry"].clone();
        entry["purpose"] = server.child.id().to_string().into();
        server.call("globals.save", json!({ "entry": entry, "version": old["version"] }))
    });
    assert_eq!(outcomes.each_ref().map(|outcome| outcome["conflict"].clone()), [false, true]);
    let stale = servers[1].call("globals.remove", json!({ "id": old["entry"]["id"], "version": old["version"] }));
    assert_eq!(stale, json!({ "removed": false, "conflict": true }));
    assert_eq!(servers[1].call("globals.list", json!({}))["entries"][0]["entry"], outcomes[0]["entry"]);
}

fn a_damaged_store_is_reported_and_never_overwritten() {
    let home = temp();
    let mut server = Server::start(home.path());
    save(&mut server, json!({ "name": "c", "source": COUNTER }));
    assert_eq!(server.value("a", "c.next()"), 1);
    let path = home.path().join("bindings/bindings.json");
    let whole = fs::read_to_string(&path).expect("the store");
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().expect("the store")) & 0o777, 0o600);
    for damaged in ["", &whole[..whole.len() / 2], &format!("{whole}}}"), "[]"] {
        fs::write(&path, damaged).expect("a write");
        let refusal = server.request("globals.save", json!({ "entry": { "name": "d", "source": COUNTER } }));
        assert!(refusal["error"]["message"].to_string().contains("bindings.json"), "{refusal}");
        assert_eq!(fs::read_to_string(&path).expect("the store"), damaged);
    }
    let result = server.run("a", "c.next()");
    assert!(result["value"] == 2 && result["logs"].to_string().contains("cannot be read"), "{result}");
    fs::write(&path, format!("\u{feff}{}", whole.replace('\n', "\r\n"))).expect("a write");
    assert_eq!(server.run("a", "c.next()"), json!({ "ok": true, "value": 3, "logs": [] }));
}

fn a_ptc_plus_file_is_imported_whole_and_once() {
    let (home, old) = (temp(), temp());
    let mut server = Server::start(home.path());
    save(&mut server, json!({ "name": "taken", "source": COUNTER }));
    let entries = json!([
        { "id": "a", "name": "工具", "scope": "namespace", "symbols": [], "enabled": true, "updatedAt": 5,
          "source": "import { n } from './n.ts'\r\nexport const get = () => n", "modelContext": { "includeDeclaration": false } },
        { "id": "taken", "name": "taken", "enabled": true, "source": COUNTER },
        { "id": "bad", "name": "bad", "enabled": true, "source": "export default 1" },
    ]);
    let (path, text) = (old.path().join("bindings.json"), json!({ "entries": entries }).to_string());
    assert_eq!(server.call("globals.import", json!({ "path": path }))["imported"], 0);
    fs::write(&path, &text)
        .and_then(|()| fs::write(old.path().join("n.ts"), "export const n: number = 4"))
        .expect("a write");
    assert_eq!(server.call("globals.import", json!({ "path": path }))["imported"], 3);
    assert_eq!(server.run("a", "工具.get()"), json!({ "ok": true, "value": 4, "logs": [] }));
    assert_eq!(
        succeed(home.path(), &["binding", "list"]),
        "taken\tenabled\ttaken\na\tenabled\t工具\ntaken-2\tdisabled\ttaken\nbad\tinvalid\n"
    );
    server.call("globals.remove", json!({ "id": "a" }));
    assert_eq!(server.call("globals.import", json!({ "path": path }))["imported"], 0);
    assert_eq!(fs::read_to_string(&path).expect("the old file"), text);
}

fn a_draft_reaches_only_a_client_that_takes_drafts() {
    let home = temp();
    let mut server = Server::start(home.path());
    let code = "await code.submitBindingDraft({ requestId: 'r', entry: { name: 'x' } })";
    let taken = server.call("run", json!({ "session": "a", "code": code, "acceptsDrafts": true }));
    assert_eq!(taken["value"], json!({ "requestId": "r", "entry": { "name": "x" } }));
    assert_eq!(server.value("a", "typeof code.submitBindingDraft"), "undefined");
    assert_eq!(server.call("globals.list", json!({}))["entries"], json!([]));
}

fn the_command_line_shares_the_store() {
    let folder = temp();
    let home = folder.path();
    fs::write(home.join("util.ts"), "\u{feff}export function twice(n: number): number {\r\n  return n * 2\r\n}\r\n")
        .expect("a write");
    fs::write(home.join("bad.ts"), "export const a = 1\nexport * from 'node:fs'").expect("a write");
    assert_eq!(succeed(home, &["binding", "add", "util.ts", "--purpose", "maths"]), "util\tenabled\tutil\tmaths\n");
    assert_eq!(succeed(home, &["run", "-e", "util.twice(4)"]), "8\n");
    assert!(
        succeed(home, &["binding", "show", "util"])
            .contains("declare namespace util {\n  function twice(n: number): number\n}")
    );
    for (args, cause) in [
        (&["add", "util.ts"][..], "--replace"),
        (&["add", "util.ts", "--id", "again"], "the name util is already given"),
        (&["add", "util.ts", "--name", "tools"], "reserved"),
        (&["add", "bad.ts"], "source:2:1: a re-export"),
        (&["enable", "nothing"], "no global binding"),
    ] {
        let (status, _, error) = run(home, &[&["binding"], args].concat());
        assert!(status == 1 && error.contains(cause), "{args:?}: {error}");
    }
    succeed(home, &["binding", "disable", "util"]);
    assert_eq!(succeed(home, &["run", "-e", "typeof util"]), "undefined\n");
    succeed(home, &["binding", "remove", "util"]);
    assert_eq!(succeed(home, &["binding", "list"]), "");
}

fn an_entrys_timers_hold_nothing_and_end_with_it() {
    let source = "export const sleep = () => new Promise(done => setTimeout(done, 5))
        export const tick = () => new Promise(done => { globalThis.onTick = done })
        setInterval(() => globalThis.onTick?.(), 1);
        (async () => { for (;;) { await sleep(); globalThis.onTick?.() } })()";
    let home = temp();
    let mut server = Server::start(home.path());
    save(&mut server, json!({ "name": "clock", "source": source }));
    let late = "await clock.tick(); setTimeout(() => console.log('late'), 30); undefined";
    assert_eq!(succeed(home.path(), &["run", "-e", late]), "late\n");

    server.value("a", "await clock.tick(); 1");
    save(&mut server, json!({ "name": "clock", "source": "export const two = 2" }));
    let count =
        "let ticks = 0; globalThis.onTick = () => ticks++; await new Promise(done => setTimeout(done, 40)); ticks";
    assert_eq!(server.value("a", count), 0);
}

fn an_entry_that_lacked_a_tool_is_tried_again_and_an_override_is_listed() {
    let home = temp();
    let mut server = Server::start(home.path());
    save(&mut server, json!({ "name": "early", "source": "export const n = await tools.echo(5)" }));
    assert_eq!(server.run("a", "early.n")["ok"], false);
    assert_eq!(
        server.call("run", json!({ "session": "a", "code": "early.n", "tools": [{ "name": "echo" }] }))["value"],
        5
    );
    server.value("a", "early = 6");
    assert_eq!(
        server.value("a", "await repl.bindings()"),
        json!([{ "name": "early", "kind": "variable", "preview": "6" }])
    );
}

fn a_file_name_with_dashes_names_an_entry() {
    let home = temp();
    fs::write(home.path().join("my-text.ts"), "export const n = 1").expect("a write");
    succeed(home.path(), &["binding", "add", "my-text.ts"]);
    assert_eq!(succeed(home.path(), &["run", "-e", "myText.n"]), "1\n");
}
