//! The values of signatures, what their declarations say of them, and the relations that they are made of.

use std::sync::Arc;

use super::atoms::top_level;
use super::build::Builder;
use super::{Columns, Declaration, Halt, Object, Op, Relation, RelationId, Term};
use crate::instance::{Atom, Tuple};
use crate::model::{FieldId, Multiplicity, SigId, SigKind};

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
                let range = self.union_of(parents)?;
                let lone = if self.multiplicity(id).is_at_most_one() { Columns::only(0) } else { Columns::NONE };
                self.unknown_within(range, lone, self.model[id].is_var)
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

    pub(super) fn is_relaxed(&self, declaration: Declaration) -> bool {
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
        let sig = &self.model[id];
        let is_relaxed = self.is_relaxed(Declaration::Sig(id));
        let mut parts: Vec<Extent> = sig.children.iter().map(|&child| self.primitive(child)).collect();
        self.terms.here = sig.span;
        let lower = self.atoms.lower[id.0 as usize].clone();
        let optional = self.atoms.optional[id.0 as usize].len();

        // A fixed signature holds just its lower bound. A covered one has no remainder.
        let is_fixed = optional == 0 && parts.iter().all(|part| self.terms[part.now].timing.is_static());
        let is_covered = sig.is_abstract && !sig.children.is_empty() && !is_relaxed;
        if !is_covered && !is_fixed {
            parts.push(self.remainder(id));
        }
        let mut laws = Vec::new();
        if !is_relaxed {
            laws.push(self.parts_are_disjoint(id, &parts));
        }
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
        // The bounds keep the scope by themselves, unless the signature shares a larger pool.
        if let Some(size) = self.input.scopes.of(id)
            && lower.len() + optional > size.atoms as usize
        {
            laws.push(self.terms.make(Op::AtMost(size.atoms), &[whole.ever]));
        }
        let laws = self.terms.and(laws);
        self.hold_always(laws);
        self.sigs[id.0 as usize] = Some(whole.now);
        whole
    }

    /// The atoms of a signature that are in none of its extensions.
    fn remainder(&mut self, id: SigId) -> Extent {
        let sig = &self.model[id];
        let spare = self.objects(&self.atoms.spare(self.model, id));
        // Where no other signature could have the atoms, there is no place to choose.
        let owns_all = sig.is_var && sig.is_top_level() && sig.children.is_empty();
        let ever = if owns_all { spare } else { self.unknown(spare, Columns::NONE, false) };
        let now = if sig.is_var { self.unknown(ever, Columns::NONE, true) } else { ever };
        Extent { now, ever }
    }

    /// `parts` are the extensions in order, and then the remainder if there is one.
    fn parts_are_disjoint(&mut self, id: SigId, parts: &[Extent]) -> Term {
        let children = &self.model[id].children;
        let mut sharing = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            // An extension with no optional atoms has only its own, which no other part may hold.
            let has_own_atoms =
                children.get(index).is_some_and(|child| self.atoms.optional[child.0 as usize].is_empty());
            if !has_own_atoms {
                sharing.push(part.ever);
            }
        }
        self.all_disjoint(&sharing)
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

    /// In every state, the law holds with each atom of the signature as `this`.
    pub(super) fn for_each_this(
        &mut self,
        sig: SigId,
        law: impl FnOnce(&mut Self, Term) -> Result<Term, Halt>,
    ) -> Result<Term, Halt> {
        let this = self.model[sig].this;
        let atoms = self.sig(sig)?;
        let law = |builder: &mut Self, atom: Term| builder.with_value(this, atom, |builder| law(builder, atom));
        // In a `one sig`, Alloy reads `this` as the signature, which may be another atom in the next state.
        let is_one = self.multiplicity(sig) == Multiplicity::One;
        let now = if is_one { law(self, atoms)? } else { self.for_each_atom(atoms, law)? };
        Ok(self.terms.always(now))
    }

    pub(super) fn never_changes(&mut self, relation: Term) -> Term {
        let next = self.terms.prime(relation);
        self.terms.make(Op::Equal, &[relation, next])
    }

    pub(super) fn hold_always(&mut self, law: Term) {
        let law = self.terms.always(law);
        self.declared.push(law);
    }

    /// An unknown relation that lies within the range in every state.
    pub(super) fn unknown_within(&mut self, range: Term, lone: Columns, is_var: bool) -> Term {
        let value = self.unknown(range, lone, is_var);
        // The encoder keeps a static relation within the range of the first state only.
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
        let lone = if objects.len() <= 1 { Columns::only(0) } else { Columns::NONE };
        self.constant(1, lone, tuples)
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
