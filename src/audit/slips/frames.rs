//! `missing-frame`: an event that says nothing about a changing part, or about some of its rows, lets it change at will.
//!
//! The proof is a step of a trace in which tuples that the event does not speak of change, and which would have been
//! just as legal had they stayed. So a part that the facts derive from others draws no warning.

use itertools::Itertools;

use super::footprint::{Footprint, Reader};
use super::frame_advice;
use super::probe::Probe;
use super::story::{Ending, Story};
use super::successor::{ahead, declarations, obligations, with_next};
use super::system::System;
use crate::model::machine::{Event, Law, LawKind, Part, Time, When};
use crate::model::{BinaryOp, Decl, Expr, ExprKind, Model, Type, VarId};
use crate::source::Diagnostic;

pub fn audit(probe: &Probe, earlier: &[Diagnostic]) -> Vec<Diagnostic> {
    let Some(system) = probe.system else { return Vec::new() };
    let machine = &system.machine;
    let mut found: Vec<Diagnostic> = Vec::new();
    let mut reported = Vec::new();
    for &part in machine.time.parts.iter().filter(|&&part| is_left_to_events(system, part)) {
        let suspect = Suspect::new(probe, system, part);
        for event in machine.events.iter().filter(|event| !has_slip(event, earlier)) {
            if !reported.contains(&(event.definition, part))
                && let Some(warning) = suspect.examine(event)
            {
                reported.push((event.definition, part));
                found.push(warning);
            }
        }
    }
    found.sort_by_key(|warning| warning.span);
    found
}

/// Whether a line of the event has been reported as misread. What it then fails to say is an echo of that.
fn has_slip(event: &Event, earlier: &[Diagnostic]) -> bool {
    let mut places = earlier.iter().filter_map(|warning| warning.span);
    places.any(|place| event.conjuncts.iter().any(|line| place.contains(line.formula.span) && !line.is_shared))
}

/// Whether it is for the events to say what becomes of the part. One that none of them sets is an input,
/// unless the start alone speaks of it.
fn is_left_to_events(system: &System, part: Part) -> bool {
    let machine = &system.machine;
    let time = &machine.time;
    let mentions = |formula: &Expr| {
        time.model.inlined(formula).is_none_or(|formula| time.reads(&formula).iter().any(|&(other, _)| other == part))
    };
    let mut laws =
        machine.laws.iter().enumerate().filter(|(index, _)| *index != machine.step_index).map(|(_, law)| law);
    if !machine.is_written(part) {
        let (starts, others): (Vec<_>, Vec<_>) = laws.partition(|law| matches!(law.kind, LawKind::Start));
        return starts.iter().any(|law| mentions(&law.formula)) && !others.iter().any(|law| mentions(&law.formula));
    }
    // What a fact says over several states cannot be tried on one step.
    let is_lasting = |law: &Law| time.order.is_none() && matches!(law.kind, LawKind::Other) && !system.is_liveness(law);
    !laws.any(|law| is_lasting(law) && mentions(&law.formula))
}

/// One part, with the variables that the questions about it need.
struct Suspect<'a> {
    probe: &'a Probe<'a>,
    system: &'a System<'a>,
    time: &'a Time<'a>,
    part: Part,
    /// The traces, and the single steps from any state. Both know the variables below.
    traces: Model,
    any_step: Model,
    /// One for each column of the part.
    columns: Vec<VarId>,
    /// Stands for the part as it would be had nothing else changed.
    framed: VarId,
}

impl<'a> Suspect<'a> {
    fn new(probe: &'a Probe<'a>, system: &'a System<'a>, part: Part) -> Suspect<'a> {
        let time = &system.machine.time;
        let relation = time.relation(part);
        let mut traces = system.traces.clone();
        let atom = Type::Relation { arity: 1, products: Vec::new() };
        let columns = (0..relation.ty.arity()).map(|_| traces.new_var("x", atom.clone(), relation.span)).collect();
        let framed = traces.new_var("framed", relation.ty.clone(), relation.span);
        let mut any_step = system.any_step();
        any_step.vars.clone_from(&traces.vars);
        Suspect { probe, system, time, part, traces, any_step, columns, framed }
    }

    fn examine(&self, event: &Event) -> Option<Diagnostic> {
        let footprint = self.footprint(event);
        let drifts = self.drifts(event, &footprint)?;
        let (probe, ladder) = (self.probe, self.probe.ladder);
        // One step from any state is the cheaper question, and clears the rows that are framed one by one.
        if matches!(footprint, Footprint::Where(_)) {
            let at_once = self.time.at_step(0, drifts.clone());
            probe.find(&self.any_step, &at_once, &ladder.with_steps(ladder.usual(), 2)).instance()?;
        }
        let goal = self.time.at_some_step(drifts.clone());
        let (spec, instance) = ladder
            .usual_and_largest()
            .find_map(|spec| Some((spec, probe.find(&self.traces, &goal, spec).instance()?)))?;
        let probe = &probe.renewed();
        let instance = probe.earliest(&self.traces, self.time, &drifts, spec, instance);
        let story = Story { probe, time: self.time, model: &self.traces, instance: &instance };
        let step = story.first(&drifts)?;
        let name = self.time.name(self.part);
        let shown = format!("here `{name}` changes at will in the last step:{}", story.up_to(step + 1, Some(event)));
        let warning = frame_advice::warning(self.time, event, self.part, &footprint, shown.clone());
        let caption = format!("Here `{name}` changes at will in the last step");
        story.exhibit(&warning, shown, caption, spec, Ending { state: step + 1, event: Some(event) });
        Some(warning)
    }

    /// What is said of the part when the event occurs, over the event's parameters.
    fn footprint(&self, event: &Event) -> Footprint {
        let machine = &self.system.machine;
        let tuple = self.columns.iter().map(|&var| self.traces.var_expr(var, event.span)).collect_vec();
        let reader = Reader { time: self.time, part: self.part, tuple: &tuple };
        let mut footprint = reader.footprint(&event.body());
        if !machine.is_exhaustive {
            // Several events make up one step, and any of them may speak of the part.
            for other in &machine.events {
                let spoken = reader.footprint(&other.body()).only_if(&other.body());
                footprint = footprint.union(spoken.wrapped(&other.body(), |it| other.for_some_parameters(it)));
            }
        }
        // A second step, for another component say, may be what gives the part its value.
        let others = machine.laws.iter().enumerate().filter(|&(index, _)| index != machine.step_index);
        for (_, law) in others {
            if let LawKind::Step(body) = &law.kind
                && let Some(body) = self.time.model.inlined(body).filter(|body| self.assigns(body))
            {
                footprint = footprint.union(reader.footprint(&body));
            }
        }
        footprint
    }

    /// Whether a formula has an equation for the part in the next state.
    fn assigns(&self, formula: &Expr) -> bool {
        match &formula.kind {
            ExprKind::Equal(..) | ExprKind::Iff(..) => self.time.reads(formula).contains(&(self.part, When::NEXT)),
            ExprKind::Not(_) => false,
            _ => formula.children().into_iter().any(|child| self.assigns(child)),
        }
    }

    /// A step formula: the event occurs, and the part changes outside the footprint though it need not.
    fn drifts(&self, event: &Event, footprint: &Footprint) -> Option<Expr> {
        let span = event.span;
        let spoken = match footprint {
            Footprint::Whole => return None,
            Footprint::Nothing => Expr::any_of([], span),
            Footprint::Where(condition) => condition.clone(),
        };
        let relation = self.time.relation(self.part);
        let actual = if self.time.order.is_some() { relation } else { relation.in_next_state() };
        let framed = self.traces.var_expr(self.framed, span);
        let differs = Expr::formula(ExprKind::Equal(actual, framed.clone()), span).negated();
        let is_legal = self.constraints(event).into_iter().map(|constraint| match self.time.order {
            Some(_) => constraint.replaced(&|node| (self.time.part(node) == Some(self.part)).then(|| framed.clone())),
            None => with_next(self.time, &constraint, &[(self.part, framed.clone())]),
        });
        let needless = Expr::all_of(is_legal.chain([differs]), span).given(self.framed, self.framed_value(spoken));
        Some(event.for_some_parameters(Expr::all_of([event.body(), needless], span)))
    }

    /// All that the event, the facts and the declarations ask of the part in the next state, as step formulas.
    fn constraints(&self, event: &Event) -> Vec<Expr> {
        let (machine, model) = (&self.system.machine, self.time.model);
        let declared = declarations(self.time).into_iter();
        let mut constraints = obligations(machine);
        constraints.push(event.body());
        if self.time.order.is_some() {
            let others = machine.laws.iter().filter(|law| matches!(law.kind, LawKind::Other));
            constraints.extend(others.filter_map(|law| model.inlined(&law.formula)).chain(declared));
        } else {
            constraints.extend(declared.map(|law| ahead(self.time, &law)));
        }
        constraints.retain(|constraint| self.time.reads(constraint).iter().any(|&(part, _)| part == self.part));
        constraints
    }

    /// The part with its present tuples in place of those of the next state that are not `spoken` of.
    fn framed_value(&self, spoken: Expr) -> Expr {
        let span = spoken.span;
        let relation = self.time.relation(self.part);
        let state_column = self.time.state_column(self.part);
        let var = |column: usize| self.traces.var_expr(self.columns[column], span);
        let holds_in = |offset: i32| {
            let atom = |column| self.time.state(offset).filter(|_| Some(column) == state_column).unwrap_or(var(column));
            let tuple =
                (1..self.columns.len()).fold(atom(0), |tuple, column| tuple.binary(BinaryOp::Product, atom(column)));
            let is_primed = state_column.is_none() && offset == 1;
            tuple.within(if is_primed { relation.in_next_state() } else { relation.clone() }, span)
        };
        let body = Expr::formula(ExprKind::If { condition: spoken, then: holds_in(1), otherwise: holds_in(0) }, span);
        let range = |column: usize| match self.time.state(1).filter(|_| Some(column) == state_column) {
            Some(next) => next,
            None => self.atoms_in_column(&relation, column),
        };
        let decls = self.columns.iter().enumerate().map(|(column, &var)| Decl::atom_of(var, range(column))).collect();
        let next_slice = Expr::new(ExprKind::Comprehension { decls, body }, relation.ty.clone(), span);
        if state_column.is_none() {
            return next_slice;
        }
        let slot = (1..self.columns.len()).fold(range(0), |slot, column| slot.binary(BinaryOp::Product, range(column)));
        relation.binary(BinaryOp::Difference, slot).binary(BinaryOp::Union, next_slice)
    }

    /// All that a column may hold, in the present state or the next.
    fn atoms_in_column(&self, relation: &Expr, column: usize) -> Expr {
        let model = self.time.model;
        let sigs = relation.ty.products().iter().map(|product| product[column]).unique();
        let sets = sigs.map(|sig| model.sig_expr(sig, relation.span));
        let nothing = Expr::new(ExprKind::Empty, Type::Relation { arity: 1, products: Vec::new() }, relation.span);
        let atoms = sets.reduce(|a, b| a.binary(BinaryOp::Union, b)).unwrap_or(nothing);
        if self.time.order.is_some() { atoms } else { atoms.binary(BinaryOp::Union, atoms.in_next_state()) }
    }
}
