//! What a position without a move is worth to the player to move. It is a loss, unless `--win-if` or `--draw-if` names
//! a predicate that it meets. A comment `// temper: draw-if PRED` or `// temper: win-if PRED` does the same.

use std::fmt;

use serde::Serialize;

use super::Game;
use super::roles::{self, Role};
use crate::budget::Stop;
use crate::model::{Model, SigId};
use crate::source::{Code, Diagnostic, FileId};
use crate::strategy::Halt;
use crate::strategy::logic::{Prop, Substitution};
use crate::syntax::{self, Dialect};

const MARK: &str = "temper:";

/// What a position is worth to the player to move, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Worth {
    Losing,
    Drawn,
    Winning,
}

impl Worth {
    pub fn noun(self) -> &'static str {
        match self {
            Worth::Losing => "a loss",
            Worth::Drawn => "a draw",
            Worth::Winning => "a win",
        }
    }

    /// The least that the other player must get to deny a player this much. Nothing denies a loss.
    pub fn spoiler(self) -> Worth {
        if self == Worth::Winning { Worth::Drawn } else { Worth::Winning }
    }

    /// What the same position is worth to the other player.
    pub fn reversed(self) -> Worth {
        match self {
            Worth::Losing => Worth::Winning,
            Worth::Drawn => Worth::Drawn,
            Worth::Winning => Worth::Losing,
        }
    }
}

/// The rule by the names of its predicates. It displays as a sentence without a full stop.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EndRule {
    pub win_if: Option<String>,
    pub draw_if: Option<String>,
}

impl fmt::Display for EndRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a player with no move ")?;
        match (&self.win_if, &self.draw_if) {
            (None, None) => f.write_str("loses"),
            (Some(win), None) => write!(f, "wins if `{win}` holds, and otherwise loses"),
            (None, Some(draw)) => write!(f, "draws if `{draw}` holds, and otherwise loses"),
            (Some(win), Some(draw)) => write!(f, "wins if `{win}` holds, else draws if `{draw}` holds, and else loses"),
        }
    }
}

impl EndRule {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.win_if.iter().chain(&self.draw_if).map(String::as_str)
    }

    /// This rule, with each half that it leaves open taken from the comments of the main file.
    pub fn or_stated_in(&self, model: &Model, position: SigId) -> Result<EndRule, Diagnostic> {
        let stated = EndRule::stated_in(model, position)?;
        Ok(EndRule { win_if: self.win_if.clone().or(stated.win_if), draw_if: self.draw_if.clone().or(stated.draw_if) })
    }

    fn stated_in(model: &Model, position: SigId) -> Result<EndRule, Diagnostic> {
        let mut rule = EndRule::default();
        let main = FileId::default();
        let file = model.sources.file(main);
        if !file.text.contains(MARK) {
            return Ok(rule);
        }
        for comment in syntax::parse(main, file, Dialect::Auto).comments {
            let requests = model.sources.text(comment).lines().filter_map(|line| line.split_once(MARK));
            for (_, request) in requests {
                rule.read(request, model, position).map_err(|error| error.at(comment))?;
            }
        }
        Ok(rule)
    }

    /// Takes in what follows the mark, as in `draw-if tied, win-if over`. Other requests are not ours to judge.
    fn read(&mut self, request: &str, model: &Model, position: SigId) -> Result<(), Diagnostic> {
        let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | ':' | '=' | '*' | '`' | '.');
        let mut words = request.split(is_separator).filter(|word| !word.is_empty() && *word != "/");
        while let Some(word) = words.next() {
            let half = match word.trim_start_matches('-') {
                "win-if" => &mut self.win_if,
                "draw-if" => &mut self.draw_if,
                _ => break,
            };
            let Some(name) = words.next() else {
                let error = Diagnostic::error(Code::BadClaim, format!("`{word}` needs the name of a predicate"));
                return Err(error.hint(format!("as in `// {MARK} {word} boardIsFull`")));
            };
            if let Some(earlier) = half.as_deref().filter(|&earlier| earlier != name) {
                let message = format!("`{word}` is stated twice, as `{earlier}` and as `{name}`");
                return Err(Diagnostic::error(Code::BadClaim, message).hint("write one predicate that covers both"));
            }
            roles::find(model, position, name, Role::Property)?;
            *half = Some(name.to_owned());
        }
        Ok(())
    }
}

/// The rule, as propositions on `p`. They say nothing of a position that has a move.
#[derive(Clone)]
pub struct Ending {
    pub rule: EndRule,
    pub wins: Prop,
    /// It excludes `wins`.
    pub draws: Prop,
}

impl Default for Ending {
    fn default() -> Ending {
        Ending { rule: EndRule::default(), wins: Prop::FALSE, draws: Prop::FALSE }
    }
}

impl Ending {
    /// Whether the player with no move always loses, which is called normal play.
    pub fn is_normal(&self) -> bool {
        self.wins == Prop::FALSE && self.draws == Prop::FALSE
    }
}

impl Game<'_> {
    pub(super) fn resolve_ending(&mut self, rule: EndRule) -> Result<Ending, Halt> {
        let mut prop_of = |name: &Option<String>| match name {
            Some(name) => self.predicate(name, Role::Property).map(|found| found.prop),
            None => Ok(Prop::FALSE),
        };
        let wins = prop_of(&rule.win_if)?;
        let draws = prop_of(&rule.draw_if)?;
        Ok(Ending { rule, wins, draws: self.terms.all([draws, !wins]) })
    }

    /// What a position that has no move is worth.
    pub fn worth_at_end(&self, key: &[i64]) -> Result<Worth, Stop> {
        Ok(if self.ending.is_normal() {
            Worth::Losing
        } else if self.meets(self.ending.wins, key)? {
            Worth::Winning
        } else if self.meets(self.ending.draws, key)? {
            Worth::Drawn
        } else {
            Worth::Losing
        })
    }

    /// That `p`, if it has no move, is worth at least this much to the player to move.
    pub fn end_is_at_least(&mut self, least: Worth) -> Prop {
        match least {
            Worth::Losing => Prop::TRUE,
            Worth::Drawn => self.terms.any([self.ending.wins, self.ending.draws]),
            Worth::Winning => self.ending.wins,
        }
    }

    /// That `p` has no move, and is worth at least this much to the player to move.
    pub fn ends_at_least(&mut self, least: Worth) -> Prop {
        let is_worth_it = self.end_is_at_least(least);
        if is_worth_it == Prop::FALSE {
            return Prop::FALSE;
        }
        // The variables of `q` are free in other propositions, so the quantifier gets its own.
        let own: Vec<_> = self.q.iter().map(|_| self.terms.fresh()).collect();
        let legal = Substitution::renaming(&mut self.terms, &self.q, &own).prop(&mut self.terms, self.legal);
        let has_move = self.terms.exists_all(&own, legal);
        self.terms.all([is_worth_it, !has_move])
    }
}
