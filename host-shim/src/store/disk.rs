//! The files of one session, behind a seam that tests can make fail.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::Duration;

use cellar_heap::Contents;
use parking_lot::Mutex;

use super::private;

/// Half of the second that a power cut may cost; the sync itself takes time too.
const SYNC_DELAY: Duration = Duration::from_millis(500);

/// A flat folder. Changes to its list of names are durable only after [`Disk::sync`].
pub trait Disk: Send + Sync {
    fn list(&self) -> io::Result<Vec<String>>;
    fn read(&self, name: &str) -> io::Result<Contents>;
    /// Opens a file for appending, making it if need be.
    fn append(&self, name: &str) -> io::Result<Box<dyn Appender>>;
    fn truncate(&self, name: &str, len: u64) -> io::Result<()>;
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Gives a file that will not change again a second name.
    fn link(&self, from: &str, to: &str) -> io::Result<()>;
    fn remove(&self, name: &str) -> io::Result<()>;
    fn sync(&self) -> io::Result<()>;
}

pub trait Appender: Write + Send {
    /// Makes what was written durable now.
    fn sync(&mut self) -> io::Result<()>;

    /// Makes what was written durable within a second, without waiting.
    fn sync_soon(&mut self) {}
}

pub struct Folder(pub PathBuf);

impl Disk for Folder {
    fn list(&self) -> io::Result<Vec<String>> {
        fs::read_dir(&self.0)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn read(&self, name: &str) -> io::Result<Contents> {
        Contents::of_file(File::open(self.0.join(name))?)
    }

    fn append(&self, name: &str) -> io::Result<Box<dyn Appender>> {
        let file = private::options().append(true).create(true).open(self.0.join(name))?;
        Ok(Box::new(FileAppender(Arc::new(Unsynced { file, folder: self.0.clone(), queued: false.into() }))))
    }

    fn truncate(&self, name: &str, len: u64) -> io::Result<()> {
        File::options().write(true).open(self.0.join(name))?.set_len(len)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(self.0.join(from), self.0.join(to))
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        private::link_or_copy(&self.0.join(from), &self.0.join(to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        fs::remove_file(self.0.join(name))
    }

    fn sync(&self) -> io::Result<()> {
        private::sync_folder(&self.0)
    }
}

struct Unsynced {
    file: File,
    folder: PathBuf,
    queued: AtomicBool,
}

impl Unsynced {
    /// A failure here has no one to tell. It can only cost what a power cut may cost anyway.
    fn flush(&self) {
        if self.queued.swap(false, Relaxed) {
            let _ = self.file.sync_data().and_then(|()| private::sync_folder(&self.folder));
        }
    }
}

struct FileAppender(Arc<Unsynced>);

impl Write for FileAppender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (&self.0.file).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Appender for FileAppender {
    fn sync(&mut self) -> io::Result<()> {
        self.0.file.sync_data()
    }

    fn sync_soon(&mut self) {
        static QUEUE: Mutex<Vec<Weak<Unsynced>>> = Mutex::new(Vec::new());
        if self.0.queued.swap(true, Relaxed) {
            return;
        }
        let mut queue = QUEUE.lock();
        queue.push(Arc::downgrade(&self.0));
        if queue.len() == 1 {
            std::thread::spawn(|| {
                std::thread::sleep(SYNC_DELAY);
                let files = std::mem::take(&mut *QUEUE.lock());
                files.iter().filter_map(Weak::upgrade).for_each(|file| file.flush());
            });
        }
    }
}

impl Drop for FileAppender {
    fn drop(&mut self) {
        self.0.flush();
    }
}

type MemoryFile = Arc<Mutex<SharedBytes>>;

/// Copied only if it changes while someone reads it.
#[derive(Clone, Default)]
struct SharedBytes(Arc<Vec<u8>>);

impl std::ops::Deref for SharedBytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

/// Holds the history of a session that is not stored.
#[derive(Default)]
pub struct Memory(Mutex<BTreeMap<String, MemoryFile>>);

impl Memory {
    fn file(&self, name: &str) -> io::Result<MemoryFile> {
        self.0.lock().get(name).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Disk for Memory {
    fn list(&self) -> io::Result<Vec<String>> {
        Ok(self.0.lock().keys().cloned().collect())
    }

    fn read(&self, name: &str) -> io::Result<Contents> {
        Ok(Contents::in_memory(self.file(name)?.lock().clone()))
    }

    fn append(&self, name: &str) -> io::Result<Box<dyn Appender>> {
        Ok(Box::new(MemoryAppender(self.0.lock().entry(name.to_owned()).or_default().clone())))
    }

    fn truncate(&self, name: &str, len: u64) -> io::Result<()> {
        self.file(name).map(|file| Arc::make_mut(&mut file.lock().0).truncate(len as usize))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.link(from, to).and_then(|()| self.remove(from))
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        let file = self.file(from)?;
        self.0.lock().insert(to.to_owned(), file);
        Ok(())
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.0.lock().remove(name).map(drop).ok_or(io::ErrorKind::NotFound.into())
    }

    fn sync(&self) -> io::Result<()> {
        Ok(())
    }
}

struct MemoryAppender(MemoryFile);

impl Write for MemoryAppender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Arc::make_mut(&mut self.0.lock().0).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Appender for MemoryAppender {
    fn sync(&mut self) -> io::Result<()> {
        Ok(())
    }
}
