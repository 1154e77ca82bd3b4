//! The flags of `temper grade`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::cli::options::ModelOptions;
use crate::compare::When;
use crate::compare::grade::Pairing;
use crate::report::grade::Extras;

#[derive(Args)]
#[command(
    mut_arg("timeout", |it| it.help("Give up on a predicate after this long, and answer `unknown` [default: 10]")),
    mut_arg("no_overflow", |it| it.hide(true))
)]
pub struct Arguments {
    /// Alloy models (.als, or Markdown), and folders or ZIP archives of them, such as a download from Canvas or Moodle
    #[arg(required = true, value_name = "SUBMISSION")]
    pub submissions: Vec<PathBuf>,
    /// The model with the signatures, the facts and the right answers
    #[arg(long, short, value_name = "FILE")]
    pub reference: PathBuf,
    /// Grade this predicate, function, assertion or named fact; may be repeated [default: the reference's public predicates]
    #[arg(long, short, value_name = "NAME[=REFERENCE_NAME]", value_parser = pairing)]
    pub pred: Vec<Pairing>,
    /// Grade the submissions' commands: they must pass on the reference, and earn the share of its mutants that they catch
    #[arg(long)]
    pub tests: bool,
    /// Like --tests, but they are to catch this faulty model, or those in this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    pub faulty: Vec<PathBuf>,
    /// Compare at these scopes, such as "4 but 5 Int" [default: those of the reference's commands]
    #[arg(long, value_name = "SCOPES")]
    pub scope: Option<String>,
    /// In a temporal model, compare predicates in these states [default: a property from the first, others in every one]
    #[arg(long = "in", value_name = "STATES")]
    pub when: Option<When>,
    /// Print no diagnostics and no instances as text
    #[arg(long)]
    pub verdict_only: bool,
    /// Say where each wrong answer goes wrong, and never what would be right
    #[arg(long)]
    pub hints: bool,
    /// Like --hints, and also show the edits that make each wrong answer right; for the instructor
    #[arg(long)]
    pub repairs: bool,
    /// Write a gradebook with a row for each submission
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write Gradescope's results.json for a single submission
    #[arg(long, value_name = "FILE")]
    pub gradescope: Option<PathBuf>,
    /// The full score in the gradebooks, shared by weight [default: 1 for each predicate, or its weight]
    #[arg(long, value_name = "POINTS", value_parser = points)]
    pub points: Option<f64>,
    /// Take weights, partial credit and hints for known wrong answers from this TOML file
    #[arg(long, value_name = "FILE")]
    pub rubric: Option<PathBuf>,
    /// Report each student's name, id and lateness, as Canvas or Moodle gives them
    #[arg(long)]
    pub students: bool,
    /// End with how the class did on each predicate, with the wrong answers grouped by meaning
    #[arg(long)]
    pub summary: bool,
    /// Grade at most N submissions at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub options: ModelOptions,
}

fn pairing(text: &str) -> Result<Pairing, String> {
    let (submitted, reference) = text.split_once('=').unwrap_or((text, text));
    if submitted.is_empty() || reference.is_empty() {
        return Err("expected a name, or the submissions' name and the reference's, as in inv1=inv1c".into());
    }
    Ok(Pairing { submitted: submitted.to_owned(), reference: reference.to_owned() })
}

fn points(text: &str) -> Result<f64, String> {
    text.parse().ok().filter(|points| (0.0..=1e9).contains(points)).ok_or("expected a number, such as 10 or 2.5".into())
}

impl Arguments {
    pub fn gradebooks(&self) -> Vec<&Path> {
        self.csv.iter().chain(&self.gradescope).map(PathBuf::as_path).collect()
    }

    pub fn extras(&self) -> Extras {
        Extras { points: self.rubric.is_some(), students: self.students, repairs: self.repairs }
    }
}
