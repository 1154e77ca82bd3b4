//! The path to the formula that is to blame, in a counterexample or a near miss, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json::{self, Place, Tuples};
use super::style::{Ink, PAGE_WIDTH, Style, hanging, indent, padded};
use super::{Names, instance_text};
use crate::explain;
use crate::instance::Instance;
use crate::model::Model;
use crate::source::{FileId, Sources};

/// A quantifier whose text is wider is shown without its body.
const MAX_QUANTIFIER_WIDTH: usize = 48;
/// The columns of a row's margin, besides its line number.
const MARGIN_WIDTH: usize = 5;
/// How far values that do not fit in their row are indented below it.
const VALUES_INDENT: usize = 4;

/// As in `x = 1, y = 2`, where the verb is `=`.
pub fn equations(names: Names, readings: &[explain::Reading], verb: &str) -> String {
    let equation = |reading: &explain::Reading| {
        let value = names.value(&reading.tuples);
        if reading.is_truncated {
            format!("{} {verb} {}, …}}", reading.text, value.trim_end_matches('}'))
        } else {
            format!("{} {verb} {value}", reading.text)
        }
    };
    readings.iter().map(equation).join(", ")
}

/// One row for each step: its line, its text, and what is so of it. Any file but `home` is named.
pub fn steps_text(names: Names, steps: &[explain::Step], home: FileId, style: Style) -> String {
    let sources = &names.model.sources;
    let rows = Rows {
        names,
        home,
        style,
        gutter: steps.iter().map(|step| line_of(sources, step, home).width()).max().unwrap_or(0),
        width: steps.iter().map(|step| quoted(sources, step).width()).max().unwrap_or(0),
    };
    steps.iter().map(|step| rows.row(step)).collect()
}

fn line_of(sources: &Sources, step: &explain::Step, home: FileId) -> String {
    let line = sources.position(step.span).line;
    if step.span.file == home { line.to_string() } else { format!("{}:{line}", sources.file(step.span.file).name) }
}

fn quoted(sources: &Sources, step: &explain::Step) -> String {
    let whole = sources.excerpt(step.span);
    let text = match step.head {
        Some(head) if whole.width() > MAX_QUANTIFIER_WIDTH => format!("{} | …", sources.excerpt(head)),
        _ => whole,
    };
    "  ".repeat(step.depth) + &text
}

struct Rows<'a> {
    names: Names<'a>,
    home: FileId,
    style: Style,
    /// The width of the line numbers.
    gutter: usize,
    /// The width of the formulas.
    width: usize,
}

impl Rows<'_> {
    fn margin(&self, line: &str) -> String {
        self.style.paint(Ink::Faint, &format!("  {line:>0$} │ ", self.gutter))
    }

    fn row(&self, step: &explain::Step) -> String {
        let sources = &self.names.model.sources;
        let truth = match step.state {
            Some(state) => format!("{} in state {state}", step.holds),
            None => step.holds.to_string(),
        };
        let ink = if step.holds { Ink::Good } else { Ink::Bad };
        let margin = self.margin(&line_of(sources, step, self.home));
        let formula = padded(&quoted(sources, step), self.width);
        let mut row = format!("{margin}{formula}  {}", self.style.paint(ink, &truth));
        // The whole report is indented by two more columns.
        let mut column = 2 + MARGIN_WIDTH + self.gutter + self.width + 2 + truth.len();
        let lead = if step.is_nearest { "; it comes closest for" } else { " for" };
        let bindings = equations(self.names, &step.bindings, "=");
        let values = equations(self.names, &step.values, "is");
        for (lead, list) in [(lead, bindings), (":", values)].into_iter().filter(|(_, list)| !list.is_empty()) {
            column += lead.len() + 1 + list.width();
            row += lead;
            row += &if column <= PAGE_WIDTH { format!(" {list}") } else { self.below(&list, step.depth) };
        }
        row + "\n"
    }

    /// A list on lines of its own, each of which starts with a line break.
    fn below(&self, list: &str, depth: usize) -> String {
        let taken = 2 + MARGIN_WIDTH + self.gutter;
        let lines = hanging(&" ".repeat(taken + VALUES_INDENT + 2 * depth), list);
        lines.lines().map(|line| format!("\n{}{}", self.margin(""), &line[taken..])).collect()
    }
}

/// `steps` lead through the claim that `instance` refutes.
pub fn blame_text(model: &Model, instance: &Instance, steps: &[explain::Step], style: Style) -> String {
    let heading = style.paint(Ink::Strong, "Why the claim fails:");
    format!("{heading}\n{}", steps_text(Names { model, instance }, steps, FileId(0), style))
}

pub fn near_miss_text(model: &Model, core: &explain::Core, style: Style) -> Option<String> {
    let explain::NearMiss { instance, meets_all, blame } = core.near_miss.as_ref()?;
    let broken = core.members.first()?.span;
    let mut line = model.sources.position(broken).line.to_string();
    if broken.file != FileId(0) {
        line += &format!(" of {}", model.sources.file(broken.file).name);
    }
    let rest = if *meets_all { "all the others" } else { "the rest of the core" };
    let heading = format!("Near miss: this instance breaks the constraint in line {line}, and meets {rest}.");
    let heading = style.paint(Ink::Strong, &heading);
    let path = steps_text(Names { model, instance }, blame, FileId(0), style);
    let picture = indent(&instance_text(model, instance, &instance.skolems(model), style));
    Some(format!("{heading}\n{path}\n{picture}"))
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reading {
    text: String,
    value: Tuples,
    truncated: bool,
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NearMiss {
    meets_all: bool,
    instance: json::Instance,
    #[serde(rename = "why")]
    blame: Vec<Step>,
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

pub fn near_miss(model: &Model, miss: &explain::NearMiss) -> NearMiss {
    NearMiss {
        meets_all: miss.meets_all,
        instance: json::instance(model, &miss.instance),
        blame: steps(model, &miss.instance, &miss.blame),
    }
}
