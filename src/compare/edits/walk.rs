//! Goes through the syntax tree of a file, and notes the slips that fit each node.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::families::{self, Words};
use super::text::{Text, extent};
use super::{Edit, Kind, names};
use crate::model::{Model, VarId};
use crate::source::{FileId, Span};
use crate::syntax::Token;
use crate::syntax::ast::{self, Binary, Binder, Decl, Expr, ParagraphKind, Unary};
use crate::syntax::operators::{BinaryOp, Level, Multiplicity, Quantifier, UnaryOp};

pub struct Walk<'a> {
    model: &'a Model,
    text: Text<'a>,
    /// By the place of their names.
    vars: FxHashMap<Span, VarId>,
    /// Outermost first.
    in_scope: Vec<VarId>,
    pub edits: Vec<Edit>,
}

impl<'a> Walk<'a> {
    pub fn new(model: &'a Model, file: FileId, text: Text<'a>) -> Walk<'a> {
        let all = model.vars.iter().zip(0..).map(|(var, number)| (var.span, VarId(number)));
        let vars = all.filter(|(span, _)| span.file == file).collect();
        Walk { model, text, vars, in_scope: Vec::new(), edits: Vec::new() }
    }

    pub fn paragraph(&mut self, paragraph: &ParagraphKind) {
        self.in_scope.clear();
        match paragraph {
            ParagraphKind::Sig(sig) => self.sig(sig),
            ParagraphKind::Fact(fact) => self.expr(&fact.body),
            ParagraphKind::Func(func) => {
                for name in func.params.iter().flat_map(|decl| &decl.names) {
                    self.bind(name);
                }
                self.expr(&func.body);
            }
            ParagraphKind::Enum(_)
            | ParagraphKind::Macro(_)
            | ParagraphKind::Assertion(_)
            | ParagraphKind::Commands(_) => {}
        }
    }

    fn replace(&mut self, span: Span, replacement: &str, kind: Kind) {
        self.edits.push(Edit { span, replacement: self.text.spaced(span, replacement), kind });
    }

    /// Puts each of the words in the place of a keyword or an operator.
    fn offer(&mut self, span: Span, words: Words, kind: Kind) {
        for word in words {
            let takes_blanks = word.is_empty() && kind != Kind::Prime;
            self.replace(if takes_blanks { self.text.with_blanks(span) } else { span }, word, kind);
        }
    }

    fn insert_before(&mut self, span: Span, word: &str, kind: Kind) {
        self.replace(Span { end: span.start, ..span }, &format!("{word} "), kind);
    }

    fn find(&self, within: Span, is_wanted: impl Fn(Token) -> bool) -> Option<Span> {
        self.text.tokens(within).iter().find(|lexeme| is_wanted(lexeme.token)).map(|lexeme| lexeme.span)
    }

    /// The first token.
    fn keyword(&self, expr: &Expr) -> Span {
        self.find(expr.span, |_| true).unwrap_or(expr.span)
    }

    fn bind(&mut self, name: &ast::Name) {
        self.in_scope.extend(self.vars.get(&name.span));
    }

    fn sig(&mut self, sig: &ast::Sig) {
        if let Some(word) = self.find(sig.head, |token| matches!(token, Token::One | Token::Lone | Token::Some)) {
            self.offer(word, families::sig_multiplicity(sig.qualifiers.multiplicity), Kind::Multiplicity);
        }
        if let Some(word) = self.find(sig.head, |token| token == Token::Abstract) {
            self.offer(word, &[""], Kind::Abstract);
        }
        for field in &sig.fields {
            self.field(field);
        }
        if let Some(fact) = &sig.fact {
            self.expr(fact);
        }
    }

    /// The names in a field's bound stay, since they make its type.
    fn field(&mut self, field: &Decl) {
        if field.is_definition {
            return self.expr(&field.bound);
        }
        self.drop_disj(field);
        let bound = &field.bound;
        let written = match bound.kind {
            ast::Kind::Binary(Binary::Arrow(..), _) => return self.arrows(bound),
            ast::Kind::Unary(Unary::Seq, _) => return,
            ast::Kind::Unary(Unary::Set, _) => Multiplicity::Set,
            ast::Kind::Unary(Unary::Size(Quantifier::Lone), _) => Multiplicity::Lone,
            ast::Kind::Unary(Unary::Size(Quantifier::One), _) => Multiplicity::One,
            ast::Kind::Unary(Unary::Size(Quantifier::Some), _) => Multiplicity::Some,
            _ => {
                // A bound that states no multiplicity has `one`.
                for word in families::multiplicity(Multiplicity::One) {
                    self.insert_before(self.text.bracketed(bound.span), word, Kind::Multiplicity);
                }
                return;
            }
        };
        self.offer(self.keyword(bound), families::multiplicity(written), Kind::Multiplicity);
    }

    /// The multiplicities on the arrows of a field's bound.
    fn arrows(&mut self, bound: &Expr) {
        let ast::Kind::Binary(Binary::Arrow(left, right), sides) = &bound.kind else { return };
        self.arrow(*left, *right, sides);
        let is_last = !matches!(sides[1].kind, ast::Kind::Binary(Binary::Arrow(..), _));
        if is_last && *right == Multiplicity::Set {
            self.insert_before(self.text.bracketed(sides[1].span), "lone", Kind::Multiplicity);
        }
        for side in sides.iter() {
            self.arrows(side);
        }
    }

    fn arrow(&mut self, left: Multiplicity, right: Multiplicity, sides: &[Expr; 2]) {
        let tokens = self.text.between(sides[0].span, sides[1].span);
        let ends = [(left, tokens.first().copied()), (right, tokens.last().copied())];
        for (written, word) in ends {
            if let Some(word) = word.filter(|_| written != Multiplicity::Set) {
                self.offer(word.span, families::multiplicity(written), Kind::Multiplicity);
            }
        }
    }

    fn drop_disj(&mut self, decl: &Decl) {
        let head = Span { end: decl.bound.span.start, ..decl.span };
        let words = self.text.tokens(head).iter().filter(|lexeme| lexeme.token == Token::Disj);
        for word in words.map(|lexeme| lexeme.span).collect_vec() {
            self.offer(word, &[""], Kind::Disj);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        use ast::Kind::*;
        let outer = self.in_scope.len();
        match &expr.kind {
            Error | Str(_) | IntMin | IntMax | IntNext => {}
            Name(name) | Global(name) => self.name(name, expr.span),
            Number(value) => {
                for neighbour in [value - 1, value + 1] {
                    self.replace(expr.span, &neighbour.to_string(), Kind::Number);
                }
            }
            Block(parts) => {
                for part in parts {
                    self.replace(self.text.bracketed(part.span), "", Kind::Constraint);
                }
                self.all(parts);
            }
            And(parts) => self.chain(parts, &["or", "implies"]),
            Or(parts) => self.chain(parts, &["and"]),
            Unary(op, operand) => self.unary(*op, expr, operand),
            Binary(op, sides) => self.binary(*op, expr, sides),
            Apply(callee, arguments) => {
                for (left, right) in arguments.iter().tuple_windows() {
                    self.reverse(left, right, Level::Binder);
                }
                self.expr(callee);
                self.all(arguments);
            }
            Disjoint(parts) | TotalOrder(parts) => self.all(parts),
            If(parts) => {
                self.reverse(&parts[1], &parts[2], Level::Implies);
                self.all(&parts[..]);
            }
            Let(name, parts) => {
                self.expr(&parts[0]);
                self.bind(name);
                self.expr(&parts[1]);
            }
            Binder(binder, decls, body) => self.binder(*binder, expr, decls, body),
        }
        self.in_scope.truncate(outer);
    }

    fn all(&mut self, parts: &[Expr]) {
        for part in parts {
            self.expr(part);
        }
    }

    fn name(&mut self, written: &str, span: Span) {
        let model = self.model;
        // Qualifiers and `@` stay as they are.
        let name = written.rsplit('/').next().unwrap_or(written);
        let span = Span { start: span.end - name.len() as u32, ..span };
        let others = match self.in_scope.iter().rfind(|&&var| model[var].name == written) {
            Some(&var) => names::for_local(model, var, &self.in_scope),
            None => names::for_global(model, name),
        };
        for other in others {
            self.replace(span, other, Kind::Name);
        }
    }

    /// A run of `and` or of `or`. A part is left out with the operator after it or, if it is the last, before it.
    fn chain(&mut self, parts: &[Expr], stand_ins: Words) {
        for (index, (left, right)) in parts.iter().tuple_windows().enumerate() {
            let Some(operator) = extent(self.text.between(left.span, right.span)) else { continue };
            self.offer(operator, stand_ins, Kind::Connective);
            self.offer(self.text.bracketed(left.span).to(operator), &[""], Kind::Constraint);
            if index + 2 == parts.len() {
                self.replace(operator.to(self.text.bracketed(right.span)), "", Kind::Constraint);
            }
        }
        self.all(parts);
    }

    fn unary(&mut self, op: Unary, whole: &Expr, operand: &Expr) {
        let operator = match op {
            Unary::Relational(UnaryOp::Prime) => self.text.tokens(whole.span).last().map_or(whole.span, |it| it.span),
            _ => self.keyword(whole),
        };
        if let Some((kind, words)) = families::unary(op) {
            self.offer(operator, words, kind);
        }
        self.expr(operand);
    }

    fn binary(&mut self, op: Binary, whole: &Expr, sides: &[Expr; 2]) {
        let [left, right] = sides;
        if let Some(operator) = extent(self.text.between(left.span, right.span)) {
            if let Some((kind, words)) = families::binary(op) {
                self.offer(operator, words, kind);
            }
            match op {
                Binary::Implies => self.offer(Span { end: operator.end, ..whole.span }, &[""], Kind::Constraint),
                Binary::Relational(BinaryOp::Union | BinaryOp::Difference | BinaryOp::Intersection) => {
                    let rest = Span { start: self.text.bracketed(left.span).end, ..whole.span };
                    self.replace(rest, "", Kind::SetOperator);
                }
                Binary::Arrow(left, right) => self.arrow(left, right, sides),
                _ => {}
            }
        }
        if families::is_often_reversed(op) {
            self.reverse(left, right, level(whole));
        }
        self.all(sides);
    }

    /// Swaps the two operands of an operator of this level, and keeps what stands between them.
    fn reverse(&mut self, left: &Expr, right: &Expr, around: Level) {
        let [first, second] = [left, right].map(|side| self.text.bracketed(side.span));
        if self.text.of(first) == self.text.of(second) {
            return;
        }
        let middle = self.text.of(Span { start: first.end, end: second.start, ..first });
        let reversed = format!("{}{middle}{}", self.movable(right, around), self.movable(left, around));
        self.replace(first.to(second), &reversed, Kind::Order);
    }

    /// The text of an operand, in brackets if it might group otherwise on the other side of its operator.
    fn movable(&self, operand: &Expr, around: Level) -> String {
        let span = self.text.bracketed(operand.span);
        let text = self.text.of(span);
        if level(operand) > around || span != operand.span { text.to_owned() } else { format!("({text})") }
    }

    fn binder(&mut self, binder: Binder, whole: &Expr, decls: &[Decl], body: &Expr) {
        if let Binder::Quantifier(written) = binder {
            self.offer(self.keyword(whole), families::quantifier(written), Kind::Quantifier);
        }
        for decl in decls {
            if decl.is_disjoint {
                self.drop_disj(decl);
            } else if decl.names.len() > 1 {
                self.insert_before(decl.span, "disj", Kind::Disj);
            }
            self.expr(&decl.bound);
            for name in &decl.names {
                self.bind(name);
            }
        }
        self.expr(body);
    }
}

/// How tightly an expression holds together, or less than that.
fn level(expr: &Expr) -> Level {
    match &expr.kind {
        ast::Kind::Let(..) | ast::Kind::Binder(..) | ast::Kind::Binary(Binary::Then, _) => Level::Binder,
        ast::Kind::Or(_) => Level::Or,
        ast::Kind::And(_) => Level::And,
        ast::Kind::Binary(Binary::Iff, _) => Level::Iff,
        ast::Kind::If(_) | ast::Kind::Binary(Binary::Implies, _) => Level::Implies,
        ast::Kind::Binary(Binary::Temporal(_), _) => Level::Until,
        ast::Kind::Binary(Binary::In { .. } | Binary::Compare { .. }, _) => Level::Compare,
        ast::Kind::Binary(Binary::Arithmetic(op), _) => op.level(),
        ast::Kind::Binary(Binary::Relational(op), _) => op.level(),
        ast::Kind::Binary(Binary::Arrow(..), _) => Level::Arrow,
        ast::Kind::Apply(..) => Level::Call,
        ast::Kind::Unary(Unary::Relational(_), _) => Level::Closure,
        ast::Kind::Unary(Unary::Count | Unary::Sum, _) => Level::Count,
        ast::Kind::Unary(..) => Level::Not,
        _ => Level::Atom,
    }
}
