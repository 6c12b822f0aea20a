//! Compiles a cell to a script whose value is an async function.
//!
//! Names declared at the top of a cell belong to the session, not to that function. So each such
//! declaration becomes a call to `declare`, and the engine finds every use of the name in the
//! session's scope. The function takes four arguments:
//!
//! - `declare(index, value, index, value…)` sets the names of one declarator together. Each index
//!   is into [`Cell::declarations`]. An index alone says that its declaration was reached, which
//!   for a function is a separate step, since it may be hoisted.
//! - `link(index)` and `evaluate(index)` load the module of one of [`Cell::imports`].
//! - The object for `import.meta`.
//!
//! It resolves to `declare` itself when the cell has no result.

mod completion;
mod loaders;
mod module_syntax;
mod rebind;
mod relax;
mod survey;
mod top_level;

use std::ops::Range;

use swc_common::{DUMMY_SP, Mark, SyntaxContext};
use swc_ecma_ast::*;
use swc_ecma_utils::ExprFactory;

use crate::parse::{self, Dialect};
use crate::{Generated, SyntaxError, emit, lower, nodes};

#[derive(Debug)]
pub struct Cell {
    pub generated: Generated,
    pub declarations: Vec<Declaration>,
    pub imports: Vec<Import>,
    pub uses: Uses,
}

/// One session name that a cell declares.
#[derive(Debug, Clone)]
pub struct Declaration {
    pub name: String,
    pub kind: Kind,
    /// Where the name stands.
    pub offset: u32,
    /// The whole statement.
    pub statement: Range<usize>,
    /// The function or class expression that makes the value, if the value is just that.
    pub definition: Option<Range<usize>>,
    /// An expression that gives the value again, if it comes straight from `require` or `import()`.
    pub loader: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    Var,
    Let,
    Const,
    Function,
    Class,
    Import,
    /// `__default`, following the name that was exported as the default.
    Alias(String),
}

#[derive(Debug, Clone)]
pub struct Import {
    pub specifier: String,
    /// The `type` attribute.
    pub module_type: Option<String>,
    pub offset: u32,
    pub names: Vec<ImportedName>,
}

#[derive(Debug, Clone)]
pub struct ImportedName {
    /// `None` for the whole namespace.
    pub export: Option<String>,
    /// An index into [`Cell::declarations`]. A re-export has none.
    pub declaration: Option<usize>,
    /// The cell uses the name only as a type, so the module need not export it.
    pub optional: bool,
}

/// What a cell does with names that it does not bind in an inner scope.
#[derive(Debug, Default)]
pub struct Uses {
    /// Each name that is read somewhere, once.
    pub reads: Vec<String>,
    /// Assignments outside any function, with the offset at which each ends.
    pub assignments: Vec<(String, u32)>,
    /// Literal arguments of `require` and `import()`, with their offsets.
    pub requests: Vec<(String, u32)>,
    /// Functions that replace a name, and are used above their declarations. Each is an index into
    /// [`Cell::declarations`].
    pub early: Vec<usize>,
    pub import_meta: bool,
    pub returns: bool,
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Allow redeclaration, and assignment to constants.
    pub stateful: bool,
    /// As if it began with `'use strict'`.
    pub strict: bool,
    /// Hoist the functions of [`Uses::early`] after all.
    pub is_edit: bool,
    /// Whether the session already has this name. A function that replaces one does not hoist.
    pub is_declared: &'a dyn Fn(&str) -> bool,
}

pub fn compile(source: &str, options: Options) -> Result<Cell, SyntaxError> {
    crate::with_swc(|| {
        let dialect = if options.stateful { Dialect::StatefulCell } else { Dialect::ProtectedCell };
        let module = parse::module(source, dialect)?;
        let names = Names::for_source(source);
        let module_syntax::Split { mut body, mut imports, mut declarations } = module_syntax::split(module, &names);
        let strict = options.strict || body.first().is_some_and(is_use_strict);

        completion::capture(&mut body, &names);
        top_level::collect(&mut body, strict, &mut declarations);
        loaders::note(&body, &mut declarations);
        if options.stateful {
            relax::inner_scopes(&mut body, &names);
        } else {
            top_level::refuse_duplicates(&declarations)?;
        }

        let mut program =
            Program::Module(Module { body: body.into_iter().map(Into::into).collect(), ..Module::default() });
        let needs = lower::Needs::of(&program);
        let marks = lower::resolve(&mut program);
        let mut uses = survey::uses(&mut program, marks, &names, &mut imports, &declarations);
        uses.early.retain(|&index| (options.is_declared)(&declarations[index].name));
        let hoisted = if options.is_edit { std::mem::take(&mut uses.early) } else { Vec::new() };
        let stays = |name: &str| (options.is_declared)(name) && hoisted.iter().all(|&at| declarations[at].name != name);
        lower::typescript(&mut program, marks, needs);

        let body = program.expect_module().body.into_iter().filter_map(ModuleItem::stmt).collect();
        let body = top_level::rewrite(body, &declarations, &names, options.stateful, &stays);
        let mut program = wrap(strict, load_imports(&imports, &names), body, &names);
        lower::finish(&mut program, marks, needs);
        hide_helpers(&mut program);
        Ok(Cell { generated: emit::emit(&program), declarations, imports, uses })
    })
}

/// Gives a module's scopes the `stateful` rules. At its top level, a name is still declared once.
pub(crate) fn relax_module(module: &mut Module, source: &str) {
    relax::inner_scopes(&mut module.body, &Names::for_source(source));
}

/// The identifiers that generated code uses. None occurs in the cell.
struct Names {
    prefix: String,
    /// A scope of their own, so that swc takes each use for the same variable.
    scope: SyntaxContext,
    declare: Ident,
    link: Ident,
    evaluate: Ident,
    meta: Ident,
    result: Ident,
}

impl Names {
    fn for_source(source: &str) -> Self {
        let mut prefix = String::from("$$c");
        while source.contains(&prefix) {
            prefix.push('_');
        }
        let scope = SyntaxContext::empty().apply_mark(Mark::new());
        let [declare, link, evaluate, meta, result] =
            ['d', 'l', 'e', 'm', 'r'].map(|letter| Ident::new(format!("{prefix}{letter}").into(), DUMMY_SP, scope));
        Self { prefix, scope, declare, link, evaluate, meta, result }
    }

    fn temporary(&self, suffix: impl std::fmt::Display) -> Ident {
        Ident::new(format!("{}{suffix}", self.prefix).into(), DUMMY_SP, self.scope)
    }
}

fn is_use_strict(stmt: &Stmt) -> bool {
    let literal = stmt.as_expr().and_then(|stmt| stmt.expr.as_lit()).and_then(Lit::as_str);
    literal.is_some_and(|text| text.value == *"use strict")
}

/// Links every import before any runs, and sets the names only when all have run.
fn load_imports(imports: &[Import], names: &Names) -> Vec<Stmt> {
    let step = |callee: &Ident, (index, import): (usize, &Import)| {
        nodes::call(callee, vec![nodes::number(index)], parse::span_at(import.offset))
    };
    let links = imports.iter().enumerate().map(|import| step(&names.link, import));
    let evaluations = imports.iter().enumerate().map(|import| {
        let arg = Box::new(step(&names.evaluate, import));
        Expr::Await(AwaitExpr { span: parse::span_at(import.1.offset), arg })
    });
    let declared = imports.iter().flat_map(|import| &import.names).filter_map(|name| name.declaration);
    let declarations = declared.map(|index| nodes::call(&names.declare, vec![nodes::number(index)], DUMMY_SP));
    links.chain(evaluations).chain(declarations).map(ExprFactory::into_stmt).collect()
}

fn wrap(strict: bool, prologue: Vec<Stmt>, body: Vec<Stmt>, names: &Names) -> Program {
    let mut stmts = Vec::with_capacity(body.len() + 3);
    stmts.extend(strict.then(|| Expr::from("use strict").into_stmt()));
    stmts.push(nodes::declare(VarDeclKind::Let, [(names.result.clone(), Some(names.declare.clone().into()))]).into());
    stmts.extend(prologue);
    stmts.extend(body);
    stmts.push(names.result.clone().into_return_stmt().into());
    let params = [&names.declare, &names.link, &names.evaluate, &names.meta].map(|name| name.clone().into());
    let function = ArrowExpr {
        params: params.into(),
        body: Box::new(ArrowFunctionBody::FunctionBody(FunctionBody { span: DUMMY_SP, stmts })),
        is_async: true,
        ..ArrowExpr::default()
    };
    Program::Script(Script { body: vec![function.into_stmt()], ..Script::default() })
}

/// swc puts its helpers and temporaries beside the cell's function, where they would be globals.
fn hide_helpers(program: &mut Program) {
    let Program::Script(script) = program else { return };
    let Some(Stmt::Expr(function)) = script.body.iter().rfind(|stmt| stmt.is_expr()).filter(|_| script.body.len() > 1)
    else {
        return;
    };
    let result = function.expr.clone().into_return_stmt().into();
    let mut stmts: Vec<_> = script.body.drain(..).filter(|stmt| !stmt.is_expr()).collect();
    stmts.push(result);
    let body = Box::new(ArrowFunctionBody::FunctionBody(FunctionBody { span: DUMMY_SP, stmts }));
    let scope = ArrowExpr { body, ..ArrowExpr::default() }.wrap_with_paren();
    script.body.push(scope.as_iife().into_stmt());
}
