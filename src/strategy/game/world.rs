//! The values of signatures and fields: those of the two positions at hand, and the fixed ones around them.
//!
//! A fixed field has the value that the facts give it. Where they leave a choice, the choice becomes a part
//! of the position that no move changes, so a claim is about every way to make it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::declare::Slots;
use super::lower::{Lowerer, Value, unsupported};
use super::relation::{Element, Relation, Row};
use crate::budget::Stop;
use crate::model::{BinaryOp, Expr, ExprKind, FieldBody, FieldId, Model, Multiplicity, SigId, SigKind};
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::Halt;
use crate::strategy::logic::{Prop, Substitution, Var};

pub struct World {
    pub position: SigId,
    pub same_position: Prop,
    /// Whether there are positions to speak of. There are none while the facts are read.
    pub has_positions: bool,
    /// The variables of the fields that were declared since it was last emptied.
    pub slots: Slots,
    pub fields: FxHashMap<FieldId, Result<Relation, Halt>>,
    pub subsets: FxHashMap<SigId, Relation>,
    atoms: Vec<SigId>,
}

/// The atoms of a primitive signature, if they are all named.
fn atoms_of(model: &Model, id: SigId) -> Option<Vec<SigId>> {
    let sig = &model[id];
    match &sig.children[..] {
        _ if sig.is_var || sig.is_meta || sig.parent().is_none() || id.is_builtin() => None,
        [] => (sig.multiplicity == Multiplicity::One).then(|| vec![id]),
        children if sig.is_abstract || (sig.multiplicity == Multiplicity::One && children.len() == 1) => {
            children.iter().map(|&child| atoms_of(model, child)).collect::<Option<Vec<_>>>().map(|all| all.concat())
        }
        _ => None,
    }
}

fn conjuncts<'e>(expr: &'e Expr, all: &mut Vec<&'e Expr>) {
    match &expr.kind {
        ExprKind::And(parts) => parts.iter().for_each(|part| conjuncts(part, all)),
        _ => all.push(expr),
    }
}

impl World {
    pub fn new(model: &Model, position: SigId) -> World {
        let atoms = model.sig_ids().filter(|&sig| atoms_of(model, sig).is_some_and(|atoms| atoms == [sig])).collect();
        let (slots, fields, subsets) = Default::default();
        World { position, same_position: Prop::FALSE, has_positions: false, slots, fields, subsets, atoms }
    }

    fn positions(&self) -> impl Iterator<Item = Element> + use<> {
        (0..if self.has_positions { 2 } else { 0 }).map(Element::Position)
    }

    /// All of `univ` that can be named, but for the integers.
    pub fn everything(&self) -> impl Iterator<Item = Element> {
        self.atoms.iter().copied().map(Element::Atom).chain(self.positions())
    }
}

impl<'a> Lowerer<'a> {
    pub fn signature(&mut self, id: SigId, span: Span) -> Result<Relation, Halt> {
        let (model, listed) = (self.model, |element| Row::of(vec![element], Prop::TRUE));
        if id == self.world.position {
            if !self.world.has_positions {
                let hint = "the positions are all the values of the fields that are `valid`, so say it there";
                let error = Diagnostic::error(Code::OverPosition, "a fact or a declaration cannot speak of `Position`");
                return Err(error.at(span).hint(hint).into());
            }
            let rows = self.world.positions().map(listed);
            return Ok(Relation { partial: true, ..self.relation(rows) });
        }
        let rows = match (id, &model[id].kind) {
            (SigId::INT, _) => vec![self.integers(&[0])],
            (SigId::UNIV, _) => [self.integers(&[0])].into_iter().chain(self.world.everything().map(listed)).collect(),
            (SigId::SEQ_INT, _) => return Err(unsupported("sequences", span, "index by an enum")),
            (SigId::STRING, _) => return Err(unsupported("strings", span, "use an enum")),
            (_, SigKind::Subset(parents) | SigKind::Union(parents)) if !model[id].is_var => {
                return self.subset_signature(id, parents, span);
            }
            _ => {
                let atoms = atoms_of(model, id).ok_or_else(|| {
                    let message = format!("a game cannot use `{}`, whose atoms are not fixed", model[id].name);
                    let hint = "make it an `enum`, a `one sig`, or an `abstract sig` that only `one sig`s extend";
                    Diagnostic::error(Code::UnfixedSignature, message).at(span).hint(hint)
                })?;
                atoms.into_iter().map(Element::Atom).map(listed).collect()
            }
        };
        Ok(self.relation(rows))
    }

    fn subset_signature(&mut self, id: SigId, parents: &[SigId], span: Span) -> Result<Relation, Halt> {
        if let Some(known) = self.world.subsets.get(&id) {
            return Ok(known.clone());
        }
        let mut value = Relation::default();
        for &parent in parents {
            let parent = self.signature(parent, span)?;
            if parent.partial || parent.rows.iter().any(|row| !row.vars.is_empty()) {
                let message = format!("a game cannot use `{}`, whose atoms are not fixed", self.model[id].name);
                let hint = "write it as a `pred` or a `fun`";
                return Err(Diagnostic::error(Code::UnfixedSignature, message).at(span).hint(hint).into());
            }
            value = self.union(&value, &parent);
        }
        if matches!(self.model[id].kind, SigKind::Subset(_)) {
            let mut slots = Slots::default();
            let rows = self.subset_of(&value, span, &mut slots)?;
            let subset = self.relation(rows);
            slots.constraints.push(self.subset(&subset, &value));
            self.world.slots.extend(slots);
            value = subset;
        }
        self.world.subsets.insert(id, value.clone());
        Ok(value)
    }

    /// A field's variables are made when it is first read.
    pub fn field(&mut self, id: FieldId, span: Span) -> Result<Relation, Halt> {
        if let Some(known) = self.world.fields.get(&id) {
            return known.clone();
        }
        let owners = self.signature(self.model[id].owner, span)?;
        let what = format!("`{}`, which is defined by way of itself", self.model[id].name);
        self.world.fields.insert(id, Err(unsupported(&what, span, "give it a value that does not depend on it")));
        let value = self.declare_field(id, &owners);
        self.world.fields.insert(id, value.clone());
        value
    }

    fn declare_field(&mut self, id: FieldId, owners: &Relation) -> Result<Relation, Halt> {
        let field = &self.model[id];
        if field.is_var {
            let hint = "`move[p, q]` says how the fields of a position change";
            return Err(unsupported("`var` fields", field.span, hint));
        }
        if field.ty.products().iter().any(|columns| columns[1..].contains(&self.world.position)) {
            let error = Diagnostic::error(Code::OverPosition, format!("the field `{}` holds positions", field.name));
            return Err(error.at(field.span).hint("a field may hold integers, enums and `one` signatures").into());
        }
        // The fields of the second position are copied from those of the first.
        let is_copied = owners.partial && matches!(field.body, FieldBody::Declared(_));
        let (mut images, mut rows, mut all_slots) = (Vec::new(), Vec::new(), Slots::default());
        for owner in &owners.rows[..if is_copied { 1 } else { owners.rows.len() }] {
            if owner.guard != Prop::TRUE {
                return Err(unsupported("the fields of a subset signature", field.span, "move it to the parent"));
            }
            let this = (self.model[field.owner].this, Value::Relation(Relation::single(&owner.tuple)));
            let (image, slots) = self.with([this], |lowerer| lowerer.image_of(id, owner.tuple[0]))?;
            let row = |row: &Row| Row { tuple: [&owner.tuple[..], &row.tuple].concat(), ..row.clone() };
            rows.extend(image.rows.iter().map(row));
            images.push(image);
            all_slots.extend(slots);
        }
        if field.disjoint_values {
            if owners.partial {
                return Err(self.over_positions(field.span));
            }
            all_slots.constraints.push(self.disjoint(&images));
        }
        self.world.slots.extend(all_slots);
        Ok(Relation { partial: owners.partial, ..self.relation(rows) })
    }

    fn image_of(&mut self, id: FieldId, owner: Element) -> Result<(Relation, Slots), Halt> {
        let field = &self.model[id];
        let bound = match &field.body {
            FieldBody::Defined(expr) => return Ok((self.whole(expr)?, Slots::default())),
            FieldBody::Declared(bound) => bound,
        };
        self.unknown(bound, field.span).or_else(|halt| {
            let value = self.stated_value(id, owner).ok_or(halt)?;
            let constraints = vec![self.fits(&value, &bound.shape, bound.multiplicity)?];
            Ok((value, Slots { constraints, ..Slots::default() }))
        })
    }

    /// The right side of a fact `f = e` or `Owner.f = e`. It serves where `f` has too many values to search.
    fn stated_value(&mut self, id: FieldId, owner: Element) -> Option<Relation> {
        let (model, this) = (self.model, Relation::single(&[owner]));
        let Element::Atom(atom) = owner else { return None };
        let lineage = std::iter::successors(Some(atom), |&sig| model[sig].parent()).map(|sig| &model[sig]);
        let mut facts = Vec::new();
        let bodies = model.facts.iter().map(|fact| &fact.body).chain(lineage.clone().flat_map(|sig| &sig.fact));
        bodies.for_each(|body| conjuncts(body, &mut facts));
        let equations = facts.into_iter().flat_map(|fact| match &fact.kind {
            ExprKind::Equal(a, b) => vec![(a, b), (b, a)],
            _ => Vec::new(),
        });
        let is_field = |expr: &Expr| matches!(expr.kind, ExprKind::Field(field) if field == id);
        self.with(lineage.map(|sig| (sig.this, Value::Relation(this.clone()))), |lowerer| {
            equations.into_iter().find_map(|(left, right)| match &left.kind {
                _ if is_field(left) => lowerer.whole(right).ok().map(|all| lowerer.image(&[owner], &all)),
                ExprKind::Binary(BinaryOp::Join, of, field) if is_field(field) => {
                    lowerer.whole(of).ok().filter(|of| *of == this).and_then(|_| lowerer.whole(right).ok())
                }
                _ => None,
            })
        })
    }

    /// What the declaration of a signature says of its atoms, beyond the bounds of its fields.
    pub fn declared_of(&mut self, id: SigId, atoms: &[Row]) -> Result<Prop, Halt> {
        let (sig, mut demands) = (&self.model[id], Vec::new());
        for atom in atoms {
            let mut holds = Vec::new();
            for group in &sig.disjoint_fields {
                let image = |&field: &FieldId| self.field(field, sig.span).map(|all| self.image(&atom.tuple, &all));
                let images: Vec<Relation> = group.iter().map(image).try_collect()?;
                holds.push(self.disjoint(&images));
            }
            if let Some(fact) = &sig.fact {
                let this = (sig.this, Value::Relation(Relation::single(&atom.tuple)));
                holds.push(self.with([this], |lowerer| lowerer.formula(fact))?);
            }
            let holds = self.terms.all(holds);
            demands.push(self.terms.any([!atom.guard, holds]));
        }
        Ok(self.terms.all(demands))
    }

    /// Everything that is said of the fixed signatures. Those that are not fixed are no part of the game.
    fn facts(&mut self) -> Result<Prop, Halt> {
        let (model, mut facts) = (self.model, Vec::new());
        let mut keep = |span: Span, fact: Result<Prop, Halt>| match fact {
            Err(Halt::Refused(error))
                if model.sources.in_library(span)
                    && matches!(error.code, Code::UnfixedSignature | Code::OverPosition) =>
            {
                Ok(())
            }
            fact => fact.map(|fact| facts.push(fact)),
        };
        for id in model.sig_ids().filter(|id| !id.is_builtin()) {
            let sig = &model[id];
            let Ok(atoms) = self.signature(id, sig.span) else { continue };
            for &field in &sig.fields {
                // A field that is refused matters only where it is read.
                if let Err(stop @ Halt::Stopped(_)) = self.field(field, sig.span) {
                    return Err(stop);
                }
            }
            keep(sig.span, Ok(self.has_size(&atoms, sig.multiplicity)))?;
            keep(sig.span, self.declared_of(id, &atoms.rows))?;
        }
        for fact in &model.facts {
            keep(fact.span, self.formula(&fact.body))?;
        }
        let declared = std::mem::take(&mut self.world.slots.constraints);
        Ok(self.terms.all(declared.into_iter().chain(facts)))
    }

    /// Puts in the values that the facts force, and returns the variables that they leave open.
    pub fn settle_facts(&mut self) -> Result<Slots, Halt> {
        let facts = self.facts()?;
        let Slots { vars, numbers, .. } = std::mem::take(&mut self.world.slots);
        let listing = self.terms.list(facts, &[], &vars, 1);
        let Some(example) = listing.rows().next() else {
            if listing.gap.is_some() {
                return Err(Stop::Limit("the facts could not be solved".into()).into());
            }
            let error = Diagnostic::error(Code::NoPosition, "the facts contradict each other, so there is no game");
            let first = self.model.facts.iter().map(|fact| fact.span).find(|&it| !self.model.sources.in_library(it));
            return Err(Diagnostic { span: first, ..error }.into());
        };
        let mut forced = Vec::new();
        for (&var, &value) in vars.iter().zip(example) {
            let (num, value) = (self.terms.var(var), self.terms.constant(value));
            let differs = !self.terms.equal(num, value);
            let other = self.terms.all([differs, facts]);
            let others = self.terms.list(other, &[], &[], 1);
            forced.extend((others.is_empty() && others.gap.is_none()).then_some((var, value)));
        }
        let open = |all: Vec<Var>| all.into_iter().filter(|var| forced.iter().all(|it| it.0 != *var)).collect();
        let mut values = forced.iter().copied().collect::<Substitution>();
        let (mut fields, mut subsets) =
            (std::mem::take(&mut self.world.fields), std::mem::take(&mut self.world.subsets));
        for relation in fields.values_mut().flatten().chain(subsets.values_mut()) {
            let rows = relation.rows.iter().map(|row| row.substituted(self.terms, &mut values)).collect_vec();
            *relation = self.relation(rows);
        }
        (self.world.fields, self.world.subsets) = (fields, subsets);
        Ok(Slots { vars: open(vars), numbers: open(numbers), constraints: vec![values.prop(self.terms, facts)] })
    }
}
