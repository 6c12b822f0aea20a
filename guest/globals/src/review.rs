//! The rules for one entry, and for several together.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use cellar_abi::bindings::{Description, Global, GlobalScope, Problem, Report};
use cellar_abi::run_code::Position;
use cellar_syntax::{Lines, SyntaxError};

use crate::interface;
use crate::module::Module;

const MAX_ENTRIES: usize = 64;
const MAX_SOURCE_CHARS: usize = 65_536;
const MAX_TOTAL_SOURCE_CHARS: usize = 262_144;
const MAX_MODEL_CHARS: usize = 16_384;
const LIMITS: &str = "limits";

/// What cells rely on, beside the language's own reserved words.
const RESERVED: &str = "tools repl code capabilities require ToolCallError CapabilityExplorationError \
                        CodeExecutionError globalThis undefined NaN Infinity eval arguments console process";

thread_local! {
    /// A host asks about much the same entries before each request to a model, and at each keystroke.
    static LAST_REPORTS: RefCell<HashMap<u64, Report>> = RefCell::default();
}

fn fingerprint(Global { id, name, scope, symbols, purpose, source, instructions, .. }: &Global) -> u64 {
    let parts = (id, name, *scope == GlobalScope::Namespace, symbols, purpose, source, instructions);
    BuildHasherDefault::<DefaultHasher>::new().hash_one(parts)
}

fn problem(field: &str, message: String) -> Problem {
    Problem { field: field.to_owned(), message, position: None }
}

/// Each entry's report, judged with the entries before it.
pub fn review(globals: &[Global]) -> Vec<Report> {
    let mut owners = HashMap::new();
    let (mut source_chars, mut model_chars) = (0, 0);
    let (mut reports, known) = (Vec::new(), LAST_REPORTS.take());
    for (index, global) in globals.iter().enumerate() {
        let key = fingerprint(global);
        let mut report = known.get(&key).cloned().unwrap_or_else(|| review_alone(global));
        LAST_REPORTS.with_borrow_mut(|last| last.insert(key, report.clone()));
        if globals[..index].iter().any(|earlier| earlier.id == global.id) {
            report.problems.push(problem("id", format!("an earlier entry has the id {:?}", global.id)));
        }
        source_chars += global.source.chars().count();
        if global.enabled {
            let clashes = report.names.iter().filter_map(|name| Some((name, owners.get(name)?)));
            let field = if global.scope == GlobalScope::Namespace { "name" } else { "symbols" };
            let describe = |(name, owner)| problem(field, format!("the name {name} is already given by {owner:?}"));
            report.problems.extend(clashes.map(describe));
            if report.problems.is_empty() {
                owners.extend(report.names.iter().map(|name| (name.clone(), &global.name)));
                model_chars += model_text(global, &report).chars().count();
            }
        }
        let totals = [
            (index + 1, MAX_ENTRIES, "entries"),
            (source_chars, MAX_TOTAL_SOURCE_CHARS, "characters of source in all"),
            (if global.enabled { model_chars } else { 0 }, MAX_MODEL_CHARS, "characters for the model in all"),
        ];
        for (total, limit, what) in totals.into_iter().filter(|(total, limit, _)| total > limit) {
            report.problems.push(problem(LIMITS, format!("that makes {total} {what}, and the limit is {limit}")));
        }
        reports.push(report);
    }
    reports
}

fn review_alone(global: &Global) -> Report {
    let mut report =
        Report { exports: Vec::new(), names: Vec::new(), declaration: String::new(), problems: check_fields(global) };
    if global.source.chars().count() > MAX_SOURCE_CHARS {
        return report;
    }
    let in_source = |SyntaxError { message, offset }| {
        let at = Lines::of(&global.source).position(&global.source, offset);
        Problem { position: Some(Position { line: at.line, column: at.column }), ..problem("source", message) }
    };
    let allocator = oxc_allocator::Allocator::default();
    let module = match Module::parse(&allocator, &global.source) {
        Ok(module) => module,
        Err(faults) => {
            report.problems.extend(faults.into_iter().map(in_source));
            return report;
        }
    };
    report.exports = module.exports.iter().map(|export| export.name.to_owned()).collect();
    if report.exports.is_empty() {
        report.problems.push(problem("source", "it exports no value: write `export` before a declaration".to_owned()));
    }
    for symbol in global.symbols.iter().filter(|symbol| !report.exports.contains(symbol)) {
        report.problems.push(problem("symbols", format!("the source exports no value named {symbol:?}")));
    }
    let is_chosen = |name: &str| global.symbols.is_empty() || global.symbols.iter().any(|symbol| symbol == name);
    let chosen: Vec<_> = module.exports.iter().filter(|export| is_chosen(export.name)).collect();
    let field = match global.scope {
        GlobalScope::Namespace => {
            report.names.push(global.name.clone());
            "name"
        }
        GlobalScope::TopLevel => {
            report.names.extend(chosen.iter().map(|export| export.name.to_owned()));
            "symbols"
        }
    };
    report.problems.extend(report.names.iter().filter_map(|name| Some(problem(field, name_fault(name)?))));
    match interface::write(&module, &chosen, global) {
        Ok(declaration) => report.declaration = declaration,
        Err(faults) => report.problems.extend(faults.into_iter().map(in_source)),
    }
    report
}

fn check_fields(global: &Global) -> Vec<Problem> {
    let fields = [
        ("id", &global.id, 1, 64),
        ("name", &global.name, 1, 128),
        ("purpose", &global.purpose, 0, 240),
        ("instructions", &global.instructions, 0, 4096),
        ("source", &global.source, 0, MAX_SOURCE_CHARS),
    ];
    let check = |(field, text, least, most): (&str, &String, usize, usize)| match text.chars().count() {
        _ if text.trim().len() < least => Some(problem(field, format!("the {field} is empty"))),
        length if length > most => {
            Some(problem(field, format!("there are {length} characters in the {field}, and the limit is {most}")))
        }
        _ if least > 0 && text.contains(char::is_control) => {
            Some(problem(field, format!("the {field} holds a control character")))
        }
        _ => None,
    };
    fields.into_iter().filter_map(check).collect()
}

fn name_fault(name: &str) -> Option<String> {
    if name.is_empty() {
        None
    } else if !oxc_syntax::identifier::is_identifier_name(name) {
        Some(format!("{name:?} is not a JavaScript identifier"))
    } else if oxc_syntax::keyword::is_reserved_keyword(name) || RESERVED.split(' ').any(|word| word == name) {
        Some(format!("the name {name} is reserved"))
    } else {
        None
    }
}

/// The entries that can be used together, each with its report, and why the others cannot.
pub struct Selection {
    pub usable: Vec<(Global, Report)>,
    pub errors: Vec<String>,
}

/// The limits on totals guard the store. What is in it already may all be used.
pub fn select(mut globals: Vec<Global>) -> Selection {
    globals.iter_mut().for_each(|global| global.enabled = true);
    let mut selection = Selection { usable: Vec::new(), errors: Vec::new() };
    for (report, global) in review(&globals).into_iter().zip(globals) {
        match report.problems.iter().find(|problem| problem.field != LIMITS) {
            Some(problem) => {
                selection.errors.push(format!("the global binding {:?} is left out: {}", global.name, problem.message));
            }
            None => selection.usable.push((global, report)),
        }
    }
    selection
}

pub fn describe(globals: Vec<Global>) -> Description {
    let Selection { usable, errors } = select(globals);
    let parts: Vec<_> =
        usable.iter().map(|(global, report)| model_text(global, report)).filter(|text| !text.is_empty()).collect();
    let text = match parts.is_empty() {
        true => String::new(),
        false => format!("The user's global bindings. Cells can use them without an import.\n\n{}", parts.join("\n\n")),
    };
    Description { ids: usable.into_iter().map(|(global, _)| global.id).collect(), text, errors }
}

fn model_text(global: &Global, report: &Report) -> String {
    let (purpose, instructions) = (global.purpose.split_whitespace().collect::<Vec<_>>(), global.instructions.trim());
    if !global.include_declaration && instructions.is_empty() {
        return String::new();
    }
    let mut text = format!("## {}", global.name);
    if !purpose.is_empty() {
        text += &format!(": {}", purpose.join(" "));
    }
    if !instructions.is_empty() {
        text += &format!("\n{instructions}");
    }
    if global.include_declaration {
        // Longer than any run of backticks in a doc comment, which would end the block.
        let longest = report.declaration.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        text += &format!("\n{fence}ts\n{}\n{fence}", report.declaration);
    }
    text
}
