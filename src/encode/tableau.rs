//! Encodes a temporal problem as a transition system, of which every instance is a fair path.
//!
//! The state holds the relations, and a bit for each temporal operator under each of its bindings:
//! what was so a step ago, or what was promised a step ago. This is the tableau of Clarke, Grumberg
//! and Hamaguchi, with past operators.
//!
//! The system may have paths that are no instances, so it can show only that there is no instance.
//! Leaving out a latch or an assertion is therefore always sound. What needs an argument is each one
//! that is put in: every instance must meet it, once each bit is given its operator's true value.

use rustc_hash::FxHashMap;

use super::matrix::{Matrix, without_words};
use super::require::Demand;
use super::{Encoder, Place, Value};
use crate::budget::Budget;
use crate::circuit::{Circuit, Cone, Lit};
use crate::induction::{Latch, System};
use crate::problem::{Halt, Op, Problem, Standing, Term};

pub struct Tableau {
    /// Whether this is the first step.
    pub first: Lit,
    /// The witnesses that keep their value along the trace.
    pub rigid: Vec<Value>,
    /// By its input, the next value of each bit of a relation and of each operator that looks back.
    next_values: FxHashMap<Lit, Lit>,
    /// By its input, each operator that looks ahead.
    promises: FxHashMap<Lit, Promise>,
}

/// What an input stands for that says "this will hold at the next step".
#[derive(Clone, Copy)]
struct Promise {
    /// What is promised for the next step, as it reads at that step.
    due: Lit,
    /// For an `until`, which may put things off but not for ever: its right side.
    goal: Option<Lit>,
}

/// The steps at which a demand applies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Steps {
    First,
    Every,
}

/// Fails with a limit where a temporal operator depends on a value that the state does not hold.
pub fn system(problem: &Problem, budget: &Budget) -> Result<System, Halt> {
    let mut encoder = Encoder::new(problem, budget);
    let first = encoder.gates().input();
    encoder.tableau = Some(Tableau::new(first));
    encoder.link_relations()?;
    for &constraint in &problem.constraints {
        encoder.require_at(Steps::First, Demand::of(constraint, Lit::TRUE))?;
    }
    // Only static relations are compared: an order on the mutable ones would be imposed at every step.
    encoder.break_symmetries(0)?;
    encoder.link_rigid_witnesses();
    let tableau = encoder.tableau.expect("it was set above");
    Ok(tableau.into_system(encoder.algebra.circuit))
}

impl Tableau {
    fn new(first: Lit) -> Tableau {
        Tableau { first, rigid: Vec::new(), next_values: FxHashMap::default(), promises: FxHashMap::default() }
    }

    /// Adds the latches that assertions depend on, and binds each promise in the directions that can help one.
    fn into_system(self, circuit: Circuit) -> System {
        let mut system = System { circuit, first: self.first, latches: Vec::new(), goals: Vec::new() };
        let mut cone = Cone::default();
        let mut reached = cone.grow(&system.circuit, Vec::new());
        // A latch's next value and a promise's assertion may in turn depend on further inputs.
        while !reached.is_empty() {
            let mut roots = Vec::new();
            for signed_input in reached {
                let input = signed_input.unsigned();
                if let Some(&next) = self.next_values.get(&input) {
                    roots.push(next.signed(signed_input.is_positive()));
                    system.latches.push(Latch { now: input, next });
                } else if let Some(promise) = self.promises.get(&input) {
                    promise.enforce(signed_input, &mut system);
                }
            }
            reached = cone.grow(&system.circuit, roots);
        }
        // An input that was reached with both signs has been given its latch twice.
        system.latches.sort_by_key(|latch| latch.now);
        system.latches.dedup_by_key(|latch| latch.now);
        system
    }
}

impl Promise {
    /// Makes the next step keep the promise, or with a negative `made`, keep its denial.
    fn enforce(&self, made: Lit, system: &mut System) {
        // An instance meets this with `is_owed` false at the first step, and equal to the last `made` later.
        let is_owed = system.circuit.input();
        system.circuit.assert_implies(is_owed, self.due.signed(made.is_positive()));
        system.latches.push(Latch { now: is_owed, next: made });

        // An `until` that holds at the next step meets its goal in the end. So again and again, either
        // nothing is promised or the goal is met. A denied `until` may be put off for ever.
        if let Some(goal) = self.goal
            && made.is_positive()
        {
            let is_settled = system.circuit.or(!made, goal);
            system.goals.push(is_settled);
        }
    }
}

impl Encoder<'_> {
    fn tableau(&mut self) -> &mut Tableau {
        self.tableau.as_mut().expect("a transition system is being encoded")
    }

    /// The state is a window on the trace, as wide as primes reach. Each step slides it by one state.
    fn link_relations(&mut self) -> Result<(), Halt> {
        for (id, range, is_var) in self.problem.unknowns() {
            let arity = self.terms[range].arity;
            if !is_var {
                let fixed = self.state_of(id, 0, arity)?;
                self.link(&fixed, &fixed);
                continue;
            }
            for state in 0..self.problem.lookahead {
                let now = self.state_of(id, state, arity)?;
                let next = self.state_of(id, state + 1, arity)?;
                self.link(&now, &next);
            }
        }
        Ok(())
    }

    fn link_rigid_witnesses(&mut self) {
        for value in self.tableau().rigid.clone() {
            if let Value::Relation(index) = value {
                let witness = self.values[index as usize].clone();
                self.link(&witness, &witness);
            }
        }
    }

    /// Each input of `now` takes the value of its counterpart in `next`. One that has none stays free.
    fn link(&mut self, now: &Matrix, next: &Matrix) {
        let counterparts: FxHashMap<_, _> =
            next.rows().map(|(row, guard)| (without_words(row), (row, guard))).collect();
        for (row, guard) in now.rows() {
            let Some(&(next_row, next_guard)) = counterparts.get(&without_words(row)) else { continue };
            self.tableau().next_values.insert(guard, next_guard);
            for (&atom, &next_atom) in row.iter().zip(next_row) {
                if !atom.is_symbolic() {
                    continue;
                }
                let word = self.algebra.numbers.word(atom).clone();
                let next_word = self.algebra.numbers.word(next_atom).clone();
                for bit in 0..word.width() {
                    self.tableau().next_values.insert(word.bit(bit), next_word.bit(bit));
                }
            }
        }
    }

    /// Asserts a demand, taking conjunctions, `all` and `always` apart. Its condition must never
    /// change, so that `c implies always f` is the same as `always (c implies f)`.
    fn require_at(&mut self, steps: Steps, demand: Demand) -> Result<(), Halt> {
        let terms = self.terms;
        let node = &terms[demand.term];
        let place = Place::default();
        match (node.op, node.operands.as_slice(), demand.positive) {
            (Op::Not, &[operand], _) => self.require_at(steps, demand.negated(operand)),
            (Op::And, conjuncts, true) => {
                for &conjunct in conjuncts {
                    self.require_at(steps, demand.on(conjunct))?;
                }
                Ok(())
            }
            // `not eventually bad`
            (Op::Until, &[Term::TRUE, bad], false) => self.require_at(Steps::Every, demand.on(bad)),
            // `no x: range | body`. The guards join the condition, which is why the range must not change.
            (Op::Exists(binder), &[range, body], false) if binder.is_atom && self.never_changes(range) => {
                let range = self.relation(range, place)?;
                self.for_each_binding(binder.level, &range, |this, _, guard| {
                    let condition = this.gates().and(demand.condition, guard);
                    this.require_at(steps, Demand { condition, ..demand.on(body) })
                })
            }
            // A required witness is rigid, so it is valid at every step if it is at the first.
            (Op::Witness { binder, standing: Standing::Required }, &[_, body], true) => {
                let (value, is_valid) = self.witness(demand.term, place)?;
                self.gates().assert_implies(demand.condition, is_valid);
                self.with_binding(binder.level, value, |this| this.require_at(steps, demand.on(body)))
            }
            _ => self.require_whole_at(steps, demand),
        }
    }

    fn require_whole_at(&mut self, steps: Steps, demand: Demand) -> Result<(), Halt> {
        if steps == Steps::Every && !self.has_rigid_bindings(demand.term) {
            return Err(binding_not_in_state());
        }
        // What never changes holds at every step if it does at the first.
        let is_invariant = steps == Steps::Every || self.never_changes(demand.term);
        let applies = if is_invariant { Lit::TRUE } else { self.tableau().first };

        // What holds in each state holds in the later states of the window too. Asserting it there, as
        // far as its own primes fit in, keeps dead ends out of the window.
        let timing = self.terms[demand.term].timing;
        let last_index = match timing.lookahead {
            Some(own) if steps == Steps::Every && timing.is_local() => self.problem.lookahead.saturating_sub(own),
            _ => 0,
        };
        for index in 0..=last_index {
            let holds = self.formula(demand.term, Place::at(index))?.signed(demand.positive);
            let implication = self.gates().any([!applies, !demand.condition, holds]);
            self.gates().assert(implication);
        }
        Ok(())
    }

    fn never_changes(&mut self, term: Term) -> bool {
        self.terms[term].timing.is_static() && self.has_rigid_bindings(term)
    }

    /// Whether each free variable stands for the same thing at every step. A symbolic integer may not,
    /// and neither may a witness that is chosen afresh.
    fn has_rigid_bindings(&mut self, term: Term) -> bool {
        let bindings = self.key(term, Place::default()).values;
        bindings.iter().all(|value| match value {
            Value::Atom(atom) => !atom.is_symbolic(),
            Value::Relation(_) => self.tableau().rigid.contains(value),
        })
    }

    /// A temporal operator, in terms of the present step and of a bit for its neighbour, which is the
    /// next step for `until` and `after`, and the previous one for `since` and `before`.
    pub(super) fn unfold(&mut self, term: Term) -> Result<Lit, Halt> {
        // The bit carries a value from one step to another, so both must mean the same formula by it.
        if !self.has_rigid_bindings(term) {
            return Err(binding_not_in_state());
        }
        let node = &self.terms[term];
        let place = Place::default();
        let at_neighbour = self.gates().input();

        // `carried` is what the bit says of the neighbour, as it reads at that step.
        let (value, carried, goal) = match *node.operands.as_slice() {
            // `until` and `since` are `goal or (hold and the same at the neighbour)`.
            [hold, goal] => {
                let hold = self.formula(hold, place)?;
                let goal = self.formula(goal, place)?;
                let goes_on = self.gates().and(hold, at_neighbour);
                let value = self.gates().or(goal, goes_on);
                (value, value, Some(goal))
            }
            [operand] => (at_neighbour, self.formula(operand, place)?, None),
            _ => unreachable!("a temporal operator has one or two operands"),
        };

        if matches!(node.op, Op::Until | Op::After) {
            self.tableau().promises.insert(at_neighbour, Promise { due: carried, goal });
        } else {
            // Nothing held before the first step.
            let first = self.tableau().first;
            self.gates().assert_implies(first, !at_neighbour);
            self.tableau().next_values.insert(at_neighbour, carried);
        }
        Ok(value)
    }
}

fn binding_not_in_state() -> Halt {
    Halt::limit("a temporal operator depends on an integer or a relation that is chosen along the way".into())
}
