//! A thread that asks the watchdog of each running guest, and pulls the brake of one that must stop.
//!
//! It exists only while guests run, so that an idle process never wakes.

use std::collections::BTreeMap;
use std::time::Duration;

use cellar_heap::Brake;
use parking_lot::Mutex;

use crate::guest::StopReason;
use crate::host::Watchdog;

const ROUND: Duration = Duration::from_millis(10);
const IDLE_ROUNDS: u32 = 50;

struct Patrol {
    running: BTreeMap<u64, (Watchdog, Brake)>,
    next: u64,
    /// Zero while there is no thread.
    rounds_left: u32,
}

static PATROL: Mutex<Patrol> = Mutex::new(Patrol { running: BTreeMap::new(), next: 0, rounds_left: 0 });

/// A call into a guest, watched until this is finished or dropped.
pub struct Watch(u64);

impl Watch {
    pub fn start(watchdog: Watchdog, brake: Brake) -> Self {
        let mut patrol = PATROL.lock();
        if patrol.rounds_left == 0 {
            std::thread::spawn(make_rounds);
        }
        let id = patrol.next;
        (patrol.next, patrol.rounds_left) = (id + 1, IDLE_ROUNDS);
        patrol.running.insert(id, (watchdog, brake));
        Self(id)
    }

    /// Why the brake was pulled, if it was.
    pub fn finish(self) -> Option<StopReason> {
        let watched = PATROL.lock().running.remove(&self.0);
        watched?.0.take_verdict()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        PATROL.lock().running.remove(&self.0);
    }
}

fn make_rounds() {
    loop {
        std::thread::sleep(ROUND);
        let mut patrol = PATROL.lock();
        for (watchdog, brake) in patrol.running.values_mut() {
            if watchdog.must_stop() {
                brake.pull();
            }
        }
        patrol.rounds_left -= u32::from(patrol.running.is_empty());
        if patrol.rounds_left == 0 {
            return;
        }
    }
}
