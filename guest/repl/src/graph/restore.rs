//! Loads a portable snapshot: declares the data, runs each import and definition, and then joins the two.

use std::rc::Rc;

use boa_engine::host_scope::HostValue;
use boa_engine::{Context, JsObject, JsResult, JsValue, NativeFunction};
use cellar_abi::run_code::{Outcome, Step};

use super::Value;
use super::build::Builder;
use super::snapshot::{Content, Reader, Variable};
use crate::diagnostic::{headline, warn};
use crate::scope::{self, Binding};
use crate::state::State;
use crate::{cell, js};

struct Restore {
    builder: Builder,
    variables: Vec<Variable>,
    /// The name and source of each that has yet to run, the next one last.
    code: Vec<(String, String)>,
    failed: Vec<String>,
}

pub fn load(bytes: &[u8], state: &Rc<State>, context: &mut Context) -> Result<Step, String> {
    let mut reader = Reader::new(bytes)?;
    let builder = Builder::new(&mut reader, context).map_err(|error| error.to_string())?;
    let mut variables = reader.into_variables()?;
    let is_ready = |variable: &mut Variable| data_of(variable).is_some_and(|value| builder.is_known(value));
    for variable in variables.extract_if(.., is_ready) {
        declare(&variable, &builder, state, context).map_err(|error| error.to_string())?;
    }
    // A class may use any import or function while it is being made.
    variables.sort_by_key(|variable| match &variable.content {
        Content::Import { .. } | Content::Loaded(_) => 0,
        Content::Definition { is_class: false, .. } => 1,
        _ => 2,
    });
    let code = variables.iter().rev().filter_map(|found| Some((found.name.clone(), source_of(found)?))).collect();
    Ok(Restore { builder, variables, code, failed: Vec::new() }.go_on(state, context))
}

impl Restore {
    /// Each piece of code is a cell of its own, so that one that fails costs no other variable.
    fn go_on(mut self, state: &Rc<State>, context: &mut Context) -> Step {
        while let Some((name, source)) = self.code.pop() {
            match cell::start_then(cell::unlimited(source), None, state, context) {
                Step::Done(outcome) => self.note(name, &outcome),
                Step::Waiting => {
                    state.cells.follow_with(Box::new(move |outcome, state, context| {
                        self.note(name, &outcome);
                        self.go_on(state, context)
                    }));
                    return Step::Waiting;
                }
            }
        }
        cell::start_then(cell::unlimited(String::new()), Some(Box::new(|context| self.join(context))), state, context)
    }

    fn note(&mut self, name: String, outcome: &Outcome) {
        if let Err(failure) = outcome {
            warn(&format!("{name} was not imported: {}", headline(failure)));
            self.failed.push(name);
        }
    }

    fn join(mut self, context: &mut Context) -> JsResult<()> {
        let state = State::of(context);
        let look_up = |name: &str, context: &mut Context| {
            let value = scope::read(state.scope.slot(&name.into()), context);
            value.into_object().filter(|_| self.failed.iter().all(|failed| failed != name))
        };
        self.builder
            .finish(|name, context| look_up(name, context).or_else(|| Some(stand_in(name, context))), context)?;
        for variable in &self.variables {
            match (&variable.content, look_up(&variable.name, context)) {
                (Content::Definition { statics, members, .. }, Some(function)) => {
                    let prototype = js::own_data(&function, &js::key("prototype")).and_then(JsValue::into_object);
                    let defined = self.builder.define(&function, statics, context).and_then(|()| {
                        prototype.map_or(Ok(()), |prototype| self.builder.define(&prototype, members, context))
                    });
                    if defined.is_err() {
                        warn(&format!("{} is frozen, so its static data is as it was declared", variable.name));
                    }
                }
                _ => declare(variable, &self.builder, &state, context)?,
            }
        }
        Ok(())
    }
}

/// Takes the place of a function or class that could not be made, so that what refers to it keeps its data.
fn stand_in(name: &str, context: &mut Context) -> JsObject {
    let refuse = NativeFunction::from_fn_ptr(|_, _, _| js::type_error("this function could not be imported"));
    let function = js::function(name, 0, refuse, context);
    js::define(&function, js::key("prototype"), js::object([], context), false);
    function
}

fn data_of(variable: &Variable) -> Option<&Value> {
    match &variable.content {
        Content::Value(value) | Content::Global(value) => Some(value),
        _ => None,
    }
}

fn source_of(Variable { name, content, .. }: &Variable) -> Option<String> {
    let quote = |text: &str| serde_json::Value::from(text);
    Some(match content {
        Content::Value(_) | Content::Global(_) => return None,
        Content::Definition { source, is_declaration: true, .. } => source.clone(),
        Content::Definition { source, .. } | Content::Loaded(source) => format!("const {name} = {source}"),
        Content::Import { specifier, module_type, export } => {
            let what = export
                .as_ref()
                .map_or_else(|| format!("* as {name}"), |export| format!("{{ {} as {name} }}", quote(export)));
            let with =
                module_type.as_ref().map_or_else(String::new, |kind| format!(" with {{ type: {} }}", quote(kind)));
            format!("import {what} from {}{with}", quote(specifier))
        }
    })
}

/// Does nothing for a variable that is not data.
fn declare(variable: &Variable, builder: &Builder, state: &State, context: &mut Context) -> JsResult<()> {
    let Some(value): Option<JsValue> = data_of(variable).map(|value| builder.value(value, context)).transpose()? else {
        return Ok(());
    };
    let Variable { name, source, content } = variable;
    match content {
        Content::Global(_) => js::define(&context.global_object(), js::key(name), value, true),
        _ => state.scope.declare(
            Binding::plain(name, source, &state.scope),
            Some(HostValue::Value(value)),
            false,
            context,
        ),
    }
    Ok(())
}
