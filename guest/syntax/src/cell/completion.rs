//! Makes a cell keep the value of its last expression statement.

use swc_common::DUMMY_SP;
use swc_common::util::take::Take;
use swc_ecma_ast::*;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::Names;
use crate::nodes;

pub fn capture(body: &mut [Stmt], names: &Names) {
    let is_generated = |stmt: &Stmt| stmt.as_expr().is_some_and(|stmt| stmt.span.is_dummy());
    let last = body.iter_mut().rfind(|stmt| !matches!(stmt, Stmt::Decl(_) | Stmt::Empty(_)) && !is_generated(stmt));
    if let Some(last) = last {
        last.visit_mut_with(&mut Capture(&names.result));
    }
}

struct Capture<'a>(&'a Ident);

impl VisitMut for Capture<'_> {
    fn visit_mut_expr_stmt(&mut self, stmt: &mut ExprStmt) {
        *stmt.expr = nodes::assign(self.0.clone().into(), nodes::unnamed(*stmt.expr.take()), DUMMY_SP);
    }

    /// A `finally` block does not give its statement a value.
    fn visit_mut_try_stmt(&mut self, stmt: &mut TryStmt) {
        stmt.block.visit_mut_with(self);
        stmt.handler.visit_mut_with(self);
    }

    fn visit_mut_decl(&mut self, _: &mut Decl) {}

    fn visit_mut_expr(&mut self, _: &mut Expr) {}
}
