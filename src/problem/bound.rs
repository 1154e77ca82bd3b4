//! What the right side of `:` or `in` says: a range, and multiplicities within it.

use super::build::Builder;
use super::{Columns, Halt, Op, Term};
use crate::model::{Bound, Multiplicity, Shape, SigId};

/// With fewer factors that the solver chooses, a product is small enough to list.
const MIN_JOINED_FACTORS: usize = 3;

/// A [`Shape`] whose relations are terms.
pub struct Frame {
    /// The product of all its relations.
    pub range: Term,
    arrow: Option<Box<[Side; 2]>>,
    is_seq: bool,
    /// Whether some of its tuples may be exempt from what an arrow around it says of each.
    exempts: bool,
}

/// The left or the right side of an arrow, with the multiplicity that is written beside it.
struct Side {
    frame: Frame,
    multiplicity: Multiplicity,
}

/// The end of a relation's tuples at which its keys stand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Left,
    Right,
}

/// A column that is `lone`.
struct LoneColumn {
    index: usize,
    is_wide: bool,
}

/// What is said of the image of a tuple, given the tuple and the image.
type Law<'a, 'b> = &'b mut dyn FnMut(&mut Builder<'a>, Term, Term) -> Result<Term, Halt>;

impl<'a> Builder<'a> {
    pub(super) fn frame(&mut self, shape: &Shape) -> Result<Frame, Halt> {
        let plain = |range: Term| Frame { range, arrow: None, is_seq: false, exempts: false };
        let (left, right) = match shape {
            Shape::Plain(expr) => return Ok(plain(self.lower(expr)?)),
            Shape::Arrow(arrow) => {
                let left = Side { frame: self.frame(&arrow.left)?, multiplicity: arrow.left_multiplicity };
                let right = Side { frame: self.frame(&arrow.right)?, multiplicity: arrow.right_multiplicity };
                (left, right)
            }
            // `seq A` is `seq/Int -> lone A`, without gaps.
            Shape::Seq(element) => {
                let left = Side { frame: plain(self.sig(SigId::SEQ_INT)?), multiplicity: Multiplicity::Set };
                let right = Side { frame: self.frame(element)?, multiplicity: Multiplicity::Lone };
                (left, right)
            }
        };
        Ok(Frame {
            range: self.terms.make(Op::Product, &[left.frame.range, right.frame.range]),
            arrow: Some(Box::new([left, right])),
            is_seq: matches!(shape, Shape::Seq(_)),
            exempts: shape.can_refuse_a_tuple(),
        })
    }

    /// Columns that are `lone` in every value of the bound. If one of them may hold any integer it
    /// is the only one given, so that it can become a bit-vector.
    pub(super) fn lone_columns(&self, frame: &Frame, multiplicity: Multiplicity) -> Columns {
        let mut found = Vec::new();
        self.find_lone_columns(frame, multiplicity, 0, &mut found);
        if let Some(wide) = found.iter().rfind(|column| column.is_wide) {
            return Columns::only(wide.index);
        }
        found.iter().fold(Columns::NONE, |all, column| all.union(Columns::only(column.index)))
    }

    /// `index` is that of the frame's first column in the whole bound.
    fn find_lone_columns(&self, frame: &Frame, multiplicity: Multiplicity, index: usize, found: &mut Vec<LoneColumn>) {
        let range = &self.terms[frame.range];
        if let Some([left, right]) = frame.arrow.as_deref() {
            // The encoder asserts `lone` of every tuple, which is too much where the other side exempts some.
            if !right.frame.exempts {
                self.find_lone_columns(&left.frame, left.multiplicity, index, found);
            }
            if !left.frame.exempts {
                let right_index = index + self.terms[left.frame.range].arity;
                self.find_lone_columns(&right.frame, right.multiplicity, right_index, found);
            }
        } else if range.arity == 1 && multiplicity.is_at_most_one() {
            found.push(LoneColumn { index, is_wide: range.is_wide });
        }
    }

    /// `value in bound`
    pub(super) fn membership(&mut self, value: Term, bound: &Bound) -> Result<Term, Halt> {
        let frame = self.frame(&bound.shape)?;
        let within = match self.subset_by_joins(value, frame.range) {
            Some(by_joins) => by_joins,
            None => self.terms.make(Op::Subset, &[value, frame.range]),
        };
        let counted = self.multiplicities(value, &frame, bound.multiplicity)?;
        let test = self.terms.and([within, counted]);
        Ok(self.guarded(test, &[value, frame.range]))
    }

    /// `a -> b -> c in r` as `no a or no b or c in b.(a.r)`, which is the same where `a` and `b` hold at most one
    /// atom. The product has a row for each combination of atoms, while each join is shared by all that start alike.
    fn subset_by_joins(&mut self, product: Term, relation: Term) -> Option<Term> {
        let tuning = self.input.tuning;
        let terms = &mut self.terms;
        let factors = terms.factors(product);
        let (&last, leading) = factors.split_last()?;
        let are_single = leading.iter().all(|&factor| terms[factor].arity == 1 && terms[factor].lone.has(0));
        let is_listed = !terms[relation].is_wide && terms[relation].op != Op::Product;
        let chosen = factors.iter().filter(|&&factor| !matches!(terms[factor].op, Op::Var { .. })).count();
        if !tuning.joins || leading.is_empty() || !are_single || !is_listed || !tuning.pays(chosen, MIN_JOINED_FACTORS)
        {
            return None;
        }
        let mut cases = Vec::new();
        let mut image = relation;
        for &factor in leading {
            cases.push(terms.no(factor));
            image = terms.join(factor, image);
        }
        cases.push(terms.make(Op::Subset, &[last, image]));
        Some(terms.or(cases))
    }

    /// What the bound says of a value that lies within its range.
    pub(super) fn multiplicities(&mut self, value: Term, frame: &Frame, whole: Multiplicity) -> Result<Term, Halt> {
        let mut laws = vec![self.sized(value, whole)];
        if let Some([left, right]) = frame.arrow.as_deref() {
            for (keys, images, end) in [(left, right, End::Left), (right, left, End::Right)] {
                let says_something = images.multiplicity != Multiplicity::Set || images.frame.arrow.is_some();
                if says_something {
                    laws.push(self.images_meet(value, &keys.frame, images, end)?);
                }
            }
        }
        if frame.is_seq {
            laws.push(self.has_no_gaps(value));
        }
        Ok(self.terms.and(laws))
    }

    /// One direction of an arrow: the image under `value` of each of the keys is as the other side says.
    fn images_meet(&mut self, value: Term, keys: &Frame, images: &Side, end: End) -> Result<Term, Halt> {
        self.for_each_image(keys.range, value, end, &mut |this, key, image| {
            let law = this.multiplicities(image, &images.frame, images.multiplicity)?;
            if !keys.exempts {
                return Ok(law);
            }
            let applies = this.multiplicities(key, keys, Multiplicity::Set)?;
            Ok(this.terms.implies(applies, law))
        })
    }

    pub(super) fn sized(&mut self, value: Term, multiplicity: Multiplicity) -> Term {
        let mut tests = Vec::new();
        if multiplicity.is_at_least_one() {
            tests.push(self.terms.make(Op::Some, &[value]));
        }
        if multiplicity.is_at_most_one() {
            tests.push(self.terms.make(Op::AtMost(1), &[value]));
        }
        self.terms.and(tests)
    }

    pub(super) fn disjoint(&mut self, a: Term, b: Term) -> Term {
        let common = self.terms.make(Op::Intersection, &[a, b]);
        self.terms.no(common)
    }

    /// Each relation is disjoint from the union of those before it.
    pub(super) fn all_disjoint(&mut self, relations: &[Term]) -> Term {
        let Some((&first, rest)) = relations.split_first() else { return Term::TRUE };
        let mut earlier = first;
        let mut laws = Vec::new();
        for &relation in rest {
            laws.push(self.disjoint(earlier, relation));
            earlier = self.terms.intern(Op::Union, &[earlier, relation]);
        }
        self.terms.and(laws)
    }

    /// For each tuple of `keys`, the law holds of the rest of the tuples of `value` that have it at that end.
    fn for_each_image(&mut self, keys: Term, value: Term, end: End, law: Law<'a, '_>) -> Result<Term, Halt> {
        // A variable ranges over atoms, so a key is bound one column at a time.
        let atoms = self.outer_column(keys, end);
        self.for_each_atom(atoms, |this, atom| {
            let image = this.image_of(atom, value, end);
            let is_last_column = atoms == keys;
            if is_last_column {
                return law(this, atom, image);
            }
            let other_columns = this.image_of(atom, keys, end);
            this.for_each_image(other_columns, image, end, &mut |this, others, image| {
                let parts = if end == End::Left { [atom, others] } else { [others, atom] };
                let key = this.terms.make(Op::Product, &parts);
                law(this, key, image)
            })
        })
    }

    /// Joins the set to that end of the relation.
    fn image_of(&mut self, set: Term, relation: Term, end: End) -> Term {
        match end {
            End::Left => self.terms.join(set, relation),
            End::Right => self.terms.join(relation, set),
        }
    }

    /// The column at that end.
    fn outer_column(&mut self, mut relation: Term, end: End) -> Term {
        let any = self.terms.make(Op::AnyAtom, &[]);
        let other_end = if end == End::Left { End::Right } else { End::Left };
        while self.terms[relation].arity > 1 {
            relation = self.image_of(any, relation, other_end);
        }
        relation
    }

    /// Every index but 0 follows another.
    fn has_no_gaps(&mut self, sequence: Term) -> Term {
        let indices = self.outer_column(sequence, End::Left);
        let terms = &mut self.terms;
        let next = terms.make(Op::IntNext, &[]);
        let zero = terms.make(Op::Literal(0), &[]);
        let following = terms.join(indices, next);
        let start = terms.make(Op::IntToSet, &[zero]);
        let allowed = terms.union([start, following]);
        terms.make(Op::Subset, &[indices, allowed])
    }
}
