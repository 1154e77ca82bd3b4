//! What an edit changed in the meaning of a model.

use std::fmt;

use super::{Model, Options, Rejection};
use crate::compare::When;
use crate::compare::diff;
use crate::report::{self, Style};

/// What two versions are compared at. The default is the scopes of both models' commands.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct DiffOptions {
    scope: Option<String>,
    when: Option<When>,
}

impl DiffOptions {
    /// Compares at these scopes, written as after `for` in a command: `4 but 5 Int`.
    pub fn scope(mut self, scope: &str) -> DiffOptions {
        self.scope = Some(scope.to_owned());
        self
    }

    /// In a temporal model, compares all predicates in every state of a trace, or else all from its first. Without
    /// this, a property is compared from the first state, and an event or a state predicate in every one.
    pub fn in_every_state(mut self, every: bool) -> DiffOptions {
        self.when = Some(super::when(every));
        self
    }
}

impl Model {
    /// Compares this model with a newer version, as `temper diff` does. It fails if the scopes fit neither.
    /// The time limit of the options is for each search.
    ///
    /// ```
    /// use temper::{DiffOptions, Meaning, Model, Options};
    ///
    /// let old = Model::from_text("old.als", "sig Task { needs: set Task } pred ready[t: Task] { no t.needs }")?;
    /// let new = Model::from_text("new.als", "sig Task { needs: set Task } pred ready[t: Task] { no needs.t }")?;
    ///
    /// let diff = old.diff(&new, &DiffOptions::default().scope("2"), &Options::default())?;
    /// assert_eq!(diff.meaning(), Meaning::Different);
    /// let changed = diff.changes().iter().find(|change| change.meaning() == Meaning::Different).unwrap();
    /// assert_eq!(changed.paragraph(), Some("pred ready"));
    /// # Ok::<(), temper::Rejection>(())
    /// ```
    pub fn diff(&self, new: &Model, what: &DiffOptions, options: &Options) -> Result<Diff, Rejection> {
        self.ask(|| {
            let found =
                self.service(options).diff(self.typed.clone(), new.typed.clone(), what.scope.as_deref(), what.when)?;
            Ok(Diff::new(&found))
        })
    }
}

/// Whether two versions of a model, or of one of its paragraphs, mean the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Meaning {
    /// No instance within the scopes tells them apart.
    Same,
    /// An instance tells them apart.
    Different,
    /// No difference was found, but a search was not finished.
    Unknown,
}

impl Meaning {
    fn new(meaning: diff::Meaning) -> Meaning {
        match meaning {
            diff::Meaning::Same => Meaning::Same,
            diff::Meaning::Different => Meaning::Different,
            diff::Meaning::Unknown => Meaning::Unknown,
        }
    }
}

/// The comparison of two versions. It displays as `temper diff` prints it, with the instances that tell them apart.
#[derive(Clone, Debug)]
pub struct Diff {
    meaning: Meaning,
    changes: Vec<Change>,
    text: String,
    json: String,
}

impl Diff {
    fn new(found: &diff::Diff) -> Diff {
        let change = |it: &diff::Change| Change {
            paragraph: it.title.as_ref().map(ToString::to_string),
            meaning: Meaning::new(it.meaning()),
        };
        Diff {
            meaning: Meaning::new(found.meaning()),
            changes: found.changes.iter().map(change).collect(),
            text: report::diff::text(found, true, Style::Plain),
            json: report::diff::json_line(found),
        }
    }

    /// The answer for the models as wholes.
    pub fn meaning(&self) -> Meaning {
        self.meaning
    }

    /// The declarations and facts first, then each paragraph that is not plainly the same.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Every detail, as the object that `temper diff --format json` prints.
    pub fn json(&self) -> &str {
        self.json.trim_end()
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::display(&self.text, f)
    }
}

/// One thing that a [`Diff`] compared.
#[derive(Clone, Debug)]
pub struct Change {
    paragraph: Option<String>,
    meaning: Meaning,
}

impl Change {
    /// As in `pred winner`; `None` for the declarations and facts, which are compared as a whole.
    pub fn paragraph(&self) -> Option<&str> {
        self.paragraph.as_deref()
    }

    /// Whether its two versions mean the same.
    pub fn meaning(&self) -> Meaning {
        self.meaning
    }
}
