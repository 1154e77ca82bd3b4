//! Picks the commands of a model, and answers them.

use std::time::Duration;

use glob::Pattern;
use itertools::Itertools;

use super::{Bug, Service, guarded};
use crate::answer::{self, Outcome, Request};
use crate::audit::{self, Slips};
use crate::budget::{Budget, Cancel};
use crate::model::Model;
use crate::report::title;
use crate::solve::Verdict;
use crate::source::{Code, Diagnostic, FileId};

const MIN_REPORT_TIME: Duration = Duration::from_millis(200);

impl Service {
    /// Answers the command with this index. Running out of time, and an error in the command, are verdicts too.
    pub fn check(&self, model: &Model, index: usize) -> Outcome {
        self.check_telling(model, index, |_| {})
    }

    /// Like [`Service::check`]. `tell` gets the verdict before any work goes into its core and audits.
    pub fn check_telling(&self, model: &Model, index: usize, tell: impl Fn(&Outcome) + Sync) -> Outcome {
        let command = &model.commands[index];
        let answer = || {
            let mut outcome = answer::answer_telling(model, command, &self.request, &tell);
            // The outcome may be that of any link of a chain `c1 => c2`.
            for link in std::iter::successors(Some(command), |link| link.previous.as_deref()) {
                self.quieten(model, Some(link), &mut outcome.diagnostics);
            }
            outcome
        };
        guarded(answer).unwrap_or_else(|bug| bug.outcome(&title(command)))
    }

    /// The warnings about the model as a whole, which come once for its file. None unless the request asks for audits.
    pub fn slips(&self, model: &Model) -> Vec<Diagnostic> {
        self.illustrated_slips(model).diagnostics
    }

    /// The same, with the traces that show them if the request asks for illustrations.
    pub fn illustrated_slips(&self, model: &Model) -> Slips {
        if !self.request.audits {
            return Slips::default();
        }
        let work = audit::SLIP_WORK.saturating_mul(self.request.audit_effort);
        let Request { allowed, illustrates, .. } = &self.request;
        let audit = || {
            let mut found = audit::slips(model, &self.request.settings(), &self.budget(), work, allowed, *illustrates);
            self.quieten(model, None, &mut found.diagnostics);
            found
        };
        guarded(audit)
            .unwrap_or_else(|bug| Slips { diagnostics: vec![bug.diagnostic("the audits")], ..Slips::default() })
    }

    /// The budget for writing out the answer to a command that took this long: what is left of the time limit.
    /// It is never less than a moment, so that a search which was stopped still shows what it found.
    pub fn report_budget(&self, spent: Duration) -> Budget {
        let Request { timeout, cancel, .. } = &self.request;
        if cancel.is_cancelled() {
            return Budget::new(Some(MIN_REPORT_TIME), Cancel::default());
        }
        Budget::new(timeout.map(|allowed| allowed.saturating_sub(spent).max(MIN_REPORT_TIME)), cancel.clone())
    }
}

impl Bug {
    /// Keeps a command's place in the report.
    pub fn outcome(self, title: &str) -> Outcome {
        let mut outcome = Outcome::new(Verdict::Error, None);
        outcome.diagnostics.push(self.diagnostic(title));
        outcome
    }
}

/// The indices of the commands that some name, glob or index matches, in the model's order; with no selector, all.
/// A selector that matches nothing is an error.
pub fn select(model: &Model, selectors: &[String]) -> Result<Vec<usize>, Diagnostic> {
    if selectors.is_empty() {
        return Ok((0..model.commands.len()).collect());
    }
    let mut selected = Vec::new();
    for selector in selectors {
        let matched = matching(model, selector);
        if matched.is_empty() {
            return Err(no_such_command(model, selector));
        }
        selected.extend(matched);
    }
    Ok(selected.into_iter().sorted().dedup().collect())
}

fn matching(model: &Model, selector: &str) -> Vec<usize> {
    if let Ok(index) = selector.parse::<usize>() {
        return Vec::from_iter((index < model.commands.len()).then_some(index));
    }
    // To a glob `**` stands for folders. In a label it means what `*` does.
    let text: String = selector.chars().dedup_by(|&one, &next| one == '*' && next == '*').collect();
    let Ok(pattern) = Pattern::new(&text) else { return Vec::new() };
    model.commands.iter().positions(|command| pattern.matches(&command.label)).collect()
}

fn no_such_command(model: &Model, selector: &str) -> Diagnostic {
    let file = &model.sources.file(FileId(0)).name;
    let list = model.commands.iter().enumerate().map(|(index, command)| format!("\n{index:>3}  {}", title(command)));
    Diagnostic::error(Code::NoSuchCommand, format!("no command of {file} matches `{selector}`"))
        .hint(format!("give a name, a glob or an index of one of these:{}", list.format("")))
}
