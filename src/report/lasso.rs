//! The `var` signatures and fields of a temporal instance: the first state in full, then what changes, with
//! the event of each step.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::events::transition_text;
use super::names::{Names, field_name, shown_fields, shown_sigs};
use super::style::{Ink, PAGE_WIDTH, Style, hanging};
use crate::instance::Relation;

/// A `var` signature or field with its value in each state.
struct History<'a> {
    name: String,
    values: Vec<&'a Relation>,
}

/// Empty for a static instance.
pub fn lasso(names: Names, style: Style) -> String {
    let instance = names.instance;
    let Some(loop_to) = instance.loop_to else { return String::new() };
    let histories = histories(names);
    let mut text = heading(names, 0, style);
    for History { name, values } in &histories {
        text += &hanging(&format!("  {name} = "), &names.set(values[0]));
    }
    for (earlier, later) in (0..instance.states.len()).tuple_windows() {
        let change = |it: &History| change(names, &it.name, it.values[earlier], it.values[later], style);
        let changes: String = histories.iter().map(change).collect();
        text += &heading(names, later, style);
        text += if changes.is_empty() { "  nothing changes\n" } else { &changes };
    }
    let last = instance.states.len() - 1;
    if let Some(closing) = instance.transitions.get(last) {
        text += &format!("{}\n", style.paint(Ink::Strong, &transition_text(names, closing)));
    }
    if loop_to == last {
        text + &format!("then state {loop_to} repeats for ever\n")
    } else {
        text + &format!("then back to state {loop_to}, for ever\n")
    }
}

fn histories<'a>(names: Names<'a>) -> Vec<History<'a>> {
    let Names { model, instance } = names;
    let mut histories = Vec::new();
    for sig in shown_sigs(model).filter(|&sig| model[sig].is_var) {
        let values = instance.states.iter().map(|state| state.sig(sig)).collect();
        histories.push(History { name: model.short_label(sig).to_owned(), values });
    }
    for field in shown_fields(model).filter(|&field| model[field].is_var) {
        let values = instance.states.iter().map(|state| state.field(field)).collect();
        histories.push(History { name: field_name(model, field), values });
    }
    histories
}

/// The step that leads to a state, or else its number.
fn heading(names: Names, state: usize, style: Style) -> String {
    let arrival = state.checked_sub(1).and_then(|earlier| names.instance.transitions.get(earlier));
    let title = arrival.map_or(format!("state {state}"), |step| transition_text(names, step));
    let remark = match arrival {
        _ if names.instance.loop_to != Some(state) => String::new(),
        Some(_) => format!(" (the loop starts at state {state})"),
        None => " (the loop starts here)".to_owned(),
    };
    format!("{}{remark}\n", style.paint(Ink::Strong, &title))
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
