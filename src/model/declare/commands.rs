//! Commands: what each names, its formula and its scopes.

use super::Builder;
use crate::model::check::Place;
use crate::model::names::{Item, ModuleId};
use crate::model::report::{Checked, Reported};
use crate::model::*;
use crate::source::{Code, Diagnostic, Span, closest};
use crate::syntax::ast::{self, ParagraphKind, Subject};

/// How many commands a chain `c1 => c2` may have.
const MAX_CHAIN: usize = 100;

/// What runs when a file has no command.
fn default_command() -> Command {
    let span = Span::default();
    Command {
        kind: CommandKind::Run,
        label: "Default".to_owned(),
        span,
        target: Target::Block,
        formula: Expr::formula(ExprKind::And(Vec::new()), span),
        scopes: ScopeSpec::default(),
        expect: None,
        previous: None,
    }
}

impl Builder<'_> {
    /// The module whose commands run.
    fn home(&self) -> ModuleId {
        self.names.submission.unwrap_or(ModuleId::MAIN)
    }

    pub(super) fn check_commands(&mut self) {
        let mut count = 0;
        for (module, kind) in self.paragraphs() {
            let ParagraphKind::Commands(chain) = kind else { continue };
            if module == self.home() {
                count += 1;
                let command = self.chain(chain, count);
                self.model.commands.extend(command.ok().flatten());
                continue;
            }
            // The commands of other modules never run, but their blocks must make sense.
            for command in chain {
                if let ast::Target::Block(block) = &command.target {
                    self.checker(module, Place::Body).formula(block).ok();
                }
            }
        }
        if count == 0 {
            self.model.commands.push(default_command());
        }
    }

    fn chain(&mut self, chain: &[ast::Command], number: usize) -> Checked<Option<Command>> {
        if let Some(extra) = chain.get(MAX_CHAIN) {
            let message = format!("this chain passes the limit of {MAX_CHAIN} commands");
            return Err(self.report.limit(message, extra.span, "run the commands apart"));
        }
        chain.iter().try_fold(None, |previous: Option<Command>, written| {
            // Alloy counts the first link as a command already when it names the later ones.
            let command = self.command(written, number + usize::from(previous.is_some()))?;
            Ok(Some(Command { previous: previous.map(Box::new), ..command }))
        })
    }

    fn command(&mut self, written: &ast::Command, number: usize) -> Checked<Command> {
        let (kind, word) = if written.is_check { (CommandKind::Check, "check") } else { (CommandKind::Run, "run") };
        let (goal, label) = match &written.target {
            ast::Target::Named(name) => (self.goal(name, written.is_check), name.text.to_string()),
            ast::Target::Block(block) => {
                let formula = self.checker(self.home(), Place::Body).formula(block);
                (formula.map(|formula| (Target::Block, formula)), format!("{word}${number}"))
            }
        };
        let (scopes, (target, formula)) = (self.scopes(&written.scopes)?, goal?);
        let label = written.label.as_ref().map_or(label, |label| label.text.to_string());
        Ok(Command { kind, label, span: written.span, target, formula, scopes, expect: written.expect, previous: None })
    }

    fn goal(&mut self, name: &ast::Name, is_check: bool) -> Checked<(Target, Expr)> {
        let wanted = |item: &Item| {
            if is_check { matches!(item, Item::Assertion(_)) } else { matches!(item, Item::Func(_) | Item::Broken) }
        };
        let home = self.home();
        self.note_name(home, name, |names| {
            names.find_nearest(home, &name.text, wanted).iter().map(|entry| entry.span).collect()
        });
        let found = self.names.find_nearest(home, &name.text, wanted);
        match found.iter().map(|entry| &entry.item).collect::<Vec<_>>()[..] {
            [&Item::Assertion(index)] => Ok((Target::Assertion(index), self.model.assertions[index].body.clone())),
            [&Item::Func(func)] => Ok((Target::Func(func), self.run_of(func, name.span)?)),
            [] => Err(self.unknown_goal(name, is_check)),
            [.., Item::Broken] => Err(Reported),
            _ => {
                let error =
                    Diagnostic::error(Code::AmbiguousName, format!("several paragraphs are called `{}`", name.text));
                Err(self.report.error(error.at(name.span).hint("rename one of them, or call it from a block")))
            }
        }
    }

    fn unknown_goal(&mut self, name: &ast::Name, is_check: bool) -> Reported {
        if self.report.is_halted() {
            return Reported;
        }
        let text = &name.text;
        let is = |known: &str, assertion: bool| {
            let wanted = |item: &Item| {
                if assertion { matches!(item, Item::Assertion(_)) } else { matches!(item, Item::Func(_)) }
            };
            !self.names.find(self.home(), known, wanted).is_empty()
        };
        let near = || closest(text, self.names.visible_names(self.home()).filter(|known| is(known, is_check)));
        let what = if is_check { "assertion" } else { "predicate or function" };
        let error = Diagnostic::error(Code::UnknownName, format!("there is no {what} `{text}`")).at(name.span);
        let error = match (is_check, is(text, !is_check)) {
            (true, true) => error.hint(format!("`{text}` is a predicate: write `run {text}`, or `check {{ {text} }}`")),
            (false, true) => error.hint(format!("`{text}` is an assertion: write `check {text}`")),
            _ => match near() {
                Some(known) => error.hint(format!("did you mean `{known}`?")).repair(name.span, known),
                None => error.hint(format!("declare it, or give the command a block: `{text} {{ … }}`")),
            },
        };
        self.report.error(error)
    }

    /// `some params | p[params]`, where a function's call must lie in its declared result.
    fn run_of(&mut self, func: FuncId, span: Span) -> Checked<Expr> {
        let (decls, result) = match self.funcs.binary_search_by_key(&func, |&(id, ..)| id) {
            Ok(index) => self.head(self.funcs[index].1, self.funcs[index].2)?,
            // A submission runs a function of the finished model.
            Err(_) => (self.model[func].params.clone(), self.model[func].result.clone()),
        };
        let variable = |&var: &VarId| Expr::new(ExprKind::Var(var), self.model[var].ty.clone(), span);
        let args = decls.iter().flat_map(|decl| &decl.vars).map(variable).collect();
        let call = Expr::new(ExprKind::Call(func, args), self.model[func].body.ty.clone(), span);
        let body = match result {
            Some(result) => Expr::formula(ExprKind::In(call, result), span),
            None => call,
        };
        if decls.is_empty() {
            return Ok(body);
        }
        Ok(Expr::formula(ExprKind::Quantified { quantifier: Quantifier::Some, decls, body }, span))
    }

    pub(super) fn scopes(&mut self, written: &[ast::Scope]) -> Checked<ScopeSpec> {
        let mut spec = ScopeSpec::default();
        for scope in written {
            let ast::Scope { start, end, span, .. } = *scope;
            let repeated = match &scope.subject {
                Subject::Overall => spec.overall.replace((start, span)).is_some(),
                Subject::Bitwidth => spec.bitwidth.replace((start, span)).is_some(),
                Subject::Seq => spec.seq.replace((start, span)).is_some(),
                Subject::Steps => {
                    let (min, max) = if scope.is_exact {
                        (start, start)
                    } else if end == start {
                        (1, start)
                    } else {
                        (start, end)
                    };
                    spec.steps.replace(StepsScope { min, max: (max != u32::MAX).then_some(max), span }).is_some()
                }
                Subject::Sig(name) => {
                    spec.sigs.push(self.sig_scope(scope, name)?);
                    false
                }
            };
            if repeated {
                let error = Diagnostic::error(Code::BadScope, "the command already has a scope for this").at(span);
                return Err(self.report.error(error.hint("keep one of them")));
            }
        }
        Ok(spec)
    }

    fn sig_scope(&mut self, scope: &ast::Scope, name: &ast::Name) -> Checked<SigScope> {
        let &ast::Scope { is_exact: exact, start: size, end, step, span, .. } = scope;
        let sig = self.sig_named(self.home(), name)?;
        let (why, hint) = match &self.model[sig] {
            declared if declared.is_var && !declared.is_top_level() => {
                ("and not top-level, so it takes no scope", "scope its top-level parent")
            }
            declared if declared.is_var && exact => ("so its scope cannot be exact", "remove `exactly`"),
            _ => return Ok(SigScope { sig, exact, size, growth: (end > size).then_some((end, step)), span }),
        };
        let error = Diagnostic::error(Code::BadScope, format!("`{}` is `var`, {why}", name.text));
        Err(self.report.error(error.at(span).hint(hint)))
    }
}
