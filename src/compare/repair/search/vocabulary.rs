//! The names and operators that are worth trying in one exercise.

use itertools::Itertools;

use super::parts::Ends;
use crate::compare::repair::term::{Connective, Maker, Op, Term, Test};
use crate::model::*;

/// In a large model, those that the answer or the reference mentions come first.
const MAX_NAMES: usize = 32;

pub const QUANTIFIERS: [Quantifier; 5] =
    [Quantifier::All, Quantifier::Some, Quantifier::No, Quantifier::One, Quantifier::Lone];
pub const CONNECTIVES: [Connective; 4] = [Connective::And, Connective::Implies, Connective::Or, Connective::Iff];
pub const JOINING: [BinaryOp; 7] = {
    use BinaryOp::*;
    [Join, Intersection, Union, Difference, DomainRestriction, RangeRestriction, Product]
};

/// What the answer and the reference speak of.
#[derive(Clone, Copy)]
pub struct Tense {
    pub has_time: bool,
    pub has_past: bool,
}

impl Tense {
    pub fn of(model: &Model, nodes: &[&Expr]) -> Tense {
        use {TemporalBinaryOp::*, TemporalOp::*};
        let looks_back = |node: &&Expr| {
            matches!(
                node.kind,
                ExprKind::Temporal(Historically | Once | Before, _) | ExprKind::TemporalBinary(Since | Triggered, ..)
            )
        };
        Tense { has_time: model.is_mutable(), has_past: nodes.iter().any(looks_back) }
    }
}

pub struct Vocabulary {
    /// Parameters, signatures, fields, numbers and the like.
    pub names: Vec<Term>,
    pub on_a_set: Vec<Op>,
    /// Those that one may be changed to.
    pub on_two_sets: Vec<Op>,
    pub sizes: Vec<Op>,
    /// Those on any sets, and then those on numbers.
    tests: Vec<Op>,
    pub on_a_formula: Vec<Op>,
    pub on_two_formulas: Vec<Op>,
}

const TESTS_ON_SETS: usize = 4;

impl Vocabulary {
    /// `mentioned` are the answer and the reference.
    pub fn new(maker: &Maker, params: &[Term], mentioned: [&Term; 2], tense: Tense) -> Vocabulary {
        use {Comparison::*, TemporalBinaryOp::*, TemporalOp::*};
        let test = |test, is_negated| Op::Test { test, is_negated };
        let on_sets = [false, true].map(|not| [test(Test::In, not), test(Test::Compare(Equal), not)]).concat();
        let on_numbers = [Less, LessOrEqual, Greater, GreaterOrEqual].map(|it| test(Test::Compare(it), false));
        let mut vocabulary = Vocabulary {
            names: params.iter().cloned().chain(names(maker, mentioned)).collect(),
            on_a_set: [UnaryOp::Closure, UnaryOp::Transpose, UnaryOp::ReflexiveClosure].map(Op::Unary).into(),
            on_two_sets: on_two_sets(mentioned[1]),
            sizes: QUANTIFIERS[1..].iter().copied().map(Op::Size).collect(),
            tests: on_sets.into_iter().chain(on_numbers).collect(),
            on_a_formula: vec![Op::Not],
            on_two_formulas: CONNECTIVES.map(Op::Connective).into(),
        };
        if tense.has_time {
            vocabulary.on_a_set.push(Op::Unary(UnaryOp::Prime));
            vocabulary.on_a_formula.extend([Always, Eventually, After].map(Op::Temporal));
            vocabulary.on_two_formulas.extend([Until, Releases].map(Op::TemporalBinary));
        }
        if tense.has_past {
            vocabulary.on_a_formula.extend([Historically, Once, Before].map(Op::Temporal));
            vocabulary.on_two_formulas.extend([Since, Triggered].map(Op::TemporalBinary));
        }
        vocabulary
    }

    /// The tests that make sense between relations with these ends.
    pub fn tests_between(&self, left: Ends, right: Ends) -> &[Op] {
        if left.are_numbers() && right.are_numbers() {
            &self.tests
        } else if left.may_overlap(right) {
            &self.tests[..TESTS_ON_SETS]
        } else {
            &[]
        }
    }
}

/// `++` and `->` often do the work of `+` and `&` by accident, so they are tried only if the reference has them.
fn on_two_sets(reference: &Term) -> Vec<Op> {
    let used = reference.subterms().into_iter().map(|term| &term.op).collect_vec();
    let is_rare = |op: &Op| matches!(op, Op::Binary(BinaryOp::Override | BinaryOp::Product));
    let ops = JOINING.into_iter().chain([BinaryOp::Override]).map(Op::Binary);
    ops.filter(|op| !is_rare(op) || used.contains(&op)).collect()
}

fn names(maker: &Maker, mentioned: [&Term; 2]) -> Vec<Term> {
    let model = maker.model;
    let used = mentioned.into_iter().flat_map(Term::subterms).map(|term| &term.op).collect_vec();
    let is_users = |span| !model.sources.in_library(span);
    let sigs = model.sig_ids().filter(|&sig| !sig.is_builtin() && !model[sig].is_meta && is_users(model[sig].span));
    let fields = model.field_ids().filter(|&field| is_users(model[field].span));
    // Such as `first` and `next` of an order.
    let is_constant = |func: &Func| func.params.is_empty() && func.result.is_some() && !func.is_private;
    let constants = model.func_ids().filter(|&func| is_constant(&model[func]) && !is_users(model[func].span));

    let mut ops = sigs.map(Op::Sig).chain(fields.map(Op::Field)).chain(constants.map(Op::Call)).collect_vec();
    ops.sort_by_key(|op| !used.contains(&op));
    ops.truncate(MAX_NAMES);
    ops.push(Op::Iden);
    let written = used.iter().filter_map(|op| if let Op::Number(number) = op { Some(*number) } else { None });
    let near = written.flat_map(|number| [number, number - 1, number + 1, 0, 1]);
    ops.extend(near.unique().take(MAX_NAMES).map(Op::Number));
    ops.into_iter().filter_map(|op| maker.make(op, &[])).collect()
}
