//! Which states a log keeps, and when it merges the rest away.

use std::collections::HashSet;
use std::io;
use std::thread::JoinHandle;

use super::Log;
use crate::store::compact::{Compacted, Plan};
use crate::store::record::{State, StateId};
use crate::store::segment::{Entry, Segment};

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

impl Log {
    fn within_reach<'a>(&self, newest_first: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = &'a State> {
        newest_first.scan(0, |bytes, entry| {
            let is_near = *bytes <= self.retention.bytes;
            *bytes += entry.len;
            is_near.then_some(&entry.state)
        })
    }

    /// The states that a user can still ask for.
    fn wanted(&self) -> HashSet<StateId> {
        let mut wanted: HashSet<_> = self.checkpoints.values().copied().chain([self.head_id()]).collect();
        let labelled = self.within_reach(self.index.values().rev()).filter(|state| state.label.is_some());
        wanted.extend(labelled.take(self.retention.labelled_steps).map(|state| state.id));
        let near: HashSet<_> = self.within_reach(self.lineage()).map(|state| state.id).collect();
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

    /// It counts the segments that forks have sealed since the last compaction, which left a gap in their numbers.
    pub(super) fn is_compaction_due(&self) -> bool {
        let is_by_fork = |pair: &&[Segment]| pair[0].first + 1 == pair[1].first;
        let sealed: u64 = self.segments.windows(2).rev().take_while(is_by_fork).map(|pair| pair[0].len).sum();
        sealed + self.active_segment().len >= self.retention.segment_bytes
    }

    /// `just_named` were checkpoints until the last record, whose cell may yet restore one.
    pub(super) fn start_compaction(&mut self, just_named: impl Iterator<Item = StateId>) -> io::Result<()> {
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
            keep: self.wanted().into_iter().chain(just_named).collect(),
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
            is_worthwhile.then(|| plan.run(&*disk).ok())?
        })?);
        Ok(())
    }

    /// Waits for a running compaction, and takes its result. One that failed has changed nothing.
    pub(super) fn finish_compaction(&mut self) {
        let Some(Ok(Some(Compacted { output, entries }))) = self.compaction.take().map(JoinHandle::join) else {
            return;
        };
        let replaced = output.first..=output.last;
        self.index.retain(|_, entry| !replaced.contains(&entry.segment));
        self.index.extend(entries.into_iter().map(|entry| (entry.state.id, entry)));
        self.segments.retain(|segment| !replaced.contains(&segment.first));
        self.segments.insert(self.segments.partition_point(|segment| segment.first < output.first), output);
    }
}
