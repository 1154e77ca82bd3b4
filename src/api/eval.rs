//! Finds or reads an instance, and evaluates typed expressions on it.

use std::path::Path;

use super::{Service, guarded, select};
use crate::answer::Cores;
use crate::eval::{Query, Reply};
use crate::instance::{Instance, Skolem, read_xml};
use crate::model::Model;
use crate::report::title;
use crate::solve::Verdict;
use crate::source::{Code, Diagnostic, decode, printable};

/// An instance that expressions are evaluated on.
pub struct Subject {
    pub instance: Instance,
    pub skolems: Vec<Skolem>,
}

/// Why there is no instance to evaluate on.
pub struct Lack {
    /// Never [`Verdict::Sat`].
    pub verdict: Verdict,
    pub diagnostics: Vec<Diagnostic>,
}

impl From<Diagnostic> for Lack {
    fn from(error: Diagnostic) -> Lack {
        Lack { verdict: Verdict::Error, diagnostics: vec![error] }
    }
}

impl Subject {
    pub fn new(model: &Model, instance: Instance) -> Subject {
        Subject { skolems: instance.skolems(model), instance }
    }

    /// A trace has every state, since it goes round its loop.
    pub fn require_state(&self, state: usize) -> Result<(), Diagnostic> {
        if state > 0 && self.instance.loop_to.is_none() {
            let message = format!("the instance is static, so it has no state {state}");
            return Err(Diagnostic::error(Code::NoSuchState, message));
        }
        Ok(())
    }
}

impl Service {
    /// Reads a file of Alloy's instance XML.
    pub fn read_instance(&self, model: &Model, path: &Path) -> Result<Subject, Lack> {
        let name = printable(path);
        let refuse = |why: String| Diagnostic::error(Code::BadInstance, format!("cannot use {name}: {why}"));
        let bytes = std::fs::read(path).map_err(|error| refuse(error.to_string()))?;
        let read = guarded(|| read_xml(model, &decode(&bytes))).map_err(|bug| bug.diagnostic(&name))?;
        let (instance, skolems) = read.map_err(refuse)?;
        Ok(Subject { instance, skolems })
    }

    /// Solves the first command that the selectors match.
    pub fn find_instance(&self, model: &Model, selectors: &[String]) -> Result<Subject, Lack> {
        let index = select(model, selectors)?[0];
        let bare = self.with(|request| {
            request.cores = Cores::Never;
            request.audits = false;
        });
        let outcome = bare.check(model, index);
        if let Some(instance) = outcome.instances.into_iter().next() {
            return Ok(Subject::new(model, instance));
        }
        if outcome.verdict != Verdict::Unsat {
            return Err(Lack { verdict: outcome.verdict, diagnostics: outcome.diagnostics });
        }
        let command = &model.commands[index];
        let message = format!("`{}` finds nothing to evaluate on within its scope", title(command));
        let error = Diagnostic::error(Code::NoInstance, message).at(command.span).hint("choose another with --command");
        Err(Lack { verdict: Verdict::Unsat, diagnostics: vec![error] })
    }

    /// `state` is a position in the unrolled trace. A reply cannot leave its thread, so `show` turns it into
    /// something that can.
    pub fn evaluate<T: Send>(
        &self,
        model: &Model,
        subject: &Subject,
        state: usize,
        text: &str,
        mut show: impl FnMut(Reply) -> T + Send,
    ) -> T {
        let Subject { instance, skolems } = subject;
        let query = Query { instance, skolems, state, no_overflow: self.request.no_overflow };
        guarded(|| show(query.ask(model, text, &self.budget()))).unwrap_or_else(|bug| {
            let diagnostics = vec![bug.diagnostic("this expression")];
            show(Reply { value: None, diagnostics, sources: model.sources.clone() })
        })
    }
}
