//! A client of `cellar serve`.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use cellar_cases::{Subject, TOOLS, call_tool};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

/// Only so that a hang fails a test instead of the run.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn cellar(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cellar"));
    command.env("CELLAR_HOME", home).env_remove("CELLAR_ENGINE");
    command
}

pub fn temp() -> TempDir {
    tempfile::tempdir().expect("a temporary folder")
}

pub struct Server {
    pub child: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    last_id: u64,
}

impl Server {
    pub fn start(home: &Path) -> Self {
        Self::spawn(cellar(home).arg("serve"))
    }

    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("cellar starts");
        let (sender, messages) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
        let parse = |line: String| serde_json::from_str(&line).unwrap_or_else(|_| json!({ "not protocol": line }));
        std::thread::spawn(move || lines.map(parse).try_for_each(|message| sender.send(message)));
        Self { input: child.stdin.take(), child, messages, last_id: 0 }
    }

    pub fn send_line(&mut self, line: &[u8]) {
        let input = self.input.as_mut().expect("the input is open");
        // A server that was killed is noticed when its answer does not come.
        let _ = input.write_all(line).and_then(|()| input.write_all(b"\n"));
    }

    /// Sends a request, and gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send_line(
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }).to_string().as_bytes(),
        );
        self.last_id
    }

    /// `None` once the server has gone.
    pub fn try_receive(&mut self) -> Option<Value> {
        self.messages
            .recv_timeout(PATIENCE)
            .inspect_err(|error| assert_ne!(*error, mpsc::RecvTimeoutError::Timeout))
            .ok()
    }

    pub fn receive(&mut self) -> Value {
        self.try_receive().expect("the server answers")
    }

    pub fn answer_tool(&mut self, call: &Value) {
        let answer = match call_tool(call["params"]["name"].as_str().expect("a name"), call["params"]["args"].clone()) {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": call["id"], "result": result }),
            Err(message) => json!({ "jsonrpc": "2.0", "id": call["id"], "error": { "code": 1, "message": message } }),
        };
        self.send_line(answer.to_string().as_bytes());
    }

    /// The whole response. Tool calls are answered on the way.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send(method, params);
        loop {
            let message = self.receive();
            if message["method"] != "tool" {
                assert_eq!(message["id"], id, "{message}");
                return message;
            }
            self.answer_tool(&message);
        }
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(response["error"].is_null(), "{response}");
        response["result"].take()
    }

    pub fn run(&mut self, session: &str, code: &str) -> Value {
        self.call("run", json!({ "session": session, "code": code }))
    }

    /// The value of a cell that must succeed.
    pub fn value(&mut self, session: &str, code: &str) -> Value {
        let mut result = self.run(session, code);
        assert_eq!(result["ok"], true, "{code}: {result}");
        result["value"].take()
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }
}

/// Dropping a server is `kill -9`.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The subject of the cases that are written as data.
pub struct Case {
    server: Server,
    home: TempDir,
    folder: PathBuf,
    session: String,
    /// A case that never needs the disk saves copying the engine to it.
    is_stored: bool,
}

impl Case {
    pub fn start(folder: &Path, has_actions: bool) -> Self {
        let home = temp();
        Self {
            server: Server::start(home.path()),
            home,
            folder: folder.to_owned(),
            session: "main".to_owned(),
            is_stored: has_actions,
        }
    }

    fn restart(&mut self) {
        self.server = Server::start(self.home.path());
    }
}

impl Subject for Case {
    fn run(&mut self, params: &Map<String, Value>) -> Value {
        let tools = TOOLS.map(|name| json!({ "name": name }));
        let mut request =
            json!({ "session": self.session, "cwd": self.folder, "tools": tools, "store": self.is_stored });
        request.as_object_mut().expect("an object").extend(params.clone());
        self.server.call("run", request)
    }

    fn act(&mut self, action: &str) {
        let (old, new) = (self.session.clone(), format!("{}+", self.session));
        match action {
            "restart" => self.restart(),
            "pause" => std::thread::sleep(Duration::from_millis(300)),
            "undo" => drop(self.server.call("undo", json!({ "session": old }))),
            "close" => drop(self.server.call("close", json!({ "session": old }))),
            "fork" => {
                self.server.call("fork", json!({ "session": old, "to": new }));
                self.server.call("delete", json!({ "session": old }));
                self.session = new;
            }
            "export and import" => {
                self.restart();
                for args in [["export", &old], ["import", &new]] {
                    let output = cellar(self.home.path())
                        .arg("session")
                        .args(args)
                        .arg("snapshot")
                        .current_dir(&self.folder)
                        .output();
                    let output = output.expect("cellar starts");
                    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
                    // For the case to read.
                    std::fs::write(self.folder.join(format!("{}.log", args[0])), output.stderr).expect("a log");
                }
                self.session = new;
            }
            _ => panic!("unknown action {action}"),
        }
    }
}
