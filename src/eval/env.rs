//! Bindings of variables, and the values remembered under them.
//!
//! An environment is a chain of immutable frames. The value of an expression is settled by the
//! innermost frame that binds one of its free variables, so that frame remembers it: it is computed
//! once however many inner quantifiers run around it, and forgotten with the frame.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Rel;
use super::evaluator::{Flagged, Moment, Outcome};
use super::summary::Timing;
use crate::model::{Expr, FuncId, VarId};

/// Results by the identity of the expression and the moment at which it was read.
pub(super) type Memo = RefCell<FxHashMap<(usize, Moment), Outcome>>;

/// What the variables in scope stand for. The default binds nothing. Clones are cheap.
#[derive(Clone, Default)]
pub struct Env {
    top: Option<Rc<Frame>>,
    calls: Option<Rc<Caller>>,
}

pub(super) struct Frame {
    var: VarId,
    pub meaning: Meaning,
    /// Of all that is substituted in this frame and the outer ones.
    timing: Timing,
    pub memo: Memo,
    outer: Option<Rc<Frame>>,
}

pub(super) enum Meaning {
    Rigid(Rigid),
    /// A `let` name or an argument, which is read again wherever it is used.
    Substituted(Expr, Env),
    /// A value for each position of the unrolled trace, to the end of this many further laps of the loop.
    Changing {
        values: Vec<Rel>,
        laps: usize,
    },
}

/// The same value in every state.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Rigid {
    pub value: Flagged<Rel>,
    /// Whether it is, or was computed from, a universal variable over plain `Int`.
    pub universal: bool,
}

struct Caller {
    func: FuncId,
    outer: Option<Rc<Caller>>,
}

impl Env {
    /// These bindings and one more, which has the same value in every state.
    pub fn bind(&self, var: VarId, value: Rel) -> Env {
        self.with_rigid(var, Rigid { value: Flagged::clean(value), universal: false })
    }

    /// `values` covers the trace and `laps` more laps of its loop, of which the last repeats.
    pub(super) fn with_changing(&self, var: VarId, values: Vec<Rel>, laps: usize) -> Env {
        self.push(var, Meaning::Changing { values, laps }, Timing { varies: true, past: laps })
    }

    pub(super) fn with_rigid(&self, var: VarId, rigid: Rigid) -> Env {
        self.push(var, Meaning::Rigid(rigid), Timing::default())
    }

    /// `timing` is that of `value` under `home`.
    pub(super) fn with_substituted(&self, var: VarId, value: &Expr, home: &Env, timing: Timing) -> Env {
        self.push(var, Meaning::Substituted(value.clone(), home.clone()), timing)
    }

    fn push(&self, var: VarId, meaning: Meaning, timing: Timing) -> Env {
        let timing = self.timing().beside(timing);
        let frame = Frame { var, meaning, timing, memo: Memo::default(), outer: self.top.clone() };
        Env { top: Some(Rc::new(frame)), calls: self.calls.clone() }
    }

    /// The empty environment for the body of a function; `None` if this one is already inside that body.
    pub(super) fn enter(&self, func: FuncId) -> Option<Env> {
        let mut callers = std::iter::successors(self.calls.as_deref(), |caller| caller.outer.as_deref());
        let calls = Some(Rc::new(Caller { func, outer: self.calls.clone() }));
        callers.all(|caller| caller.func != func).then_some(Env { top: None, calls })
    }

    pub(super) fn timing(&self) -> Timing {
        self.top.as_ref().map(|frame| frame.timing).unwrap_or_default()
    }

    /// The innermost frame that binds one of `vars`.
    pub(super) fn binder(&self, vars: &[VarId]) -> Option<&Frame> {
        if vars.is_empty() { None } else { self.frames().find(|frame| vars.contains(&frame.var)) }
    }

    /// The value of a quantified variable.
    pub(super) fn rigid(&self, var: VarId) -> Option<&Rel> {
        match &self.binder(&[var])?.meaning {
            Meaning::Rigid(rigid) => Some(&rigid.value.value),
            Meaning::Substituted(..) | Meaning::Changing { .. } => None,
        }
    }

    pub(super) fn memos(&self) -> impl Iterator<Item = &Memo> {
        self.frames().map(|frame| &frame.memo)
    }

    fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.top.as_deref(), |frame| frame.outer.as_deref())
    }

    pub(super) fn is_top(&self, frame: &Frame) -> bool {
        self.top.as_deref().is_some_and(|top| std::ptr::eq(top, frame))
    }
}
