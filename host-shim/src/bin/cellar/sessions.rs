//! `cellar session`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, anyhow};
use cellar::{Access, Cellar, Channel, Options, SessionInfo};

use crate::run::{print, show};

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

pub fn run(cellar: &Cellar, command: Command) -> Result<ExitCode> {
    match command {
        Command::List => cellar.sessions()?.iter().for_each(summarise),
        Command::Show { name } => {
            let bindings = cellar.session(&name).bindings().wait()?;
            cellar.sessions()?.iter().filter(|session| session.name == name).for_each(summarise);
            for binding in bindings {
                let kind = crate::serve::kind_name(binding.kind);
                print(Channel::Stdout, &format!("{kind}\t{}\t{}\n", binding.name, binding.preview));
            }
        }
        Command::Fork { old, new } => cellar.session(old).fork(new, None).wait()?,
        Command::Undo { name } => cellar.session(name).undo().wait()?,
        Command::Export { name, file } => {
            let snapshot = cellar.session(name).export().wait()?;
            write_whole(&file, &snapshot.bytes).map_err(|error| anyhow!("cannot write {}: {error}", file.display()))?;
            for omission in snapshot.omitted {
                print(Channel::Stderr, &format!("not exported: {}: {}\n", omission.name, omission.reason));
            }
        }
        Command::Import { name, file } => {
            let bytes = std::fs::read(&file).map_err(|error| anyhow!("cannot read {}: {error}", file.display()))?;
            let options =
                Options { access: Access::DangerFullAccess, printer: Some(Arc::new(print)), ..Options::default() };
            let result = cellar.session(name).import(bytes, options).wait();
            let result = result.map_err(|error| anyhow!("cannot import {}: {error}", file.display()))?;
            show(&result);
            return Ok(ExitCode::from(u8::from(!result.ok)));
        }
        Command::Delete { name } => cellar.session(name).delete().wait()?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Owner-only, like the store, and never half-written over an earlier export.
fn write_whole(file: &std::path::Path, bytes: &[u8]) -> std::io::Result<()> {
    let file = std::path::absolute(file)?;
    let mut partial = tempfile::NamedTempFile::new_in(file.parent().unwrap_or(&file))?;
    std::io::Write::write_all(&mut partial, bytes)?;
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
