//! What a bound allows: the right side of `in` or of a declaration, with its multiplicities.
//!
//! Products are kept as their factors, so a test costs time in the size of the tested relation only.

use super::evaluator::{Evaluator, Failure, Flagged};
use super::rel::{MAX_TUPLES, TooLarge};
use super::{Env, Rel};
use crate::instance::Atom;
use crate::model::{BinaryOp, Expr, ExprKind, Multiplicity, Shape, SigId};

pub enum Range {
    Plain(Rel),
    Arrow {
        left: Box<Range>,
        left_multiplicity: Multiplicity,
        right_multiplicity: Multiplicity,
        right: Box<Range>,
    },
    /// Those values of the inner range whose indices are contiguous from 0.
    Seq(Box<Range>),
}

pub fn has_multiplicity(rel: &Rel, multiplicity: Multiplicity) -> bool {
    allows_size(multiplicity, rel.size_up_to_two())
}

pub fn allows_size(multiplicity: Multiplicity, size: usize) -> bool {
    match multiplicity {
        Multiplicity::Set => true,
        Multiplicity::Lone => size <= 1,
        Multiplicity::One => size == 1,
        Multiplicity::Some => size >= 1,
    }
}

fn arrow(left: Flagged<Range>, multiplicities: [Multiplicity; 2], right: Flagged<Range>) -> Flagged<Range> {
    let [left_multiplicity, right_multiplicity] = multiplicities;
    let overflow = left.overflow || right.overflow;
    let (left, right) = (Box::new(left.value), Box::new(right.value));
    Flagged { value: Range::Arrow { left, left_multiplicity, right_multiplicity, right }, overflow }
}

impl Evaluator<'_> {
    pub(super) fn range(&mut self, shape: &Shape, env: &Env, time: usize) -> Result<Flagged<Range>, Failure> {
        match shape {
            Shape::Plain(expr) => self.factors(expr, env, time),
            Shape::Arrow(written) => {
                let left = self.range(&written.left, env, time)?;
                let right = self.range(&written.right, env, time)?;
                Ok(arrow(left, [written.left_multiplicity, written.right_multiplicity], right))
            }
            Shape::Seq(element) => {
                let indices = self.sig(SigId::SEQ_INT, time).map_err(Failure::too_large(Default::default()))?;
                let indices = Flagged::clean(Range::Plain(indices));
                let element = self.range(element, env, time)?;
                let entries = arrow(indices, [Multiplicity::Set, Multiplicity::Lone], element);
                Ok(entries.map(|entries| Range::Seq(Box::new(entries))))
            }
        }
    }

    fn factors(&mut self, expr: &Expr, env: &Env, time: usize) -> Result<Flagged<Range>, Failure> {
        let ExprKind::Binary(BinaryOp::Product, left, right) = &expr.kind else {
            return Ok(self.relation(expr, env, time)?.map(Range::Plain));
        };
        Ok(arrow(self.factors(left, env, time)?, [Multiplicity::Set; 2], self.factors(right, env, time)?))
    }
}

impl Range {
    fn arity(&self) -> usize {
        match self {
            Range::Plain(rel) => rel.arity(),
            Range::Arrow { left, right, .. } => left.arity() + right.arity(),
            Range::Seq(map) => map.arity(),
        }
    }

    /// Every tuple that a value may have.
    pub fn hull(&self) -> Result<Rel, TooLarge> {
        match self {
            Range::Plain(rel) => Ok(rel.clone()),
            Range::Arrow { left, right, .. } => left.hull()?.product(&right.hull()?),
            Range::Seq(map) => map.hull(),
        }
    }

    pub fn admits(&self, rel: &Rel) -> Result<bool, TooLarge> {
        Ok(self.covers(rel)? && self.multiplicities_hold(rel)?)
    }

    fn covers(&self, rel: &Rel) -> Result<bool, TooLarge> {
        match self {
            Range::Plain(all) => rel.is_subset(all),
            Range::Arrow { left, right, .. } => {
                let columns = Vec::from_iter(0..rel.arity());
                let (first, rest) = columns.split_at(left.arity());
                Ok(left.covers(&rel.select(first))? && right.covers(&rel.select(rest))?)
            }
            Range::Seq(map) => map.covers(rel),
        }
    }

    fn has_multiplicities(&self) -> bool {
        match self {
            Range::Plain(_) => false,
            Range::Arrow { left, left_multiplicity, right_multiplicity, right } => {
                [*left_multiplicity, *right_multiplicity] != [Multiplicity::Set; 2]
                    || left.has_multiplicities()
                    || right.has_multiplicities()
            }
            Range::Seq(_) => true,
        }
    }

    /// For a relation within the hull.
    fn multiplicities_hold(&self, rel: &Rel) -> Result<bool, TooLarge> {
        match self {
            Range::Plain(_) => Ok(true),
            Range::Arrow { left, left_multiplicity, right_multiplicity, right } => {
                let swapped = Vec::from_iter((left.arity()..rel.arity()).chain(0..left.arity()));
                Ok(images_fit(rel, left, *right_multiplicity, right)?
                    && images_fit(&rel.select(&swapped), right, *left_multiplicity, left)?)
            }
            Range::Seq(map) => {
                let indices = rel.select(&[0]).list(MAX_TUPLES)?;
                let has_no_gaps = indices.iter().zip(0..).all(|(index, n)| index[0] == Atom::Int(n));
                Ok(has_no_gaps && map.multiplicities_hold(rel)?)
            }
        }
    }
}

/// Whether each tuple of `from` has an image under `rel` that is a value of `multiplicity to`.
/// A tuple that alone breaks the multiplicities of `from` is exempt.
fn images_fit(rel: &Rel, from: &Range, multiplicity: Multiplicity, to: &Range) -> Result<bool, TooLarge> {
    if multiplicity == Multiplicity::Set && !to.has_multiplicities() {
        return Ok(true);
    }
    let fits = |image: &Rel| Ok(has_multiplicity(image, multiplicity) && to.multiplicities_hold(image)?);
    let counts = |tuple: &[Atom]| from.multiplicities_hold(&Rel::tuple(tuple));
    let domain = rel.select(&Vec::from_iter(0..from.arity()));
    for tuple in domain.list(MAX_TUPLES)?.iter() {
        if !fits(&rel.image(tuple)?)? && counts(tuple)? {
            return Ok(false);
        }
    }
    // All other tuples of `from` have the empty image. If that does not fit, each of them must be exempt.
    if fits(&Rel::empty(to.arity()))? {
        return Ok(true);
    }
    if !from.has_multiplicities() {
        return from.hull()?.is_subset(&domain);
    }
    for tuple in from.hull()?.difference(&domain)?.list(MAX_TUPLES)?.iter() {
        if counts(tuple)? {
            return Ok(false);
        }
    }
    Ok(true)
}
