//! The system's errors, in the terms that Node uses.

use std::io::{self, ErrorKind};

use crate::guest::OsError;

pub type Refusable<T> = Result<T, OsError>;

macro_rules! errors {
    ($($code:ident $($kind:ident)?, $description:literal;)*) => {
        /// The name, number and text of each error, and the kind by which Windows reports it.
        const ERRORS: &[(&str, i32, &str, &[ErrorKind])] =
            &[$((stringify!($code), libc::$code, $description, &[$(ErrorKind::$kind)?])),*];
    };
}

errors! {
    E2BIG ArgumentListTooLong, "argument list too long";
    EACCES PermissionDenied, "permission denied";
    EAGAIN WouldBlock, "resource temporarily unavailable";
    EBADF, "bad file descriptor";
    EBUSY ResourceBusy, "resource busy or locked";
    ECONNREFUSED ConnectionRefused, "connection refused";
    ECONNRESET ConnectionReset, "connection reset by peer";
    EEXIST AlreadyExists, "file already exists";
    EFBIG FileTooLarge, "file too large";
    EINTR Interrupted, "interrupted system call";
    EINVAL InvalidInput, "invalid argument";
    EIO, "i/o error";
    EISDIR IsADirectory, "illegal operation on a directory";
    ELOOP, "too many symbolic links encountered";
    EMFILE, "too many open files";
    EMLINK TooManyLinks, "too many links";
    ENAMETOOLONG InvalidFilename, "name too long";
    ENFILE, "file table overflow";
    ENODEV, "no such device";
    ENOENT NotFound, "no such file or directory";
    ENOEXEC, "exec format error";
    ENOMEM OutOfMemory, "not enough memory";
    ENOSPC StorageFull, "no space left on device";
    ENOSYS Unsupported, "function not implemented";
    ENOTDIR NotADirectory, "not a directory";
    ENOTEMPTY DirectoryNotEmpty, "directory not empty";
    ENOTSUP, "operation not supported on socket";
    ENXIO, "no such device or address";
    EPERM, "operation not permitted";
    EPIPE BrokenPipe, "broken pipe";
    EROFS ReadOnlyFilesystem, "read-only file system";
    ESPIPE NotSeekable, "invalid seek";
    ESRCH, "no such process";
    ETIMEDOUT TimedOut, "connection timed out";
    ETXTBSY ExecutableFileBusy, "text file is busy";
    EXDEV CrossesDevices, "cross-device link not permitted";
}

/// One of `libc`'s error numbers.
pub fn numbered(errno: i32) -> OsError {
    let (code, description) =
        ERRORS.iter().find(|error| error.1 == errno).map_or(("UNKNOWN", "unknown error"), |e| (e.0, e.2));
    OsError { code: code.to_owned(), errno: -errno, description: description.to_owned() }
}

/// A refusal by the access mode.
pub fn forbidden(reason: &str) -> OsError {
    OsError { description: format!("permission denied ({reason})"), ..numbered(libc::EACCES) }
}

impl From<io::Error> for OsError {
    fn from(error: io::Error) -> Self {
        let by_kind = || ERRORS.iter().find(|known| known.3.contains(&error.kind())).map(|known| known.1);
        numbered(error.raw_os_error().filter(|_| cfg!(unix)).or_else(by_kind).unwrap_or(libc::EIO))
    }
}
