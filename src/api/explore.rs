//! Goes on from an instance to another, lists the events that may come next, and writes an instance as a test.

use super::{Bug, Service, guarded};
use crate::explore::{Discovery, Explorer, Prospect, Trail, Wish};
use crate::instance::Instance;
use crate::model::Model;
use crate::problem::Halt;
use crate::report;
use crate::solve::describe_halt;
use crate::source::Diagnostic;

/// What a search has found, and how far it has looked.
pub struct Search<T> {
    pub found: T,
    /// The most states of a trace; `None` if instances are static.
    pub bound: Option<u32>,
}

impl Service {
    /// Finds nothing only if there is nothing. Where that is not known, the diagnostic says why.
    pub fn explore(
        &self,
        model: &Model,
        shown: &Instance,
        trail: &Trail,
        wish: Wish,
    ) -> Result<Search<Option<Discovery>>, Box<Diagnostic>> {
        self.exploring(model, shown, trail, |it| Ok(Search { found: it.find(wish)?, bound: it.bound(wish) }))
    }

    /// The events that may follow a position of the unrolled trace.
    pub fn prospects(
        &self,
        model: &Model,
        shown: &Instance,
        trail: &Trail,
        position: usize,
    ) -> Result<Search<Vec<Prospect>>, Box<Diagnostic>> {
        let any_event = Wish::Event { position, number: 0 };
        self.exploring(model, shown, trail, |it| {
            Ok(Search { found: it.prospects(position)?, bound: it.bound(any_event) })
        })
    }

    /// A command to append to the model, with a name that is not `taken`.
    pub fn test_of(&self, model: &Model, shown: &Instance, trail: &Trail, taken: &[String]) -> Result<String, Bug> {
        guarded(|| report::explored_example(model, shown, trail, taken))
    }

    fn exploring<T: Send>(
        &self,
        model: &Model,
        shown: &Instance,
        trail: &Trail,
        work: impl FnOnce(&Explorer) -> Result<T, Halt> + Send,
    ) -> Result<T, Box<Diagnostic>> {
        let explore = || {
            let explorer = Explorer::new(model, shown, trail, self.request.settings(), self.budget());
            explorer
                .and_then(|explorer| work(&explorer))
                .map_err(|halt| Box::new(describe_halt(halt, trail.command.span).1))
        };
        guarded(explore).unwrap_or_else(|bug| Err(Box::new(bug.diagnostic("this search"))))
    }
}
