//! What a cell asks of `repl.state`. The session acts on it when the cell ends.

use std::collections::{BTreeMap, BTreeSet};

use super::Host;
use crate::guest::imports;

const MAX_CHECKPOINTS: usize = 256;

pub enum Restore {
    Checkpoint(String),
    CellStart,
}

#[derive(Default)]
pub struct Checkpoints {
    /// `None` between cells.
    names: Option<BTreeSet<String>>,
    /// Each name that was saved (true) or deleted.
    pub changes: BTreeMap<String, bool>,
    pub restore: Option<Restore>,
}

impl Checkpoints {
    pub fn for_cell(names: BTreeSet<String>) -> Self {
        Self { names: Some(names), ..Self::default() }
    }

    fn names(&mut self) -> Result<&mut BTreeSet<String>, String> {
        self.names.as_mut().ok_or_else(|| "checkpoints can be used only while a cell runs".to_owned())
    }
}

impl imports::checkpoints::Host for Host {
    fn names(&mut self) -> Vec<String> {
        self.checkpoints.names.iter().flatten().cloned().collect()
    }

    fn save(&mut self, name: String) -> Result<(), String> {
        let names = self.checkpoints.names()?;
        if names.len() >= MAX_CHECKPOINTS && !names.contains(&name) {
            return Err(format!("a session has at most {MAX_CHECKPOINTS} checkpoints: delete one first"));
        }
        names.insert(name.clone());
        self.checkpoints.changes.insert(name, true);
        Ok(())
    }

    fn restore(&mut self, name: Option<String>) -> Result<(), String> {
        let names = self.checkpoints.names()?;
        self.checkpoints.restore = Some(match name {
            Some(name) if names.contains(&name) => Restore::Checkpoint(name),
            Some(name) => return Err(format!("there is no checkpoint named '{name}'")),
            None => Restore::CellStart,
        });
        Ok(())
    }

    fn delete(&mut self, name: String) -> bool {
        let existed = self.checkpoints.names().is_ok_and(|names| names.remove(&name));
        if existed {
            self.checkpoints.changes.insert(name, false);
        }
        existed
    }
}
