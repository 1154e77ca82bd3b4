//! The options that the subcommands which read models have in common.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use strum::VariantNames;

use super::common::{self, Format};
use super::signals;
use crate::answer::Request;
use crate::api::Service;
use crate::budget::cap_memory;
use crate::model::Dialect;
use crate::sat::Program;
use crate::solve::SolverChoice;
use crate::source::{Code, closest};

#[derive(Args, Clone)]
pub struct ModelOptions {
    /// Print text for people, or JSON with one object a line
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Give up on a command after this long, and answer `unknown`
    #[arg(long, value_name = "SECONDS", value_parser = common::seconds)]
    pub timeout: Option<Duration>,
    /// Answer `unknown` once temper and its solver hold more than this many gigabytes
    #[arg(long, value_name = "GB", value_parser = common::gigabytes)]
    memory: Option<u64>,
    /// Leave out instances that rest on integer overflow, instead of wrapping around
    #[arg(long)]
    pub no_overflow: bool,
    /// Leave out the warnings with this code; may be repeated, or list several with commas
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = code)]
    allow: Vec<Code>,
    /// The version of Alloy in which the models are written
    #[arg(long, value_enum, default_value_t)]
    dialect: DialectName,
    /// The SAT solver: auto, varisat, cadical, or a program that solves DIMACS files, with any arguments
    #[arg(long, value_name = "SOLVER", default_value = "auto", value_parser = solver)]
    pub solver: SolverChoice,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum DialectName {
    /// Alloy 6, or else Alloy 5 with a note
    #[default]
    Auto,
    /// Alloy 4 and 5, where `before`, `after` and `s'` are names
    #[value(name = "5", alias = "4")]
    V5,
    /// Alloy 6
    #[value(name = "6")]
    V6,
}

fn code(name: &str) -> Result<Code, String> {
    name.parse().map_err(|_| match closest(name, Code::VARIANTS.iter().copied()) {
        Some(known) => format!("no warning has that code; did you mean `{known}`?"),
        None => "no warning has that code; a warning shows its own in brackets, as in `warning[deadlock]`".to_owned(),
    })
}

fn solver(name: &str) -> Result<SolverChoice, String> {
    match name {
        "auto" => Ok(SolverChoice::Auto),
        "varisat" => Ok(SolverChoice::Varisat),
        "cadical" if cfg!(cadical) => Ok(SolverChoice::Cadical),
        "cadical" => Err("this build lacks CaDiCaL; to use a program of that name, give its path".into()),
        program if Program::find(Path::new(program)).is_some() => Ok(SolverChoice::External(PathBuf::from(program))),
        _ => {
            let built_in = if cfg!(cadical) { "auto, varisat, cadical" } else { "auto, varisat" };
            Err(format!(
                "found no program of that name that can be run. The choices are {built_in} or a program. \
                 The solvers that come with Alloy, such as sat4j and minisat.prover, are not part of temper"
            ))
        }
    }
}

impl From<DialectName> for Dialect {
    fn from(name: DialectName) -> Dialect {
        match name {
            DialectName::Auto => Dialect::Auto,
            DialectName::V5 => Dialect::V5,
            DialectName::V6 => Dialect::V6,
        }
    }
}

impl ModelOptions {
    /// Whether an option is given that means nothing in a browser.
    pub fn needs_this_machine(&self) -> bool {
        self.memory.is_some() || !matches!(self.solver, SolverChoice::Auto | SolverChoice::Varisat)
    }

    /// The service with these options, which Ctrl-C stops. The cap on memory is for the whole process.
    pub fn service(&self) -> Service {
        if let Some(bytes) = self.memory {
            cap_memory(bytes);
        }
        let request = Request {
            timeout: self.timeout,
            cancel: signals::interrupt(),
            solver: self.solver.clone(),
            no_overflow: self.no_overflow,
            allowed: self.allow.clone(),
            ..Request::default()
        };
        Service { dialect: self.dialect.into(), request }
    }
}
