//! The `edit` interface. It does no I/O.

mod cell;
mod kind;
mod parsers;
mod patch;
mod type_syntax;
mod validate;

pub use cell::edit_cell;
pub use kind::Kind;
pub use patch::patch;
pub use validate::validate;
