//! The routes that go on from a kept instance: to another one, to the events that may come next, and to a test.
//!
//! A new instance is kept under a number of its own, together with those on the way to it.

use serde::{Deserialize, Serialize};

use super::look::Look;
use super::models::Models;
use super::reply::Reply;
use crate::api::{Halt, Search, Subject};
use crate::budget::Cancel;
use crate::explore::{Discovery, Line, Prospect, Standing, Wish};
use crate::model::Model;
use crate::report::{blame, events, json};

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explore {
    result: u32,
    instance: usize,
    wish: Wish,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explored {
    /// What the new instance is known by. It is instance 0 there.
    id: Option<u32>,
    /// With neither this nor an obstacle, there is none.
    found: Option<Reached>,
    /// Why it is not known whether there is one.
    obstacle: Option<json::Diagnostic>,
    /// The most states of the traces that were searched.
    bound: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Reached {
    look: Look,
    answers_command: bool,
    why: Vec<blame::Step>,
    diagnostics: Vec<json::Diagnostic>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListEvents {
    result: u32,
    instance: usize,
    /// In the unrolled trace.
    position: usize,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NextEvents {
    events: Vec<NextEvent>,
    /// Why there is no list.
    obstacle: Option<json::Diagnostic>,
    /// The most states of the traces that were searched.
    bound: Option<u32>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NextEvent {
    number: usize,
    event: events::Event,
    standing: Standing,
    /// Whether the trace goes on with it.
    taken: bool,
    lines: Vec<Blocker>,
    cause: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Blocker {
    #[serde(flatten)]
    place: json::Place,
    /// Whether the event needs it to be false.
    negated: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WriteTest {
    result: u32,
    instance: usize,
    /// The names of the commands that the model has by now.
    taken: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WrittenTest {
    text: String,
}

impl Models {
    pub fn explore(&self, asked: Explore, cancel: &Cancel) -> Reply<Explored> {
        self.solves.run(cancel, || {
            let kept = self.kept.find(asked.result)?;
            let (shown, trail) = kept.explorable(asked.instance)?;
            let model = &kept.model;
            Ok(match self.service.stopped_by(cancel).explore(model, shown, trail, asked.wish) {
                Ok(Search { found: Some(discovery), bound }) => {
                    Explored { bound, ..self.keep_discovery(model, discovery) }
                }
                Ok(Search { found: None, bound }) => Explored { bound, ..Explored::default() },
                Err(obstacle) => Explored {
                    obstacle: json::diagnostics(&model.sources, &[*obstacle], None).pop(),
                    ..Explored::default()
                },
            })
        })?
    }

    pub fn next_events(&self, asked: ListEvents, cancel: &Cancel) -> Reply<NextEvents> {
        self.solves.run(cancel, || {
            let kept = self.kept.find(asked.result)?;
            let (shown, trail) = kept.explorable(asked.instance)?;
            let sources = &kept.model.sources;
            let blocker = |line: &Line| Blocker { place: json::place(sources, line.span), negated: line.is_negated };
            let describe = |prospect: Prospect| NextEvent {
                number: prospect.number,
                event: events::event(&kept.model, shown, &prospect.event),
                standing: prospect.standing,
                taken: prospect.is_taken,
                lines: prospect.lines.iter().map(blocker).collect(),
                cause: prospect.cause,
            };
            Ok(match self.service.stopped_by(cancel).prospects(&kept.model, shown, trail, asked.position) {
                Ok(Search { found, bound }) => {
                    NextEvents { events: found.into_iter().map(describe).collect(), obstacle: None, bound }
                }
                Err(obstacle) => NextEvents {
                    obstacle: json::diagnostics(sources, &[*obstacle], None).pop(),
                    ..NextEvents::default()
                },
            })
        })?
    }

    pub fn write_test(&self, asked: WriteTest, _: &Cancel) -> Reply<WrittenTest> {
        let kept = self.kept.find(asked.result)?;
        let (shown, trail) = kept.explorable(asked.instance)?;
        let text = self.service.test_of(&kept.model, shown, trail, &asked.taken).map_err(Halt::Failed)?;
        Ok(WrittenTest { text })
    }

    fn keep_discovery(&self, model: &Model, Discovery { instance, trail, blame, doubt }: Discovery) -> Explored {
        let reached = Reached {
            look: Look::of(model, Some(&trail.command), &instance, self.service.request.no_overflow),
            answers_command: trail.answers_command,
            why: blame::steps(model, &instance, &blame),
            diagnostics: json::diagnostics(&model.sources, doubt.as_slice(), None),
        };
        let subject = Subject::new(model, instance);
        let id = self.kept.keep_with_trails(model.clone(), vec![subject], vec![trail]);
        Explored { id: Some(id), found: Some(reached), ..Explored::default() }
    }
}
