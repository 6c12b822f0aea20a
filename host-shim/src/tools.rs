//! The functions that an embedder offers to cells.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

/// How a tool presents itself to a cell.
#[derive(Debug, Clone, Deserialize)]
pub struct Tool {
    pub name: String,
    #[serde(default)]
    pub description: Option<String>,
    /// A JSON Schema for its argument.
    #[serde(default)]
    pub parameters: Option<Box<RawValue>>,
    /// A JSON Schema for its value.
    #[serde(default)]
    pub returns: Option<Box<RawValue>>,
}

/// The name under which `code.submitBindingDraft` reaches [`Tools::call`].
pub const DRAFT_TOOL: &str = "code.submitBindingDraft";

/// What a cell sees on `tools`. [`Toolbox`] makes one of plain functions.
pub trait Tools: Send + Sync {
    fn list(&self) -> &[Tool];

    /// Whether [`DRAFT_TOOL`] may be called, though it is not listed.
    fn accepts_drafts(&self) -> bool {
        false
    }

    /// Starts a call of a listed tool. It runs on the session's thread, so it must not block: calls
    /// overlap, and `reply` can be sent from anywhere, at any time.
    fn call(&self, name: &str, arguments: &RawValue, reply: Reply);
}

type Answer = Result<Box<RawValue>, String>;

/// Ends one tool call. Dropping it fails the call.
pub struct Reply(Option<Box<dyn FnOnce(Answer) + Send>>);

impl Reply {
    pub(crate) fn new(deliver: impl FnOnce(Answer) + Send + 'static) -> Self {
        Self(Some(Box::new(deliver)))
    }

    /// An error becomes the message of a `ToolCallError`.
    pub fn send(mut self, answer: Answer) {
        if let Some(deliver) = self.0.take() {
            deliver(answer);
        }
    }
}

impl Drop for Reply {
    fn drop(&mut self) {
        if let Some(deliver) = self.0.take() {
            deliver(Err("the host gave no answer".to_owned()));
        }
    }
}

type Body = Arc<dyn Fn(&str) -> Answer + Send + Sync>;

/// Tools that are Rust functions. Each call has a thread of its own, so a function may block.
#[derive(Default)]
pub struct Toolbox {
    tools: Vec<Tool>,
    bodies: Vec<Body>,
}

impl Toolbox {
    /// Adds a tool. An error, also an argument that does not fit `A`, is a `ToolCallError` in the cell.
    pub fn with<A: DeserializeOwned, R: Serialize>(
        mut self,
        name: &str,
        description: &str,
        body: impl Fn(A) -> Result<R, String> + Send + Sync + 'static,
    ) -> Self {
        let (name, description) = (name.to_owned(), Some(description.to_owned()));
        self.tools.push(Tool { name, description, parameters: None, returns: None });
        self.bodies.push(Arc::new(move |json| {
            let argument = serde_json::from_str(json).map_err(|error| format!("the argument does not fit: {error}"))?;
            to_raw_value(&body(argument)?).map_err(|error| error.to_string())
        }));
        self
    }
}

impl Tools for Toolbox {
    fn list(&self) -> &[Tool] {
        &self.tools
    }

    fn call(&self, name: &str, arguments: &RawValue, reply: Reply) {
        let Some(index) = self.tools.iter().rposition(|tool| tool.name == name) else { return };
        let (body, arguments) = (self.bodies[index].clone(), arguments.to_owned());
        // If no thread starts, the reply is dropped, which fails the call.
        let _ = std::thread::Builder::new().spawn(move || reply.send(body(arguments.get())));
    }
}
