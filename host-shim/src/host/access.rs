//! Which paths an access mode lets a session read and change.

use std::cell::OnceCell;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::os_error::{self, Refusable};
use crate::Access;

/// The most links that Linux follows in one path.
const MAX_LINKS: usize = 40;

/// Whether a call acts on a symbolic link at the end of its path, or on what that leads to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LastLink {
    Follow,
    Keep,
}

pub struct Policy {
    access: Access,
    /// A real path.
    workspace: PathBuf,
    home: PathBuf,
    /// The real paths of the temp folder and of Cellar's own.
    folders: OnceCell<(PathBuf, PathBuf)>,
}

impl Policy {
    pub fn new(home: &Path) -> Self {
        Self { access: Access::Isolated, workspace: PathBuf::new(), home: home.to_owned(), folders: OnceCell::new() }
    }

    pub fn set(&mut self, access: Access, workspace: PathBuf) {
        (self.access, self.workspace) = (access, workspace);
    }

    pub fn access(&self) -> Access {
        self.access
    }

    pub fn workspace(&self) -> &Path {
        &self.workspace
    }

    pub fn check_read(&self) -> Refusable<()> {
        match self.access {
            Access::Isolated => Err(os_error::forbidden("the access mode is isolated")),
            _ => Ok(()),
        }
    }

    /// The path to give the system for a read.
    pub fn readable(&self, path: &str) -> Refusable<PathBuf> {
        self.check_read()?;
        Ok(if path.is_empty() { PathBuf::new() } else { self.workspace.join(path) })
    }

    /// The path to give the system for a change. In a confined mode it has no links left to follow.
    pub fn writable(&self, path: &str, last_link: LastLink) -> Refusable<PathBuf> {
        let path = self.readable(path)?;
        if self.access == Access::DangerFullAccess {
            return Ok(path);
        }
        let real = resolve(path, last_link)?;
        if last_link == LastLink::Follow { self.check_contents(&real) } else { self.check_write(&real) }.map(|()| real)
    }

    /// Checks a change to what the file at a real path holds.
    pub fn check_contents(&self, real: &Path) -> Refusable<()> {
        if real == Path::new("/dev/null") { Ok(()) } else { self.check_write(real) }
    }

    /// The real path of a file to read or to change. Its folders need not exist yet.
    pub fn file(&self, path: &str, changes: bool) -> Refusable<PathBuf> {
        let path = self.readable(path)?;
        let real = match resolve(path.clone(), LastLink::Follow) {
            // Nothing can lead out of a folder that is yet to be made, except `..`.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let real = real_start(&path);
                let is_plain = real.components().all(|part| part != Component::ParentDir)
                    && !real.ancestors().any(Path::is_symlink);
                (is_plain && real.is_absolute()).then_some(real).ok_or(error)?
            }
            real => real?,
        };
        if changes { self.check_write(&real).map(|()| real) } else { Ok(real) }
    }

    fn folders(&self) -> &(PathBuf, PathBuf) {
        self.folders.get_or_init(|| (real_start(&std::env::temp_dir()), real_start(&self.home)))
    }

    /// The files and folders under which a confined child may write. The system can only grant, so a
    /// folder that holds Cellar's own is replaced by its other entries.
    #[cfg(target_os = "linux")]
    pub fn writable_trees(&self) -> Vec<PathBuf> {
        let (temp, home) = self.folders();
        // Programs make their semaphores in the last.
        let granted = [self.workspace.clone(), temp.clone(), "/dev/shm".into()];
        let mut open = if self.access == Access::WorkspaceWrite { granted.into() } else { Vec::new() };
        let mut trees = Vec::new();
        while let Some(path) = open.pop() {
            if !home.starts_with(&path) {
                trees.extend((!path.starts_with(home) && !path.is_symlink()).then_some(path));
            } else if path != *home {
                open.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
            }
        }
        trees
    }

    /// Checks a change to a real path.
    fn check_write(&self, real: &Path) -> Refusable<()> {
        let (temp, home) = self.folders();
        let refusal = match self.access {
            Access::DangerFullAccess => return Ok(()),
            Access::Isolated => "the access mode is isolated",
            Access::ReadOnly => "the access mode is read-only",
            // Moving a folder above the store would put the store within reach.
            _ if real.starts_with(home) || home.starts_with(real) => "only full access may change Cellar's own folder",
            _ if real.starts_with(&self.workspace) || real.starts_with(temp) => return Ok(()),
            _ => "the access mode is workspace-write, and this is outside the workspace and the temp folder",
        };
        Err(os_error::forbidden(refusal))
    }
}

/// The real path of something that need not exist, in a folder that does.
fn resolve(mut path: PathBuf, last_link: LastLink) -> io::Result<PathBuf> {
    for _ in 0..MAX_LINKS {
        // `link/` and `link/.` lead through the link, though `file_name` does not show it.
        let ends_in_name =
            |name: &&std::ffi::OsStr| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes());
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return dunce::canonicalize(path) };
        let follows = last_link == LastLink::Follow || !ends_in_name(&name);
        let folder = dunce::canonicalize(folder)?;
        let real = folder.join(name);
        match real.read_link() {
            Ok(contents) if follows => path = folder.join(contents),
            _ if ends_in_name(&name) => return Ok(real),
            _ => return Ok(real.join("")),
        }
    }
    dunce::canonicalize(path)
}

/// `path`, with the part of it that exists made real.
fn real_start(path: &Path) -> PathBuf {
    let real = |start: &Path| Some(dunce::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned())
}
