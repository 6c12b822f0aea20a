//! Makes the JavaScript realm.

use std::rc::Rc;

use boa_engine::context::ContextBuilder;
use boa_engine::optimizer::OptimizerOptions;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsSymbol, JsValue, NativeFunction};
use rustc_hash::FxHashSet;

use crate::hooks::{Hooks, HostClock};
use crate::state::State;
use crate::{api, graph, inspect, js, modules, origin};

/// About what Node allows a small function.
const MAX_CALL_DEPTH: usize = 10_400;

/// Tells the engine how far the stack may grow from here, and how to learn the size of the heap.
pub fn set_bounds(stack_bytes: usize, heap_bytes: &'static std::cell::Cell<usize>) {
    boa_engine::ast::stack::allow(stack_bytes);
    boa_gc::set_meter(heap_bytes);
}

pub fn create(state: &Rc<State>) -> Result<Context, String> {
    let mut context = ContextBuilder::new()
        .host_hooks(Rc::new(Hooks(Rc::downgrade(state))))
        .clock(Rc::new(HostClock))
        .job_executor(state.jobs.clone())
        .module_loader(Rc::new(modules::Loader))
        .build()
        .map_err(|error| error.to_string())?;
    context.insert_data(state.clone());
    // Folding constants costs a cell more than it saves.
    context.set_optimizer_options(OptimizerOptions::empty());
    let limits = context.runtime_limits_mut();
    limits.set_recursion_limit(MAX_CALL_DEPTH);
    limits.set_stack_size_limit(4 << 20);
    limits.set_backtrace_limit(24);
    if let Err(error) = add_globals(state, &mut context) {
        return Err(inspect::inert(&js::thrown(error, &mut context), &mut context));
    }
    context.insert_data(FirstGlobals(js::ordinary_keys(&context.global_object()).into_iter().collect()));
    boa_gc::force_collect();
    Ok(context)
}

struct FirstGlobals(FxHashSet<PropertyKey>);

/// What code has assigned to `globalThis` under a name that it did not start with.
pub fn added_global(name: &JsString, context: &Context) -> Option<JsValue> {
    let (key, FirstGlobals(first)) = (name.clone().into(), context.get_data()?);
    let own = context.global_object().borrow().properties().get(&key)?;
    own.value().filter(|_| own.expect_enumerable() && !first.contains(&key)).cloned()
}

pub fn added_globals(context: &Context) -> Vec<(String, JsValue)> {
    let named = |key: PropertyKey| match &key {
        PropertyKey::String(name) => Some((js::text(name), added_global(name, context)?)),
        _ => None,
    };
    js::ordinary_keys(&context.global_object()).into_iter().filter_map(named).collect()
}

fn add_globals(state: &Rc<State>, context: &mut Context) -> JsResult<()> {
    let (for_zone, for_language) = (state.clone(), state.clone());
    let time_zone = Box::new(move || for_zone.surroundings.time_zone());
    let language = Box::new(move || for_language.surroundings.language());
    cellar_builtins::install(cellar_builtins::Whereabouts { time_zone, language }, context)?;
    context.insert_data(cellar_builtins::IntlFallback(|function, args, context| {
        modules::call_builtin("internal/intl", function, args, context)
    }));
    let global = context.global_object();
    // Node 24 has neither, and programs test for them.
    global.delete_property_or_throw(js::key("Temporal"), context)?;
    global.delete_property_or_throw(js::key("TypedArray"), context)?;
    let constructors = context.intrinsics().constructors();
    let (error, symbol) = (constructors.error().constructor(), constructors.symbol().constructor());
    let math = context.intrinsics().objects().math();
    let method = |owner: &JsObject, name: &str, length: usize, body| {
        js::define(owner, js::key(name), js::function(name, length, NativeFunction::from_fn_ptr(body), context), false);
    };
    method(&error, "captureStackTrace", 2, capture_stack_trace);
    method(&math, "random", 0, |_, _, context| Ok(State::of(context).surroundings.random().into()));
    method(&global, "structuredClone", 1, graph::structured_clone);
    js::define(&error, js::key("stackTraceLimit"), 10, true);
    js::define(&symbol, js::key("dispose"), JsSymbol::dispose(), false);
    js::define(&symbol, js::key("asyncDispose"), JsSymbol::async_dispose(), false);
    modules::require_builtin("internal/bootstrap", context)?;
    api::install(state, context)
}

fn capture_stack_trace(_: &JsValue, args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let Some(target) = args.get_or_undefined(0).as_object() else {
        return js::type_error(format!("Invalid argument {}", args.get_or_undefined(0).display()));
    };
    let below = args.get_or_undefined(1).as_object();
    if boa_engine::builtins::error::Error::recapture(&target, below.as_ref(), context) {
        return Ok(JsValue::undefined());
    }
    let frames = context.stack_frames(below.as_ref());
    let to_string = context.intrinsics().constructors().error().prototype().get(js::key("toString"), context)?;
    let header = to_string.as_callable().map(|method| method.call(&target.clone().into(), &[], context)).transpose()?;
    let stack = origin::stack_value(&target, &header.unwrap_or_default().to_string(context)?, &frames, context)?;
    let property = boa_engine::property::PropertyDescriptor::builder().value(stack).writable(true).configurable(true);
    target.define_property_or_throw(js::key("stack"), property.enumerable(false), context)?;
    Ok(JsValue::undefined())
}
