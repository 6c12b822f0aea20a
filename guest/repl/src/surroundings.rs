//! What must not carry over when a heap moves to another instance, process or machine.

use std::cell::{Cell, RefCell};

use cellar_abi::host;
use jiff::tz::TimeZone;

#[derive(Default)]
pub struct Surroundings {
    random: Cell<u64>,
    /// The host's clock when this instance was attached, and the session's uptime then.
    attached_at: Cell<(u64, u64)>,
    /// The greatest uptime given so far, in nanoseconds.
    uptime: Cell<u64>,
    time_zone: RefCell<Option<TimeZone>>,
    language: RefCell<Option<String>>,
    /// What a cell has made of `process.env.TZ`.
    chosen_zone: RefCell<Option<String>>,
}

impl Surroundings {
    pub fn attach(&self) {
        self.random.set(host().random_bytes(8).into_iter().fold(0, |seed, byte| seed << 8 | u64::from(byte)));
        self.attached_at.set((host().monotonic_nanoseconds(), self.uptime.get()));
        self.refresh();
    }

    /// Forgets what was asked of the host.
    pub fn refresh(&self) {
        self.time_zone.take();
        self.language.take();
    }

    pub fn random(&self) -> f64 {
        let mut generator = fastrand::Rng::with_seed(self.random.get());
        let number = (generator.u64(..) >> 11) as f64 / (1u64 << 53) as f64;
        self.random.set(generator.get_seed());
        number
    }

    /// Nanoseconds that the session has been loaded.
    pub fn uptime(&self) -> u64 {
        let (clock, uptime) = self.attached_at.get();
        self.uptime.set(uptime + host().monotonic_nanoseconds().saturating_sub(clock));
        self.uptime.get()
    }

    pub fn time_zone(&self) -> TimeZone {
        let name = || self.chosen_zone.borrow().clone().unwrap_or_else(|| host().time_zone());
        let find = |name: String| TimeZone::get(&name).or_else(|_| TimeZone::posix(&name));
        self.time_zone.borrow_mut().get_or_insert_with(|| find(name()).unwrap_or(TimeZone::UTC)).clone()
    }

    pub fn choose_time_zone(&self, name: Option<String>) {
        self.chosen_zone.replace(name);
        self.time_zone.take();
    }

    /// As Node finds it: `zh_CN.UTF-8` is `zh-CN`, and `C` is `en-US`.
    pub fn language(&self) -> String {
        let load = || {
            let setting = ["LC_ALL", "LC_MESSAGES", "LANG"]
                .into_iter()
                .find_map(|name| host().variable(name).filter(|value| !value.is_empty()));
            let tag = setting.unwrap_or_default().split(['.', '@']).next().unwrap_or_default().replace('_', "-");
            if cellar_builtins::is_language(&tag) { tag } else { "en-US".to_owned() }
        };
        self.language.borrow_mut().get_or_insert_with(load).clone()
    }
}
