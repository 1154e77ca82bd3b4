//! Puts a failure into words: the play, and the line to blame.

use itertools::Itertools;
use serde_json::{Map, Value};

use super::game::Game;
use super::layout::Frame;
use super::outcome::{Fault, Reading, Refutation, State};
use super::search::{Found, Search};
use super::stage::{Pick, Reader, atom_names};
use super::turn::Side;
use super::unroll::{Accusation, End};
use crate::instance::{Atom, Instance, Tuple};
use crate::model::machine::Part;
use crate::model::{Expr, ExprKind};
use crate::problem::Halt;
use crate::source::{Code, Diagnostic, Span};
use crate::strategy::grid::{self, Column, Grid, lay_out};
use crate::strategy::{Fields, Player, value_text};

pub const STUCK: &str = "the rules allow a move here, but the strategy permits none";
pub const BINDS_OPPONENT: &str = "that reply is legal, but the premise forbids it";
pub const LOSES: &str = "the game is over, and the goal is not met";

impl Reader<'_> {
    fn json(&self, relation: &Expr, is_single: bool) -> Result<Value, Halt> {
        let atom = |&atom: &Atom| match atom {
            Atom::Int(value) => Value::from(value),
            Atom::Object(_) => {
                let name = self.instance.short_name(self.model, atom);
                let is_alone = |bare: &&str| {
                    self.model.sigs.iter().any(|sig| sig.name == *bare && sig.multiplicity.is_at_most_one())
                };
                name.strip_suffix("$0").filter(is_alone).unwrap_or(&name).into()
            }
        };
        let tuple = |tuple: &Tuple| if let [only] = &tuple[..] { atom(only) } else { tuple.iter().map(atom).collect() };
        let tuples = self.tuples(relation)?;
        Ok(match &tuples[..] {
            [] | [_] if is_single => tuples.first().map(tuple).into(),
            _ => tuples.iter().map(tuple).collect(),
        })
    }
}

impl Game<'_> {
    /// The fields of a state, or of the move that led to it, and their text.
    fn fields(&self, reader: &Reader, frame: &Frame, of_move: bool) -> Result<(Map<String, Value>, String), Halt> {
        let mut fields = Map::new();
        let mut texts = Vec::new();
        let mut kinds = Vec::new();
        for (at, slot) in self.layout.slots.iter().enumerate().filter(|(_, slot)| slot.is_of_move == of_move) {
            if let (Part::Sig(sig), None) = (slot.part, &slot.bound) {
                let mut holds = true;
                for flag in self.layout.conditions(sig) {
                    holds &= reader.holds(&frame[flag])?;
                }
                fields.insert(slot.name.clone(), holds.into());
                if holds && !self.layout.families.contains(&sig) {
                    kinds.push(slot.name.clone());
                }
            } else if reader.holds(&self.applies(at, frame))? {
                let value = reader.json(&frame[at], slot.is_single())?;
                texts.push(format!("{} = {}", slot.name, value_text(&value)));
                fields.insert(slot.name.clone(), value);
            }
        }
        Ok((fields, kinds.into_iter().chain(texts).join(", ")))
    }

    pub fn state(&self, reader: &Reader, frame: &Frame, is_start: bool, is_own_turn: bool) -> Result<State, Halt> {
        let (position, text) = self.fields(reader, frame, false)?;
        let reached_by = Some(self.fields(reader, frame, true)?.1).filter(|text| !is_start && !text.is_empty());
        let to_move = if is_own_turn { Player::Strategy } else { Player::Opponent };
        Ok(State { grid: self.grid(&position), position, text, reached_by, to_move })
    }

    fn grid(&self, fields: &Fields) -> Option<Grid> {
        let model = self.layout.model;
        let mut parts = Vec::new();
        for slot in &self.layout.slots {
            let Some(value) = fields.get(&slot.name).filter(|_| !slot.is_of_move) else { continue };
            let column = |index: usize| {
                let labels = slot.ty.products().iter().map(|product| atom_names(model, product[index]));
                let labels = labels.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
                Column { is_named: !labels.is_empty(), labels: labels.into_iter().unique().collect() }
            };
            parts.push(grid::Part {
                name: slot.name.clone(),
                value: value.clone(),
                columns: (0..slot.ty.arity()).map(column).collect(),
                is_single: slot.is_single(),
                // Of two columns the second may well be the marks.
                has_free_pairs: slot.ty.arity() > 2,
            });
        }
        lay_out(&parts, parts.len())
    }

    /// The user's fields that do not change, but could have other values than here.
    fn setting(&self, instance: &Instance) -> Result<Option<String>, Halt> {
        let (reader, model) = (self.reader(instance), self.layout.model);
        let mut texts = Vec::new();
        for value in &self.stage.statics {
            let (name, span) = match value.kind {
                ExprKind::Field(field) => (&model[field].name, model[field].span),
                ExprKind::Sig(sig) if !model[sig].multiplicity.is_at_most_one() || model[sig].parent().is_none() => {
                    (&model[sig].name, model[sig].span)
                }
                _ => continue,
            };
            let differs = self.build.not(&self.build.equal(value, &reader.constant(&self.build, value)?));
            if !model.sources.in_library(span) && self.admits([differs])? {
                texts.push(format!("{name} = {}", value_text(&reader.json(value, false)?)));
            }
        }
        Ok((!texts.is_empty()).then(|| texts.join(", ")))
    }

    /// The line of the strategy that a play of so many moves makes false.
    pub fn broken_line(&self, instance: &Instance, moves: usize, end: End) -> Result<Option<Span>, Halt> {
        let reader = self.reader(instance);
        let shared = self.layout.model.callees(&self.rules);
        let play = Accusation { holds: &|formula| reader.holds(formula), shared: &shared };
        let unroller = self.unroller(self.frames(moves), end);
        self.premises().map(|premise| unroller.blame(premise, &play)).find_map(Result::transpose).transpose()
    }

    pub fn reading(&self, side: &Side) -> Result<Reading, Halt> {
        let sources = &self.layout.model.sources;
        let mut start = Vec::new();
        let mut strategy = Vec::new();
        for premise in &self.strategy {
            if self.is_about_start(premise)? { &mut start } else { &mut strategy }.push(premise.stated_at);
        }
        let rules = self.stated_rules.iter().map(|premise| premise.stated_at).collect_vec();
        start.retain(|span| !strategy.contains(span) && !rules.contains(span));
        let texts = |spans: Vec<Span>| spans.into_iter().dedup().map(|span| sources.excerpt(span)).collect();
        let turn = match side {
            Side::First(slot) => format!("`{}` is as at the start", self.layout.slots[*slot].name),
            Side::Second(slot) => format!("`{}` is not as at the start", self.layout.slots[*slot].name),
            Side::Named(slot, value) => {
                format!("`{} = {}`", self.layout.slots[*slot].name, self.stage.model.print(value))
            }
            Side::Given(turn) => format!("`{}`", turn.text),
        };
        Ok(Reading {
            rules: texts(rules),
            start: texts(start),
            strategy: texts(strategy),
            goal: sources.excerpt(self.goal.span),
            turn,
            moves: self.moves,
        })
    }
}

impl Search<'_> {
    pub fn play(&self, instance: &Instance, moves: usize) -> Result<Vec<State>, Halt> {
        let (game, reader) = (self.game, self.game.reader(instance));
        let state = |index: usize| {
            let is_own_turn = reader.holds(&game.is_own_turn(&self.side, game.frames(index))?)?;
            game.state(&reader, &game.stage.frames[index], index == 0, is_own_turn)
        };
        (0..=moves).map(state).collect()
    }

    pub fn refutation(&self, found: &Found) -> Result<Refutation, Halt> {
        let game = self.game;
        let Found { fault, ref instance, moves } = *found;
        let play = self.play(instance, moves)?;
        let note = |message: String, line: Option<Span>| {
            Diagnostic::note(Code::RuledOut, message).at(line.unwrap_or(game.query.goal.span))
        };
        let (explanation, blame) = match fault {
            Fault::Stuck => {
                let next = game.state(&game.reader(instance), &game.stage.frames[moves + 1], false, false)?;
                let message = format!("the move to {} is legal, but this rules it out", next.text);
                (STUCK, note(message, game.broken_line(instance, moves + 1, End::Open)?))
            }
            Fault::BindsOpponent => {
                let blame = note("this rules the reply out".to_owned(), game.broken_line(instance, moves, End::Open)?);
                (BINDS_OPPONENT, blame.hint("a strategy may restrict only the moves of its own side"))
            }
            Fault::Loses => match self.last_choice(instance, &play)? {
                Some((number, line)) => {
                    (LOSES, note(format!("the rules allowed another move {number}, but this rules it out"), line))
                }
                None => (
                    LOSES,
                    note(
                        "the strategy ruled out no move of this play, and this is false of it".to_owned(),
                        Some(game.goal.span),
                    ),
                ),
            },
        };
        let setting = game.setting(instance)?;
        Ok(Refutation { fault, setting, play, loop_to: None, explanation: explanation.to_owned(), blame })
    }

    /// The number of the strategy's last move at which it ruled another out, and the line that did so.
    fn last_choice(&self, instance: &Instance, play: &[State]) -> Result<Option<(usize, Option<Span>)>, Halt> {
        let game = self.game;
        for moves in (0..play.len() - 1).rev().filter(|&moves| play[moves].to_move == Player::Strategy) {
            let is_forbidden = game.build.not(&game.reached(moves + 1)?.permitted);
            let other = game.find([game.as_played(instance, moves)?, game.is_move(moves)?, is_forbidden], Pick::Any)?;
            if let Some(other) = other {
                return Ok(Some((moves + 1, game.broken_line(&other, moves + 1, End::Open)?)));
            }
        }
        Ok(None)
    }
}
