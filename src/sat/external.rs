//! Any program that takes a DIMACS file and answers in the SAT competition's format, or in MiniSat's.
//!
//! Its assignments are checked against the clauses. Its word that there is none is trusted.

use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use super::{Answer, Assignment, Cnf, Failure, Literal, Solver};
use crate::budget::Budget;

const MAX_OUTPUT_BYTES: u64 = 1 << 30;

pub struct External {
    program: PathBuf,
}

impl External {
    pub fn new(program: PathBuf) -> External {
        External { program }
    }

    fn broken(&self, what: impl std::fmt::Display) -> Failure {
        Failure::Broken(format!("the solver `{}` {what}", self.program.display()))
    }

    fn cannot_run(&self, error: std::io::Error) -> Failure {
        self.broken(format_args!("cannot be run: {error}"))
    }

    /// MiniSat and its kin print no assignment. They write it to a second file, where others would write a proof.
    fn result_file(&self, dimacs: &str, budget: &Budget) -> Result<String, Failure> {
        let result = tempfile::NamedTempFile::new().map_err(|error| self.cannot_run(error))?;
        self.run(dimacs, Some(result.path()), budget)?;
        std::fs::read_to_string(result.path()).map_err(|error| self.cannot_run(error))
    }

    fn run(&self, dimacs: &str, result: Option<&Path>, budget: &Budget) -> Result<(ExitStatus, String), Failure> {
        let cannot_run = |error| self.cannot_run(error);
        let mut input = tempfile::Builder::new().prefix("temper").suffix(".cnf").tempfile().map_err(cannot_run)?;
        input.write_all(dimacs.as_bytes()).map_err(cannot_run)?;
        let mut output = tempfile::tempfile().map_err(cannot_run)?;
        let mut command = Command::new(&self.program);
        command.arg(input.path()).args(result).stdin(Stdio::null()).stderr(Stdio::null());
        let mut child = command.stdout(output.try_clone().map_err(cannot_run)?).spawn().map_err(cannot_run)?;
        let status = loop {
            let exited = child.try_wait().map_err(cannot_run)?;
            if let Err(stop) = budget.check() {
                // It may have ended already, which is as good.
                let _ = child.kill().and_then(|()| child.wait());
                return Err(stop.into());
            }
            match exited {
                Some(status) => break status,
                None => std::thread::sleep(Duration::from_millis(2)),
            }
        };
        let mut bytes = Vec::new();
        output.rewind().and_then(|()| output.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes)).map_err(cannot_run)?;
        Ok((status, String::from_utf8_lossy(&bytes).into_owned()))
    }
}

impl Solver for External {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        let dimacs = cnf.to_dimacs(assumptions);
        let (status, output) = self.run(&dimacs, None, budget)?;
        let mut lines = output.lines().map(|line| line.strip_prefix("s ").unwrap_or(line).trim());
        match lines.find(|line| ["SATISFIABLE", "UNSATISFIABLE"].contains(line)) {
            Some("UNSATISFIABLE") => Ok(Err(assumptions.to_vec())),
            Some(_) => {
                let printed = output.lines().filter_map(|line| line.strip_prefix("v ")).collect::<Vec<_>>().join(" ");
                let values = if printed.is_empty() { self.result_file(&dimacs, budget)? } else { printed };
                let literals = values.split_whitespace().filter_map(|it| it.parse().ok()).map(Literal::from_dimacs);
                let assignment = Assignment::new(cnf, literals);
                if cnf.clauses_with(assumptions).all(|clause| clause.iter().any(|&literal| assignment.of(literal))) {
                    Ok(Ok(assignment))
                } else {
                    Err(self.broken("said SATISFIABLE, but its values do not satisfy the formula"))
                }
            }
            None => Err(self.broken(format_args!("printed neither `s SATISFIABLE` nor `s UNSATISFIABLE` ({status})"))),
        }
    }

    fn name(&self) -> &'static str {
        "external"
    }
}
