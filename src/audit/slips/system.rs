//! The transition system that a file is about, with the models in which its traces are looked for.

use itertools::Itertools;

use crate::model::machine::{Event, Law, LawKind, Machine, Origin, Role};
use crate::model::{Command, CommandKind, Expr, ExprKind, Model, Quantifier, TemporalBinaryOp, TemporalOp};

/// How many commands are searched for a step that is a premise.
const MAX_COMMANDS: usize = 30;

pub struct System<'a> {
    /// Its laws are the facts, and the premises that belong with the step.
    pub machine: Machine<'a>,
    /// The model whose instances are the system's traces.
    pub traces: Model,
}

impl<'a> System<'a> {
    /// `None` unless the step spells out what happens, as opposed to being one constraint among many.
    pub fn of(model: &'a Model) -> Option<System<'a>> {
        let mut fallback = None;
        for command in model.commands.iter().take(MAX_COMMANDS) {
            let Some(machine) = Machine::of(model, command).filter(is_operational) else { continue };
            let machine = without_scenario(machine, command);
            if machine.start().next().is_some() {
                return Some(System::new(machine));
            }
            fallback = fallback.or(Some(machine));
        }
        fallback.map(System::new)
    }

    fn new(machine: Machine<'a>) -> System<'a> {
        System { traces: machine.keeping(|_| true), machine }
    }

    /// The model in which a trace may stop: it asks nothing of steps, and promises nothing for later.
    pub fn prefixes(&self) -> Model {
        self.machine.keeping(|law| !matches!(law.kind, LawKind::Step(_)) && !self.is_liveness(law))
    }

    /// The model in which any state that the invariants allow may come first, and anything may follow it.
    pub fn any_step(&self) -> Model {
        self.machine.keeping(|law| matches!(law.kind, LawKind::Static | LawKind::Invariant(_)))
    }

    pub fn is_liveness(&self, law: &Law) -> bool {
        let promises = |node: &&Expr| {
            matches!(
                node.kind,
                ExprKind::Temporal(TemporalOp::Eventually, _) | ExprKind::TemporalBinary(TemporalBinaryOp::Until, ..)
            )
        };
        self.machine.time.model.nodes([&law.formula]).iter().any(promises)
    }

    /// For [`System::prefixes`]: a legal way leads to a state where the step formula holds, and stops there.
    pub fn reaches(&self, goal: Expr) -> Expr {
        let stops = self.stops();
        self.leads_to(goal, stops)
    }

    /// The same with one more step, of which only the goal is asked.
    pub fn reaches_step(&self, goal: Expr) -> Expr {
        self.leads_to(goal, self.stops().map(|stops| stops.in_next_state()))
    }

    /// Every trace of a model with `var` ends in a loop, so to stop is to repeat one state.
    fn stops(&self) -> Option<Expr> {
        let time = &self.machine.time;
        time.order.is_none().then(|| time.stutters(self.machine.step().span).always())
    }

    fn leads_to(&self, goal: Expr, ending: Option<Expr>) -> Expr {
        let span = goal.span;
        self.machine.time.until(self.machine.transition(), Expr::all_of([goal].into_iter().chain(ending), span))
    }

    /// Says that the events have something to choose from. With no atoms nothing happens, which is no news.
    pub fn is_populated(&self) -> Expr {
        let time = &self.machine.time;
        let model = time.model;
        let decls = self.machine.events.iter().flat_map(|event| &event.decls);
        let sigs = decls.flat_map(|decl| model[decl.vars[0]].ty.products()).flatten().copied().unique();
        let sets =
            sigs.filter(|&sig| !sig.is_builtin() && !model[sig].is_var).map(|sig| model.sig_expr(sig, model[sig].span));
        let sets = sets.filter(|set| !time.has_states(&set.ty));
        Expr::all_of(sets.map(|set| set.sized(Quantifier::Some)), self.machine.step().span)
    }
}

/// How a message refers to an event.
pub fn title(event: &Event) -> String {
    match event.origin {
        Origin::Inline => "this alternative of the step".to_owned(),
        _ => format!("the event `{}`", event.name),
    }
}

fn is_operational(machine: &Machine) -> bool {
    let named = machine.events.iter().filter(|event| event.origin != Origin::Inline).count();
    if machine.events.iter().all(|event| event.written.is_empty()) {
        return false;
    }
    if machine.step().is_premise {
        return named > 1 || (named == 1 && machine.start().next().is_some());
    }
    let effects = || machine.events.iter().flat_map(|event| event.with_role(Role::Effect));
    let assigns = effects().any(|effect| matches!(effect.formula.bare().kind, ExprKind::Equal(..)));
    named > 0 || (machine.is_exhaustive && assigns && machine.start().next().is_some())
}

/// Leaves out the premises that pick some traces, such as a strategy or a scenario. The step stays, with what the same
/// predicate says of every trace. So does a start that is stated nowhere else.
fn without_scenario<'a>(mut machine: Machine<'a>, command: &Command) -> Machine<'a> {
    let step = machine.step().clone();
    let belongs = |law: &Law| {
        let is_beside_step = step.is_premise && law.stated_at == step.stated_at;
        !law.is_premise || (is_beside_step && !matches!(law.kind, LawKind::Other))
    };
    let has_start = machine.start().any(belongs);
    let needs_start = !has_start && (step.is_premise || command.kind == CommandKind::Check);
    machine.laws.retain(|law| belongs(law) || (needs_start && matches!(law.kind, LawKind::Start)));
    for law in &mut machine.laws {
        law.is_premise = false;
    }
    let is_step = |law: &Law| law.formula.identity() == step.formula.identity();
    machine.step_index = machine.laws.iter().position(is_step).unwrap_or_default();
    machine
}
