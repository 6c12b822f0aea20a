//! Turns TypeScript into JavaScript that Boa runs, and maps positions in it back.
//!
//! This crate knows no engine and does no I/O. Every place in a source is a byte offset; [`Lines`]
//! turns one into a line and column when a person is to read it.

pub mod cell;
mod emit;
mod function_text;
mod lines;
mod lower;
mod nodes;
mod parse;
mod repair;

pub use emit::{Generated, PositionMap};
pub use function_text::FunctionTexts;
pub use lines::{Lines, Position, excerpt};
pub use repair::{Repair, is_unfinished, suggest_repair};
use swc_common::{GLOBALS, Globals};
use swc_ecma_ast::Program;

/// A fault in source text. It is ordinary data: nothing has run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SyntaxError {
    pub message: String,
    pub offset: u32,
}

/// Removes the types from a project file, and lowers the TypeScript that is not erasable.
/// `like_a_cell` lets it assign constants and declare a local name twice.
pub fn strip_types(source: &str, like_a_cell: bool) -> Result<Generated, SyntaxError> {
    with_swc(|| {
        let mut module = parse::module(source, parse::Dialect::File)?;
        if like_a_cell {
            cell::relax_module(&mut module, source);
        }
        let mut program = Program::Module(module);
        let needs = lower::Needs::of(&program);
        let marks = lower::resolve(&mut program);
        lower::typescript(&mut program, marks, needs);
        lower::finish(&mut program, marks, needs);
        Ok(emit::emit(&program))
    })
}

/// Gives swc its scope tables for one job, so that they do not grow with the session.
fn with_swc<T>(job: impl FnOnce() -> T) -> T {
    GLOBALS.set(&Globals::new(), job)
}
