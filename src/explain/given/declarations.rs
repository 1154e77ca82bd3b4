//! The declarations that a core cannot do without, found by halving the list of candidates.

use itertools::Itertools;

use super::{Given, has_instance};
use crate::model::{FieldBody, Model, Multiplicity, SigId};
use crate::problem::{Declaration, Member, Role};
use crate::solve::Query;
use crate::source::Span;

pub fn given(query: &Query, core: &[Member]) -> Vec<Given> {
    let mut relaxation = Relaxation { query, core, relaxed: Vec::new(), kept: Vec::new() };
    relaxation.relax(&candidates(query.model));
    relaxation.kept.sort_by_key(|given| (given.span, given.is_doubtful));
    relaxation.kept
}

/// The user's declarations that say more than their types do.
fn candidates(model: &Model) -> Vec<Declaration> {
    let says_more = |&id: &SigId| {
        let sig = &model[id];
        // Extensions are disjoint, and those of an abstract signature cover it.
        let constrains_children = sig.children.len() > 1 || (sig.is_abstract && !sig.children.is_empty());
        !id.is_builtin() && (sig.multiplicity != Multiplicity::Set || constrains_children)
    };
    let sigs = model.sig_ids().filter(says_more).map(Declaration::Sig);
    let fields = model.field_ids().filter(|&field| matches!(model[field].body, FieldBody::Declared(_)));
    let declarations = sigs.chain(fields.map(Declaration::Field));
    declarations.filter(|&declaration| !model.sources.in_library(span_of(model, declaration))).collect_vec()
}

fn span_of(model: &Model, declaration: Declaration) -> Span {
    match declaration {
        Declaration::Sig(sig) => model[sig].span,
        Declaration::Field(field) => model[field].span,
    }
}

struct Relaxation<'a> {
    query: &'a Query<'a>,
    core: &'a [Member],
    /// The core stays unsatisfiable with all of these relaxed.
    relaxed: Vec<Declaration>,
    kept: Vec<Given>,
}

impl Relaxation<'_> {
    /// Puts each of the candidates among the relaxed or the kept.
    fn relax(&mut self, candidates: &[Declaration]) {
        if candidates.is_empty() {
            return;
        }
        let relaxed = [&self.relaxed, candidates].concat();
        match (has_instance(self.query, self.core, &self.query.scopes, &relaxed), candidates) {
            (Ok(false), _) => self.relaxed = relaxed,
            (answer, &[only]) => self.keep(only, answer.is_err()),
            _ => {
                let (first, second) = candidates.split_at(candidates.len() / 2);
                self.relax(first);
                self.relax(second);
            }
        }
    }

    fn keep(&mut self, declaration: Declaration, is_doubtful: bool) {
        let model = self.query.model;
        let span = span_of(model, declaration);
        let text = model.sources.excerpt(span);
        self.kept.push(Given { span, text, role: Role::Declaration, remedy: None, is_doubtful });
    }
}
