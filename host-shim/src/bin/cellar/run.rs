//! `cellar run`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use cellar::{Access, Cell, Cellar, Channel, ErrorKind, Options, Session};

use crate::Usage;
use crate::console::{self, print, read_text};
use crate::place::{Place, close};
use crate::result::show;

/// A cell that ended just in time, with nothing pending, still has to say so.
const LEAST_WAIT: Duration = Duration::from_millis(100);
const CUT_SHORT: &str = "warning: the time ran out, and the timers and children that were left have been ended";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
pub struct Arguments {
    #[command(flatten)]
    place: Place,
    /// Stop the cell after this long
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    timeout_ms: Option<u32>,
    /// Print the result and the output as one JSON object
    #[arg(long)]
    json: bool,
    /// The cell's code
    #[arg(short, long, value_name = "CODE", group = "source", allow_hyphen_values = true)]
    eval: Option<String>,
    /// A file that holds the cell, or - for standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// The file's own arguments, for `process.argv`. Put -- before any that starts with a dash
    #[arg(value_name = "ARGS")]
    rest: Vec<String>,
}

pub fn run(cellar: &Cellar, arguments: Arguments) -> Result<crate::Status> {
    let Arguments { place, timeout_ms, json, eval, file, rest } = arguments;
    let mut cell = match &file {
        Some(file) => read_cell(file)?,
        None => Cell::new(eval.unwrap_or_default()),
    };
    let is_stored = place.session.is_some();
    let (session, options) = place.open(cellar, Access::DangerFullAccess)?;
    let program = cell.file.iter().chain(&file).take(1).map(|file| file.to_string_lossy().into_owned());
    let timeout = timeout_ms.map(|milliseconds| Duration::from_millis(milliseconds.into()));
    cell.options = Options {
        command_line: Some(program.chain(rest).collect()),
        limits: timeout.map_or(options.limits, |timeout| options.limits.with_timeout(timeout)),
        printer: (!json).then(|| Arc::new(console::write) as _),
        exit: (cell.file.is_some() && !is_stored && !json).then_some(console::exit),
        ..options
    };

    let deadline = timeout.map(|timeout| Instant::now() + timeout);
    let mut result = session.run(cell).wait()?;
    if !json {
        show(&result);
    }
    // Like Node, a script that failed does not wait for its timers.
    let is_finished = !result.ok || finish(&session, deadline, &mut result.logs)?;
    if !is_finished {
        print(Channel::Stderr, &format!("{CUT_SHORT}\n"));
    }
    let mut status = i32::from(!result.ok);
    // A stored session does not end with this process.
    if !is_stored && result.error.as_ref().is_none_or(|error| error.kind == ErrorKind::Exception) {
        let logs;
        (status, logs) = session.exit(!result.ok || !is_finished).wait()?;
        result.logs.extend(logs);
    }
    if json {
        print(Channel::Stdout, &(serde_json::to_string(&result)? + "\n"));
    }
    if is_stored { close(&session).map(|()| status) } else { Ok(status) }
}

/// Waits for pending work, and adds what it printed to `logs`. False if the deadline ended it.
fn finish(session: &Session, deadline: Option<Instant>, logs: &mut Vec<String>) -> Result<bool> {
    let (sender, receiver) = std::sync::mpsc::sync_channel(1);
    session.finish_pending_work().then(move |logs| drop(sender.send(logs)));
    let left = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
    let in_time = receiver.recv_timeout(left.max(LEAST_WAIT));
    let is_finished = in_time.is_ok();
    logs.extend(in_time.or_else(|_| {
        session.cancel();
        receiver.recv()
    })??);
    Ok(is_finished)
}

fn read_cell(file: &Path) -> Result<Cell, Usage> {
    let real = dunce::canonicalize(file).ok().filter(|_| file != Path::new("-"));
    Ok(Cell { file: real, ..Cell::new(read_text(file)?) })
}
