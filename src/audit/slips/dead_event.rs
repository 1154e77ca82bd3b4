//! `dead-event`: an event that occurs in no trace, so that no check ever tries it.

use itertools::Itertools;

use super::probe::{Answer, Possibility, Probe};
use super::scopes::widened;
use super::system::{System, title};
use crate::model::machine::{Conjunct, Event, Law, LawKind, Origin, Role};
use crate::model::{Expr, Model, ScopeSpec};
use crate::source::{Code, Diagnostic};

pub fn audit(probe: &Probe) -> Vec<Diagnostic> {
    let Some(system) = probe.system else { return Vec::new() };
    let machine = &system.machine;
    // The cases of a list of `implies` need not all arise, and a lone inline event is just the step.
    let lists_alternatives = machine.is_exhaustive && machine.events.len() > 1;
    let events = machine.events.iter().filter(|event| event.origin != Origin::Inline || lists_alternatives);
    // A predicate that the step calls twice is alive if either call is.
    let groups = events.into_group_map_by(|event| event.definition).into_values();
    let groups = groups.sorted_by_key(|group| group[0].definition).collect_vec();
    let occurs = |group: &Vec<&Event>| {
        machine.time.at_some_step(Expr::any_of(group.iter().map(|event| event.occurs()), group[0].span))
    };
    let possibilities = probe.possibilities(&system.traces, &groups.iter().map(occurs).collect_vec());
    let is_all_dead = !possibilities.iter().any(|it| matches!(it, Possibility::Possible));
    let anything = Expr::all_of([], machine.step().span);
    let has_traces = !is_all_dead || probe.renewed().find(&system.traces, &anything, probe.ladder.largest()).is_found();

    // An event that contradicts itself comes first, since it may be why others are never reached.
    let mut contradictory = Vec::new();
    let mut unreachable = Vec::new();
    let mut unexplained = Vec::new();
    for (group, possibility) in groups.iter().zip(possibilities) {
        let autopsy = Autopsy { probe: &probe.renewed(), system, event: group[0] };
        match possibility {
            Possibility::NeedsScopes(spec) if has_traces => unexplained.push(autopsy.needs_room(&spec)),
            Possibility::Never(remark) => {
                if let Some(warning) = autopsy.contradiction() {
                    contradictory.push(warning);
                } else if let Some(warning) = autopsy.unreachable() {
                    unreachable.push(warning.hint(remark));
                } else if has_traces {
                    let hint = "perhaps no trace can go on after it, or a fact about whole traces forbids it";
                    unexplained.push(autopsy.warning("no trace has it").hint(hint).hint(remark));
                }
            }
            _ => {}
        }
    }
    let explained = [contradictory, unreachable].concat();
    if explained.is_empty() { unexplained } else { explained }
}

/// Finds out why an event is dead.
struct Autopsy<'a> {
    probe: &'a Probe<'a>,
    system: &'a System<'a>,
    event: &'a Event,
}

impl Autopsy<'_> {
    fn warning(&self, reason: &str) -> Diagnostic {
        Diagnostic::warning(Code::DeadEvent, format!("{} never happens: {reason}", title(self.event)))
            .at(self.event.definition)
    }

    fn needs_room(&self, spec: &ScopeSpec) -> Diagnostic {
        let message = format!("{} cannot happen within the scope of any command", title(self.event));
        Diagnostic::note(Code::DeadEvent, message)
            .at(self.event.definition)
            .hint(format!("it can happen `{}`", spec.text(self.probe.model)))
    }

    /// A step formula: these lines hold, for some values of the event's parameters.
    fn meets(&self, lines: &[&Conjunct]) -> Expr {
        let lines = lines.iter().copied().chain(self.event.with_role(Role::Tie));
        self.event.for_some_parameters(Expr::all_of(lines.map(|line| line.formula.clone()), self.event.span))
    }

    fn in_one_step(&self, model: &Model, lines: &[&Conjunct]) -> Answer {
        let ladder = self.probe.ladder;
        let goal = self.system.machine.time.at_step(0, self.meets(lines));
        self.probe.find(model, &goal, &ladder.with_steps(&widened(model, ladder.usual(), 1), 3))
    }

    /// The warning, if the event cannot happen from any state, reachable or not.
    fn contradiction(&self) -> Option<Diagnostic> {
        let machine = &self.system.machine;
        let lines = self.lines();
        let is_standing = |&(index, law): &(usize, &Law)| match law.kind {
            LawKind::Static | LawKind::Invariant(_) => true,
            LawKind::Step(_) => index != machine.step_index,
            LawKind::Start | LawKind::Other => false,
        };
        let laws = machine.laws.iter().enumerate().filter(is_standing).map(|(_, law)| law).collect_vec();
        let under = |laws: &[&Law]| machine.keeping(|law| laws.iter().any(|kept| std::ptr::eq(*kept, law)));
        let laws = if self.in_one_step(&under(&[]), &lines).is_none() {
            Vec::new()
        } else if self.in_one_step(&under(&laws), &lines).is_none() {
            self.probe.minimised(&laws, |laws| self.in_one_step(&under(laws), &lines))
        } else {
            return None;
        };
        let model = under(&laws);
        let lines = self.probe.minimised(&lines, |lines| self.in_one_step(&model, lines));

        let quoted = self.quote_all(&lines);
        let mut warning = self.warning(&match (lines.len(), laws.is_empty()) {
            (0, _) => "its parameters have no values".to_owned(),
            (1, true) => format!("{quoted} can never hold"),
            (_, true) => format!("{quoted} contradict each other"),
            (1, false) => format!("the facts rule out {quoted}"),
            (_, false) => format!("the facts do not let {quoted} hold together"),
        });
        for line in &lines {
            warning = warning.label(line.formula.span, "the event needs this");
        }
        for law in &laws {
            warning = warning.label(law.span, "but this must hold too");
        }
        Some(match lines.iter().find(|line| line.role == Role::Frame).filter(|_| lines.len() > 1) {
            Some(frame) => warning.hint(format!(
                "if the event is meant to change this, remove {}, which keeps it as it is",
                self.probe.quote(frame.formula.span)
            )),
            None => warning.hint("no check tries this event; correct one of these lines"),
        })
    }

    /// The warning, if the event can happen from no reachable state.
    fn unreachable(&self) -> Option<Diagnostic> {
        let prefixes = self.system.prefixes();
        let is_met = |lines: &[&Conjunct]| {
            let goal = self.system.reaches_step(self.meets(lines));
            self.probe.find(&prefixes, &goal, self.probe.ladder.largest())
        };
        let guards = self.event.with_role(Role::Guard).collect_vec();
        let lines = [guards, self.lines()].into_iter().find(|lines| is_met(lines).is_none())?;
        let lines = self.probe.minimised(&lines, is_met);
        let quoted = self.quote_all(&lines);
        let (reason, label, hint) = if lines.is_empty() {
            (
                "in no reachable state do its parameters have values".to_owned(),
                "",
                "look for the event that should give them some",
            )
        } else if lines.iter().all(|line| line.role == Role::Guard) {
            let hint = "weaken the guard, or look for the event that should lead to such a state";
            (format!("no reachable state meets {quoted}"), "this guard is never met", hint)
        } else {
            (
                format!("from no reachable state can {quoted} hold together"),
                "the event needs this",
                "correct one of these lines",
            )
        };
        let warning = lines.iter().fold(self.warning(&reason), |warning, line| warning.label(line.formula.span, label));
        Some(warning.hint(hint))
    }

    fn lines(&self) -> Vec<&Conjunct> {
        self.event.conjuncts.iter().filter(|line| line.role != Role::Tie).collect()
    }

    /// As in "`a`, `b` and `c`".
    fn quote_all(&self, lines: &[&Conjunct]) -> String {
        let mut quoted = lines.iter().map(|line| self.probe.quote(line.formula.span)).collect_vec();
        let last = quoted.pop().unwrap_or_default();
        if quoted.is_empty() { last } else { format!("{} and {last}", quoted.join(", ")) }
    }
}
