//! The text round a graph. Above it stand the values that belong to no box. Below it stand the key to its arrows, the
//! atoms that only serve as values, and what was left out.

use itertools::Itertools;
use svg::Node as _;
use svg::node::element::Group;

use super::catalogue::Kind;
use super::geometry::{Point, Rect, Size, point};
use super::layout::Layout;
use super::palette::{FAINT, INK, tones};
use super::pen::{self, DASHES};
use super::plan::Plan;
use super::scene::Scene;
use super::text::{Block, Face, Run};
use crate::report::counted;

/// The room for a picture in the page on a projector, at the least scale at which it can be read.
const VIEW: Size = point(670.0, 430.0);
/// The same, where the page also shows the steps of a trace.
const TRACE_VIEW: Size = point(670.0, 250.0);
/// Between the graph and the text.
const GAP: f64 = 14.0;
/// Text may be this wide beside a narrower graph.
const LEAST_WIDTH: f64 = 440.0;
/// The length of a sample of an arrow, with the space behind it.
const SAMPLE: f64 = 36.0;

/// The room for the text in any scene of a layout.
pub struct Margins {
    width: f64,
    above: Size,
    below: Size,
    is_graph_empty: bool,
}

impl Margins {
    /// The room that the text leaves for the graph of these scenes.
    pub fn view(scenes: &[Scene]) -> Size {
        let view = if scenes.len() > 1 { TRACE_VIEW } else { VIEW };
        let Margins { above, below, .. } = Margins::new(scenes, &Layout::default());
        point(view.x, (view.y - above.y - below.y).max(0.7 * view.y))
    }

    pub fn new(scenes: &[Scene], layout: &Layout) -> Margins {
        let width = layout.size.x.clamp(LEAST_WIDTH, VIEW.x);
        let room = |part: fn(&Scene) -> &Vec<Vec<Run>>| {
            scenes.iter().map(|scene| block(part(scene), width).size()).fold(Size::default(), Size::max)
        };
        Margins {
            width,
            above: room(|it| &it.notes),
            below: room(|it| &it.lists),
            is_graph_empty: layout.size.y == 0.0,
        }
    }

    /// Gives the bounds of the graph with the text. `left_out` counts the atoms and the arrows that have no place.
    pub fn paint(&self, content: &mut Group, plan: &Plan, scene: &Scene, graph: Rect, left_out: [usize; 2]) -> Rect {
        let gap = if self.is_graph_empty { 2.0 } else { GAP };
        let mut group = Group::new().set("class", "notes");
        let mut bounds = graph;
        let notes = block(&scene.notes, self.width);
        let above = self.above.max(notes.size());
        if above.y > 0.0 {
            let corner = graph.low - point(0.0, above.y + gap);
            pen::flush(&mut group, &notes, corner, INK);
            bounds = bounds.with(Rect::at(corner, above));
        }

        let mut corner = point(graph.low.x, graph.high.y + gap);
        for (role, series) in
            plan.roles.iter().zip(&plan.catalogue.series).filter(|(it, _)| it.is_keyed && !it.is_elsewhere)
        {
            let ink = tones(role.colour).0;
            let name = Block::of(&[Run::plain(&role.label, Face::Label)], self.width);
            let mut entry = sample(corner + point(0.0, 9.0), ink, series.kind)
                .set("class", format!("key colour-{}", role.colour.name()));
            pen::flush(&mut entry, &name, corner + point(SAMPLE, 0.0), ink);
            group.append(entry);
            bounds = bounds.with(Rect::at(corner, name.size() + point(SAMPLE, 0.0)));
            corner.y += name.size().y;
        }
        let lists = block(&scene.lists, self.width);
        let remarks = remarks(plan, scene, left_out).into_iter().map(|text| vec![Run::plain(text, Face::Key)]);
        let remarks = block(&remarks.collect_vec(), self.width);
        for (text, room) in [(&lists, self.below.max(lists.size())), (&remarks, remarks.size())] {
            if room.y > 0.0 {
                pen::flush(&mut group, text, corner, FAINT);
                bounds = bounds.with(Rect::at(corner, room));
                corner.y += room.y;
            }
        }
        if scene.is_empty() {
            let words = Block::of(&[Run::plain("No atoms to show", Face::Key)], self.width);
            pen::centred(&mut group, &words, graph.centre(), FAINT);
            bounds = bounds.with(Rect::around(graph.centre(), words.size()));
        }
        content.append(group);
        bounds
    }
}

/// Short paragraphs share a line.
fn block(paragraphs: &[Vec<Run>], width: f64) -> Block {
    let join = |first: Vec<Run>, second: Vec<Run>| {
        let both = [&first[..], &[Run::plain("\u{a0}·\u{a0}", Face::Key)], &second].concat();
        if Block::of(&both, width).lines.len() == 1 { Ok(both) } else { Err((first, second)) }
    };
    let mut block = Block::default();
    for runs in paragraphs.iter().cloned().coalesce(join) {
        block.push(&runs, width);
    }
    block
}

fn sample(start: Point, ink: &str, kind: Kind) -> Group {
    let tip = start + point(SAMPLE - 6.0, 0.0);
    let mut line = pen::strokes([[start, tip - point(6.0, 0.0)]]).set("class", "line").set("stroke", ink);
    if kind != Kind::Field {
        line.assign("stroke-dasharray", DASHES);
    }
    let head = pen::polygon(&[tip, tip + point(-9.0, 3.8), tip + point(-9.0, -3.8)]).set("class", "head");
    Group::new().add(line.set("stroke-width", 1.4)).add(head.set("fill", ink))
}

fn remarks(plan: &Plan, scene: &Scene, [atoms, arrows]: [usize; 2]) -> Vec<String> {
    let mut remarks = Vec::new();
    let amounts = [(atoms, "atom"), (arrows, "arrow")].into_iter().filter(|&(count, _)| count > 0);
    let amounts = amounts.map(|(count, noun)| counted(count, noun)).join(" and ");
    if !amounts.is_empty() {
        remarks.push(format!("Left out, as there are too many to draw: {amounts}."));
    }
    if !plan.catalogue.unknown.is_empty() {
        remarks.push(format!("Left out, as too large to work out: {}.", plan.catalogue.unknown.join(", ")));
    }
    let boards = scene.grids.keys().map(|&(board, _)| board).dedup();
    let unseen =
        boards.flat_map(|board| &plan.boards[board].unseen).map(|&series| &plan.roles[series].label).join(", ");
    if !unseen.is_empty() {
        remarks.push(format!("Left out of the grid: {unseen}."));
    }
    remarks
}
