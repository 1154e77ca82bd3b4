//! The wording of type errors: what each part is, what was needed, and the likely fix.

use itertools::Itertools;

use super::Checker;
use super::operators::Side;
use super::term::{Term, TermKind};
use crate::model::algebra::Types;
use crate::model::report::Reported;
use crate::model::*;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast::Unary;
use crate::syntax::is_keyword;

pub fn binary_symbol(op: BinaryOp) -> &'static str {
    match op {
        BinaryOp::Union => "`+`",
        BinaryOp::Difference => "`-`",
        BinaryOp::Intersection => "`&`",
        BinaryOp::Override => "`++`",
        BinaryOp::Join => "`.`",
        BinaryOp::Product => "`->`",
        BinaryOp::DomainRestriction => "`<:`",
        BinaryOp::RangeRestriction => "`:>`",
    }
}

pub fn unary_symbol(op: Unary) -> &'static str {
    match op {
        Unary::Not | Unary::Temporal(_) => "a logical operator",
        Unary::Size(Quantifier::No) => "`no`",
        Unary::Size(Quantifier::One) => "`one`",
        Unary::Size(Quantifier::Lone) => "`lone`",
        Unary::Size(_) => "`some`",
        Unary::Set => "`set`",
        Unary::Seq => "`seq`",
        Unary::Count => "`#`",
        Unary::Sum => "a sum",
        Unary::Relational(UnaryOp::Transpose) => "`~`",
        Unary::Relational(UnaryOp::Closure) => "`^`",
        Unary::Relational(UnaryOp::ReflexiveClosure) => "`*`",
        Unary::Relational(UnaryOp::Prime) => "`'`",
    }
}

pub fn comparison_symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Equal => "`=`",
        Comparison::Less => "`<`",
        Comparison::LessOrEqual => "`<=`",
        Comparison::Greater => "`>`",
        Comparison::GreaterOrEqual => "`>=`",
    }
}

pub fn arithmetic_symbol(op: ArithmeticOp) -> &'static str {
    match op {
        ArithmeticOp::ShiftLeft | ArithmeticOp::ShiftRightSigned | ArithmeticOp::ShiftRightUnsigned => "a shift",
        _ => "arithmetic",
    }
}

/// A type in words, as in "a set of Node" and "a binary relation Node -> Int".
pub fn describe(model: &Model, ty: &Types) -> String {
    const SHOWN: usize = 4;
    let name = |product: &[SigId]| product.iter().map(|&sig| &model[sig].name).join(" -> ");
    let more = (ty.products.len() > SHOWN).then(|| "…".to_owned());
    let products = ty.products.iter().take(SHOWN).map(|product| name(product)).chain(more).join(" + ");
    match ty.arities().at_most_one() {
        Ok(None) => "a formula".to_owned(),
        Ok(Some(1)) if !ty.has_tuples() => "an empty set".to_owned(),
        Ok(Some(arity)) if !ty.has_tuples() => format!("an empty relation of arity {arity}"),
        Ok(Some(1)) => format!("a set of {products}"),
        Ok(Some(2)) => format!("a binary relation {products}"),
        Ok(Some(3)) => format!("a ternary relation {products}"),
        Ok(Some(_)) => format!("a relation {products}"),
        Err(_) => format!("one of {products}"),
    }
}

impl Checker<'_> {
    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", self.model.sources.excerpt(span))
    }

    /// As in "`x.f` is a set of Node".
    pub(super) fn sentence(&self, side: Side) -> String {
        let text = self.model.sources.excerpt(side.span);
        match &side.ty.products[..] {
            [product] if product.len() == 1 && self.model[product[0]].name == text => format!("`{text}` is a set"),
            _ => format!("`{text}` is {}", describe(self.model, side.ty)),
        }
    }

    pub(super) fn with_sides(&self, diagnostic: Diagnostic, a: Side, b: Side) -> Diagnostic {
        diagnostic.label(a.span, describe(self.model, a.ty)).label(b.span, describe(self.model, b.ty))
    }

    /// The text of the span's line before it and after it, without the spaces next to it.
    pub(super) fn surroundings(&self, span: Span) -> (&str, &str) {
        let text = &self.model.sources.file(span.file).text;
        let blank = [' ', '\t'];
        (text[..span.start as usize].trim_end_matches(blank), text[span.end as usize..].trim_start_matches(blank))
    }

    /// Whether the span follows a name or a closing bracket on its line, with no operator between.
    fn follows_operand(&self, span: Span) -> bool {
        let before = self.surroundings(span).0.trim_end_matches('(').trim_end_matches(' ');
        let word = before.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        before.ends_with([')', ']']) || (!word.is_empty() && !is_keyword(word))
    }

    /// A field that could hold tuples of this type.
    fn field_for(&self, ty: &Types) -> Option<&str> {
        let is_usable = |field: &&Field| !field.is_private && !self.model[field.owner].is_meta;
        let mut fields = self.model.fields.iter().take_while(|_| self.algebra.spend(16)).filter(is_usable);
        fields.find(|field| self.algebra.overlap(ty, &Types::of(&field.ty))).map(|field| &*field.name)
    }

    pub(super) fn not_a_formula(&mut self, term: &Term) -> Reported {
        if let TermKind::Group(inner) = &term.kind
            && self.model.sources.text(term.span).starts_with('{')
        {
            return self.not_a_formula(inner);
        }
        let message = format!("a formula is needed here, but {}", self.sentence(term.into()));
        self.error(Diagnostic::error(Code::NotAFormula, message).at(term.span).hint(self.way_to_formula(term)))
    }

    fn way_to_formula(&self, term: &Term) -> String {
        let text = self.model.sources.excerpt(term.span);
        let (before, after) = self.surroundings(term.span);
        let next_word = after.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let last_word = before.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let follows_operand = self.follows_operand(term.span);
        if after.starts_with('(') || (before.ends_with('(') && follows_operand) {
            "round brackets only group: a call or a lookup takes square ones, as in `f[x]`".to_owned()
        } else if text.starts_with(['~', '^', '*']) && follows_operand {
            format!("`{0}` is a prefix, so a join needs its dot: `x.{0}r`", &text[..1])
        } else if follows_operand {
            format!("an operator such as `in`, `=` or `.` is missing before `{text}`")
        } else if text == "none" {
            "`none` is the empty set; to say that a set is empty, write `no e`".to_owned()
        } else if next_word == "is" || after.starts_with("not is") {
            "membership is `in`, and equality is `=`".to_owned()
        } else if next_word == "not" {
            "to deny membership, write `not in`; inequality is `!=`".to_owned()
        } else if !next_word.is_empty() && !is_keyword(next_word) {
            format!("an operator such as `in`, `=` or `.` is missing after `{text}`")
        } else if term.ty.is_int() {
            format!("compare it with something, as in `{text} > 0`")
        } else if before.ends_with('!') || last_word == "not" {
            format!("to say that it is empty, write `no {text}`; for the atoms outside it, use `-`")
        } else if matches!(term.kind, TermKind::Binary(BinaryOp::Product, ..)) {
            let field = self.field_for(&term.ty).unwrap_or("r");
            format!("`->` only builds tuples: say where they are, as in `{text} in {field}`; implication is `=>`")
        } else if matches!(next_word, "and" | "or") || matches!(last_word, "and" | "or") {
            format!("`and` and `or` join formulas, such as `some {text}`; sets are combined with `&` and `+`")
        } else {
            format!("say something of it: `some {text}`, `no {text}`, or a comparison with `in` or `=`")
        }
    }

    /// `user` is what needs a relation, as the symbols above name it.
    pub(super) fn not_a_relation(&mut self, span: Span, user: &str) -> Reported {
        let text = self.model.sources.text(span);
        let first_word = text.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let compares = matches!(user, "`in`" | "`=`" | "`!=`") && !text.contains(':');
        let hint = match user {
            _ if text.chars().all(|c| matches!(c, '{' | '}' | ' ')) => {
                "the empty set is `none`; `{}` is the formula that is always true"
            }
            _ if compares && first_word == "no" => {
                "`no` tests a set: deny a comparison with `not in` or `!=`, or write `no a & b`"
            }
            _ if compares && matches!(first_word, "some" | "one" | "lone") => {
                "that word tests the size of a set: drop it, or test what the sets share, as in `some a & b`"
            }
            _ if compares && text.contains('&') => "`&` intersects sets; join formulas with `and`",
            "`~`" => "`~` reverses a relation; negation is `not`",
            "`=`" => "to say that two formulas agree, write `iff`; to join comparisons, `and`",
            "`!=`" => "to say that two formulas differ, write `not (a iff b)`",
            "`&`" => "`&` intersects sets; join formulas with `and`",
            "`+`" => "`+` unites sets; join formulas with `or` or `and`",
            "`-`" => "`-` subtracts sets; for formulas, write `a and not b`",
            "`->`" => "`->` builds pairs; implication is `implies` or `=>`",
            "`in`" => "comparisons do not chain: join them with `and`",
            "`no`" => "to deny a formula, write `not`; to say that two sets share nothing, `no a & b`",
            "`some`" | "`one`" | "`lone`" => {
                "drop the word, test a set as in `some a & b`, or quantify: `some x: A | …`"
            }
            "`#`" => "to count the atoms for which it holds, write `#{x: A | …}`",
            "`'`" => "for a formula in the next state, write `after`",
            "a declaration" => "put the set after the colon, and the condition after `|`",
            _ => "the atoms for which a formula holds are `{x: A | …}`",
        };
        let message = format!("{user} needs a set or relation, but {} is a formula", self.quote(span));
        self.error(Diagnostic::error(Code::NotARelation, message).at(span).hint(hint))
    }

    pub(super) fn not_an_integer(&mut self, side: Side, user: &str) -> Reported {
        let text = self.model.sources.excerpt(side.span);
        let hint = match side.ty.products.first().map(|product| &product[..]) {
            _ if !side.ty.is_relation() && text.starts_with('#') => {
                "`#` counts a set, as in `#(a & b)`; join two comparisons with `and`".to_owned()
            }
            _ if !side.ty.is_relation() => {
                "implication is `=>`, and a chain `a < b < c` is `a < b and b < c`".to_owned()
            }
            Some([SigId::UNIV | SigId::SEQ_INT]) => format!("for the sum of its integers, write `int[{text}]`"),
            _ => format!("for its size, write `#({text})`; for a subset, `in`; for an ordering, `lt[a, b]`"),
        };
        let message = format!("{user} needs an integer, but {}", self.sentence(side));
        self.error(Diagnostic::error(Code::NotAnInteger, message).at(side.span).hint(hint))
    }

    pub(super) fn arity_mismatch(&mut self, symbol: &str, a: Side, b: Side, span: Span) -> Reported {
        let message =
            format!("{symbol} needs two sides of one arity, but {} and {}", self.sentence(a), self.sentence(b));
        let (narrow, wide) = if a.ty.arities().next() < b.ty.arities().next() { (a, b) } else { (b, a) };
        let text = self.model.sources.excerpt(wide.span);
        let is_product = text.contains("->");
        let text = if text.contains([' ', '-', '+', '&', ':']) { format!("({text})") } else { text };
        let hint = match (self.model.sources.text(narrow.span), wide.ty.products.first().map(|product| &product[..])) {
            ("none", _) => format!("`none` is a set: to say that a relation is empty, write `no {text}`"),
            _ if narrow.ty.is_int() => format!("for its size, write `#{text}`; for the value of one atom, `x.{text}`"),
            _ if self.context.locals.get(text.as_str()).is_some_and(|bound| !bound.is_empty()) => {
                format!("`{text}` stands for a whole relation; for single atoms, declare it over a signature")
            }
            _ if is_product && narrow.ty.has_arity(1) => match self.field_for(wide.ty) {
                Some(field) => format!("a set holds no tuples, but a field does: `{text} in {field}`"),
                None => "`->` builds tuples: a set of several is `a + b`, and a field is followed with `.`".to_owned(),
            },
            (set, Some([_, _])) if symbol == "`&`" && set.len() < 40 => {
                let keeps = |op, a, b| self.algebra.binary(op, a, b).has_tuples();
                let by_start = keeps(BinaryOp::DomainRestriction, narrow.ty, wide.ty);
                match (by_start, keeps(BinaryOp::RangeRestriction, wide.ty, narrow.ty)) {
                    (true, false) => format!("for the pairs that start in the set, write `{set} <: {text}`"),
                    (false, true) => format!("for the pairs that end in the set, write `{text} :> {set}`"),
                    _ => format!(
                        "for the pairs that start or end in the set, write `{set} <: {text}` or `{text} :> {set}`"
                    ),
                }
            }
            (tuple, Some(columns)) if tuple.contains("->") && !is_product => format!(
                "a tuple of `{text}` has {} columns: add to yours with `->`, or drop one of its with a join",
                columns.len()
            ),
            _ if is_product => "each `->` adds the columns of its two sides; give both sides as many".to_owned(),
            (_, Some(&[from, to])) => {
                let (from, to) = (&self.model[from].name, &self.model[to].name);
                format!(
                    "a join drops a column: `{from}.{text}` is what it leads to, and `{text}.{to}` what it leads from"
                )
            }
            _ => format!("a join drops a column, as in `x.{text}`, and `->` adds one"),
        };
        self.error(self.with_sides(Diagnostic::error(Code::ArityMismatch, message), a, b).at(span).hint(hint))
    }

    pub(super) fn bad_operands(&mut self, op: BinaryOp, a: Side, b: Side, span: Span) -> Reported {
        let (set, hint) = match op {
            BinaryOp::Join => return self.bad_join(a, b, span),
            BinaryOp::DomainRestriction => (a, "the set goes on the left: `set <: relation`"),
            BinaryOp::RangeRestriction => (b, "the set goes on the right: `relation :> set`"),
            _ => return self.arity_mismatch(binary_symbol(op), a, b, span),
        };
        let message = format!("{} restricts by a set, but {}", binary_symbol(op), self.sentence(set));
        self.error(Diagnostic::error(Code::ArityMismatch, message).at(set.span).hint(hint))
    }

    pub(super) fn bad_join(&mut self, a: Side, b: Side, span: Span) -> Reported {
        let message = format!("two sets cannot be joined: {} and {}", self.sentence(a), self.sentence(b));
        let (left, right) = (self.model.sources.excerpt(a.span), self.model.sources.excerpt(b.span));
        let hint = match self.owner() {
            Some(_)
                if !self.names.all(&right).is_empty() && self.names.sigs(self.context.module, &right).is_empty() =>
            {
                format!("here `{right}` means `this.{right}`; for the whole field, write `@{right}`")
            }
            _ if !a.ty.has_tuples() || !b.ty.has_tuples() => {
                let empty = if a.ty.has_tuples() { &right } else { &left };
                format!(
                    "the types in `{empty}` do not meet, so look there first; one side of a join must be a relation"
                )
            }
            _ if self.algebra.overlap(a.ty, b.ty) => {
                format!(
                    "a subset is `{left} in {right}`, the shared atoms are `{left} & {right}`, and pairs are built with `->`"
                )
            }
            _ => match self.field_for(&self.algebra.binary(BinaryOp::Product, a.ty, b.ty)) {
                Some(field) => format!("a field leads from one to the other, as in `{right} in {left}.{field}`"),
                None => "one side of a join must be a relation, such as a field; a pair is `a -> b`".to_owned(),
            },
        };
        self.error(self.with_sides(Diagnostic::error(Code::BadJoin, message), a, b).at(span).hint(hint))
    }

    pub(super) fn not_binary(&mut self, op: UnaryOp, operand: Side, span: Span) -> Reported {
        let symbol = unary_symbol(Unary::Relational(op));
        let hint = match op {
            UnaryOp::ReflexiveClosure if operand.ty.is_int() => {
                "`*` is a closure; to multiply, write `mul[a, b]`".to_owned()
            }
            _ if operand.ty.has_arity(1) => {
                format!("apply it to the field, then join: `x.{}r`", symbol.trim_matches('`'))
            }
            _ => "drop a column first, with a join such as `x.r`".to_owned(),
        };
        let message = format!("{symbol} needs a binary relation, but {}", self.sentence(operand));
        self.error(Diagnostic::error(Code::ArityMismatch, message).at(span).hint(hint))
    }

    pub(super) fn branch_mismatch(&mut self, a: Side, b: Side, span: Span) -> Reported {
        let message = format!("the two branches must be alike, but {} and {}", self.sentence(a), self.sentence(b));
        let hint = "make both formulas, or both relations of one arity";
        self.error(self.with_sides(Diagnostic::error(Code::BranchMismatch, message), a, b).at(span).hint(hint))
    }

    pub(super) fn misplaced_multiplicity(&mut self, term: &Term) -> Reported {
        let message = format!("{} states a multiplicity, which is not allowed here", self.quote(term.span));
        let hint = "a multiplicity belongs after the `:` of a declaration or after `in`; negate that with `not (…)`";
        self.error(Diagnostic::error(Code::BadMultiplicity, message).at(term.span).hint(hint))
    }

    pub(super) fn multiplicity_of_relation(&mut self, operand: Side, span: Span) -> Reported {
        let message = format!("this multiplicity needs a set, but {}", self.sentence(operand));
        let hint = "for a relation, put multiplicities on the arrow: `A -> one B`";
        self.error(Diagnostic::error(Code::BadMultiplicity, message).at(span).hint(hint))
    }
}
