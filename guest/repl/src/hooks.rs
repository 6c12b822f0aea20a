//! Answers what the engine asks of its host.

use std::rc::Weak;

use boa_engine::builtins::promise::{OperationType, Promise};
use boa_engine::context::HostHooks;
use boa_engine::context::time::{Clock, JsInstant};
use boa_engine::error::StackFrame;
use boa_engine::job::JobCallback;
use boa_engine::object::builtins::JsFunction;
use boa_engine::{Context, Finalize, JsData, JsObject, JsResult, JsString, JsValue, Trace};
use cellar_abi::host;

use crate::origin;
use crate::state::State;

#[derive(Trace, Finalize, JsData)]
struct AsyncContext(JsObject);

pub struct Hooks(pub Weak<State>);

impl HostHooks for Hooks {
    fn date_parser(&self) -> Option<fn(&str) -> Option<(f64, bool)>> {
        Some(cellar_builtins::date::parse)
    }

    fn make_job_callback(&self, callback: JsFunction, context: &mut Context) -> JobCallback {
        match State::of(context).jobs.async_context() {
            Some(carried) => JobCallback::new(callback, AsyncContext(carried)),
            None => JobCallback::new(callback, ()),
        }
    }

    fn call_job_callback(
        &self,
        job: &JobCallback,
        this: &JsValue,
        args: &[JsValue],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        State::of(context)
            .jobs
            .set_async_context(job.host_defined().downcast_ref::<AsyncContext>().map(|carried| carried.0.clone()));
        job.callback().call(this, args, context)
    }

    fn format_stack(
        &self,
        error: &JsObject,
        header: &JsString,
        frames: &[StackFrame],
        context: &mut Context,
    ) -> JsResult<JsValue> {
        origin::stack_value(error, header, frames, context)
    }

    fn promise_rejection_tracker(&self, promise: &JsObject<Promise>, operation: OperationType, context: &mut Context) {
        let (state, promise) = (State::of(context), promise.clone().upcast());
        match operation {
            OperationType::Reject => {
                state.cells.note_rejection(&promise, context);
                state.jobs.rejected(promise);
            }
            OperationType::Handle => state.jobs.handled(&promise),
        }
    }

    fn local_timezone_offset_seconds(&self, unix_seconds: i64) -> i32 {
        use jiff::Timestamp;
        // Zones end with the year 9999, and the calendar repeats every 400 years.
        const CYCLE: i64 = 146_097 * 86_400;
        let folded = if unix_seconds > 2 * CYCLE { CYCLE + unix_seconds % CYCLE } else { unix_seconds };
        let time = Timestamp::from_second(folded.max(Timestamp::MIN.as_second()));
        self.0
            .upgrade()
            .zip(time.ok())
            .map_or(0, |(state, time)| state.surroundings.time_zone().to_offset(time).seconds())
    }

    fn max_buffer_size(&self, _: &mut Context) -> u64 {
        i32::MAX as u64 - 64
    }
}

pub struct HostClock;

impl Clock for HostClock {
    fn now(&self) -> JsInstant {
        let nanoseconds = host().monotonic_nanoseconds();
        JsInstant::new(nanoseconds / 1_000_000_000, (nanoseconds % 1_000_000_000) as u32)
    }

    fn system_time_millis(&self) -> i64 {
        let now = host().wall_time();
        now.seconds as i64 * 1000 + i64::from(now.nanoseconds / 1_000_000)
    }
}
