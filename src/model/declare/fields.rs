//! Declares the fields of signatures.

use rustc_hash::FxHashMap;

use super::Builder;
use super::sigs::Written;
use crate::model::algebra::Types;
use crate::model::check::Place;
use crate::model::names::{Item, ModuleId};
use crate::model::report::Checked;
use crate::model::{Expr, ExprKind, Field, FieldBody, FieldId, SigId};
use crate::source::{Code, Diagnostic};
use crate::syntax::ast;

impl Builder<'_> {
    /// Declares the fields that are `defined` with `=`, or else the others.
    pub(super) fn declare_fields(&mut self, parents_first: &[SigId], defined: bool) {
        for &sig in parents_first {
            let Written { module, paragraph: Some(paragraph) } = self.sigs[sig.0 as usize] else { continue };
            if self.report.is_halted() {
                return;
            }
            let distinct = self.require_distinct("fields", paragraph.fields.iter().flat_map(|decl| &decl.names));
            for decl in paragraph.fields.iter().filter(|decl| decl.is_definition == defined) {
                if distinct.and_then(|()| self.declare_field(module, sig, decl)).is_err() {
                    decl.names.iter().for_each(|name| self.names.declare(name, module, false, Item::Broken));
                }
            }
        }
    }

    fn declare_field(&mut self, module: ModuleId, owner: SigId, decl: &ast::Decl) -> Checked<()> {
        let place = if decl.is_definition { Place::DefinedField(owner) } else { Place::FieldBound(owner) };
        let (body, ty) = self.checker(module, place).field(owner, decl)?;
        self.warn_if_static(owner, decl, &body);
        let field = Field {
            name: String::new(),
            span: decl.span,
            owner,
            ty,
            body,
            disjoint_values: decl.has_disjoint_values,
            is_private: decl.is_private || self.model[owner].is_private,
            is_var: decl.is_var,
        };
        let ids: Vec<FieldId> = decl.names.iter().map(|name| self.add_field(module, name, field.clone())).collect();
        if decl.is_disjoint && ids.len() > 1 {
            self.sig_mut(owner).disjoint_fields.push(ids);
        }
        Ok(())
    }

    pub(super) fn add_field(&mut self, module: ModuleId, name: &ast::Name, field: Field) -> FieldId {
        let id = FieldId(self.model.fields.len() as u32);
        self.names.declare(name, module, field.is_private, Item::Field(id));
        self.sig_mut(field.owner).fields.push(id);
        self.model.fields.push(Field { name: name.text.to_string(), ..field });
        id
    }

    fn warn_if_static(&mut self, owner: SigId, decl: &ast::Decl, body: &FieldBody) {
        let mut changing = self.model[owner].is_var.then_some(owner);
        match body {
            FieldBody::Declared(bound) => {
                bound.shape.for_each_expr(&mut |expr| changing = changing.or(self.var_sig_in(expr)))
            }
            FieldBody::Defined(expr) => changing = changing.or(self.var_sig_in(expr)),
        }
        if let Some(sig) = changing.filter(|_| !decl.is_var) {
            let message = format!("`{}` is static, but `{}` is `var`", decl.names[0].text, self.model[sig].name);
            let hint = "a static field holds the same atoms in every state; put `var` before it to let it change";
            self.warn(Diagnostic::warning(Code::StaticAndVar, message).at(decl.span).hint(hint));
        }
    }

    fn var_sig_in(&self, expr: &Expr) -> Option<SigId> {
        match expr.kind {
            ExprKind::Sig(sig) => self.model[sig].is_var.then_some(sig),
            _ => expr.children().into_iter().find_map(|child| self.var_sig_in(child)),
        }
    }

    /// Two fields of one name must have owners with no atom in common.
    pub(super) fn reject_field_clashes(&mut self) {
        let mut owners: FxHashMap<&str, Vec<(_, FieldId)>> = FxHashMap::default();
        for id in self.model.field_ids() {
            let field = &self.model[id];
            let Types { products, .. } = &self.names.sig_types[field.owner.0 as usize];
            owners
                .entry(&field.name)
                .or_default()
                .extend(products.iter().map(|sig| (self.names.hierarchy.range(sig[0]), id)));
        }
        let mut clashes = Vec::new();
        for ranges in owners.values_mut() {
            // Ranges nest or are apart, so if any two overlap, two neighbours do.
            ranges.sort_unstable();
            let clash = ranges.windows(2).find(|pair| pair[1].0.0 < pair[0].0.1);
            clashes.extend(clash.map(|pair| (pair[0].1.max(pair[1].1), pair[0].1.min(pair[1].1))));
        }
        clashes.sort_unstable();
        for (second, first) in clashes {
            let (first, second) = (&self.model[first], &self.model[second]);
            let (a, b) = (&self.model[first.owner].name, &self.model[second.owner].name);
            let message = format!("`{a}` and `{b}` can share atoms, so both cannot have a field `{}`", first.name);
            let error =
                Diagnostic::error(Code::DuplicateName, message).at(second.span).label(first.span, "the other is here");
            self.report.add(error.hint("rename one; a signature already has the fields of its parent"));
            let name = ast::Name { text: first.name.as_str().into(), span: second.span };
            self.names.declare(&name, self.sigs[second.owner.0 as usize].module, false, Item::Broken);
        }
    }
}
