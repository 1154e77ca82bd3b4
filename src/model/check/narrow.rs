//! The second pass's arithmetic: from the part of an expression's type that matters to its
//! context, the part of each operand's type that matters. Overloads are chosen by it.

use crate::model::algebra::{Algebra, Types};
use crate::model::types::Product;
use crate::model::{BinaryOp, SigId, UnaryOp};

impl Algebra<'_> {
    pub(super) fn narrow_binary(self, op: BinaryOp, a: &Types, b: &Types, relevant: &Types) -> (Types, Types) {
        match op {
            BinaryOp::Union | BinaryOp::Override | BinaryOp::Intersection => {
                (self.intersection(a, relevant), self.intersection(b, relevant))
            }
            BinaryOp::Difference => (relevant.clone(), self.intersection(relevant, b)),
            BinaryOp::Join => self.narrow_join(a, b, relevant),
            BinaryOp::Product => {
                let whole = |a: &[SigId], b: &[SigId]| Some(a.iter().chain(b).copied().collect());
                let split =
                    |a: &[SigId], _: &[SigId], whole: Product| (whole[..a.len()].into(), whole[a.len()..].into());
                self.contributions(a, b, relevant, whole, split).unwrap_or_else(|| (a.clone(), b.clone()))
            }
            BinaryOp::DomainRestriction => {
                let split = |_: &[SigId], _: &[SigId], whole: Product| (whole[..1].into(), whole);
                let found = self.contributions(a, b, relevant, |a, b| self.restrict(b, 0, a), split);
                found.unwrap_or_else(|| (a.with_arity(1), b.with_arities_of(relevant)))
            }
            BinaryOp::RangeRestriction => {
                let split = |a: &[SigId], _: &[SigId], whole: Product| (whole.clone(), whole[a.len() - 1..].into());
                let found = self.contributions(a, b, relevant, |a, b| self.restrict(a, a.len() - 1, b), split);
                found.unwrap_or_else(|| (a.with_arities_of(relevant), b.with_arity(1)))
            }
        }
    }

    /// The parts of the operands that give a relevant product, if any do. `combine` is the operator
    /// on two products, and `split` takes the relevant part of its result back to them.
    fn contributions(
        self,
        a: &Types,
        b: &Types,
        relevant: &Types,
        combine: impl Fn(&[SigId], &[SigId]) -> Option<Product>,
        split: impl Fn(&[SigId], &[SigId], Product) -> (Product, Product),
    ) -> Option<(Types, Types)> {
        let (mut left, mut right) = (Types::default(), Types::default());
        self.for_pairs(a, b, |a, b| {
            let Some(whole) = combine(a, b).filter(|_| self.spend(2 * relevant.products.len())) else { return };
            for part in relevant.products.iter().filter_map(|wanted| self.meet(wanted, &whole)) {
                let (a, b) = split(a, b, part);
                self.add(&mut left, &a);
                self.add(&mut right, &b);
            }
        });
        left.has_tuples().then_some((left, right))
    }

    /// Asks for relevant products, then for any that join, then only for the right arities.
    fn narrow_join(self, a: &Types, b: &Types, relevant: &Types) -> (Types, Types) {
        let split = |a: &[SigId], b: &[SigId], mut joined: Product| {
            let seam = a.len() - 1;
            joined.insert(seam, self.hierarchy.meet(a[seam], b[0]).unwrap_or(b[0]));
            (joined[..=seam].into(), joined[seam..].into())
        };
        if let Some(found) = self.contributions(a, b, relevant, |a, b| self.join(a, b), split) {
            return found;
        }
        let fits = |left: usize, right: usize| relevant.has_arity(left + right - 2);
        let (mut left, mut right) = (Types::default(), Types::default());
        self.for_pairs(a, b, |a, b| {
            if fits(a.len(), b.len()) && self.join(a, b).is_some() {
                self.add(&mut left, a);
                self.add(&mut right, b);
            }
        });
        if !left.has_tuples() {
            for (i, j) in itertools::iproduct!(a.arities(), b.arities()).filter(|&(i, j)| fits(i, j)) {
                self.merge(&mut left, &a.with_arity(i));
                self.merge(&mut right, &b.with_arity(j));
            }
        }
        (left, right)
    }

    pub(super) fn narrow_unary(self, op: UnaryOp, operand: &Types, relevant: &Types) -> Types {
        match op {
            UnaryOp::Prime => relevant.clone(),
            UnaryOp::Transpose => self.intersection(&operand.transposed(), relevant).transposed(),
            UnaryOp::Closure | UnaryOp::ReflexiveClosure => {
                self.narrow_closure(&operand.with_arity(2), &relevant.with_arity(2))
            }
        }
    }

    /// The steps that lie on some path between the two ends of a relevant pair.
    fn narrow_closure(self, steps: &Types, relevant: &Types) -> Types {
        let mut sigs: Vec<SigId> = steps.products.iter().chain(&relevant.products).flatten().copied().collect();
        sigs.sort_unstable();
        sigs.dedup();
        let backwards = steps.transposed();
        let mut narrowed = Types::default();
        for ends in relevant.products.iter().take_while(|_| self.spend(steps.products.len())) {
            let (onwards, leading) = (self.reach(ends[0], steps, &sigs), self.reach(ends[1], &backwards, &sigs));
            for step in steps.products.iter().filter(|step| onwards.contains(&step[0]) && leading.contains(&step[1])) {
                self.add(&mut narrowed, step);
            }
        }
        narrowed
    }

    /// The signatures that `start` leads to, by steps and by overlap.
    fn reach(self, start: SigId, steps: &Types, sigs: &[SigId]) -> Vec<SigId> {
        let mut reached = vec![start];
        let mut unseen: Vec<SigId> = sigs.iter().copied().filter(|&sig| sig != start).collect();
        let mut next = 0;
        while let Some(&from) = reached.get(next).filter(|_| self.spend(sigs.len() + steps.products.len())) {
            let targets: Vec<SigId> =
                steps.products.iter().filter(|step| step[0] == from).map(|step| step[1]).collect();
            reached.extend(
                unseen.extract_if(.., |sig| targets.contains(sig) || self.hierarchy.meet(from, *sig).is_some()),
            );
            next += 1;
        }
        reached
    }
}
