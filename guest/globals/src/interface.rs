//! An entry's interface: its exports, and the local declarations that they mention.

use cellar_abi::bindings::{Global, GlobalScope};
use cellar_syntax::SyntaxError;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use crate::module::{Export, Module, declared_names};
use crate::signatures::{Item, Writer, block};

pub fn write(module: &Module, exports: &[&Export], global: &Global) -> Result<String, Vec<SyntaxError>> {
    let mut writer = Writer::new(module);
    let (mut public, mut renamed) = (Vec::new(), Vec::new());
    for export in exports {
        if export.name == export.local {
            public.extend(declare(export.local, &mut writer));
        } else if global.scope == GlobalScope::Namespace {
            writer.mention(export.local);
            let is_word = oxc_syntax::identifier::is_identifier_name(export.name);
            let name = if is_word { export.name.to_owned() } else { format!("{:?}", export.name) };
            renamed.push(format!("{} as {name}", export.local));
        } else {
            writer.mention(export.local);
            public.push(Item::from(format!("const {}: typeof {}", export.name, export.local)));
        }
    }
    let mut private = Vec::new();
    let mut next = 0;
    while let Some(&name) = writer.mentioned.get(next) {
        next += 1;
        if !exports.iter().any(|export| export.name == name && export.local == name) {
            private.extend(declare(name, &mut writer));
        }
    }
    if !writer.faults.is_empty() {
        return Err(writer.faults);
    }
    let lines = |items: &[Item], prefix: &str| items.iter().map(|item| item.render(prefix)).collect::<Vec<_>>();
    Ok(match (global.scope, private.is_empty() && renamed.is_empty()) {
        (GlobalScope::Namespace, true) => block(&format!("declare namespace {}", global.name), lines(&public, "")),
        // Without `export {}`, all of an ambient namespace is public.
        (GlobalScope::Namespace, false) => block(
            &format!("declare namespace {}", global.name),
            [
                lines(&private, ""),
                lines(&public, "export "),
                vec![if renamed.is_empty() {
                    "export {}".to_owned()
                } else {
                    format!("export {{ {} }}", renamed.join(", "))
                }],
            ]
            .concat(),
        ),
        (GlobalScope::TopLevel, true) => lines(&public, "declare ").join("\n"),
        // The module keeps one entry's types apart from another's.
        (GlobalScope::TopLevel, false) => block(
            &format!("declare module {:?}", format!("binding:{}", global.id)),
            [lines(&private, ""), vec![block("global", lines(&public, ""))]].concat(),
        ),
    })
}

/// Every declaration of a top-level name: overloads and merged interfaces are several.
fn declare<'a>(name: &str, writer: &mut Writer<'a, '_>) -> Vec<Item> {
    let module = writer.module;
    let found: Vec<_> =
        module.declarations().filter(|(declaration, _)| declared_names(declaration).contains(&name)).collect();
    let is_overload =
        |declaration: &Declaration| matches!(declaration, Declaration::FunctionDeclaration(f) if f.body.is_none());
    let has_overloads = found.iter().any(|(declaration, _)| is_overload(declaration));
    let is_implementation = |declaration: &Declaration| {
        has_overloads && matches!(declaration, Declaration::FunctionDeclaration(f) if f.body.is_some())
    };
    let describe = |&(declaration, start): &(&Declaration<'a>, u32)| {
        let text = declaration_text(name, declaration, writer);
        let later = match declaration {
            Declaration::VariableDeclaration(variables) => variables
                .declarations
                .iter()
                .skip(1)
                .find(|later| later.id.get_identifier_name().is_some_and(|id| id == name)),
            _ => None,
        };
        writer.item(later.map_or(start, |later| later.span.start), text)
    };
    found.iter().filter(|(declaration, _)| !is_implementation(declaration)).map(describe).collect()
}

fn declaration_text<'a>(name: &str, declaration: &Declaration<'a>, writer: &mut Writer<'a, '_>) -> String {
    match declaration {
        Declaration::FunctionDeclaration(function) => format!("function {name}{}", writer.function(function, ": ")),
        Declaration::ClassDeclaration(class) => writer.class(name, class),
        Declaration::VariableDeclaration(variables) => variable(name, variables, writer),
        Declaration::TSEnumDeclaration(_)
        | Declaration::TSInterfaceDeclaration(_)
        | Declaration::TSTypeAliasDeclaration(_) => {
            let text = writer.quote(declaration.span());
            text.strip_prefix("declare ").unwrap_or(&text).trim_end_matches(';').to_owned()
        }
        Declaration::TSNamespaceDeclaration(namespace) => self::namespace(name, namespace, writer),
        _ => format!("const {name}: unknown"),
    }
}

fn variable<'a>(name: &str, variables: &VariableDeclaration<'a>, writer: &mut Writer<'a, '_>) -> String {
    let is_constant = !matches!(variables.kind, VariableDeclarationKind::Var | VariableDeclarationKind::Let);
    let keyword = if is_constant { "const" } else { "let" };
    let is_named = |declarator: &&VariableDeclarator| declarator.id.get_identifier_name().is_some_and(|id| id == name);
    let Some(declarator) = variables.declarations.iter().find(is_named) else {
        return format!("{keyword} {name}: unknown");
    };
    match (&declarator.type_annotation, &declarator.init) {
        (None, Some(Expression::ClassExpression(class))) => writer.class(name, class),
        (annotation, value) => format!("{keyword} {name}: {}", writer.type_of(annotation.as_deref(), value.as_ref())),
    }
}

fn namespace<'a>(name: &str, namespace: &TSNamespaceDeclaration<'a>, writer: &mut Writer<'a, '_>) -> String {
    let body = match &namespace.body {
        TSNamespaceDeclarationBody::TSModuleBlock(body) => body,
        TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
            return self::namespace(&format!("{name}.{}", inner.id.name), inner, writer);
        }
    };
    let mut members = Vec::new();
    for statement in &body.body {
        let Some(declaration) = (match statement {
            Statement::ExportDeclaration(export) => Some(&export.declaration),
            _ => statement.as_declaration().filter(|declaration| declaration.is_type()),
        }) else {
            continue;
        };
        for member in declared_names(declaration) {
            let text = declaration_text(member, declaration, writer);
            members.push(writer.item(statement.span().start, text).render(""));
        }
    }
    block(&format!("namespace {name}"), members)
}
