//! The folder that a session's `TMPDIR` names.

use std::fs;
use std::path::PathBuf;

use super::private::{is_ours, make_folder};
use crate::reaper::{self, Remains};

fn name(token: u64) -> String {
    format!("cellar-{token:016x}")
}

fn path(token: u64) -> PathBuf {
    std::env::temp_dir().join(name(token))
}

pub fn has_files(token: u64) -> bool {
    path(token).read_dir().is_ok_and(|mut entries| entries.next().is_some())
}

pub fn remove(token: u64) {
    let _ = fs::remove_dir_all(path(token));
}

/// Dropping it removes the folder, unless a stored session has files in it.
pub struct TempFolder {
    token: u64,
    is_stored: bool,
}

impl TempFolder {
    pub fn new(token: u64, is_stored: bool) -> Self {
        Self { token, is_stored }
    }

    pub fn token(&self) -> u64 {
        self.token
    }

    /// A manifest names it from now on.
    pub fn keep(&mut self) {
        self.is_stored = true;
        reaper::forget(&Remains::Folder(name(self.token)));
    }

    /// Makes the folder. If that fails, so does the write that needs it, naming it.
    pub fn open(&mut self) -> PathBuf {
        // Other users can read its name, and take it while the folder is gone.
        if make_folder(&path(self.token)).is_ok() && !is_ours(&path(self.token)) {
            self.token = getrandom::u64().unwrap_or_default();
            self.is_stored = false;
            let _ = make_folder(&path(self.token));
        }
        if !self.is_stored {
            reaper::add(Remains::Folder(name(self.token)));
        }
        path(self.token)
    }

    pub fn remove(&self) {
        remove(self.token);
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        if self.is_stored {
            drop(fs::remove_dir(path(self.token)))
        } else {
            self.remove()
        }
        reaper::forget(&Remains::Folder(name(self.token)));
    }
}
