//! The route that draws a kept instance. It remembers the latest layouts, so that stepping and dragging only paint.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Deserialize;

use super::models::Models;
use super::reply::{Reply, Status};
use crate::api::Halt;
use crate::budget::Cancel;
use crate::report::Names;
use crate::report::drawing::theme::Theme;
use crate::report::drawing::{Drawing, Moment, Picture};

/// How many layouts are remembered.
const MAX_DRAWINGS: usize = 8;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Draw {
    result: u32,
    instance: usize,
    #[serde(default)]
    at: Moment,
    /// What differs from this is marked.
    #[cfg_attr(test, ts(optional))]
    before: Option<Moment>,
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    theme: Theme,
}

/// A result, and the number of an instance in it.
type Key = (u32, usize);

/// The latest last.
#[derive(Default)]
pub struct Drawings(Mutex<VecDeque<(Key, Arc<Drawing>)>>);

impl Drawings {
    fn find(&self, key: Key, theme: &Theme) -> Option<Arc<Drawing>> {
        let all = self.all();
        all.iter().find(|(known, drawing)| *known == key && drawing.has_theme(theme)).map(|(_, it)| it.clone())
    }

    fn keep(&self, key: Key, drawing: Drawing) -> Arc<Drawing> {
        let drawing = Arc::new(drawing);
        let mut all = self.all();
        if all.len() == MAX_DRAWINGS {
            all.pop_front();
        }
        all.push_back((key, drawing.clone()));
        drawing
    }

    fn all(&self) -> MutexGuard<'_, VecDeque<(Key, Arc<Drawing>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Models {
    /// It takes its turn with the reads, so that a picture need not wait for a solve.
    pub fn draw(&self, asked: Draw, cancel: &Cancel) -> Reply<Picture> {
        let Draw { result, instance, at, before, theme } = asked;
        self.reads.run(cancel, || {
            let found = self.kept.find(result)?;
            let subject = found.subject(instance)?;
            let key = (result, instance);
            let drawing = match self.drawings.find(key, &theme) {
                Some(drawing) => drawing,
                None => {
                    self.drawings.keep(key, self.service.drawing(&found.model, subject, &theme).map_err(Halt::Failed)?)
                }
            };
            let names = Names { model: &found.model, instance: &subject.instance };
            let picture = drawing.picture(names, &at, before.as_ref(), &theme);
            picture.ok_or_else(|| Status::BadRequest.because("the instance has no such state or atom"))
        })?
    }
}
