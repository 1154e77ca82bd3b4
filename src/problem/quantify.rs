//! Lowers quantifiers, comprehensions and sums to binders of one variable each.
//!
//! Only `some` is left of the quantifiers. What a declaration says beyond its range, such as `disj`
//! or a multiplicity, becomes a side condition in the body.

use super::build::Builder;
use super::{Binder, Columns, Halt, Op, Term};
use crate::model::{Decl, Expr, Quantifier, VarId};

/// A term keeps the levels of its free variables as the bits of one number.
const MAX_LEVELS: u8 = 128;

/// Lowers what stands inside some binders.
pub type Inside<'a, 'b> = &'b mut dyn FnMut(&mut Builder<'a>) -> Result<Term, Halt>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Exists,
    Collect,
    Sum,
}

impl<'a> Builder<'a> {
    pub(super) fn quantified(&mut self, quantifier: Quantifier, decls: &[Decl], body: &Expr) -> Result<Term, Halt> {
        // `one x, y: A | p` counts pairs, so it is not two quantifiers within each other.
        let counts = matches!(quantifier, Quantifier::Lone | Quantifier::One);
        if counts && decls.iter().all(Decl::is_first_order) {
            let tuples = self.bind(Binding::Collect, decls, &mut |this| this.lower(body))?;
            return Ok(self.counted(quantifier, tuples));
        }
        // `all x | p` is `no x | not p`.
        let found = self.bind(Binding::Exists, decls, &mut |this| {
            let body = this.lower(body)?;
            Ok(this.terms.signed(body, quantifier != Quantifier::All))
        })?;
        Ok(match quantifier {
            Quantifier::Some => found,
            Quantifier::All | Quantifier::No => self.terms.not(found),
            Quantifier::Lone => self.is_unique(decls, body)?,
            Quantifier::One => {
                let unique = self.is_unique(decls, body)?;
                self.terms.and([found, unique])
            }
        })
    }

    /// No two different bindings satisfy the body.
    fn is_unique(&mut self, decls: &[Decl], body: &Expr) -> Result<Term, Halt> {
        let vars = || decls.iter().flat_map(|decl| &decl.vars);
        let has_two = self.bind(Binding::Exists, decls, &mut |this| {
            let first_holds = this.lower(body)?;
            let first_values: Vec<Term> = vars().map(|var| this.values[var]).collect();
            let has_another = this.bind(Binding::Exists, decls, &mut |this| {
                let mut equations = Vec::new();
                for (var, &first_value) in vars().zip(&first_values) {
                    equations.push(this.terms.make(Op::Equal, &[this.values[var], first_value]));
                }
                let is_same = this.terms.and(equations);
                let differs = this.terms.not(is_same);
                let second_holds = this.lower(body)?;
                Ok(this.terms.and([differs, second_holds]))
            })?;
            Ok(this.terms.and([first_holds, has_another]))
        })?;
        Ok(self.terms.not(has_two))
    }

    /// One binder for each declared variable, around what `inside` gives.
    pub(super) fn bind(&mut self, binding: Binding, decls: &[Decl], inside: Inside<'a, '_>) -> Result<Term, Halt> {
        self.bind_from(binding, decls, 0, Term::TRUE, inside)
    }

    /// Binds from variable `index` of the first declaration on. `side` is what the declarations
    /// have said so far beyond their ranges, and has not been stated yet.
    fn bind_from(
        &mut self,
        binding: Binding,
        decls: &[Decl],
        index: usize,
        side: Term,
        inside: Inside<'a, '_>,
    ) -> Result<Term, Halt> {
        let Some(decl) = decls.first() else {
            let body = inside(self)?;
            return Ok(self.under_side_condition(binding, side, body));
        };
        let Some(&var) = decl.vars.get(index) else { return self.bind_from(binding, &decls[1..], 0, side, inside) };
        let frame = self.frame(&decl.bound.shape)?;
        let binder = Binder {
            level: self.next_level()?,
            var: Some(var),
            is_atom: decl.is_first_order(),
            lone: self.lone_columns(&frame, decl.bound.multiplicity),
        };
        let value = self.terms.variable(binder, self.terms[frame.range].arity);
        self.name_skolem(var);

        let inner = self.at_depth(binder.level + 1, |this| -> Result<Term, Halt> {
            let mut conditions = vec![side];
            if !binder.is_atom {
                conditions.push(this.multiplicities(value, &frame, decl.bound.multiplicity)?);
            }
            if decl.disjoint {
                for earlier in &decl.vars[..index] {
                    conditions.push(this.disjoint(this.values[earlier], value));
                }
            }
            let side = this.terms.and(conditions);
            // A `some` has a formula at every level, and states the condition at once, which prunes
            // early. The others have a formula or a number only at the innermost.
            let (now, later) = if binding == Binding::Exists { (side, Term::TRUE) } else { (Term::TRUE, side) };
            let inner = this.with_value(var, value, |this| this.bind_from(binding, decls, index + 1, later, inside))?;
            Ok(if now == Term::TRUE { inner } else { this.terms.and([now, inner]) })
        })?;
        let op = match binding {
            Binding::Exists => Op::Exists(binder),
            Binding::Collect => Op::Collect(binder.level),
            Binding::Sum => Op::Sum(binder.level),
        };
        Ok(self.terms.make(op, &[frame.range, inner]))
    }

    /// The innermost body, such that a binding which breaks the side condition adds nothing.
    fn under_side_condition(&mut self, binding: Binding, side: Term, body: Term) -> Term {
        if binding != Binding::Sum {
            return self.terms.and([side, body]);
        }
        let zero = self.terms.make(Op::Literal(0), &[]);
        if side == Term::TRUE { body } else { self.terms.make(Op::Choose, &[side, body, zero]) }
    }

    /// `all x: set | law[x]`
    pub(super) fn for_each_atom(
        &mut self,
        set: Term,
        law: impl FnOnce(&mut Self, Term) -> Result<Term, Halt>,
    ) -> Result<Term, Halt> {
        let (binder, body) = self.with_atom(law)?;
        Ok(self.terms.dual(Op::Exists(binder), set, body))
    }

    /// What `inside` makes of a fresh variable, which is yet to be bound.
    pub(super) fn with_atom(
        &mut self,
        inside: impl FnOnce(&mut Self, Term) -> Result<Term, Halt>,
    ) -> Result<(Binder, Term), Halt> {
        let binder = Binder { level: self.next_level()?, var: None, is_atom: true, lone: Columns::first(1) };
        let atom = self.terms.variable(binder, 1);
        let body = self.at_depth(binder.level + 1, |this| inside(this, atom))?;
        Ok((binder, body))
    }

    fn next_level(&self) -> Result<u8, Halt> {
        if self.depth == MAX_LEVELS {
            return Err(Halt::limit(format!("quantifiers nest deeper than the limit of {MAX_LEVELS} variables")));
        }
        Ok(self.depth)
    }

    pub(super) fn at_depth<T>(&mut self, depth: u8, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.depth, depth);
        let result = work(self);
        self.depth = outer;
        result
    }

    /// As in Alloy, a skolem is named after its variable, and the predicate or command that declares it.
    fn name_skolem(&mut self, var: VarId) {
        let name = &self.model[var].name;
        let caller = self.caller.filter(|label| !label.contains('$'));
        self.skolem_names.entry(var).or_insert_with(|| match caller {
            Some(label) => format!("${label}_{name}"),
            None => format!("${name}"),
        });
    }
}
