//! The text that `Function.prototype.toString` gives: the user's own, without its types.

use std::ops::Range;

use swc_common::{Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_visit::{Visit, VisitWith};

use crate::parse::{self, Dialect, range};

/// Where a source's functions and types are.
#[derive(Default)]
pub struct FunctionTexts {
    /// Outer ones first.
    functions: Vec<Range<usize>>,
    /// In order.
    cuts: Vec<Range<usize>>,
    not_erasable: Vec<usize>,
}

impl FunctionTexts {
    pub fn of(source: &str) -> Self {
        let mut scan = Scan { source, found: Self::default() };
        crate::with_swc(|| parse::module(source, Dialect::StatefulCell))
            .iter()
            .for_each(|all| all.visit_with(&mut scan));
        scan.found.cuts.sort_by_key(|cut| cut.start);
        scan.found
    }

    /// The innermost function that holds `within`. `None` if it has TypeScript that cannot simply be
    /// cut out: the generated text is then the best there is.
    pub fn text(&self, source: &str, within: Range<u32>) -> Option<String> {
        let holds =
            |function: &&Range<usize>| function.start <= within.start as usize && within.end as usize <= function.end;
        let function = self.functions.iter().rfind(holds)?;
        if self.not_erasable.iter().any(|at| function.contains(at)) {
            return None;
        }
        let (mut text, mut next) = (String::new(), function.start);
        let first = self.cuts.partition_point(|cut| cut.start < function.start);
        for cut in self.cuts[first..].iter().take_while(|cut| cut.start < function.end) {
            text.push_str(&source[next..cut.start.max(next)]);
            next = next.max(cut.end.min(function.end));
        }
        Some(text + &source[next..function.end])
    }
}

struct Scan<'a> {
    source: &'a str,
    found: FunctionTexts,
}

impl Scan<'_> {
    fn offer(&mut self, span: Span) {
        let mut function = range(span);
        let text = &self.source[function.clone()];
        if let Some(rest) = text.strip_prefix("static").filter(|rest| rest.starts_with(char::is_whitespace)) {
            function.start = function.end - rest.trim_start().len();
        }
        self.found.functions.push(function);
    }

    fn cut_after(&mut self, kept: &Expr, whole: Span) {
        self.found.cuts.push(range(kept.span()).end..range(whole).end);
    }

    fn refuse_if(&mut self, condition: bool, span: Span) {
        if condition {
            self.found.not_erasable.push(range(span).end - 1);
        }
    }
}

impl Visit for Scan<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Arrow(_) | Expr::Fn(_) | Expr::Class(_) => self.offer(expr.span()),
            Expr::TsAs(TsAsExpr { expr, span, .. })
            | Expr::TsConstAssertion(TsConstAssertion { expr, span })
            | Expr::TsNonNull(TsNonNullExpr { expr, span })
            | Expr::TsSatisfies(TsSatisfiesExpr { expr, span, .. }) => self.cut_after(expr, *span),
            Expr::TsTypeAssertion(cast) => self.refuse_if(true, cast.span),
            _ => {}
        }
        expr.visit_children_with(self);
    }

    fn visit_decl(&mut self, decl: &Decl) {
        match decl {
            Decl::Fn(decl) if decl.function.body.is_none() => self.found.cuts.push(range(decl.function.span)),
            Decl::Fn(_) | Decl::Class(_) => self.offer(decl.span()),
            Decl::TsInterface(_) | Decl::TsTypeAlias(_) => self.found.cuts.push(range(decl.span())),
            Decl::TsEnum(_) | Decl::TsModule(_) => self.refuse_if(true, decl.span()),
            Decl::Var(var) => self.refuse_if(var.declare || var.decls.iter().any(|d| d.definite), var.span),
            Decl::Using(_) => {}
        }
        decl.visit_children_with(self);
    }

    fn visit_default_decl(&mut self, decl: &DefaultDecl) {
        self.offer(decl.span());
        decl.visit_children_with(self);
    }

    fn visit_prop(&mut self, prop: &Prop) {
        if matches!(prop, Prop::Method(_) | Prop::Getter(_) | Prop::Setter(_)) {
            self.offer(prop.span());
        }
        prop.visit_children_with(self);
    }

    fn visit_class(&mut self, class: &Class) {
        self.refuse_if(class.is_abstract || !class.implements.is_empty(), class.span);
        class.visit_children_with(self);
    }

    fn visit_class_member(&mut self, member: &ClassMember) {
        let has_modifiers = match member {
            ClassMember::Constructor(c) => {
                c.accessibility.is_some() || c.body.is_none() || c.params.iter().any(|p| p.is_ts_param_prop())
            }
            ClassMember::Method(m) => {
                self.offer(m.span);
                m.accessibility.is_some() || m.is_override || m.is_optional || m.function.body.is_none()
            }
            ClassMember::PrivateMethod(m) => {
                self.offer(m.span);
                m.is_optional || m.function.body.is_none()
            }
            ClassMember::ClassProp(p) => {
                p.accessibility.is_some() || p.readonly || p.declare || p.definite || p.is_optional || p.is_override
            }
            ClassMember::PrivateProp(p) => p.readonly || p.definite || p.is_optional,
            ClassMember::AutoAccessor(_) | ClassMember::TsIndexSignature(_) => true,
            ClassMember::Empty(_) | ClassMember::StaticBlock(_) => false,
        };
        self.refuse_if(has_modifiers, member.span());
        member.visit_children_with(self);
    }

    fn visit_binding_ident(&mut self, binding: &BindingIdent) {
        let name_end = range(binding.id.span).start + binding.id.sym.len();
        if binding.id.optional
            && let Some(mark) = self.source.get(name_end..).and_then(|rest| rest.find('?'))
        {
            self.found.cuts.push(name_end..name_end + mark + 1);
        }
        binding.visit_children_with(self);
    }

    fn visit_ts_this_param(&mut self, param: &TsThisParam) {
        self.refuse_if(true, param.span);
    }

    fn visit_decorator(&mut self, decorator: &Decorator) {
        self.refuse_if(true, decorator.span);
    }

    fn visit_ts_type_ann(&mut self, annotation: &TsTypeAnn) {
        self.found.cuts.push(range(annotation.span));
    }

    fn visit_ts_type_param_decl(&mut self, params: &TsTypeParamDecl) {
        self.found.cuts.push(range(params.span));
    }

    fn visit_ts_type_param_instantiation(&mut self, params: &TsTypeParamInstantiation) {
        self.found.cuts.push(range(params.span));
    }
}
