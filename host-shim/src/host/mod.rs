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
pub use self::output::cut_middle;
pub use self::watchdog::Watchdog;
use crate::guest::imports;
use crate::session::Inbox;
use crate::{Cellar, Limits, Options};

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
    pub output: output::Output,
    pub effects: effects::Effects,
    pub checkpoints: Checkpoints,
    /// Why the guest said it would trap.
    pub last_words: Option<String>,
    /// Set only while a cell runs.
    pub cell: Option<Options>,
    cellar: Cellar,
    policy: Policy,
    memory_limit_mb: u32,
    command_line: Vec<String>,
    scratch: PathBuf,
    inbox: Arc<Inbox>,
}

impl Host {
    pub fn new(cellar: Cellar, inbox: Arc<Inbox>, scratch: PathBuf) -> Self {
        Self {
            wasi: Wasi::default(),
            watchdog: Watchdog::new(inbox.clone()),
            handles: handles::Handles::new(),
            output: output::Output::default(),
            effects: effects::Effects::default(),
            checkpoints: Checkpoints::default(),
            last_words: None,
            cell: None,
            policy: Policy::new(cellar.0.store.home()),
            cellar,
            memory_limit_mb: Limits::default().memory_mb,
            command_line: Vec::new(),
            scratch,
            inbox,
        }
    }

    /// Applies a cell's options. `cwd` is a real path.
    pub fn configure(&mut self, options: &Options, cwd: PathBuf) {
        // A child keeps the freedom that it started with.
        if options.access < self.policy.access() {
            self.handles.end_channels(|channel| channel.access > options.access);
        }
        self.policy.set(options.access, cwd);
        self.output.configure(options.limits.output_bytes, options.printer.clone());
        self.command_line.clone_from(&options.command_line);
        self.memory_limit_mb = options.limits.memory_mb;
    }

    pub fn memory_limit_mb(&self) -> u32 {
        self.memory_limit_mb
    }
}

impl imports::types::Host for Host {}
