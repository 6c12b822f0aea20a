//! Makes a portable snapshot, and names the variables that it cannot carry.

use boa_engine::object::Internals;
use boa_engine::{Context, JsObject, JsValue};
use cellar_abi::snapshot::{Omission, Saved};
use cellar_syntax::cell::Kind as Declared;
use rustc_hash::FxHashMap;

use super::capture::{Capturer, Failure, global_name};
use super::snapshot::{Content, Snapshot, Variable};
use crate::scope::{self, Binding, Made};
use crate::state::State;
use crate::{js, realm};

pub fn save(state: &State, context: &mut Context) -> Saved {
    let (mut bindings, globals) = (state.scope.bindings(), realm::added_globals(context));
    // Data from a module may have been changed since, so it is loaded again only if it cannot be carried.
    for binding in &mut bindings {
        let (is_loaded, value) =
            (matches!(binding.current_recipe(context), Some(Made::Loaded(_))), scope::read(binding.slot, context));
        if is_loaded && Capturer::for_snapshot(FxHashMap::default()).capture(&value, context).is_ok() {
            binding.recipe = None;
        }
    }
    let mut omitted: Vec<Omission> = Vec::new();
    // A class that turns out not to be carried takes its instances and subclasses with it.
    loop {
        let omitted_before = omitted.len();
        let carried = |binding: &&Binding| !omitted.iter().any(|omission| binding.name == *omission.name);
        let carried: Vec<_> = bindings.iter().filter(carried).collect();
        let snapshot = capture(&carried, &globals, &mut omitted, context);
        let is_by_name = |omission: &Omission| carried.iter().any(|b| b.name == *omission.name && b.recipe.is_some());
        if !omitted[omitted_before..].iter().any(is_by_name) {
            return Saved { bytes: snapshot.encode(), omitted };
        }
        omitted.retain(|omission| bindings.iter().any(|binding| binding.name == *omission.name));
    }
}

fn capture(
    bindings: &[&Binding],
    globals: &[(String, JsValue)],
    omitted: &mut Vec<Omission>,
    context: &mut Context,
) -> Snapshot {
    let mut named = FxHashMap::default();
    for binding in bindings {
        if binding.current_recipe(context).is_some() {
            named.extend(
                scope::read(binding.slot, context).into_object().map(|object| (object, js::text(&binding.name))),
            );
        }
    }
    let mut capturer = Capturer::for_snapshot(named.clone());
    let mut variables: Vec<Variable> = Vec::new();
    for binding in bindings {
        let (name, value) = (js::text(&binding.name), scope::read(binding.slot, context));
        let content = match (binding.current_recipe(context).cloned(), value.as_object()) {
            (Some(Made::Import { specifier, module_type, export }), _) => {
                Ok(Content::Import { specifier, module_type, export })
            }
            (Some(Made::Loaded(source)), _) => Ok(Content::Loaded(source.to_string())),
            (Some(Made::Source(source)), Some(function)) => {
                let is_carried =
                    |parent: &JsObject| named.get(parent).is_some_and(|name| variables.iter().any(|v| v.name == *name));
                check_class(&function, is_carried, context).and_then(|()| {
                    let statics = capturer.capture_statics(&function, "", context)?;
                    let prototype = js::own_data(&function, &js::key("prototype")).and_then(JsValue::into_object);
                    let members = prototype.map(|found| capturer.capture_statics(&found, "prototype.", context));
                    let members = members.transpose()?.unwrap_or_default();
                    let is_declaration = matches!(binding.kind, Declared::Function | Declared::Class);
                    let is_class = matches!(function.internals(), Internals::Function { class: true, .. });
                    Ok(Content::Definition { source: source.to_string(), is_declaration, is_class, statics, members })
                })
            }
            _ => capturer.capture(&value, context).map(Content::Value),
        };
        match content {
            Ok(content) => variables.push(Variable { name, source: binding.source.to_string(), content }),
            Err(failure) => omitted.push(omission(name, failure)),
        }
    }
    for (name, value) in globals {
        match capturer.capture(value, context).map(Content::Global) {
            Ok(content) => variables.push(Variable { name: name.clone(), source: String::new(), content }),
            Err(failure) => omitted.push(omission(format!("globalThis.{name}"), failure)),
        }
    }
    Snapshot { nodes: capturer.into_nodes(), variables }
}

fn omission(name: String, failure: Failure) -> Omission {
    let reason = match failure {
        Failure::Unsupported { what, path } if path.is_empty() => format!("it is {what}"),
        Failure::Unsupported { what, path } => format!("{path} in it is {what}"),
        Failure::Thrown(error) => error.to_string(),
    };
    Omission { name, reason }
}

/// A class's source makes the same class again only if its parent is there, and it hides no state.
fn check_class(class: &JsObject, is_carried: impl Fn(&JsObject) -> bool, context: &mut Context) -> Result<(), Failure> {
    let refuse = |what: &str| Err(Failure::Unsupported { what: what.to_owned(), path: String::new() });
    let is_redeclared = |parent: &JsObject| {
        parent.is_constructor() && global_name(parent, context).is_none() && crate::origin::is_from_a_cell(parent)
    };
    match class.prototype() {
        Some(parent) if !is_carried(&parent) && is_redeclared(&parent) => refuse("a class whose parent is not carried"),
        _ if class.has_private_elements() => refuse("a class with static private members"),
        _ => Ok(()),
    }
}
