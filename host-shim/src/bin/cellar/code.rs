//! `cellar code`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;
use cellar::{Cellar, Channel, EditOutcome, EditRequest, EditStep};

use crate::console::{print, read_text};

#[derive(clap::Args)]
pub struct Arguments {
    step: EditStep,
    path: String,
    /// A file that holds the content to write or check, or - for standard input
    #[arg(long, value_name = "FILE", required_if_eq("step", "write"))]
    content_file: Option<PathBuf>,
    /// The literal text to replace
    #[arg(long, value_name = "TEXT", required_if_eq("step", "patch"), allow_hyphen_values = true)]
    find: Option<String>,
    /// What to put in its place
    #[arg(long, value_name = "TEXT", required_if_eq("step", "patch"), allow_hyphen_values = true)]
    replace: Option<String>,
    /// Replace every occurrence
    #[arg(long)]
    all: bool,
    /// Write even if the content has errors or the file has changed
    #[arg(long)]
    force: bool,
    /// The first line to read
    #[arg(long, value_name = "N")]
    from_line: Option<NonZeroUsize>,
    /// The last line to read
    #[arg(long, value_name = "N")]
    to_line: Option<NonZeroUsize>,
    /// Write only if the file still has the version that `read --json` gave
    #[arg(long, value_name = "VERSION")]
    if_version: Option<String>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(cellar: &Cellar, arguments: Arguments) -> Result<crate::Status> {
    let Arguments { step, path, content_file, find, replace, all, force, from_line, to_line, if_version, json } =
        arguments;
    let content = content_file.as_deref().map(read_text).transpose()?;
    let request = EditRequest {
        step,
        path: path.clone(),
        content,
        find,
        replace,
        all,
        force,
        from_line,
        to_line,
        version: if_version,
        access: cellar::Access::DangerFullAccess,
        ..EditRequest::default()
    };
    let outcome = cellar.editor().run(request).wait();
    if json {
        let failure = |error: &cellar::Error| {
            serde_json::to_string(&serde_json::json!({ "ok": false, "error": error.to_string() }))
        };
        print(Channel::Stdout, &(outcome.as_ref().map_or_else(failure, serde_json::to_string)? + "\n"));
    }
    let outcome = outcome?;
    if !json {
        print(Channel::Stdout, &outcome.content.clone().unwrap_or_else(|| report(&path, &outcome)));
    }
    Ok(i32::from(outcome.written.or(outcome.ok) == Some(false)))
}

pub fn report(path: &str, outcome: &EditOutcome) -> String {
    let errors = outcome.errors.iter().flatten().map(|error| {
        format!(
            "{path}:{}:{}: {}{}\n{}\n",
            error.line,
            error.column,
            error.message,
            if error.old { " (old)" } else { "" },
            error.frame
        )
    });
    errors.chain(outcome.notes.iter().flatten().chain([&outcome.message]).map(|line| format!("{line}\n"))).collect()
}
