//! Takes `import` and `export` out of a cell, leaving plain statements.

use swc_common::{DUMMY_SP, Span, Spanned};
use swc_ecma_ast::*;
use swc_ecma_utils::ExprFactory;

use super::{Declaration, Import, ImportedName, Kind, Names};
use crate::nodes;
use crate::parse::{offset, range};

const DEFAULT: &str = "__default";

#[derive(Default)]
pub struct Split {
    pub body: Vec<Stmt>,
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration>,
}

pub fn split(module: Module, names: &Names) -> Split {
    let mut split = Split::default();
    for item in module.body {
        match item {
            ModuleItem::Stmt(stmt) => split.body.push(stmt),
            ModuleItem::ModuleDecl(decl) => split.module_decl(decl, names),
        }
    }
    split
}

impl Split {
    fn module_decl(&mut self, decl: ModuleDecl, names: &Names) {
        let span = decl.span();
        match decl {
            ModuleDecl::Import(import) if !import.type_only => self.import(&import),
            ModuleDecl::ExportAll(all) if !all.type_only => {
                self.request(&all.src, all.with.as_deref(), span, Vec::new())
            }
            ModuleDecl::ExportNamed(export) if !export.type_only => self.named_export(&export, names),
            ModuleDecl::ExportDecl(export) => self.body.push(export.decl.into()),
            ModuleDecl::ExportDefaultExpr(ExportDefaultExpr { expr, .. })
            | ModuleDecl::TsExportAssignment(TsExportAssignment { expr, .. }) => self.store_default(*expr, span),
            ModuleDecl::ExportDefaultDecl(export) => match export.decl {
                DefaultDecl::Class(ClassExpr { ident: Some(ident), class }) => {
                    self.body.push(ClassDecl { ident: ident.clone(), declare: false, class }.into());
                    self.alias_default(&ident, span, names);
                }
                DefaultDecl::Fn(function) if function.function.body.is_none() => {}
                DefaultDecl::Fn(FnExpr { ident: Some(ident), function }) => {
                    self.body.push(FnDecl { ident: ident.clone(), declare: false, function }.into());
                    self.alias_default(&ident, span, names);
                }
                DefaultDecl::Class(class) => self.store_default(class.into(), span),
                DefaultDecl::Fn(function) => self.store_default(function.into(), span),
                DefaultDecl::TsInterfaceDecl(_) => {}
            },
            ModuleDecl::TsImportEquals(import) if !import.is_type_only => {
                let value = match import.module_ref {
                    TsModuleRef::TsEntityName(name) => entity(name),
                    TsModuleRef::TsExternalModuleRef(module) => {
                        nodes::call(&nodes::ident("require"), vec![module.expr.into()], module.span)
                    }
                };
                self.body
                    .push(VarDecl { span, ..nodes::declare(VarDeclKind::Const, [(import.id, Some(value))]) }.into());
            }
            _ => {}
        }
    }

    fn import(&mut self, import: &ImportDecl) {
        let mut imported = Vec::new();
        for specifier in import.specifiers.iter().filter(|specifier| !specifier.is_type_only()) {
            let export = match specifier {
                ImportSpecifier::Named(named) => Some(
                    named.imported.as_ref().map_or_else(|| named.local.sym.to_string(), |name| name.atom().to_string()),
                ),
                ImportSpecifier::Default(_) => Some("default".to_owned()),
                ImportSpecifier::Namespace(_) => None,
            };
            let local = specifier.local();
            let declaration = Some(self.declare(&local.sym, Kind::Import, local.span, import.span));
            imported.push(ImportedName { export, declaration, optional: false });
        }
        if !imported.is_empty() || import.specifiers.is_empty() {
            self.request(&import.src, import.with.as_deref(), import.span, imported);
        }
    }

    fn named_export(&mut self, export: &NamedExport, names: &Names) {
        let named = export.specifiers.iter().filter_map(ExportSpecifier::as_named).filter(|named| !named.is_type_only);
        if let Some(source) = &export.src {
            let required = |named: &ExportNamedSpecifier| ImportedName {
                export: Some(named.orig.atom().to_string()),
                declaration: None,
                optional: false,
            };
            return self.request(source, export.with.as_deref(), export.span, named.map(required).collect());
        }
        for named in named {
            if let (ModuleExportName::Ident(local), Some(exported)) = (&named.orig, &named.exported)
                && *exported.atom() == *"default"
            {
                self.alias_default(local, export.span, names);
            }
        }
    }

    fn request(&mut self, source: &Str, attributes: Option<&ObjectLit>, span: Span, names: Vec<ImportedName>) {
        let module_type = attributes
            .and_then(ObjectLit::as_import_with)
            .and_then(|with| with.get("type").map(|value| value.value.to_string_lossy().into_owned()));
        let specifier = source.value.to_string_lossy().into_owned();
        self.imports.push(Import { specifier, module_type, offset: offset(span.lo), names });
    }

    fn store_default(&mut self, value: Expr, span: Span) {
        let name = Ident::new_no_ctxt(DEFAULT.into(), span.shrink_to_lo());
        let value = nodes::named(&"default".into(), value);
        self.body.push(VarDecl { span, ..nodes::declare(VarDeclKind::Let, [(name, Some(value))]) }.into());
    }

    fn alias_default(&mut self, target: &Ident, span: Span, names: &Names) {
        let index = self.declare(DEFAULT, Kind::Alias(target.sym.to_string()), span, span);
        self.body.push(nodes::call(&names.declare, vec![nodes::number(index)], DUMMY_SP).into_stmt());
    }

    fn declare(&mut self, name: &str, kind: Kind, at: Span, statement: Span) -> usize {
        self.declarations.push(Declaration {
            name: name.to_owned(),
            kind,
            offset: offset(at.lo),
            statement: range(statement),
            definition: None,
            loader: None,
        });
        self.declarations.len() - 1
    }
}

fn entity(name: TsEntityName) -> Expr {
    match name {
        TsEntityName::Ident(ident) => ident.into(),
        TsEntityName::TsQualifiedName(name) => entity(name.left).make_member(name.right).into(),
    }
}
