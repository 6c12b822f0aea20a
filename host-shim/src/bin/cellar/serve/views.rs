//! A session's variables and values, as the protocol shows them.

use cellar::{Binding, BindingKind, Child, Page};
use serde_json::{Value, json};

pub fn kind_name(kind: BindingKind) -> &'static str {
    match kind {
        BindingKind::Variable => "variable",
        BindingKind::Function => "function",
        BindingKind::Class => "class",
        BindingKind::Import => "import",
    }
}

pub fn binding(binding: Binding) -> Value {
    json!({
        "name": binding.name,
        "kind": kind_name(binding.kind),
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
