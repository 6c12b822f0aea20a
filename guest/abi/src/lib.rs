//! The WIT contract as Rust types, and its imports as a trait.
//!
//! In the component, [`host`] calls the real imports, unless it runs as a WASI command. Built natively, it calls what a test has
//! installed, so the REPL can be tested without a WebAssembly build.

#[allow(clippy::undocumented_unsafe_blocks, reason = "generated")]
pub mod generated {
    wit_bindgen::generate!({
        path: "../../wit",
        world: "session",
        generate_all,
        pub_export_macro: true,
        default_bindings_module: "cellar_abi::generated",
    });
}

pub use generated::cellar::repl::channels::Message;
pub use generated::cellar::repl::files::{Entry, Metadata, OpenFlags, Target};
pub use generated::cellar::repl::hashing::Algorithm;
pub use generated::cellar::repl::http::Request;
pub use generated::cellar::repl::output::Channel;
pub use generated::cellar::repl::processes::{Command, Stdio};
pub use generated::cellar::repl::system::{Machine, Platform};
pub use generated::cellar::repl::tools::Tool;
pub use generated::cellar::repl::types::{Handle, OsError};
pub use generated::exports::cellar::repl::{bindings, edit, run_code, snapshot};
pub use generated::wasi::clocks::wall_clock::Datetime;

macro_rules! imports {
    ($($($interface:ident)::+ {
        $(fn $name:ident $(= $import:ident)? ($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*
    })*) => {
        /// One method for each import; the WIT has their contracts. A test's host implements those
        /// that it needs.
        #[allow(unused_variables)]
        pub trait Host {
            $($(fn $name(&self, $($arg: $type),*) $(-> $result)? {
                panic!(concat!("this host has no `", stringify!($name), "`"))
            })*)*
        }

        #[cfg(target_arch = "wasm32")]
        mod component {
            use super::*;

            pub struct Imports;

            impl Host for Imports {
                $(imports!(@forward [$($interface)::+] $($name [$($import)? $name] ($($arg: $type),*) [$($result)?])*);)*
            }
        }
    };
    (@forward $interface:tt $($name:ident $import:tt ($($arg:ident: $type:ty),*) [$($result:ty)?])*) => {
        $(fn $name(&self, $($arg: $type),*) $(-> $result)? {
            imports!(@path $interface $import)($($arg),*)
        })*
    };
    (@path [$($interface:ident)::+] [$import:ident $($_:ident)?]) => { generated::$($interface)::+::$import };
}

type Os<T> = Result<T, OsError>;

imports! {
    wasi::clocks::monotonic_clock {
        fn monotonic_nanoseconds = now() -> u64;
    }
    wasi::clocks::wall_clock {
        fn wall_time = now() -> Datetime;
    }
    wasi::random::random {
        fn random_bytes = get_random_bytes(len: u64) -> Vec<u8>;
    }
    cellar::repl::channels {
        fn send(channel: Handle, bytes: &[u8]);
        fn close_input(channel: Handle);
        fn pause(channel: Handle, stream: u8, paused: bool);
        fn receive(channel: Handle, timeout: Option<u32>) -> Option<Message>;
    }
    cellar::repl::hashing {
        fn hash = update(algorithm: Algorithm, state: &[u8], bytes: &[u8], finish: bool) -> Result<Vec<u8>, String>;
        fn pbkdf2(algorithm: Algorithm, password: &[u8], salt: &[u8], rounds: u32, length: u32) -> Result<Vec<u8>, String>;
        fn scrypt(password: &[u8], salt: &[u8], log_cost: u8, block_size: u32, parallelism: u32, length: u32) -> Result<Vec<u8>, String>;
    }
    cellar::repl::http {
        fn start_request = start(request: &Request) -> Os<Handle>;
    }
    cellar::repl::processes {
        fn spawn(command: &Command) -> Os<(Handle, u32)>;
        fn kill(child: Handle, signal: i32) -> bool;
        fn find_node() -> Option<String>;
    }
    cellar::repl::checkpoints {
        fn checkpoint_names = names() -> Vec<String>;
        fn save_checkpoint = save(name: &str) -> Result<(), String>;
        fn restore_checkpoint = restore(name: Option<&str>) -> Result<(), String>;
        fn delete_checkpoint = delete(name: &str) -> bool;
    }
    cellar::repl::files {
        fn open(path: &str, flags: OpenFlags, mode: u32) -> Os<Handle>;
        fn read(file: Handle, length: u32, position: Option<u64>) -> Os<Vec<u8>>;
        fn write(file: Handle, bytes: &[u8], position: Option<u64>) -> Os<()>;
        fn sync(file: Handle) -> Os<()>;
        fn set_length(file: Handle, length: u64) -> Os<()>;
        fn read_file(path: &str, most: u64) -> Os<Vec<u8>>;
        fn stat(target: &Target) -> Os<Metadata>;
        fn access(path: &str, mode: u32) -> Os<()>;
        fn set_mode(target: &Target, mode: u32) -> Os<()>;
        fn set_times(target: &Target, accessed: f64, modified: f64) -> Os<()>;
        fn read_directory(path: &str) -> Os<Vec<Entry>>;
        fn make_directory(path: &str, mode: u32) -> Os<()>;
        fn remove_directory(path: &str) -> Os<()>;
        fn unlink(path: &str) -> Os<()>;
        fn rename(from: &str, to: &str) -> Os<()>;
        fn copy(from: &str, to: &str, exclusive: bool) -> Os<()>;
        fn hard_link(existing: &str, path: &str) -> Os<()>;
        fn symlink(contents: &str, path: &str) -> Os<()>;
        fn read_link(path: &str) -> Os<String>;
        fn real_path(path: &str) -> Os<String>;
    }
    cellar::repl::handles {
        fn release(handle: Handle);
        fn keep_alive(handle: Handle, keep: bool);
    }
    cellar::repl::output {
        fn print = write(channel: Channel, bytes: &[u8]);
        fn last_words(message: &str);
    }
    cellar::repl::system {
        fn platform = describe() -> Platform;
        fn describe_machine() -> Option<Machine>;
        fn working_directory() -> String;
        fn environment() -> Vec<(String, String)>;
        fn variable(name: &str) -> Option<String>;
        fn command_line() -> Option<Vec<String>>;
        fn may_exit() -> bool;
        fn exit(status: i32);
        fn time_zone() -> String;
    }
    cellar::repl::timers {
        fn start_timer = start(delay: u32, repeat: bool) -> Handle;
        fn sleep(time: u32);
    }
    cellar::repl::tools {
        fn tool_names = names() -> Vec<String>;
        fn describe_tools = describe() -> Vec<Tool>;
        fn run_code(source: &str) -> Handle;
        fn accepts_drafts() -> bool;
        fn submit_draft(draft: &str) -> Handle;
        fn call_tool = call(name: &str, arguments: &str) -> Handle;
    }
}

#[cfg(target_arch = "wasm32")]
thread_local! {
    static HOST: std::cell::Cell<&'static dyn Host> = const { std::cell::Cell::new(&component::Imports) };
}

#[cfg(target_arch = "wasm32")]
pub fn host() -> &'static dyn Host {
    HOST.get()
}

/// Puts another host in place of the imports.
#[cfg(target_arch = "wasm32")]
pub fn install(host: &'static dyn Host) {
    HOST.set(host);
}

#[cfg(not(target_arch = "wasm32"))]
pub use native::{host, install};

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::Host;

    thread_local! {
        static HOST: RefCell<Option<Rc<dyn Host>>> = const { RefCell::new(None) };
    }

    pub fn install(host: Rc<dyn Host>) {
        HOST.set(Some(host));
    }

    /// Panics unless this thread has called [`install`].
    pub fn host() -> Rc<dyn Host> {
        HOST.with_borrow(Clone::clone).expect("a host is installed")
    }
}
