//! The REPL as a WASI command, for a runtime that supplies nothing else.
//!
//! The same module is both components: the build stubs out whichever imports one of them lacks.

mod files;
mod host;

use cellar_abi::run_code::{Cell, Interruption, Presentation, Step, StopReason, Value};
use cellar_abi::{Channel, Host, OpenFlags};
use cellar_repl::Repl;
use lexopt::Arg::{Long, Short};
use lexopt::ValueExt;

use self::host::WasiHost;
use crate::with_repl;

const USAGE: &str = "\
usage: wasmtime run [--dir DIR] cellar.wasm [--load FILE] [--save FILE] [-e CODE | FILE]...
       wasmtime run --dir DIR cellar.wasm validate FILE...

Each CODE or FILE is a cell. With none, cells are read from standard input.
--load declares the variables of a portable snapshot first, and --save writes one last.";

enum Source {
    Code(String),
    File(String),
}

#[derive(Default)]
struct Arguments {
    load: Option<String>,
    save: Option<String>,
    validates: bool,
    wants_help: bool,
    sources: Vec<Source>,
}

impl Arguments {
    fn parse() -> Result<Self, lexopt::Error> {
        let (mut parser, mut arguments) =
            (lexopt::Parser::from_iter(wasip2::cli::environment::get_arguments()), Self::default());
        while let Some(argument) = parser.next()? {
            match argument {
                Short('e') | Long("eval") => arguments.sources.push(Source::Code(parser.value()?.string()?)),
                Short('h') | Long("help") => arguments.wants_help = true,
                Long("load") => arguments.load = Some(parser.value()?.string()?),
                Long("save") => arguments.save = Some(parser.value()?.string()?),
                lexopt::Arg::Value(word) if word == "validate" && arguments.sources.is_empty() => {
                    arguments.validates = true
                }
                lexopt::Arg::Value(path) => arguments.sources.push(Source::File(path.string()?)),
                other => return Err(other.unexpected()),
            }
        }
        Ok(arguments)
    }
}

struct Command;

wasip2::cli::command::export!(Command);

impl wasip2::exports::cli::run::Guest for Command {
    fn run() -> Result<(), ()> {
        let host: &'static WasiHost = Box::leak(Box::new(WasiHost::new()));
        cellar_abi::install(host);
        let outcome =
            Arguments::parse().map_err(|error| format!("{error}\n{USAGE}")).and_then(|arguments| match arguments {
                Arguments { wants_help: true, .. } => {
                    host.say(Channel::Stdout, USAGE);
                    Ok(true)
                }
                Arguments { validates: true, sources, .. } => validate(host, &sources),
                arguments => with_repl(|repl| Session { host, repl }.run(arguments)),
            });
        let is_fine = outcome.unwrap_or_else(|message| {
            host.say(Channel::Stderr, &format!("cellar: {message}"));
            false
        });
        is_fine.then_some(()).ok_or(())
    }
}

fn read_bytes(host: &WasiHost, path: &str) -> Result<Vec<u8>, String> {
    host.read_file(path, u64::MAX).map_err(|error| format!("cannot read {path}: {}", error.description))
}

fn read_text(host: &WasiHost, path: &str) -> Result<String, String> {
    String::from_utf8(read_bytes(host, path)?).map_err(|_| format!("cannot read {path}: it is not UTF-8"))
}

fn validate(host: &WasiHost, files: &[Source]) -> Result<bool, String> {
    let mut is_fine = true;
    for file in files {
        let Source::File(path) = file else { return Err(USAGE.to_owned()) };
        let verdict = cellar_edit::validate(path, &read_text(host, path)?, None);
        for fault in &verdict.errors {
            host.say(
                Channel::Stdout,
                &format!("{path}:{}:{}: {}\n{}", fault.line, fault.column, fault.message, fault.frame),
            );
        }
        let all_clear = (verdict.errors.is_empty() && verdict.notes.is_empty()).then_some("No errors.");
        verdict
            .notes
            .iter()
            .map(String::as_str)
            .chain(all_clear)
            .for_each(|note| host.say(Channel::Stdout, &format!("{path}: {note}")));
        is_fine &= verdict.errors.is_empty();
    }
    if files.is_empty() { Err(USAGE.to_owned()) } else { Ok(is_fine) }
}

struct Session<'a> {
    host: &'static WasiHost,
    repl: &'a mut Repl,
}

impl Session<'_> {
    /// False if a cell failed. Later cells still run, and what there is gets saved.
    fn run(&mut self, Arguments { load, save, sources, .. }: Arguments) -> Result<bool, String> {
        self.repl.attach(&[]);
        if let Some(path) = &load {
            let step = self.repl.load_snapshot(&read_bytes(self.host, path)?);
            if !self.see_through(step.map_err(|reason| format!("cannot load {path}: {reason}"))?) {
                return Err(format!("cannot load {path}"));
            }
        }
        let ran = if sources.is_empty() { self.run_input() } else { self.run_sources(sources) };
        let is_fine = ran == Ok(true);
        while is_fine
            && self.host.is_kept_alive()
            && let Some(event) = self.host.next_event()
        {
            self.repl.deliver(event);
        }
        self.repl.flush_warnings();
        save.map_or(Ok(()), |path| self.save(&path))?;
        ran.map(|_| self.repl.exit(!is_fine) == 0)
    }

    fn run_sources(&mut self, sources: Vec<Source>) -> Result<bool, String> {
        let mut is_fine = true;
        for source in sources {
            is_fine &= match source {
                Source::Code(code) => self.run_cell(code, None),
                Source::File(path) => self.run_cell(read_text(self.host, &path)?, self.host.real_path(&path).ok()),
            };
        }
        Ok(is_fine)
    }

    fn run_input(&mut self) -> Result<bool, String> {
        let (mut is_fine, mut cell) = (true, String::new());
        while let Some(line) = self.host.read_line()? {
            cell += &line;
            let goes_on = self.host.peek_line().is_some_and(|next| cellar_edit::continues(&cell, &next));
            if !goes_on && !cellar_edit::is_unfinished(&cell) {
                is_fine &= self.run_cell(std::mem::take(&mut cell), None);
            }
        }
        Ok(self.run_cell(cell, None) && is_fine)
    }

    fn run_cell(&mut self, source: String, file: Option<String>) -> bool {
        let step = self.repl.start(Cell {
            file,
            presentation: Presentation::Terminal(false),
            ..cellar_repl::unlimited_cell(source)
        });
        self.see_through(step)
    }

    fn see_through(&mut self, mut step: Step) -> bool {
        let outcome = loop {
            match step {
                Step::Done(outcome) => break outcome,
                Step::Waiting => match self.host.next_event() {
                    Some(event) => step = self.repl.deliver(event),
                    None => {
                        let stall =
                            Interruption { reason: StopReason::Stalled, effects: Vec::new(), unlisted_effects: 0 };
                        break Err(self.repl.stop(&stall));
                    }
                },
            }
        };
        match &outcome {
            Ok(Value::None) => {}
            Ok(Value::Json(text) | Value::Text(text)) => self.host.say(Channel::Stdout, text),
            Err(failure) => self.host.say(Channel::Stderr, &failure.message),
        }
        outcome.is_ok()
    }

    /// It replaces only an earlier snapshot, and never leaves half of one.
    fn save(&mut self, path: &str) -> Result<(), String> {
        let (host, saved, partial) = (self.host, self.repl.save_snapshot(), format!("{path}.partial"));
        if read_bytes(host, path).is_ok_and(|old| !old.is_empty() && !old.starts_with(cellar_repl::SNAPSHOT_MAGIC)) {
            return Err(format!("cannot write {path}: it exists, and is not a snapshot"));
        }
        for omission in saved.omitted {
            host.say(Channel::Stderr, &format!("not saved: {}: {}", omission.name, omission.reason));
        }
        let written =
            host.open(&partial, OpenFlags::WRITE | OpenFlags::CREATE | OpenFlags::TRUNCATE, 0o600).and_then(|file| {
                let written = host.write(file, &saved.bytes, None).and_then(|()| host.sync(file));
                host.release(file);
                written.and_then(|()| host.rename(&partial, path))
            });
        written.map_err(|error| format!("cannot write {path}: {}", error.description))
    }
}
