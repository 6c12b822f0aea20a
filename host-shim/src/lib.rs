//! A persistent TypeScript REPL for agents.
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
mod guest;
mod host;
mod session;
mod store;
mod tools;

pub use cell::{Access, BindingUpdates, Cell, CellError, CellResult, ErrorKind, Limits, Options, Printer};
pub use cellar::{Builder, Cellar};
pub use editor::{EditOutcome, EditRequest, EditStep, Editor, Fault};
pub use error::{Error, Result};
pub use guest::{Binding, BindingKind, CellEdits, Channel, LiteralEdit, Omission, Position, RegexEdit, Snapshot};
pub use session::{Pending, Session};
pub use store::SessionInfo;
pub use tools::{Reply, Tool, Tools};
