//! How relations change from one state to the next, and which events can fail to change what they set.

use itertools::Itertools;

use super::inquiry::{Answer, Inquiry};
use super::view::{View, Views};
use super::{Declared, Topic};
use crate::model::machine::{Conjunct, Event, Machine, Origin, Part, Role, When};
use crate::model::{Expr, ExprKind};

pub fn ask(inquiry: &mut Inquiry, views: &Views, view: &View) {
    let (Some(time), Some(next)) = (views.time, &view.next) else { return };
    let mut can_exceed = |more: &Expr, less: &Expr| {
        let exceeds = more.within(less.clone(), view.subject.span).negated();
        inquiry.ask(&view.subject, Topic::Change, &time.at_some_step(exceeds))
    };
    let gains = can_exceed(next, &view.value);
    let loses = can_exceed(&view.value, next);
    let text = match (gains, loses) {
        (Answer::Forbidden, Answer::Forbidden) => "never changes",
        (_, Answer::Forbidden) => "never loses anything from one state to the next",
        (Answer::Forbidden, _) => "never gains anything from one state to the next",
        _ => return,
    };
    inquiry.force(&view.subject, Topic::Change, text);
}

/// An event that sets a part to what it was already has often lost a guard.
pub fn ask_of_events(inquiry: &mut Inquiry, machine: &Machine) {
    let time = &machine.time;
    let named = machine.events.iter().filter(|event| event.origin != Origin::Inline);
    for (name, events) in &named.chunk_by(|event| &event.name) {
        let mut kept = Vec::new();
        let mut situations = Vec::new();
        let mut subject = None;
        for event in events {
            let subject = subject.get_or_insert(Declared { name: name.clone(), span: event.definition });
            for part in assigned(machine, event) {
                let is_idle = Expr::all_of([event.occurs(), time.unchanged(part)], event.span);
                let situation = time.at_some_step(is_idle);
                if inquiry.ask(subject, Topic::Change, &situation) == Answer::Possible {
                    situations.push(situation);
                    kept.push(format!("`{}`", time.name(part)));
                }
            }
        }
        if let (Some(subject), Some(situation)) = (subject, situations.first()) {
            let text = format!("can happen without changing {}", kept.iter().unique().join(", or without changing "));
            inquiry.allow(&subject, Topic::Change, text, situation);
        }
    }
}

/// The parts that the event's own equations set in the next state, other than to what they were.
fn assigned(machine: &Machine, event: &Event) -> Vec<Part> {
    let written = |role: Role| {
        // A line with cases may well leave a part alone in one of them.
        let is_equation = |conjunct: &&Conjunct| matches!(conjunct.formula.bare().kind, ExprKind::Equal(..));
        let own = event.with_role(role).filter(|conjunct| !conjunct.is_shared).filter(is_equation);
        let reads = own.flat_map(|conjunct| machine.time.reads(&conjunct.formula));
        reads.filter(|&(_, when)| when == When::NEXT).map(|(part, _)| part).unique().collect_vec()
    };
    let framed = written(Role::Frame);
    written(Role::Effect).into_iter().filter(|part| !framed.contains(part)).collect()
}
