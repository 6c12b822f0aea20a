//! The REPL: one JavaScript realm, the names that cells give it, and the life of a cell.
//!
//! [`Repl`] has one method for each export in the WIT, which holds their contracts. All I/O goes
//! through [`cellar_abi::host`].

mod api;
mod cell;
mod diagnostic;
mod graph;
mod handles;
mod inspect;
mod jobs;
mod js;
mod json;
mod modules;
mod natives;
mod origin;
mod realm;
mod scope;
mod state;

use std::rc::Rc;

use boa_engine::Context;
use cellar_abi::run_code::{Cell, Event, Failure, Interruption, Step};
use cellar_abi::{Handle, bindings, snapshot};

pub use crate::cell::describe_callback;
use crate::state::State;
pub use realm::set_bounds;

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
        self.state.handles.take_dead(live)
    }

    pub fn start(&mut self, cell: Cell) -> Step {
        self.flush_warnings();
        cell::start(cell, &self.state, &mut self.context)
    }

    pub fn deliver(&mut self, event: Event) -> Step {
        handles::deliver(event, &self.state, &mut self.context);
        cell::advance(&self.state, &mut self.context)
    }

    pub fn stop(&mut self, interruption: &Interruption) -> Failure {
        cell::stop(interruption, &self.state, &mut self.context)
    }

    pub fn flush_warnings(&mut self) -> bool {
        handles::report_losses(&self.state, &mut self.context) | self.state.jobs.report_rejections(&mut self.context)
    }

    pub fn bindings(&mut self) -> Vec<bindings::Binding> {
        scope::list(&self.state, &mut self.context)
    }

    pub fn save_snapshot(&mut self) -> snapshot::Saved {
        graph::snapshot::save(&self.state, &mut self.context)
    }

    pub fn load_snapshot(&mut self, bytes: &[u8]) -> Result<Step, String> {
        graph::snapshot::load(bytes, &self.state, &mut self.context)
    }
}
