//! Runs the language cases on the REPL built natively, which needs no WebAssembly build.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use cellar_abi::run_code::{self, BindingUpdates, Event, Step, ValueLimits};
use cellar_abi::{Channel, Datetime, Handle, Host, Metadata, OpenFlags, OsError, Platform, Target};
use cellar_cases::{Arguments, Subject};
use cellar_repl::Repl;
use serde_json::{Map, Value, json};

/// Real files, and time that passes only when nothing else is left to do.
#[derive(Default)]
struct TestHost {
    folder: PathBuf,
    logs: RefCell<Vec<String>>,
    last_handle: Cell<Handle>,
    now: Cell<u64>,
    timers: RefCell<BTreeSet<(u64, Handle, Option<u64>)>>,
    answers: RefCell<VecDeque<Event>>,
    files: RefCell<BTreeMap<Handle, std::fs::File>>,
}

fn os<T>(result: std::io::Result<T>) -> Result<T, OsError> {
    result.map_err(|_| OsError {
        code: "ENOENT".to_owned(),
        errno: -2,
        description: "no such file or directory".to_owned(),
    })
}

impl TestHost {
    fn new_handle(&self) -> Handle {
        self.last_handle.replace(self.last_handle.get() + 1)
    }

    fn next_event(&self) -> Event {
        self.answers.borrow_mut().pop_front().unwrap_or_else(|| {
            let mut timers = self.timers.borrow_mut();
            let (due, handle, period) = timers.pop_first().expect("the cell waits for something");
            self.now.set(due);
            timers.extend(period.map(|step| (due + step, handle, period)));
            Event::Timer(handle)
        })
    }
}

impl Host for TestHost {
    fn monotonic_nanoseconds(&self) -> u64 {
        self.now.get() * 1_000_000
    }

    fn wall_time(&self) -> Datetime {
        Datetime {
            seconds: 1_700_000_000 + self.now.get() / 1000,
            nanoseconds: (self.now.get() % 1000) as u32 * 1_000_000,
        }
    }

    fn random_bytes(&self, len: u64) -> Vec<u8> {
        let mut random = fastrand::Rng::with_seed(self.new_handle());
        (0..len).map(|_| random.u8(..)).collect()
    }

    fn print(&self, _: Channel, bytes: &[u8]) {
        let text = &*String::from_utf8_lossy(bytes);
        self.logs.borrow_mut().push(text.strip_suffix('\n').unwrap_or(text).to_owned());
    }

    fn platform(&self) -> Platform {
        Platform { os: "linux".to_owned(), arch: "x64".to_owned(), pid: 1 }
    }

    fn working_directory(&self) -> String {
        self.folder.to_string_lossy().into_owned()
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn command_line(&self) -> Option<Vec<String>> {
        None
    }

    fn may_exit(&self) -> bool {
        false
    }

    fn time_zone(&self) -> String {
        "UTC".to_owned()
    }

    fn start_timer(&self, delay: u32, repeat: bool) -> Handle {
        let handle = self.new_handle();
        self.timers.borrow_mut().insert((self.now.get() + u64::from(delay), handle, repeat.then_some(delay.into())));
        handle
    }

    fn release(&self, handle: Handle) {
        self.timers.borrow_mut().retain(|timer| timer.1 != handle);
    }

    fn tool_names(&self) -> Vec<String> {
        cellar_cases::TOOLS.map(str::to_owned).into()
    }

    fn accepts_drafts(&self) -> bool {
        false
    }

    fn call_tool(&self, name: &str, arguments: &str) -> Handle {
        let (handle, answer) =
            (self.new_handle(), cellar_cases::call_tool(name, serde_json::from_str(arguments).expect("JSON")));
        self.answers.borrow_mut().push_back(Event::ToolResult((handle, answer.map(|value| value.to_string()))));
        handle
    }

    fn open(&self, path: &str, _: OpenFlags, _: u32) -> Result<Handle, OsError> {
        let handle = self.new_handle();
        self.files.borrow_mut().insert(handle, os(std::fs::File::create(self.folder.join(path)))?);
        Ok(handle)
    }

    fn write(&self, file: Handle, bytes: &[u8], _: Option<u64>) -> Result<(), OsError> {
        os((&self.files.borrow()[&file]).write_all(bytes))
    }

    fn read_file(&self, path: &str, _: u64) -> Result<Vec<u8>, OsError> {
        os(std::fs::read(self.folder.join(path)))
    }

    fn real_path(&self, path: &str) -> Result<String, OsError> {
        Ok(os(self.folder.join(path).canonicalize())?.to_string_lossy().into_owned())
    }

    fn stat(&self, target: &Target) -> Result<Metadata, OsError> {
        let (Target::Path(path) | Target::Link(path)) = target else { panic!("this host has no `fstat`") };
        let found = os(self.folder.join(path).metadata())?;
        let (mode, size, time) = (if found.is_dir() { 0o040_000 } else { 0o100_000 }, found.len(), f64::INFINITY);
        let (dev, ino, nlink, uid, gid, rdev, blksize, blocks) = Default::default();
        let [accessed, modified, changed, created] = [time; 4];
        Ok(Metadata {
            dev,
            ino,
            mode,
            nlink,
            uid,
            gid,
            rdev,
            size,
            blksize,
            blocks,
            accessed,
            modified,
            changed,
            created,
        })
    }
}

struct Session {
    host: Rc<TestHost>,
    repl: Repl,
}

fn start(folder: &Path, _: bool) -> Session {
    let host = Rc::new(TestHost { folder: folder.to_owned(), ..TestHost::default() });
    cellar_abi::install(host.clone());
    let library = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../target/library.json"));
    let library: BTreeMap<_, _> =
        serde_json::from_slice(&library.expect("`cargo xtask test` built the library")).expect("JSON");
    let mut repl = Repl::new(library.into_iter().collect()).expect("the library loads");
    repl.attach(&[]);
    Session { host, repl }
}

impl Subject for Session {
    fn run(&mut self, params: &Map<String, Value>) -> Value {
        let is_protected = params.get("bindingUpdates").is_some_and(|mode| mode == "protected");
        let mut step = self.repl.start(run_code::Cell {
            source: params["code"].as_str().expect("code").to_owned(),
            file: None,
            call_number: None,
            is_edit: false,
            binding_updates: if is_protected { BindingUpdates::Protected } else { BindingUpdates::Stateful },
            value_limits: ValueLimits {
                nodes: 100_000,
                edges: 1_000_000,
                array_length: 1_000_000,
                bigint_digits: 100_000,
            },
            presentation: run_code::Presentation::Whole,
        });
        let mut result = loop {
            match step {
                Step::Waiting => step = self.repl.deliver(self.host.next_event()),
                Step::Done(Ok(run_code::Value::None)) => break json!({ "ok": true }),
                Step::Done(Ok(run_code::Value::Text(text))) => break json!({ "ok": true, "text": text }),
                Step::Done(Ok(run_code::Value::Json(text))) => {
                    break json!({ "ok": true, "value": text.parse::<Value>().expect("JSON") });
                }
                Step::Done(Err(failure)) => {
                    let (line, column) = failure.position.map(|at| (at.line, at.column)).unzip();
                    break json!({ "ok": false, "error": { "message": failure.message, "line": line, "column": column } });
                }
            }
        };
        result["logs"] = self.host.logs.take().into();
        result
    }
}

fn main() {
    cellar_cases::run(&Arguments::from_args(), cellar_cases::trials("language", start)).exit();
}
