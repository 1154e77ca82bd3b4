//! Random integer formulas, each with its Alloy text and a plain evaluator that shares nothing with the verifier.

use fastrand::Rng;

#[derive(Clone, Debug)]
pub enum Term {
    /// An index into the names in scope.
    Name(usize),
    Constant(i64),
    Apply(&'static str, Box<[Term; 2]>),
    If(Box<Formula>, Box<[Term; 2]>),
    /// The number of values that meet the formula.
    Count(Box<Binder>),
}

#[derive(Clone, Debug)]
pub enum Formula {
    Compare(&'static str, [Term; 2]),
    Not(Box<Formula>),
    Join(&'static str, Vec<Formula>),
    Some(Box<Binder>),
}

/// A new name that ranges from one term to another.
#[derive(Clone, Debug)]
pub struct Binder {
    ends: [Term; 2],
    body: Formula,
}

pub fn apply(function: &'static str, a: Term, b: Term) -> Term {
    Term::Apply(function, Box::new([a, b]))
}

pub fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

impl Term {
    pub fn random(rng: &mut Rng, names: usize, depth: u32) -> Term {
        let below = |rng: &mut Rng| Term::random(rng, names, depth - 1);
        match rng.u32(..if depth == 0 { 3 } else { 12 }) {
            0 => Term::Constant(rng.i64(-3..=5)),
            1 => Term::Name(names - 1),
            2 => Term::Name(rng.usize(..names)),
            3..=6 => apply(pick(rng, &["plus", "minus", "larger", "smaller"]), below(rng), below(rng)),
            7 => apply(pick(rng, &["mul", "div", "rem"]), below(rng), below(rng)),
            8 => apply(pick(rng, &["mul", "div", "rem"]), below(rng), Term::Constant(rng.i64(-2..=5))),
            9 => apply(pick(rng, &["<<", ">>"]), below(rng), Term::random(rng, names, 0).within(3)),
            10 => Term::If(Box::new(Formula::random(rng, names, depth - 1)), Box::new([below(rng), below(rng)])),
            _ => Term::Count(Box::new(Binder::random(rng, names, depth - 1))),
        }
    }

    fn within(self, radius: i64) -> Term {
        apply("rem", self, Term::Constant(radius + 1))
    }

    pub fn value(&self, values: &[i64]) -> i64 {
        match self {
            Term::Name(index) => values[*index],
            Term::Constant(value) => *value,
            Term::If(condition, branches) => branches[usize::from(!condition.holds(values))].value(values),
            Term::Count(binder) => binder.solutions(values).count() as i64,
            Term::Apply(function, operands) => {
                match (*function, operands[0].value(values), operands[1].value(values)) {
                    ("plus", a, b) => a + b,
                    ("minus", a, b) => a - b,
                    ("larger", a, b) => a.max(b),
                    ("smaller", a, b) => a.min(b),
                    ("mul", a, b) => a * b,
                    ("div", a, b) => a.checked_div(b).unwrap_or(-a.signum()),
                    ("rem", a, b) => a.checked_rem(b).unwrap_or(a),
                    (shift, a, b) if (shift == "<<") == (b >= 0) => a << b.abs(),
                    (_, a, b) => a >> b.abs(),
                }
            }
        }
    }

    pub fn text(&self, names: &[String]) -> String {
        match self {
            Term::Name(index) => names[*index].clone(),
            Term::Constant(value) => format!("({value})"),
            Term::If(condition, it) => {
                format!("({} implies {} else {})", condition.text(names), it[0].text(names), it[1].text(names))
            }
            Term::Count(binder) => format!("(#{{ {} }})", binder.text(names)),
            Term::Apply(shift @ ("<<" | ">>"), it) => format!("({} {shift} {})", it[0].text(names), it[1].text(names)),
            Term::Apply(function, it) => format!("{function}[{}, {}]", it[0].text(names), it[1].text(names)),
        }
    }
}

impl Binder {
    /// Some ranges are too wide to be expanded.
    fn random(rng: &mut Rng, names: usize, depth: u32) -> Binder {
        let spread = if names <= 2 && rng.u32(..3) == 0 { 200 } else { 2 };
        let ends = [-spread, spread].map(|by| apply("plus", Term::random(rng, names.min(2), 0), Term::Constant(by)));
        Binder { ends, body: Formula::random(rng, names + 1, depth) }
    }

    fn solutions(&self, values: &[i64]) -> impl Iterator<Item = i64> {
        let range = self.ends[0].value(values)..=self.ends[1].value(values);
        range.filter(move |&value| self.body.holds(&[values, &[value]].concat()))
    }

    fn text(&self, names: &[String]) -> String {
        let (name, [low, high]) = (format!("k{}", names.len()), self.ends.each_ref().map(|end| end.text(names)));
        let body = self.body.text(&[names, std::slice::from_ref(&name)].concat());
        format!("{name}: Int | {name} >= {low} and {name} <= {high} and {body}")
    }
}

impl Formula {
    pub fn random(rng: &mut Rng, names: usize, depth: u32) -> Formula {
        let below = |rng: &mut Rng| Formula::random(rng, names, depth - 1);
        match rng.u32(..if depth == 0 { 1 } else { 8 }) {
            0..=2 => {
                let operands = [depth.min(2), depth.min(1)].map(|depth| Term::random(rng, names, depth));
                Formula::Compare(pick(rng, &["=", "=", "!=", "<", "<="]), operands)
            }
            3 => Formula::Not(Box::new(below(rng))),
            4 => Formula::Some(Box::new(Binder::random(rng, names, depth - 1))),
            _ => Formula::Join(pick(rng, &["and", "or", "or", "iff"]), vec![below(rng), below(rng)]),
        }
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        match self {
            Formula::Compare(comparison, [a, b]) => match (*comparison, a.value(values), b.value(values)) {
                ("=", a, b) => a == b,
                ("!=", a, b) => a != b,
                ("<", a, b) => a < b,
                (_, a, b) => a <= b,
            },
            Formula::Not(inner) => !inner.holds(values),
            Formula::Some(binder) => binder.solutions(values).next().is_some(),
            Formula::Join("and", parts) => parts.iter().all(|part| part.holds(values)),
            Formula::Join("or", parts) => parts.iter().any(|part| part.holds(values)),
            Formula::Join(_, parts) => parts[0].holds(values) == parts[1].holds(values),
        }
    }

    pub fn text(&self, names: &[String]) -> String {
        match self {
            Formula::Compare(comparison, [a, b]) => format!("({} {comparison} {})", a.text(names), b.text(names)),
            Formula::Not(inner) => format!("(not {})", inner.text(names)),
            Formula::Some(binder) => format!("(some {})", binder.text(names)),
            Formula::Join(word, parts) => {
                let parts: Vec<String> = parts.iter().map(|part| part.text(names)).collect();
                format!("({})", parts.join(&format!(" {word} ")))
            }
        }
    }
}
