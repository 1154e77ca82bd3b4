//! Writes a rule and its strategy as plain Alloy, under names that the model does not use.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::plan::{Branch, Plan};
use super::rule::{Case, Literal, Rule, Test};
use super::term::{Digits, Term};
use super::words::{Words, words};
use crate::model::Model;
use crate::strategy::game::{Reading, ReadingKind};

/// A table is broken into lines of this many rows.
const ROWS_PER_LINE: usize = 10;

/// Alloy to append to a model, and the names of its predicates.
#[derive(Clone)]
pub struct Printed {
    pub rule: String,
    pub words: Words,
    pub losing: String,
    pub strategy_text: String,
    pub strategy: String,
}

struct Printer<'p> {
    model: &'p Model,
    readings: &'p [Reading],
    width: u32,
    /// The functions and predicates that the rule calls, by name.
    helpers: BTreeMap<String, String>,
}

/// The text looks at the lowest `width` binary digits of a number. Without a plan, the strategy is to reach the rule.
pub fn print(rule: &Rule, plan: Option<&Plan>, model: &Model, readings: &[Reading], width: u32) -> Printed {
    let mut printer = Printer { model, readings, width, helpers: BTreeMap::new() };
    let body = printer.rule(rule);
    let words = words(rule, readings);
    let losing = printer.unused("isLosing");
    let strategy = printer.unused(if plan.is_some() { "winningMove" } else { "leaveLosing" });
    let strategy_text = match plan {
        Some(plan) => {
            let comment = "// To win from any other position, move like this.";
            format!("{comment}\npred {strategy}[p, q: Position] {{\n  {}\n}}\n", printer.plan(plan))
        }
        None => {
            let comment = "// To win, leave such a position to the opponent.";
            format!("{comment}\npred {strategy}[p, q: Position] {{ {losing}[q] }}\n")
        }
    };
    let helpers = printer.helpers.values().map(|helper| format!("{helper}\n\n")).join("");
    let rule = format!("{helpers}// The player to move loses.\npred {losing}[p: Position] {{\n  {body}\n}}\n");
    Printed { rule, words, losing, strategy_text, strategy }
}

fn call(function: &str, a: &str, b: &str) -> String {
    format!("{function}[{a}, {b}]")
}

fn offset_by(text: &str, constant: i64) -> String {
    match constant {
        0 => text.to_owned(),
        _ => call(if constant < 0 { "minus" } else { "plus" }, text, &constant.abs().to_string()),
    }
}

/// In brackets if it is negative, so that it can follow an operator.
fn operand(value: i64) -> String {
    if value < 0 { format!("({value})") } else { value.to_string() }
}

impl Printer<'_> {
    /// The name, with a number after it if it stands anywhere in the model's text.
    fn unused(&self, name: &str) -> String {
        let is_unused = |name: &String| self.model.sources.files().all(|file| !file.text.contains(name));
        let numbered = (2..).map(|number| format!("{name}{number}"));
        std::iter::once(name.to_owned()).chain(numbered).find(is_unused).expect("a text is finite")
    }

    fn rule(&mut self, rule: &Rule) -> String {
        if !rule.lists_losing {
            let lines = rule.cases.iter().map(|case| self.denied(case)).collect_vec();
            return if lines.is_empty() { "no none".to_owned() } else { lines.join("\n  ") };
        }
        match &rule.cases[..] {
            [] => "some none".to_owned(),
            [only] => self.case(only),
            cases => {
                let bracketed =
                    |case: &Case| if case.0.len() > 1 { format!("({})", self.case(case)) } else { self.case(case) };
                cases.iter().map(bracketed).join(" or\n  ")
            }
        }
    }

    fn plan(&mut self, Plan(branches): &Plan) -> String {
        let mut lines = Vec::new();
        for (place, Branch { guard, values }) in branches.iter().enumerate() {
            let equations = self.equations(values);
            lines.push(match place + 1 == branches.len() {
                true if place == 0 => equations,
                true => format!("({equations})"),
                false => format!("{} implies ({equations})", self.case(guard)),
            });
        }
        lines.join("\n  else ")
    }

    /// That the integers of `q` have these values.
    fn equations(&mut self, values: &[Term]) -> String {
        let fields = self.readings.iter().filter_map(|reading| reading.of_next.as_ref());
        fields.zip(values).map(|(field, value)| self.assignment(field, value)).join(" and ")
    }

    fn assignment(&mut self, field: &str, value: &Term) -> String {
        let (parts, offset) = value.clone().summands();
        let [(1, Term::LastDoubling(operands))] = &parts[..] else { return format!("{field} = {}", self.term(value)) };
        // As a function it would be a sum over the digits, which is far harder to prove things of.
        let comment = "z is x, doubled as often as leaves it below the limit";
        let body = format!("z < limit and limit <= mul[2, z]\n  some k: Int | {} and z = x << k", self.digit_range(0));
        let name = self.helper("pred", "isLastDoubling", "[z, x, limit: Int]", comment, &body);
        let doubled = offset_by(field, -offset);
        format!("{name}[{doubled}, {}, {}]", self.term(&operands[0]), self.term(&operands[1]))
    }

    fn case(&mut self, Case(literals): &Case) -> String {
        if literals.is_empty() {
            return "no none".to_owned();
        }
        literals.iter().map(|literal| self.literal(literal)).join(" and ")
    }

    fn denied(&mut self, case: &Case) -> String {
        match &case.0[..] {
            [] => "some none".to_owned(),
            [only] => self.literal(&only.signed(false)),
            [premises @ .., last] => {
                format!("{} implies {}", self.case(&Case(premises.to_vec())), self.literal(&last.signed(false)))
            }
        }
    }

    fn literal(&mut self, Literal { terms, test, is_positive }: &Literal) -> String {
        let not = if *is_positive { "" } else { "not " };
        match (test, &terms[..]) {
            (Test::Among(rows), [term]) if rows.len() == 1 => self.equation(term, rows[0][0], *is_positive),
            (Test::Among(rows), _) => {
                let tuple = terms.iter().map(|term| self.term(term)).join(" -> ");
                let line =
                    |rows: &[Vec<i64>]| rows.iter().map(|row| row.iter().copied().map(operand).join("->")).join(" + ");
                format!("{tuple} {not}in {}", rows.chunks(ROWS_PER_LINE).map(line).join(" +\n    "))
            }
            (&Test::AtMost(bound), _) => self.inequality(&terms[0], bound, *is_positive),
            (&Test::DigitsCancel(modulus), _) => {
                let name = self.digits_cancel(terms.len(), modulus);
                format!("{not}{name}[{}]", terms.iter().map(|term| self.term(term)).join(", "))
            }
            (Test::Doubled, _) => {
                let comment = "x is y times a power of two";
                let body = format!("some k: Int | {} and x = y << k", self.digit_range(0));
                let name = self.helper("pred", "isDoubledFrom", "[x, y: Int]", comment, &body);
                format!("{not}{name}[{}]", terms.iter().map(|term| self.term(term)).join(", "))
            }
        }
    }

    fn equation(&mut self, term: &Term, value: i64, is_positive: bool) -> String {
        if let Term::Column(place) = *term
            && self.readings[place].kind == ReadingKind::Flag
        {
            let not = if (value == 1) == is_positive { "" } else { "not " };
            return format!("{not}{}", self.readings[place].text);
        }
        self.comparison(term, if is_positive { "=" } else { "!=" }, value)
    }

    fn inequality(&mut self, term: &Term, bound: i64, is_positive: bool) -> String {
        let is_difference = term.clone().summands().0.iter().any(|&(factor, _)| factor < 0);
        match (is_positive, is_difference) {
            (true, true) if bound < 0 => self.comparison(term, "<", bound + 1),
            (true, _) => self.comparison(term, "<=", bound),
            (false, true) if bound >= 0 => self.comparison(term, ">", bound),
            (false, _) => self.comparison(term, ">=", bound + 1),
        }
    }

    /// Puts each summand on the side where it is added.
    fn comparison(&mut self, term: &Term, operator: &str, value: i64) -> String {
        let (parts, constant) = term.clone().summands();
        let (left, right): (Vec<_>, Vec<_>) = parts.into_iter().partition(|&(factor, _)| factor > 0);
        let right = right.into_iter().map(|(factor, part)| (-factor, part)).collect_vec();
        let value = value - constant;
        let [on_left, on_right] = if value < 0 && !right.is_empty() { [-value, 0] } else { [0, value] };
        format!("{} {operator} {}", self.sum(&left, on_left), self.sum(&right, on_right))
    }

    fn sum(&mut self, parts: &[(i64, Term)], constant: i64) -> String {
        let mut text: Option<String> = None;
        for (factor, part) in parts.iter().sorted_by_key(|&&(factor, _)| factor < 0) {
            let part = self.term(part);
            let times = |factor: i64| if factor == 1 { part.clone() } else { call("mul", &factor.to_string(), &part) };
            text = Some(match text {
                None => times(*factor),
                Some(sum) => call(if *factor < 0 { "minus" } else { "plus" }, &sum, &times(factor.abs())),
            });
        }
        text.map_or_else(|| constant.to_string(), |sum| offset_by(&sum, constant))
    }

    fn term(&mut self, term: &Term) -> String {
        match term {
            Term::Column(place) => match &self.readings[*place] {
                Reading { kind: ReadingKind::Flag, text, .. } => format!("({text} implies 1 else 0)"),
                Reading { text, .. } => text.clone(),
            },
            Term::Sum(parts, constant) => self.sum(parts, *constant),
            Term::Remainder(operands) => call("rem", &self.term(&operands[0]), &self.term(&operands[1])),
            Term::Quotient(term, divisor) => call("div", &self.term(term), &divisor.to_string()),
            Term::Rank(rank, terms) => ranked(*rank, &terms.iter().map(|term| self.term(term)).collect_vec()),
            Term::Count(digits, term) => format!("{}[{}]", self.digit_count(*digits), self.term(term)),
            Term::Power(term) => format!("(1 << {})", self.term(term)),
            Term::Lookup(term, entries) => {
                let table = entries.iter().enumerate().map(|(place, entry)| format!("{place}->{entry}")).join(" + ");
                format!("sum[({table})[{}]]", self.term(term))
            }
            Term::Xor(terms) => {
                let digit = "rem[plus[rem[x >> k, 2], rem[y >> k, 2]], 2] << k";
                let body = format!("sum k: {{ k: Int | {} }} |\n    {digit}", self.digit_range(0));
                let comment = "The binary digits that are set in just one of x and y";
                let name = self.helper("fun", "xor", "[x, y: Int]: Int", comment, &body);
                terms
                    .iter()
                    .map(|term| self.term(term))
                    .reduce(|all, next| call(&name, &all, &next))
                    .unwrap_or_default()
            }
            Term::LastDoubling(_) => unreachable!("it is only ever the value of a field, which `assignment` writes"),
        }
    }

    fn digit_range(&self, first: u32) -> String {
        format!("k >= {first} and k < {}", self.width)
    }

    /// Declares a helper, and gives its name.
    fn helper(&mut self, keyword: &str, name: &str, signature: &str, comment: &str, body: &str) -> String {
        let name = self.unused(name);
        let limit = format!("for numbers below 2^{}", self.width - 1);
        self.helpers
            .insert(name.clone(), format!("// {comment}, {limit}.\n{keyword} {name}{signature} {{\n  {body}\n}}"));
        name
    }

    fn digit_count(&mut self, digits: Digits) -> String {
        let (name, comment, first, test) = match digits {
            Digits::TrailingZeros => ("endingZeros", "How many zeros are at the end of x", 1, "rem[x, 1 << k] = 0"),
            Digits::Length => ("binaryLength", "The number of digits of x", 0, "x >= 1 << k"),
            Digits::Ones => ("binaryOnes", "The number of ones in x", 0, "rem[x >> k, 2] = 1"),
        };
        let body = format!("#{{ k: Int | {} and {test} }}", self.digit_range(first));
        self.helper("fun", name, "[x: Int]: Int", &format!("{comment} in binary"), &body)
    }

    fn digits_cancel(&mut self, count: usize, modulus: i64) -> String {
        let parameters = (1..=count).map(|number| format!("x{number}")).collect_vec();
        let digits = parameters.iter().map(|x| format!("rem[{x} >> k, 2]"));
        let total = digits.reduce(|sum, digit| call("plus", &sum, &digit)).unwrap_or_default();
        let body = format!("all k: Int | {} implies\n    rem[{total}, {modulus}] = 0", self.digit_range(0));
        let (name, comment) = match modulus {
            2 => ("xorIsZero".to_owned(), "Each binary digit is set in an even number of them".to_owned()),
            _ => (
                format!("digitsCancelMod{modulus}"),
                format!("Each binary digit is set in a multiple of {modulus} of them"),
            ),
        };
        self.helper("pred", &format!("{name}Of{count}"), &format!("[{}: Int]", parameters.join(", ")), &comment, &body)
    }
}

/// The value at a place among the sorted terms. It is the least of the greatest of any `rank + 1` of them.
fn ranked(rank: usize, terms: &[String]) -> String {
    let extreme = |of_two: &str, of_set: &str, terms: &[String]| match terms {
        [a, b] => call(of_two, a, b),
        _ => format!("{of_set}[{}]", terms.join(" + ")),
    };
    if rank == 0 {
        extreme("smaller", "min", terms)
    } else if rank + 1 == terms.len() {
        extreme("larger", "max", terms)
    } else {
        ranked(0, &terms.iter().cloned().combinations(rank + 1).map(|some| ranked(rank, &some)).collect_vec())
    }
}
