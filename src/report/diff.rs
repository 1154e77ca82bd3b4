//! What an edit changed in meaning, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::style::{Ink, Style, hanging, indent};
use super::why::{self, equations, steps_text};
use super::{Names, diagnostics, instance_text, json};
use crate::analysis::diff::{Change, Diff, Finding, Meaning, Stranger, Witness};
use crate::model::Model;
use crate::source::FileId;

const VERSIONS: [&str; 2] = ["old", "new"];

fn file(model: &Model) -> &str {
    &model.sources.file(FileId(0)).name
}

/// With `details`, each change comes with its instances.
pub fn text(diff: &Diff, details: bool, style: Style) -> String {
    let mut text = format!("old: {}\nnew: {}\n", file(&diff.models[0]), file(&diff.models[1]));
    text.extend(diff.scopes.iter().map(|scope| format!("scope: {scope}\n")));
    let renamed = diff.renamed.iter().map(|[old, new]| format!("{old} to {new}")).collect_vec();
    for (head, names) in [("renamed: ", &renamed), ("removed: ", &diff.unpaired[0]), ("added: ", &diff.unpaired[1])] {
        text.extend((!names.is_empty()).then(|| hanging(head, &names.join(", "))));
    }
    // A paragraph that only uses an edited one would repeat its instances.
    let is_explained = diff.changes[1..].iter().any(|it| it.is_edited && it.meaning() == Meaning::Different);
    for change in &diff.changes {
        text += &format!("\n{}\n", headline(change, style));
        for (side, finding) in change.only.iter().enumerate() {
            let model = &diff.models[side];
            let body = match finding {
                Finding::Found(witness) if details && (change.is_edited || !is_explained) => {
                    witness_text(diff, change, side, witness, style)
                }
                Finding::Unknown(reasons) => diagnostics(&model.sources, reasons, style),
                _ => continue,
            };
            text += &indent(&format!("\n{}\n", body.trim_end()));
        }
    }
    let (ink, summary) = match diff.meaning() {
        Meaning::Same => (Ink::Good, "The models mean the same within these scopes."),
        Meaning::Unknown => (Ink::Doubtful, "No difference was found, but not every search was finished."),
        Meaning::Different => (Ink::Bad, "The models differ in meaning."),
    };
    format!("{text}\n{}\n", style.paint(ink, summary))
}

fn headline(change: &Change, style: Style) -> String {
    let [loses, gains] = match &change.title {
        None => ["drops instances", "admits new instances"],
        Some(_) if is_function(change) => ["loses tuples", "gains tuples"],
        Some(_) => ["fails where it held", "holds where it failed"],
    };
    let words = match &change.only {
        [Finding::Found(_), Finding::Found(_)] => format!("the new version {loses}, and {gains}"),
        [Finding::Found(_), _] => format!("the new version {loses}"),
        [_, Finding::Found(_)] => format!("the new version {gains}"),
        [Finding::Nothing, Finding::Nothing] => "the same within these scopes".to_owned(),
        _ => "unknown, no answer was reached".to_owned(),
    };
    let mark = match change.meaning() {
        Meaning::Same => style.paint(Ink::Good, "✓"),
        Meaning::Unknown => style.paint(Ink::Doubtful, "?"),
        Meaning::Different => style.paint(Ink::Bad, "✗"),
    };
    let title = style.paint(Ink::Strong, change.title.as_deref().unwrap_or("declarations and facts"));
    format!("{mark} {title}{}: {words}", if change.is_edited { "" } else { ", through what it uses" })
}

fn witness_text(diff: &Diff, change: &Change, side: usize, witness: &Witness, style: Style) -> String {
    let model = &diff.models[side];
    let Witness { instance, scope, arguments, why, stranger, starts, .. } = witness;
    let (names, [own, other]) = (Names { model, instance }, [VERSIONS[side], VERSIONS[1 - side]]);
    let mut text = String::new();
    if let Some(starts) = starts {
        let heading = format!("Only the {own} model has instances from {}:", starts.summary());
        let more = (starts.excluded > starts.examples.len()).then(|| "…".to_owned());
        text += &format!(
            "{}\n{}\n",
            style.paint(Ink::Strong, &heading),
            indent(&starts.examples.iter().chain(&more).join("\n"))
        );
    }
    let arguments =
        if arguments.is_empty() { String::new() } else { format!(", with {}", equations(names, arguments, "=")) };
    let heading = match &change.title {
        None => format!("Only the {own} model admits this instance (`{scope}`):"),
        Some(_) if is_function(change) => format!("Here the {own} version has more{arguments} (`{scope}`):"),
        Some(_) => format!("Here only the {own} version holds{arguments} (`{scope}`):"),
    };
    let picture = instance_text(model, instance, &[], style);
    let picture = if picture.is_empty() { "(the one instance that the declarations allow)" } else { &picture };
    text += &format!("{}\n{}\n", style.paint(Ink::Strong, &heading), indent(picture));
    text.extend(stranger.iter().map(|stranger| match stranger {
        Stranger::Used(name) => format!("It uses `{name}`, which the {other} model does not have.\n"),
        Stranger::Lacked(name) => format!("It has no `{name}`, which only the {other} model declares.\n"),
    }));
    match why.last() {
        None => text,
        Some(step) if is_function(change) => text + &hanging("", &equations(names, &step.values, "is")),
        Some(_) => text + &format!("In the {other} model:\n{}", steps_text(names, why, diff.others[side], style)),
    }
}

fn is_function(change: &Change) -> bool {
    change.title.as_ref().is_some_and(|title| title.starts_with("fun "))
}

#[derive(Serialize)]
struct DiffJson<'a> {
    old: &'a str,
    new: &'a str,
    verdict: Meaning,
    scopes: &'a [String],
    renamed: &'a [[String; 2]],
    removed: &'a [String],
    added: &'a [String],
    #[serde(flatten)]
    facts: FindingsJson<'a>,
    paragraphs: Vec<ParagraphJson<'a>>,
}

#[derive(Serialize)]
struct ParagraphJson<'a> {
    name: &'a str,
    edited: bool,
    verdict: Meaning,
    #[serde(flatten)]
    findings: FindingsJson<'a>,
}

#[derive(Serialize)]
struct FindingsJson<'a> {
    only_old: Option<WitnessJson<'a>>,
    only_new: Option<WitnessJson<'a>>,
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
struct WitnessJson<'a> {
    scope: &'a str,
    instance: json::Instance,
    arguments: Vec<why::Reading>,
    why: Vec<why::Step>,
    #[serde(flatten)]
    stranger: Option<&'a Stranger>,
    starts: Option<StartsJson<'a>>,
}

#[derive(Serialize)]
struct StartsJson<'a> {
    excluded: usize,
    starts: usize,
    complete: bool,
    examples: &'a [String],
    description: Option<&'a str>,
}

pub fn json_line(diff: &Diff) -> String {
    let paragraphs = diff.changes.iter().filter_map(|change| {
        let (name, edited, verdict) = (change.title.as_deref()?, change.is_edited, change.meaning());
        Some(ParagraphJson { name, edited, verdict, findings: findings(diff, change) })
    });
    json::line(&DiffJson {
        old: file(&diff.models[0]),
        new: file(&diff.models[1]),
        verdict: diff.meaning(),
        scopes: &diff.scopes,
        renamed: &diff.renamed,
        removed: &diff.unpaired[0],
        added: &diff.unpaired[1],
        facts: findings(diff, &diff.changes[0]),
        paragraphs: paragraphs.collect(),
    })
}

fn findings<'a>(diff: &Diff, change: &'a Change) -> FindingsJson<'a> {
    let mut diagnostics = Vec::new();
    let [only_old, only_new] = [0, 1].map(|side| match &change.only[side] {
        Finding::Nothing => None,
        Finding::Found(found) => Some(witness(&diff.models[side], found)),
        Finding::Unknown(reasons) => {
            diagnostics.extend(json::diagnostics(&diff.models[side].sources, reasons, None));
            None
        }
    });
    FindingsJson { only_old, only_new, diagnostics }
}

fn witness<'a>(model: &Model, witness: &'a Witness) -> WitnessJson<'a> {
    WitnessJson {
        scope: &witness.scope,
        instance: json::instance(model, &witness.instance),
        arguments: why::readings(&witness.instance, &witness.arguments),
        why: why::steps(model, &witness.instance, &witness.why),
        stranger: witness.stranger.as_ref(),
        starts: witness.starts.as_ref().map(|starts| StartsJson {
            excluded: starts.excluded,
            starts: starts.total,
            complete: starts.halt.is_none(),
            examples: &starts.examples,
            description: starts.description.as_deref(),
        }),
    }
}
