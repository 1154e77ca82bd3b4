//! `int-set-operator`: `+` and `-` are union and difference, also on numbers.
//!
//! Both operands must be single integers by their declarations. Even then a union is left alone where a
//! set makes sense, as in `x in 1 + 2`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::{
    BinaryOp, Bound, Decl, Expr, ExprKind, FieldBody, Model, Multiplicity, Shape, SigId, UnaryOp, VarId,
};
use crate::source::{Code, Diagnostic, Span};

/// What the place of an expression asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    /// One integer, to compare or to pass on.
    Number,
    /// The sum of its members.
    Sum,
    Set,
    /// It is an operand of an operator that has been reported.
    Reported,
}

/// One bit for each column that holds at most one atom once the other columns are fixed.
type Lone = u64;

struct Reader<'a> {
    model: &'a Model,
    vars: FxHashMap<VarId, Lone>,
    wanted: FxHashMap<usize, Wanted>,
}

/// `nodes` has each expression before its operands.
pub fn set_operators(model: &Model, bitwidth: u32, nodes: &[&Expr]) -> Vec<Diagnostic> {
    let vars = model.sigs.iter().map(|sig| (sig.this, 1)).collect();
    let mut reader = Reader { model, vars, wanted: FxHashMap::default() };
    for field in &model.fields {
        if let FieldBody::Declared(bound) = &field.body {
            bound.shape.for_each_expr(&mut |part| reader.want(part, Wanted::Set));
        }
    }
    let mut found = Vec::new();
    for &node in nodes.iter().filter(|node| !model.sources.in_library(node.span)) {
        let wanted = reader.wanted.get(&node.identity()).copied();
        reader.read(node, wanted);
        match &node.kind {
            ExprKind::Binary(op, left, right)
                if reader.is_mistake(node, wanted) || wanted == Some(Wanted::Reported) =>
            {
                reader.want(left, Wanted::Reported);
                reader.want(right, Wanted::Reported);
                if wanted != Some(Wanted::Reported) {
                    let operands = [left, right].map(|operand| model.sources.excerpt(operand.span));
                    found.push(warning(model, node, *op, operands, wanted));
                }
            }
            // Alloy reads `0 - 8` as the least integer, if that is -8.
            ExprKind::ZeroMinus(number) if 2 * i128::from(*number) != 1 << bitwidth => {
                found.push(warning(model, node, BinaryOp::Difference, ["0".into(), number.to_string()], wanted));
            }
            _ => {}
        }
    }
    found.into_iter().unique_by(|diagnostic| diagnostic.span).collect()
}

fn warning(model: &Model, node: &Expr, op: BinaryOp, [left, right]: [String; 2], wanted: Option<Wanted>) -> Diagnostic {
    let (meaning, function) = match op {
        BinaryOp::Union if wanted == Some(Wanted::Sum) => {
            ("a set, which is added up here: that gives the sum, unless both numbers are equal and count once", "plus")
        }
        BinaryOp::Union => ("the set of both numbers, not their sum", "plus"),
        _ => ("a difference of sets, not a subtraction", "minus"),
    };
    Diagnostic::warning(Code::IntSetOperator, format!("`{}` is {meaning}", model.sources.excerpt(node.span)))
        .at(node.span)
        .hint(format!("for arithmetic, write `{function}[{left}, {right}]`"))
}

impl Reader<'_> {
    fn want(&mut self, expr: &Expr, wanted: Wanted) {
        self.wanted.insert(expr.identity(), wanted);
    }

    fn declare(&mut self, decls: &[Decl]) {
        for decl in decls {
            self.vars.extend(decl.vars.iter().map(|&var| (var, of_bound(&decl.bound))));
            decl.bound.shape.for_each_expr(&mut |part| self.want(part, Wanted::Set));
        }
    }

    /// Notes the variables that the node binds, and what it asks of its operands.
    fn read(&mut self, node: &Expr, wanted: Option<Wanted>) {
        let model = self.model;
        let as_declared = |bound: &Bound| if of_bound(bound) == 1 { Wanted::Number } else { Wanted::Set };
        match &node.kind {
            ExprKind::Quantified { decls, .. }
            | ExprKind::Comprehension { decls, .. }
            | ExprKind::Sum { decls, .. } => self.declare(decls),
            ExprKind::Let { var, value, body } => {
                self.vars.insert(*var, if self.is_number(value) { 1 } else { self.lone(value) });
                if let Some(wanted) = wanted {
                    self.want(body, wanted);
                }
            }
            ExprKind::Call(func, arguments) => {
                let func = &model[*func];
                self.declare(&func.params);
                let bounds = func.params.iter().flat_map(|decl| decl.vars.iter().map(|_| &decl.bound));
                for (argument, (bound, var)) in arguments.iter().zip(bounds.zip(func.param_vars())) {
                    let is_summed = as_declared(bound) == Wanted::Number && is_summed(model, &func.body, var);
                    self.want(argument, if is_summed { Wanted::Sum } else { as_declared(bound) });
                }
                if let Some(result) = &func.result {
                    self.want(&func.body, as_declared(result));
                }
            }
            ExprKind::If { then, otherwise, .. } => {
                if let Some(wanted) = wanted {
                    self.want(then, wanted);
                    self.want(otherwise, wanted);
                }
            }
            ExprKind::SetToInt(set) if is_summed_openly(model, set) => self.want(set, Wanted::Set),
            ExprKind::SetToInt(set) => self.want(set, Wanted::Sum),
            ExprKind::Equal(a, b) => {
                for (side, other) in [(a, b), (b, a)] {
                    if self.is_single(other) {
                        self.want(side, Wanted::Number);
                    } else if !self.is_number(other) {
                        self.want(side, Wanted::Set);
                    }
                }
            }
            ExprKind::Binary(BinaryOp::Product | BinaryOp::Join, ..) => {}
            ExprKind::In(..)
            | ExprKind::Count(_)
            | ExprKind::Size(..)
            | ExprKind::Disjoint(_)
            | ExprKind::Binary(..) => {
                for operand in node.children() {
                    self.want(operand, Wanted::Set);
                }
            }
            _ => {}
        }
    }

    fn is_mistake(&self, node: &Expr, wanted: Option<Wanted>) -> bool {
        let Some((op, left, right)) = sum_or_difference(node).filter(|_| self.is_number(node)) else { return false };
        let is_computed =
            |side: &Expr| matches!(&side.kind, ExprKind::IntToSet(n) if matches!(n.kind, ExprKind::Count(_)));
        let is_literal =
            |side: &Expr| matches!(&side.kind, ExprKind::IntToSet(n) if matches!(n.kind, ExprKind::Literal(_)));
        match wanted {
            Some(Wanted::Number | Wanted::Sum) => true,
            _ if op == BinaryOp::Difference => self.is_single(left),
            Some(_) => false,
            None => {
                is_computed(left) || is_computed(right) || self.is_single(left) && is_literal(left) != is_literal(right)
            }
        }
    }

    /// A single integer, or a chain of `+` and `-` on such.
    fn is_number(&self, expr: &Expr) -> bool {
        sum_or_difference(expr).map_or_else(|| self.is_single(expr), |(_, a, b)| self.is_number(b) && self.is_number(a))
    }

    fn is_single(&self, expr: &Expr) -> bool {
        let is_int = |product: &[SigId]| matches!(product, [SigId::INT | SigId::SEQ_INT]);
        expr.ty.products().iter().any(|product| is_int(product)) && self.lone(expr) == 1
    }

    fn lone(&self, expr: &Expr) -> Lone {
        let model = self.model;
        match &expr.kind {
            ExprKind::IntToSet(_) | ExprKind::ZeroMinus(_) | ExprKind::Str(_) => 1,
            ExprKind::Var(var) => self.vars.get(var).copied().unwrap_or(0),
            ExprKind::Sig(sig) => model[*sig].multiplicity.is_at_most_one().into(),
            ExprKind::Field(field) => match &model[*field].body {
                FieldBody::Declared(bound) => of_bound(bound) << 1,
                FieldBody::Defined(_) => 0,
            },
            ExprKind::Call(func, _) => match &model[*func] {
                func if model.sources.in_library(func.span) && ["next", "prev"].contains(&func.name.as_str()) => 0b11,
                func => func.result.as_ref().map_or(0, of_bound),
            },
            ExprKind::Unary(UnaryOp::Prime, inner) => self.lone(inner),
            ExprKind::If { then, otherwise, .. } => self.lone(then) & self.lone(otherwise),
            ExprKind::Binary(BinaryOp::Join, a, b) => match (self.lone(a), self.lone(b), a.ty.arity(), b.ty.arity()) {
                (1, lone, 1, _) => lone >> 1,
                (lone, 1, arity, 1) => lone & !Lone::MAX.unbounded_shl(arity as u32 - 1),
                _ => 0,
            },
            _ => 0,
        }
    }
}

/// Whether the body adds up the members of a parameter, as `mul` and `plus` do.
fn is_summed(model: &Model, body: &Expr, param: VarId) -> bool {
    let is_param = |set: &Expr| matches!(set.kind, ExprKind::Var(var) if var == param);
    model.nodes([body]).iter().any(|node| matches!(&node.kind, ExprKind::SetToInt(set) if is_param(set)))
}

/// Whether it stands in `sum[…]`, which asks for a set. The typed model has no trace of the keyword.
fn is_summed_openly(model: &Model, set: &Expr) -> bool {
    let before = model.sources.text(Span { start: 0, end: set.span.start, ..set.span });
    let keyword = before.trim_end_matches(|c: char| c.is_whitespace() || "[(".contains(c)).strip_suffix("sum");
    keyword.is_some_and(|rest| !rest.ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}

fn sum_or_difference(expr: &Expr) -> Option<(BinaryOp, &Expr, &Expr)> {
    match &expr.kind {
        ExprKind::Binary(op @ (BinaryOp::Union | BinaryOp::Difference), left, right) => Some((*op, left, right)),
        _ => None,
    }
}

fn of_bound(bound: &Bound) -> Lone {
    of_shape(&bound.shape, bound.multiplicity)
}

fn of_shape(shape: &Shape, multiplicity: Multiplicity) -> Lone {
    match shape {
        Shape::Plain(_) => (shape.arity() == 1 && multiplicity.is_at_most_one()).into(),
        Shape::Arrow(arrow) => {
            let right = of_shape(&arrow.right, arrow.right_multiplicity).unbounded_shl(arrow.left.arity() as u32);
            of_shape(&arrow.left, arrow.left_multiplicity) | right
        }
        Shape::Seq(element) => of_shape(element, Multiplicity::Lone) << 1,
    }
}
