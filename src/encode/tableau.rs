//! Encodes a temporal problem as a transition system, of which every instance is a fair path.
//!
//! The state holds the relations, and a bit for each temporal operator under each of its bindings:
//! what was so a step ago, or what was promised a step ago. The system may have paths that are no
//! instances, so it can show only that there is no instance.

use rustc_hash::FxHashMap;

use super::matrix::{Atom, Matrix};
use super::require::Demand;
use super::symmetry::outline;
use super::{Encoder, Place, Value};
use crate::budget::Budget;
use crate::circuit::{Cone, Lit};
use crate::induction::{Latch, System};
use crate::problem::{Halt, Op, Problem, Standing, Term};

pub struct Tableau {
    /// Whether this is the first step.
    pub first: Lit,
    /// The witnesses that keep their value along the trace.
    pub rigid: Vec<Value>,
    /// By its input, the next value of each bit of a relation and of each operator that looks back.
    memories: FxHashMap<Lit, Lit>,
    /// By its input, each operator that looks ahead.
    promises: FxHashMap<Lit, Promise>,
}

#[derive(Clone, Copy)]
struct Promise {
    /// What is promised for the next step, as it reads at that step.
    due: Lit,
    /// For an `until`, which may put things off but not for ever: its right side.
    goal: Option<Lit>,
}

/// Fails with a limit where a temporal operator depends on a value that the state does not hold.
pub fn system(problem: &Problem, budget: &Budget) -> Result<System, Halt> {
    let mut encoder = Encoder::new(problem, budget);
    let first = encoder.gates().input();
    let (memories, promises) = (FxHashMap::default(), FxHashMap::default());
    encoder.tableau = Some(Tableau { first, rigid: Vec::new(), memories, promises });
    encoder.link_relations()?;
    for &constraint in &problem.constraints {
        encoder.stipulate(Demand::of(constraint, Lit::TRUE), false)?;
    }
    encoder.break_symmetries(0)?;
    for value in encoder.tableau().rigid.clone() {
        if let Value::Relation(index) = value {
            let witness = encoder.values[index as usize].clone();
            encoder.link(&witness, &witness);
        }
    }
    let tableau = encoder.tableau.expect("it was set above");
    Ok(tableau.finish(System { circuit: encoder.algebra.circuit, first, latches: Vec::new(), goals: Vec::new() }))
}

impl Tableau {
    /// Adds the latches that assertions depend on, and binds each promise in the directions that can help one.
    fn finish(self, mut system: System) -> System {
        let (mut cone, mut roots) = (Cone::default(), Vec::new());
        while let inputs = cone.grow(&system.circuit, std::mem::take(&mut roots))
            && !inputs.is_empty()
        {
            for input in inputs {
                let positive = input.is_positive();
                if let Some(&next) = self.memories.get(&input.signed(positive)) {
                    roots.push(next.signed(positive));
                    system.latches.push(Latch { now: input.signed(positive), next });
                } else if let Some(promise) = self.promises.get(&input.signed(positive)) {
                    let owed = system.circuit.input();
                    system.circuit.assert_implies(owed, promise.due.signed(positive));
                    system.latches.push(Latch { now: owed, next: input });
                    system.goals.extend(promise.goal.filter(|_| positive).map(|goal| system.circuit.or(!input, goal)));
                }
            }
        }
        system.latches.sort_by_key(|latch| latch.now);
        system.latches.dedup_by_key(|latch| latch.now);
        system
    }
}

impl Encoder<'_> {
    fn tableau(&mut self) -> &mut Tableau {
        self.tableau.as_mut().expect("a transition system is being encoded")
    }

    /// The state is a window on the trace, as wide as primes reach.
    fn link_relations(&mut self) -> Result<(), Halt> {
        let lookahead = self.problem.lookahead;
        for (id, range, is_var) in self.problem.unknowns() {
            let arity = self.terms[range].arity;
            for state in 0..if is_var { lookahead } else { 1 } {
                let (now, next) =
                    (self.state_of(id, state, arity)?, self.state_of(id, state + u32::from(is_var), arity)?);
                self.link(&now, &next);
            }
        }
        Ok(())
    }

    /// Each input of `now` takes the value of its counterpart in `next`, if it has one.
    fn link(&mut self, now: &Matrix, next: &Matrix) {
        let later: FxHashMap<_, _> = next.rows().map(|(row, guard)| (outline(row), (row, guard))).collect();
        for (row, guard) in now.rows() {
            let Some(&(next_row, next_guard)) = later.get(&outline(row)) else { continue };
            self.tableau().memories.insert(guard, next_guard);
            for (&atom, &next_atom) in row.iter().zip(next_row).filter(|(atom, _)| atom.is_symbolic()) {
                let [word, next_word] = [atom, next_atom].map(|atom| self.algebra.numbers.word(atom).clone());
                self.tableau().memories.extend((0..word.width()).map(|bit| (word.bit(bit), next_word.bit(bit))));
            }
        }
    }

    /// Asserts a demand on the first step, or on every step. Its condition must never change.
    fn stipulate(&mut self, demand: Demand, always: bool) -> Result<(), Halt> {
        let (terms, place) = (self.terms, Place::default());
        let (Demand { term, positive, condition, .. }, node) = (demand, &terms[demand.term]);
        let applies = if always || self.never_changes(term) { Lit::TRUE } else { self.tableau().first };
        match (node.op, node.operands.as_slice(), positive) {
            (Op::Not, &[term], _) => self.stipulate(Demand { term, positive: !positive, ..demand }, always),
            (Op::And, parts, true) => {
                parts.iter().try_for_each(|&term| self.stipulate(Demand { term, ..demand }, always))
            }
            (Op::Until, &[Term::TRUE, bad], false) => self.stipulate(Demand { term: bad, ..demand }, true),
            (Op::Exists(binder), &[range, body], false) if binder.is_atom && self.never_changes(range) => {
                let range = self.relation(range, place)?;
                self.for_each_binding(binder.level, &range, |this, _, guard| {
                    let condition = this.gates().and(condition, guard);
                    this.stipulate(Demand { term: body, condition, ..demand }, always).map(|()| true)
                })
            }
            (Op::Witness { binder, standing: Standing::Required }, &[_, body], true) => {
                let (value, is_chosen) = self.witness(term, place)?;
                self.gates().assert_implies(condition, is_chosen);
                self.with_binding(binder.level, value, |this| this.stipulate(Demand { term: body, ..demand }, always))
            }
            _ if always && !self.has_rigid_bindings(term) => Err(too_fleeting()),
            _ => {
                // What holds in each state is asserted across the window, which keeps dead ends out of it.
                let reach = node.timing.lookahead.filter(|_| always && node.timing.is_local());
                for index in 0..=reach.map_or(0, |reach| self.problem.lookahead.saturating_sub(reach)) {
                    let holds = self.formula(term, Place::at(index))?.signed(positive);
                    let law = self.gates().any([!applies, !condition, holds]);
                    self.gates().assert(law);
                }
                Ok(())
            }
        }
    }

    fn never_changes(&mut self, term: Term) -> bool {
        self.terms[term].timing.is_static() && self.has_rigid_bindings(term)
    }

    fn has_rigid_bindings(&mut self, term: Term) -> bool {
        self.key(term, Place::default()).values.iter().all(|value| match value {
            Value::Atom(atom) => !Atom::is_symbolic(*atom),
            Value::Relation(_) => self.tableau().rigid.contains(value),
        })
    }

    /// A temporal operator, in terms of the present step and of a bit that links it to its neighbour.
    pub(super) fn unfolded(&mut self, term: Term) -> Result<Lit, Halt> {
        if !self.has_rigid_bindings(term) {
            return Err(too_fleeting());
        }
        let (node, link) = (&self.terms[term], self.gates().input());
        let operands = node.operands.iter().map(|&operand| self.formula(operand, Place::default()));
        let (value, due, goal) = match operands.collect::<Result<Vec<Lit>, Halt>>()?[..] {
            [hold, goal] => {
                let goes_on = self.gates().and(hold, link);
                let value = self.gates().or(goal, goes_on);
                (value, value, Some(goal))
            }
            ref only => (link, only[0], None),
        };
        if matches!(node.op, Op::Until | Op::After) {
            self.tableau().promises.insert(link, Promise { due, goal });
        } else {
            let first = self.tableau().first;
            self.gates().assert_implies(first, !link);
            self.tableau().memories.insert(link, due);
        }
        Ok(value)
    }
}

fn too_fleeting() -> Halt {
    Halt::limit("a temporal operator depends on an integer or a relation that is chosen along the way".into())
}
