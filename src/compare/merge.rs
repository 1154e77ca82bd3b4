//! Brings a second model into a first, so that the formulas of both can be read in the instances of the first.
//!
//! The second's files, variables and functions are added. Its facts are not, and its signatures and fields
//! become their counterparts. One that has no counterpart is empty.

use super::counterparts::Counterparts;
use crate::model::{Decl, Expr, ExprKind, Func, FuncId, Model, ScopeSpec, SigScope, Var, VarId};
use crate::source::{FileId, Span};

pub struct Merged {
    /// It has the instances of the first model, whose files, variables and functions keep their numbers.
    pub model: Model,
    /// From the second model to the first.
    pub counterparts: Counterparts,
    /// How many of each the first model has.
    files: u32,
    vars: u32,
    funcs: u32,
}

impl Merged {
    pub fn new(first: &Model, second: &Model, counterparts: Counterparts) -> Merged {
        let mut merged = Merged {
            model: first.clone(),
            counterparts,
            files: first.sources.files().count() as u32,
            vars: first.vars.len() as u32,
            funcs: first.funcs.len() as u32,
        };
        merged.model.sources.append(&second.sources);
        for var in &second.vars {
            let var = Var { name: var.name.clone(), span: merged.span(var.span), ty: merged.counterparts.ty(&var.ty) };
            merged.model.vars.push(var);
        }
        for func in &second.funcs {
            let func = Func {
                span: merged.span(func.span),
                params: merged.decls(&func.params),
                result: func.result.as_ref().map(|bound| bound.map(&mut |part| merged.expr(part))),
                body: merged.expr(&func.body),
                ..func.clone()
            };
            merged.model.funcs.push(func);
        }
        merged
    }

    /// The place in the second model itself, if the span lies there.
    pub fn in_second(&self, span: Span) -> Option<Span> {
        let file = span.file.0.checked_sub(self.files)?;
        Some(Span { file: FileId(file), ..span })
    }

    // The rest takes something of the second model, and gives what it is in the merged one.

    pub fn span(&self, span: Span) -> Span {
        Span { file: FileId(span.file.0 + self.files), ..span }
    }

    pub fn func(&self, func: FuncId) -> FuncId {
        FuncId(func.0 + self.funcs)
    }

    fn var(&self, var: VarId) -> VarId {
        VarId(var.0 + self.vars)
    }

    pub fn scopes(&self, spec: &ScopeSpec) -> ScopeSpec {
        let scope = |scope: &SigScope| Some(SigScope { sig: self.counterparts.sig(scope.sig)?, ..scope.clone() });
        ScopeSpec { sigs: spec.sigs.iter().filter_map(scope).collect(), ..spec.clone() }
    }

    pub fn expr(&self, expr: &Expr) -> Expr {
        use ExprKind::*;
        let mut kind = expr.kind.map(&mut |operand| self.expr(operand));
        match &mut kind {
            Sig(sig) => kind = self.counterparts.sig(*sig).map_or(Empty, Sig),
            Field(field) => kind = self.counterparts.field(*field).map_or(Empty, Field),
            Var(var) | Let { var, .. } => *var = self.var(*var),
            Call(func, _) => *func = self.func(*func),
            Quantified { decls, .. } | Comprehension { decls, .. } | Sum { decls, .. } => {
                for decl in decls {
                    self.renumber(decl);
                }
            }
            _ => {}
        }
        Expr::new(kind, self.counterparts.ty(&expr.ty), self.span(expr.span))
    }

    fn decls(&self, decls: &[Decl]) -> Vec<Decl> {
        let mut decls = decls.to_vec();
        for decl in &mut decls {
            decl.bound = decl.bound.map(&mut |part| self.expr(part));
            self.renumber(decl);
        }
        decls
    }

    /// Leaves the bound alone.
    fn renumber(&self, decl: &mut Decl) {
        decl.span = self.span(decl.span);
        for var in &mut decl.vars {
            *var = self.var(*var);
        }
    }
}
