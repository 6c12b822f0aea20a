//! A session's variables and values, as the protocol shows them.

use std::time::UNIX_EPOCH;

use cellar::{Binding, Child, Page, SessionInfo};
use serde_json::{Value, json};

pub fn binding(binding: Binding) -> Value {
    json!({
        "name": binding.name,
        "kind": binding.kind.name(),
        "source": binding.source,
        "line": binding.position.line,
        "column": binding.position.column,
        "reuseCount": binding.reuse_count,
        "preview": binding.preview,
    })
}

pub fn page(Page { summary, columns, children }: Page) -> Value {
    let describe = |Child { key, summary, cells }| {
        let mut entry = json!({ "key": key, "type": summary.type_, "preview": summary.preview, "size": summary.size });
        if let Some(cells) = cells {
            entry["cells"] = cells.into();
        }
        entry
    };
    let entries: Vec<_> = children.into_iter().map(describe).collect();
    let mut page =
        json!({ "type": summary.type_, "preview": summary.preview, "total": summary.size, "entries": entries });
    if !columns.is_empty() {
        page["columns"] = columns.into();
    }
    page
}

pub fn session(SessionInfo { name, cells, bytes, modified }: SessionInfo) -> Value {
    let modified = modified.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
    json!({ "name": name, "cells": cells, "bytes": bytes, "modified": modified })
}
