//! A session's way through its stored states: checkpoints, undo and forks.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::live::Live;
use crate::host::{Checkpoints, Restore};
use crate::{Error, Result, store};

/// Serializes as docs/protocol.md shows.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    /// The cells that can be undone, the oldest first.
    pub cells: Vec<PastCell>,
    pub checkpoints: Vec<String>,
    /// The size of the heap.
    pub memory_bytes: u64,
    pub stored_bytes: u64,
}

#[derive(Debug, Clone, Serialize)]
pub struct PastCell {
    pub number: u64,
    /// At most its first 1,024 bytes.
    pub source: String,
    pub ok: bool,
    /// When it ended, in Unix milliseconds.
    pub time: u64,
    /// Those that name the state after it.
    pub checkpoints: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckpointAction {
    Save,
    /// It counts as a cell, which an undo takes back.
    Restore,
    Delete,
}

impl Live {
    pub fn history(&mut self) -> History {
        let describe = |(store::CellNote { number, source, ok, time }, checkpoints)| PastCell {
            number,
            source,
            ok,
            time,
            checkpoints,
        };
        History {
            cells: self.log.timeline().into_iter().rev().map(describe).collect(),
            checkpoints: self.log.checkpoints().keys().cloned().collect(),
            memory_bytes: (self.instance.heap.bytes().len() - self.instance.engine.base.layout.mutable) as u64,
            stored_bytes: if self.claim.is_some() { self.log.stored_bytes() } else { 0 },
        }
    }

    pub(super) fn open_checkpoints(&self) -> Checkpoints {
        Checkpoints::for_cell(self.log.checkpoints().keys().cloned().collect(), self.save_at.is_none())
    }

    /// Stores the heap, and does what was asked of the checkpoints. The inner error is the disk's.
    pub(super) fn store_step(
        &mut self,
        step: store::Step,
        label: Option<&str>,
        asked: Checkpoints,
    ) -> Result<io::Result<()>> {
        let target = asked.restore.and_then(|restore| match restore {
            Restore::CellStart => Some(self.log.head_id()),
            Restore::Checkpoint(name) => self.log.checkpoints().get(&name).copied(),
        });
        asked.changes.into_iter().for_each(|(name, keep)| self.log.set_checkpoint(name, keep));
        let mut stored = self.save(step, label);
        if let Some(target) = target {
            stored = stored.and_then(|()| self.log.restore(target, label));
            if stored.is_ok() {
                self.reload()?;
            }
        }
        Ok(stored)
    }

    pub fn checkpoint(&mut self, action: CheckpointAction, name: String, label: Option<&str>) -> Result<()> {
        crate::cell::check_label(label)?;
        self.save_pending()?;
        let (mut asked, source) = (self.open_checkpoints(), format!("// restored the checkpoint {name}"));
        let step = match action {
            CheckpointAction::Save => asked.save(name).map(|()| store::Step::Aside),
            CheckpointAction::Restore => {
                asked.restore(Some(name)).map(|()| store::Step::Cell { source: &source, ok: true })
            }
            CheckpointAction::Delete if asked.delete(name.clone()) => Ok(store::Step::Aside),
            CheckpointAction::Delete => Err(format!("there is no checkpoint named '{name}'")),
        };
        let stored = self.store_step(step.map_err(Error::Refused)?, label, asked)?;
        // A request that has failed is no step to store later.
        self.unstored = None;
        stored.map_err(|error| self.storage_error(error))
    }

    pub fn undo(&mut self, cells: NonZeroUsize, label: Option<&str>) -> Result<()> {
        crate::cell::check_label(label)?;
        self.save_pending()?;
        match self.log.undo(cells, label) {
            Ok(true) => self.reload(),
            Ok(false) => Err(Error::Refused("there is no earlier state to go back to".to_owned())),
            Err(error) => Err(self.storage_error(error)),
        }
    }

    pub fn fork(&mut self, name: &str, label: Option<&str>) -> Result<()> {
        super::worker::check_name(name)?;
        if label.is_none() {
            self.save_pending()?;
        }
        let claim =
            self.claim.as_ref().ok_or_else(|| Error::Refused("only a stored session can be forked".to_owned()))?;
        let state = match label {
            Some(label) => self
                .log
                .find_label(label)
                .ok_or_else(|| Error::Refused(format!("no kept state has the label {label:?}")))?,
            None => self.log.head_id(),
        };
        self.cellar.0.store.fork(claim, &mut self.log, state, name)
    }

    /// Carries on in a new history: on disk under `name`, or else in memory.
    pub fn move_to(&mut self, name: Option<&str>) -> Result<()> {
        self.save_pending()?;
        let shared = &self.cellar.0;
        let failed = |error: io::Error| Error::storage(name.unwrap_or_default(), error);
        (self.log, self.claim) = match name {
            None => (store::memory_log().map_err(failed)?, None),
            Some(name) => {
                super::worker::check_name(name)?;
                if !Arc::ptr_eq(&self.instance.engine, &shared.engine(&shared.newest.id)?) {
                    return Err(Error::Refused("a session from an older build cannot be stored again".to_owned()));
                }
                shared.store.replace(name, &shared.newest, self.instance.host().temp_folder.token())?;
                self.instance.host_mut().temp_folder.keep();
                let claim = shared.store.claim(name)?;
                (claim.open_log().map_err(failed)?.0, Some(claim))
            }
        };
        self.instance.mark_all_unsaved();
        // A failure is reported with the next cell's record.
        let _ = self.save(store::Step::Aside, None);
        Ok(())
    }
}
