//! `cellar serve`: bad input, many sessions, and cancelling.

use serde_json::{Value, json};

use crate::server::{Server, temp};

crate::trials![
    bad_input_gets_a_clear_error_and_the_server_goes_on,
    a_busy_session_blocks_no_other_and_can_be_cancelled,
    tool_calls_overlap_and_a_stop_keeps_the_answered_ones,
    a_blocked_host_call_ends_only_its_cell,
    bindings_are_listed_without_running_user_code,
    storing_can_be_switched_while_a_session_is_loaded,
    a_look_or_a_switch_neither_loses_nor_leaves_what_is_stored,
    a_switch_to_storing_that_fails_is_tried_again,
    a_cancel_spares_a_callback,
    a_cell_that_is_cancelled_in_the_queue_changes_nothing,
    an_edit_runs_the_last_cell_again,
    a_limit_that_has_passed_does_not_stop_the_rollback,
    oversized_output_is_cut_in_the_middle,
    the_end_of_input_finishes_the_requests_in_hand,
    a_cell_cannot_reach_the_protocol_or_leave_its_access_mode,
    an_edit_finds_its_cell_after_a_rollback_and_a_kill_and_hoists_what_it_corrects,
    an_edit_keeps_its_cells_access_mode,
    a_narrower_mode_reaches_a_waiting_cell_and_its_children,
    a_fork_can_start_from_an_undo,
];

fn in_memory(code: &str) -> Value {
    json!({ "session": "s", "code": code, "store": false, "tools": [{ "name": "echo" }] })
}

fn with(mut params: Value, name: &str, value: impl Into<Value>) -> Value {
    params[name] = value.into();
    params
}

fn bad_input_gets_a_clear_error_and_the_server_goes_on() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.call("run", in_memory("const kept = 1"));
    let too_long = vec![b'x'; (256 << 20) + 1];
    for (line, code, says) in [
        (&b"{\"id\":"[..], -32700, "not JSON"),
        (b"{\"method\":\"\xff\"}", -32700, "not UTF-8"),
        (b"[1]", -32600, "one JSON object"),
        (b"{\"id\":1}", -32600, "method"),
        (&too_long, -32600, "256 MiB"),
    ] {
        server.send_line(line);
        let error = &server.receive()["error"];
        assert!(error["code"] == code && error["message"].to_string().contains(says), "{error}");
    }
    for (method, params, code, says) in [
        ("walk", json!({}), -32601, "walk"),
        ("run", json!({ "session": "s" }), -32602, "code"),
        ("run", json!({ "session": "", "code": "1" }), -32602, "name"),
        ("run", with(in_memory("1"), "timeoutMs", -1), -32602, "timeoutMs"),
        ("run", with(in_memory("1"), "acess", "isolated"), -32602, "acess"),
        ("run", with(in_memory("1"), "cwd", "/no/such/folder"), -32602, "/no/such/folder"),
        ("run", with(in_memory("1"), "cwd", env!("CARGO_BIN_EXE_cellar")), -32602, "not a folder"),
        ("run", in_memory(&" ".repeat((16 << 20) + 1)), -32602, "16 MiB"),
        ("undo", json!({ "session": "nobody" }), -32000, "nobody"),
    ] {
        let error = &server.request(method, params)["error"];
        assert!(error["code"] == code && error["message"].to_string().contains(says), "{error}");
    }
    server.send_line(br#"{"id":"x","method":"run","params":{"session":"s","store":false,"code":"[kept, '\ud83d']"}}"#);
    assert_eq!(
        server.receive(),
        json!({ "jsonrpc": "2.0", "id": "x", "result": { "ok": true, "value": [1, "\u{fffd}"], "logs": [] } })
    );
}

fn a_busy_session_blocks_no_other_and_can_be_cancelled() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.call("run", in_memory("let n = 1"));
    let busy = server.send("run", in_memory("n = 2; tools.echo({}); for (;;);"));
    assert_eq!(server.receive()["method"], "tool");
    let queued = server.send("run", in_memory("n = 3"));
    assert_eq!(server.call("run", with(in_memory("6 * 7"), "session", "other"))["value"], 42);
    server.send_line(br#"{"method":"cancel","params":{"session":"s"}}"#);
    for id in [busy, queued] {
        let response = server.receive();
        assert!(response["id"] == id && response["result"]["error"]["kind"] == "abort", "{response}");
    }
    assert_eq!(server.call("cancel", json!({ "session": "s" })), json!({ "cancelled": false }));
    assert_eq!(server.call("run", in_memory("n"))["value"], 1);
}

fn tool_calls_overlap_and_a_stop_keeps_the_answered_ones() {
    let home = temp();
    let mut server = Server::start(home.path());
    let code = "const got = []; await Promise.all(Array.from({ length: 100 }, async (_, i) => {
        got.push((await tools.echo({ i })).i); if (got.length === 99) tools.echo('all but one') })); got.length = 0";
    server.send("run", in_memory(code));
    let calls: Vec<_> = (0..100).map(|_| server.receive()).collect();
    calls[1..].iter().rev().for_each(|call| server.answer_tool(call));
    assert_eq!(server.receive()["params"]["args"], "all but one");
    server.send_line(br#"{"method":"cancel","params":{"session":"s"}}"#);
    let message = server.receive()["result"]["error"]["message"].to_string();
    assert!(message.contains("partially-applied") && message.contains("called tool echo (101 times)"), "{message}");
    server.answer_tool(&calls[0]);
    assert_eq!(
        server.call("run", in_memory("[got.length, got[0]]")),
        json!({ "ok": true, "value": [99, 99], "logs": [] })
    );
}

fn a_blocked_host_call_ends_only_its_cell() {
    let (home, folder) = (temp(), temp());
    assert!(std::process::Command::new("mkfifo").arg(folder.path().join("pipe")).status().expect("mkfifo").success());
    let mut server = Server::start(home.path());
    let cell = |code| with(with(in_memory(code), "cwd", folder.path().to_str()), "timeoutMs", 500);
    server.call("run", cell("let n = 1"));
    let error = &server.call("run", cell("n = 2; try { require('fs').readFileSync('pipe') } catch {}"))["error"];
    assert!(error["kind"] == "timeout" && error["message"].to_string().contains("rolled-back"), "{error}");
    assert_eq!(server.call("run", cell("n"))["value"], 1);
}

fn bindings_are_listed_without_running_user_code() {
    let home = temp();
    let mut server = Server::start(home.path());
    let code = "let ran = 0\nimport { sep } from 'node:path'
const spy = new Proxy({ get x() { ran++ }, [Symbol.for('nodejs.util.inspect.custom')]() { ran++ } }, { get() { ran++ }, ownKeys() { ran++ } })
const big = Array(1e5).fill(0); class C { static get name() { ran++ } }";
    server.call("run", in_memory(code));
    server.call("run", in_memory("big.length; sep = '|'"));
    let listed = &server.call("bindings", json!({ "session": "s" }))["bindings"];
    let column = |field: &str| {
        listed.as_array().expect("a list").iter().map(|binding| binding[field].clone()).collect::<Value>()
    };
    assert_eq!(column("name"), json!(["C", "big", "spy", "ran", "sep"]));
    assert_eq!(column("kind"), json!(["class", "variable", "variable", "variable", "import"]));
    assert_eq!(column("reuseCount"), json!([0, 1, 0, 0, 0]));
    let expected = json!({ "name": "big", "kind": "variable", "source": "const big = Array(1e5).fill(0);", "line": 4, "column": 7,
        "reuseCount": 1, "preview": "[ 0, 0, 0, 0, 0, ... 99995 more items ]" });
    assert_eq!(listed[1], expected);
    assert_eq!(server.call("run", in_memory("ran"))["value"], 0);
    assert_eq!(server.call("bindings", json!({ "session": "new" })), json!({ "bindings": [] }));
}

fn oversized_output_is_cut_in_the_middle() {
    let home = temp();
    let mut server = Server::start(home.path());
    for code in [
        "console.log('first'); for (let i = 0; i < 5000; i++) console.log('中'.repeat(i % 9)); console.log('last')",
        "console.log('first' + '中'.repeat(9999) + 'last')",
        "for (const part of ['first', ...Array(999).fill('中文'), 'last']) process.stdout.write(part)",
        "console.log('中'.repeat(9999)); 'first' + '中'.repeat(9999) + 'last'",
    ] {
        let result = server.call("run", with(in_memory(code), "maxOutputBytes", 1000));
        let shown = result["logs"]
            .as_array()
            .expect("logs")
            .iter()
            .chain(result.get("text"))
            .filter_map(Value::as_str)
            .collect::<String>();
        assert!(
            shown.len() < 1200 && ["first", "bytes omitted", "last"].iter().all(|part| shown.contains(part)),
            "{result}"
        );
    }
}

fn the_end_of_input_finishes_the_requests_in_hand() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.send("run", in_memory("setInterval(() => {}, 5); await new Promise(done => setTimeout(done, 100)); 1"));
    server.send("run", in_memory("await tools.echo({}).catch(error => error.name)"));
    server.close_input();
    let values: Vec<_> =
        std::iter::from_fn(|| server.try_receive()).filter_map(|m| m["result"].get("value").cloned()).collect();
    assert_eq!(values, [json!(1), json!("ToolCallError")]);
    assert!(server.child.wait().expect("an exit").success());
}

fn a_cell_cannot_reach_the_protocol_or_leave_its_access_mode() {
    let root = temp();
    let [workspace, outside, scratch] = ["workspace", "outside", "temp"].map(|name| root.path().join(name));
    [&workspace, &outside, &scratch].iter().for_each(|folder| std::fs::create_dir(folder).expect("a folder"));
    std::fs::write(outside.join("file"), "theirs").expect("a file");
    let mut server =
        Server::spawn(crate::server::cellar(&workspace.join("deep/home")).arg("serve").env("TMPDIR", &scratch));
    let mut attempt = |access: &str, code: &str| {
        let code = format!("const fs = require('fs'); try {{ {code}; 'done' }} catch (error) {{ error.code }}");
        server.call("run", json!({ "session": "s", "cwd": workspace, "access": access, "code": code }))["value"].take()
    };
    assert_eq!(
        attempt("danger-full-access", "fs.writeFileSync('/dev/stdout', ''); fs.readFileSync('/dev/stdin')"),
        "done"
    );
    assert_eq!(attempt("danger-full-access", "globalThis.fd = fs.openSync('../outside/file', 'r+')"), "done");
    let inside = "fs.mkdirSync('a/b', { recursive: true }); fs.writeFileSync('a/b/c', '1'); fs.writeFileSync(process.env.TMPDIR + '/t', '1');
        fs.symlinkSync('../outside', 'out'); fs.symlinkSync('../outside/new', 'dangling')";
    assert_eq!(attempt("workspace-write", inside), "done");
    for escape in [
        "fs.writeFileSync('../outside/file', '')",
        "fs.writeFileSync('a/../../outside/new', '')",
        "fs.writeFileSync('out/file', '')",
        "fs.writeFileSync('dangling', '')",
        "fs.linkSync('../outside/file', 'twin')",
        "fs.renameSync('../outside/file', 'mine')",
        "fs.renameSync('a/b/c', 'out/c')",
        "fs.copyFileSync('a/b/c', 'out/file')",
        "fs.chmodSync('out', 0)",
        "fs.unlinkSync('out/file')",
        "fs.mkdirSync('out/folder')",
        "fs.writeSync(fd, 'x')",
        "fs.fchmodSync(fs.openSync('out/file'), 0)",
        "fs.writeFileSync('deep/home/lock', '')",
        "fs.renameSync('deep', 'moved')",
    ] {
        assert_eq!(attempt("workspace-write", escape), "EACCES", "{escape}");
    }
    assert_eq!(attempt("read-only", "fs.readFileSync('a/b/c')"), "done");
    assert_eq!(attempt("read-only", "fs.writeFileSync('a/b/c', '')"), "EACCES");
    assert_eq!(attempt("isolated", "fs.readFileSync('a/b/c')"), "EACCES");
    assert_eq!(attempt("isolated", "require('./a/b/c')"), "EACCES");
    assert_eq!(attempt("isolated", "require('assert').deepEqual(Object.keys(process.env), [])"), "done");
    assert_eq!(std::fs::read_to_string(outside.join("file")).expect("the file"), "theirs");
    assert_eq!(outside.read_dir().expect("a folder").count(), 1);
}

fn an_edit_runs_the_last_cell_again() {
    let home = temp();
    let mut server = Server::start(home.path());
    let edit = |old: &str| json!({ "session": "s", "edits": [{ "old_string": old, "new_string": "'$&'" }] });
    assert_eq!(server.call("edit", edit("x"))["error"]["code"], "PTC-E001");
    server.run("s", "const list = [absent]; list");
    assert_eq!(server.call("edit", edit("list"))["error"]["code"], "PTC-E001");
    assert_eq!(server.call("edit", edit("absent"))["value"], json!(["$&"]));
}

fn a_limit_that_has_passed_does_not_stop_the_rollback() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.call("run", in_memory("const kept = 1"));
    // The stops fall at different places between two ticks of the engine's clock.
    for timeout in 1..=40 {
        let blocked = with(in_memory("require('child_process').execSync('sleep 60')"), "timeoutMs", timeout);
        assert_eq!(server.call("run", with(blocked, "access", "danger-full-access"))["error"]["kind"], "timeout");
    }
    assert_eq!(server.call("run", in_memory("kept"))["value"], 1);
}

fn storing_can_be_switched_while_a_session_is_loaded() {
    let home = temp();
    let stored = |code| with(in_memory(code), "store", true);
    let mut server = Server::start(home.path());
    server.call("run", in_memory("let n = 0; const next = () => ++n; next()"));
    assert_eq!(server.call("run", stored("next()"))["value"], 2);
    assert_eq!(server.call("run", in_memory("next()"))["value"], 3);
    drop(server);

    let mut server = Server::start(home.path());
    assert_eq!(server.value("s", "n"), 2, "the last cell was not stored");
    server.call("run", in_memory("next()"));
    assert_eq!(server.call("run", stored("next()"))["logs"], json!([]));
    drop(server);
    assert_eq!(Server::start(home.path()).value("s", "next()"), 5);
}

fn a_look_or_a_switch_neither_loses_nor_leaves_what_is_stored() {
    let (home, session) = (temp(), json!({ "session": "s" }));
    let mut server = Server::start(home.path());
    server.value("s", "let n = 1");
    server.call("close", session.clone());
    server.call("run", in_memory("let other"));
    server.call("close", session.clone());
    server.call("bindings", session.clone());
    assert_eq!(server.call("run", with(in_memory("n"), "store", true))["value"], 1);
    server.call("run", in_memory("n"));
    assert_eq!(server.call("delete", session)["deleted"], true);
    assert_eq!(server.call("sessions", json!({}))["sessions"], json!([]));
}

fn a_switch_to_storing_that_fails_is_tried_again() {
    let home = temp();
    let (mut server, mut other) = (Server::start(home.path()), Server::start(home.path()));
    other.value("s", "0");
    server.call("run", in_memory("let n = 1"));
    assert!(server.call("run", with(in_memory("n"), "store", true))["logs"][0].to_string().contains("PTC-R003"));
    drop(other);
    server.call("close", json!({ "session": "s" }));
    assert_eq!(Server::start(home.path()).value("s", "n"), 1);
}

fn a_cell_that_is_cancelled_in_the_queue_changes_nothing() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.send("run", with(in_memory("let n = 1; await tools.echo()"), "store", true));
    server.receive();
    server.send("run", in_memory("n = 2"));
    server.send("cancel", json!({ "session": "s" }));
    let kinds = [(); 3].map(|()| server.receive()["result"]["error"]["kind"].take());
    assert_eq!(kinds.iter().filter(|kind| **kind == "abort").count(), 2);
    server.value("s", "n += 10");
    drop(server);
    assert_eq!(Server::start(home.path()).value("s", "n"), 11);
}

fn a_cancel_spares_a_callback() {
    let (home, folder) = (temp(), temp());
    let mut server = Server::start(home.path());
    let code = "const fs = require('fs'); let finished = false
        void setTimeout(() => { fs.writeFileSync('begun', ''); while (!fs.existsSync('go')); finished = true })";
    server.call("run", with(in_memory(code), "cwd", folder.path().to_str()));
    while !folder.path().join("begun").exists() {
        std::thread::yield_now();
    }
    server.send("run", in_memory("0"));
    server.call("cancel", json!({ "session": "s" }));
    // Long enough for the cancel to be noticed.
    std::thread::sleep(std::time::Duration::from_millis(100));
    std::fs::write(folder.path().join("go"), "").expect("a file");
    assert_eq!(server.receive()["result"]["error"]["kind"], "abort");
    assert_eq!(server.value("s", "finished"), true);
}

fn an_edit_finds_its_cell_after_a_rollback_and_a_kill_and_hoists_what_it_corrects() {
    let home = temp();
    let edit = |old: &str, new: &str| json!({ "session": "s", "edits": [{ "old_string": old, "new_string": new }] });
    let mut server = Server::start(home.path());
    let code = "const got = main()\nfunction main() { return help() }\nfunction help() { for (;;); }\ngot";
    let stopped = server.call("run", json!({ "session": "s", "code": code, "timeoutMs": 300, "callSeq": 7 }));
    assert_eq!(stopped["error"]["kind"], "timeout");
    drop(server);
    let mut server = Server::start(home.path());
    assert_eq!(server.call("edit", with(edit("for (;;);", "return 1"), "expected_target_call_seq", 7))["value"], 1);
    assert_eq!(server.call("edit", with(edit("return 1", "return 2"), "expected_target_call_seq", 8))["value"], 2);
}

fn an_edit_keeps_its_cells_access_mode() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.call("run", with(in_memory("require('fs').readdirSync('.') // a"), "access", "isolated"));
    let edited = server.call("edit", json!({ "session": "s", "edits": [{ "old_string": "// a", "new_string": "" }] }));
    assert!(edited["error"]["message"].to_string().contains("isolated"), "{edited}");
}

fn a_narrower_mode_reaches_a_waiting_cell_and_its_children() {
    let (home, folder) = (temp(), temp());
    let mut server = Server::start(home.path());
    let code = "const child = new Promise(done => require('child_process').exec('sleep 60', done))
        const fs = require('fs/promises'), open = await fs.open('y', 'w')
        await tools.echo()
        const writes = [fs.writeFile('x', ''), open.write('y')].map(write => write.catch(error => error.code))
        return [...await Promise.all(writes), (await child).code]";
    server.send("run", with(in_memory(code), "cwd", folder.path().to_str()));
    let call = server.receive();
    server.send("run", in_memory("'queued'"));
    server.call("restrict", json!({ "session": "s", "access": "read-only" }));
    // As a client does whose tool gave `undefined`.
    server.send_line(json!({ "id": call["id"] }).to_string().as_bytes());
    assert_eq!(server.receive()["result"]["value"], json!(["EACCES", "EACCES", "ERR_CELLAR_HANDLE_LOST"]));
}

fn a_fork_can_start_from_an_undo() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.value("s", "let n = 1");
    server.value("s", "n = 2");
    server.call("undo", json!({ "session": "s", "label": "undone" }));
    server.value("s", "n = 3");
    server.call("fork", json!({ "session": "s", "to": "t", "label": "undone" }));
    assert_eq!(server.value("t", "n"), 1);
}
