//! Looks into values for a person: a page of entries, or names to complete. No user code runs.

use std::collections::BTreeSet;

use boa_engine::builtins::promise::PromiseState;
use boa_engine::object::Internals;
use boa_engine::property::PropertyKey;
use boa_engine::{Context, JsObject, JsString, JsValue};
use cellar_abi::bindings::{Child, Page, Summary};

use crate::state::State;
use crate::{inspect, js, scope};

const MAX_PAGE: usize = 500;
const MAX_COLUMNS: usize = 24;
const MAX_CELL_CHARS: usize = 120;
const MAX_KEY_CHARS: usize = 200;
const MAX_MEMBERS: usize = 1000;

enum Content {
    Value(JsValue),
    /// What stands in place of a value that cannot be read, as a type and a preview.
    Opaque(&'static str, &'static str),
}

/// An object's entries: its elements, and then its own properties.
struct Entries {
    object: JsObject,
    internals: Internals,
    elements: u64,
    keys: Vec<PropertyKey>,
}

impl Entries {
    fn of(object: JsObject, context: &mut Context) -> Self {
        let internals = object.internals();
        let elements = match &internals {
            Internals::Array | Internals::Arguments => js::array_length(&object).into(),
            Internals::Map | Internals::Set => js::collection_size(&object) as u64,
            Internals::View { kind: Some(kind), bytes, .. } => bytes.len() as u64 / kind.element_size(),
            Internals::Promise(PromiseState::Fulfilled(_) | PromiseState::Rejected(_)) => 1,
            _ => 0,
        };
        let mut keys = match &internals {
            Internals::Proxy(_) => Vec::new(),
            _ => js::named_keys(&object, &internals, context).unwrap_or_default(),
        };
        let shows_hidden = |key: &PropertyKey| {
            matches!(internals, Internals::Error)
                && ["message", "cause", "errors"].iter().any(|name| *key == js::key(name))
        };
        keys.retain(|key| {
            object.borrow().properties().get(key).is_none_or(|own| own.expect_enumerable()) || shows_hidden(key)
        });
        Self { object, internals, elements, keys }
    }

    fn len(&self) -> u64 {
        self.elements + self.keys.len() as u64
    }

    fn range(&self, offset: u64, limit: usize, context: &mut Context) -> Vec<(String, Content)> {
        let end = self.len().min(offset.saturating_add(limit as u64));
        let indices = offset.min(self.elements)..end.min(self.elements);
        let mut entries: Vec<_> = match &self.internals {
            Internals::Map | Internals::Set => {
                let page = js::entries_after(&self.object, indices.start as usize, indices.clone().count());
                let is_map = matches!(self.internals, Internals::Map);
                let label = |index: u64, key: &JsValue, context: &mut Context| match is_map {
                    true => js::shorten(&inspect::preview(key, context), MAX_KEY_CHARS),
                    false => index.to_string(),
                };
                indices.zip(page).map(|(at, (key, value))| (label(at, &key, context), Content::Value(value))).collect()
            }
            Internals::Promise(PromiseState::Fulfilled(value) | PromiseState::Rejected(value)) => {
                indices.map(|_| ("[[result]]".to_owned(), Content::Value(value.clone()))).collect()
            }
            _ => indices
                .map(|index| (index.to_string(), property(&self.object, &(index as u32).into(), context)))
                .collect(),
        };
        let keys = [offset, end].map(|at| at.min(end).saturating_sub(self.elements) as usize);
        entries
            .extend(self.keys[keys[0]..keys[1]].iter().map(|key| (label(key), property(&self.object, key, context))));
        entries
    }
}

fn label(key: &PropertyKey) -> String {
    match key {
        PropertyKey::String(name) => js::shorten(&js::text(name), MAX_KEY_CHARS),
        PropertyKey::Symbol(symbol) => format!("[{symbol}]"),
        PropertyKey::Index(index) => index.get().to_string(),
    }
}

/// `object` is not a proxy.
fn property(object: &JsObject, key: &PropertyKey, context: &mut Context) -> Content {
    match object.own_property(key, context) {
        Ok(Some(own)) => own.value().cloned().map_or(Content::Opaque("getter", "[Getter]"), Content::Value),
        Ok(None) => Content::Opaque("empty", "<empty>"),
        Err(_) => Content::Opaque("empty", "<uninitialized>"),
    }
}

fn summary(content: &Content, context: &mut Context) -> Summary {
    let value = match content {
        Content::Value(value) => value,
        Content::Opaque(kind, preview) => {
            return Summary { type_: (*kind).to_owned(), preview: (*preview).to_owned(), size: 0 };
        }
    };
    let type_ = match value.as_object() {
        Some(object) if matches!(object.internals(), Internals::Proxy(_)) => "Proxy".to_owned(),
        Some(object) if !object.is_callable() => inspect::class_name(&object).unwrap_or_else(|| "Object".to_owned()),
        _ if value.is_null() => "null".to_owned(),
        _ => value.type_of().to_owned(),
    };
    let size = value.as_object().map_or(0, |object| Entries::of(object, context).len());
    Summary { type_: js::shorten(&type_, MAX_KEY_CHARS), preview: inspect::preview(value, context), size }
}

fn as_record(content: &Content) -> Option<JsObject> {
    let Content::Value(value) = content else { return None };
    value.as_object().filter(|object| matches!(object.internals(), Internals::Ordinary))
}

/// The fields of a page on which most entries are records, in order of first appearance.
fn columns(page: &[(String, Content)], context: &mut Context) -> Vec<PropertyKey> {
    let records: Vec<_> = page.iter().filter_map(|(_, content)| as_record(content)).collect();
    let mut columns = Vec::new();
    for record in records.iter().filter(|_| records.len() * 2 > page.len()) {
        for key in Entries::of(record.clone(), context).keys.into_iter().take(MAX_COLUMNS) {
            if columns.len() < MAX_COLUMNS && !columns.contains(&key) {
                columns.push(key);
            }
        }
    }
    columns
}

pub fn page(name: &str, path: &[u64], offset: u64, limit: u32, state: &State, context: &mut Context) -> Option<Page> {
    let name = JsString::from(name);
    let declared = state.scope.content(&name, context).map(|_| scope::read(state.scope.slot(&name), context));
    let mut content = Content::Value(declared.or_else(|| crate::realm::added_global(&name, context))?);
    let open = |content: &Content, context: &mut Context| match content {
        Content::Value(value) => value.as_object().map(|object| Entries::of(object, context)),
        Content::Opaque(..) => None,
    };
    for &step in path {
        content = open(&content, context)?.range(step, 1, context).pop()?.1;
    }
    let entries = open(&content, context);
    let is_list = entries.as_ref().is_some_and(|entries| entries.elements > 0);
    let page = entries.map(|entries| entries.range(offset, MAX_PAGE.min(limit as usize), context)).unwrap_or_default();
    let columns = if is_list { columns(&page, context) } else { Vec::new() };
    let describe = |(key, content): (String, Content)| {
        let cells = as_record(&content).filter(|_| !columns.is_empty()).map(|record| {
            let cell = |key: &PropertyKey| match property(&record, key, context) {
                Content::Opaque("empty", _) => None,
                Content::Opaque(_, preview) => Some(preview.to_owned()),
                Content::Value(value) => Some(js::shorten(&inspect::preview(&value, context), MAX_CELL_CHARS)),
            };
            columns.iter().map(cell).collect()
        });
        Child { key, summary: summary(&content, context), cells }
    };
    let children = page.into_iter().map(describe).collect();
    Some(Page { summary: summary(&content, context), columns: columns.iter().map(label).collect(), children })
}

pub fn members(path: &[String], prefix: &str, state: &State, context: &mut Context) -> Vec<String> {
    let mut names = BTreeSet::new();
    let mut holder = Some(context.global_object());
    match path.first() {
        None => names.extend(state.scope.visible_names(context)),
        Some(first) if state.scope.visible_names(context).contains(first) => {
            holder = scope::read(state.scope.slot(&(&**first).into()), context).to_object(context).ok();
        }
        Some(first) => holder = holder.and_then(|global| step_into(&global, first, context)),
    }
    for step in path.iter().skip(1) {
        holder = holder.and_then(|holder| step_into(&holder, step, context));
    }
    for object in holder.iter().flat_map(js::lineage) {
        let keys = match object.internals() {
            Internals::Module => object.own_property_keys(context).unwrap_or_default(),
            _ => object.borrow().shape().keys(),
        };
        names.extend(keys.iter().filter_map(|key| match key {
            PropertyKey::String(name) => Some(js::text(name)),
            _ => None,
        }));
    }
    names.into_iter().filter(|name| name.starts_with(prefix) && js::is_identifier(name)).take(MAX_MEMBERS).collect()
}

fn step_into(holder: &JsObject, name: &str, context: &mut Context) -> Option<JsObject> {
    let value = match holder.internals() {
        Internals::Module => holder.get(js::key(name), context).ok()?,
        _ => js::peek(holder, &js::key(name), context),
    };
    value.to_object(context).ok()
}
