//! Reads the facts and the declarations of the signatures that take part in a game.
//!
//! A field has the value that the facts force. Where they leave a choice, the choice becomes a part of the position
//! that no move changes, so a claim is about every way to make it.

use itertools::Itertools;

use super::declare::Slots;
use super::lower::{Lowerer, Value};
use super::relation::{Relation, Row};
use super::undefined::Partial;
use crate::budget::Stop;
use crate::model::{FieldId, SigId};
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::Halt;
use crate::strategy::logic::{Num, Prop, Substitution, Var};

impl Lowerer<'_> {
    /// Puts in the values that the facts force, and returns the variables that they leave open.
    pub fn settle_facts(&mut self) -> Result<Slots, Halt> {
        let facts = self.partial(Lowerer::facts)?;
        let Slots { mut vars, mut numbers, .. } = std::mem::take(&mut self.world.slots);
        let budget = self.budget;
        for undefined in &facts.undefined {
            if !undefined.examples(self.terms, Prop::TRUE, &vars, budget)?.is_empty() {
                return Err(undefined.error(&self.model.sources, "").into());
            }
        }
        let forced = self.forced_values(facts.value, &vars)?;
        let is_open = |var: &Var| forced.iter().all(|(other, _)| other != var);
        vars.retain(is_open);
        numbers.retain(is_open);
        let mut values: Substitution = forced.iter().copied().collect();
        self.put_in(&mut values);
        Ok(Slots { vars, numbers, constraints: vec![values.prop(self.terms, facts.value)] })
    }

    /// Everything that is said of the signatures that take part.
    fn facts(&mut self) -> Result<Prop, Halt> {
        let model = self.model;
        self.declare_atoms()?;
        let mut facts = Vec::new();
        for id in model.sig_ids() {
            if !self.world.scope.takes_part(model, id) {
                continue;
            }
            let atoms = self.signature(id, model[id].span)?;
            facts.push(self.has_size(&atoms, model[id].multiplicity).into());
            for &field in &model[id].fields {
                facts.push(self.partial(|lowerer| lowerer.declare_if_possible(field))?);
            }
            facts.push(self.fact(model[id].span, |lowerer| lowerer.declared_of(id, &atoms.rows))?);
        }
        for fact in &model.facts {
            facts.push(self.fact(fact.span, |lowerer| lowerer.formula(&fact.body))?);
        }
        let declared = std::mem::take(&mut self.world.slots.constraints);
        Ok(self.conjunction(declared.into_iter().map(Partial::from).chain(facts).collect()))
    }

    /// A field that a game cannot use is left out, unless it restricts the game or a rule reads it. What its bound
    /// demands goes to the slots, so this gives only `TRUE`.
    fn declare_if_possible(&mut self, field: FieldId) -> Result<Prop, Halt> {
        match self.field(field, self.model[field].span) {
            Ok(_) => Ok(Prop::TRUE),
            Err(Halt::Refused(_)) if !self.world.scope.is_restricted_by(self.model, field) => Ok(Prop::TRUE),
            Err(halt) => Err(halt),
        }
    }

    /// A fact of the library, such as an order, speaks of one signature. It is dropped if that one takes no part.
    fn fact(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Result<Prop, Halt>) -> Result<Partial<Prop>, Halt> {
        match self.partial(lower) {
            Err(Halt::Refused(error))
                if self.model.sources.in_library(span)
                    && matches!(error.code, Code::UnfixedSignature | Code::OverPosition) =>
            {
                Ok(Prop::TRUE.into())
            }
            fact => fact,
        }
    }

    /// What the declaration of a signature says of its atoms, beyond the bounds of its fields.
    pub fn declared_of(&mut self, id: SigId, atoms: &[Row]) -> Result<Prop, Halt> {
        let mut demands = Vec::new();
        for atom in atoms {
            let holds = self.partial(|lowerer| lowerer.declared_of_atom(id, atom))?;
            let holds = self.used_if(atom.guard, holds);
            demands.push(self.terms.any([!atom.guard, holds]));
        }
        Ok(self.terms.all(demands))
    }

    fn declared_of_atom(&mut self, id: SigId, atom: &Row) -> Result<Prop, Halt> {
        let this = (self.model[id].this, Value::Relation(Relation::single(&atom.tuple)));
        let laws = self.model.laws_of_this(id);
        self.with([this], |lowerer| {
            let demands = laws.iter().map(|law| lowerer.partial(|it| it.formula(&law.formula))).try_collect()?;
            Ok(lowerer.conjunction(demands))
        })
    }

    /// The variables that have one value in all solutions of the facts. One for which that is not certain stays open,
    /// which costs time and loses nothing.
    fn forced_values(&mut self, facts: Prop, vars: &[Var]) -> Result<Vec<(Var, Num)>, Halt> {
        let listing = self.terms.list(facts, &[], vars, 1);
        self.budget.check()?;
        let Some(example) = listing.rows().next() else {
            if listing.gap.is_some() {
                return Err(Stop::Limit("the facts could not be solved".into()).into());
            }
            return Err(self.contradiction().into());
        };
        let mut forced = Vec::new();
        for (&var, &value) in vars.iter().zip(example) {
            self.budget.check()?;
            let num = self.terms.var(var);
            let value = self.terms.constant(value);
            let differs = !self.terms.equal(num, value);
            let other_solution = self.terms.all([differs, facts]);
            let others = self.terms.list(other_solution, &[], &[], 1);
            if others.is_empty() && others.gap.is_none() {
                forced.push((var, value));
            }
        }
        Ok(forced)
    }

    fn contradiction(&self) -> Diagnostic {
        let model = self.model;
        let mut error = Diagnostic::error(Code::NoPosition, "the facts contradict each other, so there is no game");
        error.span = model.facts.iter().map(|fact| fact.span).find(|&span| !model.sources.in_library(span));
        if self.world.scope.sizes.is_empty() { error } else { error.hint("a larger `--scope` may leave them room") }
    }

    /// Applies the substitution to all that has been declared.
    fn put_in(&mut self, values: &mut Substitution) {
        let mut fields = std::mem::take(&mut self.world.fields);
        let mut subsets = std::mem::take(&mut self.world.subsets);
        let mut unnamed = std::mem::take(&mut self.world.unnamed);
        for field in fields.values_mut().flatten() {
            // It has just been shown to have a value wherever the facts hold.
            field.undefined.clear();
            field.value = self.substituted(&field.value, values);
        }
        for atoms in subsets.values_mut().chain(unnamed.iter_mut().map(|(_, atoms)| atoms)) {
            *atoms = self.substituted(atoms, values);
        }
        self.world.fields = fields;
        self.world.subsets = subsets;
        self.world.unnamed = unnamed;
    }

    fn substituted(&mut self, relation: &Relation, values: &mut Substitution) -> Relation {
        let rows = relation.rows.iter().map(|row| row.substituted(self.terms, values)).collect_vec();
        self.relation(rows)
    }
}
