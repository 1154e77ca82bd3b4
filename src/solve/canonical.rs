//! Takes relations, and gives a form that is the same exactly when they differ only in the names of objects.
//!
//! This is individualisation and refinement, as in McKay's nauty. Objects are coloured by the tuples that
//! they occur in. Where some still share a colour, each of them in turn gets one of its own, until all
//! differ and the colours can serve as names. No step looks at the old names, so the least of the
//! results is the same for every renaming. Each result is itself a renaming, so equal forms never lie.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::budget::{Budget, Stop};
use crate::instance::{Atom, Relation, Tuple};

/// With more objects than this to rename, none is renamed.
pub const MAX_RENAMED_OBJECTS: usize = 64;

/// Tuples in order, each with the number of its relation.
type Tuples = Vec<(usize, Tuple)>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CanonicalForm {
    tuples: Tuples,
    is_exact: bool,
}

impl CanonicalForm {
    /// Integers keep their names, and so do the objects that `may_rename` refuses. The others may all
    /// be swapped, so what tells them apart, such as their signatures, must be among the relations.
    pub fn of<'a>(
        relations: impl IntoIterator<Item = &'a Relation>,
        may_rename: impl Fn(u32) -> bool,
        budget: &Budget,
    ) -> Result<CanonicalForm, Stop> {
        let mut tuples = Tuples::new();
        let mut numbers = BTreeMap::new();
        for (index, relation) in relations.into_iter().enumerate() {
            budget.watch()?;
            for tuple in relation {
                tuples.push((index, tuple.clone()));
                for &atom in tuple {
                    if matches!(atom, Atom::Object(object) if may_rename(object)) {
                        let next = numbers.len();
                        numbers.entry(atom).or_insert(next);
                    }
                }
            }
        }
        if numbers.len() > MAX_RENAMED_OBJECTS {
            return Ok(CanonicalForm { tuples, is_exact: false });
        }

        let uniform = vec![0; numbers.len()];
        let structure = Structure { tuples, numbers };
        let mut tree = Tree { structure, budget, path: Vec::new(), leaves: Vec::new(), automorphisms: Vec::new() };
        tree.visit(uniform)?;
        let least = tree.leaves.into_iter().map(|leaf| leaf.tuples).min().expect("a tree has a leaf");
        Ok(CanonicalForm { tuples: least, is_exact: true })
    }

    /// Whether every renaming has this form too. If not, only the very same relations are sure to.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }
}

/// By the number of each object, how many objects have a lesser colour. So a colour that several share
/// is followed by unused ones, and splitting it changes no other.
type Colouring = Vec<usize>;

/// By the number of each object, that of its image.
type Permutation = Vec<usize>;

struct Structure {
    tuples: Tuples,
    /// The objects that may be renamed, numbered from 0.
    numbers: BTreeMap<Atom, usize>,
}

impl Structure {
    /// The tuples in their own order, with colours for objects. Colours count down from the greatest
    /// index, far from any object that keeps its name.
    fn painted(&self, colours: &Colouring) -> Tuples {
        let paint = |atom: &Atom| match self.numbers.get(atom) {
            Some(&object) => Atom::Object(u32::MAX - colours[object] as u32),
            None => *atom,
        };
        self.tuples.iter().map(|(relation, tuple)| (*relation, tuple.iter().map(paint).collect())).collect()
    }

    /// Splits colours until objects of one colour occur in the same columns of like tuples, equally often.
    fn refine(&self, mut colours: Colouring, budget: &Budget) -> Result<Colouring, Stop> {
        loop {
            budget.watch()?;
            let kinds = ranks(&self.painted(&colours));
            let mut roles: Vec<_> = colours.iter().map(|&colour| (colour, Vec::new())).collect();
            for ((_, tuple), kind) in self.tuples.iter().zip(kinds) {
                for (column, atom) in tuple.iter().enumerate() {
                    if let Some(&object) = self.numbers.get(atom) {
                        roles[object].1.push((kind, column));
                    }
                }
            }
            for (_, occurrences) in &mut roles {
                occurrences.sort_unstable();
            }
            let finer = ranks(&roles);
            if finer == colours {
                return Ok(colours);
            }
            colours = finer;
        }
    }
}

/// For each item, how many are less.
fn ranks<T: Ord>(items: &[T]) -> Vec<usize> {
    let sorted: Vec<&T> = items.iter().sorted_unstable().collect();
    items.iter().map(|item| sorted.partition_point(|&other| other < item)).collect()
}

/// A colouring in which all objects differ.
struct Leaf {
    path: Vec<usize>,
    colours: Colouring,
    tuples: Tuples,
}

/// The search through all ways to break ties.
struct Tree<'a> {
    structure: Structure,
    budget: &'a Budget,
    /// The objects that have been given a colour of their own, in order.
    path: Vec<usize>,
    /// One for each different result so far.
    leaves: Vec<Leaf>,
    /// Renamings that are known to leave the relations as they are.
    automorphisms: Vec<Permutation>,
}

impl Tree<'_> {
    /// Visits the leaves below a colouring. Gives the length of the path at which the search goes on,
    /// which is less than the present one if the rest of a branch can give nothing new.
    fn visit(&mut self, colours: Colouring) -> Result<usize, Stop> {
        let colours = self.structure.refine(colours, self.budget)?;
        let Some(&shared) = colours.iter().duplicates().min() else { return Ok(self.visit_leaf(colours)) };
        let tied: Vec<usize> = colours.iter().positions(|&colour| colour == shared).collect();
        let depth = self.path.len();
        let mut tried = Vec::new();
        for &chosen in &tied {
            if self.orbit(chosen).iter().any(|object| tried.contains(object)) {
                continue;
            }
            tried.push(chosen);
            let mut split = colours.clone();
            for &other in tied.iter().filter(|&&other| other != chosen) {
                split[other] = shared + 1;
            }
            self.path.push(chosen);
            let resume_at = self.visit(split)?;
            self.path.pop();
            if resume_at < depth {
                return Ok(resume_at);
            }
        }
        Ok(depth)
    }

    fn visit_leaf(&mut self, colours: Colouring) -> usize {
        let mut tuples = self.structure.painted(&colours);
        tuples.sort_unstable();
        let Some(twin) = self.leaves.iter().find(|leaf| leaf.tuples == tuples) else {
            self.leaves.push(Leaf { path: self.path.clone(), colours, tuples });
            return self.path.len();
        };
        // Two namings with one result differ by an automorphism. It maps this branch onto the twin's,
        // from where their paths part, and that branch has been searched to its end.
        let mut by_colour = vec![0; colours.len()];
        for (object, &colour) in twin.colours.iter().enumerate() {
            by_colour[colour] = object;
        }
        self.automorphisms.push(colours.iter().map(|&colour| by_colour[colour]).collect());
        self.path.iter().zip(&twin.path).take_while(|(own, other)| own == other).count()
    }

    /// The objects that known automorphisms turn this one into while they keep the path. Choosing any
    /// of them next gives the same results.
    fn orbit(&self, object: usize) -> Vec<usize> {
        let keeps_path = |images: &&Permutation| self.path.iter().all(|&chosen| images[chosen] == chosen);
        let usable: Vec<&Permutation> = self.automorphisms.iter().filter(keeps_path).collect();
        let mut orbit = vec![object];
        let mut pending = vec![object];
        while let Some(member) = pending.pop() {
            for images in &usable {
                if !orbit.contains(&images[member]) {
                    orbit.push(images[member]);
                    pending.push(images[member]);
                }
            }
        }
        orbit
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn form(arcs: impl IntoIterator<Item = [u32; 2]>) -> CanonicalForm {
        let relation: Relation = arcs.into_iter().map(|arc| arc.into_iter().map(Atom::Object).collect()).collect();
        CanonicalForm::of([&relation], |_| true, &Budget::default()).unwrap()
    }

    /// Undirected cycles of these lengths, with the nodes named at random. Every node looks like every other.
    fn cycles(lengths: &[usize], seed: u64) -> CanonicalForm {
        let mut names: Vec<u32> = (0..lengths.iter().sum::<usize>() as u32).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut names);
        let mut arcs = Vec::new();
        for &length in lengths {
            let nodes = names.split_off(names.len() - length);
            for (index, &node) in nodes.iter().enumerate() {
                let next = nodes[(index + 1) % length];
                arcs.extend([[node, next], [next, node]]);
            }
        }
        form(arcs)
    }

    #[test]
    fn there_are_218_digraphs_on_four_nodes() {
        let arcs = (0..4).cartesian_product(0..4).filter(|(from, to)| from != to).map(<[u32; 2]>::from);
        assert_eq!(arcs.powerset().map(form).collect::<BTreeSet<_>>().len(), 218);
    }

    #[test]
    fn graphs_that_colours_alone_cannot_tell_apart() {
        let shapes: [&[usize]; 6] = [&[12], &[6, 6], &[3, 3, 6], &[3, 4, 5], &[4, 4, 4], &[3, 3, 3, 3]];
        assert!(shapes.iter().map(|shape| cycles(shape, 0)).all_unique());
        for (shape, seed) in shapes.into_iter().cartesian_product(1..8) {
            assert_eq!(cycles(shape, seed), cycles(shape, 0), "{shape:?}, seed {seed}");
        }
    }

    #[test]
    fn it_is_exact_up_to_the_limit_however_many_symmetries_there_are() {
        let squares = [4; MAX_RENAMED_OBJECTS / 4];
        assert!(cycles(&squares, 1).is_exact());
        assert!(!cycles(&[MAX_RENAMED_OBJECTS + 1], 1).is_exact());
    }

    #[test]
    fn integers_and_fixed_objects_keep_their_names() {
        let with = |atom: Atom| {
            let relation = Relation::from([Tuple::from_slice(&[Atom::Object(9), atom])]);
            CanonicalForm::of([&relation], |object| object >= 2, &Budget::default()).unwrap()
        };
        assert_ne!(with(Atom::Int(2)), with(Atom::Int(3)));
        assert_ne!(with(Atom::Object(0)), with(Atom::Object(1)));
        assert_eq!(with(Atom::Object(2)), with(Atom::Object(3)));
    }
}
