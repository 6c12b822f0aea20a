//! Short ways to build syntax nodes. None has a source position unless it is given one.

use swc_atoms::Atom;
use swc_common::{DUMMY_SP, Span};
use swc_ecma_ast::*;
use swc_ecma_utils::ExprFactory;

pub fn ident(name: impl Into<Atom>) -> Ident {
    Ident::new_no_ctxt(name.into(), DUMMY_SP)
}

pub fn number(value: usize) -> Expr {
    Lit::Num(Number { span: DUMMY_SP, value: value as f64, raw: None }).into()
}

pub fn call(callee: &Ident, args: Vec<Expr>, span: Span) -> Expr {
    let args = args.into_iter().map(ExprFactory::as_arg).collect();
    CallExpr { span, callee: callee.clone().as_callee(), args, ..CallExpr::default() }.into()
}

pub fn assign(target: Pat, value: Expr, span: Span) -> Expr {
    let left = AssignTarget::try_from(target).expect("a binding pattern can be assigned to");
    AssignExpr { span, op: op!("="), left, right: Box::new(value) }.into()
}

pub fn sequence(mut exprs: Vec<Expr>) -> Expr {
    if exprs.len() == 1 {
        return exprs.remove(0);
    }
    SeqExpr { span: DUMMY_SP, exprs: exprs.into_iter().map(Box::new).collect() }.into()
}

pub fn declare(kind: VarDeclKind, names: impl IntoIterator<Item = (Ident, Option<Expr>)>) -> VarDecl {
    let declarator = |(name, init): (Ident, Option<Expr>)| VarDeclarator {
        span: name.span,
        name: name.into(),
        init: init.map(Box::new),
        definite: false,
    };
    VarDecl { kind, decls: names.into_iter().map(declarator).collect(), ..VarDecl::default() }
}

pub fn block(stmts: Vec<Stmt>) -> Stmt {
    BlockStmt { stmts, ..BlockStmt::default() }.into()
}

/// Gives an anonymous function or class the name that `const name = value` would give it.
pub fn named(name: &Atom, value: Expr) -> Expr {
    if !takes_name(&value) {
        return value;
    }
    let key = || ComputedPropName { span: DUMMY_SP, expr: Box::new(name.clone().into()) };
    // A plain `__proto__` key would set the prototype. Any other must be plain to name a function early.
    let prop_name = if name == "__proto__" { key().into() } else { PropName::Ident(name.clone().into()) };
    let prop = Prop::KeyValue(KeyValueProp { key: prop_name, value: Box::new(value) });
    let holder = ObjectLit { span: DUMMY_SP, props: vec![prop.into()] };
    MemberExpr { span: DUMMY_SP, obj: holder.into(), prop: key().into() }.into()
}

/// Keeps an anonymous function or class from taking the name of the variable it is assigned to.
pub fn unnamed(value: Expr) -> Expr {
    if takes_name(&value) { sequence(vec![number(0), value]) } else { value }
}

fn takes_name(value: &Expr) -> bool {
    match value {
        Expr::Arrow(_) | Expr::Fn(FnExpr { ident: None, .. }) | Expr::Class(ClassExpr { ident: None, .. }) => true,
        Expr::Paren(ParenExpr { expr, .. })
        | Expr::TsAs(TsAsExpr { expr, .. })
        | Expr::TsNonNull(TsNonNullExpr { expr, .. })
        | Expr::TsSatisfies(TsSatisfiesExpr { expr, .. })
        | Expr::TsTypeAssertion(TsTypeAssertion { expr, .. }) => takes_name(expr),
        _ => false,
    }
}
