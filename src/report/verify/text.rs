//! A verification as text: the verdict and its range, the obligations, and the refuting play.

use itertools::Itertools;
use serde::Serialize;

use super::position::{grid_text, rules_text};
use crate::report::style::{Ink, Style, indent, padded};
use crate::report::{counted, diagnostics};
use crate::source::Sources;
use crate::strategy::{Census, Failure, Obligation, Outcome, Player, Reason, Standing, Verdict, Verification};

/// Of a longer play, this many positions are shown at each end.
const SHOWN_ENDS: usize = 20;

pub fn text(sources: &Sources, verification: &Verification, style: Style) -> String {
    let outcomes = verification.outcomes.iter().map(|outcome| outcome_text(sources, outcome, style)).join("\n");
    let rules = verification.rules.iter().map(|rules| format!("\n{}", rules_text(rules))).join("");
    diagnostics(sources, &verification.warnings, style) + &outcomes + &rules
}

fn outcome_text(sources: &Sources, outcome: &Outcome, style: Style) -> String {
    let failure = outcome.failure.as_ref();
    let heading = Headline::of(outcome).text(&outcome.claim, style);
    let paragraphs = [
        coverage(outcome),
        failure.map(|failure| play_text(failure, style)).unwrap_or_default(),
        failure.and_then(|failure| failure.grid.as_ref()).map(grid_text).unwrap_or_default(),
        diagnostics(sources, failure.map_or(&[], |failure| failure.advice.as_slice()), style),
        census_text(outcome).unwrap_or_default(),
        outcome.obligations.iter().map(|obligation| obligation_text(obligation, style)).collect(),
        diagnostics(sources, &outcome.notes, style),
    ];
    let body = paragraphs.iter().filter(|text| !text.is_empty()).map(|text| text.trim_end()).join("\n\n");
    let gap = if failure.is_some() { "\n" } else { "" };
    format!("{heading}\n{gap}{}", indent(&body))
}

/// A verdict on a claim, in words.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Headline {
    verdict: Verdict,
    /// As in `holds` and `False (stuck)`.
    word: String,
    /// How a false claim fails.
    clause: Option<&'static str>,
}

impl Headline {
    pub fn of(outcome: &Outcome) -> Headline {
        match &outcome.failure {
            Some(failure) => Headline::refuted(reason_word(failure.reason), reason_clause(failure.reason)),
            None => Headline::not_refuted(outcome.verdict),
        }
    }

    pub(super) fn refuted(reason: &str, clause: &'static str) -> Headline {
        Headline { verdict: Verdict::Fails, word: format!("False ({reason})"), clause: Some(clause) }
    }

    pub(super) fn not_refuted(verdict: Verdict) -> Headline {
        let word = match verdict {
            Verdict::Proved => "proved",
            Verdict::Holds => "holds",
            _ => "unknown",
        };
        Headline { verdict, word: word.to_owned(), clause: None }
    }

    /// A false claim stands on a line of its own, so that nobody reads it as the answer.
    pub(super) fn text(&self, claim: &str, style: Style) -> String {
        let word = &self.word;
        match (self.clause, self.verdict) {
            (Some(clause), _) => format!("Claim: {claim}\n{}: {clause}", style.paint(Ink::Bad, &format!("✗ {word}"))),
            (None, Verdict::Proved | Verdict::Holds) => {
                format!("{}: {claim}", style.paint(Ink::Good, &format!("✓ {word}")))
            }
            (None, _) => format!("{}: {claim}", style.paint(Ink::Doubtful, &format!("? {word}"))),
        }
    }
}

pub(super) fn reason_clause(reason: Reason) -> &'static str {
    match reason {
        Reason::Stuck => "in this play the rules allow a move, but the strategy permits none",
        Reason::Loses => "the strategy loses this play",
        Reason::Draws => "this play ends in a draw",
        Reason::Endless => "this play never ends",
        Reason::Misclassified => "it is wrong about this position",
    }
}

fn reason_word(reason: Reason) -> &'static str {
    match reason {
        Reason::Stuck => "stuck",
        Reason::Loses => "loses",
        Reason::Draws => "draws",
        Reason::Endless => "endless",
        Reason::Misclassified => "misclassified",
    }
}

pub(super) fn within(range: Option<i64>) -> String {
    match range {
        Some(radius) if radius > 4096 && radius.count_ones() == 1 => {
            format!(" with integers within 2^{} of zero", radius.ilog2())
        }
        Some(radius) => format!(" with integers within {radius} of zero"),
        None => String::new(),
    }
}

/// What a verdict covers, or why there is none.
pub fn coverage(outcome: &Outcome) -> String {
    let range = within(outcome.range);
    match (outcome.verdict, outcome.census.as_ref().map(|census| census.starts)) {
        (Verdict::Proved, _) => format!("for every start{range}, and games of any length"),
        (Verdict::Holds, Some(1)) => format!("for the only start{range}, against every reply"),
        (Verdict::Holds, Some(starts)) => format!("for all {starts} starts{range}, against every reply"),
        _ => outcome.doubt.clone().unwrap_or_default(),
    }
}

fn play_text(failure: &Failure, style: Style) -> String {
    let label = |index: usize| match index.checked_sub(1).map(|before| failure.mover(before)) {
        None => "start at".to_owned(),
        Some(Player::Strategy) => format!("{index}. the strategy moves to"),
        Some(Player::Opponent) => format!("{index}. the opponent moves to"),
        Some(Player::First) => format!("{index}. the first player moves to"),
        Some(Player::Second) => format!("{index}. the second player moves to"),
    };
    let count = failure.play.len();
    let shown = (0..count).filter(|&index| count <= 3 * SHOWN_ENDS || index.min(count - 1 - index) < SHOWN_ENDS);
    let width = shown.clone().map(|index| label(index).len()).max().unwrap_or(0);
    let line = |index: usize| {
        let remark = match failure.loop_to.filter(|_| index + 1 == count) {
            Some(0) => "  (as at the start)".to_owned(),
            Some(earlier) => format!("  (as after move {earlier})"),
            None if index + 1 == SHOWN_ENDS && count > 3 * SHOWN_ENDS => "\n…".to_owned(),
            None => String::new(),
        };
        format!("{} {}{remark}\n", style.paint(Ink::Faint, &padded(&label(index), width)), failure.play[index].text)
    };
    shown.map(line).collect::<String>() + &style.paint(Ink::Strong, &failure.explanation)
}

/// How many of the starts fail or are undecided; `None` if there is nothing to tell.
pub fn tally(outcome: &Outcome) -> Option<String> {
    let &Census { starts, is_partial, failing, undecided, .. } = outcome.census.as_ref()?;
    let first = if is_partial { "the first " } else { "" };
    let all = format!("{first}{}{}", counted(starts, "start"), within(outcome.range));
    let verb = |count: usize, one: &str, many: &str| format!("{count} {}", if count == 1 { one } else { many });
    let open = if undecided > 0 { format!(" and {} undecided", verb(undecided, "is", "are")) } else { String::new() };
    match failing {
        0 if starts == 0 || (undecided == 0 && !is_partial) => None,
        0 => Some(format!("of {all}, none is known to fail{open}")),
        _ => Some(format!("of {all}, {}{open}", verb(failing, "fails", "fail"))),
    }
}

fn census_text(outcome: &Outcome) -> Option<String> {
    let tally = tally(outcome)?;
    let Census { failing, first_failing, .. } = outcome.census.as_ref()?;
    if *failing == 0 {
        return Some(tally);
    }
    let rows = first_failing.iter().map(|(start, reason)| format!("  {}  ({})\n", start.text, reason_word(*reason)));
    let more = if *failing > first_failing.len() { "  …" } else { "" };
    Some(format!("{tally}:\n{}{more}", rows.format("")))
}

pub(super) fn obligation_text(obligation: &Obligation, style: Style) -> String {
    let mark = match obligation.standing {
        Standing::Proved => style.paint(Ink::Good, "✓"),
        Standing::Fails => style.paint(Ink::Bad, "✗"),
        Standing::Unknown => style.paint(Ink::Doubtful, "?"),
    };
    let places = ["not at", "then", "and then"].iter().zip(&obligation.example);
    let places = places.map(|(word, position)| format!("    {word:8} {}\n", position.text));
    let detail = obligation.detail.iter().map(|detail| format!("    {}\n", style.paint(Ink::Faint, detail)));
    format!("{mark} {}\n{}", obligation.statement, places.chain(detail).format(""))
}
