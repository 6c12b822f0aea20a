//! Turns declarations into updates of variables that live elsewhere.
//!
//! A pattern is first taken apart into temporaries, so that a declarator sets all of its names or
//! none of them.

use swc_atoms::Atom;
use swc_common::util::take::Take;
use swc_common::{DUMMY_SP, Span};
use swc_ecma_ast::*;
use swc_ecma_utils::{ExprFactory, contains_ident_ref, find_pat_ids};
use swc_ecma_visit::{Visit, VisitMut, VisitMutWith, VisitWith};

use super::Names;
use crate::nodes;

/// Where the rebound variables live.
pub trait Target {
    /// Whether a declaration of these names is to be rebound.
    fn claims(&mut self, names: &[Ident], kind: VarDeclKind) -> bool;

    /// Code that sets the names together.
    fn update(&mut self, values: Vec<(Ident, Expr)>, span: Span) -> Expr;

    /// Code for a declarator without an initialiser.
    fn keep(&mut self, name: &Ident) -> Option<Expr>;

    /// Code to follow a function declaration in a nested block, which sloppy mode also makes a `var`.
    fn block_function(&mut self, _name: &Ident) -> Option<Expr> {
        None
    }
}

pub struct Rebinder<'a, T> {
    pub target: T,
    names: &'a Names,
    temporaries: usize,
}

impl<'a, T: Target> Rebinder<'a, T> {
    pub fn new(target: T, names: &'a Names) -> Self {
        Self { target, names, temporaries: 0 }
    }

    /// Rebinds a statement that stands directly in the scope, and each `var` nested in it.
    pub fn statement(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Decl(Decl::Var(decl)) => {
                if let Some(update) = self.declaration(decl) {
                    *stmt = update.into_stmt();
                }
            }
            Stmt::Decl(Decl::Fn(FnDecl { ident, function, .. }))
                if function.body.is_some() && self.target.claims(std::slice::from_ref(ident), VarDeclKind::Let) =>
            {
                // Without a name of its own, a recursive call reaches the newest version.
                let value = nodes::named(&ident.sym, FnExpr { ident: None, function: function.take() }.into());
                *stmt = self.target.update(vec![(ident.clone(), value)], DUMMY_SP).into_stmt();
            }
            Stmt::Decl(Decl::Class(ClassDecl { ident, class, declare: false }))
                if self.target.claims(std::slice::from_ref(ident), VarDeclKind::Let) =>
            {
                let value = ClassExpr { ident: Some(ident.clone()), class: class.take() }.into();
                *stmt = self.target.update(vec![(ident.clone(), value)], DUMMY_SP).into_stmt();
            }
            _ => stmt.visit_mut_with(self),
        }
    }

    /// The declaration of the temporaries that the rebound statements use.
    pub fn temporaries(&self) -> Option<Stmt> {
        let names = (0..self.temporaries).map(|index| (self.names.temporary(index), None));
        (self.temporaries > 0).then(|| nodes::declare(VarDeclKind::Let, names).into())
    }

    fn declaration(&mut self, decl: &mut VarDecl) -> Option<Expr> {
        if decl.declare || !self.target.claims(&find_pat_ids(&decl.decls), decl.kind) {
            return None;
        }
        let mut steps = Vec::new();
        for VarDeclarator { name, init, span, .. } in decl.decls.take() {
            match (name, init) {
                (pattern, Some(init)) => steps.push(self.declarator(pattern, *init, span)),
                (Pat::Ident(name), None) => steps.extend(self.target.keep(&name.id)),
                (_, None) => {}
            }
        }
        Some(if steps.is_empty() { *Expr::undefined(DUMMY_SP) } else { nodes::sequence(steps) })
    }

    fn declarator(&mut self, mut pattern: Pat, init: Expr, span: Span) -> Expr {
        if let Pat::Ident(name) = pattern {
            let value = nodes::named(&name.sym, init);
            return self.target.update(vec![(name.id, value)], span);
        }
        let mut staging =
            Staging { names: self.names, target: &mut self.target, span, staged: Vec::new(), is_captured: false };
        staging.pattern(&mut pattern);
        self.temporaries = self.temporaries.max(staging.staged.len());
        nodes::sequence(vec![nodes::assign(pattern, init, span), staging.update()])
    }

    fn loop_head(&mut self, head: &mut ForHead, body: &mut Stmt) {
        body.visit_mut_with(self);
        let ForHead::VarDecl(decl) = head else { return };
        if decl.kind != VarDeclKind::Var || !self.target.claims(&find_pat_ids(&decl.decls), decl.kind) {
            return;
        }
        let item = self.names.temporary('i');
        let pattern = std::mem::replace(&mut decl.decls[0].name, item.clone().into());
        decl.kind = VarDeclKind::Const;
        let update = self.declarator(pattern, item.into(), decl.span);
        *body = nodes::block(vec![update.into_stmt(), body.take()]);
    }
}

/// Reaches the `var`s in nested statements, and enters no function.
impl<T: Target> VisitMut for Rebinder<'_, T> {
    fn visit_mut_stmt(&mut self, stmt: &mut Stmt) {
        match stmt {
            Stmt::Decl(Decl::Var(decl)) if decl.kind == VarDeclKind::Var => self.statement(stmt),
            Stmt::Decl(_) => {}
            _ => stmt.visit_mut_children_with(self),
        }
    }

    fn visit_mut_stmts(&mut self, stmts: &mut Vec<Stmt>) {
        for mut stmt in stmts.take() {
            stmt.visit_mut_with(self);
            let function = stmt.as_decl().and_then(Decl::as_fn_decl);
            let publish = function.and_then(|function| self.target.block_function(&function.ident));
            stmts.push(stmt);
            stmts.extend(publish.map(ExprFactory::into_stmt));
        }
    }

    fn visit_mut_var_decl_or_expr(&mut self, init: &mut VarDeclOrExpr) {
        if let VarDeclOrExpr::VarDecl(decl) = init
            && decl.kind == VarDeclKind::Var
            && let Some(update) = self.declaration(decl)
        {
            *init = VarDeclOrExpr::Expr(Box::new(update));
        }
    }

    fn visit_mut_for_in_stmt(&mut self, stmt: &mut ForInStmt) {
        self.loop_head(&mut stmt.left, &mut stmt.body);
    }

    fn visit_mut_for_of_stmt(&mut self, stmt: &mut ForOfStmt) {
        self.loop_head(&mut stmt.left, &mut stmt.body);
    }

    fn visit_mut_expr(&mut self, _: &mut Expr) {}
}

/// Points a pattern at temporaries. A default or key that reads an earlier name reads its temporary.
struct Staging<'a> {
    names: &'a Names,
    target: &'a mut dyn Target,
    span: Span,
    staged: Vec<Ident>,
    is_captured: bool,
}

impl Staging<'_> {
    /// Code that sets the names that are staged so far.
    fn update(&mut self) -> Expr {
        let values = self.staged.iter().zip(0..).map(|(name, at)| (name.clone(), self.names.temporary(at).into()));
        self.target.update(values.collect(), self.span)
    }

    /// A closure keeps the real names. Once one has any, they are set before each default or key that might call it.
    fn operand(&mut self, expr: &mut Expr) {
        expr.visit_mut_with(self);
        self.is_captured |= self.staged.iter().any(|name| contains_ident_ref(&*expr, name));
        if self.is_captured && !expr.is_arrow() && !expr.is_fn_expr() {
            *expr = nodes::sequence(vec![self.update(), expr.take()]);
        }
    }

    fn pattern(&mut self, pattern: &mut Pat) {
        match pattern {
            Pat::Ident(name) => {
                let temporary = self.names.temporary(self.staged.len());
                self.staged.push(std::mem::replace(name, temporary.into()).id);
            }
            Pat::Array(array) => {
                array.type_ann = None;
                array.elems.iter_mut().flatten().for_each(|element| self.pattern(element));
            }
            Pat::Rest(rest) => self.pattern(&mut rest.arg),
            Pat::Assign(assign) => {
                self.operand(&mut assign.right);
                if let Pat::Ident(name) = &*assign.left {
                    *assign.right = nodes::named(&name.sym, *assign.right.take());
                }
                self.pattern(&mut assign.left);
            }
            Pat::Object(object) => {
                object.type_ann = None;
                object.props.iter_mut().for_each(|prop| self.property(prop));
            }
            Pat::Expr(_) | Pat::Invalid(_) => {}
        }
    }

    fn property(&mut self, prop: &mut ObjectPatProp) {
        if let ObjectPatProp::Assign(AssignPatProp { key, value, span }) = prop {
            let name = Box::new(Pat::Ident(key.clone()));
            let value = match value.take() {
                Some(right) => AssignPat { span: *span, left: name, right }.into(),
                None => name,
            };
            *prop = KeyValuePatProp { key: PropName::Ident(key.id.clone().into()), value }.into();
        }
        match prop {
            ObjectPatProp::KeyValue(pair) => {
                pair.key.as_mut_computed().into_iter().for_each(|key| self.operand(&mut key.expr));
                self.pattern(&mut pair.value);
            }
            ObjectPatProp::Rest(rest) => self.pattern(&mut rest.arg),
            ObjectPatProp::Assign(_) => {}
        }
    }

    fn temporary_for(&self, name: &Atom) -> Option<Ident> {
        self.staged.iter().rposition(|staged| staged.sym == *name).map(|at| self.names.temporary(at))
    }
}

impl VisitMut for Staging<'_> {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) => {
                if let Some(temporary) = self.temporary_for(&name.sym) {
                    *name = temporary;
                }
            }
            Expr::Arrow(_) | Expr::Class(_) => {}
            _ => expr.visit_mut_children_with(self),
        }
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        if let Prop::Shorthand(name) = prop {
            if let Some(temporary) = self.temporary_for(&name.sym) {
                *prop = KeyValueProp { key: PropName::Ident(name.clone().into()), value: temporary.into() }.into();
            }
        } else {
            prop.visit_mut_children_with(self);
        }
    }

    fn visit_mut_function_body(&mut self, _: &mut FunctionBody) {}

    fn visit_mut_param(&mut self, _: &mut Param) {}
}

/// Calls `found` for each `var` declaration in a statement, outside functions.
pub fn each_var(stmt: &Stmt, found: &mut dyn FnMut(&VarDecl)) {
    struct Vars<'a>(&'a mut dyn FnMut(&VarDecl));

    impl Visit for Vars<'_> {
        fn visit_var_decl(&mut self, decl: &VarDecl) {
            if decl.kind == VarDeclKind::Var && !decl.declare {
                (self.0)(decl);
            }
        }

        fn visit_decl(&mut self, decl: &Decl) {
            decl.as_var().into_iter().for_each(|decl| self.visit_var_decl(decl));
        }

        fn visit_expr(&mut self, _: &Expr) {}
    }

    stmt.visit_with(&mut Vars(found));
}

/// The names that a statement declares with `let`, `const`, `using` or `class`.
pub fn lexical_names(stmt: &Stmt) -> Vec<Ident> {
    match stmt.as_decl() {
        Some(Decl::Var(decl)) if decl.kind != VarDeclKind::Var && !decl.declare => find_pat_ids(&decl.decls),
        Some(Decl::Using(decl)) => find_pat_ids(&decl.decls),
        Some(Decl::Class(class)) if !class.declare => vec![class.ident.clone()],
        _ => Vec::new(),
    }
}

/// The name of a function declaration that is not an overload's signature.
pub fn function_name(stmt: &Stmt) -> Option<&Ident> {
    let decl = stmt.as_decl()?.as_fn_decl()?;
    decl.function.body.is_some().then_some(&decl.ident)
}
