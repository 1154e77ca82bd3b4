//! Says a rule in plain words. They only help to read it: what is tested and proved is the Alloy that `print` writes.

use itertools::Itertools;
use serde::Serialize;

use super::rule::{Case, Literal, Rule, Test};
use super::term::{Digits, Term};
use crate::strategy::game::{Reading, ReadingKind};

/// A rule as a sentence whose cases can be set as a list. Names from the model are in backquotes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "RuleInWords"))]
pub struct Words {
    /// As in "the player to move loses exactly when".
    pub lead: String,
    /// The lead speaks of one of these being true.
    pub cases: Vec<String>,
}

pub fn words(rule: &Rule, readings: &[Reading]) -> Words {
    let speaker = Speaker { readings };
    let is_always = rule.cases.iter().any(|case| case.0.is_empty());
    if is_always || rule.cases.is_empty() {
        let how_often = if is_always == rule.lists_losing { "always" } else { "never" };
        return Words { lead: format!("the player to move {how_often} loses"), cases: Vec::new() };
    }
    let condition = if rule.lists_losing { "exactly when" } else { "except when" };
    let choice = if rule.cases.len() > 1 { " one of these holds:" } else { "" };
    Words {
        lead: format!("the player to move loses {condition}{choice}"),
        cases: rule.cases.iter().map(|case| speaker.case(case)).collect(),
    }
}

/// As in "a, b and c".
fn listed(items: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    let mut items = items.into_iter().collect_vec();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

fn number(value: i64) -> String {
    value.to_string().replace('-', "−")
}

/// The value of a term that is a constant.
fn constant(term: &Term) -> Option<i64> {
    match term {
        Term::Sum(parts, value) if parts.is_empty() => Some(*value),
        _ => None,
    }
}

struct Speaker<'a> {
    readings: &'a [Reading],
}

impl Speaker<'_> {
    fn case(&self, Case(literals): &Case) -> String {
        literals.iter().map(|literal| self.literal(literal)).join(", and ")
    }

    fn literal(&self, Literal { terms, test, is_positive }: &Literal) -> String {
        let is = if *is_positive { "is" } else { "is not" };
        let operands = || listed(terms.iter().map(|term| self.operand(term)), "and");
        match (test, &terms[..]) {
            (Test::Among(rows), [term]) if rows.len() == 1 => self.equation(term, rows[0][0], *is_positive),
            (Test::Among(rows), [term]) => {
                format!("{} {is} {}", self.term(term), listed(rows.iter().map(|row| number(row[0])), "or"))
            }
            (Test::Among(rows), _) => {
                let tuple = terms.iter().map(|term| self.term(term)).join(", ");
                let values = rows.iter().map(|row| format!("({})", row.iter().copied().map(number).join(", ")));
                format!("({tuple}) {is} {}", listed(values, "or"))
            }
            (&Test::AtMost(bound @ ..0), _) if *is_positive => self.comparison(&terms[0], "is less than", bound + 1),
            (&Test::AtMost(bound @ ..0), _) => self.comparison(&terms[0], "is at least", bound + 1),
            (&Test::AtMost(bound), _) if *is_positive => self.comparison(&terms[0], "is at most", bound),
            (&Test::AtMost(bound), _) => self.comparison(&terms[0], "is more than", bound),
            (Test::DigitsCancel(2), _) => format!("the binary exclusive or of {} {is} 0", operands()),
            (Test::DigitsCancel(modulus), _) => {
                let places = if *is_positive { "each" } else { "some" };
                format!(
                    "at {places} binary place, the sum of the digits of {} {is} a multiple of {modulus}",
                    operands()
                )
            }
            (Test::Doubled, _) => {
                let long = self.term(&terms[0]);
                format!("{long} {is} {} times a power of two (1, 2, 4, …)", self.operand(&terms[1]))
            }
        }
    }

    fn equation(&self, term: &Term, value: i64, is_positive: bool) -> String {
        let is = if is_positive { "is" } else { "is not" };
        match term {
            &Term::Column(place) if self.readings[place].kind == ReadingKind::Flag => {
                format!("{} is {}", self.name(place), (value == 1) == is_positive)
            }
            Term::Remainder(operands) if value == 0 && constant(&operands[1]) == Some(2) => {
                format!("{} is {}", self.term(&operands[0]), if is_positive { "even" } else { "odd" })
            }
            Term::Remainder(operands) if value == 0 => {
                format!("{} {is} a multiple of {}", self.term(&operands[0]), self.operand(&operands[1]))
            }
            _ => self.comparison(term, if is_positive { "equals" } else { "is not" }, value),
        }
    }

    /// Puts each summand on the side where it is added.
    fn comparison(&self, term: &Term, verb: &str, value: i64) -> String {
        let (parts, offset) = term.clone().summands();
        let (left, right): (Vec<_>, Vec<_>) = parts.into_iter().partition(|&(factor, _)| factor > 0);
        let right = right.into_iter().map(|(factor, part)| (-factor, part));
        let left = Term::sum(left, 0);
        let right = Term::sum(right, value - offset);
        format!("{} {verb} {}", self.term(&left), self.term(&right))
    }

    /// What is read off the position, without the name of the position.
    fn name(&self, place: usize) -> String {
        let text = &self.readings[place].text;
        format!("`{}`", text.strip_prefix("p.").unwrap_or(text))
    }

    /// In brackets, unless it is one word.
    fn operand(&self, term: &Term) -> String {
        let is_one_word = matches!(term, Term::Column(_)) || constant(term).is_some();
        if is_one_word { self.term(term) } else { format!("({})", self.term(term)) }
    }

    fn sum(&self, parts: &[(i64, Term)], offset: i64) -> String {
        let mut summands = Vec::new();
        for (factor, part) in parts.iter().sorted_by_key(|&&(factor, _)| factor < 0) {
            let times = if factor.abs() == 1 { String::new() } else { format!("{} × ", factor.abs()) };
            summands.push((*factor < 0, times + &self.operand(part)));
        }
        if offset != 0 || summands.is_empty() {
            summands.push((offset < 0, offset.abs().to_string()));
        }
        let mut text = String::new();
        for (is_subtracted, summand) in summands {
            text += match (text.is_empty(), is_subtracted) {
                (true, false) => "",
                (true, true) => "−",
                (false, false) => " + ",
                (false, true) => " − ",
            };
            text += &summand;
        }
        text
    }

    fn term(&self, term: &Term) -> String {
        let all = |terms: &[Term]| listed(terms.iter().map(|term| self.operand(term)), "and");
        match term {
            &Term::Column(place) if self.readings[place].kind == ReadingKind::Flag => {
                format!("(1 if {}, else 0)", self.name(place))
            }
            &Term::Column(place) => self.name(place),
            Term::Sum(parts, offset) => self.sum(parts, *offset),
            Term::Remainder(operands) => {
                format!("the remainder of {} ÷ {}", self.operand(&operands[0]), self.operand(&operands[1]))
            }
            Term::Quotient(term, divisor) => format!("the whole part of {} ÷ {divisor}", self.operand(term)),
            Term::Rank(0, terms) => format!("the smallest of {}", all(terms)),
            Term::Rank(rank, terms) if rank + 1 == terms.len() => format!("the largest of {}", all(terms)),
            Term::Rank(1, terms) if terms.len() == 3 => format!("the middle one of {}", all(terms)),
            Term::Rank(rank, terms) => format!("number {} in rising order among {}", rank + 1, all(terms)),
            Term::Count(Digits::TrailingZeros, term) => {
                format!("the number of zeros at the end of {} in binary", self.operand(term))
            }
            Term::Count(Digits::Length, term) => format!("the number of binary digits of {}", self.operand(term)),
            Term::Count(Digits::Ones, term) => format!("the number of ones in {} in binary", self.operand(term)),
            Term::Power(term) => format!("2 to the power of {}", self.operand(term)),
            Term::Lookup(term, entries) => {
                let entries = entries.iter().copied().map(number).join(", ");
                format!("entry {} of the list [{entries}], counted from 0", self.operand(term))
            }
            Term::Xor(terms) => format!("the binary exclusive or of {}", all(terms)),
            Term::LastDoubling(operands) => {
                let short = self.operand(&operands[0]);
                format!("{short} doubled as often as leaves it below {}", self.operand(&operands[1]))
            }
        }
    }
}
