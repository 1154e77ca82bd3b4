//! What an edit changed in meaning, as text and as JSON.

use itertools::Itertools;
use serde::Serialize;

use super::blame::{self, equations, steps_text};
use super::style::{Ink, Style, hanging, indent};
use super::{Names, diagnostics, instance_text, json};
use crate::compare::diff::{Change, Diff, Keyword, Meaning, Unshared, Witness};
use crate::compare::{Finding, When};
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
    if !diff.notes.is_empty() {
        text += &format!("\n{}\n", diagnostics(&diff.models[1].sources, &diff.notes, style).trim_end());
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
    let title = change.title.as_ref().map_or("declarations and facts".to_owned(), ToString::to_string);
    let cause = if change.is_edited { "" } else { ", through what it uses" };
    format!("{mark} {}{cause}: {words}{}", style.paint(Ink::Strong, &title), when_text(change.when))
}

/// Says which states were compared, at the end of a sentence.
pub(super) fn when_text(when: Option<When>) -> &'static str {
    match when {
        None => "",
        Some(When::FirstState) => " (compared from the first state)",
        Some(When::EveryState) => " (compared in every state)",
    }
}

fn witness_text(diff: &Diff, change: &Change, side: usize, witness: &Witness, style: Style) -> String {
    let model = &diff.models[side];
    let Witness { instance, scope, state, arguments, blame, unshared, starts, .. } = witness;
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
    let place = state.map_or("Here".to_owned(), |state| format!("In state {state} of this trace"));
    let heading = match &change.title {
        None => format!("Only the {own} model admits this instance (`{scope}`):"),
        Some(_) if is_function(change) => format!("{place} the {own} version has more{arguments} (`{scope}`):"),
        Some(_) => format!("{place} only the {own} version holds{arguments} (`{scope}`):"),
    };
    let picture = instance_text(model, instance, &[], style);
    let picture = if picture.is_empty() { "(the one instance that the declarations allow)" } else { &picture };
    text += &format!("{}\n{}\n", style.paint(Ink::Strong, &heading), indent(picture));
    text.extend(unshared.iter().map(|unshared| match unshared {
        Unshared::Used(name) => format!("It uses `{name}`, which the {other} model does not have.\n"),
        Unshared::Lacked(name) => format!("It has no `{name}`, which only the {other} model declares.\n"),
    }));
    match blame.last() {
        None => text,
        Some(step) if is_function(change) => text + &hanging("", &equations(names, &step.values, "is")),
        Some(_) => text + &format!("In the {other} model:\n{}", steps_text(names, blame, diff.others[side], style)),
    }
}

fn is_function(change: &Change) -> bool {
    change.title.as_ref().is_some_and(|title| title.keyword == Keyword::Fun)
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
    notes: Vec<json::Diagnostic>,
}

#[derive(Serialize)]
struct ParagraphJson<'a> {
    name: String,
    edited: bool,
    compared: Option<When>,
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
    state: Option<usize>,
    arguments: Vec<blame::Reading>,
    #[serde(rename = "why")]
    blame: Vec<blame::Step>,
    #[serde(flatten)]
    unshared: Option<&'a Unshared>,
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
        Some(ParagraphJson {
            name: change.title.as_ref()?.to_string(),
            edited: change.is_edited,
            compared: change.when,
            verdict: change.meaning(),
            findings: findings(diff, change),
        })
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
        notes: json::diagnostics(&diff.models[1].sources, &diff.notes, None),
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
        state: witness.state,
        instance: json::instance(model, &witness.instance),
        arguments: blame::readings(&witness.instance, &witness.arguments),
        blame: blame::steps(model, &witness.instance, &witness.blame),
        unshared: witness.unshared.as_ref(),
        starts: witness.starts.as_ref().map(|starts| StartsJson {
            excluded: starts.excluded,
            starts: starts.total,
            complete: starts.halt.is_none(),
            examples: &starts.examples,
            description: starts.description.as_deref(),
        }),
    }
}
