//! Looking into a session: values a page at a time, and its history.

use serde_json::{Value, json};

use crate::server::{Server, temp};

crate::trials![
    large_values_open_a_page_at_a_time,
    looking_runs_no_user_code,
    a_waiting_cell_does_not_hold_up_a_look,
    the_timeline_follows_undo_and_checkpoints,
];

fn inspect(server: &mut Server, name: &str, path: &[u64], offset: u64, limit: u32) -> Value {
    server.call("inspect", json!({ "session": "a", "name": name, "path": path, "offset": offset, "limit": limit }))
}

fn column(list: &Value, field: &str) -> Value {
    list.as_array().into_iter().flatten().map(|item| item[field].clone()).collect()
}

fn large_values_open_a_page_at_a_time() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.value(
        "a",
        "class P { x = 1; inner = new Set(['s']) }
         const big = new Array(1e6).fill(7), sparse = [], rows = [{ a: 1 }, { b: '中', a: 2 }, 3]
         sparse[4e9] = 1; big.extra = true
         const map = new Map([['gone', 0], [{ k: 1 }, new P()]]); map.delete('gone')",
    );
    let last = inspect(&mut server, "big", &[], 999_999, 50);
    assert_eq!((&last["total"], column(&last["entries"], "key")), (&json!(1_000_001), json!(["999999", "extra"])));
    assert_eq!(inspect(&mut server, "big", &[], 0, u32::MAX)["entries"].as_array().map(Vec::len), Some(500));
    assert_eq!(inspect(&mut server, "big", &[], u64::MAX, 5)["entries"], json!([]));
    assert_eq!(
        column(&inspect(&mut server, "sparse", &[], 3_999_999_999, 2)["entries"], "preview"),
        json!(["<empty>", "1"])
    );

    let rows = inspect(&mut server, "rows", &[], 0, 50);
    assert_eq!(
        (&rows["columns"], column(&rows["entries"], "cells")),
        (&json!(["a", "b"]), json!([["1", null], ["2", "'中'"], null]))
    );
    let entry = &inspect(&mut server, "map", &[], 0, 50)["entries"][0];
    assert_eq!((&entry["key"], &entry["type"], &entry["size"]), (&json!("{ k: 1 }"), &json!("P"), &json!(2)));
    assert_eq!(column(&inspect(&mut server, "map", &[0, 1], 0, 50)["entries"], "preview"), json!(["'s'"]));
    for (name, path) in [("nothing", json!([])), ("map", json!([1])), ("big", json!([0, 0]))] {
        assert_eq!(
            server.request("inspect", json!({ "session": "a", "name": name, "path": path }))["error"]["code"],
            -32000
        );
    }
}

fn looking_runs_no_user_code() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.value(
        "a",
        "const trap = () => { console.log('ran'); while (true) {} }
         const proxy = new Proxy({ a: 1 }, new Proxy({}, { get: trap }))
         const error = new Error('e', { cause: 1 }); Error.prepareStackTrace = trap
         const all = [{ get g() { return trap() }, [Symbol.for('nodejs.util.inspect.custom')]: trap, toString: trap },
           proxy, Object.create(proxy), error, new (class { get [Symbol.toStringTag]() { return trap() } })(),
           new (class extends Error { get message() { return trap() } })()]",
    );
    let page = inspect(&mut server, "all", &[], 0, 50);
    assert_eq!((&page["entries"][1]["type"], &page["entries"][1]["size"]), (&json!("Proxy"), &json!(0)));
    assert_eq!(inspect(&mut server, "all", &[0], 0, 1)["entries"][0]["preview"], "[Getter]");
    (1..6).for_each(|index| drop(inspect(&mut server, "all", &[index], 0, 50)));
    assert_eq!(
        column(&server.call("bindings", json!({ "session": "a" }))["bindings"], "name"),
        json!(["all", "error", "proxy", "trap"])
    );
    assert_eq!(server.run("a", "1")["logs"], json!([]));
}

fn a_waiting_cell_does_not_hold_up_a_look() {
    let home = temp();
    let mut server = Server::start(home.path());
    let code = "const before = [1]; const after = await tools.echo({ n: 2 }); after.n";
    server.send("run", json!({ "session": "a", "code": code, "tools": [{ "name": "echo" }] }));
    let call = server.receive();
    assert_eq!(column(&server.call("bindings", json!({ "session": "a" }))["bindings"], "name"), json!(["before"]));
    assert_eq!(inspect(&mut server, "before", &[], 0, 5)["total"], 1);
    assert_eq!(server.call("history", json!({ "session": "a" }))["cells"], json!([]));
    server.answer_tool(&call);
    assert_eq!(server.receive()["result"]["value"], 2);

    // A look must not lift the limits of the cell that it interrupts.
    let code = "await tools.echo({}); while (true) {}";
    server.send("run", json!({ "session": "a", "code": code, "tools": [{ "name": "echo" }], "computeMs": 200 }));
    let call = server.receive();
    server.call("bindings", json!({ "session": "a" }));
    server.answer_tool(&call);
    assert!(server.receive()["result"]["error"]["message"].to_string().contains("200 ms"));
}

fn the_timeline_follows_undo_and_checkpoints() {
    let home = temp();
    let mut server = Server::start(home.path());
    let timeline =
        |server: &mut Server, field: &str| column(&server.call("history", json!({ "session": "a" }))["cells"], field);
    let checkpoint = |server: &mut Server, action: &str, name: &str| {
        server.request("checkpoint", json!({ "session": "a", "action": action, "name": name }))["error"].is_null()
    };
    assert_eq!(timeline(&mut server, "number"), json!([]));
    server.value("a", "let n = 1");
    assert!(checkpoint(&mut server, "save", "one") && !checkpoint(&mut server, "save", "../x"));
    server.run("a", "n = 2; throw 1");
    server.run("a", "not valid (");
    server.value("a", &format!("n = 3 // {}", "中".repeat(1000)));
    server = Server::start(home.path());
    assert_eq!(timeline(&mut server, "ok"), json!([true, false, true]));
    assert_eq!(timeline(&mut server, "checkpoints"), json!([["one"], [], []]));
    assert_eq!(timeline(&mut server, "source")[2].as_str().map(str::len), Some(1023));

    assert!(checkpoint(&mut server, "restore", "one") && !checkpoint(&mut server, "restore", "two"));
    assert_eq!(server.value("a", "n"), 1);
    assert_eq!(timeline(&mut server, "number"), json!([1, 2, 3, 4, 5]));
    assert_eq!(server.request("undo", json!({ "session": "a", "cells": 6 }))["error"]["code"], -32000);
    server.call("undo", json!({ "session": "a", "cells": 3 }));
    assert_eq!(server.value("a", "n"), 2);
    assert!(checkpoint(&mut server, "delete", "one"));
    assert_eq!(server.call("history", json!({ "session": "a" }))["checkpoints"], json!([]));
}
