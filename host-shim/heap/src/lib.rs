//! A guest's linear memory, owned by the host.
//!
//! A [`Heap`] outlives the instances that run on it. It knows which bytes changed since its last
//! commit, and can put them back. All that depends on the operating system is in `os`.

mod brake;
mod heap;
mod image;
mod os;
mod runtime;
mod tracker;

pub use brake::Brake;
pub use heap::{Entered, Heap, Tracking};
pub use image::{BaseImage, Contents, Layout};
pub use os::release_free_memory;
pub use runtime::{THREAD_STACK, Target, load_in_place, runtime_config};
