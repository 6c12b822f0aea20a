//! The `cellar` command.

mod binding;
mod code;
mod console;
mod edits;
mod lines;
mod mcp;
mod place;
mod result;
mod run;
mod serve;
mod sessions;
mod terminal;
mod wire;

use std::time::Duration;

use cellar::{Cellar, Channel};
use clap::{CommandFactory, Parser, Subcommand};

/// A persistent TypeScript REPL for agents. With no command, it is a REPL for this terminal.
#[derive(Parser)]
#[command(name = "cellar", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(flatten)]
    place: place::Place,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run one cell
    Run(run::Arguments),
    /// Work with stored sessions
    #[command(subcommand)]
    Session(sessions::Command),
    /// Work with global bindings: saved helpers that every session can call
    #[command(subcommand)]
    Binding(binding::Command),
    /// Edit a file, with a syntax check before each write
    Code(code::Arguments),
    /// Serve one session and the file editor to an MCP client, on standard input and output
    Mcp(mcp::Arguments),
    /// Serve sessions over JSON-RPC on standard input and output
    Serve {
        /// Unload a stored session after this long without a request
        #[arg(long, value_name = "N", default_value_t = 300_000, value_parser = clap::value_parser!(u32).range(1..))]
        idle_ms: u32,
    },
    /// Print the script that completes this command in a shell
    Completions { shell: clap_complete::Shell },
}

/// The exit status of the command.
type Status = i32;

/// A mistake in the arguments or in what they name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn dispatch(Arguments { place, command }: Arguments) -> anyhow::Result<Status> {
    let builder = Cellar::builder();
    let Some(command) = command else { return terminal::run(&builder.build()?, place) };
    match command {
        Command::Run(arguments) => run::run(&builder.build()?, arguments),
        Command::Session(command) => sessions::run(&builder.build()?, command),
        Command::Binding(command) => binding::run(&builder.build()?, command),
        Command::Code(arguments) => code::run(&builder.build()?, arguments),
        Command::Mcp(arguments) => mcp::serve(&builder.build()?, arguments),
        Command::Serve { idle_ms } => serve::serve(builder.idle_time(Duration::from_millis(idle_ms.into())).build()?),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "cellar", &mut script);
            console::print(Channel::Stdout, &String::from_utf8(script)?);
            Ok(0)
        }
    }
}

/// Node does the same: children and requests soon use up the usual 256 or 1,024.
#[cfg(unix)]
fn allow_many_open_files() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: `limit` outlives both calls.
    unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &raw mut limit);
        // macOS refuses more than the second, though it calls the limit infinite.
        for wanted in [1 << 20, 10_240].map(|wanted| limit.rlim_max.min(wanted)) {
            if wanted <= limit.rlim_cur
                || libc::setrlimit(libc::RLIMIT_NOFILE, &libc::rlimit { rlim_cur: wanted, ..limit }) == 0
            {
                break;
            }
        }
    }
}

fn main() {
    #[cfg(unix)]
    allow_many_open_files();
    console::exit(dispatch(Arguments::parse()).unwrap_or_else(|error| {
        eprintln!("cellar: {error}");
        let is_usage = error.is::<Usage>() || matches!(error.downcast_ref(), Some(cellar::Error::NoFolder(_)));
        if is_usage { 2 } else { 1 }
    }))
}
