//! Stops a running guest from another thread.
//!
//! Each loop of the component starts by reading a byte at the bottom of memory, below the stack, and
//! traps unless it is zero. wasmtime's epochs would do, but cost a tenth of a cell's time.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use crate::heap::Shared;

pub struct Brake(pub(crate) Arc<Shared>);

impl Brake {
    /// Loops read different bytes, so that a compiler cannot take an earlier read for their own.
    pub const BYTES: usize = 64;

    fn bytes(&self) -> &[AtomicU8] {
        // SAFETY: the stack is always committed and writable, and the `Arc` keeps it mapped.
        unsafe { std::slice::from_raw_parts(self.0.tracker.memory.at(0).cast(), Self::BYTES) }
    }

    pub fn pull(&self) {
        self.bytes().iter().for_each(|byte| byte.store(1, Relaxed));
    }

    /// Whether it had been pulled, or the stack had run into it.
    pub fn release(&self) -> bool {
        let was_pulled = self.bytes().iter().any(|byte| byte.load(Relaxed) != 0);
        if was_pulled {
            self.bytes().iter().for_each(|byte| byte.store(0, Relaxed));
        }
        was_pulled
    }
}
