//! The REPL: one JavaScript realm, the names that cells give it, and the life of a cell.
//!
//! [`Repl`] has one method for each export in the WIT, which holds their contracts. All I/O goes
//! through [`cellar_abi::host`].

mod api;
mod cell;
mod diagnostic;
mod explore;
mod globals;
mod graph;
mod handles;
mod hooks;
mod inspect;
mod jobs;
mod js;
mod json;
mod losses;
mod modules;
mod natives;
mod origin;
mod realm;
mod scope;
mod state;
mod surroundings;

use std::rc::Rc;

use boa_engine::{Context, JsValue};
pub use cell::unlimited as unlimited_cell;
use cellar_abi::run_code::{Cell, Event, Failure, Interruption, Step};
use cellar_abi::{Handle, bindings, snapshot};
pub use graph::snapshot::MAGIC as SNAPSHOT_MAGIC;
pub use modules::join_path;
pub use realm::set_bounds;

pub use crate::cell::describe_callback;
use crate::state::State;

pub struct Repl {
    context: Context,
    state: Rc<State>,
}

impl Repl {
    /// Makes the realm from the Node library's modules. It calls no import.
    pub fn new(library: Vec<(String, String)>) -> Result<Self, String> {
        let state = Rc::new(State::new(library));
        let context = realm::create(&state)?;
        Ok(Self { context, state })
    }

    pub fn attach(&mut self, live: &[Handle]) -> Vec<Handle> {
        self.state.surroundings.attach();
        self.state.handles.find_dead(live)
    }

    pub fn forget(&self, handle: Handle) {
        self.state.handles.release(handle);
    }

    pub fn start(&mut self, cell: Cell) -> Step {
        self.flush_warnings();
        cell::start(cell, &self.state, &mut self.context)
    }

    pub fn last_cell(&self) -> Option<(String, u64)> {
        self.state.cells.last()
    }

    pub fn remember(&self, source: String, call_number: Option<u64>) {
        self.state.cells.remember(source, call_number);
    }

    pub fn deliver(&mut self, event: Event) -> Step {
        handles::deliver(event, &self.state, &mut self.context);
        cell::advance(&self.state, &mut self.context)
    }

    pub fn stop(&mut self, interruption: &Interruption) -> Failure {
        cell::stop(interruption, &self.state, &mut self.context)
    }

    pub fn flush_warnings(&mut self) -> bool {
        losses::report(&self.state, &mut self.context) | self.state.jobs.report_rejections(&mut self.context)
    }

    pub fn before_exit(&mut self) {
        self.call_exit_hook("beforeExit", &[]);
        self.state.jobs.drain(&mut self.context);
    }

    pub fn exit(&mut self, failed: bool) -> i32 {
        let failed = failed || self.state.jobs.has_failed.get();
        self.call_exit_hook("exit", &[failed.into()])
            .and_then(|status| status.as_number())
            .map_or(1, |status| status as i32)
    }

    fn call_exit_hook(&mut self, name: &str, args: &[JsValue]) -> Option<JsValue> {
        let context = &mut self.context;
        let result = modules::call_builtin("internal/process/exit", name, args, context);
        result.map_err(|error| jobs::report_uncaught::<()>(Err(error), context)).ok()
    }

    pub fn bindings(&mut self) -> Vec<bindings::Binding> {
        scope::list(&self.state, &mut self.context)
    }

    pub fn explore(&mut self, name: &str, path: &[u64], offset: u64, limit: u32) -> Option<bindings::Page> {
        explore::page(name, path, offset, limit, &self.state, &mut self.context)
    }

    pub fn members(&mut self, path: &[String], prefix: &str) -> Vec<String> {
        explore::members(path, prefix, &self.state, &mut self.context)
    }

    pub fn choose_globals(&mut self, globals: Vec<bindings::Global>, retries: bool) -> Vec<String> {
        globals::choose(globals, retries, &self.state, &mut self.context)
    }

    pub fn load_global(&mut self, id: String) -> Step {
        globals::load(id, &self.state, &mut self.context)
    }

    pub fn give_up_global(&mut self, id: &str, failure: &Failure) {
        globals::give_up(id, failure, &self.state, &mut self.context);
    }

    pub fn save_snapshot(&mut self) -> snapshot::Saved {
        graph::save::save(&self.state, &mut self.context)
    }

    pub fn load_snapshot(&mut self, bytes: &[u8]) -> Result<Step, String> {
        graph::restore::load(bytes, &self.state, &mut self.context)
    }
}
