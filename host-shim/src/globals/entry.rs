//! A global binding as callers give it, and what is said of one.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::guest::globals as wit;

/// A saved TypeScript module that cells use without importing it. docs/bindings.md has the rules.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Global {
    /// Empty for a new entry, which gets one when it is saved.
    #[serde(default)]
    pub id: String,
    pub name: String,
    #[serde(default)]
    pub scope: GlobalScope,
    /// The exports that cells get. Empty means all.
    #[serde(default)]
    pub symbols: Vec<String>,
    #[serde(default)]
    pub purpose: String,
    #[serde(default)]
    pub enabled: bool,
    pub source: String,
    #[serde(default)]
    pub model_context: ModelContext,
    /// Where its imports resolve, if not beside the store.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum GlobalScope {
    /// Cells get one object, called by the entry's name
    #[default]
    Namespace,
    /// Cells get each export
    TopLevel,
}

/// What a model is told of an entry.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ModelContext {
    pub include_declaration: bool,
    pub instructions: String,
}

impl Default for ModelContext {
    fn default() -> Self {
        Self { include_declaration: true, instructions: String::new() }
    }
}

impl Global {
    /// Names its content. A save must give the version that it replaces.
    pub fn version(&self) -> String {
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(self).unwrap_or_default()))
    }

    pub(super) fn to_guest(&self, store_folder: &Path) -> wit::Global {
        let Self { id, name, scope, symbols, purpose, enabled, source, model_context, folder } = self.clone();
        wit::Global {
            id,
            name,
            scope: match scope {
                GlobalScope::Namespace => wit::GlobalScope::Namespace,
                GlobalScope::TopLevel => wit::GlobalScope::TopLevel,
            },
            symbols,
            purpose,
            enabled,
            source,
            include_declaration: model_context.include_declaration,
            instructions: model_context.instructions,
            folder: store_folder.join(folder.unwrap_or_default()).to_string_lossy().into_owned(),
        }
    }
}

/// Which global bindings a cell sees. The default is the enabled ones.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GlobalChoice {
    /// None at all.
    #[serde(skip)]
    pub is_off: bool,
    /// The ids of entries to add, though they are not enabled.
    #[serde(rename = "use")]
    pub add: Vec<String>,
    pub skip: Vec<String>,
    /// An entry that is not saved, in place of the one with its id.
    pub draft: Option<Box<Global>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct GlobalReport {
    pub exports: Vec<String>,
    /// The names that cells get.
    pub names: Vec<String>,
    /// The interface, as TypeScript declarations.
    pub declaration: String,
    /// Empty if the entry is valid.
    pub errors: Vec<GlobalProblem>,
}

#[derive(Debug, Clone, Serialize)]
pub struct GlobalProblem {
    /// The field at fault, or `limits` when the entries are too many or too large together.
    pub field: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

impl From<wit::Report> for GlobalReport {
    fn from(wit::Report { exports, names, declaration, problems }: wit::Report) -> Self {
        let describe = |wit::Problem { field, message, position }| {
            let (line, column) = position.map(|at| (at.line, at.column)).unzip();
            GlobalProblem { field, message, line, column }
        };
        Self { exports, names, declaration, errors: problems.into_iter().map(describe).collect() }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct ReviewedGlobal {
    pub entry: Global,
    pub version: String,
    pub report: GlobalReport,
}

/// How a save ended.
#[derive(Debug, Clone, Serialize)]
pub struct GlobalSave {
    pub saved: bool,
    /// Someone else has changed, removed or made the entry meanwhile.
    pub conflict: bool,
    #[serde(flatten)]
    pub reviewed: ReviewedGlobal,
}

/// What to tell a model of the entries that its cells see.
#[derive(Debug, Clone, Serialize)]
pub struct GlobalContext {
    pub ids: Vec<String>,
    pub text: String,
    /// Why any chosen entry is left out.
    pub errors: Vec<String>,
}
