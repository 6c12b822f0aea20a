//! The session's global bindings: loads their modules, and gives cells their names.
//!
//! A name is a getter in the session's scope. Assigning or declaring it replaces the getter, and a
//! slot that holds anything but our getter is left alone: that is an override.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use boa_engine::host_scope::HostValue;
use boa_engine::property::{PropertyDescriptor, PropertyKey};
use boa_engine::vm::SourcePath;
use boa_engine::{Context, JsArgs, JsNativeError, JsObject, JsResult, JsString, JsValue, Module, NativeFunction};
use cellar_abi::bindings::{Global, GlobalScope};
use cellar_abi::run_code::{Failure, Step};
use cellar_abi::{Handle, host};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostic::{headline, warn};
use crate::state::State;
use crate::{cell, inspect, js, modules};

/// What the cell that loads an entry imports.
pub const SPECIFIER: &str = "cellar:global-binding";
/// The module whose default export is its importer's `require`.
pub const REQUIRE: &str = "cellar:require";
/// An entry counts as a file with this ending. It has a cell's rules, since it was tried as one.
pub const FILE_SUFFIX: &str = ".global-binding.ts";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Chosen,
    Loaded,
    Failed,
}

struct Entry {
    global: Global,
    /// The exports that cells get.
    symbols: Vec<String>,
    /// The names that it has put in the session's scope, with their getters.
    given: Vec<(JsString, JsObject)>,
    progress: Progress,
}

#[derive(Default)]
pub struct Globals {
    entries: RefCell<FxHashMap<String, Entry>>,
    /// Of the last choice, so that reopening a session need not check each source again.
    fingerprint: std::cell::Cell<u64>,
    /// The entry that is being loaded, and then its module.
    loading: RefCell<Option<(String, Option<Module>)>>,
    /// For each id, the members of its namespace that cells have assigned.
    overrides: RefCell<FxHashMap<String, JsObject>>,
    /// The timers that entries run on their own, with their ids.
    timers: RefCell<FxHashMap<Handle, String>>,
    /// The entry whose timer fired last, if nothing has happened since.
    woken: RefCell<Option<String>>,
}

impl Globals {
    /// A timer that an entry starts as it loads, or from such a timer, keeps nothing running and ends with the entry.
    pub fn adopt_timer(&self, timer: Handle, context: &Context) {
        let is_entry_file = |path: &SourcePath| path.to_string().ends_with(FILE_SUFFIX);
        // A cell that awaited the entry also goes on from its timer.
        let woken = self
            .woken
            .borrow()
            .clone()
            .filter(|_| context.stack_trace().any(|frame| is_entry_file(&frame.position().path)));
        if let Some(id) = self.loading.borrow().as_ref().map(|(id, _)| id.clone()).or(woken) {
            host().keep_alive(timer, false);
            self.timers.borrow_mut().insert(timer, id);
        }
    }

    /// `None` for a cell, or for any other event.
    pub fn note_wake(&self, timer: Option<Handle>) {
        self.woken.replace(timer.and_then(|timer| self.timers.borrow().get(&timer).cloned()));
    }

    pub fn forget_timer(&self, timer: Handle) {
        self.timers.borrow_mut().remove(&timer);
    }
}

/// All that a loaded module depends on, but for the exports that are offered.
fn load_key(global: &Global) -> impl std::hash::Hash + PartialEq {
    (&global.id, (global.scope == GlobalScope::Namespace).then_some(&global.name), &global.source, &global.folder)
}

pub fn choose(globals: Vec<Global>, retries: bool, state: &State, context: &mut Context) -> Vec<String> {
    let fingerprint =
        FxBuildHasher.hash_one(Vec::from_iter(globals.iter().map(|global| (load_key(global), &global.symbols))));
    let is_settled =
        |entry: &Entry| entry.progress == Progress::Loaded || entry.progress == Progress::Failed && !retries;
    let mut entries = state.globals.entries.borrow_mut();
    if state.globals.fingerprint.replace(fingerprint) == fingerprint && entries.values().all(is_settled) {
        return Vec::new();
    }
    let selection = cellar_globals::select(globals);
    selection.errors.iter().for_each(|error| warn(error));
    let mut old = std::mem::take(&mut *entries);
    let mut to_load = Vec::new();
    for (global, report) in selection.usable {
        let (id, mut symbols) = (global.id.clone(), report.exports);
        symbols.retain(|name| global.symbols.is_empty() || global.symbols.contains(name));
        let is_current =
            |old: &Entry| is_settled(old) && load_key(&old.global) == load_key(&global) && old.symbols == symbols;
        let entry = old.get(&id).is_some_and(is_current).then(|| old.remove(&id)).flatten().unwrap_or_else(|| {
            to_load.push(id.clone());
            Entry { global, symbols, given: Vec::new(), progress: Progress::Chosen }
        });
        entries.insert(id, entry);
    }
    old.values_mut().for_each(|entry| entry.withdraw(state, context));
    to_load
}

pub fn load(id: String, state: &Rc<State>, context: &mut Context) -> Step {
    state.globals.loading.replace(Some((id, None)));
    let publish = |context: &mut Context| {
        let state = State::of(context);
        if let Some((id, Some(module))) = state.globals.loading.take() {
            publish(&id, module.namespace(context), &state, context);
        }
        Ok(())
    };
    cell::start_then(cell::unlimited(format!("import '{SPECIFIER}'")), Some(Box::new(publish)), state, context)
}

/// The module of the entry that is being loaded.
pub fn module(state: &State, context: &mut Context) -> JsResult<Module> {
    let (id, module) = state.globals.loading.borrow().clone().unwrap_or_default();
    let global = state.globals.entries.borrow().get(&id).map(|entry| entry.global.clone());
    let Some(Global { source, folder, .. }) = global else {
        return js::type_error("no global binding is being loaded");
    };
    let path = modules::join_path(&folder, &(id.replace(['/', '\\'], "_") + FILE_SUFFIX));
    let module = module.map_or_else(
        // The added import clashes with a source that declares `require`, which then does without it.
        || {
            modules::parse_module(&path, &format!("{source}\n;import require from '{REQUIRE}'"), context)
                .or_else(|_| modules::parse_module(&path, &source, context))
        },
        Ok,
    )?;
    state.globals.loading.replace(Some((id, Some(module.clone()))));
    Ok(module)
}

fn getter(namespace: &JsObject, name: &str, overrides: Option<&JsObject>, context: &Context) -> JsObject {
    let read =
        |_: &JsValue, _: &[JsValue], captured: &(JsObject, JsString, Option<JsObject>), context: &mut Context| {
            let (namespace, name, overrides) = captured;
            let assigned = overrides.as_ref().and_then(|overrides| js::own_data(overrides, &name.clone().into()));
            assigned.map_or_else(|| namespace.get(name.clone(), context), Ok)
        };
    let captured = (namespace.clone(), JsString::from(name), overrides.cloned());
    js::function(name, 0, NativeFunction::from_copy_closure_with_captures(read, captured), context)
}

fn publish(id: &str, namespace: JsObject, state: &State, context: &mut Context) {
    let mut entries = state.globals.entries.borrow_mut();
    let Some(entry) = entries.get_mut(id) else { return };
    entry.progress = Progress::Loaded;
    if entry.global.scope == GlobalScope::TopLevel {
        for symbol in entry.symbols.clone() {
            entry.give(&symbol, getter(&namespace, &symbol, None, context), state, context);
        }
        return;
    }
    let overrides =
        state.globals.overrides.borrow_mut().entry(id.to_owned()).or_insert_with(JsObject::with_null_proto).clone();
    let object = js::object([], context);
    for symbol in &entry.symbols {
        let assign = |_: &JsValue, args: &[JsValue], (overrides, name): &(JsObject, JsString), _: &mut Context| {
            js::define(overrides, name.clone().into(), args.get_or_undefined(0).clone(), true);
            Ok(JsValue::undefined())
        };
        let assign = NativeFunction::from_copy_closure_with_captures(assign, (overrides.clone(), (&**symbol).into()));
        let property = PropertyDescriptor::builder()
            .get(getter(&namespace, symbol, Some(&overrides), context))
            .set(js::function(symbol, 1, assign, context));
        object.insert_property(js::key(symbol), property.enumerable(true).configurable(false));
    }
    if let Ok(key) = inspect::custom_key(context) {
        js::define(&object, key, js::function("", 0, NativeFunction::from_fn_ptr(plain_copy), context), false);
    }
    let read = NativeFunction::from_copy_closure_with_captures(|_, _, object, _| Ok(object.clone().into()), object);
    entry.give(&entry.global.name.clone(), js::function("", 0, read, context), state, context);
}

/// Lets `inspect` show a namespace's values, and not its accessors.
fn plain_copy(namespace: &JsValue, _: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let (namespace, copy) = (namespace.to_object(context)?, js::object([], context));
    for key in js::ordinary_keys(&namespace).into_iter().filter(|key| !matches!(key, PropertyKey::Symbol(_))) {
        js::define(&copy, key.clone(), namespace.get(key, context)?, true);
    }
    Ok(copy.into())
}

pub fn give_up(id: &str, failure: &Failure, state: &State, context: &mut Context) {
    state.globals.loading.take();
    state.cells.forget_failures();
    let mut entries = state.globals.entries.borrow_mut();
    let Some(entry) = entries.get_mut(id) else { return };
    entry.progress = Progress::Failed;
    entry.withdraw(state, context);
    let message = format!("the global binding {:?} failed to load: {}", entry.global.name, headline(failure));
    warn(&message);
    let throw = |_: &JsValue, _: &[JsValue], message: &JsString, _: &mut Context| {
        Err(JsNativeError::reference().with_message(js::text(message)).into())
    };
    let throw = js::function("", 0, NativeFunction::from_copy_closure_with_captures(throw, message.into()), context);
    let names = match entry.global.scope {
        GlobalScope::Namespace => vec![entry.global.name.clone()],
        GlobalScope::TopLevel => entry.symbols.clone(),
    };
    names.iter().for_each(|name| entry.give(name, throw.clone(), state, context));
}

impl Entry {
    fn give(&mut self, name: &str, getter: JsObject, state: &State, context: &mut Context) {
        let name = JsString::from(name);
        state.scope.exchange(&name, &HostValue::Empty, HostValue::Getter(getter.clone()), context);
        self.given.push((name, getter));
    }

    fn withdraw(&mut self, state: &State, context: &mut Context) {
        for (timer, _) in state.globals.timers.borrow_mut().extract_if(|_, id| *id == self.global.id) {
            state.handles.release(timer);
        }
        for (name, getter) in self.given.drain(..) {
            state.scope.exchange(&name, &HostValue::Getter(getter), HostValue::Empty, context);
        }
    }
}
