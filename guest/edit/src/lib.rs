//! The `edit` interface. It does no I/O.

mod cell;

pub use cell::edit_cell;
