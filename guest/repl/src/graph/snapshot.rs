//! The portable snapshot: variables as a graph, and functions, classes and imports as source.

use std::fmt::Write;
use std::rc::Rc;

use boa_engine::host_scope::HostValue;
use boa_engine::{Context, JsObject, JsResult, JsString, JsValue};
use cellar_abi::run_code::Step;
use cellar_abi::snapshot::{Omission, Saved};
use cellar_syntax::Position;
use cellar_syntax::cell::Kind as Declared;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::build::Builder;
use super::capture::{Capturer, Failure, global_name};
use super::{Node, Property, Value};
use crate::scope::{self, Binding, Made};
use crate::state::State;
use crate::{cell, js};

const MAGIC: &[u8] = b"CELLARSNAP";
const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct Snapshot {
    nodes: Vec<Node>,
    /// The oldest declaration first.
    variables: Vec<Variable>,
}

#[derive(Serialize, Deserialize)]
struct Variable {
    name: String,
    /// The declaration, for listings.
    source: String,
    content: Content,
}

#[derive(Serialize, Deserialize)]
enum Content {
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
}

pub fn save(state: &State, context: &mut Context) -> Saved {
    let bindings = state.scope.bindings();
    let mut omitted: Vec<Omission> = Vec::new();
    // A class that turns out not to be carried takes its instances and subclasses with it.
    loop {
        let omitted_before = omitted.len();
        let carried = |binding: &&Binding| !omitted.iter().any(|omission| binding.name == *omission.name);
        let carried: Vec<_> = bindings.iter().filter(carried).collect();
        let snapshot = capture(&carried, &mut omitted, context);
        let is_by_name = |omission: &Omission| carried.iter().any(|b| b.name == *omission.name && b.recipe.is_some());
        if !omitted[omitted_before..].iter().any(is_by_name) {
            let mut bytes =
                postcard::to_extend(&snapshot, [MAGIC, &[VERSION]].concat()).expect("a graph can be serialized");
            bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
            return Saved { bytes, omitted };
        }
    }
}

fn capture(bindings: &[&Binding], omitted: &mut Vec<Omission>, context: &mut Context) -> Snapshot {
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
        let reason = match content {
            Ok(content) => {
                variables.push(Variable { name, source: binding.source.to_string(), content });
                continue;
            }
            Err(Failure::Unsupported { what, path }) if path.is_empty() => format!("it is {what}"),
            Err(Failure::Unsupported { what, path }) => format!("{path} in it is {what}"),
            Err(Failure::Thrown(error)) => error.to_string(),
        };
        omitted.push(Omission { name, reason });
    }
    Snapshot { nodes: capturer.into_nodes(), variables }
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

fn decode(bytes: &[u8]) -> Result<Snapshot, String> {
    let rest = bytes.strip_prefix(MAGIC).ok_or("it is not a Cellar snapshot")?;
    if rest.first().is_some_and(|&version| version != VERSION) {
        return Err("it is from a newer version of Cellar".to_owned());
    }
    let intact = bytes.split_last_chunk().filter(|(body, checksum)| crc32fast::hash(body).to_le_bytes() == **checksum);
    let snapshot = intact.and_then(|(body, _)| postcard::from_bytes::<Snapshot>(body.get(MAGIC.len() + 1..)?).ok());
    let has_names =
        |snapshot: &Snapshot| snapshot.variables.iter().all(|v| !crate::api::RESERVED_NAMES.contains(&&*v.name));
    snapshot.filter(has_names).ok_or_else(|| "it is cut short or damaged".to_owned())
}

/// Declares the data, runs the imports and definitions as a cell, and then joins the two.
pub fn load(bytes: &[u8], state: &Rc<State>, context: &mut Context) -> Result<Step, String> {
    let Snapshot { nodes, variables } = decode(bytes)?;
    let mut builder = Builder::new(nodes, context).map_err(|error| error.to_string())?;
    let mut source = String::new();
    let quote = |text: &str| serde_json::Value::from(text);
    for variable @ Variable { name, content, .. } in &variables {
        let _ = match content {
            Content::Value(value) if builder.is_known(value) => {
                declare(variable, builder.value(value, context).map_err(|error| error.to_string())?, state, context);
                Ok(())
            }
            Content::Value(_) => Ok(()),
            Content::Definition { source: text, is_declaration: true, .. } => writeln!(source, "{text};"),
            Content::Definition { source: text, .. } => writeln!(source, "const {name} = {text};"),
            Content::Import { specifier, module_type, export } => {
                let what = export
                    .as_ref()
                    .map_or_else(|| format!("* as {name}"), |export| format!("{{ {} as {name} }}", quote(export)));
                let with =
                    module_type.as_ref().map_or_else(String::new, |kind| format!(" with {{ type: {} }}", quote(kind)));
                writeln!(source, "import {what} from {}{with};", quote(specifier))
            }
        };
    }
    let join = move |context: &mut Context| -> JsResult<()> {
        let state = State::of(context);
        let look_up =
            |name: &str, context: &mut Context| scope::read(state.scope.slot(&name.into()), context).into_object();
        let late: Vec<_> =
            variables.iter().map(|v| matches!(&v.content, Content::Value(value) if !builder.is_known(value))).collect();
        builder.finish(look_up, context)?;
        for (variable, is_late) in variables.iter().zip(late) {
            match (&variable.content, look_up(&variable.name, context)) {
                (Content::Value(value), _) if is_late => {
                    declare(variable, builder.value(value, context)?, &state, context)
                }
                (Content::Definition { statics, .. }, Some(function)) => builder.define(&function, statics, context)?,
                _ => {}
            }
        }
        Ok(())
    };
    Ok(cell::start_then(cell::internal(source), Some(Box::new(join)), state, context))
}

fn declare(variable: &Variable, value: JsValue, state: &State, context: &mut Context) {
    let name = JsString::from(&*variable.name);
    let binding = Binding {
        slot: state.scope.slot(&name),
        name,
        kind: Declared::Let,
        source: variable.source.as_str().into(),
        position: Position { line: 1, column: 1 },
        order: 0,
        reuse_count: 0,
        provisional: false,
        recipe: None,
    };
    state.scope.declare(binding, Some(HostValue::Value(value)), false, context);
}
