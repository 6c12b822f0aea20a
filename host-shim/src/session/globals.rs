//! Brings a session's global bindings up to date, before a cell.

use std::sync::Arc;
use std::time::Duration;

use super::live::Live;
use crate::globals::Catalog;
use crate::guest::FailureKind;
use crate::{Access, GlobalChoice, Limits, Options, Result};

/// An entry that hangs would otherwise cost each new session a cell's whole time limit.
const LOAD_TIME: Duration = Duration::from_secs(10);

/// What a heap's global bindings were chosen from.
pub struct Basis {
    /// The store, or why it cannot be read.
    catalog: std::result::Result<Arc<Catalog>, String>,
    choice: GlobalChoice,
    means: Means,
}

/// The most that entries have had to load with. One that failed is tried again when this grows.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Means {
    time: Duration,
    access: Access,
    tools: usize,
}

impl Means {
    fn of(options: &Options) -> Self {
        let tools = options.tools.as_ref().map_or(0, |tools| tools.list().len());
        Self { time: options.limits.compute_time.min(LOAD_TIME), access: options.access, tools }
    }

    fn or_more(self, other: Self) -> Self {
        Self {
            time: self.time.max(other.time),
            access: self.access.max(other.access),
            tools: self.tools.max(other.tools),
        }
    }
}

impl Live {
    /// Each entry is loaded as a cell of its own, so that one that fails or runs away stops nothing else.
    pub(super) fn update_globals(&mut self, options: &Options, cancels: u64) -> Result<()> {
        let choice = &options.globals;
        let means = self.globals.iter().map(|known| known.means).fold(Means::of(options), Means::or_more);
        let shared = self.cellar.0.clone();
        let catalog = if choice.is_off { Ok(shared.shelf.empty.clone()) } else { shared.shelf.read() };
        let catalog = catalog.map_err(|error| error.to_string());
        if self
            .globals
            .as_ref()
            .is_some_and(|known| known.catalog == catalog && known.choice == *choice && known.means == means)
        {
            return Ok(());
        }
        let retries = self
            .globals
            .replace(Basis { catalog: catalog.clone(), choice: choice.clone(), means })
            .is_none_or(|known| known.means != means);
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
