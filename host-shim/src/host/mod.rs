//! Everything that the component imports, and the state behind it.

mod access;
mod channels;
mod checkpoints;
mod confine;
mod effects;
mod files;
mod handles;
mod hashing;
mod http;
mod os_error;
mod output;
mod platform;
mod processes;
mod system;
mod tools;
mod watchdog;

use std::path::PathBuf;
use std::sync::Arc;

use wasmtime::component::ResourceTable;
use wasmtime_wasi::clocks::WasiClocksCtx;
use wasmtime_wasi::random::WasiRandomCtx;

pub use self::access::Policy;
pub use self::checkpoints::{Checkpoints, Restore};
pub use self::output::{Output, cut_middle};
pub use self::watchdog::Watchdog;
use crate::guest::{Handle, imports};
use crate::session::Inbox;
use crate::store::TempFolder;
use crate::{Access, Cellar, Limits, Options};

/// All that 32-bit addresses reach.
const MAX_MEMORY_MB: u32 = 4096;

#[derive(Default)]
pub struct Wasi {
    pub clocks: WasiClocksCtx,
    pub random: WasiRandomCtx,
    pub table: ResourceTable,
}

/// A session's side of the world. It outlives the instances that a rollback discards.
pub struct Host {
    pub wasi: Wasi,
    pub watchdog: Watchdog,
    pub handles: handles::Handles,
    pub output: Output,
    pub effects: effects::Effects,
    pub checkpoints: Checkpoints,
    /// Why the guest said it would trap.
    pub last_words: Option<String>,
    /// Set only while a cell runs.
    pub cell: Option<Options>,
    pub temp_folder: TempFolder,
    cellar: Cellar,
    policy: Policy,
    memory_limit_mb: u32,
    command_line: Option<Vec<String>>,
    exit: Option<fn(i32) -> !>,
    inbox: Arc<Inbox>,
}

impl Host {
    pub fn new(cellar: Cellar, inbox: Arc<Inbox>, temp_folder: TempFolder) -> Self {
        Self {
            wasi: Wasi::default(),
            watchdog: Watchdog::new(inbox.clone()),
            handles: handles::Handles::new(),
            output: Output::default(),
            effects: effects::Effects::default(),
            checkpoints: Checkpoints::default(),
            last_words: None,
            cell: None,
            policy: Policy::new(cellar.0.store.home()),
            cellar,
            memory_limit_mb: Limits::default().memory_mb,
            command_line: None,
            exit: None,
            temp_folder,
            inbox,
        }
    }

    /// Applies a cell's options. `cwd` is a real path. Gives the handles that this has ended.
    pub fn configure(&mut self, options: &Options, cwd: PathBuf) -> Vec<Handle> {
        let mut ended = self.restrict(options.access);
        ended.extend(self.handles.end_channels(|channel| channel.is_too_confined(options.access, &cwd)));
        self.policy.set(options.access, cwd);
        self.output.configure(options.limits.output_bytes, options.printer.clone());
        self.command_line.clone_from(&options.command_line);
        self.exit = options.exit;
        self.memory_limit_mb = options.limits.memory_mb.min(MAX_MEMORY_MB);
        ended
    }

    /// Narrows the access mode. Gives the handles that this has ended.
    pub fn restrict(&mut self, access: Access) -> Vec<Handle> {
        if access >= self.policy.access() {
            return Vec::new();
        }
        self.policy.set(access, self.policy.workspace().to_owned());
        self.cell.iter_mut().for_each(|options| options.access = access);
        self.handles.nested_sessions().for_each(|nested| nested.restrict(access).then(drop));
        // A child keeps the freedom that it started with.
        self.handles.end_channels(|channel| channel.access > access)
    }

    pub fn memory_limit_mb(&self) -> u32 {
        self.memory_limit_mb
    }
}

impl imports::types::Host for Host {}
