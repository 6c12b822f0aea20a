//! What a cell asks of `repl.state`. The session acts on it when the cell ends.

use std::collections::{BTreeMap, BTreeSet};

use super::Host;
use crate::guest::imports;

const MAX_CHECKPOINTS: usize = 256;

pub enum Restore {
    /// By the name that it had when the cell began.
    Checkpoint(String),
    CellStart,
}

#[derive(Default)]
pub struct Checkpoints {
    /// `None` between cells.
    names: Option<BTreeSet<String>>,
    is_start_stored: bool,
    /// Each name that was saved (true) or deleted.
    pub changes: BTreeMap<String, bool>,
    pub restore: Option<Restore>,
}

impl Checkpoints {
    pub fn for_cell(names: BTreeSet<String>, is_start_stored: bool) -> Self {
        Self { names: Some(names), is_start_stored, ..Self::default() }
    }

    fn names(&mut self) -> Result<&mut BTreeSet<String>, String> {
        self.names.as_mut().ok_or_else(|| "checkpoints can be used only while a cell runs".to_owned())
    }

    pub fn save(&mut self, name: String) -> Result<(), String> {
        let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        if name.len() > 64 || !name.starts_with(|c: char| c.is_ascii_alphanumeric()) || !name.bytes().all(is_part) {
            return Err("a checkpoint's name must match [A-Za-z0-9][A-Za-z0-9._-]{0,63}".to_owned());
        }
        let names = self.names()?;
        if names.len() >= MAX_CHECKPOINTS && !names.contains(&name) {
            return Err(format!("a session has at most {MAX_CHECKPOINTS} checkpoints: delete one first"));
        }
        names.insert(name.clone());
        self.changes.insert(name, true);
        Ok(())
    }

    pub fn restore(&mut self, name: Option<String>) -> Result<(), String> {
        let (is_start_stored, names) = (self.is_start_stored, self.names()?);
        self.restore = match name {
            Some(name) if !names.contains(&name) => return Err(format!("there is no checkpoint named '{name}'")),
            // It names the end of this very cell.
            Some(name) if self.changes.contains_key(&name) => None,
            Some(name) => Some(Restore::Checkpoint(name)),
            None if is_start_stored => Some(Restore::CellStart),
            None => return Err("the state at the start of this cell could not be stored".to_owned()),
        };
        Ok(())
    }

    pub fn delete(&mut self, name: String) -> bool {
        let existed = self.names().is_ok_and(|names| names.remove(&name));
        if existed {
            self.changes.insert(name, false);
        }
        existed
    }
}

impl imports::checkpoints::Host for Host {
    fn names(&mut self) -> Vec<String> {
        self.checkpoints.names.iter().flatten().cloned().collect()
    }

    fn save(&mut self, name: String) -> Result<(), String> {
        self.checkpoints.save(name)
    }

    fn restore(&mut self, name: Option<String>) -> Result<(), String> {
        self.checkpoints.restore(name)
    }

    fn delete(&mut self, name: String) -> bool {
        self.checkpoints.delete(name)
    }
}
