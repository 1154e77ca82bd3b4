//! Writes a term as words and signs, and says how many of them differ from the answer's.

use std::borrow::Cow;
use std::ops::Range;

use itertools::Itertools;

use super::{Connective, Op, Term, Test};
use crate::model::*;
use crate::source::Span;
use crate::syntax;

/// Names for the variables that a repair adds.
const SPARE_NAMES: [&str; 6] = ["x", "y", "z", "u", "v", "w"];

pub type Word<'a> = Cow<'a, str>;

/// A part of the text of one operation.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    /// A word of the answer.
    Written(usize),
    /// An operand, which needs brackets if it binds more loosely than this.
    Operand(usize, Level),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// A field goes by its name alone, and its type is left to tell it from its namesakes.
    Brief,
    Unambiguous,
}

/// The body of the answer, word by word.
pub struct Text<'a> {
    model: &'a Model,
    pub span: Span,
    pub places: Vec<Span>,
    pub words: Vec<Word<'a>>,
    /// Those of the answer's variables, and then some that it does not use.
    names: Vec<&'a str>,
    own_names: usize,
}

impl<'a> Text<'a> {
    pub fn new(model: &'a Model, answer: FuncId) -> Text<'a> {
        let func = &model[answer];
        let span = func.body.span;
        let places = syntax::word_spans(span, model.sources.text(span));
        let words = places.iter().map(|&place| Word::from(model.sources.text(place))).collect();
        let inner = model.vars.iter().filter(|var| span.contains(var.span));
        let own = func.param_vars().map(|var| &model[var]).chain(inner).map(|var| var.name.as_str());
        let mut names = own.unique().collect_vec();
        let own_names = names.len();
        let is_field = |name: &str| model.fields.iter().any(|field| field.name == name);
        let spare = SPARE_NAMES.into_iter().filter(|name| !names.contains(name) && !is_field(name)).collect_vec();
        names.extend(spare);
        Text { model, span, places, words, names, own_names }
    }

    pub fn name(&self, name: &str) -> Option<u32> {
        self.names.iter().position(|other| *other == name).map(|at| at as u32)
    }

    pub fn own_names(&self) -> Range<u32> {
        0..self.own_names as u32
    }

    pub fn spare_names(&self) -> Range<u32> {
        self.own_names as u32..self.names.len() as u32
    }

    pub(super) fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |word| word)
    }

    /// The numbers of the words in a span, if it lies in the body.
    pub(super) fn words_at(&self, span: Span) -> Option<Range<usize>> {
        let start = self.places.partition_point(|place| place.start < span.start);
        let end = self.places.partition_point(|place| place.end <= span.end);
        (self.span.contains(span) && start < end).then_some(start..end)
    }

    pub(super) fn is_bracketed(&self, words: &Range<usize>) -> bool {
        words.start > 0 && self.word(words.start - 1) == "(" && self.word(words.end) == ")"
    }

    pub fn spell(&self, term: &Term, care: Care) -> Vec<Word<'a>> {
        let mut speller = Speller { text: self, care, words: Vec::with_capacity(self.words.len() + 8) };
        speller.term(term, false);
        speller.words
    }
}

/// How many words and signs must be added, dropped or replaced to turn one text into the other.
pub fn words_apart(old: &[Word], new: &[Word]) -> usize {
    let same_start = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let [old, new] = [&old[same_start..], &new[same_start..]];
    let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|words| words[..words.len() - same_end].iter().map(|it| &**it).collect_vec());
    // On macOS the types cannot be inferred, as a library there lets the compiler try endless others.
    strsim::generic_levenshtein::<Vec<&str>, Vec<&str>, _, _>(&old, &new)
}

impl Op {
    pub fn level(&self) -> Level {
        match self {
            Op::Let(_) | Op::Binder { .. } => Level::Binder,
            Op::If | Op::Connective(Connective::Implies) => Level::Implies,
            Op::Connective(Connective::Or) => Level::Or,
            Op::Connective(Connective::Iff) => Level::Iff,
            Op::Connective(Connective::And) => Level::And,
            Op::TemporalBinary(_) => Level::Until,
            Op::Not | Op::Temporal(_) => Level::Not,
            Op::Size(_) | Op::Test { .. } | Op::Mapping(..) => Level::Compare,
            Op::Count => Level::Count,
            Op::Binary(op) => op.level(),
            Op::Arithmetic(op) => op.level(),
            Op::Call(_) | Op::Disjoint => Level::Call,
            Op::Unary(UnaryOp::Transpose | UnaryOp::Closure | UnaryOp::ReflexiveClosure) => Level::Closure,
            _ => Level::Atom,
        }
    }

    /// How tightly an operand must bind to go without brackets.
    pub fn level_of_operand(&self, index: usize) -> Level {
        match (self, index) {
            (Op::If | Op::Connective(Connective::Implies), 0) => Level::And,
            (Op::Connective(Connective::Iff), 1) => Level::Implies,
            (Op::TemporalBinary(_), 1) => Level::Not,
            (Op::Size(_) | Op::Test { .. } | Op::Decl { .. }, _) | (Op::Mapping(..), 0) => Level::Shift,
            (Op::Mapping(..), _) => Level::Domain,
            (Op::Binary(BinaryOp::Union | BinaryOp::Difference), 1) => Level::Multiply,
            (Op::Binary(BinaryOp::Join), 1) => Level::Closure,
            (Op::Arithmetic(_), 1) => Level::Count,
            (Op::Call(_) | Op::Disjoint, _) => Level::Or,
            (Op::Brackets | Op::Block | Op::Comprehension | Op::Decls, _) => Level::Binder,
            _ => self.level(),
        }
    }
}

impl Term {
    pub fn level(&self) -> Level {
        if matches!(self.op, Op::Call(_)) && self.operands.is_empty() { Level::Atom } else { self.op.level() }
    }

    /// The words that brackets add if it becomes this operand of an operator.
    pub fn brackets_under(&self, op: &Op, index: usize) -> usize {
        let is_open_at_the_end = self.level() == Level::Binder && self.arity() == 0;
        if self.level() < op.level_of_operand(index) && !is_open_at_the_end { 2 } else { 0 }
    }
}

struct Speller<'s, 'a> {
    text: &'s Text<'a>,
    care: Care,
    words: Vec<Word<'a>>,
}

impl<'a> Speller<'_, 'a> {
    fn word(&mut self, word: &'a str) {
        self.words.push(word.into());
    }

    fn name(&mut self, name: u32) {
        self.word(self.text.names.get(name as usize).copied().unwrap_or_default());
    }

    /// `is_followed` says that an operator comes next, which the body of a quantifier would swallow.
    fn term(&mut self, term: &Term, is_followed: bool) {
        let Some(pieces) = &term.written else { return self.usual(term, is_followed) };
        for (at, piece) in pieces.iter().enumerate() {
            match *piece {
                Piece::Written(word) => self.words.push(self.text.words[word].clone()),
                Piece::Operand(index, least) => {
                    let is_enclosed = term.level() >= Level::Call || matches!(term.op, Op::Let(_)) && index == 0;
                    let is_followed = !is_enclosed && (is_followed || at + 1 < pieces.len());
                    self.at_least(least, &term.operands[index], is_followed);
                }
            }
        }
    }

    fn at_least(&mut self, least: Level, term: &Term, is_followed: bool) {
        let needs_brackets = match term.level() {
            Level::Binder => is_followed || least > Level::Not,
            level => level < least,
        };
        if needs_brackets {
            self.word("(");
            self.term(term, false);
            self.word(")");
        } else {
            self.term(term, is_followed);
        }
    }

    fn operand(&mut self, term: &Term, index: usize, is_followed: bool) {
        self.at_least(term.op.level_of_operand(index), &term.operands[index], is_followed);
    }

    fn prefix(&mut self, sign: &'a str, term: &Term, is_followed: bool) {
        self.word(sign);
        self.operand(term, 0, is_followed);
    }

    fn infix(&mut self, signs: &[&'a str], term: &Term, is_followed: bool) {
        self.operand(term, 0, true);
        self.words.extend(signs.iter().map(|&sign| Word::from(sign)));
        self.operand(term, 1, is_followed);
    }

    fn enclosed(&mut self, [open, separator, close]: [&'a str; 3], term: &Term) {
        self.word(open);
        for index in 0..term.operands.len() {
            if index > 0 && !separator.is_empty() {
                self.word(separator);
            }
            self.operand(term, index, false);
        }
        self.word(close);
    }

    fn usual(&mut self, term: &Term, is_followed: bool) {
        let model = self.text.model;
        match &term.op {
            Op::Sig(sig) => self.word(model.short_label(*sig)),
            Op::Field(field) if self.is_qualified(term) => {
                let Field { owner, name, .. } = &model[*field];
                self.words.extend(["(", model.short_label(*owner), "<:", name, ")"].map(Word::from));
            }
            Op::Field(field) => self.word(&model[*field].name),
            Op::Empty { arity } => {
                self.words.extend(Itertools::intersperse(vec!["none"; *arity].into_iter(), "->").map(Word::from))
            }
            Op::Iden => self.word("iden"),
            Op::Number(number) => self.words.push(number.to_string().into()),
            Op::Var(var) => self.name(var.name),
            Op::Param { name, .. } | Op::Named(name) => self.name(*name),
            Op::Let(name) => {
                self.word("let");
                self.name(*name);
                self.word("=");
                self.infix(&["|"], term, is_followed);
            }
            Op::Call(func) => {
                self.word(&model[*func].name);
                if !term.operands.is_empty() {
                    self.enclosed(["[", ",", "]"], term);
                }
            }
            Op::Disjoint => {
                self.word("disj");
                self.enclosed(["[", ",", "]"], term);
            }
            Op::Brackets if self.is_qualified(&term.operands[0]) => self.operand(term, 0, false),
            Op::Brackets => self.enclosed(["(", "", ")"], term),
            Op::Block => self.enclosed(["{", "", "}"], term),
            Op::Comprehension => self.enclosed(["{", "|", "}"], term),
            Op::If => {
                self.infix(&["implies"], term, true);
                self.word("else");
                self.operand(term, 2, is_followed);
            }
            Op::Unary(UnaryOp::Prime) => {
                self.operand(term, 0, true);
                self.word("'");
            }
            Op::Unary(op) => self.prefix(op.sign(), term, is_followed),
            Op::Count => self.prefix("#", term, is_followed),
            Op::Not => self.prefix("not", term, is_followed),
            Op::Size(size) => self.prefix(size.word(), term, is_followed),
            Op::Temporal(op) => self.prefix(op.word(), term, is_followed),
            Op::Binary(op) => self.infix(&[op.sign()], term, is_followed),
            Op::Arithmetic(op) => self.infix(&[op.sign()], term, is_followed),
            Op::TemporalBinary(op) => self.infix(&[op.word()], term, is_followed),
            Op::Connective(connective) => self.infix(&[connective.word()], term, is_followed),
            Op::Test { test, is_negated } => match (test, is_negated) {
                (Test::In, false) => self.infix(&["in"], term, is_followed),
                (Test::In, true) => self.infix(&["not", "in"], term, is_followed),
                (Test::Compare(Comparison::Equal), true) => self.infix(&["!="], term, is_followed),
                (Test::Compare(comparison), false) => self.infix(&[comparison.sign()], term, is_followed),
                (Test::Compare(comparison), true) => self.infix(&["not", comparison.sign()], term, is_followed),
            },
            Op::Mapping(from, to) => {
                self.infix(&["in"], term, true);
                let stated = |it: &Multiplicity| (*it != Multiplicity::Set).then(|| it.word());
                self.words.extend([stated(from), Some("->"), stated(to)].into_iter().flatten().map(Word::from));
                self.operand(term, 2, is_followed);
            }
            Op::Binder { quantifier, has_bar } => {
                self.word(quantifier.word());
                let needs_bar = *has_bar || term.operands[1].op != Op::Block;
                self.infix(if needs_bar { &["|"] } else { &[] }, term, false);
            }
            Op::Decl { vars, is_disjoint } => {
                if *is_disjoint {
                    self.word("disj");
                }
                for (index, var) in vars.iter().enumerate() {
                    self.name(var.name);
                    self.word(if index + 1 < vars.len() { "," } else { ":" });
                }
                self.operand(term, 0, false);
            }
            Op::Decls => self.infix(&[","], term, false),
        }
    }

    /// Whether it is a field that is written with its signature, in brackets of its own.
    fn is_qualified(&self, term: &Term) -> bool {
        let (Op::Field(field), Care::Unambiguous, None) = (&term.op, self.care, &term.written) else { return false };
        let model = self.text.model;
        model.fields.iter().filter(|other| other.name == model[*field].name).count() > 1
    }
}

impl Connective {
    fn word(self) -> &'static str {
        match self {
            Connective::And => "and",
            Connective::Or => "or",
            Connective::Implies => "implies",
            Connective::Iff => "iff",
        }
    }
}
