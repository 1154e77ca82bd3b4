//! Decides how each signature and relation of an instance is shown, once for all its frames.
//!
//! An atom gets a box unless it only serves as a value. `role` decides on the relations. The theme overrules both.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::board::{self, Board};
use super::catalogue::{Catalogue, Kind, Series, Sort, families};
use super::frame::{Frame, Position, Projection, atoms_of, home};
use super::role::Role;
use super::theme::{Colour, Shape, Show, Theme};
use super::{palette, time};
use crate::instance::Atom;
use crate::model::{Model, SigId};
use crate::report::Names;
use crate::report::names::{is_node, shown_sigs, sig_name};

/// The most frames that share one layout.
const MAX_FRAMES: usize = 200;
/// Roughly the most atoms and tuples in all those frames.
const MAX_TUPLES: usize = 400_000;
pub struct Plan {
    pub theme: Theme,
    pub catalogue: Catalogue,
    pub projection: Projection,
    /// The moments that share the layout, and the frame of each.
    pub positions: Vec<Position>,
    pub frames: Vec<Frame>,
    /// Whether those are all the moments that there are.
    pub has_all_frames: bool,
    /// By series.
    pub roles: Vec<Role>,
    pub boards: Vec<Board>,
    /// Those that the theme has turned off.
    pub unused_boards: Vec<Board>,
    /// The signatures whose atoms only serve as values.
    leaves: BTreeSet<SigId>,
    /// Those of them that are listed below the graph, since it does not tell all their atoms, or their order.
    pub listed: Vec<SigId>,
    /// The signatures whose atoms have a box only where there is something to put in it.
    pub quiet: BTreeSet<SigId>,
    /// The atoms that stand for what happens at one moment. Their coming and going is no change to be marked.
    pub events: BTreeSet<Atom>,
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
        let most_frames = (MAX_TUPLES / (tuples + names.instance.objects.len() + 1)).clamp(1, MAX_FRAMES);
        let positions = projection.positions(names.instance.states.len()).take(most_frames).collect_vec();
        let has_all_frames = projection.positions(names.instance.states.len()).nth(most_frames).is_none();
        let frames = positions.iter().map(|at| projection.frame(names, &catalogue, at)).collect_vec();
        let is_wanted =
            |board: &Board| theme.relations.get(&board.key).and_then(|it| it.show).is_none_or(|it| it == Show::Label);
        // A board must fit every frame, or a tuple would have no cell.
        let found = if has_all_frames { board::find(names, &catalogue, &projection, &frames) } else { Vec::new() };
        let (boards, unused_boards) = found.into_iter().partition(is_wanted);
        let mut plan = Plan {
            theme,
            catalogue,
            projection,
            positions,
            frames,
            has_all_frames,
            events: BTreeSet::new(),
            roles: Vec::new(),
            boards,
            unused_boards,
            leaves: BTreeSet::new(),
            listed: Vec::new(),
            quiet: BTreeSet::new(),
            looks: BTreeMap::new(),
        };
        plan.leaves = plan.find_leaves(model);
        let is_untold = |&sig: &SigId| plan.catalogue.order(sig).is_some() || plan.has_unmentioned(names, sig);
        plan.listed = plan.leaves.iter().copied().filter(is_untold).collect();
        plan.quiet = plan.find_quiet(model);
        plan.looks = palette::looks(model, |sig| plan.has_boxes(model, sig));
        plan.events = plan.find_events(names);
        plan.assign_roles(model);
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

    pub fn is_boxed(&self, model: &Model, sort: Sort) -> bool {
        sort.is_none_or(|sig| self.has_boxes(model, sig))
    }

    /// Whether a tuple that starts with such an atom is shown at a box of that atom, even if it is a value.
    pub fn can_own(&self, sig: SigId) -> bool {
        !sig.is_builtin() && !self.projection.has(sig) && !self.boards.iter().any(|board| board.sorts.contains(&sig))
    }

    pub fn is_on_board(&self, series: usize) -> bool {
        self.boards.iter().any(|board| board.shows(series))
    }

    /// The field `occupant: Room -> Guest` of a `one sig` reads best as arrows from rooms to guests.
    pub fn dropped(&self, model: &Model, series: &Series) -> usize {
        let is_of_singleton = series.field.is_some_and(|id| model.is_static_singleton(model[id].owner));
        let stands_alone = match self.projection.sorts(series)[..] {
            [_, Some(next), _, ..] => is_node(model, next) && self.can_own(next),
            _ => false,
        };
        // The atoms of one family have the same fields, and there the owner tells whose tuple it is.
        let is_alone = series.field.is_some_and(|id| model[model[id].owner].is_top_level());
        usize::from(is_of_singleton && is_alone && stands_alone && self.projection.keeps_owner(series))
    }

    pub fn sorts(&self, model: &Model, series: &Series) -> Vec<Sort> {
        self.projection.sorts(series).split_off(self.dropped(model, series))
    }

    /// The signatures that fields lead to and that nothing else is said of.
    fn find_leaves(&self, model: &Model) -> BTreeSet<SigId> {
        let all = &self.catalogue.series;
        let fields = all.iter().enumerate().filter(|(_, series)| series.kind == Kind::Field);
        let mut leaves: BTreeSet<SigId> =
            fields.clone().flat_map(|(_, it)| &it.sorts[1..]).flatten().copied().collect();
        for series in all.iter().filter(|series| matches!(series.kind, Kind::Field | Kind::Function)) {
            let sorts = self.sorts(model, series);
            if let Some(&Some(first)) = sorts.first().filter(|_| sorts.len() > 1 || self.projection.keeps_owner(series))
            {
                leaves.remove(&first);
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

    /// Those that lead from one ordered state to the next, and the members of an enum that only functions speak of, as
    /// in `fun upload_happens: Event -> File`.
    fn find_events(&self, names: Names) -> BTreeSet<Atom> {
        let all = &self.catalogue.series;
        let functions = all.iter().filter(|series| series.kind == Kind::Function);
        let is_in_field =
            |sig| all.iter().any(|series| series.kind == Kind::Field && series.sorts.contains(&Some(sig)));
        let enums = functions
            .filter_map(|series| series.sorts[0])
            .filter(|&sig| !sig.is_builtin() && !is_node(names.model, sig));
        let members = enums.filter(|&sig| !is_in_field(sig)).flat_map(|sig| atoms_of(names, &self.catalogue, sig));
        self.projection.events().chain(members).collect()
    }

    /// Whether some atom of the signature is in no tuple of some frame. That of a `one sig` is known to be there.
    fn has_unmentioned(&self, names: Names, sig: SigId) -> bool {
        let mut atoms = atoms_of(names, &self.catalogue, sig);
        atoms.retain(|&atom| !names.model.is_static_singleton(home(names, atom)));
        self.frames.iter().any(|frame| {
            let mentioned: BTreeSet<&Atom> = frame.relations.iter().flatten().flatten().collect();
            !atoms.iter().all(|atom| mentioned.contains(atom))
        })
    }

    fn find_quiet(&self, model: &Model) -> BTreeSet<SigId> {
        let lifted = self.catalogue.series.iter().filter(|series| self.dropped(model, series) > 0);
        let owners = lifted.filter_map(|series| series.field).map(|id| model[id].owner);
        owners.chain(self.boards.iter().flat_map(|board| board.named.iter().copied())).collect()
    }
}

/// The signatures that can be projected over.
pub fn projectable(model: &Model) -> impl Iterator<Item = SigId> + '_ {
    shown_sigs(model).filter(|&sig| model[sig].is_top_level())
}
