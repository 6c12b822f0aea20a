//! An entry's source, parsed: what it exports, and which top-level names each part mentions.

use cellar_syntax::SyntaxError;
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_diagnostics::OxcDiagnostic;
use oxc_parser::Parser;
use oxc_semantic::{Scoping, SemanticBuilder};
use oxc_span::{GetSpan, SourceType, Span};
use oxc_syntax::symbol::SymbolFlags;

pub struct Export<'a> {
    pub name: &'a str,
    pub local: &'a str,
}

/// A place that names something declared at the top level.
pub struct Mention<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub is_import: bool,
}

pub struct Module<'a> {
    pub program: &'a Program<'a>,
    /// Values only, in the order of the source.
    pub exports: Vec<Export<'a>>,
    /// In the order of the source.
    mentions: Vec<Mention<'a>>,
}

pub fn fault(message: impl Into<String>, offset: u32) -> SyntaxError {
    SyntaxError { message: message.into(), offset }
}

impl<'a> Module<'a> {
    pub fn parse(allocator: &'a Allocator, source: &'a str) -> Result<Self, Vec<SyntaxError>> {
        // What runs the module has the last word on its syntax, and words its errors as for cells.
        cellar_syntax::strip_types(source, true).map_err(|error| vec![error])?;
        let parsed = Parser::new(allocator, source, SourceType::ts().with_module(true)).parse();
        let program = &*allocator.alloc(parsed.program);
        let analysed = SemanticBuilder::new().with_check_syntax_error(true).build(program);
        let offset = |error: &OxcDiagnostic| error.labels.iter().map(|label| label.offset()).max().unwrap_or(0);
        let is_top_level_name = |at: u32| {
            let scoping = analysed.semantic.scoping();
            let mut names = scoping.iter_bindings_in(scoping.root_scope_id());
            names.any(|name| scoping.symbol_redeclarations(name).iter().any(|again| again.span.start == at))
        };
        // As in a cell, a local name may be declared twice.
        let counts = |error: &&OxcDiagnostic| {
            !error.message.contains("already been declared") || is_top_level_name(offset(error))
        };
        let errors = parsed.diagnostics.errors().chain(analysed.diagnostics.errors()).filter(counts);
        let mut faults: Vec<_> = errors.map(|error| fault(&*error.message, offset(error))).collect();
        let scoping = analysed.semantic.scoping();
        let mut finder = MentionFinder { scoping, mentions: Vec::new() };
        finder.visit_program(program);
        finder.mentions.sort_by_key(|mention| mention.offset);
        let mut exports = Vec::new();
        for statement in &program.body {
            if let Err(reason) = add_exports(statement, scoping, &mut exports) {
                faults.push(fault(reason, statement.span().start));
            }
        }
        if faults.is_empty() { Ok(Self { program, exports, mentions: finder.mentions }) } else { Err(faults) }
    }

    /// How to name an imported type without the import.
    pub fn import_type(&self, name: &str) -> Option<String> {
        self.program.body.iter().find_map(|statement| {
            let Statement::ImportDeclaration(import) = statement else { return None };
            let member = match import.specifiers.iter().flatten().find(|specifier| specifier.name() == name)? {
                ImportDeclarationSpecifier::ImportSpecifier(named) => format!(".{}", named.imported),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => ".default".to_owned(),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => String::new(),
            };
            Some(format!("import({}){member}", self.text(import.source.span)))
        })
    }

    pub fn text(&self, span: Span) -> &'a str {
        span.source_text(self.program.source_text)
    }

    pub fn mentions(&self, span: Span) -> &[Mention<'a>] {
        let index = |offset| self.mentions.partition_point(|mention| mention.offset < offset);
        &self.mentions[index(span.start)..index(span.end)]
    }

    /// Each top-level declaration, and where its statement starts.
    pub fn declarations(&self) -> impl Iterator<Item = (&'a Declaration<'a>, u32)> {
        self.program.body.iter().filter_map(|statement| {
            let declaration = match statement {
                Statement::ExportDeclaration(export) => &export.declaration,
                _ => statement.as_declaration()?,
            };
            let decorator =
                if let Declaration::ClassDeclaration(class) = declaration { class.decorators.first() } else { None };
            Some((declaration, decorator.map_or(u32::MAX, |first| first.span.start).min(statement.span().start)))
        })
    }

    /// The `/** */` comment just before `offset`.
    pub fn doc_comment(&self, offset: u32) -> Option<&'a str> {
        let comments = &self.program.comments;
        let comment = comments[..comments.partition_point(|comment| comment.span.end <= offset)].last()?;
        let is_next_to = self.text(Span::new(comment.span.end, offset)).trim().is_empty();
        Some(self.text(comment.span)).filter(|text| is_next_to && text.starts_with("/**"))
    }
}

pub fn declared_names<'a>(declaration: &Declaration<'a>) -> Vec<&'a str> {
    match declaration {
        Declaration::VariableDeclaration(variables) => (variables.declarations.iter())
            .flat_map(|declarator| declarator.id.get_binding_identifiers())
            .map(|id| id.name.as_str())
            .collect(),
        _ => declaration.id().map(|id| id.name.as_str()).into_iter().collect(),
    }
}

fn add_exports<'a>(statement: &Statement<'a>, scoping: &Scoping, exports: &mut Vec<Export<'a>>) -> Result<(), String> {
    const DEFAULT: &str = "a default export is not allowed: give it a name";
    const RE_EXPORT: &str = "a re-export is not allowed: import it, and export a value of your own";
    let named: Vec<(&'a str, &'a str)> = match statement {
        Statement::ExportDefaultDeclaration(_) | Statement::TSExportAssignment(_) => return Err(DEFAULT.to_owned()),
        Statement::ExportAllDeclaration(_) | Statement::ExportFromDeclaration(_) => return Err(RE_EXPORT.to_owned()),
        Statement::ExportDeclaration(export) if !export.declaration.declare() => {
            declared_names(&export.declaration).into_iter().map(|name| (name, name)).collect()
        }
        Statement::ExportNamedDeclaration(export) if export.export_kind.is_value() => (export.specifiers.iter())
            .filter(|specifier| specifier.export_kind.is_value())
            .map(|specifier| (specifier.exported.name().as_str(), specifier.local.name().as_str()))
            .collect(),
        _ => Vec::new(),
    };
    for (name, local) in named {
        let flags = scoping.get_root_binding(local.into()).map_or(SymbolFlags::None, |id| scoping.symbol_flags(id));
        if flags.is_import() {
            return Err(RE_EXPORT.to_owned());
        } else if name == "default" {
            return Err(DEFAULT.to_owned());
        } else if flags.is_value() && exports.iter().all(|export| export.name != name) {
            exports.push(Export { name, local });
        }
    }
    Ok(())
}

struct MentionFinder<'a, 's> {
    scoping: &'s Scoping,
    mentions: Vec<Mention<'a>>,
}

impl<'a> Visit<'a> for MentionFinder<'a, '_> {
    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        let scoping = self.scoping;
        let symbol = identifier.reference_id.get().and_then(|id| scoping.get_reference(id).symbol_id());
        if let Some(symbol) = symbol.filter(|&symbol| scoping.symbol_scope_id(symbol) == scoping.root_scope_id()) {
            let is_import = scoping.symbol_flags(symbol).is_import();
            self.mentions.push(Mention { name: identifier.name.as_str(), offset: identifier.span.start, is_import });
        }
    }
}
