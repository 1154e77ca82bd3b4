//! Declares signatures, and links each to its parents.

use itertools::Itertools;

use super::Builder;
use crate::model::algebra::{Hierarchy, Types};
use crate::model::names::{Item, ModuleId};
use crate::model::report::{Checked, Reported};
use crate::model::{Multiplicity, Sig, SigId, SigKind, Type, Var, VarId};
use crate::source::{Code, Diagnostic, Span, closest};
use crate::syntax::MAX_NESTING;
use crate::syntax::ast::{self, ParagraphKind, Parents, Qualifiers};

const MAX_SIGS: usize = 100_000;

/// Where a signature comes from.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub module: ModuleId,
    /// `None` unless it is declared with `sig`.
    pub paragraph: Option<&'a ast::Sig>,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Started,
    /// With the length of its longest chain of ancestors.
    Linked(u32),
    Failed,
}

impl<'a> Builder<'a> {
    pub(super) fn add_builtin_sigs(&mut self) {
        let kinds =
            [SigKind::Univ, SigKind::Extends(SigId::UNIV), SigKind::Extends(SigId::INT), SigKind::Extends(SigId::UNIV)];
        for (name, kind) in ["univ", "Int", "seq/Int", "String"].into_iter().zip(kinds) {
            let sig = self.add_sig(
                name,
                Span::default(),
                Qualifiers::NONE,
                Written { module: ModuleId::MAIN, paragraph: None },
            );
            self.sig_mut(sig).kind = kind;
        }
    }

    /// Adds a top-level signature that no name leads to yet.
    pub(super) fn add_sig(&mut self, name: &str, span: Span, qualifiers: Qualifiers, written: Written<'a>) -> SigId {
        let id = SigId(self.model.sigs.len() as u32);
        let this = VarId(self.model.vars.len() as u32);
        self.model.vars.push(Var { name: "this".to_owned(), span, ty: Type::of(id) });
        self.model.sigs.push(Sig {
            name: name.to_owned(),
            label: name.to_owned(),
            span,
            kind: SigKind::Extends(SigId::UNIV),
            children: Vec::new(),
            multiplicity: qualifiers.multiplicity,
            is_abstract: qualifiers.is_abstract,
            is_private: qualifiers.is_private,
            is_var: qualifiers.is_var,
            is_enum: false,
            is_meta: false,
            made_exact: None,
            fields: Vec::new(),
            disjoint_fields: Vec::new(),
            this,
            fact: None,
        });
        self.sigs.push(written);
        self.names.sig_types.push(Types::single(&[id]));
        id
    }

    pub(super) fn room_for_sig(&mut self, span: Span) -> Checked<()> {
        if self.model.sigs.len() < MAX_SIGS {
            return Ok(());
        }
        Err(self.report.limit(format!("the model passes the limit of {MAX_SIGS} signatures"), span, "split the model"))
    }

    fn declare_sig(
        &mut self,
        name: &ast::Name,
        span: Span,
        qualifiers: Qualifiers,
        written: Written<'a>,
    ) -> Checked<SigId> {
        self.room_for_sig(name.span)?;
        let id = self.add_sig(&name.text, span, qualifiers, written);
        self.names.declare(name, written.module, qualifiers.is_private, Item::Sig(id));
        Ok(id)
    }

    pub(super) fn declare_sigs(&mut self, module: ModuleId, text: &'a ast::Module) -> Checked<()> {
        let params = text.header.iter().flat_map(|header| &header.params);
        let declared = text.paragraphs.iter().flat_map(|paragraph| match &paragraph.kind {
            ParagraphKind::Sig(sig) => None.into_iter().chain(&sig.names[..]),
            ParagraphKind::Enum(all) => Some(&all.name).into_iter().chain(&all.values[..]),
            _ => None.into_iter().chain(&[][..]),
        });
        let distinct = self.require_distinct("signatures", params.clone().map(|param| &param.name).chain(declared));
        self.report.tolerate(distinct)?;
        let bare = Written { module, paragraph: None };
        // Nothing fills in the parameters of the main module, so they stand for any signatures.
        for param in params.filter(|_| module == ModuleId::MAIN) {
            let sig = self.declare_sig(&param.name, param.name.span, Qualifiers::NONE, bare)?;
            self.sig_mut(sig).made_exact = param.is_exact.then_some(param.name.span);
        }
        for paragraph in &text.paragraphs {
            match &paragraph.kind {
                ParagraphKind::Sig(sig) => sig.names.iter().try_for_each(|name| {
                    self.declare_sig(name, sig.head, sig.qualifiers, Written { module, paragraph: Some(sig) }).map(drop)
                })?,
                ParagraphKind::Enum(all) => self.declare_enum(all, paragraph.span.to(all.name.span), bare)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn declare_enum(&mut self, all: &ast::Enum, span: Span, written: Written<'a>) -> Checked<()> {
        let plain = Qualifiers { is_private: all.is_private, ..Qualifiers::NONE };
        let head = Span { end: all.name.span.end, ..span };
        let parent = self.declare_sig(&all.name, head, Qualifiers { is_abstract: true, ..plain }, written)?;
        self.sig_mut(parent).is_enum = true;
        for value in &all.values {
            let sig =
                self.declare_sig(value, value.span, Qualifiers { multiplicity: Multiplicity::One, ..plain }, written)?;
            self.sig_mut(sig).kind = SigKind::Extends(parent);
        }
        Ok(())
    }

    pub(super) fn sig_named(&mut self, module: ModuleId, name: &ast::Name) -> Checked<SigId> {
        let text = &name.text;
        self.note_name(module, name, |names| names.declared_sigs(module, text).iter().map(|&(_, span)| span).collect());
        let error = match self.names.sigs(module, text)[..] {
            [sig] => return Ok(sig),
            [] => {
                let is_sig = |known: &&str| !self.names.sigs(module, known).is_empty();
                let known = self.names.visible_names(module).filter(is_sig).chain(["Int", "String"]);
                let error = Diagnostic::error(Code::UnknownName, format!("there is no signature `{text}`"));
                match closest(text, known).filter(|_| !self.report.is_halted()) {
                    Some(known) => error.hint(format!("did you mean `{known}`?")).repair(name.span, known),
                    None if matches!(&**text, "Time" | "step" | "Steps") => {
                        error.hint("the length of traces is set with `steps`")
                    }
                    None => error.hint(format!("check the spelling, or declare it: `sig {text} {{}}`")),
                }
            }
            _ => Diagnostic::error(Code::AmbiguousName, format!("several modules have a signature `{text}`"))
                .hint(format!("say which: `this/{text}`, or `alias/{text}`")),
        };
        Err(self.report.error(error.at(name.span)))
    }

    /// Gives the signatures in an order that has parents first.
    pub(super) fn link_sigs(&mut self) -> Checked<Vec<SigId>> {
        let mut progress = vec![Progress::Waiting; self.model.sigs.len()];
        let mut order = Vec::new();
        for sig in self.model.sig_ids() {
            self.link_sig(sig, 0, &mut progress, &mut order).ok();
        }
        for sig in self.model.sig_ids().filter(|sig| !matches!(progress[sig.0 as usize], Progress::Linked(_))) {
            self.report.tolerate::<()>(Err(Reported))?;
            // No linked signature descends from this one, so at the top it can be in no cycle.
            self.sig_mut(sig).kind = SigKind::Extends(SigId::UNIV);
            order.push(sig);
        }
        self.build_hierarchy();
        for &sig in &order {
            self.assign_type(sig);
        }
        Ok(order)
    }

    pub(super) fn build_hierarchy(&mut self) {
        self.model.sigs.iter_mut().for_each(|sig| sig.children.clear());
        for sig in self.model.sig_ids() {
            if let Some(parent) = self.model[sig].parent() {
                self.sig_mut(parent).children.push(sig);
            }
        }
        self.names.hierarchy = Hierarchy::of(&self.model);
    }

    /// Gives the length of the longest chain of ancestors. `below` is that of the descendants that led here.
    fn link_sig(&mut self, sig: SigId, below: u32, progress: &mut [Progress], order: &mut Vec<SigId>) -> Checked<u32> {
        let span = self.model[sig].span;
        match progress[sig.0 as usize] {
            Progress::Linked(height) => return Ok(height),
            Progress::Failed => return Err(Reported),
            _ if self.report.is_halted() => return Err(Reported),
            Progress::Started => {
                let message = format!("`{}` is its own ancestor", self.model[sig].name);
                let error = Diagnostic::error(Code::BadParent, message).at(span);
                return Err(self.report.error(error.hint("make one signature of the cycle top-level")));
            }
            Progress::Waiting => progress[sig.0 as usize] = Progress::Started,
        }
        let linked = self.require_shallow(below, span).and_then(|()| {
            let mut height = 0;
            for parent in self.find_parents(sig)? {
                height = height.max(self.link_sig(parent, below + 1, progress, order)? + 1);
                self.check_parent(sig, parent)?;
            }
            self.require_shallow(height, span).map(|()| height)
        });
        progress[sig.0 as usize] = linked.map_or(Progress::Failed, Progress::Linked);
        order.extend(linked.map(|_| sig));
        linked
    }

    fn require_shallow(&mut self, levels: u32, span: Span) -> Checked<()> {
        if levels <= MAX_NESTING {
            return Ok(());
        }
        let message = format!("signatures are nested past the limit of {MAX_NESTING} levels");
        Err(self.report.limit(message, span, "flatten the hierarchy"))
    }

    /// Resolves the written parents of a signature, and records them in its kind.
    fn find_parents(&mut self, sig: SigId) -> Checked<Vec<SigId>> {
        let Written { module, paragraph: Some(paragraph) } = self.sigs[sig.0 as usize] else { return Ok(Vec::new()) };
        let (names, kind): (&[_], fn(Vec<SigId>) -> SigKind) = match &paragraph.parents {
            Parents::None => return Ok(Vec::new()),
            Parents::Extends(parent) => (std::slice::from_ref(parent), |parents| SigKind::Extends(parents[0])),
            Parents::In(parents) => (parents, SigKind::Subset),
            Parents::Equal(parents) => (parents, SigKind::Union),
        };
        // `none` adds nothing to a union of parents, but cannot be the only one.
        let some = names.iter().any(|name| &*name.text != "none");
        let named = names.iter().filter(|name| !some || &*name.text != "none").map(|name| self.sig_named(module, name));
        let named: Checked<Vec<SigId>> = named.collect();
        let Some(named) = self.report.tolerate(named)? else { return Ok(Vec::new()) };
        let parents: Vec<SigId> = named.into_iter().unique().collect();
        self.sig_mut(sig).kind = kind(parents.clone());
        Ok(parents)
    }

    fn check_parent(&mut self, id: SigId, parent_id: SigId) -> Checked<()> {
        let (sig, parent) = (&self.model[id], &self.model[parent_id]);
        let (name, above, span) = (&sig.name, &parent.name, sig.span);
        let as_subset = || format!("write `sig {name} in {above}` instead");
        let (message, hint) = match (&sig.kind, &parent.kind) {
            (SigKind::Subset(_) | SigKind::Union(_), _) if sig.is_abstract => {
                ("a subset signature cannot be abstract".to_owned(), "remove `abstract`, or use `extends`".to_owned())
            }
            (SigKind::Extends(_), SigKind::Subset(_) | SigKind::Union(_)) => {
                (format!("`{above}` is a subset signature, which cannot be extended"), as_subset())
            }
            (SigKind::Extends(_), SigKind::Extends(_)) if parent_id.is_builtin() => {
                (format!("`{above}` is built in, and cannot be extended"), as_subset())
            }
            (SigKind::Extends(_), &SigKind::Extends(grandparent))
                if self.model[grandparent].is_enum || (parent.is_enum && sig.multiplicity != Multiplicity::One) =>
            {
                (format!("`{above}` belongs to an enum, whose values are single atoms"), as_subset())
            }
            (SigKind::Union(_), _) if parent.is_var && !sig.is_var => {
                let message = format!("`{name}` is not declared `var`, but it changes with `{above}`");
                let warning = Diagnostic::warning(Code::StaticAndVar, message).hint(format!("write `var sig {name}`"));
                self.warn(warning.at(span));
                self.sig_mut(id).is_var = true;
                return Ok(());
            }
            (kind, _) => {
                let message = match (sig.is_var, parent.is_var) {
                    (false, true) => {
                        format!("`{name}` is static, so the part of `{above}` that it holds cannot change")
                    }
                    (true, false) if parent_id != SigId::UNIV && matches!(kind, SigKind::Extends(_)) => {
                        format!("`{name}` is `var`, but it extends the static `{above}`, so it cannot change")
                    }
                    _ => return Ok(()),
                };
                let hint = format!("for a part that changes, write `var sig {name} in {above}`");
                self.warn(Diagnostic::warning(Code::StaticAndVar, message).at(span).hint(hint));
                return Ok(());
            }
        };
        Err(self.report.error(Diagnostic::error(Code::BadParent, message).at(span).hint(hint)))
    }

    /// A subset signature has the type of its parents, and the value of an enum that of the enum.
    pub(super) fn assign_type(&mut self, sig: SigId) {
        let parents = match &self.model[sig].kind {
            SigKind::Subset(parents) | SigKind::Union(parents) => &parents[..],
            SigKind::Extends(parent) if self.model[*parent].is_enum => std::slice::from_ref(parent),
            _ => return,
        };
        let mut ty = Types::default();
        for parent in parents {
            self.effort.algebra(&self.names).merge(&mut ty, &self.names.sig_types[parent.0 as usize]);
        }
        let this = self.model[sig].this;
        self.model.vars[this.0 as usize].ty = ty.clone().into_relation();
        self.names.sig_types[sig.0 as usize] = ty;
    }
}
