//! `cellar binding`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cellar::{
    Cellar, Channel, Error, Global, GlobalReport, GlobalSave, GlobalScope, Globals, ModelContext, ReviewedGlobal,
};

use crate::Usage;
use crate::console::{print, read_text};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the global bindings
    List,
    /// Show one: its settings, interface and source
    Show { id: String },
    /// Save a TypeScript file as a global binding
    Add(Add),
    /// Give one to every session
    Enable { id: String },
    /// Keep one, and take it away from sessions
    Disable { id: String },
    /// Delete one
    Remove { id: String },
    /// Add the entries of a PTC Plus bindings.json
    Import { file: PathBuf },
}

#[derive(clap::Args)]
pub struct Add {
    /// The module, or - for standard input. Its imports resolve beside it
    file: PathBuf,
    /// The default is the file's name, less its extension: my-text.ts gives myText
    #[arg(long)]
    name: Option<String>,
    /// The default is the name
    #[arg(long)]
    id: Option<String>,
    #[arg(long, default_value = "namespace")]
    scope: GlobalScope,
    /// The exports to offer. The default is all
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    symbols: Vec<String>,
    /// One line on what it is for
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    purpose: String,
    /// What a model is told beside the interface
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    instructions: String,
    /// Do not show a model the interface
    #[arg(long)]
    no_declaration: bool,
    /// Save it without giving it to sessions
    #[arg(long)]
    disabled: bool,
    /// Replace the entry that has this id
    #[arg(long)]
    replace: bool,
}

pub fn run(cellar: &Cellar, command: Command) -> Result<crate::Status> {
    let globals = cellar.globals();
    match command {
        Command::List => globals.list().wait()?.iter().for_each(summarise),
        Command::Show { id } => {
            let found = globals.list().wait()?.into_iter().find(|found| found.entry.id == id);
            show(&found.ok_or(Error::NoSuchGlobal(id))?);
        }
        Command::Add(arguments) => summarise(&add(&globals, arguments)?),
        Command::Enable { id } => summarise(&saved(globals.enable(id, true).wait()?)?),
        Command::Disable { id } => summarise(&saved(globals.enable(id, false).wait()?)?),
        Command::Remove { id } => drop(globals.remove(id, None).wait()?),
        Command::Import { file } if !file.exists() => bail!(Usage(format!("there is no file {}", file.display()))),
        Command::Import { file } => print(Channel::Stdout, &format!("imported {}\n", globals.import(file).wait()?)),
    }
    Ok(0)
}

fn add(globals: &Globals, arguments: Add) -> Result<ReviewedGlobal> {
    let Add { file, name, id, scope, symbols, purpose, instructions, no_declaration, disabled, replace } = arguments;
    let source = read_text(&file)?.trim_start_matches('\u{feff}').to_owned();
    let real = dunce::canonicalize(&file).ok().filter(|_| file != Path::new("-"));
    let stem = || Some(camel_case(&real.as_ref().and(file.file_stem())?.to_string_lossy()));
    let name = name.or_else(stem).ok_or_else(|| Usage("standard input needs --name".to_owned()))?;
    let id = id.unwrap_or_else(|| name.chars().take(64).collect());
    let old = globals.list().wait()?.into_iter().find(|old| old.entry.id == id);
    if old.is_some() && !replace {
        bail!("there is a global binding with the id {id:?}: give --replace, or another --id");
    }
    let model_context = ModelContext { include_declaration: !no_declaration, instructions };
    let folder = real.and_then(|file| Some(file.parent()?.to_owned()));
    let symbols = symbols.iter().map(|symbol| symbol.trim().to_owned()).collect();
    let entry = Global { id, name, scope, symbols, purpose, enabled: !disabled, source, model_context, folder };
    saved(globals.save(entry, old.map(|old| old.version)).wait()?)
}

fn camel_case(stem: &str) -> String {
    let mut words = stem.split(['-', '.', ' ']).map(str::chars);
    let first = words.next().into_iter().flatten();
    first.chain(words.flat_map(|mut word| word.next().into_iter().flat_map(char::to_uppercase).chain(word))).collect()
}

fn saved(GlobalSave { saved, conflict, reviewed }: GlobalSave) -> Result<ReviewedGlobal> {
    match (saved, conflict) {
        (true, _) => Ok(reviewed),
        (_, true) => bail!("not saved: the entry was changed meanwhile"),
        _ => bail!("not saved:\n{}", problems(&reviewed.report).trim_end()),
    }
}

fn problems(report: &GlobalReport) -> String {
    let describe = |problem: &cellar::GlobalProblem| {
        let place = problem.line.zip(problem.column).map(|(line, column)| format!(":{line}:{column}"));
        format!("{}{}: {}\n", problem.field, place.unwrap_or_default(), problem.message)
    };
    report.errors.iter().map(describe).collect()
}

fn summarise(ReviewedGlobal { entry, report, .. }: &ReviewedGlobal) {
    let state = match (entry.enabled, report.errors.is_empty()) {
        (_, false) => "invalid",
        (true, _) => "enabled",
        (false, _) => "disabled",
    };
    let purpose = entry.purpose.replace(char::is_control, " ");
    print(
        Channel::Stdout,
        &(format!("{}\t{state}\t{}\t{purpose}", entry.id, report.names.join(", ")).trim_end().to_owned() + "\n"),
    );
}

fn show(reviewed @ ReviewedGlobal { entry, report, .. }: &ReviewedGlobal) {
    summarise(reviewed);
    let parts = [
        ("errors", &problems(report)),
        ("instructions", &entry.model_context.instructions),
        ("interface", &report.declaration),
        ("source", &entry.source),
    ];
    for (title, text) in parts.into_iter().filter(|(_, text)| !text.is_empty()) {
        print(Channel::Stdout, &format!("\n# {title}\n{}\n", text.trim_end()));
    }
}
