//! The queues that run before control goes back to the host, in Node's order.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::job::{Job, JobExecutor, NativeAsyncJob, PromiseJob};
use boa_engine::object::Internals;
use boa_engine::{Context, JsObject, JsResult, JsValue};
use futures_lite::future::poll_once;
use indexmap::IndexSet;

use crate::diagnostic::{describe_thrown, warn};
use crate::state::State;
use crate::{js, losses};

/// Rejections beyond this many between two cells are not reported, so that they are not kept.
const MAX_TRACKED: usize = 10_000;
const MAX_REPORTED: usize = 5;

#[derive(Default)]
pub struct Jobs {
    ticks: RefCell<VecDeque<PromiseJob>>,
    microtasks: RefCell<VecDeque<PromiseJob>>,
    /// Boa's steps of loading a module. None of them waits, since files are read at once.
    loads: RefCell<VecDeque<NativeAsyncJob>>,
    unhandled: RefCell<IndexSet<JsObject>>,
    /// Rejections that the library has not been offered yet.
    fresh: RefCell<VecDeque<JsObject>>,
    /// See `onUncaught` in native.d.ts.
    handler: RefCell<Option<JsObject>>,
    /// See `asyncContext` in native.d.ts.
    async_context: RefCell<Option<JsObject>>,
    /// Whether something has been reported that would have ended Node.
    pub has_failed: Cell<bool>,
}

fn pop<T>(queue: &RefCell<VecDeque<T>>) -> Option<T> {
    queue.borrow_mut().pop_front()
}

/// Where Node would end the process, a session says what happened and goes on.
pub fn report_uncaught<T>(result: JsResult<T>, context: &mut Context) {
    if let Err(error) = result {
        let thrown = js::thrown(error, context);
        if !State::of(context).jobs.offer(std::slice::from_ref(&thrown), context) {
            State::of(context).jobs.has_failed.set(true);
            warn(&format!("uncaught exception in a callback: {}", describe_thrown(&thrown, context)));
        }
    }
}

impl Jobs {
    pub fn async_context(&self) -> Option<JsObject> {
        self.async_context.borrow().clone()
    }

    pub fn set_async_context(&self, carried: Option<JsObject>) {
        self.async_context.replace(carried);
    }

    fn job(&self, callback: JsObject) -> PromiseJob {
        let carried = self.async_context();
        PromiseJob::new(move |context| {
            State::of(context).jobs.set_async_context(carried);
            callback.call(&JsValue::undefined(), &[], context)
        })
    }

    pub fn next_tick(&self, callback: JsObject) {
        self.ticks.borrow_mut().push_back(self.job(callback));
    }

    pub fn queue_microtask(&self, callback: JsObject) {
        self.microtasks.borrow_mut().push_back(self.job(callback));
    }

    pub fn on_uncaught(&self, handler: JsObject) {
        self.handler.replace(Some(handler));
    }

    /// True if a listener on `process` has taken care of it.
    fn offer(&self, args: &[JsValue], context: &mut Context) -> bool {
        let handler = self.handler.borrow().clone();
        handler.is_some_and(|handler| {
            handler.call(&JsValue::undefined(), args, context).is_ok_and(|taken| taken.to_boolean())
        })
    }

    pub fn run_loads(&self, context: &mut Context) {
        while let Some(job) = pop(&self.loads) {
            let result = futures_lite::future::block_on(poll_once(job.call(&RefCell::new(&mut *context))));
            report_uncaught(result.transpose(), context);
        }
    }

    pub fn drain(&self, context: &mut Context) {
        loop {
            while let Some(job) = pop(&self.ticks) {
                report_uncaught(job.call(context), context);
            }
            while let Some(job) = pop(&self.microtasks) {
                report_uncaught(job.call(context), context);
            }
            self.set_async_context(None);
            self.run_loads(context);
            if !self.ticks.borrow().is_empty() || !self.microtasks.borrow().is_empty() {
                continue;
            }
            let Some(promise) = pop(&self.fresh) else { return context.clear_kept_objects() };
            let is_stray = self.unhandled.borrow().contains(&promise) && !State::of(context).cells.is_own(&promise);
            if let (true, Internals::Promise(PromiseState::Rejected(reason))) = (is_stray, promise.internals())
                && self.offer(&[reason, promise.clone().into()], context)
            {
                self.handled(&promise);
            }
        }
    }

    pub fn rejected(&self, promise: JsObject) {
        let mut unhandled = self.unhandled.borrow_mut();
        if unhandled.len() < MAX_TRACKED {
            self.fresh.borrow_mut().extend(self.handler.borrow().is_some().then(|| promise.clone()));
            unhandled.insert(promise);
        }
    }

    pub fn handled(&self, promise: &JsObject) {
        self.unhandled.borrow_mut().swap_remove(promise);
    }

    /// True if there was anything to forget.
    pub fn report_rejections(&self, context: &mut Context) -> bool {
        let unhandled = self.unhandled.take();
        let reason = |promise: &JsObject| match promise.internals() {
            // A lost handle has a notice of its own.
            Internals::Promise(PromiseState::Rejected(reason)) if !losses::is_loss(&reason) => Some(reason),
            _ => None,
        };
        let reasons: Vec<_> = unhandled.iter().filter_map(reason).collect();
        for reason in reasons.iter().take(MAX_REPORTED) {
            self.has_failed.set(true);
            warn(&format!("unhandled rejection: {}", describe_thrown(reason, context)));
        }
        if reasons.len() > MAX_REPORTED {
            warn(&format!("{} more unhandled rejections", reasons.len() - MAX_REPORTED));
        }
        !unhandled.is_empty()
    }
}

impl JobExecutor for Jobs {
    fn enqueue_job(self: Rc<Self>, job: Job, _: &mut Context) {
        match job {
            Job::PromiseJob(job) => self.microtasks.borrow_mut().push_back(job),
            Job::GenericJob(job) => {
                self.microtasks.borrow_mut().push_back(PromiseJob::new(|context| job.call(context)))
            }
            Job::AsyncJob(job) => self.loads.borrow_mut().push_back(job),
            // The language does not promise that a finalizer ever runs, and only `Atomics.waitAsync`
            // starts timers, which no other thread exists to need.
            _ => {}
        }
    }

    fn run_jobs(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        self.drain(context);
        Ok(())
    }
}
