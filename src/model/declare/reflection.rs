//! `$` reflection: an atom `S$` for each signature and `S$f` for each field, with defined fields.

use super::Builder;
use super::sigs::Written;
use crate::model::algebra::Types;
use crate::model::check::union_of;
use crate::model::names::{Item, ModuleId};
use crate::model::report::Checked;
use crate::model::*;
use crate::source::Span;
use crate::syntax::ast::{Name, Qualifiers};

/// How many members the fields `subfields` may have in all.
const MAX_SUBFIELDS: usize = 100_000;

/// The fact that keeps a signature empty.
fn impossible() -> Expr {
    Expr::formula(ExprKind::Or(Vec::new()), Span::default())
}

impl Builder<'_> {
    pub(super) fn reflect(&mut self) -> Checked<()> {
        let sigs: Vec<SigId> = self.model.sig_ids().filter(|sig| !sig.is_builtin()).collect();
        let fields: Vec<FieldId> = self.model.field_ids().collect();
        let [sig_root, field_root] = ["sig$", "field$"].map(|name| {
            let qualifiers = Qualifiers { is_abstract: true, ..Qualifiers::NONE };
            self.add_meta_sig(name, ModuleId::MAIN, Span::default(), qualifiers, SigId::UNIV)
        });
        let mut of_sig = vec![sig_root; self.model.sigs.len()];
        for &sig in &sigs {
            of_sig[sig.0 as usize] = self.add_atom(sig, "", self.model[sig].is_private, sig_root)?;
        }
        let mut of_field = Vec::new();
        for &field in &fields {
            let Field { owner, name, is_private, .. } = self.model[field].clone();
            of_field.push(self.add_atom(owner, &name, is_private, field_root)?);
        }
        self.build_hierarchy();
        let of_sigs = sigs.iter().map(|&sig| (of_sig[sig.0 as usize], self.model[sig].is_var));
        let atoms = of_sigs.chain(fields.iter().zip(&of_field).map(|(&field, &atom)| (atom, self.model[field].is_var)));
        let (changing, fixed): (Vec<_>, Vec<_>) = atoms.partition(|&(_, is_var)| is_var);
        for (name, members) in [("var$", changing), ("static$", fixed)] {
            self.add_meta_set(name, members.into_iter().map(|(atom, _)| atom).collect(), sig_root);
        }
        for (&field, &atom) in fields.iter().zip(&of_field) {
            let Field { ty, span, is_var, .. } = self.model[field].clone();
            self.define(atom, "value", Expr::new(ExprKind::Field(field), ty, span), is_var)?;
        }
        let mut total = 0;
        for &sig in &sigs {
            let (atom, Sig { span, is_var, .. }) = (of_sig[sig.0 as usize], &self.model[sig]);
            let (span, is_var) = (*span, *is_var);
            let atoms = |fields: &[FieldId]| fields.iter().map(|field| of_field[field.0 as usize]).collect::<Vec<_>>();
            let (own, all) = (atoms(&self.model[sig].fields), atoms(&self.fields_from(sig)));
            let parent =
                self.model[sig].parent().filter(|parent| !parent.is_builtin()).map(|parent| of_sig[parent.0 as usize]);
            total += all.len();
            if total > MAX_SUBFIELDS {
                let message = format!("reflection passes the limit of {MAX_SUBFIELDS} members of `subfields`");
                return Err(self.report.limit(message, span, "do without `$` names in a model of this size"));
            }
            let ty = self.names.sig_types[sig.0 as usize].clone().into_relation();
            self.define(atom, "value", Expr::new(ExprKind::Sig(sig), ty, span), is_var)?;
            for (name, members) in [("fields", own), ("parent", Vec::from_iter(parent)), ("subfields", all)] {
                self.define(atom, name, self.set_of(&members, span), false)?;
            }
        }
        // An abstract signature with no children would be free to hold atoms.
        for root in
            [sig_root, field_root].into_iter().filter(|&root| self.model[root].children.is_empty()).collect::<Vec<_>>()
        {
            self.sig_mut(root).fact = Some(impossible());
        }
        Ok(())
    }

    fn add_meta_sig(
        &mut self,
        name: &str,
        module: ModuleId,
        span: Span,
        qualifiers: Qualifiers,
        parent: SigId,
    ) -> SigId {
        let id = self.add_sig(name, span, qualifiers, Written { module, paragraph: None });
        self.names.declare(&Name { text: name.into(), span }, module, qualifiers.is_private, Item::Sig(id));
        let label = format!("{}/{name}", self.names.modules[module.0].path);
        let sig = self.sig_mut(id);
        (sig.label, sig.kind, sig.is_meta) = (label, SigKind::Extends(parent), true);
        id
    }

    /// Adds a name for some of the atoms. With none, it is an empty subset of `root`.
    fn add_meta_set(&mut self, name: &str, members: Vec<SigId>, root: SigId) {
        let id = self.add_meta_sig(name, ModuleId::MAIN, Span::default(), Qualifiers::NONE, root);
        let sig = self.sig_mut(id);
        (sig.kind, sig.fact) = match members.is_empty() {
            true => (SigKind::Subset(vec![root]), Some(impossible())),
            false => (SigKind::Union(members), None),
        };
        self.assign_type(id);
    }

    /// Adds `S$member`.
    fn add_atom(&mut self, sig: SigId, member: &str, is_private: bool, root: SigId) -> Checked<SigId> {
        let (name, span) = (format!("{}${member}", self.model[sig].name), self.model[sig].span);
        self.room_for_sig(span)?;
        let qualifiers = Qualifiers { multiplicity: Multiplicity::One, is_private, ..Qualifiers::NONE };
        Ok(self.add_meta_sig(&name, self.sigs[sig.0 as usize].module, span, qualifiers, root))
    }

    fn define(&mut self, owner: SigId, name: &str, value: Expr, is_var: bool) -> Checked<()> {
        let (module, span) = (self.sigs[owner.0 as usize].module, value.span);
        let ty =
            self.effort.algebra(&self.names).binary(BinaryOp::Product, &Types::single(&[owner]), &Types::of(&value.ty));
        self.checker(module, check::Place::Body).check_arity(&ty, span)?;
        let (ty, body) = (ty.into_relation(), FieldBody::Defined(value));
        let field =
            Field { name: String::new(), span, owner, ty, body, disjoint_values: false, is_private: false, is_var };
        self.add_field(module, &Name { text: name.into(), span }, field);
        Ok(())
    }

    /// The fields of a signature and of all that extend it.
    fn fields_from(&self, sig: SigId) -> Vec<FieldId> {
        let (mut fields, mut pending) = (Vec::new(), vec![sig]);
        while let Some(sig) = pending.pop() {
            fields.extend(&self.model[sig].fields);
            pending.extend(self.model[sig].children.iter().rev());
        }
        fields
    }

    /// With no members its type is `univ`, as in Alloy, so that a join with it draws no warning.
    fn set_of(&self, members: &[SigId], span: Span) -> Expr {
        let mut ty = Types::empty(1);
        let algebra = self.effort.algebra(&self.names);
        members.iter().for_each(|&member| algebra.add(&mut ty, &[member]));
        let ty = if members.is_empty() { Type::of(SigId::UNIV) } else { ty.into_relation() };
        let parts: Vec<Expr> = members.iter().map(|&sig| Expr::new(ExprKind::Sig(sig), Type::of(sig), span)).collect();
        union_of(&parts, &ty, span)
    }
}
