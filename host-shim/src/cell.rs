//! What a caller asks of a cell, and what comes back.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::guest::{self, Channel};
use crate::{Error, GlobalChoice, Presentation, Result, Tools};

const MAX_SOURCE_BYTES: usize = 16 << 20;
const MAX_LABEL_BYTES: usize = 1024;

/// What a cell may do besides computing and calling tools.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    /// Nothing else.
    Isolated,
    /// Also read files, use the network and start confined processes.
    ReadOnly,
    /// Also write under the workspace and the temp folder.
    #[default]
    WorkspaceWrite,
    /// Anything that the user can.
    DangerFullAccess,
}

/// What happens when a cell declares a name that exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum BindingUpdates {
    /// The variable takes the new value.
    #[default]
    Stateful,
    /// The cell is refused.
    Protected,
}

/// docs/limits.md says what each of these covers.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub wall_time: Duration,
    /// Time spent running. Blocking calls count, and awaiting does not.
    pub compute_time: Duration,
    /// More than 4,096 counts as that much.
    pub memory_mb: u32,
    /// How deeply `code.run` may nest.
    pub nesting: u32,
    pub output_bytes: usize,
    pub value_nodes: u64,
    pub value_edges: u64,
    pub value_array_length: u64,
    pub value_bigint_digits: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            wall_time: Duration::from_secs(600),
            compute_time: Duration::from_secs(60),
            memory_mb: 1024,
            nesting: 8,
            output_bytes: 64 << 20,
            value_nodes: 100_000,
            value_edges: 1_000_000,
            value_array_length: 1_000_000,
            value_bigint_digits: 100_000,
        }
    }
}

impl Limits {
    /// One limit on time, however it is spent.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { wall_time: timeout, compute_time: timeout, ..self }
    }
}

/// Receives output as it is printed. It is UTF-8, unless the cell wrote other bytes.
pub type Printer = Arc<dyn Fn(Channel, &[u8]) + Send + Sync>;

/// The surroundings of a cell. They also hold for timers that fire before the next cell.
#[derive(Clone, Default)]
pub struct Options {
    /// The session's folder and workspace. The default is the process's folder.
    pub cwd: Option<PathBuf>,
    pub access: Access,
    pub binding_updates: BindingUpdates,
    pub limits: Limits,
    pub tools: Option<Arc<dyn Tools>>,
    /// Takes output in place of [`CellResult::logs`], with no limit on its size.
    pub printer: Option<Printer>,
    /// The default is [`Presentation::Whole`].
    pub presentation: Option<Presentation>,
    pub globals: GlobalChoice,
    /// What follows the program's name in `process.argv`. If it is given, cells also read this process's input.
    pub command_line: Option<Vec<String>>,
    /// Ends this process, given a status, and nothing of the cell is stored. Without it, `process.exit` throws.
    pub exit: Option<fn(i32) -> !>,
}

#[derive(Clone)]
pub struct Cell {
    /// TypeScript.
    pub code: String,
    /// The file that the code came from. Imports resolve beside it.
    pub file: Option<PathBuf>,
    /// A name for the state after this cell, for [`Session::fork`](crate::Session::fork).
    pub label: Option<String>,
    /// Identifies the cell as the target of an edit. The default is one more than the last cell's.
    pub call_number: Option<u64>,
    /// It is the last cell again, changed, so a function that it corrects below its use is hoisted.
    pub is_edit: bool,
    /// Whether a session with a name is stored from now on, or kept only in memory. One that changes keeps its
    /// variables, loses its history, and replaces what was stored. `None` leaves it as it is: stored, unless it is loaded.
    pub store: Option<bool>,
    pub options: Options,
}

impl Cell {
    pub fn new(code: impl Into<String>) -> Self {
        Self {
            code: code.into(),
            file: None,
            label: None,
            call_number: None,
            is_edit: false,
            store: None,
            options: Options::default(),
        }
    }

    /// Checks the cell, and gives its folder as a real path.
    pub(crate) fn check(&self) -> Result<PathBuf> {
        if self.code.len() > MAX_SOURCE_BYTES {
            return Err(Error::Invalid(format!("the cell is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20)));
        }
        check_label(self.label.as_deref())?;
        real_folder(self.options.cwd.as_deref())
    }

    pub(crate) fn to_guest(&self) -> guest::Cell {
        let limits = &self.options.limits;
        guest::Cell {
            source: self.code.clone(),
            file: self.file.as_ref().map(|file| file.to_string_lossy().into_owned()),
            call_number: self.call_number,
            is_edit: self.is_edit,
            binding_updates: match self.options.binding_updates {
                BindingUpdates::Stateful => guest::BindingUpdates::Stateful,
                BindingUpdates::Protected => guest::BindingUpdates::Protected,
            },
            value_limits: guest::ValueLimits {
                nodes: limits.value_nodes,
                edges: limits.value_edges,
                array_length: limits.value_array_length,
                bigint_digits: limits.value_bigint_digits,
            },
            presentation: self.options.presentation.unwrap_or(Presentation::Whole),
        }
    }
}

/// Serializes as docs/protocol.md shows.
#[derive(Debug, Clone, Default, Serialize)]
pub struct CellResult {
    pub ok: bool,
    /// The result, if it is plain JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Box<RawValue>>,
    /// Any other result, as Node's `inspect` shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    pub logs: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<CellError>,
}

impl CellResult {
    /// What to show a model for an [`Error::Edit`].
    pub fn rejected_edit(reason: &str) -> Self {
        let message = format!("error[PTC-E001]: the edit was rejected: {reason}\nphase: preflight\nstate: unchanged");
        let error =
            CellError { code: "PTC-E001".to_owned(), kind: ErrorKind::Exception, message, line: None, column: None };
        Self { error: Some(error), ..Self::default() }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct CellError {
    /// Such as `PTC-X001`.
    pub code: String,
    pub kind: ErrorKind,
    /// The whole diagnostic.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    Exception,
    Timeout,
    Abort,
    /// The engine trapped or ran out of memory. Earlier state is intact.
    WorkerExit,
    InvalidOutput,
}

impl From<guest::Failure> for CellError {
    fn from(failure: guest::Failure) -> Self {
        Self {
            code: failure.code,
            kind: match failure.kind {
                guest::FailureKind::Exception => ErrorKind::Exception,
                guest::FailureKind::Timeout => ErrorKind::Timeout,
                guest::FailureKind::Abort => ErrorKind::Abort,
                guest::FailureKind::WorkerExit => ErrorKind::WorkerExit,
                guest::FailureKind::InvalidOutput => ErrorKind::InvalidOutput,
            },
            message: failure.message,
            line: failure.position.map(|position| position.line),
            column: failure.position.map(|position| position.column),
        }
    }
}

pub(crate) fn check_label(label: Option<&str>) -> Result<()> {
    if label.is_some_and(|label| label.len() > MAX_LABEL_BYTES) {
        return Err(Error::Invalid(format!("the label is longer than the limit of {MAX_LABEL_BYTES} bytes")));
    }
    Ok(())
}

/// The real path of a working folder, by default the process's own.
pub(crate) fn real_folder(cwd: Option<&std::path::Path>) -> Result<PathBuf> {
    let cwd = cwd.unwrap_or(".".as_ref());
    // Only a folder has a `.` in it, which saves a second look at the disk.
    dunce::canonicalize(cwd.join(".")).map_err(|_| Error::NoFolder(cwd.to_owned()))
}
