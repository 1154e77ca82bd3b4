//! The routes about claims: what is wrong with a game's rules, a claim about the game, and a check that is read as one.

use serde::{Deserialize, Serialize};

use super::models::{Draft, Models};
use super::reply::{Refusal, Reply, Status};
use crate::budget::{Cancel, Instant};
use crate::model::{FuncId, Model};
use crate::report::verify::{Headline, trace};
use crate::report::{self, json};
use crate::source::Diagnostic;
use crate::strategy::{self, Claim, EndRule, Grid, Induction, Method, Setup};

/// A model that is a game, and what a position with no move is worth where its comments do not say.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct GameDraft {
    #[serde(flatten)]
    pub(super) draft: Draft,
    draw_if: Option<String>,
    win_if: Option<String>,
}

/// The options of `temper verify`. Without `up_to` or `every_start`, the claim is to be proved.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Verify {
    #[serde(flatten)]
    game: GameDraft,
    strategy: Option<String>,
    from: Option<String>,
    never_loses: Option<bool>,
    losing: Option<String>,
    winning: Option<String>,
    drawn: Option<String>,
    lost: Option<String>,
    invariant: Option<String>,
    measure: Option<String>,
    up_to: Option<u32>,
    every_start: Option<bool>,
}

/// The options of `temper verify --command`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct VerifyCommand {
    #[serde(flatten)]
    draft: Draft,
    /// Its name, or its number.
    command: String,
    turn: Option<String>,
    prove: Option<bool>,
}

/// What any answer about the game would say of its rules.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LookedOver {
    diagnostics: Vec<json::Diagnostic>,
    /// `None` if the game was not read to its end.
    ending: Option<EndRule>,
    /// How play ends, and the scopes, as sentences.
    rules: Vec<String>,
    has_integers: bool,
    has_recursion: bool,
}

/// The JSON of `temper verify`, with what its text adds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Verification"))]
pub struct Verified {
    #[serde(flatten)]
    report: report::verify::Report,
    headline: Option<Headline>,
    coverage: Option<String>,
    /// How the starts fared, as a sentence.
    tally: Option<String>,
    rules: Vec<String>,
    /// The first positions of the play, if they are boards of cells.
    grids: Vec<Grid>,
    seconds: f64,
}

/// The JSON of `temper verify --command`, with what its text adds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct CommandVerified {
    /// `None` after an error.
    ruling: Option<trace::Ruled>,
    headline: Option<Headline>,
    coverage: Vec<String>,
    /// The states of the play, if they are boards of cells.
    grids: Vec<Grid>,
    diagnostics: Vec<json::Diagnostic>,
    seconds: f64,
}

pub(super) fn refused(error: Diagnostic) -> Refusal {
    Status::BadRequest.because(error.message)
}

impl GameDraft {
    pub(super) fn setup(&self) -> Setup {
        Setup { ending: EndRule { win_if: self.win_if.clone(), draw_if: self.draw_if.clone() }, scope: None }
    }
}

pub(super) fn rule_lines(rules: Option<&strategy::Rules>) -> Vec<String> {
    let text = rules.map(report::verify::position::rules_text).unwrap_or_default();
    text.lines().map(str::to_owned).collect()
}

/// Whether some predicate or function calls itself, or did before the model was unrolled.
fn has_recursion(model: &Model) -> bool {
    let calls_itself = |id: FuncId| model.callees([&model[id].body]).contains(&id);
    !model.unrolling.cut_offs.is_empty() || model.func_ids().any(calls_itself)
}

impl Models {
    pub fn look_over(&self, game: GameDraft, cancel: &Cancel) -> Reply<LookedOver> {
        self.solve(&game.draft, cancel, |service, model| {
            let looked_over = service.look_over(&model, &game.setup());
            let study = looked_over.as_ref().ok();
            let rules = study.and_then(|study| study.rules.as_ref());
            let diagnostics = looked_over.as_ref().map_or_else(std::slice::from_ref, |study| &study.warnings);
            Ok(LookedOver {
                diagnostics: json::diagnostics(&model.sources, diagnostics, None),
                ending: rules.map(|rules| rules.ending.clone()),
                rules: rule_lines(rules),
                has_integers: !study.is_some_and(|study| study.result == Ok(0)),
                has_recursion: has_recursion(&model),
            })
        })
    }

    pub fn verify(&self, asked: Verify, cancel: &Cancel) -> Reply<Verified> {
        let Verify { game, strategy, from, losing, winning, drawn, lost, invariant, measure, .. } = asked;
        let never_loses = asked.never_loses == Some(true);
        let claim = Claim { strategy, from, never_loses, losing, winning, drawn, lost, setup: game.setup() };
        let method = match asked.up_to {
            Some(radius) => Method::UpTo(radius),
            None if asked.every_start == Some(true) => Method::EveryStart,
            None => Method::Prove(Induction { invariant, measure, ..Induction::default() }),
        };
        self.solve(&game.draft, cancel, |service, model| {
            let start = Instant::now();
            let found = service.verify(&model, &claim, method);
            let seconds = start.elapsed().as_secs_f64();
            let error = found.as_ref().err().cloned();
            let verification = found.as_ref().ok();
            let worst = verification.map(strategy::Verification::worst);
            Ok(Verified {
                report: report::verify::json(&model.sources, error.as_slice(), verification),
                headline: worst.map(Headline::of),
                coverage: worst.map(report::verify::coverage),
                tally: worst.and_then(report::verify::tally),
                rules: rule_lines(verification.and_then(|it| it.rules.as_ref())),
                grids: worst.and_then(|it| it.failure.as_ref()).map(|it| it.grids.clone()).unwrap_or_default(),
                seconds,
            })
        })
    }

    pub fn verify_command(&self, asked: VerifyCommand, cancel: &Cancel) -> Reply<CommandVerified> {
        let proof = (asked.prove == Some(true)).then(Induction::default);
        let options = strategy::trace::Options { turn: asked.turn, proof, wants_game: false };
        self.solve(&asked.draft, cancel, |service, model| {
            let start = Instant::now();
            let decided = service.verify_command(&model, &asked.command, options);
            let seconds = start.elapsed().as_secs_f64();
            let sources = &model.sources;
            Ok(match decided {
                Ok((command, ruling)) => CommandVerified {
                    ruling: Some(trace::ruled(sources, command, &ruling)),
                    headline: Some(trace::headline(&ruling)),
                    coverage: trace::coverage(&model, command, &ruling),
                    grids: ruling.refutation.iter().flat_map(|it| &it.play).map_while(|it| it.grid.clone()).collect(),
                    diagnostics: json::diagnostics(sources, ruling.doubt.as_slice(), None),
                    seconds,
                },
                Err(error) => CommandVerified {
                    ruling: None,
                    headline: None,
                    coverage: Vec::new(),
                    grids: Vec::new(),
                    diagnostics: json::diagnostics(sources, &[error], None),
                    seconds,
                },
            })
        })
    }
}
