//! Writes a value as JSON only if JSON carries it exactly. It runs no getter and no `toJSON`.

use std::fmt::Write;

use boa_engine::object::Internals;
use boa_engine::property::PropertyKey;
use boa_engine::string::JsStrVariant;
use boa_engine::{Context, JsObject, JsString, JsValue, JsVariant};
use cellar_abi::run_code::ValueLimits;
use rustc_hash::FxHashSet;

use crate::{inspect, js};

const MAX_DEPTH: usize = 2000;

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Result(&'a ValueLimits),
    /// A property that is `undefined` is left out, and the sign of zero is not kept.
    ToolArgument,
}

pub enum Refusal {
    /// `path` leads from the inside out.
    NotJson { what: String, path: Vec<PropertyKey> },
    /// What there is too much of.
    OverLimit(String),
}

/// Counts the parts of one value against its limits.
#[derive(Clone, Copy)]
pub struct Budget {
    limits: ValueLimits,
    nodes: u64,
    edges: u64,
    elements: u64,
}

impl Budget {
    pub const UNLIMITED: ValueLimits =
        ValueLimits { nodes: u64::MAX, edges: u64::MAX, array_length: u64::MAX, bigint_digits: u64::MAX };

    pub fn new(limits: ValueLimits) -> Self {
        Self { limits, nodes: 0, edges: 0, elements: 0 }
    }

    /// Counts an object with this many entries, of which `length` make it an array.
    pub fn spend(&mut self, entries: u64, length: u64) -> Result<(), String> {
        (self.nodes, self.edges, self.elements) = (self.nodes + 1, self.edges + entries, self.elements + length);
        let ValueLimits { nodes, edges, array_length, .. } = self.limits;
        let counts = [
            (self.elements, array_length, "array elements"),
            (self.edges, edges, "entries"),
            (self.nodes, nodes, "objects"),
        ];
        counts
            .into_iter()
            .find(|(count, limit, _)| count > limit)
            .map_or(Ok(()), |(_, limit, what)| Err(over(what, limit)))
    }

    pub fn check_digits(&self, digits: usize) -> Result<(), String> {
        if digits as u64 > self.limits.bigint_digits {
            Err(over("digits in a BigInt", self.limits.bigint_digits))
        } else {
            Ok(())
        }
    }
}

fn over(what: &str, limit: u64) -> String {
    format!("{what} (the limit is {limit})")
}

pub fn write(value: &JsValue, purpose: Purpose, context: &mut Context) -> Result<String, Refusal> {
    let constructors = context.intrinsics().constructors();
    let mut writer = Writer {
        out: String::new(),
        lenient: matches!(purpose, Purpose::ToolArgument),
        budget: Budget::new(if let Purpose::Result(limits) = purpose { *limits } else { Budget::UNLIMITED }),
        open: FxHashSet::default(),
        prototypes: [constructors.object().prototype(), constructors.array().prototype()],
    };
    writer.value(value).map(|()| writer.out)
}

struct Writer {
    out: String,
    lenient: bool,
    budget: Budget,
    /// The objects that hold the one being written.
    open: FxHashSet<JsObject>,
    /// Of objects, and of arrays.
    prototypes: [JsObject; 2],
}

fn not_json<T>(what: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal::NotJson { what: what.into(), path: Vec::new() })
}

impl Writer {
    fn value(&mut self, value: &JsValue) -> Result<(), Refusal> {
        match value.variant() {
            JsVariant::Null => self.out.push_str("null"),
            JsVariant::Boolean(flag) => self.out.push_str(if flag { "true" } else { "false" }),
            JsVariant::Integer32(number) => drop(write!(self.out, "{number}")),
            JsVariant::Float64(number)
                if number.is_finite() && (self.lenient || number.to_bits() != (-0f64).to_bits()) =>
            {
                self.out.push_str(&js::text(&number.into()));
            }
            JsVariant::String(string) => self.string(&string),
            JsVariant::Object(object) => return self.object(&object),
            JsVariant::Float64(_) | JsVariant::Undefined => return not_json(value.display().to_string()),
            JsVariant::BigInt(_) => return not_json("a BigInt"),
            JsVariant::Symbol(_) => return not_json("a symbol"),
        }
        Ok(())
    }

    fn string(&mut self, string: &JsString) {
        let is_plain = |byte: &u8| (b' '..0x80).contains(byte) && !matches!(byte, b'"' | b'\\');
        match string.variant() {
            JsStrVariant::Latin1(bytes) if bytes.iter().all(is_plain) => {
                self.out.extend(["\"", str::from_utf8(bytes).unwrap_or_default(), "\""]);
            }
            _ => self.out.push_str(&serde_json::to_string(&js::text(string)).unwrap_or_default()),
        }
    }

    fn object(&mut self, object: &JsObject) -> Result<(), Refusal> {
        let is_plain = match (object.internals(), object.prototype()) {
            (Internals::Ordinary, None) => true,
            (Internals::Ordinary, Some(prototype)) => prototype == self.prototypes[0],
            (Internals::Array, Some(prototype)) => prototype == self.prototypes[1],
            (Internals::Function { .. }, _) => return not_json("a function"),
            (Internals::Proxy(_), _) => return not_json("a Proxy"),
            _ => false,
        };
        if !is_plain {
            return not_json(format!(
                "an instance of {}",
                inspect::class_name(object).unwrap_or_else(|| "a class".to_owned())
            ));
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(Refusal::OverLimit(over("levels of nesting", MAX_DEPTH as u64)));
        }
        if !self.open.insert(object.clone()) {
            return not_json("a circular reference");
        }
        if object.is_array() { self.array(object) } else { self.record(object) }?;
        self.open.remove(object);
        Ok(())
    }

    fn array(&mut self, array: &JsObject) -> Result<(), Refusal> {
        let length = js::array_length(array);
        self.budget.spend(length.into(), length.into()).map_err(Refusal::OverLimit)?;
        let named = array.borrow().shape().keys();
        let is_enumerable =
            |key: &PropertyKey| array.borrow().properties().get(key).is_some_and(|p| p.expect_enumerable());
        if !self.lenient && named.iter().any(is_enumerable) {
            return not_json("an array with named properties");
        }
        self.out.push('[');
        for index in 0..length {
            self.out.extend((index > 0).then_some(','));
            let element = array.borrow().properties().get(&index.into());
            match element.as_ref().map(|element| element.value()) {
                Some(Some(value)) => self.value(value),
                Some(None) => not_json("a getter"),
                None => not_json("a hole"),
            }
            .map_err(|refusal| refusal.inside(index.into()))?;
        }
        self.out.push(']');
        Ok(())
    }

    fn record(&mut self, object: &JsObject) -> Result<(), Refusal> {
        let keys = js::ordinary_keys(object);
        self.budget.spend(keys.len() as u64, 0).map_err(Refusal::OverLimit)?;
        self.out.push('{');
        let start = self.out.len();
        for key in keys {
            let property = object.borrow().properties().get(&key).filter(|property| property.expect_enumerable());
            let Some(property) = property else { continue };
            let value = match (&key, property.value()) {
                (PropertyKey::Symbol(_), _) => not_json("under a symbol key"),
                (_, None) => not_json("a getter"),
                (_, Some(value)) if self.lenient && value.is_undefined() => continue,
                (_, Some(value)) => Ok(value),
            };
            self.out.extend((self.out.len() > start).then_some(','));
            match &key {
                PropertyKey::String(name) => self.string(name),
                other => drop(write!(self.out, "\"{other}\"")),
            }
            self.out.push(':');
            value.and_then(|value| self.value(value)).map_err(|refusal| refusal.inside(key))?;
        }
        self.out.push('}');
        Ok(())
    }
}

impl Refusal {
    fn inside(mut self, key: PropertyKey) -> Self {
        if let Self::NotJson { path, .. } = &mut self {
            path.push(key);
        }
        self
    }

    /// Says what is wrong with a tool's argument, and where.
    pub fn describe(&self) -> String {
        match self {
            Self::OverLimit(what) => format!("the argument has too many {what}"),
            Self::NotJson { what, path } if path.is_empty() => {
                format!("the argument is {what}, which JSON cannot carry")
            }
            Self::NotJson { what, path } => {
                let mut spelled = String::new();
                path.iter().rev().for_each(|key| js::push_path(&mut spelled, key));
                format!("{spelled} in the argument is {what}, which JSON cannot carry")
            }
        }
    }
}
