//! reedline, with completion and colours from the component.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::SyncSender;

use cellar::{Cellar, Printer, Session};
use reedline::{
    ColumnarMenu, Completer, CompletionResult, Emacs, ExternalPrinter, FileBackedHistory, Highlighter, KeyCode,
    KeyModifiers, MenuBuilder, Prompt, PromptEditMode, PromptHistorySearch, Reedline, ReedlineEvent, ReedlineMenu,
    Signal, Span, StyledText, Suggestion, ValidationResult, Validator, default_emacs_keybindings,
};

use super::{COMMANDS, is_unfinished, paint};
use crate::console;

const HISTORY_LINES: usize = 5000;
const MENU: &str = "completions";

pub struct LineEditor {
    editor: Reedline,
    /// Takes what timers print while a line is being typed.
    above_prompt: SyncSender<String>,
    is_reading: Arc<AtomicBool>,
}

impl LineEditor {
    /// `text` is a session that runs nothing.
    pub fn new(cellar: &Cellar, session: Arc<Session>, text: Arc<Session>, has_colours: bool) -> Self {
        let mut keys = default_emacs_keybindings();
        let complete = ReedlineEvent::UntilFound(vec![ReedlineEvent::Menu(MENU.to_owned()), ReedlineEvent::MenuNext]);
        keys.add_binding(KeyModifiers::NONE, KeyCode::Tab, complete);
        let history =
            cellar.history_file().ok().and_then(|file| FileBackedHistory::with_file(HISTORY_LINES, file).ok());
        let printer = ExternalPrinter::new(1024);
        let above_prompt = printer.sender();
        let editor = Reedline::create()
            .with_history(Box::new(history.unwrap_or_default()))
            .with_edit_mode(Box::new(Emacs::new(keys)))
            .with_completer(Box::new(Names(session)))
            .with_menu(ReedlineMenu::EngineCompleter(Box::new(ColumnarMenu::default().with_name(MENU).with_marker(""))))
            .with_quick_completions(true)
            .with_partial_completions(true)
            .with_validator(Box::new(Source(text.clone())))
            .with_highlighter(Box::new(Source(text)))
            .with_ansi_colors(has_colours)
            .use_bracketed_paste(true)
            .with_external_printer(printer);
        Self { editor, above_prompt, is_reading: Arc::default() }
    }

    pub fn printer(&self) -> Printer {
        let (above_prompt, is_reading) = (self.above_prompt.clone(), self.is_reading.clone());
        Arc::new(move |channel, bytes| {
            let line = || String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
            // A full queue must not block the session, which the editor may be waiting for.
            if !is_reading.load(SeqCst) || above_prompt.try_send(line()).is_err() {
                console::write(channel, bytes);
            }
        })
    }

    /// `None` when the person leaves.
    pub fn read(&mut self) -> std::io::Result<Option<String>> {
        self.is_reading.store(true, SeqCst);
        let signal = self.editor.read_line(&Arrow);
        self.is_reading.store(false, SeqCst);
        // Losing the history is no reason to stop.
        let _ = self.editor.sync_history();
        Ok(match signal? {
            Signal::Success(input) => Some(input),
            Signal::CtrlD => None,
            _ => Some(String::new()),
        })
    }
}

struct Arrow;

impl Prompt for Arrow {
    fn render_prompt_left(&self) -> Cow<'_, str> {
        "> ".into()
    }

    fn render_prompt_right(&self) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_indicator(&self, _: PromptEditMode) -> Cow<'_, str> {
        "".into()
    }

    fn render_prompt_multiline_indicator(&self) -> Cow<'_, str> {
        "| ".into()
    }

    fn render_prompt_history_search_indicator(&self, search: PromptHistorySearch) -> Cow<'_, str> {
        format!("(search: {}) ", search.term).into()
    }
}

struct Source(Arc<Session>);

impl Validator for Source {
    fn validate(&self, input: &str) -> ValidationResult {
        if is_unfinished(&self.0, input) { ValidationResult::Incomplete } else { ValidationResult::Complete }
    }
}

impl Highlighter for Source {
    fn highlight(&self, input: &str, _: usize) -> StyledText {
        paint::source(input, &self.0.tokens(input.to_owned()).wait().unwrap_or_default())
    }
}

struct Names(Arc<Session>);

impl Completer for Names {
    fn complete(&mut self, input: &str, cursor: usize) -> CompletionResult {
        let typed = &input[..cursor];
        let is_part = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.' | '?');
        let dotted = &typed[typed.trim_end_matches(is_part).len()..];
        let dotted = dotted.rsplit("...").next().unwrap_or(dotted);
        let mut path: Vec<_> = dotted.split('.').map(|name| name.trim_end_matches('?').to_owned()).collect();
        let prefix = path.pop().unwrap_or_default();
        let (start, names): (_, Vec<_>) = match typed.starts_with('.') {
            true => (0, COMMANDS.iter().filter(|name| name.starts_with(typed)).map(|&name| name.to_owned()).collect()),
            false => (cursor - prefix.len(), self.0.members(path, prefix).wait().unwrap_or_default()),
        };
        let suggest = |value| Suggestion { value, span: Span::new(start, cursor), ..Suggestion::default() };
        CompletionResult::fresh(Vec::from_iter(names.into_iter().map(suggest)))
    }
}
