//! Functions, classes and values without their code.
//!
//! Types are copied as they were written. Where one is missing, only what the syntax shows is
//! inferred, and the rest is `unknown`.

use cellar_syntax::SyntaxError;
use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use crate::module::{Module, fault};
use crate::returns::{Returns, primitive_type, returned, returned_by_arrow};

const UNKNOWN: &str = "unknown";

/// A declaration or member, and its doc comment.
pub struct Item {
    doc: Option<String>,
    text: String,
}

impl From<String> for Item {
    fn from(text: String) -> Self {
        Self { doc: None, text }
    }
}

impl Item {
    pub fn render(&self, prefix: &str) -> String {
        format!("{}{prefix}{}", self.doc.as_ref().map_or_else(String::new, |doc| format!("{doc}\n")), self.text)
    }
}

pub fn block(head: &str, members: Vec<String>) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("\n  {line}") };
    let body: String = members.iter().flat_map(|member| member.lines()).map(indent).collect();
    if body.is_empty() { format!("{head} {{}}") } else { format!("{head} {{{body}\n}}") }
}

fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

pub struct Writer<'a, 'm> {
    pub module: &'m Module<'a>,
    /// The top-level names in what has been written, each once.
    pub mentioned: Vec<&'a str>,
    pub faults: Vec<SyntaxError>,
}

impl<'a, 'm> Writer<'a, 'm> {
    pub fn new(module: &'m Module<'a>) -> Self {
        Self { module, mentioned: Vec::new(), faults: Vec::new() }
    }

    pub fn mention(&mut self, name: &'a str) {
        if !self.mentioned.contains(&name) {
            self.mentioned.push(name);
        }
    }

    /// Copies source that belongs to the interface.
    pub fn quote(&mut self, span: Span) -> String {
        for mention in self.module.mentions(span) {
            if mention.is_import {
                let name = mention.name;
                let advice = format!(
                    "write {} in its place, or declare it here",
                    self.module.import_type(name).unwrap_or_default()
                );
                self.faults
                    .push(fault(format!("the interface needs the imported type {name}: {advice}"), mention.offset));
            } else {
                self.mention(mention.name);
            }
        }
        self.unindented(span.start, self.module.text(span))
    }

    /// `text` with LF line ends, and less the indent of the line that has `offset`.
    fn unindented(&self, offset: u32, text: &str) -> String {
        let line = self.module.text(Span::new(0, offset)).rsplit('\n').next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        text.lines().map(|line| line.strip_prefix(indent).unwrap_or(line)).collect::<Vec<_>>().join("\n")
    }

    pub fn item(&self, start: u32, text: String) -> Item {
        Item { doc: self.module.doc_comment(start).map(|doc| self.unindented(start, doc)), text }
    }

    fn quote_any(&mut self, node: Option<&impl GetSpan>) -> String {
        node.map_or_else(String::new, |node| self.quote(node.span()))
    }

    /// `arrow` stands before the result: `: ` or ` => `.
    pub fn function(&mut self, function: &Function<'a>, arrow: &str) -> String {
        let head = self.head(function.type_parameters.as_deref(), function.this_param.as_deref(), &function.params);
        let result = self.result(
            function.return_type.as_deref(),
            function.r#async,
            function.generator,
            function.body.as_deref().map(returned),
        );
        format!("{head}{arrow}{result}")
    }

    /// `returns` is what the body returns, if there is one.
    fn result(
        &mut self,
        written: Option<&TSTypeAnnotation<'a>>,
        is_async: bool,
        is_generator: bool,
        returns: Option<Returns>,
    ) -> String {
        match (written, is_async, is_generator, returns.map_or(UNKNOWN, Returns::kind)) {
            (Some(written), ..) => self.quote(written.type_annotation.span()),
            (None, true, true, _) => "AsyncGenerator<unknown>".to_owned(),
            (None, false, true, _) => "Generator<unknown>".to_owned(),
            (None, true, false, kind) => format!("Promise<{kind}>"),
            (None, false, false, kind) => kind.to_owned(),
        }
    }

    fn head(
        &mut self,
        generics: Option<&TSTypeParameterDeclaration<'a>>,
        this: Option<&TSThisParameter<'a>>,
        parameters: &FormalParameters<'a>,
    ) -> String {
        let generics = self.quote_any(generics);
        let mut list: Vec<_> = this.map(|this| self.quote(this.span)).into_iter().collect();
        let may_be_left_out = |parameter: &FormalParameter| parameter.optional || parameter.initializer.is_some();
        for (index, parameter) in parameters.items.iter().enumerate() {
            let is_optional = parameters.items[index..].iter().all(may_be_left_out);
            let mut kind = match (&parameter.pattern, parameter.type_annotation.as_deref()) {
                (BindingPattern::ObjectPattern(fields), None) => self.shape(fields),
                (_, written) => self.type_of(written, parameter.initializer.as_deref()),
            };
            if !is_optional && parameter.initializer.is_some() {
                kind = format!("{} | undefined", grouped(kind));
            }
            list.push(format!("{}{}: {kind}", self.pattern(&parameter.pattern), when(is_optional, "?")));
        }
        if let Some(rest) = &parameters.rest {
            let written = rest.type_annotation.as_ref().map(|written| self.quote(written.type_annotation.span()));
            list.push(format!(
                "...{}: {}",
                self.pattern(&rest.rest.argument),
                written.as_deref().unwrap_or("unknown[]")
            ));
        }
        format!("{generics}({})", list.join(", "))
    }

    /// A parameter's name or shape, without default values.
    fn pattern(&self, pattern: &BindingPattern<'a>) -> String {
        let rest =
            |rest: Option<&BindingRestElement<'a>>| rest.map(|rest| format!("...{}", self.pattern(&rest.argument)));
        match pattern {
            BindingPattern::BindingIdentifier(id) => id.name.to_string(),
            BindingPattern::AssignmentPattern(assignment) => self.pattern(&assignment.left),
            BindingPattern::ObjectPattern(object) => {
                let field = |field: &BindingProperty<'a>| match field.shorthand {
                    true => self.pattern(&field.value),
                    false => format!("{}: {}", self.module.text(field.key.span()), self.pattern(&field.value)),
                };
                let fields = object.properties.iter().filter(|field| !field.computed).map(field);
                format!("{{ {} }}", fields.chain(rest(object.rest.as_deref())).collect::<Vec<_>>().join(", "))
            }
            BindingPattern::ArrayPattern(array) => {
                let elements =
                    array.elements.iter().map(|slot| slot.as_ref().map_or_else(String::new, |e| self.pattern(e)));
                format!("[{}]", elements.chain(rest(array.rest.as_deref())).collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub fn type_of(&mut self, written: Option<&TSTypeAnnotation<'a>>, value: Option<&Expression<'a>>) -> String {
        match (written, value) {
            (Some(written), _) => self.quote(written.type_annotation.span()),
            (None, Some(value)) => self.infer(value),
            (None, None) => UNKNOWN.to_owned(),
        }
    }

    /// An inferred type is no reason to refuse an entry, so one that needs an import is left out.
    fn is_self_contained(&self, span: Span) -> bool {
        self.module.mentions(span).iter().all(|mention| !mention.is_import)
    }

    fn infer(&mut self, value: &Expression<'a>) -> String {
        if let Some(kind) = primitive_type(value) {
            return kind.to_owned();
        }
        match value.without_parentheses() {
            Expression::RegExpLiteral(_) => "RegExp".to_owned(),
            Expression::StaticMemberExpression(member) if self.is_enum(member.object.span()) => {
                self.quote(member.object.span())
            }
            Expression::TSSatisfiesExpression(checked) => self.infer(&checked.expression),
            Expression::TSAsExpression(cast) if cast.type_annotation.is_const_type_reference() => {
                self.infer(&cast.expression)
            }
            Expression::TSAsExpression(cast) => self.quote(cast.type_annotation.span()),
            Expression::FunctionExpression(function) => self.function(function, " => "),
            Expression::ArrowFunctionExpression(arrow) => {
                let head = self.head(arrow.type_parameters.as_deref(), None, &arrow.params);
                format!(
                    "{head} => {}",
                    self.result(arrow.return_type.as_deref(), arrow.r#async, false, Some(returned_by_arrow(arrow)))
                )
            }
            Expression::Identifier(id) if self.module.mentions(id.span).iter().any(|mention| !mention.is_import) => {
                format!("typeof {}", self.quote(id.span))
            }
            Expression::NewExpression(new) => self.instance(new),
            Expression::ArrayExpression(array) => {
                let element = |element: &ArrayExpressionElement<'a>| match element.as_expression() {
                    Some(value) => self.infer(value),
                    None => UNKNOWN.to_owned(),
                };
                let mut kinds: Vec<_> = array.elements.iter().map(element).collect();
                kinds.dedup();
                <[String; 1]>::try_from(kinds).map_or_else(|_| UNKNOWN.to_owned(), |[kind]| grouped(kind)) + "[]"
            }
            Expression::ObjectExpression(object) => self.object(object),
            _ => UNKNOWN.to_owned(),
        }
    }

    fn is_enum(&self, name: Span) -> bool {
        let is_it = |(declaration, _): (&Declaration, u32)| matches!(declaration, Declaration::TSEnumDeclaration(local) if local.id.name == self.module.text(name));
        !self.module.mentions(name).is_empty() && self.module.declarations().any(is_it)
    }

    /// The type that a pattern's own default values suggest.
    fn shape(&mut self, pattern: &ObjectPattern<'a>) -> String {
        let describe = |field: &BindingProperty<'a>| {
            let default =
                if let BindingPattern::AssignmentPattern(with) = &field.value { Some(&with.right) } else { None };
            format!("{}?: {}", self.module.text(field.key.span()), self.type_of(None, default))
        };
        format!(
            "{{ {} }}",
            pattern.properties.iter().filter(|field| !field.computed).map(describe).collect::<Vec<_>>().join("; ")
        )
    }

    fn instance(&mut self, new: &NewExpression<'a>) -> String {
        let Expression::Identifier(class) = &new.callee else { return UNKNOWN.to_owned() };
        let end = new.type_arguments.as_ref().map_or(class.span.end, |arguments| arguments.span.end);
        let span = Span::new(class.span.start, end);
        let is_generic = |(declaration, _): (&Declaration, u32)| {
            matches!(declaration, Declaration::ClassDeclaration(local)
                if local.type_parameters.is_some() && local.name() == Some(class.name))
        };
        match self.module.text(span) {
            _ if !self.is_self_contained(span) => UNKNOWN.to_owned(),
            name @ ("Map" | "WeakMap") => format!("{name}<any, any>"),
            name @ ("Set" | "WeakSet" | "Promise" | "Array" | "WeakRef") => format!("{name}<any>"),
            "Proxy" => UNKNOWN.to_owned(),
            _ if new.type_arguments.is_none() && self.module.declarations().any(is_generic) => {
                format!("InstanceType<typeof {}>", self.quote(span))
            }
            _ => self.quote(span),
        }
    }

    fn object(&mut self, object: &ObjectExpression<'a>) -> String {
        let mut members = Vec::new();
        for property in object.properties.iter().filter_map(ObjectPropertyKind::as_property).filter(|p| !p.computed) {
            let key = self.module.text(property.key.span());
            let text = match (&property.value, property.kind) {
                (Expression::FunctionExpression(method), PropertyKind::Get) => {
                    format!("get {key}{}", self.function(method, ": "))
                }
                (Expression::FunctionExpression(method), PropertyKind::Set) => {
                    format!("set {key}{}", self.head(None, None, &method.params))
                }
                (Expression::FunctionExpression(method), _) => format!("{key}{}", self.function(method, ": ")),
                (value, _) => format!("{key}: {}", self.infer(value)),
            };
            members.push(self.item(property.span.start, text).render(""));
        }
        block("", members).trim_start().to_owned()
    }

    pub fn class(&mut self, name: &str, class: &Class<'a>) -> String {
        let generics = self.quote_any(class.type_parameters.as_deref());
        let mut head = format!("{}class {name}{generics}", when(class.r#abstract, "abstract "));
        if let Some(ClassHeritage { expression, type_arguments }) = &class.heritage {
            let span =
                type_arguments.as_ref().map_or(expression.span(), |arguments| arguments.span.merge(expression.span()));
            if is_dotted_name(expression) && self.is_self_contained(span) {
                head += &format!(" extends {}", self.quote(span));
            }
        }
        let mut members = Vec::new();
        for element in class.body.body.iter().filter(|element| !element.r#static() && !element.computed()) {
            if let ClassElement::MethodDefinition(constructor) = element {
                members.extend(self.parameter_properties(&constructor.value.params));
            }
            members.extend(self.member(element, class).map(|text| self.item(element.span().start, text)));
        }
        block(&head, members.iter().map(|member| member.render("")).collect())
    }

    fn parameter_properties(&mut self, parameters: &FormalParameters<'a>) -> Vec<Item> {
        let is_property = |parameter: &&FormalParameter| {
            parameter.accessibility.map_or(parameter.readonly || parameter.r#override, |access| access == PUBLIC)
        };
        let describe = |parameter: &FormalParameter<'a>| {
            let kind = self.type_of(parameter.type_annotation.as_deref(), parameter.initializer.as_deref());
            let (name, mark) = (self.pattern(&parameter.pattern), when(parameter.optional, "?"));
            self.item(parameter.span.start, format!("{}{name}{mark}: {kind}", when(parameter.readonly, "readonly ")))
        };
        parameters.items.iter().filter(is_property).map(describe).collect()
    }

    fn member(&mut self, element: &ClassElement<'a>, class: &Class<'a>) -> Option<String> {
        if let ClassElement::TSIndexSignature(signature) = element {
            return Some(self.quote(signature.span).trim_end_matches([';', ',']).to_owned());
        }
        let key = element.property_key().filter(|key| !key.is_private_identifier())?;
        let key = self.module.text(key.span());
        let modifier = when(element.is_abstract(), "abstract ");
        match (element, element.accessibility().filter(|&access| access != PUBLIC)) {
            (ClassElement::MethodDefinition(method), _) if has_overloads(method, class) => None,
            // Without this line, the class would look as if anyone could make one.
            (ClassElement::MethodDefinition(method), Some(access)) if method.kind.is_constructor() => {
                Some(format!("{} constructor()", access.as_str()))
            }
            (_, Some(_)) => None,
            (ClassElement::MethodDefinition(method), _) => Some(match method.kind {
                MethodDefinitionKind::Constructor => {
                    format!("constructor{}", self.head(None, None, &method.value.params))
                }
                MethodDefinitionKind::Set => {
                    format!("{modifier}set {key}{}", self.head(None, None, &method.value.params))
                }
                MethodDefinitionKind::Get => format!("{modifier}get {key}{}", self.function(&method.value, ": ")),
                MethodDefinitionKind::Method => {
                    format!("{modifier}{key}{}{}", when(method.optional, "?"), self.function(&method.value, ": "))
                }
            }),
            (ClassElement::PropertyDefinition(field), _) => {
                let kind = self.type_of(field.type_annotation.as_deref(), field.value.as_ref());
                Some(format!(
                    "{modifier}{}{key}{}: {kind}",
                    when(field.readonly, "readonly "),
                    when(field.optional, "?")
                ))
            }
            (ClassElement::AccessorProperty(field), _) => Some(format!(
                "{modifier}accessor {key}: {}",
                self.type_of(field.type_annotation.as_deref(), field.value.as_ref())
            )),
            _ => None,
        }
    }
}

const PUBLIC: TSAccessibility = TSAccessibility::Public;

/// Whether this is the body behind overload signatures, which callers do not see.
fn has_overloads(method: &MethodDefinition, class: &Class) -> bool {
    let is_signature = |element: &ClassElement| {
        matches!(element, ClassElement::MethodDefinition(other) if other.value.body.is_none()
            && !other.r#static && other.kind == method.kind && other.key.static_name() == method.key.static_name())
    };
    method.value.body.is_some() && class.body.body.iter().any(is_signature)
}

fn is_dotted_name(expression: &Expression) -> bool {
    match expression {
        Expression::StaticMemberExpression(member) => is_dotted_name(&member.object),
        _ => expression.is_identifier_reference(),
    }
}

/// In brackets, unless it is safe before `[]` and `|` without them.
fn grouped(kind: String) -> String {
    if kind.contains(' ') && !(kind.starts_with('{') && kind.ends_with('}')) { format!("({kind})") } else { kind }
}
