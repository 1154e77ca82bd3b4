//! Alloy 6's four ways to another trace. Each differs from the shown one and from all on the way to it, by more than
//! the names of its atoms.

use super::timeline::Timeline;
use super::{Discovery, Explorer, refusal};
use crate::instance::{Instance, Window};
use crate::model::machine::Time;
use crate::problem::Halt;
use crate::solve::{Difference, Query, another};

impl<'a> Explorer<'a> {
    pub(super) fn timeline(&self) -> Result<Timeline<'a>, Halt> {
        let time = Time::to_show(self.model, Some(&self.trail.command));
        let time = time.ok_or_else(|| refusal("nothing changes in this model, so its instances are no traces"))?;
        Ok(Timeline::new(time, self.shown))
    }

    pub(super) fn new_configuration(&self, query: &Query) -> Result<Option<Discovery>, Halt> {
        let configuration = self.timeline()?.configuration();
        let found = another(query, Difference::Within(&configuration), &self.known(), self.aim())?;
        found.map(|found| self.accept(query, found)).transpose()
    }

    pub(super) fn new_trace(&self, query: &Query) -> Result<Option<Discovery>, Halt> {
        self.keeping(query, &self.timeline()?.configuration(), Difference::Anywhere)
    }

    /// The same before this position, and another state at it.
    pub(super) fn diverge(&self, query: &Query, position: usize) -> Result<Option<Discovery>, Halt> {
        let timeline = self.timeline()?;
        if !timeline.has_position(position) {
            return Ok(None);
        }
        let opening = timeline.opening(position + 1);
        let mut found = self.keeping(query, &timeline.past(position), Difference::Within(&opening))?;
        if let Some(found) = &mut found {
            self.keep_telling(&mut found.instance, position.saturating_sub(1));
        }
        Ok(found)
    }

    fn keeping(&self, query: &Query, kept: &[Window], difference: Difference) -> Result<Option<Discovery>, Halt> {
        let pins = self.pins().keeping(kept);
        let query = pins.on(query);
        // A window picks the rows of a state by its atom, which is right only where the order is the same.
        let configuration = self.timeline()?.configuration();
        let agrees = |other: &&Instance| configuration.iter().all(|it| it.tuples(other).eq(it.tuples(self.shown)));
        let known: Vec<&Instance> = self.known().into_iter().filter(agrees).collect();
        let Some(mut found) = another(&query, difference, &known, self.aim())? else { return Ok(None) };
        pins.restore_names(&mut found);
        self.accept(&query, found).map(Some)
    }
}
