//! `temper verify`: decides a claim about a game, by following every play or by induction.

use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args};

use super::common::{self, Format, Progress, Status};
use super::options::{ModelOptions, style_of};
use crate::analysis;
use crate::budget::Budget;
use crate::model::Loaded;
use crate::report::{self, json};
use crate::strategy::{self, Claim, DEFAULT_BITS, Induction, MAX_BITS, Method, Verdict};

/// A search ends at its caps, but nothing else would end a proof whose arithmetic is too hard.
const PROOF_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(
    group(ArgGroup::new("claim").required(true).multiple(true).args(["strategy", "losing", "winning"])),
    group(ArgGroup::new("method").required(true).args(["up_to", "prove"])),
    mut_arg("timeout", |it| it.help("Give up after this long, and answer `unknown` [default: 60 with --prove]")),
    mut_arg("no_overflow", |it| it.hide(true))
)]
pub struct Arguments {
    /// A game: an Alloy model with `sig Position`, `pred valid[p: Position]` and `pred move[p, q: Position]`
    file: PathBuf,
    /// Claim that the player to move wins by making any legal move that PRED[p, q] permits
    #[arg(long, value_name = "PRED")]
    strategy: Option<String>,
    /// Make that claim only for the starts that meet PRED[p] [default: every position]
    #[arg(long, value_name = "PRED")]
    from: Option<String>,
    /// Claim that PRED[p] holds of exactly the losing positions; a --strategy without --from only assists
    #[arg(long, value_name = "PRED")]
    losing: Option<String>,
    /// Claim that every position that meets PRED[p] is a win, by whatever strategy; needs --up-to
    #[arg(long, value_name = "PRED")]
    winning: Option<String>,
    /// Follow every play from each start whose integers lie within N of zero
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    /// Prove the claim by induction, for integers up to 2^30 and games of any length
    #[arg(long)]
    prove: bool,
    /// In the proof, use PRED[p] as what holds at each turn of the strategy [default: --from]
    #[arg(long, value_name = "PRED", conflicts_with = "up_to")]
    invariant: Option<String>,
    /// In the proof, use FUN[p] as the integer that falls with every round [default: search for one]
    #[arg(long, value_name = "FUN", conflicts_with = "up_to")]
    measure: Option<String>,
    /// Prove the claim for integers up to 2^N
    #[arg(long, value_name = "N", conflicts_with = "up_to", default_value_t = DEFAULT_BITS)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_BITS)))]
    bits: u32,
    #[command(flatten)]
    options: ModelOptions,
}

pub fn run(arguments: &Arguments) -> Status {
    let Arguments { file, strategy, from, losing, winning, invariant, measure, bits, options, .. } = arguments;
    let [strategy, from, losing, winning, invariant, measure] =
        [strategy, from, losing, winning, invariant, measure].map(Option::clone);
    let (claim, request) = (Claim { strategy, from, losing, winning }, options.request());
    let method = match arguments.up_to {
        Some(radius) => Method::UpTo(radius),
        None => Method::Prove(Induction { invariant, measure, bits: *bits, backend: request.backend() }),
    };
    let Loaded { sources, mut diagnostics, model } = options.load(file);
    model.iter().for_each(|model| analysis::silence(model, None, &mut diagnostics));
    let budget = Budget::new(request.timeout.or(arguments.prove.then_some(PROOF_TIMEOUT)), request.cancel);
    let progress = Progress::start(if arguments.prove { "proving" } else { "following every play" });
    let verification = model.and_then(|model| {
        strategy::verify(&model, &claim, &method, &budget).map_err(|error| diagnostics.push(error)).ok()
    });
    drop(progress);
    match (options.format, &verification) {
        (Format::Json, _) => {
            common::print(json::line(&report::verify::json(&sources, &diagnostics, verification.as_ref())));
        }
        (Format::Text, verification) => {
            let style = style_of(&std::io::stdout());
            common::print(report::diagnostics(&sources, &diagnostics, style));
            verification.iter().for_each(|it| common::print(report::verify::text(&sources, it, style)));
        }
    }
    match verification.map(|it| it.worst().verdict) {
        Some(Verdict::Proved | Verdict::Holds) => Status::AsHoped,
        Some(Verdict::Fails) => Status::NotAsHoped,
        Some(Verdict::Unknown) => Status::NoAnswer,
        None => Status::Error,
    }
}
