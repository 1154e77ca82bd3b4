//! Expands macros. Arguments are resolved where they are written, and the body in its own module.

use std::sync::Arc;

use super::apply::Meaning;
use super::term::Term;
use super::{Checker, Context, Local, Place};
use crate::model::names::ModuleId;
use crate::model::report::Checked;
use crate::source::{Code, Diagnostic, Span};
use crate::syntax::ast;

const MAX_MACRO_DEPTH: usize = 20;

/// A macro that is waiting for arguments.
#[derive(Clone)]
pub struct MacroCall {
    pub definition: Arc<ast::Macro>,
    module: ModuleId,
    pub(super) args: Vec<Local>,
    pub span: Span,
}

impl MacroCall {
    pub fn new(definition: &Arc<ast::Macro>, module: ModuleId, span: Span) -> MacroCall {
        MacroCall { definition: definition.clone(), module, args: Vec::new(), span }
    }
}

/// An argument whose callee is not known yet, with what it costs to copy.
pub struct Argument {
    pub meaning: Meaning,
    nodes: usize,
    height: u32,
}

impl Checker<'_> {
    pub(super) fn argument(&mut self, expr: &ast::Expr) -> Checked<Argument> {
        let (nodes, deepest) = (self.effort.nodes.get(), std::mem::replace(&mut self.deepest, self.depth));
        let meaning = self.meaning(expr);
        let height = self.deepest - self.depth;
        self.deepest = self.deepest.max(deepest);
        Ok(Argument { meaning: meaning?, nodes: self.effort.nodes.get() - nodes, height })
    }

    pub(super) fn apply_macro(&mut self, mut call: MacroCall, argument: Argument, span: Span) -> Checked<Meaning> {
        let Argument { mut meaning, nodes, height } = argument;
        // The name of a predicate or of a macro stays as it is, to be called in the body.
        if meaning.has_value() {
            let term = self.collapse(meaning)?;
            self.warn_of_lost_multiplicity(&term);
            meaning = Meaning::Term(Term::done(self.resolve(&term, &term.ty)?));
        }
        call.args.push(Local::Alias { meaning, nodes, height });
        call.span = span;
        self.expand_if_complete(call)
    }

    pub(super) fn expand_if_complete(&mut self, call: MacroCall) -> Checked<Meaning> {
        if call.args.len() < call.definition.params.len() {
            return Ok(Meaning::Macro(call));
        }
        let MacroCall { definition, module, args, span } = call;
        if self.expansions.len() >= MAX_MACRO_DEPTH {
            let message = format!("macros are nested past the limit of {MAX_MACRO_DEPTH} here");
            let error = Diagnostic::error(Code::Limit, message).at(span).hint("a macro cannot use itself");
            return Err(self.error(error));
        }
        let inner = Context { module, place: Place::Body, locals: Default::default() };
        let outer = std::mem::replace(&mut self.context, inner);
        for (param, arg) in definition.params.iter().zip(args) {
            self.declare_local(param, arg);
        }
        self.expansions.push(span);
        let expansion = self.meaning(&definition.body).and_then(|meaning| match meaning {
            Meaning::Macro(call) => Ok(Meaning::Macro(MacroCall { span, ..call })),
            meaning => self.collapse(meaning).map(|term| Meaning::Term(self.group(term, span))),
        });
        self.expansions.pop();
        self.context = outer;
        expansion
    }
}
