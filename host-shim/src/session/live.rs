//! A loaded session: the life of a cell, and what goes on between cells.

use std::collections::VecDeque;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::value::RawValue;

use super::inbox::{Inbox, Mail, Runner};
use super::instance::{Instance, load_heap};
use crate::guest::{Event, Failure, Handle, LossCause, Step, StopReason, Value};
use crate::host::{Checkpoints, Host, cut_middle};
use crate::store::{self, Claim, Log, scratch_folder};
use crate::{Cell, CellResult, Cellar, Error, Limits, Result};

/// How long a timer's changes may stay unstored.
pub(super) const SAVE_DELAY: Duration = Duration::from_millis(400);
/// Longer than a model takes between two cells of one task.
const COOL_DELAY: Duration = Duration::from_secs(30);

pub struct Live {
    pub(super) cellar: Cellar,
    pub(super) instance: Instance,
    // Before `claim`, so that the log is closed while the lock is still held.
    pub(super) log: Log,
    pub(super) claim: Option<Claim>,
    pub(super) token: u64,
    pub(super) inbox: Arc<Inbox>,
    /// The last cell's, which hold between cells.
    pub(super) limits: Limits,
    /// Deaths that the guest has not been told of.
    pub(super) losses: VecDeque<(Handle, LossCause)>,
    /// When to store changes that were made between cells.
    pub(super) save_at: Option<Instant>,
    /// When to give back the memory that only speeds up the next large cell.
    cool_at: Option<Instant>,
    /// The session runs a program to its end and is then thrown away, so callbacks need no commits.
    pub(super) is_last_run: bool,
    /// Whether a limit has stopped a callback of the last run, which ends it.
    pub(super) has_stopped_callback: bool,
    /// What the heap's global bindings were last chosen from.
    pub(super) globals: Option<super::globals::Basis>,
}

/// How a cell ended, and whether that is a step in the session's history.
pub(super) struct Ending {
    pub outcome: std::result::Result<Value, Failure>,
    is_step: bool,
}

impl Live {
    pub fn open(cellar: &Cellar, name: Option<&str>, create: bool, inbox: Arc<Inbox>) -> Result<Self> {
        let shared = &cellar.0;
        let failed = |error: io::Error| Error::storage(name.unwrap_or_default(), error);
        if let Some(name) = name.filter(|_| create) {
            shared.store.create(name, &shared.newest).map_err(failed)?;
        }
        let claim = name.map(|name| shared.store.claim(name)).transpose()?;
        let engine = shared.engine(claim.as_ref().map_or(&shared.newest.id, |claim| &claim.manifest.engine))?;
        let (mut log, repair, token) = match &claim {
            Some(claim) => claim.open_log().map(|(log, repair)| (log, repair, claim.manifest.token)),
            None => store::memory_log().and_then(|log| Ok((log, None, getrandom::u64()?))),
        }
        .map_err(failed)?;
        let heap = load_heap(&engine, &mut log, shared.tracking).map_err(failed)?;
        let mut host = Host::new(cellar.clone(), inbox.clone(), scratch_folder(token));
        if let (Some(repair), Some(claim)) = (repair, &claim) {
            let cells = log.head().map_or(0, |state| state.cells);
            host.output.note(format!(
                "warning[PTC-R002]: in {}, {repair}. The session is at its last good state, after {cells} cells.",
                claim.folder().display()
            ));
        }
        let cause = if log.head().is_some_and(|state| state.forked) { LossCause::Fork } else { LossCause::Restart };
        let mut instance = Instance::new(engine, heap, host);
        let losses = instance.restart()?.into_iter().map(|handle| (handle, cause)).collect();
        let limits = Limits::default();
        Ok(Self {
            cellar: cellar.clone(),
            instance,
            log,
            claim,
            token,
            inbox,
            limits,
            losses,
            save_at: None,
            cool_at: None,
            is_last_run: false,
            has_stopped_callback: false,
            globals: None,
        })
    }

    pub fn run(&mut self, cell: &Cell, cwd: PathBuf, cancels: u64) -> Result<CellResult> {
        self.begin(cell, cwd, cancels)?;
        let first = match self.instance.host().watchdog.exceeded() {
            Some(reason) => Err(reason),
            None => {
                self.instance.call(|exports, store| exports.cellar_repl_run_code().call_start(store, &cell.to_guest()))
            }
        };
        let ending = self.see_through(first, cancels)?;
        self.end(cell, ending)
    }

    pub fn import(&mut self, snapshot: &[u8], cell: &Cell, cwd: PathBuf, cancels: u64) -> Result<CellResult> {
        self.begin(cell, cwd, cancels)?;
        let first = match self.instance.call(|exports, store| exports.cellar_repl_snapshot().call_load(store, snapshot))
        {
            Ok(Err(reason)) => return self.roll_back().and(Err(Error::Invalid(reason))),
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
        self.instance.host_mut().configure(&cell.options, cwd);
        self.instance.apply_memory_limit();
        self.losses.extend(
            self.instance.host_mut().handles.take_ended().into_iter().map(|handle| (handle, LossCause::Access)),
        );
        self.report_losses()?;
        if self.save_at.is_some() {
            // A failure is reported with the cell's own record.
            let _ = self.save(store::Step::Aside, None);
        }
        self.instance.host_mut().cell = Some(cell.options.clone());
        self.update_globals(&cell.options.globals, cancels)?;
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
                    let is_refusal =
                        outcome.as_ref().is_err_and(|failure| failure.state == crate::guest::CellState::Unchanged);
                    return Ok(Ending { outcome, is_step: !is_refusal });
                }
                Ok(Step::Waiting) => match self.next_event(cancels) {
                    Ok(event) => self.deliver(&event),
                    Err(reason) => {
                        let waits = self.instance.host_mut().handles.end_waits();
                        self.losses.extend(waits.into_iter().map(|handle| (handle, LossCause::Stop)));
                        return Ok(Ending { outcome: Err(self.stop(reason)?), is_step: true });
                    }
                },
                Err(reason) => {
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
            if !host.handles.can_wake() {
                return Err(StopReason::Stalled);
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

    /// Passes an event on. If its callback has to be stopped, its handle is ended too, so that the
    /// callback does not run away again.
    fn deliver(&mut self, event: &Event) -> std::result::Result<Step, StopReason> {
        let (&Event::Timer(handle)
        | &Event::ToolResult((handle, _))
        | &Event::Message((handle, _))
        | &Event::Lost((handle, _))) = event;
        if !self.instance.host_mut().handles.begin_event(handle) && !matches!(event, Event::Lost(_)) {
            return Ok(Step::Waiting);
        }
        let step = self.instance.call(|exports, store| exports.cellar_repl_run_code().call_deliver(store, event));
        step.inspect_err(|_| self.instance.host_mut().handles.release(handle))
    }

    pub(super) fn roll_back(&mut self) -> Result<()> {
        self.instance.host_mut().checkpoints = Checkpoints::default();
        let dead = self.instance.roll_back()?;
        self.losses.extend(dead.into_iter().map(|handle| (handle, LossCause::Rollback)));
        Ok(())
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
        let restores = checkpoints.restore.is_some();
        let step =
            if is_step { store::Step::Cell { source: &cell.code, ok: outcome.is_ok() } } else { store::Step::Aside };
        let stored = self.store_step(step, cell.label.as_deref(), checkpoints)?;
        let output = &mut self.instance.host_mut().output;
        if let Err(error) = stored {
            let restore = if restores { " The checkpoint was not restored." } else { "" };
            output.note(format!(
                "warning[PTC-R003]: this cell could not be stored: {error}.{restore} Its variables are in memory, \
                 and will be stored as soon as that is possible. Earlier cells are safe."
            ));
        }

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

    pub(super) fn save(&mut self, step: store::Step, label: Option<&str>) -> io::Result<()> {
        let saved = self.instance.save(|memory, changed| self.log.append(step, label, memory, changed));
        self.cool_at = Some(Instant::now() + COOL_DELAY);
        self.save_at = saved.is_err().then(|| Instant::now() + 10 * SAVE_DELAY);
        saved
    }

    pub(super) fn save_pending(&mut self) -> Result<()> {
        let saved = if self.save_at.is_some() { self.save(store::Step::Aside, None) } else { Ok(()) };
        saved.map_err(|error| self.storage_error(error))
    }

    pub(super) fn storage_error(&self, error: io::Error) -> Error {
        Error::storage(self.claim.as_ref().map_or("", |claim| &claim.manifest.name), error)
    }

    /// Puts the log's present state in memory, after it has gone back.
    pub(super) fn reload(&mut self) -> Result<()> {
        let heap =
            load_heap(&self.instance.engine, &mut self.log, self.cellar.0.tracking).map_err(wasmtime::Error::from)?;
        self.globals = None;
        self.losses = self.instance.replace_heap(heap)?.into_iter().map(|handle| (handle, LossCause::Undo)).collect();
        Ok(())
    }

    pub(super) fn report_losses(&mut self) -> Result<()> {
        while let Some(loss) = self.losses.pop_front() {
            self.run_callback(|live| live.deliver(&Event::Lost(loss)))?;
        }
        Ok(())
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

    /// When [`Live::between_cells`] next has something to do.
    pub fn next_chore(&self) -> Option<Instant> {
        [self.save_at, self.cool_at, self.instance.host().handles.next_due()].into_iter().flatten().min()
    }

    pub fn between_cells(&mut self, event: Option<Event>) -> Result<()> {
        if let Some(event) = event.or_else(|| self.instance.host().handles.due_timer().map(Event::Timer)) {
            self.run_callback(|live| live.deliver(&event))?;
        }
        if self.save_at.is_some_and(|due| due <= Instant::now()) {
            let _ = self.save_pending();
        }
        if self.cool_at.take_if(|due| *due <= Instant::now()).is_some() {
            self.instance.heap.cool();
        }
        Ok(())
    }

    /// Whether unloading would lose nothing.
    pub fn can_unload(&self) -> bool {
        let host = self.instance.host();
        self.claim.is_some()
            && self.save_at.is_none()
            && self.losses.is_empty()
            && host.handles.is_empty()
            && host.output.is_empty()
    }

    /// Shows a warning with the next cell's output.
    pub fn warn(&mut self, warning: String) {
        self.instance.host_mut().output.note(warning);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        if self.claim.is_none() {
            let _ = std::fs::remove_dir_all(scratch_folder(self.token));
        } else if self.instance.is_sound() {
            let _ = self.save_pending();
        }
    }
}
