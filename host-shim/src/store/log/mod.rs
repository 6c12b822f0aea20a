//! A session's history: a tree of states, stored as records that are only ever appended.
//!
//! The newest record is the present state. Going back appends an empty record whose parent is the
//! earlier state, so no operation overwrites what a crash might still need.

mod retention;

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use cellar_heap::Contents;

pub use self::retention::Retention;
use super::compact::Compacted;
use super::disk::{Appender, Disk};
use super::record::{self, CellNote, EMPTY, Record, State, StateId};
use super::segment::{self, Entry, Segment};

const MAX_NOTED_BYTES: usize = 1024;

/// What a new record stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step<'a> {
    /// A cell, which one undo takes back.
    Cell { source: &'a str, ok: bool },
    /// Changes that are not a step of their own, such as a timer's.
    Aside,
}

/// Where a stored state is put back together.
pub trait Loader {
    fn extend_to(&mut self, len: usize) -> io::Result<()>;
    fn load(&mut self, offset: usize, file: &Contents, part: Range<usize>) -> io::Result<()>;
}

pub struct Log {
    disk: Arc<dyn Disk>,
    retention: Retention,
    /// The last is the active one.
    segments: Vec<Segment>,
    active: Box<dyn Appender>,
    /// A failed write may have left bytes after the active segment's last record.
    ragged: bool,
    index: BTreeMap<StateId, Entry>,
    checkpoints: BTreeMap<String, StateId>,
    /// What the checkpoints will be if the next record is written.
    next_checkpoints: Option<BTreeMap<String, StateId>>,
    compaction: Option<JoinHandle<Option<Compacted>>>,
}

impl Log {
    /// Also says what had to be repaired, if anything.
    pub fn open(disk: Arc<dyn Disk>, retention: Retention) -> io::Result<(Self, Option<String>)> {
        let segment::Scan { mut segments, entries, repair } = segment::scan(&*disk)?;
        let active = match segments.last() {
            Some(last) if last.first == last.last => *last,
            last => {
                segments.push(Segment::empty(last.map_or(1, |last| last.last + 1)));
                segments[segments.len() - 1]
            }
        };
        let mut checkpoints =
            entries.iter().rev().find_map(|entry| entry.state.checkpoints.clone()).unwrap_or_default();
        let index: BTreeMap<_, _> = entries.into_iter().map(|entry| (entry.state.id, entry)).collect();
        checkpoints.retain(|_, id| *id == EMPTY || index.contains_key(id));
        let active = disk.append(&active.name())?;
        let log = Self {
            disk,
            retention,
            segments,
            active,
            ragged: false,
            index,
            checkpoints,
            next_checkpoints: None,
            compaction: None,
        };
        Ok((log, repair))
    }

    pub fn head(&self) -> Option<&State> {
        self.index.last_key_value().map(|(_, entry)| &entry.state)
    }

    pub fn head_id(&self) -> StateId {
        self.head().map_or(EMPTY, |state| state.id)
    }

    pub fn checkpoints(&self) -> &BTreeMap<String, StateId> {
        &self.checkpoints
    }

    /// Names the state that the next record will hold or, given `false`, forgets the name.
    /// Nothing changes if that record cannot be written.
    pub fn set_checkpoint(&mut self, name: String, keep: bool) {
        let next = self.head_id() + 1;
        let checkpoints = self.next_checkpoints.get_or_insert_with(|| self.checkpoints.clone());
        if keep {
            checkpoints.insert(name, next);
        } else {
            checkpoints.remove(&name);
        }
    }

    /// Stores `memory` as the new state, given the ranges in which it differs from the present one.
    pub fn append(
        &mut self,
        step: Step,
        label: Option<&str>,
        memory: &[u8],
        changed: &[Range<usize>],
    ) -> io::Result<()> {
        let mut state = self.child_of(self.head_id());
        state.label = label.map(str::to_owned);
        state.memory_len = memory.len() as u64;
        if let Step::Cell { source, ok } = step {
            state.cell = Some(CellNote {
                number: state.cell.map_or(0, |last| last.number) + 1,
                source: source[..source.floor_char_boundary(MAX_NOTED_BYTES)].to_owned(),
                ok,
                time: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
            });
            state.undo = Some(state.parent);
            state.cells += 1;
        }
        let pieces: Vec<_> = changed.iter().map(|range| (range.start, &memory[range.clone()])).collect();
        let checkpoints = self.next_checkpoints.take();
        self.write(State { checkpoints: checkpoints.clone(), ..state }, &pieces)?;
        let earlier = checkpoints.map(|checkpoints| std::mem::replace(&mut self.checkpoints, checkpoints));
        if self.is_compaction_due() {
            // The record is safe. If there is no room to compact, a later record tries again.
            let _ = self.start_compaction(earlier.unwrap_or_default().into_values());
        }
        Ok(())
    }

    /// The state after each cell that can be undone, the newest first.
    fn steps(&self) -> impl Iterator<Item = &State> {
        let earlier = |state: &&State| Some(&self.index.get(&state.undo?)?.state);
        std::iter::successors(self.head(), earlier).take_while(|state| state.undo.is_some_and(|id| self.has(id)))
    }

    /// The cells that can be undone, the newest first, each with the checkpoints that name its result.
    /// Like all that reaches back, it first waits for a compaction.
    pub fn timeline(&mut self) -> Vec<(CellNote, Vec<String>)> {
        self.finish_compaction();
        let describe = |state: &State| {
            let names = self
                .checkpoints
                .iter()
                .filter(|(_, id)| self.index.get(id).is_some_and(|at| at.state.cell == state.cell));
            Some((state.cell.clone()?, names.map(|(name, _)| name.clone()).collect()))
        };
        self.steps().take(self.retention.undo_steps).filter_map(describe).collect()
    }

    pub fn stored_bytes(&self) -> u64 {
        self.segments.iter().map(|segment| segment.len).sum()
    }

    /// Goes back to before the last `cells` cells. False if history does not reach that far.
    pub fn undo(&mut self, cells: NonZeroUsize, label: Option<&str>) -> io::Result<bool> {
        self.finish_compaction();
        let Some(target) = self.steps().nth(cells.get() - 1).and_then(|state| state.undo) else { return Ok(false) };
        self.write(State { label: label.map(str::to_owned), ..self.child_of(target) }, &[]).map(|()| true)
    }

    /// Goes to a kept state, in a way that an undo takes back along with the cell that asked.
    pub fn restore(&mut self, target: StateId, label: Option<&str>) -> io::Result<()> {
        self.finish_compaction();
        if !self.has(target) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let (undo, cell) = self.head().map(|state| (state.undo, state.cell.clone())).unwrap_or_default();
        self.write(State { undo, cell, label: label.map(str::to_owned), ..self.child_of(target) }, &[])
    }

    /// The newest state with this label.
    pub fn find_label(&mut self, label: &str) -> Option<StateId> {
        self.finish_compaction();
        self.index
            .values()
            .rev()
            .map(|entry| &entry.state)
            .find(|state| state.label.as_deref() == Some(label))
            .map(|s| s.id)
    }

    /// Starts a second history at `target`. `share` must give `disk` a file of this log, by name.
    pub fn fork(&mut self, target: StateId, disk: &dyn Disk, share: impl Fn(&str) -> io::Result<()>) -> io::Result<()> {
        self.finish_compaction();
        // A shared file must never grow again, whatever crashes.
        if self.active_segment().len > 0 {
            self.seal(1)?;
        }
        self.disk.sync()?;
        let sealed = &self.segments[..self.segments.len() - 1];
        sealed.iter().try_for_each(|segment| share(&segment.name()))?;
        let state = State { forked: true, checkpoints: Some(self.checkpoints.clone()), ..self.child_of(target) };
        let mut file = disk.append(&self.active_segment().name())?;
        record::write(&mut file, 0, &state, &[])?;
        file.sync()
    }

    /// Applies the present state to memory that holds the base image.
    pub fn load(&mut self, loader: &mut dyn Loader) -> io::Result<()> {
        self.finish_compaction();
        let lineage: Vec<_> = self.lineage().collect();
        let mut files = HashMap::new();
        for segment in self.segments.iter().filter(|segment| lineage.iter().any(|entry| entry.segment == segment.first))
        {
            files.insert(segment.first, self.disk.read(&segment.name())?);
        }
        loader.extend_to(self.head().map_or(0, |state| state.memory_len as usize))?;
        for entry in lineage.iter().rev() {
            let file = &files[&entry.segment];
            let record = Record::parse(file, entry.offset as usize).map_err(|_| io::ErrorKind::InvalidData)?;
            record.parts().try_for_each(|(offset, part)| loader.load(offset, file, part))?;
        }
        Ok(())
    }

    fn has(&self, id: StateId) -> bool {
        id == EMPTY || self.index.contains_key(&id)
    }

    /// The present state's record and its ancestors', newest first.
    fn lineage(&self) -> impl Iterator<Item = &Entry> {
        std::iter::successors(self.index.values().next_back(), |entry| self.index.get(&entry.state.parent))
    }

    fn active_segment(&self) -> Segment {
        self.segments[self.segments.len() - 1]
    }

    /// The next state, the same as `parent` so far.
    fn child_of(&self, parent: StateId) -> State {
        let from = self.index.get(&parent).map(|entry| &entry.state);
        State {
            id: self.head_id() + 1,
            parent,
            undo: from.and_then(|state| state.undo),
            cells: from.map_or(0, |state| state.cells),
            cell: from.and_then(|state| state.cell.clone()),
            label: None,
            forked: false,
            memory_len: from.map_or(0, |state| state.memory_len),
            checkpoints: None,
        }
    }

    fn trim(&mut self) -> io::Result<()> {
        if self.ragged {
            self.disk.truncate(&self.active_segment().name(), self.active_segment().len)?;
            self.ragged = false;
        }
        Ok(())
    }

    fn write(&mut self, state: State, pieces: &[record::Piece]) -> io::Result<()> {
        self.trim()?;
        let Segment { first: segment, len: offset, .. } = self.active_segment();
        let len = record::write(&mut self.active, offset, &state, pieces).inspect_err(|_| {
            self.ragged = true;
            let _ = self.trim();
        })?;
        self.active.sync_soon();
        self.segments.last_mut().into_iter().for_each(|active| active.len += len);
        self.index.insert(state.id, Entry { state, segment, offset, len });
        Ok(())
    }

    /// Starts a new active segment, `gap` numbers on. Gives the old one's file, not yet synced.
    fn seal(&mut self, gap: u64) -> io::Result<Box<dyn Appender>> {
        self.trim()?;
        let next = Segment::empty(self.active_segment().last + gap);
        let file = self.disk.append(&next.name())?;
        self.segments.push(next);
        Ok(std::mem::replace(&mut self.active, file))
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.finish_compaction();
    }
}
