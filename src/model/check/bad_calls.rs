//! The wording of errors about calls and overloads.

use itertools::Itertools;

use super::Checker;
use super::apply::{Reading, State};
use super::explain::describe;
use super::macros::MacroCall;
use super::operators::Side;
use super::term::{Origin, Term};
use crate::model::names::Item;
use crate::model::report::Reported;
use crate::model::{FuncId, VarId};
use crate::source::{Code, Diagnostic, Span};
use crate::syntax;

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl Checker<'_> {
    pub(super) fn incomplete_macro(&mut self, call: &MacroCall) -> Reported {
        let (name, params) = (&call.definition.name, &call.definition.params);
        let takes = counted(params.len(), "argument");
        let message = format!("the macro `{}` takes {takes}, but has {} here", name.text, call.args.len());
        let hint = format!("write `{}[{}]`", name.text, params.iter().map(|param| &param.text).join(", "));
        self.error(Diagnostic::error(Code::BadCall, message).at(call.span).hint(hint))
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

    fn bad_argument(&mut self, func: FuncId, param: VarId, arg: Side) -> Reported {
        let (name, wanted) = (&self.model[func].name, describe(self.model, &self.types_of(param)));
        let message = format!("`{name}` needs {wanted} for `{}`, but {}", self.model[param].name, self.sentence(arg));
        let error =
            self.with_declaration(Diagnostic::error(Code::BadCall, message), self.model[param].span, "the parameter");
        let hint = format!("it is declared as {}; check the arguments and their order", self.usage(func));
        let mut error = error.at(arg.span).hint(hint);
        if self.model.sources.in_library(self.model[func].span) && self.types_of(param).is_int() {
            error = self.with_missing_order(error, name, arg.ty, arg.span);
        }
        self.error(error)
    }

    fn wrong_count(&mut self, func: FuncId, given: &str, name: Span, span: Span) -> Reported {
        let takes = counted(self.model[func].param_vars().count(), "argument");
        let message = format!("`{}` takes {takes}, but has {given} here", self.model[func].name);
        let error =
            self.with_declaration(Diagnostic::error(Code::BadCall, message), self.model[func].span, "declared here");
        let hint = match self.surroundings(name).1.starts_with('(') {
            true => format!("a call takes square brackets, not round ones: {}", self.usage(func)),
            false => format!("it is declared as {}", self.usage(func)),
        };
        let error = error.at(span).hint(hint);
        self.error(match syntax::as_call(&self.model.sources.file(name.file).text, name) {
            Some((brackets, square)) => error.repair(brackets, square),
            None => error,
        })
    }

    /// Explains the most telling of readings that have all failed.
    pub(super) fn no_reading(&mut self, readings: &[Reading], name: Span, span: Span) -> Reported {
        let misfit = |func: FuncId, args: &[Term]| {
            let mut pairs = self.model[func].param_vars().zip(args.iter().cloned());
            pairs.find(|(param, arg)| !self.fits(&arg.ty, *param))
        };
        let rank = |reading: &&Reading| {
            // The model's own names come first, and those of `util/integer`, which nobody chose to open, last.
            let distance = match reading.origin {
                Origin::Func(func, _) => {
                    Some(self.model.sources.file(self.model[func].span.file)).filter(|file| file.library)
                }
                _ => None,
            };
            let distance = distance.map(|file| file.name == "util/integer");
            match &reading.state {
                State::Partial { func, args, penalty } => (distance, misfit(*func, args).is_some() || *penalty, 0),
                State::BadCall { .. } => (distance, true, 0),
                _ => (distance, false, 1),
            }
        };
        let Some(best) = readings.iter().min_by_key(rank) else { return Reported };
        match (&best.state, best.origin) {
            (State::Partial { func, args, .. } | State::BadCall { func, args }, _) => match misfit(*func, args) {
                Some((param, arg)) => self.bad_argument(*func, param, (&arg).into()),
                None => self.wrong_count(*func, &args.len().to_string(), name, span),
            },
            (State::BadJoin(..), Origin::Func(func, _)) => self.wrong_count(func, "more", name, span),
            (State::BadJoin(_, b), _) if !b.ty.is_relation() => self.not_a_relation(b.span, "a join"),
            (State::BadJoin(a, b), _) => self.bad_join(a.into(), b.into(), span),
            (State::Value(_) | State::Field { .. }, _) => Reported,
        }
    }

    /// What an overload is, and how to name it alone.
    fn identify(&self, origin: Origin) -> Option<(&'static str, String)> {
        Some(match origin {
            Origin::Sig(sig, _) => ("signature", self.model[sig].label.clone()),
            Origin::Field(field, _) => {
                ("field", format!("({} <: {})", self.model[self.model[field].owner].name, self.model[field].name))
            }
            Origin::Func(id, _) => {
                let func = &self.model[id];
                let entry =
                    self.names.all(&func.name).iter().find(|entry| matches!(entry.item, Item::Func(f) if f == id))?;
                let kind = if func.result.is_some() { "function" } else { "predicate" };
                (kind, format!("{}/{}", self.names.modules[entry.module.0].path, func.name))
            }
            Origin::Other => return None,
        })
    }

    fn list(&self, origins: impl Iterator<Item = Origin>) -> String {
        origins
            .filter_map(|origin| self.identify(origin))
            .take(6)
            .map(|(kind, name)| format!("the {kind} `{name}`"))
            .join(" or ")
    }

    pub(super) fn ambiguous(&mut self, origins: impl Iterator<Item = Origin> + Clone, name: Span) -> Reported {
        let message = format!("{} is ambiguous: it could be {}", self.quote(name), self.list(origins.clone()));
        let names: Vec<String> =
            origins.filter_map(|origin| self.identify(origin)).take(6).map(|(_, name)| name).collect();
        let usable = names.iter().filter(|name| !name.contains('$') && !name.starts_with("integer/"));
        let hint = match usable.min_by_key(|name| !name.starts_with('(')).filter(|_| names.iter().all_unique()) {
            Some(name) => format!("write out the one you mean, such as `{name}`, or rename one of them"),
            None => "rename one of them, or open its module under a name with `as`".to_owned(),
        };
        self.error(Diagnostic::error(Code::AmbiguousName, message).at(name).hint(hint))
    }

    pub(super) fn no_relevant_reading(&mut self, origins: impl Iterator<Item = Origin>, name: Span) -> Reported {
        let message = format!("no meaning of {} fits here", self.quote(name));
        let hint = format!("it can be {}; check the types around it", self.list(origins));
        self.error(Diagnostic::error(Code::AmbiguousName, message).at(name).hint(hint))
    }
}
