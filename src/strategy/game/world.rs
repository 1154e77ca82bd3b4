//! The values of signatures and fields in a game: the two positions at hand, and the atoms around them.
//!
//! Whatever may vary gets variables when it is first read. `facts` then puts in the values that the facts force.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::declare::Slots;
use super::lower::{Lowerer, Value, unsupported};
use super::relation::{Atom, Element, Relation, Row};
use super::scope::{Scope, named_atoms};
use super::undefined::Partial;
use crate::model::{BinaryOp, Expr, ExprKind, FieldBody, FieldId, Model, SigId, SigKind};
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::Halt;
use crate::strategy::logic::{Interval, Prop};

pub struct World {
    pub position: SigId,
    pub scope: Scope,
    pub same_position: Prop,
    /// Whether there are positions to speak of. There are none while the facts are read.
    pub has_positions: bool,
    /// The variables that were made since it was last emptied.
    pub slots: Slots,
    pub fields: FxHashMap<FieldId, Result<Partial<Relation>, Halt>>,
    pub subsets: FxHashMap<SigId, Relation>,
    /// For each signature with a scope, the atoms that are in none of its extensions.
    pub unnamed: Vec<(SigId, Relation)>,
    named: Vec<SigId>,
}

fn certain(element: Element) -> Row {
    Row::of(vec![element], Prop::TRUE)
}

fn named(sig: SigId) -> Row {
    certain(Element::Atom(Atom { sig, index: None }))
}

impl World {
    pub fn new(model: &Model, position: SigId, scope: Scope) -> World {
        let is_atom = |&sig: &SigId| named_atoms(model, sig).is_some_and(|atoms| atoms == [sig]);
        World {
            position,
            scope,
            same_position: Prop::FALSE,
            has_positions: false,
            slots: Slots::default(),
            fields: FxHashMap::default(),
            subsets: FxHashMap::default(),
            unnamed: Vec::new(),
            named: model.sig_ids().filter(is_atom).collect(),
        }
    }

    fn positions(&self) -> Vec<Row> {
        let count = if self.has_positions { 2 } else { 0 };
        (0..count).map(Element::Position).map(certain).collect()
    }

    /// All of `univ` that takes part, but for the integers.
    pub fn everything(&self) -> Vec<Row> {
        let unnamed = self.unnamed.iter().flat_map(|(_, atoms)| atoms.rows.iter().cloned());
        self.named.iter().copied().map(named).chain(unnamed).chain(self.positions()).collect()
    }
}

impl Lowerer<'_> {
    /// Makes the atoms of the signatures that have a scope.
    ///
    /// No formula can tell two atoms of one signature apart by their numbers. So every instance is a renaming of one in
    /// which the first few are present, and only their count needs a variable.
    pub fn declare_atoms(&mut self) -> Result<(), Halt> {
        let model = self.model;
        let sizes = self.world.scope.sizes.clone();
        let mut slots = Slots::default();
        for &(sig, size) in &sizes {
            let has_children = !model[sig].children.is_empty();
            if model[sig].is_abstract && has_children {
                continue;
            }
            let count = match size.exact && !has_children {
                true => self.terms.constant(size.atoms.into()),
                false => self.slot(Interval { low: 0, high: size.atoms.into() }, &mut slots),
            };
            let mut rows = Vec::new();
            for index in 0..size.atoms {
                let number = self.terms.constant(index.into());
                let is_present = self.terms.less(number, count);
                rows.push(Row::of(vec![Element::Atom(Atom { sig, index: Some(index) })], is_present));
            }
            let atoms = self.relation(rows);
            self.world.unnamed.push((sig, atoms));
        }
        for &(sig, size) in sizes.iter().filter(|(sig, _)| !model[*sig].children.is_empty()) {
            let atoms = self.signature(sig, model[sig].span)?;
            let count = self.count(&atoms);
            let allowed = Interval { low: if size.exact { size.atoms.into() } else { 0 }, high: size.atoms.into() };
            slots.constraints.push(self.terms.within(count, allowed));
        }
        self.world.slots.extend(slots);
        Ok(())
    }

    pub fn signature(&mut self, id: SigId, span: Span) -> Result<Relation, Halt> {
        let model = self.model;
        if id == self.world.position {
            return self.both_positions(span);
        }
        let rows = match (id, &model[id].kind) {
            (SigId::INT, _) => vec![self.integers(&[0])],
            (SigId::UNIV, _) => [vec![self.integers(&[0])], self.world.everything()].concat(),
            (SigId::SEQ_INT, _) => return Err(unsupported("sequences", span, "index by an enum")),
            (SigId::STRING, _) => return Err(unsupported("strings", span, "use an enum")),
            _ if model[id].is_var || model[id].is_meta || !self.world.scope.takes_part(model, id) => {
                return Err(self.unfixed(id, span, "make it an `enum`, or a signature that is not `var`"));
            }
            (_, SigKind::Subset(parents) | SigKind::Union(parents)) => return self.subset_signature(id, parents, span),
            _ => match named_atoms(model, id) {
                Some(atoms) => atoms.into_iter().map(named).collect(),
                None => self.scoped_atoms(id, span)?,
            },
        };
        Ok(self.relation(rows))
    }

    fn both_positions(&mut self, span: Span) -> Result<Relation, Halt> {
        if !self.world.has_positions {
            let hint = "the positions are all the values of the fields that are `valid`, so say it there";
            let error = Diagnostic::error(Code::OverPosition, "a fact or a declaration cannot speak of `Position`");
            return Err(error.at(span).hint(hint).into());
        }
        Ok(Relation { rows: self.world.positions().into(), partial: true })
    }

    fn scoped_atoms(&mut self, id: SigId, span: Span) -> Result<Vec<Row>, Halt> {
        let model = self.model;
        let own = self.world.unnamed.iter().filter(|(sig, _)| *sig == id);
        let mut rows = own.flat_map(|(_, atoms)| atoms.rows.iter().cloned()).collect_vec();
        for &child in &model[id].children {
            rows.extend(self.signature(child, span)?.rows.iter().cloned());
        }
        Ok(rows)
    }

    fn unfixed(&self, id: SigId, span: Span, hint: &str) -> Halt {
        let message = format!("a game cannot use `{}`, whose atoms are not fixed", self.model[id].name);
        Diagnostic::error(Code::UnfixedSignature, message).at(span).hint(hint).into()
    }

    fn subset_signature(&mut self, id: SigId, parents: &[SigId], span: Span) -> Result<Relation, Halt> {
        if let Some(known) = self.world.subsets.get(&id) {
            return Ok(known.clone());
        }
        let mut value = Relation::default();
        for &parent in parents {
            let parent = self.signature(parent, span)?;
            if parent.partial || parent.rows.iter().any(|row| !row.vars.is_empty()) {
                return Err(self.unfixed(id, span, "write it as a `pred` or a `fun`"));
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
        if !self.world.fields.contains_key(&id) {
            let owners = self.signature(self.model[id].owner, span)?;
            // Whoever reads the field while it is being declared finds this.
            let what = format!("`{}`, which is defined by way of itself", self.model[id].name);
            self.world.fields.insert(id, Err(unsupported(&what, span, "give it a value that does not depend on it")));
            let value = self.partial(|lowerer| lowerer.declare_field(id, &owners));
            self.world.fields.insert(id, value);
        }
        let known = self.world.fields[&id].clone()?;
        Ok(self.used(known))
    }

    fn declare_field(&mut self, id: FieldId, owners: &Relation) -> Result<Relation, Halt> {
        let field = &self.model[id];
        if field.is_var {
            let hint = "`move[p, q]` says how the fields of a position change";
            return Err(unsupported("`var` fields", field.span, hint));
        }
        if field.ty.products().iter().any(|columns| columns[1..].contains(&self.world.position)) {
            let error = Diagnostic::error(Code::OverPosition, format!("the field `{}` holds positions", field.name));
            return Err(error.at(field.span).hint("a field may hold integers and other signatures").into());
        }
        // The fields of the second position are copied from those of the first.
        let is_copied = owners.partial && matches!(field.body, FieldBody::Declared(_));
        let declared_owners = if is_copied { &owners.rows[..1] } else { &owners.rows[..] };
        let mut images = Vec::new();
        let mut rows = Vec::new();
        let mut all_slots = Slots::default();
        for owner in declared_owners {
            let this = (self.model[field.owner].this, Value::Relation(Relation::single(&owner.tuple)));
            let image = self.partial(|it| it.with([this], |it| it.image_of(id, owner.tuple[0])))?;
            let (image, slots) = self.used_if(owner.guard, image);
            let image = self.filter(&image, |_, _| owner.guard);
            for row in image.rows.iter() {
                rows.push(Row { tuple: [&owner.tuple[..], &row.tuple].concat(), ..row.clone() });
            }
            images.push(image);
            all_slots.extend(self.only_where(owner.guard, slots));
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

    /// The right side of a fact `f = e` or `Owner.f = e`. It serves where `f` has too many values to search. The fact
    /// holds in every instance, so no other value is lost.
    fn stated_value(&mut self, id: FieldId, owner: Element) -> Option<Relation> {
        let model = self.model;
        let Element::Atom(atom) = owner else { return None };
        let lineage = std::iter::successors(Some(atom.sig), |&sig| model[sig].parent()).map(|sig| &model[sig]);
        let facts = model.facts.iter().map(|fact| &fact.body).chain(lineage.clone().flat_map(|sig| &sig.fact));
        let mut equations = Vec::new();
        for fact in facts.flat_map(Expr::conjuncts) {
            if let ExprKind::Equal(a, b) = &fact.kind {
                equations.extend([(a, b), (b, a)]);
            }
        }
        let this = Value::Relation(Relation::single(&[owner]));
        self.with(lineage.map(|sig| (sig.this, this.clone())), |lowerer| {
            equations.into_iter().find_map(|(left, right)| lowerer.value_by_equation(id, owner, left, right))
        })
    }

    fn value_by_equation(&mut self, id: FieldId, owner: Element, left: &Expr, right: &Expr) -> Option<Relation> {
        let is_field = |expr: &Expr| matches!(expr.kind, ExprKind::Field(field) if field == id);
        match &left.kind {
            _ if is_field(left) => {
                let whole_field = self.whole(right).ok()?;
                Some(self.image(&[owner], &whole_field))
            }
            ExprKind::Binary(BinaryOp::Join, of, field) if is_field(field) => {
                let is_of_owner = self.whole(of).ok()? == Relation::single(&[owner]);
                if is_of_owner { self.whole(right).ok() } else { None }
            }
            _ => None,
        }
    }
}
