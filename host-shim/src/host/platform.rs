//! The calls that differ between systems.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::SystemTime;

use crate::guest::imports::files::{Metadata, OpenFlags};

const DIRECTORY: u32 = 0o040_000;
const FILE: u32 = 0o100_000;
const LINK: u32 = 0o120_000;

fn milliseconds(time: io::Result<SystemTime>) -> f64 {
    let since = time.unwrap_or(SystemTime::UNIX_EPOCH).duration_since(SystemTime::UNIX_EPOCH);
    let exact = |span: std::time::Duration| span.as_secs() as f64 * 1e3 + f64::from(span.subsec_nanos()) / 1e6;
    since.map_or_else(|before| -exact(before.duration()), exact)
}

/// The fields that every system has.
fn portable_metadata(metadata: &fs::Metadata) -> Metadata {
    Metadata {
        dev: 0,
        ino: 0,
        mode: type_bits(metadata.file_type()) | if metadata.permissions().readonly() { 0o444 } else { 0o666 },
        nlink: 1,
        uid: 0,
        gid: 0,
        rdev: 0,
        size: metadata.len(),
        blksize: 4096,
        blocks: metadata.len().div_ceil(512),
        accessed: milliseconds(metadata.accessed()),
        modified: milliseconds(metadata.modified()),
        changed: milliseconds(metadata.modified()),
        created: milliseconds(metadata.created()),
    }
}

pub fn type_bits(kind: fs::FileType) -> u32 {
    let plain = [(kind.is_file(), FILE), (kind.is_dir(), DIRECTORY), (kind.is_symlink(), LINK)];
    plain.into_iter().chain(special_types(kind)).find_map(|(is, bits)| is.then_some(bits)).unwrap_or(0)
}

pub struct Identity {
    pub user: String,
    pub uid: i32,
    pub gid: i32,
    pub kernel_build: String,
}

pub use system::*;

#[cfg(unix)]
mod system {
    use std::ffi::CString;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{DirBuilderExt, FileExt, FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt};

    use super::*;

    pub(super) fn special_types(kind: fs::FileType) -> [(bool, u32); 4] {
        [
            (kind.is_fifo(), 0o010_000),
            (kind.is_char_device(), 0o020_000),
            (kind.is_block_device(), 0o060_000),
            (kind.is_socket(), 0o140_000),
        ]
    }

    pub fn open(path: &Path, flags: OpenFlags, mode: u32) -> io::Result<File> {
        // As raw flags, because the standard library refuses some combinations that Node allows.
        let raw = [
            (OpenFlags::APPEND, libc::O_APPEND),
            (OpenFlags::CREATE, libc::O_CREAT),
            (OpenFlags::EXCLUSIVE, libc::O_EXCL),
            (OpenFlags::TRUNCATE, libc::O_TRUNC),
        ];
        let raw = raw.iter().filter(|(flag, _)| flags.contains(*flag)).fold(0, |all, (_, bit)| all | bit);
        let writes = flags.contains(OpenFlags::WRITE);
        File::options()
            .read(flags.contains(OpenFlags::READ) || !writes)
            .write(writes)
            .custom_flags(raw)
            .mode(mode)
            .open(path)
    }

    pub fn identity() -> Identity {
        let text = |pointer: *const libc::c_char| {
            // SAFETY: it is given only strings that the system has just filled in.
            unsafe { std::ffi::CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
        };
        // SAFETY: both structures are valid as zeroes, and outlive the calls that fill them.
        unsafe {
            let (mut kernel, mut entry): (libc::utsname, libc::passwd) = std::mem::zeroed();
            let (mut strings, mut found) = ([0; 4096], std::ptr::null_mut());
            libc::uname(&raw mut kernel);
            libc::getpwuid_r(libc::geteuid(), &raw mut entry, strings.as_mut_ptr(), strings.len(), &raw mut found);
            let user = if found.is_null() { String::new() } else { text(entry.pw_name) };
            Identity {
                user,
                uid: libc::geteuid() as i32,
                gid: libc::getegid() as i32,
                kernel_build: text(kernel.version.as_ptr()),
            }
        }
    }

    pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<usize> {
        file.read_at(bytes, position)
    }

    pub fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<()> {
        file.write_all_at(bytes, position)
    }

    pub fn metadata(metadata: &fs::Metadata) -> Metadata {
        Metadata {
            dev: metadata.dev(),
            ino: metadata.ino(),
            mode: metadata.mode(),
            nlink: metadata.nlink(),
            uid: metadata.uid(),
            gid: metadata.gid(),
            rdev: metadata.rdev(),
            blksize: metadata.blksize(),
            blocks: metadata.blocks(),
            changed: metadata.ctime() as f64 * 1e3 + metadata.ctime_nsec() as f64 / 1e6,
            ..portable_metadata(metadata)
        }
    }

    pub fn access(path: &Path, mode: u32) -> io::Result<()> {
        let path = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: `path` is a valid C string for the length of the call.
        if unsafe { libc::access(path.as_ptr(), mode as _) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
        fs::set_permissions(path, fs::Permissions::from_mode(mode))
    }

    pub fn make_directory(path: &Path, mode: u32) -> io::Result<()> {
        fs::DirBuilder::new().mode(mode).create(path)
    }

    pub fn symlink(contents: &Path, path: &Path) -> io::Result<()> {
        std::os::unix::fs::symlink(contents, path)
    }
}

#[cfg(windows)]
mod system {
    use std::io::{Read, Seek, SeekFrom, Write};

    use super::*;

    pub(super) fn special_types(_: fs::FileType) -> [(bool, u32); 0] {
        []
    }

    pub fn open(path: &Path, flags: OpenFlags, _mode: u32) -> io::Result<File> {
        File::options()
            .read(flags.contains(OpenFlags::READ) || !flags.contains(OpenFlags::WRITE))
            .write(flags.contains(OpenFlags::WRITE))
            .append(flags.contains(OpenFlags::APPEND))
            .create(flags.contains(OpenFlags::CREATE))
            .create_new(flags.contains(OpenFlags::CREATE | OpenFlags::EXCLUSIVE))
            .truncate(flags.contains(OpenFlags::TRUNCATE))
            .open(path)
    }

    pub fn identity() -> Identity {
        let kernel_build = sysinfo::System::long_os_version().unwrap_or_default();
        Identity { user: std::env::var("USERNAME").unwrap_or_default(), uid: -1, gid: -1, kernel_build }
    }

    /// Windows moves a file's position even when it is given one.
    fn at<T>(mut file: &File, position: u64, call: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let before = file.stream_position()?;
        file.seek(SeekFrom::Start(position))?;
        let result = call(file);
        file.seek(SeekFrom::Start(before)).and(result)
    }

    pub fn read_at(file: &File, bytes: &mut [u8], position: u64) -> io::Result<usize> {
        at(file, position, |mut file| file.read(bytes))
    }

    pub fn write_at(file: &File, bytes: &[u8], position: u64) -> io::Result<()> {
        at(file, position, |mut file| file.write_all(bytes))
    }

    pub fn metadata(metadata: &fs::Metadata) -> Metadata {
        portable_metadata(metadata)
    }

    pub fn access(path: &Path, mode: u32) -> io::Result<()> {
        let metadata = path.metadata()?;
        let is_refused = mode & 2 != 0 && metadata.is_file() && metadata.permissions().readonly();
        if is_refused { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
    }

    pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
        let mut permissions = path.metadata()?.permissions();
        permissions.set_readonly(mode & 0o200 == 0);
        fs::set_permissions(path, permissions)
    }

    pub fn make_directory(path: &Path, _mode: u32) -> io::Result<()> {
        fs::create_dir(path)
    }

    pub fn symlink(contents: &Path, path: &Path) -> io::Result<()> {
        if path.parent().is_some_and(|folder| folder.join(contents).is_dir()) {
            std::os::windows::fs::symlink_dir(contents, path)
        } else {
            std::os::windows::fs::symlink_file(contents, path)
        }
    }
}
