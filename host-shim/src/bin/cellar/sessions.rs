//! `cellar session`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, anyhow};
use cellar::{Access, Cellar, Channel, Options, Session, SessionInfo, Snapshot};

use crate::console::{self, print};
use crate::place::{close, undo};
use crate::result::show;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the stored sessions
    List,
    /// Show a session's variables
    Show { name: String },
    /// Copy a session, sharing its pages on disk
    Fork { old: String, new: String },
    /// Go back to before a session's last cell
    Undo { name: String },
    /// Write a session's variables to a portable file
    Export { name: String, file: PathBuf },
    /// Add the variables in an exported file to a session, new or not
    Import { name: String, file: PathBuf },
    /// Remove a session
    Delete { name: String },
}

pub fn run(cellar: &Cellar, command: Command) -> Result<crate::Status> {
    match command {
        Command::List => cellar.sessions()?.iter().for_each(summarise),
        Command::Show { name } => {
            let bindings = with(cellar, &name, |session| session.bindings().wait())?;
            cellar.sessions()?.iter().filter(|session| session.name == name).for_each(summarise);
            for binding in bindings {
                let kind = binding.kind.name();
                print(Channel::Stdout, &format!("{kind}\t{}\t{}\n", binding.name, binding.preview));
            }
        }
        Command::Fork { old, new } => with(cellar, &old, |session| session.fork(new, None).wait())?,
        Command::Undo { name } => with(cellar, &name, undo)?,
        Command::Export { name, file } => {
            let snapshot = with(cellar, &name, |session| session.export().wait())?;
            write_snapshot(&file, &snapshot.bytes)
                .map_err(|error| anyhow!("cannot write {}: {error}", file.display()))?;
            for omission in snapshot.omitted {
                print(Channel::Stderr, &format!("not exported: {}: {}\n", omission.name, omission.reason));
            }
        }
        Command::Import { name, file } => {
            let bytes = std::fs::read(&file).map_err(|error| anyhow!("cannot read {}: {error}", file.display()))?;
            let options = Options {
                access: Access::DangerFullAccess,
                printer: Some(Arc::new(console::write)),
                ..Options::default()
            };
            let result = with(cellar, &name, |session| session.import(bytes, options).wait());
            let result = result.map_err(|error| anyhow!("cannot import {}: {error}", file.display()))?;
            show(&result);
            return Ok(i32::from(!result.ok));
        }
        Command::Delete { name } => cellar.session(name).delete().wait()?,
    }
    Ok(0)
}

fn with<T>(cellar: &Cellar, name: &str, work: impl FnOnce(&Session) -> cellar::Result<T>) -> Result<T> {
    let session = cellar.session(name);
    let done = work(&session);
    close(&session).and(Ok(done?))
}

/// Owner-only, like the store. It replaces only an earlier export, and never leaves half of one.
fn write_snapshot(file: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Ok(found) = file.metadata() {
        if !found.is_file() {
            return std::fs::write(file, bytes);
        }
        let mut start = Vec::new();
        File::open(file)?.take(Snapshot::MAGIC.len() as u64).read_to_end(&mut start)?;
        if !Snapshot::MAGIC.starts_with(&start) {
            return Err(io::Error::other("it exists, and is not a snapshot"));
        }
    }
    let file = dunce::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let mut partial = tempfile::NamedTempFile::new_in(dunce::canonicalize(file.parent().unwrap_or(&file))?)?;
    partial.write_all(bytes)?;
    partial.as_file().sync_all()?;
    partial.persist(&file).map(drop).map_err(|failure| failure.error)
}

fn summarise(session: &SessionInfo) {
    let age = match SystemTime::now().duration_since(session.modified).map_or(0, |age| age.as_secs()) {
        seconds @ ..120 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds @ ..172_800 => format!("{} h", seconds / 3600),
        seconds => format!("{} days", seconds / 86_400),
    };
    let name: String =
        session.name.chars().flat_map(|c| if c.is_control() { c.escape_debug().collect() } else { vec![c] }).collect();
    let (cells, kilobytes) = (session.cells, session.bytes.div_ceil(1000));
    print(
        Channel::Stdout,
        &format!("{name}\t{cells} cell{}\t{kilobytes} kB\t{age} ago\n", if cells == 1 { "" } else { "s" }),
    );
}
