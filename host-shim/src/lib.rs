//! A persistent TypeScript REPL for agents.
//!
//! A [`Cellar`] is a data folder, and opens [`Session`]s. A session runs [`Cell`]s, whose [`Options`]
//! give them [`Tools`], [`Limits`] and an [`Access`] mode. Each request is a [`Pending`]: wait for it,
//! or give it a callback. [`Editor`] and [`Globals`] need no session.
//!
//! ```
//! use cellar::{Cell, Cellar};
//!
//! # let folder = tempfile::tempdir()?;
//! let cellar = Cellar::builder().home(folder.path()).build()?;
//! cellar.session("notes").run(Cell::new("let count = 0; const next = () => ++count; next()")).wait()?;
//!
//! // The first handle is gone, and so is its instance. The closure comes back from disk.
//! let result = cellar.session("notes").run(Cell::new("next()")).wait()?;
//! assert_eq!(result.value.map(|json| json.to_string()).as_deref(), Some("2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod cellar;
mod editor;
mod engine;
mod error;
mod globals;
mod guest;
mod host;
mod reaper;
mod session;
mod store;
mod tools;

pub use cell::{Access, BindingUpdates, Cell, CellError, CellResult, ErrorKind, Limits, Options, Printer};
pub use cellar::{Builder, Cellar};
pub use editor::{EditOutcome, EditRequest, EditStep, Editor, Fault};
pub use error::{Error, Result};
pub use globals::{
    Global, GlobalChoice, GlobalContext, GlobalProblem, GlobalReport, GlobalSave, GlobalScope, Globals, ModelContext,
    ReviewedGlobal,
};
pub use guest::{
    Binding, BindingKind, CellEdits, Channel, Child, LiteralEdit, Omission, Page, Position, Presentation, RegexEdit,
    Snapshot, Summary, Token, TokenKind,
};
pub use session::{CheckpointAction, History, PastCell, Pending, Session};
pub use store::SessionInfo;
pub use tools::{DRAFT_TOOL, Reply, Tool, Toolbox, Tools};
