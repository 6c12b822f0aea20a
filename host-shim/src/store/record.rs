//! One state of a session, as its difference from an earlier state. docs/storage.md has the format.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use serde::{Deserialize, Serialize};

const MAGIC: [u8; 3] = *b"CLR";
const VERSION: u8 = 1;
const FRAME_BYTES: usize = 28;
/// Large runs are aligned to this in memory and in the file, so that they can be mapped.
const ALIGNMENT: usize = 16 << 10;
const MAPPED_RUN: usize = 256 << 10;

/// Numbers a session's states in the order in which they were stored.
pub type StateId = u64;
/// The base image, which has no record.
pub const EMPTY: StateId = 0;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    pub id: StateId,
    /// The state that this record's changes apply to.
    pub parent: StateId,
    /// Where an undo leads.
    pub undo: Option<StateId>,
    /// How many cells made this state.
    pub cells: u64,
    /// The last of them.
    pub cell: Option<CellNote>,
    pub label: Option<String>,
    /// The first state of a fork.
    pub forked: bool,
    pub memory_len: u64,
    /// All of the session's checkpoints, if they changed.
    pub checkpoints: Option<BTreeMap<String, StateId>>,
}

/// What a timeline shows of a cell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellNote {
    /// One more than that of the cell before it, even if that cell restored a checkpoint.
    pub number: u64,
    /// Only the start of a long one.
    pub source: String,
    pub ok: bool,
    /// When it ended, in Unix milliseconds.
    pub time: u64,
}

/// Ranges of memory in ascending order, each as its distance from the one before, and its length.
#[derive(Default, Serialize, Deserialize)]
struct Extents(Vec<(u64, u64)>);

impl Extents {
    fn of(pieces: &[Piece]) -> Self {
        let mut extents: Vec<(u64, u64)> = Vec::new();
        let mut end = 0;
        for &(offset, bytes) in pieces {
            match extents.last_mut() {
                Some(last) if offset == end => last.1 += bytes.len() as u64,
                _ => extents.push(((offset - end) as u64, bytes.len() as u64)),
            }
            end = offset + bytes.len();
        }
        Self(extents)
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    state: State,
    mapped: Extents,
    copied: Extents,
}

/// Bytes, and the offset in memory at which they belong.
pub type Piece<'a> = (usize, &'a [u8]);

/// Writes a record at offset `at` of its file, and gives its length. `pieces` ascend.
pub fn write(out: &mut dyn Write, at: u64, state: &State, pieces: &[Piece]) -> io::Result<u64> {
    let (mapped, copied) = separate_large_runs(pieces);
    let header = Header { state: state.clone(), mapped: Extents::of(&mapped), copied: Extents::of(&copied) };
    let mut head = postcard::to_extend(&header, vec![0; FRAME_BYTES]).map_err(io::Error::other)?;
    let header_len = head.len() - FRAME_BYTES;
    if !mapped.is_empty() {
        head.resize((at as usize + head.len()).next_multiple_of(ALIGNMENT) - at as usize, 0);
    }
    let padding = head.len() - FRAME_BYTES - header_len;
    let payload = || mapped.iter().chain(&copied).map(|piece| piece.1);
    let payload_len: usize = payload().map(<[u8]>::len).sum();

    // One write for a small record. For a large one, no copy of the heap.
    let is_small = payload_len < MAPPED_RUN;
    if is_small {
        head.reserve(payload_len);
        payload().for_each(|bytes| head.extend_from_slice(bytes));
    }
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&head[FRAME_BYTES..]);
    if !is_small {
        payload().for_each(|bytes| checksum.update(bytes));
    }
    let frame = [
        &MAGIC[..],
        &[VERSION],
        &(header_len as u32).to_le_bytes(),
        &(padding as u32).to_le_bytes(),
        &(payload_len as u64).to_le_bytes(),
        &checksum.finalize().to_le_bytes(),
    ]
    .concat();
    head[..frame.len()].copy_from_slice(&frame);
    head[frame.len()..FRAME_BYTES].copy_from_slice(&crc32fast::hash(&frame).to_le_bytes());
    out.write_all(&head)?;
    if !is_small {
        let mut out = io::BufWriter::with_capacity(MAPPED_RUN, out);
        let written = payload().try_for_each(|bytes| out.write_all(bytes)).and_then(|()| out.flush());
        // Dropping the writer would try again what has just failed.
        drop(out.into_parts());
        written?;
    }
    Ok((FRAME_BYTES + header_len + padding + payload_len) as u64)
}

fn separate_large_runs<'a>(pieces: &[Piece<'a>]) -> (Vec<Piece<'a>>, Vec<Piece<'a>>) {
    let (mut mapped, mut copied) = (Vec::new(), Vec::new());
    for run in pieces.chunk_by(|a, b| a.0 + a.1.len() == b.0) {
        let (last, last_bytes) = run[run.len() - 1];
        let aligned = run[0].0.next_multiple_of(ALIGNMENT)..(last + last_bytes.len()) / ALIGNMENT * ALIGNMENT;
        if aligned.len() < MAPPED_RUN {
            copied.extend_from_slice(run);
            continue;
        }
        for &(offset, bytes) in run {
            let [start, end] =
                [aligned.start, aligned.end].map(|edge| edge.clamp(offset, offset + bytes.len()) - offset);
            let part = |range: Range<usize>| (!range.is_empty()).then(|| (offset + range.start, &bytes[range]));
            copied.extend(part(0..start));
            mapped.extend(part(start..end));
            copied.extend(part(end..bytes.len()));
        }
    }
    (mapped, copied)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    /// The file ends inside the record.
    Torn,
    Damaged,
    /// A later Cellar wrote it.
    NewerVersion,
}

/// A record in a file. Its places are offsets into that file.
pub struct Record {
    header: Header,
    body: Range<usize>,
    payload: usize,
    checksum: u32,
}

impl Record {
    /// Reads a record's frame and header. [`Record::verify`] checks the rest.
    pub fn parse(file: &[u8], at: usize) -> Result<Self, Fault> {
        let frame: &[u8; FRAME_BYTES] = file.get(at..).and_then(<[u8]>::first_chunk).ok_or(Fault::Torn)?;
        let word = |index: usize| u32::from_le_bytes(frame.as_chunks().0[index]);
        if frame[..3] != MAGIC || crc32fast::hash(&frame[..24]) != word(6) {
            return Err(Fault::Damaged);
        }
        if frame[3] != VERSION {
            return Err(Fault::NewerVersion);
        }
        let payload_len = u64::from(word(3)) | u64::from(word(4)) << 32;
        let payload = at + FRAME_BYTES + word(1) as usize + word(2) as usize;
        let body = at + FRAME_BYTES..payload.saturating_add(payload_len as usize);
        let bytes = file.get(body.clone()).ok_or(Fault::Torn)?;
        let header: Header = postcard::from_bytes(&bytes[..word(1) as usize]).map_err(|_| Fault::Damaged)?;
        let lists = [&header.mapped.0, &header.copied.0];
        let sum = |numbers: &mut dyn Iterator<Item = u64>| numbers.fold(0, u64::saturating_add);
        let fits = lists.iter().all(|list| sum(&mut list.iter().flat_map(|e| [e.0, e.1])) <= header.state.memory_len);
        if !fits || sum(&mut lists.iter().flat_map(|list| list.iter().map(|extent| extent.1))) != payload_len {
            return Err(Fault::Damaged);
        }
        Ok(Self { header, body, payload, checksum: word(5) })
    }

    pub fn verify(self, file: &[u8]) -> Result<Self, Fault> {
        if checksum(&file[self.body.clone()]) == self.checksum { Ok(self) } else { Err(Fault::Damaged) }
    }

    pub fn state(&self) -> &State {
        &self.header.state
    }

    pub fn end(&self) -> usize {
        self.body.end
    }

    /// Each offset in memory, with the part of the file that goes there.
    pub fn parts(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let places = [&self.header.mapped, &self.header.copied].into_iter().flat_map(|extents| {
            extents.0.iter().scan(0, |end, &(gap, len)| {
                *end += (gap + len) as usize;
                Some((*end - len as usize, len as usize))
            })
        });
        places.scan(self.payload, |next, (offset, len)| {
            *next += len;
            Some((offset, *next - len..*next))
        })
    }
}

/// Checking a large heap is most of the cost of opening it, so two threads share the work.
fn checksum(bytes: &[u8]) -> u32 {
    if bytes.len() < 8 << 20 {
        return crc32fast::hash(bytes);
    }
    let hash = |half: &[u8]| {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(half);
        hasher
    };
    let (first, second) = bytes.split_at(bytes.len() / 2);
    std::thread::scope(|scope| {
        let second = scope.spawn(|| hash(second));
        let mut whole = hash(first);
        whole.combine(&second.join().unwrap_or_default());
        whole.finalize()
    })
}
