//! Traffic with a child process or an HTTP request, carried by threads that block on it.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::Host;
use super::http::Loan;
use super::processes::Group;
use crate::Access;
use crate::guest::imports::channels;
use crate::guest::{Effect, Event, Handle, Message};
use crate::session::Inbox;

const CHUNK_BYTES: usize = 64 << 10;
/// Reading waits while this many messages are undelivered, so a fast writer cannot fill memory.
const MAX_QUEUED: usize = 16;

#[derive(Default)]
struct Flow {
    queued: usize,
    paused: [bool; 3],
    is_closed: bool,
}

pub fn background(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).map(drop)
}

/// The way from a channel's threads to its session.
pub struct Outlet {
    inbox: Arc<Inbox>,
    handle: Handle,
    flow: Mutex<Flow>,
    changed: Condvar,
}

impl Outlet {
    pub fn post(&self, message: Message) {
        let mut flow = self.flow.lock();
        if !flow.is_closed {
            flow.queued += 1;
            drop(flow);
            self.inbox.post(Event::Message((self.handle, message)));
        }
    }

    /// Passes a stream on until it ends or the channel does. The caller posts what ends it.
    pub fn pump(&self, number: u8, mut stream: impl Read) -> io::Result<()> {
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            let mut flow = self.flow.lock();
            self.changed.wait_while(&mut flow, |flow| {
                !flow.is_closed && (flow.paused[usize::from(number)] || flow.queued >= MAX_QUEUED)
            });
            if flow.is_closed {
                return Ok(());
            }
            drop(flow);
            match stream.read(&mut buffer) {
                Ok(0) => return Ok(()),
                Ok(count) => self.post(Message::Data((number, buffer[..count].to_vec()))),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut Flow)) {
        change(&mut self.flow.lock());
        self.changed.notify_all();
    }
}

/// Dropping it ends the traffic, and kills a child that is still running.
pub struct Channel {
    pub outlet: Arc<Outlet>,
    /// The mode under which it began.
    pub access: Access,
    /// For a helper of the session, the workspace in which it began.
    pub helps_in: Option<PathBuf>,
    pub group: Option<Arc<Group>>,
    pub request: Option<Loan>,
    input: Option<mpsc::Sender<Vec<u8>>>,
}

impl Channel {
    /// Whether it is a helper that may not write everywhere that the session now may.
    pub fn is_too_confined(&self, access: Access, workspace: &Path) -> bool {
        let has_moved = |began: &PathBuf| self.access == Access::WorkspaceWrite && !workspace.starts_with(began);
        self.helps_in.as_ref().is_some_and(|began| self.access < access || access == self.access && has_moved(began))
    }

    pub fn set_input(&mut self, mut input: impl Write + Send + 'static) -> io::Result<()> {
        let (outlet, (sender, receiver)) = (self.outlet.clone(), mpsc::channel());
        self.input = Some(sender);
        let write = move |bytes: Vec<u8>| outlet.post(Message::Sent(input.write_all(&bytes).err().map(Into::into)));
        background(move || receiver.into_iter().for_each(write))
    }

    pub fn note_delivery(&self) {
        self.outlet.change(|flow| flow.queued = flow.queued.saturating_sub(1));
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.outlet.change(|flow| flow.is_closed = true);
        self.group.iter().for_each(|group| group.end_if_running());
        self.request.iter().for_each(Loan::interrupt);
    }
}

impl Host {
    /// A channel for the next handle, which must be made from it.
    pub(super) fn new_channel(&self) -> Channel {
        let outlet = Outlet {
            inbox: self.inbox.clone(),
            handle: self.handles.peek(),
            flow: Mutex::default(),
            changed: Condvar::new(),
        };
        Channel {
            outlet: Arc::new(outlet),
            access: self.policy.access(),
            helps_in: None,
            group: None,
            request: None,
            input: None,
        }
    }
}

impl channels::Host for Host {
    fn send(&mut self, channel: Handle, bytes: Vec<u8>) {
        let Some(channel) = self.handles.channel(channel) else { return };
        if channel.helps_in.is_some() {
            self.effects.note(Effect::Bridge);
        }
        if channel.input.as_ref().is_none_or(|input| input.send(bytes).is_err()) {
            channel.outlet.post(Message::Sent(Some(io::Error::from(io::ErrorKind::BrokenPipe).into())));
        }
    }

    fn close_input(&mut self, channel: Handle) {
        self.handles.channel(channel).into_iter().for_each(|channel| channel.input = None);
    }

    fn pause(&mut self, channel: Handle, number: u8, paused: bool) {
        let set =
            |flow: &mut Flow| flow.paused.get_mut(usize::from(number)).into_iter().for_each(|stream| *stream = paused);
        self.handles.channel(channel).into_iter().for_each(|channel| channel.outlet.change(set));
    }

    fn receive(&mut self, handle: Handle, timeout: Option<u32>) -> Option<Message> {
        let deadline = timeout.map(|timeout| Instant::now() + Duration::from_millis(timeout.into()));
        let channel = self.handles.channel(handle)?;
        loop {
            let until = deadline.into_iter().fold(Instant::now() + Duration::from_millis(10), Instant::min);
            if let Some(message) = self.inbox.receive_message(handle, until) {
                channel.note_delivery();
                return Some(message);
            }
            if deadline == Some(until) || self.watchdog.must_stop() {
                return None;
            }
        }
    }
}
