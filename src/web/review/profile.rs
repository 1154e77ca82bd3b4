//! What `temper audit` finds, with an instance for each thing that the model allows.

use serde::{Deserialize, Serialize};

use super::refused;
use crate::api::{Audited, Subject};
use crate::audit::{Declared, Slips};
use crate::budget::Cancel;
use crate::model::Model;
use crate::report::{self, json};
use crate::web::look::{Exhibited, Look};
use crate::web::models::{Draft, Models};
use crate::web::reply::Reply;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Audit {
    #[serde(flatten)]
    draft: Draft,
    /// What follows `for` in a command. By default, the largest scopes of the model's commands.
    #[cfg_attr(test, ts(optional))]
    scope: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Profile {
    /// What the exhibits and the examples are kept under, if there are any.
    id: Option<u32>,
    diagnostics: Vec<json::Diagnostic>,
    exhibits: Vec<Exhibited>,
    scope: Vec<String>,
    /// `None` if that is not known.
    has_instance: Option<bool>,
    /// Whether every question and every audit was decided.
    complete: bool,
    /// The premise that was taken as a fact.
    assumed: Option<json::Place>,
    sizes: Vec<String>,
    forced: Vec<Trait>,
    allowed: Vec<Trait>,
    undecided: Vec<Trait>,
}

/// One thing that is said of a signature, a field or an event.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Trait {
    subject: String,
    /// Where the subject is declared.
    place: json::Place,
    message: String,
    example: Option<Example>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TraitExample"))]
struct Example {
    /// Its place among the kept instances.
    instance: usize,
    look: Look,
}

impl Models {
    pub fn audit(&self, Audit { draft, scope }: Audit, cancel: &Cancel) -> Reply<Profile> {
        self.solve(&draft, cancel, |service, mut model| {
            let service = service.with(|request| request.illustrates = true);
            let audited = service.audit(&mut model, scope.as_deref()).map_err(refused)?;
            let complete = audited.is_complete();
            let Audited { diagnostics, exhibits, profile } = audited;
            let found = Slips { diagnostics, exhibits };
            let mut subjects =
                Vec::from_iter(found.exhibits.iter().map(|it| Subject::new(&model, it.instance.clone())));
            let mut allowed = Vec::new();
            for finding in &profile.allowed {
                let example = finding.example.as_ref().map(|instance| {
                    subjects.push(Subject::new(&model, instance.clone()));
                    Example {
                        instance: subjects.len() - 1,
                        look: Look::new(&model, instance, service.request.no_overflow),
                    }
                });
                allowed.push(Trait { example, ..Trait::new(&model, &finding.subject, finding.text.clone()) });
            }
            let forced = profile.forced.iter().map(|it| Trait::new(&model, &it.subject, it.text.clone()));
            let undecided = profile.undecided.iter();
            let undecided = undecided.map(|it| Trait::new(&model, &it.subject, report::profile::undecided_words(it)));
            Ok(Profile {
                diagnostics: json::diagnostics(&model.sources, &found.diagnostics, None),
                exhibits: Exhibited::of_slips(&model, &found, profile.no_overflow, &|_, _| None),
                scope: report::scope_words(&model, &profile.spec, &profile.scopes, profile.no_overflow),
                has_instance: profile.has_instance,
                complete,
                assumed: profile.assumed.map(|span| json::place(&model.sources, span)),
                sizes: profile.sizes.iter().map(report::profile::census_words).collect(),
                forced: forced.collect(),
                allowed,
                undecided: undecided.collect(),
                id: (!subjects.is_empty()).then(|| self.kept.keep(model, subjects)),
            })
        })
    }
}

impl Trait {
    fn new(model: &Model, subject: &Declared, message: String) -> Trait {
        Trait {
            subject: subject.name.clone(),
            place: json::place(&model.sources, subject.span),
            message,
            example: None,
        }
    }
}
