//! Copies of what the editor has replaced: a folder for each real path, and in it `<time>.<ending>`.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::file;
use crate::store::{make_folder, take_lock, write_durably};

const KEPT_COPIES: usize = 20;
const KEPT_TIME: Duration = Duration::from_secs(30 * 24 * 3600);
const SWEEP_PERIOD: Duration = Duration::from_secs(24 * 3600);

const COPY: &str = "backup";
/// An empty marker: before this write there was no file.
const ABSENT: &str = "absent";
const REVERTED: &str = "reverted";

/// What a revert found and did.
pub struct Reverted {
    pub backup: PathBuf,
    /// `None` if there is no file now.
    pub bytes: Option<Vec<u8>>,
    pub has_changed: bool,
    /// The copy of what was replaced.
    pub kept: Option<PathBuf>,
}

pub struct Backups {
    folder: PathBuf,
}

fn is_older(path: &Path, age: Duration) -> bool {
    path.metadata()
        .and_then(|metadata| metadata.modified())
        .map_or(true, |time| time.elapsed().is_ok_and(|elapsed| elapsed > age))
}

/// The oldest first.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn ends_in(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|extension| extension == ending)
}

impl Backups {
    pub fn new(home: &Path, real_path: &Path) -> Self {
        let name = real_path.file_name().unwrap_or_default().to_string_lossy();
        let hash = xxhash_rust::xxh3::xxh3_128(real_path.as_os_str().as_encoded_bytes());
        Self {
            folder: home.join("editor-backups").join(format!("{}-{hash:032x}", &name[..name.floor_char_boundary(80)])),
        }
    }

    /// Keeps other processes' editors from changing the file meanwhile. Files share 256 locks.
    pub fn lock(&self) -> io::Result<File> {
        let name = self.folder.file_name().unwrap_or_default().to_string_lossy();
        let path = self.folder.with_file_name(format!(".lock-{}", &name[name.len() - 2..]));
        path.parent().map_or(Ok(()), make_folder)?;
        take_lock(&path)
    }

    fn keep(&self, bytes: &[u8], ending: &str) -> io::Result<PathBuf> {
        // Later than the newest, even if the clock has gone back.
        let newest = entries(&self.folder).pop().and_then(|path| path.file_stem()?.to_str()?.parse::<u128>().ok());
        let time = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_micros()
            .max(newest.map_or(0, |time| time + 1));
        let (path, partial) =
            (self.folder.join(format!("{time:020}.{ending}")), self.folder.join(format!("{time:020}.partial")));
        let kept = make_folder(&self.folder)
            .and_then(|()| write_durably(&partial, bytes))
            .and_then(|()| std::fs::rename(&partial, &path));
        kept.map(|()| path)
            .map_err(|error| io::Error::other(format!("no backup could be made in {}: {error}", self.folder.display())))
    }

    /// Keeps `before`, unless `write` then fails. Gives the copy, if there was a file to copy.
    pub fn around_write(
        &self,
        path: &Path,
        before: Option<&[u8]>,
        write: impl FnOnce() -> io::Result<()>,
    ) -> io::Result<Option<PathBuf>> {
        let backup = self.keep(before.unwrap_or_default(), if before.is_some() { COPY } else { ABSENT })?;
        // The backup may have to bring back a file that was deleted since.
        let _ = file::copy_owners_rights(path, &backup);
        write().inspect_err(|_| drop(std::fs::remove_file(&backup)))?;
        self.prune();
        Ok(before.map(|_| backup))
    }

    pub fn revert(&self, path: &Path) -> io::Result<Reverted> {
        let newest = entries(&self.folder).into_iter().rfind(|entry| ends_in(entry, COPY) || ends_in(entry, ABSENT));
        let newest = newest.ok_or_else(|| io::Error::other("there is no backup of this file"))?;
        let earlier = ends_in(&newest, COPY).then(|| std::fs::read(&newest)).transpose()?;
        let present = file::read(path)?.map(|(bytes, _)| bytes);
        let has_changed = present != earlier;
        let kept = present.as_deref().filter(|_| has_changed).map(|bytes| self.keep(bytes, REVERTED)).transpose()?;
        match earlier.as_deref() {
            _ if !has_changed => {}
            Some(bytes) => file::replace(path, present.as_deref(), bytes, Some(&newest))?,
            None => std::fs::remove_file(path)?,
        }
        Ok(Reverted { backup: newest, bytes: earlier, has_changed, kept })
    }

    /// What cannot be removed now is tried again after a later write.
    fn prune(&self) {
        entries(&self.folder).iter().rev().skip(KEPT_COPIES).for_each(|old| drop(std::fs::remove_file(old)));
        let stamp = self.folder.with_file_name(".swept");
        if is_older(&stamp, SWEEP_PERIOD) && write_durably(&stamp, b"").is_ok() {
            for folder in self.folder.parent().map(entries).unwrap_or_default() {
                entries(&folder)
                    .iter()
                    .filter(|copy| is_older(copy, KEPT_TIME))
                    .for_each(|old| drop(std::fs::remove_file(old)));
                // Only an empty one goes.
                let _ = std::fs::remove_dir(folder);
            }
        }
    }
}
