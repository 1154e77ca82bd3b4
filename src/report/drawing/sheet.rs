//! All the pictures of one instance in one SVG: a panel for each moment, under a heading that tells what led to it.

use itertools::Itertools;
use svg::Node as _;
use svg::node::element::Group;

use super::frame::Position;
use super::geometry::{Point, Rect, Size, point};
use super::palette::{INK, RULE};
use super::text::{Block, Face, Run};
use super::{Drawing, pen};
use crate::report::events::events_text;
use crate::report::{Names, counted};

/// The most panels on one sheet.
const MAX_PANELS: usize = 60;
const GAP: f64 = 12.0;
/// Of a slide.
const ASPECT: f64 = 16.0 / 9.0;
const LEAST_TEXT_WIDTH: f64 = 220.0;

impl Drawing {
    /// `description` is for a screen reader. `warning` stands above the panels.
    pub fn sheet(&self, names: Names, description: &str, warning: Option<&str>) -> String {
        let projection = &self.plan.projection;
        let shown = &self.plan.positions[..self.plan.positions.len().min(MAX_PANELS)];
        let paint = |at: &Position| {
            // The first state is drawn as it is when the trace starts, also where the loop comes back to it.
            let before = projection
                .earlier(names, at)
                .into_iter()
                .find(|before| before.state < at.state || before.along != at.along);
            self.paint(names, at, before.as_ref(), &self.plan.theme.positions)
        };
        let mut panels = shown.iter().map(paint).collect_vec();
        if panels.len() == 1 && projection.axes.is_empty() && warning.is_none() {
            let only = panels.remove(0);
            return pen::document(only.content, only.bounds, description);
        }
        let common = Rect::hull(panels.iter().map(|panel| panel.bounds));
        let text_width = (common.size().x - 2.0 * GAP).max(LEAST_TEXT_WIDTH);
        let headings = shown.iter().map(|at| self.heading(names, at, text_width)).collect_vec();
        let heading = headings.iter().map(Block::size).fold(Size::default(), Size::max) + point(2.0 * GAP, GAP / 2.0);
        let size = point(common.size().x.max(heading.x), heading.y + common.size().y);
        let pitch = size + point(GAP, GAP);
        let fitting = (ASPECT * panels.len() as f64 * pitch.y / pitch.x).sqrt().round().max(1.0) as usize;
        let columns = panels.len().div_ceil(panels.len().div_ceil(fitting));

        let moments =
            projection.axes.iter().fold(names.instance.states.len(), |all, it| all.saturating_mul(it.atoms.len()));
        let left_out =
            (moments > shown.len()).then(|| format!("Left out: {}.", counted(moments - shown.len(), "more picture")));
        let mut remarks = Block::default();
        for remark in warning.into_iter().chain(left_out.as_deref()) {
            remarks.push(&[Run::plain(remark, Face::Name)], (pitch.x * columns as f64).max(2.0 * LEAST_TEXT_WIDTH));
        }
        let mut content = Group::new();
        pen::flush(&mut content, &remarks, Point::default(), INK);
        let mut bounds = Rect::at(Point::default(), remarks.size());
        let top = if remarks.is_empty() { 0.0 } else { remarks.size().y + GAP };
        for (number, (panel, words)) in panels.into_iter().zip(&headings).enumerate() {
            let corner = point((number % columns) as f64 * pitch.x, top + (number / columns) as f64 * pitch.y);
            let frame = pen::rectangle(Rect::at(corner, size)).set("rx", 8).set("fill", "none").set("stroke", RULE);
            let mut group = Group::new().set("class", "panel").add(frame);
            pen::flush(&mut group, words, corner + point(GAP, GAP * 0.75), INK);
            let shift = corner + point((size.x - common.size().x) / 2.0, heading.y) - common.low;
            group.append(
                panel.content.set("transform", format!("translate({} {})", pen::number(shift.x), pen::number(shift.y))),
            );
            content.append(group);
            bounds = bounds.with(Rect::at(corner, size));
        }
        pen::document(content, bounds.grown(GAP), description)
    }

    fn heading(&self, names: Names, at: &Position, width: f64) -> Block {
        let instance = names.instance;
        let axes = self.plan.projection.axes.iter().zip(&at.along);
        let atoms = axes.map(|(axis, &index)| axis.atoms[index]).collect_vec();
        let state = instance.loop_to.map(|_| format!("State {}", at.state));
        let name = state.into_iter().chain(atoms.iter().map(|&atom| names.atom(atom).into_owned())).join(", ");
        let leads_here = |step: &&crate::instance::Transition| match step.atoms {
            Some([_, to]) => atoms.contains(&to),
            None => step.to == at.state && step.from + 1 == step.to,
        };
        let step = instance
            .transitions
            .iter()
            .find(leads_here)
            .filter(|step| !step.events.is_empty() && step.events.iter().all(|it| it.is_named));
        let event = step.map(|step| format!("after {}", events_text(names, step).replace('`', "")));
        let runs = std::iter::once(Run::plain(name, Face::Name)).chain(event.map(|it| Run::plain(it, Face::Value)));
        let mut heading = Block::of(&runs.filter(|run| !run.text.is_empty()).collect_vec(), width);
        if let Some(loop_to) = instance.loop_to.filter(|_| at.state + 1 == instance.states.len()) {
            let course = if loop_to == at.state {
                "repeats for ever".to_owned()
            } else {
                format!("then back to state {loop_to}")
            };
            heading.push(&[Run::plain(course, Face::Key)], width);
        }
        heading
    }
}
