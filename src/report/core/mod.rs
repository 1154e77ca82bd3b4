//! An unsat core as highlighted source, the most suspect member first.

mod listing;

use itertools::Itertools;

use self::listing::Listing;
use super::counted;
use super::style::{Ink, Style, hanging};
use crate::explain::{Core, EventLine, Given, Member, Role};
use crate::source::{Sources, Span};

pub fn core_text(sources: &Sources, core: &Core, style: Style) -> String {
    let (library, own): (Vec<&Member>, Vec<&Member>) = core.members.iter().partition(|it| sources.in_library(it.span));
    let (idle, shown): (Vec<&Member>, Vec<&Member>) = own.into_iter().partition(|it| is_in_idle_event(core, it));
    let spans = shown.iter().map(|member| member.span).chain(core.given.iter().map(|given| given.span));
    let listing = Listing::new(sources, spans, style);

    let mut text = style.paint(Ink::Strong, &core_heading(core)) + "\n";
    for ((origin, file), members) in &shown.into_iter().chunk_by(|member| (origin(core, member), member.span.file)) {
        text += &format!("from {origin}{}:\n", listing.elsewhere(file));
        for line in members.collect_vec().chunk_by(|member, next| shares_line(sources, member, next)) {
            let spans = line.iter().map(|member| member.span).sorted().collect_vec();
            text += &listing.highlighted(&spans);
            text += if line[0].negated { "   (this must be false)\n" } else { "\n" };
        }
    }
    if !idle.is_empty() {
        let events = idle.iter().filter_map(|member| core.event_line(member)).map(|line| format!("`{}`", line.event));
        let lines = line_numbers(&listing, idle.iter().map(|member| member.span));
        text += &format!("from {}: only that something stays unchanged ({lines})\n", events.unique().join(", "));
    }
    if !library.is_empty() {
        let modules = library.iter().map(|member| &sources.file(member.span.file).name).unique().join(", ");
        text += &format!("from the library: {} of {modules}\n", counted(library.len(), "constraint"));
    }
    text + &given_text(&listing, &core.given, style)
}

pub fn core_heading(core: &Core) -> String {
    let clash = match core.members.len() {
        0 => "the declarations and scopes alone leave no instance.".to_owned(),
        1 => "this constraint cannot hold.".to_owned(),
        count => format!("these {count} constraints contradict each other."),
    };
    let remark = match (core.members.len(), core.minimal) {
        (0, _) | (1, true) => "",
        (_, true) => " Drop any one, and the rest can hold.",
        (_, false) => " temper stopped before it knew whether fewer would do.",
    };
    format!("Unsat core: {clash}{remark}")
}

/// Whether the member belongs to an event that is in the core only for what it leaves unchanged, while another event
/// is there for more. Such lines are many, and seldom the mistake.
fn is_in_idle_event(core: &Core, member: &Member) -> bool {
    let Some(own) = core.event_line(member) else { return false };
    let does_more = |line: &&EventLine| !line.is_frame;
    let busy = core.event_lines.iter().filter(does_more).collect_vec();
    !busy.is_empty() && busy.iter().all(|line| line.event != own.event) && core.members.first() != Some(member)
}

fn origin(core: &Core, member: &Member) -> String {
    match core.event_line(member) {
        Some(line) => format!("the event `{}`", line.event),
        None if member.role == Role::Goal => "the command".to_owned(),
        None => "the facts".to_owned(),
    }
}

/// Whether the two lie apart on one line, so that they can be shown together.
fn shares_line(sources: &Sources, member: &Member, next: &Member) -> bool {
    let is_one_line = !sources.text(member.span.to(next.span)).contains('\n');
    let is_apart = member.span.end < next.span.start || next.span.end < member.span.start;
    is_apart && member.negated == next.negated && is_one_line
}

/// As in `lines 3, 7`.
fn line_numbers(listing: &Listing, spans: impl Iterator<Item = Span>) -> String {
    let number = |span: Span| format!("{}{}", listing.line_of(span), listing.elsewhere(span.file));
    let numbers = spans.sorted().map(number).dedup().collect_vec();
    format!("{} {}", if numbers.len() == 1 { "line" } else { "lines" }, numbers.join(", "))
}

fn given_text(listing: &Listing, given: &[Given], style: Style) -> String {
    let (doubtful, sure): (Vec<&Given>, Vec<&Given>) = given.iter().partition(|given| given.is_doubtful);
    let mut text = String::new();
    if !sure.is_empty() {
        text += &format!("\n{}\n", style.paint(Ink::Strong, "It also depends on these declarations and scopes:"));
    }
    for given in sure {
        text += &listing.margin(Some(listing.line_of(given.span)));
        text += &given.text;
        text += &listing.elsewhere(given.span.file);
        if let Some(remark) = given.remark() {
            text += &format!("   {}", style.paint(Ink::Doubtful, &format!("({remark})")));
        }
        text += "\n";
    }
    if !doubtful.is_empty() {
        let head = "temper could not tell whether it also depends on the declarations and scopes in ";
        text += &format!("\n{}", hanging(head, &line_numbers(listing, doubtful.iter().map(|given| given.span))));
    }
    text
}
