//! The parameters of each method. docs/protocol.md describes them.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use cellar::{Access, BindingUpdates, Cell, CheckpointAction, GlobalChoice, Limits, Options, Tool};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::wire::RpcError;

/// Reads parameters, naming the one that is wrong.
pub fn parse<'a, T: Deserialize<'a>>(params: Option<&'a RawValue>) -> Result<T, RpcError> {
    let text = params.map_or("{}", RawValue::get);
    if !text.starts_with('{') {
        return Err(RpcError::params("params must be an object"));
    }
    serde_json::from_str(text).or_else(|_| {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(|error| {
            // The place is in the request's line, and would be taken for one in the code.
            let message = error.to_string();
            RpcError::params(message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
        })
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub session: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fork {
    pub session: String,
    pub to: String,
    pub label: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Undo {
    pub session: String,
    pub cells: Option<NonZeroUsize>,
    pub label: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Restrict {
    pub session: String,
    pub access: Access,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Checkpoint {
    pub session: String,
    pub action: CheckpointAction,
    pub name: String,
    pub label: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inspect {
    pub session: String,
    pub name: String,
    #[serde(default)]
    pub path: Vec<u64>,
    #[serde(default)]
    pub offset: u64,
    pub limit: Option<u32>,
}

/// `true`, `false` or an object.
#[derive(Default, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub struct Choice(pub GlobalChoice);

impl TryFrom<serde_json::Value> for Choice {
    type Error = serde_json::Error;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        match value.as_bool() {
            Some(is_on) => Ok(Self(GlobalChoice { is_off: !is_on, ..GlobalChoice::default() })),
            None => serde_json::from_value(value).map(Self),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ApplyEdits {
    pub code: String,
    pub edits: Option<Box<RawValue>>,
    pub regex_edits: Option<Box<RawValue>>,
}

/// Of `run` and of `edit`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Run {
    pub session: String,
    pub code: Option<String>,
    pub edits: Option<Box<RawValue>>,
    #[serde(rename = "regex_edits")]
    pub regex_edits: Option<Box<RawValue>>,
    #[serde(rename = "expected_target_call_seq")]
    pub expected_call: Option<u64>,
    call_seq: Option<u64>,
    #[serde(default)]
    is_edit: bool,
    max_nested_run_code_depth: Option<u32>,
    pub cwd: Option<PathBuf>,
    pub access: Option<Access>,
    pub tools: Option<Vec<Tool>>,
    binding_updates: Option<BindingUpdates>,
    #[serde(default)]
    globals: Choice,
    #[serde(default)]
    pub accepts_drafts: bool,
    label: Option<String>,
    store: Option<bool>,
    timeout_ms: Option<NonZeroU32>,
    compute_ms: Option<NonZeroU64>,
    max_memory_mb: Option<NonZeroU32>,
    max_output_bytes: Option<NonZeroU64>,
    max_value_nodes: Option<NonZeroU64>,
    max_value_edges: Option<NonZeroU64>,
    max_value_array_length: Option<NonZeroU64>,
    max_value_big_int_digits: Option<NonZeroU64>,
}

impl Run {
    pub fn into_cell(self) -> Cell {
        let mut limits = Limits::default();
        if let Some(timeout) = self.timeout_ms {
            limits = limits.with_timeout(Duration::from_millis(timeout.get().into()));
        }
        let or = |given: Option<NonZeroU64>, default: u64| given.map_or(default, NonZeroU64::get);
        let limits = Limits {
            wall_time: limits.wall_time,
            compute_time: self.compute_ms.map_or(limits.compute_time, |time| Duration::from_millis(time.get())),
            memory_mb: self.max_memory_mb.map_or(limits.memory_mb, NonZeroU32::get),
            nesting: self.max_nested_run_code_depth.unwrap_or(limits.nesting),
            output_bytes: or(self.max_output_bytes, limits.output_bytes as u64) as usize,
            value_nodes: or(self.max_value_nodes, limits.value_nodes),
            value_edges: or(self.max_value_edges, limits.value_edges),
            value_array_length: or(self.max_value_array_length, limits.value_array_length),
            value_bigint_digits: or(self.max_value_big_int_digits, limits.value_bigint_digits),
        };
        let options = Options {
            cwd: self.cwd,
            access: self.access.unwrap_or_default(),
            binding_updates: self.binding_updates.unwrap_or_default(),
            limits,
            globals: self.globals.0,
            ..Options::default()
        };
        Cell {
            label: self.label,
            call_number: self.call_seq,
            is_edit: self.is_edit,
            store: self.store,
            options,
            ..Cell::new(self.code.unwrap_or_default())
        }
    }
}
