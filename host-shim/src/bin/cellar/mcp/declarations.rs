//! The other servers' tools as TypeScript, for the model that writes cells.

use cellar::Tool;
use serde_json::Value;

/// Past this, the model looks the remaining tools up.
const MAX_DECLARED_BYTES: usize = 12_000;
const MAX_COMMENT_CHARS: usize = 240;
const MAX_DEPTH: usize = 6;

pub fn introduce(tools: &[Tool]) -> String {
    format!(
        "Cells can call other tools, as `await tools.NAME(args)`. One with no declared result gives its text, its \
         structured content, or a list of content blocks. `await capabilities.search({{ query }})` gives full \
         descriptions and schemas. The tools are: {}.",
        tools.iter().map(|tool| key(&tool.name)).collect::<Vec<_>>().join(", ")
    )
}

pub fn declare_all(tools: &[Tool]) -> String {
    let mut declared = String::new();
    for declaration in tools.iter().map(declare) {
        if declared.len() + declaration.len() <= MAX_DECLARED_BYTES {
            declared += &declaration;
        }
    }
    format!("```ts\ndeclare const tools: {{\n{declared}}}\n```")
}

fn declare(tool: &Tool) -> String {
    let [parameters, returns] = [&tool.parameters, &tool.returns]
        .map(|json| json.as_ref().and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or(Value::Null));
    let is_needed = parameters["required"].as_array().is_some_and(|names| !names.is_empty());
    format!(
        "  {}{}(args{}: {}): Promise<{}>\n",
        comment(tool.description.as_deref()),
        key(&tool.name),
        if is_needed { "" } else { "?" },
        type_of(&parameters, &parameters, 0),
        type_of(&returns, &returns, 0)
    )
}

/// A server's words stay inside the comment, and the comment inside its code block.
fn comment(text: Option<&str>) -> String {
    let line = text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let cut = if line.chars().count() > MAX_COMMENT_CHARS { "…" } else { "" };
    let line: String = line.chars().take(MAX_COMMENT_CHARS).collect();
    if line.is_empty() { line } else { format!("/** {}{cut} */ ", line.replace("*/", "* /")) }
}

fn key(name: &str) -> String {
    let is_plain =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain && name != "new" { name.to_owned() } else { Value::from(name).to_string() }
}

fn type_of(schema: &Value, root: &Value, depth: usize) -> String {
    let inner = |schema: &Value| type_of(schema, root, depth + 1);
    let joined = |parts: Vec<String>, with: &str| if parts.is_empty() { "never".to_owned() } else { parts.join(with) };
    let list = |name: &str| schema[name].as_array();
    if depth > MAX_DEPTH {
        "unknown".to_owned()
    } else if let Some(target) = schema["$ref"].as_str().and_then(|pointer| root.pointer(pointer.strip_prefix('#')?)) {
        // Two steps, so that a type that refers to itself ends soon.
        type_of(target, root, depth + 2)
    } else if let Some(only) = schema.get("const") {
        only.to_string()
    } else if let Some(values) = list("enum") {
        joined(values.iter().map(Value::to_string).collect(), " | ")
    } else if let Some(choices) = list("anyOf").or(list("oneOf")).filter(|_| schema.get("properties").is_none()) {
        joined(choices.iter().map(inner).collect(), " | ")
    } else if let Some(parts) = list("allOf").filter(|_| schema.get("properties").is_none()) {
        joined(parts.iter().map(|part| format!("({})", inner(part))).collect(), " & ")
    } else if let Some(names) = list("type") {
        joined(names.iter().map(|name| named_type(name.as_str(), schema, &inner)).collect(), " | ")
    } else {
        named_type(schema["type"].as_str().or(schema.get("properties").map(|_| "object")), schema, &inner)
    }
}

fn named_type(name: Option<&str>, schema: &Value, inner: &dyn Fn(&Value) -> String) -> String {
    match (name, schema["properties"].as_object().filter(|fields| !fields.is_empty())) {
        (Some(name @ ("string" | "number" | "boolean" | "null")), _) => name.to_owned(),
        (Some("integer"), _) => "number".to_owned(),
        (Some("array"), _) => match schema["prefixItems"].as_array().or(schema["items"].as_array()) {
            Some(places) => format!("[{}]", places.iter().map(inner).collect::<Vec<_>>().join(", ")),
            None => format!("Array<{}>", inner(&schema["items"])),
        },
        (Some("object"), None) => format!("Record<string, {}>", inner(&schema["additionalProperties"])),
        (Some("object"), Some(fields)) => {
            let field = |(name, field): (&String, &Value)| {
                let is_needed =
                    schema["required"].as_array().is_some_and(|names| names.iter().any(|needed| needed == name));
                format!(
                    "{}{}{}: {}",
                    comment(field["description"].as_str()),
                    key(name),
                    if is_needed { "" } else { "?" },
                    inner(field)
                )
            };
            format!("{{ {} }}", fields.iter().map(field).collect::<Vec<_>>().join("; "))
        }
        _ => "unknown".to_owned(),
    }
}
