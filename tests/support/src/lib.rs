//! Test cases as data: cells that run in one session, with what each must give.
//!
//! The cases in `tests/cases/language` run natively on the guest and through `cellar serve`. The
//! others need the host. Tools: `echo` and `odd-name.v2` give back their argument, and `fail`
//! fails with its argument's `message`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use libtest_mimic::{Arguments, Failed, Trial, run};
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

pub const TOOLS: [&str; 3] = ["echo", "fail", "odd-name.v2"];

pub fn call_tool(name: &str, argument: Value) -> Result<Value, String> {
    if name == "fail" { Err(argument["message"].as_str().unwrap_or_default().to_owned()) } else { Ok(argument) }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    #[serde(default)]
    files: BTreeMap<String, String>,
    cells: Vec<Step>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Step {
    /// Such as `restart` or `undo`.
    Action(String),
    Cell(Box<Cell>),
}

/// A cell must succeed unless it has `error_has`.
#[derive(Deserialize)]
struct Cell {
    #[serde(default, deserialize_with = "even_null")]
    value: Option<Value>,
    text: Option<String>,
    #[serde(default)]
    text_has: Vec<String>,
    #[serde(default)]
    no_value: bool,
    logs: Option<Vec<String>>,
    #[serde(default)]
    logs_has: Vec<String>,
    error_has: Option<Vec<String>>,
    #[serde(default)]
    error_lacks: Vec<String>,
    kind: Option<String>,
    line: Option<u32>,
    column: Option<u32>,
    /// `code`, and any other parameter of `run`.
    #[serde(flatten)]
    params: Map<String, Value>,
}

fn even_null<'a, D: Deserializer<'a>>(input: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(input).map(Some)
}

/// One session under test.
pub trait Subject {
    /// Takes the parameters of `run`, and gives its result.
    fn run(&mut self, params: &Map<String, Value>) -> Value;

    fn act(&mut self, action: &str) {
        panic!("this subject cannot {action}");
    }
}

pub fn tests_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files: Vec<_> = folder.read_dir().expect("the folder exists").flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

/// A test for each case under `tests/cases/{topic}`. `start` is given its folder, and whether it has actions.
pub fn trials<S: Subject + 'static>(topic: &str, start: fn(&Path, bool) -> S) -> Vec<Trial> {
    let mut trials = Vec::new();
    for file in files_in(&tests_folder().join("cases").join(topic)) {
        let text = std::fs::read_to_string(&file).expect("the cases can be read");
        let cases: Vec<Case> =
            serde_saphyr::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        trials.extend(
            cases
                .into_iter()
                .map(|case| Trial::test(format!("{topic}/{stem}: {}", case.name), move || case.run(start))),
        );
    }
    trials
}

impl Case {
    fn run<S: Subject>(&self, start: fn(&Path, bool) -> S) -> Result<(), Failed> {
        let folder = tempfile::tempdir()?;
        let root = folder.path().canonicalize()?;
        for (name, text) in &self.files {
            std::fs::create_dir_all(root.join(name).parent().unwrap_or(&root))?;
            std::fs::write(root.join(name), text)?;
        }
        let mut subject = start(&root, self.cells.iter().any(|step| matches!(step, Step::Action(_))));
        for step in &self.cells {
            match step {
                Step::Action(action) => subject.act(action),
                Step::Cell(cell) => {
                    let result = subject.run(&cell.params);
                    let code = cell.params["code"].as_str().unwrap_or_default().trim_end();
                    cell.check(&result).map_err(|expected| format!("{code}\nexpected {expected}\ngot {result}"))?;
                }
            }
        }
        Ok(())
    }
}

impl Cell {
    fn check(&self, result: &Value) -> Result<(), String> {
        let error = &result["error"];
        let logs: Vec<_> = result["logs"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let has = |text: &str, parts: &[String]| parts.iter().all(|part| text.contains(&**part));
        let message = error["message"].as_str().unwrap_or_default();
        macro_rules! checks {
            ($($field:ident => $holds:expr,)*) => {
                $(if !$holds { return Err(format!("{}: {:?}", stringify!($field), self.$field)); })*
            };
        }
        checks! {
            error_has => result["ok"] == self.error_has.is_none() && self.error_has.as_ref().is_none_or(|parts| has(message, parts)),
            error_lacks => !self.error_lacks.iter().any(|part| message.contains(&**part)),
            kind => self.kind.as_ref().is_none_or(|kind| error["kind"] == **kind),
            line => self.line.is_none_or(|line| error["line"] == line),
            column => self.column.is_none_or(|column| error["column"] == column),
            value => self.value.is_none() || self.value.as_ref() == result.get("value"),
            text => self.text.as_ref().is_none_or(|text| result["text"] == **text),
            text_has => has(result["text"].as_str().unwrap_or_default(), &self.text_has),
            no_value => !self.no_value || result.get("value").or(result.get("text")).is_none(),
            logs => self.logs.as_ref().is_none_or(|expected| *expected == logs),
            logs_has => has(&logs.join("\n"), &self.logs_has),
        }
        Ok(())
    }
}
