//! Takes the syntax of an expression and gives its typed form, or reports why it has none.
//!
//! There are two passes, as in Alloy. The first goes up and keeps every reading of an overloaded
//! name ([`term`]). The second goes down with the part of the type that matters to the context
//! ([`narrow`]) and chooses ([`resolve`]). It starts wherever the context stops mattering: at each
//! comparison, count and quantifier.

mod apply;
mod bad_calls;
mod binders;
mod explain;
mod lookup;
mod macros;
mod narrow;
mod notes;
mod opens;
mod operators;
mod order;
mod resolve;
mod term;
mod unknown;
mod warnings;

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::apply::Meaning;
pub use self::binders::union_of;
pub use self::explain::describe;
use self::term::Term;
use super::algebra::{Algebra, Types};
use super::names::{ModuleId, Names};
use super::report::{Checked, Report, Reported};
use super::{Expr, ExprKind, Model, SigId, Type, Var, VarId};
use crate::source::{Diagnostic, Span};
use crate::syntax::{MAX_NESTING, ast};

/// How many operators and names a model may have, once its macros are expanded.
const MAX_NODES: usize = 1_000_000;
/// The one variable whose name is not written in a declaration.
const THIS: &str = "this";

/// The work done on one model so far.
#[derive(Default)]
pub struct Effort {
    nodes: Cell<usize>,
    steps: Cell<u64>,
}

impl Effort {
    pub fn algebra<'a>(&'a self, names: &'a Names) -> Algebra<'a> {
        Algebra { hierarchy: &names.hierarchy, steps: &self.steps }
    }
}

/// Where an expression stands, which decides what its names can mean.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Body,
    /// The bound of a parameter or of a result.
    Signature,
    FieldBound(SigId),
    DefinedField(SigId),
    SigFact(SigId),
}

/// The names in scope. A macro's body has its own.
struct Context {
    module: ModuleId,
    place: Place,
    /// The innermost of each name comes last.
    locals: FxHashMap<Arc<str>, Vec<Binding>>,
}

#[derive(Clone)]
struct Binding {
    /// The name in its declaration.
    span: Span,
    local: Local,
}

#[derive(Clone)]
enum Local {
    Var(VarId),
    Sig(SigId),
    /// Its declaration has an error.
    Broken,
    /// The argument of a macro, with the size and the depth that each use of it adds.
    Alias {
        meaning: Meaning,
        nodes: usize,
        height: u32,
    },
}

pub struct Checker<'a> {
    model: &'a mut Model,
    names: &'a Names,
    report: &'a mut Report,
    effort: &'a Effort,
    algebra: Algebra<'a>,
    context: Context,
    sees_functions: bool,
    /// The first variable of this paragraph.
    first_var: usize,
    used: FxHashSet<VarId>,
    /// The names that have been reported as unknown.
    unknown: FxHashSet<String>,
    depth: u32,
    deepest: u32,
    /// The uses of macros that are being expanded, outermost first.
    expansions: Vec<Span>,
    /// Those of the readings chosen so far.
    penalties: u32,
}

impl<'a> Checker<'a> {
    pub fn new(
        model: &'a mut Model,
        names: &'a Names,
        report: &'a mut Report,
        effort: &'a Effort,
        module: ModuleId,
        place: Place,
    ) -> Checker<'a> {
        let mut checker = Checker {
            first_var: model.vars.len(),
            model,
            names,
            report,
            effort,
            algebra: effort.algebra(names),
            context: Context { module, place, locals: FxHashMap::default() },
            sees_functions: !matches!(place, Place::Signature | Place::FieldBound(_)),
            used: FxHashSet::default(),
            unknown: FxHashSet::default(),
            depth: 0,
            deepest: 0,
            expansions: Vec::new(),
            penalties: 0,
        };
        if let Some(sig) = checker.owner() {
            checker.bind_this(sig);
        }
        checker
    }

    /// The signature whose field or fact this is.
    fn owner(&self) -> Option<SigId> {
        match self.context.place {
            Place::FieldBound(sig) | Place::DefinedField(sig) | Place::SigFact(sig) => Some(sig),
            Place::Body | Place::Signature => None,
        }
    }

    /// Brings a variable into scope under its own name.
    pub fn bind(&mut self, var: VarId) {
        self.push_local(self.model[var].name.as_str().into(), self.model[var].span, Local::Var(var));
    }

    pub fn new_var(&mut self, name: &str, span: Span, ty: Type) -> VarId {
        self.model.vars.push(Var { name: name.to_owned(), span, ty });
        VarId(self.model.vars.len() as u32 - 1)
    }

    fn push_local(&mut self, name: Arc<str>, span: Span, local: Local) {
        self.context.locals.entry(name).or_default().push(Binding { span, local });
    }

    /// Brings a name into scope where the text declares it.
    fn declare_local(&mut self, name: &ast::Name, local: Local) {
        if &*name.text != THIS {
            self.report.note_use(name.span, name.span);
        }
        self.push_local(name.text.clone(), name.span, local);
    }

    fn pop_local(&mut self, name: &str) {
        self.context.locals.get_mut(name).and_then(Vec::pop);
    }

    pub fn formula(&mut self, expr: &ast::Expr) -> Checked<Expr> {
        let term = self.operand(expr)?;
        self.finish_formula(&term)
    }

    /// A relation that its context does not narrow. `user` names what needs it, as in "`#`".
    pub fn relation(&mut self, expr: &ast::Expr, user: &str) -> Checked<Expr> {
        let term = self.relation_operand(expr, user)?;
        self.finish_relation(&term, &term.ty.relations())
    }

    /// An expression of any sort.
    pub fn value(&mut self, expr: &ast::Expr) -> Checked<Expr> {
        let term = self.operand(expr)?;
        self.resolve(&term, &term.ty)
    }

    /// A term that states no multiplicity.
    fn operand(&mut self, expr: &ast::Expr) -> Checked<Term> {
        let term = self.term(expr)?;
        self.without_multiplicity(term)
    }

    fn without_multiplicity(&mut self, term: Term) -> Checked<Term> {
        if term.has_multiplicity() { Err(self.misplaced_multiplicity(&term)) } else { Ok(term) }
    }

    fn relation_operand(&mut self, expr: &ast::Expr, user: &str) -> Checked<Term> {
        let term = self.operand(expr)?;
        self.require_relation(term, user)
    }

    fn require_relation(&mut self, term: Term, user: &str) -> Checked<Term> {
        if term.ty.is_relation() { Ok(term) } else { Err(self.not_a_relation(term.span, user)) }
    }

    fn term(&mut self, expr: &ast::Expr) -> Checked<Term> {
        let meaning = self.meaning(expr)?;
        self.collapse(meaning)
    }

    fn meaning(&mut self, expr: &ast::Expr) -> Checked<Meaning> {
        self.account(1, 1, expr.span)?;
        self.depth += 1;
        let meaning = self.dispatch(expr);
        self.depth -= 1;
        meaning
    }

    /// Counts nodes that reach `height` levels below the current one against the limits.
    fn account(&mut self, nodes: usize, height: u32, span: Span) -> Checked<()> {
        self.effort.nodes.set(self.effort.nodes.get() + nodes);
        self.deepest = self.deepest.max(self.depth + height);
        let blamed = self.expansions.first().copied().unwrap_or(span);
        let hint = "use functions and predicates, which unlike macros are not copied at each use";
        if self.effort.nodes.get() > MAX_NODES {
            let message = format!("with its macros expanded, the model passes the limit of {MAX_NODES} expressions");
            return Err(self.report.limit(message, blamed, hint));
        }
        if self.depth + height > MAX_NESTING {
            let message =
                format!("with its macros and variables, this passes the limit of {MAX_NESTING} levels of nesting");
            return Err(self.report.limit(message, blamed, hint));
        }
        self.work(0, span)
    }

    /// Counts work on types, and fails once checking must stop.
    fn work(&mut self, steps: usize, span: Span) -> Checked<()> {
        if !self.algebra.spend(steps) {
            let message = "the types and overloads of the model pass the limit on the type checker's work".to_owned();
            let hint = "give overloaded names distinct ones, and the signatures of a long union a common parent";
            self.report.limit(message, self.expansions.first().copied().unwrap_or(span), hint);
        }
        if self.report.is_halted() { Err(Reported) } else { Ok(()) }
    }

    /// Reports an error. One inside a macro also names the use, and is moved there from the library.
    fn error(&mut self, mut error: Diagnostic) -> Reported {
        // Past the limit on work, types are incomplete and the error may be false.
        self.work(0, error.span.unwrap_or_default()).ok();
        if let (Some(&call), Some(span)) = (self.expansions.first(), error.span) {
            if self.model.sources.in_library(span) {
                error.span = Some(call);
                error.labels.clear();
                error.repair = None;
            } else if !call.contains(span) {
                error = error.label(call, "in the macro that is used here");
            }
        }
        self.report.error(error)
    }

    fn sig_expr(&self, sig: SigId, span: Span) -> Expr {
        Expr::new(ExprKind::Sig(sig), self.names.sig_types[sig.0 as usize].clone().into_relation(), span)
    }

    fn types_of(&self, var: VarId) -> Types {
        Types::of(&self.model[var].ty)
    }
}

/// Checks two things, so that the errors of both are reported.
fn both<A, B>(a: Checked<A>, b: Checked<B>) -> Checked<(A, B)> {
    Ok((a?, b?))
}

/// Checks every item, so that the errors of all are reported.
fn every<T, U>(items: impl IntoIterator<Item = T>, check: impl FnMut(T) -> Checked<U>) -> Checked<Vec<U>> {
    items.into_iter().map(check).collect::<Vec<_>>().into_iter().collect()
}
