//! What the editor is asked, and what it answers. docs/editor.md describes the fields.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Access, guest};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum EditStep {
    /// Show the file, or some of its lines
    #[default]
    Read,
    /// Check the syntax, and write nothing
    Validate,
    /// Replace the content, if its syntax is right
    Write,
    /// Replace literal text, if the syntax stays right
    Patch,
    /// Undo the last write or patch
    Revert,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct EditRequest {
    #[serde(default)]
    pub step: EditStep,
    pub path: String,
    pub content: Option<String>,
    pub find: Option<String>,
    pub replace: Option<String>,
    #[serde(default)]
    pub all: bool,
    #[serde(default)]
    pub force: bool,
    pub from_line: Option<NonZeroUsize>,
    pub to_line: Option<NonZeroUsize>,
    /// The `version` that the file must still have.
    pub version: Option<String>,
    /// Who is editing. A write is refused if the file has changed since this reader saw it.
    pub reader: Option<String>,
    pub cwd: Option<PathBuf>,
    #[serde(default)]
    pub access: Access,
}

impl EditRequest {
    /// Refuses what would succeed and do something else than was meant.
    pub(super) fn check(&self) -> crate::Result<()> {
        let has_text = [&self.content, &self.find].into_iter().flatten().any(|text| !text.is_empty());
        let mistake = match &*self.path {
            "" => "`path` is empty",
            path if ["~/", "~\\", "file:/"].iter().any(|start| path.starts_with(start)) => {
                "`path` must be a plain path: `~` and URLs are not expanded"
            }
            _ if self.step == EditStep::Read && has_text => {
                "`read` takes no `content` or `find`: set `step` to validate, write or patch"
            }
            _ => return Ok(()),
        };
        Err(crate::Error::Invalid(mistake.to_owned()))
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Fault {
    pub line: u32,
    pub column: u32,
    pub message: String,
    pub frame: String,
    pub old: bool,
}

impl From<guest::Fault> for Fault {
    fn from(guest::Fault { line, column, message, frame, old }: guest::Fault) -> Self {
        Self { line, column, message, frame, old }
    }
}

macro_rules! outcome {
    ($($name:ident: $type:ty),* $(,)?) => {
        /// Each step fills in its own fields.
        #[derive(Debug, Clone, Default, Serialize)]
        pub struct EditOutcome {
            pub file: String,
            pub message: String,
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<$type>,)*
        }
    };
}

outcome! {
    ok: bool,
    kind: String,
    errors: Vec<Fault>,
    notes: Vec<String>,
    written: bool,
    forced: bool,
    replaced: u32,
    size: usize,
    lines: usize,
    chars: usize,
    mtime: String,
    version: String,
    backup: String,
    from: String,
    content: String,
}
