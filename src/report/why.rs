//! Explanations as text and as JSON: why a formula fails, near misses, and the table of a sweep.

use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json::{self, Place, Tuples};
use super::style::{Ink, PAGE_WIDTH, Style, hanging, indent, padded};
use super::{Names, instance_text};
use crate::audit;
use crate::explain;
use crate::instance::Instance;
use crate::model::Model;
use crate::solve::Verdict;
use crate::source::{FileId, Span};

/// A quantifier whose text is wider is shown without its body.
const LONGEST_QUANTIFIER: usize = 48;

pub fn equations(names: Names, readings: &[explain::Reading], verb: &str) -> String {
    let equation = |reading: &explain::Reading| match (names.value(&reading.tuples), reading.is_truncated) {
        (value, true) => format!("{} {verb} {}, …}}", reading.text, value.trim_end_matches('}')),
        (value, false) => format!("{} {verb} {value}", reading.text),
    };
    readings.iter().map(equation).join(", ")
}

/// One row for each step: its line, its text, and what is so of it. Any file but `home` is named.
pub fn steps_text(names: Names, steps: &[explain::Step], home: FileId, style: Style) -> String {
    let sources = &names.model.sources;
    let line_of = |step: &explain::Step| match sources.position(step.span).line {
        line if step.span.file == home => line.to_string(),
        line => format!("{}:{line}", sources.file(step.span.file).name),
    };
    let quoted = |step: &explain::Step| {
        let text = match (sources.excerpt(step.span), step.head) {
            (whole, Some(head)) if whole.width() > LONGEST_QUANTIFIER => format!("{} | …", sources.excerpt(head)),
            (whole, _) => whole,
        };
        "  ".repeat(step.depth) + &text
    };
    let gutter = steps.iter().map(|step| line_of(step).width()).max().unwrap_or(0);
    let width = steps.iter().map(|step| quoted(step).width()).max().unwrap_or(0);
    let margin = |line: &str| style.paint(Ink::Faint, &format!("  {line:>gutter$} │ "));
    let row = |step: &explain::Step| {
        let mut truth = step.holds.to_string();
        truth.extend(step.state.map(|state| format!(" in state {state}")));
        let (ink, text) = (if step.holds { Ink::Good } else { Ink::Bad }, padded(&quoted(step), width));
        let mut row = format!("{}{text}  {}", margin(&line_of(step)), style.paint(ink, &truth));
        let mut column = gutter + width + truth.len() + 9;
        let lead = if step.is_nearest { "; nearest is" } else { " for" };
        for (lead, list) in [(lead, equations(names, &step.bindings, "=")), (":", equations(names, &step.values, "is"))]
        {
            column += if list.is_empty() { continue } else { lead.len() + 1 + list.width() };
            row += lead;
            if column <= PAGE_WIDTH {
                row += &format!(" {list}");
            } else {
                let lines = hanging(&" ".repeat(gutter + 11 + 2 * step.depth), &list);
                row.extend(lines.lines().map(|line| format!("\n{}{}", margin(""), &line[gutter + 7..])));
            }
        }
        row + "\n"
    };
    steps.iter().map(row).collect()
}

/// `steps` lead through the claim that `instance` refutes.
pub fn why_text(model: &Model, instance: &Instance, steps: &[explain::Step], style: Style) -> String {
    let heading = style.paint(Ink::Strong, "Why the claim fails:");
    format!("{heading}\n{}", steps_text(Names { model, instance }, steps, FileId(0), style))
}

pub fn near_miss_text(model: &Model, core: &explain::Core, style: Style) -> Option<String> {
    let (explain::NearMiss { instance, meets_all, why }, suspect) = (core.near_miss.as_ref()?, core.members.first()?);
    let (rest, Span { file, .. }) = (if *meets_all { "everything" } else { "all of the core" }, suspect.span);
    let mut line = model.sources.position(suspect.span).line.to_string();
    line.extend((file != FileId(0)).then(|| format!(" of {}", model.sources.file(file).name)));
    let heading = style.paint(Ink::Strong, &format!("Near miss: this instance meets {rest} but line {line}."));
    let picture = indent(&instance_text(model, instance, &instance.skolems(model), style));
    Some(format!("{heading}\n{}\n{picture}", steps_text(Names { model, instance }, why, FileId(0), style)))
}

/// `noun` is what the command looks for.
pub fn sweep_text(rows: &[audit::Swept], noun: &str, style: Style) -> String {
    let width = rows.iter().map(|row| row.text.width()).max().unwrap_or(0);
    let row = |row: &audit::Swept| {
        let answer = match row.verdict {
            Verdict::Sat => noun.to_owned(),
            Verdict::Unsat => format!("no {noun}"),
            Verdict::Unknown => "unknown".to_owned(),
            Verdict::Error => "error".to_owned(),
        };
        format!("  {}  {answer}{}\n", padded(&row.text, width), if row.is_written { " (as written)" } else { "" })
    };
    format!("{}\n{}", style.paint(Ink::Strong, "At other scopes:"), rows.iter().map(row).collect::<String>())
}

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    #[serde(flatten)]
    place: Place,
    holds: bool,
    state: Option<usize>,
    depth: usize,
    bindings: Vec<Reading>,
    nearest: bool,
    values: Vec<Reading>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Reading {
    text: String,
    value: Tuples,
    truncated: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct NearMiss {
    meets_all: bool,
    instance: json::Instance,
    why: Vec<Step>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Swept {
    text: String,
    scopes: json::Scopes,
    verdict: Verdict,
    written: bool,
}

pub fn readings(instance: &Instance, readings: &[explain::Reading]) -> Vec<Reading> {
    let reading = |explain::Reading { text, tuples, is_truncated }: &explain::Reading| Reading {
        text: text.clone(),
        value: json::tuples(instance, tuples),
        truncated: *is_truncated,
    };
    readings.iter().map(reading).collect()
}

pub fn steps(model: &Model, instance: &Instance, steps: &[explain::Step]) -> Vec<Step> {
    let step = |step: &explain::Step| Step {
        place: json::place(&model.sources, step.span),
        holds: step.holds,
        state: step.state,
        depth: step.depth,
        bindings: readings(instance, &step.bindings),
        nearest: step.is_nearest,
        values: readings(instance, &step.values),
    };
    steps.iter().map(step).collect()
}

pub fn near_miss(model: &Model, explain::NearMiss { instance, meets_all, why }: &explain::NearMiss) -> NearMiss {
    NearMiss { meets_all: *meets_all, instance: json::instance(model, instance), why: steps(model, instance, why) }
}

pub fn swept(model: &Model, row: &audit::Swept) -> Swept {
    Swept {
        text: row.text.clone(),
        scopes: json::scopes(model, &row.scopes),
        verdict: row.verdict,
        written: row.is_written,
    }
}
