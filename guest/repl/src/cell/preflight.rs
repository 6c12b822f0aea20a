//! Everything that can refuse a cell before any of it has run.

use std::rc::Rc;

use boa_engine::{Context, JsObject, JsResult, Script, Source};
use cellar_abi::run_code::{BindingUpdates, Cell, Presentation, ValueLimits};
use cellar_syntax::cell::{self, Declaration, Import, Uses};
use cellar_syntax::{Lines, Repair, SyntaxError, suggest_repair};

use crate::api::RESERVED_NAMES;
use crate::diagnostic::{Code, Diagnostic, warn};
use crate::modules;
use crate::origin::{Compiled, Origin, split_syntax_error};
use crate::scope::Made;
use crate::state::State;

/// A cell shorter than this is cheaper to send again than to edit.
const SHORT_CELL_BYTES: usize = 600;

pub struct Prepared {
    /// See [`cellar_syntax::cell`] for its arguments.
    pub function: JsObject,
    pub origin: Rc<Origin>,
    pub declarations: Vec<Declaration>,
    pub imports: Vec<Import>,
    pub uses: Uses,
    pub protected: bool,
    pub limits: ValueLimits,
    pub presentation: Presentation,
}

pub struct Refusal {
    pub diagnostic: Diagnostic,
    pub source: String,
}

pub fn prepare(cell: Cell, number: u64, state: &State, context: &mut Context) -> Result<Prepared, Box<Refusal>> {
    let Cell { source, file, call_number, is_edit, binding_updates, value_limits, presentation } = cell;
    let protected = binding_updates == BindingUpdates::Protected;
    let strict = file.as_deref().is_some_and(|file| state.modules.is_es_module(file, context));
    let is_declared = &|name: &str| state.scope.is_declared(name);
    let checked = refuse_fence(&source)
        .and_then(|()| cell::compile(&source, cell::Options { stateful: !protected, strict, is_edit, is_declared }))
        .map_err(|error| match presentation {
            Presentation::Whole => syntax_error(&error, &source, call_number),
            // The help is about tools that only a model has.
            Presentation::Terminal(_) => Diagnostic::new(Code::Syntax, error.message, Some(error.offset)),
        })
        .and_then(|compiled| check(&compiled, &source, protected, state).map_or(Ok(compiled), Err));
    let cell::Cell { generated, declarations, imports, uses } = match checked {
        Ok(compiled) => compiled,
        Err(diagnostic) => return Err(Box::new(Refusal { diagnostic, source })),
    };
    uses.early.iter().for_each(|&index| warn_if_changed(&declarations[index], &source, state, context));
    let origin = Rc::new(Origin {
        name: file.clone().unwrap_or_else(|| format!("cell-{number}")),
        compiled: Some(Compiled::new(source, generated.map)),
        scope: Some(state.scope.clone()),
        ..Origin::default()
    });
    match load(&generated.code, file.as_deref(), &origin, context) {
        Ok(Some(function)) => Ok(Prepared {
            function,
            origin,
            declarations,
            imports,
            uses,
            protected,
            limits: value_limits,
            presentation,
        }),
        failed => {
            let message =
                failed.err().and_then(|error| Some(error.as_native()?.message().to_owned())).unwrap_or_default();
            let (message, place) = split_syntax_error(&message);
            let offset = place.and_then(|(line, column)| origin.offset(line, column));
            let source = origin.compiled.as_ref().map_or_else(String::new, |compiled| compiled.source.clone());
            Err(Box::new(Refusal { diagnostic: Diagnostic::new(Code::Syntax, message, offset), source }))
        }
    }
}

/// It would parse, as a call of an empty template.
fn refuse_fence(source: &str) -> Result<(), SyntaxError> {
    let code = source.trim_start();
    let message = "a cell is plain code: remove the Markdown fence around it".to_owned();
    if code.starts_with("```") {
        Err(SyntaxError { message, offset: (source.len() - code.len()) as u32 })
    } else {
        Ok(())
    }
}

/// A function that replaces another is not hoisted, which surprises whoever corrects one below its use.
fn warn_if_changed(function: &Declaration, source: &str, state: &State, context: &mut Context) {
    let name = &function.name;
    let old = state.scope.binding(name);
    let is_same = |made: &Made| matches!(made, Made::Source(old) if **old == source[function.statement.clone()]);
    if !old.as_ref().and_then(|old| old.current_recipe(context)).is_some_and(is_same) {
        warn(&format!("code that runs above the new declaration of {name} gets the earlier one"));
    }
}

/// The engine finds the early errors that swc leaves, such as a bad regular expression.
fn load(code: &str, file: Option<&str>, origin: &Rc<Origin>, context: &mut Context) -> JsResult<Option<JsObject>> {
    let source = Source::from_reader(code.as_bytes(), file.map(AsRef::as_ref));
    Ok(Script::parse_with_origin(source, None, Some(origin.clone()), context)?.evaluate(context)?.as_callable())
}

fn syntax_error(error: &SyntaxError, source: &str, call_number: Option<u64>) -> Diagnostic {
    let help = match suggest_repair(source, error) {
        Some(Repair::Close { suffix, closers }) => {
            let mut edit =
                serde_json::json!({ "edits": [{ "old_string": suffix, "new_string": format!("{suffix}{closers}") }] });
            if let Some(number) = call_number {
                edit["expected_target_call_seq"] = number.into();
            }
            format!("adding {} at the end makes the cell valid: edit_run_code({edit})", closers.trim_start())
        }
        Some(Repair::EscapePlaceholder) => {
            "in a template literal, ${ starts JavaScript; to keep it as text, as for a shell, write \\${".to_owned()
        }
        None if source.len() < SHORT_CELL_BYTES => "nothing ran: send the corrected cell".to_owned(),
        None => "nothing ran: correct the cell with edit_run_code instead of sending it all again".to_owned(),
    };
    Diagnostic::new(Code::Syntax, &*error.message, Some(error.offset)).with_help(help)
}

fn check(compiled: &cell::Cell, source: &str, protected: bool, state: &State) -> Option<Diagnostic> {
    let imports = compiled.imports.iter().map(|import| (&import.specifier, import.offset));
    let mut requests = imports.chain(compiled.uses.requests.iter().map(|(specifier, offset)| (specifier, *offset)));
    if let Some((reason, offset)) =
        requests.find_map(|(specifier, offset)| Some((modules::refusal(specifier)?, offset)))
    {
        return Some(Diagnostic::new(Code::RefusedModule, reason, Some(offset)));
    }

    let conflict = |declaration: &Declaration| match &*declaration.name {
        name if RESERVED_NAMES.contains(&name) => Some("is reserved"),
        name if protected && state.scope.is_declared(name) => Some("is already declared, and bindings are protected"),
        _ => None,
    };
    let mut conflicts: Vec<_> =
        compiled.declarations.iter().filter_map(|d| Some((d.offset, &d.name, conflict(d)?))).collect();
    conflicts.sort();
    let &(first, ..) = conflicts.first()?;
    let lines = Lines::of(source);
    let describe = |&(offset, name, reason): &(u32, &String, &str)| {
        let at = lines.position(source, offset);
        format!("'{name}' ({}:{}) {reason}", at.line, at.column)
    };
    let message = conflicts.iter().map(describe).collect::<Vec<_>>().join("; ");
    Some(Diagnostic::new(Code::NameConflict, message, Some(first)).with_help("nothing ran: choose another name"))
}
