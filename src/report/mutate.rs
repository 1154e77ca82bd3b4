//! Which mutants survive, and the tests that would catch them, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::style::{Ink, Style, indent};
use super::{counted, diagnostics, instance_text, json};
use crate::compare::edits::{Edit, Kind};
use crate::compare::mutate::{Claim, Line, Mutation, Offer, Score, Survivor};
use crate::model::Model;
use crate::source::{FileId, Sources, Span, excerpt};

/// How many lines come with a test, unless all tests are asked for.
const MAX_TESTED_LINES: usize = 20;
/// How many characters of a line are shown.
const MAX_LINE_CHARS: usize = 90;
/// How many lines the summary names.
const MAX_NAMED_LINES: usize = 3;

/// Which tests are printed in full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    None,
    MostTelling,
    All,
}

pub fn text(mutation: &Mutation, score: &Score, detail: Detail, style: Style) -> String {
    let model = &mutation.model;
    let mut text = diagnostics(&model.sources, &mutation.warnings, style);
    if !score.lines.is_empty() {
        text += "No command notices these slips. The most telling come first.\n\n";
    }
    let mut is_shown = vec![false; score.tests.len()];
    for (rank, line) in score.lines.iter().enumerate() {
        text += &line_text(model, score, line, style);
        let tests = line.survivors.iter().map(|survivor| survivor.test).dedup();
        let wanted = match detail {
            Detail::All => usize::MAX,
            Detail::MostTelling if rank < MAX_TESTED_LINES => 1,
            Detail::MostTelling | Detail::None => 0,
        };
        for test in tests.take(wanted) {
            if !std::mem::replace(&mut is_shown[test], true) {
                let (name, offer) = &score.tests[test];
                text += &indent(&format!("\n{}", test_text(model, name, offer, style)));
            }
        }
        text += "\n";
    }
    text += &unknown_text(model, score, style);
    text += &summary(mutation, score, style);
    if score.lines.len() > MAX_NAMED_LINES {
        let first = score.lines.iter().map(|line| place_text(&model.sources, line.survivors[0].edit.span));
        text += &format!("Look first at {}.\n", first.take(MAX_NAMED_LINES).join("; "));
    }
    if detail != Detail::None && is_shown.contains(&false) {
        text += "`--all` prints every test, and `--tests FILE` writes them to a file.\n";
    }
    text
}

/// All the tests, as Alloy to append to the model.
pub fn tests(score: &Score) -> String {
    score.tests.iter().map(|(name, offer)| format!("\n{}", offer.test.text(name))).collect()
}

fn line_text(model: &Model, score: &Score, line: &Line, style: Style) -> String {
    let sources = &model.sources;
    let span = line.survivors[0].edit.span;
    let place = style.paint(Ink::Strong, &place_text(sources, span));
    let written = sources.text(whole_lines(sources, Span { end: span.start, ..span }));
    let mut text = format!("{} {place}: {}\n", style.paint(Ink::Bad, "✗"), cut(written.trim()));
    for Survivor { edit, test } in &line.survivors {
        let test = style.paint(Ink::Faint, &format!("({})", score.tests[*test].0));
        text += &format!("    {}  {test}\n", slip_text(sources, edit));
    }
    text
}

fn place_text(sources: &Sources, span: Span) -> String {
    let line = sources.position(span).line;
    if span.file == FileId(0) {
        format!("line {line}")
    } else {
        format!("{}, line {line}", sources.file(span.file).name)
    }
}

/// From the start of the span's first line to the end of its last.
fn whole_lines(sources: &Sources, span: Span) -> Span {
    let text = &sources.file(span.file).text;
    let start = text[..span.start as usize].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end as usize..].find('\n').map_or(text.len(), |at| span.end as usize + at);
    Span { start: start as u32, end: end as u32, ..span }
}

fn cut(text: &str) -> String {
    match text.char_indices().nth(MAX_LINE_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Says what is left out, or shows the line as the edit leaves it.
fn slip_text(sources: &Sources, edit: &Edit) -> String {
    match edited_line(sources, edit) {
        Some(line) => format!("as       {line}"),
        None => format!("without  {}", sources.excerpt(edit.span)),
    }
}

/// The line as the edit leaves it; `None` if the edit leaves out a constraint.
pub fn edited_line(sources: &Sources, edit: &Edit) -> Option<String> {
    if edit.kind == Kind::Constraint {
        return None;
    }
    let lines = whole_lines(sources, edit.span);
    let before = sources.text(Span { end: edit.span.start, ..lines }).trim_start();
    let after = sources.text(Span { start: edit.span.end, ..lines }).trim_end();
    // The edit must not be in the part that is cut off.
    let is_long = before.chars().count() + edit.replacement.chars().count() >= MAX_LINE_CHARS;
    let before = match before.char_indices().nth_back(MAX_LINE_CHARS / 2) {
        Some((start, _)) if is_long => format!("…{}", &before[start..]),
        _ => before.to_owned(),
    };
    let edited = format!("{before}{}{after}", edit.replacement);
    Some(cut(&edited.split_whitespace().join(" ")))
}

/// What the model says of the instance of a test.
pub fn claim_words(model: &Model, claim: &Claim) -> String {
    let noun = if model.is_mutable() { "trace" } else { "instance" };
    match claim {
        Claim::Allowed => format!("Your model allows this {noun}."),
        Claim::Rejected => format!("Your model rejects this {noun}."),
        Claim::Holds { formula, time } => {
            let place = if model.is_mutable() { format!("At step {time} of this trace") } else { "Here".to_owned() };
            format!("{place}, `{}` is true.", excerpt(formula))
        }
    }
}

fn test_text(model: &Model, name: &str, offer: &Offer, style: Style) -> String {
    let otherwise = match offer.claim {
        Claim::Allowed => "would not",
        Claim::Rejected => "would allow it",
        Claim::Holds { .. } => "would be false",
    };
    let heading = format!("{} With a slip marked {name}, it {otherwise}:", claim_words(model, &offer.claim));
    let picture = instance_text(model, &offer.instance, &[], style);
    let picture = if picture.is_empty() { "(nothing but what the declarations ask for)" } else { &picture };
    format!(
        "{}\n{}{}\n{}",
        style.paint(Ink::Strong, &heading),
        indent(picture),
        style.paint(Ink::Strong, "If your model is right about that, add this test. If not, you have found a mistake."),
        indent(&offer.test.text(name))
    )
}

fn unknown_text(model: &Model, score: &Score, style: Style) -> String {
    let mut text = String::new();
    let by_reason = score.unknown.iter().into_group_map_by(|(_, reason)| (&reason.message, &reason.hints));
    for ((message, hints), mutants) in by_reason.into_iter().sorted_by_key(|&(reason, _)| reason) {
        let count = counted(mutants.len(), "mutant");
        text += &format!("{} No answer for {count}: {message}\n", style.paint(Ink::Doubtful, "?"));
        for (edit, _) in mutants {
            text += &format!("    {}: {}\n", place_text(&model.sources, edit.span), slip_text(&model.sources, edit));
        }
        text.extend(hints.iter().map(|hint| format!("  hint: {hint}\n")));
        text += "\n";
    }
    text
}

fn summary(mutation: &Mutation, score: &Score, style: Style) -> String {
    if score.mutants() == 0 {
        return "There is nothing to mutate: the model has no fact, predicate, function or multiplicity.\n".to_owned();
    }
    let survivors = score.survivors().count();
    let mut parts = vec![format!("{} caught", score.caught), format!("{survivors} not noticed")];
    if !score.unknown.is_empty() {
        parts.push(format!("{} unknown", score.unknown.len()));
    }
    parts.push(format!("{} equivalent within the scopes", score.equivalent));
    let ink = match (survivors, score.unknown.len()) {
        (0, 0) => Ink::Good,
        (0, _) => Ink::Doubtful,
        _ => Ink::Bad,
    };
    // Rounding down keeps 100% for a model with no survivor.
    let verdict = format!("Score: {}%, with {}.", score.percent().floor(), counted(mutation.commands(), "command"));
    format!("{}: {}.\n{}\n", counted(score.mutants(), "mutant"), parts.join(", "), style.paint(ink, &verdict))
}

#[derive(Serialize)]
struct ScoreJson<'a> {
    file: &'a str,
    mutants: usize,
    caught: usize,
    equivalent: usize,
    unknown: usize,
    score: f64,
    scopes: Vec<String>,
    survivors: Vec<SurvivorJson>,
    undecided: Vec<UndecidedJson<'a>>,
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
struct SlipJson {
    #[serde(flatten)]
    edit: json::Edit,
    kind: Kind,
    message: String,
}

#[derive(Serialize)]
struct SurvivorJson {
    #[serde(flatten)]
    slip: SlipJson,
    test: String,
    instance: json::Instance,
}

#[derive(Serialize)]
struct UndecidedJson<'a> {
    #[serde(flatten)]
    slip: SlipJson,
    code: &'static str,
    reason: &'a str,
}

pub fn json_line(mutation: &Mutation, score: &Score) -> String {
    let model = &mutation.model;
    let slip = |edit: &Edit, message: &str| SlipJson {
        edit: json::Edit { place: json::place(&model.sources, edit.span), replacement: edit.replacement.clone() },
        kind: edit.kind,
        message: format!("{message} {}", edit.kind.words()),
    };
    let survivors = score.survivors().map(|Survivor { edit, test }| {
        let (name, offer) = &score.tests[*test];
        SurvivorJson {
            slip: slip(edit, "no command notices a slip in"),
            test: offer.test.text(name),
            instance: json::instance(model, &offer.instance),
        }
    });
    let undecided = score.unknown.iter().map(|(edit, reason)| UndecidedJson {
        slip: slip(edit, "it is not known whether a command notices a slip in"),
        code: reason.code.name(),
        reason: &reason.message,
    });
    json::line(&ScoreJson {
        file: &model.sources.file(FileId(0)).name,
        mutants: score.mutants(),
        caught: score.caught,
        equivalent: score.equivalent,
        unknown: score.unknown.len(),
        score: score.percent(),
        scopes: mutation.scopes.iter().map(|spec| spec.text(model)).collect(),
        survivors: survivors.collect(),
        undecided: undecided.collect(),
        diagnostics: json::diagnostics(&model.sources, &mutation.warnings, None),
    })
}
