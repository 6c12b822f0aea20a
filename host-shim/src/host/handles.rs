//! The things that a session holds outside its heap.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::Host;
use super::channels::Channel;
use super::files::OpenFile;
use crate::Session;
use crate::guest::{Handle, imports};

const SAME_MOMENT: Duration = Duration::from_millis(5);

enum Thing {
    Timer {
        due: Instant,
        period: Option<Duration>,
        /// `due` gives the order. The timer waits for this too, so that it is never early.
        not_before: Instant,
        is_immediate: bool,
    },
    /// With the session of a `code.run`, which is cancelled when it is dropped.
    ToolCall(Option<Session>),
    Channel(Channel),
    File(OpenFile),
}

struct Held {
    thing: Thing,
    keeps_alive: bool,
    /// Made by the running cell's own code, and not by an earlier cell's callback.
    is_cells: bool,
}

pub struct Handles {
    next: Handle,
    /// The first handle that was made since the heap's last commit.
    uncommitted: Handle,
    held: BTreeMap<Handle, Held>,
    timers: BTreeSet<(Instant, Handle)>,
    /// When the running step started its first timer. Those started just after count from then,
    /// so that their order follows their delays.
    turn: Option<Instant>,
    step_is_cells: bool,
    /// The running step began with an event of an earlier cell. The bridge serves them all.
    pub step_is_earlier_cells: bool,
    /// Channels that have had traffic since the last commit, and files that have been written.
    pub(super) used: BTreeSet<Handle>,
    /// How far reads have moved each file's position since then.
    pub(super) read_bytes: BTreeMap<Handle, u64>,
}

impl Handles {
    pub fn new() -> Self {
        // A random start keeps numbers apart from those of earlier processes and other forks.
        let next = (getrandom::u64().unwrap_or_default() >> 12) + 1;
        Self {
            next,
            uncommitted: next,
            held: BTreeMap::new(),
            timers: BTreeSet::new(),
            turn: None,
            step_is_cells: false,
            step_is_earlier_cells: false,
            used: BTreeSet::new(),
            read_bytes: BTreeMap::new(),
        }
    }

    fn add(&mut self, thing: Thing) -> Handle {
        let handle = self.next;
        self.next += 1;
        self.held.insert(handle, Held { thing, keeps_alive: true, is_cells: self.step_is_cells });
        handle
    }

    /// The number that the next handle will have.
    pub fn peek(&self) -> Handle {
        self.next
    }

    pub(super) fn add_call(&mut self, nested: Option<Session>) -> Handle {
        self.add(Thing::ToolCall(nested))
    }

    pub(super) fn add_channel(&mut self, channel: Channel) -> Handle {
        self.add(Thing::Channel(channel))
    }

    pub(super) fn channel(&mut self, handle: Handle) -> Option<&mut Channel> {
        match &mut self.held.get_mut(&handle)?.thing {
            Thing::Channel(channel) => {
                self.used.insert(handle);
                Some(channel)
            }
            _ => None,
        }
    }

    pub(super) fn end_channels(&mut self, ends: impl Fn(&Channel) -> bool) -> Vec<Handle> {
        let ended = self.held.extract_if(.., |_, held| matches!(&held.thing, Thing::Channel(channel) if ends(channel)));
        ended.map(|(handle, _)| handle).collect()
    }

    /// Those of `code.run`.
    pub(super) fn nested_sessions(&self) -> impl Iterator<Item = &Session> {
        self.held
            .values()
            .filter_map(|held| if let Thing::ToolCall(nested) = &held.thing { nested.as_ref() } else { None })
    }

    /// The delays, children and requests from the handle `first` on.
    pub fn new_waits(&self, first: Handle) -> Vec<Handle> {
        let is_wait = |held: &Held| match &held.thing {
            Thing::Timer { period, is_immediate, .. } => period.is_none() && !is_immediate,
            Thing::Channel(channel) => held.keeps_alive && channel.helps_in.is_none(),
            _ => false,
        };
        self.held.range(first..).filter(|(_, held)| is_wait(held)).map(|(&handle, _)| handle).collect()
    }

    pub(super) fn add_file(&mut self, file: OpenFile) -> Handle {
        self.add(Thing::File(file))
    }

    pub(super) fn file(&self, handle: Handle) -> Option<&OpenFile> {
        match &self.held.get(&handle)?.thing {
            Thing::File(file) => Some(file),
            _ => None,
        }
    }

    pub fn release(&mut self, handle: Handle) {
        if let Some(Held { thing: Thing::Timer { due, .. }, .. }) = self.held.remove(&handle) {
            self.timers.remove(&(due, handle));
        }
    }

    pub fn live(&self) -> Vec<Handle> {
        self.held.keys().copied().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    fn sources(&self) -> impl Iterator<Item = &Held> {
        self.held.values().filter(|held| !matches!(held.thing, Thing::File(_)))
    }

    /// Whether any event can still come.
    pub fn can_wake(&self) -> bool {
        // An idle bridge, or a child that was told not to hold the session, wakes no one.
        self.sources().any(|held| held.keeps_alive || matches!(held.thing, Thing::Timer { .. }))
    }

    /// Whether Node would go on running for one of these.
    pub fn keep_alive(&self) -> bool {
        self.sources().any(|held| held.keeps_alive)
    }

    pub fn next_due(&self) -> Option<Instant> {
        match self.held.get(&self.timers.first()?.1)?.thing {
            Thing::Timer { due, not_before, .. } => Some(due.max(not_before)),
            _ => None,
        }
    }

    /// The oldest timer with no delay, from the handle `first` on.
    pub fn next_immediate(&self, first: Handle) -> Option<Handle> {
        let is_immediate = |held: &Held| matches!(held.thing, Thing::Timer { is_immediate: true, .. });
        self.held.range(first..).find(|(_, held)| is_immediate(held)).map(|(&handle, _)| handle)
    }

    pub fn due_timer(&self) -> Option<Handle> {
        self.next_due().filter(|due| *due <= Instant::now()).and(self.timers.first()).map(|timer| timer.1)
    }

    pub fn begin_cell(&mut self) {
        self.held.values_mut().for_each(|held| held.is_cells = false);
        self.turn = None;
        (self.step_is_cells, self.step_is_earlier_cells) = (true, false);
    }

    /// Notes that a handle's event is about to be delivered. False if the handle has ended.
    pub fn begin_event(&mut self, handle: Handle) -> bool {
        let Some(held) = self.held.get_mut(&handle) else { return false };
        self.turn = None;
        let is_helper = matches!(&held.thing, Thing::Channel(channel) if channel.helps_in.is_some());
        (self.step_is_cells, self.step_is_earlier_cells) = (held.is_cells, !held.is_cells && !is_helper);
        if let Thing::Timer { due, period: Some(period), .. } = &mut held.thing {
            self.timers.remove(&(*due, handle));
            *due = Instant::now() + *period;
            self.timers.insert((*due, handle));
        } else if let Some(channel) = self.channel(handle) {
            channel.note_delivery();
        } else {
            self.release(handle);
        }
        true
    }

    pub(super) fn is_committed(&self, handle: Handle) -> bool {
        handle < self.uncommitted
    }

    pub fn commit(&mut self) {
        self.uncommitted = self.next;
        self.used.clear();
        self.read_bytes.clear();
    }

    /// Ends what the rolled-back heap no longer knows of, and what it is out of step with.
    pub fn roll_back(&mut self) {
        for (handle, bytes) in std::mem::take(&mut self.read_bytes) {
            if self.file(handle).is_some_and(|open| open.unread(bytes).is_err()) {
                self.release(handle);
            }
        }
        let made: Vec<_> = self.held.range(self.uncommitted..).map(|(&handle, _)| handle).collect();
        made.into_iter().chain(std::mem::take(&mut self.used)).for_each(|handle| self.release(handle));
    }

    /// Ends what a stopped cell was waiting for, and gives those handles. Its intervals, open
    /// files and unreferenced children are finished work, and stay.
    pub fn end_waits(&mut self) -> Vec<Handle> {
        let is_wait = |held: &Held| match held.thing {
            Thing::ToolCall(_) => true,
            Thing::Channel(_) => held.is_cells && held.keeps_alive,
            Thing::Timer { period, .. } => held.is_cells && period.is_none(),
            Thing::File(_) => false,
        };
        let waits: Vec<_> = self.held.iter().filter(|(_, held)| is_wait(held)).map(|(&handle, _)| handle).collect();
        waits.iter().for_each(|&handle| self.release(handle));
        waits
    }

    pub fn clear(&mut self) {
        self.held.clear();
        self.timers.clear();
    }
}

impl imports::timers::Host for Host {
    fn start(&mut self, delay: u32, repeat: bool) -> Handle {
        let handles = &mut self.handles;
        let delay = Duration::from_millis(delay.into());
        let turn = handles.turn.filter(|turn| turn.elapsed() < SAME_MOMENT).unwrap_or_else(Instant::now);
        handles.turn = Some(turn);
        let (due, not_before) = (turn + delay, Instant::now() + delay);
        let handle = handles.add(Thing::Timer {
            due,
            period: repeat.then_some(delay),
            not_before,
            is_immediate: delay.is_zero(),
        });
        handles.timers.insert((due, handle));
        handle
    }

    fn sleep(&mut self, time: u32) {
        let end = Instant::now() + Duration::from_millis(time.into());
        while let Some(left) = end.checked_duration_since(Instant::now()).filter(|_| !self.watchdog.must_stop()) {
            std::thread::sleep(left.min(Duration::from_millis(10)));
        }
    }
}

impl imports::handles::Host for Host {
    fn release(&mut self, handle: Handle) {
        self.handles.release(handle);
    }

    fn keep_alive(&mut self, handle: Handle, keep: bool) {
        self.handles.held.entry(handle).and_modify(|held| held.keeps_alive = keep);
    }
}
