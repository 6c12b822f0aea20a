//! What goes on between cells: callbacks, and the storing of their work.

use std::time::{Duration, Instant};

use super::live::{Live, SAVE_DELAY};
use crate::Result;
use crate::guest::{Event, StopReason};

const WIND_DOWN_TIME: Duration = Duration::from_secs(2);

impl Live {
    /// When [`Live::between_cells`] next has something to do.
    pub fn next_chore(&self) -> Option<Instant> {
        [self.save_at, self.cool_at, self.instance.host().handles.next_due()].into_iter().flatten().min()
    }

    pub fn between_cells(&mut self, event: Option<Event>) -> Result<()> {
        // A callback must not meet a dead handle unawares.
        if !self.instance.host().handles.is_empty() {
            self.report_losses()?;
        }
        event.map_or(Ok(()), |event| self.deliver_between_cells(&event))?;
        if let Some(timer) = self.instance.host().handles.due_timer() {
            self.deliver_between_cells(&Event::Timer(timer))?;
        }
        if self.save_at.is_some_and(|due| due <= Instant::now()) {
            let _ = self.save_pending();
        }
        if self.cool_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.instance.heap.cool();
            self.instance.heap.trim_stack();
        }
        Ok(())
    }

    pub(super) fn deliver_between_cells(&mut self, event: &Event) -> Result<()> {
        match (self.run_callback(|live| live.deliver(event))?, event) {
            // The rollback has listed it again, and its reaction would run away again.
            (None, &Event::Lost((handle, _))) => {
                self.losses.retain(|loss| loss.0 != handle);
                self.forget(handle)
            }
            _ => Ok(()),
        }
    }

    /// Gets ready to be unloaded, and gives the output that no cell has taken. It fails if work would be lost.
    pub fn wind_down(&mut self) -> Result<Vec<String>> {
        // A stream between files goes on in steps, none of which waits.
        let deadline = Instant::now() + WIND_DOWN_TIME;
        while let Some(timer) = self.instance.host().handles.next_immediate(0) {
            if Instant::now() > deadline {
                self.warn("warning: the session was closed while a stream or callback was still at work".to_owned());
                break;
            }
            self.deliver_between_cells(&Event::Timer(timer))?;
        }
        if self.claim.is_some() {
            self.save_pending()?;
        }
        Ok(self.instance.host_mut().output.take())
    }

    /// Runs one callback between cells, and keeps its work or rolls it back alone.
    pub(super) fn run_callback<T>(
        &mut self,
        call: impl FnOnce(&mut Self) -> std::result::Result<T, StopReason>,
    ) -> Result<Option<T>> {
        let host = self.instance.host_mut();
        host.effects = Default::default();
        host.watchdog.watch_callback(self.limits);
        let result = call(self);
        if let Err(reason) = &result {
            self.roll_back()?;
            let message = self.stop_callback(reason.clone())?;
            self.instance.host_mut().output.note(message);
            self.has_stopped_callback |= self.is_last_run && !matches!(reason, StopReason::Cancelled);
        } else if self.is_last_run {
            return Ok(result.ok());
        }
        self.save_at.get_or_insert_with(|| Instant::now() + SAVE_DELAY);
        self.instance.commit().map(|()| result.ok())
    }

    fn stop_callback(&mut self, reason: StopReason) -> Result<String> {
        let interruption = std::mem::take(&mut self.instance.host_mut().effects).into_interruption(reason);
        self.instance
            .call_trusted(|exports, store| exports.cellar_repl_run_code().call_describe_callback(store, &interruption))
    }
}
