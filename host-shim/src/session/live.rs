//! A loaded session: its heap and its log, kept in step.

use std::collections::{BTreeSet, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::inbox::Inbox;
use super::instance::{Instance, load_heap};
use crate::guest::{Event, Handle, LossCause, Step, StopReason};
use crate::host::{Checkpoints, Host};
use crate::store::{self, Claim, Log, TempFolder};
use crate::{Access, Cellar, Error, Limits, Result};

/// How long a timer's changes may stay unstored.
pub(super) const SAVE_DELAY: Duration = Duration::from_millis(400);
/// Longer than a model takes between two cells of one task.
const COOL_DELAY: Duration = Duration::from_secs(30);

pub(super) struct UnstoredCell {
    source: String,
    ok: bool,
    label: Option<String>,
}

pub struct Live {
    pub(super) cellar: Cellar,
    pub(super) instance: Instance,
    // Before `claim`, so that the log is closed while the lock is still held.
    pub(super) log: Log,
    pub(super) claim: Option<Claim>,
    pub(super) inbox: Arc<Inbox>,
    /// The last cell's, which hold between cells.
    pub(super) limits: Limits,
    /// Deaths that the guest has not been told of.
    pub(super) losses: VecDeque<(Handle, LossCause)>,
    /// The last cell, if it could not be stored.
    pub(super) unstored: Option<UnstoredCell>,
    /// A timer that is due goes next, so that a stream of messages cannot starve it.
    pub(super) is_timers_turn: bool,
    /// When to store changes that were made between cells.
    pub(super) save_at: Option<Instant>,
    /// When to give back the memory that only speeds up the next large cell.
    pub(super) cool_at: Option<Instant>,
    /// The session runs a program to its end and is then thrown away, so callbacks need no commits.
    pub(super) is_last_run: bool,
    /// Whether a limit has stopped a callback of the last run, which ends it.
    pub(super) has_stopped_callback: bool,
    /// What the heap's global bindings were last chosen from.
    pub(super) globals: Option<super::globals::Basis>,
}

impl Live {
    pub fn open(cellar: &Cellar, name: Option<&str>, create: bool, inbox: Arc<Inbox>) -> Result<Self> {
        let shared = &cellar.0;
        let failed = |error: io::Error| Error::storage(name.unwrap_or_default(), error);
        let new_token = getrandom::u64().map_err(|error| failed(error.into()))?;
        if let Some(name) = name.filter(|_| create) {
            shared.store.create(name, &shared.newest, new_token, Vec::new()).map_err(failed)?;
        }
        let claim = name.map(|name| shared.store.claim(name)).transpose()?;
        let engine = shared.engine(claim.as_ref().map_or(&shared.newest.id, |claim| &claim.manifest.engine))?;
        let (mut log, repair) = match &claim {
            Some(claim) => claim.open_log(),
            None => store::memory_log().map(|log| (log, None)),
        }
        .map_err(failed)?;
        let mut temp_folder =
            TempFolder::new(claim.as_ref().map_or(new_token, |claim| claim.manifest.token), claim.is_some());
        if log.head().is_some() {
            // A variable may hold a path in it.
            temp_folder.open();
        }
        let heap = load_heap(&engine, &mut log, shared.tracking).map_err(failed)?;
        let mut host = Host::new(cellar.clone(), inbox.clone(), temp_folder);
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
            inbox,
            limits,
            losses,
            unstored: None,
            is_timers_turn: false,
            save_at: None,
            cool_at: None,
            is_last_run: false,
            has_stopped_callback: false,
            globals: None,
        })
    }

    /// Passes an event on. If its callback has to be stopped, its handle is ended too, so that the
    /// callback does not run away again.
    pub(super) fn deliver(&mut self, event: &Event) -> std::result::Result<Step, StopReason> {
        let (&Event::Timer(handle)
        | &Event::ToolResult((handle, _))
        | &Event::Message((handle, _))
        | &Event::Lost((handle, _))) = event;
        self.is_timers_turn = !matches!(event, Event::Timer(_));
        if !self.instance.host_mut().handles.begin_event(handle) && !matches!(event, Event::Lost(_)) {
            return Ok(Step::Waiting);
        }
        let step = self.instance.call(|exports, store| exports.cellar_repl_run_code().call_deliver(store, event));
        step.inspect_err(|_| self.instance.host_mut().handles.release(handle))
    }

    pub(super) fn roll_back(&mut self) -> Result<()> {
        self.instance.host_mut().checkpoints = Checkpoints::default();
        let (mut dead, known) =
            (self.instance.roll_back()?, BTreeSet::from_iter(self.losses.iter().map(|loss| loss.0)));
        dead.retain(|handle| !known.contains(handle));
        self.lose(dead, LossCause::Rollback);
        Ok(())
    }

    pub(super) fn lose(&mut self, handles: Vec<Handle>, cause: LossCause) {
        self.losses.extend(handles.into_iter().map(|handle| (handle, cause)));
    }

    pub fn restrict(&mut self, access: Access) -> Result<()> {
        let ended = self.instance.host_mut().restrict(access);
        self.lose(ended, LossCause::Access);
        // A cell that is waiting hears of them as it does of any event.
        if self.instance.host().cell.is_none() { self.report_losses() } else { Ok(()) }
    }

    pub(super) fn save(&mut self, step: store::Step, label: Option<&str>) -> io::Result<()> {
        let earlier = self.unstored.take();
        let (step, label) = match (&earlier, step) {
            (Some(cell), store::Step::Aside) => {
                (store::Step::Cell { source: &cell.source, ok: cell.ok }, label.or(cell.label.as_deref()))
            }
            _ => (step, label),
        };
        let saved = self.instance.save(|memory, changed| self.log.append(step, label, memory, changed));
        if let (Err(_), store::Step::Cell { source, ok }) = (&saved, step) {
            self.unstored = Some(UnstoredCell { source: source.to_owned(), ok, label: label.map(str::to_owned) });
        }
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

    /// Whether unloading would lose nothing.
    pub fn can_unload(&self) -> bool {
        let host = self.instance.host();
        self.claim.is_some() && self.save_at.is_none() && host.handles.is_empty() && host.output.is_empty()
    }

    /// Shows a warning with the next cell's output.
    pub fn warn(&mut self, warning: String) {
        self.instance.host_mut().output.note(warning);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        if self.claim.is_some() && self.instance.is_sound() {
            let _ = self.save_pending();
        }
    }
}
