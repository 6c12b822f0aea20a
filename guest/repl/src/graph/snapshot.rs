//! The portable snapshot's format: variables as a graph, and functions, classes and imports as source.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Node, Property, Value};

pub const MAGIC: &[u8] = b"CELLARSNAP";
const VERSION: u8 = 1;

/// [`Reader`] reads this piece by piece.
#[derive(Serialize)]
pub(super) struct Snapshot {
    pub nodes: Vec<Node>,
    /// The oldest declaration first.
    pub variables: Vec<Variable>,
}

impl Snapshot {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, [MAGIC, &[VERSION]].concat()).expect("a graph can be serialized");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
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
        is_class: bool,
        statics: Vec<Property>,
        /// Those of its `prototype`.
        members: Vec<Property>,
    },
    /// No `export` means the namespace.
    Import {
        specifier: String,
        module_type: Option<String>,
        export: Option<String>,
    },
    /// A property that was added to `globalThis`, as by an assignment to an undeclared name.
    Global(Value),
    /// An expression that takes it from a module.
    Loaded(String),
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
