//! The functions that an embedder offers to cells.

use serde::Deserialize;
use serde_json::value::RawValue;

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

pub trait Tools: Send + Sync {
    fn list(&self) -> &[Tool];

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
