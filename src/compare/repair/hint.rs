//! Says where an answer is wrong, and never what would be right.
//!
//! Every message is put together from the fixed words of this file, so none can quote the reference or the repair.

use itertools::Itertools;

use super::Case;
use super::term::Text;
use crate::answer::Request;
use crate::compare::grade::{Direction, Fault};
use crate::explain::blame_formula;
use crate::source::{Edit, Span};
use crate::syntax;

/// The ration for finding the part that is to blame.
const BLAME_WORK: u64 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hint {
    /// In the submission.
    pub span: Span,
    pub message: String,
}

/// What a word or a sign is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Quantifier,
    Multiplicity,
    Logical,
    Comparison,
    Temporal,
    Relational,
    Number,
    Name,
    Declaring,
    Punctuation,
}

impl Kind {
    /// `rest` are the words that follow, which tell `some x: A` from `some x`.
    fn of(word: &str, rest: &[&str]) -> Kind {
        match (word, rest) {
            ("all", _) | ("some" | "no" | "one" | "lone", ["disj", ..] | [_, ":" | ",", ..]) => Kind::Quantifier,
            ("some" | "no" | "one" | "lone" | "set", _) => Kind::Multiplicity,
            ("not" | "!", ["in" | "=", ..]) | ("in" | "=" | "!=" | "<" | ">" | "<=" | "=<" | ">=", _) => {
                Kind::Comparison
            }
            ("and" | "&&" | "or" | "||" | "implies" | "=>" | "iff" | "<=>" | "not" | "!", _) => Kind::Logical,
            ("always" | "eventually" | "after" | "until" | "releases" | "'", _) => Kind::Temporal,
            ("historically" | "once" | "before" | "since" | "triggered", _) => Kind::Temporal,
            ("." | "+" | "-" | "&" | "++" | "->" | "<:" | ":>" | "~" | "^" | "*" | "#", _) => Kind::Relational,
            ("disj", _) => Kind::Declaring,
            _ if word.starts_with(|first: char| first.is_ascii_digit()) => Kind::Number,
            _ if word.starts_with(char::is_alphabetic) => Kind::Name,
            _ => Kind::Punctuation,
        }
    }

    fn noun(self) -> &'static str {
        match self {
            Kind::Quantifier => "quantifier",
            Kind::Multiplicity => "multiplicity",
            Kind::Logical => "logical operator",
            Kind::Comparison => "comparison",
            Kind::Temporal => "temporal operator",
            Kind::Relational => "relational operator",
            Kind::Number => "number",
            Kind::Name => "name",
            Kind::Declaring => "declaration",
            Kind::Punctuation => "part",
        }
    }
}

/// Points at the first edit that does more than move brackets. A repair has at least one edit.
pub fn at_repair(text: &Text, repair: &[Edit]) -> Hint {
    let changes = repair.iter().map(|edit| Change::of(text, edit)).collect_vec();
    let telling = changes.iter().filter(|change| !change.is_only_punctuation()).collect_vec();
    let Some(first) = telling.first() else {
        return Hint { span: changes[0].span, message: "look at how the parts are grouped here".to_owned() };
    };
    let moves = telling[1..].iter().any(|other| first.moves_to(other));
    let advice = if moves { "look at where this stands".to_owned() } else { first.message() };
    let message = match telling.len() - 1 - usize::from(moves) {
        0 => advice,
        1 => format!("{advice}; one more place needs a change as well"),
        _ => format!("{advice}; some other places need a change as well"),
    };
    Hint { span: first.span, message }
}

/// An edit by its words and their kinds.
struct Change<'a> {
    /// The words that go, or else the one that the new ones come next to.
    span: Span,
    dropped: Vec<&'a str>,
    added: Vec<&'a str>,
    old: Vec<Kind>,
    new: Vec<Kind>,
}

impl<'a> Change<'a> {
    fn of(text: &'a Text, edit: &'a Edit) -> Change<'a> {
        let start = text.places.partition_point(|place| place.start < edit.span.start);
        let end = text.places.partition_point(|place| place.start < edit.span.end);
        let words = text.words.iter().map(|word| &**word).collect_vec();
        let mut added = syntax::words(&edit.text);
        // The end of the text counts as a token.
        added.pop();
        let kinds = |words: &[&str], count| (0..count).map(|at| Kind::of(words[at], &words[at + 1..])).collect_vec();
        let new = kinds(&[&added, &words[end..]].concat(), added.len());

        let follows_its_operand = matches!(new[..], [Kind::Relational, _, ..]) || added == ["'"];
        let is_at_the_end = matches!(words.get(end), None | Some(&("}" | ")")));
        let neighbour = if follows_its_operand || is_at_the_end { start.saturating_sub(1) } else { start };
        let span = if start < end { edit.span } else { text.places[neighbour] };
        Change { span, dropped: words[start..end].to_vec(), added, old: kinds(&words[start..], end - start), new }
    }

    /// Whether this takes out an operator that the other puts in again.
    fn moves_to(&self, other: &Change) -> bool {
        let is_operator = matches!(self.old[..], [Kind::Temporal | Kind::Logical | Kind::Quantifier, ..]);
        is_operator && self.dropped.iter().all(|word| other.added.contains(word))
    }

    fn is_only_punctuation(&self) -> bool {
        self.old.iter().chain(&self.new).all(|&kind| kind == Kind::Punctuation)
    }

    fn message(&self) -> String {
        let [old, new] = [&self.old, &self.new]
            .map(|kinds| kinds.iter().copied().filter(|&kind| kind != Kind::Punctuation).collect_vec());
        let is_formula = |kind: &Kind| matches!(kind, Kind::Multiplicity | Kind::Comparison | Kind::Logical);
        match (&old[..], &new[..]) {
            ([], [Kind::Declaring]) => "look at what this declaration allows".to_owned(),
            ([], [Kind::Comparison]) => "look at this comparison".to_owned(),
            ([], [only]) if *only != Kind::Name => format!("a {} is missing here", only.noun()),
            ([], [Kind::Quantifier, ..]) => "a quantifier is missing here".to_owned(),
            ([], _) if !new.contains(&Kind::Name) => "some operators are missing here".to_owned(),
            ([], _) if new.iter().any(is_formula) => "a condition is missing here".to_owned(),
            ([], _) => "a part of the expression is missing here".to_owned(),
            ([first, ..], _) if old.iter().all_equal() => format!("look at this {}", first.noun()),
            _ => "look at this part".to_owned(),
        }
    }
}

/// Points at the part of the answer that decides the first instance on which it is wrong.
pub fn at_fault(case: &Case, request: &Request) -> Hint {
    let func = &case.model[case.answer];
    let blamed = case.mark.faults.first().and_then(|fault| Some((fault.direction, blamed(case, fault, request)?)));
    let (span, message) = match blamed {
        Some((Direction::TooStrict, span)) => (span, "this part rejects the instance that should be allowed"),
        Some((Direction::TooLoose, span)) => (span, "this part admits the instance that should be rejected"),
        None => (func.span, "no small change was found that makes this right"),
    };
    Hint { span, message: message.to_owned() }
}

fn blamed(case: &Case, fault: &Fault, request: &Request) -> Option<Span> {
    let func = &case.model[case.answer];
    if func.result.is_some() || fault.arguments.len() != func.param_vars().count() {
        return None;
    }
    let arguments = func.param_vars().zip(&fault.arguments).collect_vec();
    let should_hold = fault.direction == Direction::TooStrict;
    let budget = request.budget().rationed(BLAME_WORK);
    let state = fault.state.unwrap_or(0);
    let steps = blame_formula(case.model, &fault.instance, &func.body, should_hold, &arguments, state, &budget);
    // A deeper step is one of several that are to blame together.
    steps.iter().rfind(|step| step.depth == 0 && step.span.file == func.span.file).map(|step| step.span)
}
