//! Says what an edit changed in the meaning of a model, as instances that only one version admits.
//!
//! The declarations and facts are compared as a whole, and each predicate, function, assertion and
//! command block with its namesake. Every pair of things here has the old version first.

mod forms;
mod graft;
mod laws;
mod pairing;
mod side;
mod subjects;

use itertools::Itertools;

use self::forms::Forms;
use self::pairing::Pairing;
use self::side::Side;
use super::starts::Starts;
use super::sweep::scope_text;
use super::{Reading, Request, Step};
use crate::instance::Instance;
use crate::model::{Model, ScopeSpec};
use crate::source::{Diagnostic, FileId};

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
}

pub struct Change {
    /// As in `pred winner`; `None` for the declarations and facts.
    pub title: Option<String>,
    /// False if only something that it uses was edited.
    pub is_edited: bool,
    /// What only each version admits.
    pub only: [Finding; 2],
}

pub enum Finding {
    Nothing,
    Found(Box<Witness>),
    /// Holds the reasons.
    Unknown(Vec<Diagnostic>),
}

pub struct Witness {
    /// Re-checked against both versions.
    pub instance: Instance,
    pub scope: String,
    spec: ScopeSpec,
    /// The values of a function's parameters.
    pub arguments: Vec<Reading>,
    /// The path through the other version to what the instance breaks.
    pub why: Vec<Step>,
    pub stranger: Option<Stranger>,
    /// The starts from which only this version has an instance.
    pub starts: Option<Starts>,
}

/// The name of a signature or a field that only one version declares, and that a witness turns on.
#[derive(Clone, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stranger {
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

/// Searches at the scopes that are given for either model. The request's time limit is for each finding.
pub fn diff(models: [&Model; 2], scopes: [&[ScopeSpec]; 2], request: &Request) -> Diff {
    let [old, new] = models;
    let to_old = Pairing::between(new, old);
    let to_new = to_old.reversed(old);
    let sides =
        [Side::new(models, &to_old, scopes, request), Side::new([new, old], &to_new, [scopes[1], scopes[0]], request)];
    let mut only = sides.each_ref().map(Side::instance);
    match &mut only {
        [Finding::Found(witness), Finding::Nothing] => sides[0].add_starts(witness),
        [Finding::Nothing, Finding::Found(witness)] => sides[1].add_starts(witness),
        _ => {}
    }
    let mut changes = vec![Change { title: None, is_edited: true, only }];

    let ((pairs, paragraphs), mut forms) = (subjects::paired(models), Forms::new(&sides[0].model));
    for [before, after] in pairs.into_iter().filter(|&pair| !sides[0].is_unchanged(&mut forms, pair)) {
        let only = [sides[0].difference([before, after]), sides[1].difference([after, before])];
        changes.push(Change { title: Some(after.title()), is_edited: before.words(old) != after.words(new), only });
    }
    let mut unpaired = [undeclared(old, &to_new), undeclared(new, &to_old)];
    unpaired.iter_mut().zip(paragraphs).for_each(|(names, more)| names.extend(more));
    let scopes = sides[1].scopes.iter().map(|spec| scope_text(new, spec)).unique().collect();
    let others = models.map(|model| FileId(model.sources.files().count() as u32));
    Diff {
        others,
        scopes,
        renamed: renamed(old, new, &to_new),
        unpaired,
        changes,
        models: sides.map(|side| side.model),
    }
}

/// Fails for scopes that the model cannot run at. A signature without one gets the default.
pub fn validate(model: &Model, spec: &ScopeSpec) -> Result<(), Box<Diagnostic>> {
    side::completed(model, spec).map(drop)
}

/// The model's own signatures and fields that have no counterpart.
fn undeclared(model: &Model, pairing: &Pairing) -> Vec<String> {
    let sigs =
        model.sig_ids().filter(|&id| pairing.sig(id).is_none()).map(|id| ("sig", &model[id].name, model[id].span));
    let fields = model.field_ids().filter(|&id| pairing.field(id).is_none());
    let all = sigs.chain(fields.map(|id| ("field", &model[id].name, model[id].span)));
    all.filter(|it| !model.sources.in_library(it.2)).map(|(kind, name, _)| format!("{kind} {name}")).collect()
}

fn renamed(old: &Model, new: &Model, to_new: &Pairing) -> Vec<[String; 2]> {
    let sigs = old.sig_ids().filter_map(|id| Some([&old[id].name, &new[to_new.sig(id)?].name]));
    let fields = old.field_ids().filter_map(|id| Some([&old[id].name, &new[to_new.field(id)?].name]));
    sigs.chain(fields).filter(|[before, after]| before != after).map(|names| names.map(String::clone)).collect()
}
