//! Decides claims about a model that is a game, solves it, and plays single turns of it.

use std::time::Duration;

use super::{Rejected, Service, guarded};
use crate::budget::Budget;
use crate::model::{self, Model, ScopeSpec};
use crate::source::Diagnostic;
use crate::strategy::{
    self, Claim, Duel, Extent, Induction, Method, Openings, Position, Setup, Slice, Solution, Start, Study, Synthesis,
    Table, Turn, Verification,
};

/// A search ends at its caps, but nothing else would end a proof whose arithmetic is too hard.
pub(super) const PROOF_TIMEOUT: Duration = Duration::from_secs(60);

impl Service {
    /// An error means that the model is no game, or that the claim does not fit it. A proof uses the request's solver.
    pub fn verify(&self, model: &Model, claim: &Claim, mut method: Method) -> Result<Verification, Diagnostic> {
        let mut service = self.clone();
        if let Method::Prove(induction) = &mut method {
            induction.backend = self.request.settings().backend();
            service = self.or_timeout(PROOF_TIMEOUT);
        }
        service.in_game(|budget| {
            let mut verification = strategy::verify(model, claim, &method, budget)?;
            self.quieten(model, None, &mut verification.warnings);
            for outcome in &mut verification.outcomes {
                self.quieten(model, None, &mut outcome.notes);
            }
            Ok(verification)
        })
    }

    /// Only reads the game, for the errors and warnings that any answer about it would have. Gives its number of integers.
    pub fn look_over(&self, model: &Model, setup: &Setup) -> Result<Study<usize>, Diagnostic> {
        self.study(model, |budget| strategy::look_over(model, setup, budget))
    }

    /// A rule for the losing positions, and a strategy. Its proof uses the request's solver.
    pub fn synthesize(
        &self,
        model: &Model,
        setup: &Setup,
        mut induction: Induction,
    ) -> Result<Study<Synthesis>, Diagnostic> {
        induction.backend = self.request.settings().backend();
        let service = self.or_timeout(PROOF_TIMEOUT);
        service.study(model, |budget| strategy::synthesize(model, setup, &induction, self.dialect, budget))
    }

    /// The outcome of one position, and what each move from it is worth.
    pub fn solve_position(
        &self,
        model: &Model,
        setup: &Setup,
        start: &Start,
        wants_grundy: bool,
    ) -> Result<Study<Solution>, Diagnostic> {
        self.study(model, |budget| strategy::solve(model, setup, start, wants_grundy, budget))
    }

    /// The outcomes of the small positions.
    pub fn tabulate(&self, model: &Model, setup: &Setup, extent: &Extent) -> Result<Study<Table>, Diagnostic> {
        self.study(model, |budget| strategy::tabulate(model, setup, extent, budget))
    }

    /// The outcomes of the small positions whose integers after the first two have these values.
    pub fn slice(&self, model: &Model, setup: &Setup, held: &[i64]) -> Result<Study<Slice>, Diagnostic> {
        self.study(model, |budget| strategy::slice(model, setup, held, budget))
    }

    /// Reads the text of `--scope`, which is what follows `for` in a command. It joins the model's sources.
    pub fn scopes(&self, model: &mut Model, text: &str) -> Result<ScopeSpec, Rejected> {
        let parsed = guarded(|| model::parse_scopes(model, "--scope", text));
        let parsed = parsed.unwrap_or_else(|bug| Err(vec![bug.diagnostic("these scopes")]));
        parsed.map_err(|diagnostics| Rejected { sources: model.sources.clone(), diagnostics })
    }

    /// The smallest positions that meet `from` and lie within `radius` of zero.
    pub fn starts(&self, model: &Model, from: Option<&str>, radius: u32) -> Result<Vec<Position>, Diagnostic> {
        self.in_game(|budget| strategy::starts(model, from, radius, budget))
    }

    /// Positions that meet `from`, in a range that suits the game, and one of them to start from.
    pub fn openings(&self, model: &Model, setup: &Setup, from: Option<&str>) -> Result<Openings, Diagnostic> {
        self.in_game(|budget| strategy::openings(model, setup, from, budget))
    }

    /// The legal moves at a position and, in a duel, what the strategy makes of them.
    pub fn turn(&self, model: &Model, setup: &Setup, at: &Start, duel: Option<&Duel>) -> Result<Turn, Diagnostic> {
        self.in_game(|budget| strategy::turn(model, setup, at, duel, budget))
    }

    fn study<T: Send>(
        &self,
        model: &Model,
        work: impl FnOnce(&Budget) -> Result<Study<T>, Diagnostic> + Send,
    ) -> Result<Study<T>, Diagnostic> {
        self.in_game(|budget| {
            let mut study = work(budget)?;
            self.quieten(model, None, &mut study.warnings);
            Ok(study)
        })
    }

    fn in_game<T: Send>(&self, work: impl FnOnce(&Budget) -> Result<T, Diagnostic> + Send) -> Result<T, Diagnostic> {
        guarded(|| work(&self.budget())).unwrap_or_else(|bug| Err(bug.diagnostic("this game")))
    }
}
