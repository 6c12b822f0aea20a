//! The folder that a session's `TMPDIR` names.

use std::fs;
use std::path::PathBuf;

use super::private::{is_ours, make_folder};
use crate::reaper::{self, Remains};

/// Dropping it removes the folder, unless a stored session has files in it.
pub struct Scratch {
    name: String,
    pub is_stored: bool,
}

impl Scratch {
    pub fn new(token: u64, is_stored: bool) -> Self {
        Self { name: format!("cellar-{token:016x}"), is_stored }
    }

    fn path(&self) -> PathBuf {
        std::env::temp_dir().join(&self.name)
    }

    /// Makes the folder. If that fails, so does the write that needs it, naming it.
    pub fn open(&mut self) -> PathBuf {
        // Other users can read its name, and take it while the folder is gone.
        if make_folder(&self.path()).is_ok() && !is_ours(&self.path()) {
            self.name = format!("cellar-{:016x}", getrandom::u64().unwrap_or_default());
            self.is_stored = false;
            let _ = make_folder(&self.path());
        }
        if !self.is_stored {
            reaper::add(Remains::Folder(self.name.clone()));
        }
        self.path()
    }

    pub fn remove(&self) {
        let _ = fs::remove_dir_all(self.path());
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if self.is_stored {
            drop(fs::remove_dir(self.path()))
        } else {
            self.remove()
        }
        reaper::forget(&Remains::Folder(std::mem::take(&mut self.name)));
    }
}
