//! Reads a submission as tests of the model that it is checked against.
//!
//! Its commands and assertions take the place of the model's. It can call the public predicates and functions of the
//! model's main file, and cannot redefine them: one that it declares too gets the model's meaning.

use rustc_hash::FxHashSet;

use super::Builder;
use crate::model::check::Place;
use crate::model::names::{Item, ModuleId};
use crate::model::report::{Checked, Reported};
use crate::model::{Expr, FuncId, Paragraph};
use crate::source::{FileId, Span};
use crate::syntax::ast::{self, ParagraphKind};

impl Builder<'_> {
    /// Lets the submission call the model's functions. Gives those of its own that now only call one of them, and
    /// whose written bodies need no checking.
    pub(super) fn lend_funcs(&mut self, submission: ModuleId) -> Vec<FuncId> {
        let model = &self.model;
        let is_public = |id: &FuncId| model[*id].span.file == FileId(0) && !model[*id].is_private;
        let submitted = self.funcs.iter().filter(|(_, module, _)| self.names.modules[module.0].is_submitted);
        let own: Vec<FuncId> = submitted.map(|&(id, ..)| id).collect();
        let mut replaced = Vec::new();
        for given in model.func_ids().filter(is_public).collect::<Vec<_>>() {
            let func = self.model[given].clone();
            let is_copy = |id: &&FuncId| self.model[**id].name == func.name && self.model.has_head_like(**id, given);
            let copies: Vec<FuncId> = own.iter().filter(is_copy).copied().collect();
            if copies.is_empty() {
                let name = ast::Name { text: func.name.into(), span: func.span };
                self.names.declare(&name, submission, false, Item::Func(given));
            }
            for copy in copies {
                self.func_mut(copy).body = self.model.call_expr(given, self.model[copy].param_vars());
                replaced.push(copy);
            }
        }
        replaced
    }

    /// Fails if a command or an assertion has an error, or a command uses one of the `broken` functions.
    pub(super) fn check_tests(
        &mut self,
        submission: ModuleId,
        broken: &FxHashSet<FuncId>,
        syntax_errors: &[Span],
    ) -> Checked<()> {
        let mut is_sound = true;
        let mut written_commands = 0;
        for paragraph in &self.file(submission).module.paragraphs {
            match &paragraph.kind {
                ParagraphKind::Assertion(claim) => is_sound &= self.add_assertion(submission, claim).is_ok(),
                ParagraphKind::Commands(_) => written_commands += 1,
                _ => continue,
            }
            is_sound &= !syntax_errors.iter().any(|&error| paragraph.span.contains(error));
        }
        self.model.commands.clear();
        self.check_commands();

        let commands = self.model.commands.iter().filter(|command| command.is_written());
        let links = commands.clone().flat_map(|last| std::iter::successors(Some(last), |it| it.previous.as_deref()));
        let used = self.model.callees(links.map(|link| &link.formula));
        is_sound &= commands.count() == written_commands && !used.iter().any(|func| broken.contains(func));
        if is_sound { Ok(()) } else { Err(Reported) }
    }

    fn add_assertion(&mut self, submission: ModuleId, claim: &ast::Claim) -> Checked<()> {
        let checked = self.checker(submission, Place::Body).formula(&claim.body);
        // One with an error is declared all the same, so that its `check` adds no second error.
        let body = checked.clone().unwrap_or_else(|_| Expr::all_of([], claim.head));
        if let Some(name) = &claim.name {
            self.names.declare(name, submission, false, Item::Assertion(self.model.assertions.len()));
        }
        let name = claim.name.as_ref().map(|name| name.text.to_string());
        self.model.assertions.push(Paragraph { name, span: claim.head, body });
        checked.map(drop)
    }
}
