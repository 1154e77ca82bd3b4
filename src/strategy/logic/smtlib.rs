//! Writes a proposition as an SMT-LIB 2 script over the theory of integers, and reads the values in a solver's reply.
//!
//! The script is satisfiable exactly if the proposition has a solution within the ranges. A long term is defined once,
//! as a function of the bound variables in it, so the text grows with the number of nodes and not of paths.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Interval, Num, NumNode, Operator, Prop, PropNode, Ranges, Substitution, Terms, Var, because};
use crate::budget::Stop;

/// A term of more characters than this gets a definition of its own.
const MAX_INLINE_CHARS: usize = 80;
const MAX_PROPOSITIONS: usize = 100_000;
const MAX_SHIFT: i64 = 126;

/// SMT-LIB's `div` and `mod` round down and leave a zero divisor open, so Alloy's are defined from them.
const PRELUDE: &str = "\
(set-option :produce-models true)
(set-logic ALL)
(define-fun quotient ((a Int) (b Int)) Int
  (ite (= b 0) (ite (= a 0) 0 (ite (< a 0) 1 (- 1))) (ite (>= a 0) (div a b) (- (div (- a) b)))))
(define-fun remainder ((a Int) (b Int)) Int
  (ite (= b 0) a (ite (>= a 0) (mod a b) (- (mod (- a) b)))))
";

struct Writer<'w> {
    terms: &'w mut Terms,
    /// They hold every solution, and grow by the bound variables.
    ranges: Ranges,
    constants: &'w [(Var, String)],
    definitions: Vec<String>,
    nums: FxHashMap<Num, String>,
    props: FxHashMap<Prop, String>,
}

impl Terms {
    /// A script that ends in `(check-sat)`. `constants` names the free variables. The proposition must itself keep them
    /// within the ranges, which serve only to write out shifts and sums.
    pub fn smtlib(&mut self, prop: Prop, constants: &[(Var, String)], ranges: Ranges) -> Result<String, Stop> {
        let conjuncts = self.conjuncts(prop);
        let mut writer = Writer {
            terms: self,
            ranges,
            constants,
            definitions: Vec::new(),
            nums: FxHashMap::default(),
            props: FxHashMap::default(),
        };
        let asserted: Vec<String> = conjuncts.into_iter().map(|part| writer.prop(part)).try_collect()?;
        let declarations = constants.iter().map(|(_, name)| format!("(declare-const {name} Int)"));
        let assertions = asserted.iter().map(|part| format!("(assert {part})"));
        Ok(format!("{PRELUDE}{}\n(check-sat)\n", declarations.chain(writer.definitions).chain(assertions).join("\n")))
    }
}

/// The values in a reply to `(get-value …)` for these names, such as `((a 3) (b (- 1)))`.
pub fn values_in_reply(reply: &str, names: &[&str]) -> Option<Vec<i64>> {
    let words = reply.split(|c: char| c.is_whitespace() || c == '(' || c == ')').filter(|word| !word.is_empty());
    let words = words.collect_vec();
    let value = |name: &&str| match words[words.iter().position(|word| word == name)? + 1..] {
        ["-", digits, ..] => format!("-{digits}").parse().ok(),
        [digits, ..] => digits.parse().ok(),
        [] => None,
    };
    names.iter().map(value).collect()
}

fn number(value: i64) -> String {
    if value < 0 { format!("(- {})", value.unsigned_abs()) } else { value.to_string() }
}

/// An operator that takes any number of operands, with its value for none.
fn applied(operator: &str, operands: &[String], neutral: &str) -> String {
    match operands {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        _ => format!("({operator} {})", operands.join(" ")),
    }
}

impl Writer<'_> {
    fn constant(&self, var: Var) -> Option<&String> {
        self.constants.iter().find(|(other, _)| *other == var).map(|(_, name)| name)
    }

    fn name(&self, var: Var) -> String {
        self.constant(var).cloned().unwrap_or_else(|| format!("k{}", var.0))
    }

    /// The text itself if it is short, or else a call of a new definition.
    fn shared(&mut self, text: String, sort: &str, free: &[Var]) -> String {
        if text.len() <= MAX_INLINE_CHARS {
            return text;
        }
        let name = format!("t{}", self.definitions.len());
        let bound = free.iter().filter(|&&var| self.constant(var).is_none()).map(|&var| self.name(var)).collect_vec();
        let parameters = bound.iter().map(|parameter| format!("({parameter} Int)")).join(" ");
        self.definitions.push(format!("(define-fun {name} ({parameters}) {sort} {text})"));
        if bound.is_empty() { name } else { format!("({name} {})", bound.join(" ")) }
    }

    fn prop(&mut self, prop: Prop) -> Result<String, Stop> {
        if let Some(known) = self.props.get(&prop) {
            return Ok(known.clone());
        }
        // The size is capped and not the time, since a script is wanted most when the time has run out.
        if self.props.len() > MAX_PROPOSITIONS {
            return Err(because(format!("it has more than {MAX_PROPOSITIONS} parts")));
        }
        let text = match self.terms[prop].clone() {
            PropNode::All(parts) => {
                let positive = prop.is_positive();
                let parts: Vec<String> = parts.iter().map(|part| self.prop(part.signed(positive))).try_collect()?;
                if positive { applied("and", &parts, "true") } else { applied("or", &parts, "false") }
            }
            _ if !prop.is_positive() => format!("(not {})", self.prop(!prop)?),
            PropNode::Zero(num) => format!("(= {} 0)", self.num(num)?),
            PropNode::AtMostZero(num) => format!("(<= {} 0)", self.num(num)?),
            PropNode::Exists(var, body) => self.exists(var, body)?,
        };
        let free = self.terms.free_in(prop).to_vec();
        let text = self.shared(text, "Bool", &free);
        self.props.insert(prop, text.clone());
        Ok(text)
    }

    /// The variable gets a name of its own. Its bounds hold every witness, and are stated since the body's shifts and
    /// sums are written out only within them.
    fn exists(&mut self, var: Var, body: Prop) -> Result<String, Stop> {
        let fresh = self.terms.fresh();
        let body = Substitution::renaming(self.terms, &[var], &[fresh]).prop(self.terms, body);
        let range = self.terms.hull(body, &self.ranges, &[fresh])[0];
        if range.is_empty() {
            return Ok("false".to_owned());
        }
        self.ranges.push((fresh, range));
        let name = self.name(fresh);
        let mut parts = Vec::new();
        if range.low > Interval::ALL.low {
            parts.push(format!("(<= {} {name})", number(range.low)));
        }
        if range.high < Interval::ALL.high {
            parts.push(format!("(<= {name} {})", number(range.high)));
        }
        parts.push(self.prop(body)?);
        Ok(format!("(exists (({name} Int)) {})", applied("and", &parts, "true")))
    }

    fn num(&mut self, num: Num) -> Result<String, Stop> {
        if let Some(known) = self.nums.get(&num) {
            return Ok(known.clone());
        }
        let text = match self.terms[num].clone() {
            NumNode::Var(var) => self.name(var),
            NumNode::Linear(parts, constant) => {
                let mut summands = Vec::new();
                for (factor, part) in parts {
                    let part = self.num(part)?;
                    summands.push(if factor == 1 { part } else { format!("(* {} {part})", number(factor)) });
                }
                if constant != 0 {
                    summands.push(number(constant));
                }
                applied("+", &summands, "0")
            }
            NumNode::Binary(Operator::Shift, a, distance) => self.shift(a, distance)?,
            NumNode::Binary(Operator::Multiply, a, b) => format!("(* {} {})", self.num(a)?, self.num(b)?),
            NumNode::Binary(Operator::Divide, a, b) => format!("(quotient {} {})", self.num(a)?, self.num(b)?),
            NumNode::Binary(Operator::Remainder, a, b) => format!("(remainder {} {})", self.num(a)?, self.num(b)?),
            NumNode::Binary(Operator::Xor, ..) => return Err(because("SMT-LIB has no exclusive or of integers")),
            NumNode::Choice(condition, a, b) => {
                format!("(ite {} {} {})", self.prop(condition)?, self.num(a)?, self.num(b)?)
            }
            NumNode::Sum(var, guard, body) => {
                let sum = self.terms.expanded_sum(var, guard, body, &self.ranges)?;
                self.num(sum)?
            }
        };
        let free = self.terms.free_in_num(num).to_vec();
        let text = self.shared(text, "Int", &free);
        self.nums.insert(num, text.clone());
        Ok(text)
    }

    /// The theory has no powers, so this is a choice among the distances.
    fn shift(&mut self, value: Num, distance: Num) -> Result<String, Stop> {
        let range = self.terms.range(distance, &self.ranges);
        if range.radius() > MAX_SHIFT {
            return Err(because("a shift has no small bound on its distance"));
        }
        let value = self.num(value)?;
        let distance = self.num(distance)?;
        let shifted = |by: i64| format!("({} {value} {})", if by < 0 { "div" } else { "*" }, 1u128 << by.abs());
        let case = |rest: String, by: i64| format!("(ite (= {distance} {}) {} {rest})", number(by), shifted(by));
        Ok((range.low..range.high).rev().fold(shifted(range.high), case))
    }
}
