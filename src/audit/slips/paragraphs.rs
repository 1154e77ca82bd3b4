//! The formulas that the user wrote, paragraph by paragraph, and whether a change to one changes what it means.

use super::probe::{Answer, Probe};
use super::scopes::widened;
use crate::model::machine::LawKind;
use crate::model::{
    CommandKind, Context, Decl, Expr, ExprKind, Frame, Model, Paragraph, Quantifier, ScopeSpec, Target, TemporalOp,
    Type, UnaryOp,
};

/// Traces of this length are enough to tell two readings apart.
const STEPS: u32 = 4;

/// The body of a fact, a function, an assertion or a command.
pub struct Root<'a> {
    pub body: &'a Expr,
    /// Its parameters, or `this`.
    params: Vec<Decl>,
    pub kind: RootKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RootKind {
    Fact,
    Claim,
    Other,
}

/// A node within a root.
pub struct Site<'a> {
    pub root: &'a Root<'a>,
    pub node: &'a Expr,
    /// Binds the root's parameters, and the variables between the root and the node.
    pub context: &'a Context,
    /// Whether a temporal operator stands around it.
    pub is_timed: bool,
}

pub fn roots(model: &Model) -> Vec<Root<'_>> {
    let plain = |body, kind| Root { body, params: Vec::new(), kind };
    let mut roots: Vec<Root> = model.facts.iter().map(|fact| plain(&fact.body, RootKind::Fact)).collect();
    for sig in model.sig_ids() {
        let params = vec![Decl::atom_of(model[sig].this, model.sig_expr(sig, model[sig].span))];
        roots.extend(model[sig].fact.as_ref().map(|body| Root { body, params, kind: RootKind::Fact }));
    }
    roots.extend(model.funcs.iter().map(|func| Root {
        body: &func.body,
        params: func.params.clone(),
        kind: RootKind::Other,
    }));
    roots.extend(model.assertions.iter().map(|assertion| plain(&assertion.body, RootKind::Claim)));
    for command in model.commands.iter().filter(|command| command.target == Target::Block) {
        let kind = if command.kind == CommandKind::Check { RootKind::Claim } else { RootKind::Other };
        roots.push(plain(&command.formula, kind));
    }
    roots.retain(|root| !model.sources.in_library(root.body.span));
    roots.sort_by_key(|root| root.body.span);
    roots
}

impl Root<'_> {
    /// Visits each node before its operands. It does not enter calls.
    pub fn for_each_site(&self, model: &Model, visit: &mut dyn FnMut(&Site)) {
        // The expansions of macros share nodes, and may be far larger than their text.
        if model.inlined(self.body).is_some() {
            let context = Context(vec![Frame::All(self.params.clone())]);
            Site { root: self, node: self.body, context: &context, is_timed: false }.descend(visit);
        }
    }
}

impl Site<'_> {
    fn descend(&self, visit: &mut dyn FnMut(&Site)) {
        visit(self);
        let is_timed = self.is_timed || self.node.is_temporal_operator();
        let (frame, body) = match &self.node.kind {
            ExprKind::Let { var, value, body } => (Frame::Let(*var, value.clone()), body),
            ExprKind::Quantified { decls, body, .. }
            | ExprKind::Comprehension { decls, body }
            | ExprKind::Sum { decls, body } => (Frame::All(decls.clone()), body),
            _ => {
                for node in self.node.children() {
                    Site { node, is_timed, ..*self }.descend(visit);
                }
                return;
            }
        };
        if let Frame::Let(_, value) = &frame {
            Site { node: value, ..*self }.descend(visit);
        }
        Site { node: body, context: &self.context.with([frame]), ..*self }.descend(visit);
    }

    /// The model with the facts that may be assumed while the node is in doubt: not those that rest on it, and not the
    /// start and the step, since a paragraph means the same whether or not a state can be reached.
    pub fn background(&self, probe: &Probe) -> Model {
        let model = probe.model;
        let laws = probe.system.iter().flat_map(|system| &system.machine.laws);
        let timed: Vec<_> = laws.filter(|law| matches!(law.kind, LawKind::Start | LawKind::Step(_))).collect();
        let is_assumed = |formula: &Expr| {
            let rests_on_node = model.nodes([formula]).iter().any(|node| node.identity() == self.node.identity());
            !rests_on_node && !timed.iter().any(|law| formula.span.contains(law.stated_at))
        };
        let mut background = model.without_facts();
        for fact in model.facts.iter().filter(|fact| !model.sources.in_library(fact.span)) {
            let kept = fact.body.conjuncts().into_iter().filter(|conjunct| is_assumed(conjunct));
            background.facts.push(Paragraph { body: Expr::all_of(kept.cloned(), fact.span), ..fact.clone() });
        }
        for (sig, original) in background.sigs.iter_mut().zip(&model.sigs) {
            sig.fact = original.fact.clone().filter(is_assumed);
        }
        background
    }

    /// Whether the root means something else with `other` in place of the node.
    pub fn is_changed_by(&self, probe: &Probe, background: &Model, other: &Expr) -> bool {
        let body = self.root.body;
        let changed = body.replaced(&|node| (node.identity() == self.node.identity()).then(|| other.clone()));
        let agree = match body.ty {
            Type::Formula => ExprKind::Iff(body.clone(), changed),
            _ => ExprKind::Equal(body.as_set(), changed.as_set()),
        };
        let differ =
            Expr::formula(agree, body.span).negated().quantified(Quantifier::Some, &self.root.params, body.span);
        find_nearby(probe, |spec| probe.find(background, &differ, spec)).is_found()
    }
}

/// Asks at the usual scopes, and then with one more atom of each kind.
pub fn find_nearby(probe: &Probe, ask: impl Fn(&ScopeSpec) -> Answer) -> Answer {
    let spec = probe.ladder.with_steps(probe.ladder.usual(), STEPS);
    match ask(&spec) {
        Answer::None => ask(&widened(probe.model, &spec, 1)),
        answer => answer,
    }
}

/// Whether a formula mentions one of the variables.
pub fn mentions(model: &Model, formula: &Expr, decls: &[Decl]) -> bool {
    let is_declared = |var| decls.iter().any(|decl| decl.vars.contains(var));
    model.nodes([formula]).iter().any(|node| matches!(&node.kind, ExprKind::Var(var) if is_declared(var)))
}

/// Whether a formula speaks of the next state, by a prime or by `after`.
pub fn has_prime(model: &Model, formula: &Expr) -> bool {
    let steps = |node: &&Expr| {
        matches!(node.kind, ExprKind::Unary(UnaryOp::Prime, _) | ExprKind::Temporal(TemporalOp::After, _))
    };
    model.nodes([formula]).iter().any(steps)
}
