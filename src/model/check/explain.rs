//! The wording of type errors: what each part is, what was needed, and the likely fix.

use itertools::Itertools;

use super::Checker;
use super::apply::{Reading, State};
use super::macros::MacroCall;
use super::operators::Side;
use super::term::{Origin, Term};
use crate::model::algebra::Types;
use crate::model::report::Reported;
use crate::model::*;
use crate::source::{Diagnostic, Span};
use crate::syntax::ast::Unary;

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

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
        format!("{} is {}", self.quote(side.span), describe(self.model, side.ty))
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
        before.ends_with([')', ']']) || (!word.is_empty() && !crate::syntax::is_keyword(word))
    }

    pub(super) fn not_a_formula(&mut self, side: Side) -> Reported {
        let text = self.model.sources.excerpt(side.span);
        let (before, after) = self.surroundings(side.span);
        let hint = if after.starts_with('(') || (before.ends_with('(') && self.follows_operand(side.span)) {
            "round brackets only group: a call or a lookup takes square ones, as in `f[x]`".to_owned()
        } else if text.starts_with(['~', '^', '*']) && self.follows_operand(side.span) {
            format!("`{0}` is a prefix, so a join needs its dot: `x.{0}r`", &text[..1])
        } else if side.ty.is_int() {
            format!("compare it with something, as in `{text} > 0`")
        } else if self.follows_operand(side.span) {
            format!("an operator such as `in`, `=` or `.` is missing before `{text}`")
        } else if text.contains("->") {
            "`->` builds pairs: to say that they are in a relation, write `a -> b in r`; implication is `=>`".to_owned()
        } else {
            format!("say something of it: `some {text}`, `no {text}`, or a comparison with `in` or `=`")
        };
        let message = format!("a formula is needed here, but {}", self.sentence(side));
        self.error(Diagnostic::error("not-a-formula", message).at(side.span).hint(hint))
    }

    /// `user` is what needs a relation, as the symbols above name it.
    pub(super) fn not_a_relation(&mut self, span: Span, user: &str) -> Reported {
        let hint = match user {
            "`=`" => "to say that two formulas agree, write `iff`; to join comparisons, `and`",
            "`!=`" => "to say that two formulas differ, write `not (a iff b)`",
            "`&`" => "`&` intersects sets; join formulas with `and`",
            "`+`" => "`+` unites sets; join formulas with `or` or `and`",
            "`-`" => "`-` subtracts sets; for formulas, write `a and not b`",
            "`->`" => "`->` builds pairs; implication is `implies` or `=>`",
            "`in`" => "`in` compares two sets: join comparisons with `and`, and put no `some` or `no` before them",
            "`no`" => "to deny a formula, write `not`",
            "`some`" | "`one`" | "`lone`" => "drop the word, or quantify with it: `some x: A | …`",
            "`#`" => "to count the atoms for which it holds, write `#{x: A | …}`",
            "`'`" => "for a formula in the next state, write `after`",
            "a declaration" => "put the set after the colon, and the condition after `|`",
            _ => "the atoms for which a formula holds are `{x: A | …}`",
        };
        let message = format!("{user} needs a set or relation, but {} is a formula", self.quote(span));
        self.error(Diagnostic::error("not-a-relation", message).at(span).hint(hint))
    }

    pub(super) fn not_an_integer(&mut self, side: Side, user: &str) -> Reported {
        let text = self.model.sources.excerpt(side.span);
        let hint = match side.ty.products.first().map(|product| &product[..]) {
            _ if !side.ty.is_relation() => {
                "implication is `=>`, and a chain `a < b < c` is `a < b and b < c`".to_owned()
            }
            Some([SigId::UNIV | SigId::SEQ_INT]) => format!("for the sum of its integers, write `int[{text}]`"),
            _ => format!("for its size, write `#({text})`; for a subset, `in`; for an ordering, `lt[a, b]`"),
        };
        let message = format!("{user} needs an integer, but {}", self.sentence(side));
        self.error(Diagnostic::error("not-an-integer", message).at(side.span).hint(hint))
    }

    pub(super) fn arity_mismatch(&mut self, symbol: &str, a: Side, b: Side, span: Span) -> Reported {
        let message =
            format!("{symbol} needs two sides of one arity, but {} and {}", self.sentence(a), self.sentence(b));
        let (narrow, wide) = if a.ty.arities().next() < b.ty.arities().next() { (a, b) } else { (b, a) };
        let text = self.model.sources.excerpt(wide.span);
        let text = if text.contains([' ', '-', '+', '&']) { format!("({text})") } else { text };
        let hint = match self.model.sources.text(narrow.span) {
            "none" => format!("`none` is a set: to say that a relation is empty, write `no {text}`"),
            _ if narrow.ty.is_int() => format!("for its size, write `#{text}`; for the value of one atom, `x.{text}`"),
            _ => format!("a join drops a column, as in `x.{text}`, and `->` adds one"),
        };
        self.error(self.with_sides(Diagnostic::error("arity-mismatch", message), a, b).at(span).hint(hint))
    }

    pub(super) fn bad_operands(&mut self, op: BinaryOp, a: Side, b: Side, span: Span) -> Reported {
        let (set, hint) = match op {
            BinaryOp::Join => return self.bad_join(a, b, span),
            BinaryOp::DomainRestriction => (a, "the set goes on the left: `set <: relation`"),
            BinaryOp::RangeRestriction => (b, "the set goes on the right: `relation :> set`"),
            _ => return self.arity_mismatch(binary_symbol(op), a, b, span),
        };
        let message = format!("{} restricts by a set, but {}", binary_symbol(op), self.sentence(set));
        self.error(Diagnostic::error("arity-mismatch", message).at(set.span).hint(hint))
    }

    fn bad_join(&mut self, a: Side, b: Side, span: Span) -> Reported {
        let message = format!("two sets cannot be joined: {} and {}", self.sentence(a), self.sentence(b));
        let (left, right) = (self.model.sources.excerpt(a.span), self.model.sources.excerpt(b.span));
        let hint = match self.owner() {
            Some(_)
                if !self.names.all(&right).is_empty() && self.names.sigs(self.context.module, &right).is_empty() =>
            {
                format!("here `{right}` means `this.{right}`; for the whole field, write `@{right}`")
            }
            _ if self.algebra.overlap(a.ty, b.ty) => {
                format!("to relate them, write `{left} in {right}` or `{left} & {right}`")
            }
            _ => "one side of a join must be a relation, such as a field; a pair is `a -> b`".to_owned(),
        };
        self.error(self.with_sides(Diagnostic::error("bad-join", message), a, b).at(span).hint(hint))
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
        self.error(Diagnostic::error("arity-mismatch", message).at(span).hint(hint))
    }

    pub(super) fn branch_mismatch(&mut self, a: Side, b: Side, span: Span) -> Reported {
        let message = format!("the two branches must be alike, but {} and {}", self.sentence(a), self.sentence(b));
        let hint = "make both formulas, or both relations of one arity";
        self.error(self.with_sides(Diagnostic::error("branch-mismatch", message), a, b).at(span).hint(hint))
    }

    pub(super) fn misplaced_multiplicity(&mut self, term: &Term) -> Reported {
        let message = format!("{} states a multiplicity, which is not allowed here", self.quote(term.span));
        let hint = "a multiplicity belongs after the `:` of a declaration or after `in`; negate that with `not (…)`";
        self.error(Diagnostic::error("bad-multiplicity", message).at(term.span).hint(hint))
    }

    pub(super) fn multiplicity_of_relation(&mut self, operand: Side, span: Span) -> Reported {
        let message = format!("this multiplicity needs a set, but {}", self.sentence(operand));
        let hint = "for a relation, put multiplicities on the arrow: `A -> one B`";
        self.error(Diagnostic::error("bad-multiplicity", message).at(span).hint(hint))
    }

    pub(super) fn incomplete_macro(&mut self, call: &MacroCall) -> Reported {
        let (name, params) = (&call.definition.name, &call.definition.params);
        let takes = counted(params.len(), "argument");
        let message = format!("the macro `{}` takes {takes}, but has {} here", name.text, call.args.len());
        let hint = format!("write `{}[{}]`", name.text, params.iter().map(|param| &param.text).join(", "));
        self.error(Diagnostic::error("bad-call", message).at(call.span).hint(hint))
    }

    /// Adds the place of a declaration, unless that is in the library.
    fn with_declaration(&self, error: Diagnostic, span: Span, text: &str) -> Diagnostic {
        if self.model.sources.in_library(span) { error } else { error.label(span, text) }
    }

    /// As in `winner[p: Player]`.
    fn usage(&self, func: FuncId) -> String {
        let func = &self.model[func];
        match &func.params[..] {
            [] => format!("`{}`", func.name),
            params => format!(
                "`{}[{}]`",
                func.name,
                params.iter().map(|decl| self.model.sources.excerpt(decl.span)).join(", ")
            ),
        }
    }

    pub(super) fn bad_argument(&mut self, func: FuncId, param: VarId, arg: Side) -> Reported {
        let (name, wanted) = (&self.model[func].name, describe(self.model, &self.types_of(param)));
        let message = format!("`{name}` needs {wanted} for `{}`, but {}", self.model[param].name, self.sentence(arg));
        let error =
            self.with_declaration(Diagnostic::error("bad-call", message), self.model[param].span, "the parameter");
        self.error(
            error
                .at(arg.span)
                .hint(format!("it is declared as {}; check the arguments and their order", self.usage(func))),
        )
    }

    fn wrong_count(&mut self, func: FuncId, given: &str, name: Span, span: Span) -> Reported {
        let takes = counted(self.model[func].param_vars().count(), "argument");
        let message = format!("`{}` takes {takes}, but has {given} here", self.model[func].name);
        let error =
            self.with_declaration(Diagnostic::error("bad-call", message), self.model[func].span, "declared here");
        let hint = match self.surroundings(name).1.starts_with('(') {
            true => format!("a call takes square brackets, not round ones: {}", self.usage(func)),
            false => format!("it is declared as {}", self.usage(func)),
        };
        self.error(error.at(span).hint(hint))
    }

    /// Explains the most telling of readings that have all failed.
    pub(super) fn no_reading(&mut self, readings: &[Reading], name: Span, span: Span) -> Reported {
        let misfit = |func: FuncId, args: &[Term]| {
            let mut pairs = self.model[func].param_vars().zip(args.iter().cloned());
            pairs.find(|(param, arg)| !self.fits(&arg.ty, *param))
        };
        let rank = |reading: &&Reading| {
            let is_library =
                matches!(reading.origin, Origin::Func(func) if self.model.sources.in_library(self.model[func].span));
            match &reading.state {
                State::Partial { func, args, penalty } => (is_library, misfit(*func, args).is_some() || *penalty, 0),
                State::BadCall { .. } => (is_library, true, 0),
                _ => (is_library, false, 1),
            }
        };
        let Some(best) = readings.iter().min_by_key(rank) else { return Reported };
        match (&best.state, best.origin) {
            (State::Partial { func, args, .. } | State::BadCall { func, args }, _) => match misfit(*func, args) {
                Some((param, arg)) => self.bad_argument(*func, param, (&arg).into()),
                None => self.wrong_count(*func, &args.len().to_string(), name, span),
            },
            (State::BadJoin(..), Origin::Func(func)) => self.wrong_count(func, "more", name, span),
            (State::BadJoin(_, b), _) if !b.ty.is_relation() => self.not_a_relation(b.span, "a join"),
            (State::BadJoin(a, b), _) => self.bad_join(a.into(), b.into(), span),
            (State::Value(_) | State::Field { .. }, _) => Reported,
        }
    }

    /// What an overload is, and how to name it alone.
    fn identify(&self, origin: Origin) -> Option<String> {
        Some(match origin {
            Origin::Sig(sig) => format!("the signature `{}`", self.model[sig].label),
            Origin::Field(field) => {
                format!("the field `{} <: {}`", self.model[self.model[field].owner].name, self.model[field].name)
            }
            Origin::Func(id) => {
                let func = &self.model[id];
                let entries = self.names.all(&func.name).iter();
                let module = entries
                    .filter(|entry| matches!(entry.item, names::Item::Func(f) if f == id))
                    .map(|entry| entry.module)
                    .next()?;
                let kind = if func.result.is_some() { "function" } else { "predicate" };
                format!("the {kind} `{}/{}`", self.names.modules[module.0].path, func.name)
            }
            Origin::Other => return None,
        })
    }

    fn list(&self, origins: impl Iterator<Item = Origin>) -> String {
        origins.filter_map(|origin| self.identify(origin)).take(6).join(", or ")
    }

    pub(super) fn ambiguous(&mut self, origins: impl Iterator<Item = Origin>, name: Span) -> Reported {
        let message = format!("{} is ambiguous: it could be {}", self.quote(name), self.list(origins));
        let hint = "write out the one you mean, in round brackets for a field, or rename one of them";
        self.error(Diagnostic::error("ambiguous-name", message).at(name).hint(hint))
    }

    pub(super) fn no_relevant_reading(&mut self, origins: impl Iterator<Item = Origin>, name: Span) -> Reported {
        let message = format!("no meaning of {} fits here", self.quote(name));
        let hint = format!("it can be {}; check the types around it", self.list(origins));
        self.error(Diagnostic::error("ambiguous-name", message).at(name).hint(hint))
    }
}
