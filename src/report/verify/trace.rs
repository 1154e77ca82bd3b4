//! The result of `temper verify --command`, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::text::{Headline, obligation_text, reason_clause, within};
use super::wire::{self, About};
use crate::model::{Command, Model};
use crate::report::style::{Ink, Style, indent};
use crate::report::{counted, diagnostics, json};
use crate::source::{Diagnostic, Sources};
use crate::strategy::trace::{Fault, Reading, Refutation, Ruling, State};
use crate::strategy::{Reason, Verdict};

fn quoted(parts: &[String]) -> String {
    parts.iter().map(|part| format!("`{part}`")).join(" and ")
}

/// The claim as a sentence.
fn claim(command: &Command, reading: Option<&Reading>) -> String {
    let Some(reading) = reading else { return format!("check {}", command.label) };
    let strategy = if reading.strategy.is_empty() { "any play".to_owned() } else { quoted(&reading.strategy) };
    let start =
        if reading.start.is_empty() { String::new() } else { format!(" that meets {}", quoted(&reading.start)) };
    let verb = if reading.strategy.len() > 1 { "achieve" } else { "achieves" };
    format!("{strategy} {verb} `{}` from every start{start}", reading.goal)
}

pub fn headline(ruling: &Ruling) -> Headline {
    match ruling.refutation.as_ref().map(|it| it.fault) {
        Some(Fault::Stuck) => Headline::refuted("stuck", reason_clause(Reason::Stuck)),
        Some(Fault::Loses) => Headline::refuted("loses", reason_clause(Reason::Loses)),
        Some(Fault::BindsOpponent) => {
            Headline::refuted("binds-opponent", "the premise forbids a legal reply of the opponent")
        }
        None => Headline::not_refuted(ruling.verdict),
    }
}

pub fn text(model: &Model, command: &Command, ruling: &Ruling, style: Style) -> String {
    let refutation = ruling.refutation.as_ref();
    let heading = headline(ruling).text(&claim(command, ruling.reading.as_ref()), style);
    let notes = refutation.map(|it| &it.blame).into_iter().chain(&ruling.doubt).cloned().collect_vec();
    let paragraphs = [
        coverage(model, command, ruling).join("\n"),
        refutation.map(|it| play_text(it, style)).unwrap_or_default(),
        ruling.obligations.iter().map(|obligation| obligation_text(obligation, style)).collect(),
        diagnostics(&model.sources, &notes, style),
    ];
    let body = paragraphs.iter().filter(|text| !text.is_empty()).map(|text| text.trim_end()).join("\n\n");
    format!("{heading}\n{}", indent(&body))
}

/// What the verdict covers, and how the check was read.
pub fn coverage(model: &Model, command: &Command, ruling: &Ruling) -> Vec<String> {
    let Some(reading) = &ruling.reading else { return Vec::new() };
    let mut lines = Vec::new();
    let scope = command.scopes.written_text(model);
    match ruling.verdict {
        Verdict::Proved => lines.push(format!("for every start{}, and games of any length", within(ruling.range))),
        Verdict::Holds => lines.push(format!("against every reply, {scope}")),
        Verdict::Unknown if ruling.holds_in_scope => {
            lines.push(format!("it holds {scope}, but was not proved beyond that"))
        }
        _ => {}
    }
    if ruling.is_cut_off && matches!(ruling.verdict, Verdict::Holds | Verdict::Unknown) {
        lines.push(format!(
            "the scope cuts some plays off after {}; those are not judged",
            counted(reading.moves, "move")
        ));
    }
    lines.push(format!("the strategy moves when {}", reading.turn));
    if !reading.rules.is_empty() {
        lines.push(format!("the rules are the facts and {}", quoted(&reading.rules)));
    }
    lines
}

fn play_text(refutation: &Refutation, style: Style) -> String {
    let lines =
        refutation.lines().into_iter().map(|(label, text)| format!("{} {text}", style.paint(Ink::Faint, &label)));
    let remark = match refutation.loop_to {
        Some(0) => "  (as at the start)".to_owned(),
        Some(earlier) => format!("  (as after move {earlier})"),
        None => String::new(),
    };
    format!("{}{remark}\n{}", lines.format("\n"), style.paint(Ink::Strong, &refutation.explanation))
}

/// A field may be added, but none may go or change.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "CheckRuling"))]
pub struct Ruled {
    command: String,
    claim: String,
    verdict: Verdict,
    reason: Option<Fault>,
    explanation: Option<String>,
    play: Vec<State>,
    loop_to: Option<usize>,
    setting: Option<String>,
    advice: Option<json::Diagnostic>,
    cut_off: bool,
    holds_in_scope: bool,
    reading: Option<Reading>,
    range: Option<i64>,
    obligations: Vec<wire::Obligation>,
    game: Option<String>,
}

pub fn ruled(sources: &Sources, command: &Command, ruling: &Ruling) -> Ruled {
    let refutation = ruling.refutation.as_ref();
    let doubt = ruling.doubt.as_ref().map(|doubt| &doubt.message);
    Ruled {
        command: command.label.clone(),
        claim: claim(command, ruling.reading.as_ref()),
        verdict: ruling.verdict,
        reason: refutation.map(|it| it.fault),
        explanation: refutation.map(|it| &it.explanation).or(doubt).cloned(),
        play: refutation.map(|it| it.play.clone()).unwrap_or_default(),
        loop_to: refutation.and_then(|it| it.loop_to),
        setting: refutation.and_then(|it| it.setting.clone()),
        advice: refutation.and_then(|it| json::diagnostics(sources, std::slice::from_ref(&it.blame), None).pop()),
        cut_off: ruling.is_cut_off,
        holds_in_scope: ruling.holds_in_scope,
        reading: ruling.reading.clone(),
        range: ruling.range,
        obligations: ruling.obligations.iter().map(wire::obligation).collect(),
        game: ruling.game.clone(),
    }
}

pub fn json(sources: &Sources, of_file: &[Diagnostic], command: &Command, ruling: &Ruling) -> About<Ruled> {
    wire::about(sources, &[of_file, ruling.doubt.as_slice()].concat(), None, ruled(sources, command, ruling))
}
