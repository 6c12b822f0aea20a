//! Merges the records between states that are worth keeping.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io;

use super::disk::Disk;
use super::record::{self, Piece, Record, State, StateId};
use super::segment::{Entry, Segment};

/// One compaction. It reads only sealed segments, so it can run beside the session.
pub struct Plan {
    pub inputs: Vec<Segment>,
    pub output: Segment,
    /// The records of `inputs`, in order of id.
    pub entries: Vec<Entry>,
    pub keep: HashSet<StateId>,
    pub checkpoints: BTreeMap<String, StateId>,
}

pub struct Compacted {
    pub output: Segment,
    pub entries: Vec<Entry>,
}

impl Plan {
    /// Also keeps each state where kept lines of history part, so that they go on sharing it.
    pub fn keep_branch_points(&mut self) {
        let mut kept_children: HashMap<StateId, u32> = HashMap::new();
        for Entry { state, .. } in self.entries.iter().rev() {
            let children = kept_children.get(&state.id).copied().unwrap_or(0);
            if children > 1 {
                self.keep.insert(state.id);
            }
            if children > 0 || self.keep.contains(&state.id) {
                *kept_children.entry(state.parent).or_default() += 1;
            }
        }
    }

    pub fn run(self, disk: &dyn Disk) -> io::Result<Compacted> {
        let files = self.inputs.iter().map(|input| Ok((input.first, disk.read(&input.name())?)));
        let files = files.collect::<io::Result<HashMap<_, _>>>()?;
        let by_id: HashMap<_, _> = self.entries.iter().map(|entry| (entry.state.id, entry)).collect();
        let newest = self.entries.last().map(|entry| entry.state.id);
        let mut output = self.output;
        let entries = self.output.replace(disk, &self.inputs, |out| {
            let mut entries = Vec::new();
            for kept in self.entries.iter().filter(|entry| self.keep.contains(&entry.state.id)) {
                let mut overlay = Overlay::default();
                let mut state = State { checkpoints: None, ..kept.state.clone() };
                let mut next = Some(kept);
                while let Some(entry) = next {
                    let file = &files[&entry.segment];
                    let record = Record::parse(file, entry.offset as usize).and_then(|record| record.verify(file));
                    let record = record.map_err(|_| io::Error::from(io::ErrorKind::InvalidData))?;
                    record.parts().for_each(|(offset, part)| overlay.add_beneath(offset, &file[part]));
                    state.parent = entry.state.parent;
                    next = by_id.get(&state.parent).copied().filter(|_| !self.keep.contains(&state.parent));
                }
                if Some(state.id) == newest {
                    state.checkpoints = Some(self.checkpoints.clone());
                }
                let len = record::write(out, output.len, &state, &overlay.into_pieces())?;
                entries.push(Entry { state, segment: output.first, offset: output.len, len });
                output.len += len;
            }
            Ok(entries)
        })?;
        Ok(Compacted { output, entries })
    }
}

/// Pieces of memory that do not overlap, by offset.
#[derive(Default)]
struct Overlay<'a>(BTreeMap<usize, &'a [u8]>);

impl<'a> Overlay<'a> {
    /// Adds the parts of an older piece that no newer one covers.
    fn add_beneath(&mut self, offset: usize, bytes: &'a [u8]) {
        let end = offset + bytes.len();
        let before = self.0.range(..=offset).next_back();
        let mut at = before.map_or(offset, |(start, newer)| offset.max(start + newer.len()));
        while at < end {
            let next = self.0.range(at..end).next().map(|(&start, newer)| (start, start + newer.len()));
            let (gap_end, resume) = next.unwrap_or((end, end));
            if at < gap_end {
                self.0.insert(at, &bytes[at - offset..gap_end - offset]);
            }
            at = resume;
        }
    }

    fn into_pieces(self) -> Vec<Piece<'a>> {
        self.0.into_iter().collect()
    }
}
