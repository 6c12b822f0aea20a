//! Finds the bytes that changed since the last commit, at a cost that follows the change.
//!
//! A page is either closed or open. A closed page is write-protected and as it was at the last
//! commit. The first write to it faults, which copies it to the next place in a shadow region and
//! opens it. So comparing open pages with their shadows gives the change, and copying the shadows
//! back undoes it. Pages that cells keep writing stay open, so a small cell takes almost no faults.
//!
//! Without write protection every page is always open. That is slower, and otherwise the same.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::os::{self, Region};

/// How many bytes of pages stay open from one commit to the next.
const HOT_BYTES: usize = 768 << 10;
/// Every open page costs a comparison, so after this many commits those that did not change are closed.
const COMMITS_BEFORE_CLOSING: usize = 256;
/// After this many faults, work is sweeping the heap, and each fault opens a whole window.
const FAULTS_BEFORE_WINDOWS: usize = 96;
const WINDOW_BYTES: usize = 256 << 10;
/// Changes are reported in units of this many bytes.
const UNIT: usize = 16;

/// The fault handler runs on the thread that owns the heap, so the atomics need no ordering.
pub struct Tracker {
    pub memory: Region,
    shadow: Region,
    /// For each open page, the offset of its shadow.
    places: Region,
    next_place: AtomicUsize,
    /// One bit for each page of memory, set while it is open.
    bits: Region,
    page: usize,
    protects: bool,
    /// Tracked memory: from the first mutable page to the length at the last commit.
    start: usize,
    end: AtomicUsize,
    /// How many more faults open a single page.
    single_faults: AtomicUsize,
    commits: AtomicUsize,
}

impl Tracker {
    pub fn new(capacity: usize, guard: usize, mutable: usize, protects: bool) -> io::Result<Self> {
        let page = os::page_size();
        let bits = Region::reserve(capacity / page / 8)?;
        bits.commit(0..capacity / page / 8)?;
        let places = Region::reserve(capacity / page * size_of::<usize>())?;
        places.commit(0..capacity / page * size_of::<usize>())?;
        let start = mutable / page * page;
        let (memory, shadow) = (Region::reserve(capacity + guard)?, Region::reserve(capacity)?);
        let (end, next_place) = (start.into(), start.into());
        let (single_faults, commits) = ((HOT_BYTES / page).into(), 0.into());
        Ok(Self { memory, shadow, places, next_place, bits, page, protects, start, end, single_faults, commits })
    }

    pub fn committed_len(&self) -> usize {
        self.end.load(Relaxed)
    }

    fn words(&self) -> &[AtomicU64] {
        let count = self.committed_len().div_ceil(self.page * 64);
        // SAFETY: `bits` is committed, zeroed and page-aligned, with a bit for every possible page.
        unsafe { std::slice::from_raw_parts(self.bits.at(0).cast(), count) }
    }

    pub(crate) fn is_open(&self, offset: usize) -> bool {
        let index = offset / self.page;
        self.words()[index / 64].load(Relaxed) >> (index % 64) & 1 == 1
    }

    fn set_open(&self, offset: usize, open: bool) {
        let index = offset / self.page;
        let word = &self.words()[index / 64];
        word.store(word.load(Relaxed) & !(1 << (index % 64)) | u64::from(open) << (index % 64), Relaxed);
    }

    /// The offsets of the open pages, in order.
    fn open_pages(&self) -> Vec<usize> {
        let mut pages = Vec::new();
        for (index, word) in self.words().iter().enumerate() {
            let mut bits = word.load(Relaxed);
            while bits != 0 {
                pages.push((index * 64 + bits.trailing_zeros() as usize) * self.page);
                bits &= bits - 1;
            }
        }
        pages
    }

    fn place(&self, offset: usize) -> &AtomicUsize {
        // SAFETY: `places` is committed and page-aligned, with an entry for every possible page.
        unsafe { &*self.places.at(offset / self.page * size_of::<usize>()).cast() }
    }

    fn shadow_of(&self, offset: usize) -> *mut u8 {
        self.shadow.at(self.place(offset).load(Relaxed))
    }

    /// An open page as it is now, and as it was at the last commit.
    fn versions(&self, offset: usize) -> (&[u8], &[u8]) {
        // SAFETY: both are committed, and no guest code runs meanwhile.
        unsafe { (self.memory.slice(offset, self.page), std::slice::from_raw_parts(self.shadow_of(offset), self.page)) }
    }

    fn update_shadow(&self, offset: usize) {
        // SAFETY: as in `versions`.
        unsafe { std::ptr::copy_nonoverlapping(self.memory.at(offset), self.shadow_of(offset), self.page) };
    }

    /// The shadow region is as long as tracked memory, so there is always room.
    fn add_shadow(&self, offset: usize) {
        self.place(offset).store(self.next_place.fetch_add(self.page, Relaxed), Relaxed);
        self.update_shadow(offset);
    }

    /// Handles a write to a closed page. It allocates nothing, since a signal handler calls it.
    pub fn on_fault(&self, address: usize) -> bool {
        let offset = address.wrapping_sub(self.memory.at(0) as usize);
        let tracked = self.start..self.committed_len();
        if !tracked.contains(&offset) || self.is_open(offset) {
            return false;
        }
        let is_single = self.single_faults.try_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok();
        let size = if is_single { self.page } else { WINDOW_BYTES };
        let first = offset / size * size;
        // The system limits how many separate ranges a process has. One range always fits.
        self.open(first.max(tracked.start)..(first + size).min(tracked.end)) || self.open(tracked)
    }

    fn open(&self, range: Range<usize>) -> bool {
        if self.protects && self.memory.set_writable(range.clone(), true).is_err() {
            return false;
        }
        for offset in range.step_by(self.page).filter(|&offset| !self.is_open(offset)) {
            self.add_shadow(offset);
            self.set_open(offset, true);
        }
        true
    }

    /// Starts to track memory up to `len`, taking its present bytes as committed.
    pub fn extend(&self, len: usize) -> io::Result<()> {
        let added = self.committed_len()..len;
        if added.is_empty() {
            return Ok(());
        }
        self.shadow.commit(added.clone())?;
        self.end.store(len, Relaxed);
        if !self.protects || self.memory.set_writable(added.clone(), false).is_err() {
            self.open(added);
        }
        Ok(())
    }

    /// Reports the changes to tracked memory in order, and makes them the state to roll back to.
    /// Up to `warm` bytes of shadows keep their memory, since a fresh page costs more than the copy.
    pub fn commit(&self, warm: usize, changed: &mut impl FnMut(Range<usize>)) {
        let open = self.open_pages();
        let mut hot = Vec::new();
        for &offset in &open {
            let (now, before) = self.versions(offset);
            if now != before {
                differences(now, before, offset, changed);
                hot.push(offset);
            }
        }
        let limit = if self.protects { HOT_BYTES / self.page } else { usize::MAX };
        let was_small = hot.len() <= limit / 2;
        let is_due = self.protects && (self.commits.fetch_add(1, Relaxed) + 1).is_multiple_of(COMMITS_BEFORE_CLOSING);
        let closes = open.len() > limit || is_due;
        if closes {
            self.close_all_but(if was_small { &hot } else { &[] }, &open, warm);
        } else {
            hot.iter().for_each(|&offset| self.update_shadow(offset));
        }
        // A small cell must be able to open its pages again without windows, or they would be closed each time.
        self.single_faults.store(if closes && was_small { limit } else { FAULTS_BEFORE_WINDOWS }, Relaxed);
    }

    pub fn roll_back(&self) {
        let open = self.open_pages();
        for &offset in &open {
            // Comparing first leaves pages that are shared with a file shared.
            let (now, before) = self.versions(offset);
            if now != before {
                // SAFETY: as in `versions`.
                unsafe { std::ptr::copy_nonoverlapping(self.shadow_of(offset), self.memory.at(offset), self.page) };
            }
        }
        if self.protects {
            self.close_all_but(&[], &open, 0);
        }
        self.single_faults.store(HOT_BYTES / self.page, Relaxed);
    }

    /// Closes the open pages between those to keep, one system call for each gap.
    fn close_all_but(&self, keep: &[usize], open: &[usize], warm: usize) {
        let spare = self.start + warm.max(keep.len() * self.page)..self.next_place.swap(self.start, Relaxed);
        if !spare.is_empty() {
            self.shadow.discard(spare);
        }
        keep.iter().for_each(|&offset| self.add_shadow(offset));
        for gap in open.split(|offset| keep.binary_search(offset).is_ok()) {
            let (Some(&first), Some(&last)) = (gap.first(), gap.last()) else { continue };
            if self.memory.set_writable(first..last + self.page, false).is_ok() {
                gap.iter().for_each(|&offset| self.set_open(offset, false));
            } else {
                gap.iter().for_each(|&offset| self.add_shadow(offset));
            }
        }
    }

    /// Gives back the shadows that are not in use.
    pub fn cool(&self) {
        let unused = self.next_place.load(Relaxed)..self.committed_len();
        if !unused.is_empty() {
            self.shadow.discard(unused);
        }
    }
}

fn differences(now: &[u8], before: &[u8], offset: usize, changed: &mut impl FnMut(Range<usize>)) {
    // Most of a changed page is the same, and a block compares in a few instructions.
    const BLOCK: usize = 8 * UNIT;
    let mut run: Option<Range<usize>> = None;
    for block in unequal::<BLOCK>(now, before) {
        for unit in unequal::<UNIT>(&now[block..][..BLOCK], &before[block..][..BLOCK]) {
            let at = offset + block + unit;
            if let Some(ended) = run.take_if(|run| run.end != at) {
                changed(ended);
            }
            run.get_or_insert(at..at).end = at + UNIT;
        }
    }
    run.into_iter().for_each(changed);
}

/// The offsets of the pieces that differ.
fn unequal<const SIZE: usize>(now: &[u8], before: &[u8]) -> impl Iterator<Item = usize> {
    let differs =
        |(now, before): (&[u8; SIZE], &[u8; SIZE])| now.iter().zip(before).fold(0, |any, (a, b)| any | (a ^ b)) != 0;
    let pairs = now.as_chunks().0.iter().zip(before.as_chunks().0);
    pairs.enumerate().filter(move |&(_, pair)| differs(pair)).map(|(index, _)| index * SIZE)
}
