//! What the page is told of a picture besides its SVG: the choices in effect, for its menu, and what can be stepped through.

use serde::Serialize;

use super::catalogue::Kind;
use super::plan::Plan;
use super::theme::{Colour, Shape, Show};
use crate::model::SigId;
use crate::report::Names;
use crate::report::names::{shown_sigs, sig_name};

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Legend {
    /// The signatures that are projected over.
    axes: Vec<Axis>,
    /// Each is followed by those that extend it. Subset signatures come last.
    sigs: Vec<SigLegend>,
    relations: Vec<RelationLegend>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Axis {
    sig: String,
    atoms: Vec<AxisAtom>,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AxisAtom {
    atom: String,
    label: String,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SigLegend {
    key: String,
    label: String,
    /// How many signatures it extends, directly or not.
    depth: usize,
    hidden: bool,
    colour: Colour,
    shape: Shape,
    projectable: bool,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RelationLegend {
    key: String,
    label: String,
    kind: Kind,
    /// The number of columns that are left after projecting.
    arity: usize,
    /// For a board, `label` is the grid, and the others give a graph.
    show: Show,
    colour: Colour,
}

impl Legend {
    pub fn new(plan: &Plan, names: Names) -> Legend {
        let atom =
            |&atom| AxisAtom { atom: names.instance.name(atom).into_owned(), label: names.atom(atom).into_owned() };
        let axes = plan.projection.axes.iter().map(|axis| Axis {
            sig: sig_name(names.model, axis.sig).to_owned(),
            atoms: axis.atoms.iter().map(atom).collect(),
        });
        Legend { axes: axes.collect(), sigs: sigs(plan, names), relations: relations(plan) }
    }
}

fn sigs(plan: &Plan, Names { model, .. }: Names) -> Vec<SigLegend> {
    let subsets = shown_sigs(model).filter(|&sig| model[sig].parent().is_none());
    let roots = shown_sigs(model).filter(|&sig| model[sig].is_top_level()).chain(subsets);
    let mut pending: Vec<(SigId, usize)> = roots.map(|sig| (sig, 0)).collect();
    pending.reverse();
    let mut sigs = Vec::new();
    while let Some((sig, depth)) = pending.pop() {
        pending.extend(model[sig].children.iter().rev().map(|&child| (child, depth + 1)));
        let chosen = plan.theme.of_atom(model, sig, &[]);
        let (colour, shape) = plan.look(sig);
        sigs.push(SigLegend {
            key: sig_name(model, sig).to_owned(),
            label: model.short_label(sig).to_owned(),
            depth,
            hidden: chosen.hidden == Some(true),
            colour: chosen.colour.unwrap_or(colour),
            shape: chosen.shape.unwrap_or(shape),
            projectable: model[sig].is_top_level(),
        });
    }
    sigs
}

fn relations(plan: &Plan) -> Vec<RelationLegend> {
    let mut relations = Vec::new();
    for (series, role) in plan.catalogue.series.iter().zip(&plan.roles) {
        let is_shared = plan.catalogue.series.iter().filter(|other| other.label == series.label).count() > 1;
        relations.push(RelationLegend {
            key: series.key.clone(),
            // The evaluator knows a skolem by its whole name.
            label: if is_shared || series.kind == Kind::Skolem { series.key.clone() } else { series.label.clone() },
            kind: series.kind,
            arity: role.sorts.len() + role.dropped,
            show: role.show,
            colour: role.colour,
        });
    }
    for (boards, show) in [(&plan.boards, Show::Label), (&plan.unused_boards, Show::Arrow)] {
        relations.extend(boards.iter().map(|board| RelationLegend {
            key: board.key.clone(),
            label: format!("{} as a grid", board.title),
            kind: Kind::Board,
            arity: 2,
            show,
            colour: Colour::Grey,
        }));
    }
    relations
}
