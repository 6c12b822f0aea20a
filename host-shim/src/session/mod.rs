//! A session: a handle for callers, and a thread that does the work.
//!
//! Guest code needs a large stack and may run for long, so each loaded session has a thread.

mod callbacks;
mod cell;
mod exit;
mod globals;
mod history;
mod inbox;
mod instance;
mod live;
mod losses;
mod patrol;
mod pending;
mod views;
mod worker;

use std::num::NonZeroUsize;
use std::sync::Arc;

pub use self::history::{CheckpointAction, History, PastCell};
pub(crate) use self::inbox::Inbox;
use self::inbox::{Runner, Turn};
pub(crate) use self::live::Live;
pub use self::pending::Pending;
use self::worker::Worker;
use crate::{Access, Binding, Cell, CellEdits, CellResult, Cellar, Options, Page, Result, Snapshot, Token};

/// A handle to one REPL. Requests run in the order in which they are made.
///
/// Dropping it cancels its cells, and waits until the session is stored and unlocked.
pub struct Session {
    cellar: Cellar,
    name: Option<String>,
    inbox: Arc<Inbox>,
}

impl Session {
    pub(crate) fn new(cellar: Cellar, name: Option<String>) -> Self {
        Self { cellar, name, inbox: Arc::default() }
    }

    fn request<T>(&self, work: impl FnOnce(&mut Worker) -> Result<T> + Send + 'static) -> Pending<'_, T> {
        let work = |runner: Runner| match runner {
            Runner::Worker(worker) => work(worker),
            Runner::WaitingCell(_) => unreachable!("this request waits for its turn"),
        };
        Pending { session: self, work: Box::new(work), turn: Turn::AfterCell }
    }

    /// A request that changes nothing, and so need not wait for a cell that is awaiting something.
    fn look<T>(&self, work: impl FnOnce(&mut Live) -> Result<T> + Send + 'static) -> Pending<'_, T> {
        let work = |runner: Runner| match runner {
            Runner::Worker(worker) => worker.with_live(false, work),
            Runner::WaitingCell(live) => work(live),
        };
        Pending { session: self, work: Box::new(work), turn: Turn::DuringCell }
    }

    /// Runs a cell. Once its result is given, killing the process cannot lose its work.
    pub fn run(&self, cell: Cell) -> Pending<'_, CellResult> {
        let cancels = self.inbox.cancels();
        self.request(move |worker| worker.run(cell, cancels))
    }

    /// Runs the last cell again with `edits` applied, as `cell` with that code. If `expected` is
    /// given, it must be the last cell's [call number](Cell::call_number).
    pub fn edit(&self, edits: CellEdits, expected: Option<u64>, cell: Cell) -> Pending<'_, CellResult> {
        let cancels = self.inbox.cancels();
        self.request(move |worker| worker.edit(&edits, expected, cell, cancels))
    }

    /// Applies `edits` to any source, and runs nothing.
    pub fn edit_source(&self, source: String, edits: CellEdits) -> Pending<'_, String> {
        self.request(move |worker| worker.with_live(true, |live| live.edit_source(&source, &edits)))
    }

    /// Whether a person who has typed this much of a cell has more to type. It runs nothing.
    pub fn is_unfinished(&self, source: String) -> Pending<'_, bool> {
        self.with_component(move |live| {
            live.work_on_text(source.len(), |exports, store| {
                exports.cellar_repl_edit().call_is_unfinished(store, &source)
            })
        })
    }

    /// Whether the next line of a script belongs to a cell that is already whole. It runs nothing.
    pub fn continues(&self, source: String, line: String) -> Pending<'_, bool> {
        self.with_component(move |live| {
            live.work_on_text(source.len(), |exports, store| {
                exports.cellar_repl_edit().call_continues(store, &source, &line)
            })
        })
    }

    /// What to colour in a cell's source.
    pub fn tokens(&self, source: String) -> Pending<'_, Vec<Token>> {
        self.with_component(move |live| {
            live.work_on_text(source.len(), |exports, store| exports.cellar_repl_edit().call_tokens(store, &source))
        })
    }

    pub(crate) fn with_component<T>(
        &self,
        work: impl FnOnce(&mut Live) -> Result<T> + Send + 'static,
    ) -> Pending<'_, T> {
        self.request(|worker| worker.with_live(true, work))
    }

    /// Whether the session is in memory or has a request to work on.
    pub fn is_loaded(&self) -> bool {
        self.inbox.has_thread()
    }

    /// Stops the running cell and those queued behind it. They fail with [`ErrorKind::Abort`](crate::ErrorKind::Abort).
    pub fn cancel(&self) {
        self.inbox.cancel();
    }

    /// Narrows the access mode of what is running: timers, children, and a cell that is awaiting
    /// something. It goes ahead of other requests. The next cell brings its own mode.
    pub fn restrict(&self, access: Access) -> Pending<'_, ()> {
        let work = move |runner: Runner| match runner {
            Runner::Worker(worker) => worker.if_loaded(|live| live.restrict(access)),
            Runner::WaitingCell(live) => live.restrict(access),
        };
        Pending { session: self, work: Box::new(work), turn: Turn::First }
    }

    /// Lets timers run until none that would keep Node running is left, and gives what they printed.
    /// In a session that is not stored, a callback that passes a limit takes all earlier ones back with it.
    pub fn finish_pending_work(&self) -> Pending<'_, Vec<String>> {
        let cancels = self.inbox.cancels();
        self.request(move |worker| worker.with_live(false, |live| live.finish_pending_work(cancels)))
    }

    /// Runs the listeners of `process.on('exit')`. Gives the exit status that Node would, and what they printed.
    pub fn exit(&self, failed: bool) -> Pending<'_, (i32, Vec<String>)> {
        self.request(move |worker| worker.with_live(false, |live| live.exit(failed)))
    }

    /// The session's variables, the newest first.
    pub fn bindings(&self) -> Pending<'_, Vec<Binding>> {
        self.look(|live| live.view(|exports, store| exports.cellar_repl_bindings().call_list(store)))
    }

    /// Some entries of a variable, or of the value that `path` leads to by positions among entries.
    /// `None` if there is no such value. It runs no user code.
    pub fn explore(&self, name: String, path: Vec<u64>, offset: u64, limit: u32) -> Pending<'_, Option<Page>> {
        self.look(move |live| {
            live.view(|exports, store| exports.cellar_repl_bindings().call_explore(store, &name, &path, offset, limit))
        })
    }

    /// The names that start with `prefix` and may follow the dotted `path` in a cell.
    pub fn members(&self, path: Vec<String>, prefix: String) -> Pending<'_, Vec<String>> {
        self.with_component(move |live| {
            live.view(|exports, store| exports.cellar_repl_bindings().call_members(store, &path, &prefix))
        })
    }

    pub fn history(&self) -> Pending<'_, History> {
        self.look(|live| Ok(live.history()))
    }

    /// Goes back to before the last cell. What the cell did outside the heap stays done.
    pub fn undo(&self) -> Pending<'_, ()> {
        self.undo_cells(NonZeroUsize::MIN, None)
    }

    /// Takes back several cells, or none if history does not reach that far. `label` is as for [`Cell::label`].
    pub fn undo_cells(&self, count: NonZeroUsize, label: Option<String>) -> Pending<'_, ()> {
        self.request(move |worker| worker.with_live(false, |live| live.undo(count, label.as_deref())))
    }

    /// What `repl.state` does in a cell.
    pub fn checkpoint(&self, action: CheckpointAction, name: String, label: Option<String>) -> Pending<'_, ()> {
        self.request(move |worker| worker.with_live(false, |live| live.checkpoint(action, name, label.as_deref())))
    }

    /// Makes the stored session `name` from the present state, or from the state after the cell
    /// that had `label`. With a label it does not wait for a cell that is awaiting something.
    pub fn fork(&self, name: String, label: Option<String>) -> Pending<'_, ()> {
        let turn = if label.is_some() { Turn::DuringCell } else { Turn::AfterCell };
        Pending { turn, ..self.look(move |live| live.fork(&name, label.as_deref())) }
    }

    /// The session's variables, in a form that any build of Cellar can load.
    pub fn export(&self) -> Pending<'_, Snapshot> {
        self.request(|worker| worker.with_live(false, |live| live.export()))
    }

    /// Declares the variables of an exported snapshot, as one cell.
    pub fn import(&self, snapshot: Vec<u8>, options: Options) -> Pending<'_, CellResult> {
        let cancels = self.inbox.cancels();
        self.request(move |worker| worker.import(&snapshot, options, cancels))
    }

    /// Unloads the session, ending its timers, and gives the output that no cell has taken. A stored session
    /// comes back on the next request. If its last changes cannot be stored, this fails and it stays loaded.
    pub fn close(&self) -> Pending<'_, Vec<String>> {
        self.request(Worker::close)
    }

    /// Closes the session and removes what is stored of it.
    pub fn delete(&self) -> Pending<'_, ()> {
        self.request(Worker::delete)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cancel();
        if self.is_loaded() {
            let unload = |worker: &mut Worker| {
                worker.unload();
                Ok(())
            };
            let _ = self.request(unload).wait();
        }
    }
}
