//! Total orders: fixed in the bounds where atoms are interchangeable, and spelled out otherwise.

use super::build::Builder;
use super::{Columns, FixedOrders, Halt, Op, Term};
use crate::instance::{Atom, Tuple};
use crate::model::{FieldId, Multiplicity, Order, OrderFields};

impl Builder<'_> {
    /// Puts interchangeable atoms in the order of their numbers, which keeps the instances up to
    /// symmetry. The values of an `enum` are in written order. As in Alloy, a signature that is
    /// ordered in this way fills its scope.
    pub(super) fn fix_orders(&mut self) -> Result<(), Halt> {
        let model = self.model;
        let goal = (self.input.orders == FixedOrders::OfFactsAndGoal).then_some(self.input.goal);
        for order in model.orders_with(goal) {
            self.fix_order(&order)?;
        }
        Ok(())
    }

    /// An order that cannot be fixed is left to its formula.
    fn fix_order(&mut self, order: &Order) -> Result<(), Halt> {
        let model = self.model;
        let sig = &model[order.sig];
        let Some(OrderFields { first, next }) = order.fields else { return Ok(()) };
        let owner_of = |field: FieldId| self.atoms.lower[model[field].owner.0 as usize].first().copied();
        let (Some(first_owner), Some(next_owner)) = (owner_of(first), owner_of(next)) else { return Ok(()) };
        let atoms = self.atoms.possible(order.sig);
        let is_taken = self.fixed_fields.contains_key(&first) || self.fixed_fields.contains_key(&next);
        if atoms.is_empty() || is_taken || sig.is_var {
            return Ok(());
        }

        // Any order can be renamed into this one only if the atoms are one whole class. That uses the
        // class up: no other order or symmetry may move its atoms again.
        match self.classes.iter().position(|class| *class == atoms) {
            Some(position) => {
                self.classes.remove(position);
            }
            None if sig.is_enum => {}
            None => return Ok(()),
        }
        self.ordered.extend(&atoms);

        let tuple = |atoms: &[u32]| atoms.iter().map(|&atom| Atom::Object(atom)).collect::<Tuple>();
        let steps = atoms.windows(2).map(|pair| tuple(&[next_owner, pair[0], pair[1]])).collect();
        let first_value = self.constant(2, Columns::first(2), vec![tuple(&[first_owner, atoms[0]])]);
        let next_value = self.constant(3, Columns::first(3), steps);
        self.fixed_fields.extend([(first, first_value), (next, next_value)]);
        self.fixed_orders.insert(order.formula.identity());

        let all = self.objects(&atoms);
        let actual = self.sig(order.sig)?;
        let fills_scope = self.terms.make(Op::Subset, &[all, actual]);
        self.declared.push(fills_scope);
        // An `enum` has its values whatever the scopes are.
        if !sig.is_enum {
            self.filled.push(order.sig);
        }
        Ok(())
    }

    /// `next` is a path that starts at `first` and passes each atom of `set` once.
    pub(super) fn total_order(&mut self, set: Term, first: Term, next: Term) -> Result<Term, Halt> {
        let terms = &mut self.terms;
        let closure = terms.make(Op::Closure, &[next]);
        let later = terms.join(first, closure);
        let pairs = terms.make(Op::Product, &[set, set]);
        let reached = terms.union([first, later]);
        let before_first = terms.join(next, first);
        let mut laws = vec![
            terms.make(Op::Equal, &[set, reached]),
            terms.make(Op::Subset, &[next, pairs]),
            terms.no(before_first),
            self.sized(first, Multiplicity::One),
        ];
        laws.push(self.for_each_atom(set, |this, atom| {
            let successors = this.terms.join(atom, next);
            let predecessors = this.terms.join(next, atom);
            let does_not_branch = this.sized(successors, Multiplicity::Lone);
            let is_first = this.terms.make(Op::Subset, &[atom, first]);
            let follows_one = this.sized(predecessors, Multiplicity::One);
            let has_a_place = this.terms.or([is_first, follows_one]);
            Ok(this.terms.and([does_not_branch, has_a_place]))
        })?);
        Ok(self.terms.and(laws))
    }
}
