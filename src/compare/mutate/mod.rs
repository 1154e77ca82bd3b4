//! Makes slips in a model, one at a time, and finds those that none of its commands notices.
//!
//! A *mutant* is the model with one slip (`mutant`). It is *caught* if a command that passes on the model fails on it
//! (`suite`). If not, it is compared with the model (`difference`): it is *equivalent* if it is shown to mean the same,
//! and *survives* if there is a test that tells the two apart (`offer`). Any limit on the way leaves it *unknown*.
//!
//! The mutants of one line are judged in order, each with what those before it have taught. No line learns from
//! another, so lines can be judged side by side, and the result does not depend on which ends first.

mod difference;
mod mutant;
mod offer;
mod score;
mod suite;

use std::sync::Arc;

use itertools::Itertools;

pub use self::difference::scopes;
use self::difference::{Pair, comparison};
use self::mutant::Mutator;
pub use self::offer::{Claim, Offer};
pub use self::score::{Line, Score, Survivor};
pub use self::suite::{Lapse, Notice, Suite};
use super::Finding;
use super::edits::Edit;
use crate::answer::Request;
use crate::budget::Stop;
use crate::instance::example::Spelling;
use crate::model::{Command, Dialect, Expr, Model, ScopeSpec};
use crate::source::{Code, Diagnostic, FileId, Span};

pub enum Fate {
    Caught,
    Equivalent,
    Survives(Arc<Offer>),
    /// Holds the reason, whose place means nothing in the model.
    Unknown(Box<Diagnostic>),
}

/// A model that is ready to be mutated.
pub struct Mutation {
    pub model: Model,
    /// The slips, by the line on which they start.
    pub lines: Vec<Vec<Edit>>,
    /// On the commands that cannot catch anything.
    pub warnings: Vec<Diagnostic>,
    /// At which a mutant is compared with the model.
    pub scopes: Vec<ScopeSpec>,
    mutator: Mutator,
    suite: Suite,
    spelling: Spelling,
    request: Request,
}

impl Mutation {
    /// Runs the model's commands. The request's time limit is for each search, here and later.
    pub fn new(model: Model, dialect: Dialect, request: &Request) -> Result<Mutation, Box<Diagnostic>> {
        refuse_if_vacuous(&model, request)?;
        let scopes = scopes(&model);
        let (suite, lapses) = Suite::new(&model, request);
        let mut warnings =
            lapses.into_iter().map(|(index, lapse)| left_out(&model.commands[index], lapse)).collect_vec();
        if !model.commands.iter().any(Command::is_written) {
            warnings.push(Diagnostic::warning(Code::NoTests, "the file has no command, so nothing can catch a mutant"));
        }
        let mutator = Mutator::new(&model, dialect);
        let by_line =
            mutator.edits(&model).into_iter().chunk_by(|it| (it.span.file, model.sources.position(it.span).line));
        let lines = by_line.into_iter().map(|(_, edits)| edits.sorted_by_key(|edit| edit.kind).collect()).collect();
        let spelling = Spelling::of(&model);
        Ok(Mutation { model, lines, warnings, scopes, mutator, suite, spelling, request: request.clone() })
    }

    /// How many of the model's commands pass, and so can catch a mutant.
    pub fn commands(&self) -> usize {
        self.suite.commands()
    }

    /// The fates of the mutants of one of the [`Mutation::lines`]. A slip that makes no mutant is left out.
    pub fn judge(&self, line: usize) -> Vec<(Edit, Fate)> {
        let mut suite = self.suite.clone();
        let mut offers = Vec::new();
        let mut fates = Vec::new();
        for edit in &self.lines[line] {
            // A search would stop at once, but just making the mutants of a large model takes long.
            if self.request.cancel.is_cancelled() {
                let why = Diagnostic::warning(Code::Interrupted, Stop::Cancelled.to_string());
                fates.push((edit.clone(), Fate::Unknown(why.into())));
                continue;
            }
            let Some(mutant) = self.mutator.mutant(&self.model, edit) else { continue };
            let pair = Pair::new(&self.model, &mutant);
            let fate = match suite.run(&mutant, &|command| pair.may_affect(command)) {
                Notice::Broken => continue,
                Notice::Caught => Fate::Caught,
                Notice::Missed => self.compare(&pair, &mut offers),
                // The command that gave no answer might have caught it.
                Notice::Unknown(why) => Fate::Unknown(why.into()),
            };
            fates.push((edit.clone(), fate));
        }
        fates
    }

    /// The fate of a mutant that no command catches. `offers` are the tests for the earlier mutants of its line.
    fn compare(&self, pair: &Pair, offers: &mut Vec<Arc<Offer>>) -> Fate {
        if let Some(offer) = offers.iter().find(|offer| offer.catches(pair, &self.request)) {
            return Fate::Survives(offer.clone());
        }
        let difference = match pair.difference(&self.scopes, Some(FileId(0)), &self.request) {
            Finding::Nothing => return Fate::Equivalent,
            Finding::Found(difference) => *difference,
            Finding::Unknown(reasons) => return Fate::Unknown(suite::last_reason(reasons).into()),
        };
        match Offer::new(pair, difference, &self.spelling, &self.request).map(Arc::new) {
            Ok(offer) => {
                offers.push(offer.clone());
                Fate::Survives(offer)
            }
            Err(why) => Fate::Unknown(why),
        }
    }
}

/// The mutants that are shown to differ from the model in its instances, or in a public predicate or function.
pub fn faulty_mutants(model: &Model, dialect: Dialect, request: &Request) -> Vec<Model> {
    let scopes = scopes(model);
    let mutator = Mutator::new(model, dialect);
    let differs =
        |mutant: &Model| matches!(Pair::new(model, mutant).difference(&scopes, None, request), Finding::Found(_));
    mutator.edits(model).iter().filter_map(|edit| mutator.mutant(model, edit)).filter(differs).collect()
}

/// With no instance to differ on, every slip in a predicate would pass for equivalent.
pub fn refuse_if_vacuous(model: &Model, request: &Request) -> Result<(), Box<Diagnostic>> {
    let scopes = scopes(model);
    let falsehood = Expr::any_of([], Span::default());
    let has_instance = |spec| comparison(model, spec, request).query(falsehood.clone(), spec)?.has_instance();
    if scopes.iter().all(|spec| matches!(has_instance(spec), Ok(false))) {
        let message = "the facts have no instance at the scopes of the commands, so there is nothing to test";
        return Err(Diagnostic::error(Code::InconsistentFacts, message).hint("`temper check` shows why").into());
    }
    Ok(())
}

fn left_out(command: &Command, lapse: Lapse) -> Diagnostic {
    let warning = |why: &str| {
        Diagnostic::warning(Code::FailingTest, format!("this command is left out, because {why}")).at(command.span)
    };
    match lapse {
        Lapse::Fails(instance) => warning("it fails on the model itself")
            .hint(format!("if that is what it should do, add `expect {}`", u8::from(instance.is_some()))),
        Lapse::Unanswered(reason) => warning(&format!("it has no answer on the model itself: {}", reason.message)),
    }
}
