//! The globals that Cellar adds for cells: `tools`, `repl` and their errors.

use std::cell::RefCell;
use std::rc::Rc;

use boa_engine::object::builtins::JsPromise;
use boa_engine::property::PropertyDescriptor;
use boa_engine::{Context, JsArgs, JsError, JsNativeError, JsObject, JsResult, JsString, JsValue, NativeFunction};
use cellar_abi::bindings::BindingKind;
use cellar_abi::{Handle, host};

use crate::json::{self, Purpose};
use crate::state::State;
use crate::{js, modules, scope};

/// A cell can neither declare nor assign these.
pub const RESERVED_NAMES: [&str; 4] = ["tools", "ToolCallError", "CapabilityExplorationError", "CodeExecutionError"];

pub struct Api {
    tools: JsObject,
    tool_names: RefCell<Vec<String>>,
    tool_error: JsObject,
    code_error: JsObject,
}

pub fn install(state: &Rc<State>, context: &mut Context) -> JsResult<()> {
    let errors = modules::require_builtin("internal/cell-errors", context)?.to_object(context)?;
    let tools = JsObject::with_object_proto(context.intrinsics());
    let method = |name, body, context: &Context| (name, js::function(name, 0, as_async(body), context).into());
    let repl = js::object([method("state", checkpoints, context), method("bindings", list_bindings, context)], context);
    let global = context.global_object();
    js::define(&global, js::key("repl"), repl, false);
    for name in RESERVED_NAMES {
        let value = if name == "tools" { tools.clone().into() } else { errors.get(js::key(name), context)? };
        js::define(&global, js::key(name), value.clone(), false);
        state.scope.provide(name, value, true, context);
    }
    // Not a global, since an ES module must not see it.
    let require = modules::make_require(None, context);
    state.scope.provide("require", require.into(), false, context);
    let tool_error = errors.get(js::key("ToolCallError"), context)?.to_object(context)?;
    let code_error = errors.get(js::key("CodeExecutionError"), context)?.to_object(context)?;
    state.api.get_or_init(|| Api { tools, tool_names: RefCell::default(), tool_error, code_error });
    Ok(())
}

fn as_async(body: fn(&[JsValue], &mut Context) -> JsResult<JsValue>) -> NativeFunction {
    NativeFunction::from_copy_closure(move |_, args, context| {
        Ok(JsPromise::from_result(body(args, context), context)?.into())
    })
}

impl Api {
    /// The error of a tool or, with no name, of `code.run`.
    pub fn call_error(&self, tool: Option<&JsString>, message: &str, context: &mut Context) -> JsValue {
        let (class, subject) =
            tool.map_or((&self.code_error, js::string("run")), |name| (&self.tool_error, name.clone().into()));
        class
            .construct(&[js::string(message), subject], None, context)
            .map_or_else(|failure| js::thrown(failure, context), Into::into)
    }

    pub fn is_tool_error(&self, value: &JsValue) -> bool {
        let prototype = js::own_data(&self.tool_error, &js::key("prototype")).and_then(JsValue::into_object);
        value.as_object().is_some_and(|error| error.prototype() == prototype)
    }
}

/// Makes `tools` match the running cell's. Its functions go by name, so a saved one stays good.
pub fn refresh_tools(state: &State, context: &mut Context) {
    let (api, names) = (state.api(), host().tool_names());
    if *api.tool_names.borrow() == names {
        return;
    }
    for old in api.tool_names.replace(names.clone()) {
        let _ = api.tools.delete_property_or_throw(js::key(&old), context);
    }
    for name in names {
        let call = NativeFunction::from_copy_closure_with_captures(call_tool, JsString::from(&*name));
        let property = PropertyDescriptor::builder().value(js::function(&name, 1, call, context));
        api.tools.insert_property(js::key(&name), property.writable(false).enumerable(true).configurable(true));
    }
}

fn call_tool(_: &JsValue, args: &[JsValue], name: &JsString, context: &mut Context) -> JsResult<JsValue> {
    let argument =
        args.first().map_or(Ok("{}".to_owned()), |argument| json::write(argument, Purpose::ToolArgument, context));
    let start = || Ok(host().call_tool(&js::text(name), &argument.map_err(|refusal| refusal.describe())?));
    start_call(Some(name), start, context)
}

/// A promise for a tool call or, with no name, for `code.run`.
pub fn start_call(
    tool: Option<&JsString>,
    start: impl FnOnce() -> Result<Handle, String>,
    context: &mut Context,
) -> JsResult<JsValue> {
    let state = State::of(context);
    let (promise, resolvers) = JsPromise::new_pending(context);
    let between_cells = || format!("{} can be called only while a cell runs", tool.map_or("code.run", |_| "tools"));
    match if state.cells.is_running() { start() } else { Err(between_cells()) } {
        Ok(handle) => state.handles.await_call(handle, tool.cloned(), resolvers),
        Err(message) => {
            let error = state.api().call_error(tool, &message, context);
            resolvers.reject.call(&JsValue::undefined(), &[error], context)?;
        }
    }
    Ok(promise.into())
}

fn list_bindings(_: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let mut list = Vec::new();
    for binding in scope::list(&State::of(context), context) {
        let kind = match binding.kind {
            BindingKind::Variable => "variable",
            BindingKind::Function => "function",
            BindingKind::Class => "class",
            BindingKind::Import => "import",
        };
        let fields = [("name", &*binding.name), ("kind", kind), ("preview", &*binding.preview)];
        list.push(js::object(fields.map(|(name, text)| (name, js::string(text))), context).into());
    }
    Ok(js::array(list, context))
}

/// `repl.state`.
fn checkpoints(args: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let usage = "repl.state takes { action: 'list' | 'save' | 'restore' | 'delete', name? }";
    let Some(request) = args.get_or_undefined(0).as_object() else { return js::type_error(usage) };
    let (action, name) = (request.get(js::key("action"), context)?, request.get(js::key("name"), context)?);
    let checked = name.as_string().map(|name| js::text(&name));
    let refused = |message: String| JsError::from(JsNativeError::error().with_message(message));
    let (field, done) = match (&*js::text(&action.as_string().unwrap_or_default()), checked.as_deref()) {
        ("list", _) => {
            let names = js::array(host().checkpoint_names().iter().map(|name| js::string(name)), context);
            return Ok(js::object([("names", names), ("mode", js::string("durable"))], context).into());
        }
        ("save", Some(name)) => ("saved", host().save_checkpoint(name).map(|()| true).map_err(refused)?),
        ("delete", Some(name)) => ("deleted", host().delete_checkpoint(name)),
        ("restore", checked) if checked.is_some() || name.is_undefined() => {
            ("restored", host().restore_checkpoint(checked).map(|()| true).map_err(refused)?)
        }
        ("save" | "delete" | "restore", _) => return js::type_error("a checkpoint's name must be a string"),
        _ => return js::type_error(usage),
    };
    let name = (!name.is_undefined()).then_some(("name", name));
    Ok(js::object([("action", action)].into_iter().chain(name).chain([(field, done.into())]), context).into())
}
