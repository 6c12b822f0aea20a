//! Files and folders that only their owner can read. Heaps hold whatever cells have seen.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

pub fn options() -> OpenOptions {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

pub fn make_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

#[cfg(unix)]
pub fn is_ours(path: &Path) -> bool {
    // SAFETY: this touches no memory.
    let user = unsafe { libc::geteuid() };
    path.symlink_metadata().is_ok_and(|found| std::os::unix::fs::MetadataExt::uid(&found) == user)
}

/// Each user has a temp folder of their own.
#[cfg(windows)]
pub fn is_ours(_: &Path) -> bool {
    true
}

/// Makes the file if need be, and leaves its content.
pub fn open_or_make(path: &Path) -> io::Result<File> {
    options().write(true).create(true).truncate(false).open(path)
}

/// Waits for a lock that lasts as long as the file is open.
pub fn take_lock(path: &Path) -> io::Result<File> {
    open_or_make(path).and_then(|file| file.lock().map(|()| file))
}

pub fn write_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = options().write(true).create(true).truncate(true).open(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Windows cannot sync a folder, and journals its entries anyway.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(path)?.sync_all() } else { Ok(()) }
}

/// Some file systems have no hard links.
pub fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    match fs::hard_link(from, to) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            fs::copy(from, to)?;
            File::options().append(true).open(to)?.sync_all()
        }
        linked => linked,
    }
}
