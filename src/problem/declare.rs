//! The values of signatures and fields, and what their declarations say of them.

use std::sync::Arc;

use super::atoms::top_level;
use super::build::Builder;
use super::{Columns, Declaration, Halt, Object, Op, Relation, RelationId, Term};
use crate::instance::{Atom, Tuple};
use crate::model::{Bound, Expr, FieldBody, FieldId, Multiplicity, SigId, SigKind};
use crate::source::{Code, Diagnostic};

const MAX_SEQ: u32 = 100_000;

/// The value of a primitive signature, and the atoms that it holds in any state at all.
#[derive(Clone, Copy)]
struct Extent {
    now: Term,
    ever: Term,
}

impl Builder<'_> {
    pub(super) fn sig(&mut self, id: SigId) -> Result<Term, Halt> {
        if let Some(known) = self.sigs[id.0 as usize] {
            return Ok(known);
        }
        let term = match (id, &self.model[id].kind) {
            (SigId::UNIV, _) => self.univ()?,
            (SigId::INT, _) => self.terms.make(Op::Ints, &[]),
            (SigId::SEQ_INT, _) if self.input.scopes.max_seq > MAX_SEQ => {
                return Err(Halt::limit(format!("sequences are longer than the limit of {MAX_SEQ}")));
            }
            (SigId::SEQ_INT, _) => {
                let indices = (0..self.input.scopes.max_seq).map(|index| Tuple::from_iter([Atom::Int(index.into())]));
                self.constant(1, Columns::NONE, indices.collect())
            }
            (_, SigKind::Union(parents)) => self.union_of(parents)?,
            (_, SigKind::Subset(parents)) => {
                let (range, sig) = (self.union_of(parents)?, &self.model[id]);
                let is_lone = self.multiplicity(id).is_at_most_one();
                self.unknown_within(range, Columns::first(is_lone.into()), sig.is_var)
            }
            _ => unreachable!("primitive signatures are declared before any is used"),
        };
        self.sigs[id.0 as usize] = Some(term);
        Ok(term)
    }

    fn union_of(&mut self, sigs: &[SigId]) -> Result<Term, Halt> {
        let parts = sigs.iter().map(|&sig| self.sig(sig)).collect::<Result<Vec<Term>, Halt>>()?;
        Ok(self.terms.union(parts))
    }

    fn univ(&mut self) -> Result<Term, Halt> {
        let parts: Vec<SigId> = top_level(self.model).chain([SigId::STRING, SigId::INT]).collect();
        let all = self.union_of(&parts)?;
        Ok(if self.terms[all].timing.is_static() { self.terms.make(Op::FixedUniv, &[all]) } else { all })
    }

    fn is_relaxed(&self, declaration: Declaration) -> bool {
        self.input.relaxed.contains(&declaration)
    }

    fn multiplicity(&self, sig: SigId) -> Multiplicity {
        if self.is_relaxed(Declaration::Sig(sig)) { Multiplicity::Set } else { self.model[sig].multiplicity }
    }

    pub(super) fn declare_primitives(&mut self) {
        self.sigs[SigId::STRING.0 as usize] = Some(self.constant(1, Columns::NONE, Vec::new()));
        for sig in top_level(self.model) {
            self.primitive(sig);
        }
    }

    /// A signature is the disjoint union of its extensions and of a remainder. An atom keeps its
    /// place among these for all time, so that place is a static relation.
    fn primitive(&mut self, id: SigId) -> Extent {
        let (sig, relaxed) = (&self.model[id], self.is_relaxed(Declaration::Sig(id)));
        let mut parts: Vec<Extent> = sig.children.iter().map(|&child| self.primitive(child)).collect();
        self.terms.here = sig.span;
        let (lower, optional) = (self.atoms.lower[id.0 as usize].clone(), self.atoms.optional[id.0 as usize].len());
        let is_fixed = optional == 0 && parts.iter().all(|part| self.terms[part.now].timing.is_static());
        let is_covered = sig.is_abstract && !sig.children.is_empty() && !relaxed;
        if !is_covered && !is_fixed {
            let spare = self.objects(&self.atoms.spare(self.model, id));
            let owns_all = sig.is_var && sig.is_top_level() && sig.children.is_empty();
            let ever = if owns_all { spare } else { self.unknown(spare, Columns::NONE, false) };
            parts.push(Extent { now: if sig.is_var { self.unknown(ever, Columns::NONE, true) } else { ever }, ever });
        }
        let may_overlap = sig.children.iter().map(|child| !self.atoms.optional[child.0 as usize].is_empty());
        let sharing: Vec<Term> = (parts.iter().zip(may_overlap.chain([true])))
            .filter_map(|(part, may_overlap)| may_overlap.then_some(part.ever))
            .collect();
        let mut laws = vec![if relaxed { Term::TRUE } else { self.all_disjoint(&sharing) }];
        let mut whole = Extent {
            now: self.terms.union(parts.iter().map(|part| part.now)),
            ever: self.terms.union(parts.iter().map(|part| part.ever)),
        };
        let certain = self.objects(&lower);
        if is_covered || !is_fixed {
            laws.push(self.terms.make(Op::Subset, &[certain, whole.now]));
        }
        if !sig.is_var {
            laws.push(self.never_changes(whole.now));
        }
        if is_fixed {
            whole = Extent { now: certain, ever: certain };
        }
        if let Some(size) = self.input.scopes.of(id).filter(|size| lower.len() + optional > size.atoms as usize) {
            laws.push(self.terms.make(Op::AtMost(size.atoms), &[whole.ever]));
        }
        let laws = self.terms.and(laws);
        self.hold_always(laws);
        self.sigs[id.0 as usize] = Some(whole.now);
        whole
    }

    pub(super) fn declare_sig(&mut self, id: SigId) -> Result<Term, Halt> {
        let sig = &self.model[id];
        let value = self.sig(id)?;
        if !id.is_builtin() {
            self.terms.here = sig.span;
        }
        let sized = self.sized(value, self.multiplicity(id));
        self.hold_always(sized);
        for group in &sig.disjoint_fields {
            let strict: Vec<FieldId> =
                group.iter().copied().filter(|&field| !self.is_relaxed(Declaration::Field(field))).collect();
            let values = strict.into_iter().map(|field| self.field(field)).collect::<Result<Vec<Term>, Halt>>()?;
            let disjoint = self.all_disjoint(&values);
            self.hold_always(disjoint);
        }
        Ok(value)
    }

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
        let (this, atoms) = (self.model[owner].this, self.sig(owner)?);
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
        let exact = self.for_each_this(field.owner, |this, _| {
            let definition = this.lower(definition)?;
            Ok(this.guarded(Term::TRUE, &[definition]))
        })?;
        self.declared.push(exact);
        Ok(value)
    }

    fn declared_field(&mut self, id: FieldId, bound: &Bound) -> Result<Term, Halt> {
        let (field, relaxed) = (&self.model[id], self.is_relaxed(Declaration::Field(id)));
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
        } else if relaxed {
            // A function to the integers stays one, since a set of them may be too large to encode.
            let (typed, lone) = (self.typed_range(id)?, if self.terms[range].is_wide { lone } else { Columns::NONE });
            return Ok(self.unknown_within(typed, lone, field.is_var));
        } else if self.terms[range].timing.is_local() {
            self.unknown_within(range, lone, field.is_var)
        } else {
            let typed = self.typed_range(id)?;
            let value = self.unknown_within(typed, lone, field.is_var);
            let within = self.terms.make(Op::Subset, &[value, range]);
            self.hold_always(within);
            value
        };
        let counted = self.for_each_this(field.owner, |this, atom| {
            let (image, frame) = (this.terms.join(atom, value), this.frame(&bound.shape)?);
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
        let (field, mut products) = (&self.model[id], Vec::new());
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

    /// In every state, the law holds with each atom of the signature as `this`.
    pub(super) fn for_each_this(
        &mut self,
        sig: SigId,
        law: impl FnOnce(&mut Self, Term) -> Result<Term, Halt>,
    ) -> Result<Term, Halt> {
        let (this, atoms) = (self.model[sig].this, self.sig(sig)?);
        let law = |builder: &mut Self, atom: Term| builder.with_value(this, atom, |builder| law(builder, atom));
        // In a `one sig`, Alloy reads `this` as the signature, which may be another atom in the next state.
        let is_one = self.multiplicity(sig) == Multiplicity::One;
        let now = if is_one { law(self, atoms)? } else { self.for_each_atom(atoms, law)? };
        Ok(self.terms.always(now))
    }

    fn never_changes(&mut self, relation: Term) -> Term {
        let next = self.terms.prime(relation);
        self.terms.make(Op::Equal, &[relation, next])
    }

    fn hold_always(&mut self, law: Term) {
        let law = self.terms.always(law);
        self.declared.push(law);
    }

    /// An unknown relation that lies within the range in every state.
    fn unknown_within(&mut self, range: Term, lone: Columns, is_var: bool) -> Term {
        let value = self.unknown(range, lone, is_var);
        if !is_var && !self.terms[range].timing.is_static() {
            let within = self.terms.make(Op::Subset, &[value, range]);
            self.hold_always(within);
        }
        value
    }

    fn unknown(&mut self, range: Term, lone: Columns, is_var: bool) -> Term {
        self.relation(Relation::Unknown { range, lone, is_var }, self.terms[range].arity, lone, is_var)
    }

    pub(super) fn constant(&mut self, arity: usize, lone: Columns, tuples: Vec<Tuple>) -> Term {
        self.relation(Relation::Constant(tuples), arity, lone, false)
    }

    fn relation(&mut self, relation: Relation, arity: usize, lone: Columns, is_var: bool) -> Term {
        let id = RelationId(self.relations.len() as u32);
        self.relations.push(relation);
        self.terms.make(Op::Relation { id, arity: arity as u32, lone, is_var, offset: 0 }, &[])
    }

    pub(super) fn objects(&mut self, objects: &[u32]) -> Term {
        let tuples = objects.iter().map(|&object| Tuple::from_iter([Atom::Object(object)])).collect();
        self.constant(1, Columns::first((objects.len() <= 1).into()), tuples)
    }

    /// A string literal, which joins the signature `String`.
    pub(super) fn string(&mut self, text: &Arc<str>) -> Result<Term, Halt> {
        if let Some(&known) = self.strings.get(text) {
            return Ok(known);
        }
        let object = self.atoms.add(Object { home: SigId::STRING, string: Some(text.clone()) })?;
        let all = self.sig(SigId::STRING)?;
        if let Op::Relation { id, .. } = self.terms[all].op
            && let Relation::Constant(tuples) = &mut self.relations[id.0 as usize]
        {
            tuples.push(Tuple::from_iter([Atom::Object(object)]));
        }
        let term = self.objects(&[object]);
        self.strings.insert(text.clone(), term);
        Ok(term)
    }
}
