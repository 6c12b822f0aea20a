//! The `files` interface. Every path goes through the access policy.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use filetime::FileTime;

use super::access::LastLink;
use super::os_error::{Refusable, numbered};
use super::{Host, platform};
use crate::guest::imports::files::{self, Entry, Metadata, OpenFlags, Target};
use crate::guest::{Effect, Handle};

/// The most that one `read` gives, so that a huge request does not make a huge buffer.
const MAX_READ: u32 = 256 << 20;

#[derive(Clone)]
pub struct OpenFile {
    pub file: Arc<File>,
    /// A real path, if it was opened for a change.
    path: PathBuf,
    /// A pipe or device, on which a call may never return.
    may_block: bool,
}

impl OpenFile {
    /// On Linux this leads to the file even after it has been moved or replaced.
    fn link(&self) -> PathBuf {
        cfg_select! {
            target_os = "linux" => format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&*self.file)).into(),
            _ => self.path.clone(),
        }
    }

    pub fn unread(&self, bytes: u64) -> io::Result<()> {
        (&*self.file).seek_relative(-(bytes as i64))
    }

    /// The same file at the same position, with no right to write.
    pub fn reopen_to_read(&self) -> io::Result<File> {
        if self.may_block {
            return self.file.try_clone();
        }
        let mut file = File::open(self.link())?;
        file.seek(io::SeekFrom::Start((&*self.file).stream_position()?))?;
        Ok(file)
    }
}

fn may_block(metadata: &fs::Metadata) -> bool {
    !metadata.is_file() && !metadata.is_dir()
}

impl Host {
    pub(super) fn open_file(&self, handle: Handle) -> Refusable<OpenFile> {
        self.policy.check_read()?;
        self.handles.file(handle).cloned().ok_or_else(|| numbered(libc::EBADF))
    }

    pub(super) fn open_file_to_change(&mut self, handle: Handle) -> Refusable<OpenFile> {
        let open = self.open_file(handle)?;
        // It may have been opened under another mode.
        self.policy.check_contents(&open.path)?;
        self.handles.used.insert(handle);
        // Otherwise its opening has been noted.
        if self.handles.is_committed(handle) {
            self.changed(&open.path);
        }
        Ok(open)
    }

    fn blocking<T: Send + 'static>(
        &mut self,
        may_block: bool,
        call: impl FnOnce() -> io::Result<T> + Send + 'static,
    ) -> Refusable<T> {
        Ok(if may_block { self.watchdog.interruptible(call) } else { call() }?)
    }

    fn changed(&mut self, path: &std::path::Path) {
        let shown = path.strip_prefix(self.policy.workspace()).unwrap_or(path);
        self.effects.note(Effect::FileChange(shown.to_string_lossy().into_owned()));
    }

    fn change(
        &mut self,
        path: &str,
        last_link: LastLink,
        call: impl FnOnce(&PathBuf) -> io::Result<()>,
    ) -> Refusable<()> {
        let path = self.policy.writable(path, last_link)?;
        call(&path)?;
        self.changed(&path);
        Ok(())
    }

    fn change_target(
        &mut self,
        target: Target,
        call: impl FnOnce(&PathBuf, LastLink) -> io::Result<()>,
    ) -> Refusable<()> {
        let (path, last_link) = match target {
            Target::Path(path) => (path, LastLink::Follow),
            Target::Link(path) => (path, LastLink::Keep),
            Target::Open(handle) => {
                (dunce::canonicalize(self.open_file(handle)?.link())?.to_string_lossy().into_owned(), LastLink::Follow)
            }
        };
        self.change(&path, last_link, |path| call(path, last_link))
    }
}

impl files::Host for Host {
    fn open(&mut self, path: String, flags: OpenFlags, mode: u32) -> Refusable<Handle> {
        let changes = flags.intersects(OpenFlags::WRITE | OpenFlags::APPEND | OpenFlags::CREATE | OpenFlags::TRUNCATE);
        let last_link =
            if flags.contains(OpenFlags::CREATE | OpenFlags::EXCLUSIVE) { LastLink::Keep } else { LastLink::Follow };
        let mut path = if changes { self.policy.writable(&path, last_link)? } else { self.policy.readable(&path)? };
        let may_block = path.metadata().is_ok_and(|metadata| may_block(&metadata));
        let to_open = path.clone();
        let file = Arc::new(self.blocking(may_block, move || platform::open(&to_open, flags, mode))?);
        if changes {
            self.changed(&path);
            // A pipe has none.
            path = dunce::canonicalize(&path).unwrap_or(path);
        }
        Ok(self.handles.add_file(OpenFile { file, path, may_block }))
    }

    fn read(&mut self, handle: Handle, length: u32, position: Option<u64>) -> Refusable<Vec<u8>> {
        let OpenFile { file, may_block, .. } = self.open_file(handle)?;
        let bytes = self.blocking(may_block, move || {
            let mut bytes = vec![0; length.min(MAX_READ) as usize];
            let count = match position {
                Some(position) => platform::read_at(&file, &mut bytes, position)?,
                None => (&*file).read(&mut bytes)?,
            };
            bytes.truncate(count);
            Ok(bytes)
        })?;
        if position.is_none() {
            *self.handles.read_bytes.entry(handle).or_default() += bytes.len() as u64;
        }
        Ok(bytes)
    }

    fn write(&mut self, file: Handle, bytes: Vec<u8>, position: Option<u64>) -> Refusable<()> {
        let OpenFile { file, may_block, .. } = self.open_file_to_change(file)?;
        self.blocking(may_block, move || match position {
            Some(position) => platform::write_at(&file, &bytes, position),
            None => (&*file).write_all(&bytes),
        })
    }

    fn sync(&mut self, file: Handle) -> Refusable<()> {
        Ok(self.open_file(file)?.file.sync_all()?)
    }

    fn set_length(&mut self, file: Handle, length: u64) -> Refusable<()> {
        Ok(self.open_file_to_change(file)?.file.set_len(length)?)
    }

    fn read_file(&mut self, path: String, most: u64) -> Refusable<Vec<u8>> {
        let (path, limit) = (self.policy.readable(&path)?, u64::from(self.memory_limit_mb) << 20);
        let read = move |file: File, expected: u64| {
            let mut bytes = Vec::new();
            if expected <= limit {
                bytes.try_reserve_exact(expected as usize + 1)?;
                // As in Node, a file that says how long it is ends there. That saves a call.
                file.take(if expected > 0 { expected } else { limit + 1 }).read_to_end(&mut bytes)?;
            }
            if expected.max(bytes.len() as u64) > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
        };
        let metadata = path.metadata()?;
        if metadata.len() > most {
            return Err(numbered(libc::EFBIG));
        }
        self.blocking(may_block(&metadata), move || read(File::open(path)?, metadata.len()))
    }

    fn stat(&mut self, target: Target) -> Refusable<Metadata> {
        Ok(platform::metadata(&match target {
            Target::Path(path) => self.policy.readable(&path)?.metadata(),
            Target::Link(path) => self.policy.readable(&path)?.symlink_metadata(),
            Target::Open(handle) => self.open_file(handle)?.file.metadata(),
        }?))
    }

    fn access(&mut self, path: String, mode: u32) -> Refusable<()> {
        const WRITE: u32 = 2;
        platform::access(&self.policy.readable(&path)?, mode)?;
        if mode & WRITE == 0 { Ok(()) } else { self.policy.writable(&path, LastLink::Follow).map(drop) }
    }

    fn set_mode(&mut self, target: Target, mode: u32) -> Refusable<()> {
        self.change_target(target, |path, last_link| match last_link {
            LastLink::Keep if path.is_symlink() => Err(io::ErrorKind::Unsupported.into()),
            _ => platform::set_mode(path, mode),
        })
    }

    fn set_times(&mut self, target: Target, accessed: f64, modified: f64) -> Refusable<()> {
        let time = |milliseconds: f64| {
            let span = Duration::try_from_secs_f64(milliseconds.abs() / 1000.0).ok()?;
            let time = if milliseconds < 0.0 {
                SystemTime::UNIX_EPOCH.checked_sub(span)
            } else {
                SystemTime::UNIX_EPOCH.checked_add(span)
            };
            time.map(FileTime::from_system_time)
        };
        let (accessed, modified) = time(accessed).zip(time(modified)).ok_or_else(|| numbered(libc::EINVAL))?;
        self.change_target(target, |path, last_link| match last_link {
            LastLink::Follow => filetime::set_symlink_file_times(dunce::canonicalize(path)?, accessed, modified),
            LastLink::Keep => filetime::set_symlink_file_times(path, accessed, modified),
        })
    }

    fn read_directory(&mut self, path: String) -> Refusable<Vec<Entry>> {
        let describe = |entry: io::Result<fs::DirEntry>| {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            Ok(Entry { name, file_type: platform::type_bits(entry.file_type()?) })
        };
        let mut entries = self.policy.readable(&path)?.read_dir()?.map(describe).collect::<io::Result<Vec<_>>>()?;
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn make_directory(&mut self, path: String, mode: u32) -> Refusable<()> {
        // A recursive `mkdir` tries folders that exist, also where it could not have made them.
        if self.policy.readable(&path)?.symlink_metadata().is_ok() {
            return Err(numbered(libc::EEXIST));
        }
        self.change(&path, LastLink::Keep, |path| platform::make_directory(path, mode))
    }

    fn remove_directory(&mut self, path: String) -> Refusable<()> {
        self.change(&path, LastLink::Keep, |path| fs::remove_dir(path))
    }

    fn unlink(&mut self, path: String) -> Refusable<()> {
        self.change(&path, LastLink::Keep, |path| fs::remove_file(path))
    }

    fn rename(&mut self, from: String, to: String) -> Refusable<()> {
        let from = self.policy.writable(&from, LastLink::Keep)?;
        self.change(&to, LastLink::Keep, |to| fs::rename(&from, to))?;
        self.changed(&from);
        Ok(())
    }

    fn copy(&mut self, from: String, to: String, exclusive: bool) -> Refusable<()> {
        let from = self.policy.readable(&from)?;
        let metadata = from.metadata()?;
        if !metadata.is_file() {
            return Err(numbered(if metadata.is_dir() { libc::EISDIR } else { libc::EINVAL }));
        }
        self.change(&to, LastLink::Follow, |to| {
            if exclusive {
                File::create_new(to)?;
            } else if to.metadata().is_ok_and(|metadata| may_block(&metadata)) {
                return Err(io::ErrorKind::InvalidInput.into());
            }
            // Copying a file onto itself would empty it.
            if same_file::is_same_file(&from, to).unwrap_or(false) { Ok(()) } else { fs::copy(&from, to).map(drop) }
        })
    }

    fn hard_link(&mut self, existing: String, path: String) -> Refusable<()> {
        // A second name is a way to write the first.
        let existing = self.policy.writable(&existing, LastLink::Keep)?;
        self.change(&path, LastLink::Keep, |path| fs::hard_link(existing, path))
    }

    fn symlink(&mut self, contents: String, path: String) -> Refusable<()> {
        self.change(&path, LastLink::Keep, |path| platform::symlink(contents.as_ref(), path))
    }

    fn read_link(&mut self, path: String) -> Refusable<String> {
        Ok(self.policy.readable(&path)?.read_link()?.to_string_lossy().into_owned())
    }

    fn real_path(&mut self, path: String) -> Refusable<String> {
        Ok(dunce::canonicalize(self.policy.readable(&path)?)?.to_string_lossy().into_owned())
    }
}
