//! A session's history: a tree of states, stored as records that are only ever appended.
//!
//! The newest record is the present state. Going back appends an empty record whose parent is the
//! earlier state, so no operation overwrites what a crash might still need.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::SystemTime;

use cellar_heap::Contents;

use super::compact::{Compacted, Plan};
use super::disk::{Appender, Disk};
use super::record::{self, CellNote, EMPTY, Record, State, StateId};
use super::segment::{self, Entry, Segment};

const MAX_NOTED_BYTES: usize = 1024;

/// How much history is kept, and how often the rest is merged away.
#[derive(Debug, Clone, Copy)]
pub struct Retention {
    pub undo_steps: usize,
    /// States with a label are kept for longer, for forks.
    pub labelled_steps: usize,
    /// No state is kept that lies this many stored bytes back, except the one before the last cell.
    pub bytes: u64,
    /// The active segment is sealed at this length.
    pub segment_bytes: u64,
}

impl Retention {
    pub const DEFAULT: Self = Self { undo_steps: 50, labelled_steps: 1000, bytes: 256 << 20, segment_bytes: 2 << 20 };
}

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
    checkpoints_changed: bool,
    compaction: Option<JoinHandle<io::Result<Compacted>>>,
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
            checkpoints_changed: false,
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
    pub fn set_checkpoint(&mut self, name: String, keep: bool) {
        self.checkpoints_changed = true;
        if keep {
            self.checkpoints.insert(name, self.head_id() + 1);
        } else {
            self.checkpoints.remove(&name);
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
        self.write(state, &pieces)?;
        if self.active_segment().len >= self.retention.segment_bytes {
            // The record is safe. If there is no room to compact, a later record tries again.
            let _ = self.start_compaction();
        }
        Ok(())
    }

    /// The state after each cell that can be undone, the newest first.
    fn steps(&self) -> impl Iterator<Item = &State> {
        let earlier = |state: &&State| Some(&self.index.get(&state.undo?)?.state);
        std::iter::successors(self.head(), earlier).take_while(|state| state.undo.is_some_and(|id| self.has(id)))
    }

    /// The cells that can be undone, the newest first, each with the checkpoints that name its result.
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
    pub fn undo(&mut self, cells: NonZeroUsize) -> io::Result<bool> {
        self.finish_compaction();
        let Some(target) = self.steps().nth(cells.get() - 1).and_then(|state| state.undo) else { return Ok(false) };
        self.write(self.child_of(target), &[]).map(|()| true)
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
            checkpoints: self.checkpoints_changed.then(|| self.checkpoints.clone()),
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
        self.checkpoints_changed = false;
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

    /// The states that a user can still ask for.
    fn wanted(&self) -> HashSet<StateId> {
        let mut wanted: HashSet<_> = self.checkpoints.values().copied().chain([self.head_id()]).collect();
        let mut near = HashSet::new();
        let (mut bytes, mut labels) = (0, 0);
        for entry in self.lineage() {
            if bytes > self.retention.bytes {
                break;
            }
            near.insert(entry.state.id);
            bytes += entry.len;
            if entry.state.label.is_some() && labels < self.retention.labelled_steps {
                labels += 1;
                wanted.insert(entry.state.id);
            }
        }
        let earlier = |id: &StateId| self.index.get(id)?.state.undo;
        let steps = std::iter::successors(earlier(&self.head_id()), earlier).take(self.retention.undo_steps);
        // A state that a restore left behind is off the lineage, and only its own size is known.
        let on_lineage: HashSet<_> = self.lineage().map(|entry| entry.state.id).collect();
        let mut side_bytes = 0;
        for (step, id) in steps.enumerate() {
            let is_aside = !on_lineage.contains(&id);
            side_bytes += self.index.get(&id).filter(|_| is_aside).map_or(0, |entry| entry.len);
            if step > 0 && !(near.contains(&id) || is_aside && side_bytes <= self.retention.bytes) {
                break;
            }
            wanted.insert(id);
        }
        wanted
    }

    fn start_compaction(&mut self) -> io::Result<()> {
        if self.compaction.as_ref().is_some_and(|running| !running.is_finished()) {
            return Ok(());
        }
        self.finish_compaction();
        // A segment is rewritten only once about half as much has been stored after it, which
        // bounds the work for each byte.
        let mut total = self.active_segment().len;
        let joins = |older: &&Segment| (older.len <= 2 * total).then(|| total += older.len).is_some();
        let older = self.segments.iter().rev().skip(1).take_while(joins).count();
        let inputs = self.segments[self.segments.len() - 1 - older..].to_vec();
        let mut plan = Plan {
            output: Segment { first: inputs[0].first, last: self.active_segment().last + 1, len: 0 },
            entries: self.index.values().filter(|entry| entry.segment >= inputs[0].first).cloned().collect(),
            keep: self.wanted(),
            checkpoints: self.checkpoints.clone(),
            inputs,
        };
        plan.keep_branch_points();
        let unwanted = plan.entries.iter().filter(|entry| !plan.keep.contains(&entry.state.id));
        let is_worthwhile = unwanted.map(|entry| entry.len).sum::<u64>() * 8 > total;
        let sealed = self.seal(2)?;
        let disk = self.disk.clone();
        self.compaction = Some(std::thread::Builder::new().spawn(move || {
            // This syncs it, which the session need not wait for.
            drop(sealed);
            if is_worthwhile { plan.run(&*disk) } else { Err(io::ErrorKind::Interrupted.into()) }
        })?);
        Ok(())
    }

    /// Waits for a running compaction, and takes its result. One that failed has changed nothing.
    fn finish_compaction(&mut self) {
        let Some(Ok(Ok(Compacted { output, entries }))) = self.compaction.take().map(JoinHandle::join) else { return };
        let replaced = output.first..=output.last;
        self.index.retain(|_, entry| !replaced.contains(&entry.segment));
        self.index.extend(entries.into_iter().map(|entry| (entry.state.id, entry)));
        self.segments.retain(|segment| !replaced.contains(&segment.first));
        self.segments.insert(self.segments.partition_point(|segment| segment.first < output.first), output);
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.finish_compaction();
    }
}
