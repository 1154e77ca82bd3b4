//! Claims about a model that is a game, and what came of them.

use std::fmt;

use super::{Model, Options, Rejection};
use crate::api::Rejected;
use crate::report::json::{self, Diagnostic};
use crate::report::{self, Style};
use crate::source::{self, Code};
use crate::strategy::{self, Induction, MAX_BITS};

/// What is claimed of a game. Each name is that of a predicate of the model.
#[derive(Clone, Debug)]
#[must_use]
pub struct Claim(strategy::Claim);

impl Claim {
    /// From every position, the player to move wins by making any legal move that `strategy[p, q]` permits.
    pub fn strategy_wins(strategy: &str) -> Claim {
        Claim(strategy::Claim { strategy: Some(strategy.to_owned()), ..strategy::Claim::default() })
    }

    /// Like [`Claim::strategy_wins`], for the positions that meet `starts[p]`.
    pub fn strategy_wins_from(strategy: &str, starts: &str) -> Claim {
        Claim(strategy::Claim { from: Some(starts.to_owned()), ..Claim::strategy_wins(strategy).0 })
    }

    /// `losing[p]` holds of exactly the positions that the player to move loses.
    pub fn losing(losing: &str) -> Claim {
        Claim(strategy::Claim { losing: Some(losing.to_owned()), ..strategy::Claim::default() })
    }

    /// Every position that meets `winning[p]` is a win, by whatever strategy.
    pub fn winning(winning: &str) -> Claim {
        Claim(strategy::Claim { winning: Some(winning.to_owned()), ..strategy::Claim::default() })
    }

    /// Every position that meets `drawn[p]` is a draw with best play.
    pub fn drawn(drawn: &str) -> Claim {
        Claim(strategy::Claim { drawn: Some(drawn.to_owned()), ..strategy::Claim::default() })
    }

    /// Every position that meets `lost[p]` is a loss. Others may be losses too.
    pub fn lost(lost: &str) -> Claim {
        Claim(strategy::Claim { lost: Some(lost.to_owned()), ..strategy::Claim::default() })
    }

    /// Like [`Claim::strategy_wins_from`], but a draw or endless play is good enough.
    pub fn never_loses_from(strategy: &str, starts: &str) -> Claim {
        Claim(strategy::Claim { never_loses: true, ..Claim::strategy_wins_from(strategy, starts).0 })
    }

    /// In this claim, a position with no move is a draw if it meets `predicate[p]`.
    pub fn draw_if(mut self, predicate: &str) -> Claim {
        self.0.setup.ending.draw_if = Some(predicate.to_owned());
        self
    }

    /// In this claim, a position with no move is a win for the player to move if it meets `predicate[p]`. That goes
    /// before [`Claim::draw_if`].
    pub fn win_if(mut self, predicate: &str) -> Claim {
        self.0.setup.ending.win_if = Some(predicate.to_owned());
        self
    }
}

/// How a claim is decided.
#[derive(Clone, Debug)]
#[must_use]
pub struct Method(strategy::Method);

impl Method {
    /// Follows every play from each start whose integers lie within `radius` of zero.
    pub fn up_to(radius: u32) -> Method {
        Method(strategy::Method::UpTo(radius))
    }

    /// Proves the claim by induction, for games of any length. Unless the options set a time limit, it is 60 s.
    pub fn prove(proof: Proof) -> Method {
        Method(strategy::Method::Prove(proof.0))
    }
}

/// What helps a proof. The default needs no help, and covers the integers up to 2^30.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Proof(Induction);

impl Proof {
    /// Uses this predicate as what holds at each turn of the strategy.
    pub fn invariant(self, predicate: &str) -> Proof {
        Proof(Induction { invariant: Some(predicate.to_owned()), ..self.0 })
    }

    /// Uses this function as the integer that falls with every round.
    pub fn measure(self, function: &str) -> Proof {
        Proof(Induction { measure: Some(function.to_owned()), ..self.0 })
    }

    /// Covers the integers up to 2 to this power, which [`Model::verify`] takes from 1 to 40.
    pub fn bits(self, bits: u32) -> Proof {
        Proof(Induction { bits, ..self.0 })
    }
}

impl Model {
    /// Decides a claim about a game, as `temper verify` does. It fails if the model is no game, or if the claim
    /// does not fit it. Of the options, the time limit and the cancel switch count.
    ///
    /// ```
    /// use temper::{Claim, ClaimVerdict, Method, Model, Options, Proof};
    ///
    /// let text = "
    ///     sig Position { coins: Int }
    ///     pred valid[p: Position] { p.coins >= 0 }
    ///     pred move[p, q: Position] { q.coins = minus[p.coins, 1] }
    ///     pred even[p: Position] { rem[p.coins, 2] = 0 }";
    /// let game = Model::from_text("coins.als", text)?;
    ///
    /// let proof = game.verify(&Claim::losing("even"), &Method::prove(Proof::default()), &Options::default())?;
    /// assert_eq!(proof.verdict(), ClaimVerdict::Proved);
    ///
    /// let search = game.verify(&Claim::winning("even"), &Method::up_to(5), &Options::default())?;
    /// assert_eq!(search.verdict(), ClaimVerdict::Fails);
    /// assert_eq!(search.play()[0].int("coins"), Some(0));
    /// # Ok::<(), temper::Rejection>(())
    /// ```
    pub fn verify(&self, claim: &Claim, method: &Method, options: &Options) -> Result<Verification, Rejection> {
        let sources = &self.typed.sources;
        self.ask(|| {
            if let strategy::Method::Prove(induction) = &method.0
                && !(1..=MAX_BITS).contains(&induction.bits)
            {
                let message = format!("a proof takes from 1 to {MAX_BITS} bits, not {}", induction.bits);
                return Err(Rejected::new(sources, source::Diagnostic::error(Code::BadClaim, message)));
            }
            let decided = self.service(options).verify(&self.typed, &claim.0, method.0.clone());
            Ok(Verification::new(sources, &decided.map_err(|error| Rejected::new(sources, error))?))
        })
    }
}

/// The answer to a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ClaimVerdict {
    /// It is true for games of any length, from every start within [`Verification::range`].
    Proved,
    /// Every play was followed from every start within [`Verification::range`], and none refutes it.
    Holds,
    /// [`Verification::play`] refutes it.
    Fails,
    /// A limit was reached first, or the proof did not go through.
    Unknown,
}

/// What came of a claim. It displays as `temper verify` prints it.
#[derive(Clone, Debug)]
pub struct Verification {
    verdict: ClaimVerdict,
    range: Option<i64>,
    explanation: Option<String>,
    play: Vec<Position>,
    diagnostics: Vec<Diagnostic>,
    text: String,
    json: String,
}

impl Verification {
    fn new(sources: &source::Sources, verification: &strategy::Verification) -> Verification {
        let outcome = verification.worst();
        let failure = outcome.failure.as_ref();
        let diagnostics = [&verification.warnings[..], &outcome.notes].concat();
        Verification {
            verdict: match outcome.verdict {
                strategy::Verdict::Proved => ClaimVerdict::Proved,
                strategy::Verdict::Holds => ClaimVerdict::Holds,
                strategy::Verdict::Fails => ClaimVerdict::Fails,
                strategy::Verdict::Unknown => ClaimVerdict::Unknown,
            },
            range: outcome.range,
            explanation: failure.map(|failure| &failure.explanation).or(outcome.doubt.as_ref()).cloned(),
            play: failure.iter().flat_map(|failure| &failure.play).cloned().map(Position).collect(),
            diagnostics: json::diagnostics(sources, &diagnostics, None),
            text: report::verify::text(sources, verification, Style::Plain),
            json: json::line(&report::verify::json(sources, &[], Some(verification))),
        }
    }

    /// Whether the claim is true, and how that is known.
    pub fn verdict(&self) -> ClaimVerdict {
        self.verdict
    }

    /// The verdict is about the starts whose integers lie this near to zero. `None` if it is about all.
    pub fn range(&self) -> Option<i64> {
        self.range
    }

    /// Why the claim fails, or why the verdict is unknown.
    pub fn explanation(&self) -> Option<&str> {
        self.explanation.as_deref()
    }

    /// The play that refutes the claim, from its start on. Empty unless the claim fails.
    pub fn play(&self) -> &[Position] {
        &self.play
    }

    /// Signs that the game is not the one that was meant, and notes on the verdict.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Every detail, as the object that `temper verify --format json` prints.
    pub fn json(&self) -> &str {
        self.json.trim_end()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(&self.text, f)
    }
}

/// A position of a game. It displays as in `rows = 3, cols = 5`.
#[derive(Clone, Debug)]
pub struct Position(strategy::Position);

impl Position {
    /// The value of a field that holds one integer; `None` if there is no such field.
    pub fn int(&self, field: &str) -> Option<i64> {
        self.0.fields.get(field)?.as_i64()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(&self.0.text, f)
    }
}
