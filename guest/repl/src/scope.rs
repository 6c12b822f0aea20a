//! The session's names. Their values are in the engine's host scope, one slot each.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use boa_engine::host_scope::{HostSlot, HostValue};
use boa_engine::{Context, JsObject, JsString, JsValue};
use cellar_abi::bindings::{self, BindingKind};
use cellar_abi::run_code::Position;
use cellar_syntax::cell::{Declaration, Kind};
use rustc_hash::FxHashMap;

use crate::state::State;
use crate::{inspect, js, realm};

const MAX_SOURCE_CHARS: usize = 1024;

/// What is known of a name beside its value.
#[derive(Clone)]
pub struct Binding {
    pub name: JsString,
    pub slot: u32,
    pub kind: Kind,
    /// The declaration as it was written, shortened.
    pub source: Rc<str>,
    pub position: cellar_syntax::Position,
    /// Greater for a newer declaration.
    pub order: u64,
    pub reuse_count: u32,
    /// Hoisted, and its declaration was never reached. It does not reserve the name.
    pub provisional: bool,
    pub recipe: Option<Recipe>,
}

/// How to make a name's value again in another session.
#[derive(Clone)]
pub struct Recipe {
    pub made: Made,
    /// What the slot held. Once it holds something else, the recipe is out of date.
    pub value: HostValue,
}

#[derive(Clone)]
pub enum Made {
    /// A function or class expression, in TypeScript.
    Source(Rc<str>),
    /// An expression that takes it from a module.
    Loaded(Rc<str>),
    Import {
        specifier: String,
        module_type: Option<String>,
        export: Option<String>,
    },
}

#[derive(Default)]
pub struct Scope {
    /// Every free name that a cell has mentioned, declared or not.
    slots: RefCell<FxHashMap<JsString, u32>>,
    bindings: RefCell<FxHashMap<JsString, Binding>>,
    declarations: Cell<u64>,
}

fn slot_mut(index: u32, context: &mut Context) -> &mut HostSlot {
    let slots = context.host_scope();
    if slots.len() <= index as usize {
        slots.resize_with(index as usize + 1, HostSlot::default);
    }
    &mut slots[index as usize]
}

pub fn is_same(a: &HostValue, b: &HostValue) -> bool {
    match (a, b) {
        (HostValue::Value(a), HostValue::Value(b)) => JsValue::same_value(a, b),
        (HostValue::Getter(a), HostValue::Getter(b)) => JsObject::equals(a, b),
        (HostValue::Empty, HostValue::Empty) => true,
        _ => false,
    }
}

/// Reads a slot. Its getter, if it has one, is ours and runs no user code.
pub fn read(slot: u32, context: &mut Context) -> JsValue {
    match slot_mut(slot, context).value.clone() {
        HostValue::Empty => JsValue::undefined(),
        HostValue::Value(value) => value,
        HostValue::Getter(getter) => getter.call(&JsValue::undefined(), &[], context).unwrap_or_default(),
    }
}

impl Binding {
    pub fn new(declaration: &Declaration, source: &str, position: cellar_syntax::Position, scope: &Scope) -> Self {
        let plain = Self::plain(&declaration.name, &source[declaration.statement.clone()], scope);
        Self { kind: declaration.kind.clone(), position, ..plain }
    }

    /// A variable that has no place in any cell.
    pub fn plain(name: &str, source: &str, scope: &Scope) -> Self {
        let name = JsString::from(name);
        Self {
            slot: scope.slot(&name),
            name,
            kind: Kind::Let,
            source: js::shorten(source, MAX_SOURCE_CHARS).into(),
            position: cellar_syntax::Position { line: 1, column: 1 },
            order: 0,
            reuse_count: 0,
            provisional: false,
            recipe: None,
        }
    }

    /// The recipe, if the name still holds what it made.
    pub fn current_recipe(&self, context: &mut Context) -> Option<&Made> {
        let recipe = self.recipe.as_ref()?;
        is_same(&recipe.value, &slot_mut(self.slot, context).value).then_some(&recipe.made)
    }
}

impl Scope {
    pub fn slot(&self, name: &JsString) -> u32 {
        let mut slots = self.slots.borrow_mut();
        let next = slots.len() as u32;
        *slots.entry(name.clone()).or_insert(next)
    }

    /// Gives cells a name that is not one of their variables.
    pub fn provide(&self, name: &str, value: JsValue, reserved: bool, context: &mut Context) {
        let read_only = reserved.then(|| JsString::from(format!("Cannot assign to '{name}': the name is reserved")));
        *slot_mut(self.slot(&name.into()), context) = HostSlot { value: HostValue::Value(value), read_only };
    }

    /// Gives a name new content, if it still has the `expected` one.
    pub fn exchange(&self, name: &JsString, expected: &HostValue, new: HostValue, context: &mut Context) {
        let slot = slot_mut(self.slot(name), context);
        if is_same(&slot.value, expected) {
            slot.value = new;
        }
    }

    /// Whether a name has a value here, declared or not.
    pub fn is_visible(&self, name: &JsString, context: &mut Context) -> bool {
        !matches!(slot_mut(self.slot(name), context).value, HostValue::Empty)
    }

    pub fn visible_names(&self, context: &mut Context) -> Vec<String> {
        let names: Vec<_> = self.slots.borrow().keys().cloned().collect();
        names.iter().filter(|name| self.is_visible(name, context)).map(js::text).collect()
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.bindings.borrow().get(&JsString::from(name)).is_some_and(|binding| !binding.provisional)
    }

    pub fn binding(&self, name: &str) -> Option<Binding> {
        self.bindings.borrow().get(&JsString::from(name)).cloned()
    }

    /// Declares a name that an assignment has taken over from a global binding.
    pub fn adopt_override(&self, name: &str, context: &mut Context) {
        let binding = Binding::plain(name, &format!("{name} = …"), self);
        if !self.is_declared(name) && matches!(slot_mut(binding.slot, context).value, HostValue::Value(_)) {
            self.declare(binding, None, false, context);
        }
    }

    /// Whether a name is a getter that no cell declared: that of a global binding.
    pub fn is_lent(&self, name: &str, context: &mut Context) -> bool {
        !self.is_declared(name) && matches!(slot_mut(self.slot(&name.into()), context).value, HostValue::Getter(_))
    }

    /// What a declared name holds.
    pub fn content(&self, name: &JsString, context: &mut Context) -> Option<HostValue> {
        let slot = self.bindings.borrow().get(name)?.slot;
        Some(slot_mut(slot, context).value.clone())
    }

    /// Declares a name. Without a value it keeps the one that it has, and that value's recipe.
    pub fn declare(&self, mut binding: Binding, value: Option<HostValue>, constant: bool, context: &mut Context) {
        let mut bindings = self.bindings.borrow_mut();
        let old = bindings.remove(&binding.name);
        let assigned =
            (value.is_none() && old.is_none()).then(|| realm::added_global(&binding.name, context)).flatten();
        let slot = slot_mut(binding.slot, context);
        slot.read_only = constant.then(|| JsString::from("Assignment to constant variable."));
        binding.reuse_count = old.as_ref().map_or(0, |old| old.reuse_count);
        match (value, old) {
            (Some(value), _) => slot.value = value,
            (None, Some(old)) => binding.recipe = old.recipe,
            (None, None) if matches!(slot.value, HostValue::Empty) => {
                slot.value = HostValue::Value(assigned.unwrap_or_default())
            }
            (None, None) => {}
        }
        binding.order = self.declarations.replace(self.declarations.get() + 1);
        bindings.insert(binding.name.clone(), binding);
    }

    /// Frees a hoisted `var` that was never reached and never given a value.
    pub fn drop_if_unused(&self, name: &JsString, context: &mut Context) {
        let mut bindings = self.bindings.borrow_mut();
        let Some(binding) = bindings.get_mut(name).filter(|binding| binding.provisional) else { return };
        let slot = slot_mut(binding.slot, context);
        if matches!(&slot.value, HostValue::Value(value) if value.is_undefined()) {
            *slot = HostSlot::default();
            bindings.remove(name);
        }
    }

    pub fn count_reuse(&self, name: &str) {
        if let Some(binding) = self.bindings.borrow_mut().get_mut(&JsString::from(name)) {
            binding.reuse_count += 1;
        }
    }

    /// Every name, the oldest declaration first.
    pub fn bindings(&self) -> Vec<Binding> {
        let mut bindings: Vec<_> = self.bindings.borrow().values().cloned().collect();
        bindings.sort_by_key(|binding| binding.order);
        bindings
    }
}

/// The newest first, and then what was assigned without a declaration.
pub fn list(state: &State, context: &mut Context) -> Vec<bindings::Binding> {
    let describe = |binding: Binding| bindings::Binding {
        name: js::text(&binding.name),
        kind: match binding.kind {
            Kind::Function => BindingKind::Function,
            Kind::Class => BindingKind::Class,
            Kind::Import => BindingKind::Import,
            Kind::Var | Kind::Let | Kind::Const | Kind::Alias(_) => BindingKind::Variable,
        },
        source: binding.source.to_string(),
        position: Position { line: binding.position.line, column: binding.position.column },
        reuse_count: binding.reuse_count,
        preview: inspect::preview(&read(binding.slot, context), context),
    };
    let mut listed = Vec::from_iter(state.scope.bindings().into_iter().rev().map(describe));
    for (name, value) in realm::added_globals(context).into_iter().rev() {
        if state.scope.binding(&name).is_none() {
            listed.push(bindings::Binding {
                source: format!("globalThis.{name} = …"),
                name,
                kind: BindingKind::Variable,
                position: Position { line: 1, column: 1 },
                reuse_count: 0,
                preview: inspect::preview(&value, context),
            });
        }
    }
    listed
}
