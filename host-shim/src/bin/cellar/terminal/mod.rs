//! `cellar` with no command: the terminal REPL.

mod line_editor;
mod paint;
mod script;

use std::io::{self, IsTerminal};
use std::sync::Arc;

use anyhow::Result;
use cellar::{Access, Cell, Cellar, Channel, Error, Options, Presentation, Printer, Session};

use self::line_editor::LineEditor;
use self::script::Script;
use crate::console::{self, print};
use crate::place::{Place, close, undo};

const HELP: &str = "\
.help   Show this
.vars   List the variables
.undo   Take back the last cell
.exit   Leave, as Ctrl-D does

Tab completes a name. Alt-Enter starts a new line. Ctrl-C stops a cell and keeps the variables.
";
const COMMANDS: [&str; 4] = [".exit", ".help", ".undo", ".vars"];

struct Repl {
    session: Arc<Session>,
    options: Options,
    has_colours: bool,
    has_failed: bool,
}

pub fn run(cellar: &Cellar, place: Place) -> Result<crate::Status> {
    let is_interactive = io::stdin().is_terminal() && io::stdout().is_terminal();
    let has_colours = is_interactive && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let (session, options) = place.open(cellar, Access::DangerFullAccess)?;
    let options = Options {
        presentation: Some(Presentation::Terminal(has_colours)),
        printer: Some(Arc::new(console::write) as Printer),
        ..options
    };
    let mut repl = Repl { session: Arc::new(session), options, has_colours, has_failed: false };
    // Work on the text that is being typed must not wait for a timer of the session.
    let text = Arc::new(cellar.scratch_session());
    let status = if is_interactive { repl.converse(cellar, text) } else { repl.read_piped(&text) }?;
    close(&repl.session).map(|()| status)
}

impl Repl {
    fn converse(&mut self, cellar: &Cellar, text: Arc<Session>) -> Result<crate::Status> {
        let mut editor = LineEditor::new(cellar, self.session.clone(), text, self.has_colours);
        self.options.printer = Some(editor.printer());
        let session = Arc::downgrade(&self.session);
        ctrlc::set_handler(move || session.upgrade().into_iter().for_each(|session| session.cancel()))?;
        print(Channel::Stdout, concat!("Cellar ", env!("CARGO_PKG_VERSION"), ". Type .help for help.\n"));
        while let Some(input) = editor.read()? {
            if !self.take(input)? {
                break;
            }
        }
        Ok(0)
    }

    fn read_piped(&mut self, text: &Session) -> Result<crate::Status> {
        let mut script = Script::from_standard_input(text)?;
        while let Some(input) = script.next_cell()? {
            if !self.take(input)? {
                return Ok(self.has_failed.into());
            }
        }
        match self.session.finish_pending_work().wait() {
            Ok(_) | Err(Error::NoSuchSession(_)) => Ok(i32::from(self.has_failed)),
            Err(error) => Err(error.into()),
        }
    }

    /// Runs a cell or a command. False if it asks to leave.
    fn take(&mut self, input: String) -> Result<bool> {
        let done = match input.trim() {
            "" => Ok(()),
            ".exit" => return Ok(false),
            ".help" => {
                print(Channel::Stdout, HELP);
                Ok(())
            }
            ".undo" => undo(&self.session),
            ".vars" => self.session.bindings().wait().map(|bindings| {
                bindings
                    .iter()
                    .rev()
                    .for_each(|binding| print(Channel::Stdout, &paint::binding(binding, self.has_colours)));
            }),
            command if is_command(command) => Err(Error::Invalid(format!("there is no command {command}: try .help"))),
            _ => self.run_cell(input),
        };
        match done {
            Ok(()) => {}
            Err(Error::NoSuchSession(_)) => print(Channel::Stderr, "no cell has run yet\n"),
            Err(error @ (Error::InUse(_) | Error::Storage { .. })) => return Err(error.into()),
            Err(error) => {
                self.has_failed = true;
                print(Channel::Stderr, &format!("{error}\n"));
            }
        }
        Ok(true)
    }

    fn run_cell(&mut self, code: String) -> cellar::Result<()> {
        let result = self.session.run(Cell { options: self.options.clone(), ..Cell::new(code) }).wait()?;
        self.has_failed |= !result.ok;
        match (result.error, result.text) {
            (Some(error), _) => print(Channel::Stderr, &paint::diagnostic(&error.message, self.has_colours)),
            (None, Some(text)) => print(Channel::Stdout, &(text + "\n")),
            (None, None) => {}
        }
        Ok(())
    }
}

fn is_command(input: &str) -> bool {
    input.trim().strip_prefix('.').is_some_and(|word| word.chars().all(char::is_alphabetic))
}

fn is_unfinished(text: &Session, input: &str) -> bool {
    !is_command(input) && text.is_unfinished(input.to_owned()).wait().unwrap_or(false)
}
