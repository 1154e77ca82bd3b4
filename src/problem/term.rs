//! Terms: formulas, relations and machine integers in one graph, with equal terms stored once.
//!
//! A variable is known by its level, the number of binders around its own.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::infer::{is_wide, shape, timing};
use crate::model::{ArithmeticOp, VarId};
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(u32);

impl Term {
    pub const TRUE: Term = Term(0);
    pub const FALSE: Term = Term(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RelationId(pub u32);

/// The `lone` columns of a relation: once the other columns are fixed, each has at most one atom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Columns(u64);

impl Columns {
    pub const NONE: Columns = Columns(0);

    pub fn only(column: usize) -> Columns {
        Columns(1).shifted(column)
    }

    pub fn first(count: usize) -> Columns {
        Columns(Columns::only(count).0.wrapping_sub(1))
    }

    pub fn has(self, column: usize) -> bool {
        self.0 & Columns::only(column).0 != 0
    }

    pub fn shifted(self, columns: usize) -> Columns {
        Columns(self.0.unbounded_shl(columns as u32))
    }

    pub fn union(self, other: Columns) -> Columns {
        Columns(self.0 | other.0)
    }

    pub(super) fn common(self, other: Columns) -> Columns {
        Columns(self.0 & other.0)
    }

    pub(super) fn without_first(self) -> Columns {
        Columns(self.0 >> 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    pub level: u8,
    /// The variable in the model, if there is one.
    pub var: Option<VarId>,
    /// Whether it ranges over atoms. If not, it ranges over the subrelations with these `lone` columns.
    pub is_atom: bool,
    pub lone: Columns,
}

/// Where a formula stands in a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    /// Only conjunctions and witnesses lead here, so every instance satisfies it in the first state.
    Required,
    /// Disjunctions do too.
    Optional,
    /// Under a universal quantifier or a temporal operator.
    Repeated,
}

/// The operands are given in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    // Formulas.
    And,
    Not,
    Some,
    AtMost(u32),
    Subset,
    Equal,
    Less,
    /// Equality of machine integers.
    Same,
    /// `[range, body]`
    Exists(Binder),
    /// An `Exists` in positive position, whose value the solver chooses.
    Witness {
        binder: Binder,
        standing: Standing,
    },
    Until,
    Since,
    After,
    Before,
    /// `[test, operands…]`: a test whose truth depends on its polarity if an operand overflows.
    Guarded,
    /// Whether some arithmetic in the operand overflows.
    Overflows,
    Selector(u32),

    // Relations.
    Var {
        level: u8,
        arity: u32,
        lone: Columns,
    },
    /// Read `offset` states after the present one.
    Relation {
        id: RelationId,
        arity: u32,
        lone: Columns,
        is_var: bool,
        offset: u32,
    },
    Empty(u32),
    Ints,
    /// Every atom, in use or not.
    AnyAtom,
    /// `[atoms]`: `univ` in a model whose atoms never come or go, so that it covers every relation.
    FixedUniv,
    /// `[set]`
    Iden,
    IntNext,
    IntLess,
    Transpose,
    Closure,
    Union,
    Difference,
    Intersection,
    Override,
    Join,
    Product,
    /// `[relation, set]`: the tuples whose first atom is in the set.
    Domain,
    /// `[relation, set]`: the tuples whose last atom is in the set.
    Range,
    /// `[range, inner]`: each atom in front of the tuples of a relation, or alone where a formula holds.
    Collect(u8),
    IntToSet,
    /// `[condition, then, otherwise]`, on relations or on machine integers.
    Choose,

    // Machine integers.
    Literal(i64),
    Count,
    SetToInt,
    Arithmetic(ArithmeticOp),
    /// `[range, body]`
    Sum(u8),
}

impl Op {
    /// The level that it binds in its second operand.
    pub fn bound_level(self) -> Option<u8> {
        match self {
            Op::Exists(binder) | Op::Witness { binder, .. } => Some(binder.level),
            Op::Collect(level) | Op::Sum(level) => Some(level),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Formula,
    Int,
    Relation,
}

pub type Operands = SmallVec<[Term; 3]>;

/// How a term depends on time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Timing {
    /// It reads a mutable relation, at most this many states ahead.
    pub lookahead: Option<u32>,
    /// It may follow the trace around its loop.
    pub future: bool,
    /// How deeply past operators nest: after this many laps of the loop its value repeats.
    pub laps: u32,
}

impl Timing {
    /// It depends on nothing but the present state and a fixed number after it.
    pub fn is_local(self) -> bool {
        !self.future && self.laps == 0
    }

    pub fn is_static(self) -> bool {
        self == Timing::default()
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    pub operands: Operands,
    pub sort: Sort,
    /// 0 unless it is a relation.
    pub arity: usize,
    pub lone: Columns,
    /// The levels of its free variables.
    pub free: u128,
    pub timing: Timing,
    /// It may hold every integer, so it is better tested than listed.
    pub is_wide: bool,
    pub has_arithmetic: bool,
    pub has_quantifier: bool,
    /// It is likely to be asked for more than once under the same bindings.
    pub is_shared: bool,
    pub height: u32,
    /// The user's expression that first gave rise to it.
    pub span: Span,
    /// It is an operand of some term.
    is_used: bool,
}

pub struct Terms {
    nodes: Vec<Node>,
    known: FxHashMap<(Op, Operands), Term>,
    pub(super) primed: FxHashMap<Term, Term>,
    /// For each field of a key, the constant that also gives the values of atoms that are not in use.
    pub(super) key_tables: FxHashMap<Term, Term>,
    /// The span that new terms get.
    pub(super) here: Span,
}

impl std::ops::Index<Term> for Terms {
    type Output = Node;

    fn index(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }
}

impl Terms {
    pub(super) fn new(here: Span) -> Terms {
        let mut terms = Terms {
            nodes: Vec::new(),
            known: FxHashMap::default(),
            primed: FxHashMap::default(),
            key_tables: FxHashMap::default(),
            here,
        };
        terms.intern(Op::And, &[]);
        terms.intern(Op::Not, &[Term::TRUE]);
        terms
    }

    pub(super) fn count(&self) -> usize {
        self.nodes.len()
    }

    /// The term exactly as given; [`Terms::make`] simplifies it first.
    pub(super) fn intern(&mut self, op: Op, operands: &[Term]) -> Term {
        let key = (op, Operands::from_slice(operands));
        if let Some(&term) = self.known.get(&key) {
            return term;
        }
        let node = self.describe(op, operands);
        let bound = op.bound_level().map_or(0, |level| 1 << level);
        let asks_repeatedly = matches!(op, Op::Until | Op::Since | Op::Product | Op::Overflows) || node.is_wide;
        for operand in operands {
            let operand = &mut self.nodes[operand.0 as usize];
            // An operand that ignores a variable, or the state, comes out the same for each value of it.
            let depends_on_less = operand.free != node.free | bound || operand.timing != node.timing;
            operand.is_shared |= operand.is_used || asks_repeatedly || depends_on_less;
            operand.is_used = true;
        }
        let term = Term(self.nodes.len() as u32);
        self.nodes.push(node);
        self.known.insert(key, term);
        term
    }

    fn describe(&self, op: Op, operands: &[Term]) -> Node {
        let nodes: SmallVec<[&Node; 3]> = operands.iter().map(|&operand| &self[operand]).collect();
        let (sort, arity, lone) = shape(op, &nodes);
        let free = match (op, op.bound_level()) {
            (Op::Var { level, .. }, _) => 1 << level,
            (_, Some(level)) => nodes[0].free | (nodes[1].free & !(1 << level)),
            _ => nodes.iter().fold(0, |free, node| free | node.free),
        };
        let computes = matches!(op, Op::Literal(_) | Op::Count | Op::SetToInt | Op::Arithmetic(_) | Op::Sum(_));
        Node {
            op,
            operands: Operands::from_slice(operands),
            sort,
            arity,
            lone,
            free,
            timing: timing(op, &nodes),
            is_wide: sort == Sort::Relation && is_wide(op, &nodes),
            has_arithmetic: computes || nodes.iter().any(|node| node.has_arithmetic),
            has_quantifier: matches!(op, Op::Exists(_)) || nodes.iter().any(|node| node.has_quantifier),
            is_shared: false,
            height: nodes.iter().map(|node| node.height + 1).max().unwrap_or(0),
            span: self.here,
            is_used: false,
        }
    }

    /// Whether a term has a part that is sought.
    pub fn containing<F: Fn(Term) -> bool>(&self, is_sought: F) -> impl Fn(Term) -> bool + use<F> {
        let mut contains = Vec::with_capacity(self.nodes.len());
        // A term comes after its operands.
        for (index, node) in (0..).zip(&self.nodes) {
            let is_in_operand = node.operands.iter().any(|operand| contains[operand.0 as usize]);
            contains.push(is_in_operand || is_sought(Term(index)));
        }
        move |term| contains[term.0 as usize]
    }

    /// Whether it is the successor or the predecessor relation on integers, as a step of 1 or -1.
    pub fn as_step(&self, term: Term) -> Option<i64> {
        match self[term].op {
            Op::IntNext => Some(1),
            Op::Transpose if self[self[term].operands[0]].op == Op::IntNext => Some(-1),
            _ => None,
        }
    }
}
