//! What a name can mean where it stands: a local, a macro, or any number of overloads.

use rustc_hash::FxHashSet;

use super::apply::{Meaning, Overloads, Reading, State};
use super::macros::MacroCall;
use super::term::{Origin, Term};
use super::{Binding, Checker, Local, Place, THIS};
use crate::model::algebra::Types;
use crate::model::names::{Item, builtin_sig};
use crate::model::report::{Checked, Reported};
use crate::model::{BinaryOp, Expr, ExprKind, FieldId, FuncId, Multiplicity, SigId, SigKind};
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::{OLD_DISJ, ast};

impl Checker<'_> {
    pub(super) fn bind_this(&mut self, sig: SigId) {
        // In the fact of a `one sig`, `this` is the signature itself, which may change with time.
        let is_itself = self.context.place == Place::SigFact(sig) && self.model[sig].multiplicity == Multiplicity::One;
        let local = if is_itself { Local::Sig(sig) } else { Local::Var(self.model[sig].this) };
        self.push_local(THIS.into(), self.model[sig].span, local);
    }

    /// `global` is for `@name`, which passes over locals, macros and the implicit `this`.
    pub(super) fn lookup(&mut self, name: &str, span: Span, global: bool) -> Checked<Meaning> {
        if !global {
            if let Some(local) = self.local(name, span)? {
                return Ok(local);
            }
            if let Some(call) = self.find_macro(name, span)? {
                self.report.note_use(span, call.definition.name.span);
                return self.expand_if_complete(call);
            }
        }
        let constant = |kind, ty: Types| Ok(Meaning::Term(Term::done(Expr::new(kind, ty.into_relation(), span))));
        match (name, builtin_sig(name)) {
            ("none", _) => return constant(ExprKind::Empty, Types::empty(1)),
            ("iden", _) => return constant(ExprKind::Iden, Types::single(&[SigId::UNIV; 2])),
            (_, Some(sig)) => return Ok(Meaning::Term(Term::done(self.sig_expr(sig, span)))),
            _ => {}
        }
        let readings = self.readings(name, span, global)?;
        if readings.is_empty() {
            return Err(self.unknown_name(name, span));
        }
        Ok(Meaning::Overloads(Overloads { name: span, span, readings }))
    }

    /// The arguments of `disjoint[a, b]` or `a.disjoint[b]`, which means `disj` where nothing has that name.
    pub(super) fn arguments_of_old_disj<'e>(
        &self,
        callee: &'e ast::Expr,
        args: &'e [ast::Expr],
    ) -> Option<Vec<&'e ast::Expr>> {
        let (receiver, word) = match &callee.kind {
            ast::Kind::Binary(ast::Binary::Relational(BinaryOp::Join), sides) => (Some(&sides[0]), &sides[1]),
            _ => (None, callee),
        };
        if !matches!(&word.kind, ast::Kind::Name(name) if &**name == OLD_DISJ) {
            return None;
        }
        let is_local = self.context.locals.get(OLD_DISJ).is_some_and(|locals| !locals.is_empty());
        let declared = self.names.find(self.context.module, OLD_DISJ, |item| !matches!(item, Item::Assertion(_)));
        (!is_local && declared.is_empty()).then(|| receiver.into_iter().chain(args).collect())
    }

    fn local(&mut self, name: &str, span: Span) -> Checked<Option<Meaning>> {
        let Some(binding) = self.context.locals.get(name).and_then(|locals| locals.last()) else { return Ok(None) };
        let Binding { span: declaration, local } = binding.clone();
        if name != THIS {
            self.report.note_use(span, declaration);
        }
        let expr = match local {
            Local::Var(var) => {
                self.used.insert(var);
                Expr::new(ExprKind::Var(var), self.model[var].ty.clone(), span)
            }
            Local::Sig(sig) => self.sig_expr(sig, span),
            Local::Alias { meaning, nodes, height } => {
                return self.account(nodes, height, span).map(|()| Some(meaning));
            }
            Local::Broken => return Err(Reported),
        };
        Ok(Some(Meaning::Term(Term::done(expr))))
    }

    fn find_macro(&mut self, name: &str, span: Span) -> Checked<Option<MacroCall>> {
        let found = self.names.find(self.context.module, name, |item| matches!(item, Item::Macro(_)));
        let mut calls = found.into_iter().filter_map(|entry| match &entry.item {
            Item::Macro(definition) => Some(MacroCall::new(definition, entry.module, span)),
            _ => None,
        });
        match (calls.next(), calls.next()) {
            (Some(first), Some(second)) => {
                let error = Diagnostic::error(Code::AmbiguousName, format!("several modules have a macro `{name}`"))
                    .label(first.definition.name.span, "one is here")
                    .label(second.definition.name.span, "another is here");
                Err(self.error(error.at(span).hint(format!("say which: `this/{name}`, or `alias/{name}`"))))
            }
            (first, _) => Ok(first),
        }
    }

    fn readings(&mut self, name: &str, span: Span, global: bool) -> Checked<Vec<Reading>> {
        let (names, module) = (self.names, self.context.module);
        let entries = names.find(module, name, |item| !matches!(item, Item::Macro(_) | Item::Assertion(_)));
        self.note_candidates(span, entries.iter().map(|entry| entry.span));
        let sig_reading =
            |(sig, declared)| Reading::value(Origin::Sig(sig, declared), Term::done(self.sig_expr(sig, span)));
        let mut readings: Vec<Reading> =
            names.sigs_among(&entries, module, name).into_iter().map(sig_reading).collect();
        self.work(16 * entries.len(), span)?;
        for entry in entries {
            match entry.item {
                Item::Func(func) if self.sees_functions => self.func_readings(func, span, &mut readings)?,
                Item::Field(field) => readings.extend(self.field_reading(field, entry.span, span, global)?),
                Item::Broken => return Err(Reported),
                _ => {}
            }
        }
        Ok(readings)
    }

    fn this(&mut self, span: Span) -> Checked<Term> {
        let this = self.lookup(THIS, span, false)?;
        self.collapse(this)
    }

    fn func_readings(&mut self, func: FuncId, span: Span, readings: &mut Vec<Reading>) -> Checked<()> {
        let origin = Origin::Func(func, self.model[func].span);
        let first = self.owner().and_then(|_| self.model[func].param_vars().next());
        if let Some(first) = first {
            let this = self.this(span)?;
            if self.algebra.overlap(&this.ty, &self.types_of(first)) {
                readings.push(Reading { origin, state: self.call_with(func, vec![this], true, span) });
            }
        }
        readings.push(Reading { origin, state: self.call_with(func, Vec::new(), false, span) });
        Ok(())
    }

    fn field_reading(&mut self, field: FieldId, declared: Span, span: Span, global: bool) -> Checked<Option<Reading>> {
        let origin = Origin::Field(field, declared);
        let plain = |penalty| Ok(Some(Reading { origin, state: State::Field { field, penalty } }));
        let declarer = self.model[field].owner;
        match self.owner() {
            None => plain(false),
            Some(owner) if self.descends(owner, declarer) => {
                if global {
                    return plain(false);
                }
                let (this, field) = (self.this(span)?, self.field_term(field, span));
                Ok(Some(Reading::value(origin, self.combine(BinaryOp::Join, this, field, span)?)))
            }
            Some(_) if matches!(self.context.place, Place::FieldBound(_)) => Ok(None),
            Some(_) => plain(!self.model[declarer].is_meta),
        }
    }

    pub(super) fn field_term(&self, field: FieldId, span: Span) -> Term {
        Term::done(Expr::new(ExprKind::Field(field), self.model[field].ty.clone(), span))
    }

    /// Whether a signature is another, extends it, or is declared as a subset of it.
    pub(super) fn descends(&self, sig: SigId, ancestor: SigId) -> bool {
        let is_primitive = |sig: SigId| !matches!(self.model[sig].kind, SigKind::Subset(_) | SigKind::Union(_));
        if is_primitive(sig) {
            return is_primitive(ancestor) && self.names.hierarchy.within(sig, ancestor);
        }
        let (mut pending, mut seen) = (vec![sig], FxHashSet::default());
        while let Some(sig) = pending.pop().filter(|_| self.algebra.spend(16)) {
            match &self.model[sig].kind {
                _ if sig == ancestor => return true,
                SigKind::Subset(parents) | SigKind::Union(parents) => {
                    pending.extend(parents.iter().filter(|&&parent| seen.insert(parent)));
                }
                _ if self.descends(sig, ancestor) => return true,
                _ => {}
            }
        }
        false
    }
}
