use std::io;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

/// A request that could not be carried out. A cell that ran and failed is not one of these: see
/// [`CellResult::error`](crate::CellResult::error).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("there is no session named {0:?}")]
    NoSuchSession(String),
    #[error("there is no global binding with the id {0:?}")]
    NoSuchGlobal(String),
    #[error("a session named {0:?} already exists")]
    AlreadyExists(String),
    #[error("the session {0:?} is open in another process")]
    InUse(String),
    #[error("the session {session:?} could not be read or stored: {source}")]
    Storage { session: String, source: io::Error },
    #[error("{} is not a folder", .0.display())]
    NoFolder(PathBuf),
    /// An argument is wrong or past a limit. Nothing has changed.
    #[error("{0}")]
    Invalid(String),
    /// The request does not fit the session's state. Nothing has changed.
    #[error("{0}")]
    Refused(String),
    /// Edits do not apply to their cell. Nothing has run.
    #[error("{0}")]
    Edit(String),
    #[error("the engine failed: {0:#}")]
    Engine(wasmtime::Error),
}

impl Error {
    pub(crate) fn storage(session: &str, source: io::Error) -> Self {
        match source.kind() {
            io::ErrorKind::OutOfMemory => Self::Refused(format!(
                "{source}: a session reserves 9 GB of address space, which `ulimit -v` may forbid"
            )),
            _ => Self::Storage { session: session.to_owned(), source },
        }
    }
}

impl From<wasmtime::Error> for Error {
    fn from(error: wasmtime::Error) -> Self {
        Self::Engine(error)
    }
}
