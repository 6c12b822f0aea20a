//! The `edit` interface. It does no I/O.

mod cell;
mod kind;
mod parsers;
mod patch;
mod script;
mod tokens;
mod type_syntax;
mod validate;

pub use cell::edit_cell;
pub use cellar_syntax::is_unfinished;
pub use kind::Kind;
pub use patch::patch;
pub use script::continues;
pub use tokens::tokens;
pub use validate::validate;
