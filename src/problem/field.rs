//! The values of fields, and what their declarations say of them.

use super::build::Builder;
use super::{Columns, Declaration, Halt, Op, Term};
use crate::model::{Bound, Expr, FieldBody, FieldId, SigId};
use crate::source::{Code, Diagnostic};

impl Builder<'_> {
    pub(super) fn field(&mut self, id: FieldId) -> Result<Term, Halt> {
        let field = &self.model[id];
        if let Some(known) = self.fields[id.0 as usize] {
            return Ok(known);
        }
        if self.unfinished.contains(&id) {
            let message = format!("the field `{}` is defined in terms of itself", field.name);
            let hint = "declare it with `:`, and state its value in a fact";
            return Err(Diagnostic::error(Code::Recursion, message).at(field.span).hint(hint).into());
        }
        self.unfinished.push(id);
        let outer = self.terms.here;
        if !self.model.sources.in_library(field.span) {
            self.terms.here = field.span;
        }
        let value = self.at_depth(0, |this| match &field.body {
            FieldBody::Declared(bound) => this.declared_field(id, bound),
            FieldBody::Defined(definition) => this.defined_field(id, definition),
        })?;
        self.terms.here = outer;
        self.unfinished.pop();
        self.fields[id.0 as usize] = Some(value);
        Ok(value)
    }

    /// Each atom of the signature as `this`, in front of the relation that `inside` gives.
    fn rows_of(&mut self, owner: SigId, inside: impl FnOnce(&mut Self) -> Result<Term, Halt>) -> Result<Term, Halt> {
        let this = self.model[owner].this;
        let atoms = self.sig(owner)?;
        let (binder, rest) = self.with_atom(|builder, atom| builder.with_value(this, atom, inside))?;
        Ok(self.terms.make(Op::Collect(binder.level), &[atoms, rest]))
    }

    fn defined_field(&mut self, id: FieldId, definition: &Expr) -> Result<Term, Halt> {
        let field = &self.model[id];
        let value = self.rows_of(field.owner, |this| this.lower(definition))?;
        if !field.is_var && !self.model[field.owner].is_meta {
            let constant = self.never_changes(value);
            self.hold_always(constant);
        }
        // This says something only where overflow is forbidden: that the definition does not overflow.
        let exact = self.for_each_this(field.owner, |this, _| {
            let definition = this.lower(definition)?;
            Ok(this.guarded(Term::TRUE, &[definition]))
        })?;
        self.declared.push(exact);
        Ok(value)
    }

    fn declared_field(&mut self, id: FieldId, bound: &Bound) -> Result<Term, Halt> {
        let field = &self.model[id];
        let mut lone = Columns::NONE;
        let range = self.rows_of(field.owner, |this| {
            let frame = this.frame(&bound.shape)?;
            lone = this.lone_columns(&frame, bound.multiplicity).shifted(1);
            Ok(frame.range)
        })?;
        let value = if let Some(&fixed) = self.fixed_fields.get(&id) {
            let within = self.terms.make(Op::Subset, &[fixed, range]);
            self.hold_always(within);
            fixed
        } else if self.is_relaxed(Declaration::Field(id)) {
            // A function to the integers stays one, since a set of them may be too large to encode.
            let lone = if self.terms[range].is_wide { lone } else { Columns::NONE };
            let typed = self.typed_range(id)?;
            return Ok(self.unknown_within(typed, lone, field.is_var));
        } else if self.terms[range].timing.is_local() {
            self.unknown_within(range, lone, field.is_var)
        } else {
            // A range with a temporal operator depends on the loop, so it cannot serve as a bound.
            let typed = self.typed_range(id)?;
            let value = self.unknown_within(typed, lone, field.is_var);
            let within = self.terms.make(Op::Subset, &[value, range]);
            self.hold_always(within);
            value
        };
        let counted = self.for_each_this(field.owner, |this, atom| {
            let image = this.terms.join(atom, value);
            let frame = this.frame(&bound.shape)?;
            let counted = this.multiplicities(image, &frame, bound.multiplicity)?;
            let counted = this.guarded(counted, &[frame.range]);
            if !field.disjoint_values {
                return Ok(counted);
            }
            let owners = this.sig(field.owner)?;
            let others = this.terms.make(Op::Difference, &[owners, atom]);
            let theirs = this.terms.join(others, value);
            let apart = this.disjoint(image, theirs);
            Ok(this.terms.and([counted, apart]))
        })?;
        self.declared.push(counted);
        Ok(value)
    }

    /// All the tuples that the field's type allows.
    fn typed_range(&mut self, id: FieldId) -> Result<Term, Halt> {
        let field = &self.model[id];
        let mut products = Vec::new();
        for product in field.ty.products() {
            let mut range = self.sig(field.owner)?;
            for &sig in &product[1..] {
                let column = self.sig(sig)?;
                range = self.terms.make(Op::Product, &[range, column]);
            }
            products.push(range);
        }
        products.push(self.terms.make(Op::Empty(field.ty.arity() as u32), &[]));
        Ok(self.terms.union(products))
    }
}
