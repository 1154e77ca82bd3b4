//! Writes the game of a trace model as a game of positions, in Alloy that stands alone.
//!
//! A position is a state with two more fields. `mover` alternates, as the prover demands, and a player passes when the
//! model does not give them the turn. `status` records that the goal is settled, or that the opponent has made a
//! reply which the premise forbids; either ends the game.

use std::fmt::Write;

use itertools::Itertools;

use super::game::Game;
use super::layout::{Frame, Slot};
use super::local::Local;
use super::obstacle;
use super::search::Search;
use super::stage::{add_field, add_sig, add_var, has_nameless_atoms, optional};
use super::turn::Side;
use super::unroll::{is_false, is_true};
use crate::model::{
    BinaryOp, Bound, Command, Decl, Expr, FieldBody, Model, Multiplicity, Quantifier, SigId, SigKind, Type,
};
use crate::problem::Halt;
use crate::source::{FileId, Span};
use crate::syntax::{self, Dialect};

/// The names that the derived game needs for itself.
const RESERVED: [&str; 28] = [
    "p",
    "q",
    "Position",
    "Side",
    "Strategy",
    "Opponent",
    "Status",
    "Playing",
    "Won",
    "Lost",
    "ReplyForbidden",
    "Flag",
    "No",
    "Yes",
    "mover",
    "status",
    "valid",
    "move",
    "legal",
    "permitted",
    "judged",
    "ownTurn",
    "strategy",
    "start",
    "opening",
    "likeStart",
    "canFollow",
    "moverHasWon",
];

pub struct Derived {
    pub text: String,
    /// Predicates that may hold at each of the strategy's turns, the likeliest first.
    pub invariants: Vec<&'static str>,
    /// Whether endless play meets the goal.
    pub is_safety: bool,
    /// Whether a play that it loses is lost in the trace model too. A win always carries over.
    pub is_exact: bool,
}

/// The model that the text is printed from, and the states that it speaks of.
struct Writer<'g> {
    game: &'g Game<'g>,
    model: Model,
    /// The name of each slot.
    names: Vec<String>,
    /// Earlier states, then `p` and `q`. The move that leads to `q` is in variables.
    frames: Vec<Frame>,
    /// For each slot, a variable that can stand for it.
    vars: Vec<Decl>,
    /// The state that is made of those variables.
    of_vars: Frame,
}

pub fn derive(search: &Search, command: &Command) -> Result<Derived, Halt> {
    let game = search.game;
    let writer = Writer::new(game)?;
    let local = game.local_step(&fixed_side(game, &search.side)?, &writer.frames)?;
    // The final condition is known only within the scope, so it may end a play only where that is a loss.
    let is_end_safe = is_false(&local.wins_at_end);
    let over = match is_end_safe {
        true => game.moved(&search.final_condition, &game.stage.frames[1], writer.p()),
        false => game.build.truth(false),
    };
    let mut text = format!("// The game of the check `{}`.\n// temper: win-if moverHasWon\n\n", command.label);
    text += &writer.fixed_part();
    text += &writer.positions(&local);
    text += &writer.moves(&local, &over);
    text += &writer.claim(&local);
    let mut invariants = vec!["likeStart"];
    if writer.vars.iter().all(Decl::is_first_order) {
        text += &writer.can_follow(&local);
        invariants.push("canFollow");
    }
    Ok(Derived {
        text,
        invariants,
        is_safety: is_true(&local.wins_at_end) && is_true(&local.asked_at_end),
        is_exact: (is_end_safe || is_false(&search.final_condition)) && is_true(&local.asked_at_end),
    })
}

/// The side, told from one state alone.
fn fixed_side(game: &Game, side: &Side) -> Result<Side, Halt> {
    let &Side::First(slot) = side else { return Ok(side.clone()) };
    if let Some(value) = game.turn_values(slot)?.into_iter().next() {
        let differs = game.build.not(&game.build.equal(&game.stage.frames[0][slot], &value));
        if !game.admits([game.start()?, differs])? {
            return Ok(Side::Named(slot, value));
        }
    }
    Err(obstacle("either player may start; say with `--turn` which one the strategy is for", game.query.goal.span))
}

fn unused(name: &str, taken: &mut Vec<String>) -> String {
    let mut names = std::iter::once(name.to_owned()).chain((1..).map(|number| format!("{name}{number}")));
    let name = names.find(|name| !taken.contains(name)).unwrap_or_default();
    taken.push(name.clone());
    name
}

/// Leaves names only to what the text will hold, and no two alike. Gives those of the slots.
fn rename(game: &Game, model: &mut Model) -> Vec<String> {
    let (layout, original) = (&game.layout, game.layout.model);
    let mut taken = RESERVED.map(str::to_owned).to_vec();
    for (id, sig) in (0..).map(SigId).zip(&mut model.sigs).filter(|(id, _)| !id.is_builtin()) {
        if id.0 as usize >= original.sigs.len() || layout.family_of(id).is_some() || original[id].is_var {
            sig.name.clear();
        } else if !original.sources.in_library(sig.span) {
            sig.name = unused(&sig.name, &mut taken);
            sig.label = format!("this/{}", sig.name);
        }
    }
    let is_fixed = original.field_ids().map(|id| layout.role_of(id).is_none()).chain(std::iter::repeat(false));
    for (field, is_fixed) in model.fields.iter_mut().zip(is_fixed) {
        field.name = if is_fixed { unused(&field.name, &mut taken) } else { String::new() };
    }
    for (id, func) in original.func_ids().zip(&mut model.funcs) {
        if !layout.is_timeless_library(id) {
            func.name.clear();
        }
    }
    let name_of = |slot: &Slot| if slot.bound.is_some() { slot.name.clone() } else { format!("is{}", slot.name) };
    let names = layout.slots.iter().map(|slot| unused(&name_of(slot), &mut taken)).collect();
    for var in model.vars.iter_mut().filter(|var| taken.contains(&var.name)) {
        var.name.push('0');
    }
    names
}

impl<'g> Writer<'g> {
    fn new(game: &'g Game<'g>) -> Result<Writer<'g>, Halt> {
        let (layout, build, span) = (&game.layout, &game.build, game.query.goal.span);
        let original = layout.model;
        let is_open = |&&root: &&SigId| layout.family_of(root).is_none() && has_nameless_atoms(original, root);
        if let Some(&root) = original[SigId::UNIV].children.iter().find(is_open) {
            let why =
                format!("the scope decides how many atoms `{}` has; a proof needs an `enum`", original[root].name);
            return Err(obstacle(why, original[root].span));
        }
        let mut model = game.stage.model.clone();
        let names = rename(game, &mut model);
        let [position, flag, yes] =
            ["Position", "Flag", "Yes"].map(|name| add_sig(&mut model, name, Multiplicity::Set, span));
        let as_value =
            |slot: &Slot, value: Expr| if slot.bound.is_some() { value } else { build.equal(&value, &build.sig(yes)) };

        let mut fields = Vec::new();
        let mut vars = Vec::new();
        let mut of_vars = Frame::new();
        for (slot, name) in layout.slots.iter().zip(&names) {
            let bound =
                slot.bound.clone().unwrap_or(Bound { multiplicity: Multiplicity::One, ..optional(build, flag) });
            let ty = if slot.bound.is_some() { slot.ty.clone() } else { Type::of(flag) };
            let field = add_field(&mut model, position, if slot.is_of_move { "" } else { name }, bound.clone(), &ty);
            fields.push(build.field(&model, field));
            let var = add_var(&mut model, name, ty, span);
            of_vars.push(as_value(slot, build.var(&model, var)));
            let decl = Decl { vars: vec![var], disjoint: false, bound, span };
            if slot.is_of_move && !decl.is_first_order() {
                return Err(obstacle(
                    format!("a proof needs the field `{}` of a move to be declared `one`", slot.name),
                    span,
                ));
            }
            vars.push(decl);
        }

        let mut frames: Vec<Frame> = Vec::new();
        for name in std::iter::repeat_n("earlier", game.history_needed()?).chain(["p", "q"]) {
            let state = add_var(&mut model, name, Type::of(position), span);
            let value = |(slot, field)| as_value(slot, build.binary(BinaryOp::Join, &build.var(&model, state), field));
            frames.push(layout.slots.iter().zip(&fields).map(value).collect());
        }
        let q = frames.len() - 1;
        for slot in layout.slots.iter().positions(|slot| slot.is_of_move) {
            frames[q][slot] = of_vars[slot].clone();
        }
        Ok(Writer { game, model, names, frames, vars, of_vars })
    }

    fn p(&self) -> &Frame {
        &self.frames[self.frames.len() - 2]
    }

    fn q(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    /// One conjunct to a line.
    fn block(&self, formula: &Expr) -> String {
        let lines = formula.conjuncts().into_iter().map(|line| format!("  {}\n", self.model.print(line))).join("");
        format!("{{\n{lines}}}\n\n")
    }

    fn bracketed(&self, formula: &Expr) -> String {
        format!("({})", self.model.print(formula))
    }

    /// `name: bound` for the slots of the state, or for those of the move.
    fn declarations(&self, of_move: bool) -> Vec<String> {
        let slots = self.game.layout.slots.iter().positions(|slot| slot.is_of_move == of_move);
        slots.map(|slot| format!("{}: {}", self.names[slot], self.model.print_bound(&self.vars[slot].bound))).collect()
    }

    /// The library modules that the user's files open, but for the order of the states.
    fn opens(&self) -> Vec<String> {
        let original = self.game.layout.model;
        let is_needed = |name: &syntax::ast::Name| {
            let mut sigs = original.sig_ids().filter(|&id| original[id].name == original.sources.text(name.span));
            sigs.all(|id| self.game.layout.family_of(id).is_none())
        };
        let mut lines = Vec::new();
        for (id, file) in (0..).map(FileId).zip(original.sources.files()) {
            if !original.sources.in_library(Span { file: id, start: 0, end: 0 }) {
                for open in syntax::parse(id, file, Dialect::Auto).module.opens {
                    let text = original.sources.text(open.span);
                    if text.contains("util/") && open.args.iter().all(is_needed) {
                        lines.push(format!("{text}\n"));
                    }
                }
            }
        }
        lines.into_iter().unique().collect()
    }

    /// The signatures and facts that have nothing to do with time.
    fn fixed_part(&self) -> String {
        let (model, original) = (&self.model, self.game.layout.model);
        let is_written =
            |&id: &SigId| !id.is_builtin() && !model[id].name.is_empty() && !model.sources.in_library(model[id].span);
        let mut text = self.opens().concat();
        let mut facts = Vec::new();
        for id in original.sig_ids().filter(is_written) {
            if model[id].parent().is_none_or(|parent| !model[parent].is_enum) {
                text += &self.signature(id);
            }
            let each = [Decl::atom_of(model[id].this, model.sig_expr(id, model[id].span))];
            facts.extend(
                model
                    .laws_of_this(id)
                    .into_iter()
                    .map(|law| law.formula.quantified(Quantifier::All, &each, model[id].span)),
            );
        }
        facts.extend(
            model.facts.iter().filter(|fact| !model.sources.in_library(fact.span)).map(|fact| fact.body.clone()),
        );
        let facts =
            self.game.build.and(facts.iter().map(|fact| original.inlined(fact).unwrap_or_else(|| fact.clone())));
        if is_true(&facts) { text + "\n" } else { format!("{text}\nfact {}", self.block(&facts)) }
    }

    fn signature(&self, id: SigId) -> String {
        let (model, sig) = (&self.model, &self.model[id]);
        let names = |sigs: &[SigId], sign: &str| sigs.iter().map(|&sig| &model[sig].name).join(sign);
        if sig.is_enum {
            return format!("enum {} {{ {} }}\n", sig.name, names(&sig.children, ", "));
        }
        let size = match sig.multiplicity {
            Multiplicity::Set => "",
            Multiplicity::Lone => "lone ",
            Multiplicity::One => "one ",
            Multiplicity::Some => "some ",
        };
        let parents = match &sig.kind {
            SigKind::Univ | SigKind::Extends(SigId::UNIV) => String::new(),
            SigKind::Extends(parent) => format!(" extends {}", model[*parent].name),
            SigKind::Subset(parents) => format!(" in {}", names(parents, " + ")),
            SigKind::Union(parents) => format!(" = {}", names(parents, " + ")),
        };
        let fields = sig.fields.iter().map(|&id| &model[id]).filter(|field| !field.name.is_empty());
        let mut fields = fields.map(|field| match &field.body {
            FieldBody::Declared(bound) => {
                format!(
                    " {}: {}{} ",
                    field.name,
                    if field.disjoint_values { "disj " } else { "" },
                    model.print_bound(bound)
                )
            }
            FieldBody::Defined(value) => format!(" {} = {} ", field.name, model.print(value)),
        });
        let kind = if sig.is_abstract { "abstract " } else { "" };
        format!("{kind}{size}sig {}{parents} {{{}}}\n", sig.name, fields.join(","))
    }

    fn positions(&self, local: &Local) -> String {
        let mut text =
            "enum Side { Strategy, Opponent }\nenum Status { Playing, Won, Lost, ReplyForbidden }\n".to_owned();
        if self.game.layout.slots.iter().any(|slot| slot.bound.is_none()) {
            text += "enum Flag { No, Yes }\n";
        }
        let fields = self.declarations(false).into_iter().map(|field| format!("  {field},\n")).join("");
        let _ = write!(text, "\nsig Position {{\n{fields}  mover: Side,\n  status: Status\n}}\n\n");
        text + "pred valid[p: Position] " + &self.block(&local.valid)
    }

    /// `Won`, `Lost` or `Playing`, by two formulas.
    fn status(&self, wins: &Expr, loses: &Expr) -> String {
        let cases = [(wins, "Won"), (loses, "Lost")].into_iter().filter(|(formula, _)| !is_false(formula));
        cases.map(|(formula, status)| format!("{} implies {status} else ", self.bracketed(formula))).join("")
            + "Playing"
    }

    fn moves(&self, local: &Local, over: &Expr) -> String {
        let (game, build) = (self.game, &self.game.build);
        let of_move = self.declarations(true);
        let parameters = std::iter::once("p, q: Position").chain(of_move.iter().map(String::as_str)).join(", ");
        let slots = game.layout.slots.iter().positions(|slot| slot.is_of_move);
        let arguments = ["p", "q"].into_iter().chain(slots.map(|slot| self.names[slot].as_str())).join(", ");
        let some_move = if of_move.is_empty() { String::new() } else { format!("some {} | ", of_move.join(", ")) };
        let slots = game.layout.slots.iter().positions(|slot| !slot.is_of_move);
        let stays = slots.map(|slot| format!("q.{0} = p.{0}", self.names[slot])).join(" and ");
        let legal = build.and([build.not(over), local.legal.clone(), build.not(&game.unchanged(self.p(), self.q()))]);
        format!(
            "pred ownTurn[p: Position] {own_turn}\
             // The rules allow the step, and it changes something.\n\
             pred legal[{parameters}] {legal}\
             // The premise allows the step.\n\
             pred permitted[{parameters}] {permitted}\
             pred judged[{parameters}] {{\n  \
               q.status = ((not ownTurn[p] and not permitted[{arguments}]) implies ReplyForbidden\n    \
               else {status})\n}}\n\n\
             // A player whose turn it is not passes.\n\
             pred move[p, q: Position] {{\n  \
               p.status = Playing\n  \
               q.mover != p.mover\n  \
               (ownTurn[p] iff p.mover = Strategy)\n    \
               implies ({some_move}legal[{arguments}] and judged[{arguments}])\n    \
               else ({stays} and q.status = Playing)\n}}\n\n\
             pred strategy[p, q: Position] {{\n  \
               ownTurn[p] implies ({some_move}legal[{arguments}] and permitted[{arguments}] and judged[{arguments}])\n}}\n\n",
            own_turn = self.block(&local.is_own_turn),
            legal = self.block(&build.propagated(&legal)),
            permitted = self.block(&local.permitted),
            status = self.status(&local.wins, &local.loses),
        )
    }

    fn claim(&self, local: &Local) -> String {
        let build = &self.game.build;
        let at_end = build.and([local.wins_at_end.clone(), local.asked_at_end.clone()]);
        let or_at_end = if is_false(&at_end) {
            String::new()
        } else {
            format!(" or (p.status = Playing and {})", self.bracketed(&at_end))
        };
        format!(
            "pred moverHasWon[p: Position] {{\n  p.mover = Strategy iff (p.status = Won{or_at_end})\n}}\n\n\
             pred opening[p: Position] {opening}\
             pred start[p: Position] {{\n  opening[p]\n  p.mover = Strategy\n  p.status = ({status})\n}}\n\n\
             // What may hold at each of the strategy's turns.\n\
             pred likeStart[p: Position] {{\n  \
               p.mover = Strategy\n  \
               p.status = Won or (p.status = Playing and opening[p])\n}}\n",
            opening = self.block(&local.start),
            status = self.status(&local.goal_at_start.must, &build.not(&local.goal_at_start.may)),
        )
    }

    /// Says that the strategy has a move, with a variable for each field of the next state.
    fn can_follow(&self, local: &Local) -> String {
        let build = &self.game.build;
        let arrives = self.game.moved(&local.valid, self.p(), self.q());
        let step = build.and([local.is_own_turn.clone(), local.legal.clone(), local.permitted.clone(), arrives]);
        let has_move =
            self.game.moved(&step, self.q(), &self.of_vars).quantified(Quantifier::Some, &self.vars, step.span);
        format!(
            "\npred canFollow[p: Position] {{\n  likeStart[p] or (p.mover = Strategy and p.status = Playing and {})\n}}\n",
            self.bracketed(&has_move)
        )
    }
}
