//! Writes obligations as SMT-LIB, and puts them to an outside solver: for help with a question that the built-in
//! solvers do not settle soon, and for a second opinion on a finished proof.
//!
//! Its examples are evaluated again. Its word that there is none is trusted, and the result says so.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;

use super::ask::{Answer, Prover, Question};
use crate::budget::Stop;
use crate::sat::Program;
use crate::source::{Code, Diagnostic};
use crate::strategy::logic::{Var, values_in_reply};
use crate::strategy::{Obligation, Standing};

/// The work that the built-in solvers get before the outside one is asked.
const PATIENCE: u64 = 20_000;
const MAX_TIME: Duration = Duration::from_secs(10);
/// How much of an unexpected reply is shown.
const MAX_QUOTED_CHARS: usize = 200;

pub struct SmtSolver {
    /// As the user wrote it.
    name: String,
    program: Program,
    /// The questions that have no example on its word alone.
    trusted: Vec<Question>,
}

impl SmtSolver {
    pub fn find(command_line: &Path) -> Result<SmtSolver, Diagnostic> {
        let name = format!("`{}`", command_line.display());
        let Some(program) = Program::find(command_line) else {
            let error = Diagnostic::error(Code::Solver, format!("the SMT solver {name} cannot be found"));
            return Err(error.hint("give a program that reads an SMT-LIB file, such as `z3` or `cvc5`"));
        };
        Ok(SmtSolver { name, program, trusted: Vec::new() })
    }
}

impl Prover<'_, '_> {
    /// The answer of `solve`, or that of the outside solver if there is one and `solve` is slow.
    pub fn with_help(&mut self, question: Question, mut solve: impl FnMut(&mut Self) -> Answer) -> Answer {
        if self.smt.is_none() || self.is_simplex_only {
            return solve(self);
        }
        if let Ok(found) = self.spending(self.budget.rationed(PATIENCE), &mut solve) {
            return Ok(found);
        }
        self.budget.check()?;
        let Ok(found) = self.ask_outside(question) else { return solve(self) };
        if let (None, Some(smt)) = (&found, &mut self.smt) {
            smt.trusted.push(question);
        }
        Ok(found)
    }

    /// Gives each obligation its script and the outside solver's opinion, as far as those are wanted.
    pub fn consult(&mut self, obligations: &mut [Obligation]) -> Result<(), Diagnostic> {
        for obligation in obligations {
            let Some(&question) = self.questions.get(&obligation.statement) else { continue };
            if self.writes_scripts {
                let heading =
                    format!("; To prove: {}.\n; It is true if the answer is `unsat`.\n", obligation.statement);
                let script = self.script(question).unwrap_or_else(|stop| format!("; It cannot be written: {stop}.\n"));
                obligation.script = Some(heading + &script);
            }
            if obligation.standing == Standing::Proved
                && let Some(opinion) = self.second_opinion(question, &obligation.statement)?
            {
                let detail = obligation.detail.iter().chain([&opinion]).join("; ");
                obligation.detail = Some(detail);
            }
        }
        Ok(())
    }

    /// What the outside solver says of a proved statement, if there is one. A counterexample is a bug of ours.
    fn second_opinion(&mut self, question: Question, statement: &str) -> Result<Option<String>, Diagnostic> {
        let Some(smt) = &self.smt else { return Ok(None) };
        let name = smt.name.clone();
        if smt.trusted.contains(&question) {
            return Ok(Some(format!("on the word of {name}")));
        }
        match self.ask_outside(question) {
            Ok(None) => Ok(Some(format!("{name} agrees"))),
            Err(stop) => Ok(Some(format!("{name} gave no second opinion: {stop}"))),
            Ok(Some(path)) => {
                let at = self.game.show(&path[0]).text;
                let message = format!("temper proved that {statement}, but {name} refutes it at {at}");
                Err(Diagnostic::error(Code::InternalError, message).hint("this is a bug in temper"))
            }
        }
    }

    /// The variables of a path, named as in `q1_cols`.
    fn constants(&mut self, moves: usize) -> Vec<(Var, String)> {
        let mut fields = vec![String::new(); self.game.p.len()];
        for (name, &place) in self.game.integer_names().iter().zip(&self.game.numbers) {
            fields[place] = format!("_{}", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        }
        let mut constants = Vec::new();
        for (layer, letter) in self.layers[..=moves].iter().zip(['p', 'q', 'r']) {
            constants.extend(
                layer.iter().enumerate().map(|(place, &var)| (var, format!("{letter}{place}{}", fields[place]))),
            );
        }
        constants
    }

    fn script(&mut self, question: Question) -> Result<String, Stop> {
        let parts = [self.game.is_within(question.radius), self.demands(question)];
        let whole = self.game.terms.all(parts);
        let ranges = self.ranges(question.moves, question.radius);
        let constants = self.constants(question.moves);
        self.game.terms.smtlib(whole, &constants, ranges)
    }

    fn ask_outside(&mut self, question: Question) -> Answer {
        let script = self.script(question)?;
        // Anything more than the one word, such as an error, may mean that an assertion was not understood.
        match self.run_outside(&script)?.trim() {
            "unsat" => return Ok(None),
            "sat" => {}
            reply => {
                let quoted: String = reply.lines().join(" ").chars().take(MAX_QUOTED_CHARS).collect();
                return Err(Stop::Limit(format!("it said `{quoted}`")));
            }
        }
        let constants = self.constants(question.moves);
        let (vars, names): (Vec<Var>, Vec<&str>) = constants.iter().map(|(var, name)| (*var, name.as_str())).unzip();
        let reply = self.run_outside(&format!("{script}(get-value ({}))\n", names.join(" ")))?;
        let values =
            values_in_reply(&reply, &names).ok_or_else(|| Stop::Limit("it said `sat`, but gave no values".into()))?;
        let parts = [self.game.is_within(question.radius), self.demands(question)];
        let whole = self.game.terms.all(parts);
        self.game.terms.confirm(whole, &vars, &values)?;
        Ok(Some(self.path_of(&values, question.moves)))
    }

    /// What the solver prints for a script, if it ends well.
    fn run_outside(&self, script: &str) -> Result<String, Stop> {
        let smt = self.smt.as_ref().expect("it is asked only if there is one");
        let cannot_run = |error| Stop::Limit(format!("it cannot be run: {error}"));
        let mut file = tempfile::Builder::new().prefix("temper").suffix(".smt2").tempfile().map_err(cannot_run)?;
        file.write_all(script.as_bytes()).map_err(cannot_run)?;
        let output = smt.program.run(&[file.path()], &self.budget.halved().at_most(MAX_TIME)).map_err(cannot_run)??;
        if !output.status.success() {
            return Err(Stop::Limit(format!("it failed ({})", output.status)));
        }
        Ok(output.stdout)
    }
}
