//! Writes the steps of a path, each with the values that tell the reader something.

use super::walk::Walk;
use crate::budget::Stop;
use crate::explain::reader::{Place, Reading};
use crate::instance::Atom;
use crate::model::{Expr, ExprKind, Multiplicity, Type};
use crate::source::Span;

/// A formula on the path to the one that is to blame.
#[derive(Clone, Debug)]
pub struct Step {
    pub span: Span,
    /// The start of a quantifier, up to the end of its declarations.
    pub head: Option<Span>,
    pub holds: bool,
    /// The state in which it is read; `None` for a static command.
    pub state: Option<usize>,
    /// How many formulas above it are explained by several parts, as an `or` is.
    pub depth: usize,
    /// The values of a quantifier's variables in the steps that follow.
    pub bindings: Vec<Reading>,
    /// Whether every binding fails, and this one by the least.
    pub is_nearest: bool,
    /// The values of its operands.
    pub values: Vec<Reading>,
}

impl Walk<'_> {
    /// A step with no bindings and no values.
    pub fn step(&self, formula: &Expr, holds: bool, place: &Place) -> Step {
        let formula = formula.bare();
        let is_trace = self.reader.instance.loop_to.is_some();
        Step {
            span: formula.span,
            head: head(formula),
            holds,
            state: is_trace.then(|| self.reader.instance.state_at(place.time)),
            depth: self.depth,
            bindings: Vec::new(),
            is_nearest: false,
            values: Vec::new(),
        }
    }

    /// Adds a step with the values of the formula's operands.
    pub fn note(&mut self, formula: &Expr, holds: bool, place: &Place) -> Result<(), Stop> {
        let mut step = self.step(formula, holds, place);
        for operand in operands(formula.bare()) {
            let text = self.quote(operand, step.span);
            if let Some(reading) = self.reader.reading(operand, text, place)?
                && self.is_news(&reading)
                && !step.values.contains(&reading)
            {
                step.values.push(reading);
            }
        }
        self.push(step);
        Ok(())
    }

    /// A signature's fact has one place for its `this` and for its text, and so one step.
    pub fn push(&mut self, mut step: Step) {
        if let Some(outer) = self.steps.pop_if(|last| last.span == step.span && last.holds == step.holds) {
            step.bindings.splice(0..0, outer.bindings);
        }
        self.steps.push(step);
    }

    /// The text of an operand of the formula at `whole`.
    fn quote(&self, operand: &Expr, whole: Span) -> String {
        let model = self.reader.model;
        match &operand.kind {
            // The operands of a spelled-out declaration have no text of their own.
            _ if operand.span == whole => model.print(operand),
            ExprKind::Var(var) => model[*var].name.clone(),
            _ => model.sources.excerpt(operand.span),
        }
    }

    fn is_news(&self, reading: &Reading) -> bool {
        !self.was_just_bound(reading) && !self.is_own_value(reading)
    }

    /// Whether it is a variable whose binding is the latest value shown under its name.
    fn was_just_bound(&self, reading: &Reading) -> bool {
        let is_bound = self.steps.iter().any(|step| step.bindings.contains(reading));
        let mut shown = self.steps.iter().rev().flat_map(|step| step.bindings.iter().chain(&step.values));
        is_bound && shown.find(|earlier| earlier.text == reading.text) == Some(reading)
    }

    /// Whether it is a literal or a singleton, whose text says its value.
    fn is_own_value(&self, reading: &Reading) -> bool {
        let instance = self.reader.instance;
        let [atom] = reading.tuples.concat()[..] else { return ["none", "Int"].contains(&reading.text.as_str()) };
        if let Atom::Object(index) = atom {
            let sig = &self.reader.model[instance.objects[index as usize].sig];
            if sig.multiplicity == Multiplicity::One {
                return sig.name == reading.text;
            }
        }
        instance.name(atom) == reading.text
    }
}

/// The text of a quantifier up to the end of its declarations, if they are written there.
fn head(formula: &Expr) -> Option<Span> {
    let ExprKind::Quantified { decls, .. } = &formula.kind else { return None };
    let last = decls.last()?.span;
    let is_written = formula.span.contains(last) && last.end < formula.span.end;
    is_written.then_some(Span { end: last.end, ..formula.span })
}

/// The expressions whose values say why a formula that has no formulas in it holds or fails.
pub fn operands(formula: &Expr) -> Vec<&Expr> {
    match &formula.kind {
        ExprKind::Not(inner) => operands(inner),
        _ => formula.children().into_iter().filter(|operand| operand.ty != Type::Formula).collect(),
    }
}
