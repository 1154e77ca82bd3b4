//! Numbers expressions so that two get one number only if they are the same but for layout, braces and
//! the names of variables and functions. What an edit left alone then needs no solver.

use rustc_hash::FxHashMap;

use super::comparison::Definition;
use crate::model::{Bound, Decl, Expr, ExprKind, FuncId, Model, Shape, VarId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form(usize);

pub struct Forms<'a> {
    model: &'a Model,
    /// By operator and operands.
    known: FxHashMap<(String, Vec<Form>), Form>,
    funcs: FxHashMap<FuncId, Form>,
    /// The variables in scope, outermost first.
    bound: Vec<VarId>,
}

impl<'a> Forms<'a> {
    pub fn new(model: &'a Model) -> Forms<'a> {
        Forms { model, known: FxHashMap::default(), funcs: FxHashMap::default(), bound: Vec::new() }
    }

    /// The form of an expression with these free variables.
    pub fn of(&mut self, expr: &Expr, free: impl IntoIterator<Item = VarId>) -> Form {
        let outer = std::mem::replace(&mut self.bound, free.into_iter().collect());
        let form = self.expr(expr);
        self.bound = outer;
        form
    }

    /// The form of a body together with its head.
    pub fn of_definition(&mut self, definition: &Definition) -> Form {
        let outer = std::mem::take(&mut self.bound);
        let mut parts = self.binder(&definition.params, &definition.body);
        parts.extend(definition.result.as_ref().map(|result| self.bound(result)));
        self.bound = outer;
        self.make("definition".to_owned(), parts)
    }

    fn make(&mut self, operator: String, operands: Vec<Form>) -> Form {
        let fresh = Form(self.known.len());
        *self.known.entry((operator, operands)).or_insert(fresh)
    }

    fn func(&mut self, id: FuncId) -> Form {
        if !self.funcs.contains_key(&id) {
            // Within its own body, a function goes by its name.
            let func = &self.model[id];
            let named = self.make(format!("fun {}", func.name), Vec::new());
            self.funcs.insert(id, named);
            let form = self.of(&func.body, func.param_vars());
            self.funcs.insert(id, form);
        }
        self.funcs[&id]
    }

    fn expr(&mut self, expr: &Expr) -> Form {
        use ExprKind::*;
        let (expr, depth) = (expr.bare(), self.bound.len());
        let (detail, operands) = match &expr.kind {
            Let { var, value, body } => {
                let value = self.expr(value);
                self.bound.push(*var);
                (String::new(), vec![value, self.expr(body)])
            }
            Call(func, _) => (String::new(), [vec![self.func(*func)], self.operands(expr)].concat()),
            In(value, bound) => (String::new(), vec![self.expr(value), self.bound(bound)]),
            Quantified { quantifier, decls, body } => (format!("{quantifier:?}"), self.binder(decls, body)),
            Comprehension { decls, body } | Sum { decls, body } => (String::new(), self.binder(decls, body)),
            Var(var) => (format!("{:?}", self.bound.iter().rposition(|it| it == var).ok_or(var)), Vec::new()),
            Empty => (expr.ty.arity().to_string(), Vec::new()),
            Sig(_) | Field(_) | Str(_) | Literal(_) | ZeroMinus(_) => (format!("{:?}", expr.kind), Vec::new()),
            Size(op, _) => (format!("{op:?}"), self.operands(expr)),
            Compare(op, ..) => (format!("{op:?}"), self.operands(expr)),
            Temporal(op, _) => (format!("{op:?}"), self.operands(expr)),
            TemporalBinary(op, ..) => (format!("{op:?}"), self.operands(expr)),
            Unary(op, _) => (format!("{op:?}"), self.operands(expr)),
            Binary(op, ..) => (format!("{op:?}"), self.operands(expr)),
            Arithmetic(op, ..) => (format!("{op:?}"), self.operands(expr)),
            If { .. } | TotalOrder { .. } | Not(_) | And(_) | Or(_) | Implies(..) | Iff(..) | Equal(..) => {
                (String::new(), self.operands(expr))
            }
            Disjoint(_) | Iden | IntNext | IntToSet(_) | IntMin | IntMax | Count(_) | SetToInt(_) => {
                (String::new(), self.operands(expr))
            }
        };
        self.bound.truncate(depth);
        self.make(format!("{:?} {detail}", std::mem::discriminant(&expr.kind)), operands)
    }

    fn operands(&mut self, expr: &Expr) -> Vec<Form> {
        expr.children().into_iter().map(|operand| self.expr(operand)).collect()
    }

    fn binder(&mut self, decls: &[Decl], body: &Expr) -> Vec<Form> {
        let mut forms = Vec::new();
        for Decl { vars, disjoint, bound, .. } in decls {
            let bound = self.bound(bound);
            forms.push(self.make(format!("{} {disjoint}", vars.len()), vec![bound]));
            self.bound.extend(vars);
        }
        forms.push(self.expr(body));
        forms
    }

    fn bound(&mut self, bound: &Bound) -> Form {
        let shape = self.shape(&bound.shape);
        self.make(format!("{:?}", bound.multiplicity), vec![shape])
    }

    fn shape(&mut self, shape: &Shape) -> Form {
        let (operator, parts) = match shape {
            Shape::Plain(expr) => return self.expr(expr),
            Shape::Arrow(arrow) => (
                format!("{:?} -> {:?}", arrow.left_multiplicity, arrow.right_multiplicity),
                vec![self.shape(&arrow.left), self.shape(&arrow.right)],
            ),
            Shape::Seq(element) => ("seq".to_owned(), vec![self.shape(element)]),
        };
        self.make(operator, parts)
    }
}
