//! A cell that has started, and the functions through which its code reaches the session.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use boa_engine::error::StackFrame;
use boa_engine::host_scope::HostValue;
use boa_engine::object::builtins::JsPromise;
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsString, JsValue, NativeFunction};
use cellar_abi::run_code::{Presentation, ValueLimits};
use cellar_syntax::cell::{Declaration, Import, Kind};

use super::preflight::Prepared;
use crate::diagnostic::warn;
use crate::js;
use crate::modules::{self, Linked};
use crate::origin::{Compiled, Origin};
use crate::scope::{self, Binding, Made, Recipe};
use crate::state::State;

pub type Then = Box<dyn FnOnce(&mut Context) -> JsResult<()>>;

pub struct Running {
    pub limits: ValueLimits,
    pub presentation: Presentation,
    pub declarations: Vec<Declaration>,
    function: JsObject,
    origin: Rc<Origin>,
    imports: Vec<Import>,
    linked: RefCell<Vec<Linked>>,
    protected: bool,
    uses_import_meta: bool,
    has_return: bool,
    /// For each declaration, whether execution has got to it.
    pub reached: Vec<Cell<bool>>,
    /// Session names that the cell assigns, where each assignment ends, and what the name held before.
    pub assignments: Vec<(JsString, u32, HostValue)>,
    /// The global bindings that it assigns.
    overridden: Vec<String>,
    promise: OnceCell<JsObject>,
    /// Where in the cell the exception that ended it came through.
    pub failed_at: Cell<Option<u32>>,
    then: Cell<Option<Then>>,
}

/// A function that only the running cell's generated code calls.
fn hook(body: fn(&Running, &[JsValue], &State, &mut Context) -> JsResult<JsValue>, context: &Context) -> JsObject {
    let call = move |_: &JsValue, args: &[JsValue], context: &mut Context| {
        let state = State::of(context);
        let running = state.cells.running.borrow().clone();
        running.map_or(Ok(JsValue::undefined()), |running| body(&running, args, &state, context))
    };
    js::function("", 0, NativeFunction::from_copy_closure(call), context)
}

/// Made once, and shared by all cells.
struct Hooks([JsObject; 3]);

impl Hooks {
    fn of(context: &mut Context) -> [JsObject; 3] {
        if !context.has_data::<Self>() {
            context.insert_data(Self(
                [Running::declare, Running::link, Running::evaluate].map(|body| hook(body, context)),
            ));
        }
        context.get_data::<Self>().expect("they were just made").0.clone()
    }
}

fn index(value: &JsValue) -> usize {
    value.as_number().unwrap_or_default() as usize
}

impl Running {
    pub fn new(prepared: Prepared, then: Option<Then>, state: &State, context: &mut Context) -> Self {
        let Prepared { function, origin, declarations, imports, uses, protected, limits, presentation } = prepared;
        let declared: rustc_hash::FxHashSet<_> = declarations.iter().map(|declaration| &declaration.name).collect();
        uses.reads.iter().filter(|name| !declared.contains(name)).for_each(|name| state.scope.count_reuse(name));
        let assigned = uses.assignments.iter().map(|(name, _)| name);
        let overridden = assigned.filter(|name| state.scope.is_lent(name, context)).cloned().collect();
        let before = |(name, end): (String, u32)| {
            let name = JsString::from(name);
            state.scope.content(&name, context).map(|content| (name, end, content))
        };
        Self {
            limits,
            presentation,
            reached: vec![Cell::new(false); declarations.len()],
            assignments: uses.assignments.into_iter().filter_map(before).collect(),
            overridden,
            declarations,
            function,
            origin,
            imports,
            linked: RefCell::default(),
            protected,
            uses_import_meta: uses.import_meta,
            has_return: uses.returns,
            promise: OnceCell::new(),
            failed_at: Cell::new(None),
            then: Cell::new(then),
        }
    }

    pub fn begin(&self, state: &State, context: &mut Context) {
        for declaration in self.declarations.iter().filter(|declaration| declaration.kind == Kind::Var) {
            let binding = self.binding(declaration, state);
            // As in a script, `var` does not blank a global of the same name before it is reached.
            let is_global = context.global_object().borrow().properties().contains_key(&binding.name.clone().into());
            if !is_global && !state.scope.is_visible(&binding.name, context) {
                state.scope.declare(Binding { provisional: true, ..binding }, None, false, context);
            }
        }
        let [declare, link, evaluate] = Hooks::of(context).map(JsValue::from);
        let meta = if self.uses_import_meta { modules::cell_meta(state, context).into() } else { JsValue::undefined() };
        let called = self.function.call(&JsValue::undefined(), &[declare, link, evaluate, meta], context);
        let promise = called.or_else(|error| JsPromise::reject(error, context).map(Into::into));
        if let Some(promise) = promise.ok().and_then(JsValue::into_object) {
            self.promise.get_or_init(|| promise);
        }
    }

    pub fn promise(&self) -> Option<&JsObject> {
        self.promise.get()
    }

    fn compiled(&self) -> &Compiled {
        self.origin.compiled.as_ref().expect("a cell is compiled")
    }

    pub fn source(&self) -> &str {
        &self.compiled().source
    }

    /// The place of a frame in this cell's source, if it is in this cell.
    pub fn offset_of(&self, frame: &StackFrame) -> Option<u32> {
        let at =
            frame.position.filter(|_| Origin::of(frame).is_some_and(|origin| std::ptr::eq(origin, &*self.origin)))?;
        self.origin.offset(at.line_number(), at.column_number())
    }

    pub fn note_rejection(&self, promise: &JsObject, context: &Context) {
        // Before the first `await` the promise is not known yet, and the last rejection is the cell's.
        if self.promise().is_none_or(|ours| ours == promise) {
            self.failed_at.set(context.last_catch().and_then(|frame| self.offset_of(&frame)));
        }
    }

    /// A cell that printed and happened to end on `undefined` has said what it had to say.
    pub fn is_no_result(&self, value: &JsValue, has_printed: bool, context: &mut Context) -> bool {
        value.as_object().is_some_and(|object| object == Hooks::of(context)[0])
            || value.is_undefined() && has_printed && !self.has_return
    }

    /// Makes sure that the rest of the cell never runs.
    pub fn abandon(&self) {
        self.function.abandon();
    }

    pub fn finish(&self, state: &State, context: &mut Context) {
        self.promise().into_iter().for_each(|promise| state.jobs.handled(promise));
        self.overridden.iter().for_each(|name| state.scope.adopt_override(name, context));
        for declaration in self.declarations.iter().filter(|declaration| declaration.kind == Kind::Var) {
            state.scope.drop_if_unused(&JsString::from(&*declaration.name), context);
        }
    }

    pub fn then(&self, context: &mut Context) -> Result<(), JsValue> {
        self.then.take().map_or(Ok(()), |then| then(context)).map_err(|error| js::thrown(error, context))
    }

    fn binding(&self, declaration: &Declaration, state: &State) -> Binding {
        Binding::new(declaration, self.source(), self.compiled().position(declaration.offset), &state.scope)
    }

    /// A cell that declares a name and assigns it later most likely expects it to start out undefined.
    fn warn_if_reused(&self, name: &JsString) {
        let had_value = |before: &HostValue| matches!(before, HostValue::Value(value) if !value.is_undefined());
        if self.assignments.iter().any(|(assigned, _, before)| assigned == name && had_value(before)) {
            let name = js::text(name);
            warn(&format!("`let {name}` keeps its earlier value: write `let {name} = undefined` to start afresh"));
        }
    }

    fn declare(&self, args: &[JsValue], state: &State, context: &mut Context) -> JsResult<JsValue> {
        for pair in args.chunks(2) {
            let at = index(&pair[0]);
            let declaration = &self.declarations[at];
            let mut binding = self.binding(declaration, state);
            let (value, made) = match (&declaration.kind, pair.get(1)) {
                (Kind::Import, _) => match self.imported(at, context)? {
                    Some((value, made)) => (Some(value), Some(made)),
                    None => continue,
                },
                (Kind::Alias(name), _) => (Some(follow(state.scope.slot(&JsString::from(&**name)), context)), None),
                (_, value) => {
                    let source = declaration.definition.clone().map(|range| Made::Source(self.source()[range].into()));
                    let loader = || declaration.loader.as_deref().map(|loader| Made::Loaded(loader.into()));
                    (value.cloned().map(HostValue::Value), source.or_else(loader))
                }
            };
            if value.is_none() && declaration.kind == Kind::Let {
                self.warn_if_reused(&binding.name);
            }
            binding.recipe = value.clone().zip(made).map(|(value, made)| Recipe { made, value });
            // A function gets its value, perhaps early, and is reached in a separate step.
            let is_early = declaration.kind == Kind::Function && value.is_some();
            binding.provisional = is_early;
            self.reached[at].set(true);
            let constant = self.protected && matches!(declaration.kind, Kind::Const | Kind::Import);
            state.scope.declare(binding, value, constant, context);
        }
        Ok(JsValue::undefined())
    }

    fn imported(&self, declaration: usize, context: &mut Context) -> JsResult<Option<(HostValue, Made)>> {
        let linked = self.linked.borrow().clone();
        for (import, linked) in self.imports.iter().zip(linked) {
            if let Some(name) = import.names.iter().find(|name| name.declaration == Some(declaration)) {
                let Import { specifier, module_type, .. } = import.clone();
                let made = Made::Import { specifier, module_type, export: name.export.clone() };
                return Ok(linked.export(name.export.as_deref(), context)?.map(|value| (value, made)));
            }
        }
        Ok(None)
    }

    fn link(&self, args: &[JsValue], _: &State, context: &mut Context) -> JsResult<JsValue> {
        let linked = Linked::new(&self.imports[index(args.get_or_undefined(0))], context)?;
        self.linked.borrow_mut().push(linked);
        Ok(JsValue::undefined())
    }

    fn evaluate(&self, args: &[JsValue], _: &State, context: &mut Context) -> JsResult<JsValue> {
        let at = index(args.get_or_undefined(0));
        let linked = self.linked.borrow()[at].clone();
        linked.evaluate(&self.imports[at], context)
    }
}

/// A value that follows another name.
fn follow(slot: u32, context: &Context) -> HostValue {
    let read = NativeFunction::from_copy_closure(move |_, _, context| Ok(scope::read(slot, context)));
    HostValue::Getter(js::function("", 0, read, context))
}
