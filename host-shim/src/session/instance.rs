//! A heap, the instance that runs on it, and the changes that are not stored yet.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use cellar_heap::{Contents, Heap, Tracking};
use wasmtime::{Store, Trap};

use super::patrol::Watch;
use crate::Result;
use crate::engine::Engine;
use crate::guest::{self, Exports, Handle, StopReason};
use crate::host::Host;
use crate::store::{Loader, Log};

impl Loader for Heap {
    fn extend_to(&mut self, len: usize) -> io::Result<()> {
        Heap::extend_to(self, len)
    }

    fn load(&mut self, offset: usize, file: &Contents, part: Range<usize>) -> io::Result<()> {
        Heap::load(self, offset, file, part)
    }
}

/// A heap that holds the log's present state.
pub fn load_heap(engine: &Engine, log: &mut Log, tracking: Tracking) -> io::Result<Heap> {
    let mut heap = Heap::new(&engine.base, tracking)?;
    log.load(&mut heap)?;
    heap.track()?;
    Ok(heap)
}

pub struct Instance {
    pub engine: Arc<Engine>,
    pub heap: Heap,
    /// Always there, except while the host moves to a new store.
    store: Option<Store<Host>>,
    /// `None` until [`Instance::restart`] has succeeded.
    exports: Option<Exports>,
    /// Where the heap differs from the log's present state.
    unsaved: Vec<Range<usize>>,
    /// Its length when it was last put in order, which is done again when that has doubled.
    merged_len: usize,
    is_committed: bool,
}

impl Instance {
    pub fn new(engine: Arc<Engine>, heap: Heap, host: Host) -> Self {
        let store = Some(guest::new_store(&engine.prepared, host));
        Self { engine, heap, store, exports: None, unsaved: Vec::new(), merged_len: 0, is_committed: true }
    }

    pub fn host(&self) -> &Host {
        self.store.as_ref().expect("an instance has a store").data()
    }

    pub fn host_mut(&mut self) -> &mut Host {
        self.store.as_mut().expect("an instance has a store").data_mut()
    }

    /// Makes a new instance on the heap as it is. Gives the handles that it holds and that are dead.
    pub fn restart(&mut self) -> Result<Vec<Handle>> {
        // The limit that stopped a cell must not stop this too.
        self.host_mut().watchdog.relax();
        let prepared = &self.engine.prepared;
        self.exports = None;
        self.store = self.store.take().map(|old| guest::new_store(prepared, old.into_data()));
        self.exports = {
            let _entered = self.heap.enter();
            self.store.as_mut().map(|store| prepared.instantiate(store)).transpose()?
        };
        let live = self.host().handles.live();
        let dead = self.call_trusted(|exports, store| exports.cellar_repl_run_code().call_attach(store, &live))?;
        self.commit()?;
        Ok(dead)
    }

    /// Whether memory is as it was committed, and not as a call left it when it failed.
    pub fn is_sound(&self) -> bool {
        self.is_committed
    }

    /// Calls the guest under the watchdog. After an error, [`Instance::roll_back`] must follow.
    pub fn call<T>(
        &mut self,
        call: impl FnOnce(&Exports, &mut Store<Host>) -> wasmtime::Result<T>,
    ) -> std::result::Result<T, StopReason> {
        let (Some(exports), Some(store)) = (&self.exports, &mut self.store) else {
            return Err(StopReason::Trap("there is no instance".to_owned()));
        };
        self.is_committed = false;
        store.data_mut().watchdog.begin_step();
        let watch = Watch::start(store.data().watchdog.clone(), self.heap.brake());
        let result = {
            let _entered = self.heap.enter();
            call(exports, store)
        };
        let (verdict, has_braked) = (watch.finish(), self.heap.brake().release());
        let host = store.data_mut();
        host.watchdog.end_step();
        match (host.watchdog.take_verdict().or(verdict), result) {
            (Some(reason), _) => Err(reason),
            (None, Ok(value)) => Ok(value),
            (None, Err(_)) if self.heap.refused_growth() => Err(StopReason::OutOfMemory(host.memory_limit_mb())),
            (None, Err(error)) => Err(match (host.last_words.take(), error.downcast_ref::<Trap>()) {
                (Some(message), _) => StopReason::Trap(message),
                // The guest's own stack is at the bottom of memory: it overflows into the brake, and then out of bounds.
                (None, _) if has_braked => StopReason::StackOverflow,
                (None, Some(Trap::StackOverflow | Trap::MemoryOutOfBounds)) => StopReason::StackOverflow,
                (None, _) => StopReason::Trap(error.root_cause().to_string()),
            }),
        }
    }

    /// Calls a function that runs no user code. It works even when the session is at its limits.
    pub fn call_trusted<T>(
        &mut self,
        call: impl FnOnce(&Exports, &mut Store<Host>) -> wasmtime::Result<T>,
    ) -> Result<T> {
        self.host_mut().watchdog.relax();
        self.heap.limit_growth(usize::MAX);
        let result = self.call(call);
        self.apply_memory_limit();
        Ok(result.map_err(|reason| wasmtime::format_err!("{reason:?}"))?)
    }

    pub fn apply_memory_limit(&mut self) {
        self.heap.limit_growth((self.host().memory_limit_mb() as usize) << 20);
    }

    /// Makes the heap's present state the one to roll back to.
    pub fn commit(&mut self) -> Result<()> {
        self.host_mut().handles.commit();
        let unsaved = &mut self.unsaved;
        let add = |range| {
            if !unsaved.last_mut().is_some_and(|last| join(last, &range)) {
                unsaved.push(range);
            }
        };
        self.heap.commit(add).map_err(wasmtime::Error::from)?;
        self.is_committed = true;
        if unsaved.len() > 2 * self.merged_len {
            self.merge_unsaved();
        }
        Ok(())
    }

    fn merge_unsaved(&mut self) {
        self.unsaved.sort_by_key(|range| range.start);
        self.unsaved.dedup_by(|next, last| join(last, next));
        self.merged_len = self.unsaved.len();
    }

    /// Goes back to the last commit, on a new instance. Gives the handles that have died since.
    pub fn roll_back(&mut self) -> Result<Vec<Handle>> {
        self.heap.roll_back();
        self.heap.trim_stack();
        self.host_mut().handles.roll_back();
        self.restart()
    }

    /// Moves to another heap, on which every handle is dead. Gives those that it holds.
    pub fn replace_heap(&mut self, heap: Heap) -> Result<Vec<Handle>> {
        self.heap = heap;
        self.unsaved.clear();
        self.host_mut().handles.clear();
        self.restart()
    }

    /// For a log that has none of this heap yet.
    pub fn mark_all_unsaved(&mut self) {
        self.unsaved = std::iter::once(self.engine.base.layout.mutable..self.heap.bytes().len()).collect();
    }

    /// Gives `store` the committed memory and where it has changed. If that fails, the changes are
    /// offered again next time.
    pub fn save(&mut self, store: impl FnOnce(&[u8], &[Range<usize>]) -> io::Result<()>) -> io::Result<()> {
        self.merge_unsaved();
        store(self.heap.bytes(), &self.unsaved)?;
        (self.unsaved, self.merged_len) = (Vec::new(), 0);
        Ok(())
    }
}

/// Extends `last` by a range that starts in it or at its end. False for any other.
fn join(last: &mut Range<usize>, next: &Range<usize>) -> bool {
    let touches = (last.start..=last.end).contains(&next.start);
    if touches {
        last.end = last.end.max(next.end);
    }
    touches
}
