//! The `cellar` command.

mod run;
mod serve;
mod sessions;

use std::process::ExitCode;
use std::time::Duration;

use cellar::Cellar;
use clap::{Parser, Subcommand};

/// A persistent TypeScript REPL for agents.
#[derive(Parser)]
#[command(name = "cellar", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run one cell
    Run(run::Arguments),
    /// Work with stored sessions
    #[command(subcommand)]
    Session(sessions::Command),
    /// Serve sessions over JSON-RPC on standard input and output
    Serve {
        /// Unload a stored session after this long without a request
        #[arg(long, value_name = "N", default_value_t = 300_000, value_parser = clap::value_parser!(u32).range(1..))]
        idle_ms: u32,
    },
}

/// A mistake in the arguments or in what they name.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn main() -> ExitCode {
    let builder = Cellar::builder();
    let result = match Arguments::parse().command {
        Command::Run(arguments) => builder.build().map_err(Into::into).and_then(|cellar| run::run(&cellar, arguments)),
        Command::Session(command) => {
            builder.build().map_err(Into::into).and_then(|cellar| sessions::run(&cellar, command))
        }
        Command::Serve { idle_ms } => {
            builder.idle_time(Duration::from_millis(idle_ms.into())).build().map_err(Into::into).and_then(serve::serve)
        }
    };
    result.unwrap_or_else(|error: anyhow::Error| {
        eprintln!("cellar: {error}");
        let is_usage = error.is::<Usage>() || matches!(error.downcast_ref(), Some(cellar::Error::NoFolder(_)));
        ExitCode::from(if is_usage { 2 } else { 1 })
    })
}
