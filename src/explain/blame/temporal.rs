//! Picks the state that shows why a temporal formula has the wrong truth value.

use itertools::Itertools;

use super::walk::Walk;
use crate::budget::Stop;
use crate::explain::reader::Place;
use crate::model::{Expr, ExprKind, TemporalBinaryOp, TemporalOp};

impl Walk<'_> {
    pub fn temporal(
        &mut self,
        formula: &Expr,
        op: TemporalOp,
        body: &Expr,
        wanted: bool,
        place: &Place,
    ) -> Result<(), Stop> {
        let now = place.time;
        let last = self.last_moment(now);
        let is_awaited = matches!((op, wanted), (TemporalOp::Eventually, true) | (TemporalOp::Always, false));
        let times = match (op, wanted) {
            // Every state is to blame. The last one shows where the trace ends up, unless the target is in another.
            _ if is_awaited && self.target.is_some() => std::iter::once(last).chain(now..last).collect(),
            _ if is_awaited => vec![last],
            (TemporalOp::Always | TemporalOp::Eventually, _) => self.reader.future(now).collect(),
            (TemporalOp::Historically, true) | (TemporalOp::Once, false) => (0..=now).rev().collect(),
            (TemporalOp::Historically | TemporalOp::Once, _) => vec![now],
            (TemporalOp::After, _) => vec![now + 1],
            (TemporalOp::Before, _) => Vec::from_iter(now.checked_sub(1)),
        };
        let mut candidates = times.into_iter().map(|time| (body, place.at(time))).collect_vec();
        if is_awaited {
            candidates = self.excused_first(candidates, wanted)?;
        }
        // The `always` around a signature's fact is not written, and gets no step.
        let is_written = body.span != formula.span;
        let lead = |walk: &mut Self, _: &Place| if is_written { walk.note(formula, !wanted, place) } else { Ok(()) };
        if !self.first_of(candidates, wanted, lead)? {
            self.note(formula, !wanted, place)?;
        }
        Ok(())
    }

    /// Goes to the state that decides an `until`, or one of its duals and mirror images.
    pub fn lasting(&mut self, formula: &Expr, wanted: bool, place: &Place) -> Result<(), Stop> {
        use TemporalBinaryOp::{Releases, Since, Triggered, Until};
        let ExprKind::TemporalBinary(op, left, right) = &formula.kind else { return Ok(()) };
        self.note(formula, !wanted, place)?;
        let now = place.time;
        let looks_ahead = match op {
            Until | Releases => true,
            Since | Triggered => false,
        };
        let times = if looks_ahead { self.reader.future(now).collect_vec() } else { (0..=now).rev().collect_vec() };
        let end = if looks_ahead { self.last_moment(now) } else { 0 };
        // If so, the right side never arrives while the left side lasts. If not, it arrives unwanted.
        let is_awaited = wanted == matches!(op, Until | Since);
        self.deeper(|walk| {
            for time in times {
                let then = place.at(time);
                if is_awaited && walk.reader.is(left, !wanted, &then)? {
                    walk.blame(left, wanted, &then)?;
                    return walk.blame(right, wanted, &then);
                }
                if !is_awaited && walk.reader.is(right, !wanted, &then)? {
                    return walk.blame(right, wanted, &then);
                }
            }
            if is_awaited { walk.blame(right, wanted, &place.at(end)) } else { Ok(()) }
        })
    }

    /// The last state of the trace, or now if that has passed.
    fn last_moment(&self, now: usize) -> usize {
        now.max(self.reader.instance.states.len() - 1)
    }
}
