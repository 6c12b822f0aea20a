//! The folder that a session's `TMPDIR` names.

use std::fs;
use std::path::PathBuf;

use super::private::{is_ours, make_folder};
use crate::reaper::{self, Remains};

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
        reaper::forget(&Remains::Folder(self.name()));
    }

    fn name(&self) -> String {
        format!("cellar-{:016x}", self.token)
    }

    fn path(&self) -> PathBuf {
        std::env::temp_dir().join(self.name())
    }

    /// Makes the folder. If that fails, so does the write that needs it, naming it.
    pub fn open(&mut self) -> PathBuf {
        // Other users can read its name, and take it while the folder is gone.
        if make_folder(&self.path()).is_ok() && !is_ours(&self.path()) {
            self.token = getrandom::u64().unwrap_or_default();
            self.is_stored = false;
            let _ = make_folder(&self.path());
        }
        if !self.is_stored {
            reaper::add(Remains::Folder(self.name()));
        }
        self.path()
    }

    pub fn remove(&self) {
        let _ = fs::remove_dir_all(self.path());
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        if self.is_stored {
            drop(fs::remove_dir(self.path()))
        } else {
            self.remove()
        }
        reaper::forget(&Remains::Folder(self.name()));
    }
}
