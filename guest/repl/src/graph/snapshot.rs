//! The portable snapshot: variables as a graph, and functions, classes and imports as source.

use std::borrow::Cow;

use boa_engine::{Context, JsObject, JsValue};
use cellar_abi::snapshot::{Omission, Saved};
use cellar_syntax::cell::Kind as Declared;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::capture::{Capturer, Failure, global_name};
use super::{Node, Property, Value};
use crate::scope::{self, Binding, Made};
use crate::state::State;
use crate::{js, realm};

const MAGIC: &[u8] = b"CELLARSNAP";
const VERSION: u8 = 1;

/// [`Reader`] reads this piece by piece.
#[derive(Serialize)]
struct Snapshot {
    nodes: Vec<Node>,
    /// The oldest declaration first.
    variables: Vec<Variable>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Variable {
    pub name: String,
    /// The declaration, for listings.
    pub source: String,
    pub content: Content,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Content {
    Value(Value),
    /// A function or class in TypeScript, and the data that was put on it.
    Definition {
        source: String,
        is_declaration: bool,
        statics: Vec<Property>,
    },
    /// No `export` means the namespace.
    Import {
        specifier: String,
        module_type: Option<String>,
        export: Option<String>,
    },
    /// A property that was added to `globalThis`, as by an assignment to an undeclared name.
    Global(Value),
}

pub fn save(state: &State, context: &mut Context) -> Saved {
    let (bindings, globals) = (state.scope.bindings(), realm::added_globals(context));
    let mut omitted: Vec<Omission> = Vec::new();
    // A class that turns out not to be carried takes its instances and subclasses with it.
    loop {
        let omitted_before = omitted.len();
        let carried = |binding: &&Binding| !omitted.iter().any(|omission| binding.name == *omission.name);
        let carried: Vec<_> = bindings.iter().filter(carried).collect();
        let snapshot = capture(&carried, &globals, &mut omitted, context);
        let is_by_name = |omission: &Omission| carried.iter().any(|b| b.name == *omission.name && b.recipe.is_some());
        if !omitted[omitted_before..].iter().any(is_by_name) {
            let mut bytes =
                postcard::to_extend(&snapshot, [MAGIC, &[VERSION]].concat()).expect("a graph can be serialized");
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            return Saved { bytes, omitted };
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
            (Some(Made::Loaded(source)), _) => {
                Ok(Content::Definition { source: source.to_string(), is_declaration: false, statics: Vec::new() })
            }
            (Some(Made::Source(source)), Some(function)) => {
                let is_carried =
                    |parent: &JsObject| named.get(parent).is_some_and(|name| variables.iter().any(|v| v.name == *name));
                check_class(&function, is_carried, context)
                    .and_then(|()| capturer.capture_statics(&function, context))
                    .map(|statics| {
                        let is_declaration = matches!(binding.kind, Declared::Function | Declared::Class);
                        Content::Definition { source: source.to_string(), is_declaration, statics }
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
        _ if has_changed_prototype(class, context) => refuse("a function whose prototype was changed"),
        _ if class.has_private_elements() => refuse("a class with static private members"),
        _ => Ok(()),
    }
}

/// What a class declares on its prototype is not enumerable, and what is assigned to it later is.
fn has_changed_prototype(function: &JsObject, context: &mut Context) -> bool {
    let Some(prototype) = js::own_data(function, &js::key("prototype")).and_then(JsValue::into_object) else {
        return false;
    };
    let is_added = |key| matches!(prototype.own_property(key, context), Ok(Some(found)) if found.expect_enumerable());
    js::ordinary_keys(&prototype).iter().any(is_added)
}

const DAMAGED: &str = "it is cut short or damaged";

/// Gives a snapshot's nodes, and then its variables.
#[derive(Clone)]
pub(super) struct Reader<'a> {
    nodes_left: usize,
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, &'static str> {
        let rest = bytes.strip_prefix(MAGIC).ok_or("it is not a Cellar snapshot")?;
        if rest.first().is_some_and(|&version| version != VERSION) {
            return Err("it is from a newer version of Cellar");
        }
        let intact =
            bytes.split_last_chunk().filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
        let start = intact.and_then(|(body, _)| postcard::take_from_bytes(body.get(MAGIC.len() + 1..)?).ok());
        start.map(|(nodes_left, rest)| Self { nodes_left, rest }).ok_or(DAMAGED)
    }

    pub fn into_variables(self) -> Result<Vec<Variable>, &'static str> {
        let variables = postcard::from_bytes::<Vec<Variable>>(self.rest).ok().filter(|_| self.nodes_left == 0);
        let is_reserved = |variable: &Variable| crate::api::RESERVED_NAMES.contains(&&*variable.name);
        variables.filter(|variables| !variables.iter().any(is_reserved)).ok_or(DAMAGED)
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Cow<'a, Node>;

    fn next(&mut self) -> Option<Self::Item> {
        let nodes_left = self.nodes_left.checked_sub(1)?;
        let (node, rest) = postcard::take_from_bytes(self.rest).ok()?;
        *self = Self { nodes_left, rest };
        Some(Cow::Owned(node))
    }
}
