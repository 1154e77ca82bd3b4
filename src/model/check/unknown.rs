//! The error for a name that means nothing where it stands, with the likeliest reason.

use itertools::Itertools;

use super::{Checker, Place};
use crate::model::library;
use crate::model::names::Item;
use crate::model::report::Reported;
use crate::source::{Code, Diagnostic, Span, closest};
use crate::syntax;

/// Words from other languages, and Alloy's way to say the same.
const FOREIGN: &[(&[&str], &str)] = &[
    (
        &["true", "false", "True", "False"],
        "formulas have no such constants: `{}` is true, and `util/boolean` has atoms `True` and `False`",
    ),
    (&["if", "then"], "a conditional is `a implies b else c`"),
    (&["forall", "every", "each"], "the universal quantifier is `all x: A | …`"),
    (&["exists", "any"], "the existential quantifier is `some x: A | …`"),
    (&["null", "nil", "empty"], "the empty set is `none`; to test for it, write `no e`"),
    (&["xor"], "exclusive or is `not (a iff b)`"),
    (&["mod"], "the remainder is `rem[a, b]`"),
    (&["size", "count", "length"], "the size of a set is `#e`"),
    (&["is"], "equality is `=`, and membership is `in`"),
    (&["return"], "a body is just its value or its formulas"),
    (&["Integer", "Nat"], "the signature of integers is `Int`"),
    (&["this"], "`this` exists only in a signature's fields and fact, and in `pred S.p`"),
];

/// Those that a misspelling inside a formula turns into a name.
const KEYWORDS: &str = "after all always and before disj else eventually historically iden iff implies in Int let lone no \
                        none not once one or releases since some String triggered univ until";

impl Checker<'_> {
    pub(super) fn unknown_name(&mut self, name: &str, span: Span) -> Reported {
        // Its second use in a paragraph is the same mistake.
        if !self.unknown.insert(name.to_owned()) {
            return Reported;
        }
        let error = Diagnostic::error(Code::UnknownName, format!("`{name}` is not declared")).at(span);
        let error = self.out_of_reach(name, span).unwrap_or_else(|| self.guess(error, name, span));
        self.error(error)
    }

    /// The error for a name that is declared, but cannot be used here.
    fn out_of_reach(&self, name: &str, span: Span) -> Option<Diagnostic> {
        let error =
            |why: &str, hint: &str| Diagnostic::error(Code::UnknownName, format!("`{name}` {why}")).at(span).hint(hint);
        let mut variables = self.model.vars[self.first_var..].iter().rev();
        if let Some(variable) = variables.find(|variable| variable.name == name) {
            let called = self.surroundings(span).0.strip_suffix('(');
            let hint = match called.is_some_and(|callee| callee.ends_with(char::is_alphanumeric)) {
                true => "round brackets start a new formula here: a call or a lookup takes square ones, as in `f[x]`",
                false => "a variable lasts to the end of the one formula after its `|`; put several in braces",
            };
            return Some(error("is out of scope here", hint).label(variable.span, "it is declared here"));
        }
        let (module, base) = self.names.follow(self.context.module, name)?;
        let entry = self.names.all(base).iter().min_by_key(|entry| !self.names.is_own(module, entry))?;
        // A submission must not learn what else its reference declares.
        if self.names.submission.is_some_and(|submission| !self.names.is_own(submission, entry)) {
            return None;
        }
        Some(match entry.item {
            Item::Func(_) if !self.sees_functions => {
                error("is a function or predicate, which a declaration cannot call", "state the constraint in a fact")
            }
            Item::Field(_) if name != base => error("qualifies a field by a module", &format!("write `Sig <: {base}`")),
            Item::Field(_) if matches!(self.context.place, Place::FieldBound(_)) => error(
                "is a field of another signature, which a field's bound cannot use",
                "state the constraint in a fact",
            ),
            Item::Assertion(_) => error("is an assertion, which only `check` can use", "make it a `pred` to call it"),
            _ if entry.is_private => error("is private to its module", "remove `private` there, or use a public name"),
            _ if self.model.sources.in_library(span) || module != self.context.module => return None,
            _ => error("is declared in a module that this one does not open", "add an `open` for that module"),
        })
    }

    /// Adds the likeliest reason to the error, and its repair if there is one.
    fn guess(&self, error: Diagnostic, name: &str, span: Span) -> Diagnostic {
        let Some((within, base)) = self.names.follow(self.context.module, name) else {
            let alias = name.split('/').next().unwrap_or(name);
            return error.hint(format!("no module is opened as `{alias}`; to divide, write `div[a, b]`"));
        };
        let locals = || self.context.locals.iter().filter(|(_, bound)| !bound.is_empty()).map(|(name, _)| &**name);
        let visible = || self.names.visible_names(within);
        let is_own = |known: &&str| self.names.all(known).iter().any(|entry| self.names.is_own(within, entry));
        let near_own = closest(base, locals().chain(visible().filter(is_own)).chain(KEYWORDS.split_whitespace()));
        let foreign = FOREIGN.iter().find(|(words, _)| words.contains(&base));
        let is_field = |known: &&str| {
            self.names.all(known).iter().any(|entry| matches!(entry.item, Item::Field(_)) && !entry.is_private)
        };
        let before = self.surroundings(span).0;
        let last_word = syntax::name_parts(span, self.model.sources.text(span)).pop().unwrap_or(span);
        if let Some(known) = near_own.filter(|known| known.eq_ignore_ascii_case(base)) {
            error.hint(format!("case matters: did you mean `{known}`?")).repair(last_word, known)
        } else if let Some((_, advice)) = foreign {
            error.hint(*advice)
        } else if let Some(path) = library::declaring(base).filter(|_| near_own.is_none() || base.len() < 6) {
            let error = error.hint(format!("`{path}` has it: add an `open` for that module at the top of the file"));
            if name == base { self.with_missing_open(error, path, span) } else { error }
        } else if let Some(known) = near_own.or_else(|| closest(base, visible())) {
            error.hint(format!("did you mean `{known}`?")).repair(last_word, known)
        } else if base.starts_with(char::is_uppercase) || matches!(self.context.place, Place::FieldBound(_)) {
            error.hint(format!("check the spelling, or declare it: `sig {base} {{}}`"))
        } else if before.ends_with(['^', '*', '~']) || (before.ends_with('.') && base.len() > 1) {
            let advice = "declare it as a field of a signature".to_owned();
            error.hint(offer("the fields are", visible().filter(is_field), advice))
        } else {
            let advice = format!("declare it with a quantifier: `all {base}: … | …`");
            error.hint(offer("the variables here are", locals(), advice))
        }
    }
}

/// A few names to choose from, or else the advice.
fn offer<'n>(lead: &str, names: impl Iterator<Item = &'n str>, advice: String) -> String {
    const SHOWN: usize = 8;
    let names: Vec<&str> = names.sorted().collect();
    match names.len() {
        1..=SHOWN => format!("{lead} `{}`; if it is none of them, {advice}", names.join("`, `")),
        _ => format!("check the spelling, or {advice}"),
    }
}
