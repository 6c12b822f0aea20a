//! Address space and faults, for each system.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
pub use linux::*;

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    pub fn place_in_executable(_: &'static [u8]) -> Option<(std::fs::File, u64)> {
        None
    }

    pub fn code_memory() -> Option<std::sync::Arc<dyn wasmtime::CustomCodeMemory>> {
        None
    }

    /// Only glibc's allocator needs to be asked.
    pub fn release_free_memory() {}
}
#[cfg(not(target_os = "linux"))]
pub use elsewhere::*;

/// Reserved address space, inaccessible until it is committed. Ranges are offsets into it, and
/// are whole pages.
pub struct Region {
    start: *mut u8,
    len: usize,
}

// SAFETY: a region owns its address space, which belongs to no thread.
unsafe impl Send for Region {}
// SAFETY: shared methods only make system calls or give raw pointers.
unsafe impl Sync for Region {}

impl Region {
    pub fn at(&self, offset: usize) -> *mut u8 {
        assert!(offset <= self.len);
        self.start.wrapping_add(offset)
    }

    /// # Safety
    ///
    /// The bytes must be committed, and must not change while the slice is in use.
    pub unsafe fn slice(&self, offset: usize, len: usize) -> &[u8] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.at(offset), len) }
    }

    /// The address and length of a range, which must lie inside the region.
    fn span(&self, range: std::ops::Range<usize>) -> (*mut std::ffi::c_void, usize) {
        assert!(range.end <= self.len);
        (self.at(range.start).cast(), range.len())
    }
}
