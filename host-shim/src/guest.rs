//! The component's types, and an instance of it.

use wasmtime::Store;
use wasmtime::component::{Component, HasSelf, Linker};
use wasmtime_wasi::clocks::{WasiClocks, WasiClocksCtxView};
use wasmtime_wasi::p2::bindings::sync::{clocks, random};
use wasmtime_wasi::random::WasiRandom;

use crate::host::Host;

mod generated {
    wasmtime::component::bindgen!({ path: "../wit", world: "session" });
}

pub use generated::cellar::repl as imports;
pub use generated::cellar::repl::output::Channel;
pub use generated::cellar::repl::types::{Handle, OsError};
pub use generated::exports::cellar::repl::bindings::{self as globals, Binding, BindingKind, Child, Page, Summary};
pub use generated::exports::cellar::repl::edit::{CellEdits, Fault, LiteralEdit, RegexEdit, Token, TokenKind, Verdict};
pub use generated::exports::cellar::repl::run_code::*;
pub use generated::exports::cellar::repl::snapshot::{Omission, Saved as Snapshot};

pub type Exports = generated::Session;
pub type Prepared = generated::SessionPre<Host>;

/// Links a component with everything that any released version imports.
pub fn prepare(component: &Component) -> wasmtime::Result<Prepared> {
    fn clocks(host: &mut Host) -> WasiClocksCtxView<'_> {
        WasiClocksCtxView { ctx: &mut host.wasi.clocks, table: &mut host.wasi.table }
    }

    let mut linker = Linker::new(component.engine());
    clocks::monotonic_clock::add_to_linker::<_, WasiClocks>(&mut linker, clocks)?;
    clocks::wall_clock::add_to_linker::<_, WasiClocks>(&mut linker, clocks)?;
    random::random::add_to_linker::<_, WasiRandom>(&mut linker, |host| &mut host.wasi.random)?;
    macro_rules! link {
        ($($interface:ident),*) => {
            $(imports::$interface::add_to_linker::<_, HasSelf<Host>>(&mut linker, |host| host)?;)*
        };
    }
    link!(channels, checkpoints, files, handles, hashing, http, output, processes, system, timers, tools);
    Prepared::new(linker.instantiate_pre(component)?)
}

pub fn new_store(prepared: &Prepared, host: Host) -> Store<Host> {
    let mut store = Store::new(prepared.engine(), host);
    store.set_hostcall_fuel(usize::MAX);
    store
}

impl BindingKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            Self::Function => "function",
            Self::Class => "class",
            Self::Import => "import",
        }
    }
}

impl Snapshot {
    /// What the bytes of every version begin with.
    pub const MAGIC: &[u8] = b"CELLARSNAP";
}
