//! How an expression is written: its brackets, line breaks and indentation, which the typed model has dropped.

use itertools::Itertools;

use crate::model::{BinaryOp, Expr, ExprKind, TemporalOp};
use crate::source::{Sources, Span};

/// How many characters are kept at each end of a long stretch of text.
const KEPT_CHARS: usize = 22;

pub type Brackets = [&'static str; 2];
pub const ROUND: Brackets = ["(", ")"];
pub const BRACES: Brackets = ["{ ", " }"];

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Operator {
    Or,
    Iff,
    Implies,
    Else,
    And,
    #[strum(to_string = "+")]
    Union,
    #[strum(to_string = "-")]
    Difference,
    #[strum(to_string = "&")]
    Intersection,
}

/// A node that is written as operands with an operator between them.
pub struct Infix<'e> {
    pub node: &'e Expr,
    pub operator: Operator,
    pub operands: Vec<&'e Expr>,
}

impl Infix<'_> {
    /// The same operator on other operands; a single one stands for itself.
    pub fn over(&self, operands: impl IntoIterator<Item = Expr>) -> Expr {
        let operands = operands.into_iter().collect_vec();
        let kind = match (self.operator, &operands[..]) {
            (_, [only]) => return only.clone(),
            (Operator::And, _) => ExprKind::And(operands),
            (Operator::Or, _) => ExprKind::Or(operands),
            _ => {
                let mut operands = operands.into_iter();
                self.node.kind.map(&mut |old| operands.next().unwrap_or_else(|| old.clone()))
            }
        };
        Expr::new(kind, self.node.ty.clone(), self.node.span)
    }

    pub fn copies(&self, range: impl std::ops::RangeBounds<usize>) -> Vec<Expr> {
        self.operands.iter().enumerate().filter(|(at, _)| range.contains(at)).map(|(_, &it)| it.clone()).collect()
    }

    pub fn last(&self) -> usize {
        self.operands.len() - 1
    }
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    pub sources: &'a Sources,
}

impl<'a> Layout<'a> {
    /// `None` for a block, and for what a macro or the checker has put together from several places.
    pub fn infix<'e>(self, node: &'e Expr) -> Option<Infix<'e>> {
        let operator = match node.kind {
            ExprKind::Or(_) => Operator::Or,
            ExprKind::Iff(..) => Operator::Iff,
            ExprKind::Implies(..) => Operator::Implies,
            ExprKind::If { .. } if node.ty == crate::model::Type::Formula => Operator::Else,
            ExprKind::And(_) if !self.is_block(node) => Operator::And,
            ExprKind::Binary(BinaryOp::Union, ..) => Operator::Union,
            ExprKind::Binary(BinaryOp::Difference, ..) => Operator::Difference,
            ExprKind::Binary(BinaryOp::Intersection, ..) => Operator::Intersection,
            _ => return None,
        };
        let operands = node.children();
        let is_sequence = operands.iter().tuple_windows().any(|(a, b)| self.gap(a, b).contains(';'));
        (operands.len() > 1 && is_in_order(node) && !is_sequence).then_some(Infix { node, operator, operands })
    }

    pub fn is_block(self, node: &Expr) -> bool {
        matches!(&node.kind, ExprKind::And(parts) if parts.first().is_none_or(|first| first.span.start > node.span.start))
            && self.sources.text(node.span).starts_with('{')
    }

    /// The text between two operands: their operator, with any brackets of theirs.
    pub fn gap(self, left: &Expr, right: &Expr) -> &'a str {
        self.sources.text(Span { start: left.span.end, end: right.span.start, ..left.span })
    }

    /// Whether the operator after this operand stands at a line break.
    pub fn breaks_after(self, infix: &Infix, at: usize) -> bool {
        self.gap(infix.operands[at], infix.operands[at + 1]).contains('\n')
    }

    /// Whether this operand has no round brackets around it.
    pub fn is_bare(self, infix: &Infix, at: usize) -> bool {
        match infix.operands.get(at + 1) {
            Some(next) => !self.gap(infix.operands[at], next).contains(')'),
            None => infix.node.span.end == infix.operands[at].span.end,
        }
    }

    /// The operand that a node ends in, if no bracket or brace closes after it.
    pub fn open_end(self, node: &Expr) -> Option<&Expr> {
        let is_open_ended = self.infix(node).is_some()
            || matches!(
                node.kind,
                ExprKind::Not(_) | ExprKind::Temporal(..) | ExprKind::Quantified { .. } | ExprKind::Let { .. }
            );
        let last = *node.children().last().filter(|_| is_open_ended)?;
        (last.span.end == node.span.end && last.span.start > node.span.start && !self.is_block(last)).then_some(last)
    }

    /// The node, the operand that it ends in, the one that this ends in, and so on.
    pub fn right_edge(self, node: &Expr) -> Vec<&Expr> {
        std::iter::successors(Some(node), |node| self.open_end(node)).collect()
    }

    /// The text before a node on its line.
    fn margin(self, node: &Expr) -> &'a str {
        let before = self.sources.text(Span { start: 0, end: node.span.start, ..node.span });
        before.rsplit('\n').next().unwrap_or_default()
    }

    /// The column at which a node starts. A tab counts as four.
    pub fn column(self, node: &Expr) -> usize {
        width(self.margin(node).trim_end_matches('('))
    }

    /// The indentation of the line on which a node starts.
    pub fn indentation(self, node: &Expr) -> usize {
        let margin = self.margin(node);
        width(&margin[..margin.len() - margin.trim_start().len()])
    }

    pub fn starts_line(self, node: &Expr) -> bool {
        self.column(node) == self.indentation(node)
    }

    /// The span with the brackets that it cuts in two.
    pub fn balanced(self, span: Span) -> Span {
        let text = &self.sources.file(span.file).text;
        let (mut unopened, mut unclosed) = (0, 0);
        for letter in without_comments(self.sources.text(span)).chars() {
            match letter {
                '(' => unclosed += 1,
                ')' if unclosed > 0 => unclosed -= 1,
                ')' => unopened += 1,
                _ => {}
            }
        }
        let opening = text[..span.start as usize].rmatch_indices('(').take(unopened).last();
        let closing = text[span.end as usize..].match_indices(')').take(unclosed).last();
        let start = opening.map_or(span.start, |(at, _)| at as u32);
        Span { start, end: closing.map_or(span.end, |(at, _)| span.end + at as u32 + 1), ..span }
    }

    /// The text with brackets around each group.
    pub fn bracketed(self, whole: Span, groups: &[Span], brackets: Brackets) -> String {
        self.pieces(whole, groups, brackets).map(|(piece, bracket)| format!("{piece}{bracket}")).collect()
    }

    /// The same on one line, with the middle of each long stretch left out.
    pub fn abridged(self, whole: Span, groups: &[Span], brackets: Brackets) -> String {
        let shorten = |piece: &str| {
            let line = without_comments(piece).replace(char::is_whitespace, " ");
            let letters = line.chars().dedup_by(|&a, &b| a == ' ' && b == ' ').collect_vec();
            if letters.len() <= 3 * KEPT_CHARS {
                return String::from_iter(letters);
            }
            let (head, tail) = (&letters[..KEPT_CHARS], &letters[letters.len() - KEPT_CHARS..]);
            format!("{} … {}", String::from_iter(head), String::from_iter(tail))
        };
        self.pieces(whole, groups, brackets).map(|(piece, bracket)| shorten(piece) + bracket).collect()
    }

    /// The stretches of the text, each with the bracket that follows it.
    fn pieces(self, whole: Span, groups: &[Span], brackets: Brackets) -> impl Iterator<Item = (&'a str, &'static str)> {
        let groups = groups.iter().map(|&group| self.balanced(group));
        let brackets = groups.flat_map(|group| [(group.start, brackets[0]), (group.end, brackets[1])]).sorted();
        let cuts = [(whole.start, "")].into_iter().chain(brackets).chain([(whole.end, "")]);
        cuts.tuple_windows()
            .map(move |((start, _), (end, bracket))| (self.sources.text(Span { start, end, ..whole }), bracket))
    }
}

/// The word of an `always` or an `eventually`.
pub fn lasting_word(node: &Expr) -> Option<&'static str> {
    match node.kind {
        ExprKind::Temporal(TemporalOp::Always, _) => Some("always"),
        ExprKind::Temporal(TemporalOp::Eventually, _) => Some("eventually"),
        _ => None,
    }
}

/// The same, or the word of an `after`.
pub fn prefix_word(node: &Expr) -> Option<&'static str> {
    lasting_word(node).or(matches!(node.kind, ExprKind::Temporal(TemporalOp::After, _)).then_some("after"))
}

/// Whether the operands stand one after the other within the node.
pub fn is_in_order(node: &Expr) -> bool {
    let operands = node.children();
    operands.iter().all(|operand| node.span.contains(operand.span))
        && operands.iter().tuple_windows().all(|(a, b)| a.span.end <= b.span.start)
}

fn width(text: &str) -> usize {
    text.chars().map(|letter| if letter == '\t' { 4 } else { 1 }).sum()
}

fn without_comments(text: &str) -> String {
    let code =
        |line: &str| ["//", "--"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line)).to_owned();
    text.split('\n').map(code).join("\n")
}
