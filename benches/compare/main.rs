//! Times `temper check` beside other checkers and another build of itself, as whole processes. `docs/performance.md` explains it.

mod list;
mod process;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;

use list::Case;
use process::{Answer, Measurement};

/// Times `temper check --verdict-only` beside a peer, and checks that their verdicts agree
#[derive(Parser)]
struct Arguments {
    /// A table with tabs and a header: `file`, and optionally `index`, `class`, `verdict` and `cnf` [default: all of specs/]
    list: Option<PathBuf>,
    /// The peer's command line, where `{NAME}` stands for a column of the list. Of several peers, the quickest counts
    #[arg(long, value_name = "COMMAND")]
    peer: Vec<String>,
    /// Another build of temper to compare with
    #[arg(long, value_name = "PROGRAM")]
    baseline: Option<String>,
    /// How often to run each program on each command; the median counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,
    /// Stop a program after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    timeout: u64,
    /// `cargo bench` passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// How all sides did on one command.
struct Row {
    case: Case,
    own: Measurement,
    peer: Option<Measurement>,
    baseline: Option<Measurement>,
}

impl Row {
    fn is_disputed(&self) -> bool {
        let [peer, baseline] = [self.peer, self.baseline].map(|side| side?.verdict);
        let verdicts = [self.own.verdict, peer, baseline, self.case.verdict()];
        itertools::Itertools::all_equal_value(&mut verdicts.into_iter().flatten()).is_err_and(|error| error.0.is_some())
    }
}

fn main() -> ExitCode {
    match compare(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Whether all verdicts agree.
fn compare(arguments: &Arguments) -> Result<bool> {
    let cases = match &arguments.list {
        Some(path) => list::read(path).with_context(|| format!("cannot use the list {}", path.display()))?,
        None => list::specs()?,
    };
    println!("{}", table::heading(arguments.baseline.is_some()));
    let mut rows = Vec::new();
    for case in cases {
        let row = measure(case, arguments)?;
        println!("{}", table::line(&row));
        rows.push(row);
    }
    print!("\n{}", table::summary(&rows, Duration::from_secs(arguments.timeout)));
    Ok(!rows.iter().any(Row::is_disputed))
}

/// One program on one command.
struct Side {
    words: Vec<String>,
    read: fn(&str) -> Answer,
    samples: Vec<Measurement>,
}

impl Side {
    fn temper(program: &str, case: &Case) -> Result<Side> {
        let arguments = case.fill(["check", "{file}", "--command", "{index}", "--verdict-only", "--format=json"])?;
        let words = [vec![program.to_owned()], arguments].concat();
        Ok(Side { words, read: process::own_answer, samples: Vec::new() })
    }

    fn peer(command_line: &str, case: &Case) -> Result<Side> {
        let words = shlex::split(command_line).with_context(|| format!("unbalanced quotes in `{command_line}`"))?;
        Ok(Side { words: case.fill(words)?, read: process::peer_answer, samples: Vec::new() })
    }

    fn median(mut self) -> Measurement {
        self.samples.sort_by_key(|sample| sample.time);
        self.samples[self.samples.len() / 2]
    }
}

/// The programs take turns, so that a slow spell of the machine falls on all of them.
fn measure(case: Case, arguments: &Arguments) -> Result<Row> {
    let mut own = Side::temper(env!("CARGO_BIN_EXE_temper"), &case)?;
    let mut baseline = arguments.baseline.as_ref().map(|program| Side::temper(program, &case)).transpose()?;
    let fitting = arguments.peer.iter().filter(|peer| !case.lacks_column_of(peer));
    let mut peers = fitting.map(|peer| Side::peer(peer, &case)).collect::<Result<Vec<Side>>>()?;
    for _ in 0..arguments.runs {
        for side in std::iter::once(&mut own).chain(&mut baseline).chain(&mut peers) {
            side.samples.push(process::measure(&side.words, Duration::from_secs(arguments.timeout), side.read)?);
        }
    }
    let peer = peers.into_iter().map(Side::median).min_by_key(|peer| (peer.verdict.is_none(), peer.time));
    Ok(Row { case, own: own.median(), peer, baseline: baseline.map(Side::median) })
}
