//! Fails what waited on a handle that has died, and names the variables affected.

use std::collections::{BTreeMap, VecDeque};

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::Internals;
use boa_engine::{Context, JsNativeError, JsObject, JsResult, JsValue};
use cellar_abi::run_code::LossCause;
use cellar_abi::{Channel, host};
use rustc_hash::FxHashSet;

use crate::diagnostic::name_list;
use crate::handles::{Handles, notify};
use crate::state::State;
use crate::{inspect, js, scope};

pub const LOST_CODE: &str = "ERR_CELLAR_HANDLE_LOST";
/// How many objects are searched for a lost handle, from each variable.
const SEARCH_WIDTH: usize = 2000;

/// Handles that have died since the last cell.
#[derive(Default)]
pub struct Losses {
    cause: Option<LossCause>,
    counts: BTreeMap<String, usize>,
    /// Their owners, and the errors that they failed with.
    traces: FxHashSet<JsValue>,
}

fn explain(cause: LossCause) -> &'static str {
    match cause {
        LossCause::Restart => "the session restarted",
        LossCause::Rollback => "the session was rolled back",
        LossCause::Undo => "the session went back to an earlier state",
        LossCause::Fork => "the session was forked",
        LossCause::Stop => "its cell was stopped",
        LossCause::Access => "the access mode or workspace changed",
    }
}

pub fn is_loss(error: &JsValue) -> bool {
    let code = error.as_object().and_then(|error| js::own_data(&error, &js::key("code"))?.as_string());
    code.is_some_and(|code| code == LOST_CODE)
}

pub fn lose(watcher: &JsObject, cause: LossCause, handles: &Handles, context: &mut Context) -> JsResult<()> {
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
pub fn report(state: &State, context: &mut Context) -> bool {
    let Losses { cause: Some(cause), counts, traces } = state.handles.losses.take() else { return false };
    let bindings = state.scope.bindings();
    let affected = bindings.iter().filter(|binding| leads_to(scope::read(binding.slot, context), &traces));
    let names: Vec<_> = affected.map(|binding| js::text(&binding.name)).collect();
    // That a stopped cell no longer waits is no news.
    if cause != LossCause::Stop || !names.is_empty() {
        let lost = Vec::from_iter(counts.iter().map(|(kind, &count)| inspect::plural(count, kind))).join(" and ");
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
                queue.extend(js::entries_from_slot(&object, 0, room).into_iter().flat_map(<[_; 2]>::from))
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
