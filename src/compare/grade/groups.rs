//! Takes the graded submissions of a class, and groups the wrong answers to an exercise by meaning.
//!
//! The groups are the leaves of a decision tree, whose inner nodes are instances. An answer is evaluated on the
//! instances along its path, and the solver compares it only with the group that it arrives at. If the two differ,
//! the instance that shows it becomes a new node. So an answer costs about one comparison, however many groups there are.

use std::cmp::Reverse;

use super::meaning::{Answer, Probe, Reading, difference};
use super::{Exercise, Graded};
use crate::answer::Request;
use crate::compare::Finding;

/// Wrong answers that the solver has shown to mean the same.
pub struct Group {
    /// The numbers of their submissions, in order.
    pub members: Vec<usize>,
    /// The shortest of them, as Alloy.
    pub text: String,
    /// The submission that wrote it.
    pub author: usize,
    /// False if a limit left open whether it means the same as another group.
    pub is_distinct: bool,
}

enum Node {
    /// Groups that no known instance tells apart: more than one only after a limit.
    Leaf(Vec<Group>),
    /// Each branch has the number of its node.
    Split { probe: Box<Probe>, branches: Vec<(Option<Reading>, usize)> },
}

struct Tree<'a> {
    exercise: &'a Exercise,
    request: &'a Request,
    /// By submission: its answer, if that is wrong.
    answers: Vec<Option<Answer<'a>>>,
    /// The root is the first.
    nodes: Vec<Node>,
}

impl Group {
    /// Those of the exercise with this index, the largest first. The request's time limit is for each comparison.
    pub fn all(class: &[Graded], exercise: &Exercise, index: usize, request: &Request) -> Vec<Group> {
        let mut answers = Vec::new();
        for graded in class {
            let mark = &graded.marks[index];
            let wrong = mark.answer.filter(|_| mark.grade.is_wrong());
            answers.push(wrong.map(|func| Answer { model: &graded.model, func }));
        }
        let mut tree = Tree { exercise, request, answers, nodes: vec![Node::Leaf(Vec::new())] };
        for member in 0..class.len() {
            tree.add(member);
        }

        let mut groups = Vec::new();
        for node in tree.nodes {
            if let Node::Leaf(leaf) = node {
                groups.extend(leaf);
            }
        }
        groups.sort_by_key(|group| (Reverse(group.members.len()), group.members[0]));
        groups
    }

    fn absorb(&mut self, other: Group) {
        self.members.extend(other.members);
        if other.text.len() < self.text.len() {
            self.text = other.text;
            self.author = other.author;
        }
    }
}

impl<'a> Tree<'a> {
    fn add(&mut self, member: usize) {
        let Some(answer) = self.answers[member] else { return };
        let text = answer.model.print(answer.model[answer.func].body.bare());
        let mut newcomer = Group { members: vec![member], text, author: member, is_distinct: true };
        let (leaf, mut groups) = self.take_leaf(answer);
        let mut separating = None;
        for group in &mut groups {
            match difference([self.example(group), answer], self.exercise, self.request) {
                Finding::Nothing => {
                    group.absorb(newcomer);
                    self.nodes[leaf] = Node::Leaf(groups);
                    return;
                }
                Finding::Found(probe) => separating = Some(probe),
                Finding::Unknown(_) => newcomer.is_distinct = false,
            }
        }
        groups.push(newcomer);
        let Some(probe) = separating else {
            self.nodes[leaf] = Node::Leaf(groups);
            return;
        };
        self.nodes[leaf] = Node::Split { probe, branches: Vec::new() };
        for group in groups {
            let (branch, mut others) = self.take_leaf(self.example(&group));
            others.push(group);
            self.nodes[branch] = Node::Leaf(others);
        }
    }

    fn example(&self, group: &Group) -> Answer<'a> {
        self.answers[group.author].expect("only wrong answers are grouped")
    }

    /// The leaf at which an answer arrives, which may be a new one, and the groups that were in it.
    fn take_leaf(&mut self, answer: Answer) -> (usize, Vec<Group>) {
        let mut at = 0;
        loop {
            let fresh = self.nodes.len();
            let (probe, branches) = match &mut self.nodes[at] {
                Node::Leaf(groups) => return (at, std::mem::take(groups)),
                Node::Split { probe, branches } => (probe, branches),
            };
            let reading = probe.read(answer, self.exercise, self.request);
            match branches.iter().find(|(known, _)| *known == reading) {
                Some(&(_, next)) => at = next,
                None => {
                    branches.push((reading, fresh));
                    self.nodes.push(Node::Leaf(Vec::new()));
                    at = fresh;
                }
            }
        }
    }
}
