//! Tells the guest of handles that have died, outside a cell.

use std::time::{Duration, Instant};

use super::live::Live;
use crate::Result;
use crate::guest::{Event, Handle, LossCause};

const CLEARING_TIME: Duration = Duration::from_secs(1);
const MAX_CLEARING_STEPS: usize = 100;
const CUT_OFF: &str = "warning[PTC-X002]: the stopped cell's code kept working, and was cut off. \
                       A stream that it was using is stuck: open it again";

impl Live {
    pub(super) fn report_losses(&mut self) -> Result<()> {
        while let Some(loss) = self.losses.pop_front() {
            self.report_loss(loss)?;
        }
        Ok(())
    }

    /// Before a stopped cell is stored, or a restart would let its loops go on. Its result waits only so long.
    pub(super) fn report_stopped_waits(&mut self) -> Result<()> {
        let deadline = Instant::now() + CLEARING_TIME;
        while Instant::now() < deadline
            && let Some(loss) = self.losses.pop_front_if(|loss| loss.1 == LossCause::Stop)
        {
            self.report_loss(loss)?;
        }
        Ok(())
    }

    fn report_loss(&mut self, loss: (Handle, LossCause)) -> Result<()> {
        if loss.1 != LossCause::Stop {
            return self.deliver_between_cells(&Event::Lost(loss));
        }
        let limits = self.limits;
        self.limits.compute_time = limits.compute_time.min(CLEARING_TIME);
        let ended = self.let_clear_up(Event::Lost(loss));
        self.limits = limits;
        ended
    }

    /// Fails a wait of a stopped cell. What catches that may clear up but not wait, or a loop that
    /// tries again would outlive its cell.
    fn let_clear_up(&mut self, failure: Event) -> Result<()> {
        let (first_new, deadline) = (self.instance.host().handles.peek(), Instant::now() + CLEARING_TIME);
        self.deliver_between_cells(&failure)?;
        let mut is_cut_off = false;
        for step in 0.. {
            let waits = self.instance.host().handles.new_waits(first_new);
            waits.into_iter().try_for_each(|wait| self.forget(wait))?;
            match self.instance.host().handles.next_immediate(first_new) {
                Some(timer) if step < MAX_CLEARING_STEPS && Instant::now() < deadline => {
                    self.deliver_between_cells(&Event::Timer(timer))?
                }
                Some(timer) => {
                    is_cut_off = true;
                    self.forget(timer)?
                }
                None => break,
            }
        }
        if is_cut_off {
            self.warn(CUT_OFF.to_owned());
        }
        Ok(())
    }

    /// Ends a handle without a word to what waits on it.
    pub(super) fn forget(&mut self, handle: Handle) -> Result<()> {
        self.instance.call_trusted(|exports, store| exports.cellar_repl_run_code().call_forget(store, handle))?;
        self.instance.commit()
    }
}
