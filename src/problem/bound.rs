//! What the right side of `:` or `in` says: a range, and multiplicities within it.

use super::build::Builder;
use super::{Columns, Halt, Op, Term};
use crate::model::{Bound, Multiplicity, Shape, SigId};

/// A [`Shape`] whose relations are terms.
pub struct Frame {
    /// The product of all its relations.
    pub range: Term,
    arrow: Option<Box<[(Frame, Multiplicity); 2]>>,
    is_seq: bool,
    /// Whether some of its tuples may be exempt from what an arrow around it says of each.
    exempts: bool,
}

/// What is said of the image of a tuple, given the tuple and the image.
type Law<'a, 'b> = &'b mut dyn FnMut(&mut Builder<'a>, Term, Term) -> Result<Term, Halt>;

impl<'a> Builder<'a> {
    pub(super) fn frame(&mut self, shape: &Shape) -> Result<Frame, Halt> {
        let plain = |range: Term| Frame { range, arrow: None, is_seq: false, exempts: false };
        let sides = match shape {
            Shape::Plain(expr) => return self.lower(expr).map(plain),
            Shape::Arrow(arrow) => [
                (self.frame(&arrow.left)?, arrow.left_multiplicity),
                (self.frame(&arrow.right)?, arrow.right_multiplicity),
            ],
            Shape::Seq(element) => {
                [(plain(self.sig(SigId::SEQ_INT)?), Multiplicity::Set), (self.frame(element)?, Multiplicity::Lone)]
            }
        };
        let range = self.terms.make(Op::Product, &[sides[0].0.range, sides[1].0.range]);
        let (is_seq, exempts) = (matches!(shape, Shape::Seq(_)), shape.can_refuse_a_tuple());
        Ok(Frame { range, arrow: Some(Box::new(sides)), is_seq, exempts })
    }

    /// Columns that are `lone` in every value of the bound. If one of them may hold any integer it
    /// is the only one given, so that it can become a bit-vector.
    pub(super) fn lone_columns(&self, frame: &Frame, multiplicity: Multiplicity) -> Columns {
        let mut found = Vec::new();
        self.find_lone_columns(frame, multiplicity, 0, &mut found);
        match found.iter().rfind(|(_, is_wide)| *is_wide) {
            Some(&(column, _)) => Columns::only(column),
            None => found.iter().fold(Columns::NONE, |all, &(column, _)| all.union(Columns::only(column))),
        }
    }

    fn find_lone_columns(&self, frame: &Frame, multiplicity: Multiplicity, at: usize, found: &mut Vec<(usize, bool)>) {
        let range = &self.terms[frame.range];
        if let Some([(left, of_left), (right, of_right)]) = frame.arrow.as_deref() {
            if !right.exempts {
                self.find_lone_columns(left, *of_left, at, found);
            }
            if !left.exempts {
                self.find_lone_columns(right, *of_right, at + self.terms[left.range].arity, found);
            }
        } else if range.arity == 1 && multiplicity.is_at_most_one() {
            found.push((at, range.is_wide));
        }
    }

    /// `value in bound`
    pub(super) fn membership(&mut self, value: Term, bound: &Bound) -> Result<Term, Halt> {
        let frame = self.frame(&bound.shape)?;
        let within = self.terms.make(Op::Subset, &[value, frame.range]);
        let counted = self.multiplicities(value, &frame, bound.multiplicity)?;
        let test = self.terms.and([within, counted]);
        Ok(self.guarded(test, &[value, frame.range]))
    }

    /// What the bound says of a value that lies within its range.
    pub(super) fn multiplicities(&mut self, value: Term, frame: &Frame, whole: Multiplicity) -> Result<Term, Halt> {
        let mut laws = vec![self.sized(value, whole)];
        if let Some([(left, of_left), (right, of_right)]) = frame.arrow.as_deref() {
            for (fixed, (free, multiplicity), from_left) in
                [(left, (right, *of_right), true), (right, (left, *of_left), false)]
            {
                if multiplicity != Multiplicity::Set || free.arrow.is_some() {
                    let law = &mut |this: &mut Self, key: Term, image: Term| {
                        let law = this.multiplicities(image, free, multiplicity)?;
                        if !fixed.exempts {
                            return Ok(law);
                        }
                        let applies = this.multiplicities(key, fixed, Multiplicity::Set)?;
                        Ok(this.terms.implies(applies, law))
                    };
                    laws.push(self.for_each_image(fixed.range, value, from_left, law)?);
                }
            }
        }
        if frame.is_seq {
            laws.push(self.has_no_gaps(value));
        }
        Ok(self.terms.and(laws))
    }

    pub(super) fn sized(&mut self, value: Term, multiplicity: Multiplicity) -> Term {
        let some = multiplicity.is_at_least_one().then_some(Op::Some);
        let lone = multiplicity.is_at_most_one().then_some(Op::AtMost(1));
        let tests: Vec<Term> = some.into_iter().chain(lone).map(|op| self.terms.make(op, &[value])).collect();
        self.terms.and(tests)
    }

    pub(super) fn disjoint(&mut self, a: Term, b: Term) -> Term {
        let common = self.terms.make(Op::Intersection, &[a, b]);
        self.terms.no(common)
    }

    /// Each relation is disjoint from the union of those before it.
    pub(super) fn all_disjoint(&mut self, relations: &[Term]) -> Term {
        let Some((&first, rest)) = relations.split_first() else { return Term::TRUE };
        let (mut earlier, mut laws) = (first, Vec::new());
        for &relation in rest {
            laws.push(self.disjoint(earlier, relation));
            earlier = self.terms.intern(Op::Union, &[earlier, relation]);
        }
        self.terms.and(laws)
    }

    /// For each tuple of `keys`, the law holds of what `value` has after it, or else before it.
    fn for_each_image(&mut self, keys: Term, value: Term, from_left: bool, law: Law<'a, '_>) -> Result<Term, Halt> {
        let atoms = self.outer_column(keys, from_left);
        self.for_each_atom(atoms, |this, atom| {
            let mut strip = |of: Term| if from_left { this.terms.join(atom, of) } else { this.terms.join(of, atom) };
            let image = strip(value);
            if atoms == keys {
                return law(this, atom, image);
            }
            let rest = strip(keys);
            this.for_each_image(rest, image, from_left, &mut |this, others, image| {
                let key = this.terms.make(Op::Product, &if from_left { [atom, others] } else { [others, atom] });
                law(this, key, image)
            })
        })
    }

    /// The first column, or else the last.
    fn outer_column(&mut self, mut relation: Term, first: bool) -> Term {
        let any = self.terms.make(Op::AnyAtom, &[]);
        while self.terms[relation].arity > 1 {
            relation = if first { self.terms.join(relation, any) } else { self.terms.join(any, relation) };
        }
        relation
    }

    /// Every index but 0 follows another.
    fn has_no_gaps(&mut self, sequence: Term) -> Term {
        let indices = self.outer_column(sequence, true);
        let terms = &mut self.terms;
        let (next, zero) = (terms.make(Op::IntNext, &[]), terms.make(Op::Literal(0), &[]));
        let (following, start) = (terms.join(indices, next), terms.make(Op::IntToSet, &[zero]));
        let allowed = terms.union([start, following]);
        terms.make(Op::Subset, &[indices, allowed])
    }
}
