//! Splits piped input into cells.

use std::io::{self, BufRead};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::{Result, anyhow};
use cellar::Session;

use super::{is_command, is_unfinished};

/// A program that waits for each result sends no next line, and a file or heredoc has one at once.
const LOOK_AHEAD: Duration = Duration::from_millis(20);

pub struct Script<'a> {
    /// A session that runs nothing.
    text: &'a Session,
    lines: Receiver<Result<String>>,
    next: Option<Result<String>>,
}

impl<'a> Script<'a> {
    pub fn from_standard_input(text: &'a Session) -> io::Result<Self> {
        let (sender, lines) = mpsc::sync_channel(64);
        std::thread::Builder::new().spawn(move || {
            (1..).zip(io::stdin().lock().lines()).try_for_each(|(number, line)| {
                let line = line.map(|line| format!("{}\n", line.trim_start_matches('\u{feff}')));
                sender.send(line.map_err(|error| anyhow!("cannot read line {number}: {error}")))
            })
        })?;
        Ok(Self { text, lines, next: None })
    }

    pub fn next_cell(&mut self) -> Result<Option<String>> {
        let mut cell = String::new();
        while let Some(line) = self.next.take().or_else(|| self.lines.recv().ok()) {
            cell += &line?;
            if !is_unfinished(self.text, &cell) && !self.goes_on(&cell)? {
                break;
            }
        }
        Ok((!cell.is_empty()).then_some(cell))
    }

    fn goes_on(&mut self, cell: &str) -> Result<bool> {
        self.next = self.lines.recv_timeout(LOOK_AHEAD).ok();
        Ok(match &self.next {
            Some(Ok(line)) if !is_command(cell) => self.text.continues(cell.to_owned(), line.clone()).wait()?,
            _ => false,
        })
    }
}
