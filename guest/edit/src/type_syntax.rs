//! Mistakes in TypeScript that oxc's parser lets through.

use std::collections::HashSet;

use cellar_syntax::SyntaxError;
use oxc_ast::ast::{Declaration, Program, Statement, TSFunctionType, TSInterfaceBody, TSSignature, TSTypeLiteral};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

pub fn faults(program: &Program) -> Vec<SyntaxError> {
    let mut checker = Checker { text: program.source_text, faults: Vec::new() };
    checker.visit_program(program);
    checker.faults.extend(repeated_functions(program));
    checker.faults
}

/// oxc takes a second body for an overload.
fn repeated_functions(program: &Program) -> Vec<SyntaxError> {
    let functions = program.body.iter().filter_map(|statement| match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        other => other.as_declaration(),
    });
    let mut seen = HashSet::new();
    let names = functions.filter_map(|declaration| match declaration {
        Declaration::FunctionDeclaration(function) if function.body.is_some() => function.id.as_ref(),
        _ => None,
    });
    let repeated = names.filter(|name| !seen.insert(name.name));
    repeated
        .map(|name| SyntaxError {
            message: format!("The function `{}` has two bodies", name.name),
            offset: name.span.start,
        })
        .collect()
}

struct Checker<'a> {
    text: &'a str,
    faults: Vec<SyntaxError>,
}

impl Checker<'_> {
    fn expected(&mut self, what: &str, offset: u32) {
        self.faults.push(SyntaxError { message: format!("Expected {what}"), offset });
    }

    fn members(&mut self, members: &[TSSignature]) {
        for pair in members.windows(2) {
            // From the first member's last character on.
            let (end, start) = (pair[0].span().end as usize, pair[1].span().start);
            if !self.text.as_bytes()[end - 1..start as usize].iter().any(|byte| b";,\n\r".contains(byte)) {
                self.expected("`:` or `;` in the members of a type", start);
            }
        }
    }
}

impl<'a> Visit<'a> for Checker<'_> {
    fn visit_ts_interface_body(&mut self, body: &TSInterfaceBody<'a>) {
        self.members(&body.body);
        walk::walk_ts_interface_body(self, body);
    }

    fn visit_ts_type_literal(&mut self, literal: &TSTypeLiteral<'a>) {
        self.members(&literal.members);
        walk::walk_ts_type_literal(self, literal);
    }

    fn visit_ts_function_type(&mut self, function: &TSFunctionType<'a>) {
        let (end, result) = (function.params.span.end, function.return_type.type_annotation.span().start);
        if self.text.get(end as usize..result as usize).is_some_and(|between| !between.contains("=>")) {
            self.expected("`=>`", function.return_type.span.start);
        }
        walk::walk_ts_function_type(self, function);
    }
}
