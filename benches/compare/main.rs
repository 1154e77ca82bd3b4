//! Times `temper check` beside another checker, as whole processes. `docs/performance.md` explains it.

mod list;
mod process;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Parser;

use list::Case;
use process::Measurement;

/// Times `temper check --verdict-only` beside a peer, and checks that their verdicts agree
#[derive(Parser)]
struct Arguments {
    /// A table with tabs and a header: `file`, and optionally `index`, `class` and `verdict` [default: all of specs/]
    list: Option<PathBuf>,
    /// The peer's command line, where `{NAME}` stands for a column of the list. Of several peers, the quickest counts
    #[arg(long, value_name = "COMMAND")]
    peer: Vec<String>,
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

/// How both sides did on one command.
struct Row {
    case: Case,
    own: Measurement,
    peer: Option<Measurement>,
}

impl Row {
    fn is_disputed(&self) -> bool {
        let verdicts = [self.own.verdict, self.peer.and_then(|peer| peer.verdict), self.case.verdict()];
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
    println!("{}", table::heading());
    let mut rows = Vec::new();
    for case in cases {
        let row = measure(case, arguments)?;
        println!("{}", table::line(&row));
        rows.push(row);
    }
    print!("\n{}", table::summary(&rows));
    Ok(!rows.iter().any(Row::is_disputed))
}

/// The programs take turns, so that a slow spell of the machine falls on all of them.
fn measure(case: Case, arguments: &Arguments) -> Result<Row> {
    let own =
        [env!("CARGO_BIN_EXE_temper"), "check", "{file}", "--command", "{index}", "--verdict-only", "--format=json"];
    let mut programs = vec![case.fill(own)?];
    for peer in &arguments.peer {
        programs.push(case.fill(shlex::split(peer).with_context(|| format!("unbalanced quotes in `{peer}`"))?)?);
    }
    let mut samples = vec![Vec::new(); programs.len()];
    for _ in 0..arguments.runs {
        for (index, (words, samples)) in programs.iter().zip(&mut samples).enumerate() {
            let read = if index == 0 { process::own_answer } else { process::peer_answer };
            samples.push(process::measure(words, Duration::from_secs(arguments.timeout), read)?);
        }
    }
    let mut medians = samples.into_iter().map(|mut samples| {
        samples.sort_by_key(|sample| sample.time);
        samples[samples.len() / 2]
    });
    let own = medians.next().context("temper was not run")?;
    Ok(Row { case, own, peer: medians.min_by_key(|peer| (peer.verdict.is_none(), peer.time)) })
}
