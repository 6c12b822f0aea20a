//! swc's parser, set up for cells and for project files.

use swc_common::{BytePos, Span, Spanned};
use swc_ecma_ast::{Expr, ExprStmt, Module, Prop, PropOrSpread};
use swc_ecma_parser::error::{Error, SyntaxError as Kind};
use swc_ecma_parser::{Context, Lexer, Parser, StringInput, Syntax, TsSyntax};

use crate::SyntaxError;

/// swc keeps position 0 for generated nodes.
const FIRST: BytePos = BytePos(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A cell in which `const x` needs no initialiser.
    StatefulCell,
    ProtectedCell,
    File,
}

pub fn offset(position: BytePos) -> u32 {
    position.0.saturating_sub(FIRST.0)
}

pub fn range(span: Span) -> std::ops::Range<usize> {
    offset(span.lo) as usize..offset(span.hi) as usize
}

/// Parses sloppy-mode code that may also use `import`, `export`, and top-level `await` and `return`.
pub fn module(source: &str, dialect: Dialect) -> Result<Module, SyntaxError> {
    if dialect != Dialect::File
        && let Some(module) = lone_object(source)
    {
        return Ok(module);
    }
    let mut parser = parser(source);
    let parsed = parser.parse_typescript_module();
    let mut errors = parser.take_errors();
    errors.retain(|error| !is_allowed(error.kind(), dialect));
    let earliest = errors.into_iter().min_by_key(|error| error.span().lo);
    match (parsed, earliest) {
        (Ok(module), None) => Ok(module),
        (Err(fatal), Some(other)) if fatal.span().lo <= other.span().lo => Err(describe(&fatal, source)),
        (_, Some(error)) | (Err(error), None) => Err(describe(&error, source)),
    }
}

fn parser(source: &str) -> Parser<Lexer<'_>> {
    let syntax = Syntax::Typescript(TsSyntax { decorators: true, ..TsSyntax::default() });
    let text = source.strip_prefix('\u{feff}').unwrap_or(source);
    let [start, end] = [source.len() - text.len(), source.len()].map(|at| FIRST + BytePos(at as u32));
    Parser::new(syntax, StringInput::new(text, start, end), None)
}

/// Rules of modules and of strict mode do not bind a cell. Where they do bind, as in a class,
/// the engine reports the fault when it reads the generated code.
fn is_allowed(kind: &Kind, dialect: Dialect) -> bool {
    match kind {
        Kind::ConstDeclarationsRequireInitialization => dialect == Dialect::StatefulCell,
        Kind::ReturnNotAllowed
        | Kind::TopLevelAwaitInScript
        | Kind::ImportMetaInScript
        | Kind::EvalAndArgumentsInStrict
        | Kind::InvalidIdentInStrict(_)
        | Kind::LegacyDecimal
        | Kind::LegacyOctal
        | Kind::WithInStrict
        | Kind::TS1085
        | Kind::TS1100
        | Kind::TS1102
        | Kind::TS2410
        | Kind::TS2703 => true,
        _ => false,
    }
}

fn describe(error: &Error, source: &str) -> SyntaxError {
    let offset = offset(error.span().lo);
    // Its own message names the end of input, as one of the things that could have come.
    if matches!(error.kind(), Kind::ExpectedSemiForExprStmt { .. }) {
        let token = source.get(range(error.span())).unwrap_or_default();
        return SyntaxError { message: format!("Unexpected token '{token:.40}'"), offset };
    }
    let at_end = matches!(error.kind(), Kind::Eof)
        || error.kind().msg().contains("<eof>")
        || offset as usize >= source.trim_end().len();
    if at_end {
        let message = match error.kind() {
            Kind::Expected(expected, _) => format!("Unexpected end of input: expected '{expected}'"),
            _ => "Unexpected end of input".to_owned(),
        };
        return SyntaxError { message, offset: source.trim_end().len() as u32 };
    }
    SyntaxError { message: error.kind().msg().into_owned(), offset }
}

/// A cell that is one object literal, which JavaScript would read as a block.
fn lone_object(source: &str) -> Option<Module> {
    if !skip_trivia(source).starts_with('{') {
        return None;
    }
    let mut parser = parser(source);
    // So that `await` is an operator.
    parser.set_ctx(parser.ctx() | Context::Module);
    let expr = parser.parse_expr().ok()?;
    let span = expr.span();
    let object = match &*expr {
        Expr::TsAs(typed) => typed.expr.as_object(),
        Expr::TsConstAssertion(typed) => typed.expr.as_object(),
        Expr::TsSatisfies(typed) => typed.expr.as_object(),
        other => other.as_object(),
    }?;
    let is_assignment = |prop: &PropOrSpread| matches!(prop.as_prop().map(|p| &**p), Some(Prop::Assign(_)));
    let rest = skip_trivia(&source[range(span).end..]);
    let is_whole = skip_trivia(rest.trim_start_matches(';')).is_empty();
    (is_whole && !object.props.iter().any(is_assignment) && parser.take_errors().is_empty()).then(|| Module {
        span,
        body: vec![ExprStmt { span, expr }.into()],
        shebang: None,
    })
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if text.starts_with("//") {
            text = text.find(['\n', '\r']).map_or("", |end| &text[end..]);
        } else if let Some((_, rest)) = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            text = rest;
        } else {
            return text;
        }
    }
}

pub fn span_at(offset: u32) -> Span {
    let position = FIRST + BytePos(offset);
    Span::new(position, position)
}
