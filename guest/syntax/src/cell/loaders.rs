//! Finds the variables that a cell takes straight from `require` or `import()`.

use swc_ecma_ast::*;

use super::Declaration;
use crate::parse::offset;

/// Fills in [`Declaration::loader`].
pub fn note(body: &[Stmt], declarations: &mut [Declaration]) {
    let declarators = body.iter().filter_map(|stmt| stmt.as_decl()?.as_var()).flat_map(|decl| &decl.decls);
    for declarator in declarators {
        let Some(load) = declarator.init.as_deref().and_then(load_of) else { continue };
        let names: Vec<_> = match &declarator.name {
            Pat::Ident(name) => vec![(&name.id, load)],
            Pat::Object(pattern) => {
                let member = |(name, key): (_, &str)| (name, format!("({load}).{key}"));
                pattern.props.iter().filter_map(plain_member).map(member).collect()
            }
            _ => Vec::new(),
        };
        for (name, loader) in names {
            if let Some(declaration) = declarations.iter_mut().find(|found| found.offset == offset(name.span.lo)) {
                declaration.loader = Some(loader);
            }
        }
    }
}

/// `require('x')` or `await import('x')`, written out again.
fn load_of(init: &Expr) -> Option<String> {
    let (call, how) = match init {
        Expr::Await(awaited) => (awaited.arg.as_call().filter(|call| call.callee.is_import())?, "await import"),
        Expr::Call(call) if call.callee.as_expr()?.is_ident_ref_to("require") => (call, "require"),
        _ => return None,
    };
    let [argument] = &call.args[..] else { return None };
    Some(format!("{how}({})", argument.expr.as_lit()?.as_str()?.raw.as_ref()?))
}

/// The variable and the key of `{ key }` or `{ key: variable }`.
fn plain_member(prop: &ObjectPatProp) -> Option<(&Ident, &str)> {
    match prop {
        ObjectPatProp::Assign(prop) if prop.value.is_none() => Some((&prop.key.id, &prop.key.sym)),
        ObjectPatProp::KeyValue(prop) => Some((&prop.value.as_ident()?.id, &prop.key.as_ident()?.sym)),
        _ => None,
    }
}
