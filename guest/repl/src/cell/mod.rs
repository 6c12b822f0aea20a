//! A cell's life: compile, check, run, and give a result.

mod failure;
mod preflight;
mod running;

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::Internals;
use boa_engine::{Context, JsObject, JsValue};
use cellar_abi::run_code::{
    BindingUpdates, Cell, CellState, Failure, Interruption, Outcome, Presentation, Step, Value, ValueLimits,
};

pub use self::failure::describe_callback;
use self::running::Running;
pub use self::running::Then;
use crate::diagnostic::{Code, Diagnostic, describe_thrown};
use crate::json::{self, Refusal};
use crate::state::State;
use crate::{api, inspect, js, modules};

/// Takes the outcome of a cell in place of the host.
type Sequel = Box<dyn FnOnce(Outcome, &Rc<State>, &mut Context) -> Step>;

#[derive(Default)]
pub struct Cells {
    running: RefCell<Option<Rc<Running>>>,
    sequel: std::cell::Cell<Option<Sequel>>,
    count: std::cell::Cell<u64>,
    /// The source and call number of the cell that an edit applies to.
    last: RefCell<Option<(String, u64)>>,
    /// The last failure's message, and how many cells in a row have had it.
    streak: RefCell<(String, u32)>,
    has_printed: std::cell::Cell<bool>,
}

impl Cells {
    pub fn is_running(&self) -> bool {
        self.running.borrow().is_some()
    }

    /// Whether this is the promise of the running cell itself.
    pub fn is_own(&self, promise: &JsObject) -> bool {
        self.running.borrow().as_ref().is_some_and(|running| running.promise() == Some(promise))
    }

    /// For the cell that is waiting. If the host stops it, `sequel` is dropped.
    pub fn follow_with(&self, sequel: Sequel) {
        self.sequel.set(Some(sequel));
    }

    pub fn last(&self) -> Option<(String, u64)> {
        self.last.borrow().clone()
    }

    /// Gives the cell's call number.
    pub fn remember(&self, source: String, call_number: Option<u64>) -> u64 {
        let number = call_number.unwrap_or(self.last.take().map_or(0, |(_, last)| last.saturating_add(1)));
        self.last.replace(Some((source, number)));
        number
    }

    /// Failures so far were not the user's, or are mended.
    pub fn forget_failures(&self) {
        self.streak.take();
    }

    pub fn note_output(&self) {
        self.has_printed.set(true);
    }

    /// Called for each rejection that has no handler, as the cell's own has none.
    pub fn note_rejection(&self, promise: &JsObject, context: &Context) {
        if let Some(running) = &*self.running.borrow() {
            running.note_rejection(promise, context);
        }
    }

    fn fail(&self, diagnostic: Diagnostic, source: &str) -> Failure {
        let mut streak = self.streak.borrow_mut();
        *streak = (diagnostic.message.clone(), if streak.0 == diagnostic.message { streak.1 + 1 } else { 1 });
        let warning = (streak.1 == 3).then(|| failure::repetition_warning(&diagnostic));
        let mut failure = diagnostic.render(source);
        failure.message.extend(warning);
        failure
    }
}

pub fn start(cell: Cell, state: &Rc<State>, context: &mut Context) -> Step {
    state.cells.count.set(state.cells.count.get() + 1);
    let call_number = Some(state.cells.remember(cell.source.clone(), cell.call_number));
    start_then(Cell { call_number, ..cell }, None, state, context)
}

/// A cell with no limits on its result, such as one that Cellar writes itself.
pub fn unlimited(source: String) -> Cell {
    Cell {
        source,
        file: None,
        call_number: None,
        is_edit: false,
        binding_updates: BindingUpdates::Stateful,
        value_limits: json::Budget::UNLIMITED,
        presentation: Presentation::Whole,
    }
}

/// Like [`start`], with something to do once the cell has succeeded. It is not counted as a cell of its own.
pub fn start_then(cell: Cell, then: Option<Then>, state: &Rc<State>, context: &mut Context) -> Step {
    state.globals.note_wake(None);
    let cells = &state.cells;
    cells.has_printed.set(false);
    state.surroundings.refresh();
    state.modules.begin_cell(cell.file.clone());
    cell.file.iter().for_each(|file| modules::make_main(file, state, context));
    api::refresh_tools(state, context);
    let running = match preflight::prepare(cell, cells.count.get(), state, context) {
        Ok(prepared) => Rc::new(Running::new(prepared, then, state, context)),
        Err(refusal) => return Step::Done(Err(cells.fail(refusal.diagnostic, &refusal.source))),
    };
    cells.running.replace(Some(running.clone()));
    running.begin(state, context);
    advance(state, context)
}

/// Runs the queued jobs, and ends the cell if nothing is left of it.
pub fn advance(state: &Rc<State>, context: &mut Context) -> Step {
    state.jobs.drain(context);
    let Some(running) = state.cells.running.borrow().clone() else { return Step::Waiting };
    let settled = match running.promise().map(|promise| promise.internals()) {
        // Tool calls that were started are awaited, even after a failure.
        _ if state.handles.has_open_calls() => return Step::Waiting,
        Some(Internals::Promise(PromiseState::Fulfilled(value))) => Ok(value),
        Some(Internals::Promise(PromiseState::Rejected(thrown))) => Err(thrown),
        _ => return Step::Waiting,
    };
    state.cells.running.take();
    running.finish(state, context);
    let outcome = match settled.and_then(|value| running.then(context).map(|()| value)) {
        Ok(value) if running.is_no_result(&value, state.cells.has_printed.get(), context) => Ok(Value::None),
        Ok(value) => present(&value, &running.limits, running.presentation, context),
        Err(thrown) => Err(failure::exception(&thrown, &running, state, context)),
    };
    // Showing a value can run its custom inspect function, which can queue more.
    state.jobs.drain(context);
    if outcome.is_ok() {
        state.cells.forget_failures();
    }
    let outcome = outcome.map_err(|diagnostic| state.cells.fail(diagnostic, running.source()));
    match state.cells.sequel.take() {
        Some(sequel) => sequel(outcome, state, context),
        None => Step::Done(outcome),
    }
}

pub fn stop(interruption: &Interruption, state: &Rc<State>, context: &mut Context) -> Failure {
    let mut diagnostic = failure::interruption(interruption);
    let Some(running) = state.cells.running.take() else {
        diagnostic.state = CellState::RolledBack;
        return state.cells.fail(diagnostic, "");
    };
    running.abandon();
    state.cells.sequel.take();
    running.finish(state, context);
    diagnostic.notes.extend(failure::unfinished(&running, None, state, context));
    state.cells.fail(diagnostic, running.source())
}

fn present(
    value: &JsValue,
    limits: &ValueLimits,
    form: Presentation,
    context: &mut Context,
) -> Result<Value, Diagnostic> {
    let shown = match form {
        Presentation::Terminal(colors) => {
            inspect::inspect(value, inspect::Options { colors, ..inspect::Options::default() }, context).map(Ok)
        }
        Presentation::Whole => match json::write(value, json::Purpose::Result(limits), context) {
            Ok(json) => return Ok(Value::Json(json)),
            Err(Refusal::OverLimit(what)) => Ok(Err(what)),
            Err(Refusal::NotJson { .. }) => inspect::whole(value, limits, context),
        },
    };
    match shown {
        Ok(Ok(text)) => Ok(Value::Text(text)),
        Ok(Err(what)) => Err(Diagnostic::new(Code::Output, format!("the result has too many {what}"), None)
            .with_help("the cell ran, and its variables are usable: return a part of the value, or a summary")),
        Err(error) => {
            let reason = describe_thrown(&js::thrown(error, context), context);
            Err(Diagnostic::new(Code::Output, format!("showing the result failed: {reason}"), None))
        }
    }
}
