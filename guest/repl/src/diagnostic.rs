//! The layout of errors and warnings. docs/cells.md shows it.

use std::fmt::Write;

use boa_engine::object::Internals;
use boa_engine::{Context, JsValue};
use cellar_abi::run_code::{self, CellState, Failure, FailureKind};
use cellar_abi::{Channel, host};
use cellar_syntax::Lines;

use crate::{inspect, js, origin};

const MAX_MESSAGE_CHARS: usize = 16_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Code {
    Syntax,
    RefusedModule,
    NameConflict,
    Exception,
    Stopped,
    Output,
}

impl Code {
    fn name(self) -> &'static str {
        match self {
            Self::Syntax => "PTC-C001",
            Self::RefusedModule => "PTC-C002",
            Self::NameConflict => "PTC-N001",
            Self::Exception => "PTC-X001",
            Self::Stopped => "PTC-X002",
            Self::Output => "PTC-O001",
        }
    }
}

pub struct Diagnostic {
    pub code: Code,
    pub kind: FailureKind,
    pub state: CellState,
    pub phase: &'static str,
    pub message: String,
    /// A place in the cell's source.
    pub offset: Option<u32>,
    /// Labelled lines, such as the cause.
    pub notes: Vec<(&'static str, String)>,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>, offset: Option<u32>) -> Self {
        let (phase, state) = match code {
            Code::Syntax => ("parse", CellState::Unchanged),
            Code::RefusedModule | Code::NameConflict => ("preflight", CellState::Unchanged),
            Code::Exception | Code::Stopped | Code::Output => ("execute", CellState::PartiallyApplied),
        };
        let kind = if code == Code::Output { FailureKind::InvalidOutput } else { FailureKind::Exception };
        Self { code, kind, state, phase, message: message.into(), offset, notes: Vec::new(), help: None }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn render(self, source: &str) -> Failure {
        let mut message = format!("error[{}]: {}", self.code.name(), js::shorten(&self.message, MAX_MESSAGE_CHARS));
        let position = self.offset.map(|offset| {
            let lines = Lines::of(source);
            let at = lines.position(source, offset);
            let _ = write!(message, "\n --> current:{}:{}\n{}", at.line, at.column, lines.frame(source, at));
            run_code::Position { line: at.line, column: at.column }
        });
        let state = match self.state {
            CellState::Unchanged => "unchanged",
            CellState::PartiallyApplied => "partially-applied",
            CellState::RolledBack => "rolled-back",
        };
        let _ = write!(message, "\nphase: {}\nstate: {state}", self.phase);
        for (label, text) in self.notes.into_iter().chain(self.help.map(|help| ("help", help))) {
            let _ = write!(message, "\n{label}: {text}");
        }
        Failure { code: self.code.name().to_owned(), kind: self.kind, state: self.state, message, position }
    }
}

/// The cause of a failure, on one line.
pub fn headline(failure: &Failure) -> &str {
    let first_line = failure.message.lines().next().unwrap_or_default();
    first_line.split_once("]: ").map_or(first_line, |(_, reason)| reason)
}

pub fn warn(message: &str) {
    host().print(Channel::Stderr, format!("warning: {}\n", js::shorten(message, MAX_MESSAGE_CHARS)).as_bytes());
}

/// `Name: message` for an error, and any other value as `inspect` shows it. Runs no user code.
pub fn describe_thrown(thrown: &JsValue, context: &mut Context) -> String {
    let is_error = |object: &boa_engine::JsObject| {
        matches!(object.internals(), Internals::Error) || inspect::inherits_from_error(object, context)
    };
    let Some(error) = thrown.as_object().filter(is_error) else { return inspect::inert(thrown, context) };
    // A `DOMException` keeps its name and message behind getters.
    let mut field = |name| {
        js::peek_through(origin::is_from_the_library, &error, &js::key(name), context)
            .as_string()
            .map(|text| js::text(&text))
    };
    let (name, message, code) = (field("name"), field("message").unwrap_or_default(), field("code"));
    // A subclass that sets no name is still best known by its own.
    let name = name
        .filter(|name| name != "Error")
        .or_else(|| inspect::class_name(&error))
        .unwrap_or_else(|| "Error".to_owned());
    let code = code.filter(|code| !message.contains(&**code)).map_or_else(String::new, |code| format!(" [{code}]"));
    if message.is_empty() { format!("{name}{code}") } else { format!("{name}{code}: {message}") }
}

/// Names in a list that stays short.
pub fn name_list(names: &[String]) -> String {
    const MAX_NAMES: usize = 30;
    let more = names.len().checked_sub(MAX_NAMES).filter(|&more| more > 0);
    names[..names.len().min(MAX_NAMES)].join(", ") + &more.map_or_else(String::new, |more| format!(" and {more} more"))
}
