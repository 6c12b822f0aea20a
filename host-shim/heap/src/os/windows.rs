//! Address space without write protection or file mapping: the heap copies and compares instead.

use std::fs::File;
use std::io;
use std::ops::Range;

use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_DECOMMIT, MEM_RELEASE, MEM_RESERVE, MEM_RESET, PAGE_NOACCESS, PAGE_READWRITE, VirtualAlloc,
    VirtualFree,
};

use super::Region;

pub const CAN_PROTECT: bool = false;

pub fn page_size() -> usize {
    4096
}

pub fn watch_faults(_: fn(usize) -> bool) {}

impl Region {
    pub fn reserve(len: usize) -> io::Result<Self> {
        // SAFETY: a new reservation at an address that the system picks disturbs nothing.
        let start = unsafe { VirtualAlloc(std::ptr::null(), len, MEM_RESERVE, PAGE_NOACCESS) };
        if start.is_null() { Err(io::Error::last_os_error()) } else { Ok(Self { start: start.cast(), len }) }
    }

    pub fn commit(&self, range: Range<usize>) -> io::Result<()> {
        let (address, len) = self.span(range);
        // SAFETY: the range is inside this region.
        let failed = len > 0 && unsafe { VirtualAlloc(address, len, MEM_COMMIT, PAGE_READWRITE) }.is_null();
        if failed { Err(io::Error::last_os_error()) } else { Ok(()) }
    }

    pub fn set_writable(&self, _: Range<usize>, _: bool) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn decommit(&self, range: Range<usize>) {
        let (address, len) = self.span(range);
        if len > 0 {
            // SAFETY: the range is inside this region, and its owner has done with the contents.
            unsafe { VirtualFree(address, len, MEM_DECOMMIT) };
        }
    }

    pub fn discard(&self, range: Range<usize>) {
        let (address, len) = self.span(range);
        // SAFETY: as in `decommit`.
        unsafe { VirtualAlloc(address, len, MEM_RESET, PAGE_READWRITE) };
    }

    pub fn populate(&self, _: Range<usize>) {}

    pub fn map(&self, _: Range<usize>, _: &File, _: u64) -> bool {
        false
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: the region owns this reservation, and nothing borrows it any longer.
        unsafe { VirtualFree(self.start.cast(), 0, MEM_RELEASE) };
    }
}
