//! What `temper audit` found, as text and as JSON: the warnings, and then the profile.

use itertools::Itertools;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json::{self, Place};
use super::style::{Ink, Style, hanging, indent, padded};
use super::{counted, diagnostics, scope_words};
use crate::audit::{self, Census, Declared, Profile, Topic};
use crate::model::Model;
use crate::source::{Diagnostic, FileId, Severity, Sources};

pub fn text(model: &Model, found: &[Diagnostic], profile: &Profile, style: Style) -> String {
    let name = &model.sources.file(FileId(0)).name;
    let mut body =
        hanging("scope: ", &scope_words(model, &profile.spec, &profile.scopes, profile.no_overflow).join(", "));
    if let Some(step) = profile.assumed {
        let line = model.sources.position(step).line;
        body += &format!("The step in line {line} is a premise. It is taken as a fact here, and so is its start.\n");
    }
    body += &match profile.has_instance {
        Some(true) => sections(model, profile, style),
        Some(false) => {
            "\nThe facts have no instance within this scope. To see why, add `run {}` at this scope.\n".into()
        }
        None => "\ntemper could not tell whether the facts have an instance.\n".into(),
    };
    if !profile.is_complete() {
        body += "\nA smaller `--scope` or a longer `--timeout` may decide more.\n";
    }
    let warnings = found.iter().filter(|it| it.severity == Severity::Warning && !it.is_about_limits()).count();
    let tally = if warnings == 0 { "no warnings".to_owned() } else { counted(warnings, "warning") };
    let heading = style.paint(Ink::Strong, &format!("Profile of {name}"));
    format!("{}{heading}\n{}\n{tally}\n", diagnostics(&model.sources, found, style), indent(&body))
}

/// A subject with one thing that is said of it.
type Row<'a> = (&'a Declared, String);

fn sections(model: &Model, profile: &Profile, style: Style) -> String {
    let open = profile.undecided.iter().map(|it| (&it.subject, undecided_words(it)));
    let sections = [
        (
            "In every instance within this scope, though the declarations do not say so:",
            profile.forced.iter().map(row).collect_vec(),
        ),
        ("In some instance, which you may not have meant to allow:", profile.allowed.iter().map(row).collect_vec()),
        ("Not decided, so nothing is claimed about these:", open.collect()),
    ];
    let mut text = String::new();
    if !profile.sizes.is_empty() {
        text += &hanging("atoms: ", &profile.sizes.iter().map(census_words).join(", "));
    }
    for (heading, rows) in sections.iter().filter(|(_, rows)| !rows.is_empty()) {
        text += &format!("\n{}\n{}", style.paint(Ink::Strong, heading), table(&model.sources, rows, style));
    }
    if sections.iter().all(|(_, rows)| rows.is_empty()) {
        text += "\nNothing was found that the declarations do not say.\n";
    }
    text
}

fn row(finding: &audit::Finding) -> Row<'_> {
    (&finding.subject, finding.text.clone())
}

/// The rows in the order of their subjects' declarations, each subject named once.
fn table(sources: &Sources, rows: &[Row], style: Style) -> String {
    let line_of = |subject: &Declared| sources.position(subject.span).line.to_string();
    let gutter = rows.iter().map(|(subject, _)| line_of(subject).len()).max().unwrap_or(0);
    let width = rows.iter().map(|(subject, _)| subject.name.width()).max().unwrap_or(0);
    let mut text = String::new();
    let mut previous = None;
    for (subject, said) in rows.iter().sorted_by_key(|(subject, _)| (subject.span, &subject.name)) {
        let is_new = previous.replace(subject) != Some(subject);
        let line = if is_new && subject.span.file == FileId(0) { line_of(subject) } else { String::new() };
        let margin = style.paint(Ink::Faint, &format!("  {line:>gutter$} │ "));
        text += &format!("{margin}{}  {said}\n", padded(if is_new { &subject.name } else { "" }, width));
    }
    text
}

pub fn undecided_words(open: &audit::Undecided) -> String {
    format!("{}: {}", topic_words(open.topic), open.reason)
}

pub fn census_words(census: &Census) -> String {
    let number = |count: Option<u32>| count.map_or("?".to_owned(), |count| count.to_string());
    match (census.least, census.most) {
        (Some(least), Some(most)) if least == most => format!("{least} {}", census.subject.name),
        (least, most) => format!("{} to {} {}", number(least), number(most), census.subject.name),
    }
}

fn topic_words(topic: Topic) -> &'static str {
    match topic {
        Topic::Size => "its size",
        Topic::Range => "the range of its numbers",
        Topic::Multiplicity => "its multiplicities",
        Topic::Tuples => "which tuples it can hold",
        Topic::Shape => "its cycles",
        Topic::Overlap => "how it overlaps with others",
        Topic::Change => "what changes in a step",
    }
}

#[derive(Serialize)]
struct File {
    file: String,
    diagnostics: Vec<json::Diagnostic>,
    profile: Option<WireProfile>,
}

#[derive(Serialize)]
struct WireProfile {
    scopes: json::Scopes,
    has_instance: Option<bool>,
    complete: bool,
    assumed: Option<Place>,
    sizes: Vec<Size>,
    forced: Vec<Finding>,
    allowed: Vec<Finding>,
    undecided: Vec<Finding>,
}

#[derive(Serialize)]
struct Size {
    subject: String,
    least: Option<u32>,
    most: Option<u32>,
}

#[derive(Serialize)]
struct Finding {
    subject: String,
    topic: Topic,
    message: String,
    /// Where the subject is declared.
    #[serde(flatten)]
    place: Place,
}

/// A model that was rejected has no profile.
pub fn json_line(sources: &Sources, found: &[Diagnostic], profile: Option<(&Model, &Profile)>) -> String {
    json::line(&File {
        file: sources.files().next().map(|file| file.name.clone()).unwrap_or_default(),
        diagnostics: json::diagnostics(sources, found, None),
        profile: profile.map(|(model, profile)| wire_profile(model, profile)),
    })
}

fn wire_profile(model: &Model, profile: &Profile) -> WireProfile {
    let finding = |subject: &Declared, topic: Topic, message: &str| Finding {
        subject: subject.name.clone(),
        topic,
        message: message.to_owned(),
        place: json::place(&model.sources, subject.span),
    };
    let size = |it: &Census| Size { subject: it.subject.name.clone(), least: it.least, most: it.most };
    WireProfile {
        scopes: json::scopes(model, &profile.scopes),
        has_instance: profile.has_instance,
        complete: profile.is_complete(),
        assumed: profile.assumed.map(|span| json::place(&model.sources, span)),
        sizes: profile.sizes.iter().map(size).collect(),
        forced: profile.forced.iter().map(|it| finding(&it.subject, it.topic, &it.text)).collect(),
        allowed: profile.allowed.iter().map(|it| finding(&it.subject, it.topic, &it.text)).collect(),
        undecided: profile.undecided.iter().map(|it| finding(&it.subject, it.topic, &it.reason)).collect(),
    }
}
