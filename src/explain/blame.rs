//! Says why a formula has the wrong truth value in an instance: the path to the part that is to blame,
//! with the bindings on the way and the values at its end. It asks only the evaluator.

use itertools::Itertools;

use crate::budget::Stop;
use crate::eval::{Env, Evaluator, Failure, Rel, Value};
use crate::instance::{Atom, Instance, Relation, Skolem, Tuple};
use crate::model::*;
use crate::solve::Query;
use crate::source::Span;

const MAX_STEPS: usize = 24;
/// Of the alternatives that all fail, this many are followed.
const MAX_BRANCHES: usize = 4;
const MAX_TUPLES: usize = 12;
/// How many values of a variable, and how many bindings of a `some`, are tried.
const MAX_VALUES: usize = 512;
/// The most tuples that are read of a variable, which may hold all the integers.
const MAX_VARIABLE_TUPLES: usize = 100_000;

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

/// An expression with its value. A number is a tuple of one atom.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub text: String,
    pub tuples: Vec<Tuple>,
    pub is_truncated: bool,
}

impl Reading {
    /// Cut to a length that fits in a sentence.
    pub fn of(text: String, value: Relation) -> Reading {
        Reading { text, is_truncated: value.len() > MAX_TUPLES, tuples: value.into_iter().take(MAX_TUPLES).collect() }
    }
}

/// Values of some variables in one state of a trace.
pub struct Binding {
    pub state: usize,
    pub values: Vec<Skolem>,
}

/// The first binding of the variables for which the body is false, within the first `times` moments of the trace.
pub fn falsifying_binding(
    query: &Query,
    instance: &Instance,
    decls: &[Decl],
    body: &Expr,
    times: usize,
) -> Option<Binding> {
    let mut walk = Walk::new(query, instance);
    let vars = variables(decls);
    let mut found = None;
    for time in 0..times {
        let mut visit = |walk: &mut Walk, place: &Place| {
            if walk.is(body, false, place)? {
                found = Some(Binding { state: walk.state_at(time), values: walk.values(&vars, place)? });
            }
            Ok(found.is_some())
        };
        if walk.bindings(&vars, &Place { time, ..Place::default() }, &mut visit).ok()? {
            break;
        }
    }
    found
}

/// Each variable with its declaration.
fn variables(decls: &[Decl]) -> Vec<(&Decl, VarId)> {
    decls.iter().flat_map(|decl| decl.vars.iter().map(move |&var| (decl, var))).collect()
}

/// Why the instance is a counterexample; as much as the budget allows.
pub fn blame_goal(query: &Query, instance: &Instance) -> Vec<Step> {
    let mut walk = Walk::new(query, instance);
    walk.blame(&query.goal.formula, true, &Place::default()).ok();
    walk.steps
}

/// How the instance breaks the constraint at `target`; `None` if the evaluator finds that it does not,
/// or that it breaks something else although `alone` is set.
pub(super) fn blame_constraint(query: &Query, instance: &Instance, target: Span, alone: bool) -> Option<Vec<Step>> {
    let (mut walk, mut path) = (Walk::new(query, instance), None);
    for Law { formula, .. } in query.model.laws(instance.loop_to.is_some()).into_iter().chain(query.goal.laws()) {
        walk.target = Some(target);
        let is_false = walk.is(&formula, false, &Place::default()).ok()?;
        if is_false || walk.may_hide_target(&formula, &Place::default()).ok()? {
            walk.blame(&formula, true, &Place::default()).ok()?;
            let steps = std::mem::take(&mut walk.steps);
            match walk.target {
                None => path = path.or(Some(steps)),
                Some(_) if alone && is_false => return None,
                Some(_) => {}
            }
        }
    }
    path
}

/// Where a part of a formula is read.
#[derive(Clone, Default)]
struct Place {
    names: Context,
    env: Env,
    time: usize,
    depth: usize,
}

struct Walk<'a> {
    model: &'a Model,
    instance: &'a Instance,
    evaluator: Evaluator<'a>,
    no_overflow: bool,
    /// A part that the path must pass through, until it has.
    target: Option<Span>,
    steps: Vec<Step>,
}

/// Looks at one binding, and says whether the search is over.
type Visit<'v, 'a> = dyn FnMut(&mut Walk<'a>, &Place) -> Result<bool, Stop> + 'v;

impl<'a> Walk<'a> {
    fn new(query: &'a Query, instance: &'a Instance) -> Walk<'a> {
        let (model, no_overflow) = (query.model, query.settings.no_overflow);
        let evaluator = Evaluator::new(model, instance, no_overflow, &query.budget);
        Walk { model, instance, evaluator, no_overflow, target: None, steps: Vec::new() }
    }

    fn value(&mut self, expr: &Expr, place: &Place) -> Result<Option<Value>, Stop> {
        match self.evaluator.value(&place.names.somewhere(expr.clone()), &place.env, place.time) {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Undecided { .. }) => Ok(None),
            Err(Failure::Stopped(stop)) => Err(stop),
        }
    }

    /// Whether the formula is known to have this truth value.
    fn is(&mut self, formula: &Expr, truth: bool, place: &Place) -> Result<bool, Stop> {
        // Where overflow is forbidden, a formula and its negation can both be false.
        let (asked, truth) = if self.no_overflow && !truth { (&formula.negated(), true) } else { (formula, truth) };
        Ok(self.value(asked, place)? == Some(Value::Formula(truth)))
    }

    /// Whether the formula has parts and no known value, as a `some` over relations has when it is false.
    /// The target may then be found under a value that the solver chose.
    fn may_hide_target(&mut self, formula: &Expr, place: &Place) -> Result<bool, Stop> {
        let has_parts =
            matches!(formula.bare().kind, ExprKind::Quantified { .. } | ExprKind::Call(..) | ExprKind::And(_));
        Ok(has_parts
            && self.target.is_some_and(|it| it != formula.bare().span)
            && self.value(formula, place)?.is_none())
    }

    /// Explains a formula whose truth is not the wanted one.
    fn blame(&mut self, formula: &Expr, wanted: bool, place: &Place) -> Result<(), Stop> {
        let (formula, model) = (formula.bare(), self.model);
        if self.target == Some(formula.span) {
            self.target = None;
        }
        if self.steps.len() >= MAX_STEPS {
            return Ok(());
        }
        let deeper = Place { depth: place.depth + 1, ..place.clone() };
        match (&formula.kind, wanted) {
            (ExprKind::Not(inner), _) if inner.span != formula.span || operands(inner).is_empty() => {
                self.blame(inner, !wanted, place)
            }
            (ExprKind::And(parts), true) | (ExprKind::Or(parts), false) => {
                self.first_of(parts.iter().map(|part| (part, place.clone())), wanted, |_, _| Ok(())).map(drop)
            }
            (ExprKind::And(parts) | ExprKind::Or(parts), _) => {
                self.note(formula, !wanted, place)?;
                parts.iter().take(MAX_BRANCHES).try_for_each(|part| self.blame(part, wanted, &deeper))
            }
            (ExprKind::Implies(premise, conclusion), true) => {
                self.note(premise, true, place)?;
                self.blame(conclusion, true, place)
            }
            (ExprKind::Implies(premise, conclusion), false) => match self.is(premise, false, place)? {
                true => self.blame(premise, true, place),
                false => self.blame(conclusion, false, place),
            },
            (ExprKind::If { condition, then, otherwise }, _) => {
                let holds = self.is(condition, true, place)?;
                self.note(condition, holds, place)?;
                self.blame(if holds { then } else { otherwise }, wanted, place)
            }
            (ExprKind::Iff(left, right), _) => {
                self.note(formula, !wanted, place)?;
                [left, right].into_iter().try_for_each(|side| {
                    let holds = self.is(side, true, place)?;
                    if holds { self.note(side, true, &deeper) } else { self.blame(side, true, &deeper) }
                })
            }
            (ExprKind::Quantified { quantifier, decls, body }, _) => {
                self.quantified(formula, (*quantifier, decls, body), wanted, place)
            }
            (ExprKind::Temporal(op, body), _) => self.temporal(formula, (*op, body), wanted, place),
            (ExprKind::TemporalBinary(op, left, right), _) => self.lasting(formula, (*op, left, right), wanted, place),
            (kind, _) => {
                let inside = place.names.enter(model, formula);
                if !matches!(kind, ExprKind::Let { .. }) {
                    self.note(formula, !wanted, place)?;
                }
                inside.map_or(Ok(()), |(names, body)| self.blame(body, wanted, &Place { names, ..place.clone() }))
            }
        }
    }

    /// Explains the first candidate that is wrong and leads to the target, after `lead` has had its say.
    fn first_of<'e>(
        &mut self,
        candidates: impl IntoIterator<Item = (&'e Expr, Place)>,
        wanted: bool,
        lead: impl Fn(&mut Self, &Place) -> Result<(), Stop>,
    ) -> Result<bool, Stop> {
        for (formula, place) in candidates {
            if self.is(formula, !wanted, &place)? || self.may_hide_target(formula, &place)? {
                let before = self.steps.clone();
                lead(self, &place)?;
                self.blame(formula, wanted, &place)?;
                if self.target.is_none() {
                    return Ok(true);
                }
                self.steps = before;
            }
        }
        Ok(false)
    }

    fn quantified(
        &mut self,
        formula: &Expr,
        (quantifier, decls, body): (Quantifier, &[Decl], &Expr),
        wanted: bool,
        place: &Place,
    ) -> Result<(), Stop> {
        let vars = variables(decls);
        let is_existential = wanted == (quantifier == Quantifier::Some);
        let wanted_of_body = wanted != (quantifier == Quantifier::No);
        let lead = |walk: &mut Self, bound: &Place| {
            let bindings = walk.readings(&vars, bound)?;
            walk.push(Step { bindings, is_nearest: is_existential, ..walk.step(formula, !wanted, place) });
            Ok(())
        };
        let is_explained = match quantifier {
            Quantifier::Lone | Quantifier::One => return self.counted(formula, (&vars, body), wanted, place),
            _ if !is_existential => self.bindings(&vars, place, &mut |walk, bound| {
                walk.first_of([(body, bound.clone())], wanted_of_body, lead)
            })?,
            _ => {
                // The nearest binding is the one that meets the most parts of the body, the first ones above all.
                let (parts, mut ranked) = (Context::default().conjuncts(self.model, body), Vec::new());
                self.bindings(&vars, place, &mut |walk, bound| {
                    let missed: Vec<bool> =
                        parts.iter().map(|part| walk.is(part, !wanted_of_body, bound)).try_collect()?;
                    ranked.push(((missed.iter().filter(|&&missed| missed).count(), missed), bound.clone()));
                    Ok(ranked.len() == MAX_VALUES)
                })?;
                ranked.sort_by(|a, b| a.0.cmp(&b.0));
                self.first_of(ranked.into_iter().map(|(_, bound)| (body, bound)), wanted_of_body, lead)?
            }
        };
        if !is_explained {
            self.target.take_if(|target| decls.iter().any(|decl| decl.span.to(*target) == *target));
            self.note(formula, !wanted, place)?;
        }
        Ok(())
    }

    /// Shows the first two bindings that the body of a `lone` or a `one` holds for.
    fn counted(
        &mut self,
        formula: &Expr,
        (vars, body): (&[(&Decl, VarId)], &Expr),
        wanted: bool,
        place: &Place,
    ) -> Result<(), Stop> {
        let mut found = Vec::new();
        self.bindings(vars, place, &mut |walk, bound| {
            if walk.is(body, true, bound)? {
                found.push(Step {
                    bindings: walk.readings(vars, bound)?,
                    depth: place.depth + 1,
                    ..walk.step(body, true, bound)
                });
            }
            Ok(found.len() == 2)
        })?;
        self.note(formula, !wanted, place)?;
        self.steps.extend(found);
        Ok(())
    }

    fn readings(&mut self, vars: &[(&Decl, VarId)], place: &Place) -> Result<Vec<Reading>, Stop> {
        let reading =
            |&(_, var): &(&Decl, VarId)| self.reading(&self.variable(var), self.model[var].name.clone(), place);
        vars.iter().map(reading).flatten_ok().collect()
    }

    fn values(&mut self, vars: &[(&Decl, VarId)], place: &Place) -> Result<Vec<Skolem>, Stop> {
        let mut values = Vec::new();
        for &(_, var) in vars {
            if let Some(Value::Relation(value)) = self.value(&self.variable(var), place)? {
                let Var { name, ty, .. } = self.model[var].clone();
                values.push(Skolem::rigid(name, ty, value.first_tuples(MAX_VARIABLE_TUPLES).into_iter().collect()));
            }
        }
        Ok(values)
    }

    fn variable(&self, var: VarId) -> Expr {
        self.model.var_expr(var, self.model[var].span)
    }

    /// Visits the bindings of the variables, those that the solver chose first.
    fn bindings(&mut self, vars: &[(&Decl, VarId)], place: &Place, visit: &mut Visit<'_, 'a>) -> Result<bool, Stop> {
        let Some((&(decl, var), later)) = vars.split_first() else { return visit(self, place) };
        let chosen = self.instance.witnesses.iter().filter(|witness| witness.var == var);
        let mut values = chosen.map(|witness| Rel::of_relation(decl.bound.shape.arity(), &witness.value)).collect_vec();
        if let (true, Shape::Plain(range)) = (decl.is_first_order(), &decl.bound.shape)
            && let Some(Value::Relation(range)) = self.value(range, place)?
        {
            values.extend(range.first_tuples(MAX_VALUES).iter().map(|tuple| Rel::tuple(tuple)));
        }
        let earlier = decl.vars.iter().take_while(|&&other| decl.disjoint && other != var);
        let apart = earlier.map(|&other| ExprKind::Disjoint(vec![self.variable(other), self.variable(var)]));
        let laws = apart.chain([ExprKind::In(self.variable(var), decl.bound.clone())]);
        let fits = Expr::formula(ExprKind::And(laws.map(|law| Expr::formula(law, decl.span)).collect()), decl.span);
        for value in values.into_iter().unique() {
            let bound = Place { env: place.env.bind(var, value), ..place.clone() };
            if self.is(&fits, true, &bound)? && self.bindings(later, &bound, visit)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn temporal(
        &mut self,
        formula: &Expr,
        (op, body): (TemporalOp, &Expr),
        wanted: bool,
        place: &Place,
    ) -> Result<(), Stop> {
        let (now, length) = (place.time, self.instance.states.len());
        let times = match (op, wanted) {
            (TemporalOp::Always, true) | (TemporalOp::Eventually, false) => (now..now + 2 * length).collect(),
            (TemporalOp::Historically, true) | (TemporalOp::Once, false) => (0..=now).rev().collect(),
            (TemporalOp::After, _) => vec![now + 1],
            (TemporalOp::Before, _) => Vec::from_iter(now.checked_sub(1)),
            // Every state is to blame. The last one shows where the trace ends up.
            (TemporalOp::Always | TemporalOp::Eventually, _) => vec![now.max(length - 1)],
            (TemporalOp::Historically | TemporalOp::Once, _) => vec![now],
        };
        let candidates = times.into_iter().map(|time| (body, Place { time, ..place.clone() }));
        let lead = |walk: &mut Self, _: &Place| {
            if body.span == formula.span { Ok(()) } else { walk.note(formula, !wanted, place) }
        };
        if self.first_of(candidates, wanted, lead)? { Ok(()) } else { self.note(formula, !wanted, place) }
    }

    /// Goes to the state that decides an `until`, or one of its duals and mirror images.
    fn lasting(
        &mut self,
        formula: &Expr,
        (op, left, right): (TemporalBinaryOp, &Expr, &Expr),
        wanted: bool,
        place: &Place,
    ) -> Result<(), Stop> {
        use TemporalBinaryOp::*;
        self.note(formula, !wanted, place)?;
        let (now, length) = (place.time, self.instance.states.len());
        let (times, end): (Vec<usize>, _) = match op {
            Until | Releases => ((now..now + 2 * length).collect(), now.max(length - 1)),
            Since | Triggered => ((0..=now).rev().collect(), 0),
        };
        // If so, the right side never arrives while the left side lasts. If not, it arrives unwanted.
        let is_awaited = wanted == matches!(op, Until | Since);
        let at = |time| Place { time, depth: place.depth + 1, ..place.clone() };
        for time in times {
            if self.is(if is_awaited { left } else { right }, !wanted, &at(time))? {
                let mut sides = is_awaited.then_some(left).into_iter().chain([right]);
                return sides.try_for_each(|side| self.blame(side, wanted, &at(time)));
            }
        }
        if is_awaited { self.blame(right, wanted, &at(end)) } else { Ok(()) }
    }

    /// The state that the trace is in at a moment, which may lie on a later lap of its loop.
    fn state_at(&self, time: usize) -> usize {
        let length = self.instance.states.len();
        let start = self.instance.loop_to.unwrap_or(0);
        if time < length { time } else { start + (time - start) % (length - start) }
    }

    fn step(&self, formula: &Expr, holds: bool, place: &Place) -> Step {
        let span = formula.bare().span;
        let last = if let ExprKind::Quantified { decls, .. } = &formula.bare().kind { decls.last() } else { None };
        Step {
            span,
            head: last
                .filter(|decl| span.contains(decl.span) && decl.span.end < span.end)
                .map(|decl| Span { end: decl.span.end, ..span }),
            holds,
            state: self.instance.loop_to.map(|_| self.state_at(place.time)),
            depth: place.depth,
            bindings: Vec::new(),
            is_nearest: false,
            values: Vec::new(),
        }
    }

    /// Adds a step with the values of the formula's operands.
    fn note(&mut self, formula: &Expr, holds: bool, place: &Place) -> Result<(), Stop> {
        let mut step = self.step(formula, holds, place);
        for operand in operands(formula.bare()) {
            // The operands of a spelled-out declaration have no text of their own.
            let is_written = operand.span != formula.bare().span;
            let text = if is_written { self.quote(operand) } else { self.model.print(operand) };
            let reading = self.reading(operand, text, place)?;
            step.values.extend(reading.filter(|reading| self.is_news(reading) && !step.values.contains(reading)));
        }
        self.push(step);
        Ok(())
    }

    /// False for a literal or a singleton, which is its own value, and for a variable that was just shown.
    fn is_news(&self, reading: &Reading) -> bool {
        let mut shown = self.steps.iter().rev().flat_map(|step| step.bindings.iter().chain(&step.values));
        let is_bound = self.steps.iter().any(|step| step.bindings.contains(reading));
        match reading.tuples.concat()[..] {
            _ if is_bound && shown.find(|it| it.text == reading.text) == Some(reading) => false,
            [Atom::Object(index)]
                if self.model[self.instance.objects[index as usize].sig].multiplicity == Multiplicity::One =>
            {
                self.model[self.instance.objects[index as usize].sig].name != reading.text
            }
            [atom] => self.instance.name(atom) != reading.text,
            _ => reading.text != "none" && reading.text != "Int",
        }
    }

    /// A signature's fact has one place for its `this` and for its text, and so one step.
    fn push(&mut self, mut step: Step) {
        if let Some(outer) = self.steps.pop_if(|last| last.span == step.span && last.holds == step.holds) {
            step.bindings.splice(0..0, outer.bindings);
        }
        self.steps.push(step);
    }

    fn quote(&self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Var(var) => self.model[*var].name.clone(),
            _ => self.model.sources.excerpt(expr.span),
        }
    }

    fn reading(&mut self, expr: &Expr, text: String, place: &Place) -> Result<Option<Reading>, Stop> {
        let expr = if let ExprKind::SetToInt(set) = &expr.kind { set } else { expr };
        let mut tuples = match self.value(expr, place)? {
            Some(Value::Int(number)) => vec![Tuple::from_iter([Atom::Int(number)])],
            Some(Value::Relation(relation)) => relation.first_tuples(MAX_TUPLES + 1),
            Some(Value::Formula(_)) | None => return Ok(None),
        };
        let is_truncated = tuples.len() > MAX_TUPLES;
        tuples.truncate(MAX_TUPLES);
        Ok(Some(Reading { text, tuples, is_truncated }))
    }
}

/// The expressions whose values say why a formula that has no formulas in it holds or fails.
fn operands(formula: &Expr) -> Vec<&Expr> {
    match &formula.kind {
        ExprKind::Not(inner) => operands(inner),
        _ => formula.children().into_iter().filter(|operand| operand.ty != Type::Formula).collect(),
    }
}
