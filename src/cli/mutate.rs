//! `temper mutate`: makes slips in a model, and shows those that its commands do not notice.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::common::{self, Format, Progress, Status, style_of};
use super::options::ModelOptions;
use crate::api::{Mutated, files};
use crate::compare::mutate::Score;
use crate::report::{self, mutate::Detail};
use crate::source::Disk;

#[derive(Args)]
#[command(mut_arg("timeout", |it| it.help("Give up on each search after this long, and call its mutant `unknown` [default: 10]")))]
#[command(mut_arg("no_overflow", |it| it.hide(true)))]
pub struct Arguments {
    /// An Alloy model, with the commands that test it
    file: PathBuf,
    /// Exit with status 0 if at least this share of the mutants is caught, such as 80, 80% or 0.8
    #[arg(long, value_name = "PERCENT", default_value = "100", value_parser = percent)]
    min_score: f64,
    /// Write the tests that catch all survivors to this file, to be added to the model
    #[arg(long, value_name = "FILE")]
    tests: Option<PathBuf>,
    /// Print the instance and the test of every survivor, and not only of the most telling
    #[arg(long)]
    all: bool,
    /// Print no instances and no tests as text
    #[arg(long, conflicts_with = "all")]
    verdict_only: bool,
    /// Work on at most N lines at once [default: the number of cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    options: ModelOptions,
}

/// A number up to 1 is a share of the whole, so that `0.8` is never taken for a bar that anything clears.
fn percent(text: &str) -> Result<f64, String> {
    let value = match text.strip_suffix('%') {
        Some(number) => number.parse().ok(),
        None => text.parse().ok().map(|value: f64| if value <= 1.0 { (value * 1e8).round() / 1e6 } else { value }),
    };
    let value = value.filter(|value| (0.0..=100.0).contains(value));
    value.ok_or_else(|| "expected a percentage from 0 to 100, such as 80".to_owned())
}

pub fn run(arguments: &Arguments) -> Status {
    let Arguments { file, options, .. } = arguments;
    let inputs = std::slice::from_ref(file);
    if let Some(Err(message)) = arguments.tests.as_ref().map(|path| files::refuse_model(path, inputs)) {
        return common::fail(message);
    }
    let service = options.service();
    let mutated = service.model(file, &Disk).and_then(|model| {
        let progress = Progress::start("trying the mutants");
        service.mutate(model, arguments.jobs, &|share| progress.set_share(share))
    });
    let Mutated { mutation, score } = match mutated {
        Ok(mutated) => mutated,
        Err(rejected) => return common::reject_in(options.format, file, &rejected),
    };
    common::print(match options.format {
        Format::Text => report::mutate::text(&mutation, &score, arguments.detail(), style_of(&std::io::stdout())),
        Format::Json => report::mutate::json_line(&mutation, &score),
    });
    let saved = arguments.tests.as_ref().map(|path| common::save(path, &report::mutate::tests(&score)));
    arguments.status(&score).max(saved.unwrap_or(Status::AsHoped))
}

impl Arguments {
    fn detail(&self) -> Detail {
        match (self.verdict_only, self.all) {
            (true, _) => Detail::None,
            (false, true) => Detail::All,
            (false, false) => Detail::MostTelling,
        }
    }

    fn status(&self, score: &Score) -> Status {
        if score.percent() >= self.min_score {
            Status::AsHoped
        } else if score.best_percent() >= self.min_score {
            Status::NoAnswer
        } else {
            Status::NotAsHoped
        }
    }
}
