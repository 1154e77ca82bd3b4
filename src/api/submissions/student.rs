//! Takes all the files of one student, and picks the one that is graded: the latest that answers the exercises.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::entry::{Content, Handed, Saved};
use super::platform::{copy_number, first_name_of};
use super::{Gathered, Omission, Submission};
use crate::source::printable;

/// How many answers with different names one Canvas student is believed to have.
const MAX_ANSWERS: usize = 3;

/// How fit a file is to stand for its student, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fitness {
    Empty,
    OtherKind,
    /// A model that another one opens, or that was given to the class, with no answer in it.
    Helper,
    /// A model with no answer in it, such as a file of tests.
    Unrelated,
    /// It may be the answer, so its row must say why it was not read.
    Unreadable,
    /// An answer that another one opens.
    Part,
    Answer,
}

/// Names such as `lab_2031_1_ada.als` and `lab_2031_2_bo.als` only look like Canvas's, and would make a class one student.
pub fn may_be_one(files: &[&Handed]) -> bool {
    let answers = files.iter().filter(|file| upload(file).is_some() && file.is_answer());
    files.len() <= MAX_ANSWERS || answers.map(|file| first_name_of(original(file))).unique().count() <= MAX_ANSWERS
}

impl Gathered {
    /// Adds exactly one submission.
    pub(super) fn add_student(&mut self, files: &[&Handed]) {
        let Some(number) = files.iter().map(|file| file.entry.number).min() else { return };
        let files = self.latest_versions(files);
        let mut ranked = with_fitness(&files);
        ranked.sort_by_key(|&(file, fitness)| (fitness, recency(file)));
        let Some((best, best_fitness)) = ranked.pop() else { return };

        let mut rivals = Vec::new();
        let mut remarks = Vec::new();
        for &(file, fitness) in &ranked {
            let is_rival = file.is_model() && fitness == best_fitness && fitness != Fitness::Helper;
            self.omit(file.entry, if is_rival { Omission::Older } else { omission(fitness) });
            if is_rival && original(file) != original(best) {
                rivals.push(printable(original(file)));
            } else if fitness == Fitness::Unreadable && best.is_model() {
                remarks.push(format!("{} was handed in too, but could not be read", printable(original(file))));
            }
        }
        if !rivals.is_empty() {
            let rivals = rivals.iter().unique().join(" or ");
            remarks.push(format!("{} is graded as the latest answer, and not {rivals}", printable(original(best))));
        }
        let remark = (!remarks.is_empty()).then(|| remarks.join("; "));
        let student = best.label.as_ref().map(|label| label.student.clone());
        self.submissions.push(Submission {
            student,
            remark,
            number,
            ..Submission::of(best.entry).with_helpers(helpers(&ranked))
        });
    }

    /// Where nothing tells which file is the latest, every answer is added, for the caller to refuse.
    pub(super) fn add_lone_student(&mut self, files: &[&Handed]) {
        let ranked = with_fitness(files);
        let best = ranked.iter().map(|&(_, fitness)| fitness).max();
        for &(file, fitness) in &ranked {
            // One file that is no model is enough to say why nothing is graded.
            let is_enough = !file.entry.may_be_model() && !self.submissions.is_empty();
            if Some(fitness) == best && !is_enough {
                self.submissions.push(Submission::of(file.entry).with_helpers(helpers(&ranked)));
            } else {
                self.omit(file.entry, omission(fitness));
            }
        }
    }

    /// Leaves out what a later upload of the same name has replaced, whatever that one holds.
    fn latest_versions<'a>(&mut self, files: &[&'a Handed<'a>]) -> Vec<&'a Handed<'a>> {
        let mut latest = BTreeMap::new();
        for file in files.iter().sorted_by_key(|file| recency(file)) {
            latest.insert(upload_name(file), upload(file));
        }
        let (kept, replaced): (Vec<&Handed>, Vec<&Handed>) =
            files.iter().partition(|file| latest[&upload_name(file)] == upload(file));
        for file in replaced {
            self.omit(file.entry, Omission::Older);
        }
        kept
    }
}

fn original<'a>(file: &'a Handed) -> &'a Path {
    file.label.as_ref().map_or(&file.entry.path, |label| &label.original)
}

/// The same for all versions of an uploaded file, and for all that is in them if they are archives.
fn upload_name(file: &Handed) -> PathBuf {
    first_name_of(original(file)).iter().take(1).collect()
}

fn upload(file: &Handed) -> Option<u128> {
    file.label.as_ref().and_then(|label| label.upload)
}

/// Canvas numbers its uploads. Otherwise the times have to tell, and then the names.
fn recency<'a>(file: &Handed<'a>) -> (Option<u128>, &'a [Saved], u64, usize) {
    (upload(file), &file.entry.saved, copy_number(original(file)), file.entry.number)
}

fn with_fitness<'a>(files: &[&'a Handed<'a>]) -> Vec<(&'a Handed<'a>, Fitness)> {
    if let [only] = files {
        return vec![(only, Fitness::Answer)];
    }
    let opened: BTreeSet<&str> = files.iter().flat_map(|file| file.opened()).collect();
    let answers = files.iter().filter(|file| file.is_answer());
    let opened_by_answers: BTreeSet<&str> = answers.flat_map(|file| file.opened()).collect();
    let fitness = |file: &Handed| match file.entry.content {
        Content::Empty => Fitness::Empty,
        Content::Other(_) => Fitness::OtherKind,
        Content::Unreadable(_) | Content::PastLimit(_) => Fitness::Unreadable,
        Content::Model(_) if file.is_answer() && opened_by_answers.contains(&*file.module()) => Fitness::Part,
        Content::Model(_) if file.is_answer() => Fitness::Answer,
        Content::Model(_) if file.is_given() || opened.contains(&*file.module()) => Fitness::Helper,
        Content::Model(_) => Fitness::Unrelated,
    };
    files.iter().map(|&file| (file, fitness(file))).collect()
}

/// The models that another one opens, the latest first.
fn helpers<'a>(ranked: &[(&'a Handed<'a>, Fitness)]) -> Vec<&'a Handed<'a>> {
    let opened = ranked.iter().filter(|(_, fitness)| matches!(fitness, Fitness::Helper | Fitness::Part));
    opened.map(|&(file, _)| file).sorted_by_key(|file| recency(file)).rev().collect()
}

fn omission(fitness: Fitness) -> Omission {
    match fitness {
        Fitness::Helper | Fitness::Part => Omission::Helper,
        _ => Omission::Attachment,
    }
}
