//! Paints a scene at the places of a layout.
//!
//! No change is told by colour alone. A new box has a thick outline and a `+`, a new arrow is thick, and new text is
//! underlined. What is gone is dotted or struck through, and its box has a `−`.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;
use svg::Node as _;
use svg::node::element::{Element, Group};

use super::catalogue::Kind;
use super::frame::{Change, home};
use super::geometry::{Point, Rect, point};
use super::grid::{Grid, GridId};
use super::layout::Layout;
use super::margins::Margins;
use super::palette::{ADDED, FAINT, INK, MARKER, PAPER, REMOVED, RULE, tones};
use super::pen::{self, DASHES, number};
use super::plan::Plan;
use super::route::{Curve, HEAD_LENGTH, Router, on_arc};
use super::scene::{Arrow, ArrowId, Node, Scene};
use super::shape::{Outline, around};
use super::text::visible;
use super::theme::{Colour, Shape};
use crate::instance::Atom;
use crate::report::Names;
use crate::report::names::sig_name;

/// Round the whole picture.
const MARGIN: f64 = 14.0;

pub struct Painted {
    pub content: Group,
    pub bounds: Rect,
    /// The middle of what matters most.
    pub focus: Point,
    /// How many have a box.
    pub atoms: usize,
}

pub struct Painter<'a> {
    pub plan: &'a Plan,
    pub names: Names<'a>,
    pub layout: &'a Layout,
    pub margins: &'a Margins,
    pub positions: &'a super::Positions,
}

impl Painter<'_> {
    pub fn paint(&self, scene: &Scene) -> Painted {
        let mut dragged = BTreeSet::new();
        let mut outlines = BTreeMap::new();
        let mut bounds = Rect::at(Point::default(), self.layout.size);
        for (&atom, slot) in &self.layout.slots {
            let dropped = self.positions.get(&self.name(atom)).map(|&[x, y]| point(x, y));
            let centre = dropped.unwrap_or(slot.centre);
            dragged.extend(dropped.and(Some(atom)));
            bounds = bounds.with(slot.rect(centre));
            if let Some(node) = scene.nodes.get(&atom) {
                let rect = Rect::around(centre, around(node.shape, node.text.size()).max(slot.least));
                outlines.insert(atom, Outline { shape: node.shape, rect });
            }
        }
        let curves = Router { scene, layout: self.layout, outlines: &outlines, dragged: &dragged }.curves();
        let labels = curves.iter().filter(|(id, _)| !scene.arrows[id].label.is_empty());
        let labels = labels.map(|(id, curve)| Rect::around(curve.label, scene.arrows[id].label.size()));
        let middles = curves.values().map(|curve| Rect::at(on_arc(&curve.points[..4], 0.5), Point::default()));
        // The margin takes in what stands out a little, so that the size stays the same from scene to scene.
        let drawn = outlines.values().map(|outline| outline.rect).chain(labels).chain(middles);
        bounds = drawn.map(|rect| rect.grown(2.0 - MARGIN)).fold(bounds, Rect::with);

        let mut content = Group::new();
        for (&id, grid) in &scene.grids {
            content.append(self.grid(id, grid));
        }
        for (&id, curve) in curves.iter().sorted_by_key(|(id, _)| scene.arrows[id].change != Change::Removed) {
            content.append(self.arrow(id, &scene.arrows[&id], curve));
        }
        for (&atom, &outline) in &outlines {
            content.append(self.node(atom, &scene.nodes[&atom], outline));
        }
        let left_out = [scene.nodes.len() - outlines.len(), scene.arrows.len() - curves.len()];
        let whole = self.margins.paint(&mut content, self.plan, scene, bounds, left_out);

        let degrees = curves.keys().flat_map(|id| [id.from, id.to]).counts();
        let weight = |atom: &Atom| (scene.nodes[atom].is_skolem, degrees.get(atom).copied());
        let weightiest = outlines.iter().rev().max_by_key(|(atom, _)| weight(atom)).filter(|_| scene.grids.is_empty());
        let focus = weightiest.map_or(bounds.centre(), |(_, outline)| outline.rect.centre());
        Painted { content, bounds: whole.grown(MARGIN), focus, atoms: outlines.len() }
    }

    /// As in the instance's JSON.
    fn name(&self, atom: Atom) -> String {
        visible(&self.names.instance.name(atom))
    }

    fn node(&self, atom: Atom, node: &Node, outline: Outline) -> Group {
        let Outline { rect, shape } = outline;
        let (ink, tint) = tones(node.colour);
        let mut body: Element = match shape {
            Shape::Box => pen::rectangle(rect).into(),
            Shape::Rounded => pen::rectangle(rect).set("rx", 8).into(),
            Shape::Ellipse => ellipse(rect),
            _ => pen::polygon(&outline.corners()).set("stroke-linejoin", "round").into(),
        };
        body.assign("class", "shape");
        body.assign("fill", if node.change == Change::Removed { PAPER } else { tint });
        stroke(&mut body, ink, node.change, if node.is_skolem { 2.2 } else { 1.3 });
        let mut group = group("atom", node.colour, node.change)
            .set("data-atom", self.name(atom))
            .set("data-sig", visible(sig_name(self.names.model, home(self.names, atom))))
            .set("data-x", number(rect.centre().x))
            .set("data-y", number(rect.centre().y))
            .add(body);
        pen::centred(&mut group, &node.text, outline.text_centre(), ink);
        if node.change != Change::Same {
            let towards_corner = point(rect.size().x, -rect.size().y).unit();
            group.append(badge(outline.exit(rect.centre(), towards_corner), node.change));
        }
        group
    }

    fn arrow(&self, id: ArrowId, arrow: &Arrow, curve: &Curve) -> Group {
        let role = &self.plan.roles[id.series];
        let series = &self.plan.catalogue.series[id.series];
        let ink = if arrow.change == Change::Removed { RULE } else { tones(role.colour).0 };
        let mut points = curve.points.clone();
        let mut heads = vec![head(&mut points, arrow.change)];
        if role.is_symmetric && id.from != id.to {
            points.reverse();
            heads.push(head(&mut points, arrow.change));
        }
        let mut line: Element = pen::curve(&points).set("class", "line").into();
        if series.kind != Kind::Field {
            line.assign("stroke-dasharray", DASHES);
        }
        stroke(&mut line, ink, arrow.change, 1.4);
        let [from, to] = [id.from, id.to].map(|atom| self.names.atom(atom));
        let mut group = group("arrow", role.colour, arrow.change)
            .set("data-relation", visible(&series.key))
            .set("data-from", self.name(id.from))
            .set("data-to", self.name(id.to))
            .add(pen::tooltip(&format!("{}: {from} → {to}", role.label)))
            .add(line);
        for corners in heads {
            group.append(pen::polygon(&corners).set("class", "head").set("fill", ink));
        }
        if !arrow.label.is_empty() {
            let plate = Rect::around(curve.label, arrow.label.size() + point(2.0, -2.0));
            group.append(pen::rectangle(plate).set("class", "plate").set("rx", 4).set("fill", PAPER));
            pen::centred(&mut group, &arrow.label, curve.label, tones(role.colour).0);
        }
        group
    }

    fn grid(&self, id: GridId, grid: &Grid) -> Group {
        let mut group = Group::new().set("class", "board").set("data-relation", visible(&self.plan.boards[id.0].key));
        let Some(&(corner, size)) = self.layout.grids.get(&id) else { return group };
        let origin = corner + grid.margin();
        let at = |row: usize, column: usize| origin + point(column as f64 * size.x, row as f64 * size.y);
        let [rows, columns] = grid.headers.each_ref().map(Vec::len);
        pen::flush(&mut group, &grid.title, point(origin.x, corner.y), INK);
        for (row, header) in grid.headers[0].iter().enumerate() {
            pen::centred(&mut group, header, at(row, 0) + point(-grid.margin().x / 2.0 - 1.0, size.y / 2.0), FAINT);
        }
        for (column, header) in grid.headers[1].iter().enumerate() {
            pen::centred(&mut group, header, at(0, column) + point(size.x / 2.0, -11.0), FAINT);
        }
        for (&[row, column], cell) in &grid.cells {
            let rect = Rect::at(at(row, column), size);
            let colour = cell.colour.unwrap_or(Colour::White);
            let (ink, tint) = tones(colour);
            let mut painted =
                group_of_cell(colour, row, column).add(pen::rectangle(rect).set("class", "tint").set("fill", tint));
            if cell.has_changed {
                let frame = pen::rectangle(rect.grown(-2.5)).set("class", "changed").set("fill", "none");
                painted.append(frame.set("stroke", MARKER).set("stroke-width", 3));
            }
            pen::centred(&mut painted, &cell.text, rect.centre(), ink);
            group.append(painted);
        }
        let lines = |row_step: usize, column_step: usize| {
            let level = (0..=rows).step_by(row_step).map(|row| [at(row, 0), at(row, columns)]);
            pen::strokes(
                level.chain((0..=columns).step_by(column_step).map(|column| [at(0, column), at(rows, column)])),
            )
        };
        let walls = lines(grid.box_side.unwrap_or(rows), grid.box_side.unwrap_or(columns));
        group
            .add(lines(1, 1).set("class", "rule").set("stroke", RULE))
            .add(walls.set("class", "wall").set("stroke", FAINT).set("stroke-width", 2).set("stroke-linecap", "square"))
    }
}

fn group(kind: &str, colour: Colour, change: Change) -> Group {
    let change = (change != Change::Same).then(|| <&str>::from(change));
    Group::new().set("class", [kind, &format!("colour-{}", colour.name())].into_iter().chain(change).join(" "))
}

fn group_of_cell(colour: Colour, row: usize, column: usize) -> Group {
    group("cell", colour, Change::Same).set("data-row", row).set("data-column", column)
}

fn ellipse(rect: Rect) -> Element {
    let mut ellipse = Element::new("ellipse");
    let radii = rect.size() * 0.5;
    for (name, value) in [("cx", rect.centre().x), ("cy", rect.centre().y), ("rx", radii.x), ("ry", radii.y)] {
        ellipse.assign(name, number(value));
    }
    ellipse
}

fn stroke(element: &mut Element, ink: &str, change: Change, usual_width: f64) {
    element.assign("stroke", if change == Change::Removed { RULE } else { ink });
    element.assign("stroke-width", if change == Change::Added { 3.0 } else { usual_width });
    if change == Change::Removed {
        element.assign("stroke-width", 1.8);
        element.assign("stroke-dasharray", "2 3");
    }
}

/// A disc with a `+` or a `−`.
fn badge(centre: Point, change: Change) -> Group {
    let mut disc = ellipse(Rect::around(centre, point(15.0, 15.0)));
    disc.assign("fill", if change == Change::Added { ADDED } else { REMOVED });
    let arms = [point(4.0, 0.0), point(0.0, 4.0)].map(|arm| [centre - arm, centre + arm]);
    let sign = pen::strokes(arms.into_iter().take(if change == Change::Added { 2 } else { 1 }));
    Group::new().set("class", "badge").add(disc).add(sign.set("stroke", PAPER).set("stroke-width", 1.8))
}

/// The corners of the arrowhead at the end of a curve. The curve is shortened to end inside it.
fn head(points: &mut [Point], change: Change) -> [Point; 3] {
    let last_arc = points.len() - 4;
    let tip = points[last_arc + 3];
    let mut towards_start = (1..=32).map(|step| on_arc(&points[last_arc..], 1.0 - f64::from(step) / 32.0));
    let base = towards_start.find(|&at| (at - tip).length() >= HEAD_LENGTH).unwrap_or(points[last_arc]);
    let back = (base - tip).unit() * if change == Change::Added { HEAD_LENGTH + 2.0 } else { HEAD_LENGTH };
    points[last_arc + 2] = points[last_arc + 2] + back * 0.4;
    points[last_arc + 3] = tip + back * 0.8;
    [tip, tip + back + back.normal() * 0.42, tip + back - back.normal() * 0.42]
}
