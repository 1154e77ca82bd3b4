//! Whose turn it is: by the field that alternates, or by a formula that the user gives.

use itertools::Itertools;

use super::game::Game;
use super::layout::{FieldRole, Frame, Layout};
use super::obstacle;
use super::stage::Pick;
use super::unroll::End;
use crate::model::machine::Part;
use crate::model::{
    BinaryOp, Expr, ExprKind, FieldId, Model, Multiplicity, ParsedExpr, SigId, Type, VarId, parse_expr,
};
use crate::problem::{Halt, Reach};
use crate::source::{Code, Diagnostic};

/// The states in which the strategy's side is to move.
#[derive(Clone)]
pub enum Side {
    /// Those in which this slot is as at the start.
    First(usize),
    /// Those in which it is not.
    Second(usize),
    /// Those in which it has this value.
    Named(usize, Expr),
    Given(TurnFormula),
}

#[derive(Clone)]
pub struct TurnFormula {
    formula: Expr,
    /// Its free variable, in a model with an order.
    state: Option<VarId>,
    pub text: String,
}

impl Game<'_> {
    /// That the strategy's side is to move in the last of these states.
    pub fn is_own_turn(&self, side: &Side, frames: &[Frame]) -> Result<Expr, Halt> {
        let last = &frames[frames.len() - 1];
        Ok(match side {
            Side::First(slot) => self.build.equal(&last[*slot], &frames[0][*slot]),
            Side::Second(slot) => self.build.not(&self.build.equal(&last[*slot], &frames[0][*slot])),
            Side::Named(slot, value) => self.build.equal(&last[*slot], value),
            Side::Given(turn) => {
                let truth = self.unroller(frames, End::Open).read_in_last(&turn.formula, turn.state)?;
                let looks_ahead = || obstacle("the formula of `--turn` speaks of later states", self.query.goal.span);
                truth.exact().ok_or_else(looks_ahead)?.clone()
            }
        })
    }

    /// The slot that the first move changes, and that the second changes back. Failing that, one that the second move
    /// may also leave alone, as when a player earns another turn.
    pub fn alternating_slot(&self) -> Result<Option<usize>, Halt> {
        let build = &self.build;
        let opening = build.and([self.reached(0)?.legal.clone(), self.is_move(0)?]);
        let Some(sample) = self.find([opening.clone()], Pick::Any)? else { return Ok(None) };
        let second_move = self.is_move(1)?;
        let is_same =
            |slot: usize, a: usize, b: usize| build.equal(&self.stage.frames[a][slot], &self.stage.frames[b][slot]);
        let slots = &self.layout.slots;
        let mut candidates = Vec::new();
        for slot in (0..slots.len()).filter(|&slot| !slots[slot].is_of_move) {
            if !self.reader(&sample).holds(&is_same(slot, 0, 1))? {
                candidates.push(slot);
            }
        }
        // A number that runs out after two moves can pass for a turn, so atoms come first.
        candidates.sort_by_key(|&slot| (slots[slot].ty == Type::of(SigId::INT), slots[slot].bound.is_none()));
        for may_repeat in [false, true] {
            for &slot in &candidates {
                let repeats = build.and([build.truth(may_repeat), is_same(slot, 1, 2)]);
                let strays = build.and([second_move.clone(), build.not(&is_same(slot, 0, 2)), build.not(&repeats)]);
                let returns = [opening.clone(), second_move.clone(), is_same(slot, 0, 2)];
                if !self.admits([opening.clone(), build.or([is_same(slot, 0, 1), strays])])?
                    && (!may_repeat || self.admits(returns)?)
                {
                    return Ok(Some(slot));
                }
            }
        }
        Ok(None)
    }

    /// Whether some play of two moves brings the slot back. Where no play is that long, anything seems to alternate.
    pub fn comes_back(&self, slot: usize) -> Result<bool, Halt> {
        let is_back = self.build.equal(&self.stage.frames[0][slot], &self.stage.frames[2][slot]);
        self.admits([self.reached(0)?.legal.clone(), self.is_move(0)?, self.is_move(1)?, is_back])
    }

    /// The values that the turn has before and after some first move.
    pub fn turn_values(&self, slot: usize) -> Result<Vec<Expr>, Halt> {
        let Some(sample) = self.find([self.start()?, self.is_move(0)?], Pick::Any)? else { return Ok(Vec::new()) };
        self.frames(1).iter().map(|frame| self.reader(&sample).constant(&self.build, &frame[slot])).collect()
    }
}

/// How the names of fields are read in the formula of `--turn`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fields {
    AsDeclared,
    /// `turn` for `s.turn`.
    InState,
    /// `turn` for `Game.turn`.
    InStateAndOwner,
}

/// Reads the formula of `--turn` in the first way that fits, and gives the model that knows its text. With an order,
/// the state is `s` or `t`, or is left out.
pub fn parse_turn(layout: &Layout, text: &str) -> Result<(Model, TurnFormula), Halt> {
    let as_call = format!("{text}[s]");
    let readings = [
        (text, Fields::AsDeclared),
        (text, Fields::InState),
        (text, Fields::InStateAndOwner),
        (&as_call, Fields::AsDeclared),
    ];
    let mut complaint = None;
    for (written, fields) in readings {
        match parse_with(layout, written, fields) {
            Ok((model, formula, state)) => {
                Reach::of(&model, &formula)?;
                return Ok((model, TurnFormula { formula, state, text: text.to_owned() }));
            }
            Err(why) => complaint = complaint.or(Some(why)),
        }
    }
    let message = format!("`--turn` cannot be read: {}", complaint.unwrap_or_default());
    let hint = "give a formula that is true when the strategy's side is to move, such as `turn = Two`";
    Err(Diagnostic::error(Code::BadClaim, message).hint(hint).into())
}

fn parse_with(layout: &Layout, text: &str, reading: Fields) -> Result<(Model, Expr, Option<VarId>), String> {
    let original = layout.model;
    let states = layout.families.first().copied();
    let mut names = Vec::new();
    names.extend(states.iter().flat_map(|&sig| ["s", "t"].map(|name| (name.to_owned(), Type::of(sig)))));
    let state_names = names.len();
    let mut shortened = Vec::new();
    for slot in layout.slots.iter().filter(|slot| !slot.is_of_move && reading != Fields::AsDeclared) {
        let Part::Field(id) = slot.part else { continue };
        if let Some(short) = Shortened::of(layout, id, reading) {
            names.push((slot.name.clone(), short.ty(&original[id].ty)));
            shortened.push(short);
        }
    }
    let ParsedExpr { model, vars, diagnostics, expr } = parse_expr(original, text, &names);
    let Some(mut formula) = expr else {
        return Err(diagnostics.into_iter().filter(Diagnostic::is_error).map(|error| error.message).take(1).join(""));
    };
    let is_free = |node: &&Expr| matches!(node.kind, ExprKind::Var(var) if vars.contains(&var));
    if formula.ty != Type::Formula || (states.is_some() && !model.nodes([&formula]).iter().any(is_free)) {
        return Err("it is not a formula about one state".to_owned());
    }
    let state = states.map(|_| model.var_expr(vars[0], formula.span));
    for (&var, short) in vars[state_names..].iter().zip(&shortened) {
        formula = formula.given(var, short.value(&model, state.as_ref()));
    }
    if let Some(state) = state {
        formula = formula.given(vars[1], state);
    }
    Ok((model, formula, states.map(|_| vars[0])))
}

/// A field without some of its columns.
struct Shortened {
    field: FieldId,
    drops_owner: bool,
    state_column: Option<usize>,
}

impl Shortened {
    fn of(layout: &Layout, field: FieldId, reading: Fields) -> Option<Shortened> {
        let model = layout.model;
        let arity = model[field].ty.arity();
        let state_column = match layout.role_of(field)? {
            FieldRole::Timed { column, .. } => Some(column),
            _ => None,
        };
        let is_single = model[model[field].owner].multiplicity == Multiplicity::One && state_column != Some(0);
        let drops_owner = is_single && reading == Fields::InStateAndOwner;
        let first = usize::from(drops_owner);
        let is_at_an_end =
            state_column.is_none_or(|column| (column == first || column + 1 == arity) && arity > first + 1);
        is_at_an_end.then_some(Shortened { field, drops_owner, state_column })
    }

    fn ty(&self, whole: &Type) -> Type {
        let kept =
            (usize::from(self.drops_owner)..whole.arity()).filter(|&at| Some(at) != self.state_column).collect_vec();
        let products = whole.products().iter().map(|product| kept.iter().map(|&at| product[at]).collect()).collect();
        Type::Relation { arity: kept.len(), products }
    }

    fn value(&self, model: &Model, state: Option<&Expr>) -> Expr {
        let field = &model[self.field];
        let mut value = model.field_expr(self.field, field.span);
        if self.drops_owner {
            value = model.sig_expr(field.owner, field.span).binary(BinaryOp::Join, value);
        }
        match (state, self.state_column) {
            (Some(state), Some(column)) if column + 1 == field.ty.arity() => {
                value.binary(BinaryOp::Join, state.clone())
            }
            (Some(state), Some(_)) => state.binary(BinaryOp::Join, value),
            _ => value,
        }
    }
}
