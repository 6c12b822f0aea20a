//! How other threads reach a session's thread.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::live::Live;
use super::worker::Worker;
use crate::guest::{Event, Handle, Message};

const SPIN_TIME: Duration = Duration::from_micros(100);

pub struct Job {
    pub run: Box<dyn FnOnce(Runner) + Send>,
    pub turn: Turn,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    AfterCell,
    /// It changes no variable, so it need not wait for a cell that is awaiting something.
    DuringCell,
    /// The same, and ahead of the jobs that are queued.
    First,
}

/// Who runs a job.
pub enum Runner<'a> {
    Worker(&'a mut Worker),
    WaitingCell(&'a mut Live),
}

#[derive(Default)]
struct Queues {
    jobs: VecDeque<Job>,
    events: VecDeque<Event>,
    has_thread: bool,
}

#[derive(Default)]
pub struct Inbox {
    queues: Mutex<Queues>,
    arrival: Condvar,
    cancels: AtomicU64,
    /// Whether the last thread unloaded the session by itself.
    pub(super) was_idle: AtomicBool,
}

pub enum Mail {
    Job(Job),
    Event(Event),
}

impl Inbox {
    /// Queues a job. True if the caller must start a thread to run it.
    pub fn submit(&self, job: Job) -> bool {
        let mut queues = self.queues.lock();
        if job.turn == Turn::First {
            queues.jobs.push_front(job);
        } else {
            queues.jobs.push_back(job);
        }
        let had_thread = std::mem::replace(&mut queues.has_thread, true);
        drop(queues);
        self.arrival.notify_one();
        !had_thread
    }

    pub fn post(&self, event: Event) {
        self.queues.lock().events.push_back(event);
        self.arrival.notify_one();
    }

    /// A quick tool or client answers sooner than a sleeping thread wakes.
    fn spin(&self, until: Instant) {
        let until = until.min(Instant::now() + SPIN_TIME);
        let is_empty = |queues: &Queues| queues.events.is_empty() && queues.jobs.is_empty();
        while Instant::now() < until && is_empty(&self.queues.lock()) {
            std::thread::yield_now();
        }
    }

    /// Cancels every cell that was asked for before now.
    pub fn cancel(&self) {
        let _queues = self.queues.lock();
        self.cancels.fetch_add(1, SeqCst);
        self.arrival.notify_one();
    }

    pub fn cancels(&self) -> u64 {
        self.cancels.load(SeqCst)
    }

    pub fn has_urgent_job(&self) -> bool {
        self.queues.lock().jobs.iter().any(|job| job.turn != Turn::DuringCell)
    }

    /// Waits for a job or an event.
    pub fn receive(&self, until: Instant) -> Option<Mail> {
        self.spin(until);
        let mut queues = self.queues.lock();
        if until > Instant::now() {
            self.arrival.wait_while_until(
                &mut queues,
                |queues| queues.jobs.is_empty() && queues.events.is_empty(),
                until,
            );
        }
        queues.jobs.pop_front().map(Mail::Job).or_else(|| queues.events.pop_front().map(Mail::Event))
    }

    /// Waits for an event, a job that can interleave, or a cancel after the first `cancels`.
    pub fn receive_during_cell(&self, until: Instant, cancels: u64) -> Option<Mail> {
        let has_job = |queues: &Queues| queues.jobs.front().is_some_and(|job| job.turn != Turn::AfterCell);
        self.spin(until);
        let mut queues = self.queues.lock();
        if until > Instant::now() {
            let is_quiet =
                |queues: &mut Queues| queues.events.is_empty() && !has_job(queues) && self.cancels() <= cancels;
            self.arrival.wait_while_until(&mut queues, is_quiet, until);
        }
        if has_job(&queues) {
            queues.jobs.pop_front().map(Mail::Job)
        } else {
            queues.events.pop_front().map(Mail::Event)
        }
    }

    /// Waits for a message on one channel. Other events stay queued.
    pub fn receive_message(&self, channel: Handle, until: Instant) -> Option<Message> {
        let find = |queues: &Queues| {
            queues.events.iter().position(|event| matches!(event, Event::Message((from, _)) if *from == channel))
        };
        self.spin(until);
        let mut queues = self.queues.lock();
        self.arrival.wait_while_until(&mut queues, |queues| find(queues).is_none(), until);
        match find(&queues).and_then(|index| queues.events.remove(index))? {
            Event::Message((_, message)) => Some(message),
            _ => None,
        }
    }

    pub fn has_thread(&self) -> bool {
        self.queues.lock().has_thread
    }

    /// Lets the thread end, unless a job has come.
    pub fn try_retire(&self) -> bool {
        let mut queues = self.queues.lock();
        queues.has_thread = !queues.jobs.is_empty();
        !queues.has_thread
    }

    /// Drops the jobs that no thread can run. Their callers hear of it.
    pub fn abandon(&self) {
        let queues = std::mem::take(&mut *self.queues.lock());
        drop(queues);
    }
}
