//! What `temper synthesize` found, as text and as JSON: the rule with its proof, or else the table of small positions.

use itertools::Itertools;
use serde::Serialize;

use super::table::{self, Tabulated};
use super::text::{obligation_text, within};
use super::wire::{self, Obligation};
use crate::report::style::{Ink, Style, indent};
use crate::strategy::{Found, Synthesis, Verdict};

/// The Alloy comes last and is not indented, so that it can be copied as it is.
pub fn text(synthesis: &Synthesis, style: Style) -> String {
    let doubt = synthesis.doubt.as_deref().unwrap_or_default();
    let Some(Found { text, losing, strategy }) = &synthesis.found else {
        let table = synthesis.table.iter().map(|small| format!("\n{}", table::text(small, false))).join("");
        return format!("{}: {doubt}\n{table}", style.paint(Ink::Doubtful, "? unknown"));
    };
    let mut claim = format!("`{losing}` holds of exactly the losing positions");
    if let Some(strategy) = strategy {
        claim += &format!(", and `{strategy}` wins from all others");
    }
    let range = within(synthesis.range);
    let (verdict, coverage) = match synthesis.verdict {
        Verdict::Proved => ("✓ proved", format!("for every position{range}, and games of any length")),
        _ => ("✓ holds", format!("for every position{range}, but it is not proved beyond that:\n{doubt}")),
    };
    let obligations = synthesis.obligations.iter().map(|obligation| obligation_text(obligation, style)).join("");
    let grounds = indent(format!("{coverage}\n\n{obligations}").trim_end());
    format!("{}: {claim}\n{grounds}\n{text}", style.paint(Ink::Good, verdict))
}

#[derive(Serialize)]
pub struct Synthesized<'a> {
    verdict: Verdict,
    text: Option<&'a str>,
    losing: Option<&'a str>,
    strategy: Option<&'a str>,
    range: Option<i64>,
    explanation: Option<&'a str>,
    obligations: Vec<Obligation>,
    table: Option<Tabulated<'a>>,
}

pub fn json(synthesis: &Synthesis) -> Synthesized<'_> {
    let found = synthesis.found.as_ref();
    Synthesized {
        verdict: synthesis.verdict,
        text: found.map(|found| found.text.as_str()),
        losing: found.map(|found| found.losing.as_str()),
        strategy: found.and_then(|found| found.strategy.as_deref()),
        range: synthesis.range,
        explanation: synthesis.doubt.as_deref(),
        obligations: synthesis.obligations.iter().map(wire::obligation).collect(),
        table: synthesis.table.as_ref().map(table::json),
    }
}
