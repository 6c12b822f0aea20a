//! Everything that a session holds beside Boa's context.

use std::cell::OnceCell;
use std::rc::Rc;

use boa_engine::Context;

use crate::api::Api;
use crate::cell::Cells;
use crate::globals::Globals;
use crate::handles::Handles;
use crate::jobs::Jobs;
use crate::modules::Modules;
use crate::scope::Scope;
use crate::surroundings::Surroundings;

/// Native functions reach this through the context. No borrow of a part may be held while
/// JavaScript runs.
pub struct State {
    pub api: OnceCell<Api>,
    pub cells: Cells,
    pub globals: Globals,
    pub handles: Handles,
    pub jobs: Rc<Jobs>,
    pub modules: Modules,
    pub scope: Rc<Scope>,
    pub surroundings: Surroundings,
}

impl State {
    pub fn new(library: Vec<(String, String)>) -> Self {
        Self {
            api: OnceCell::new(),
            cells: Cells::default(),
            globals: Globals::default(),
            handles: Handles::default(),
            jobs: Rc::default(),
            modules: Modules::new(library),
            scope: Rc::default(),
            surroundings: Surroundings::default(),
        }
    }

    pub fn of(context: &Context) -> Rc<Self> {
        context.get_data::<Rc<Self>>().expect("the realm holds its state").clone()
    }

    pub fn api(&self) -> &Api {
        self.api.get().expect("the realm has its API")
    }
}
