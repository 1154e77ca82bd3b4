//! Finds a short formula that holds of just the excluded starts, among those that were tried.
//!
//! It lists simple tests, the plainest first, and takes the first test or pair of tests that fits.

use itertools::Itertools;

use super::spell::Speller;
use super::{Start, Tried};
use crate::instance::{Atom, Relation};

/// How many simple tests are combined in pairs.
const MAX_TESTS: usize = 200;
const MAX_DIVISOR: i64 = 5;

struct Test {
    text: String,
    /// Whether each start meets it.
    truths: Vec<bool>,
}

/// Without `is_excluded`, it holds of just the others.
pub fn those(speller: &Speller, tried: &[&Tried], is_excluded: bool) -> Option<String> {
    let mut tests = Tests { speller, tried, found: Vec::new() };
    for [a, b] in speller.varying.iter().copied().array_combinations() {
        tests.compare_parts(a, b);
    }
    for &part in &speller.varying {
        tests.count_tuples(part);
        tests.compare_with_constants(part);
    }
    for &part in &speller.varying {
        tests.take_remainders(part);
    }
    let tests = tests.found.into_iter().unique_by(|test| test.truths.clone()).take(MAX_TESTS).collect_vec();

    let fits = |holds: &dyn Fn(usize) -> bool| {
        tried.iter().enumerate().all(|(at, it)| holds(at) == (it.is_excluded == is_excluded))
    };
    if let Some(single) = tests.iter().find(|test| fits(&|at| test.truths[at])) {
        return Some(single.text.clone());
    }
    for [a, b] in tests.iter().array_combinations() {
        if fits(&|at| a.truths[at] && b.truths[at]) {
            return Some(format!("{} and {}", a.text, b.text));
        }
        if fits(&|at| a.truths[at] || b.truths[at]) {
            let either = format!("{} or {}", a.text, b.text);
            // What holds of the others is offered as a conjunct.
            return Some(if is_excluded { either } else { format!("({either})") });
        }
    }
    None
}

struct Tests<'a> {
    speller: &'a Speller<'a>,
    tried: &'a [&'a Tried],
    found: Vec<Test>,
}

impl<'a> Tests<'a> {
    /// Adds a test, and then its negation.
    fn add(&mut self, [text, negation]: [String; 2], holds: impl Fn(&Start) -> bool) {
        let truths = self.tried.iter().map(|it| holds(&it.start)).collect_vec();
        let falsehoods = truths.iter().map(|truth| !truth).collect();
        self.found.push(Test { text, truths });
        self.found.push(Test { text: negation, truths: falsehoods });
    }

    fn values(&self, part: usize) -> impl Iterator<Item = &'a Relation> + use<'a> {
        self.tried.iter().map(move |it| &it.start[part])
    }

    fn is_number(&self, part: usize) -> bool {
        self.values(part).all(|value| matches!(self.speller.only_atom(part, value), Some(Atom::Int(_))))
    }

    fn compare_parts(&mut self, a: usize, b: usize) {
        let texts = |signs| comparisons(&self.speller.name(a), signs, &self.speller.name(b));
        let [equal, less, greater] = [["=", "!="], ["<", ">="], [">", "<="]].map(texts);
        if self.tried.iter().any(|it| it.start[a] == it.start[b] && !it.start[a].is_empty()) {
            self.add(equal, |start| start[a] == start[b]);
        }
        if self.is_number(a) && self.is_number(b) {
            self.add(less, |start| number(&start[a]) < number(&start[b]));
            self.add(greater, |start| number(&start[a]) > number(&start[b]));
        }
    }

    fn count_tuples(&mut self, part: usize) {
        let name = self.speller.name(part);
        self.add([format!("no {name}"), format!("some {name}")], |start| start[part].is_empty());
        if self.values(part).any(|value| value.len() > 1) {
            self.add([format!("lone {name}"), format!("#{name} > 1")], |start| start[part].len() <= 1);
            self.add([format!("one {name}"), format!("#{name} != 1")], |start| start[part].len() == 1);
        }
    }

    /// The constants are the least and the greatest value among the excluded starts, and then among the others.
    fn compare_with_constants(&mut self, part: usize) {
        let speller = self.speller;
        let name = speller.name(part);
        for is_excluded in [true, false] {
            let side = self.tried.iter().filter(|it| it.is_excluded == is_excluded).map(|it| &it.start[part]);
            let Some((least, greatest)) = side.filter(|value| speller.is_constant(value)).minmax().into_option() else {
                continue;
            };
            for constant in [least, greatest] {
                let text = speller.value(part, constant);
                self.add(comparisons(&name, ["=", "!="], &text), |start| start[part] == *constant);
                if self.is_number(part) {
                    self.add(comparisons(&name, [">=", "<"], &text), |start| number(&start[part]) >= number(constant));
                    self.add(comparisons(&name, ["<=", ">"], &text), |start| number(&start[part]) <= number(constant));
                }
            }
        }
    }

    fn take_remainders(&mut self, part: usize) {
        if !self.is_number(part) {
            return;
        }
        for divisor in 2..=MAX_DIVISOR {
            let remainder = format!("rem[{}, {divisor}]", self.speller.name(part));
            for rest in 0..divisor {
                let texts = comparisons(&remainder, ["=", "!="], &rest.to_string());
                self.add(texts, |start| number(&start[part]).is_some_and(|number| number % divisor == rest));
            }
        }
    }
}

fn comparisons(left: &str, signs: [&str; 2], right: &str) -> [String; 2] {
    signs.map(|sign| format!("{left} {sign} {right}"))
}

/// The one integer of a relation, or of a field of a `one sig`.
fn number(value: &Relation) -> Option<i64> {
    match value.iter().exactly_one().ok()?.last()? {
        Atom::Int(number) => Some(*number),
        Atom::Object(_) => None,
    }
}
