//! What the heap waits for in the host, and what happens when that is lost.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use boa_engine::builtins::promise::{PromiseState, ResolvingFunctions};
use boa_engine::object::Internals;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsString, JsValue};
use cellar_abi::run_code::{Event, LossCause};
use cellar_abi::{Channel, Handle, host};
use rustc_hash::FxHashSet;

use crate::diagnostic::name_list;
use crate::jobs::report_uncaught;
use crate::state::State;
use crate::{js, natives, scope};

const LOST_CODE: &str = "ERR_CELLAR_HANDLE_LOST";
/// How many objects are searched for a lost handle, from each variable.
const SEARCH_WIDTH: usize = 2000;

struct ToolCall {
    /// `None` for `code.run`.
    name: Option<JsString>,
    resolvers: ResolvingFunctions,
}

/// Handles that have died since the last cell.
#[derive(Default)]
struct Losses {
    cause: Option<LossCause>,
    counts: BTreeMap<String, usize>,
    /// Their owners, and the errors that they failed with.
    traces: FxHashSet<JsValue>,
}

#[derive(Default)]
pub struct Handles {
    /// Each holds a `Watcher` of native.d.ts.
    watchers: RefCell<BTreeMap<Handle, JsObject>>,
    /// Watchers that the host has been asked to deliver `lost` for. They are never listed again,
    /// so a reaction that runs away does so only once.
    dying: RefCell<BTreeMap<Handle, JsObject>>,
    calls: RefCell<BTreeMap<Handle, ToolCall>>,
    losses: RefCell<Losses>,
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

    pub fn take_dead(&self, live: &[Handle]) -> Vec<Handle> {
        let live: FxHashSet<_> = live.iter().collect();
        let mut dying = self.dying.borrow_mut();
        let mut dead = Vec::new();
        for (handle, watcher) in self.watchers.borrow_mut().extract_if(.., |handle, _| !live.contains(handle)) {
            dying.insert(handle, watcher);
            dead.push(handle);
        }
        // A tool call outlives its cell only if the process died just after stopping that cell.
        self.calls.borrow_mut().retain(|handle, _| live.contains(handle));
        dead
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
            let watcher = [&handles.dying, &handles.watchers].iter().find_map(|list| list.borrow_mut().remove(&handle));
            match watcher {
                Some(watcher) => lose(&watcher, cause, handles, context),
                None => abandon_call(handle, state, context),
            }
        }
    };
    report_uncaught(result, context);
}

fn notify(watcher: &JsObject, method: &str, args: &[JsValue], context: &mut Context) -> JsResult<()> {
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

fn explain(cause: LossCause) -> &'static str {
    match cause {
        LossCause::Restart => "the session restarted",
        LossCause::Rollback => "the session was rolled back",
        LossCause::Undo => "the session went back to an earlier state",
        LossCause::Fork => "the session was forked",
        LossCause::Stop => "its cell was stopped",
        LossCause::Access => "the access mode was narrowed",
    }
}

pub fn is_loss(error: &JsValue) -> bool {
    let code = error.as_object().and_then(|error| js::own_data(&error, &js::key("code"))?.as_string());
    code.is_some_and(|code| code == LOST_CODE)
}

fn lose(watcher: &JsObject, cause: LossCause, handles: &Handles, context: &mut Context) -> JsResult<()> {
    let kind = js::text(&watcher.get(js::key("kind"), context)?.to_string(context)?);
    let message = format!("this {kind} ended when {}", explain(cause));
    let error = js::thrown(js::coded(JsNativeError::error(), LOST_CODE, message, context), context);
    let owners = watcher.get(js::key("owners"), context)?.to_object(context)?;
    let owners = (0..js::array_length(&owners)).filter_map(|index| js::own_data(&owners, &index.into()));
    let (callbacks, owners): (Vec<_>, Vec<_>) = owners.partition(JsValue::is_callable);
    {
        let mut losses = handles.losses.borrow_mut();
        losses.cause = Some(cause);
        *losses.counts.entry(kind).or_default() += 1;
        losses.traces.extend(owners.into_iter().chain([error.clone()]));
    }
    // `new Promise(resolve => setTimeout(resolve, n))` would otherwise never settle.
    for callback in callbacks.iter().filter_map(JsValue::as_object) {
        callback.reject_instead(error.clone(), context)?;
    }
    notify(watcher, "lost", &[error], context)
}

/// Prints one notice for the handles that have died, naming the variables that lead to them.
pub fn report_losses(state: &State, context: &mut Context) -> bool {
    let Losses { cause: Some(cause), counts, traces } = state.handles.losses.take() else { return false };
    let bindings = state.scope.bindings();
    let affected = bindings.iter().filter(|binding| leads_to(scope::read(binding.slot, context), &traces));
    let names: Vec<_> = affected.map(|binding| js::text(&binding.name)).collect();
    // That a stopped cell no longer waits is no news.
    if cause != LossCause::Stop || !names.is_empty() {
        let plural = |(kind, count): (&String, &usize)| format!("{count} {kind}{}", if *count == 1 { "" } else { "s" });
        let lost = counts.iter().map(plural).collect::<Vec<_>>().join(" and ");
        let names =
            if names.is_empty() { String::new() } else { format!(" Variables affected: {}.", name_list(&names)) };
        let warning = format!("warning[PTC-R002]: {lost} ended when {}.{names}\n", explain(cause));
        host().print(Channel::Stderr, warning.as_bytes());
    }
    true
}

/// Searches a value's data, nearest first. Runs no user code.
fn leads_to(value: JsValue, traces: &FxHashSet<JsValue>) -> bool {
    let mut queue = VecDeque::from([value]);
    let mut seen = FxHashSet::default();
    let mut room = SEARCH_WIDTH;
    while let Some(value) = queue.pop_front() {
        if traces.contains(&value) {
            return true;
        }
        let Some(object) = value.as_object().filter(|object| room > 0 && seen.insert(object.clone())) else { continue };
        let before = queue.len();
        match object.internals() {
            Internals::Promise(PromiseState::Fulfilled(value) | PromiseState::Rejected(value)) => {
                queue.push_back(value)
            }
            Internals::Map | Internals::Set => {
                queue.extend(js::entries(&object, 0, room).into_iter().flat_map(<[_; 2]>::from))
            }
            Internals::Array => {
                queue.extend((0..js::array_length(&object)).take(room).filter_map(|i| js::own_data(&object, &i.into())))
            }
            Internals::Ordinary => {
                queue.extend(js::ordinary_keys(&object).iter().take(room).filter_map(|key| js::own_data(&object, key)))
            }
            _ => {}
        }
        room = room.saturating_sub(queue.len() - before);
    }
    false
}
