//! The `var` signatures and fields of a temporal instance: the first state in full, then what changes.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::names::{Names, field_name, shown_fields, shown_sigs};
use super::style::{Ink, PAGE_WIDTH, Style, hanging};
use crate::instance::Relation;

/// Empty for a static instance.
pub fn lasso(names: Names, style: Style) -> String {
    let Names { model, instance } = names;
    let Some(loop_to) = instance.loop_to else { return String::new() };
    let sigs = shown_sigs(model).filter(|&sig| model[sig].is_var).map(|sig| {
        (model.short_label(sig).to_owned(), instance.states.iter().map(|state| state.sig(sig)).collect_vec())
    });
    let fields = shown_fields(model)
        .filter(|&field| model[field].is_var)
        .map(|field| (field_name(model, field), instance.states.iter().map(|state| state.field(field)).collect_vec()));
    let histories = sigs.chain(fields).collect_vec();

    let mut text = String::new();
    for index in 0..instance.states.len() {
        text += &style.paint(Ink::Strong, &format!("state {index}"));
        text += if index == loop_to { " (the loop starts here)\n" } else { "\n" };
        let line = |(name, values): &(String, Vec<&Relation>)| match index.checked_sub(1) {
            None => hanging(&format!("  {name} = "), &names.set(values[0])),
            Some(earlier) => change(names, name, values[earlier], values[index], style),
        };
        let lines: String = histories.iter().map(line).collect();
        text += if lines.is_empty() && index > 0 { "  nothing changes\n" } else { &lines };
    }
    if loop_to + 1 == instance.states.len() {
        text + &format!("then state {loop_to} repeats for ever\n")
    } else {
        text + &format!("then back to state {loop_to}, for ever\n")
    }
}

/// The new value with the tuples that came and went, or only these when the value is long.
fn change(names: Names, name: &str, old: &Relation, new: &Relation, style: Style) -> String {
    let list = |from: &Relation, less: &Relation| from.difference(less).map(|tuple| names.tuple(tuple)).join(", ");
    let parts = [("+", Ink::Good, list(new, old)), ("-", Ink::Bad, list(old, new))];
    let parts = parts.into_iter().filter(|(_, _, tuples)| !tuples.is_empty()).collect_vec();
    if parts.is_empty() {
        return String::new();
    }
    let value = format!("  {name} = {}", names.set(new));
    if value.width() + parts.iter().map(|(_, _, tuples)| tuples.width() + 5).sum::<usize>() > PAGE_WIDTH {
        return parts.iter().map(|(sign, _, tuples)| hanging(&format!("  {name} {sign} "), tuples)).collect();
    }
    let marks = parts.iter().map(|(sign, ink, tuples)| format!("{} {tuples}", style.paint(*ink, sign)));
    format!("{value}   ({})\n", marks.format("  "))
}
