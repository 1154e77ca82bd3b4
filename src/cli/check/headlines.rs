//! Prints the line with a command's verdict as soon as it is known, while its core and audits are still under way.
//!
//! Only the command whose turn it is prints, so the text is the same as if each result came whole.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::cli::common::{self, Progress};

/// The number of a file, and the index of one of its commands.
pub type Position = (usize, usize);

#[derive(Default)]
pub struct Headlines(Mutex<State>);

#[derive(Default)]
struct State {
    known: BTreeMap<Position, String>,
    awaited: Option<Awaited>,
}

/// The command whose turn it is.
struct Awaited {
    position: Position,
    progress: Option<Progress>,
    is_printed: bool,
}

impl Headlines {
    /// The verdict of a command is known.
    pub fn offer(&self, position: Position, headline: String) {
        let mut state = self.lock();
        state.known.insert(position, headline + "\n");
        state.print_if_due();
    }

    /// It is this command's turn, and its result has not come yet.
    pub fn wait_for(&self, position: Position, title: &str) {
        let mut state = self.lock();
        state.awaited = Some(Awaited { position, progress: Some(Progress::start(title)), is_printed: false });
        state.print_if_due();
    }

    /// The result has come. Gives what has been printed of it.
    pub fn end_turn(&self, position: Position) -> String {
        let mut state = self.lock();
        let is_printed = state.awaited.take().is_some_and(|awaited| awaited.is_printed);
        state.known.remove(&position).filter(|_| is_printed).unwrap_or_default()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn print_if_due(&mut self) {
        if let Some(awaited) = &mut self.awaited
            && !awaited.is_printed
            && let Some(headline) = self.known.get(&awaited.position)
        {
            // The line of progress is wiped first, or the verdict would be printed behind it.
            awaited.progress = None;
            common::print(headline);
            awaited.is_printed = true;
            awaited.progress = Some(Progress::start("  explaining"));
        }
    }
}
