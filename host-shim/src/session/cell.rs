//! The life of a cell: it begins, takes events until it ends or is stopped, and is stored.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::value::RawValue;

use super::inbox::{Mail, Runner};
use super::live::Live;
use crate::guest::{CellState, Event, Failure, LossCause, Step, StopReason, Value};
use crate::host::{Output, cut_middle};
use crate::{Cell, CellResult, Error, Result, store};

/// How a cell ended, and whether that is a step in the session's history.
pub struct Ending {
    pub outcome: std::result::Result<Value, Failure>,
    is_step: bool,
}

impl Live {
    pub fn run(&mut self, cell: &Cell, cwd: PathBuf, cancels: u64) -> Result<CellResult> {
        let ending = if self.inbox.cancels() > cancels {
            // It never began, so its options do not apply.
            self.instance.host_mut().effects = Default::default();
            Ending { outcome: Err(self.stop(StopReason::Cancelled)?), is_step: false }
        } else {
            self.begin(cell, cwd, cancels)?;
            let first = self.instance.host().watchdog.exceeded().map_or(Ok(()), Err).and_then(|()| {
                self.instance.call(|exports, store| exports.cellar_repl_run_code().call_start(store, &cell.to_guest()))
            });
            self.see_through(first, cancels)?
        };
        if ending.outcome.as_ref().is_err_and(|failure| failure.state == CellState::RolledBack) {
            self.instance.call_trusted(|exports, store| {
                exports.cellar_repl_run_code().call_remember(store, &cell.code, cell.call_number)
            })?;
        }
        self.end(cell, ending)
    }

    pub fn import(&mut self, snapshot: &[u8], cell: &Cell, cwd: PathBuf, cancels: u64) -> Result<CellResult> {
        self.begin(cell, cwd, cancels)?;
        let first = match self.instance.call(|exports, store| exports.cellar_repl_snapshot().call_load(store, snapshot))
        {
            Ok(Err(reason)) => {
                self.instance.host_mut().cell = None;
                return self.roll_back().and(Err(Error::Invalid(reason)));
            }
            Ok(Ok(step)) => Ok(step),
            Err(reason) => Err(reason),
        };
        let mut ending = self.see_through(first, cancels)?;
        if ending.outcome.is_err() {
            self.roll_back()?;
            ending.is_step = false;
        }
        self.end(cell, ending)
    }

    fn begin(&mut self, cell: &Cell, cwd: PathBuf, cancels: u64) -> Result<()> {
        self.limits = cell.options.limits;
        let ended = self.instance.host_mut().configure(&cell.options, cwd);
        self.lose(ended, LossCause::Access);
        self.instance.apply_memory_limit();
        self.report_losses()?;
        if self.save_at.is_some() {
            // A failure is reported with the cell's own record.
            let _ = self.save(store::Step::Aside, None);
        }
        self.instance.host_mut().cell = Some(cell.options.clone());
        self.update_globals(&cell.options, cancels)?;
        let checkpoints = self.open_checkpoints();
        let host = self.instance.host_mut();
        host.checkpoints = checkpoints;
        host.effects = Default::default();
        host.handles.begin_cell();
        host.watchdog.watch_cell(self.limits, cancels);
        Ok(())
    }

    /// Delivers events until the cell ends or must be stopped.
    pub(super) fn see_through(
        &mut self,
        mut step: std::result::Result<Step, StopReason>,
        cancels: u64,
    ) -> Result<Ending> {
        loop {
            step = match step {
                Ok(Step::Done(outcome)) => {
                    let is_refusal = outcome.as_ref().is_err_and(|failure| failure.state == CellState::Unchanged);
                    return Ok(Ending { outcome, is_step: !is_refusal });
                }
                Ok(Step::Waiting) => match self.next_event(cancels) {
                    Ok(event) => self.deliver(&event),
                    Err(reason) => {
                        let waits = self.instance.host_mut().handles.end_waits();
                        self.lose(waits, LossCause::Stop);
                        return Ok(Ending { outcome: Err(self.stop(reason)?), is_step: true });
                    }
                },
                Err(reason) => {
                    if self.instance.host().handles.step_is_earlier_cells {
                        self.warn(
                            "warning[PTC-X002]: what was stopped began with an earlier cell's timer or event, which has ended too"
                                .to_owned(),
                        );
                    }
                    self.roll_back()?;
                    return Ok(Ending { outcome: Err(self.stop(reason)?), is_step: false });
                }
            };
        }
    }

    fn next_event(&mut self, cancels: u64) -> std::result::Result<Event, StopReason> {
        loop {
            let host = self.instance.host_mut();
            if let Some(reason) = host.watchdog.exceeded() {
                return Err(reason);
            }
            if let Some(loss) = self.losses.pop_front() {
                return Ok(Event::Lost(loss));
            }
            if !host.handles.can_wake() {
                return Err(StopReason::Stalled);
            }
            if let Some(timer) = host.handles.due_timer().filter(|_| self.is_timers_turn) {
                return Ok(Event::Timer(timer));
            }
            let until = host.handles.next_due().into_iter().fold(host.watchdog.deadline(), Instant::min);
            if let Some(event) =
                self.receive(until, cancels).or_else(|| self.instance.host().handles.due_timer().map(Event::Timer))
            {
                return Ok(event);
            }
        }
    }

    pub(super) fn receive(&mut self, until: Instant, cancels: u64) -> Option<Event> {
        match self.inbox.receive_during_cell(until, cancels)? {
            Mail::Event(event) => return Some(event),
            Mail::Job(job) => (job.run)(Runner::WaitingCell(self)),
        }
        None
    }

    fn stop(&mut self, reason: StopReason) -> Result<Failure> {
        let interruption = std::mem::take(&mut self.instance.host_mut().effects).into_interruption(reason);
        self.instance.call_trusted(|exports, store| exports.cellar_repl_run_code().call_stop(store, &interruption))
    }

    /// Stores the cell's work, and only then gives its result.
    fn end(&mut self, cell: &Cell, Ending { outcome, is_step }: Ending) -> Result<CellResult> {
        self.instance.commit()?;
        let host = self.instance.host_mut();
        host.cell = None;
        let checkpoints = std::mem::take(&mut host.checkpoints);
        let uses_checkpoints = checkpoints.restore.is_some() || !checkpoints.changes.is_empty();
        self.report_stopped_waits()?;
        let step =
            if is_step { store::Step::Cell { source: &cell.code, ok: outcome.is_ok() } } else { store::Step::Aside };
        let stored = self.store_step(step, cell.label.as_deref(), checkpoints)?;
        let output = &mut self.instance.host_mut().output;
        if let Err(error) = stored {
            let checkpoints = if uses_checkpoints { " What it asked of repl.state was not done." } else { "" };
            output.note(format!(
                "warning[PTC-R003]: this cell could not be stored: {error}.{checkpoints} Its variables are in memory, \
                 and will be stored as soon as that is possible. Earlier cells are safe."
            ));
        }
        result_of(outcome, output)
    }
}

/// The result and the logs share one limit on size.
fn result_of(outcome: std::result::Result<Value, Failure>, output: &mut Output) -> Result<CellResult> {
    let room = output.room();
    let mut result = CellResult { ok: outcome.is_ok(), ..CellResult::default() };
    let mut used = 0;
    let mut fit = |text: String| {
        used = text.len().min(room);
        cut_middle(text, room)
    };
    match outcome {
        Ok(Value::None) => {}
        Ok(Value::Json(json)) if json.len() <= room => {
            result.value = Some(RawValue::from_string(fit(json)).map_err(wasmtime::Error::from)?);
        }
        Ok(Value::Json(json)) => result.text = Some(fit(serde_json::from_str(&json).unwrap_or(json))),
        Ok(Value::Text(text)) => result.text = Some(fit(text)),
        Err(failure) => result.error = Some(failure.into()),
    }
    result.logs = output.take_leaving(used);
    Ok(result)
}
