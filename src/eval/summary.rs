//! What an expression's value can depend on, read from its text alone and worked out once.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::model::{Expr, ExprKind, FuncId, Model, SigId, TemporalBinaryOp, TemporalOp, UnaryOp, VarId};

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub free: SmallVec<[VarId; 4]>,
    pub timing: Timing,
    /// Whether it reads any state but the present one.
    pub travels: bool,
}

/// How a value changes along the unrolled trace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub varies: bool,
    /// How deeply past operators nest. After that many laps of the loop, every lap gives the same values.
    pub past: usize,
}

impl Timing {
    /// Of an expression that holds both side by side.
    pub fn beside(self, other: Timing) -> Timing {
        Timing { varies: self.varies || other.varies, past: self.past.max(other.past) }
    }

    /// Of an expression into which the other is substituted.
    pub fn around(self, inner: Timing) -> Timing {
        Timing { varies: self.varies || inner.varies, past: self.past.saturating_add(inner.past) }
    }
}

#[derive(Default)]
pub struct Summaries {
    /// Holding the expression keeps its identity from being used again.
    known: FxHashMap<usize, (Expr, Rc<Summary>)>,
    /// The functions whose bodies are being summarised.
    open: rustc_hash::FxHashSet<FuncId>,
}

impl Summaries {
    pub fn of(&mut self, model: &Model, expr: &Expr) -> Rc<Summary> {
        if let Some((_, summary)) = self.known.get(&expr.identity()) {
            return summary.clone();
        }
        let summary = Rc::new(self.compute(model, expr));
        self.known.insert(expr.identity(), (expr.clone(), summary.clone()));
        summary
    }

    fn compute(&mut self, model: &Model, expr: &Expr) -> Summary {
        let mut whole = Summary::default();
        for child in expr.children() {
            let part = self.of(model, child);
            whole.free.extend_from_slice(&part.free);
            whole.timing = whole.timing.beside(part.timing);
            whole.travels |= part.travels;
        }
        let univ_varies = || model[SigId::UNIV].children.iter().any(|&sig| model[sig].is_var);
        match &expr.kind {
            ExprKind::Var(var) => whole.free.push(*var),
            ExprKind::Sig(SigId::UNIV) | ExprKind::Iden | ExprKind::Unary(UnaryOp::ReflexiveClosure, _) => {
                whole.timing.varies |= univ_varies();
            }
            ExprKind::Sig(sig) => whole.timing.varies = model[*sig].is_var,
            ExprKind::Field(field) => whole.timing.varies = model[*field].is_var,
            ExprKind::Let { var, value, body } => {
                let value = self.of(model, value);
                let body = self.of(model, body);
                whole.free = body.free.iter().filter(|free| *free != var).chain(&value.free).copied().collect();
                whole.timing = body.timing.around(value.timing);
            }
            ExprKind::Call(func, _) => {
                let body = self.of_body(model, *func);
                whole.timing = body.timing.around(whole.timing);
                whole.travels |= body.travels;
            }
            ExprKind::Quantified { decls, .. }
            | ExprKind::Comprehension { decls, .. }
            | ExprKind::Sum { decls, .. } => {
                whole.free.retain(|var| !decls.iter().any(|decl| decl.vars.contains(var)));
            }
            ExprKind::Temporal(TemporalOp::Historically | TemporalOp::Once | TemporalOp::Before, _)
            | ExprKind::TemporalBinary(TemporalBinaryOp::Since | TemporalBinaryOp::Triggered, ..) => {
                whole.timing = whole.timing.around(Timing { varies: true, past: 1 });
                whole.travels = true;
            }
            ExprKind::Temporal(..) | ExprKind::TemporalBinary(..) | ExprKind::Unary(UnaryOp::Prime, _) => {
                whole.travels = true;
            }
            _ => {}
        }
        whole.free.sort_unstable();
        whole.free.dedup();
        whole
    }

    /// A recursive call has no value, so nothing is assumed of it.
    pub fn of_body(&mut self, model: &Model, func: FuncId) -> Rc<Summary> {
        if !self.open.insert(func) {
            return Rc::new(Summary { timing: Timing { varies: true, past: 0 }, travels: true, ..Summary::default() });
        }
        let summary = self.of(model, &model[func].body);
        self.open.remove(&func);
        summary
    }
}
