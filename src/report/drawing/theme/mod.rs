//! The user's choices about the pictures of one model. Whatever is unset is left to the drawing's default.
//!
//! A theme is read from temper's own JSON or from an Alloy `.thm`; docs/pictures.md describes both. It knows signatures,
//! relations and atoms only by name, so it needs no model to be read, and keeps the names that a model has lost.
//! Colours and shapes are closed lists. Labels are the user's text, which whoever writes them must escape.

mod alloy;
mod file;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::alloy::from_alloy;
pub use self::file::from_json;
use crate::model::{Model, SigId};
use crate::report::names::sig_name;

/// The key in [`Theme::sigs`] from which every signature inherits.
const EVERY_SIG: &str = "univ";
/// The key in [`Theme::relations`] from which every relation inherits.
const EVERY_RELATION: &str = "*";
/// The key from which functions and skolems inherit first. Their own keys start with `$`.
const EVERY_FUNCTION: &str = "$*";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Theme {
    /// Of the file's format.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub version: Option<u32>,
    /// The page's way to show an instance, such as `Tables`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub view: Option<String>,
    /// The top-level signatures to project over.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub project: Option<Vec<String>>,
    /// By the name of a signature, or the key of a relation of one column.
    pub sigs: BTreeMap<String, SigChoices>,
    /// A field is `Node.succ`, an order `Node/next`, a function or skolem `$name`, and a subset signature its name.
    pub relations: BTreeMap<String, RelationChoices>,
    /// The centre of each atom that was dragged, in the picture's own units.
    pub positions: BTreeMap<String, [f64; 2]>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct SigChoices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    /// Whether an atom that no arrow touches is left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hide_unconnected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shape: Option<Shape>,
    /// Stands for the signature's name in the names of its atoms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RelationChoices {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub show: Option<Show>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Show {
    Hidden,
    /// As a line of text inside the first atom of each tuple.
    Label,
    Arrow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Colour {
    Blue,
    Orange,
    Green,
    Purple,
    Red,
    Teal,
    Yellow,
    Pink,
    Grey,
    White,
    Black,
}

impl Colour {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Shape {
    Box,
    Rounded,
    Ellipse,
    Diamond,
    Hexagon,
    Octagon,
    House,
    Trapezoid,
    Parallelogram,
    Triangle,
}

impl Theme {
    /// The choices for an atom of `sig` that lies in these sets. Each is that of the first set that makes it, or else of
    /// the nearest signature at or above `sig`. A label is never inherited, since atoms of two signatures would look alike.
    pub fn of_atom(&self, model: &Model, sig: SigId, sets: &[&str]) -> SigChoices {
        let lineage = std::iter::successors(Some(sig), |&sig| model[sig].parent());
        let sig_keys = lineage.map(|sig| sig_name(model, sig));
        let keys = sets.iter().copied().chain(sig_keys).chain([EVERY_SIG]);
        let inherited = keys.filter_map(|key| self.sigs.get(key)).fold(SigChoices::default(), SigChoices::or);
        let label = self.sigs.get(sig_name(model, sig)).and_then(|own| own.label.clone());
        SigChoices { label, ..inherited }
    }

    /// The relation's own choices, with those for every relation where it makes none.
    pub fn of_relation(&self, key: &str) -> RelationChoices {
        let keys = [Some(key), key.starts_with('$').then_some(EVERY_FUNCTION), Some(EVERY_RELATION)];
        let made = keys.into_iter().flatten().filter_map(|key| self.relations.get(key));
        let label = self.relations.get(key).and_then(|own| own.label.clone());
        RelationChoices { label, ..made.fold(RelationChoices::default(), RelationChoices::or) }
    }

    /// These choices, and those of `under` wherever these make none. `page/picture/choices.js` does the same.
    pub fn over(mut self, under: Theme) -> Theme {
        for (key, choices) in under.sigs {
            let own = self.sigs.remove(&key).unwrap_or_default();
            self.sigs.insert(key, own.or(&choices));
        }
        for (key, choices) in under.relations {
            let own = self.relations.remove(&key).unwrap_or_default();
            self.relations.insert(key, own.or(&choices));
        }
        for (atom, position) in under.positions {
            self.positions.entry(atom).or_insert(position);
        }
        Theme { view: self.view.or(under.view), project: self.project.or(under.project), ..self }
    }
}

impl SigChoices {
    fn or(self, other: &SigChoices) -> SigChoices {
        SigChoices {
            hidden: self.hidden.or(other.hidden),
            hide_unconnected: self.hide_unconnected.or(other.hide_unconnected),
            colour: self.colour.or(other.colour),
            shape: self.shape.or(other.shape),
            label: self.label.or_else(|| other.label.clone()),
        }
    }
}

impl RelationChoices {
    fn or(self, other: &RelationChoices) -> RelationChoices {
        RelationChoices {
            show: self.show.or(other.show),
            colour: self.colour.or(other.colour),
            label: self.label.or_else(|| other.label.clone()),
        }
    }
}
