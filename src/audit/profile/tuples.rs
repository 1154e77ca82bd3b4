//! The tuples that never occur in a relation.
//!
//! Most atoms are interchangeable, so it asks about the kinds of atom that can be told apart: the members of an enum,
//! the extensions of a signature, and the integers of a short range.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::Topic;
use super::inquiry::{Answer, Inquiry};
use super::numbers::literal;
use super::view::{View, Views};
use crate::model::{BinaryOp, Expr, Quantifier, SigId};

/// The most integers of a column that are told apart.
const MAX_NUMBERS: i64 = 10;
/// The most combinations of kinds that are asked about.
const MAX_COMBINATIONS: usize = 300;
/// The most that a finding lists.
const MAX_LISTED: usize = 10;

#[derive(Clone)]
struct Kind {
    name: String,
    atoms: Expr,
}

/// `ranges` are those of its columns, and `empty` the signatures that never have atoms.
pub fn ask(inquiry: &mut Inquiry, views: &Views, view: &View, ranges: &[Option<RangeInclusive<i64>>], empty: &[SigId]) {
    let wholes = view.sigs.iter().map(|&sig| kind_of(views, sig)).collect_vec();
    let mut missing = Vec::new();
    let mut is_present = |inquiry: &mut Inquiry, tuple: &[Kind]| {
        let product = tuple.iter().map(|kind| kind.atoms.clone()).reduce(|a, b| a.binary(BinaryOp::Product, b));
        let Some(product) = product else { return true };
        let occurs = view.sometimes(view.value.binary(BinaryOp::Intersection, product).sized(Quantifier::Some));
        let answer = inquiry.ask(&view.subject, Topic::Tuples, &occurs);
        if answer == Answer::Forbidden {
            missing.push(format!("`{}`", tuple.iter().map(|kind| &kind.name).join("->")));
        }
        !answer.is_impossible()
    };

    // A kind that is missing from its column is said once, and not with each of its partners.
    let mut columns = Vec::new();
    for (column, &sig) in view.sigs.iter().enumerate() {
        let mut kinds = kinds(views, sig, ranges[column].clone(), empty);
        kinds.retain(|kind| {
            let mut tuple = wholes.clone();
            tuple[column] = kind.clone();
            is_present(inquiry, &tuple)
        });
        columns.push(if kinds.len() > 1 { kinds } else { vec![wholes[column].clone()] });
    }
    let combinations = columns.iter().map(Vec::len).fold(1, usize::saturating_mul);
    if combinations > MAX_COMBINATIONS {
        inquiry.leave_open(&view.subject, Topic::Tuples, "there are too many kinds of tuple to ask about each");
    } else if columns.iter().filter(|kinds| kinds.len() > 1).count() > 1 {
        for tuple in columns.into_iter().multi_cartesian_product() {
            is_present(inquiry, &tuple);
        }
    }

    if !missing.is_empty() {
        let mut text = format!("never holds {}", missing.iter().take(MAX_LISTED).join(", "));
        if missing.len() > MAX_LISTED {
            text += &format!(" or {} more", missing.len() - MAX_LISTED);
        }
        inquiry.force(&view.subject, Topic::Tuples, text);
    }
}

fn kind_of(views: &Views, sig: SigId) -> Kind {
    Kind { name: views.name(sig).to_owned(), atoms: views.set(sig) }
}

/// The kinds that a column can be split into; none if its atoms are all alike.
fn kinds(views: &Views, sig: SigId, range: Option<RangeInclusive<i64>>, empty: &[SigId]) -> Vec<Kind> {
    let span = views.model.commands[0].span;
    match range {
        Some(range) if range.end() - range.start() < MAX_NUMBERS => {
            range.map(|number| Kind { name: number.to_string(), atoms: literal(number, span).as_set() }).collect()
        }
        _ if sig.is_builtin() => Vec::new(),
        _ => extensions(views, sig).into_iter().filter(|it| !empty.contains(it)).map(|it| kind_of(views, it)).collect(),
    }
}

/// The signatures below this one that nothing extends.
fn extensions(views: &Views, sig: SigId) -> Vec<SigId> {
    let leaves = |&child: &SigId| {
        if views.model[child].children.is_empty() { vec![child] } else { extensions(views, child) }
    };
    views.model[sig].children.iter().flat_map(leaves).collect()
}
