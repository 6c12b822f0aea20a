//! swc's transforms, each run only on code that needs it.

use swc_common::{DUMMY_SP, Mark};
use swc_ecma_ast::*;
use swc_ecma_transforms_base::fixer::fixer;
use swc_ecma_transforms_base::helpers::{HELPERS, Helpers, inject_helpers};
use swc_ecma_transforms_base::hygiene::{self, hygiene_with_config};
use swc_ecma_transforms_base::resolver;
use swc_ecma_transforms_proposal::decorator_2023_11::decorator_2023_11;
use swc_ecma_transforms_proposal::explicit_resource_management::explicit_resource_management;
use swc_ecma_transforms_typescript::{Config, TsImportExportAssignConfig, typescript as strip};
use swc_ecma_utils::ExprFactory;
use swc_ecma_visit::{Visit, VisitMut, VisitMutWith, VisitWith};

use crate::nodes;

#[derive(Clone, Copy)]
pub struct Marks {
    pub unresolved: Mark,
    pub top_level: Mark,
}

/// The syntax in a program that the engine cannot run as it is.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    async_call: bool,
    /// Enums and namespaces, which lower to code with names of its own.
    containers: bool,
    decorators: bool,
    using: bool,
}

impl Needs {
    pub fn of(program: &Program) -> Self {
        let mut needs = Self::default();
        program.visit_with(&mut needs);
        needs
    }
}

impl Visit for Needs {
    fn visit_callee(&mut self, callee: &Callee) {
        self.async_call |= is_named_async(callee);
        callee.visit_children_with(self);
    }

    fn visit_decl(&mut self, decl: &Decl) {
        self.containers |= matches!(decl, Decl::TsEnum(_) | Decl::TsModule(_));
        decl.visit_children_with(self);
    }

    fn visit_decorator(&mut self, decorator: &Decorator) {
        self.decorators = true;
        decorator.visit_children_with(self);
    }

    fn visit_auto_accessor(&mut self, accessor: &AutoAccessor) {
        self.decorators = true;
        accessor.visit_children_with(self);
    }

    fn visit_using_decl(&mut self, decl: &UsingDecl) {
        self.using = true;
        decl.visit_children_with(self);
    }
}

/// Marks each identifier with the scope that it belongs to.
pub fn resolve(program: &mut Program) -> Marks {
    let marks = Marks { unresolved: Mark::new(), top_level: Mark::new() };
    program.mutate(resolver(marks.unresolved, marks.top_level, true));
    marks
}

pub fn typescript(program: &mut Program, marks: Marks, needs: Needs) {
    if needs.containers {
        program.visit_mut_with(&mut NumberMembers);
    }
    let config = Config {
        native_class_properties: true,
        no_empty_export: true,
        import_export_assign_config: TsImportExportAssignConfig::Classic,
        ts_enum_is_mutable: true,
        ..Config::default()
    };
    program.mutate(strip(config, marks.unresolved, marks.top_level));
}

/// Lowers decorators and `using`, and makes the tree fit to print.
pub fn finish(program: &mut Program, marks: Marks, needs: Needs) {
    if needs.decorators || needs.using {
        HELPERS.set(&Helpers::new(false), || {
            if needs.decorators {
                program.mutate(decorator_2023_11());
            }
            if needs.using {
                program.mutate(explicit_resource_management());
            }
            program.mutate(inject_helpers(marks.unresolved));
        });
    }
    if needs.decorators || needs.using || needs.containers {
        let config = hygiene::Config { keep_class_names: true, top_level_mark: marks.top_level, ignore_eval: false };
        program.mutate(hygiene_with_config(config));
    }
    program.mutate(fixer(None));
    if needs.async_call {
        program.visit_mut_with(&mut WrapAsyncCallee);
    }
}

/// swc gives `undefined` to an enum's member that follows one whose value it cannot work out.
struct NumberMembers;

impl VisitMut for NumberMembers {
    fn visit_mut_ts_enum_decl(&mut self, decl: &mut TsEnumDecl) {
        let mut base: Option<(Expr, usize)> = None;
        for (index, member) in decl.members.iter_mut().enumerate() {
            let key = match &member.id {
                TsEnumMemberId::Ident(name) => Expr::from(name.sym.clone()),
                TsEnumMemberId::Str(name) => name.clone().into(),
            };
            match (&member.init, &base) {
                (Some(init), _) => {
                    base = (!init.is_lit()).then(|| (decl.id.clone().computed_member(key).into(), index))
                }
                (None, Some((value, from))) => {
                    member.init = Some(value.clone().make_bin(op!(bin, "+"), nodes::number(index - from)).into());
                }
                (None, None) => {}
            }
        }
    }
}

fn is_named_async(callee: &Callee) -> bool {
    callee.as_expr().and_then(|callee| callee.unwrap_parens().as_ident()).is_some_and(|name| name.sym == "async")
}

/// Boa takes every `async (` for the start of an arrow function.
struct WrapAsyncCallee;

impl VisitMut for WrapAsyncCallee {
    fn visit_mut_callee(&mut self, callee: &mut Callee) {
        match (is_named_async(callee), callee) {
            (true, Callee::Expr(name)) => **name = ParenExpr { span: DUMMY_SP, expr: name.clone() }.into(),
            (_, callee) => callee.visit_mut_children_with(self),
        }
    }
}
