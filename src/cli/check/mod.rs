//! `temper check`: runs the commands of models, in parallel, and reports on them in order.

mod batch;
mod printer;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use self::batch::Batch;
use self::printer::Printer;
use super::common::{self, Status, style_of};
use super::options::ModelOptions;
use crate::answer::Cores;
use crate::api::{Exports, Pool, Service};
use crate::solve::SolverChoice;

#[derive(Args)]
pub struct Arguments {
    /// Alloy models (.als, or Markdown)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run only the commands with this name, glob or index (from 0); may be repeated
    #[arg(long, short, value_name = "NAME|GLOB|INDEX")]
    command: Vec<String>,
    /// Skip cores and audits, and print no instances as text
    #[arg(long)]
    verdict_only: bool,
    /// Find an unsat core also for a check that holds
    #[arg(long, conflicts_with = "verdict_only")]
    core: bool,
    /// Exit with status 1 if there is a warning that no `// temper: allow CODE` comment silences
    #[arg(long)]
    deny_warnings: bool,
    /// Run each command at smaller and larger scopes too, and warn where the verdict flips
    #[arg(long)]
    sweep: bool,
    /// Look for up to N different instances of each command; 0 lists them all
    #[arg(long, value_name = "N")]
    repeat: Option<usize>,
    /// Count the different instances of each command, and show none
    #[arg(long)]
    count: bool,
    /// Have the solver's proof checked when there is no instance (solves with varisat)
    #[arg(long)]
    certify: bool,
    /// Try to prove commands with `1.. steps` for traces of every length, instead of answering `unknown`
    #[arg(long, conflicts_with = "certify")]
    prove: bool,
    /// Let a recursive predicate or function call itself N levels deep; deeper calls give false, 0 or nothing
    #[arg(long, value_name = "N")]
    unroll: Option<u32>,
    /// Report times and the size of each formula
    #[arg(long)]
    stats: bool,
    /// Run at most N commands at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    options: ModelOptions,
    #[command(flatten)]
    exports: ExportOptions,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Exports (PATH is a file or a folder; several results get distinct names)")]
struct ExportOptions {
    /// Write each instance as Alloy's instance XML
    #[arg(long, value_name = "PATH")]
    xml: Option<PathBuf>,
    /// Write each instance as a Graphviz graph
    #[arg(long, value_name = "PATH")]
    dot: Option<PathBuf>,
    /// Write each instance as a test to append to the model: a `run … expect 1` in plain Alloy
    #[arg(long, value_name = "PATH")]
    test: Option<PathBuf>,
    /// Write each command's formula in DIMACS CNF
    #[arg(long, value_name = "PATH")]
    dimacs: Option<PathBuf>,
    /// Write all results, with their models and pictures, as one page that needs no server
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Status {
    if arguments.certify && !matches!(arguments.options.solver, SolverChoice::Auto | SolverChoice::Varisat) {
        return common::fail("--certify checks the proofs of varisat only, so it cannot go with that --solver");
    }
    let ExportOptions { xml, dot, test, dimacs, html } = arguments.exports.clone();
    let exports = Exports { xml, dot, test, dimacs, html };
    if let Err(message) = exports.validate(&arguments.files) {
        return common::fail(message);
    }
    let pool = Pool::new(arguments.jobs);
    let service = arguments.service();
    let batch = Arc::new(Batch { arguments, service, exports, style: style_of(&std::io::stdout()) });
    let files = batch.submit_files(&pool.queue);
    let mut printer = Printer::new(&batch, pool);
    for (file, pending) in batch.arguments.files.iter().zip(files) {
        printer.file(file, pending);
    }
    printer.finish()
}

impl Arguments {
    fn service(&self) -> Service {
        self.options.service().with(|request| {
            request.cores = match (self.verdict_only, self.core) {
                (true, _) => Cores::Never,
                (false, true) => Cores::Always,
                (false, false) => Cores::ForRuns,
            };
            request.repeat = match self.repeat {
                None if !self.count => 1,
                None | Some(0) => usize::MAX,
                Some(most) => most,
            };
            request.count = self.count;
            request.certify = self.certify;
            request.prove = self.prove;
            request.unroll = self.unroll;
            request.audits = !self.verdict_only;
            request.shrink = !self.verdict_only;
            request.sweep = self.sweep;
        })
    }
}
