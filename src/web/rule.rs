//! The routes about the rule of a game: finding it, and the map of the small positions beside it.

use serde::{Deserialize, Serialize};

use super::claims::{GameDraft, refused, rule_lines};
use super::models::Models;
use super::reply::{Reply, Status};
use crate::budget::{Cancel, Instant};
use crate::report::json;
use crate::report::verify::{self, Obligation, synthesis, table};
use crate::strategy::{Axis, Induction, Map, Study, Synthesis, Verdict, Words, Worth};

/// What `temper synthesize` says.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RuleSought {
    /// `None` after an error.
    verdict: Option<Verdict>,
    found: Option<FoundRule>,
    /// What the verdict covers, or why there is no rule.
    coverage: String,
    obligations: Vec<Obligation>,
    rules: Vec<String>,
    diagnostics: Vec<json::Diagnostic>,
    seconds: f64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct FoundRule {
    claim: String,
    words: Words,
    /// The Alloy to append to the model, and the names of its predicates.
    text: String,
    losing: String,
    strategy: Option<String>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MapRequest {
    #[serde(flatten)]
    game: GameDraft,
    /// The values of the integers after the first two. If there are none, those of the smallest position.
    held: Vec<i32>,
}

/// The outcomes of the small positions.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SmallPositions {
    /// How many there are of each outcome, as a sentence.
    summary: String,
    /// Why some are undecided or missing.
    doubt: Option<String>,
    /// The integers that the map does not run along, with their values.
    held: Vec<(String, i64)>,
    map: Option<OutcomeMap>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct OutcomeMap {
    /// `None` in a game of one integer.
    rows: Option<MapAxis>,
    columns: MapAxis,
    /// Row by row; `None` where there is no position.
    cells: Vec<Vec<Option<MapCell>>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct MapAxis {
    name: String,
    first: i64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct MapCell {
    /// `None` if it is not known, or depends on other fields.
    outcome: Option<Worth>,
}

impl OutcomeMap {
    fn new(map: &Map) -> OutcomeMap {
        let axis = |axis: &Axis| MapAxis { name: axis.name.clone(), first: *axis.values.start() };
        let rows = map.cells.iter().map(|row| row.iter().map(|cell| cell.map(|it| MapCell { outcome: it.worth })));
        OutcomeMap {
            rows: map.rows.as_ref().map(axis),
            columns: axis(&map.columns),
            cells: rows.map(Iterator::collect).collect(),
        }
    }
}

impl Models {
    pub fn synthesize(&self, game: GameDraft, cancel: &Cancel) -> Reply<RuleSought> {
        self.solve(&game.draft, cancel, |service, model| {
            let start = Instant::now();
            let study = service.synthesize(&model, &game.setup(), Induction::default());
            let mut sought = RuleSought {
                verdict: None,
                found: None,
                coverage: String::new(),
                obligations: Vec::new(),
                rules: Vec::new(),
                diagnostics: Vec::new(),
                seconds: start.elapsed().as_secs_f64(),
            };
            let Study { result, rules, warnings } = match study {
                Ok(study) => study,
                Err(error) => {
                    sought.diagnostics = json::diagnostics(&model.sources, &[error], None);
                    return Ok(sought);
                }
            };
            let result = result.unwrap_or_else(Synthesis::unknown);
            Ok(RuleSought {
                verdict: Some(result.verdict),
                coverage: synthesis::coverage(&result),
                obligations: result.obligations.iter().map(verify::obligation).collect(),
                found: result.found.map(|found| FoundRule {
                    claim: synthesis::claim(&found),
                    words: found.words,
                    text: found.text,
                    losing: found.losing,
                    strategy: found.strategy,
                }),
                rules: rule_lines(rules.as_ref()),
                diagnostics: json::diagnostics(&model.sources, &warnings, None),
                ..sought
            })
        })
    }

    pub fn map(&self, MapRequest { game, held }: MapRequest, cancel: &Cancel) -> Reply<SmallPositions> {
        let held: Vec<i64> = held.into_iter().map(i64::from).collect();
        self.solve(&game.draft, cancel, |service, model| {
            let study = service.slice(&model, &game.setup(), &held).map_err(refused)?;
            let slice = study.result.map_err(|stop| Status::Unavailable.because(stop))?;
            Ok(SmallPositions {
                summary: table::summary(&slice.table),
                map: slice.table.map.as_ref().map(OutcomeMap::new),
                doubt: slice.table.doubt,
                held: slice.held,
            })
        })
    }
}
