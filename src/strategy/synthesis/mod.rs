//! Takes a game; gives a short rule for its losing positions and a strategy, as Alloy, or `unknown`.
//!
//! It solves the small positions (`evidence`), guesses a rule that fits them (`guess`), tests that on a larger table
//! and tries to prove it. A counterexample leads to a new guess. The verdict never rests on the guessing: the printed
//! text is appended to the model and read again, and only what is read is tested and proved.

mod atoms;
mod beam;
mod bits;
mod cover;
mod evidence;
mod explicit;
mod extend;
mod grammar;
mod guess;
mod patterns;
mod plan;
mod print;
mod rule;
mod samples;
mod targets;
mod term;
mod words;

pub use words::Words;

use super::claim::{Goal, Induction, no_position};
use super::game::{Game, Predicate, Role, Setup};
use super::proof::{self, Kind};
use super::{Halt, Obligation, Outcome, Study, Table, Verdict, study};
use crate::budget::{Budget, Stop};
use crate::model::Model;
use crate::source::{Code, Diagnostic};
use crate::syntax::Dialect;
use evidence::Evidence;
use guess::Guesser;
use print::Printed;
use rule::Rule;

/// How many distant counterexamples may refine the guess from one table.
const MAX_CORRECTIONS: usize = 6;
/// Where the rule is linear or the next table is slow to make, a proof with this much work is tried before it.
const HASTY_WORK: u64 = 250_000;
/// The work for a strategy that names its move, if the rule is linear and if it is about digits.
const LINEAR_PLAN_WORK: u64 = 60_000;
const DIGITS_PLAN_WORK: u64 = 250_000;
/// A rule about binary digits looks at this many more than the range has, for sums and for play that leaves it.
const SPARE_DIGITS: u32 = 4;

#[derive(Clone, Debug)]
pub struct Synthesis {
    /// `proved`, `holds` or `unknown`.
    pub verdict: Verdict,
    /// `None` exactly if the verdict is `unknown`.
    pub found: Option<Found>,
    /// The verdict is about the positions whose integers lie this near to zero. `None` if it is about all.
    pub range: Option<i64>,
    /// Why the verdict is not `proved`.
    pub doubt: Option<String>,
    pub obligations: Vec<Obligation>,
    /// The small positions, if no rule was found and there was time to solve them.
    pub table: Option<Table>,
}

/// Alloy to append to the model, and the names of its predicates.
#[derive(Clone, Debug)]
pub struct Found {
    pub text: String,
    pub words: Words,
    pub losing: String,
    /// `None` unless the verdict is about the strategy too.
    pub strategy: Option<String>,
}

impl Synthesis {
    fn proved(found: Found, Outcome { range, obligations, .. }: Outcome) -> Synthesis {
        Synthesis { verdict: Verdict::Proved, found: Some(found), range, doubt: None, obligations, table: None }
    }

    pub fn unknown(why: impl ToString) -> Synthesis {
        let doubt = Some(why.to_string());
        Synthesis { verdict: Verdict::Unknown, found: None, range: None, doubt, obligations: Vec::new(), table: None }
    }
}

impl Found {
    fn new(printed: &Printed, with_strategy: bool) -> Found {
        let strategy_text = if with_strategy { format!("\n{}", printed.strategy_text) } else { String::new() };
        Found {
            text: printed.rule.clone() + &strategy_text,
            words: printed.words.clone(),
            losing: printed.losing.clone(),
            strategy: with_strategy.then(|| printed.strategy.clone()),
        }
    }
}

/// An error means that the model is no game.
pub fn synthesize(
    model: &Model,
    setup: &Setup,
    induction: &Induction,
    dialect: Dialect,
    budget: &Budget,
) -> Result<Study<Synthesis>, Diagnostic> {
    study(model, setup, &[], budget, |game| {
        let mut guesser = Guesser::new(game, induction.bits + SPARE_DIGITS);
        let first = Evidence::first(game, &guesser.readings)?;
        if first.keys.is_empty() && first.shortfall.is_none() {
            return Err(no_position(game, None, first.radius));
        }
        if let Some(origin) = first.keys.first().filter(|_| game.numbers.len() > 1) {
            guesser.axes = evidence::along_axes(game, &guesser.readings, origin)?;
        }
        // It is made first, as the search may use up all the time.
        let table = first.to_table(game)?;
        let best = Synthesis::unknown("no rule was found");
        let mut search = Search { game, setup, induction, dialect, guesser, best };
        match search.run(first) {
            Err(Halt::Stopped(stop)) if search.best.found.is_none() => {
                search.best.doubt = Some(format!("no rule was found: {stop}"));
            }
            Err(Halt::Stopped(stop)) => search.best.doubt = Some(stop.to_string()),
            done => done?,
        }
        Ok(Synthesis { table: search.best.found.is_none().then_some(table), ..search.best })
    })
}

struct Search<'s, 'a> {
    game: &'s mut Game<'a>,
    setup: &'s Setup,
    induction: &'s Induction,
    dialect: Dialect,
    guesser: Guesser,
    /// The answer if the time were to run out now.
    best: Synthesis,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    /// Before the rule has been tested on a larger table.
    Hasty,
    Full,
}

/// What to do after a guess has been tried.
enum Next {
    Finish,
    GuessAgain,
    GrowTable,
}

impl Search<'_, '_> {
    fn run(&mut self, mut table: Evidence) -> Result<(), Halt> {
        while !table.samples.is_empty() && !self.guesser.readings.is_empty() {
            let mut guess = self.guesser.guess(&table, self.game.budget)?;
            if let Some(rule) = guess.as_ref().filter(|rule| rule.is_linear() || table.is_slow_to_grow()) {
                match self.try_out(rule, &table, None, Effort::Hasty) {
                    Ok(_) | Err(Halt::Stopped(_)) => {}
                    Err(refused) => return Err(refused),
                }
                if self.best.verdict == Verdict::Proved {
                    return Ok(());
                }
            }
            let larger = table.grown(self.game, &self.guesser.readings)?;
            for _ in 0..MAX_CORRECTIONS {
                let Some(rule) = guess.filter(|rule| larger.iter().all(|larger| self.guesser.agrees(rule, larger)))
                else {
                    break;
                };
                match self.try_out(&rule, &table, larger.as_ref(), Effort::Full)? {
                    Next::Finish => return Ok(()),
                    Next::GuessAgain => guess = self.guesser.guess(&table, self.game.budget)?,
                    Next::GrowTable => break,
                }
            }
            let Some(larger) = larger else { break };
            table = larger;
        }
        if self.best.found.is_none() {
            let no_rule = || format!("no short rule was found that fits the {} smallest positions", table.keys.len());
            self.best.doubt = Some(table.shortfall.clone().unwrap_or_else(no_rule));
        }
        Ok(())
    }

    fn extended(&self, printed: &Printed) -> Result<Model, Stop> {
        extend::extended(self.game.model, self.dialect, &Found::new(printed, true).text)
    }

    /// The game in the extended model, with the rule and the strategy. They use only what the game does, so its
    /// positions have the same keys.
    fn read<'m>(
        &self,
        model: &'m Model,
        printed: &Printed,
        budget: &'m Budget,
    ) -> Result<(Game<'m>, Predicate<'m>, Predicate<'m>), Halt> {
        let mut game = Game::set_up(model, self.setup, &[], budget)?;
        let mut predicate = |name, role| match game.predicate(name, role) {
            Err(Halt::Refused(error)) => Err(extend::does_not_fit(&error).into()),
            other => other,
        };
        let losing = predicate(&printed.losing, Role::Property)?;
        let strategy = predicate(&printed.strategy, Role::Step)?;
        Ok((game, losing, strategy))
    }

    /// Tests a printed rule on positions that it was not learned from, if there are any, and then tries to prove it.
    fn try_out(
        &mut self,
        rule: &Rule,
        table: &Evidence,
        larger: Option<&Evidence>,
        effort: Effort,
    ) -> Result<Next, Halt> {
        let budget = &match effort {
            Effort::Hasty => self.game.budget.rationed(HASTY_WORK),
            Effort::Full => self.game.budget.clone(),
        };
        let printed = &print::print(rule, None, self.game.model, &self.guesser.readings, self.guesser.width);
        let model = self.extended(printed)?;
        let (mut game, losing, strategy) = self.read(&model, printed, budget)?;
        let tested = larger.unwrap_or(table);
        if !tested.bears_out(&game, losing.prop)? {
            return Ok(Next::GrowTable);
        }
        // An earlier guess has given way to this one because something spoke against it.
        self.best = Synthesis::unknown("no rule was found");
        if tested.shortfall.is_none() && (larger.is_some() || table.is_whole_game) {
            // Grundy values need play that always ends, and in a loss. Then moving to a losing position always wins.
            let is_acyclic = tested.samples.iter().all(|sample| sample.grundy.is_some());
            self.best.verdict = Verdict::Holds;
            self.best.found = Some(Found::new(printed, is_acyclic));
            self.best.range = Some(tested.radius).filter(|_| !tested.is_whole_game);
        }

        // For a rule about digits, to be told the move spares the prover its hardest search.
        if !rule.is_linear() {
            self.name_the_move(rule, tested, DIGITS_PLAN_WORK);
            if self.best.verdict == Verdict::Proved {
                return Ok(Next::Finish);
            }
        }
        let outcome = proof::prove(&mut game, Goal::Losing { losing, helper: Some(strategy) }, self.induction)?;
        let mistake = counterexample(&outcome).filter(|key| game.radius(key) > tested.radius);
        match outcome.verdict {
            Verdict::Proved => {
                let strategy_wins = outcome.notes.iter().any(|note| note.code == Code::StrategyWins);
                self.best = Synthesis::proved(Found::new(printed, strategy_wins), outcome);
                if strategy_wins && rule.is_linear() {
                    self.name_the_move(rule, tested, LINEAR_PLAN_WORK);
                }
                return Ok(Next::Finish);
            }
            Verdict::Fails => self.best = Synthesis::unknown("each rule that fitted the small positions was refuted"),
            Verdict::Holds | Verdict::Unknown => self.best.doubt = outcome.doubt,
        }
        if self.best.found.is_some() {
            self.best.obligations = outcome.obligations;
        }
        let Some(mistake) = mistake else {
            return Ok(if self.best.found.is_some() { Next::Finish } else { Next::GrowTable });
        };
        // An exception just beyond the table is seldom alone, and the next table will show its kind.
        if effort == Effort::Hasty || game.radius(&mistake) <= 2 * tested.radius {
            return Ok(Next::GrowTable);
        }
        // The rule's own functions add readings, which the samples must not have.
        let mut readings = game.readings();
        readings.retain(|reading| self.guesser.readings.iter().any(|known| known.text == reading.text));
        let samples = evidence::around(&mut game, &readings, losing.prop, &mistake)?;
        self.guesser.correct(game.radius(&mistake), samples);
        Ok(Next::GuessAgain)
    }
}

/// A position at which the rule is wrong, or at least cannot be right of both it and the positions after it.
fn counterexample(outcome: &Outcome) -> Option<Vec<i64>> {
    let about_the_rule: [&str; 2] = [Kind::MoveExists.into(), Kind::InvariantRestored.into()];
    let obligations = outcome.obligations.iter().filter(|obligation| about_the_rule.contains(&obligation.name));
    let examples = obligations.filter_map(|obligation| obligation.example.first());
    outcome.failure.iter().map(|failure| &failure.play[0]).chain(examples).next().map(|position| position.key.clone())
}
