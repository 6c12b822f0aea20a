//! The file that holds the global bindings. docs/storage.md has its format.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::{Global, GlobalChoice};
use crate::guest::globals as wit;
use crate::store::{make_folder, sync_folder, take_lock};
use crate::{Error, Result};

const VERSION: u32 = 1;
/// Far above what the limits on entries allow.
const MAX_FILE_BYTES: u64 = 16 << 20;
/// File times can be this coarse, so a file read sooner after a write may change and keep its time.
const TIME_GRAIN: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Catalog {
    #[serde(default = "first_version")]
    version: u32,
    pub entries: Vec<Global>,
    /// The files of PTC Plus that have been imported.
    #[serde(default)]
    pub imported: Vec<PathBuf>,
}

fn first_version() -> u32 {
    1
}

/// When the file was changed, and its length.
type Stamp = (SystemTime, u64);

pub struct Shelf {
    folder: PathBuf,
    pub path: PathBuf,
    pub empty: Arc<Catalog>,
    /// What the file held when it had this time and size.
    last: Mutex<Option<(Stamp, Arc<Catalog>)>>,
}

/// A JSON file as an editor may have saved it. `None` if there is none.
pub fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let damaged = |reason: &dyn std::fmt::Display| {
        Error::Refused(format!(
            "the global bindings in {} cannot be read, and are left as they are: {reason}",
            path.display()
        ))
    };
    match path.metadata() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        Ok(file) if !file.is_file() || file.len() > MAX_FILE_BYTES => {
            return Err(damaged(&"it is too large, or not a file"));
        }
        _ => {}
    }
    let text = std::fs::read_to_string(path).map_err(|error| damaged(&error))?;
    let mut json = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}'));
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| damaged(&error))?;
    json.end().map(|()| Some(value)).map_err(|error| damaged(&error))
}

impl Shelf {
    pub fn new(home: &Path) -> Self {
        let (folder, empty) =
            (home.join("bindings"), Catalog { version: VERSION, entries: Vec::new(), imported: Vec::new() });
        Self { path: folder.join("bindings.json"), folder, empty: Arc::new(empty), last: Mutex::default() }
    }

    /// Each cell asks, so an unchanged file costs one look at the disk.
    pub fn read(&self) -> Result<Arc<Catalog>> {
        let stamp = match self.path.metadata() {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(self.empty.clone());
            }
            found => found.and_then(|file| Ok((file.modified()?, file.len()))).ok(),
        };
        if let Some((_, catalog)) = self.last.lock().as_ref().filter(|(known, _)| Some(*known) == stamp) {
            return Ok(catalog.clone());
        }
        let settled = stamp.filter(|(time, _)| time.elapsed().is_ok_and(|age| age > TIME_GRAIN));
        let catalog = self.load()?;
        *self.last.lock() = settled.map(|stamp| (stamp, catalog.clone()));
        Ok(catalog)
    }

    fn load(&self) -> Result<Arc<Catalog>> {
        let is_newer = |version: Option<u64>| version.is_some_and(|version| version > VERSION.into());
        match read_json::<Catalog>(&self.path) {
            Ok(None) => Ok(self.empty.clone()),
            Ok(Some(catalog)) if catalog.version == VERSION => Ok(Arc::new(catalog)),
            Err(error)
                if !is_newer(read_json(&self.path)?.and_then(|file: serde_json::Value| file["version"].as_u64())) =>
            {
                Err(error)
            }
            _ => Err(Error::Refused(format!("{} is from a newer version of Cellar", self.path.display()))),
        }
    }

    /// Reads, changes and writes the file, while no other process can.
    pub fn change<T>(&self, change: impl FnOnce(&mut Catalog) -> Result<T>) -> Result<T> {
        let failed = |error: io::Error| Error::Refused(format!("cannot write {}: {error}", self.path.display()));
        make_folder(&self.folder).map_err(failed)?;
        let _lock = take_lock(&self.folder.join("lock")).map_err(failed)?;
        let before = self.load()?;
        let mut after = Catalog::clone(&before);
        let outcome = change(&mut after)?;
        if after != *before {
            self.write(&after).map_err(failed)?;
        }
        Ok(outcome)
    }

    fn write(&self, catalog: &Catalog) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all((serde_json::to_string_pretty(catalog)? + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        sync_folder(&self.folder)
    }

    pub fn to_guest<'a>(&self, entries: impl IntoIterator<Item = &'a Global>) -> Vec<wit::Global> {
        entries.into_iter().map(|entry| entry.to_guest(&self.folder)).collect()
    }

    /// The entries that `choice` names, those that win a clash first.
    pub fn choose(&self, catalog: &Catalog, choice: &GlobalChoice) -> Vec<wit::Global> {
        let draft = choice.draft.as_deref().map(|draft| match catalog.find(&draft.id) {
            Some(saved) => Global { folder: draft.folder.clone().or_else(|| saved.folder.clone()), ..draft.clone() },
            None => Global { id: catalog.free_id(draft), ..draft.clone() },
        });
        let is_wanted = |entry: &&Global| {
            !choice.is_off
                && !choice.skip.contains(&entry.id)
                && draft.as_ref().is_none_or(|draft| draft.id != entry.id)
        };
        let (added, others): (Vec<_>, Vec<_>) =
            catalog.entries.iter().filter(is_wanted).partition(|entry| choice.add.contains(&entry.id));
        self.to_guest(draft.iter().chain(added).chain(others.into_iter().filter(|entry| entry.enabled)))
    }
}

impl Catalog {
    pub fn find(&self, id: &str) -> Option<&Global> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    /// The entry's id or else its name, with a number if that is taken.
    pub fn free_id(&self, entry: &Global) -> String {
        let named = if entry.name.is_empty() { "binding" } else { &entry.name };
        let stem: String = match entry.id.is_empty() {
            true => named.chars().take(56).map(|c| if c.is_whitespace() || c.is_control() { '-' } else { c }).collect(),
            false if self.find(&entry.id).is_none() => return entry.id.clone(),
            false => entry.id.chars().take(56).collect(),
        };
        let mut candidates = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
        candidates.find(|id| self.find(id).is_none()).unwrap_or_default()
    }
}
