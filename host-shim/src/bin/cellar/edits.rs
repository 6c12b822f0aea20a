//! Edits of a cell, as `serve` and `mcp` take them.

use cellar::{CellEdits, LiteralEdit, RegexEdit};
use serde::Deserialize;
use serde_json::value::RawValue;

/// A model writes these, so a mistake in them is an answer for the model and not a protocol error.
pub fn parse(literal: Option<&RawValue>, regex: Option<&RawValue>) -> cellar::Result<CellEdits> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Literal {
        old_string: String,
        new_string: String,
    }
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Regex {
        pattern: String,
        flags: String,
        replacement: String,
        expected_matches: u32,
    }
    fn list<T: serde::de::DeserializeOwned>(name: &str, json: &RawValue) -> cellar::Result<impl Iterator<Item = T>> {
        let list = serde_path_to_error::deserialize::<_, Vec<T>>(&mut serde_json::Deserializer::from_str(json.get()));
        list.map(Vec::into_iter).map_err(|error| cellar::Error::Edit(format!("in {name}: {error}")))
    }
    let from_literal = |edit: Literal| LiteralEdit { old: edit.old_string, new: edit.new_string };
    let from_regex = |Regex { pattern, flags, replacement, expected_matches }| RegexEdit {
        pattern,
        flags,
        replacement,
        expected_matches,
    };
    match (literal, regex) {
        (Some(json), None) => Ok(CellEdits::Literal(list("edits", json)?.map(from_literal).collect())),
        (None, Some(json)) => Ok(CellEdits::Regex(list("regex_edits", json)?.map(from_regex).collect())),
        _ => Err(cellar::Error::Edit("give exactly one of edits and regex_edits".to_owned())),
    }
}
