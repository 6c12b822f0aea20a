//! Collects what a session prints, keeping the start and the end when there is too much.

use std::collections::VecDeque;

use super::Host;
use crate::guest::{Channel, imports};
use crate::{Limits, Printer};

/// Each entry costs memory beyond its text, so their count is bounded too.
const MAX_ENTRIES: usize = 1_000_000;

pub struct Output {
    printer: Option<Printer>,
    limit: usize,
    head: Vec<String>,
    head_bytes: usize,
    tail: VecDeque<String>,
    tail_bytes: usize,
    omitted_bytes: usize,
    /// What no line ending has followed yet. It may end in half of a character.
    partial: Vec<u8>,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            printer: None,
            limit: Limits::default().output_bytes,
            head: Vec::new(),
            head_bytes: 0,
            tail: VecDeque::new(),
            tail_bytes: 0,
            omitted_bytes: 0,
            partial: Vec::new(),
        }
    }
}

impl Output {
    pub fn configure(&mut self, limit: usize, printer: Option<Printer>) {
        let earlier = if printer.is_some() || limit != self.limit { self.take() } else { Vec::new() };
        (self.limit, self.printer) = (limit, printer);
        earlier.into_iter().for_each(|entry| self.note(entry));
    }

    pub fn is_empty(&self) -> bool {
        self.head.is_empty() && self.tail.is_empty() && self.partial.is_empty()
    }

    /// Adds a message of Cellar's own.
    pub fn note(&mut self, message: String) {
        self.end_partial();
        self.write(Channel::Stderr, (message + "\n").into());
    }

    fn write(&mut self, channel: Channel, mut bytes: Vec<u8>) {
        if let Some(printer) = &self.printer {
            return printer(channel, &bytes);
        }
        if self.partial.is_empty() {
            self.partial = bytes;
        } else {
            self.partial.append(&mut bytes);
        }
        if self.partial.pop_if(|last| *last == b'\n').is_some() || self.partial.len() > self.limit {
            self.push_partial();
        }
    }

    fn end_partial(&mut self) {
        if !self.partial.is_empty() {
            self.push_partial();
        }
    }

    fn push_partial(&mut self) {
        let entry = String::from_utf8(std::mem::take(&mut self.partial));
        self.push(entry.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()));
    }

    fn push(&mut self, mut entry: String) {
        if self.tail.is_empty() && self.omitted_bytes == 0 && self.head.len() < MAX_ENTRIES / 2 {
            if self.head_bytes + entry.len() < self.limit / 2 {
                self.head_bytes += entry.len() + 1;
                return self.head.push(entry);
            }
            if self.head_bytes + entry.len() >= self.limit {
                let rest = entry.split_off(entry.floor_char_boundary((self.limit / 2).saturating_sub(self.head_bytes)));
                self.head_bytes += entry.len();
                self.head.push(std::mem::replace(&mut entry, rest));
            }
        }
        self.tail_bytes += entry.len() + 1;
        self.tail.push_back(entry);
        self.trim_tail(self.limit);
    }

    fn trim_tail(&mut self, limit: usize) {
        while self.head_bytes + self.tail_bytes > limit || self.tail.len() > MAX_ENTRIES / 2 {
            let excess = (self.head_bytes + self.tail_bytes).saturating_sub(limit);
            let is_only = self.tail.len() == 1;
            let dropped = match self.tail.front_mut() {
                Some(only) if is_only && excess < only.len() => {
                    only.drain(..only.ceil_char_boundary(excess)).as_str().len()
                }
                _ => match self.tail.pop_front() {
                    Some(oldest) => oldest.len() + 1,
                    None => break,
                },
            };
            self.tail_bytes -= dropped;
            self.omitted_bytes += dropped;
        }
    }

    /// The bytes that the limit leaves for a cell's result. It is never less than half the limit.
    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.head_bytes + self.tail_bytes + self.partial.len()).max(self.limit / 2)
    }

    /// Takes the entries, cut further if need be to leave `reserved` bytes of the limit unused.
    pub fn take_leaving(&mut self, reserved: usize) -> Vec<String> {
        self.end_partial();
        // The head never has more than half of the limit, and the result needs no more than the rest.
        self.trim_tail(self.limit.saturating_sub(reserved));
        self.take()
    }

    pub fn take(&mut self) -> Vec<String> {
        self.end_partial();
        let fresh = Self { printer: self.printer.clone(), limit: self.limit, ..Self::default() };
        let Self { mut head, tail, omitted_bytes, .. } = std::mem::replace(self, fresh);
        head.extend((omitted_bytes > 0).then(|| omission_note(omitted_bytes)));
        head.extend(tail);
        head
    }
}

fn omission_note(bytes: usize) -> String {
    format!("[… {bytes} bytes omitted: the output is over the limit …]")
}

/// `text`, with as much of its middle left out as makes it fit.
pub fn cut_middle(text: String, limit: usize) -> String {
    if text.len() <= limit {
        return text;
    }
    let (head, tail) = (text.floor_char_boundary(limit / 2), text.ceil_char_boundary(text.len() - limit / 2));
    format!("{}\n{}\n{}", &text[..head], omission_note(tail - head), &text[tail..])
}

impl imports::output::Host for Host {
    fn write(&mut self, channel: Channel, bytes: Vec<u8>) {
        self.output.write(channel, bytes);
    }

    fn last_words(&mut self, message: String) {
        self.last_words = Some(cut_middle(message, 2048));
    }
}
