//! Brings a session's global bindings up to date, before a cell.

use std::sync::Arc;
use std::time::Duration;

use super::live::Live;
use crate::globals::Catalog;
use crate::guest::FailureKind;
use crate::{Access, GlobalChoice, Limits, Options, Result};

/// An entry that hangs would otherwise cost each new session a cell's whole time limit.
const LOAD_TIME: Duration = Duration::from_secs(10);

/// The store, or why it cannot be read, and the choice from it.
pub type Basis = (std::result::Result<Arc<Catalog>, String>, GlobalChoice, Means);

/// The most time, access and tools that entries have had. One that failed is tried again when these grow.
type Means = (Duration, Access, usize);

impl Live {
    /// Each entry is loaded as a cell of its own, so that one that fails or runs away stops nothing else.
    pub(super) fn update_globals(&mut self, options: &Options, cancels: u64) -> Result<()> {
        let (choice, tools) = (&options.globals, options.tools.as_ref().map_or(0, |tools| tools.list().len()));
        let most = self.globals.as_ref().map_or((Duration::ZERO, Access::Isolated, 0), |known| known.2);
        let means =
            (self.limits.compute_time.min(LOAD_TIME).max(most.0), options.access.max(most.1), tools.max(most.2));
        let shared = self.cellar.0.clone();
        let catalog = if choice.is_off { Ok(shared.shelf.empty.clone()) } else { shared.shelf.read() };
        let catalog = catalog.map_err(|error| error.to_string());
        if self.globals.as_ref().is_some_and(|known| known.0 == catalog && known.1 == *choice && known.2 == means) {
            return Ok(());
        }
        let retries =
            self.globals.replace((catalog.clone(), choice.clone(), means)).is_none_or(|known| known.2 != means);
        let chosen = match catalog {
            Ok(catalog) => shared.shelf.choose(&catalog, choice),
            // What is loaded stays, with its state.
            Err(reason) => {
                self.warn(format!("warning: {reason}"));
                return Ok(());
            }
        };
        let ids = self
            .instance
            .call_trusted(|exports, store| exports.cellar_repl_bindings().call_choose(store, &chosen, retries))?;
        self.instance.commit()?;
        let limits = Limits {
            wall_time: self.limits.wall_time.min(6 * LOAD_TIME),
            compute_time: self.limits.compute_time.min(LOAD_TIME),
            ..self.limits
        };
        for id in ids {
            let host = self.instance.host_mut();
            host.handles.begin_cell();
            host.watchdog.watch_cell(limits, cancels);
            let first = self.instance.call(|exports, store| exports.cellar_repl_bindings().call_load(store, &id));
            match self.see_through(first, cancels)?.outcome {
                Ok(_) => {}
                // It was not the entry's fault, so the next cell tries again.
                Err(failure) if failure.kind == FailureKind::Abort => {
                    self.globals = None;
                    return self.instance.commit();
                }
                Err(failure) => self
                    .instance
                    .call_trusted(|exports, store| exports.cellar_repl_bindings().call_give_up(store, &id, &failure))?,
            }
            self.instance.commit()?;
        }
        Ok(())
    }
}
