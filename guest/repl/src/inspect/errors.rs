//! An error is shown as its stack.

use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject};

use super::Inspector;
use super::names::Names;
use crate::js;

pub fn inherits_from_error(object: &JsObject, context: &Context) -> bool {
    let prototype = context.intrinsics().constructors().error().prototype();
    js::lineage(object).skip(1).any(|ancestor| ancestor == prototype)
}

impl Inspector<'_> {
    /// Also takes out of `keys` what the stack already says, and adds the hidden ones that matter.
    pub(super) fn error(&mut self, error: &JsObject, names: &Names, keys: &mut Vec<PropertyKey>) -> String {
        let is_inert = self.options.inert;
        let mut text = |name| Some(js::text(&self.get(error, js::key(name)).ok()?.as_string()?));
        let (name, message) = (text("name"), text("message"));
        // The stack's first line is made from the two, and would run their getters.
        let stack = if is_inert && (name.is_none() || message.is_none()) { None } else { text("stack") };
        let header = || {
            let parts = [name.as_deref().unwrap_or("Error"), message.as_deref().unwrap_or_default()];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
        };
        let mut stack = stack.filter(|stack| !stack.is_empty()).unwrap_or_else(header);

        if !self.options.show_hidden {
            let is_said = |text: &Option<String>| text.as_ref().is_some_and(|text| stack.contains(&**text));
            let said = [("name", is_said(&name)), ("message", is_said(&message)), ("stack", true)];
            keys.retain(|key| !said.iter().any(|&(name, is_said)| is_said && *key == js::key(name)));
        }
        let has = |name| js::lineage(error).any(|holder| holder.borrow().properties().contains_key(&js::key(name)));
        let lists_errors = js::own_data(error, &js::key("errors"))
            .and_then(|errors| errors.as_object())
            .is_some_and(|errors| errors.is_array());
        for (name, is_shown) in [("cause", has("cause")), ("errors", lists_errors)] {
            if is_shown && !keys.contains(&js::key(name)) {
                keys.push(js::key(name));
            }
        }

        name_the_class(&mut stack, name.as_deref().unwrap_or("Error"), names);
        let after_message = message.and_then(|message| Some(stack.find(&message)? + message.len())).unwrap_or(0);
        if !stack[after_message..].contains("\n    at") {
            stack = format!("[{stack}]");
        }
        stack.replace('\n', &format!("\n{}", " ".repeat(self.indent)))
    }
}

/// Works a subclass's name into a stack that starts with its parent's.
fn name_the_class(stack: &mut String, name: &str, names: &Names) {
    let starts_with_name =
        stack.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
    let name = match names.class {
        Some(_) if name.ends_with("Error") && starts_with_name => name,
        Some(_) => return,
        None => stack.split([':', '\n']).next().filter(|word| word.ends_with("Error")).unwrap_or_default(),
    }
    .to_owned();
    let class = names.prefix(if name.is_empty() { "Error" } else { &name }, "").trim_end().to_owned();
    if class != name {
        stack.replace_range(..name.len(), &if class.contains(&name) { class } else { format!("{class} [{name}]") });
    }
}
