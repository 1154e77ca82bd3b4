//! The wording of syntax errors. Each hint is chosen from the tokens around the error.

use super::{Failed, Parse, Parser};
use crate::source::{Code, Diagnostic, Span, closest, excerpt};
use crate::syntax::ast::{Name, ParagraphKind, Parents, Unary};
use crate::syntax::token::{Lexeme, Token};
use crate::syntax::{Dialect, MAX_NESTING, as_call};

const PARAGRAPH_WORDS: [&str; 10] =
    ["sig", "fact", "pred", "fun", "assert", "run", "check", "open", "enum", "abstract"];

fn syntax(message: impl Into<String>, span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, message).at(span)
}

impl Parser<'_> {
    /// The text of a span in backticks, on one line and cut short.
    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", excerpt(self.written(span)))
    }

    /// The plain error for the next token. At the end of the text it points at the last one.
    pub(super) fn found(&self, wanted: &str) -> Diagnostic {
        match self.peek() {
            Token::End => syntax(format!("expected {wanted}, but the text ends here"), self.previous().span),
            _ => syntax(format!("expected {wanted}, found {}", self.quote(self.span())), self.span()),
        }
    }

    /// The plain error for something left out. If its line simply ends, it points there and not at the next.
    fn left_out(&self, wanted: &str) -> Diagnostic {
        let last = self.previous().span;
        let line_ends = self.at > 0 && self.text[last.end as usize..self.span().start as usize].contains('\n');
        if line_ends { self.found(wanted).at(last) } else { self.found(wanted) }
    }

    /// The place for something that is missing after the last token.
    pub(super) fn after_previous(&self) -> Span {
        let last = self.previous().span;
        Span { start: last.end, ..last }
    }

    /// Reports the error, unless the lexer has already spoken of the next token.
    fn fail_here(&mut self, error: Diagnostic) -> Failed {
        if self.peek() == Token::Invalid { Failed } else { self.fail(error) }
    }

    fn fail_with(&mut self, error: Diagnostic, hint: Option<impl Into<String>>) -> Failed {
        self.fail_here(hint.into_iter().fold(error, |error, hint| error.hint(hint)))
    }

    pub(super) fn unexpected(&mut self, wanted: &str) -> Failed {
        let hint = match (self.previous().token, self.peek()) {
            (Token::Slash, _) => Some("`/` builds qualified names; to divide, write `div[a, b]`"),
            (Token::Name, Token::Minus) => Some("a name cannot hold `-`; use `_`"),
            (Token::Name, Token::Name) => Some("a name cannot hold a space"),
            _ => None,
        };
        self.fail_with(self.found(wanted), hint)
    }

    pub(super) fn missing_body(&mut self) -> Failed {
        let hint = match self.peek() {
            Token::Colon => "only a `fun` declares a result",
            Token::Name | Token::Minus if self.previous().token == Token::Name => {
                "a name is one word; a body is in braces"
            }
            _ => "a body is in braces: `{ … }`",
        };
        self.fail_here(self.left_out("`{` and a body").hint(hint))
    }

    pub(super) fn missing_value(&mut self) -> Failed {
        self.fail_here(self.left_out("`=` and a value").hint("`let` declares no type: write `let x = e | …`"))
    }

    pub(super) fn missing_let_body(&mut self, name: &Name) -> Failed {
        let hint = format!("a `let` names a value for what follows its `|`: `let {} = e | …`", name.text);
        self.fail_here(self.left_out("`|` and a body").hint(hint))
    }

    pub(super) fn too_deep(&mut self, span: Span) -> Failed {
        let message = format!("this expression is nested more deeply than the limit of {MAX_NESTING} levels");
        self.fail(Diagnostic::error(Code::Limit, message).at(span).hint("name its parts with functions or predicates"))
    }

    fn at_keyword(&self) -> bool {
        Token::keyword(self.written(self.span())).is_some() && self.peek() != Token::Name
    }

    fn keyword_as_name(&mut self) -> Failed {
        let word = self.quote(self.span());
        let edition = if self.peek().is_new_keyword() { " in Alloy 6" } else { "" };
        let error =
            Diagnostic::error(Code::ReservedWord, format!("{word} is a keyword{edition}, so it cannot be a name"));
        self.fail(error.at(self.span()).hint("choose another name"))
    }

    pub(super) fn missing_name(&mut self, what: &str) -> Failed {
        use Token::*;
        let used_as_name =
            matches!(self.ahead(1), Colon | Comma | OpenBrace | OpenSquare | Extends | Equal | CloseBrace);
        if self.at_keyword() && used_as_name && !self.at_paragraph() {
            return self.keyword_as_name();
        }
        let hint = match (self.previous().token, self.peek()) {
            (Comma, All | Some | No | One | Lone) => {
                "each quantifier needs its own `|`: write `all x: A | some y: B | …`"
            }
            (Comma, Bar) => "remove the comma before `|`",
            (All, _) => "a quantifier names a variable and its set: `all x: A | …`",
            (OpenBrace | Comma, One | Lone | Some | Set) => "a multiplicity follows the colon: `name: one Type`",
            (Comma, _) => "commas separate declarations; the formula follows a `|`",
            _ => return self.unexpected(what),
        };
        self.fail_here(self.found(what).hint(hint))
    }

    pub(super) fn primed_name(&mut self, name: &Name) -> Failed {
        let text = &name.text;
        let message = format!("`{text}'` cannot be a name: in Alloy 6, `'` means \"in the next state\"");
        let error = Diagnostic::error(Code::ReservedWord, message).at(name.span.to(self.span()));
        self.fail(error.hint(format!("choose another name, such as `{text}2`")))
    }

    /// Takes a `'`, which only Alloy 6 has as an operator.
    pub(super) fn prime(&mut self) -> Parse<()> {
        let span = self.take();
        match self.dialect {
            Dialect::V5 => Err(self.fail(syntax("in Alloy 5, `'` can only be part of a name", span).hint("remove it"))),
            _ => Ok(()),
        }
    }

    /// Takes a `;`, which must have a formula after it.
    pub(super) fn semicolon(&mut self) -> Parse<()> {
        let span = self.take();
        if self.dialect == Dialect::V5 || !self.at_expression() {
            let hint = "remove it: formulas need nothing between them, and in Alloy 6 `a ; b` means `a and after b`";
            return Err(self.fail(syntax("`;` does not end a formula", span).hint(hint).repair(span, "")));
        }
        Ok(())
    }

    pub(super) fn prime_after_brackets(&mut self, operand: Span) -> Failed {
        let hint = format!("put round brackets around {} before the `'`", self.quote(operand));
        self.fail(syntax("`'` cannot follow square brackets", self.span()).hint(hint))
    }

    pub(super) fn check_minus_after_prime(&mut self) {
        if matches!(self.ahead(1), Token::Number(_)) {
            let error = syntax("after `'`, this is read as a negative number", self.span().to(self.lexeme(1).span));
            self.report(error.hint("to subtract, write `minus[a, b]`; `-` is the difference of sets"));
        }
    }

    pub(super) fn binder_needs_brackets(&mut self, binder: Span, operator: Span) {
        let keyword = self.written(binder).split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let operator_text = self.quote(operator);
        let error = syntax(format!("this `{keyword}` needs round brackets to be part of {operator_text}"), binder)
            .label(operator, "the operator")
            .hint(format!("write `({keyword} …)`, so that it is clear where its body ends"));
        self.report(error.repair(binder, format!("({})", self.written(binder))));
    }

    pub(super) fn prefix_needs_brackets(&mut self, op: Unary, span: Span, before: Lexeme) {
        let (operand, operator) = (self.quote(span), self.quote(before.span));
        let hint = match (op, before.token) {
            (Unary::Size(_), Token::In | Token::Equal) => {
                "a word such as `some` or `no` tests a set and gives a formula: write `some (a & b)`, or use a quantifier"
                    .to_owned()
            }
            (Unary::Not, Token::In | Token::Equal) => format!("to negate {operator}, put `not` before it"),
            (Unary::Not, Token::Ampersand) => {
                "`&` intersects sets, and `a - b` is what of `a` is not in `b`; join formulas with `and`".to_owned()
            }
            (Unary::Size(_) | Unary::Temporal(_), Token::Ampersand) => {
                "`&` intersects sets; join formulas with `and`".to_owned()
            }
            (Unary::Size(_) | Unary::Not | Unary::Temporal(_), Token::Plus) => {
                "`+` unites sets; join formulas with `and` or `or`".to_owned()
            }
            (Unary::Not | Unary::Temporal(_), Token::Arrow) => "`->` builds pairs; implication is `implies`".to_owned(),
            (Unary::Size(_) | Unary::Not | Unary::Temporal(_), _) => {
                format!("{operand} is a formula, and {operator} needs a set or relation")
            }
            _ => format!("put round brackets around {operand}"),
        };
        self.report(syntax(format!("{operand} cannot follow {operator}"), span).hint(hint));
    }

    pub(super) fn missing_operand(&mut self) -> Failed {
        use Token::*;
        let before = self.previous();
        let touching = before.span.end == self.span().start;
        let operator = self.quote(before.span);
        if self.at_keyword() && before.token == Dot && !self.at_paragraph() {
            return self.keyword_as_name();
        }
        let hint = match (before.token, self.peek()) {
            (Equal, Equal) if touching => "equality is a single `=`".to_owned(),
            (Less, Greater) if touching => "inequality is `!=`".to_owned(),
            (Equal, Implies) | (Minus, Greater) | (Equal, Greater) => {
                "implication is `=>`, and a product is `->`".to_owned()
            }
            (Less, Arrow) if touching => "equivalence is `<=>` or `iff`".to_owned(),
            (Tilde | Caret | Star, _) => self.closure_order(before.span),
            (No | Some | One | Lone, In) => {
                "to deny membership, write `not in`; to quantify, `some x: A | …`".to_owned()
            }
            (_, Minus) => "only a number can be negative; to negate an expression, write `minus[0, x]`".to_owned(),
            (_, Disj) => {
                "`disj` takes square brackets, `disj[a, b]`, or follows a quantifier: `all disj x, y: A`".to_owned()
            }
            (Bar, _) if !self.at_infix() => "the body is missing: write a formula after `|`".to_owned(),
            (Colon, _) => "a declaration needs a set after its colon, as in `x: Node`".to_owned(),
            (OpenRound, CloseRound) => "a call with no arguments needs no brackets".to_owned(),
            _ if self.at_infix() || self.peek() == Dot => {
                format!("{} needs an operand on its left", self.quote(self.span()))
            }
            _ => format!("complete the expression, or remove {operator}"),
        };
        let wanted = if self.at == 0 { "an expression".to_owned() } else { format!("an expression after {operator}") };
        let error = self.left_out(&wanted).hint(hint);
        let both = before.span.to(self.span());
        self.fail_here(match (before.token, self.peek()) {
            (Equal, Equal) if touching => error.repair(both, "="),
            (Less, Greater) if touching => error.repair(both, "!="),
            (Less, Arrow) if touching => error.repair(both, "<=>"),
            (Equal, Implies) if touching => error.repair(both, "=>"),
            _ => error,
        })
    }

    fn closure_order(&self, operator: Span) -> String {
        format!("`{0}` goes between the dot and its relation, as in `x.{0}r`", self.written(operator))
    }

    /// Takes the bracket that closes the one at `open`.
    pub(super) fn close(&mut self, open: Span, closing: Token) -> Parse<()> {
        use Token::*;
        if self.eat(closing) || self.salvages {
            return Ok(());
        }
        let opener = self.quote(open);
        let closer = match closing {
            CloseBrace => "`}`",
            CloseRound => "`)`",
            _ => "`]`",
        };
        if self.peek() == End || self.at_paragraph() || (self.peek() == CloseBrace && closing != CloseBrace) {
            let error = syntax(format!("this {opener} is never closed"), open);
            let error = error.label(self.previous().span, format!("{closer} is missing, here or earlier"));
            let sign = closer.trim_matches('`');
            return Err(self.fail(error.hint(format!("add {closer}")).repair(self.after_previous(), sign)));
        }
        if self.at_keyword() && matches!(self.ahead(1), Dot | Colon) {
            return Err(self.keyword_as_name());
        }
        let found = self.quote(self.span());
        let hint = match (self.peek(), closing) {
            (CloseRound | CloseSquare, CloseBrace) => {
                let error = syntax(format!("this {found} closes nothing"), self.span());
                return Err(
                    self.fail(error.hint("remove it, or add the bracket that opens it").repair(self.span(), ""))
                );
            }
            (CloseRound | CloseSquare, _) => format!("{opener} is closed by {closer}"),
            (Bar, _) => {
                "`|` only follows a quantifier's variables, as in `some x: A | …`; disjunction is `or`".to_owned()
            }
            (Tilde | Caret | Star, _) => self.closure_order(self.span()),
            (Slash, _) => "a comment starts with `//` or `--`, and division is `div[a, b]`".to_owned(),
            (Colon, _)
                if self.previous().token == Name
                    && !matches!(self.lexemes[self.at.saturating_sub(2)].token, In | Dot) =>
            {
                format!("a declaration needs a quantifier before it: `all {}: …`", self.written(self.previous().span))
            }
            (Colon, _) => {
                "a colon declares a variable after a quantifier, as in `all x: A | …`; membership is `in`".to_owned()
            }
            (Comma, CloseRound) => "a call takes square brackets, `p[a, b]`, and a pair is `a -> b`".to_owned(),
            (Comma, _) => "a set of several is `a + b`, and formulas need no commas between them".to_owned(),
            (Else, _) => "`else` belongs to an implication: `a implies b else c`".to_owned(),
            (Extends, _) => "`extends` only declares signatures; in a formula, write `in`".to_owned(),
            (For, _) => "a loop is a quantifier, `all x: A | …`, and a command's scopes follow its `}`".to_owned(),
            _ if self.at_infix() || self.peek() == Dot => format!("{found} needs an operand on its left"),
            _ if self.at_expression() => format!("an operator such as `and` or `in` is missing before {found}"),
            _ => format!("remove {found}, or add {closer} before it"),
        };
        let wanted = if closing == CloseBrace { "a formula or `}`" } else { closer };
        let error = self.found(wanted).hint(hint);
        let before_open = self.lexemes[..self.lexemes.partition_point(|lexeme| lexeme.span < open)].last();
        let callee = before_open.filter(|before| before.token == Name && (self.peek(), closing) == (Comma, CloseRound));
        Err(self.fail_here(match callee.and_then(|callee| as_call(self.text, callee.span)) {
            Option::Some((brackets, square)) => error.repair(brackets, square),
            Option::None => error,
        }))
    }

    pub(super) fn missing_colon(&mut self, start: Span) -> Failed {
        let names = excerpt(self.written(self.since(start)));
        let hint = match self.peek() {
            Token::In => format!(
                "a declaration is `x: Set`, with a colon; `{names} in …` needs no quantifier to say that of all"
            ),
            Token::Name => "separate names with commas, and put the set after a colon: `x, y: Node`".to_owned(),
            Token::Dot | Token::Arrow => {
                "declare a plain name, and put the expression after the colon: `x: a.f`".to_owned()
            }
            _ if names.starts_with(char::is_uppercase) => format!("a name comes before the set: `x: {names}`"),
            _ => format!("say which set it ranges over: `{names}: …`"),
        };
        let error = self.left_out(&format!("`:` after `{names}`")).hint(hint);
        let is_in = self.peek() == Token::In;
        self.fail_here(if is_in { error.repair(self.after_previous().to(self.span()), ":") } else { error })
    }

    pub(super) fn missing_comma(&mut self) -> Failed {
        let place = if self.peek() == Token::Semicolon { self.span() } else { self.after_previous() };
        self.fail(
            self.found("`,` between two declarations").hint("separate declarations with commas").repair(place, ","),
        )
    }

    pub(super) fn missing_bar(&mut self) -> Failed {
        let hint = match self.peek() {
            _ if self.at_decl(0) => "separate declarations with commas",
            Token::Colon => "separate declarations with commas, and put `|` before the body",
            Token::CloseBrace | Token::CloseRound => {
                "a quantifier needs a formula: `some x: A | …`; to say that a set has members, `some A` is enough"
            }
            _ => "put `|` between the declarations and the formula that speaks of them",
        };
        let error = self.left_out("`|` and a body").hint(hint);
        self.fail_here(match self.peek() {
            _ if self.at_decl(0) => error.repair(self.after_previous(), ","),
            _ if self.at_expression() => error.repair(self.after_previous(), " |"),
            _ => error,
        })
    }

    pub(super) fn missing_fields(&mut self, parents: &Parents) -> Failed {
        let hint = match (parents, self.peek()) {
            (Parents::Extends(_), Token::Comma | Token::Plus) => {
                "a signature extends only one; use `in A + B` for a subset"
            }
            (Parents::None, Token::Name | Token::Colon) if !self.at_label() => {
                "write `sig A extends B {}` for a kind of `B`, or `sig A, B {}` for two signatures"
            }
            _ => "a signature needs braces even when it has no fields: `sig A {}`",
        };
        let error = self.found("`{` and the signature's fields").hint(hint);
        let ends_here = self.peek() == Token::End || self.at_paragraph();
        self.fail_here(if ends_here { error.repair(self.after_previous(), " {}") } else { error })
    }

    pub(super) fn not_a_paragraph(&mut self) -> Failed {
        let word = self.written(self.span()).to_lowercase();
        let meant = PARAGRAPH_WORDS.iter().find(|keyword| word.starts_with(**keyword));
        let meant = meant.copied().or_else(|| closest(&word, PARAGRAPH_WORDS));
        let after_command =
            matches!(self.module.paragraphs.last().map(|last| &last.kind), Some(ParagraphKind::Commands(_)));
        let hint = match (self.peek(), meant) {
            (Token::CloseBrace, _) => {
                let error = syntax("this `}` closes nothing", self.span());
                return self.fail(error.hint("remove it, or look for a `{` that is missing or a `}` too many above"));
            }
            (Token::Name, Some(keyword)) => format!("did you mean `{keyword}`?"),
            (Token::Name, _) if word == "import" => "a module is brought in with `open`".to_owned(),
            (Token::Semicolon | Token::Comma, _) => "remove it: paragraphs need nothing between them".to_owned(),
            (Token::Hash, _) => "a comment starts with `//` or `--`".to_owned(),
            (Token::OpenSquare | Token::OpenRound, _) if after_command => {
                "a command passes no arguments: write `run p`, or `run { p[x] }`".to_owned()
            }
            (Token::Number(_) | Token::Exactly | Token::But, _) if after_command => {
                "scopes start with `for`".to_owned()
            }
            _ => {
                "a formula must stand inside a `fact`, `pred` or `assert`; a `}` above may end one too early".to_owned()
            }
        };
        let error = self.found("a paragraph such as `sig`, `fact`, `pred` or `run`").hint(hint);
        self.fail_here(match (self.peek(), meant) {
            // In `sigNode {}` the word holds the name too, which must not be lost.
            (Token::Name, Some(keyword)) if self.ahead(1) == Token::Name || word.len() <= keyword.len() => {
                error.repair(self.span(), keyword)
            }
            (Token::Name, _) if word == "import" => error.repair(self.span(), "open"),
            (Token::Semicolon | Token::Comma, _) => error.repair(self.span(), ""),
            _ => error,
        })
    }
}
