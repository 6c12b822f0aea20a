//! `cellar run`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cellar::{Access, Cell, CellResult, Cellar, Channel, ErrorKind, Options, Session};

use crate::Usage;

/// Which session runs cells, where, and with what rights.
#[derive(clap::Args)]
pub struct Place {
    /// Keep state in this stored session
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// The folder of the cells, and their workspace
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// What cells may do. The default is danger-full-access, and under `mcp` workspace-write
    #[arg(long, value_name = "MODE")]
    access: Option<Access>,
}

impl Place {
    pub fn open(self, cellar: &Cellar, usual_access: Access) -> cellar::Result<(Session, Options)> {
        if let Some(missing) = self.cwd.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(cellar::Error::NoFolder(missing.clone()));
        }
        let session = self.session.map_or_else(|| cellar.scratch_session(), |name| cellar.session(name));
        Ok((session, Options { cwd: self.cwd, access: self.access.unwrap_or(usual_access), ..Options::default() }))
    }
}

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

pub fn run(cellar: &Cellar, arguments: Arguments) -> Result<ExitCode> {
    let mut cell = match (arguments.eval, arguments.file) {
        (Some(code), _) => Cell::new(code),
        (None, file) => read_cell(&file.unwrap_or_default())?,
    };
    let is_stored = arguments.place.session.is_some();
    let (session, options) = arguments.place.open(cellar, Access::DangerFullAccess)?;
    let program = cell.file.iter().map(|file| file.to_string_lossy().into_owned());
    cell.options = Options { command_line: program.chain(arguments.rest).collect(), ..options };
    let timeout = arguments.timeout_ms.map(|milliseconds| Duration::from_millis(milliseconds.into()));
    if let Some(timeout) = timeout {
        cell.options.limits = cell.options.limits.with_timeout(timeout);
    }
    if !arguments.json {
        cell.options.printer = Some(Arc::new(print));
    }

    let started = std::time::Instant::now();
    let mut result = session.run(cell).wait()?;
    if !arguments.json {
        show(&result);
    }
    // Like Node, a script that failed does not wait for its timers.
    if result.ok {
        let (sender, receiver) = std::sync::mpsc::sync_channel(1);
        session.finish_pending_work().then(move |logs| drop(sender.send(logs)));
        let left = timeout.map_or(Duration::MAX, |timeout| timeout.saturating_sub(started.elapsed()));
        let logs = receiver.recv_timeout(left).or_else(|_| {
            session.cancel();
            receiver.recv()
        });
        result.logs.extend(logs??);
    }
    let mut status = i32::from(!result.ok);
    // A stored session does not end with this process.
    if !is_stored && result.error.as_ref().is_none_or(|error| error.kind == ErrorKind::Exception) {
        let logs;
        (status, logs) = session.exit(!result.ok).wait()?;
        result.logs.extend(logs);
    }
    if arguments.json {
        print(Channel::Stdout, &(serde_json::to_string(&result)? + "\n"));
    }
    Ok(ExitCode::from(status as u8))
}

/// `-` is standard input.
pub fn read_text(file: &Path) -> Result<String, Usage> {
    let unreadable = |name: &dyn std::fmt::Display, error: io::Error| Usage(format!("cannot read {name}: {error}"));
    if file == Path::new("-") {
        return io::read_to_string(io::stdin()).map_err(|error| unreadable(&"standard input", error));
    }
    std::fs::read_to_string(file).map_err(|error| unreadable(&file.display(), error))
}

fn read_cell(file: &Path) -> Result<Cell, Usage> {
    let real = dunce::canonicalize(file).ok().filter(|_| file != Path::new("-"));
    Ok(Cell { file: real, ..Cell::new(read_text(file)?) })
}

/// Writes at once, so that the two channels stay in order. A reader that has gone is no error.
pub fn print(channel: Channel, text: &str) {
    let write = |out: &mut dyn Write| drop(out.write_all(text.as_bytes()).and_then(|()| out.flush()));
    match channel {
        Channel::Stdout => write(&mut io::stdout().lock()),
        Channel::Stderr => write(&mut io::stderr().lock()),
    }
}

pub fn show(result: &CellResult) {
    let channel = if result.ok { Channel::Stdout } else { Channel::Stderr };
    shown(result, indented).into_iter().for_each(|text| print(channel, &(text + "\n")));
}

/// The diagnostic or the result. A string is shown as it is, other JSON by `lay_out`, and `undefined` not at all.
pub fn shown(result: &CellResult, lay_out: fn(&str) -> String) -> Option<String> {
    let json =
        || result.value.as_ref().map(|json| serde_json::from_str(json.get()).unwrap_or_else(|_| lay_out(json.get())));
    let text = || result.text.clone().filter(|text| text != "undefined");
    result.error.as_ref().map(|error| error.message.clone()).or_else(text).or_else(json)
}

/// Compact JSON, laid out as `JSON.stringify(value, null, 2)` would. Parsing it and printing it
/// again would respell its numbers, and refuse deep nesting.
fn indented(json: &str) -> String {
    let mut out = String::with_capacity(json.len() * 2);
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    let mut chars = json.chars().peekable();
    let new_line =
        |out: &mut String, depth: usize| out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    while let Some(c) = chars.next() {
        if !in_string && matches!(c, '}' | ']') {
            depth -= 1;
            new_line(&mut out, depth);
        }
        out.push(c);
        match c {
            _ if std::mem::take(&mut escaped) => {}
            '\\' => escaped = true,
            '"' => in_string = !in_string,
            _ if in_string => {}
            '{' | '[' => match chars.next_if(|next| matches!(next, '}' | ']')) {
                Some(closer) => out.push(closer),
                None => {
                    depth += 1;
                    new_line(&mut out, depth);
                }
            },
            ',' => new_line(&mut out, depth),
            ':' => out.push(' '),
            _ => {}
        }
    }
    out
}
