//! Notes how a cell uses session names and modules, and replaces `import.meta`.

use std::collections::{HashMap, HashSet};

use swc_atoms::Atom;
use swc_common::SyntaxContext;
use swc_ecma_ast::*;
use swc_ecma_utils::find_pat_ids;
use swc_ecma_visit::{VisitMut, VisitMutWith};

use super::{Declaration, Import, Kind, Names, Uses};
use crate::lower::Marks;
use crate::parse::offset;

pub fn uses(
    program: &mut Program,
    marks: Marks,
    names: &Names,
    imports: &mut [Import],
    declarations: &[Declaration],
) -> Uses {
    let mut survey = Survey {
        outer: [marks.unresolved, marks.top_level].map(|mark| SyntaxContext::empty().apply_mark(mark)),
        names,
        reads: HashSet::new(),
        types: HashSet::new(),
        prompt_uses: Vec::new(),
        mentions: HashMap::new(),
        owner: None,
        function_depth: 0,
        uses: Uses::default(),
    };
    program.visit_mut_with(&mut survey);
    for imported in imports.iter_mut().flat_map(|import| &mut import.names) {
        if let Some(index) = imported.declaration {
            let name = Atom::from(&*declarations[index].name);
            imported.optional = survey.types.contains(&name) && !survey.reads.contains(&name);
        }
    }
    let (first_uses, mut declared) = (survey.first_uses(), HashSet::new());
    let mut is_early = |Declaration { name, kind, offset, .. }: &Declaration| {
        let name = Atom::from(&**name);
        let is_used = *kind == Kind::Function && first_uses.get(&name).is_some_and(|used| used < offset);
        declared.insert(name) && is_used
    };
    let early = (0..declarations.len()).filter(|&index| is_early(&declarations[index])).collect();
    Uses { reads: survey.reads.iter().map(Atom::to_string).collect(), early, ..survey.uses }
}

struct Survey<'a> {
    outer: [SyntaxContext; 2],
    names: &'a Names,
    reads: HashSet<Atom>,
    types: HashSet<Atom>,
    /// Each read by code that may run at once, in order, with its place.
    prompt_uses: Vec<(Atom, u32)>,
    /// For each function or class at the top, the names that its code reads.
    mentions: HashMap<Atom, Vec<Atom>>,
    /// The name being declared, if that runs none of the functions in it.
    owner: Option<Atom>,
    function_depth: u32,
    uses: Uses,
}

impl Survey<'_> {
    fn is_outer(&self, name: &Ident) -> bool {
        self.outer.contains(&name.ctxt)
    }

    fn read(&mut self, name: &Ident) {
        if self.is_outer(name) {
            self.reads.insert(name.sym.clone());
            match self.owner.as_ref().filter(|_| self.function_depth > 0) {
                Some(owner) => self.mentions.entry(owner.clone()).or_default().push(name.sym.clone()),
                None => self.prompt_uses.push((name.sym.clone(), offset(name.span.lo))),
            }
        }
    }

    fn inside_declaration(&mut self, owner: Option<Atom>, node: &mut impl VisitMutWith<Self>) {
        let outer = self.owner.clone();
        self.owner = outer.clone().or(owner.filter(|_| self.function_depth == 0));
        node.visit_mut_children_with(self);
        self.owner = outer;
    }

    /// Where each name may first be read, also by way of the cell's own functions.
    fn first_uses(&mut self) -> HashMap<Atom, u32> {
        let mut first = HashMap::new();
        for (name, at) in std::mem::take(&mut self.prompt_uses) {
            let mut reached = vec![name];
            while let Some(name) = reached.pop() {
                reached.extend(self.mentions.remove(&name).unwrap_or_default());
                first.entry(name).or_insert(at);
            }
        }
        first
    }

    fn assigned(&mut self, name: &Ident, end: u32) {
        if self.function_depth == 0 && self.is_outer(name) {
            self.uses.assignments.push((name.sym.to_string(), end));
        }
    }

    fn inside_function(&mut self, node: &mut impl VisitMutWith<Self>) {
        self.function_depth += 1;
        node.visit_mut_children_with(self);
        self.function_depth -= 1;
    }
}

impl VisitMut for Survey<'_> {
    fn visit_mut_expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Ident(name) => self.read(name),
            Expr::MetaProp(MetaPropExpr { kind: MetaPropKind::ImportMeta, span }) => {
                self.uses.import_meta = true;
                *expr = Ident { span: *span, ..self.names.meta.clone() }.into();
            }
            Expr::Unary(UnaryExpr { op: op!("delete"), arg, .. }) if arg.is_ident() => return,
            Expr::Update(UpdateExpr { arg, span, .. }) => {
                arg.as_ident().into_iter().for_each(|name| self.assigned(name, offset(span.hi)));
            }
            Expr::Assign(assign) => {
                let targets: Vec<Ident> = match &assign.left {
                    AssignTarget::Simple(SimpleAssignTarget::Ident(name)) => vec![name.id.clone()],
                    AssignTarget::Simple(_) => Vec::new(),
                    AssignTarget::Pat(pattern) => find_pat_ids(pattern),
                };
                for name in &targets {
                    self.assigned(name, offset(assign.span.hi));
                    if assign.op != op!("=") {
                        self.read(name);
                    }
                }
            }
            _ => {}
        }
        expr.visit_mut_children_with(self);
    }

    fn visit_mut_decl(&mut self, decl: &mut Decl) {
        let name = decl.as_fn_decl().map(|decl| &decl.ident).or(decl.as_class().map(|decl| &decl.ident));
        self.inside_declaration(name.map(|name| name.sym.clone()), decl);
    }

    fn visit_mut_var_declarator(&mut self, declarator: &mut VarDeclarator) {
        let name = declarator.name.as_ident().map(|name| name.sym.clone());
        match declarator.init.as_deref() {
            // A copy is used only when its own name is.
            Some(Expr::Ident(source)) if self.function_depth == 0 && self.is_outer(source) && name.is_some() => {
                self.reads.insert(source.sym.clone());
                self.mentions.entry(name.unwrap_or_default()).or_default().push(source.sym.clone());
                declarator.name.visit_mut_with(self);
            }
            Some(Expr::Arrow(_) | Expr::Fn(_) | Expr::Class(_) | Expr::Object(_)) => {
                self.inside_declaration(name, declarator)
            }
            _ => declarator.visit_mut_children_with(self),
        }
    }

    fn visit_mut_prop(&mut self, prop: &mut Prop) {
        prop.as_shorthand().into_iter().for_each(|name| self.read(name));
        prop.visit_mut_children_with(self);
    }

    fn visit_mut_call_expr(&mut self, call: &mut CallExpr) {
        let is_require =
            |callee: &Expr| callee.as_ident().is_some_and(|name| name.sym == "require" && self.is_outer(name));
        if (call.callee.is_import() || call.callee.as_expr().is_some_and(|callee| is_require(callee)))
            && let Some(Expr::Lit(Lit::Str(specifier))) = call.args.first().map(|arg| &*arg.expr)
        {
            self.uses.requests.push((specifier.value.to_string_lossy().into_owned(), offset(call.span.lo)));
        }
        call.visit_mut_children_with(self);
    }

    fn visit_mut_return_stmt(&mut self, stmt: &mut ReturnStmt) {
        self.uses.returns |= self.function_depth == 0;
        stmt.visit_mut_children_with(self);
    }

    fn visit_mut_function_body(&mut self, body: &mut FunctionBody) {
        self.inside_function(body);
    }

    fn visit_mut_arrow_expr(&mut self, arrow: &mut ArrowExpr) {
        self.inside_function(arrow);
    }

    fn visit_mut_class_member(&mut self, member: &mut ClassMember) {
        let runs_now = member.is_static_block() || member.as_class_prop().is_some_and(|field| field.is_static);
        let owner = self.owner.take_if(|_| runs_now && self.function_depth == 0);
        self.inside_function(member);
        self.owner = self.owner.take().or(owner);
    }

    fn visit_mut_ts_entity_name(&mut self, name: &mut TsEntityName) {
        self.types.extend(name.as_ident().map(|name| name.sym.clone()));
        name.visit_mut_children_with(self);
    }

    fn visit_mut_ts_expr_with_type_args(&mut self, heritage: &mut TsExprWithTypeArgs) {
        self.types.extend(heritage.expr.as_ident().map(|name| name.sym.clone()));
        heritage.type_args.visit_mut_with(self);
    }
}
