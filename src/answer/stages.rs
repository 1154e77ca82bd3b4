//! Commands with stages: chains `c1 => c2`, and scopes `a..b` that grow.
//!
//! As in Alloy, a run goes on while it has instances, each keeping the tuples of the one before, and
//! is unsatisfiable only if its first stage is. A check stops at its first counterexample.

use std::sync::Arc;

use super::{Outcome, Request, cut_off, elaborate};
use crate::model::{Command, CommandKind, Model};
use crate::solve::{Query, Verdict, Wanted, describe_halt, solve};
use crate::source::{Code, Diagnostic};

const MAX_STAGES: usize = 64;

pub fn answer(model: &Model, command: &Command, request: &Request, tell: &dyn Fn(&Outcome)) -> Outcome {
    let budget = request.budget();
    let mut chain: Vec<&Command> = std::iter::successors(Some(command), |link| link.previous.as_deref()).collect();
    chain.reverse();
    let grown = |link: &Command| std::iter::successors(Some(link.clone()), next_size);
    let mut stages = chain.into_iter().flat_map(grown).enumerate().peekable();
    let mut reached: Option<Outcome> = None;
    // A check passes only if each stage does, so a warning about an earlier one still stands.
    let mut cut_off_warning: Option<Diagnostic> = None;
    while let Some((number, stage)) = stages.next() {
        let query = match Query::new(model, stage.goal(), stage.scopes.clone(), request.settings(), budget.clone()) {
            Ok(query) => query,
            Err(halt) => {
                let (verdict, diagnostic) = describe_halt(halt, command.span);
                return Outcome { diagnostics: vec![diagnostic], ..Outcome::new(verdict, None) };
            }
        };
        let is_run = stage.kind == CommandKind::Run;
        let extending = reached.as_ref().filter(|_| is_run).map(|reached| &reached.instances[0]);
        let solution = solve(&query, Wanted { extending, ..request.wanted(&stage) });
        let mut outcome = Outcome::of(solution, Some(query.scopes.clone()));
        outcome.stage = Some(Arc::new(stage.clone()));
        let goes_on = outcome.verdict == if is_run { Verdict::Sat } else { Verdict::Unsat };
        if let (true, Verdict::Unsat | Verdict::Unknown, Some(reached)) = (is_run, outcome.verdict, &mut reached) {
            reached.diagnostics.append(&mut outcome.diagnostics);
            break;
        }
        let remark = cut_off_warning.take().or_else(|| cut_off::remark(&query, &outcome));
        outcome.diagnostics.extend(remark.clone());
        cut_off_warning = remark.filter(|remark| remark.code == Code::RecursionCutOff);
        if !goes_on || stages.peek().is_none() {
            tell(&outcome);
            elaborate(&query, &stage, request, &mut outcome);
            return outcome;
        }
        if number + 1 == MAX_STAGES {
            let message = format!("the scopes stopped growing at the limit of {MAX_STAGES} stages");
            outcome.diagnostics.push(Diagnostic::warning(Code::Limit, message).at(command.span));
            return Outcome {
                verdict: if is_run { Verdict::Sat } else { Verdict::Unknown },
                method: None,
                certified: false,
                ..outcome
            };
        }
        reached = is_run.then_some(outcome);
    }
    reached.unwrap_or_else(|| Outcome::new(Verdict::Unknown, None))
}

/// The command with each growing scope one step on, unless none grows or one is at its end.
fn next_size(command: &Command) -> Option<Command> {
    command.scopes.sigs.iter().find(|scope| scope.growth.is_some())?;
    let mut next = command.clone();
    for scope in &mut next.scopes.sigs {
        if let Some((last, step)) = scope.growth {
            scope.size = scope.size.checked_add(step.max(1)).filter(|&size| size <= last)?;
        }
    }
    Some(next)
}
