//! Looks for what one version of a model admits and the other does not.
//!
//! Each question is put to the instances of the one version, and its claim is something that the other says.

use super::paragraphs::{Paragraph, Source};
use super::{Unshared, Witness, scopes};
use crate::answer::Request;
use crate::audit::starts::{self, Starts, Survey};
use crate::compare::comparison::{Comparison, Counterexample, Definition, Disagreement, foreign_string};
use crate::compare::counterparts::Counterparts;
use crate::compare::forms::Forms;
use crate::compare::laws::own_laws;
use crate::compare::merge::Merged;
use crate::compare::{Finding, When};
use crate::explain::{Reading, blame_goal};
use crate::model::machine::Time;
use crate::model::{Expr, ExprKind, Model, Quantifier, ScopeSpec};
use crate::source::Span;

/// The ration for comparing starts, and that for explaining an instance.
const WORK: u64 = 100_000;

pub struct Side<'a> {
    /// This version, with the formulas of the other.
    pub merged: Merged,
    /// The scopes to search, the smallest first.
    pub scopes: Vec<ScopeSpec>,
    /// An instance of this version is one of the other exactly if it meets them all.
    claims: Vec<Claim>,
    request: &'a Request,
}

struct Claim {
    formula: Expr,
    /// Something in it that only one version declares.
    unshared: Option<Unshared>,
}

impl<'a> Side<'a> {
    /// The first of each pair is this version. `counterparts` leads from the other to this one.
    pub fn new(
        models: [&Model; 2],
        counterparts: Counterparts,
        specs: [&[ScopeSpec]; 2],
        request: &'a Request,
    ) -> Self {
        let [own, other] = models;
        let merged = Merged::new(own, other, counterparts);
        let mut claims = unstated_laws(own, other, &merged);
        claims.extend(unused_declarations(own, &merged.counterparts));
        // A difference in what both declare says more, so it is looked for first.
        claims.sort_by_key(|claim| claim.unshared.is_some());
        let specs = specs[0].iter().cloned().chain(specs[1].iter().map(|spec| merged.scopes(spec)));
        Side { scopes: scopes::usable(own, specs), merged, claims, request }
    }

    /// Each has a time limit of its own.
    fn comparison(&self) -> Comparison<'_> {
        let model = &self.merged.model;
        Comparison { model, scopes: &self.scopes, settings: self.request.settings(), budget: self.request.budget() }
    }

    fn formulas(&self) -> Vec<Expr> {
        self.claims.iter().map(|claim| claim.formula.clone()).collect()
    }

    /// An instance of this version that the other rejects.
    pub fn instance(&self) -> Finding<Witness> {
        self.comparison().refute(&self.formulas()).map(|counterexample| {
            let unshared = self.claims[counterexample.claim].unshared.clone();
            Witness { unshared, ..self.witness(counterexample) }
        })
    }

    /// Whether it was shown that the facts have no instance at any of the scopes.
    pub fn is_vacuous(&self) -> bool {
        let comparison = self.comparison();
        let falsehood = Expr::all_of([], Span::default()).negated();
        let has_instance = |spec| comparison.query(falsehood.clone(), spec)?.has_instance();
        self.scopes.iter().all(|spec| matches!(has_instance(spec), Ok(false)))
    }

    /// Adds the starts that the other version has no instance for, and moves the witness to the plainest.
    /// All instances of the other version must be instances of this one.
    pub fn add_starts(&self, witness: &mut Witness) {
        let formulas = self.formulas();
        let Some(first) = formulas.first() else { return };
        if self.claims.iter().any(|claim| claim.unshared.is_some()) {
            return;
        }
        let Ok(query) = self.comparison().query(Expr::all_of(formulas.clone(), first.span), &witness.spec) else {
            return;
        };
        let Some(time) = Time::of_goal(query.model, &query.goal) else { return };
        let survey = Survey::of(&query.rationed(WORK), &time, &[], &formulas);
        let Ok(starts @ Starts { excluded: 1.., .. }) = survey.map(Survey::summarise) else {
            return;
        };
        if let Ok(Some(instance)) = starts::plainest_instance(&query.rationed(WORK), &time, &starts) {
            *witness = self.witness(Counterexample { query, instance, claim: 0 });
        }
        witness.starts = Some(starts);
    }

    /// Whether the two are the same but for names and layout, and so are all that they call.
    pub fn is_unchanged(&self, forms: &mut Forms, pair: [Paragraph; 2]) -> bool {
        let [ours, theirs] = self.definitions(pair);
        forms.of_definition(&ours) == forms.of_definition(&theirs)
    }

    /// An instance of this version, with arguments, in which its paragraph has something that the other's lacks.
    pub fn difference(&self, pair: [Paragraph; 2], when: When) -> Finding<Witness> {
        let [ours, theirs] = self.definitions(pair);
        let finding = self.comparison().only(&ours, &theirs, when);
        finding.map(|Disagreement { counterexample, state, arguments }| {
            let arguments = arguments.into_iter().map(|argument| Reading::of(argument.name, argument.value)).collect();
            Witness { state, arguments, ..self.witness(counterexample) }
        })
    }

    /// The doubt that remains where no difference was found, in the facts or else in a pair of paragraphs.
    pub fn doubt_of_strings(&self, pair: Option<[Paragraph; 2]>) -> Finding<Witness> {
        let all_of = |parts| Definition::of_formula(Expr::all_of(parts, Span::default()), Span::default());
        let [ours, theirs] = pair.map_or_else(|| [Vec::new(), self.formulas()].map(all_of), |it| self.definitions(it));
        match foreign_string(&self.merged.model, &ours, &theirs, "in both versions") {
            Some(warning) => Finding::Unknown(vec![warning]),
            None => Finding::Nothing,
        }
    }

    fn definitions(&self, [own, other]: [Paragraph; 2]) -> [Definition; 2] {
        let merged = &self.merged;
        let ours = match own.source {
            Source::Func(id) => Definition::of_func(&merged.model, id),
            Source::Formula(body) => Definition::of_formula(body.clone(), own.span),
        };
        let theirs = match other.source {
            Source::Func(id) => Definition::of_func(&merged.model, merged.func(id)),
            Source::Formula(body) => Definition::of_formula(merged.expr(body), merged.span(other.span)),
        };
        [ours, theirs]
    }

    fn witness(&self, Counterexample { query, instance, .. }: Counterexample) -> Witness {
        let mut blame = blame_goal(&query.rationed(WORK), &instance);
        blame.retain(|step| self.merged.in_second(step.span).is_some());
        Witness {
            instance,
            scope: query.spec.text(query.model),
            spec: query.spec,
            state: None,
            arguments: Vec::new(),
            blame,
            unshared: None,
            starts: None,
        }
    }
}

/// The laws of the other version, but for those that this one has too, which need no solver.
fn unstated_laws(own: &Model, other: &Model, merged: &Merged) -> Vec<Claim> {
    let lacked = |node: &Expr| match node.kind {
        ExprKind::Sig(id) if merged.counterparts.sig(id).is_none() => Some(Unshared::Lacked(other[id].name.clone())),
        ExprKind::Field(id) if merged.counterparts.field(id).is_none() => {
            Some(Unshared::Lacked(other[id].name.clone()))
        }
        _ => None,
    };
    let claim =
        |law: Expr| Claim { formula: merged.expr(&law), unshared: other.nodes([&law]).into_iter().find_map(lacked) };
    own_laws(own, other, merged).second.into_iter().map(claim).collect()
}

/// That what only this version declares is empty.
fn unused_declarations(own: &Model, counterparts: &Counterparts) -> Vec<Claim> {
    let sigs = own.sig_ids().filter(|&id| !counterparts.sigs.contains(&Some(id)));
    let sigs = sigs.map(|id| (own.sig_expr(id, own[id].span), &own[id].name));
    let fields = own.field_ids().filter(|&id| !counterparts.fields.contains(&Some(id)));
    let fields = fields.map(|id| (own.field_expr(id, own[id].span), &own[id].name));
    let claim = |(relation, name): (Expr, &String)| {
        let is_empty = relation.sized(Quantifier::No);
        let formula = if own.is_mutable() { is_empty.always() } else { is_empty };
        Claim { formula, unshared: Some(Unshared::Used(name.clone())) }
    };
    sigs.chain(fields).map(claim).collect()
}
