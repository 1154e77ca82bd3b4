//! Functions, predicates, macros, facts and assertions: first their names, then heads, then bodies.

use super::Builder;
use super::sigs::Written;
use crate::model::algebra::Types;
use crate::model::check::{Place, describe};
use crate::model::names::{Item, ModuleId};
use crate::model::report::{Checked, Reported};
use crate::model::{Bound, Decl, Expr, ExprKind, Func, FuncId, Paragraph, VarId};
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast::{self, ParagraphKind};

/// Stands for a body until that is checked.
fn unchecked(span: Span) -> Expr {
    Expr::formula(ExprKind::And(Vec::new()), span)
}

fn paragraph(claim: &ast::Claim, body: Expr) -> Paragraph {
    Paragraph { name: claim.name.as_ref().map(|name| name.text.to_string()), span: claim.head, body }
}

impl Builder<'_> {
    pub(super) fn name_paragraphs(&mut self) {
        for (_, text) in self.modules() {
            let kinds = || text.paragraphs.iter().map(|paragraph| &paragraph.kind);
            let macros =
                kinds().filter_map(|kind| if let ParagraphKind::Macro(it) = kind { Some(&it.name) } else { None });
            let assertions = kinds()
                .filter_map(|kind| if let ParagraphKind::Assertion(it) = kind { it.name.as_ref() } else { None });
            self.require_distinct("macros", macros).and(self.require_distinct("assertions", assertions)).ok();
        }
        for (module, kind) in self.paragraphs() {
            match kind {
                ParagraphKind::Func(func) => {
                    let (id, name, is_private) = (FuncId(self.model.funcs.len() as u32), &func.name, func.is_private);
                    self.names.declare(name, module, is_private, Item::Func(id));
                    self.funcs.push((id, module, func));
                    self.model.funcs.push(Func {
                        name: name.text.to_string(),
                        label: format!("{}/{}", self.names.modules[module.0].path, name.text),
                        span: name.span,
                        params: Vec::new(),
                        result: None,
                        body: unchecked(name.span),
                        is_private,
                    });
                }
                ParagraphKind::Macro(definition) => {
                    let distinct = self.require_distinct("parameters", &definition.params);
                    let item = distinct.map_or(Item::Broken, |()| Item::Macro(definition.clone()));
                    self.names.declare(&definition.name, module, definition.is_private, item);
                }
                ParagraphKind::Assertion(claim) if self.names.submission.is_none() => {
                    if let Some(name) = &claim.name {
                        self.names.declare(name, module, false, Item::Assertion(self.model.assertions.len()));
                    }
                    self.model.assertions.push(paragraph(claim, unchecked(claim.head)));
                }
                _ => {}
            }
        }
    }

    pub(super) fn declare_funcs(&mut self) {
        for (id, module, func) in self.funcs.clone() {
            match self.head(module, func) {
                Ok(head) => (self.func_mut(id).params, self.func_mut(id).result) = head,
                Err(_) => self.names.declare(&func.name, module, false, Item::Broken),
            }
        }
    }

    /// The parameters, as new variables, and the result.
    pub(super) fn head(&mut self, module: ModuleId, func: &ast::Func) -> Checked<(Vec<Decl>, Option<Bound>)> {
        self.require_distinct("parameters", func.params.iter().flat_map(|decl| &decl.names))?;
        let mut checker = self.checker(module, Place::Signature);
        let params = checker.declare(&func.params);
        let result = func.result.as_ref().map(|result| checker.bound(result)).transpose();
        Ok((params?, result?.map(|(bound, _)| bound)))
    }

    pub(super) fn check_bodies(&mut self) {
        let (mut funcs, mut assertions) = (self.model.func_ids(), 0..);
        for (module, kind) in self.paragraphs() {
            match kind {
                ParagraphKind::Func(func) => drop(funcs.next().map(|id| self.check_func(module, id, func))),
                ParagraphKind::Fact(claim) => {
                    let body = self.checker(module, Place::Body).formula(&claim.body);
                    self.model.facts.extend(body.map(|body| paragraph(claim, body)));
                }
                ParagraphKind::Assertion(claim) => {
                    if let (Some(index), Ok(body)) =
                        (assertions.next(), self.checker(module, Place::Body).formula(&claim.body))
                    {
                        self.model.assertions[index].body = body;
                    }
                }
                _ => {}
            }
        }
        for sig in self.model.sig_ids() {
            if let Written { module, paragraph: Some(ast::Sig { fact: Some(fact), .. }) } = self.sigs[sig.0 as usize] {
                self.sig_mut(sig).fact = self.checker(module, Place::SigFact(sig)).formula(fact).ok();
            }
        }
    }

    pub(super) fn check_func(&mut self, module: ModuleId, id: FuncId, func: &ast::Func) -> Checked<()> {
        let Func { params, result, .. } = &self.model[id];
        let head_failed = params.len() != func.params.len() || result.is_some() != func.result.is_some();
        if head_failed {
            if self.report.is_indexing() {
                // The parameters that have no error still give their types to the names in the body.
                let mut checker = self.checker(module, Place::Body);
                checker.declare(&func.params).ok();
                checker.value(&func.body).ok();
            }
            return Err(Reported);
        }
        let (vars, result): (Vec<VarId>, _) = (self.model[id].param_vars().collect(), result.clone());
        let mut checker = self.checker(module, Place::Body);
        vars.into_iter().for_each(|var| checker.bind(var));
        let body = match result {
            None => checker.formula(&func.body),
            Some(result) => {
                let (declared, body) = (checker.shape_type(&result.shape), checker.relation(&func.body, "a function"));
                body.and_then(|body| self.check_result(func, &declared, &body).map(|()| body))
            }
        };
        body.map(|body| self.func_mut(id).body = body)
    }

    pub(super) fn note_macros(&mut self) {
        for (module, kind) in self.paragraphs() {
            if let ParagraphKind::Macro(definition) = kind {
                self.checker(module, Place::Body).note_macro(definition);
            }
        }
    }

    fn check_result(&mut self, func: &ast::Func, declared: &Types, body: &Expr) -> Checked<()> {
        let found = Types::of(&body.ty);
        let disjoint =
            declared.has_tuples() && found.has_tuples() && !self.effort.algebra(&self.names).overlap(declared, &found);
        if declared.shares_arity(&found) && !disjoint {
            return Ok(());
        }
        let (wanted, given) = (describe(&self.model, declared), describe(&self.model, &found));
        let message = format!("`{}` is declared to give {wanted}, but its body is {given}", func.name.text);
        let explain =
            |diagnostic: Diagnostic| diagnostic.at(func.body.span).hint("change the body, or the type after the `:`");
        if !declared.shares_arity(&found) {
            return Err(self.report.error(explain(Diagnostic::error(Code::ArityMismatch, message))));
        }
        self.warn(explain(Diagnostic::warning(Code::ResultMismatch, message)));
        Ok(())
    }
}
