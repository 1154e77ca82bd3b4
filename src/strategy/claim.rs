//! What is asked of a game: first by name, then with the names resolved.

use std::fmt;
use std::path::PathBuf;

use super::Halt;
use super::game::{Game, Predicate, Role, Setup, Worth};
use super::logic::{Interval, Prop};
use crate::sat::Backend;
use crate::source::{Code, Diagnostic};

/// A proof covers the integers within two to this power of zero, unless told otherwise.
pub const DEFAULT_BITS: u32 = 30;
pub const MAX_BITS: u32 = 40;

/// Names of predicates. Each of `strategy`, `losing`, `winning`, `drawn` and `lost` makes a claim of its own, except that
/// a strategy without `from` or `never_loses` only assists `losing`.
#[derive(Clone, Debug, Default)]
pub struct Claim {
    pub strategy: Option<String>,
    pub from: Option<String>,
    /// Whether the strategy need only avoid losing.
    pub never_loses: bool,
    /// It holds of the losing positions, and of no others.
    pub losing: Option<String>,
    pub winning: Option<String>,
    pub drawn: Option<String>,
    pub lost: Option<String>,
    pub setup: Setup,
}

#[derive(Clone, Debug)]
pub enum Method {
    /// Follows every play from every start. Their integers must have bounds.
    EveryStart,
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
    /// An SMT solver to ask for help and for a second opinion, as a command line.
    pub smt: Option<PathBuf>,
    /// Whether each obligation is to come with its text in SMT-LIB.
    pub writes_scripts: bool,
}

impl Default for Induction {
    fn default() -> Induction {
        Induction {
            invariant: None,
            measure: None,
            bits: DEFAULT_BITS,
            backend: Backend::Auto,
            smt: None,
            writes_scripts: false,
        }
    }
}

/// One claim, by name. It displays as a sentence without a full stop.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Strategy { strategy: &'a str, from: Option<&'a str> },
    NeverLoses { strategy: &'a str, from: Option<&'a str> },
    Losing { losing: &'a str, helper: Option<&'a str> },
    Worth(&'a str, Worth),
}

/// One claim, resolved.
#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Strategy {
        strategy: Predicate<'a>,
        from: Option<Predicate<'a>>,
    },
    /// Every play that follows the strategy is won, drawn or endless.
    NeverLoses {
        strategy: Predicate<'a>,
        from: Option<Predicate<'a>>,
    },
    Losing {
        losing: Predicate<'a>,
        helper: Option<Predicate<'a>>,
    },
    /// Every position that meets the predicate has this worth.
    Worth(Predicate<'a>, Worth),
}

impl Claim {
    pub(super) fn parts(&self, method: &Method) -> Result<Vec<Part<'_>>, Diagnostic> {
        let from = self.from.as_deref();
        let only_assists = self.losing.is_some() && from.is_none() && !self.never_loses;
        let mut parts = Vec::new();
        match self.strategy.as_deref() {
            Some(strategy) if self.never_loses => parts.push(Part::NeverLoses { strategy, from }),
            Some(strategy) if !only_assists => parts.push(Part::Strategy { strategy, from }),
            _ => {}
        }
        let has_strategy = !parts.is_empty();
        if let Some(losing) = &self.losing {
            let helper = self.strategy.as_deref().filter(|_| !self.never_loses);
            parts.push(Part::Losing { losing, helper });
        }
        for (name, worth) in [(&self.winning, Worth::Winning), (&self.drawn, Worth::Drawn), (&self.lost, Worth::Losing)]
        {
            parts.extend(name.as_deref().map(|name| Part::Worth(name, worth)));
        }
        let fault = match method {
            _ if from.is_some() && self.strategy.is_none() => {
                "`--from` gives the starts of a strategy, so it needs `--strategy`"
            }
            _ if self.never_loses && self.strategy.is_none() => {
                "`--never-loses` is said of a strategy, so it needs `--strategy`"
            }
            _ if parts.is_empty() => {
                "there is no claim: give `--strategy`, `--losing`, `--winning`, `--drawn` or `--lost`"
            }
            Method::Prove(Induction { invariant: Some(_), .. }) if !has_strategy => {
                "`--invariant` serves the proof of a strategy; the other claims have their own"
            }
            _ => return Ok(parts),
        };
        Err(Diagnostic::error(Code::BadClaim, fault))
    }

    /// The predicates and functions that the claim and its method name.
    pub(super) fn names<'a>(&'a self, method: &'a Method) -> Vec<&'a str> {
        let mut names = vec![&self.strategy, &self.from, &self.losing, &self.winning, &self.drawn, &self.lost];
        if let Method::Prove(induction) = method {
            names.extend([&induction.invariant, &induction.measure]);
        }
        names.into_iter().flatten().map(String::as_str).collect()
    }
}

impl Part<'_> {
    pub fn resolve<'a>(self, game: &mut Game<'a>) -> Result<Goal<'a>, Halt> {
        let mut optional = |name: Option<&str>, role| name.map(|name| game.predicate(name, role)).transpose();
        Ok(match self {
            Part::Strategy { strategy, from } => {
                let from = optional(from, Role::Property);
                Goal::Strategy { strategy: game.predicate(strategy, Role::Step)?, from: from? }
            }
            Part::NeverLoses { strategy, from } => {
                let from = optional(from, Role::Property);
                Goal::NeverLoses { strategy: game.predicate(strategy, Role::Step)?, from: from? }
            }
            Part::Losing { losing, helper } => {
                let helper = optional(helper, Role::Step);
                Goal::Losing { losing: game.predicate(losing, Role::Property)?, helper: helper? }
            }
            Part::Worth(name, worth) => Goal::Worth(game.predicate(name, Role::Property)?, worth),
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
            Part::NeverLoses { strategy, from: None } => write!(f, "`{strategy}` never loses, from any position"),
            Part::NeverLoses { strategy, from: Some(from) } => {
                write!(f, "`{strategy}` never loses from a position that meets `{from}`")
            }
            Part::Losing { losing, .. } => write!(f, "`{losing}` holds of exactly the losing positions"),
            Part::Worth(name, worth) => write!(f, "every position that meets `{name}` is {}", worth.noun()),
        }
    }
}

impl<'a> Goal<'a> {
    /// The predicate that picks the starts, if not every position is one.
    pub fn selector(self) -> Option<Predicate<'a>> {
        match self {
            Goal::Strategy { from, .. } | Goal::NeverLoses { from, .. } => from,
            Goal::Losing { .. } => None,
            Goal::Worth(predicate, _) => Some(predicate),
        }
    }

    /// That `p` is a start, given that it is a position.
    pub fn start(self) -> Prop {
        self.selector().map_or(Prop::TRUE, |selector| selector.prop)
    }

    /// The error for a claim about no position at all.
    pub fn lacks_starts(self, game: &mut Game, radius: i64) -> Halt {
        no_position(game, self.selector(), radius)
    }
}

/// The error for a predicate that no position within `radius` meets.
pub fn no_position(game: &mut Game, selector: Option<Predicate>, radius: i64) -> Halt {
    let (name, span) = match selector {
        Some(selector) if game.may_have(Prop::TRUE) => (selector.name, game.model[selector.id].span),
        _ => ("valid", game.valid_span),
    };
    let has_range = !game.numbers.is_empty() && radius < Interval::ALL.high;
    let mut range = String::new();
    let mut hint = "a claim about no position would say nothing".to_owned();
    if has_range && game.may_have(selector.map_or(Prop::TRUE, |selector| selector.prop)) {
        range = format!(" with integers within {radius} of zero");
        hint.push_str("; a larger range may have one");
    }
    Diagnostic::error(Code::NoPosition, format!("no position{range} meets `{name}`")).at(span).hint(hint).into()
}
