//! What goes on between cells: callbacks, and the storing of their work.

use std::time::{Duration, Instant};

use super::live::{Live, SAVE_DELAY};
use crate::Result;
use crate::guest::{Event, Handle, LossCause, StopReason};

const BRIEFLY: Duration = Duration::from_secs(1);
const MAX_CLEARING_STEPS: usize = 100;

impl Live {
    /// When [`Live::between_cells`] next has something to do.
    pub fn next_chore(&self) -> Option<Instant> {
        [self.save_at, self.cool_at, self.instance.host().handles.next_due()].into_iter().flatten().min()
    }

    pub fn between_cells(&mut self, event: Option<Event>) -> Result<()> {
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

    pub(super) fn report_losses(&mut self) -> Result<()> {
        while let Some(loss) = self.losses.pop_front() {
            if loss.1 == LossCause::Stop {
                let limits = self.limits;
                self.limits.compute_time = limits.compute_time.min(BRIEFLY);
                let ended = self.let_clear_up(loss.0);
                self.limits = limits;
                ended?;
            } else {
                self.deliver_between_cells(&Event::Lost(loss))?;
            }
        }
        Ok(())
    }

    /// Fails a wait of a stopped cell. What catches that may clear up but not wait, or a loop that
    /// tries again would outlive its cell.
    fn let_clear_up(&mut self, wait: Handle) -> Result<()> {
        let (first_new, mut events) = (self.instance.host().handles.peek(), vec![Event::Lost((wait, LossCause::Stop))]);
        for _ in 0..MAX_CLEARING_STEPS {
            let Some(event) = events.pop() else { break };
            self.deliver_between_cells(&event)?;
            let handles = &mut self.instance.host_mut().handles;
            let (delays, channels) = handles.end_new_waits(first_new);
            events.extend(delays.into_iter().map(|timer| Event::Lost((timer, LossCause::Stop))));
            events.extend(handles.immediates(first_new).next().filter(|_| events.is_empty()).map(Event::Timer));
            // News of these would have a loop start its command again.
            channels.into_iter().try_for_each(|channel| self.forget(channel))?;
        }
        let lost =
            events.into_iter().filter_map(|event| if let Event::Lost(loss) = event { Some(loss.0) } else { None });
        let left = Vec::from_iter(lost.chain(self.instance.host().handles.immediates(first_new)));
        left.into_iter().try_for_each(|timer| self.forget(timer))
    }

    fn deliver_between_cells(&mut self, event: &Event) -> Result<()> {
        match (self.run_callback(|live| live.deliver(event))?, event) {
            // The rollback has listed it again, and its reaction would run away again.
            (None, &Event::Lost((handle, _))) => self.forget(handle),
            _ => Ok(()),
        }
    }

    /// Ends a handle without a word to what waits on it.
    fn forget(&mut self, handle: Handle) -> Result<()> {
        self.losses.retain(|loss| loss.0 != handle);
        self.instance.call_trusted(|exports, store| exports.cellar_repl_run_code().call_forget(store, handle))?;
        self.instance.commit()
    }

    /// Gets ready to be unloaded, and gives the output that no cell has taken. It fails if work would be lost.
    pub fn wind_down(&mut self) -> Result<Vec<String>> {
        // A stream that a cell has ended still has a few steps to go, none of which waits.
        for _ in 0..MAX_CLEARING_STEPS {
            let Some(timer) = self.instance.host().handles.immediates(0).next() else { break };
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
