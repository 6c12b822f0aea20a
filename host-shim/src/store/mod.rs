//! The data folder: stored sessions, and the engines that they run on.

mod compact;
mod disk;
mod log;
mod private;
mod record;
mod segment;
mod temp_folder;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use self::disk::Folder;
use self::log::Retention;
pub use self::log::{Loader, Log, Step};
pub use self::private::{make_folder, open_or_make, options as private_options, sync_folder, take_lock, write_durably};
pub use self::record::{CellNote, StateId};
pub use self::temp_folder::TempFolder;
use crate::engine::EngineFiles;
use crate::{Error, Result};

const MANIFEST: &str = "session";
const MANIFEST_MAGIC: &[u8] = b"CLS\x01";
/// Long enough for a short `cellar run` on the same session to finish.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub name: String,
    /// The hash of the engine whose memory the records change.
    pub engine: String,
    /// Makes the name of the session's temp folder unguessable.
    pub token: u64,
    /// Those of the sessions that it was forked from, since a variable may hold a path in their folders.
    inherited: Vec<u64>,
}

impl Manifest {
    fn tokens(&self) -> impl Iterator<Item = u64> {
        self.inherited.iter().copied().chain([self.token])
    }
}

/// A stored session, as `cellar session list` shows it.
#[derive(Debug, Clone)]
pub struct SessionInfo {
    pub name: String,
    /// How many cells made the present state.
    pub cells: u64,
    /// On disk, counting what it shares with forks.
    pub bytes: u64,
    pub modified: SystemTime,
}

/// A stored session that this process has to itself.
pub struct Claim {
    pub manifest: Manifest,
    folder: PathBuf,
    _lock: File,
}

#[derive(Debug, Clone)]
pub struct Store {
    home: PathBuf,
}

/// The history of a session that is not stored.
pub fn memory_log() -> io::Result<Log> {
    let retention = Retention { bytes: 32 << 20, labelled_steps: 50, segment_bytes: 512 << 10, ..Retention::DEFAULT };
    Ok(Log::open(Arc::new(disk::Memory::default()), retention)?.0)
}

impl Claim {
    pub fn open_log(&self) -> io::Result<(Log, Option<String>)> {
        Log::open(Arc::new(Folder(self.folder.clone())), Retention::DEFAULT)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Store {
    pub fn new(home: PathBuf) -> Self {
        Self { home }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn engine_folder(&self, id: &str) -> PathBuf {
        self.home.join("engines").join(id)
    }

    /// Any name gives a short, plain file name that differs from every other's in more than case.
    fn session_folder(&self, name: &str) -> PathBuf {
        let hint: String = name.chars().filter(char::is_ascii_alphanumeric).take(24).collect();
        let hash = xxhash_rust::xxh3::xxh3_128(name.as_bytes());
        self.home.join("sessions").join(format!("s{}-{hash:032x}", hint.to_ascii_lowercase()))
    }

    /// Keeps other processes from adding or removing sessions and engines.
    fn lock_catalog(&self) -> io::Result<File> {
        ["sessions", "engines"].iter().try_for_each(|part| make_folder(&self.home.join(part)))?;
        let lock = take_lock(&self.home.join("lock"))?;
        // Under the lock, anything here was left by a process that died.
        remove_folder(&self.staging())?;
        Ok(lock)
    }

    fn staging(&self) -> PathBuf {
        self.home.join("staging")
    }

    /// Fills a folder out of sight, and then gives it its name.
    fn publish(&self, folder: &Path, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let staging = self.staging();
        make_folder(&staging)?;
        let filled =
            fill(&staging).and_then(|()| private::sync_folder(&staging)).and_then(|()| fs::rename(&staging, folder));
        filled.inspect_err(|_| drop(remove_folder(&staging)))?;
        folder.parent().map_or(Ok(()), private::sync_folder)
    }

    fn publish_session(&self, manifest: &Manifest, fill: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
        let mut bytes = postcard::to_extend(manifest, MANIFEST_MAGIC.to_vec()).map_err(io::Error::other)?;
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        self.publish(&self.session_folder(&manifest.name), |folder| {
            write_durably(&folder.join(MANIFEST), &bytes)?;
            fill(folder)
        })
    }

    fn publish_engine(&self, engine: &EngineFiles) -> io::Result<()> {
        if self.engine_folder(&engine.id).exists() {
            return Ok(());
        }
        self.remove_unused_engines()?;
        self.publish(&self.engine_folder(&engine.id), |folder| engine.save(folder))
    }

    /// Keeps an engine's compiled code beside it.
    pub fn keep_code(&self, engine: &EngineFiles, name: &str, code: &[u8]) -> io::Result<()> {
        let _catalog = self.lock_catalog()?;
        self.publish_engine(engine)?;
        make_folder(&self.staging())?;
        let partial = self.staging().join(name);
        let kept = write_durably(&partial, code)
            .and_then(|()| fs::rename(&partial, self.engine_folder(&engine.id).join(name)));
        kept.and(remove_folder(&self.staging()))
    }

    /// Makes an empty session on `engine`, unless there is one of that name.
    pub fn create(&self, name: &str, engine: &EngineFiles, token: u64, inherited: Vec<u64>) -> io::Result<()> {
        if self.exists(name) {
            return Ok(());
        }
        let _catalog = self.lock_catalog()?;
        self.publish_engine(engine)?;
        let manifest = Manifest { name: name.to_owned(), engine: engine.id.clone(), token, inherited };
        if self.exists(name) { Ok(()) } else { self.publish_session(&manifest, |_| Ok(())) }
    }

    pub fn exists(&self, name: &str) -> bool {
        self.session_folder(name).exists()
    }

    pub fn claim(&self, name: &str) -> Result<Claim> {
        let folder = self.session_folder(name);
        let lock = self.lock_session(name)?;
        let manifest = read_manifest(&folder).map_err(|error| Error::storage(name, error))?;
        Ok(Claim { manifest, folder, _lock: lock })
    }

    fn lock_session(&self, name: &str) -> Result<File> {
        let deadline = Instant::now() + LOCK_PATIENCE;
        let path = self.session_folder(name).join("lock");
        loop {
            // Opened afresh each time, since the holder may delete the session.
            let lock = open_or_make(&path);
            let lock = lock.map_err(|error| match error.kind() {
                ErrorKind::NotFound => Error::NoSuchSession(name.to_owned()),
                _ => Error::storage(name, error),
            })?;
            match lock.try_lock() {
                Ok(()) if path.exists() => return Ok(lock),
                Err(TryLockError::Error(error)) => return Err(Error::storage(name, error)),
                _ if Instant::now() > deadline => return Err(Error::InUse(name.to_owned())),
                _ => std::thread::sleep(Duration::from_millis(5)),
            }
        }
    }

    /// Makes the session `name` from a state of `log`, sharing its files.
    pub fn fork(&self, parent: &Claim, log: &mut Log, state: StateId, name: &str) -> Result<()> {
        let _catalog = self.lock_catalog().map_err(|error| Error::storage(name, error))?;
        if self.exists(name) {
            return Err(Error::AlreadyExists(name.to_owned()));
        }
        let share = |folder: &Path| {
            let link = |file: &str| private::link_or_copy(&parent.folder.join(file), &folder.join(file));
            log.fork(state, &Folder(folder.to_owned()), link)
        };
        let is_wanted = |&token: &u64| token == parent.manifest.token || temp_folder::has_files(token);
        let inherited = parent.manifest.tokens().filter(is_wanted).collect();
        let engine = parent.manifest.engine.clone();
        let publish =
            |token| self.publish_session(&Manifest { name: name.to_owned(), engine, token, inherited }, share);
        getrandom::u64().map_err(io::Error::from).and_then(publish).map_err(|error| Error::storage(name, error))
    }

    /// Makes an empty session in place of any of that name, and gives it that one's temp folders.
    pub fn replace(&self, name: &str, engine: &EngineFiles, token: u64) -> Result<()> {
        let old = read_manifest(&self.session_folder(name)).into_iter().flat_map(|old| Vec::from_iter(old.tokens()));
        let inherited = Vec::from_iter(old.filter(|&old| old != token && temp_folder::has_files(old)));
        if self.exists(name) {
            self.delete(name, inherited.iter().copied().chain([token]).collect())?;
        }
        self.create(name, engine, token, inherited).map_err(|error| Error::storage(name, error))
    }

    /// Its temp folders go too, but for those with a token in `kept` and those that other sessions name.
    pub fn delete(&self, name: &str, mut kept: HashSet<u64>) -> Result<()> {
        let lock = self.lock_session(name)?;
        let folder = self.session_folder(name);
        let delete = || {
            let _catalog = self.lock_catalog()?;
            let others = self.session_folders()?.into_iter().filter(|other| *other != folder);
            others.filter_map(|other| read_manifest(&other).ok()).for_each(|other| kept.extend(other.tokens()));
            let tokens = read_manifest(&folder).map(|manifest| Vec::from_iter(manifest.tokens())).unwrap_or_default();
            tokens.into_iter().filter(|token| !kept.contains(token)).for_each(temp_folder::remove);
            // Windows cannot move a folder with an open file in it.
            let _lock = cfg!(unix).then_some(lock);
            fs::rename(&folder, self.staging())?;
            remove_folder(&self.staging())?;
            self.remove_unused_engines()
        };
        delete().map_err(|error| Error::storage(name, error))
    }

    fn session_folders(&self) -> io::Result<Vec<PathBuf>> {
        match fs::read_dir(self.home.join("sessions")) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => Ok(entries?.flatten().map(|entry| entry.path()).filter(|path| path.is_dir()).collect()),
        }
    }

    fn remove_unused_engines(&self) -> io::Result<()> {
        // A session that cannot be read may need any of them.
        let Ok(manifests) =
            self.session_folders()?.iter().map(|folder| read_manifest(folder)).collect::<io::Result<Vec<_>>>()
        else {
            return Ok(());
        };
        for entry in fs::read_dir(self.home.join("engines"))? {
            let entry = entry?;
            if entry.path().is_dir() && !manifests.iter().any(|manifest| entry.file_name() == *manifest.engine) {
                fs::rename(entry.path(), self.staging())?;
                remove_folder(&self.staging())?;
            }
        }
        Ok(())
    }

    /// Every session that can be read, by name. Others may be changing them meanwhile.
    pub fn list(&self) -> io::Result<Vec<SessionInfo>> {
        let describe = |folder: PathBuf| {
            let name = read_manifest(&folder).ok()?.name;
            let files: Vec<_> = fs::read_dir(&folder).ok()?.flatten().filter_map(|file| file.metadata().ok()).collect();
            let modified = files.iter().filter_map(|file| file.modified().ok()).max()?;
            let cells = segment::newest_state(&Folder(folder)).ok().flatten().map_or(0, |state| state.cells);
            Some(SessionInfo { name, cells, bytes: files.iter().map(fs::Metadata::len).sum(), modified })
        };
        let mut sessions: Vec<_> = self.session_folders()?.into_iter().filter_map(describe).collect();
        sessions.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(sessions)
    }
}

fn read_manifest(folder: &Path) -> io::Result<Manifest> {
    let path = folder.join(MANIFEST);
    let bytes = fs::read(&path)?;
    let intact = bytes.split_last_chunk().filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
    let manifest = intact.and_then(|(body, _)| postcard::from_bytes(body.strip_prefix(MANIFEST_MAGIC)?).ok());
    manifest
        .ok_or_else(|| io::Error::other(format!("{} is damaged, or is from a newer version of Cellar", path.display())))
}

fn remove_folder(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
