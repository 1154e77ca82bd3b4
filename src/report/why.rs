//! Explanations as text and as JSON: why a formula fails, near misses, and the table of a sweep.

use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json::{self, Place, Tuples};
use super::style::{Ink, PAGE_WIDTH, Style, indent, padded};
use super::{Names, instance_text};
use crate::analysis::{self, Verdict};
use crate::instance::Instance;
use crate::model::Model;
use crate::source::{FileId, Span};

pub fn equations(names: Names, readings: &[analysis::Reading], verb: &str) -> String {
    let equation = |reading: &analysis::Reading| match (names.value(&reading.tuples), reading.is_truncated) {
        (value, true) => format!("{} {verb} {}, …}}", reading.text, value.trim_end_matches('}')),
        (value, false) => format!("{} {verb} {value}", reading.text),
    };
    readings.iter().map(equation).join(", ")
}

fn line_of(model: &Model, span: Span) -> String {
    let file = if span.file == FileId(0) { String::new() } else { format!("{}:", model.sources.file(span.file).name) };
    format!("{file}{}", model.sources.position(span).line)
}

/// One row for each step: its line, its text, and what is so of it.
pub fn steps_text(names: Names, steps: &[analysis::Step], style: Style) -> String {
    let model = names.model;
    let quoted = |step: &analysis::Step| format!("{}{}", "  ".repeat(step.depth), model.sources.excerpt(step.span));
    let gutter = steps.iter().map(|step| line_of(model, step.span).width()).max().unwrap_or(0);
    let width = steps.iter().map(|step| quoted(step).width()).max().unwrap_or(0);
    let margin = |line: &str| style.paint(Ink::Faint, &format!("  {line:>gutter$} │ "));
    let row = |step: &analysis::Step| {
        let mut truth = step.holds.to_string();
        truth.extend(step.state.map(|state| format!(" in state {state}")));
        let bindings = match (equations(names, &step.bindings, "="), step.is_nearest) {
            (bindings, _) if bindings.is_empty() => bindings,
            (bindings, true) => format!("; nearest is {bindings}"),
            (bindings, false) => format!(" for {bindings}"),
        };
        let values = equations(names, &step.values, "is");
        let (ink, text) = (if step.holds { Ink::Good } else { Ink::Bad }, padded(&quoted(step), width));
        let head = format!("{}{text}  {}{bindings}", margin(&line_of(model, step.span)), style.paint(ink, &truth));
        match gutter + width + truth.len() + bindings.width() + values.width() + 11 {
            _ if values.is_empty() => head + "\n",
            ..=PAGE_WIDTH => format!("{head}: {values}\n"),
            _ => format!("{head}:\n{}{}    {values}\n", margin(""), "  ".repeat(step.depth)),
        }
    };
    steps.iter().map(row).collect()
}

/// `steps` lead through the claim that `instance` refutes.
pub fn why_text(model: &Model, instance: &Instance, steps: &[analysis::Step], style: Style) -> String {
    format!(
        "{}\n{}",
        style.paint(Ink::Strong, "Why the claim fails:"),
        steps_text(Names { model, instance }, steps, style)
    )
}

pub fn near_miss_text(model: &Model, core: &analysis::Core, style: Style) -> Option<String> {
    let (analysis::NearMiss { instance, meets_all, why }, suspect) = (core.near_miss.as_ref()?, core.members.first()?);
    let (rest, line) = (if *meets_all { "everything" } else { "all of the core" }, line_of(model, suspect.span));
    let heading = style.paint(Ink::Strong, &format!("Near miss: this instance meets {rest} but line {line}."));
    let picture = indent(&instance_text(model, instance, &instance.skolems(model), style));
    Some(format!("{heading}\n{}\n{picture}", steps_text(Names { model, instance }, why, style)))
}

/// `noun` is what the command looks for.
pub fn sweep_text(rows: &[analysis::Swept], noun: &str, style: Style) -> String {
    let width = rows.iter().map(|row| row.text.width()).max().unwrap_or(0);
    let row = |row: &analysis::Swept| {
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

pub fn readings(instance: &Instance, readings: &[analysis::Reading]) -> Vec<Reading> {
    let reading = |analysis::Reading { text, tuples, is_truncated }: &analysis::Reading| Reading {
        text: text.clone(),
        value: json::tuples(instance, tuples),
        truncated: *is_truncated,
    };
    readings.iter().map(reading).collect()
}

pub fn steps(model: &Model, instance: &Instance, steps: &[analysis::Step]) -> Vec<Step> {
    let step = |step: &analysis::Step| Step {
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

pub fn near_miss(model: &Model, analysis::NearMiss { instance, meets_all, why }: &analysis::NearMiss) -> NearMiss {
    NearMiss { meets_all: *meets_all, instance: json::instance(model, instance), why: steps(model, instance, why) }
}

pub fn swept(model: &Model, row: &analysis::Swept) -> Swept {
    Swept {
        text: row.text.clone(),
        scopes: json::scopes(model, &row.scopes),
        verdict: row.verdict,
        written: row.is_written,
    }
}
