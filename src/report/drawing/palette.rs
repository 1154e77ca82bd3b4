//! The colours and shapes that a picture uses unless a theme says otherwise. `page/drawing.css` has the dark ones.

use std::collections::BTreeMap;

use super::theme::{Colour, Shape};
use crate::model::{Model, SigId};
use crate::report::names::shown_sigs;

pub const PAPER: &str = "#ffffff";
pub const INK: &str = "#1f2328";
pub const FAINT: &str = "#5c636b";
pub const RULE: &str = "#b4bac1";
pub const ADDED: &str = "#14743a";
pub const REMOVED: &str = "#b3261e";
pub const SKOLEM: &str = "#8a3b00";
/// Round a cell that has changed.
pub const MARKER: &str = "#e8a800";

/// Green and red are kept for what is added and removed.
const COLOURS: [Colour; 6] = [Colour::Blue, Colour::Orange, Colour::Purple, Colour::Teal, Colour::Pink, Colour::Yellow];
const SHAPES: [Shape; 7] = [
    Shape::Rounded,
    Shape::Hexagon,
    Shape::Ellipse,
    Shape::Box,
    Shape::Parallelogram,
    Shape::Octagon,
    Shape::Trapezoid,
];
/// More `one sig`s than this under one parent look like it. They are a list of individuals, and have their names.
const MAX_DISTINCT_SINGLETONS: usize = 3;

pub fn nth_colour(number: usize) -> Colour {
    COLOURS[number % COLOURS.len()]
}

/// For lines and text, and for areas.
pub fn tones(colour: Colour) -> (&'static str, &'static str) {
    match colour {
        Colour::Blue => ("#1f5fae", "#e2edfb"),
        Colour::Orange => ("#a34a06", "#fdebd8"),
        Colour::Green => ("#2b7a3b", "#e1f3e3"),
        Colour::Purple => ("#7040b0", "#eee5fa"),
        Colour::Red => ("#b8322a", "#fce3e0"),
        Colour::Teal => ("#0c7478", "#daf2f1"),
        Colour::Yellow => ("#826a00", "#fcf4c8"),
        Colour::Pink => ("#b02f78", "#fce4f0"),
        Colour::Grey => ("#626a73", "#eceef0"),
        Colour::White => ("#626a73", PAPER),
        Colour::Black => (INK, "#cfd3d8"),
    }
}

/// The look of each primitive signature. Those that `has_boxes` get their colours first, so that they differ most.
pub fn looks(model: &Model, has_boxes: impl Fn(SigId) -> bool) -> BTreeMap<SigId, (Colour, Shape)> {
    let mut families: Vec<SigId> = shown_sigs(model).filter(|&sig| model[sig].is_top_level()).collect();
    families.sort_by_key(|&sig| !has_boxes(sig));
    let mut looks = BTreeMap::new();
    let mut colours_used = 0;
    for family in families {
        let mut shapes_used = 0;
        let mut pending = vec![family];
        while let Some(sig) = pending.pop() {
            let children = &model[sig].children;
            pending.extend(children.iter().rev());
            let inherited = model[sig].parent().filter(|_| is_one_of_many(model, sig));
            if let Some(&look) = inherited.and_then(|parent| looks.get(&parent)) {
                looks.insert(sig, look);
                continue;
            }
            looks.insert(sig, (nth_colour(colours_used), SHAPES[shapes_used % SHAPES.len()]));
            // A signature with no atoms of its own leaves its look to its first extension.
            if !model[sig].is_abstract || children.is_empty() || children.iter().any(|&it| is_one_of_many(model, it)) {
                colours_used += 1;
                shapes_used += 1;
            }
        }
    }
    looks
}

fn is_one_of_many(model: &Model, sig: SigId) -> bool {
    let Some(parent) = model[sig].parent().filter(|&parent| parent != SigId::UNIV) else { return false };
    let singletons = model[parent].children.iter().filter(|&&child| model.is_static_singleton(child));
    model.is_static_singleton(sig) && (model[parent].is_enum || singletons.count() > MAX_DISTINCT_SINGLETONS)
}
