//! Looks for an instance that tells a mutant from its model.
//!
//! The two mean the same if they have the same instances, and on those each predicate and function that a command
//! could call has the same value for all arguments. Only what the edit reaches is put to the solver.

use crate::answer::Request;
use crate::compare::comparison::{Comparison, Definition, foreign_string};
use crate::compare::counterparts::Counterparts;
use crate::compare::diff::usable_scopes;
use crate::compare::forms::Forms;
use crate::compare::laws::{OwnLaws, own_laws};
use crate::compare::merge::Merged;
use crate::compare::{Finding, When};
use crate::instance::{Instance, Skolem};
use crate::model::{DEFAULT_SCOPE, Expr, FuncId, Model, ScopeSpec, SigId};
use crate::source::{FileId, Span};

/// What an instance shows.
pub enum Point {
    OnlyInModel,
    OnlyInMutant,
    /// Both have it, and a call has another value in some state of it.
    Call(FuncId, Vec<Skolem>),
}

pub struct Difference {
    pub instance: Instance,
    pub spec: ScopeSpec,
    pub point: Point,
}

/// A model and its mutant, with what differs in their forms.
pub struct Pair<'a> {
    pub model: &'a Model,
    pub mutant: &'a Model,
    /// The model with the mutant's formulas.
    merged: Merged,
    laws: OwnLaws,
    has_same_laws: bool,
    /// Each before those that call it.
    changed_funcs: Vec<FuncId>,
    /// By index.
    is_command_changed: Vec<bool>,
}

/// The scopes of the model's commands, and the same with at most three atoms of a kind, the smallest first.
///
/// An ordered or exact signature fills its scope, so only a smaller scope gives a small instance. A test has one of
/// these scopes, so adding tests to the model adds none, and what was equivalent stays so.
pub fn scopes(model: &Model) -> Vec<ScopeSpec> {
    let written = model.commands.iter().map(|command| command.scopes.at_full_size());
    usable_scopes(model, written.clone().chain(written.map(made_small)))
}

fn made_small(mut spec: ScopeSpec) -> ScopeSpec {
    if let Some((size, _)) = &mut spec.overall {
        *size = DEFAULT_SCOPE.min(*size);
    }
    for scope in spec.sigs.iter_mut().filter(|scope| scope.sig != SigId::STRING) {
        scope.size = DEFAULT_SCOPE.min(scope.size);
    }
    spec
}

impl<'a> Pair<'a> {
    pub fn new(model: &'a Model, mutant: &'a Model) -> Pair<'a> {
        let merged = Merged::new(model, mutant, Counterparts::identical(model));
        let laws = own_laws(model, mutant, &merged);
        let has_same_laws = laws.first.is_empty() && laws.second.is_empty();

        let mut forms = Forms::new(&merged.model);
        let mut changed_funcs = Vec::new();
        for id in model.func_ids().filter(|&id| !model.sources.in_library(model[id].span)) {
            let [ours, theirs] = definitions(&merged, id).map(|definition| forms.of_definition(&definition));
            if ours != theirs {
                changed_funcs.push(id);
            }
        }
        changed_funcs.sort_by_cached_key(|&id| model.nodes([&model[id].body]).len());

        let mut is_command_changed = Vec::new();
        for (ours, theirs) in model.commands.iter().zip(&mutant.commands) {
            let is_same = forms.of(&ours.formula, []) == forms.of(&merged.expr(&theirs.formula), []);
            is_command_changed.push(!is_same || ours.previous.is_some());
        }
        Pair { model, mutant, merged, laws, has_same_laws, changed_funcs, is_command_changed }
    }

    /// Whether the command with this index may have other instances in the mutant.
    pub fn may_affect(&self, command: usize) -> bool {
        !self.has_same_laws || self.is_command_changed[command]
    }

    /// `Nothing` is that the two mean the same at all the scopes. The request's time limit is for each search.
    /// `home` is the file that the tests stand in, whose private functions they can call too.
    pub fn difference(&self, scopes: &[ScopeSpec], home: Option<FileId>, request: &Request) -> Finding<Difference> {
        let mut finding = Finding::Nothing;
        if !self.has_same_laws {
            finding = self.in_instances(scopes, request);
        }
        // What is private to another module shows only through what uses it.
        let can_be_called = |id: &&FuncId| !self.model[**id].is_private || Some(self.model[**id].span.file) == home;
        for &id in self.changed_funcs.iter().filter(can_be_called) {
            finding = finding.or_else(|| self.in_calls(id, scopes, request));
        }
        finding
    }

    fn in_instances(&self, scopes: &[ScopeSpec], request: &Request) -> Finding<Difference> {
        let reversed = Merged::new(self.mutant, self.model, Counterparts::identical(self.model));
        let old_laws: Vec<Expr> = self.laws.first.iter().map(|law| reversed.expr(law)).collect();
        let new_laws: Vec<Expr> = self.laws.second.iter().map(|law| self.merged.expr(law)).collect();
        let mut finding = Finding::Nothing;
        for spec in scopes {
            let search = |merged: &Merged, laws: &[Expr], point: Point| {
                let found = comparison(&merged.model, spec, request).refute(laws);
                found.map(|counterexample| Difference::new(counterexample.instance, spec, point))
            };
            finding = finding.or_else(|| search(&self.merged, &new_laws, Point::OnlyInModel));
            finding = finding.or_else(|| search(&reversed, &old_laws, Point::OnlyInMutant));
        }
        finding.or_else(|| {
            let [ours, theirs] = [Vec::new(), old_laws]
                .map(|laws| Definition::of_formula(Expr::all_of(laws, Span::default()), Span::default()));
            let doubt = foreign_string(&reversed.model, &ours, &theirs, "in the mutant");
            doubt.map_or(Finding::Nothing, |warning| Finding::Unknown(vec![warning]))
        })
    }

    fn in_calls(&self, id: FuncId, scopes: &[ScopeSpec], request: &Request) -> Finding<Difference> {
        let when = if self.model.is_mutable() { When::suiting(self.model, id) } else { When::FirstState };
        let [ours, theirs] = definitions(&self.merged, id);
        let mut finding = Finding::Nothing;
        for spec in scopes {
            for (larger, smaller) in [(&ours, &theirs), (&theirs, &ours)] {
                finding = finding.or_else(|| {
                    let found = comparison(&self.merged.model, spec, request).only(larger, smaller, when);
                    found.map(|it| Difference::new(it.counterexample.instance, spec, Point::Call(id, it.arguments)))
                });
            }
        }
        finding
    }
}

impl Difference {
    fn new(instance: Instance, spec: &ScopeSpec, point: Point) -> Difference {
        // The witnesses belong to the variables of a merged model.
        Difference { instance: Instance { witnesses: Vec::new(), ..instance }, spec: spec.clone(), point }
    }
}

/// The function in the model, and in the mutant.
fn definitions(merged: &Merged, id: FuncId) -> [Definition; 2] {
    [id, merged.func(id)].map(|id| Definition::of_func(&merged.model, id))
}

pub fn comparison<'a>(model: &'a Model, spec: &'a ScopeSpec, request: &Request) -> Comparison<'a> {
    Comparison { model, scopes: std::slice::from_ref(spec), settings: request.settings(), budget: request.budget() }
}
