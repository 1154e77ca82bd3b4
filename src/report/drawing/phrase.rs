//! Atoms and tuples as the words of a label.

use itertools::Itertools;

use super::catalogue::Sort;
use super::frame::{Change, home};
use super::text::{Face, Run};
use super::theme::Theme;
use crate::instance::{Atom, Tuple};
use crate::model::SigId;
use crate::report::Names;
use crate::report::names::sig_name;

/// The most tuples that one label lists.
const MAX_LISTED: usize = 64;

/// Tuples, or parts of them, each with how it stands to the earlier frame.
pub type Items = Vec<(Tuple, Change)>;

#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub names: Names<'a>,
    pub theme: &'a Theme,
}

impl Speller<'_> {
    /// A theme's label stands for the name of the atom's signature.
    pub fn atom(self, atom: Atom) -> String {
        let name = self.names.atom(atom);
        let sig = home(self.names, atom);
        let choices = self.theme.sigs.get(sig_name(self.names.model, sig)).filter(|_| !sig.is_builtin());
        match (choices.and_then(|it| it.label.as_deref()), name.rsplit_once('$')) {
            (Some(""), Some((_, number))) => number.to_owned(),
            (Some(label), Some((_, number))) => format!("{label}${number}"),
            (Some(label), None) if !label.is_empty() => label.to_owned(),
            _ => name.into_owned(),
        }
    }

    pub fn tuple(self, tuple: &[Atom]) -> String {
        tuple.iter().map(|&atom| self.atom(atom)).join("\u{a0}→\u{a0}")
    }

    /// As in `keys: Key$0, Key$2`. A sequence, which `sorts` tells, is written as `[a, b, a]`.
    pub fn field(self, label: &str, items: &Items, sorts: &[Sort], face: Face) -> Vec<Run> {
        if let [(tuple, change)] = &items[..]
            && tuple.is_empty()
        {
            return vec![Run::new(label, Face::Tag, *change)];
        }
        let values = if sorts.len() == 2 && sorts[0] == Some(SigId::SEQ_INT) && is_sequence(items) {
            let in_order = items.iter().sorted_by_key(|(tuple, change)| (tuple[0], *change != Change::Removed));
            let elements = in_order.map(|(tuple, change)| (Tuple::from_slice(&tuple[1..]), *change)).collect();
            enclosed("[", self.list(&elements, Face::Value), "]")
        } else {
            self.list(items, Face::Value)
        };
        let key = (!label.is_empty()).then(|| Run::plain(format!("{label}:"), face));
        key.into_iter().chain(values).collect()
    }

    /// With commas between them. A value that has replaced another stands behind it.
    pub fn list(self, items: &Items, face: Face) -> Vec<Run> {
        let run = |(tuple, change): &(Tuple, Change), end: &str| Run::new(self.tuple(tuple) + end, face, *change);
        match &items[..] {
            [old @ (_, Change::Removed), new @ (_, Change::Added)]
            | [new @ (_, Change::Added), old @ (_, Change::Removed)] => {
                return vec![run(old, ""), run(new, "")];
            }
            _ => {}
        }
        let listed = items.iter().take(MAX_LISTED).zip(1..);
        let mut runs =
            listed.map(|(item, number)| run(item, if number < items.len() { "," } else { "" })).collect_vec();
        if items.len() > MAX_LISTED {
            runs.push(Run::plain(format!("and {} more", items.len() - MAX_LISTED), Face::Key));
        }
        runs
    }
}

/// Whether the indices count up from 0, both now and in the earlier frame.
fn is_sequence(items: &Items) -> bool {
    [Change::Added, Change::Removed].into_iter().all(|absent| {
        let present = items.iter().filter(|(_, change)| *change != absent);
        present.zip(0..).all(|((tuple, _), index)| tuple[0] == Atom::Int(index))
    })
}

pub fn enclosed(opening: &str, mut runs: Vec<Run>, closing: &str) -> Vec<Run> {
    if let Some(first) = runs.first_mut() {
        first.text.insert_str(0, opening);
    }
    if let Some(last) = runs.last_mut() {
        last.text += closing;
    }
    runs
}
