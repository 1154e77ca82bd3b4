//! `temper check`: runs the commands of models, in parallel, and reports on them in order.

mod batch;
mod cubes;
pub mod files;
mod headlines;
mod list;
mod printer;
mod watch;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use self::batch::Batch;
use self::files::{DASH, Files, Piped};
use self::printer::Printer;
use super::common::{self, Status};
use super::options::ModelOptions;
use crate::answer::Cores;
use crate::api::{Exports, Overrides, Pool, Service};
use crate::model::CommandKind;
use crate::solve::SolverChoice;
use crate::source::printable;

/// Each cube is a file that holds the whole formula.
const MAX_CUBES: i64 = 4096;

#[derive(Args)]
pub struct Arguments {
    /// Alloy models (.als, or Markdown), folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Run only the commands with this name, glob or index (from 0); may be repeated
    #[arg(long, short, value_name = "NAME|GLOB|INDEX")]
    command: Vec<String>,
    /// Look for an instance of this formula or predicate, in place of the model's commands; may be repeated
    #[arg(long, value_name = "FORMULA", conflicts_with = "command", value_parser = NonEmptyStringValueParser::new())]
    run: Vec<String>,
    /// Look for a counterexample to this formula or assertion, in place of the model's commands; may be repeated
    #[arg(long, value_name = "FORMULA", conflicts_with = "command", value_parser = NonEmptyStringValueParser::new())]
    check: Vec<String>,
    /// Run at these scopes, such as "4 but 5 Int" [default: those of each command]
    #[arg(long, value_name = "SCOPES")]
    scope: Option<String>,
    /// List the commands, and run none
    #[arg(long, conflicts_with_all = ["ExportOptions", "run", "check"])]
    list: bool,
    /// Run again whenever a model or a module that it opens has changed
    #[arg(long, short)]
    watch: bool,
    /// Skip cores and audits, and print no instances as text
    #[arg(long)]
    verdict_only: bool,
    /// Search longer for an unsat core, and also for a check that holds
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
    /// Draw each instance as an SVG picture, with a panel for each state of a trace
    #[arg(long, value_name = "PATH")]
    svg: Option<PathBuf>,
    /// Take the look of --svg and --html from this .theme.json or .thm, and not from the one beside the model
    #[arg(long, value_name = "FILE")]
    theme: Option<PathBuf>,
    /// Write each instance as a test to append to the model: a `run … expect 1` in plain Alloy
    #[arg(long, value_name = "PATH")]
    test: Option<PathBuf>,
    /// Write each command's formula in DIMACS CNF
    #[arg(long, value_name = "PATH")]
    dimacs: Option<PathBuf>,
    /// Answer nothing, and split each formula of --dimacs into N that can be solved apart
    #[arg(long, value_name = "N", requires = "dimacs", value_parser = clap::value_parser!(u16).range(1..=MAX_CUBES))]
    #[arg(conflicts_with_all = ["xml", "dot", "svg", "test", "html", "junit", "watch", "core", "sweep", "repeat", "count", "certify", "prove"])]
    cubes: Option<u16>,
    /// Write all results, with their models and pictures, as one page that needs no server
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write all results as JUnit XML, which CI shows as tests
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Status {
    if let Err(message) = arguments.validate() {
        return common::fail(message);
    }
    // Until the service catches Ctrl-C, that ends a wait for input at once.
    let piped = match arguments.files.iter().any(|path| is_dash(path)).then(Piped::read).transpose() {
        Ok(piped) => piped,
        Err(error) => return common::fail(format_args!("cannot read standard input: {error}")),
    };
    let service = arguments.service();
    let arguments = Arc::new(arguments);
    if arguments.watch {
        return watch::watch(&arguments, &service);
    }
    let renamed = |path: &PathBuf| match &piped {
        Some(piped) if is_dash(path) => piped.name.into(),
        _ => path.clone(),
    };
    let paths: Vec<PathBuf> = arguments.files.iter().map(renamed).collect();
    report(&Arc::new(Batch::new(&arguments, &paths, service, Files::with(piped))))
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == DASH
}

/// Runs, lists or splits the commands once.
fn report(batch: &Arc<Batch>) -> Status {
    if batch.arguments.list {
        return list::list(batch);
    }
    if let (Some(count), Some(target)) = (batch.arguments.exports.cubes, &batch.exports.dimacs) {
        return cubes::split(batch, target, count.into());
    }
    let pool = Pool::new(batch.arguments.jobs);
    let files = batch.submit_files(&pool.queue);
    let mut printer = Printer::new(batch, pool);
    for (input, pending) in batch.inputs.iter().zip(files) {
        printer.file(&input.path, pending);
    }
    printer.finish()
}

impl Arguments {
    /// Refuses what cannot work, before any work is done.
    fn validate(&self) -> Result<(), String> {
        if self.certify && !matches!(self.options.solver, SolverChoice::Auto | SolverChoice::Varisat) {
            return Err("--certify checks the proofs of varisat only, so it cannot go with that --solver".into());
        }
        if self.files.iter().filter(|path| is_dash(path)).count() > 1 {
            return Err("standard input can be read only once, but - is given twice".into());
        }
        let is_stream = |path: &&PathBuf| is_dash(path) || (path.exists() && !path.is_file() && !path.is_dir());
        if let Some(stream) = self.files.iter().find(is_stream).filter(|_| self.watch) {
            return Err(format!("{} cannot be watched, since it is no file or folder", printable(stream)));
        }
        if self.exports.theme.is_some() && !self.draws() {
            return Err("--theme is the look of a picture, so it needs --svg or --html".into());
        }
        self.exports().validate(&self.files)
    }

    fn draws(&self) -> bool {
        self.exports.svg.is_some() || self.exports.html.is_some()
    }

    fn exports(&self) -> Exports {
        let ExportOptions { xml, dot, svg, theme: _, test, dimacs, cubes: _, html, junit } = self.exports.clone();
        Exports { xml, dot, svg, test, dimacs, html, junit }
    }

    fn overrides(&self) -> Overrides {
        let runs = self.run.iter().map(|formula| (CommandKind::Run, formula.clone()));
        let checks = self.check.iter().map(|formula| (CommandKind::Check, formula.clone()));
        Overrides { scope: self.scope.clone(), formulas: runs.chain(checks).collect() }
    }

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
            request.illustrates = request.audits && self.exports.html.is_some();
            request.shrink = !self.verdict_only;
            request.sweep = self.sweep;
        })
    }
}
