//! What a state of a play consists of, whichever way the model writes time.
//!
//! Takes a model's [`Time`]. Gives the *slots*: one for each thing that changes, without its column of states. A move
//! atom is folded into the state that it leads to, so a play is a list of [`Frame`]s and has no atoms of time at all.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::obstacle;
use super::unroll::Builder;
use crate::model::machine::{Part, Time};
use crate::model::{
    Arrow, BinaryOp, Bound, Expr, ExprKind, FieldBody, FieldId, FuncId, Model, Multiplicity, Shape, SigId, SigKind,
    Type,
};
use crate::problem::Halt;

/// The value of each slot in one state: a formula for a flag, and otherwise a relation.
pub type Frame = Vec<Expr>;

pub struct Slot {
    pub name: String,
    pub part: Part,
    /// `None` for a flag, which says whether a signature holds the state or the move.
    pub bound: Option<Bound>,
    pub ty: Type,
    /// Whether it belongs to the move that led to the state.
    pub is_of_move: bool,
    /// The `one sig` that owns the field, and whose column is left out.
    owner: Option<SigId>,
    /// Whether the bound says all that the declaration does.
    pub is_complete: bool,
}

impl Slot {
    pub fn with_owner(&self, build: &Builder, value: &Expr) -> Expr {
        self.owner.map_or_else(|| value.clone(), |owner| build.binary(BinaryOp::Product, &build.sig(owner), value))
    }

    pub fn without_owner(&self, build: &Builder, value: &Expr) -> Expr {
        self.owner.map_or_else(|| value.clone(), |owner| build.binary(BinaryOp::Join, &build.sig(owner), value))
    }

    /// Whether it holds at most one atom or number.
    pub fn is_single(&self) -> bool {
        self.bound.as_ref().is_some_and(|bound| bound.shape.arity() == 1 && bound.multiplicity.is_at_most_one())
    }
}

#[derive(Clone, Copy)]
pub enum FieldRole {
    Var {
        slot: usize,
    },
    /// One of its columns holds the states or moves of the signature `holder`.
    Timed {
        slot: usize,
        column: usize,
        holder: SigId,
    },
    /// It points from a move to the state before it or after it.
    Link {
        is_before: bool,
    },
    First,
    Next,
}

pub struct Layout<'a> {
    pub model: &'a Model,
    /// The top-level signature of the states, and then those of moves. Empty with `var`.
    pub families: Vec<SigId>,
    pub slots: Vec<Slot>,
    pub roles: FxHashMap<FieldId, FieldRole>,
    timeless_library: Vec<FuncId>,
}

/// The top-level signature that a signature lies within, if there is just one.
pub fn root_of(model: &Model, sig: SigId) -> Option<SigId> {
    match &model[sig].kind {
        SigKind::Univ | SigKind::Extends(SigId::UNIV) => Some(sig),
        SigKind::Extends(parent) => root_of(model, *parent),
        SigKind::Subset(parents) | SigKind::Union(parents) => {
            parents.iter().map(|&parent| root_of(model, parent)).all_equal_value().ok()?
        }
    }
}

impl<'a> Layout<'a> {
    /// The first link that a move declares points at the state before it, unless `is_reversed`.
    pub fn of(time: &Time<'a>, is_reversed: bool) -> Result<Layout<'a>, Halt> {
        let model = time.model;
        let mut layout = Layout {
            model,
            families: Vec::new(),
            slots: Vec::new(),
            roles: FxHashMap::default(),
            timeless_library: Vec::new(),
        };
        if let Some(order) = &time.order {
            if !model[order.sig].is_top_level() {
                return Err(obstacle("the signature of the states extends another", model[order.sig].span));
            }
            layout.families.push(order.sig);
            layout.roles.insert(order.first_field, FieldRole::First);
            layout.roles.insert(order.next_field, FieldRole::Next);
            layout.add_links(&time.links, is_reversed)?;
        }
        for sig in model.sig_ids() {
            layout.add_sig(sig)?;
        }
        for field in model.field_ids() {
            layout.add_field(field)?;
        }
        let is_timeless = |func: &FuncId| {
            let func = &model[*func];
            let takes_time = func.param_vars().any(|var| layout.has_time(&model[var].ty));
            model.sources.in_library(func.span) && !takes_time && !layout.mentions_time(&func.body)
        };
        layout.timeless_library = model.func_ids().filter(is_timeless).collect();
        Ok(layout)
    }

    pub fn is_ordered(&self) -> bool {
        !self.families.is_empty()
    }

    pub fn family_of(&self, sig: SigId) -> Option<usize> {
        let root = root_of(self.model, sig)?;
        self.families.iter().position(|&family| family == root)
    }

    pub fn role_of(&self, field: FieldId) -> Option<FieldRole> {
        self.roles.get(&field).copied()
    }

    pub fn slot_of_sig(&self, sig: SigId) -> Option<usize> {
        self.slots.iter().position(|slot| slot.part == Part::Sig(sig))
    }

    /// The flags that are all true when the signature holds a state or a move.
    pub fn conditions(&self, sig: SigId) -> impl Iterator<Item = usize> {
        [root_of(self.model, sig), Some(sig)].into_iter().flatten().filter_map(|sig| self.slot_of_sig(sig))
    }

    pub fn is_timeless_library(&self, func: FuncId) -> bool {
        self.timeless_library.binary_search(&func).is_ok()
    }

    pub fn has_time(&self, ty: &Type) -> bool {
        ty.products().iter().flatten().any(|&sig| self.family_of(sig).is_some())
    }

    /// Whether it speaks of states, of moves or of anything that changes.
    pub fn mentions_time(&self, expr: &Expr) -> bool {
        self.model.nodes([expr]).into_iter().any(|node| match node.kind {
            ExprKind::Sig(sig) => self.family_of(sig).is_some() || self.model[sig].is_var,
            ExprKind::Field(field) => self.roles.contains_key(&field),
            _ => node.is_temporal_operator(),
        })
    }

    fn add_links(&mut self, links: &[FieldId], is_reversed: bool) -> Result<(), Halt> {
        let model = self.model;
        for &link in links {
            let owner = model[link].owner;
            let siblings = links.iter().filter(|&&other| model[other].owner == owner).collect_vec();
            let is_move = |root: &SigId| *root != self.families[0] && model[*root].multiplicity == Multiplicity::Set;
            let Some(root) = root_of(model, owner).filter(is_move).filter(|_| siblings.len() <= 2) else {
                let why =
                    format!("`{}` points at a state, but is not the start or the end of a move", model[link].name);
                return Err(obstacle(why, model[link].span));
            };
            if !self.families.contains(&root) {
                self.families.push(root);
            }
            self.roles.insert(link, FieldRole::Link { is_before: (*siblings[0] == link) != is_reversed });
        }
        Ok(())
    }

    fn add_sig(&mut self, id: SigId) -> Result<(), Halt> {
        let model = self.model;
        let sig = &model[id];
        let family = self.family_of(id);
        let mut slot = Slot {
            name: sig.name.clone(),
            part: Part::Sig(id),
            bound: None,
            ty: Type::Formula,
            is_of_move: family.is_some_and(|family| family > 0),
            owner: None,
            is_complete: false,
        };
        let is_mixed = |parents: &[SigId]| parents.iter().any(|&parent| self.family_of(parent).is_some());
        match &sig.kind {
            _ if self.families.first() == Some(&id) => return Ok(()),
            _ if family.is_some() => {}
            SigKind::Subset(parents) | SigKind::Union(parents) if is_mixed(parents) => {
                return Err(obstacle(format!("`{}` mixes states or moves with other atoms", sig.name), sig.span));
            }
            SigKind::Subset(_) if sig.is_var && sig.fields.is_empty() => {
                slot.ty = model[sig.this].ty.clone();
                let multiplicity = sig.multiplicity;
                slot.bound = Some(Bound { multiplicity, ..self.bound_of_type(&slot.ty, id) });
            }
            _ if sig.is_var => {
                let why = format!("the atoms of `{}` come and go, and a game needs a fixed set of them", sig.name);
                return Err(obstacle(why, sig.span));
            }
            _ => return Ok(()),
        }
        self.slots.push(slot);
        Ok(())
    }

    fn add_field(&mut self, id: FieldId) -> Result<(), Halt> {
        let model = self.model;
        let field = &model[id];
        let products = field.ty.products();
        let is_timed = |&column: &usize| products.iter().any(|product| self.family_of(product[column]).is_some());
        let timed = (0..field.ty.arity()).filter(is_timed).collect_vec();
        if self.roles.contains_key(&id) || (timed.is_empty() && !field.is_var) {
            return Ok(());
        }
        let slot = self.slots.len();
        let holds_states = |column: usize| products.iter().all(|product| self.family_of(product[column]) == Some(0));
        let role = match timed[..] {
            [] => FieldRole::Var { slot },
            [0] => FieldRole::Timed { slot, column: 0, holder: field.owner },
            [column] if holds_states(column) => FieldRole::Timed { slot, column, holder: self.families[0] },
            _ => {
                let why = format!("`{}` refers to states or moves other than its own", field.name);
                return Err(obstacle(why, field.span));
            }
        };
        self.roles.insert(id, role);

        let keeps_owner = timed != [0];
        let width = field.ty.arity() - timed.len();
        let drops_owner = keeps_owner && width > 1 && model[field.owner].multiplicity == Multiplicity::One;
        let is_kept = |column: usize| !(timed.contains(&column) || drops_owner && column == 0);
        let kept = |product: &[SigId]| (0..product.len()).filter(|&at| is_kept(at)).map(|at| product[at]).collect();
        let products = products.iter().map(|product| kept(product)).unique().collect();
        let ty = Type::Relation { arity: width - usize::from(drops_owner), products };

        let mut declared = match (&field.body, &timed[..]) {
            (FieldBody::Declared(bound), [] | [0]) => Some(bound.clone()),
            (FieldBody::Declared(bound), _) if bound.multiplicity == Multiplicity::Set => self.sliced(&bound.shape),
            _ => None,
        };
        declared = declared.filter(|bound| self.is_fixed(bound) && !field.disjoint_values);
        if keeps_owner && !drops_owner {
            declared = declared.map(|bound| under(Shape::Plain(model.sig_expr(field.owner, field.span)), bound));
        }
        self.slots.push(Slot {
            name: field.name.clone(),
            part: Part::Field(id),
            is_complete: declared.is_some(),
            bound: Some(declared.unwrap_or_else(|| self.bound_of_type(&ty, field.owner))),
            ty,
            is_of_move: self.family_of(field.owner).is_some_and(|family| family > 0),
            owner: drops_owner.then_some(field.owner),
        });
        Ok(())
    }

    /// What a declaration such as `Heap -> Int one -> Time` says of each state, if that is all that it says.
    fn sliced(&self, shape: &Shape) -> Option<Bound> {
        let Shape::Arrow(arrow) = shape else { return None };
        let is_states = |side: &Shape| matches!(side, Shape::Plain(set) if matches!(set.kind, ExprKind::Sig(sig) if sig == self.families[0]));
        match (arrow.left_multiplicity, arrow.right_multiplicity) {
            (Multiplicity::Set, multiplicity) if is_states(&arrow.left) => {
                Some(Bound { multiplicity, shape: arrow.right.clone() })
            }
            (multiplicity, Multiplicity::Set) if is_states(&arrow.right) => {
                Some(Bound { multiplicity, shape: arrow.left.clone() })
            }
            (Multiplicity::Set, Multiplicity::Set) => Some(under(arrow.left.clone(), self.sliced(&arrow.right)?)),
            _ => None,
        }
    }

    /// Whether a bound is the same for every state and every owner.
    fn is_fixed(&self, bound: &Bound) -> bool {
        let mut sets = Vec::new();
        bound.shape.for_each_expr(&mut |set| sets.push(set));
        let is_this =
            |node: &&Expr| matches!(node.kind, ExprKind::Var(var) if self.model.sigs.iter().any(|sig| sig.this == var));
        sets.into_iter().all(|set| !self.mentions_time(set) && !self.model.nodes([set]).iter().any(is_this))
    }

    /// Any relation of the type, in the declaration of `sig`.
    fn bound_of_type(&self, ty: &Type, sig: SigId) -> Bound {
        let build = Builder::new(self.model[sig].span);
        let product = |sigs: &[SigId]| {
            sigs.iter().map(|&sig| build.sig(sig)).reduce(|a, b| build.binary(BinaryOp::Product, &a, &b))
        };
        let range = build.union(ty.arity(), ty.products().iter().filter_map(|sigs| product(sigs)));
        Bound { multiplicity: Multiplicity::Set, shape: Shape::Plain(range) }
    }
}

/// `left -> bound`
fn under(left: Shape, bound: Bound) -> Bound {
    let arrow = Arrow {
        left,
        left_multiplicity: Multiplicity::Set,
        right_multiplicity: bound.multiplicity,
        right: bound.shape,
    };
    Bound { multiplicity: Multiplicity::Set, shape: Shape::Arrow(Box::new(arrow)) }
}
