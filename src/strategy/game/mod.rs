//! Reads a game out of a typed model. A position becomes a list of integers, its *key*, and each rule a
//! proposition over the variables of one or two keys.

mod declare;
mod lower;
mod relation;
mod roles;
mod show;
mod world;

use itertools::Itertools;
use smallvec::SmallVec;

pub use roles::{Role, Roles, roles};
pub use show::Position;

use super::Halt;
use super::logic::{Interval, Listing, Num, Prop, Ranges, Substitution, Terms, Var, fixed};
use crate::budget::{Budget, Stop};
use crate::model::{Expr, ExprKind, FieldBody, FieldId, FuncId, Model, SigKind};
use crate::source::Span;
use declare::Slots;
use lower::{Lowerer, Value};
use relation::{Element, Relation};
use show::Shown;
use world::World;

/// To how many lists of fields a function is applied in search of a witness.
const MAX_APPLICATIONS: usize = 24;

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
    /// Where `valid` is declared.
    pub valid_span: Span,
    world: World,
    shown: Vec<Shown>,
}

/// A predicate of the model, on `p` or on `p` and `q`.
#[derive(Clone, Copy)]
pub struct Predicate<'a> {
    pub name: &'a str,
    pub id: FuncId,
    pub prop: Prop,
}

fn arguments(count: usize) -> Vec<Value> {
    (0..count).map(|index| Value::Relation(Relation::single(&[Element::Position(index)]))).collect()
}

impl<'a> Game<'a> {
    pub(super) fn new(model: &'a Model, budget: &'a Budget) -> Result<Game<'a>, Halt> {
        roles(model)?;
        let world = World::new(model, roles::position(model)?);
        let (p, q, numbers, shown, valid_span) = Default::default();
        let (terms, valid, legal) = (Terms::new(budget), Prop::TRUE, Prop::TRUE);
        let mut game = Game { model, budget, terms, p, q, numbers, valid, legal, valid_span, world, shown };
        let open = game.lowerer().settle_facts()?;
        let declared = game.declare_positions(&open)?;
        let valid = game.predicate("valid", Role::Property)?;
        game.valid = game.terms.all([declared, valid.prop]);
        game.valid = game.of_p(game.valid);
        game.valid_span = model[valid.id].span;
        let moved = game.predicate("move", Role::Step)?.prop;
        let (unchanged, arrives) = (game.agree_from(game.p.len() - open.vars.len()), game.of_q(game.valid));
        game.legal = game.terms.all([unchanged, moved, arrives]);
        Ok(game)
    }

    fn lowerer(&mut self) -> Lowerer<'_> {
        Lowerer::new(self.model, &mut self.terms, &mut self.world, self.budget)
    }

    /// Makes the variables of `p` and `q`, and returns what the declarations demand of `p`.
    fn declare_positions(&mut self, open: &Slots) -> Result<Prop, Halt> {
        let (model, id) = (self.model, self.world.position);
        let is_declared = |field: &FieldId| matches!(model[*field].body, FieldBody::Declared(_));
        let fields = model[id].fields.iter().copied().filter(is_declared).collect_vec();
        self.world.has_positions = true;
        let mut lowerer = self.lowerer();
        let values: Vec<Relation> = fields.iter().map(|&it| lowerer.field(it, model[it].span)).try_collect()?;
        let first = lowerer.signature(id, model[id].span)?;
        let disjoint = lowerer.declared_of(id, &first.rows[..1])?;
        let mut slots = std::mem::take(&mut self.world.slots);
        slots.extend(open.clone());
        self.numbers = slots.vars.iter().positions(|var| slots.numbers.contains(var)).collect();
        self.q = slots.vars.iter().map(|_| self.terms.fresh()).collect();
        self.p = slots.vars;
        self.world.same_position = self.agree_from(0);
        // A defined field that a bound has read knows nothing of the second position yet.
        self.world.fields.retain(|&field, _| model[field].owner != id);
        let mut renaming = Substitution::renaming(&mut self.terms, &self.p, &self.q);
        for (&field, value) in fields.iter().zip(values) {
            let mut rows = value.rows.to_vec();
            for row in value.rows.iter() {
                let mut copy = row.substituted(&mut self.terms, &mut renaming);
                copy.tuple[0] = Element::Position(1);
                rows.push(copy);
            }
            self.world.fields.insert(field, Ok(Relation { rows: rows.into(), partial: true }));
            self.display(field, &value, Element::Position(0));
        }
        self.display_open();
        Ok(self.terms.all(slots.constraints.into_iter().chain([disjoint])))
    }

    fn display(&mut self, id: FieldId, value: &Relation, owner: Element) {
        let field = &self.model[id];
        let FieldBody::Declared(bound) = &field.body else { return };
        let name = match owner {
            Element::Atom(atom) => format!("{}.{}", self.model[atom].name, field.name),
            _ => field.name.clone(),
        };
        let is_single = bound.shape.arity() == 1 && bound.multiplicity.is_at_most_one();
        let value = self.lowerer().image(&[owner], value);
        if owner == Element::Position(0) || self.varies(&value) {
            self.shown.push(Shown { name, value, is_single });
        }
    }

    /// Shows, after a position's own fields, what the facts leave open.
    fn display_open(&mut self) {
        let model = self.model;
        for id in model.field_ids() {
            if let Some(Ok(value)) =
                self.world.fields.get(&id).cloned().filter(|_| model[id].owner != self.world.position)
            {
                value.rows.iter().map(|row| row.tuple[0]).unique().for_each(|owner| self.display(id, &value, owner));
            }
        }
        for id in model.sig_ids().filter(|&id| matches!(model[id].kind, SigKind::Subset(_))) {
            if let Some(value) = self.world.subsets.get(&id).filter(|value| self.varies(value)) {
                self.shown.push(Shown { name: model[id].name.clone(), value: value.clone(), is_single: false });
            }
        }
    }

    fn varies(&self, relation: &Relation) -> bool {
        let terms = &self.terms;
        let mut vars =
            relation.rows.iter().flat_map(|row| row.tuple_vars(terms).chain(terms.free_in(row.guard).to_vec()));
        vars.any(|var| self.p.contains(&var))
    }

    /// That `p` and `q` agree from a place in the key on.
    fn agree_from(&mut self, place: usize) -> Prop {
        let mut equations = Vec::new();
        for (&before, &after) in self.p.iter().zip(&self.q).skip(place) {
            let (before, after) = (self.terms.var(before), self.terms.var(after));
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

    fn apply(&mut self, id: FuncId) -> Result<Value, Halt> {
        let func = &self.model[id];
        self.lowerer().call(id, arguments(func.param_vars().count()), func.span)
    }

    pub fn predicate(&mut self, name: &str, role: Role) -> Result<Predicate<'a>, Halt> {
        let id = roles::find(self.model, self.world.position, name, role)?;
        let Value::Formula(prop) = self.apply(id)? else { unreachable!("the role asks for a formula") };
        let prop = if role == Role::Property { self.of_p(prop) } else { prop };
        Ok(Predicate { name: &self.model[id].name, id, prop })
    }

    /// The value at `p` of the function of this name.
    pub fn measure(&mut self, name: &str) -> Result<Num, Halt> {
        let id = roles::find(self.model, self.world.position, name, Role::Measure)?;
        let (value, span) = (self.apply(id)?, self.model[id].span);
        let num = self.lowerer().as_integer(value, span)?;
        Ok(Substitution::renaming(&mut self.terms, &self.q, &self.p).num(&mut self.terms, num))
    }

    /// The value at `p` of each of the model's integer functions that a game can use, with its name.
    pub fn own_terms(&mut self) -> Vec<(String, Num)> {
        let model = self.model;
        let names = roles::fitting(model, self.world.position, Role::Measure).map(|id| &model[id].name);
        names.filter_map(|name| Some((name.clone(), self.measure(name).ok()?))).collect()
    }

    /// The model's functions from a few integers to an integer, applied to the integers of `p`.
    pub fn applied_terms(&mut self) -> Vec<Num> {
        let (model, mut found) = (self.model, Vec::new());
        let field = |var| Value::Relation(Relation::single(&[Element::Number(self.terms.var(var))]));
        let fields = self.numbers.iter().map(|&place| self.p[place]).map(field).collect_vec();
        for id in roles::on_integers(model) {
            let func = &model[id];
            for arguments in fields.iter().cloned().permutations(func.param_vars().count()).take(MAX_APPLICATIONS) {
                let mut lowerer = self.lowerer();
                let value = lowerer.call(id, arguments, func.span);
                found.extend(value.and_then(|value| lowerer.as_integer(value, func.span)).ok());
            }
        }
        found
    }

    /// Terms of `p` that its fields offer, with their names: each integer, choice of an atom and size of a set.
    pub fn field_terms(&mut self) -> Vec<(String, Num)> {
        let mut found = Vec::new();
        for Shown { name, value, is_single } in self.shown.clone() {
            let mut others = Vec::new();
            for row in value.rows.iter() {
                match row.tuple.split_last() {
                    Some((&Element::Number(num), key)) if self.terms.as_constant(num).is_none() => {
                        let key = key.iter().map(|element| self.index_text(element)).join("");
                        found.push((format!("{name}{key}"), num));
                    }
                    _ => others.push(row.clone()),
                }
            }
            let mut lowerer = self.lowerer();
            let others = lowerer.relation(others);
            if is_single && !others.rows.is_empty() {
                let choice = lowerer.terms.free_in(others.rows[0].guard).first().copied();
                found.extend(choice.map(|var| (name, lowerer.terms.var(var))));
            } else if !others.rows.is_empty() {
                found.push((format!("#{name}"), lowerer.count(&others)));
            }
        }
        found
    }

    fn index_text(&self, element: &Element) -> String {
        match *element {
            Element::Atom(atom) => format!("[{}]", self.model[atom].name),
            Element::Number(num) => format!("[{}]", self.terms.as_constant(num).unwrap_or_default()),
            Element::Position(_) => String::new(),
        }
    }

    /// The variables of a position that hold the model's integers.
    pub fn integers(&self, position: &[Var]) -> Vec<Var> {
        self.numbers.iter().map(|&place| position[place]).collect()
    }

    /// The greatest magnitude among a position's integers.
    pub fn radius(&self, key: &[i64]) -> i64 {
        self.numbers.iter().map(|&place| key[place].abs()).max().unwrap_or(0)
    }

    /// Orders positions from small to large, and puts a positive number before its negative.
    pub fn rank(&self, key: &[i64]) -> impl Ord + use<> {
        let size: i128 = key.iter().map(|&value| i128::from(value.abs())).sum();
        (self.radius(key), size, key.iter().map(|&value| (value.abs(), value < 0)).collect::<SmallVec<[_; 3]>>())
    }

    /// The keys, each once and the smallest first.
    pub fn sorted<'k>(&self, keys: impl Iterator<Item = &'k [i64]>) -> Vec<Vec<i64>> {
        keys.sorted_by_cached_key(|key| self.rank(key)).dedup().map(<[i64]>::to_vec).collect()
    }

    /// That the integers of `p` lie within `radius` of zero.
    pub fn within(&self, radius: i64) -> Ranges {
        self.integers(&self.p).into_iter().map(|var| (var, Interval::around_zero(radius))).collect()
    }

    /// The valid positions that meet a property and lie within `radius`; the smallest, if there are too many.
    pub fn positions(&mut self, property: Prop, radius: i64, most: usize) -> Listing {
        let (wanted, range) = (self.terms.all([property, self.valid]), self.within(radius));
        let listing = self.terms.list_filtered((wanted, self.valid), &range, &self.p, most);
        match listing.gap {
            Some(_) => self.terms.list_near(wanted, &range, (&self.p, &self.integers(&self.p)), most),
            None => listing,
        }
    }

    /// False only if it is certain that no position meets the property.
    pub fn may_have(&mut self, property: Prop) -> bool {
        let wanted = self.terms.all([property, self.valid]);
        let listing = self.terms.list(wanted, &[], &[], 1);
        !listing.is_empty() || listing.gap.is_some()
    }

    /// The values of `q` that meet a rule which implies `legal`, when `p` is the given position.
    pub fn every_move(&self, rule: Prop, key: &[i64], most: usize) -> Listing {
        self.terms.list_filtered((rule, self.legal), &fixed(&self.p, key), &self.q, most)
    }

    /// As [`Game::every_move`], but if there are too many, those to the smallest positions.
    pub fn moves(&self, rule: Prop, key: &[i64], most: usize) -> Listing {
        self.terms.list_near(rule, &fixed(&self.p, key), (&self.q, &self.integers(&self.q)), most)
    }

    pub fn has_move(&self, rule: Prop, key: &[i64]) -> Option<bool> {
        let listing = self.terms.list(rule, &fixed(&self.p, key), &[], 1);
        (!listing.is_empty() || listing.gap.is_none()).then_some(!listing.is_empty())
    }

    /// Whether a position meets a property.
    pub fn meets(&self, property: Prop, key: &[i64]) -> Result<bool, Stop> {
        self.terms.holds(property, &fixed(&self.p, key)).ok_or_else(|| self.undecided_at(key))
    }

    fn undecided_at(&self, key: &[i64]) -> Stop {
        let what = "a quantifier over integers, a number past 2^63 or `>>>` on a negative number";
        let why = || Stop::Limit(format!("{what} could not be worked out at {}", self.show(key).text));
        self.budget.check().err().unwrap_or_else(why)
    }

    /// Whether a proposition holds of a move.
    pub fn allows(&self, rule: Prop, from: &[i64], to: &[i64]) -> Result<bool, Stop> {
        let given = [fixed(&self.p, from), fixed(&self.q, to)].concat();
        self.terms.holds(rule, &given).ok_or_else(|| self.undecided_at(from))
    }

    /// The smallest part of a strategy that is enough to rule a move out.
    pub fn blame(&mut self, strategy: FuncId, from: &[i64], to: &[i64]) -> Result<Span, Halt> {
        let (func, given) = (&self.model[strategy], [fixed(&self.p, from), fixed(&self.q, to)].concat());
        self.lowerer().with(func.param_vars().zip(arguments(2)), |lowerer| false_part(lowerer, &func.body, &given))
    }
}

fn false_part(lowerer: &mut Lowerer, expr: &Expr, given: &Ranges) -> Result<Span, Halt> {
    let model = lowerer.model;
    let mut fails = |part: &Expr| lowerer.formula(part).map(|prop| lowerer.terms.holds(prop, given) == Some(false));
    let (bound, inner) = match &expr.kind {
        ExprKind::And(parts) => match parts.iter().find(|part| fails(part).unwrap_or(false)) {
            Some(part) => (Vec::new(), part),
            None => return Ok(expr.span),
        },
        ExprKind::Implies(_, then) => (Vec::new(), then),
        ExprKind::If { condition, then, otherwise } => (Vec::new(), if fails(condition)? { otherwise } else { then }),
        ExprKind::Let { var, value, body } => (vec![(*var, lowerer.value(value)?)], body),
        ExprKind::Call(id, arguments) if !model.sources.in_library(model[*id].span) => {
            let values: Vec<Value> = arguments.iter().map(|argument| lowerer.value(argument)).try_collect()?;
            (model[*id].param_vars().zip(values).collect(), &model[*id].body)
        }
        _ => return Ok(expr.span),
    };
    lowerer.with(bound, |lowerer| false_part(lowerer, inner, given))
}
