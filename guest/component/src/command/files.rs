//! Paths and files on WASI's preopened folders. The folder given as `.` is the root.

use std::cell::Cell;

use cellar_abi::{Entry, Metadata, OpenFlags, OsError};
use wasip2::filesystem::preopens::get_directories;
use wasip2::filesystem::types::{
    self, Datetime, Descriptor, DescriptorFlags, DescriptorStat, DescriptorType, ErrorCode, NewTimestamp, PathFlags,
};

pub type Os<T> = Result<T, OsError>;

const MAX_LINKS: usize = 40;

pub fn os_error(code: &str, errno: i32, description: &str) -> OsError {
    OsError { code: code.to_owned(), errno: -errno, description: description.to_owned() }
}

pub fn os<T>(result: Result<T, ErrorCode>) -> Os<T> {
    result.map_err(|error| match error {
        ErrorCode::Access => os_error("EACCES", 13, "permission denied"),
        ErrorCode::BadDescriptor => os_error("EBADF", 9, "bad file descriptor"),
        ErrorCode::CrossDevice => os_error("EXDEV", 18, "cross-device link not permitted"),
        ErrorCode::Exist => os_error("EEXIST", 17, "file already exists"),
        ErrorCode::FileTooLarge => os_error("EFBIG", 27, "file too large"),
        ErrorCode::InsufficientSpace => os_error("ENOSPC", 28, "no space left on device"),
        ErrorCode::Invalid => os_error("EINVAL", 22, "invalid argument"),
        ErrorCode::IsDirectory => os_error("EISDIR", 21, "illegal operation on a directory"),
        ErrorCode::Loop => os_error("ELOOP", 40, "too many symbolic links encountered"),
        ErrorCode::NoEntry => os_error("ENOENT", 2, "no such file or directory"),
        ErrorCode::NotDirectory => os_error("ENOTDIR", 20, "not a directory"),
        ErrorCode::NotEmpty => os_error("ENOTEMPTY", 39, "directory not empty"),
        ErrorCode::NotPermitted => os_error("EPERM", 1, "operation not permitted"),
        other => os_error("EIO", 5, other.name()),
    })
}

pub struct Folders(Vec<(String, Descriptor)>);

impl Folders {
    pub fn new() -> Self {
        let mut folders: Vec<_> =
            get_directories().into_iter().map(|(folder, name)| (absolute(&name), folder)).collect();
        folders.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        Self(folders)
    }

    /// The innermost folder that holds `path`, and the way from there.
    pub fn find(&self, path: &str) -> Os<(&Descriptor, String)> {
        let path = absolute(path);
        let inside = |name: &str| {
            let rest = path.strip_prefix(name.trim_end_matches('/'))?;
            (rest.is_empty() || rest.starts_with('/')).then(|| format!(".{rest}"))
        };
        let found = self.0.iter().find_map(|(name, folder)| Some((folder, inside(name)?)));
        found.ok_or_else(|| os_error("ENOENT", 2, "no such file or directory (give wasmtime its folder with --dir)"))
    }

    pub fn at<T>(&self, path: &str, call: impl FnOnce(&Descriptor, &str) -> Result<T, ErrorCode>) -> Os<T> {
        let (folder, path) = self.find(path)?;
        os(call(folder, &path))
    }

    pub fn open(&self, path: &str, flags: OpenFlags) -> Os<File> {
        let (mut how, mut rights) = (types::OpenFlags::empty(), DescriptorFlags::empty());
        how.set(types::OpenFlags::CREATE, flags.contains(OpenFlags::CREATE));
        how.set(types::OpenFlags::EXCLUSIVE, flags.contains(OpenFlags::EXCLUSIVE));
        how.set(types::OpenFlags::TRUNCATE, flags.contains(OpenFlags::TRUNCATE));
        rights.set(DescriptorFlags::READ, flags.contains(OpenFlags::READ));
        rights.set(DescriptorFlags::WRITE, flags.intersects(OpenFlags::WRITE | OpenFlags::APPEND));
        let descriptor = self.at(path, |folder, path| folder.open_at(PathFlags::SYMLINK_FOLLOW, path, how, rights))?;
        Ok(File { descriptor, position: Cell::new(0), appends: flags.contains(OpenFlags::APPEND) })
    }

    pub fn read_directory(&self, path: &str) -> Os<Vec<Entry>> {
        let stream = os(self.open(path, OpenFlags::READ)?.descriptor.read_directory())?;
        let entries = std::iter::from_fn(|| os(stream.read_directory_entry()).transpose());
        let describe = |entry: types::DirectoryEntry| Entry { name: entry.name, file_type: type_bits(entry.type_) };
        let mut entries = entries.map(|entry| entry.map(describe)).collect::<Os<Vec<_>>>()?;
        entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    pub fn real_path(&self, path: &str) -> Os<String> {
        let mut path = absolute(path);
        for _ in 0..MAX_LINKS {
            let mut ends = path.match_indices('/').map(|(at, _)| at).skip(1).chain([path.len()]);
            let link = ends.find_map(|end| Some((end, self.at(&path[..end], Descriptor::readlink_at).ok()?)));
            let Some((end, target)) = link else {
                return self.at(&path, |folder, path| folder.stat_at(PathFlags::empty(), path)).map(|_| path);
            };
            path = cellar_repl::join_path(&absolute(&format!("{}/..", &path[..end])), &(target + &path[end..]));
        }
        os(Err(ErrorCode::Loop))
    }
}

fn absolute(path: &str) -> String {
    cellar_repl::join_path("/", path)
}

pub struct File {
    pub descriptor: Descriptor,
    position: Cell<u64>,
    appends: bool,
}

impl File {
    pub fn read(&self, length: u64, position: Option<u64>) -> Os<Vec<u8>> {
        let (bytes, _) = os(self.descriptor.read(length, position.unwrap_or(self.position.get())))?;
        self.position.set(self.position.get() + position.map_or(bytes.len() as u64, |_| 0));
        Ok(bytes)
    }

    pub fn read_to_end(&self) -> Os<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            match self.read(1 << 20, None)? {
                piece if piece.is_empty() => return Ok(bytes),
                piece => bytes.extend(piece),
            }
        }
    }

    pub fn write(&self, mut bytes: &[u8], position: Option<u64>) -> Os<()> {
        let mut at =
            if self.appends { os(self.descriptor.stat())?.size } else { position.unwrap_or(self.position.get()) };
        while !bytes.is_empty() {
            let written = os(self.descriptor.write(bytes, at))?;
            (bytes, at) = (&bytes[written as usize..], at + written);
        }
        self.position.set(position.map_or(at, |_| self.position.get()));
        Ok(())
    }
}

fn type_bits(kind: DescriptorType) -> u32 {
    match kind {
        DescriptorType::RegularFile => 0o100_000,
        DescriptorType::Directory => 0o040_000,
        DescriptorType::SymbolicLink => 0o120_000,
        DescriptorType::Fifo => 0o010_000,
        DescriptorType::Socket => 0o140_000,
        DescriptorType::CharacterDevice => 0o020_000,
        DescriptorType::BlockDevice => 0o060_000,
        DescriptorType::Unknown => 0,
    }
}

/// WASI has no owners or permissions, and gives a hash in place of a file's number.
pub fn metadata(stat: DescriptorStat, identity: types::MetadataHashValue) -> Metadata {
    let time =
        |time: Option<Datetime>| time.map_or(0.0, |at| at.seconds as f64 * 1e3 + f64::from(at.nanoseconds) / 1e6);
    Metadata {
        dev: 0,
        ino: identity.lower >> 11,
        mode: type_bits(stat.type_) | if stat.type_ == DescriptorType::Directory { 0o755 } else { 0o644 },
        nlink: stat.link_count,
        uid: 0,
        gid: 0,
        rdev: 0,
        size: stat.size,
        blksize: 4096,
        blocks: stat.size.div_ceil(512),
        accessed: time(stat.data_access_timestamp),
        modified: time(stat.data_modification_timestamp),
        changed: time(
            stat.status_change_timestamp
                .into_iter()
                .chain(stat.data_modification_timestamp)
                .max_by_key(|at| (at.seconds, at.nanoseconds)),
        ),
        created: 0.0,
    }
}

pub fn timestamp(milliseconds: f64) -> NewTimestamp {
    let time = std::time::Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default();
    NewTimestamp::Timestamp(Datetime { seconds: time.as_secs(), nanoseconds: time.subsec_nanos() })
}
