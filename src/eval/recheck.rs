//! Confirms that an instance is one: that it meets every declaration, scope and fact, and the goal.

use super::evaluator::{Evaluator, Failure, Value};
use super::{Env, hierarchy};
use crate::budget::{Budget, Stop};
use crate::instance::Instance;
use crate::model::{
    BinaryOp, Bound, Command, CommandKind, Decl, Expr, ExprKind, FieldBody, FieldId, Model, Multiplicity, Quantifier,
    Shape, SigId, SigKind, TemporalOp, Type,
};
use crate::problem::Scopes;
use crate::source::Span;

/// Why an instance was not confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    /// It breaks the constraint at `span`; `what` is a clause that says how.
    Violated {
        span: Span,
        what: String,
    },
    /// The evaluator could not tell; holds a clause that says why.
    Undecided(String),
    Stopped(Stop),
}

pub(super) fn require(holds: bool, span: Span, what: impl FnOnce() -> String) -> Result<(), Rejection> {
    if holds { Ok(()) } else { Err(Rejection::Violated { span, what: what() }) }
}

/// Checks that `instance` is an instance of a `run`, or a counterexample to a `check`, at these scopes.
pub fn recheck(
    model: &Model,
    command: &Command,
    scopes: &Scopes,
    instance: &Instance,
    no_overflow: bool,
    budget: &Budget,
) -> Result<(), Rejection> {
    hierarchy::check(model, scopes, instance, command.span)?;
    let mut evaluator = Evaluator::new(model, instance, no_overflow, budget);
    let mut undecided = None;
    for (formula, what) in obligations(model, command) {
        match evaluator.value(&formula, &Env::default(), 0) {
            Ok(value) => require(value == Value::Formula(true), formula.span, || what.into())?,
            Err(Failure::Stopped(stop)) => return Err(Rejection::Stopped(stop)),
            Err(Failure::Undecided { span, why }) => {
                undecided.get_or_insert_with(|| format!("`{}` {why}", model.sources.excerpt(span)));
            }
        }
    }
    undecided.map_or(Ok(()), |why| Err(Rejection::Undecided(why)))
}

/// The closed formulas that must hold in the first state, each with what to say if it does not.
pub fn obligations(model: &Model, command: &Command) -> Vec<(Expr, &'static str)> {
    let mut all = Vec::new();
    let mut always = |formula: Expr, what| {
        all.push((Expr::formula(ExprKind::Temporal(TemporalOp::Always, formula.clone()), formula.span), what));
    };
    for id in model.field_ids() {
        field_rules(model, id).into_iter().for_each(|rule| always(rule, "a field breaks its declaration"));
    }
    for id in model.sig_ids() {
        let (sig, write) = (&model[id], Writer { model, span: model[id].span });
        if let SigKind::Union(parents) = &sig.kind {
            for &parent in parents {
                always(write.subset(write.sig(parent), write.sig(id)), "a union lacks an atom of one of its parts");
            }
        }
        for group in &sig.disjoint_fields {
            let fields = group.iter().map(|&field| write.field(field)).collect();
            always(write.formula(ExprKind::Disjoint(fields)), "fields declared `disj` share a tuple");
        }
        for part in sig.fact.iter().flat_map(conjuncts) {
            always(Writer { model, span: part.span }.for_each_this(id, part), "a signature's fact is false");
        }
    }
    all.extend(model.facts.iter().flat_map(|fact| conjuncts(&fact.body)).map(|part| (part, "a fact is false")));
    match command.kind {
        CommandKind::Run => all.extend(conjuncts(&command.formula).into_iter().map(|part| (part, "the goal is false"))),
        CommandKind::Check => all.push((command.formula.negated(), "the assertion holds")),
    }
    all
}

/// The members of a block or a chain of `and`, however nested.
pub fn conjuncts(formula: &Expr) -> Vec<Expr> {
    match &formula.kind {
        ExprKind::And(parts) => parts.iter().flat_map(conjuncts).collect(),
        _ => vec![formula.clone()],
    }
}

/// What a field's declaration says of one state.
fn field_rules(model: &Model, id: FieldId) -> Vec<Expr> {
    let (field, write) = (&model[id], Writer { model, span: model[id].span });
    let (arity, owner) = (field.ty.arity(), write.sig(field.owner));
    let this = write.relation(ExprKind::Var(model[field.owner].this), 1);
    let value = write.binary(BinaryOp::Join, &this, write.field(id), arity - 1);
    let of_each = match &field.body {
        FieldBody::Declared(bound) => ExprKind::In(value.clone(), bound.clone()),
        FieldBody::Defined(definition) => ExprKind::Equal(value.clone(), definition.clone()),
    };
    let owned = write.binary(BinaryOp::DomainRestriction, &owner, write.field(id), arity);
    let mut rules =
        vec![write.subset(write.field(id), owned), write.for_each_this(field.owner, write.formula(of_each))];
    if field.disjoint_values {
        let others = write.binary(BinaryOp::Difference, &owner, this, 1);
        let theirs = write.binary(BinaryOp::Join, &others, write.field(id), arity - 1);
        rules.push(write.for_each_this(field.owner, write.formula(ExprKind::Disjoint(vec![value, theirs]))));
    }
    rules
}

/// Spells out declarations as formulas. Their types hold arities only, which is all that evaluation reads.
struct Writer<'a> {
    model: &'a Model,
    span: Span,
}

impl Writer<'_> {
    fn formula(&self, kind: ExprKind) -> Expr {
        Expr::formula(kind, self.span)
    }

    fn relation(&self, kind: ExprKind, arity: usize) -> Expr {
        Expr::new(kind, Type::Relation { arity, products: Vec::new() }, self.span)
    }

    fn sig(&self, sig: SigId) -> Expr {
        self.relation(ExprKind::Sig(sig), 1)
    }

    fn field(&self, field: FieldId) -> Expr {
        self.relation(ExprKind::Field(field), self.model[field].ty.arity())
    }

    fn binary(&self, op: BinaryOp, left: &Expr, right: Expr, arity: usize) -> Expr {
        self.relation(ExprKind::Binary(op, left.clone(), right), arity)
    }

    fn subset(&self, left: Expr, right: Expr) -> Expr {
        self.formula(ExprKind::In(left, Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(right) }))
    }

    /// In a `one sig`, `this` stands for the signature, which may be another atom in the next state.
    fn for_each_this(&self, sig: SigId, body: Expr) -> Expr {
        if self.model[sig].multiplicity == Multiplicity::One {
            return self.formula(ExprKind::Let { var: self.model[sig].this, value: self.sig(sig), body });
        }
        let bound = Bound { multiplicity: Multiplicity::One, shape: Shape::Plain(self.sig(sig)) };
        let decls = vec![Decl { vars: vec![self.model[sig].this], disjoint: false, bound, span: self.span }];
        self.formula(ExprKind::Quantified { quantifier: Quantifier::All, decls, body })
    }
}
