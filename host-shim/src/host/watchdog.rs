//! Decides when running guest code must be stopped.

use std::sync::Arc;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::Limits;
use crate::guest::StopReason;
use crate::session::Inbox;

/// A step that an event began may overrun a limit by this much. A cell that is mostly waiting is
/// then stopped at an `await`, and keeps its work.
const GRACE: Duration = Duration::from_millis(100);
/// How long a callback between cells may hold up a request.
const CALLBACK_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Watchdog {
    inbox: Arc<Inbox>,
    limits: Limits,
    /// The count of cancels when the work was asked for.
    cancels: u64,
    is_callback: bool,
    began: Instant,
    step_began: Instant,
    grace: Duration,
    /// Time spent in finished steps.
    computed: Duration,
    verdict: Option<StopReason>,
}

fn milliseconds(time: Duration) -> u32 {
    time.as_millis().try_into().unwrap_or(u32::MAX)
}

impl Watchdog {
    pub fn new(inbox: Arc<Inbox>) -> Self {
        let now = Instant::now();
        Self {
            cancels: inbox.cancels(),
            inbox,
            limits: Limits::default(),
            is_callback: false,
            began: now,
            step_began: now,
            grace: Duration::ZERO,
            computed: Duration::ZERO,
            verdict: None,
        }
    }

    pub fn watch_cell(&mut self, limits: Limits, cancels: u64) {
        *self = Self { limits, cancels, ..Self::new(self.inbox.clone()) };
    }

    /// A callback between cells has the last cell's limits.
    pub fn watch_callback(&mut self, limits: Limits) {
        *self = Self { limits, is_callback: true, ..Self::new(self.inbox.clone()) };
    }

    /// For calls that run no user code.
    pub fn relax(&mut self) {
        *self = Self { cancels: u64::MAX, ..Self::new(self.inbox.clone()) };
    }

    pub fn begin_step(&mut self) {
        self.step_began = Instant::now();
    }

    pub fn end_step(&mut self) {
        self.computed += self.step_began.elapsed();
        self.grace = GRACE;
    }

    pub fn deadline(&self) -> Instant {
        self.began + self.limits.wall_time
    }

    /// The limit that has been passed, between steps.
    pub fn exceeded(&self) -> Option<StopReason> {
        self.exceeded_after(Duration::ZERO)
    }

    fn exceeded_after(&self, running: Duration) -> Option<StopReason> {
        let is_dawdling = self.is_callback && running >= CALLBACK_PATIENCE;
        // A cancel is meant for cells, so a callback gets time to finish.
        if self.inbox.cancels() > self.cancels && (is_dawdling || !self.is_callback) {
            Some(StopReason::Cancelled)
        } else if Instant::now() >= self.deadline() {
            Some(StopReason::WallTime(milliseconds(self.limits.wall_time)))
        } else if self.computed + running >= self.limits.compute_time {
            Some(StopReason::ComputeTime(milliseconds(self.limits.compute_time)))
        } else if is_dawdling && self.inbox.has_urgent_job() {
            Some(StopReason::ComputeTime(milliseconds(CALLBACK_PATIENCE)))
        } else {
            None
        }
    }

    /// Whether the running step must be ended. Once true, it stays true.
    pub fn must_stop(&mut self) -> bool {
        let running = self.step_began.elapsed();
        if self.verdict.is_none() && running >= self.grace {
            self.verdict = self.exceeded_after(running);
        }
        self.verdict.is_some()
    }

    pub fn take_verdict(&mut self) -> Option<StopReason> {
        self.verdict.take()
    }

    /// Runs a call that may block for ever on a thread of its own, and abandons it if the step
    /// must be ended. The step is then rolled back, whatever the guest makes of the error.
    pub fn interruptible<T: Send + 'static>(
        &mut self,
        call: impl FnOnce() -> std::io::Result<T> + Send + 'static,
    ) -> std::io::Result<T> {
        let (sender, receiver) = mpsc::sync_channel(1);
        if !self.must_stop() {
            std::thread::Builder::new().spawn(move || sender.send(call()))?;
        }
        while !self.must_stop() {
            match receiver.recv_timeout(Duration::from_millis(10)) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                result => return result.map_err(std::io::Error::other)?,
            }
        }
        Err(std::io::ErrorKind::Interrupted.into())
    }
}
