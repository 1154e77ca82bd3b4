//! How many atoms each signature can have.

use itertools::Itertools;

use super::inquiry::{Answer, Inquiry};
use super::numbers::literal;
use super::view::{View, Views};
use super::{Declared, Topic};
use crate::model::{Expr, ExprKind, SigId, Type};

/// Up to this scope, the sizes between the least and the most are asked about too.
const MAX_LISTED: u32 = 12;

/// The fewest and the most atoms that a signature has, in any state of any instance. `None` where not decided.
#[derive(Clone, Debug)]
pub struct Census {
    pub sig: SigId,
    pub subject: Declared,
    pub least: Option<u32>,
    pub most: Option<u32>,
}

/// A census of each signature whose size the scopes leave open.
pub fn ask(inquiry: &mut Inquiry, views: &Views) -> Vec<Census> {
    let mut found = Vec::new();
    for sig in views.own_sigs() {
        let view = views.of_sig(sig);
        let own = inquiry.scopes().of(sig);
        let Some(room) = own.or(inquiry.scopes().of(view.sigs[0])).map(|size| size.atoms) else { continue };
        let is_fixed = own.is_some_and(|size| size.exact) || views.is_value(sig);
        if is_fixed && !views.model[sig].is_var {
            continue;
        }
        if u64::from(room) > inquiry.most_counted() {
            inquiry.leave_open(&view.subject, Topic::Size, "the integers of this scope are too few to count the atoms");
            continue;
        }
        found.push(census(inquiry, sig, &view, room));
    }
    found
}

fn census(inquiry: &mut Inquiry, sig: SigId, view: &View, room: u32) -> Census {
    let mut answers = vec![None; room as usize + 1];
    let mut answer = |size: u32| {
        *answers[size as usize].get_or_insert_with(|| inquiry.ask(&view.subject, Topic::Size, &has_size(view, size)))
    };
    // An end is known only if every size beyond it is known to be impossible.
    let least = (0..=room).find(|&size| !answer(size).is_impossible()).filter(|&size| answer(size) == Answer::Possible);
    let most = (0..=room).rfind(|&size| !answer(size).is_impossible()).filter(|&size| answer(size) == Answer::Possible);
    if let (Some(least), Some(most)) = (least, most) {
        let is_listed = room <= MAX_LISTED;
        let possible = (least..=most).filter(|&size| !is_listed || !answer(size).is_impossible()).collect_vec();
        if answers.contains(&Some(Answer::Forbidden)) {
            inquiry.force(&view.subject, Topic::Size, words(&possible, room));
        }
    }
    Census { sig, subject: view.subject.clone(), least, most }
}

fn has_size(view: &View, size: u32) -> Expr {
    let span = view.subject.span;
    let count = Expr::new(ExprKind::Count(view.value.clone()), Type::Int, span);
    view.sometimes(Expr::formula(ExprKind::Equal(count.as_set(), literal(size.into(), span).as_set()), span))
}

/// Says that no other sizes occur than these, of which there is at least one.
fn words(sizes: &[u32], room: u32) -> String {
    let atoms = |count: u32| if count == 1 { "1 atom".to_owned() } else { format!("{count} atoms") };
    let has_gap = sizes.iter().tuple_windows().any(|(size, next)| size + 1 != *next);
    match *sizes {
        [] | [0] => "is always empty".to_owned(),
        [only] => format!("always has exactly {}", atoms(only)),
        [ref fewer @ .., most] if has_gap => format!("can only have {} or {}", fewer.iter().join(", "), atoms(most)),
        [0, .., most] => format!("never has more than {}", atoms(most)),
        [least, .., most] if most == room => format!("always has at least {}", atoms(least)),
        [least, .., most] => format!("always has between {least} and {}", atoms(most)),
    }
}
