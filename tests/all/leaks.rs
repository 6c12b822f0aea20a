//! What a session must not leave behind, and what it must not lose without a word.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde_json::json;

use crate::cli::{run, succeed};
use crate::server::{Server, cellar, temp};

crate::trials![
    a_child_does_not_inherit_an_ignored_signal,
    starting_a_child_stores_none_of_the_environment,
    scratch_folders_go_unless_a_stored_session_has_files_there,
    an_aborted_request_closes_its_connection,
    a_finished_commands_background_job_lives_on,
    a_stream_that_was_ended_is_written_before_the_server_stops,
    what_cannot_be_stored_or_printed_fails_the_command,
    a_repair_is_reported_by_a_command_that_runs_no_cell,
];

fn entries(folder: &Path) -> Vec<PathBuf> {
    folder.read_dir().expect("a folder").map(|entry| entry.expect("an entry").path()).collect()
}

fn segments(home: &Path) -> Vec<PathBuf> {
    let files = entries(&home.join("sessions")).into_iter().flat_map(|session| entries(&session));
    files.filter(|file| file.extension().is_some_and(|ending| ending == "seg")).collect()
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let look_again = |_| {
        std::thread::sleep(Duration::from_millis(20));
        holds()
    };
    assert!((0..3000).any(look_again), "{what}");
}

fn starting_a_child_stores_none_of_the_environment() {
    let home = temp();
    let code = "require('net').isIP('1'); String(require('child_process').execSync('echo ${#KEY}'))";
    let output = cellar(home.path()).args(["run", "--session", "a", "-e", code]).env("KEY", "never-on-disk").output();
    assert_eq!(output.expect("cellar starts").stdout, b"13\n\n");
    let mut stored: Vec<u8> = segments(home.path()).iter().flat_map(|file| fs::read(file).expect("a read")).collect();
    // The heap holds some text as UTF-16.
    stored.retain(|&byte| byte != 0);
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains("execSync('echo") && !stored.contains("never-on-disk"));
}

fn scratch_folders_go_unless_a_stored_session_has_files_there() {
    let (home, scratch) = (temp(), temp());
    let start = || Server::spawn(cellar(home.path()).arg("serve").env("TMPDIR", scratch.path()));
    let write = "require('fs').writeFileSync(require('os').tmpdir() + '/x', '1')";
    let mut server = start();
    assert_eq!(server.call("run", json!({ "session": "a", "code": write, "store": false }))["ok"], true);
    assert_eq!(entries(scratch.path()).len(), 1);
    drop(server);
    eventually("a killed server's folder goes", || entries(scratch.path()).is_empty());

    let mut server = start();
    for (session, code) in [("empty", "require('os').tmpdir()"), ("used", write)] {
        server.value(session, code);
        server.call("close", json!({ "session": session }));
    }
    assert_eq!(entries(scratch.path()).iter().map(|folder| entries(folder).len()).collect::<Vec<_>>(), [1]);
}

fn an_aborted_request_closes_its_connection() {
    let (home, listener) = (temp(), std::net::TcpListener::bind("127.0.0.1:0").expect("a port"));
    let address = listener.local_addr().expect("an address");
    let mut server = Server::spawn(cellar(home.path()).arg("serve").env("no_proxy", "*"));
    let code = format!("const stop = new AbortController(); void fetch('http://{address}', stop).catch(() => {{}})");
    server.value("a", &code);
    let (mut connection, _) = listener.accept().expect("a request");
    connection.read_exact(&mut [0]).expect("its start");
    server.value("a", "stop.abort()");
    connection.set_read_timeout(Some(Duration::from_secs(60))).expect("a timeout");
    connection.read_to_end(&mut Vec::new()).expect("the connection ends");
}

fn a_finished_commands_background_job_lives_on() {
    let (home, folder) = (temp(), temp());
    let mut server = Server::start(home.path());
    let code = "for (let n = 0; n < 30; n++) require('child_process').execSync(`(sleep 0.1; touch ${n}) &`, { stdio: 'ignore' })";
    assert_eq!(server.call("run", json!({ "session": "a", "code": code, "cwd": folder.path() }))["ok"], true);
    eventually("every job finishes", || entries(folder.path()).len() == 30);
}

fn a_stream_that_was_ended_is_written_before_the_server_stops() {
    let (home, folder) = (temp(), temp());
    let mut server = Server::start(home.path());
    let code = "const out = require('fs').createWriteStream('out'); for (let n = 0; n < 99; n++) out.write('x'); void out.end()";
    server.send("run", json!({ "session": "a", "code": code, "cwd": folder.path() }));
    server.close_input();
    assert!(server.child.wait().expect("an exit").success());
    assert_eq!(fs::read(folder.path().join("out")).expect("the file").len(), 99);
}

fn what_cannot_be_stored_or_printed_fails_the_command() {
    let home = temp();
    succeed(home.path(), &["run", "--session", "a", "-e", "const kept = 1"]);
    let big = "const big = Array.from({ length: 1e5 }, (_, n) => 's' + n)";
    for (script, says) in [
        (r#"trap '' XFSZ; ulimit -f 1000; "$0" run --session a -e "$1""#, "the last changes are lost"),
        (r#""$0" run -e 1 >/dev/full"#, "cannot write the output"),
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_cellar"), big]).env("CELLAR_HOME", home.path());
        let output = shell.output().expect("sh starts");
        let err = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && err.contains(says), "{err}");
    }
    assert_eq!(succeed(home.path(), &["run", "--session", "a", "-e", "kept + typeof big"]), "1undefined\n");
}

fn a_repair_is_reported_by_a_command_that_runs_no_cell() {
    let home = temp();
    succeed(home.path(), &["run", "--session", "a", "-e", "const n = 1"]);
    let file = segments(home.path()).remove(0);
    let mut bytes = fs::read(&file).expect("a read");
    *bytes.last_mut().expect("a record") ^= 1;
    fs::write(file, bytes).expect("a write");
    let (_, _, err) = run(home.path(), &["session", "export", "a", "out"]);
    assert!(err.contains("PTC-R002"), "{err}");
}

fn a_child_does_not_inherit_an_ignored_signal() {
    let (home, script) = (temp(), format!("trap '' INT; exec '{}' serve", env!("CARGO_BIN_EXE_cellar")));
    let mut server = Server::spawn(Command::new("sh").args(["-c", &script]).env("CELLAR_HOME", home.path()));
    let code = "require('child_process').spawnSync('sh', ['-c', 'kill -INT $PPID $$']).signal";
    assert_eq!(server.value("s", code), "SIGINT");
}
