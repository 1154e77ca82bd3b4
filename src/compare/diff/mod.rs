//! Says what an edit changed in the meaning of a model, as instances that only one version admits.
//!
//! The declarations and facts are compared as a whole, and each predicate, function, assertion and
//! command block with its namesake. Every pair of things here has the old version first.

mod paragraphs;
mod scopes;
mod side;

use itertools::Itertools;

pub use self::paragraphs::{Keyword, Title};
pub use self::scopes::{usable as usable_scopes, validate};
use self::side::Side;
use super::counterparts::Counterparts;
use super::forms::Forms;
use super::{Finding, When};
use crate::answer::Request;
use crate::audit::starts::Starts;
use crate::explain::{Reading, Step};
use crate::instance::Instance;
use crate::model::{Model, ScopeSpec};
use crate::source::{Code, Diagnostic, FileId};

pub struct Diff {
    /// Each version with the sources of both. What is found on one side refers to that side's model.
    pub models: [Model; 2],
    /// In each of those models, the main file of the other version.
    pub others: [FileId; 2],
    /// The scopes that were searched, as commands would state them.
    pub scopes: Vec<String>,
    /// The signatures and fields that were paired under different names.
    pub renamed: Vec<[String; 2]>,
    /// What only one version declares, as in `sig Key` and `pred opens`.
    pub unpaired: [Vec<String>; 2],
    /// The declarations and facts first, then each paragraph that is not plainly the same.
    pub changes: Vec<Change>,
    /// On commands whose scopes changed, and with them their verdicts. They refer to the new model.
    pub notes: Vec<Diagnostic>,
}

pub struct Change {
    /// `None` for the declarations and facts.
    pub title: Option<Title>,
    /// The states in which it was compared; `None` for the facts, and where nothing can change.
    pub when: Option<When>,
    /// False if only something that it uses was edited.
    pub is_edited: bool,
    /// What only each version admits.
    pub only: [Finding<Witness>; 2],
}

pub struct Witness {
    /// Re-checked against both versions.
    pub instance: Instance,
    pub scope: String,
    spec: ScopeSpec,
    /// Where in the trace the versions differ, if every state was compared.
    pub state: Option<usize>,
    /// The values of a function's parameters.
    pub arguments: Vec<Reading>,
    /// The path through the other version to what the instance breaks.
    pub blame: Vec<Step>,
    pub unshared: Option<Unshared>,
    /// The starts from which only this version has an instance.
    pub starts: Option<Starts>,
}

/// The name of a signature or a field that only one version declares, and that a witness turns on.
#[derive(Clone, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unshared {
    /// The instance has some of it.
    Used(String),
    /// The other version declares it, and it counts as empty.
    Lacked(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Meaning {
    /// Within the scopes.
    Same,
    Unknown,
    Different,
}

impl Change {
    pub fn meaning(&self) -> Meaning {
        let [old, new] = self.only.each_ref().map(|finding| match finding {
            Finding::Nothing => Meaning::Same,
            Finding::Found(_) => Meaning::Different,
            Finding::Unknown(_) => Meaning::Unknown,
        });
        old.max(new)
    }
}

impl Diff {
    pub fn meaning(&self) -> Meaning {
        self.changes.iter().map(Change::meaning).max().unwrap_or(Meaning::Same)
    }
}

/// Searches at the scopes that are given for either model. `when` overrides the states in which predicates and
/// functions are compared. The request's time limit is for each finding.
pub fn diff(models: [&Model; 2], scopes: [&[ScopeSpec]; 2], when: Option<When>, request: &Request) -> Diff {
    let [old, new] = models;
    let to_old = Counterparts::between(new, old);
    let to_new = to_old.reversed(old);
    let renamed = renamed(old, new, &to_new);
    let mut unpaired = [undeclared(old, &to_new), undeclared(new, &to_old)];
    let sides =
        [Side::new(models, to_old, scopes, request), Side::new([new, old], to_new, [scopes[1], scopes[0]], request)];

    let mut changes = vec![change_of_facts(&sides)];
    let (pairs, lone_paragraphs) = paragraphs::paired(models);
    for (names, more) in unpaired.iter_mut().zip(lone_paragraphs) {
        names.extend(more);
    }
    let mut forms = Forms::new(&sides[0].merged.model);
    for [before, after] in pairs.into_iter().filter(|&pair| !sides[0].is_unchanged(&mut forms, pair)) {
        // If either version is an event, both are compared as one.
        let when = (old.is_mutable() || new.is_mutable()).then(|| before.when(when).max(after.when(when)));
        let states = when.unwrap_or(When::FirstState);
        let pairs = [[before, after], [after, before]];
        let mut only = [0, 1].map(|side| sides[side].difference(pairs[side], states));
        if matches!(only, [Finding::Nothing, Finding::Nothing]) {
            only = [0, 1].map(|side| sides[side].doubt_of_strings(Some(pairs[side])));
        }
        changes.push(Change { title: Some(after.title()), when, is_edited: before.words() != after.words(), only });
    }
    doubt_if_vacuous(&sides, &mut changes[1..]);

    Diff {
        others: models.map(|model| FileId(model.sources.files().count() as u32)),
        scopes: sides[1].scopes.iter().map(|spec| spec.text(new)).unique().collect(),
        renamed,
        unpaired,
        changes,
        notes: scopes::changed_verdicts(models, request),
        models: sides.map(|side| side.merged.model),
    }
}

fn change_of_facts(sides: &[Side; 2]) -> Change {
    let mut only = sides.each_ref().map(Side::instance);
    match &mut only {
        [Finding::Found(witness), Finding::Nothing] => sides[0].add_starts(witness),
        [Finding::Nothing, Finding::Found(witness)] => sides[1].add_starts(witness),
        [Finding::Nothing, Finding::Nothing] => only = sides.each_ref().map(|side| side.doubt_of_strings(None)),
        _ => {}
    }
    Change { title: None, when: None, is_edited: true, only }
}

/// With no instance to disagree on, any two paragraphs would be the same.
fn doubt_if_vacuous(sides: &[Side; 2], paragraphs: &mut [Change]) {
    let are_all_same = paragraphs.iter().all(|change| change.meaning() == Meaning::Same);
    if paragraphs.is_empty() || !are_all_same || !sides.iter().all(Side::is_vacuous) {
        return;
    }
    let message = "the facts of both versions have no instance at these scopes, so nothing could be compared";
    let warning = Diagnostic::warning(Code::InconsistentFacts, message).hint("`temper check` shows why");
    for change in paragraphs {
        change.only[1] = Finding::Unknown(vec![warning.clone()]);
    }
}

/// The model's own signatures and fields that have no counterpart.
fn undeclared(model: &Model, counterparts: &Counterparts) -> Vec<String> {
    let sigs =
        model.sig_ids().filter(|&id| counterparts.sig(id).is_none()).map(|id| ("sig", &model[id].name, model[id].span));
    let fields = model.field_ids().filter(|&id| counterparts.field(id).is_none());
    let all = sigs.chain(fields.map(|id| ("field", &model[id].name, model[id].span)));
    all.filter(|it| !model.sources.in_library(it.2)).map(|(kind, name, _)| format!("{kind} {name}")).collect()
}

fn renamed(old: &Model, new: &Model, to_new: &Counterparts) -> Vec<[String; 2]> {
    let sigs = old.sig_ids().filter_map(|id| Some([&old[id].name, &new[to_new.sig(id)?].name]));
    let fields = old.field_ids().filter_map(|id| Some([&old[id].name, &new[to_new.field(id)?].name]));
    sigs.chain(fields).filter(|[before, after]| before != after).map(|names| names.map(String::clone)).collect()
}
