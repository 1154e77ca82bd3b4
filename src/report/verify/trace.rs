//! The result of `temper verify --command`, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::text::{not_refuted, obligation_text, reason_clause, refuted, within};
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

pub fn text(model: &Model, command: &Command, ruling: &Ruling, style: Style) -> String {
    let refutation = ruling.refutation.as_ref();
    let claim = claim(command, ruling.reading.as_ref());
    let heading = match refutation.map(|it| it.fault) {
        Some(Fault::Stuck) => refuted(&claim, "stuck", reason_clause(Reason::Stuck), style),
        Some(Fault::Loses) => refuted(&claim, "loses", reason_clause(Reason::Loses), style),
        Some(Fault::BindsOpponent) => {
            refuted(&claim, "binds-opponent", "the premise forbids a legal reply of the opponent", style)
        }
        None => not_refuted(&claim, ruling.verdict, style),
    };
    let notes = refutation.map(|it| &it.blame).into_iter().chain(&ruling.doubt).cloned().collect_vec();
    let paragraphs = [
        ruling.reading.as_ref().map(|reading| coverage(model, command, ruling, reading)).unwrap_or_default(),
        refutation.map(|it| play_text(it, style)).unwrap_or_default(),
        ruling.obligations.iter().map(|obligation| obligation_text(obligation, style)).collect(),
        diagnostics(&model.sources, &notes, style),
    ];
    let body = paragraphs.iter().filter(|text| !text.is_empty()).map(|text| text.trim_end()).join("\n\n");
    format!("{heading}\n{}", indent(&body))
}

/// What the verdict covers, and how the check was read.
fn coverage(model: &Model, command: &Command, ruling: &Ruling, reading: &Reading) -> String {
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
    lines.join("\n")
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
pub struct Ruled<'a> {
    command: &'a str,
    claim: String,
    verdict: Verdict,
    reason: Option<Fault>,
    explanation: Option<&'a str>,
    play: &'a [State],
    loop_to: Option<usize>,
    setting: Option<&'a str>,
    advice: Option<json::Diagnostic>,
    cut_off: bool,
    holds_in_scope: bool,
    reading: Option<&'a Reading>,
    range: Option<i64>,
    obligations: Vec<wire::Obligation>,
    game: Option<&'a str>,
}

pub fn json<'a>(
    sources: &Sources,
    of_file: &[Diagnostic],
    command: &'a Command,
    ruling: &'a Ruling,
) -> About<Ruled<'a>> {
    let refutation = ruling.refutation.as_ref();
    let doubt = ruling.doubt.as_ref().map(|doubt| doubt.message.as_str());
    let ruled = Ruled {
        command: &command.label,
        claim: claim(command, ruling.reading.as_ref()),
        verdict: ruling.verdict,
        reason: refutation.map(|it| it.fault),
        explanation: refutation.map(|it| it.explanation.as_str()).or(doubt),
        play: refutation.map_or(&[], |it| &it.play),
        loop_to: refutation.and_then(|it| it.loop_to),
        setting: refutation.and_then(|it| it.setting.as_deref()),
        advice: refutation.and_then(|it| json::diagnostics(sources, std::slice::from_ref(&it.blame), None).pop()),
        cut_off: ruling.is_cut_off,
        holds_in_scope: ruling.holds_in_scope,
        reading: ruling.reading.as_ref(),
        range: ruling.range,
        obligations: ruling.obligations.iter().map(wire::obligation).collect(),
        game: ruling.game.as_deref(),
    };
    wire::about(sources, &[of_file, ruling.doubt.as_slice()].concat(), None, ruled)
}
