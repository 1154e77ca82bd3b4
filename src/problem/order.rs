//! Total orders: fixed in the bounds where atoms are interchangeable, and spelled out otherwise.

use super::build::Builder;
use super::{Columns, FixedOrders, Halt, Op, Term};
use crate::instance::{Atom, Tuple};
use crate::model::{Multiplicity, Order, OrderFields};

impl Builder<'_> {
    /// Puts interchangeable atoms in the order of their numbers, which keeps the instances up to
    /// symmetry. The values of an `enum` are in written order. As in Alloy, a signature that is
    /// ordered in this way fills its scope.
    pub(super) fn fix_orders(&mut self) -> Result<(), Halt> {
        let model = self.model;
        let goal = (self.input.orders == FixedOrders::OfFactsAndGoal).then_some(self.input.goal);
        for Order { formula, sig, fields, .. } in model.orders_with(goal) {
            let Some(OrderFields { first, next }) = fields else { continue };
            let index = sig.0 as usize;
            let atoms = [self.atoms.lower[index].as_slice(), &self.atoms.optional[index]].concat();
            let class = self.classes.iter().position(|class| *class == atoms);
            let owners = [first, next].map(|field| self.atoms.lower[model[field].owner.0 as usize].first().copied());
            let taken = [first, next].iter().any(|field| self.fixed_fields.contains_key(field));
            let ([Some(first_owner), Some(next_owner)], Some(&least)) = (owners, atoms.first()) else { continue };
            if taken || model[sig].is_var || !(class.is_some() || model[sig].is_enum) {
                continue;
            }
            class.map(|class| self.classes.remove(class));
            self.ordered.extend(&atoms);
            let tuple = |atoms: &[u32]| atoms.iter().map(|&atom| Atom::Object(atom)).collect::<Tuple>();
            let steps = atoms.windows(2).map(|pair| tuple(&[next_owner, pair[0], pair[1]])).collect();
            let first_value = self.constant(2, Columns::first(2), vec![tuple(&[first_owner, least])]);
            let next_value = self.constant(3, Columns::first(3), steps);
            self.fixed_fields.extend([(first, first_value), (next, next_value)]);
            self.fixed_orders.insert(formula.identity());
            let (all, actual) = (self.objects(&atoms), self.sig(sig)?);
            let fills = self.terms.make(Op::Subset, &[all, actual]);
            self.declared.push(fills);
        }
        Ok(())
    }

    /// `next` is a path that starts at `first` and passes each atom of `set` once.
    pub(super) fn total_order(&mut self, set: Term, first: Term, next: Term) -> Result<Term, Halt> {
        let terms = &mut self.terms;
        let closure = terms.make(Op::Closure, &[next]);
        let (later, pairs) = (terms.join(first, closure), terms.make(Op::Product, &[set, set]));
        let (reached, before_first) = (terms.union([first, later]), terms.join(next, first));
        let mut laws = vec![
            terms.make(Op::Equal, &[set, reached]),
            terms.make(Op::Subset, &[next, pairs]),
            terms.no(before_first),
            self.sized(first, Multiplicity::One),
        ];
        laws.push(self.for_each_atom(set, |this, atom| {
            let (after, before) = (this.terms.join(atom, next), this.terms.join(next, atom));
            let (linear, is_first) =
                (this.sized(after, Multiplicity::Lone), this.terms.make(Op::Subset, &[atom, first]));
            let follows = this.sized(before, Multiplicity::One);
            let placed = this.terms.or([is_first, follows]);
            Ok(this.terms.and([linear, placed]))
        })?);
        Ok(self.terms.and(laws))
    }
}
