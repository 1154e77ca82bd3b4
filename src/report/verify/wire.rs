//! The JSON form of a verification. A field may be added, but none may go or change.

use serde_json::{Map, Value, json};

use crate::report::json::diagnostics;
use crate::source::{Diagnostic, Sources};
use crate::strategy::{Census, Failure, Obligation, Outcome, Position, Verification};

/// The fields of the claim that fared worst, and all under `claims` if there are several. Without a
/// verification, the verdict is `error`.
pub fn json(sources: &Sources, of_file: &[Diagnostic], verification: Option<&Verification>) -> Value {
    let mut object = Map::from_iter([("file".to_owned(), json!(sources.files().next().map(|file| &file.name)))]);
    let outcomes = verification.map_or(&[][..], |it| &it.outcomes);
    match verification.map(|it| outcome(sources, it.worst())) {
        Some(Value::Object(fields)) => object.extend(fields),
        _ => object.extend([("verdict".to_owned(), json!("error"))]),
    }
    if outcomes.len() > 1 {
        object.insert("claims".to_owned(), outcomes.iter().map(|it| outcome(sources, it)).collect());
    }
    let warnings = of_file.iter().chain(verification.into_iter().flat_map(|it| &it.warnings));
    let all: Vec<Diagnostic> = warnings.chain(outcomes.iter().flat_map(|it| &it.notes)).cloned().collect();
    object.insert("diagnostics".to_owned(), json!(diagnostics(sources, &all, None)));
    Value::Object(object)
}

fn outcome(sources: &Sources, outcome: &Outcome) -> Value {
    let failure = outcome.failure.as_ref();
    let advice = failure.and_then(|it| diagnostics(sources, it.advice.as_slice(), None).pop());
    json!({
        "claim": outcome.claim,
        "verdict": outcome.verdict,
        "reason": failure.map(|it| it.reason),
        "explanation": failure.map(|it| &it.explanation).or(outcome.doubt.as_ref()),
        "range": outcome.range,
        "play": failure.map_or(Vec::new(), play),
        "loop_to": failure.and_then(|it| it.loop_to),
        "advice": advice,
        "starts": outcome.census.as_ref().map(census),
        "obligations": outcome.obligations.iter().map(obligation).collect::<Value>(),
    })
}

fn with(position: &Position, field: &str, value: Value) -> Value {
    let mut object = json!(position);
    object[field] = value;
    object
}

fn play(failure: &Failure) -> Vec<Value> {
    failure.play.iter().enumerate().map(|(index, at)| with(at, "to_move", json!(failure.mover(index)))).collect()
}

fn census(census: &Census) -> Value {
    let first = census.first_failing.iter().map(|(start, reason)| with(start, "reason", json!(reason)));
    json!({
        "count": census.starts,
        "complete": !census.is_partial,
        "failing": census.failing,
        "undecided": census.undecided,
        "first_failing": first.collect::<Value>(),
    })
}

fn obligation(obligation: &Obligation) -> Value {
    let Obligation { name, statement, standing, detail, example } = obligation;
    json!({"name": name, "statement": statement, "verdict": standing, "detail": detail, "example": example})
}
