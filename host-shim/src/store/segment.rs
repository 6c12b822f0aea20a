//! The files that hold a session's records, and how they are found again after a crash.

use std::io::{self, Write};

use super::disk::Disk;
use super::record::{EMPTY, Fault, Record, State, StateId};

const TEMPORARY: &str = "partial";

/// A file of records. Its name is a range of numbers, and it replaces every file whose range lies
/// inside its own. So one rename commits a compaction or a repair.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Segment {
    pub first: u64,
    pub last: u64,
    pub len: u64,
}

impl Segment {
    pub fn empty(number: u64) -> Self {
        Self { first: number, last: number, len: 0 }
    }

    pub fn name(&self) -> String {
        format!("{:08}-{:08}.seg", self.first, self.last)
    }

    fn from_name(name: &str) -> Option<Self> {
        let (first, last) = name.strip_suffix(".seg")?.split_once('-')?;
        Some(Self { first: first.parse().ok()?, last: last.parse().ok()?, len: 0 })
    }

    /// Writes the whole file durably, and then removes those that it replaces.
    pub fn replace<T>(
        &self,
        disk: &dyn Disk,
        replaced: &[Segment],
        fill: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        let write = || {
            let mut file = disk.append(TEMPORARY)?;
            disk.truncate(TEMPORARY, 0)?;
            let result = fill(&mut file)?;
            file.sync()?;
            drop(file);
            disk.rename(TEMPORARY, &self.name())?;
            Ok(result)
        };
        let result = write().inspect_err(|_: &io::Error| drop(disk.remove(TEMPORARY)))?;
        // The old files must stay until the new name is durable. The next `scan` removes any left.
        if disk.sync().is_ok() {
            replaced.iter().for_each(|old| drop(disk.remove(&old.name())));
        }
        Ok(result)
    }
}

/// Where a state's record is.
#[derive(Debug, Clone)]
pub struct Entry {
    pub state: State,
    /// The `first` of its segment.
    pub segment: u64,
    pub offset: u64,
    pub len: u64,
}

/// The segments that count, in order, and the names of those that they replace.
fn current(disk: &dyn Disk) -> io::Result<(Vec<Segment>, Vec<String>)> {
    let mut all: Vec<_> = disk.list()?.iter().filter_map(|name| Segment::from_name(name)).collect();
    all.sort_by_key(|segment| (segment.first, std::cmp::Reverse(segment.last)));
    let (mut segments, mut replaced) = (Vec::<Segment>::new(), Vec::new());
    for segment in all {
        if segments.last().is_some_and(|previous| segment.last <= previous.last) {
            replaced.push(segment.name());
        } else {
            segments.push(segment);
        }
    }
    Ok((segments, replaced))
}

/// The newest state, read without a lock and without changing anything.
pub fn newest_state(disk: &dyn Disk) -> io::Result<Option<State>> {
    for segment in current(disk)?.0.iter().rev() {
        let file = disk.read(&segment.name())?;
        let records =
            std::iter::successors(Record::parse(&file, 0).ok(), |record| Record::parse(&file, record.end()).ok());
        if let Some(record) = records.last() {
            return Ok(Some(record.state().clone()));
        }
    }
    Ok(None)
}

#[derive(Default)]
pub struct Scan {
    pub segments: Vec<Segment>,
    /// In order of id.
    pub entries: Vec<Entry>,
    /// What was wrong, and what was done about it.
    pub repair: Option<String>,
}

/// Checks every record, and cuts the session back to the last good one.
pub fn scan(disk: &dyn Disk) -> io::Result<Scan> {
    let (segments, replaced) = current(disk)?;
    if !replaced.is_empty() && disk.sync().is_ok() {
        replaced.iter().for_each(|name| drop(disk.remove(name)));
    }
    let mut scan = Scan::default();
    for (index, &segment) in segments.iter().enumerate() {
        let file = disk.read(&segment.name())?;
        let (len, fault) = scan.records(&file, segment.first);
        let good = Segment { len: len as u64, ..segment };
        let place = format!("the record at byte {len} of {}", segment.name());
        match fault {
            None => {
                scan.segments.push(good);
                continue;
            }
            Some(Fault::NewerVersion) => {
                return Err(io::Error::new(io::ErrorKind::Unsupported, "it was stored by a newer version of Cellar"));
            }
            // Only the newest plain segment is ever appended to, and no fork shares it.
            Some(Fault::Torn) if index + 1 == segments.len() && segment.first == segment.last => {
                drop(file);
                disk.truncate(&segment.name(), good.len)?;
                scan.segments.push(good);
                scan.repair = Some(format!("{place} is incomplete, and was dropped"));
            }
            Some(_) => {
                let affected = &segments[index..];
                for segment in affected {
                    match disk.link(&segment.name(), &format!("{}.damaged", segment.name())) {
                        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                        _ => {}
                    }
                }
                let repaired = Segment { last: affected[affected.len() - 1].last + 1, ..good };
                repaired.replace(disk, affected, |out| out.write_all(&file[..len]))?;
                scan.segments.push(repaired);
                scan.repair = Some(format!("{place} is damaged; the file is kept as {}.damaged", segment.name()));
            }
        }
        break;
    }
    Ok(scan)
}

impl Scan {
    /// Adds a file's good records. Gives their length, and the fault that follows them.
    fn records(&mut self, file: &[u8], segment: u64) -> (usize, Option<Fault>) {
        let mut offset = 0;
        while offset < file.len() {
            let record = match Record::parse(file, offset).and_then(|record| record.verify(file)) {
                Ok(record) if self.follows(record.state()) => record,
                Ok(_) => return (offset, Some(Fault::Damaged)),
                Err(fault) => return (offset, Some(fault)),
            };
            let len = (record.end() - offset) as u64;
            self.entries.push(Entry { state: record.state().clone(), segment, offset: offset as u64, len });
            offset = record.end();
        }
        (offset, None)
    }

    fn follows(&self, state: &State) -> bool {
        let has = |id: StateId| id == EMPTY || self.entries.binary_search_by_key(&id, |entry| entry.state.id).is_ok();
        has(state.parent) && state.id > self.entries.last().map_or(EMPTY, |entry| entry.state.id)
    }
}
