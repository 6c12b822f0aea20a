//! The heap of one session.

use std::cell::Cell;
use std::io;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::brake::Brake;
use crate::image::{BaseImage, Contents, Layout};
use crate::os;
use crate::tracker::Tracker;

/// A 32-bit memory's whole address space, so that compiled code needs no bounds checks.
pub(crate) const CAPACITY: usize = 4 << 30;
pub(crate) const GUARD: usize = 32 << 20;
/// The top of the stack, which every call uses and which is not worth giving back.
const WARM_STACK: usize = 256 << 10;
/// A heap that has grown by twice this gets memory in pieces of this size: one fault in place of hundreds.
const HUGE_PAGE: usize = 2 << 20;
/// The most memory that is kept for the next cell's copies of pages. It is never more than the session's data.
const WARM_SHADOW: usize = 32 << 20;

/// How a heap finds what changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Tracking {
    /// Write protection where the system has it, and [`Tracking::Compare`] elsewhere.
    #[default]
    Protect,
    /// Keep a whole copy, and compare with it.
    Compare,
}

pub(crate) struct Shared {
    pub tracker: Tracker,
    pub layout: Layout,
    pub len: AtomicUsize,
    /// The end of what can be accessed. Past `len` it is zero.
    committed: AtomicUsize,
    limit: AtomicUsize,
    refused: AtomicBool,
}

impl Shared {
    pub fn grow(&self, len: usize) -> io::Result<()> {
        let grown = if len - self.layout.len > self.limit.load(Relaxed) {
            Err(io::ErrorKind::OutOfMemory.into())
        } else {
            self.commit_up_to(len)
        };
        self.refused.store(grown.is_err(), Relaxed);
        grown.map(|()| self.len.store(len, Relaxed))
    }

    fn commit_up_to(&self, len: usize) -> io::Result<()> {
        let (memory, start) = (&self.tracker.memory, self.committed.load(Relaxed));
        if len > start {
            // A large step may be a buffer that is never filled.
            let is_filling = len - start <= HUGE_PAGE && len - self.layout.len > 2 * HUGE_PAGE;
            let end = if is_filling { len.next_multiple_of(HUGE_PAGE) } else { len };
            memory.commit(start..end)?;
            self.committed.store(end, Relaxed);
            if is_filling {
                memory.populate(start..end);
            }
        }
        Ok(())
    }
}

thread_local! {
    static ENTERED: Cell<*const Shared> = const { Cell::new(std::ptr::null()) };
}

/// The heap that this thread has entered.
pub(crate) fn entered() -> Option<Arc<Shared>> {
    let shared = ENTERED.get();
    // SAFETY: a pointer that is set came from the `Arc` which the live `Entered` holds.
    (!shared.is_null()).then(|| unsafe {
        Arc::increment_strong_count(shared);
        Arc::from_raw(shared)
    })
}

fn on_fault(address: usize) -> bool {
    // SAFETY: as in `entered`.
    unsafe { ENTERED.get().as_ref() }.is_some_and(|shared| shared.tracker.on_fault(address))
}

/// While this lives, guest code on this thread may use the heap, and new instances are given it.
pub struct Entered {
    _heap: Arc<Shared>,
    outer: *const Shared,
    _one_thread: PhantomData<*const ()>,
}

impl Drop for Entered {
    fn drop(&mut self) {
        ENTERED.set(self.outer);
    }
}

pub struct Heap {
    shared: Arc<Shared>,
}

impl Heap {
    /// A heap that holds `base`. Call [`Heap::load`] for any stored changes, then [`Heap::track`].
    pub fn new(base: &BaseImage, tracking: Tracking) -> io::Result<Self> {
        let layout = base.layout;
        let protects = tracking == Tracking::Protect && os::CAN_PROTECT;
        let tracker = Tracker::new(CAPACITY, GUARD, layout.mutable, protects)?;
        tracker.memory.commit(0..layout.len)?;
        let (len, committed) = (layout.len.into(), layout.len.into());
        let shared = Shared { tracker, layout, len, committed, limit: usize::MAX.into(), refused: false.into() };
        let mut heap = Self { shared: Arc::new(shared) };
        heap.load(layout.data, &base.contents, 0..layout.len - layout.data)?;
        Ok(heap)
    }

    /// Makes memory at least `len` long. The new part is zero.
    pub fn extend_to(&mut self, len: usize) -> io::Result<()> {
        if len > CAPACITY {
            return Err(io::ErrorKind::InvalidData.into());
        }
        if len > self.bytes().len() { self.shared.grow(len) } else { Ok(()) }
    }

    /// Puts part of `contents` at `offset`. Whole pages of a file are mapped, not copied.
    pub fn load(&mut self, offset: usize, contents: &Contents, part: Range<usize>) -> io::Result<()> {
        let bytes = &contents[part.clone()];
        let target = offset..offset + bytes.len();
        if target.end > self.bytes().len() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let memory = &self.shared.tracker.memory;
        let mapped =
            contents.file.as_ref().is_some_and(|(file, start)| memory.map(target, file, start + part.start as u64));
        if !mapped {
            // SAFETY: the target is committed, nothing is protected yet, and no instance exists.
            unsafe { std::ptr::copy_nonoverlapping(bytes.as_ptr(), memory.at(offset), bytes.len()) };
        }
        Ok(())
    }

    /// Takes the present bytes as committed. The wasmtime engine must exist by now: its fault
    /// handler has to come after the heap's.
    pub fn track(&mut self) -> io::Result<()> {
        os::watch_faults(on_fault);
        self.shared.tracker.extend(self.bytes().len())
    }

    pub fn enter(&self) -> Entered {
        let outer = ENTERED.replace(Arc::as_ptr(&self.shared));
        Entered { _heap: self.shared.clone(), outer, _one_thread: PhantomData }
    }

    pub fn brake(&self) -> Brake {
        Brake(self.shared.clone())
    }

    /// All of linear memory. It must not be held across a call into the guest.
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: memory is committed up to `len`, and changes only during a guest call.
        unsafe { self.shared.tracker.memory.slice(0, self.shared.len.load(Relaxed)) }
    }

    /// How many bytes memory has grown beyond the base image.
    pub fn growth(&self) -> usize {
        self.bytes().len() - self.shared.layout.len
    }

    /// Refuses growth beyond `bytes`. It does not cover the shadow copies of changed pages.
    pub fn limit_growth(&mut self, bytes: usize) {
        self.shared.limit.store(bytes, Relaxed);
    }

    /// Whether the newest attempt to grow since the last commit was refused.
    pub fn refused_growth(&self) -> bool {
        self.shared.refused.load(Relaxed)
    }

    /// Reports what changed since the last commit, in ascending ranges, and accepts it.
    pub fn commit(&mut self, mut changed: impl FnMut(Range<usize>)) -> io::Result<()> {
        const PAGE: usize = 4096;
        let tracker = &self.shared.tracker;
        tracker.commit(self.growth().min(WARM_SHADOW), &mut changed);
        let grown_from = tracker.committed_len();
        for (index, page) in self.bytes()[grown_from..].as_chunks::<PAGE>().0.iter().enumerate() {
            if page != &[0; PAGE] {
                changed(grown_from + index * PAGE..grown_from + (index + 1) * PAGE);
            }
        }
        self.shared.refused.store(false, Relaxed);
        tracker.extend(self.bytes().len())
    }

    /// Puts memory back as it was at the last commit. The instance that used it must be gone.
    pub fn roll_back(&mut self) {
        let tracker = &self.shared.tracker;
        tracker.roll_back();
        let len = tracker.committed_len();
        self.shared.len.store(len, Relaxed);
        tracker.memory.decommit(len..self.shared.committed.swap(len, Relaxed));
        self.shared.refused.store(false, Relaxed);
    }

    /// Gives back the memory that only makes the next large cell quicker.
    pub fn cool(&mut self) {
        self.shared.tracker.cool();
    }

    /// Gives back the pages that deep recursion left on the stack.
    pub fn trim_stack(&mut self) {
        self.shared.tracker.memory.discard(0..self.shared.layout.data.saturating_sub(WARM_STACK));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KIB: usize = 1024;

    /// Writes at random, and checks commits and rollbacks against a plain copy.
    fn agrees_with_a_copy(tracking: Tracking) {
        let mut random = fastrand::Rng::with_seed(7);
        let layout = Layout { data: 64 * KIB, mutable: 128 * KIB, len: 2048 * KIB };
        let mut saved: Vec<u8> = (0..layout.len).map(|at| if at < layout.data { 0 } else { random.u8(..) }).collect();
        let base = BaseImage::decode(Contents::in_memory(BaseImage::encode(layout, &saved))).expect("a base image");
        let mut heap = Heap::new(&base, tracking).expect("a heap");
        heap.track().expect("tracking");
        for _ in 0..200 {
            let entered = heap.enter();
            if random.u8(..10) == 0 {
                heap.shared.grow(heap.bytes().len() + random.usize(1..16) * 64 * KIB).expect("growth");
            }
            for _ in 0..random.choice([0, 3, 40, 600]).expect("a count") {
                let at = random.usize(layout.mutable..heap.bytes().len());
                // SAFETY: the offset is in committed memory, and the heap is entered.
                unsafe { heap.shared.tracker.memory.at(at).write_volatile(random.u8(..)) };
            }
            drop(entered);
            if random.bool() {
                heap.roll_back();
            } else {
                let mut changes = Vec::new();
                heap.commit(|range| changes.push(range)).expect("a commit");
                saved.resize(heap.bytes().len(), 0);
                changes.into_iter().for_each(|range| saved[range.clone()].copy_from_slice(&heap.bytes()[range]));
            }
            assert!(heap.bytes() == saved);
        }
    }

    #[test]
    fn write_protection_finds_every_change() {
        agrees_with_a_copy(Tracking::Protect);
    }

    /// Each round writes to the same pages and changes few of them, as a small cell does.
    #[test]
    fn repeated_small_work_stops_faulting() {
        let layout = Layout { data: 64 * KIB, mutable: 64 * KIB, len: 32 << 20 };
        let base = BaseImage::decode(Contents::in_memory(BaseImage::encode(layout, &vec![0; layout.len])));
        let mut heap = Heap::new(&base.expect("a base image"), Tracking::Protect).expect("a heap");
        heap.track().expect("tracking");
        let pages = (512 * KIB) / os::page_size();
        let mut round = |stride: usize, value: u8| {
            let entered = heap.enter();
            let mut faults = 0;
            for index in 0..pages {
                let at = layout.mutable + index * stride;
                faults += usize::from(!heap.shared.tracker.is_open(at));
                // SAFETY: the offset is in committed memory, and the heap is entered.
                unsafe { heap.shared.tracker.memory.at(at).write_volatile(if index < 8 { value } else { 0 }) };
            }
            drop(entered);
            heap.commit(drop).expect("a commit");
            faults
        };
        round(224 * KIB, 1);
        assert_eq!((2..6).map(|value| round(144 * KIB, value)).last(), Some(0));
    }

    #[test]
    fn comparison_finds_every_change() {
        agrees_with_a_copy(Tracking::Compare);
    }
}
