//! What `temper synthesize` found, as text and as JSON: the rule with its proof, or else the table of small positions.

use itertools::Itertools;
use serde::Serialize;

use super::table::{self, Tabulated};
use super::text::{Headline, obligation_text, within};
use super::wire::{self, Obligation};
use crate::report::style::{Style, indent};
use crate::strategy::{Found, Synthesis, Verdict, Words};

/// What the verdict is about, as a sentence.
pub fn claim(Found { losing, strategy, .. }: &Found) -> String {
    let wins = strategy.iter().map(|strategy| format!(", and `{strategy}` wins from all others")).join("");
    format!("`{losing}` holds of exactly the losing positions{wins}")
}

/// What the verdict covers, or why there is no rule.
pub fn coverage(synthesis: &Synthesis) -> String {
    let doubt = synthesis.doubt.as_deref().unwrap_or_default();
    let range = within(synthesis.range);
    match synthesis.verdict {
        Verdict::Proved => format!("for every position{range}, and games of any length"),
        Verdict::Holds => format!("for every position{range}, but it is not proved beyond that:\n{doubt}"),
        Verdict::Unknown | Verdict::Fails => doubt.to_owned(),
    }
}

/// The Alloy comes last and is not indented, so that it can be copied as it is.
pub fn text(synthesis: &Synthesis, style: Style) -> String {
    let headline = Headline::not_refuted(synthesis.verdict);
    let coverage = coverage(synthesis);
    let Some(found) = &synthesis.found else {
        let table = synthesis.table.iter().map(|small| format!("\n{}", table::text(small, false))).join("");
        return format!("{}\n{table}", headline.text(&coverage, style));
    };
    let obligations = synthesis.obligations.iter().map(|obligation| obligation_text(obligation, style)).join("");
    let grounds = indent(format!("{coverage}\n\n{obligations}").trim_end());
    format!("{}\n{grounds}\n{}", headline.text(&claim(found), style), found.text)
}

#[derive(Serialize)]
pub struct Synthesized<'a> {
    verdict: Verdict,
    text: Option<&'a str>,
    words: Option<&'a Words>,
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
        words: found.map(|found| &found.words),
        losing: found.map(|found| found.losing.as_str()),
        strategy: found.and_then(|found| found.strategy.as_deref()),
        range: synthesis.range,
        explanation: synthesis.doubt.as_deref(),
        obligations: synthesis.obligations.iter().map(wire::obligation).collect(),
        table: synthesis.table.as_ref().map(table::json),
    }
}
