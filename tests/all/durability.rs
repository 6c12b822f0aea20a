//! What survives a kill, a bad disk and an upgrade.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cellar_cases::files_in;
use serde_json::{Value, json};

use crate::cli;
use crate::server::{Server, cellar, temp};

crate::trials![
    a_kill_at_any_moment_loses_no_acknowledged_cell,
    restarting_after_every_cell_changes_no_result,
    a_second_process_cannot_open_a_live_session,
    an_idle_session_leaves_memory_and_comes_back,
    a_damaged_record_is_named_and_the_last_good_state_used,
    a_full_disk_is_reported_and_loses_nothing,
    #[cfg(target_os = "linux")]
    a_cell_that_is_stored_late_is_still_one_step,
    any_name_is_a_safe_and_private_session,
    a_fork_shares_files_and_not_random_numbers,
    a_session_outlives_the_build_that_made_it,
    many_cells_keep_the_store_small,
];

fn files_under(folder: &Path) -> Vec<PathBuf> {
    files_in(folder)
        .into_iter()
        .flat_map(|path| if path.is_dir() { [files_under(&path), vec![path]].concat() } else { vec![path] })
        .collect()
}

fn segments(home: &Path) -> Vec<PathBuf> {
    files_under(&home.join("sessions"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|e| e == "seg"))
        .collect()
}

fn a_kill_at_any_moment_loses_no_acknowledged_cell() {
    let home = temp();
    let mut random = fastrand::Rng::with_seed(5);
    // Large enough steps that kills also land in compactions.
    let set_up =
        "const ring = []; const step = (n => () => (ring[++n % 7] = String(n).repeat(40000), n))(0); let count = 0";
    Server::start(home.path()).value("s", set_up);
    let mut acknowledged = 0;
    for _ in 0..12 {
        let mut server = Server::start(home.path());
        let found = server.value("s", "[count, count === 0 || ring[count % 7] === String(count).repeat(40000)]");
        assert!(
            found == json!([acknowledged, true]) || found == json!([acknowledged + 1, true]),
            "{found} after {acknowledged}"
        );
        acknowledged = found[0].as_u64().expect("a count");
        let (pid, delay) = (server.child.id(), Duration::from_micros(random.u64(..120_000)));
        let killer = std::thread::spawn(move || {
            std::thread::sleep(delay);
            Command::new("sh").args(["-c", &format!("kill -9 {pid}")]).status()
        });
        loop {
            server.send("run", json!({ "session": "s", "code": "count = step()" }));
            let Some(count) = server.try_receive().and_then(|response| response["result"]["value"].as_u64()) else {
                break;
            };
            assert_eq!(count, acknowledged + 1);
            acknowledged = count;
        }
        assert!(killer.join().expect("the killer ends").expect("kill runs").success());
    }
    assert!(acknowledged > 0);
}

fn restarting_after_every_cell_changes_no_result() {
    const SET_UP: &str = "
        let total = 0, list = [], waiting = [], weak = new WeakMap(), keys = [{}, {}, {}]
        const counter = (() => { let n = 0; return () => ++n })()
        class Account { #sum = 0; add(n) { return this.#sum += n } }
        const account = new Account(), numbers = (function* () { for (let i = 0; ; ) i += yield i })(), pattern = /\\d/g";
    const CELLS: [&str; 14] = [
        "counter()",
        "account.add(N)",
        "numbers.next(N)",
        "const total = total + N; total",
        "weak.set(keys[N % 3], N); keys.map(key => weak.get(key))",
        "new Promise(resolve => waiting.push(resolve)).then(n => list.push(n)); waiting.length",
        "waiting.pop()?.(N); await null; list",
        "list = Array.from({ length: N * 300 }, (_, i) => ({ i })).filter(item => item.i < 3); list",
        "total++; null.x; let never = N",
        "pattern.exec('N-N-N')?.index",
        "import { join } from 'node:path'; console.log(join('a', String(counter())))",
        "function shown() { return N }; shown.toString()",
        "Promise.reject(new RangeError('N')); new Error().stack",
        "total += N; await tools.nothing()",
    ];
    let mut random = fastrand::Rng::with_seed(11);
    let mut cell = || random.choice(CELLS).expect("a cell").replace('N', &random.u8(..99).to_string());
    let cells: Vec<_> = [SET_UP.to_owned()].into_iter().chain((0..70).map(|_| cell())).collect();
    let home = temp();
    let mut steady = Server::start(home.path());
    for (index, code) in cells.iter().enumerate() {
        // The portable way of finding changes must store the same heap.
        let tracking = if index % 2 == 0 { "compare" } else { "protect" };
        let mut restarted = Server::spawn(cellar(home.path()).arg("serve").env("CELLAR_TRACKING", tracking));
        assert_eq!(restarted.run("restarted", code), steady.run("steady", code), "{code}");
    }
}

fn a_second_process_cannot_open_a_live_session() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.value("s", "let n = 1");
    let (status, _, err) = cli::run(home.path(), &["run", "--session", "s", "-e", "n = 2"]);
    assert!(status == 1 && err.contains("open in another process"), "{err}");
    assert_eq!(server.value("s", "n"), 1);
}

fn an_idle_session_leaves_memory_and_comes_back() {
    let home = temp();
    let mut server = Server::spawn(cellar(home.path()).args(["serve", "--idle-ms", "50"]));
    server.value("ticking", "let ticks = 0; const timer = setInterval(() => ticks++, 10)");
    server.value("s", "const next = (n => () => ++n)(0); next()");
    // Another process gets the lock only if the session has been unloaded.
    assert_eq!(cli::succeed(home.path(), &["run", "--session", "s", "-e", "next()"]), "2\n");
    assert_eq!(server.run("s", "next()"), json!({ "ok": true, "value": 3, "logs": [] }));
    cli::succeed(home.path(), &["run", "--session", "s", "-e", "next()"]);
    assert_eq!(server.call("run", json!({ "session": "s", "code": "next()", "store": false }))["value"], 5);
    assert_eq!(server.run("ticking", "ticks > 0"), json!({ "ok": true, "value": true, "logs": [] }));
}

fn a_damaged_record_is_named_and_the_last_good_state_used() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.value("s", "let n = 1");
    server.value("s", "n = 2");
    drop(server);
    let segment = segments(home.path()).pop().expect("a segment");
    let mut bytes = std::fs::read(&segment).expect("the segment");
    *bytes.last_mut().expect("a record") ^= 1;
    std::fs::write(&segment, &bytes).expect("the damage");
    let result = Server::start(home.path()).run("s", "n");
    let aside = segment.with_extension("seg.damaged");
    assert_eq!(result["value"], 1);
    assert!(
        result["logs"][0].to_string().contains(aside.file_name().and_then(|name| name.to_str()).expect("a name")),
        "{result}"
    );
    assert_eq!(std::fs::read(aside).expect("the damaged file is kept"), bytes);
    assert_eq!(Server::start(home.path()).run("s", "n")["logs"], json!([]));
}

/// A server whose session `s` has set `n` to 1 and then 2, and has room for 2 MB.
fn short_of_room(home: &Path) -> Server {
    Server::start(home).value("s", "let n = 1");
    // A limit on the size of files makes writes fail part-way, as a full disk does.
    let script = format!("trap '' XFSZ; ulimit -S -f 4000; exec '{}' serve", env!("CARGO_BIN_EXE_cellar"));
    let mut server = Server::spawn(Command::new("sh").args(["-c", &script]).env("CELLAR_HOME", home));
    server.value("s", "n = 2");
    server
}

fn a_full_disk_is_reported_and_loses_nothing() {
    let home = temp();
    let mut server = short_of_room(home.path());
    let result = server.run("s", "const big = new Uint8Array(9e6).fill(1); n = 3");
    assert!(result["value"] == 3 && result["logs"][0].to_string().contains("could not be stored"), "{result}");
    assert_eq!(server.value("s", "big.length + n"), 9_000_003);
    drop(server);
    assert_eq!(
        Server::start(home.path()).run("s", "[n, typeof big]"),
        json!({ "ok": true, "value": [2, "undefined"], "logs": [] })
    );
}

#[cfg(target_os = "linux")]
fn a_cell_that_is_stored_late_is_still_one_step() {
    let home = temp();
    let mut server = short_of_room(home.path());
    let code = "const big = new Uint8Array(9e6).fill(1); n = 3; await repl.state({ action: 'save', name: 'full' })";
    let result = server.call("run", json!({ "session": "s", "code": code, "label": "late" }));
    assert!(result["logs"][0].to_string().contains("repl.state was not done"), "{result}");
    let room = Command::new("prlimit").args(["--fsize=unlimited", "--pid", &server.child.id().to_string()]).status();
    assert!(room.expect("prlimit runs").success());
    server.call("undo", json!({ "session": "s" }));
    assert_eq!(server.value("s", "[n, (await repl.state({ action: 'list' })).names]"), json!([2, []]));
    server.call("fork", json!({ "session": "s", "to": "t", "label": "late" }));
    assert_eq!(server.value("t", "n"), 3);
}

fn any_name_is_a_safe_and_private_session() {
    let root = temp();
    let home = root.path().join("home");
    let names = ["a", "A", "..", "../../x", "/", "CON", "a\0b", "a\nb", "会话 😀", "-", &"long".repeat(500)];
    let mut server = Server::start(&home);
    names.iter().for_each(|name| drop(server.value(name, &format!("const mine = {}", json!(name)))));
    server = Server::start(&home);
    names.iter().for_each(|name| assert_eq!(server.value(name, "mine"), *name));
    assert_eq!(server.call("sessions", json!({}))["sessions"].as_array().map(Vec::len), Some(names.len()));
    assert_eq!(files_in(root.path()), [home]);
    for path in files_under(root.path()) {
        assert_eq!(path.metadata().expect("a file").permissions().mode() & 0o077, 0, "{}", path.display());
    }
}

fn a_fork_shares_files_and_not_random_numbers() {
    let home = temp();
    let mut server = Server::start(home.path());
    server.call("run", json!({ "session": "a", "label": "early", "code": "const big = new Uint8Array(1e7).fill(7); let n = 1; Math.random()" }));
    server.value("a", "n = 2");
    server.call("fork", json!({ "session": "a", "to": "b" }));
    server.call("fork", json!({ "session": "a", "to": "c", "label": "early" }));
    assert_eq!(server.request("fork", json!({ "session": "a", "to": "d", "label": "never" }))["error"]["code"], -32000);
    let results =
        ["a", "b", "c"].map(|session| server.value(session, "[n, big[9e6], Math.random(), crypto.randomUUID()]"));
    assert_eq!(
        results.each_ref().map(|result| json!([result[0], result[1]])),
        [json!([2, 7]), json!([2, 7]), json!([1, 7])]
    );
    let distinct: std::collections::HashSet<_> =
        results.iter().flat_map(|result| [&result[2], &result[3]]).map(Value::to_string).collect();
    assert_eq!(distinct.len(), 6);
    drop(server);
    let files = segments(home.path()).into_iter().filter_map(|path| path.metadata().ok());
    let on_disk: std::collections::HashMap<_, _> = files.map(|file| (file.ino(), file.len())).collect();
    assert!(on_disk.values().sum::<u64>() < 19_000_000);
}

fn a_session_outlives_the_build_that_made_it() {
    let (home, older) = (temp(), temp());
    let home = home.path();
    // Another build of the component, whose heap is laid out differently from the start.
    let built = cellar_forge::root().join("guest/target");
    let mut library: Value =
        serde_json::from_slice(&std::fs::read(built.join("library.json")).expect("the library")).expect("JSON");
    library["internal/bootstrap"] =
        format!("globalThis.build = 'older'; {}", library["internal/bootstrap"].as_str().expect("a module")).into();
    std::fs::write(older.path().join("library.json"), library.to_string()).expect("a library");
    cellar_forge::image::make(
        env!("CELLAR_GUEST_MODULE").as_ref(),
        &older.path().join("library.json"),
        cellar_forge::image::HOST,
        older.path(),
    )
    .expect("an engine");
    let made = cellar(home)
        .env("CELLAR_ENGINE", older.path())
        .args(["run", "--session", "old", "-e", "const next = (n => () => ++n)(0), data = [next()]"])
        .status();
    assert!(made.expect("cellar starts").success());
    drop(older);
    let engines = files_in(&home.join("engines"));

    let cell = |session, code| cli::succeed(home, &["run", "--session", session, "-e", code]);
    assert_eq!(cell("old", "`${build} ${next()}`"), "older 2\n");
    cli::succeed(home, &["session", "export", "old", "moving"]);
    cli::succeed(home, &["session", "import", "new", "moving"]);
    assert_eq!(cell("new", "`${typeof build} ${data}`"), "undefined 1\n");
    assert_eq!(files_in(&home.join("engines")).len(), 2);
    cli::succeed(home, &["session", "delete", "old"]);
    assert!(!engines[0].exists() && files_in(&home.join("engines")).len() == 1);
}

fn many_cells_keep_the_store_small() {
    let home = temp();
    let mut server = Server::start(home.path());
    (0..4000).for_each(|n| drop(server.value("s", &format!("const n = {n}, f = () => [n]; f()"))));
    (0..50).for_each(|_| drop(server.call("undo", json!({ "session": "s" }))));
    assert_eq!(server.value("s", "n"), 3949);
    server.call("close", json!({ "session": "s" }));
    assert!(
        segments(home.path()).iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum::<u64>()
            < 10_000_000
    );
}
