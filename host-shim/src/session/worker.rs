//! A session's thread: it loads the session for a request, and unloads it when it is idle.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::inbox::{Inbox, Mail, Runner};
use super::live::Live;
use crate::{Cell, CellEdits, CellResult, Cellar, Error, Options, Result};

const MAX_NAME_BYTES: usize = 4096;

pub struct Worker {
    cellar: Cellar,
    name: Option<String>,
    inbox: Arc<Inbox>,
    /// False from a cell that says so until the session is unloaded.
    wants_storing: bool,
    live: Option<Live>,
    last_request: Instant,
}

pub fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || name.len() > MAX_NAME_BYTES {
        return Err(Error::Invalid(format!("a session's name must have 1 to {MAX_NAME_BYTES} bytes")));
    }
    Ok(())
}

impl Worker {
    pub fn spawn(cellar: Cellar, name: Option<String>, inbox: Arc<Inbox>) {
        let thread = std::thread::Builder::new().name("session".to_owned()).stack_size(cellar_heap::THREAD_STACK);
        let ours = inbox.clone();
        let run = move || {
            let worker = Self {
                cellar,
                name,
                inbox: ours.clone(),
                wants_storing: true,
                live: None,
                last_request: Instant::now(),
            };
            if catch_unwind(AssertUnwindSafe(|| worker.serve())).is_err() {
                ours.abandon();
            }
        };
        if thread.spawn(run).is_err() {
            inbox.abandon();
        }
    }

    fn serve(mut self) {
        loop {
            let idle_at = self.last_request + self.cellar.0.idle_time;
            let until = match &self.live {
                Some(live) => live.next_chore().map_or(idle_at, |due| due.min(idle_at)),
                None if self.inbox.try_retire() => return,
                None => Instant::now(),
            };
            match (self.inbox.receive(until), &mut self.live) {
                (Some(Mail::Job(job)), _) => {
                    (job.run)(Runner::Worker(&mut self));
                    self.last_request = Instant::now();
                }
                (_, None) => {}
                (mail, Some(live)) => {
                    let event = if let Some(Mail::Event(event)) = mail { Some(event) } else { None };
                    if live.between_cells(event).is_err() {
                        self.unload();
                    } else if Instant::now() >= idle_at {
                        self.last_request = Instant::now();
                        if live.can_unload() {
                            self.unload();
                            self.inbox.was_idle.store(true, Relaxed);
                            cellar_heap::release_free_memory();
                        }
                    }
                }
            }
        }
    }

    /// Runs `work` on the loaded session. After a failure of the engine, the next request reloads.
    pub fn with_live<T>(&mut self, create: bool, work: impl FnOnce(&mut Live) -> Result<T>) -> Result<T> {
        let live = match &mut self.live {
            Some(live) => live,
            None => {
                self.name.as_deref().map_or(Ok(()), check_name)?;
                let name = self.name.as_deref().filter(|_| self.wants_storing);
                self.live.insert(Live::open(&self.cellar, name, create, self.inbox.clone())?)
            }
        };
        let result = work(live);
        if let Err(Error::Engine(_)) = result {
            self.unload();
        }
        result
    }

    pub fn if_loaded<T: Default>(&mut self, work: impl FnOnce(&mut Live) -> Result<T>) -> Result<T> {
        if self.live.is_some() { self.with_live(false, work) } else { Ok(T::default()) }
    }

    pub fn run(&mut self, cell: Cell, cancels: u64) -> Result<CellResult> {
        let cwd = cell.check()?;
        // To its client, a session that was unloaded for being idle is still there.
        if self.inbox.was_idle.swap(false, Relaxed) && cell.store == Some(false) {
            self.with_live(true, |_| Ok(()))?;
        }
        if self.live.is_none() || self.inbox.cancels() <= cancels {
            self.wants_storing = cell.store.unwrap_or(self.wants_storing);
        }
        let moved = self.move_as_wanted();
        self.with_live(true, |live| {
            if let Err(error) = moved {
                live.warn(format!("warning[PTC-R003]: the session stays where it is for now: {error}"));
            }
            live.run(&cell, cwd, cancels)
        })
    }

    pub fn edit(&mut self, edits: &CellEdits, expected: Option<u64>, cell: Cell, cancels: u64) -> Result<CellResult> {
        let (source, number) = match self.with_live(false, Live::last_cell) {
            Ok(None) | Err(Error::NoSuchSession(_)) => Err(Error::Edit("there is no earlier cell to edit".to_owned())),
            Ok(Some(last)) => Ok(last),
            Err(error) => Err(error),
        }?;
        if let Some(expected) = expected.filter(|&expected| expected != number) {
            return Err(Error::Edit(format!(
                "expected_target_call_seq is {expected}, but the latest cell is {number}"
            )));
        }
        let code = self.with_live(true, |live| live.edit_source(&source, edits))?;
        self.run(Cell { code, is_edit: true, ..cell }, cancels)
    }

    pub fn import(&mut self, snapshot: &[u8], options: Options, cancels: u64) -> Result<CellResult> {
        let cell = Cell { options, ..Cell::new("") };
        let cwd = cell.check()?;
        let is_new = self.name.as_ref().is_some_and(|name| !self.cellar.has_session(name));
        let result = self.with_live(true, |live| live.import(snapshot, &cell, cwd, cancels));
        if is_new && !result.as_ref().is_ok_and(|result| result.ok) {
            let _ = self.delete();
        }
        result
    }

    fn move_as_wanted(&mut self) -> Result<()> {
        let name = self.name.as_deref().filter(|_| self.wants_storing);
        let misplaced = self.live.as_mut().filter(|live| live.claim.is_some() != name.is_some());
        misplaced.map_or(Ok(()), |live| live.move_to(name))
    }

    pub fn close(&mut self) -> Result<Vec<String>> {
        self.move_as_wanted()?;
        self.if_loaded(Live::wind_down).inspect(|_| self.unload())
    }

    pub fn unload(&mut self) {
        (self.live, self.wants_storing) = (None, true);
        self.inbox.was_idle.store(false, Relaxed);
    }

    pub fn delete(&mut self) -> Result<()> {
        let was_loaded = self.live.is_some();
        self.unload();
        match self.name.as_ref().map_or(Ok(()), |name| self.cellar.0.store.delete(name, Default::default())) {
            Err(Error::NoSuchSession(_)) if was_loaded => Ok(()),
            deleted => deleted,
        }
    }
}
