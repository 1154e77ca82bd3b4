//! What is asked of a game: first by name, then with the names resolved.

use std::fmt;

use super::Halt;
use super::game::{Game, Predicate, Role};
use super::logic::Prop;
use crate::sat::Backend;
use crate::source::{Code, Diagnostic};

/// A proof covers the integers within two to this power of zero, unless told otherwise.
pub const DEFAULT_BITS: u32 = 30;
pub const MAX_BITS: u32 = 40;

/// Names of predicates. Each of `strategy`, `losing` and `winning` makes a claim of its own, except that a
/// strategy without `from` only assists `losing`.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub strategy: Option<String>,
    pub from: Option<String>,
    pub losing: Option<String>,
    pub winning: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Method {
    /// Follows every play from each start whose integers lie this near to zero.
    UpTo(u32),
    Prove(Induction),
}

#[derive(Clone, Debug)]
pub struct Induction {
    pub invariant: Option<String>,
    pub measure: Option<String>,
    /// At most [`MAX_BITS`].
    pub bits: u32,
    pub backend: Backend,
}

impl Default for Induction {
    fn default() -> Induction {
        Induction { invariant: None, measure: None, bits: DEFAULT_BITS, backend: Backend::Auto }
    }
}

/// One claim, by name. It displays as a sentence without a full stop.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Strategy { strategy: &'a str, from: Option<&'a str> },
    Losing { losing: &'a str, helper: Option<&'a str> },
    Winning(&'a str),
}

/// One claim, resolved.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Strategy { strategy: Predicate<'a>, from: Option<Predicate<'a>> },
    Losing { losing: Predicate<'a>, helper: Option<Predicate<'a>> },
    Winning(Predicate<'a>),
}

impl Claim {
    pub(super) fn parts(&self, method: &Method) -> Result<Vec<Part<'_>>, Diagnostic> {
        let (strategy, from) = (self.strategy.as_deref(), self.from.as_deref());
        let only_assists = self.losing.is_some() && from.is_none();
        let parts = [
            strategy.filter(|_| !only_assists).map(|strategy| Part::Strategy { strategy, from }),
            self.losing.as_deref().map(|losing| Part::Losing { losing, helper: strategy }),
            self.winning.as_deref().map(Part::Winning),
        ];
        let fault = match method {
            _ if from.is_some() && strategy.is_none() => {
                "`--from` gives the starts of a strategy, so it needs `--strategy`"
            }
            _ if parts.iter().all(Option::is_none) => "there is no claim: give `--strategy`, `--losing` or `--winning`",
            Method::Prove(_) if self.winning.is_some() => {
                "`--winning` goes with `--up-to`; for a proof, name a strategy with `--strategy` and `--from`"
            }
            Method::Prove(Induction { invariant: Some(_), .. }) if parts[0].is_none() => {
                "`--invariant` serves the proof of a strategy; that of `--losing` has its own"
            }
            _ => return Ok(parts.into_iter().flatten().collect()),
        };
        Err(Diagnostic::error(Code::BadClaim, fault))
    }
}

impl Part<'_> {
    pub fn resolve<'a>(self, game: &mut Game<'a>) -> Result<Goal<'a>, Halt> {
        Ok(match self {
            Part::Strategy { strategy, from } => Goal::Strategy {
                strategy: game.predicate(strategy, Role::Step)?,
                from: from.map(|name| game.predicate(name, Role::Property)).transpose()?,
            },
            Part::Losing { losing, helper } => Goal::Losing {
                losing: game.predicate(losing, Role::Property)?,
                helper: helper.map(|name| game.predicate(name, Role::Step)).transpose()?,
            },
            Part::Winning(name) => Goal::Winning(game.predicate(name, Role::Property)?),
        })
    }
}

impl fmt::Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Part::Strategy { strategy, from: None } => write!(f, "`{strategy}` wins from every position"),
            Part::Strategy { strategy, from: Some(from) } => {
                write!(f, "`{strategy}` wins from every position that meets `{from}`")
            }
            Part::Losing { losing, .. } => write!(f, "`{losing}` holds of exactly the losing positions"),
            Part::Winning(winning) => write!(f, "every position that meets `{winning}` is a win"),
        }
    }
}

impl<'a> Goal<'a> {
    /// The predicate that picks the starts, if not every position is one.
    pub fn selector(self) -> Option<Predicate<'a>> {
        match self {
            Goal::Strategy { from, .. } => from,
            Goal::Losing { .. } => None,
            Goal::Winning(winning) => Some(winning),
        }
    }

    /// That `p` is a start, given that it is a position.
    pub fn start(self) -> Prop {
        self.selector().map_or(Prop::TRUE, |selector| selector.prop)
    }

    /// The error for a claim about no position at all.
    pub fn lacks_starts(self, game: &mut Game, radius: i64) -> Halt {
        let (name, span) = match self.selector() {
            Some(selector) if game.may_have(Prop::TRUE) => (selector.name, game.model[selector.id].span),
            _ => ("valid", game.valid_span),
        };
        let (range, hint) = match game.may_have(self.start()) && !game.numbers.is_empty() {
            true => (format!(" with integers within {radius} of zero"), "; a larger range may have one"),
            false => (String::new(), ""),
        };
        let error = Diagnostic::error(Code::NoPosition, format!("no position{range} meets `{name}`"));
        error.at(span).hint(format!("a claim about no position would say nothing{hint}")).into()
    }
}
