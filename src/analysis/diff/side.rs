//! Looks for what one version of a model admits and the other does not.
//!
//! Each question is a `check` on the one version, whose claim is something that the other says.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::forms::Forms;
use super::graft::Graft;
use super::laws::{self, checking, laws};
use super::pairing::Pairing;
use super::subjects::Subject;
use super::{Finding, Stranger, Witness};
use crate::analysis::formulas::{all_of, is_temporal, nodes};
use crate::analysis::job::{Job, describe_halt};
use crate::analysis::starts::{Starts, States};
use crate::analysis::sweep::scope_text;
use crate::analysis::{Request, Verdict};
use crate::budget::Budget;
use crate::instance::Instance;
use crate::model::{Command, Expr, ExprKind, Model, Quantifier, ScopeSpec, SigId, Type};
use crate::problem::Scopes;
use crate::source::{Diagnostic, Span};

/// The ration for comparing starts, and that for explaining an instance.
const WORK: u64 = 100_000;

pub struct Side<'a> {
    /// This version, with the formulas of the other.
    pub model: Model,
    /// The scopes to search, the smallest first.
    pub scopes: Vec<ScopeSpec>,
    graft: Graft<'a>,
    /// The other version's laws that this one does not state, and that what only this one declares is
    /// empty. Those about what both declare come first.
    claims: Vec<Expr>,
    /// For each claim, something in it that only one version declares.
    strangers: Vec<Option<Stranger>>,
    over_time: bool,
    request: &'a Request,
}

impl<'a> Side<'a> {
    /// `pairing` leads from the second model to the first, which is this version.
    pub fn new(models: [&'a Model; 2], pairing: &'a Pairing, scopes: [&[ScopeSpec]; 2], request: &'a Request) -> Self {
        let [host, guest] = models;
        let graft = Graft::new(host, guest, pairing);
        let model = graft.model();
        let over_time = host.sigs.iter().any(|sig| sig.is_var) || host.fields.iter().any(|field| field.is_var);
        let mut forms = Forms::new(&model);
        let mut stated: FxHashSet<_> = laws(host, over_time).iter().map(|law| forms.of(law, [])).collect();
        let foreign = |node: &Expr| match node.kind {
            ExprKind::Sig(sig) if pairing.sig(sig).is_none() => Some(Stranger::Lacked(guest[sig].name.clone())),
            ExprKind::Field(id) if pairing.field(id).is_none() => Some(Stranger::Lacked(guest[id].name.clone())),
            _ => None,
        };
        let others = laws(guest, over_time).into_iter();
        let others = others.map(|law| (graft.expr(&law), nodes(guest, [&law]).into_iter().find_map(foreign)));
        let mut claims = others.filter(|(law, _)| stated.insert(forms.of(law, []))).collect_vec();
        let sigs = host.sig_ids().filter(|&sig| !pairing.sigs.contains(&Some(sig)));
        let fields = host.field_ids().filter(|&field| !pairing.fields.contains(&Some(field)));
        let own = sigs.map(|sig| (laws::sig(host, sig), &host[sig].name));
        for (relation, name) in own.chain(fields.map(|field| (laws::field(host, field), &host[field].name))) {
            claims.push((laws::unused(relation, over_time), Some(Stranger::Used(name.clone()))));
        }
        claims.sort_by_key(|(_, stranger)| stranger.is_some());
        let (claims, strangers) = claims.into_iter().unzip();
        let specs = scopes[0].iter().cloned().chain(scopes[1].iter().map(|spec| graft.scopes(spec)));
        Side { scopes: usable(host, specs), model, graft, claims, strangers, over_time, request }
    }

    /// An instance of this version that the other rejects.
    pub fn instance(&self) -> Finding {
        let (mut finding, claim) = self.refute(&self.claims);
        if let Finding::Found(witness) = &mut finding {
            witness.stranger.clone_from(&self.strangers[claim]);
            witness.why.retain(|step| self.graft.is_guests(step.span));
        }
        finding
    }

    /// Adds the starts that the other version has no instance for, and moves the witness to the plainest.
    /// All instances of the other version must be instances of this one.
    pub fn add_starts(&self, witness: &mut Witness) {
        let Some(first) = self.claims.first().filter(|_| self.strangers.iter().all(Option::is_none)) else { return };
        let command = self.question(all_of(self.claims.iter().cloned(), first.span), &witness.spec);
        let Ok(job) = Job::new(&self.model, &command, self.request, &self.budget()) else { return };
        let Some(states) = States::of(&self.model, &command) else { return };
        let Ok(starts @ Starts { excluded: 1.., .. }) = job.rationed(WORK).compare_starts(&states, &[], &self.claims)
        else {
            return;
        };
        if let Ok(Some(instance)) = job.rationed(WORK).instance_from(&states, &starts) {
            *witness = self.witness(&job, instance);
        }
        witness.starts = Some(starts);
    }

    /// Whether the two are the same but for names and layout, and so are all that they call.
    pub fn is_unchanged(&self, forms: &mut Forms, [own, other]: [Subject; 2]) -> bool {
        forms.of(own.body, own.vars())
            == forms.of(&self.graft.expr(other.body), other.vars().map(|it| self.graft.var(it)))
    }

    /// An instance of this version, with arguments, in which its predicate holds and the other's does
    /// not, or in which its function has a tuple that the other's lacks.
    pub fn difference(&self, [own, other]: [Subject; 2]) -> Finding {
        let (ours, theirs) = (own.body.clone(), self.graft.expr(other.body));
        let span = theirs.span;
        let mut claim = match ours.ty {
            Type::Formula => Expr::formula(ExprKind::Implies(ours, theirs), span),
            _ => laws::within(as_set(ours), as_set(theirs), self.graft.span(other.span)),
        };
        for (var, param) in own.vars().zip(other.vars()) {
            let value = Expr::new(ExprKind::Var(var), self.model[var].ty.clone(), span);
            claim = Expr::formula(ExprKind::Let { var: self.graft.var(param), value, body: claim }, span);
        }
        if !own.params.is_empty() {
            let (quantifier, decls) = (Quantifier::All, own.params.to_vec());
            claim = Expr::formula(ExprKind::Quantified { quantifier, decls, body: claim }, own.span);
        }
        let (mut finding, _) = self.refute(&[claim]);
        if let Finding::Found(witness) = &mut finding {
            let head = witness.why.first().filter(|step| step.span == own.span);
            witness.arguments = head.map(|step| step.bindings.clone()).unwrap_or_default();
            witness.why.retain(|step| self.graft.is_guests(step.span));
        }
        finding
    }

    fn budget(&self) -> Budget {
        Budget::new(self.request.timeout, self.request.cancel.clone())
    }

    fn question(&self, claim: Expr, spec: &ScopeSpec) -> Command {
        let facts = self.model.facts.iter().map(|fact| &fact.body);
        let has_steps = self.over_time || facts.chain([&claim]).any(|formula| is_temporal(&self.model, formula));
        checking(claim, ScopeSpec { steps: spec.steps.filter(|_| has_steps), ..spec.clone() })
    }

    /// A counterexample to one of the claims, with its number.
    fn refute(&self, claims: &[Expr]) -> (Finding, usize) {
        let (budget, mut finding) = (self.budget(), Finding::Nothing);
        for (spec, (number, claim)) in self.scopes.iter().cartesian_product(claims.iter().enumerate()) {
            let command = self.question(claim.clone(), spec);
            let doubt = match Job::new(&self.model, &command, self.request, &budget).map(|job| (job.run(None), job)) {
                Ok((outcome, _)) if outcome.verdict == Verdict::Unsat => continue,
                Ok((mut outcome, job)) => match outcome.instances.pop() {
                    Some(instance) => return (Finding::Found(Box::new(self.witness(&job, instance))), number),
                    None => outcome.diagnostics,
                },
                Err(halt) => vec![describe_halt(halt, &command).1],
            };
            if matches!(finding, Finding::Nothing) {
                finding = Finding::Unknown(doubt);
            }
        }
        (finding, 0)
    }

    fn witness(&self, job: &Job, instance: Instance) -> Witness {
        let (why, spec) = (job.rationed(WORK).why(&instance), job.command.scopes.clone());
        let scope = scope_text(&self.model, &spec);
        Witness { instance, scope, spec, arguments: Vec::new(), why, stranger: None, starts: None }
    }
}

fn as_set(expr: Expr) -> Expr {
    match expr.ty {
        Type::Int => Expr::new(ExprKind::IntToSet(expr.clone()), Type::of(SigId::INT), expr.span),
        _ => expr,
    }
}

/// The scopes with the default for any signature that has none, and for open-ended steps.
pub fn completed(model: &Model, spec: &ScopeSpec) -> Result<(ScopeSpec, Scopes), Box<Diagnostic>> {
    let derived = |overall| {
        let spec = ScopeSpec { overall, steps: spec.steps.filter(|steps| steps.max.is_some()), ..spec.clone() };
        Scopes::derive(model, &spec, Span::default(), true).map(|scopes| (spec, scopes)).map_err(Box::new)
    };
    derived(spec.overall).or_else(|_| derived(spec.overall.or(Some((3, Span::default())))))
}

/// Those of the scopes that the model can run at, without repeats and the smallest first.
fn usable(model: &Model, specs: impl Iterator<Item = ScopeSpec>) -> Vec<ScopeSpec> {
    let mut found: Vec<(ScopeSpec, Scopes)> = Vec::new();
    for spec in specs {
        found.extend(completed(model, &spec).ok().filter(|new| found.iter().all(|old| old.1 != new.1)));
    }
    let size = |scopes: &Scopes| scopes.sigs.iter().flatten().map(|size| u64::from(size.atoms)).sum::<u64>();
    found.sort_by_key(|(_, scopes)| (size(scopes), scopes.bitwidth, scopes.steps.map(|steps| steps.max)));
    if found.is_empty() { vec![ScopeSpec::default()] } else { found.into_iter().map(|(spec, _)| spec).collect() }
}
