//! Reads a text file, and replaces one in a single step.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::time::SystemTime;

pub const MAX_FILE_BYTES: usize = 32 << 20;

pub struct TextFile {
    /// With its BOM, if it has one.
    pub text: String,
    pub modified: SystemTime,
}

pub fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

pub fn version(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}

pub fn check_text(text: &str) -> io::Result<()> {
    match memchr::memchr(0, text.as_bytes()) {
        _ if text.len() > MAX_FILE_BYTES => Err(too_large()),
        Some(_) => Err(io::Error::other("it is binary, or UTF-16: it holds a zero byte")),
        None => Ok(()),
    }
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> io::Result<Option<(Vec<u8>, fs::Metadata)>> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
        Ok(metadata) if metadata.is_dir() => Err(io::Error::other("it is a folder")),
        Ok(metadata) if !metadata.is_file() => Err(io::Error::other("it is not a regular file")),
        Ok(metadata) if metadata.len() > MAX_FILE_BYTES as u64 => Err(too_large()),
        Ok(metadata) => Ok(Some((fs::read(path)?, metadata))),
    }
}

impl TextFile {
    pub fn load(path: &Path) -> io::Result<Option<Self>> {
        let Some((bytes, metadata)) = read(path)? else { return Ok(None) };
        let text = String::from_utf8(bytes).map_err(|error| {
            let (bytes, at) = (error.as_bytes(), error.utf8_error().valid_up_to());
            let line = memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1;
            io::Error::other(match bytes {
                [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => "it is UTF-16, not UTF-8".to_owned(),
                _ if bytes.contains(&0) => "it is binary, not UTF-8 text".to_owned(),
                _ => format!("it is not UTF-8: line {line} has the byte 0x{:02X}", bytes[at]),
            })
        })?;
        check_text(&text)?;
        Ok(Some(Self { text, modified: metadata.modified()? }))
    }
}

/// Gives `to` the rights that the owner of `from` has, and no one else any.
#[cfg_attr(not(unix), expect(unused_variables))]
pub fn copy_owners_rights(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        fs::set_permissions(to, fs::Permissions::from_mode(from.metadata()?.permissions().mode() & 0o700 | 0o600))?;
    }
    Ok(())
}

/// Fails, and changes nothing, if the file no longer holds `expected`. A new file gets the rights of `model`.
pub fn replace(path: &Path, expected: Option<&[u8]>, bytes: &[u8], model: Option<&Path>) -> io::Result<()> {
    let folder = path.parent().ok_or(ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Made like any new file, so that the umask applies, unless it is about to get the old one's permissions.
    let mut options =
        if expected.is_some() || model.is_some() { crate::store::private_options() } else { File::options() };
    let mut new = tempfile::Builder::new()
        .prefix(".cellar-")
        .make_in(folder, |name| options.write(true).create_new(true).open(name))?;
    new.write_all(bytes)?;
    new.as_file().sync_all()?;

    let present = read(path)?;
    if present.as_ref().map(|(bytes, _)| &bytes[..]) != expected {
        return Err(io::Error::other("the file changed while it was being edited, and is left as it is"));
    }
    let Some((_, metadata)) = present else {
        model.map_or(Ok(()), |model| copy_owners_rights(model, new.path()))?;
        return Ok(new.persist_noclobber(path).map(drop)?);
    };
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    // Renaming asks only the folder, and would get round the file's own permissions.
    File::options().write(true).open(path)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. Its group can be kept more often.
        let _ = fchown(&new, Some(metadata.uid()), Some(metadata.gid()))
            .or_else(|_| fchown(&new, None, Some(metadata.gid())));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    Ok(new.persist(path).map(drop)?)
}
