//! Calls of the component that leave the session as it is.

use std::time::Duration;

use wasmtime::Store;

use super::live::Live;
use crate::guest::{Exports, StopReason};
use crate::host::{Host, Watchdog};
use crate::{CellEdits, Error, Limits, Result, Snapshot};

const CHECK_TIME: Duration = Duration::from_secs(30);
const EDIT_TIME: Duration = Duration::from_millis(100);

impl Live {
    /// Calls a function that runs no user code, between cells or while one waits.
    pub fn view<T>(&mut self, call: impl FnOnce(&Exports, &mut Store<Host>) -> wasmtime::Result<T>) -> Result<T> {
        let of_cell = std::mem::replace(&mut self.instance.host_mut().watchdog, Watchdog::new(self.inbox.clone()));
        let is_at_rest = self.instance.is_sound() && self.instance.host().cell.is_none();
        let seen = self.instance.call_trusted(call);
        // Its scratch memory would otherwise be stored with the next cell.
        if is_at_rest {
            self.roll_back()?;
        }
        self.instance.host_mut().watchdog = of_cell;
        seen.map_err(|error| Error::Refused(error.to_string()))
    }

    pub fn last_cell(&mut self) -> Result<Option<(String, u64)>> {
        let last = self.instance.call_trusted(|exports, store| exports.cellar_repl_run_code().call_last_cell(store))?;
        self.instance.commit().map(|()| last)
    }

    pub fn export(&mut self) -> Result<Snapshot> {
        self.view(|exports, store| exports.cellar_repl_snapshot().call_save(store))
    }

    /// Applies edits to a cell's source. It leaves the session as it is.
    pub fn edit_source(&mut self, source: &str, edits: &CellEdits) -> Result<String> {
        self.instance.host_mut().watchdog.watch_cell(Limits::default().with_timeout(EDIT_TIME), u64::MAX);
        match self.instance.call(|exports, store| exports.cellar_repl_edit().call_edit_cell(store, source, edits)) {
            Ok(edited) => self.instance.commit().and(edited.map_err(Error::Edit)),
            Err(reason) => self.roll_back().and(Err(Error::Edit(match reason {
                StopReason::WallTime(limit) | StopReason::ComputeTime(limit) => {
                    format!("matching took more than {limit} ms")
                }
                _ => "matching needs more memory than the session has".to_owned(),
            }))),
        }
    }

    /// Calls a function on a text of `size` bytes.
    pub fn work_on_text<T>(
        &mut self,
        size: usize,
        work: impl FnOnce(&Exports, &mut Store<Host>) -> wasmtime::Result<T>,
    ) -> Result<T> {
        self.instance.host_mut().watchdog.watch_cell(Limits::default().with_timeout(CHECK_TIME), u64::MAX);
        let result = self.instance.call(work);
        // Going back gives up the memory that a large text needed.
        if result.is_ok() && size < 256 << 10 {
            self.instance.commit()?
        } else {
            self.roll_back()?
        }
        result.map_err(|reason| {
            Error::Refused(match reason {
                StopReason::StackOverflow => "it is nested too deeply to be checked".to_owned(),
                StopReason::OutOfMemory(limit) => format!("checking it needs more than {limit} MiB"),
                StopReason::Trap(message) => format!("it could not be checked: {message}"),
                _ => format!("checking it takes more than {} seconds", CHECK_TIME.as_secs()),
            })
        })
    }
}
