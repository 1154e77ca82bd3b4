//! Reads a game out of a typed model. A position becomes a list of integers, its *key*, and each rule a
//! proposition over the variables of one or two keys.
//!
//! Each position has exactly one key, so two positions are the same if their keys are.

mod algebra;
mod blame;
mod branches;
mod declare;
mod ending;
mod facts;
mod features;
mod frame;
mod grid;
mod locate;
mod lower;
mod positions;
mod quantify;
mod readings;
mod relation;
mod roles;
mod scope;
mod sets;
mod show;
mod undefined;
mod world;

use itertools::Itertools;

pub use branches::Branch;
pub use ending::{EndRule, Ending, Worth};
pub use positions::tie_break;
pub use readings::{Reading, ReadingKind};
pub use roles::{Role, Roles, resembles_game, roles};
pub use scope::SignatureScope;
pub use show::{Fields, Position, tuples_in, value_text};

use super::Halt;
use super::logic::{Prop, Substitution, Terms, Var};
use crate::budget::Budget;
use crate::model::{FieldBody, FieldId, FuncId, Model, ScopeSpec};
use crate::source::Span;
use declare::Slots;
use lower::{Lowerer, Value};
use relation::{Element, Relation};
use scope::Scope;
use show::Shown;
use undefined::{MAX_CHECKED_RADIUS, Undefined};
use world::World;

/// What the user says of a game, beside its file.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub ending: EndRule,
    /// For the signatures whose atoms have no names.
    pub scope: Option<ScopeSpec>,
}

pub struct Game<'a> {
    pub model: &'a Model,
    pub budget: &'a Budget,
    pub terms: Terms,
    /// The variables of a position and of the one after it.
    pub p: Vec<Var>,
    pub q: Vec<Var>,
    /// The places in a key that hold the model's integers.
    pub numbers: Vec<usize>,
    /// That `p` is a position.
    pub valid: Prop,
    /// That `q` is a position to which a move leads from `p`.
    pub legal: Prop,
    /// The part of `legal` that `move` states.
    moved: Prop,
    pub ending: Ending,
    /// Where `valid` is declared.
    pub valid_span: Span,
    /// The rules are known to have a value at the positions within this of zero.
    pub defined_radius: i64,
    move_id: FuncId,
    /// The part of `legal` that `move` does not state: `q` is a position, with the same choices among the facts.
    keeps_to_positions: Prop,
    /// The places in a key that hold each field of `Position`.
    field_places: Vec<(FieldId, Vec<usize>)>,
    world: World,
    shown: Vec<Shown>,
}

/// A predicate of the model, on `p` or on `p` and `q`.
#[derive(Clone, Copy)]
pub struct Predicate<'a> {
    pub name: &'a str,
    pub id: FuncId,
    pub prop: Prop,
    /// Whether `prop` is the opposite of what the model calls by that name.
    is_negated: bool,
}

impl Predicate<'_> {
    pub fn negated(self) -> Self {
        Predicate { prop: !self.prop, is_negated: !self.is_negated, ..self }
    }

    /// What to call it in a sentence.
    pub fn label(self) -> String {
        if self.is_negated { format!("not {}", self.name) } else { self.name.to_owned() }
    }
}

fn arguments(count: usize) -> Vec<Value> {
    (0..count).map(|index| Value::Relation(Relation::single(&[Element::Position(index)]))).collect()
}

impl<'a> Game<'a> {
    /// The game as its file states it.
    #[cfg(test)]
    pub(super) fn new(model: &'a Model, budget: &'a Budget) -> Result<Game<'a>, Halt> {
        Game::set_up(model, &Setup::default(), &[], budget)
    }

    /// `asked` names the predicates and functions that will be asked for, whose signatures must take part.
    pub(super) fn set_up(
        model: &'a Model,
        setup: &Setup,
        asked: &[&str],
        budget: &'a Budget,
    ) -> Result<Game<'a>, Halt> {
        let position = roles::position(model)?;
        let valid_id = roles::find(model, position, "valid", Role::Property)?;
        let move_id = roles::find(model, position, "move", Role::Step)?;
        let end_rule = setup.ending.or_stated_in(model, position)?;
        let named =
            asked.iter().copied().chain(end_rule.names()).filter_map(|name| roles::find_any(model, position, name));
        let rules = [valid_id, move_id].into_iter().chain(named).collect_vec();
        let scope = Scope::new(model, position, &rules, setup.scope.as_ref())?;
        let mut game = Game {
            model,
            budget,
            terms: Terms::new(budget),
            p: Vec::new(),
            q: Vec::new(),
            numbers: Vec::new(),
            valid: Prop::TRUE,
            legal: Prop::TRUE,
            moved: Prop::TRUE,
            ending: Ending::default(),
            valid_span: model[valid_id].span,
            defined_radius: i64::MAX,
            move_id,
            keeps_to_positions: Prop::TRUE,
            field_places: Vec::new(),
            world: World::new(model, position, scope),
            shown: Vec::new(),
        };
        game.read_rules()?;
        game.ending = game.resolve_ending(end_rule)?;
        Ok(game)
    }

    /// `valid` and `legal` are built up in steps, and each rule must have a value wherever the steps before it hold.
    fn read_rules(&mut self) -> Result<(), Halt> {
        let open = self.lowerer().settle_facts()?;
        self.declare_positions(&open)?;
        let valid = self.predicate("valid", Role::Property)?.prop;
        self.valid = self.terms.all([self.valid, valid]);

        let keeps_choices = self.agree_from(self.p.len() - open.vars.len());
        let arrives = self.of_q(self.valid);
        self.keeps_to_positions = self.terms.all([keeps_choices, arrives]);
        self.legal = self.keeps_to_positions;
        self.moved = self.predicate("move", Role::Step)?.prop;
        self.legal = self.terms.all([keeps_choices, self.moved, arrives]);
        Ok(())
    }

    fn lowerer(&mut self) -> Lowerer<'_> {
        Lowerer::new(self.model, &mut self.terms, &mut self.world, self.budget)
    }

    /// Makes the variables of `p` and `q`, and sets `valid` to what the declarations and the facts demand of `p`. A key
    /// holds the fields of `Position` first, and then what the facts leave `open`.
    fn declare_positions(&mut self, open: &Slots) -> Result<(), Halt> {
        let model = self.model;
        let id = self.world.position;
        let is_declared = |field: &FieldId| matches!(model[*field].body, FieldBody::Declared(_));
        let fields = model[id].fields.iter().copied().filter(is_declared).collect_vec();
        self.world.has_positions = true;
        let declared = self.lowerer().partial(|lowerer| {
            let values: Vec<Relation> = fields.iter().map(|&it| lowerer.field(it, model[it].span)).try_collect()?;
            let positions = lowerer.signature(id, model[id].span)?;
            let are_disjoint = lowerer.declared_of(id, &positions.rows[..1])?;
            lowerer.world.slots.constraints.push(are_disjoint);
            Ok::<_, Halt>(values)
        })?;

        let mut slots = std::mem::take(&mut self.world.slots);
        slots.extend(open.clone());
        self.numbers = slots.vars.iter().positions(|var| slots.numbers.contains(var)).collect();
        self.q = slots.vars.iter().map(|_| self.terms.fresh()).collect();
        self.p = slots.vars;
        self.world.same_position = self.agree_from(0);
        // A defined field that a bound has read knows nothing of the second position yet.
        self.world.fields.retain(|&field, _| model[field].owner != id);
        for (&field, value) in fields.iter().zip(declared.value) {
            self.add_field(field, &value);
        }
        self.display_open();

        self.valid = self.terms.all(open.constraints.iter().copied());
        self.require_values(&declared.undefined, Role::Property)?;
        let constraints = self.terms.all(slots.constraints);
        self.valid = self.of_p(constraints);
        Ok(())
    }

    /// Takes a field's value at `p`, and gives it the same shape at `q`.
    fn add_field(&mut self, field: FieldId, value: &Relation) {
        let mut renaming = Substitution::renaming(&mut self.terms, &self.p, &self.q);
        let mut rows = value.rows.to_vec();
        for row in value.rows.iter() {
            let mut copy = row.substituted(&mut self.terms, &mut renaming);
            copy.tuple[0] = Element::Position(1);
            rows.push(copy);
        }
        self.world.fields.insert(field, Ok(Relation { rows: rows.into(), partial: true }.into()));
        let vars = value.vars(&self.terms);
        self.field_places.push((field, self.p.iter().positions(|var| vars.contains(var)).collect()));
        self.display(field, value, Element::Position(0));
    }

    /// That `p` and `q` agree from a place in the key on.
    fn agree_from(&mut self, place: usize) -> Prop {
        let mut equations = Vec::new();
        for (&before, &after) in self.p.iter().zip(&self.q).skip(place) {
            let before = self.terms.var(before);
            let after = self.terms.var(after);
            equations.push(self.terms.equal(before, after));
        }
        self.terms.all(equations)
    }

    /// What a proposition says of `p`, said of `q`.
    pub fn of_q(&mut self, prop: Prop) -> Prop {
        Substitution::renaming(&mut self.terms, &self.p, &self.q).prop(&mut self.terms, prop)
    }

    /// For what is said of `p` alone. It may mention `q`, as `p in rows.3` does, but cannot depend on it.
    fn of_p(&mut self, prop: Prop) -> Prop {
        Substitution::renaming(&mut self.terms, &self.q, &self.p).prop(&mut self.terms, prop)
    }

    pub fn predicate(&mut self, name: &str, role: Role) -> Result<Predicate<'a>, Halt> {
        let id = roles::find(self.model, self.world.position, name, role)?;
        let func = &self.model[id];
        let given = arguments(func.param_vars().count());
        let body = self.lowerer().partial(|lowerer| lowerer.call(id, given, func.span))?;
        self.require_values(&body.undefined, role)?;
        let Value::Formula(prop) = body.value else { unreachable!("the role asks for a formula") };
        let prop = if role == Role::Property { self.of_p(prop) } else { prop };
        Ok(Predicate { name: &func.name, id, prop, is_negated: false })
    }

    /// Refuses a rule that lacks a value at some position or, if it is a step, at some legal move.
    fn require_values(&mut self, all: &[Undefined], role: Role) -> Result<(), Halt> {
        for &undefined in all {
            self.defined_radius = MAX_CHECKED_RADIUS;
            let examples = if role == Role::Step {
                let moves = self.terms.all([self.valid, self.legal]);
                undefined.examples(&mut self.terms, moves, &[&self.p[..], &self.q].concat(), self.budget)?
            } else {
                let undefined = Undefined { when: self.of_p(undefined.when), ..undefined };
                undefined.examples(&mut self.terms, self.valid, &self.p, self.budget)?
            };
            if let Some(key) = examples.iter().map(|row| &row[..self.p.len()]).min_by_key(|key| self.rank(key)) {
                return Err(undefined.error(&self.model.sources, &format!(" at {}", self.show(key).text)).into());
            }
        }
        Ok(())
    }

    /// The sizes of the signatures whose atoms have no names.
    pub fn scopes(&self) -> Vec<SignatureScope> {
        self.world.scope.report(self.model)
    }
}
