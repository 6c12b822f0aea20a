//! The `stateful` rules for scopes inside a cell: a constant can be assigned, and a name can be
//! declared twice. Code that JavaScript accepts keeps its meaning.

use std::collections::HashSet;

use swc_atoms::Atom;
use swc_common::Span;
use swc_ecma_ast::*;
use swc_ecma_utils::find_pat_ids;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::Names;
use super::rebind::{Rebinder, Target, each_var, function_name, lexical_names};
use crate::nodes;

pub fn inner_scopes<'a>(body: &mut [impl VisitMutWith<Relax<'a>>], names: &'a Names) {
    body.iter_mut().for_each(|stmt| stmt.visit_mut_with(&mut Relax { names }));
}

pub struct Relax<'a> {
    names: &'a Names,
}

impl Relax<'_> {
    /// Merges the declarations that JavaScript would refuse in one scope. `parts` are its statement
    /// lists; a `switch` has several. Gives the statements that must run first.
    fn merge(&self, parts: &mut [&mut Vec<Stmt>], parameters: Vec<Ident>) -> Vec<Stmt> {
        let repeated = repeated_names(parts.iter().flat_map(|part| part.iter()), &parameters);
        if repeated.is_empty() {
            return Vec::new();
        }
        let mut seen: HashSet<Atom> = parameters.iter().map(|name| name.sym.clone()).collect();
        let locals = Locals { repeated, declared: seen.clone(), declarations: Vec::new() };
        let mut rebinder = Rebinder::new(locals, self.names);
        let mut hoisted = Vec::new();
        for stmt in parts.iter_mut().flat_map(|part| part.iter_mut()) {
            seen.extend(lexical_names(stmt).into_iter().map(|name| name.sym));
            let hoists = function_name(stmt).is_some_and(|name| seen.insert(name.sym.clone()));
            rebinder.statement(stmt);
            if hoists && stmt.is_expr() {
                hoisted.push(std::mem::take(stmt));
            }
        }
        let temporaries = rebinder.temporaries();
        rebinder.target.declarations.into_iter().chain(temporaries).chain(hoisted).collect()
    }

    fn scope(&self, stmts: &mut Vec<Stmt>, parameters: Vec<Ident>) {
        let first = self.merge(&mut [stmts], parameters);
        let directives = stmts.iter().take_while(|stmt| super::is_use_strict(stmt)).count();
        stmts.splice(directives..directives, first);
    }
}

impl VisitMut for Relax<'_> {
    fn visit_mut_var_decl(&mut self, decl: &mut VarDecl) {
        if decl.kind == VarDeclKind::Const {
            decl.kind = VarDeclKind::Let;
        }
        decl.visit_mut_children_with(self);
    }

    fn visit_mut_block_stmt(&mut self, block: &mut BlockStmt) {
        self.scope(&mut block.stmts, Vec::new());
        block.visit_mut_children_with(self);
    }

    fn visit_mut_catch_clause(&mut self, clause: &mut CatchClause) {
        self.scope(&mut clause.body.stmts, find_pat_ids(&clause.param));
        clause.param.visit_mut_with(self);
        clause.body.visit_mut_children_with(self);
    }

    fn visit_mut_function(&mut self, function: &mut Function) {
        if let Some(body) = &mut function.body {
            self.scope(&mut body.stmts, find_pat_ids(&function.params));
        }
        function.visit_mut_children_with(self);
    }

    fn visit_mut_constructor(&mut self, constructor: &mut Constructor) {
        if let Some(body) = &mut constructor.body {
            self.scope(&mut body.stmts, find_pat_ids(&constructor.params));
        }
        constructor.visit_mut_children_with(self);
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        if let ArrowFunctionBody::FunctionBody(body) = &mut *arrow.body {
            self.scope(&mut body.stmts, find_pat_ids(&arrow.params));
        }
        arrow.visit_mut_children_with(self);
    }

    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        if let Stmt::Switch(switch) = stmt {
            let mut cases: Vec<_> = switch.cases.iter_mut().map(|case| &mut case.cons).collect();
            let mut stmts = self.merge(&mut cases, Vec::new());
            if !stmts.is_empty() {
                stmts.push(std::mem::take(stmt));
                *stmt = nodes::block(stmts);
            }
        }
        stmt.visit_mut_children_with(self);
    }
}

/// The lexical names of a scope that it also declares in some other way.
fn repeated_names<'a>(stmts: impl Iterator<Item = &'a Stmt> + Clone, parameters: &[Ident]) -> HashSet<Atom> {
    let mut lexical = HashSet::new();
    let mut repeated = HashSet::new();
    for name in stmts.clone().flat_map(lexical_names) {
        repeated.extend(lexical.replace(name.sym));
    }
    if lexical.is_empty() {
        return repeated;
    }
    let mut others: Vec<Ident> = parameters.to_vec();
    for stmt in stmts {
        others.extend(function_name(stmt).cloned());
        each_var(stmt, &mut |decl| others.extend(find_pat_ids::<_, Ident>(&decl.decls)));
    }
    repeated.extend(others.into_iter().map(|name| name.sym).filter(|name| lexical.contains(name)));
    repeated
}

/// Variables declared once, at the top of the scope.
struct Locals {
    repeated: HashSet<Atom>,
    declared: HashSet<Atom>,
    declarations: Vec<Stmt>,
}

impl Target for Locals {
    fn claims(&mut self, names: &[Ident], kind: VarDeclKind) -> bool {
        if !names.iter().any(|name| self.repeated.contains(&name.sym)) {
            return false;
        }
        for name in names.iter().filter(|name| self.declared.insert(name.sym.clone())) {
            let is_var = kind == VarDeclKind::Var && !self.repeated.contains(&name.sym);
            let kind = if is_var { VarDeclKind::Var } else { VarDeclKind::Let };
            self.declarations.push(nodes::declare(kind, [(nodes::ident(name.sym.clone()), None)]).into());
        }
        true
    }

    fn update(&mut self, values: Vec<(Ident, Expr)>, span: Span) -> Expr {
        let mut steps: Vec<_> =
            values.into_iter().map(|(name, value)| nodes::assign(name.into(), value, span)).collect();
        if steps.is_empty() {
            steps.push(*Expr::undefined(span));
        }
        nodes::sequence(steps)
    }

    fn keep(&mut self, _: &Ident) -> Option<Expr> {
        None
    }
}
