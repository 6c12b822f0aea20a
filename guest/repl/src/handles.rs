//! What the heap waits for in the host.

use std::cell::RefCell;
use std::collections::BTreeMap;

use boa_engine::builtins::promise::ResolvingFunctions;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use cellar_abi::run_code::Event;
use cellar_abi::{Handle, host};
use rustc_hash::FxHashSet;

use crate::jobs::report_uncaught;
use crate::losses::{LOST_CODE, Losses, lose};
use crate::state::State;
use crate::{js, natives};

struct ToolCall {
    /// `None` for `code.run`.
    name: Option<JsString>,
    resolvers: ResolvingFunctions,
}

#[derive(Default)]
pub struct Handles {
    /// Each holds a `Watcher` of native.d.ts.
    watchers: RefCell<BTreeMap<Handle, JsObject>>,
    calls: RefCell<BTreeMap<Handle, ToolCall>>,
    pub losses: RefCell<Losses>,
}

impl Handles {
    pub fn watch(&self, handle: Handle, watcher: JsObject) {
        self.watchers.borrow_mut().insert(handle, watcher);
    }

    pub fn release(&self, handle: Handle) {
        self.watchers.borrow_mut().remove(&handle);
        host().release(handle);
    }

    pub fn await_call(&self, handle: Handle, name: Option<JsString>, resolvers: ResolvingFunctions) {
        self.calls.borrow_mut().insert(handle, ToolCall { name, resolvers });
    }

    pub fn has_open_calls(&self) -> bool {
        !self.calls.borrow().is_empty()
    }

    pub fn find_dead(&self, live: &[Handle]) -> Vec<Handle> {
        let live: FxHashSet<_> = live.iter().collect();
        // A tool call outlives its cell only if the process died just after stopping that cell.
        self.calls.borrow_mut().retain(|handle, _| live.contains(handle));
        self.watchers.borrow().keys().filter(|handle| !live.contains(handle)).copied().collect()
    }
}

pub fn deliver(event: Event, state: &State, context: &mut Context) {
    let handles = &state.handles;
    state.globals.note_wake(if let Event::Timer(timer) = event { Some(timer) } else { None });
    let result = match event {
        Event::Timer(handle) => {
            let watcher = handles.watchers.borrow().get(&handle).cloned();
            watcher.map_or(Ok(()), |watcher| notify(&watcher, "event", &[], context))
        }
        Event::Message((handle, message)) => {
            let watcher = handles.watchers.borrow().get(&handle).cloned();
            let message = natives::message_value(message, context);
            watcher.map_or(Ok(()), |watcher| notify(&watcher, "event", &[message?], context))
        }
        Event::ToolResult((handle, answer)) => settle_call(handle, answer, state, context),
        Event::Lost((handle, cause)) => {
            let watcher = handles.watchers.borrow_mut().remove(&handle);
            match watcher {
                Some(watcher) => lose(&watcher, cause, handles, context),
                None => abandon_call(handle, state, context),
            }
        }
    };
    report_uncaught(result, context);
}

pub fn notify(watcher: &JsObject, method: &str, args: &[JsValue], context: &mut Context) -> JsResult<()> {
    let method = watcher.get(js::key(method), context)?.as_callable();
    method.map_or(Ok(()), |method| method.call(&watcher.clone().into(), args, context).map(drop))
}

fn settle_call(handle: Handle, answer: Result<String, String>, state: &State, context: &mut Context) -> JsResult<()> {
    let Some(ToolCall { name, resolvers }) = state.handles.calls.borrow_mut().remove(&handle) else { return Ok(()) };
    let parse = |json: String, context: &mut Context| {
        cellar_builtins::json::parse_text(&json, context).map_err(|error| format!("its result cannot be read: {error}"))
    };
    let (settle, value) = match answer.and_then(|json| parse(json, context)) {
        Ok(value) => (&resolvers.resolve, value),
        Err(message) => (&resolvers.reject, state.api().call_error(name.as_ref(), &message, context)),
    };
    settle.call(&JsValue::undefined(), &[value], context).map(drop)
}

fn abandon_call(handle: Handle, state: &State, context: &mut Context) -> JsResult<()> {
    let Some(ToolCall { name, resolvers }) = state.handles.calls.borrow_mut().remove(&handle) else { return Ok(()) };
    let error = state.api().call_error(name.as_ref(), "its cell was stopped before the answer came", context);
    error.as_object().into_iter().for_each(|error| js::define(&error, js::key("code"), js::string(LOST_CODE), true));
    resolvers.reject.call(&JsValue::undefined(), &[error], context).map(drop)
}
