//! What the page is told of an instance that comes alone: one that was explored, or one that shows a warning.

use std::collections::BTreeMap;

use serde::Serialize;

use super::view::Schema;
use crate::api::Subject;
use crate::audit::{Exhibit, Slips};
use crate::instance::Instance;
use crate::model::machine::Time;
use crate::model::{Command, Model};
use crate::report::drawing::{Album, default_projection};
use crate::report::names::{family, sig_name};
use crate::report::{Checked, Names, functions, json};
use crate::source::Diagnostic;

/// One instance, with all that the page needs to show it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Look {
    schema: Schema,
    instance: json::Instance,
    /// The tuples of each function without parameters, in each state.
    functions: BTreeMap<String, Vec<json::Tuples>>,
    /// What it is projected over unless the user has chosen.
    projected: Vec<String>,
}

impl Look {
    pub fn new(model: &Model, instance: &Instance, no_overflow: bool) -> Look {
        Look::of(model, model.commands.first(), instance, no_overflow)
    }

    /// The command decides which order is time, where a model has several.
    pub fn of(model: &Model, command: Option<&Command>, instance: &Instance, no_overflow: bool) -> Look {
        Look {
            schema: Schema::new(model, command),
            instance: json::instance(model, instance),
            functions: functions::wire(model, instance, no_overflow),
            projected: default_projection(Names { model, instance }),
        }
    }

    /// With the subject's skolems in place of those of its instance.
    pub fn of_subject(model: &Model, Subject { instance, skolems }: &Subject, no_overflow: bool) -> Look {
        let mut look = Look::new(model, instance, no_overflow);
        look.instance.skolems = skolems.iter().map(|it| (it.name.clone(), json::tuples(instance, &it.value))).collect();
        look
    }
}

/// The trace that shows a warning.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Exhibit"))]
pub struct Exhibited {
    /// Into the diagnostics beside it.
    warning: usize,
    /// What it is kept as, among the instances of its result.
    number: usize,
    look: Look,
    /// The state at which its story ends.
    last: usize,
    caption: String,
    /// The hint that it takes the place of.
    hint: Option<String>,
    /// Only in a page that has no server.
    album: Option<Album>,
}

/// Makes the pictures of an instance as it is projected over some signatures, if they are to be ready made.
type Draw<'a> = &'a dyn Fn(&Instance, &[String]) -> Option<Album>;

impl Exhibited {
    /// They are numbered behind the command's instances, or its near miss.
    pub fn of_command(checked: Checked, draw: Draw) -> Vec<Exhibited> {
        let Checked { model, outcome, no_overflow, .. } = checked;
        let before = outcome.instances.len() + usize::from(checked.near_miss().is_some());
        let show = |(exhibit, number)| Exhibited::new(model, exhibit, &outcome.diagnostics, number, no_overflow, draw);
        outcome.exhibits.iter().zip(before..).filter_map(show).collect()
    }

    pub fn of_slips(model: &Model, slips: &Slips, no_overflow: bool, draw: Draw) -> Vec<Exhibited> {
        let show = |(exhibit, number)| Exhibited::new(model, exhibit, &slips.diagnostics, number, no_overflow, draw);
        slips.exhibits.iter().zip(0..).filter_map(show).collect()
    }

    /// For when this many diagnostics are put in front of those that it was made for.
    pub fn behind(self, count: usize) -> Exhibited {
        Exhibited { warning: count + self.warning, ..self }
    }

    /// `None` if its warning has been silenced.
    fn new(
        model: &Model,
        exhibit: &Exhibit,
        warnings: &[Diagnostic],
        number: usize,
        no_overflow: bool,
        draw: Draw,
    ) -> Option<Exhibited> {
        let warning = warnings.iter().position(|warning| exhibit.belongs_to(warning))?;
        let mut look = Look::new(model, &exhibit.instance, no_overflow);
        let is_its_time = |time: &Time| time.order.as_ref().map(|order| order.sig) == exhibit.order;
        look.schema = Schema::in_time(model, Time::candidates(model).into_iter().find(is_its_time));
        // A graph of all states at once would show those after the last one too.
        look.projected = Vec::from_iter(exhibit.order.map(|sig| sig_name(model, family(model, sig)).to_owned()));
        let album = draw(&exhibit.instance, &look.projected);
        let Exhibit { last, caption, hint, .. } = exhibit.clone();
        Some(Exhibited { warning, number, look, last, caption, hint, album })
    }
}
