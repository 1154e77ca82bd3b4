//! The options that the subcommands which read models have in common.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::common::{self, Format};
use super::signals;
use crate::answer::Request;
use crate::api::Service;
use crate::model::Dialect;
use crate::solve::SolverChoice;

#[derive(Args, Clone)]
pub struct ModelOptions {
    /// Print text for people, or JSON with one object a line
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Give up on a command after this long, and answer `unknown`
    #[arg(long, value_name = "SECONDS", value_parser = common::seconds)]
    pub timeout: Option<Duration>,
    /// Leave out instances that rest on integer overflow, instead of wrapping around
    #[arg(long)]
    pub no_overflow: bool,
    /// The version of Alloy in which the models are written
    #[arg(long, value_enum, default_value_t)]
    dialect: DialectName,
    /// The SAT solver: auto, varisat, cadical, or a program that solves DIMACS files
    #[arg(long, value_name = "SOLVER", default_value = "auto", value_parser = solver)]
    pub solver: SolverChoice,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum DialectName {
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

fn solver(name: &str) -> Result<SolverChoice, String> {
    match name {
        "auto" => Ok(SolverChoice::Auto),
        "varisat" => Ok(SolverChoice::Varisat),
        "cadical" if cfg!(feature = "cadical") => Ok(SolverChoice::Cadical),
        "cadical" => Err("this build lacks CaDiCaL; to use a program of that name, give its path".into()),
        program if is_program(Path::new(program)) => Ok(SolverChoice::External(PathBuf::from(program))),
        _ => Err("expected auto, varisat, cadical or a program, but found no program of that name".into()),
    }
}

/// Whether the path names a file, or the bare name one on the `PATH`.
fn is_program(program: &Path) -> bool {
    let exists = |path: PathBuf| path.is_file() || path.with_extension(std::env::consts::EXE_EXTENSION).is_file();
    if program.components().count() > 1 {
        return exists(program.to_owned());
    }
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| exists(folder.join(program)))
}

impl ModelOptions {
    fn dialect(&self) -> Dialect {
        match self.dialect {
            DialectName::Auto => Dialect::Auto,
            DialectName::V5 => Dialect::V5,
            DialectName::V6 => Dialect::V6,
        }
    }

    /// The service with these options, which Ctrl-C stops.
    pub fn service(&self) -> Service {
        let request = Request {
            timeout: self.timeout,
            cancel: signals::interrupt(),
            solver: self.solver.clone(),
            no_overflow: self.no_overflow,
            ..Request::default()
        };
        Service { dialect: self.dialect(), request }
    }
}
