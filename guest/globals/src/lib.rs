//! Global bindings as text: what is wrong with an entry, and what the model is told of it.
//!
//! Nothing here runs an entry. The `repl` crate does.

mod interface;
mod module;
mod returns;
mod review;
mod signatures;

pub use review::{Selection, describe, review, select};
