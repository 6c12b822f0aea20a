//! The types that syntax alone shows.

use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_syntax::scope::ScopeFlags;

pub fn primitive_type(value: &Expression) -> Option<&'static str> {
    match value.without_parentheses() {
        Expression::StringLiteral(_) | Expression::TemplateLiteral(_) => Some("string"),
        Expression::NumericLiteral(_) => Some("number"),
        Expression::BigIntLiteral(_) => Some("bigint"),
        Expression::BooleanLiteral(_) => Some("boolean"),
        Expression::UnaryExpression(not) if not.operator.is_not() => Some("boolean"),
        Expression::UnaryExpression(sign) if sign.operator.is_arithmetic() => {
            primitive_type(&sign.argument).filter(|kind| matches!(*kind, "number" | "bigint"))
        }
        Expression::BinaryExpression(test) if test.operator.is_equality() || test.operator.is_compare() => {
            Some("boolean")
        }
        _ => None,
    }
}

/// The type of each value that a body returns, where that is known.
#[derive(Default)]
pub struct Returns(Vec<Option<&'static str>>);

impl Returns {
    pub fn kind(mut self) -> &'static str {
        self.0.dedup();
        match self.0[..] {
            [] => "void",
            [Some(only)] => only,
            _ => "unknown",
        }
    }
}

pub fn returned(body: &FunctionBody) -> Returns {
    let mut returns = Returns::default();
    returns.visit_function_body(body);
    let can_run_out =
        !matches!(body.statements.last(), Some(Statement::ReturnStatement(_) | Statement::ThrowStatement(_)));
    returns.0.extend(can_run_out.then_some(Some("void")));
    returns
}

pub fn returned_by_arrow(arrow: &ArrowFunctionExpression) -> Returns {
    match &arrow.body {
        ArrowFunctionBody::FunctionBody(body) => returned(body),
        value => Returns(vec![value.as_expression().and_then(primitive_type)]),
    }
}

impl<'a> Visit<'a> for Returns {
    fn visit_return_statement(&mut self, statement: &ReturnStatement<'a>) {
        self.0.push(statement.argument.as_ref().map_or(Some("void"), primitive_type));
    }

    fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

    fn visit_expression(&mut self, _: &Expression<'a>) {}
}
