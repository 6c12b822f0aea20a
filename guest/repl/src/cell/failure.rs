//! Explains why a cell ended early, and what it left undone.

use boa_engine::builtins::error::Error;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::{Context, JsObject, JsValue};
use cellar_abi::run_code::{Effect, FailureKind, Interruption, StopReason};

use super::running::Running;
use crate::diagnostic::{Code, Diagnostic, describe_thrown, name_list};
use crate::state::State;
use crate::{inspect, js, origin, scope};

const MAX_CALLS: usize = 6;
const MAX_CAUSES: usize = 3;
const MAX_FIELDS: usize = 6;
/// Properties of errors that the diagnostic has already, or that say nothing.
const SHOWN_ELSEWHERE: [&str; 10] =
    ["cause", "errno", "errors", "message", "name", "operation", "output", "pid", "stack", "toolName"];

pub fn exception(thrown: &JsValue, running: &Running, state: &State, context: &mut Context) -> Diagnostic {
    let error = thrown.as_object();
    let frames = error.as_ref().and_then(|error| Some(error.downcast_ref::<Error>()?.frames())).unwrap_or_default();
    let innermost = frames.iter().enumerate().find_map(|(depth, frame)| Some((depth, running.offset_of(frame)?)));
    let offset = innermost.map(|(_, offset)| offset).or(running.failed_at.get());
    let mut message = describe_thrown(thrown, context);
    if error.as_ref().is_none_or(|error| !error.is::<Error>()) {
        message.insert_str(0, "Uncaught ");
    }
    let mut diagnostic = Diagnostic::new(Code::Exception, message, offset);
    if diagnostic.message.contains("WebAssembly") {
        diagnostic = diagnostic.with_help("only a real Node has WebAssembly: put bridge: before the package's name");
    }
    if state.api().is_tool_error(thrown) {
        diagnostic.phase = "tool-dispatch";
        let name = error.as_ref().and_then(|error| js::own_data(error, &js::key("toolName"))?.as_string());
        diagnostic.notes.extend(name.map(|name| ("tool", js::text(&name))));
    }

    diagnostic.notes.extend(error.iter().flat_map(|error| details(error, &diagnostic.message, context)));
    let cause = |error: &JsValue| js::own_data(&error.as_object()?, &js::key("cause"));
    let causes = std::iter::successors(cause(thrown), cause).take(MAX_CAUSES);
    diagnostic.notes.extend(causes.map(|cause| ("cause", js::shorten(&describe_thrown(&cause, context), 1000))));
    // The calls between the cell's line and the throw, if some of them are the user's.
    let calls = origin::calls(&frames[..innermost.map_or(frames.len(), |(depth, _)| depth)]);
    let mut calls: Vec<_> = calls.filter(|call| call.position.is_some()).map(|call| call.to_string()).collect();
    calls.dedup();
    diagnostic.notes.extend(calls.into_iter().take(MAX_CALLS).map(|call| ("stack", call)));
    diagnostic.notes.extend(unfinished(running, running.failed_at.get(), state, context));
    diagnostic
}

/// What an error carries besides its message, since no variable may hold it.
fn details(error: &JsObject, message: &str, context: &mut Context) -> Vec<(&'static str, String)> {
    let mut notes = Vec::new();
    if let Some(errors) = js::own_data(error, &js::key("errors")).and_then(JsValue::into_object) {
        let errors = (0..MAX_CAUSES).map_while(|index| js::own_data(&errors, &index.into())).filter(is_error);
        notes.extend(errors.map(|error| ("cause", js::shorten(&describe_thrown(&error, context), 1000))));
    }
    let keys = error.borrow().shape().keys();
    let mut fields = Vec::new();
    for key in keys.iter().filter(|key| error.is::<Error>() && !matches!(key, PropertyKey::Symbol(_))) {
        let property = error.borrow().properties().get(key).filter(PropertyDescriptor::expect_enumerable);
        let Some(value) =
            property.and_then(|found| found.value().cloned()).filter(|value| !value.is_null_or_undefined())
        else {
            continue;
        };
        let (name, is_told) =
            (key.to_string(), value.as_string().is_some_and(|text| message.contains(&js::text(&text))));
        if !is_told && !SHOWN_ELSEWHERE.contains(&&*name) && fields.len() < MAX_FIELDS {
            fields.push(format!("{name}: {}", js::shorten(&inspect::preview(&value, context), 200)));
        }
    }
    notes.extend((!fields.is_empty()).then(|| ("properties", fields.join(", "))));
    notes
}

fn is_error(value: &JsValue) -> bool {
    value.as_object().is_some_and(|object| object.is::<Error>())
}

/// Notes on the names that the cell would have set had it gone on from `offset`.
pub fn unfinished(
    running: &Running,
    offset: Option<u32>,
    state: &State,
    context: &mut Context,
) -> Vec<(&'static str, String)> {
    let (mut stale, mut missing) = (Vec::new(), Vec::new());
    for (name, end, before) in &running.assignments {
        let is_unchanged = state.scope.content(name, context).is_some_and(|now| scope::is_same(&now, before));
        if is_unchanged && offset.is_none_or(|offset| *end > offset) {
            stale.push(js::text(name));
        }
    }
    for (declaration, _) in running.declarations.iter().zip(&running.reached).filter(|(_, reached)| !reached.get()) {
        if offset.is_none_or(|offset| declaration.statement.end > offset as usize) {
            if state.scope.is_declared(&declaration.name) { &mut stale } else { &mut missing }
                .push(declaration.name.clone());
        }
    }
    let note = |label, mut names: Vec<String>, meaning: &str| {
        let mut seen = std::collections::HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        (!names.is_empty()).then(|| (label, format!("{} ({meaning})", name_list(&names))))
    };
    note("stale", stale, "still as before this cell")
        .into_iter()
        .chain(note("undeclared", missing, "not reached"))
        .collect()
}

fn reason(reason: &StopReason) -> (FailureKind, String, Option<&'static str>) {
    let split = Some("do less in one cell: variables carry over to the next");
    match reason {
        StopReason::WallTime(limit) => (FailureKind::Timeout, format!("timed out after {limit} ms"), split),
        StopReason::ComputeTime(limit) => {
            (FailureKind::Timeout, format!("timed out after computing for {limit} ms"), split)
        }
        StopReason::Cancelled => (FailureKind::Abort, "was cancelled".to_owned(), None),
        StopReason::Stalled => (
            FailureKind::Timeout,
            "awaits a promise that can never settle".to_owned(),
            Some("no timer or tool call is pending that could settle it"),
        ),
        StopReason::OutOfMemory(limit) => (
            FailureKind::WorkerExit,
            format!("ran out of memory (the limit is {limit} MiB)"),
            Some("work on less data at a time, and set large variables that are no longer needed to null"),
        ),
        StopReason::StackOverflow => (FailureKind::WorkerExit, "overflowed the engine's stack".to_owned(), None),
        StopReason::Trap(message) => (FailureKind::WorkerExit, format!("crashed the engine: {message}"), None),
    }
}

fn effects(interruption: &Interruption) -> Option<String> {
    let describe = |(effect, count): &(Effect, u32)| {
        let what = match effect {
            Effect::ToolCall(name) => format!("called tool {name}"),
            Effect::FileChange(path) => format!("changed {}", js::shorten(path, 300)),
            Effect::Command(line) => format!("ran `{}`", js::shorten(line, 300)),
            Effect::Bridge => return "ran code in Node".to_owned(),
        };
        if *count > 1 { format!("{what} ({count} times)") } else { what }
    };
    let unlisted = (interruption.unlisted_effects > 0).then(|| format!("and {} more", interruption.unlisted_effects));
    let all: Vec<_> = interruption.effects.iter().map(describe).chain(unlisted).collect();
    (!all.is_empty()).then(|| format!("{} (not undone)", all.join(", ")))
}

pub fn interruption(interruption: &Interruption) -> Diagnostic {
    let (kind, what, help) = reason(&interruption.reason);
    let mut diagnostic = Diagnostic { kind, ..Diagnostic::new(Code::Stopped, format!("the cell {what}"), None) };
    diagnostic.notes.extend(effects(interruption).map(|effects| ("effects", effects)));
    diagnostic.help = help.map(str::to_owned);
    diagnostic
}

pub fn describe_callback(interruption: &Interruption) -> String {
    let effects = effects(interruption).map_or_else(String::new, |effects| format!("\neffects: {effects}"));
    let what = reason(&interruption.reason).1;
    format!("warning[PTC-X002]: a callback between cells {what}, and will not run again\nstate: rolled-back{effects}")
}

pub fn repetition_warning(diagnostic: &Diagnostic) -> String {
    let (code, advice) = if diagnostic.code == Code::NameConflict || diagnostic.message.starts_with("ReferenceError") {
        ("PTC-W001", "`await repl.bindings()` lists the names that exist")
    } else {
        ("PTC-W002", "look at the values involved, or try another way")
    };
    format!("\nwarning[{code}]: this is the same failure for the third time in a row: {advice}")
}
