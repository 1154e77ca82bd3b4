//! The scopes that a core rests on: those for which another size makes it satisfiable.
//!
//! It tries sizes next to the stated ones, then sizes far from them, then several scopes raised together.

use itertools::Itertools;

use super::{Given, Remedy, has_instance};
use crate::model::{ScopeSpec, SigId, StepsScope, has_integers, largest_literal, least_bitwidth};
use crate::problem::{Halt, Member, Role};
use crate::solve::Query;
use crate::source::Span;

/// A scope is not raised beyond this just because the model has such a number.
const MAX_ATOMS: u32 = 32;

/// Which number of a command's scopes it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Overall,
    /// An index into [`ScopeSpec::sigs`].
    Sig(usize),
    Bitwidth,
    Seq,
    Steps,
}

struct Scope {
    kind: Kind,
    size: u32,
    /// That of the whole command for a default.
    span: Span,
}

impl Scope {
    fn resized(&self, spec: &ScopeSpec, size: u32) -> ScopeSpec {
        let mut spec = spec.clone();
        match self.kind {
            Kind::Overall => spec.overall = Some((size, self.span)),
            Kind::Sig(index) => spec.sigs[index].size = size,
            Kind::Bitwidth => spec.bitwidth = Some((size, self.span)),
            Kind::Seq => spec.seq = Some((size, self.span)),
            Kind::Steps => spec.steps = Some(StepsScope { min: 1, max: Some(size), span: self.span }),
        }
        spec
    }

    fn plus(&self, more: u32) -> u32 {
        self.size.saturating_add(more)
    }
}

pub fn given(query: &Query, core: &[Member]) -> Vec<Given> {
    let trials = Trials::new(query, core);
    let near = |scope| trials.first_remedy(scope, &near_sizes(scope), true);
    let mut found = trials.scopes.iter().map(near).collect_vec();
    for (scope, given) in trials.scopes.iter().zip(&mut found) {
        if given.is_none() {
            *given = trials.first_remedy(scope, &trials.far_sizes(scope), false);
        }
    }
    let found = found.into_iter().flatten().collect_vec();
    if found.is_empty() && trials.scopes.len() > 1 { Vec::from_iter(trials.raised_together()) } else { found }
}

fn near_sizes(scope: &Scope) -> Vec<u32> {
    match scope.kind {
        Kind::Bitwidth | Kind::Steps => vec![scope.plus(1)],
        Kind::Overall | Kind::Sig(_) | Kind::Seq => vec![scope.plus(1), scope.size.saturating_sub(1).max(1)],
    }
}

struct Trials<'a> {
    query: &'a Query<'a>,
    core: &'a [Member],
    scopes: Vec<Scope>,
    /// Enough atoms to pass the largest number that the model mentions.
    counted: u32,
    /// The bitwidth that holds that number.
    bitwidth: u32,
}

impl<'a> Trials<'a> {
    fn new(query: &'a Query<'a>, core: &'a [Member]) -> Trials<'a> {
        let nodes = query.reached();
        let uses_integers = has_integers(&nodes, &[SigId::INT, SigId::SEQ_INT, SigId::UNIV]);
        let counted = u32::try_from(largest_literal(query.model, &nodes) + 1).map_or(0, |count| count.min(MAX_ATOMS));
        let bitwidth = least_bitwidth(query.model, &nodes);
        Trials { query, core, scopes: scopes(query, uses_integers), counted, bitwidth }
    }

    fn far_sizes(&self, scope: &Scope) -> Vec<u32> {
        let of_atoms = self.scopes.iter().filter(|other| matches!(other.kind, Kind::Overall | Kind::Sig(_)));
        let largest = of_atoms.map(|other| other.size).max().unwrap_or(0);
        match scope.kind {
            Kind::Bitwidth => vec![scope.plus(2), scope.plus(4).max(self.bitwidth)],
            Kind::Steps => vec![scope.plus(scope.size)],
            Kind::Overall | Kind::Sig(_) | Kind::Seq => {
                vec![scope.plus(2), self.counted.max(scope.size), largest.saturating_mul(2).saturating_add(1), 1]
            }
        }
    }

    /// Scopes that do not fit the model are no remedy.
    fn is_remedy(&self, spec: ScopeSpec) -> Result<bool, Halt> {
        let Ok(resized) = self.query.at(spec) else { return Ok(false) };
        has_instance(self.query, self.core, &resized.scopes, &[])
    }

    /// The scope with the first of the sizes that satisfies the core, or as doubtful at the first that is not decided.
    fn first_remedy(&self, scope: &Scope, sizes: &[u32], is_near: bool) -> Option<Given> {
        for &size in sizes.iter().unique().filter(|&&size| size != scope.size) {
            let remedy = match self.is_remedy(scope.resized(&self.query.spec, size)) {
                Ok(false) => continue,
                Ok(true) => Some(Remedy { scope: self.words(scope, size), is_natural: is_near || size > scope.size }),
                Err(_) => None,
            };
            let is_doubtful = remedy.is_none();
            return Some(Given { span: scope.span, role: Role::Scope, text: self.text(scope), remedy, is_doubtful });
        }
        None
    }

    fn raised_together(&self) -> Option<Given> {
        let Query { model, spec, goal, .. } = self.query;
        let a_little = self.raised(|scope| scope.plus(1));
        let a_lot = self.raised(|scope| self.counted.max(scope.plus(scope.size)));
        let enough = [a_little, a_lot].into_iter().find(|spec| self.is_remedy(spec.clone()).unwrap_or(false))?;
        let remedy = Some(Remedy { scope: enough.text(model), is_natural: true });
        Some(Given { span: goal.span, role: Role::Scope, text: spec.text(model), remedy, is_doubtful: false })
    }

    /// Each scope but the bitwidth at a new size, where the model allows that.
    fn raised(&self, size_of: impl Fn(&Scope) -> u32) -> ScopeSpec {
        let mut spec = self.query.spec.clone();
        for scope in self.scopes.iter().filter(|scope| scope.kind != Kind::Bitwidth) {
            if let Ok(resized) = self.query.at(scope.resized(&spec, size_of(scope))) {
                spec = resized.spec;
            }
        }
        spec
    }

    /// The scope as it is written, or would be.
    fn text(&self, scope: &Scope) -> String {
        match scope.kind {
            _ if scope.span == self.query.goal.span => self.words(scope, scope.size) + ", by default",
            Kind::Overall => self.words(scope, scope.size),
            _ => self.query.model.sources.excerpt(scope.span),
        }
    }

    fn words(&self, scope: &Scope, size: u32) -> String {
        match scope.kind {
            Kind::Overall => format!("for {size}"),
            Kind::Sig(index) => format!("{size} {}", self.query.model[self.query.spec.sigs[index].sig].name),
            Kind::Bitwidth => format!("{size} Int"),
            Kind::Seq => format!("{size} seq"),
            Kind::Steps => format!("{size} steps"),
        }
    }
}

/// The scopes that the query states, and the defaults that may matter to it.
fn scopes(query: &Query, uses_integers: bool) -> Vec<Scope> {
    let spec = &query.spec;
    let command = query.goal.span;
    let mut scopes = Vec::new();
    let mut add = |kind, (size, span)| scopes.push(Scope { kind, size, span });
    if let Some(overall) = spec.spelled_out(command).overall {
        add(Kind::Overall, overall);
    }
    for (index, scope) in spec.sigs.iter().enumerate() {
        add(Kind::Sig(index), (scope.size, scope.span));
    }
    if uses_integers {
        add(Kind::Bitwidth, spec.bitwidth.unwrap_or((query.scopes.bitwidth, command)));
    }
    let mut products = query.model.fields.iter().flat_map(|field| field.ty.products());
    if spec.seq.is_some() || products.any(|product| product.contains(&SigId::SEQ_INT)) {
        add(Kind::Seq, spec.seq.unwrap_or((query.scopes.max_seq, command)));
    }
    if let Some(most) = query.scopes.steps.and_then(|steps| steps.max) {
        add(Kind::Steps, (most, spec.steps.map_or(command, |steps| steps.span)));
    }
    scopes
}
