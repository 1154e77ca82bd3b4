//! Decides how each relation is shown: as arrows if it leads to boxes, and else as text in the box of its first atom.

use itertools::Itertools;

use super::catalogue::{Kind, Series, Sort};
use super::palette;
use super::plan::Plan;
use super::theme::{Colour, Show};
use crate::instance::{Relation, Tuple};
use crate::model::Model;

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

impl Plan {
    pub(super) fn assign_roles(&mut self, model: &Model) {
        self.roles = (0..self.catalogue.series.len()).map(|index| self.role(model, index)).collect();
        self.colour_arrows();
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
            is_symmetric: target > 0 && self.has_all_frames && relations.clone().all(is_symmetric),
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
