//! Puts starts into words, and tells which are the same but for the names of their atoms.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::Start;
use super::states::{Part, States};
use crate::instance::{Atom, Relation, Tuple};
use crate::model::Multiplicity;
use crate::problem::Problem;

/// How many simple tests are combined in pairs.
const MAX_TESTS: usize = 200;
const MAX_DIVISOR: i64 = 5;

/// Starts, each with whether it is excluded.
type Tried = [(Start, bool)];
/// A formula, and whether each start meets it.
type Test = (String, Vec<bool>);

/// Orders starts, the plainest first.
pub fn size(start: &Start) -> (usize, u64) {
    let magnitude = |atom: &Atom| if let Atom::Int(value) = atom { value.unsigned_abs() } else { 0 };
    (start.iter().map(Relation::len).sum(), start.iter().flatten().flatten().map(magnitude).sum())
}

pub struct Describer<'a> {
    pub states: &'a States<'a>,
    pub problem: &'a Problem,
}

/// The one integer of a relation, or of a field of a singleton.
fn number(value: &Relation) -> Option<i64> {
    match value.iter().exactly_one().ok()?.last()? {
        Atom::Int(number) => Some(*number),
        Atom::Object(_) => None,
    }
}

impl Describer<'_> {
    fn name(&self, part: usize) -> &str {
        match self.states.parts[part] {
            Part::Sig(sig) => &self.states.model[sig].name,
            Part::Field(field) => &self.states.model[field].name,
        }
    }

    fn class(&self, atom: Atom) -> Option<usize> {
        let Atom::Object(index) = atom else { return None };
        self.problem.classes.iter().position(|class| class.contains(&index))
    }

    /// The name of the singleton signature that holds the atom.
    fn singleton(&self, atom: Atom) -> Option<&str> {
        let Atom::Object(index) = atom else { return None };
        let sig = &self.states.model[self.problem.objects[index as usize].home];
        (sig.multiplicity == Multiplicity::One && !sig.is_var).then_some(&sig.name)
    }

    fn atom(&self, atom: Atom) -> String {
        let (objects, index) = match (atom, self.singleton(atom)) {
            (_, Some(name)) => return name.to_owned(),
            (Atom::Int(value), _) => return value.to_string(),
            (Atom::Object(index), _) => (&self.problem.objects, index as usize),
        };
        let (home, string) = (objects[index].home, objects[index].string.as_ref());
        let number = objects[..index].iter().filter(|other| other.home == home).count();
        string.map_or_else(|| format!("{}${number}", self.states.model[home].name), |text| format!("{text:?}"))
    }

    /// A field of a singleton goes without its owner.
    fn tuple(&self, part: usize, tuple: &Tuple) -> String {
        let skipped = usize::from(self.owner(part, tuple).is_some());
        tuple[skipped..].iter().map(|&atom| self.atom(atom)).join("->")
    }

    fn owner(&self, part: usize, tuple: &Tuple) -> Option<&str> {
        let (model, Part::Field(field)) = (self.states.model, self.states.parts[part]) else { return None };
        let owner = &model[model[field].owner];
        self.singleton(tuple[0]).filter(|name| tuple.len() > 1 && owner.name == *name)
    }

    fn value(&self, part: usize, value: &Relation) -> String {
        match value.iter().map(|tuple| self.tuple(part, tuple)).collect_vec().as_slice() {
            [only] if !only.contains("->") => only.clone(),
            tuples => format!("{{{}}}", tuples.join(", ")),
        }
    }

    /// The parts in which the starts differ; all, if they do not.
    fn varying(&self, tried: &Tried) -> Vec<usize> {
        let varies = |&part: &usize| tried.len() == 1 || !tried.iter().map(|(start, _)| &start[part]).all_equal();
        (0..self.states.parts.len()).filter(varies).collect()
    }

    pub fn spell(&self, start: &Start, tried: &Tried) -> String {
        let equation = |part: usize| format!("{} = {}", self.name(part), self.value(part, &start[part]));
        self.varying(tried).into_iter().map(equation).join(", ")
    }

    /// A comparison, or two, that holds of just the excluded starts.
    pub fn describe(&self, tried: &Tried) -> Option<String> {
        let tests = self.tests(tried).into_iter().unique_by(|(_, truths)| truths.clone()).take(MAX_TESTS).collect_vec();
        let fits = |holds: &dyn Fn(usize) -> bool| tried.iter().enumerate().all(|(at, start)| holds(at) == start.1);
        let single = tests.iter().find(|(_, truths)| fits(&|at| truths[at])).map(|(text, _)| text.clone());
        let pair = |[(a, first), (b, second)]: [&Test; 2]| {
            let both = fits(&|at| first[at] && second[at]).then(|| format!("{a} and {b}"));
            both.or_else(|| fits(&|at| first[at] || second[at]).then(|| format!("{a} or {b}")))
        };
        single.or_else(|| tests.iter().array_combinations().find_map(pair))
    }

    /// Comparisons of the parts with each other, with the values that the starts give them, and of their remainders.
    fn tests(&self, tried: &Tried) -> Vec<Test> {
        let (parts, mut tests) = (self.varying(tried), Vec::new());
        let values = |part: usize| tried.iter().map(move |(start, _)| &start[part]);
        let is_number = |part| values(part).all(|it| number(it).is_some() && !self.value(part, it).contains("->"));
        let mut add = |texts: [String; 2], holds: &dyn Fn(&Start) -> bool| {
            for (text, sign) in texts.into_iter().zip([true, false]) {
                tests.push((text, tried.iter().map(|(start, _)| holds(start) == sign).collect()));
            }
        };
        let signs =
            |left: &str, symbols: [&str; 2], right: &str| symbols.map(|symbol| format!("{left} {symbol} {right}"));
        for [a, b] in parts.iter().copied().array_combinations() {
            let (left, right) = (self.name(a), self.name(b));
            if tried.iter().any(|(start, _)| start[a] == start[b] && !start[a].is_empty()) {
                add(signs(left, ["=", "!="], right), &|start| start[a] == start[b]);
            }
            if is_number(a) && is_number(b) {
                add(signs(left, ["<", ">="], right), &|start| number(&start[a]) < number(&start[b]));
                add(signs(left, [">", "<="], right), &|start| number(&start[a]) > number(&start[b]));
            }
        }
        for &part in &parts {
            let name = self.name(part);
            add([format!("no {name}"), format!("some {name}")], &|start| start[part].is_empty());
            if values(part).any(|value| value.len() > 1) {
                add([format!("lone {name}"), format!("#{name} > 1")], &|start| start[part].len() <= 1);
                add([format!("one {name}"), format!("#{name} != 1")], &|start| start[part].len() == 1);
            }
            let is_fixed = |value: &&Relation| value.iter().flatten().all(|&atom| self.class(atom).is_none());
            let of =
                |excluded: bool| tried.iter().filter(move |start| start.1 == excluded).map(|(start, _)| &start[part]);
            let ends = |excluded| of(excluded).filter(is_fixed).minmax().into_option().map(<[_; 2]>::from);
            for value in [true, false].into_iter().filter_map(ends).flatten() {
                let text = self.value(part, value);
                add(signs(name, ["=", "!="], &text), &|start| start[part] == *value);
                if is_number(part) {
                    add(signs(name, [">=", "<"], &text), &|start| number(&start[part]) >= number(value));
                    add(signs(name, ["<=", ">"], &text), &|start| number(&start[part]) <= number(value));
                }
            }
        }
        for (&part, divisor) in parts.iter().filter(|&&part| is_number(part)).cartesian_product(2..=MAX_DIVISOR) {
            for rest in 0..divisor {
                let texts = signs(&format!("rem[{}, {divisor}]", self.name(part)), ["=", "!="], &rest.to_string());
                add(texts, &|start| number(&start[part]).is_some_and(|number| number % divisor == rest));
            }
        }
        tests
    }

    /// The same for starts that a renaming of interchangeable atoms turns into each other. Each such
    /// atom is singled out in turn, and the others are coloured by the tuples that they occur in.
    pub fn fingerprint(&self, start: &Start) -> (Start, Vec<Vec<u64>>) {
        let tuples = || start.iter().enumerate().flat_map(|(part, value)| value.iter().map(move |tuple| (part, tuple)));
        let loose: BTreeMap<Atom, usize> =
            tuples().flat_map(|(_, tuple)| tuple).filter_map(|&atom| Some((atom, self.class(atom)?))).collect();
        let colouring = |chosen: &Atom| {
            let first = |(atom, class): (&Atom, &usize)| (*atom, FxBuildHasher.hash_one((class, atom == chosen)));
            let mut colours: BTreeMap<Atom, u64> = loose.iter().map(first).collect();
            for _ in 0..loose.len() {
                let mut roles: BTreeMap<Atom, Vec<_>> = BTreeMap::new();
                for (part, tuple) in tuples() {
                    let painted = tuple.iter().map(|atom| colours.get(atom).ok_or(atom)).collect_vec();
                    let colour = FxBuildHasher.hash_one((part, painted));
                    tuple.iter().enumerate().for_each(|(at, &atom)| roles.entry(atom).or_default().push((at, colour)));
                }
                for (atom, colour) in &mut colours {
                    *colour = FxBuildHasher.hash_one((*colour, roles[atom].iter().sorted().collect_vec()));
                }
            }
            colours.into_values().sorted().collect_vec()
        };
        let is_fixed = |tuple: &&Tuple| !tuple.iter().any(|atom| loose.contains_key(atom));
        let fixed = start.iter().map(|value| value.iter().filter(is_fixed).cloned().collect()).collect();
        (fixed, loose.keys().map(colouring).sorted().collect())
    }
}
