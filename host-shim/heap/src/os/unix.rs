use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::sync::OnceLock;

use libc::{MAP_ANON, MAP_FAILED, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE};

use super::Region;

pub const CAN_PROTECT: bool = true;

pub fn page_size() -> usize {
    // SAFETY: this only reads a constant of the system.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

impl Region {
    pub fn reserve(len: usize) -> io::Result<Self> {
        // SAFETY: a new mapping at an address that the system picks disturbs nothing.
        let start =
            unsafe { libc::mmap(std::ptr::null_mut(), len, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0) };
        if start == MAP_FAILED { Err(io::Error::last_os_error()) } else { Ok(Self { start: start.cast(), len }) }
    }

    pub fn commit(&self, range: Range<usize>) -> io::Result<()> {
        self.set_writable(range, true)
    }

    pub fn set_writable(&self, range: Range<usize>, writable: bool) -> io::Result<()> {
        let (address, len) = self.span(range);
        // SAFETY: the range is inside this region.
        let status = unsafe { libc::mprotect(address, len, PROT_READ | if writable { PROT_WRITE } else { 0 }) };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }

    /// Makes a range inaccessible, and zero when it is committed again.
    pub fn decommit(&self, range: Range<usize>) {
        let (address, len) = self.span(range);
        // SAFETY: the range is inside this region, and its owner has done with the contents.
        let start =
            unsafe { libc::mmap(address, len, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE | MAP_FIXED, -1, 0) };
        assert!(len == 0 || start != MAP_FAILED, "could not give memory back");
    }

    /// Lets the system take back pages whose contents no longer matter.
    pub fn discard(&self, range: Range<usize>) {
        let (address, len) = self.span(range);
        // Elsewhere `MADV_DONTNEED` only lowers the pages' priority.
        let advice = if cfg!(target_os = "linux") { libc::MADV_DONTNEED } else { libc::MADV_FREE };
        // SAFETY: as in `decommit`.
        unsafe { libc::madvise(address, len, advice) };
    }

    /// A hint that all of a committed range is about to be written.
    pub fn populate(&self, range: Range<usize>) {
        let (address, len) = self.span(range);
        #[cfg(target_os = "linux")]
        let hints = [libc::MADV_HUGEPAGE, libc::MADV_POPULATE_WRITE];
        #[cfg(not(target_os = "linux"))]
        let hints = [libc::MADV_WILLNEED];
        for hint in hints {
            // SAFETY: the range is inside this region, and its contents do not change.
            unsafe { libc::madvise(address, len, hint) };
        }
    }

    /// Maps a private copy of part of a file. False if that part is not whole pages.
    pub fn map(&self, range: Range<usize>, file: &File, offset: u64) -> bool {
        if range.is_empty() || !(range.start | range.end | offset as usize).is_multiple_of(page_size()) {
            return false;
        }
        let (address, len) = self.span(range);
        let flags = MAP_PRIVATE | MAP_NORESERVE | MAP_FIXED;
        // SAFETY: the range is inside this region, and its owner wants the contents replaced.
        unsafe { libc::mmap(address, len, PROT_READ | PROT_WRITE, flags, file.as_raw_fd(), offset as _) != MAP_FAILED }
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: the region owns this mapping, and nothing borrows it any longer.
        unsafe { libc::munmap(self.start.cast(), self.len) };
    }
}

/// macOS reports a write to a protected page as `SIGBUS`.
const SIGNAL: c_int = if cfg!(target_vendor = "apple") { libc::SIGBUS } else { libc::SIGSEGV };

struct Watch {
    handle: fn(usize) -> bool,
    previous: libc::sigaction,
}

static WATCH: OnceLock<Watch> = OnceLock::new();

/// Offers the address of each memory fault to `handle`, which answers true if it mended the cause.
/// Other faults go on to the handler that was there before.
pub fn watch_faults(handle: fn(usize) -> bool) {
    static INSTALLED: std::sync::Once = std::sync::Once::new();
    // SAFETY: zeroes are a valid `sigaction`, and `WATCH` is set before the handler that reads it.
    INSTALLED.call_once(|| unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(SIGNAL, std::ptr::null(), &raw mut action);
        WATCH.get_or_init(|| Watch { handle, previous: action });
        action.sa_sigaction = on_signal as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_NODEFER | libc::SA_ONSTACK;
        libc::sigaction(SIGNAL, &raw const action, std::ptr::null_mut());
    });
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    type Handler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
    let Some(Watch { handle, previous }) = WATCH.get() else { return };
    // SAFETY: the system passes a valid `info`, and `SA_SIGINFO` says that the previous handler has
    // this signature. Any other is put back, and gets the fault when the instruction runs again.
    unsafe {
        if handle((*info).si_addr() as usize) {
        } else if previous.sa_flags & libc::SA_SIGINFO != 0 {
            std::mem::transmute::<usize, Handler>(previous.sa_sigaction)(signal, info, context);
        } else {
            libc::sigaction(signal, previous, std::ptr::null_mut());
        }
    }
}
