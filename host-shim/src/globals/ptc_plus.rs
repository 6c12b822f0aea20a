//! Reads the global bindings of the plugin PTC Plus.

use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Global, shelf};
use crate::{Error, Result};

/// Its entries have the same fields as ours, and may have more.
pub fn read(path: &Path) -> Result<Option<Vec<Global>>> {
    const FIELDS: [&str; 8] = ["id", "name", "scope", "symbols", "purpose", "enabled", "source", "modelContext"];
    #[derive(Deserialize)]
    struct File {
        entries: Vec<Map<String, Value>>,
    }
    let convert = |(index, mut fields): (usize, Map<String, Value>)| {
        fields.retain(|name, value| FIELDS.contains(&&**name) && !value.is_null());
        if let Some(Value::Object(context)) = fields.get_mut("modelContext") {
            context.retain(|name, value| matches!(&**name, "includeDeclaration" | "instructions") && !value.is_null());
        }
        serde_path_to_error::deserialize(Value::Object(fields)).map_err(|error| {
            Error::Refused(format!("entry {} of {} cannot be read: {error}", index + 1, path.display()))
        })
    };
    shelf::read_json(path)?.map(|File { entries }| entries.into_iter().enumerate().map(convert).collect()).transpose()
}
