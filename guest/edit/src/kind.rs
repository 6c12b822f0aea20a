//! What a file's name says about its syntax.

use oxc_span::SourceType;

/// JSON files that their tools read with comments.
const WITH_COMMENTS: [&str; 16] = [
    ".babelrc.json",
    ".devcontainer.json",
    ".eslintrc.json",
    ".oxlintrc.json",
    "api-extractor.json",
    "deno.json",
    "devcontainer.json",
    "language-configuration.json",
    "nx.json",
    "rush.json",
    "tsdoc-metadata.json",
    "tsdoc.json",
    "tslint.json",
    "turbo.json",
    "typedoc.json",
    "cspell.json",
];

#[derive(Clone, Copy)]
pub enum Kind {
    /// `.js` and `.jsx`, which may be a module, a script or CommonJS.
    AnyJavaScript,
    Source(SourceType),
    Json {
        has_comments: bool,
    },
    Yaml,
    Toml,
    Unchecked(&'static str),
}

impl Kind {
    pub fn of(path: &str) -> Self {
        let path = path.to_lowercase();
        let mut parts = path.rsplit(['/', '\\']);
        let (name, folder) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        let is_configuration = WITH_COMMENTS.contains(&name)
            || name.split(['.', '-', '_']).any(|word| word == "tsconfig" || word == "jsconfig")
            || name.starts_with("appsettings.")
            || [".vscode", ".zed", "tsconfig", "tsconfigs"].contains(&folder);
        match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "js" | "jsx" => Self::AnyJavaScript,
            "mjs" => Self::Source(SourceType::mjs()),
            "cjs" => Self::Source(SourceType::cjs()),
            "ts" | "tsx" | "mts" | "cts" => {
                let source = SourceType::from_path(name).unwrap_or(SourceType::ts());
                // TypeScript turns the imports of a `.cts` file into `require`.
                Self::Source(source.with_unambiguous(!source.is_module()))
            }
            "json" => Self::Json { has_comments: is_configuration },
            "jsonc" | "code-workspace" => Self::Json { has_comments: true },
            "yml" | "yaml" => Self::Yaml,
            "toml" => Self::Toml,
            "md" | "markdown" => Self::Unchecked("markdown"),
            "css" => Self::Unchecked("css"),
            "html" | "htm" => Self::Unchecked("html"),
            _ => Self::Unchecked("text"),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Source(source) if source.is_typescript() => "ts",
            Self::Source(_) | Self::AnyJavaScript => "js",
            Self::Json { .. } => "json",
            Self::Yaml => "yaml",
            Self::Toml => "toml",
            Self::Unchecked(name) => name,
        }
    }
}
