//! Decides how each signature and relation of an instance is shown, once for all its frames.
//!
//! An atom gets a box unless it only serves as a value. A relation is arrows if it leads to boxes, and else text in the
//! box of its first atom. The theme overrules all this.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::board::{self, Board};
use super::catalogue::{Catalogue, Kind, Series, Sort, families};
use super::frame::{Frame, Position, Projection};
use super::theme::{Colour, Shape, Show, Theme};
use super::{palette, time};
use crate::instance::{Relation, Tuple};
use crate::model::{Model, SigId};
use crate::report::Names;
use crate::report::names::{is_node, shown_sigs, sig_name};

/// The most frames that share one layout.
const MAX_FRAMES: usize = 200;
/// Roughly the most tuples in all those frames.
const MAX_TUPLES: usize = 400_000;
/// With more arrows than this in a frame, a relation's name stands once in a key, and not on each.
const MAX_LABELLED_ARROWS: usize = 14;
/// A relation with more arrows than this in a frame is text, if it also has more than three for each atom.
const MAX_DENSE_ARROWS: usize = 40;

/// How one series is shown.
pub struct Role {
    pub show: Show,
    pub colour: Colour,
    pub label: String,
    /// How many columns are dropped from the front: that of a `one sig`, if the rest can stand alone.
    pub dropped: usize,
    /// Of the columns after those.
    pub sorts: Vec<Sort>,
    /// The column to which an arrow points.
    pub target: usize,
    /// Whether one arrow with two heads stands for a tuple and its reverse.
    pub is_symmetric: bool,
    /// Whether its arrows have no labels, and the key names their colour.
    pub is_keyed: bool,
    /// Whether a board or a list of values shows it instead.
    pub is_elsewhere: bool,
}

pub struct Plan {
    pub theme: Theme,
    pub catalogue: Catalogue,
    pub projection: Projection,
    /// The moments that share the layout, and the frame of each.
    pub positions: Vec<Position>,
    pub frames: Vec<Frame>,
    /// By series.
    pub roles: Vec<Role>,
    pub boards: Vec<Board>,
    /// Those that the theme has turned off.
    pub unused_boards: Vec<Board>,
    /// The signatures whose atoms only serve as values, and are listed below the graph.
    pub leaves: BTreeSet<SigId>,
    /// The signatures whose atoms have a box only where there is something to put in it.
    pub quiet: BTreeSet<SigId>,
    pub looks: BTreeMap<SigId, (Colour, Shape)>,
}

impl Plan {
    pub fn new(names: Names, catalogue: Catalogue, theme: Theme) -> Plan {
        let model = names.model;
        let projected = match &theme.project {
            Some(chosen) => {
                projectable(model).filter(|&sig| chosen.iter().any(|it| it == sig_name(model, sig))).collect()
            }
            None => Vec::from_iter(time::default_axis(names, &catalogue)),
        };
        let projection = Projection::new(names, &catalogue, projected);
        let tuples: usize = catalogue.series.iter().map(|series| series.at(0).len()).sum();
        let most_frames = (MAX_TUPLES / (tuples + 1)).clamp(1, MAX_FRAMES);
        let positions = projection.positions(names.instance.states.len()).take(most_frames).collect_vec();
        let frames = positions.iter().map(|at| projection.frame(names, &catalogue, at)).collect_vec();
        let is_wanted =
            |board: &Board| theme.relations.get(&board.key).and_then(|it| it.show).is_none_or(|it| it == Show::Label);
        let (boards, unused_boards) =
            board::find(names, &catalogue, &projection, &frames).into_iter().partition(is_wanted);
        let mut plan = Plan {
            theme,
            catalogue,
            projection,
            positions,
            frames,
            roles: Vec::new(),
            boards,
            unused_boards,
            leaves: BTreeSet::new(),
            quiet: BTreeSet::new(),
            looks: BTreeMap::new(),
        };
        plan.leaves = plan.find_leaves(model);
        plan.quiet = plan.find_quiet(model);
        plan.looks = palette::looks(model, |sig| plan.has_boxes(model, sig));
        plan.roles = (0..plan.catalogue.series.len()).map(|index| plan.role(model, index)).collect();
        plan.colour_arrows();
        plan
    }

    /// If it is among those that share the layout.
    pub fn frame(&self, at: &Position) -> Option<&Frame> {
        self.positions.iter().position(|known| known == at).map(|index| &self.frames[index])
    }

    /// Unless the theme gives another.
    pub fn look(&self, sig: SigId) -> (Colour, Shape) {
        self.looks.get(&sig).copied().unwrap_or((Colour::Grey, Shape::Box))
    }

    /// Whether the atoms of a top-level signature are things of their own, and not values.
    pub fn has_boxes(&self, model: &Model, sig: SigId) -> bool {
        let is_of_board = self.boards.iter().any(|board| board.sorts.contains(&sig));
        is_node(model, sig) && !self.projection.has(sig) && !is_of_board && !self.leaves.contains(&sig)
    }

    fn is_boxed(&self, model: &Model, sort: Sort) -> bool {
        sort.is_none_or(|sig| self.has_boxes(model, sig))
    }

    /// Whether a tuple that starts with such an atom is shown at a box of that atom, even if it is a value.
    pub fn can_own(&self, sig: SigId) -> bool {
        !sig.is_builtin() && !self.projection.has(sig) && !self.boards.iter().any(|board| board.sorts.contains(&sig))
    }

    fn is_on_board(&self, series: usize) -> bool {
        self.boards.iter().any(|board| board.shows(series))
    }

    /// The field `occupant: Room -> Guest` of a `one sig` reads best as arrows from rooms to guests.
    fn dropped(&self, model: &Model, series: &Series) -> usize {
        let is_of_singleton = series.field.is_some_and(|id| model.is_static_singleton(model[id].owner));
        let stands_alone = match self.projection.sorts(series)[..] {
            [_, Some(next), _, ..] => is_node(model, next) && self.can_own(next),
            _ => false,
        };
        // The atoms of one family have the same fields, and there the owner tells whose tuple it is.
        let is_alone = series.field.is_some_and(|id| model[model[id].owner].is_top_level());
        usize::from(is_of_singleton && is_alone && stands_alone && self.projection.keeps_owner(series))
    }

    fn sorts(&self, model: &Model, series: &Series) -> Vec<Sort> {
        self.projection.sorts(series).split_off(self.dropped(model, series))
    }

    /// The signatures that fields lead to and that nothing else is said of.
    fn find_leaves(&self, model: &Model) -> BTreeSet<SigId> {
        let all = &self.catalogue.series;
        let fields = all.iter().enumerate().filter(|(_, series)| series.kind == Kind::Field);
        let mut leaves: BTreeSet<SigId> =
            fields.clone().flat_map(|(_, it)| self.sorts(model, it).into_iter().skip(1).flatten()).collect();
        for series in all.iter().filter(|series| matches!(series.kind, Kind::Field | Kind::Function)) {
            match self.sorts(model, series)[..] {
                [_] if series.kind == Kind::Function => {}
                [Some(first), ..] => _ = leaves.remove(&first),
                _ => {}
            }
        }
        for sig in shown_sigs(model) {
            let is_plain = (model[sig].is_top_level() && !model[sig].is_var) || model.is_static_singleton(sig);
            let is_styled =
                self.theme.sigs.get(sig_name(model, sig)).is_some_and(|it| it.colour.is_some() || it.shape.is_some());
            if !is_plain || is_styled {
                leaves.retain(|leaf| !families(model, sig).contains(leaf));
            }
        }
        leaves.retain(|&sig| self.has_boxes(model, sig));

        // A relation between two plain signatures is the first thing that a student draws, and it is drawn with arrows.
        let is_box = |sort: &Sort| self.is_boxed(model, *sort) && sort.is_none_or(|sig| !leaves.contains(&sig));
        let drawn = fields.filter(|&(index, _)| !self.is_on_board(index)).map(|(_, series)| series).collect_vec();
        if !drawn.iter().any(|series| self.sorts(model, series).iter().filter(|sort| is_box(sort)).count() > 1) {
            for series in drawn.into_iter().filter(|series| !series.is_single(model)) {
                let sorts = self.sorts(model, series);
                let last = sorts.last().copied().flatten().filter(|_| !sorts.contains(&Some(SigId::SEQ_INT)));
                leaves.retain(|&leaf| Some(leaf) != last || self.catalogue.order(leaf).is_some());
            }
        }
        leaves
    }

    fn find_quiet(&self, model: &Model) -> BTreeSet<SigId> {
        let lifted = self.catalogue.series.iter().filter(|series| self.dropped(model, series) > 0);
        let owners = lifted.filter_map(|series| series.field).map(|id| model[id].owner);
        owners.chain(self.boards.iter().flat_map(|board| board.named.iter().copied())).collect()
    }

    fn role(&self, model: &Model, index: usize) -> Role {
        let series = &self.catalogue.series[index];
        let chosen = self.theme.of_relation(&series.key);
        let dropped = self.dropped(model, series);
        let sorts = self.sorts(model, series);
        let last = sorts.len().saturating_sub(1);
        // In `weight: Node -> Int` the arrow leads to the node, and the number is written on it.
        let is_weighted = last == 2 && self.is_boxed(model, sorts[1]) && !self.is_boxed(model, sorts[2]);
        let target = if is_weighted { 1 } else { last };
        let relations = self.frames.iter().map(|frame| &frame.relations[index]);
        let arrows = |relation: &Relation| match target {
            0 => 0,
            _ => relation.iter().map(|tuple| (tuple[dropped], tuple[dropped + target])).unique().count(),
        };
        let is_dense = |it: &Relation| arrows(it) > MAX_DENSE_ARROWS.max(3 * it.iter().flatten().unique().count());
        let joins_boxes =
            target > 0 && sorts[0].is_none_or(|sig| self.can_own(sig)) && self.is_boxed(model, sorts[target]);
        let usual = if joins_boxes && !relations.clone().any(is_dense) { Show::Arrow } else { Show::Label };
        let show = match chosen.show {
            Some(Show::Arrow) if target == 0 => Show::Label,
            Some(show) => show,
            None => usual,
        };
        let reverse = |tuple: &Tuple| {
            let mut reversed = tuple.clone();
            reversed.swap(dropped, dropped + target);
            reversed
        };
        let is_symmetric = |relation: &Relation| relation.iter().all(|tuple| relation.contains(&reverse(tuple)));
        let is_order_of_values =
            series.kind == Kind::Order && series.sorts[0].is_some_and(|it| !self.has_boxes(model, it));
        Role {
            show,
            colour: chosen.colour.unwrap_or(Colour::Grey),
            label: chosen.label.unwrap_or_else(|| series.label.clone()),
            dropped,
            target,
            is_symmetric: target > 0 && relations.clone().all(is_symmetric),
            is_keyed: show == Show::Arrow && last == 1 && relations.clone().any(|it| arrows(it) > MAX_LABELLED_ARROWS),
            is_elsewhere: self.is_on_board(index) || (is_order_of_values && (show != Show::Arrow || last == 0)),
            sorts,
        }
    }

    /// Orders stay grey. The keyed relations come first, since only their colours tell them apart.
    fn colour_arrows(&mut self) {
        let is_open = |(role, series): &(&mut Role, &Series)| {
            let is_arrows = role.show == Show::Arrow && !role.is_elsewhere && series.kind != Kind::Order;
            is_arrows && self.theme.of_relation(&series.key).colour.is_none()
        };
        let open = self.roles.iter_mut().zip(&self.catalogue.series).filter(is_open);
        for (number, (role, _)) in open.sorted_by_key(|(role, _)| !role.is_keyed).enumerate() {
            role.colour = palette::nth_colour(number);
        }
    }
}

/// The signatures that can be projected over.
pub fn projectable(model: &Model) -> impl Iterator<Item = SigId> + '_ {
    shown_sigs(model).filter(|&sig| model[sig].is_top_level())
}
