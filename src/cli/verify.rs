//! `temper verify`: decides a claim about a game, by following every play or by induction.

use std::path::PathBuf;

use clap::{Arg, ArgGroup, Args};

use super::common::{self, Format, Progress, Status, style_of};
use super::game_options::GameOptions;
use super::options::ModelOptions;
use super::proof_options::ProofOptions;
use crate::model::Loaded;
use crate::report::{self, json};
use crate::source::Disk;
use crate::strategy::{Claim, Induction, Method, Setup, Verdict, trace};

#[derive(Args)]
#[command(
    group(ArgGroup::new("claim").required(true).multiple(true).args(["command", "strategy", "losing", "winning", "drawn", "lost"])),
    group(ArgGroup::new("method").args(["up_to", "prove"])),
    mut_arg("timeout", |it| it.help("Give up after this long, and answer `unknown` [default: 60 with --prove]")),
    mut_arg("bits", only_for_proofs),
    mut_arg("smt", only_for_proofs),
    mut_arg("smt_out", only_for_proofs),
    mut_arg("no_overflow", |it| it.hide(true))
)]
pub struct Arguments {
    /// A model of traces for --command, or else one with `sig Position`, `pred valid[p: Position]` and `pred move[p, q: Position]`
    file: PathBuf,
    /// Decide a check `start and strategy implies goal` on a model of traces as a game, within its scope
    #[arg(long, value_name = "NAME")]
    #[arg(conflicts_with_all = ["strategy", "from", "never_loses", "losing", "winning", "drawn", "lost", "up_to"])]
    #[arg(conflicts_with_all = ["invariant", "measure", "draw_if", "win_if", "scope", "unroll", "smt_out"])]
    command: Option<String>,
    /// With --command: the strategy's side is to move when FORMULA holds [default: it moves first]
    #[arg(long, value_name = "FORMULA", requires = "command")]
    turn: Option<String>,
    /// With --command: print the game of positions that is derived from the model, as Alloy
    #[arg(long, requires = "command")]
    show_game: bool,
    /// Claim that the player to move wins by making any legal move that PRED[p, q] permits
    #[arg(long, value_name = "PRED")]
    strategy: Option<String>,
    /// Make that claim only for the starts that meet PRED[p] [default: every position]
    #[arg(long, value_name = "PRED")]
    from: Option<String>,
    /// Claim only that the strategy never loses: a draw or endless play will do
    #[arg(long)]
    never_loses: bool,
    /// Claim that PRED[p] holds of exactly the losing positions; a --strategy without --from only assists
    #[arg(long, value_name = "PRED")]
    losing: Option<String>,
    /// Claim that every position that meets PRED[p] is a win, by whatever strategy
    #[arg(long, value_name = "PRED")]
    winning: Option<String>,
    /// Claim that every position that meets PRED[p] is a draw
    #[arg(long, value_name = "PRED")]
    drawn: Option<String>,
    /// Claim that every position that meets PRED[p] is a loss; others may be losses too
    #[arg(long, value_name = "PRED")]
    lost: Option<String>,
    /// Follow every play from each start whose integers lie within N of zero [default: from every start]
    #[arg(long, value_name = "N")]
    up_to: Option<u32>,
    /// Prove the claim by induction, for integers up to 2^30 and games of any length
    #[arg(long)]
    prove: bool,
    /// In the proof, use PRED[p] as what holds at each turn of the strategy [default: --from]
    #[arg(long, value_name = "PRED", requires = "prove", conflicts_with = "up_to")]
    invariant: Option<String>,
    /// In the proof, use FUN[p] as the integer that falls with every round [default: search for one]
    #[arg(long, value_name = "FUN", requires = "prove", conflicts_with = "up_to")]
    measure: Option<String>,
    #[command(flatten)]
    proof: ProofOptions,
    #[command(flatten)]
    options: ModelOptions,
    #[command(flatten)]
    rules: GameOptions,
}

fn only_for_proofs(option: Arg) -> Arg {
    option.requires("prove").conflicts_with("up_to")
}

impl Arguments {
    fn claim(&self, setup: Setup) -> Claim {
        Claim {
            strategy: self.strategy.clone(),
            from: self.from.clone(),
            losing: self.losing.clone(),
            winning: self.winning.clone(),
            drawn: self.drawn.clone(),
            lost: self.lost.clone(),
            never_loses: self.never_loses,
            setup,
        }
    }

    fn method(&self) -> Method {
        match self.up_to {
            Some(radius) => Method::UpTo(radius),
            None if !self.prove => Method::EveryStart,
            None => Method::Prove(Induction {
                invariant: self.invariant.clone(),
                measure: self.measure.clone(),
                ..self.proof.induction()
            }),
        }
    }
}

pub fn run(arguments: &Arguments) -> Status {
    if let Some(command) = &arguments.command {
        let proof = arguments.prove.then(|| arguments.proof.induction());
        let claim = trace::Options { turn: arguments.turn.clone(), proof, wants_game: arguments.show_game };
        return super::trace::run(&arguments.file, command, claim, &arguments.options);
    }
    let service = arguments.rules.unrolling(&arguments.options.service());
    let Loaded { mut sources, mut diagnostics, model } = service.load(&arguments.file, &Disk);
    let mut verification = None;
    if let Some(mut model) = model {
        let _progress = Progress::start(if arguments.prove { "proving" } else { "following every play" });
        let setup = arguments.rules.setup(&service, &mut model);
        match setup.map(|setup| service.verify(&model, &arguments.claim(setup), arguments.method())) {
            Ok(Ok(decided)) => verification = Some(decided),
            Ok(Err(error)) => diagnostics.push(error),
            Err(rejected) => diagnostics.extend(rejected.diagnostics),
        }
        // They now hold the text of `--scope` too.
        sources = model.sources;
    }
    match arguments.options.format {
        Format::Json => common::print(json::line(&report::verify::json(&sources, &diagnostics, verification.as_ref()))),
        Format::Text => {
            let style = style_of(&std::io::stdout());
            common::print(report::diagnostics(&sources, &diagnostics, style));
            if let Some(verification) = &verification {
                common::print(report::verify::text(&sources, verification, style));
            }
        }
    }
    let claims = verification.iter().flat_map(|it| &it.outcomes).map(|outcome| &outcome.obligations[..]);
    if let Err(status) = arguments.proof.save_scripts(&claims.collect::<Vec<_>>()) {
        return status;
    }
    status_of(verification.map(|it| it.worst().verdict))
}

/// `None` stands for an error.
pub fn status_of(verdict: Option<Verdict>) -> Status {
    match verdict {
        Some(Verdict::Proved | Verdict::Holds) => Status::AsHoped,
        Some(Verdict::Fails) => Status::NotAsHoped,
        Some(Verdict::Unknown) => Status::NoAnswer,
        None => Status::Error,
    }
}
