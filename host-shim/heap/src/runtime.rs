//! The wasmtime settings under which a component runs on a [`Heap`](crate::Heap).

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use wasmtime::component::Component;
use wasmtime::{Config, Engine, LinearMemory, MemoryCreator, MemoryType, WasmBacktraceDetails};

use crate::heap::{self, CAPACITY, GUARD, Shared};
use crate::os;

/// Native stack for compiled code. It is several times the guest's own stack, so that the guest
/// notices deep recursion first and throws.
const WASM_STACK: usize = 120 << 20;
/// The stack that a thread needs to call the guest. It is address space, used only as needed.
pub const THREAD_STACK: usize = WASM_STACK + (8 << 20);

/// The processors that compiled code is for.
#[derive(Debug, Clone, Copy)]
pub enum Target<'a> {
    ThisMachine,
    /// Nearly all in use that have this target triple.
    Common(&'a str),
}

pub fn runtime_config(target: Target) -> wasmtime::Result<Config> {
    let mut config = Config::new();
    config
        .with_host_memory(Arc::new(EnteredHeap))
        .memory_reservation(CAPACITY as u64)
        .memory_guard_size(GUARD as u64)
        .memory_may_move(false)
        .memory_init_cow(false)
        .guard_before_linear_memory(false)
        .max_wasm_stack(WASM_STACK)
        .async_stack_size(THREAD_STACK)
        .generate_address_map(false)
        .native_unwind_info(cfg!(windows))
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .wasm_backtrace_max_frames(None)
        .macos_use_mach_ports(false)
        .with_custom_code_memory(os::code_memory());
    if let Target::Common(triple) = target {
        config.target(triple)?;
        if triple.starts_with("x86_64") {
            for feature in ["sse3", "ssse3", "sse41", "sse42", "popcnt", "avx", "avx2", "fma", "bmi1", "bmi2", "lzcnt"]
            {
                // SAFETY: wasmtime refuses to load code that needs a feature which the processor lacks.
                unsafe { config.cranelift_flag_enable(&format!("has_{feature}")) };
            }
        }
    }
    Ok(config)
}

/// Loads compiled code that is part of this executable, without copying it where the system allows.
///
/// # Safety
///
/// `code` must come from wasmtime's compiler, and be aligned to 64 KiB.
pub unsafe fn load_in_place(engine: &Engine, code: &'static [u8]) -> wasmtime::Result<Component> {
    // SAFETY: the caller vouches for the bytes, which live as long as the program.
    unsafe {
        match os::code_memory() {
            Some(_) => Component::deserialize_raw(engine, NonNull::from(code)),
            None => Component::deserialize(engine, code),
        }
    }
}

struct EnteredHeap;

// SAFETY: a heap reserves `CAPACITY` and an inaccessible `GUARD`, as `runtime_config` promises.
// The component has no data segments, so it expects this memory's contents and not zeroes.
unsafe impl MemoryCreator for EnteredHeap {
    fn new_memory(
        &self,
        _: MemoryType,
        minimum: usize,
        _: Option<usize>,
        reserved: Option<usize>,
        guard: usize,
    ) -> Result<Box<dyn LinearMemory>, String> {
        if reserved.unwrap_or(0) > CAPACITY || guard > GUARD {
            return Err("the compiled code counts on more address space than a heap reserves".to_owned());
        }
        let heap = heap::entered().filter(|heap| heap.len.load(Relaxed) >= minimum);
        Ok(Box::new(Memory(heap.ok_or("no heap that fits the component has been entered")?)))
    }
}

struct Memory(Arc<Shared>);

// SAFETY: the region never moves, and is accessible up to `len`. The little that is accessible past
// it belongs to the heap too.
unsafe impl LinearMemory for Memory {
    fn byte_size(&self) -> usize {
        self.0.len.load(Relaxed)
    }

    fn byte_capacity(&self) -> usize {
        CAPACITY
    }

    fn grow_to(&mut self, len: usize) -> wasmtime::Result<()> {
        Ok(self.0.grow(len)?)
    }

    fn as_ptr(&self) -> *mut u8 {
        self.0.tracker.memory.at(0)
    }
}
