//! Transitive closures, and whether a relation has a cycle.
//!
//! Warshall's circuit computes a closure, but hides from the solver that the result is transitive, which is what
//! most arguments about orders rest on. So a static closure also states that, in a clause for each three atoms.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use super::algebra::{Algebra, check_tuples};
use super::matrix::{Atom, Matrix, Rows};
use super::{Encoder, Place};
use crate::circuit::Lit;
use crate::problem::{Halt, Term};

/// On fewer atoms the solver needs no help.
const MIN_ATOMS: usize = 6;
/// On more, the clauses of transitivity would slow it down more than they help.
const MAX_LEMMA_ATOMS: usize = 32;

/// A binary relation without symbolic atoms, by the starts and by the ends of its edges.
#[derive(Clone, Default)]
struct Graph {
    /// By its start and its end, whether an edge is there.
    edges: BTreeMap<Atom, BTreeMap<Atom, Lit>>,
    /// By its end, where an edge may start.
    starts: BTreeMap<Atom, BTreeSet<Atom>>,
    size: usize,
}

impl Graph {
    fn edge(&self, start: Atom, end: Atom) -> Lit {
        self.edges.get(&start).and_then(|ends| ends.get(&end)).copied().unwrap_or(Lit::FALSE)
    }

    fn edge_mut(&mut self, start: Atom, end: Atom) -> &mut Lit {
        match self.edges.entry(start).or_default().entry(end) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                self.starts.entry(end).or_default().insert(start);
                self.size += 1;
                new.insert(Lit::FALSE)
            }
        }
    }

    fn all(&self) -> impl Iterator<Item = (Atom, Atom, Lit)> {
        self.edges.iter().flat_map(|(&start, ends)| ends.iter().map(move |(&end, &edge)| (start, end, edge)))
    }

    /// The atoms that an edge may start at.
    fn atoms(&self) -> Vec<Atom> {
        self.edges.keys().copied().collect()
    }

    /// The edges from other atoms to this one.
    fn incoming(&self, end: Atom) -> Vec<(Atom, Lit)> {
        let starts = self.starts.get(&end).into_iter().flatten().filter(|&&start| start != end);
        starts.map(|&start| (start, self.edge(start, end))).collect()
    }

    /// The edges from this atom to others.
    fn outgoing(&self, start: Atom) -> Vec<(Atom, Lit)> {
        let ends = self.edges.get(&start).into_iter().flatten().filter(|&(&end, _)| end != start);
        ends.map(|(&end, &edge)| (end, edge)).collect()
    }

    /// How many paths of two edges may have the atom in the middle.
    fn traffic(&self, atom: Atom) -> usize {
        self.edges.get(&atom).map_or(0, BTreeMap::len) * self.starts.get(&atom).map_or(0, BTreeSet::len)
    }

    fn remove(&mut self, atom: Atom) {
        for end in self.edges.remove(&atom).unwrap_or_default().into_keys() {
            self.starts.entry(end).or_default().remove(&atom);
        }
        for start in self.starts.remove(&atom).unwrap_or_default() {
            self.edges.entry(start).or_default().remove(&atom);
        }
    }
}

impl Encoder<'_> {
    pub(super) fn closure(&mut self, relation: Term, place: Place) -> Result<Matrix, Halt> {
        let node = &self.terms[relation];
        let matrix = self.relation(relation, place)?;
        let graph = self.algebra.graph(&matrix)?;
        let is_open = graph.all().any(|(_, _, edge)| edge != Lit::TRUE);
        let needs_help = self.helps_with(&graph) && is_open && node.free == 0 && node.timing.is_static();
        let paths = if needs_help && self.problem.acyclic.contains(&relation) {
            self.algebra.strict_order(&graph, node.lone.has(1))?
        } else {
            let paths = self.algebra.warshall(graph)?;
            if needs_help && paths.edges.len() <= MAX_LEMMA_ATOMS {
                self.algebra.assert_transitive(&paths)?;
            }
            paths
        };
        let mut rows = Rows::new(2);
        for (start, end, path) in paths.all() {
            rows.push(&[start, end], self.circuit().resolve(path));
        }
        self.algebra.finish(rows)
    }

    /// The truth of `some iden & ^r`, if that is the formula and nothing else needs the closure.
    pub(super) fn cycle_without_closure(&mut self, formula: Term, place: Place) -> Result<Option<Lit>, Halt> {
        let terms = self.terms;
        let Some(closure) = terms.looping_closure(formula).filter(|&closure| !terms[closure].is_shared) else {
            return Ok(None);
        };
        let matrix = self.reused_relation(terms[closure].operands[0], place)?;
        let graph = self.algebra.graph(&matrix)?;
        if !self.helps_with(&graph) {
            return Ok(None);
        }
        self.algebra.has_cycle(graph).map(Some)
    }

    fn helps_with(&self, graph: &Graph) -> bool {
        let tuning = self.problem.tuning;
        tuning.closures && tuning.pays(graph.edges.len(), MIN_ATOMS)
    }
}

impl Algebra {
    fn graph(&mut self, relation: &Matrix) -> Result<Graph, Halt> {
        let mut graph = Graph::default();
        for (row, guard) in self.ground(relation)?.rows() {
            let guard = self.circuit.resolve(guard);
            if guard != Lit::FALSE {
                *graph.edge_mut(row[0], row[1]) = guard;
            }
        }
        Ok(graph)
    }

    /// Adds an edge for each path of two edges through the middle. A loop at the middle leads nowhere new.
    fn bypass(&mut self, graph: &mut Graph, middle: Atom) -> Result<(), Halt> {
        let second_legs = graph.outgoing(middle);
        for (start, first_leg) in graph.incoming(middle) {
            for &(end, second_leg) in &second_legs {
                let through_middle = self.circuit.and(first_leg, second_leg);
                let path = graph.edge_mut(start, end);
                *path = self.circuit.or(*path, through_middle);
            }
            check_tuples(graph.size)?;
            self.step(second_legs.len())?;
        }
        Ok(())
    }

    /// Warshall's algorithm: each atom in turn becomes a possible middle of a path. It takes at most
    /// n³ steps, and far fewer where the relation is sparse.
    fn warshall(&mut self, mut graph: Graph) -> Result<Graph, Halt> {
        for middle in graph.atoms() {
            self.bypass(&mut graph, middle)?;
        }
        Ok(graph)
    }

    /// Vertex elimination (Rankooh and Rintanen): an atom is bypassed and then removed, which keeps every cycle
    /// but its own loop. With the least busy atom first, it takes at most n³/3 steps, and about n on a chain or a tree.
    fn has_cycle(&mut self, mut graph: Graph) -> Result<Lit, Halt> {
        let mut loops = Vec::new();
        while let Some(atom) = graph.edges.keys().copied().min_by_key(|&atom| graph.traffic(atom)) {
            self.step(graph.edges.len())?;
            loops.push(graph.edge(atom, atom));
            self.bypass(&mut graph, atom)?;
            graph.remove(atom);
        }
        Ok(self.circuit.any(loops))
    }

    /// Where there is a path to some atom and one on from it, there is one all the way.
    fn assert_transitive(&mut self, paths: &Graph) -> Result<(), Halt> {
        for middle in paths.atoms() {
            let second_legs = paths.outgoing(middle);
            for (start, first_leg) in paths.incoming(middle) {
                for &(end, second_leg) in &second_legs {
                    let goes_on = self.circuit.any([!first_leg, !second_leg, paths.edge(start, end)]);
                    self.circuit.assert(goes_on);
                }
                self.step(second_legs.len())?;
            }
        }
        Ok(())
    }

    /// The closure of a relation that has no cycle in any instance, as inputs. They are asserted to be a strict
    /// order that holds the edges, in which each pair is an edge or an edge before another pair.
    ///
    /// The closure meets all that, so no instance is lost. Nothing else does: a transitive relation that holds the
    /// edges holds the closure, and the edges that support a pair form a path, since they cannot go round.
    fn strict_order(&mut self, graph: &Graph, is_function: bool) -> Result<Graph, Halt> {
        let mut paths = Graph::default();
        for start in graph.atoms() {
            let mut reached = vec![start];
            while let Some(middle) = reached.pop() {
                let ends = graph.outgoing(middle);
                self.step(ends.len())?;
                for (end, _) in ends {
                    if end != start && paths.edge(start, end) == Lit::FALSE {
                        *paths.edge_mut(start, end) = self.circuit.input();
                        reached.push(end);
                    }
                }
            }
        }
        // No atom has a path to itself, so this and transitivity also forbid loops and cycles.
        for (start, end, edge) in graph.all() {
            self.circuit.assert_implies(edge, paths.edge(start, end));
        }
        self.assert_transitive(&paths)?;

        for (start, end, path) in paths.all() {
            let edges = graph.outgoing(start);
            self.step(edges.len())?;
            let mut supports = vec![!path];
            for (next, edge) in edges {
                let goes_on = if next == end { Lit::TRUE } else { paths.edge(next, end) };
                if is_function {
                    // The path must take the one edge that there is, and that needs no gate for each case.
                    let follows_edge = self.circuit.any([!path, !edge, goes_on]);
                    self.circuit.assert(follows_edge);
                    supports.push(edge);
                } else {
                    supports.push(self.circuit.and(edge, goes_on));
                }
            }
            let is_supported = self.circuit.any(supports);
            self.circuit.assert(is_supported);
        }
        Ok(paths)
    }
}
