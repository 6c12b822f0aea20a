//! Finds the names that a cell gives to the session, and rewrites their declarations.

use std::collections::{HashMap, HashSet};

use swc_atoms::Atom;
use swc_common::{DUMMY_SP, Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_utils::{ExprFactory, find_pat_ids};
use swc_ecma_visit::{Visit, VisitWith};

use super::rebind::{Rebinder, Target, each_var, function_name, lexical_names};
use super::{Declaration, Kind, Names};
use crate::parse::{offset, range};
use crate::{SyntaxError, nodes};

type Declare<'a> = dyn FnMut(&Ident, Kind, Span, Option<Span>) + 'a;

/// Lists the declarations of the cell as it was written.
pub fn collect(body: &mut Vec<Stmt>, strict: bool, declarations: &mut Vec<Declaration>) {
    start_containers_afresh(body);
    let mut add = |name: &Ident, kind: Kind, statement: Span, definition: Option<Span>| {
        declarations.push(Declaration {
            name: name.sym.to_string(),
            kind,
            offset: offset(name.span.lo),
            statement: range(statement),
            definition: definition.map(range),
            loader: None,
        });
    };
    let variables = |decls: &[VarDeclarator], kind: Kind, statement: Span, add: &mut Declare| {
        for decl in decls {
            let is_definition =
                |init: &&Expr| decl.name.is_ident() && (init.is_arrow() || init.is_fn_expr() || init.is_class());
            let definition = decl.init.as_deref().filter(is_definition).map(Spanned::span);
            find_pat_ids(&decl.name).iter().for_each(|name| add(name, kind.clone(), statement, definition));
        }
    };
    let mut block_functions = BlockFunctions {
        hidden: body.iter().flat_map(lexical_names).map(|name| name.sym).collect(),
        found: Vec::new(),
    };
    for stmt in body.iter() {
        let span = stmt.span();
        match stmt.as_decl() {
            Some(Decl::Fn(decl)) if decl.function.body.is_some() => add(&decl.ident, Kind::Function, span, Some(span)),
            Some(Decl::Class(decl)) if !decl.declare => add(&decl.ident, Kind::Class, span, Some(span)),
            Some(Decl::Using(decl)) => variables(&decl.decls, Kind::Const, span, &mut add),
            Some(Decl::Var(decl)) if !decl.declare => {
                let kind = match decl.kind {
                    VarDeclKind::Var => Kind::Var,
                    VarDeclKind::Let => Kind::Let,
                    VarDeclKind::Const => Kind::Const,
                };
                variables(&decl.decls, kind, span, &mut add);
            }
            Some(_) => {}
            None => {
                // A function made in a block may capture the block's names, so its source is not all of it.
                let mut add_nested = |name: &Ident, kind, statement, _| add(name, kind, statement, None);
                each_var(stmt, &mut |decl| variables(&decl.decls, Kind::Var, decl.span, &mut add_nested));
                if !strict {
                    stmt.visit_with(&mut block_functions);
                }
                block_functions.found.drain(..).for_each(|(name, span)| add(&name, Kind::Var, span, None));
            }
        }
    }
}

/// TypeScript adds an enum's or namespace's members to what the name already holds. Within a cell
/// that is wanted, but a later cell's declaration replaces the old value like any other.
fn start_containers_afresh(body: &mut Vec<Stmt>) {
    if !body.iter().any(|stmt| container_name(stmt).is_some()) {
        return;
    }
    let mut declared = HashSet::new();
    for mut stmt in std::mem::take(body) {
        declared.extend(function_name(&stmt).into_iter().cloned().chain(lexical_names(&stmt)).map(|name| name.sym));
        if let Some(name) = container_name(&stmt).filter(|name| declared.insert(name.sym.clone())) {
            let empty = nodes::declare(VarDeclKind::Var, [(name.clone(), Some(ObjectLit::default().into()))]);
            body.push(VarDecl { span: stmt.span(), ..empty }.into());
        }
        if let Stmt::Decl(Decl::TsEnum(decl)) = &mut stmt {
            // Later cells cannot have its members inlined, so it must exist.
            decl.is_const = false;
        }
        body.push(stmt);
    }
}

fn container_name(stmt: &Stmt) -> Option<&Ident> {
    match stmt.as_decl()? {
        Decl::TsEnum(decl) if !decl.declare => Some(&decl.id),
        Decl::TsModule(decl) if holds_values(decl) => decl.id.as_ident(),
        _ => None,
    }
}

fn holds_values(namespace: &TsModuleDecl) -> bool {
    let mut body = namespace.body.as_ref().filter(|_| !namespace.declare);
    while let Some(TsNamespaceBody::TsNamespaceDecl(inner)) = body {
        body = Some(&inner.body);
    }
    let Some(TsNamespaceBody::TsModuleBlock(block)) = body else { return false };
    block.body.iter().any(|item| match item {
        ModuleItem::Stmt(Stmt::Decl(decl))
        | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ExportDecl { decl, .. })) => match decl {
            Decl::TsInterface(_) | Decl::TsTypeAlias(_) => false,
            Decl::TsModule(inner) => holds_values(inner),
            _ => true,
        },
        _ => true,
    })
}

/// Plain functions in nested blocks. Sloppy mode makes each a `var` too, unless a lexical name
/// stands in the way.
struct BlockFunctions {
    hidden: Vec<Atom>,
    found: Vec<(Ident, Span)>,
}

impl Visit for BlockFunctions {
    fn visit_stmts(&mut self, stmts: &[Stmt]) {
        let outer = self.hidden.len();
        self.hidden.extend(stmts.iter().flat_map(lexical_names).map(|name| name.sym));
        stmts.visit_children_with(self);
        self.hidden.truncate(outer);
    }

    fn visit_decl(&mut self, decl: &Decl) {
        if let Decl::Fn(FnDecl { ident, function, .. }) = decl
            && function.body.is_some()
            && !(function.is_async || function.is_generator || self.hidden.contains(&ident.sym))
        {
            self.found.push((ident.clone(), function.span));
        }
    }

    fn visit_expr(&mut self, _: &Expr) {}
}

/// JavaScript's rule for one scope, which the engine cannot apply once the declarations are calls.
pub fn refuse_duplicates(declarations: &[Declaration]) -> Result<(), SyntaxError> {
    let repeatable = |declaration: &Declaration| matches!(declaration.kind, Kind::Var | Kind::Function);
    let mut first = HashMap::new();
    for declaration in declarations {
        if let Some(earlier) = first.insert(&declaration.name, declaration)
            && !(repeatable(earlier) && repeatable(declaration))
        {
            let message = format!("Identifier '{}' has already been declared", declaration.name);
            return Err(SyntaxError { message, offset: declaration.offset.max(earlier.offset) });
        }
    }
    Ok(())
}

/// Replaces the declarations of session names with calls to `declare`.
pub fn rewrite(
    body: Vec<Stmt>,
    declarations: &[Declaration],
    names: &Names,
    is_stateful: bool,
    is_declared: &dyn Fn(&str) -> bool,
) -> Vec<Stmt> {
    if declarations.is_empty() {
        return body;
    }
    let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, declaration) in declarations.iter().enumerate() {
        by_name.entry(&declaration.name).or_default().push(index);
    }
    let mut rebinder = Rebinder::new(Session { declarations, by_name, declare: &names.declare }, names);
    let (mut hoisted, mut stmts) = (Vec::new(), Vec::new());
    for mut stmt in body {
        let function = function_name(&stmt).cloned();
        let resources: Vec<Ident> =
            stmt.as_decl().and_then(Decl::as_using).map_or_else(Vec::new, |decl| find_pat_ids(&decl.decls));
        rebinder.statement(&mut stmt);
        match function {
            Some(name) => {
                let is_new = (!is_stateful || rebinder.target.is_first(&name)) && !is_declared(&name.sym);
                if is_new { &mut hoisted } else { &mut stmts }.push(stmt);
                stmts.extend(rebinder.target.keep(&name).map(ExprFactory::into_stmt));
            }
            None => stmts.push(stmt),
        }
        // A `using` stays a declaration, so that the cell's end disposes of it.
        for name in resources {
            stmts.push(rebinder.target.update(vec![(name.clone(), name.into())], DUMMY_SP).into_stmt());
        }
    }
    rebinder.temporaries().into_iter().chain(hoisted).chain(stmts).collect()
}

struct Session<'a> {
    declarations: &'a [Declaration],
    by_name: HashMap<&'a str, Vec<usize>>,
    declare: &'a Ident,
}

impl Session<'_> {
    fn written_at(&self, name: &Ident) -> Option<usize> {
        let same_name = self.by_name.get(&*name.sym)?;
        same_name.iter().copied().find(|&index| self.declarations[index].offset == offset(name.span.lo))
    }

    /// A lowered enum or namespace declares its name again, at some other place.
    fn index(&self, name: &Ident) -> Option<usize> {
        self.written_at(name).or_else(|| self.by_name.get(&*name.sym)?.last().copied())
    }

    fn is_first(&self, name: &Ident) -> bool {
        self.by_name.get(&*name.sym).is_some_and(|same_name| same_name.first().copied() == self.written_at(name))
    }
}

impl Target for Session<'_> {
    fn claims(&mut self, names: &[Ident], _: VarDeclKind) -> bool {
        names.iter().all(|name| self.by_name.contains_key(&*name.sym))
    }

    fn update(&mut self, values: Vec<(Ident, Expr)>, span: Span) -> Expr {
        let pairs = values.into_iter().filter_map(|(name, value)| Some([nodes::number(self.index(&name)?), value]));
        nodes::call(self.declare, pairs.flatten().collect(), span)
    }

    fn keep(&mut self, name: &Ident) -> Option<Expr> {
        Some(nodes::call(self.declare, vec![nodes::number(self.written_at(name)?)], DUMMY_SP))
    }

    fn block_function(&mut self, name: &Ident) -> Option<Expr> {
        self.written_at(name)?;
        Some(self.update(vec![(name.clone(), name.clone().into())], DUMMY_SP))
    }
}
