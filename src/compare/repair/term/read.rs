//! Makes a term of a typed expression. `None` means that it has something which the screen cannot evaluate, such as a
//! quantifier over sets, `sum` or a string.

use std::ops::Range;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Connective, Maker, Op, Piece, Term, Test, Text};
use crate::compare::repair::screen::{Kinds, Var};
use crate::model::*;

/// Calls are read again at each use, which can take exponential time.
const MAX_READ_NODES: usize = 5000;
/// The names from here on belong to the variables of other text than the answer's, and are never written.
const FOREIGN_NAMES: u32 = 1 << 24;

/// A term with the numbers of the words of the answer that it was read from.
struct Placed {
    term: Term,
    words: Option<Range<usize>>,
}

pub struct Reader<'r> {
    maker: &'r Maker<'r>,
    /// That of the answer, if it is the answer that is read. In anything else, names and the user's calls are inlined.
    text: Option<&'r Text<'r>>,
    values: Vec<(VarId, Term)>,
    nodes: usize,
}

impl<'r> Reader<'r> {
    pub fn plain(maker: &'r Maker<'r>) -> Reader<'r> {
        Reader { maker, text: None, values: Vec::new(), nodes: 0 }
    }

    pub fn of_answer(maker: &'r Maker<'r>, text: &'r Text<'r>) -> Reader<'r> {
        Reader { text: Some(text), ..Reader::plain(maker) }
    }

    pub fn body_of(&mut self, func: FuncId, arguments: &[Term]) -> Option<Term> {
        let func = &self.maker.model[func];
        self.with_values(func.param_vars(), arguments, &func.body)
    }

    pub fn with_values(&mut self, vars: impl Iterator<Item = VarId>, values: &[Term], expr: &Expr) -> Option<Term> {
        let outer = self.values.len();
        self.values.extend(vars.zip(values.iter().cloned()));
        let read = self.read(expr);
        self.values.truncate(outer);
        Some(read?.term)
    }

    fn read(&mut self, expr: &Expr) -> Option<Placed> {
        use ExprKind as Kind;
        self.nodes += 1;
        if self.nodes > MAX_READ_NODES {
            return None;
        }
        let words = self.text.and_then(|text| text.words_at(expr.span));
        let op = match &expr.kind {
            Kind::IntToSet(inner) | Kind::SetToInt(inner) => return self.read(inner),
            Kind::Var(var) => return Some(Placed { term: self.value_of(*var)?, words }),
            Kind::Let { var, value, body } => return self.binding(*var, value, body, words),
            Kind::Call(func, arguments) if self.is_inlined(*func) => {
                let arguments: Vec<Term> =
                    arguments.iter().map(|it| Some(self.read(it)?.term)).collect::<Option<_>>()?;
                return Some(Placed { term: self.body_of(*func, &arguments)?, words: None });
            }
            Kind::And(parts) if !self.is_block(parts, &words) => return self.chain(Connective::And, parts),
            Kind::Or(parts) => return self.chain(Connective::Or, parts),
            Kind::Quantified { quantifier, decls, body } => return self.binder(Some(*quantifier), decls, body, words),
            Kind::Comprehension { decls, body } => return self.binder(None, decls, body, words),
            // `a != b` is one test to its writer.
            Kind::Not(inner) if inner.span == expr.span && test_of(inner).is_some() => {
                return self.operation(Op::Test { test: test_of(inner)?, is_negated: true }, &inner.children(), words);
            }
            Kind::In(_, Bound { multiplicity: Multiplicity::Set, shape: Shape::Arrow(arrow) }) => {
                Op::Mapping(arrow.left_multiplicity, arrow.right_multiplicity)
            }
            Kind::In(part, bound) if bound.multiplicity != Multiplicity::Set => {
                return self.sized_part(part, bound.multiplicity.size()?, bound.plain()?, words);
            }
            Kind::In(..) | Kind::Equal(..) | Kind::Compare(..) => Op::Test { test: test_of(expr)?, is_negated: false },
            Kind::And(_) => Op::Block,
            Kind::Call(func, _) => Op::Call(*func),
            Kind::If { .. } => Op::If,
            Kind::Not(_) => Op::Not,
            Kind::Implies(..) => Op::Connective(Connective::Implies),
            Kind::Iff(..) => Op::Connective(Connective::Iff),
            Kind::Size(size, _) => Op::Size(*size),
            Kind::Disjoint(_) => Op::Disjoint,
            Kind::Temporal(op, _) => Op::Temporal(*op),
            Kind::TemporalBinary(op, ..) => Op::TemporalBinary(*op),
            Kind::Sig(sig) => Op::Sig(*sig),
            Kind::Field(field) => Op::Field(*field),
            Kind::Empty => Op::Empty { arity: expr.ty.arity() },
            Kind::Iden => Op::Iden,
            Kind::Unary(op, _) => Op::Unary(*op),
            Kind::Binary(op, ..) => Op::Binary(*op),
            Kind::Literal(number) => Op::Number(*number),
            Kind::Count(_) => Op::Count,
            Kind::Arithmetic(op, ..) => Op::Arithmetic(*op),
            Kind::TotalOrder { .. } | Kind::Sum { .. } | Kind::Str(_) => return None,
            Kind::IntNext | Kind::IntMin | Kind::IntMax | Kind::ZeroMinus(_) => return None,
        };
        self.operation(op, &expr.children(), words)
    }

    /// A part of the reference may be put into the answer, where only the library's functions can be called.
    fn is_inlined(&self, func: FuncId) -> bool {
        let model = self.maker.model;
        self.text.is_none() && !model.sources.in_library(model[func].span)
    }

    fn value_of(&self, var: VarId) -> Option<Term> {
        self.values.iter().rfind(|(other, _)| *other == var).map(|(_, value)| value.clone())
    }

    fn name_of(&self, var: VarId) -> u32 {
        self.text.and_then(|text| text.name(&self.maker.model[var].name)).unwrap_or(FOREIGN_NAMES + var.0)
    }

    fn is_block(&self, parts: &[Expr], words: &Option<Range<usize>>) -> bool {
        let (Some(text), Some(words), Some(first)) = (self.text, words, parts.first()) else { return parts.len() != 1 };
        text.word(words.start) == "{" && text.words_at(first.span).is_none_or(|inner| inner.start > words.start)
    }

    /// With the brackets that stand around it.
    fn operand(&mut self, expr: &Expr) -> Option<Placed> {
        let mut placed = self.read(expr)?;
        while let (Some(text), Some(words)) = (self.text, &placed.words)
            && text.is_bracketed(words)
        {
            let term = self.maker.make(Op::Brackets, &[&placed.term])?;
            placed = Placed { term, words: Some(words.start - 1..words.end + 1) };
        }
        Some(placed)
    }

    fn operation(&mut self, op: Op, operands: &[&Expr], words: Option<Range<usize>>) -> Option<Placed> {
        let operands = operands.iter().map(|operand| self.operand(operand)).collect::<Option<_>>()?;
        self.placed(op, operands, words)
    }

    fn placed(&self, op: Op, operands: Vec<Placed>, words: Option<Range<usize>>) -> Option<Placed> {
        let written = words.clone().map(|words| pieces(&op, &operands, words).into());
        let operands: SmallVec<[Term; 2]> = operands.into_iter().map(|operand| operand.term).collect();
        Some(Placed { term: self.maker.node(op, operands, written)?, words })
    }

    /// `part in one whole`, whose text is not edited.
    fn sized_part(
        &mut self,
        part: &Expr,
        size: Quantifier,
        whole: &Expr,
        words: Option<Range<usize>>,
    ) -> Option<Placed> {
        let part = self.read(part)?.term;
        let whole = self.read(whole)?.term;
        let is_in = self.maker.make(Op::Test { test: Test::In, is_negated: false }, &[&part, &whole])?;
        let has_size = self.maker.make(Op::Size(size), &[&part])?;
        let operands = [is_in, has_size].map(|term| Placed { term, words: None });
        self.placed(Op::Connective(Connective::And), operands.into(), words)
    }

    fn chain(&mut self, connective: Connective, parts: &[Expr]) -> Option<Placed> {
        let (first, rest) = parts.split_first()?;
        let mut left = self.operand(first)?;
        for part in rest {
            let right = self.operand(part)?;
            let words = covering(&left, &right);
            left = self.placed(Op::Connective(connective), vec![left, right], words)?;
        }
        Some(left)
    }

    fn binding(&mut self, var: VarId, value: &Expr, body: &Expr, words: Option<Range<usize>>) -> Option<Placed> {
        let value = self.operand(value)?;
        if self.text.is_none() {
            return Some(Placed { term: self.with_values([var].into_iter(), &[value.term], body)?, words });
        }
        let name = self.name_of(var);
        self.values.push((var, self.maker.make(Op::Named(name), &[&value.term])?));
        let body = self.operand(body)?;
        self.values.pop();
        self.placed(Op::Let(name), vec![value, body], words)
    }

    /// With no quantifier, it is a comprehension.
    fn binder(
        &mut self,
        quantifier: Option<Quantifier>,
        decls: &[Decl],
        body: &Expr,
        words: Option<Range<usize>>,
    ) -> Option<Placed> {
        let outer = self.values.len();
        let (first, rest) = decls.split_first()?;
        let mut head = self.declaration(first)?;
        for decl in rest {
            let next = self.declaration(decl)?;
            let words = covering(&head, &next);
            head = self.placed(Op::Decls, vec![head, next], words)?;
        }
        let body = self.operand(body)?;
        self.values.truncate(outer);
        let Some(quantifier) = quantifier else { return self.placed(Op::Comprehension, vec![head, body], words) };
        let has_bar = head.words.as_ref().zip(body.words.as_ref()).is_none_or(|(head, body)| head.end < body.start);
        // Its usual spelling is the only one, and that also gives a bar to a body that is no longer a block.
        let is_spelled_out = head.words.is_some() && body.words.is_some();
        let op = Op::Binder { quantifier, has_bar };
        let placed = self.placed(op, vec![head, body], words.clone().filter(|_| !is_spelled_out))?;
        Some(Placed { words, ..placed })
    }

    fn declaration(&mut self, decl: &Decl) -> Option<Placed> {
        let model = self.maker.model;
        let range = self.operand(decl.range()?)?;
        let mut vars = Vec::new();
        for &id in &decl.vars {
            let var = Var { name: self.name_of(id), kinds: Kinds::of_type(model, &model[id].ty) };
            self.values.push((id, self.maker.make(Op::Var(var), &[])?));
            vars.push(var);
        }
        let names = self.text.and_then(|text| text.words_at(model[decl.vars[0]].span));
        let words = names.zip(range.words.clone());
        let words = words.map(|(names, range)| names.start.saturating_sub(usize::from(decl.disjoint))..range.end);
        self.placed(Op::Decl { vars, is_disjoint: decl.disjoint }, vec![range], words)
    }
}

fn test_of(formula: &Expr) -> Option<Test> {
    match &formula.kind {
        ExprKind::In(_, Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(_) }) => Some(Test::In),
        ExprKind::Equal(..) => Some(Test::Compare(Comparison::Equal)),
        ExprKind::Compare(comparison, ..) => Some(Test::Compare(*comparison)),
        _ => None,
    }
}

fn covering(left: &Placed, right: &Placed) -> Option<Range<usize>> {
    let words = left.words.as_ref()?.start..right.words.as_ref()?.end;
    (!words.is_empty()).then_some(words)
}

/// The words of an operation, with a gap for each operand. There are no gaps unless each operand has words of its own.
fn pieces(op: &Op, operands: &[Placed], words: Range<usize>) -> Vec<Piece> {
    let whole = || words.clone().map(Piece::Written).collect();
    let Some(places) = operands.iter().map(|operand| operand.words.clone()).collect::<Option<Vec<_>>>() else {
        return whole();
    };
    let mut pieces = Vec::new();
    let mut next = words.start;
    for (index, place) in places.into_iter().enumerate().sorted_by_key(|(_, place)| place.start) {
        if place.start < next || place.end > words.end {
            return whole();
        }
        pieces.extend((next..place.start).map(Piece::Written));
        pieces.push(Piece::Operand(index, op.level_of_operand(index).min(operands[index].term.level())));
        next = place.end;
    }
    pieces.extend((next..words.end).map(Piece::Written));
    pieces
}
