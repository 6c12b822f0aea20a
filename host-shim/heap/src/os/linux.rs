//! Using code and data where they lie in the executable, which makes a start almost free.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::sync::Arc;

use wasmtime::CustomCodeMemory;

/// The running executable, and the offset of `bytes` in it.
pub fn place_in_executable(bytes: &'static [u8]) -> Option<(File, u64)> {
    struct Search {
        address: u64,
        offset: Option<u64>,
    }

    unsafe extern "C" fn visit(object: *mut libc::dl_phdr_info, _: usize, search: *mut c_void) -> c_int {
        // SAFETY: the loader passes a valid object, and `search` is the one given below.
        let (object, search) = unsafe { (&*object, &mut *search.cast::<Search>()) };
        // SAFETY: the loader gives the count of the headers beside their address.
        let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
        search.offset = headers.iter().filter(|header| header.p_type == libc::PT_LOAD).find_map(|header| {
            let within = search.address.checked_sub(object.dlpi_addr + header.p_vaddr)?;
            (within < header.p_filesz).then_some(header.p_offset + within)
        });
        // The first object is the executable, and no other is of use.
        1
    }

    // SAFETY: this touches no memory.
    if unsafe { libc::getauxval(libc::AT_BASE) } == 0 {
        // The loader was run as the program, so `/proc/self/exe` is the loader.
        return None;
    }
    let mut search = Search { address: bytes.as_ptr() as u64, offset: None };
    // SAFETY: `search` outlives the call.
    unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut search).cast()) };
    Some((File::open("/proc/self/exe").ok()?, search.offset?))
}

/// Other processors need their instruction caches flushed, which wasmtime does only by default.
pub fn code_memory() -> Option<Arc<dyn CustomCodeMemory>> {
    cfg!(target_arch = "x86_64").then(|| Arc::new(InPlace) as _)
}

struct InPlace;

impl CustomCodeMemory for InPlace {
    fn required_alignment(&self) -> usize {
        super::page_size()
    }

    fn publish_executable(&self, code: *const u8, len: usize) -> wasmtime::Result<()> {
        // SAFETY: wasmtime passes whole pages of its own code, which nothing writes again.
        match unsafe { libc::mprotect(code.cast_mut().cast(), len, libc::PROT_READ | libc::PROT_EXEC) } {
            0 => Ok(()),
            _ => Err(std::io::Error::last_os_error().into()),
        }
    }

    /// Another engine may share the pages. Those that wasmtime mapped itself are about to be unmapped.
    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}

/// Asks the allocator to give back what an unloaded session used.
pub fn release_free_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: this touches no memory that is in use.
    unsafe {
        libc::malloc_trim(0);
    }
}
