//! The instances that the page may ask further questions about, each with its model.
//!
//! A route keeps what it has found and replies with a number, by which later requests name it. What is kept never
//! changes, and the oldest makes room for the newest.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::reply::{Refusal, Reply, Status};
use crate::api::Subject;
use crate::explore::Trail;
use crate::instance::Instance;
use crate::model::Model;

/// How many results can still be asked about.
const MAX_KEPT: usize = 100;

/// The latest last.
#[derive(Default)]
pub struct Kept(Mutex<VecDeque<Arc<Found>>>);

/// What one request has found.
pub struct Found {
    /// Random, so that a page from before a restart is not answered about another instance.
    id: u32,
    pub model: Model,
    subjects: Vec<Subject>,
    /// One for each of the first subjects, which are the instances of a command.
    trails: Vec<Trail>,
}

impl Kept {
    /// Gives the `id` for the reply. A request names a subject by its place in the list.
    pub fn keep(&self, model: Model, subjects: Vec<Subject>) -> u32 {
        self.keep_with_trails(model, subjects, Vec::new())
    }

    /// The same, where the user may go on from the first subjects to others.
    pub fn keep_with_trails(&self, model: Model, subjects: Vec<Subject>, trails: Vec<Trail>) -> u32 {
        let id = fastrand::u32(..);
        let mut all = self.all();
        if all.len() == MAX_KEPT {
            all.pop_front();
        }
        all.push_back(Arc::new(Found { id, model, subjects, trails }));
        id
    }

    pub fn find(&self, id: u32) -> Reply<Arc<Found>> {
        self.all().iter().find(|found| found.id == id).cloned().ok_or_else(gone)
    }

    fn all(&self) -> MutexGuard<'_, VecDeque<Arc<Found>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Found {
    pub fn subject(&self, number: usize) -> Reply<&Subject> {
        self.subjects.get(number).ok_or_else(gone)
    }

    pub fn explorable(&self, number: usize) -> Reply<(&Instance, &Trail)> {
        let instance = &self.subject(number)?.instance;
        let not_of_command = || Status::BadRequest.because("this instance does not answer a command");
        Ok((instance, self.trails.get(number).ok_or_else(not_of_command)?))
    }
}

fn gone() -> Refusal {
    Status::NotFound.because("temper no longer has this instance; run the command again")
}
