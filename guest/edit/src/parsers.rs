//! The parser of each kind of file.
//!
//! JavaScript goes to oxc and not to swc, which cells use, because swc leaves early errors to the engine.

use std::cmp::Reverse;
use std::collections::HashSet;

use cellar_syntax::{Lines, SyntaxError};
use oxc_parser::{ParseOptions, Parser};
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use saphyr_parser::{Event, Marker, ScalarStyle};

use crate::Kind;

fn fault(message: impl ToString, offset: usize) -> SyntaxError {
    SyntaxError { message: message.to_string(), offset: offset as u32 }
}

pub struct Faults {
    /// In the order of the text.
    pub list: Vec<SyntaxError>,
    /// Whether the parser gave up at the last one.
    pub stopped: bool,
}

/// The mistakes in `text`, which has no BOM.
pub fn faults(kind: Kind, text: &str) -> Faults {
    let first = match kind {
        Kind::AnyJavaScript => return any_javascript(text),
        Kind::Source(source) => return source_text(text, source),
        Kind::Json { has_comments: false } => json(text),
        Kind::Json { has_comments: true } => json_with_comments(text),
        Kind::Yaml => lenient_yaml(text),
        Kind::Toml => {
            let error = toml::de::DeTable::parse(text).err();
            error.map(|error| fault(error.message(), error.span().map_or(0, |span| span.start)))
        }
        Kind::Unchecked(_) => None,
    };
    Faults { list: Vec::from_iter(first), stopped: true }
}

/// Of the ways to read the file, the one with the fewest and latest mistakes is the one that was meant.
fn any_javascript(text: &str) -> Faults {
    let mut best = source_text(text, SourceType::unambiguous().with_jsx(true));
    let rank =
        |faults: &Faults| (faults.list.first().map_or(u32::MAX, |first| first.offset), Reverse(faults.list.len()));
    for source in [SourceType::cjs(), SourceType::mjs()] {
        if let Some(other) = (!best.list.is_empty()).then(|| source_text(text, source.with_jsx(true))) {
            best = std::cmp::max_by_key(other, best, rank);
        }
    }
    best
}

fn source_text(text: &str, source: SourceType) -> Faults {
    let allocator = oxc_allocator::Allocator::default();
    let options = ParseOptions { parse_regular_expression: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, source).with_options(options).parse();
    let early = (!parsed.panicked)
        .then(|| SemanticBuilder::new().with_check_syntax_error(true).build(&parsed.program).diagnostics);
    let errors = parsed.diagnostics.errors().chain(early.iter().flat_map(|early| early.errors()));
    let mut faults: Vec<_> = errors
        .map(|error| {
            // The other labels point back, at a first declaration or an opening bracket.
            let offset = error.labels.iter().map(|label| label.offset() as usize).max();
            fault(&error.message, offset.unwrap_or(text.trim_end().len()))
        })
        .collect();
    if source.is_typescript() && faults.is_empty() {
        faults = crate::type_syntax::faults(&parsed.program);
    }
    faults.sort_by_key(|fault| fault.offset);
    faults.dedup();
    Faults { list: faults, stopped: parsed.panicked }
}

fn json(text: &str) -> Option<SyntaxError> {
    let error = serde_json::from_str::<serde::de::IgnoredAny>(text).err()?;
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = if error.is_eof() { text.trim_end().len() } else { (line_start + error.column()).saturating_sub(1) };
    let message = error.to_string();
    Some(fault(message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message), offset))
}

fn json_with_comments(text: &str) -> Option<SyntaxError> {
    let options = jsonc_parser::ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    let error = jsonc_parser::parse_to_ast(text, &jsonc_parser::CollectOptions::default(), &options).err()?;
    Some(fault(error.kind(), error.range().start))
}

/// The standard wants a closing bracket indented further than its key. Tools do not, and people seldom do it.
fn lenient_yaml(text: &str) -> Option<SyntaxError> {
    let shift = |line: &str| usize::from(line.trim_start_matches(' ').starts_with([']', '}']));
    yaml(text).err()?;
    let shifted: String = text.split_inclusive('\n').flat_map(|line| [&" "[..shift(line)], line]).collect();
    let (message, marker) = yaml(&shifted).err()?;
    let line_start = Lines::of(text).start(text, marker.line() as u32);
    let rest = &text[line_start..];
    Some(fault(
        message,
        line_start + rest.chars().take(marker.col().saturating_sub(shift(rest))).map(char::len_utf8).sum::<usize>(),
    ))
}

fn yaml(text: &str) -> Result<(), (String, Marker)> {
    let at = |message: &str, marker: &Marker| (message.to_owned(), *marker);
    let is_typed = |key: &str| key.parse::<f64>().is_ok() || ["true", "false", "null", "~"].contains(&key);
    // For each open mapping, its keys and whether a key comes next.
    let mut open: Vec<Option<(HashSet<_>, bool)>> = Vec::new();
    for event in saphyr_parser::Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| at(error.info(), error.marker()))?;
        let is_node =
            matches!(event, Event::Scalar(..) | Event::Alias(_) | Event::MappingStart(..) | Event::SequenceStart(..));
        if is_node
            && let Some(Some((keys, is_key))) = open.last_mut()
            && std::mem::replace(is_key, !*is_key)
            && let Event::Scalar(key, style, _, None) = &event
            // A plain 1 or true is not the string that the quoted one is.
            && !keys.insert((key.clone(), *style == ScalarStyle::Plain && is_typed(key)))
            && key != "<<"
        {
            return Err(at(&format!("the key \"{key}\" is repeated"), &span.start));
        }
        match event {
            Event::MappingStart(..) => open.push(Some((HashSet::new(), true))),
            Event::SequenceStart(..) => open.push(None),
            Event::MappingEnd | Event::SequenceEnd => drop(open.pop()),
            _ => {}
        }
    }
    Ok(())
}
