//! The memory that every session starts from.

use std::fs::File;
use std::io;
use std::ops::Deref;
use std::sync::Arc;

/// Bytes and, where they are also in a file, the place from which they can be mapped.
#[derive(Clone)]
pub struct Contents {
    bytes: Arc<dyn Deref<Target = [u8]> + Send + Sync>,
    pub(crate) file: Option<(Arc<File>, u64)>,
}

impl Contents {
    pub fn in_memory(bytes: impl Deref<Target = [u8]> + Send + Sync + 'static) -> Self {
        Self { bytes: Arc::new(bytes), file: None }
    }

    /// The whole of a file that no one overwrites or shortens while this is in use.
    pub fn of_file(file: File) -> io::Result<Self> {
        // SAFETY: the caller promises that. Stored files are owner-only, locked, and only appended to.
        let map = unsafe { memmap2::Mmap::map(&file)? };
        Ok(Self { bytes: Arc::new(map), file: Some((Arc::new(file), 0)) })
    }

    /// Bytes that are part of this executable.
    pub fn embedded(bytes: &'static [u8]) -> Self {
        let file = crate::os::place_in_executable(bytes).map(|(file, offset)| (Arc::new(file), offset));
        Self { bytes: Arc::new(bytes), file }
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

/// The parts of linear memory, as offsets. The stack comes first; it is empty between calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    /// Where the stack ends and constants begin.
    pub data: usize,
    /// No byte below this ever changes, apart from the stack.
    pub mutable: usize,
    pub len: usize,
}

/// Memory from `layout.data` to `layout.len`. Its stored form has the layout after those bytes.
#[derive(Clone)]
pub struct BaseImage {
    pub(crate) contents: Contents,
    pub layout: Layout,
}

impl BaseImage {
    pub fn encode(layout: Layout, memory: &[u8]) -> Vec<u8> {
        let trailer = [layout.data, layout.mutable, layout.len].map(|offset| (offset as u64).to_le_bytes());
        [&memory[layout.data..layout.len], trailer.as_flattened()].concat()
    }

    pub fn decode(contents: Contents) -> io::Result<Self> {
        let damaged = || io::Error::new(io::ErrorKind::InvalidData, "the base image is damaged");
        let (memory, trailer) = contents.split_last_chunk::<24>().ok_or_else(damaged)?;
        let field = |index: usize| u64::from_le_bytes(trailer.as_chunks().0[index]) as usize;
        let layout = Layout { data: field(0), mutable: field(1), len: field(2) };
        if layout.len.checked_sub(layout.data) != Some(memory.len()) || layout.mutable > layout.len {
            return Err(damaged());
        }
        Ok(Self { contents, layout })
    }

    /// The bytes that start at `layout.data`.
    pub fn memory(&self) -> &[u8] {
        &self.contents[..self.layout.len - self.layout.data]
    }
}
