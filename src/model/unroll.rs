//! Takes a model with recursive predicates and functions, and gives one without, as Alloy's recursion depth does.
//!
//! A function may be entered `depth` more times while it is running. Each such entry calls a copy of its own, and the
//! entry after those calls a *cut-off*, which gives false, 0 or the empty relation. The result is an ordinary
//! model, so neither the encoder nor the evaluator knows of recursion.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Command, Decl, Expr, ExprKind, Func, FuncId, Model, Shape, SigId, Target, Type, VarId};
use crate::source::{Code, Diagnostic};

/// How many operators and names the copies may have together.
const MAX_UNROLLED_NODES: usize = 1_000_000;

/// How a model was unrolled.
#[derive(Clone, Debug, Default)]
pub struct Unrolling {
    pub depth: u32,
    /// The copies that stand for a call which is too deep.
    pub cut_offs: FxHashSet<FuncId>,
}

/// How often each recursive function has been entered on the way to a place.
type Stack = BTreeMap<FuncId, u32>;

/// The names, the commands and the [`FuncId`]s of the model keep their meaning.
pub fn unroll(written: &Model, depth: u32) -> Result<Model, Diagnostic> {
    let mut unroller = Unroller {
        written,
        model: written.clone(),
        unrolling: Unrolling { depth, ..Unrolling::default() },
        callees: FxHashMap::default(),
        copies: FxHashMap::default(),
        pending: Vec::new(),
        nodes: 0,
    };
    for func in written.func_ids() {
        let callees: FxHashSet<FuncId> = written.callees([&written[func].body]).into_iter().collect();
        if callees.contains(&func) {
            unroller.callees.insert(func, callees);
            unroller.pending.push(Instantiation { id: func, of: func, stack: Stack::from([(func, 1)]) });
        }
    }
    unroller.model.commands = written.commands.iter().map(|command| unroller.command(command)).collect();
    while let Some(next) = unroller.pending.pop() {
        unroller.fill(&next);
        if unroller.nodes > MAX_UNROLLED_NODES {
            let message =
                format!("unrolled to depth {depth}, the model passes the limit of {MAX_UNROLLED_NODES} expressions");
            return Err(Diagnostic::error(Code::Limit, message).at(written[next.of].span).hint("try a smaller depth"));
        }
    }
    Ok(Model { unrolling: unroller.unrolling, ..unroller.model })
}

/// A function that is yet to get its body.
struct Instantiation {
    id: FuncId,
    /// The function as written.
    of: FuncId,
    /// Within that body.
    stack: Stack,
}

struct Unroller<'a> {
    written: &'a Model,
    model: Model,
    unrolling: Unrolling,
    /// For each recursive function, all that it calls, directly or not.
    callees: FxHashMap<FuncId, FxHashSet<FuncId>>,
    copies: FxHashMap<(FuncId, Stack), FuncId>,
    pending: Vec<Instantiation>,
    nodes: usize,
}

/// What has been made so far for one copy. It has variables of its own, so that no binder comes to stand within itself.
#[derive(Default)]
struct Renaming {
    vars: FxHashMap<VarId, VarId>,
    exprs: FxHashMap<usize, Expr>,
}

impl Unroller<'_> {
    /// Alloy reads `run p` as the body of `p` and not as a call, so that entry does not count.
    fn command(&mut self, command: &Command) -> Command {
        let previous = command.previous.as_ref().map(|previous| Box::new(self.command(previous)));
        let formula = match command.target {
            Target::Func(func) if self.callees.contains_key(&func) => {
                redirected(&command.formula, func, self.copy(func, Stack::new()))
            }
            _ => command.formula.clone(),
        };
        Command { formula, previous, ..command.clone() }
    }

    /// What a call of `func` leads to from a place with this stack.
    fn callee(&mut self, func: FuncId, outer: &Stack) -> FuncId {
        let Some(callees) = self.callees.get(&func) else { return func };
        // What can never be called again need not be counted, so calls from outside a cycle share one function.
        let mut stack = outer.clone();
        stack.retain(|entered, _| callees.contains(entered));
        if stack.is_empty() {
            return func;
        }
        *stack.entry(func).or_default() += 1;
        self.copy(func, stack)
    }

    fn copy(&mut self, of: FuncId, stack: Stack) -> FuncId {
        *self.copies.entry((of, stack.clone())).or_insert_with(|| {
            let id = FuncId(self.model.funcs.len() as u32);
            self.model.funcs.push(Func { is_private: true, ..self.written[of].clone() });
            self.pending.push(Instantiation { id, of, stack });
            id
        })
    }

    fn fill(&mut self, &Instantiation { id, of, ref stack }: &Instantiation) {
        let written = &self.written[of];
        let renaming = &mut Renaming::default();
        let mut params = written.params.clone();
        for param in &mut params {
            param.bound = param.bound.map(&mut |expr| self.rewrite(expr, stack, renaming));
        }
        self.rename_declared(&mut params, renaming);
        let result = written.result.as_ref().map(|result| result.map(&mut |expr| self.rewrite(expr, stack, renaming)));
        let repeated_entries = stack.get(&of).map_or(0, |entries| entries - 1);
        let body = if repeated_entries > self.unrolling.depth {
            self.unrolling.cut_offs.insert(id);
            cut_off_value(written)
        } else {
            self.rewrite(&written.body, stack, renaming)
        };
        let func = &mut self.model.funcs[id.0 as usize];
        func.params = params;
        func.result = result;
        func.body = body;
    }

    fn rewrite(&mut self, expr: &Expr, stack: &Stack, renaming: &mut Renaming) -> Expr {
        if let Some(known) = renaming.exprs.get(&expr.identity()) {
            return known.clone();
        }
        self.nodes += 1;
        let mut kind = expr.kind.map(&mut |operand| self.rewrite(operand, stack, renaming));
        match &mut kind {
            ExprKind::Call(func, _) => *func = self.callee(*func, stack),
            ExprKind::Var(var) | ExprKind::Let { var, .. } => self.rename(var, renaming),
            ExprKind::Quantified { decls, .. }
            | ExprKind::Comprehension { decls, .. }
            | ExprKind::Sum { decls, .. } => {
                self.rename_declared(decls, renaming);
            }
            _ => {}
        }
        let rewritten = Expr::new(kind, expr.ty.clone(), expr.span);
        renaming.exprs.insert(expr.identity(), rewritten.clone());
        rewritten
    }

    fn rename_declared(&mut self, decls: &mut [Decl], renaming: &mut Renaming) {
        for var in decls.iter_mut().flat_map(|decl| &mut decl.vars) {
            self.rename(var, renaming);
        }
    }

    fn rename(&mut self, var: &mut VarId, renaming: &mut Renaming) {
        *var = *renaming.vars.entry(*var).or_insert_with(|| {
            self.model.vars.push(self.written[*var].clone());
            VarId(self.model.vars.len() as u32 - 1)
        });
    }
}

fn redirected(expr: &Expr, from: FuncId, to: FuncId) -> Expr {
    let kind = match &expr.kind {
        ExprKind::Call(func, arguments) if *func == from => ExprKind::Call(to, arguments.clone()),
        other => other.map(&mut |operand| redirected(operand, from, to)),
    };
    Expr::new(kind, expr.ty.clone(), expr.span)
}

/// As in Alloy: false for a predicate, 0 if the declared result names `Int` as a whole, and otherwise nothing.
fn cut_off_value(func: &Func) -> Expr {
    let span = func.body.span;
    let Some(result) = &func.result else { return Expr::formula(ExprKind::Or(Vec::new()), span) };
    match &result.shape {
        Shape::Plain(set) if set.ty.products().iter().any(|product| product[..] == [SigId::INT]) => {
            Expr::new(ExprKind::Literal(0), Type::Int, span).as_set()
        }
        _ => Expr::new(ExprKind::Empty, func.body.ty.clone(), span),
    }
}
