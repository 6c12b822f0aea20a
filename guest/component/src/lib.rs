//! The REPL as a WebAssembly component: the exports, and what a bare module needs to run.

#![cfg(target_arch = "wasm32")]

mod allocator;
mod command;

use std::cell::RefCell;

use cellar_abi::run_code::{Cell, Event, Failure, Interruption, Step};
use cellar_abi::{Handle, bindings, edit, generated, host, run_code, snapshot};
use cellar_repl::Repl;

/// The stack of .cargo/config.toml, less room to report that it has run out.
const USABLE_STACK: usize = 30 << 20;

thread_local! {
    static REPL: RefCell<Option<Repl>> = const { RefCell::new(None) };
}

fn with_repl<T>(call: impl FnOnce(&mut Repl) -> T) -> T {
    REPL.with_borrow_mut(|repl| call(repl.as_mut().expect("the component was initialised when it was built")))
}

struct Component;

impl generated::Guest for Component {
    fn initialize(library: Vec<(String, String)>) -> Result<(), String> {
        cellar_repl::set_bounds(USABLE_STACK, allocator::bytes_in_use());
        REPL.set(Some(Repl::new(library)?));
        std::panic::set_hook(Box::new(|panic| host().last_words(panic.payload_as_str().unwrap_or("a panic"))));
        Ok(())
    }
}

impl run_code::Guest for Component {
    fn attach(live: Vec<Handle>) -> Vec<Handle> {
        with_repl(|repl| repl.attach(&live))
    }

    fn start(cell: Cell) -> Step {
        with_repl(|repl| repl.start(cell))
    }

    fn last_cell() -> Option<(String, u64)> {
        with_repl(|repl| repl.last_cell())
    }

    fn remember(source: String, call_number: Option<u64>) {
        with_repl(|repl| repl.remember(source, call_number));
    }

    fn forget(handle: u64) {
        with_repl(|repl| repl.forget(handle));
    }

    fn deliver(event: Event) -> Step {
        with_repl(|repl| repl.deliver(event))
    }

    fn stop(interruption: Interruption) -> Failure {
        with_repl(|repl| repl.stop(&interruption))
    }

    fn describe_callback(interruption: Interruption) -> String {
        cellar_repl::describe_callback(&interruption)
    }

    fn flush_warnings() -> bool {
        with_repl(Repl::flush_warnings)
    }

    fn before_exit() {
        with_repl(Repl::before_exit);
    }

    fn exit(failed: bool) -> i32 {
        with_repl(|repl| repl.exit(failed))
    }
}

impl bindings::Guest for Component {
    fn list() -> Vec<bindings::Binding> {
        with_repl(Repl::bindings)
    }

    fn explore(name: String, path: Vec<u64>, offset: u64, limit: u32) -> Option<bindings::Page> {
        with_repl(|repl| repl.explore(&name, &path, offset, limit))
    }

    fn members(path: Vec<String>, prefix: String) -> Vec<String> {
        with_repl(|repl| repl.members(&path, &prefix))
    }

    fn review(globals: Vec<bindings::Global>) -> Vec<bindings::Report> {
        cellar_globals::review(&globals)
    }

    fn describe(globals: Vec<bindings::Global>) -> bindings::Description {
        cellar_globals::describe(globals)
    }

    fn choose(globals: Vec<bindings::Global>, retries: bool) -> Vec<String> {
        with_repl(|repl| repl.choose_globals(globals, retries))
    }

    fn load(id: String) -> Step {
        with_repl(|repl| repl.load_global(id))
    }

    fn give_up(id: String, failure: Failure) {
        with_repl(|repl| repl.give_up_global(&id, &failure));
    }
}

impl edit::Guest for Component {
    fn edit_cell(source: String, edits: edit::CellEdits) -> Result<String, String> {
        cellar_edit::edit_cell(&source, &edits)
    }

    fn is_unfinished(source: String) -> bool {
        cellar_edit::is_unfinished(&source)
    }

    fn continues(source: String, line: String) -> bool {
        cellar_edit::continues(&source, &line)
    }

    fn tokens(source: String) -> Vec<edit::Token> {
        cellar_edit::tokens(&source)
    }

    fn kind_of(path: String) -> String {
        cellar_edit::Kind::of(&path).name().to_owned()
    }

    fn validate(path: String, content: String, before: Option<String>) -> edit::Verdict {
        cellar_edit::validate(&path, &content, before.as_deref())
    }

    fn patch(content: String, find: String, replace: String, all: bool) -> Result<edit::Patched, String> {
        cellar_edit::patch(&content, &find, &replace, all)
    }
}

impl snapshot::Guest for Component {
    fn save() -> snapshot::Saved {
        with_repl(Repl::save_snapshot)
    }

    fn load(bytes: Vec<u8>) -> Result<Step, String> {
        with_repl(|repl| repl.load_snapshot(&bytes))
    }
}

generated::export!(Component);

/// The source of entropy for Boa's dependencies.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(destination: *mut u8, len: usize) -> Result<(), getrandom::Error> {
    let bytes = host().random_bytes(len as u64);
    // SAFETY: getrandom passes room for `len` bytes.
    unsafe { destination.copy_from_nonoverlapping(bytes[..len].as_ptr(), len) };
    Ok(())
}
