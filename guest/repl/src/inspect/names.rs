//! What an object is called: its class, and its tag.

use boa_engine::{JsObject, JsResult, JsSymbol, JsValue, JsVariant};

use super::{Inspector, Options};
use crate::js;

pub struct Names {
    /// `None` if the object has no prototype.
    pub class: Option<String>,
    /// `Symbol.toStringTag`, unless it says nothing new.
    pub tag: String,
}

impl Names {
    /// What stands before the braces, ending in a space.
    pub fn prefix(&self, fallback: &str, size: &str) -> String {
        let (name, text) = match &self.class {
            Some(class) => (&**class, format!("{class}{size} ")),
            None => (fallback, format!("[{fallback}{size}: null prototype] ")),
        };
        // `InternMap` needs no `[Map]`, and `Mapper` does.
        let after_tag = name.split_once(&*self.tag).map(|(_, rest)| rest).filter(|_| self.class.is_some());
        let is_said =
            self.tag == name || after_tag.is_some_and(|rest| rest.chars().next().is_none_or(char::is_uppercase));
        if self.tag.is_empty() || is_said { text } else { format!("{text}[{}] ", self.tag) }
    }

    pub fn is(&self, class: &str) -> bool {
        self.class.as_deref() == Some(class)
    }

    /// ` [tag]`, or nothing.
    pub fn tag_suffix(&self) -> String {
        if self.tag.is_empty() { String::new() } else { format!(" [{}]", self.tag) }
    }
}

/// The name of the nearest constructor of which the object is an instance. Runs no user code.
pub fn class_name(object: &JsObject) -> Option<String> {
    js::lineage(object).find_map(|holder| {
        let constructor = js::own_data(&holder, &js::key("constructor"))?.as_callable()?;
        let prototype = js::own_data(&constructor, &js::key("prototype"))?.into_object()?;
        let name = js::own_data(&constructor, &js::key("name"))?.as_string().filter(|name| !name.is_empty())?;
        js::lineage(object).skip(1).any(|ancestor| ancestor == prototype).then(|| js::text(&name))
    })
}

pub fn boxed_type(value: &JsValue) -> &'static str {
    match value.variant() {
        JsVariant::String(_) => "String",
        JsVariant::Boolean(_) => "Boolean",
        JsVariant::BigInt(_) => "BigInt",
        JsVariant::Symbol(_) => "Symbol",
        _ => "Number",
    }
}

impl Inspector<'_> {
    pub(super) fn names(&mut self, object: &JsObject, depth: usize) -> JsResult<Names> {
        let class = match (class_name(object), object.prototype()) {
            (Some(class), _) => Some(class),
            (None, None) => None,
            (None, Some(_)) if self.is_too_deep(depth) => Some("Object <Complex prototype>".to_owned()),
            (None, Some(prototype)) => {
                let options = Options { custom_inspect: false, depth: -1.0, ..self.options.clone() };
                let described = match prototype.prototype() {
                    Some(_) => self.names(&prototype, depth + 1)?.class.unwrap_or_default(),
                    None => super::inspect(&prototype.into(), options, self.context)?,
                };
                Some(format!("Object <{described}>"))
            }
        };
        let key = JsSymbol::to_string_tag().into();
        let own = object.borrow().properties().get(&key);
        let is_listed = own.is_some_and(|own| self.options.show_hidden || own.expect_enumerable());
        let tag = self.get(object, key)?.as_string().filter(|_| !is_listed).map(|tag| js::text(&tag));
        Ok(Names { tag: tag.filter(|tag| Some(tag) != class.as_ref()).unwrap_or_default(), class })
    }
}
