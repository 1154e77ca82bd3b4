//! Finds the parts of a game in a model, and says what shape is wanted of one that does not fit.

use itertools::Itertools;
use serde::Serialize;

use crate::model::{Func, FuncId, Model, Multiplicity, SigId, Type};
use crate::source::{Code, Diagnostic, closest};

const SKELETON: &str = "a game has this shape:
    sig Position { n: Int }
    pred valid[p: Position] { p.n >= 0 }
    pred move[p, q: Position] { q.n < p.n }";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A predicate on one position.
    Property,
    /// A predicate on the positions before and after a move.
    Step,
    /// An integer function of one position.
    Measure,
}

/// The names that fit each part of a claim.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Roles {
    pub strategies: Vec<String>,
    /// For `from`, `losing`, `winning` and `invariant`.
    pub properties: Vec<String>,
    pub measures: Vec<String>,
    pub misfits: Vec<Misfit>,
}

/// A predicate or function on positions that may have been meant as a strategy, but has another shape.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Misfit {
    pub name: String,
    /// Why it is no strategy, as a clause.
    pub reason: String,
}

/// An error if the model is no game.
pub fn roles(model: &Model) -> Result<Roles, Diagnostic> {
    let position = position(model)?;
    find(model, position, "valid", Role::Property)?;
    find(model, position, "move", Role::Step)?;
    let names = |role| {
        let others = fitting(model, position, role).map(|id| model[id].name.clone());
        others.filter(|name| name != "valid" && name != "move").unique().collect()
    };
    let unused = own_funcs(model).filter(|func| find_any(model, position, &func.name).is_none());
    let misfits = unused.filter_map(|func| misfit(model, position, func)).unique_by(|it| it.name.clone());
    Ok(Roles {
        strategies: names(Role::Step),
        properties: names(Role::Property),
        measures: names(Role::Measure),
        misfits: misfits.collect(),
    })
}

fn own_funcs(model: &Model) -> impl Iterator<Item = &Func> {
    model.funcs.iter().filter(|func| !model.sources.in_library(func.span))
}

/// `None` for what has nothing of a strategy, such as a function from a position to its free cells.
fn misfit(model: &Model, position: SigId, func: &Func) -> Option<Misfit> {
    let is_position = |ty: &Type| *ty == Type::of(position);
    let parameters = func.param_vars().map(|var| &model[var]).collect_vec();
    let positions = parameters.iter().filter(|parameter| is_position(&parameter.ty)).count();
    let is_predicate = func.body.ty == Type::Formula;
    if positions == 0 || !(is_predicate || positions > 1 || is_position(&func.body.ty)) {
        return None;
    }
    let reason = match parameters.iter().find(|parameter| !is_position(&parameter.ty)) {
        _ if !is_predicate => "it is a function, not a predicate".to_owned(),
        _ if parameters.len() > 2 => format!("it has {} parameters, not 2", parameters.len()),
        Some(other) => format!("`{}` is not a `Position`", other.name),
        None => "a parameter is not declared as exactly one `Position`".to_owned(),
    };
    Some(Misfit { name: func.name.clone(), reason })
}

/// Whether the model seems to be meant as a game, though it may be none: it has two of `Position`, `valid` and `move`,
/// and they fit each other.
pub fn resembles_game(model: &Model) -> bool {
    let subject_of = |name: &str| {
        let func = own_funcs(model).find(|func| func.name == name && func.body.ty == Type::Formula)?;
        func.param_vars().next().map(|var| &model[var].ty)
    };
    let position = model.sig_ids().find(|&id| model[id].name == "Position").map(Type::of);
    let subjects = [position.as_ref(), subject_of("valid"), subject_of("move")];
    roles(model).is_ok() || subjects.into_iter().flatten().array_combinations().any(|[one, other]| one == other)
}

pub fn position(model: &Model) -> Result<SigId, Diagnostic> {
    let named = model.sig_ids().filter(|&id| model[id].name == "Position").min_by_key(|&id| model[id].span.file);
    let id =
        named.ok_or_else(|| Diagnostic::error(Code::NotAGame, "there is no signature `Position`").hint(SKELETON))?;
    let sig = &model[id];
    if let Some(fact) = &sig.fact {
        let hint = "the positions are all the values of the fields that are `valid`, so say it there";
        return Err(Diagnostic::error(Code::OverPosition, "a fact cannot speak of `Position`")
            .at(fact.span)
            .hint(hint));
    }
    let fault = match sig.multiplicity {
        _ if !sig.is_top_level() => "have a parent",
        _ if !sig.children.is_empty() => "be extended",
        _ if sig.is_var => "be `var`",
        Multiplicity::One | Multiplicity::Lone => "be limited to one atom",
        Multiplicity::Set | Multiplicity::Some => return Ok(id),
    };
    Err(Diagnostic::error(Code::NotAGame, format!("`Position` cannot {fault}")).at(sig.span).hint(SKELETON))
}

/// In written order.
pub fn fitting(model: &Model, position: SigId, role: Role) -> impl Iterator<Item = FuncId> {
    model.func_ids().filter(move |&id| {
        let func = &model[id];
        let takes_positions = func.params.iter().all(|decl| decl.is_first_order())
            && func.param_vars().all(|var| model[var].ty == Type::of(position))
            && func.param_vars().count() == if role == Role::Step { 2 } else { 1 };
        let gives = match role {
            Role::Property | Role::Step => func.body.ty == Type::Formula,
            Role::Measure => is_integer(&func.body.ty),
        };
        takes_positions && gives && !model.sources.in_library(func.span)
    })
}

/// The model's own functions from integers to an integer.
pub fn on_integers(model: &Model) -> impl Iterator<Item = FuncId> {
    model.func_ids().filter(|&id| {
        let func = &model[id];
        let takes_integers = func.param_vars().all(|var| is_integer(&model[var].ty));
        takes_integers && is_integer(&func.body.ty) && !model.sources.in_library(func.span)
    })
}

fn is_integer(ty: &Type) -> bool {
    *ty == Type::Int || *ty == Type::of(SigId::INT)
}

/// The predicate or function of this name that fits some role.
pub fn find_any(model: &Model, position: SigId, name: &str) -> Option<FuncId> {
    [Role::Property, Role::Step, Role::Measure].into_iter().find_map(|role| find(model, position, name, role).ok())
}

/// The main file's declaration hides those of the modules that it opens.
pub fn find(model: &Model, position: SigId, name: &str, role: Role) -> Result<FuncId, Diagnostic> {
    let fits = fitting(model, position, role).collect_vec();
    if let Some(&id) = fits.iter().filter(|&&id| model[id].name == name).min_by_key(|&&id| model[id].span.file) {
        return Ok(id);
    }
    let (kind, shape) = match role {
        Role::Property => ("predicate", format!("pred {name}[p: Position] {{ … }}")),
        Role::Step => ("predicate", format!("pred {name}[p, q: Position] {{ … }}")),
        Role::Measure => ("function", format!("fun {name}[p: Position]: Int {{ … }}")),
    };
    let wanted = format!("the shape wanted is `{shape}`");
    if let Some(func) = model.funcs.iter().find(|func| func.name == name && !model.sources.in_library(func.span)) {
        return Err(Diagnostic::error(Code::WrongShape, format!("`{name}` has the wrong shape"))
            .at(func.span)
            .hint(wanted));
    }
    let message = format!("there is no {kind} `{name}`");
    if matches!(name, "valid" | "move") {
        return Err(Diagnostic::error(Code::NotAGame, message).hint(wanted).hint(SKELETON));
    }
    let error = Diagnostic::error(Code::UnknownName, message).hint(wanted);
    let names = fits.iter().map(|&id| model[id].name.as_str()).filter(|name| !matches!(*name, "valid" | "move"));
    Err(match closest(name, names.clone()) {
        Some(near) => error.hint(format!("did you mean `{near}`?")),
        None if names.clone().next().is_none() => error,
        None => error.hint(format!("these have that shape: {}", names.into_iter().join(", "))),
    })
}
