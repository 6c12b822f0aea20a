//! A request, and the ways to get its answer.

use std::sync::mpsc;

use super::Session;
use super::inbox::{Job, Runner, Turn};
use super::worker::Worker;
use crate::{Error, Result};

/// A request that has not been made yet. Call [`Pending::wait`] or [`Pending::then`].
#[must_use]
pub struct Pending<'a, T> {
    pub(super) session: &'a Session,
    pub(super) work: Box<dyn FnOnce(Runner) -> Result<T> + Send>,
    pub(super) turn: Turn,
}

/// Calls back exactly once, even if the session's thread dies first.
struct Callback<T>(Option<Box<dyn FnOnce(Result<T>) + Send>>);

impl<T> Callback<T> {
    fn call(&mut self, result: impl FnOnce() -> Result<T>) {
        if let Some(done) = self.0.take() {
            done(result());
        }
    }
}

impl<T> Drop for Callback<T> {
    fn drop(&mut self) {
        self.call(|| Err(wasmtime::format_err!("the session's thread ended").into()));
    }
}

impl<T: Send + 'static> Pending<'_, T> {
    pub fn wait(self) -> Result<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        self.then(move |result| drop(sender.send(result)));
        receiver.recv().map_err(|error| Error::Engine(error.into()))?
    }

    /// Returns at once. `done` runs on the session's thread, which does nothing else meanwhile.
    pub fn then(self, done: impl FnOnce(Result<T>) + Send + 'static) {
        let Self { session, work, turn } = self;
        let mut callback = Callback(Some(Box::new(done)));
        let run = move |runner: Runner| {
            let result = work(runner);
            callback.call(|| result);
        };
        if session.inbox.submit(Job { run: Box::new(run), turn }) {
            Worker::spawn(session.cellar.clone(), session.name.clone(), session.inbox.clone());
        }
    }
}
