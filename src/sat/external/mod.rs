//! Any program that takes a DIMACS file and answers in the SAT competition's format, or in MiniSat's.
//!
//! Its assignments are checked against the clauses. Its word that there is none is trusted, unless
//! something else that it says or does speaks against it.

mod program;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use strum::EnumString;
use tempfile::NamedTempFile;

use super::{Answer, Assignment, Cnf, Failure, Literal, Solver};
use crate::budget::{Budget, Stop};
use program::Output;
pub use program::Program;

/// How much of what a failing solver printed is shown: the end of it.
const MAX_MESSAGE_LINES: usize = 3;
const MAX_MESSAGE_CHARS: usize = 400;

/// What a solver says of a formula.
#[derive(Clone, Copy, PartialEq, Eq, Hash, EnumString, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
enum Status {
    Satisfiable,
    Unsatisfiable,
    #[strum(to_string = "UNKNOWN", serialize = "INDETERMINATE")]
    Unknown,
}

impl Status {
    /// MiniSat leaves out the `s`.
    fn of_line(line: &str) -> Option<Status> {
        line.strip_prefix("s ").unwrap_or(line).trim().parse().ok()
    }

    fn of_exit_code(code: i32) -> Option<Status> {
        match code {
            10 => Some(Status::Satisfiable),
            20 => Some(Status::Unsatisfiable),
            _ => None,
        }
    }
}

pub struct External {
    /// As the user wrote it.
    command_line: PathBuf,
    program: Program,
}

impl External {
    pub fn new(command_line: &Path) -> Result<External, Failure> {
        match Program::find(command_line) {
            Some(program) => Ok(External { command_line: command_line.to_owned(), program }),
            None => Err(Failure::Broken(format!("the solver `{}` cannot be found", command_line.display()))),
        }
    }

    fn describe(&self, what: impl Display) -> String {
        format!("the solver `{}` {what}", self.command_line.display())
    }

    fn broken(&self, what: impl Display) -> Failure {
        Failure::Broken(self.describe(what))
    }

    fn cannot_run(&self, error: io::Error) -> Failure {
        self.broken(format_args!("cannot be run: {error}"))
    }

    fn run(&self, files: &[&Path], budget: &Budget) -> Result<Output, Failure> {
        let ending = self.program.run(files, budget).map_err(|error| self.cannot_run(error))?;
        Ok(ending?)
    }

    /// The status that the text and the exit code agree on.
    fn status(&self, output: &Output) -> Result<Status, Failure> {
        let exit = output.status;
        let printed: Vec<Status> = output.stdout.lines().filter_map(Status::of_line).unique().collect();
        let by_exit_code = exit.code().and_then(Status::of_exit_code);
        match (printed.as_slice(), by_exit_code) {
            ([first, second, ..], _) => Err(self.broken(format_args!("said both {first} and {second}"))),
            ([said], Some(meant)) if *said != meant => {
                Err(self.broken(format_args!("said {said}, but its exit code means {meant} ({exit})")))
            }
            // Nothing here can check this answer, so it is not taken from a solver that then failed.
            ([Status::Unsatisfiable], None) if !exit.success() => {
                Err(self.broken(format_args!("said UNSATISFIABLE, but then failed ({exit}){}", last_words(output))))
            }
            (&[status], _) | (&[], Some(status)) => Ok(status),
            ([], None) => {
                let neither = "printed neither `s SATISFIABLE` nor `s UNSATISFIABLE`";
                Err(self.broken(format_args!("{neither} ({exit}){}", last_words(output))))
            }
        }
    }

    /// The literals that the solver set. MiniSat and its kin print none, and are run again to write
    /// them to a second file. That file is not given at first, as others would write a proof to it.
    fn values(&self, output: &Output, formula: &Path, budget: &Budget) -> Result<Vec<Literal>, Failure> {
        let mut text = output.stdout.lines().filter_map(|line| line.strip_prefix("v ")).join(" ");
        if text.is_empty() {
            let result = NamedTempFile::with_prefix("temper").map_err(|error| self.cannot_run(error))?;
            self.run(&[formula, result.path()], budget)?;
            let bytes = std::fs::read(result.path()).map_err(|error| self.cannot_run(error))?;
            text = String::from_utf8_lossy(&bytes).into_owned();
        }
        let numbers = text.split_whitespace().filter_map(|word| word.parse().ok());
        Ok(numbers.map(Literal::from_dimacs).collect())
    }
}

impl Solver for External {
    fn solve(&mut self, cnf: &Cnf, assumptions: &[Literal], budget: &Budget) -> Result<Answer, Failure> {
        let formula = dimacs_file(cnf, assumptions).map_err(|error| self.cannot_run(error))?;
        let output = self.run(&[formula.path()], budget)?;
        match self.status(&output)? {
            // The assumptions were unit clauses, so any of them may be to blame.
            Status::Unsatisfiable => Ok(Err(assumptions.to_vec())),
            Status::Unknown => Err(Stop::Limit(self.describe("gave up, and said UNKNOWN")).into()),
            Status::Satisfiable => {
                let assignment = Assignment::new(cnf, self.values(&output, formula.path(), budget)?);
                let is_met = |clause: &[Literal]| clause.iter().any(|&literal| assignment.of(literal));
                if !cnf.clauses_with(assumptions).all(is_met) {
                    return Err(self.broken("said SATISFIABLE, but its values do not satisfy the formula"));
                }
                Ok(Ok(assignment))
            }
        }
    }

    fn name(&self) -> &'static str {
        "external"
    }
}

/// The file is removed when the result is dropped.
fn dimacs_file(cnf: &Cnf, assumptions: &[Literal]) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new().prefix("temper").suffix(".cnf").tempfile()?;
    file.write_all(cnf.to_dimacs(assumptions).as_bytes())?;
    Ok(file)
}

/// The end of what the solver printed, as a clause to follow a message; empty if it printed nothing.
fn last_words(output: &Output) -> String {
    let text = if output.stderr.trim().is_empty() { &output.stdout } else { &output.stderr };
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let message: String = lines.tail(MAX_MESSAGE_LINES).join(" / ").chars().take(MAX_MESSAGE_CHARS).collect();
    if message.is_empty() { message } else { format!("; it said: {message}") }
}
