//! What follows the last cell, for a host that will not run another.

use std::time::Instant;

use super::live::{Live, SAVE_DELAY};
use crate::Result;

impl Live {
    fn wait_for_handles(&mut self, cancels: u64) -> Result<()> {
        while self.is_kept_alive(cancels) {
            let until = self.next_chore().into_iter().fold(Instant::now() + SAVE_DELAY, Instant::min);
            let event = self.receive(until, cancels);
            self.between_cells(event)?;
        }
        Ok(())
    }

    fn is_kept_alive(&self, cancels: u64) -> bool {
        self.instance.host().handles.keep_alive() && self.inbox.cancels() <= cancels && !self.has_stopped_callback
    }

    pub fn finish_pending_work(&mut self, cancels: u64) -> Result<Vec<String>> {
        self.is_last_run = self.claim.is_none();
        self.save_at = self.save_at.filter(|_| !self.is_last_run);
        self.wait_for_handles(cancels)?;
        // A stored session goes on in a later process, so it is not about to exit.
        while self.is_last_run && !self.has_stopped_callback && self.inbox.cancels() <= cancels {
            self.run_callback(|live| {
                live.instance.call(|exports, store| exports.cellar_repl_run_code().call_before_exit(store))
            })?;
            if !self.is_kept_alive(cancels) {
                break;
            }
            self.wait_for_handles(cancels)?;
        }
        self.is_last_run = false;
        self.instance.commit()?;
        self.report_losses()?;
        if self.instance.call_trusted(|exports, store| exports.cellar_repl_run_code().call_flush_warnings(store))? {
            self.save_at = Some(Instant::now());
        }
        self.instance.commit()?;
        Ok(self.instance.host_mut().output.take())
    }

    pub fn exit(&mut self, failed: bool) -> Result<(i32, Vec<String>)> {
        let failed = failed || self.has_stopped_callback;
        let status = self.run_callback(|live| {
            live.instance.call(|exports, store| exports.cellar_repl_run_code().call_exit(store, failed))
        })?;
        self.instance.host_mut().handles.clear();
        Ok((status.unwrap_or(1), self.instance.host_mut().output.take()))
    }
}
