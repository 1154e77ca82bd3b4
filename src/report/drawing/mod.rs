//! Pictures of instances, as SVG. The page, `--html` and `--svg` all show these.
//!
//! A [`Drawing`] is made once for an instance and a theme, and then paints any moment quickly:
//!
//! 1. `catalogue` lists the relations, and `frame` cuts out what holds at each moment.
//! 2. `plan` decides what is a box, an arrow, a label or a `board`. `scene` applies that to a frame.
//! 3. `layout` places all that any scene holds, so that nothing moves between them.
//! 4. `route` bends the arrows of one scene, and `paint` writes it.
//!
//! The same input gives the same bytes. The work is bounded by caps, and a picture says what it leaves out.

mod album;
mod board;
mod catalogue;
mod frame;
mod geometry;
mod grid;
mod layout;
mod legend;
mod margins;
mod paint;
mod palette;
mod pen;
mod phrase;
mod plan;
mod role;
mod route;
mod scene;
mod shape;
mod sheet;
mod text;
pub mod theme;
mod time;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::album::Album;
use self::catalogue::Catalogue;
pub use self::frame::Moment;
use self::frame::{Frame, Position, family_of};
use self::geometry::Point;
use self::layout::Layout;
use self::legend::Legend;
use self::margins::Margins;
use self::paint::{Painted, Painter};
use self::plan::Plan;
use self::scene::Scene;
use self::theme::Theme;
use super::functions::functions;
use super::names::sig_name;
use super::{Names, counted};
use crate::instance::Skolem;

/// One moment of an instance.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    svg: String,
    width: f64,
    height: f64,
    /// Where to centre a view that cannot hold it all, in the units of the SVG.
    focus: Point,
    /// The size of the smallest text that there may be, at scale 1.
    least_font: f64,
    #[serde(flatten)]
    legend: Legend,
}

/// Its methods take the model and the instance that it was made of.
pub struct Drawing {
    plan: Plan,
    layout: Layout,
    margins: Margins,
}

impl Drawing {
    pub fn new(names: Names, skolems: &[Skolem], no_overflow: bool, theme: &Theme) -> Drawing {
        let catalogue = Catalogue::new(names, skolems, functions(names.model, names.instance, no_overflow));
        let plan = Plan::new(names, catalogue, theme.clone());
        let mut scenes = Vec::new();
        for (at, frame) in plan.positions.iter().zip(&plan.frames) {
            scenes.push(Scene::new(&plan, names, frame, frame));
            // The ghosts of one step need room too. Those of a longer jump make their box grow where it stands.
            for before in plan.projection.earlier(names, at) {
                scenes.extend(plan.frame(&before).map(|before| Scene::new(&plan, names, frame, before)));
            }
        }
        let layout = Layout::new(&scenes, Margins::view(&scenes), |atom| family_of(names, atom));
        Drawing { margins: Margins::new(&scenes, &layout), plan, layout }
    }

    /// Whether it serves for this theme. Dragged atoms are no reason to make another.
    pub fn has_theme(&self, theme: &Theme) -> bool {
        let own = &self.plan.theme;
        own.project == theme.project && own.sigs == theme.sigs && own.relations == theme.relations
    }

    /// What differs from `before` is marked. `None` if the instance has no such moments.
    pub fn picture(&self, names: Names, at: &Moment, before: Option<&Moment>, theme: &Theme) -> Option<Picture> {
        let position = |moment| self.plan.projection.position(names, moment);
        let before = match before {
            Some(before) => Some(position(before)?),
            None => None,
        };
        Some(self.picture_at(names, &position(at)?, before.as_ref(), &theme.positions))
    }

    fn picture_at(&self, names: Names, at: &Position, before: Option<&Position>, positions: &Positions) -> Picture {
        let Painted { content, bounds, focus, atoms } = self.paint(names, at, before, positions);
        let description = format!("A picture with {}. The tables give the same values.", counted(atoms, "atom"));
        Picture {
            svg: pen::document(content, bounds, &description),
            width: pen::number(bounds.size().x),
            height: pen::number(bounds.size().y),
            focus: Point { x: pen::number(focus.x), y: pen::number(focus.y) },
            least_font: text::LEAST_FONT,
            legend: Legend::new(&self.plan, names),
        }
    }

    fn paint(&self, names: Names, at: &Position, before: Option<&Position>, positions: &Positions) -> Painted {
        let plan = &self.plan;
        let frame = |at: &Position| -> Frame { plan.projection.frame(names, &plan.catalogue, at) };
        let now = frame(at);
        let scene = Scene::new(plan, names, &now, before.map(frame).as_ref().unwrap_or(&now));
        if std::iter::once(at).chain(before).all(|at| plan.frame(at).is_some()) {
            return Painter { plan, names, layout: &self.layout, margins: &self.margins, positions }.paint(&scene);
        }
        // There are too many moments for one layout, and this one is not among those that share it.
        let alone = std::slice::from_ref(&scene);
        let layout = Layout::new(alone, Margins::view(alone), |atom| family_of(names, atom));
        Painter { plan, names, layout: &layout, margins: &Margins::new(alone, &layout), positions }.paint(&scene)
    }
}

/// The centres of the atoms that were dragged, by their names.
type Positions = BTreeMap<String, [f64; 2]>;

/// The signatures that an instance is projected over unless a theme names others.
pub fn default_projection(names: Names) -> Vec<String> {
    let axis = time::default_axis(names, &Catalogue::new(names, &[], Vec::new()));
    axis.into_iter().map(|sig| sig_name(names.model, sig).to_owned()).collect()
}
