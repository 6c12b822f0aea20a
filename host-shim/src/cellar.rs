//! The entry point: a data folder and the engines loaded from it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use cellar_heap::Tracking;
use parking_lot::Mutex;

use crate::engine::{Engine, EngineFiles};
use crate::globals::Shelf;
use crate::store::{Store, make_folder, open_or_make};
use crate::{Editor, Error, Globals, Result, Session, SessionInfo};

/// Opens sessions. It is cheap to clone.
#[derive(Clone)]
pub struct Cellar(pub(crate) Arc<Shared>);

/// Empty until the engine is loaded.
type EngineSlot = Arc<Mutex<Option<Arc<Engine>>>>;

pub(crate) struct Shared {
    pub store: Store,
    pub shelf: Shelf,
    /// The engine that new sessions get.
    pub newest: EngineFiles,
    pub idle_time: Duration,
    pub tracking: Tracking,
    engines: Mutex<HashMap<String, EngineSlot>>,
}

#[derive(Default)]
pub struct Builder {
    home: Option<PathBuf>,
    engine: Option<PathBuf>,
    idle_time: Option<Duration>,
}

impl Builder {
    /// The data folder. The default is `CELLAR_HOME`, or else `cellar` in the user's data folder.
    pub fn home(self, folder: impl Into<PathBuf>) -> Self {
        Self { home: Some(folder.into()), ..self }
    }

    /// Gives new sessions another build of the engine: a folder as `cargo xtask engine` makes it,
    /// whose code is trusted and whose files are not overwritten while in use. The default is `CELLAR_ENGINE`, or else the one built in.
    pub fn engine(self, folder: impl Into<PathBuf>) -> Self {
        Self { engine: Some(folder.into()), ..self }
    }

    /// How long a stored session with no live handle stays in memory. The default is five minutes.
    pub fn idle_time(self, time: Duration) -> Self {
        Self { idle_time: Some(time), ..self }
    }

    pub fn build(self) -> Result<Cellar> {
        let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home =
            self.home.or_else(|| variable("CELLAR_HOME")).or_else(|| Some(dirs::data_local_dir()?.join("cellar")));
        // No shell expands it in an MCP client's settings.
        let expand = |home: PathBuf| {
            home.strip_prefix("~").map_or(Some(home.clone()), |rest| Some(dirs::home_dir()?.join(rest)))
        };
        let home = home.and_then(expand).and_then(|home| std::path::absolute(home).ok());
        let home = home.ok_or_else(|| Error::Invalid("there is no data folder: set CELLAR_HOME".to_owned()))?;
        let newest = match self.engine.or_else(|| variable("CELLAR_ENGINE")) {
            Some(folder) => EngineFiles::open(&folder)?,
            None => EngineFiles::built_in(),
        };
        let compares = variable("CELLAR_TRACKING").is_some_and(|name| name == *"compare");
        Ok(Cellar(Arc::new(Shared {
            shelf: Shelf::new(&home),
            store: Store::new(home),
            newest,
            idle_time: self.idle_time.unwrap_or(Duration::from_secs(300)),
            tracking: if compares { Tracking::Compare } else { Tracking::Protect },
            engines: Mutex::default(),
        })))
    }
}

impl Cellar {
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// A stored session, which its first cell makes if it is new. While it is loaded, no other
    /// handle or process can use it.
    pub fn session(&self, name: impl Into<String>) -> Session {
        Session::new(self.clone(), Some(name.into()))
    }

    /// A session that lives in memory, as long as its handle.
    pub fn scratch_session(&self) -> Session {
        Session::new(self.clone(), None)
    }

    pub fn editor(&self) -> Editor {
        Editor::new(self)
    }

    pub fn globals(&self) -> Globals {
        Globals::new(self)
    }

    /// An owner-only file for what is typed at a terminal. This makes it if it is not there.
    pub fn history_file(&self) -> std::io::Result<PathBuf> {
        let path = self.0.store.home().join("history");
        make_folder(self.0.store.home()).and_then(|()| open_or_make(&path)).map(|_| path)
    }

    pub fn has_session(&self, name: &str) -> bool {
        self.0.store.exists(name)
    }

    /// Every stored session, by name.
    pub fn sessions(&self) -> Result<Vec<SessionInfo>> {
        self.0.store.list().map_err(|error| Error::storage("*", error))
    }
}

impl Shared {
    /// Loads an engine once. Compiling an old one holds up only the sessions that need it.
    pub fn engine(&self, id: &str) -> Result<Arc<Engine>> {
        let slot = self.engines.lock().entry(id.to_owned()).or_default().clone();
        let mut slot = slot.lock();
        if let Some(engine) = &*slot {
            return Ok(engine.clone());
        }
        let folder = self.store.engine_folder(id);
        let files = if id == self.newest.id { self.newest.clone() } else { EngineFiles::open(&folder)? };
        if files.id != id {
            return Err(Error::Refused(format!("the engine in {} is damaged", folder.display())));
        }
        Ok(slot.insert(Arc::new(Engine::load(&files, &self.store)?)).clone())
    }
}
