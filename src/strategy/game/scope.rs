//! Decides which signatures take part in a game, and how many atoms each may have.
//!
//! A signature is *fixed* if all its atoms have names, as in an `enum`. Any other takes part only if the game reads
//! it, or if its declaration could rule out some value of what the game reads. It then has the atoms of a scope. So a
//! file can hold another model beside its game, and what is left out never changes a verdict.

use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::budget::Stop;
use crate::model::{
    DEFAULT_SCOPE, Expr, ExprKind, FieldBody, FieldId, FuncId, Model, Multiplicity, ScopeSpec, Shape, SigId, SigKind,
};
use crate::problem::{Scopes, Size};
use crate::source::Span;
use crate::strategy::Halt;

const MAX_SCOPE: u32 = 200;

/// How many atoms a signature may have, as an answer reports it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SignatureScope {
    pub signature: String,
    pub atoms: u32,
    pub exact: bool,
}

/// The signatures that take part in a game.
pub struct Scope {
    position: SigId,
    /// Those that take part, though they are not fixed.
    included: FxHashSet<SigId>,
    /// The sizes of those among them that are not subsets, in written order.
    pub sizes: Vec<(SigId, Size)>,
}

/// The atoms of a signature that is not a subset, if they all have names.
pub fn named_atoms(model: &Model, id: SigId) -> Option<Vec<SigId>> {
    let sig = &model[id];
    if sig.is_var || sig.is_meta || sig.parent().is_none() || id.is_builtin() {
        return None;
    }
    let is_one = sig.multiplicity == Multiplicity::One;
    if sig.children.is_empty() {
        return is_one.then(|| vec![id]);
    }
    let has_only_children = sig.is_abstract || (is_one && sig.children.len() == 1);
    if !has_only_children {
        return None;
    }
    let mut atoms = Vec::new();
    for &child in &sig.children {
        atoms.extend(named_atoms(model, child)?);
    }
    Some(atoms)
}

fn is_fixed(model: &Model, id: SigId) -> bool {
    match &model[id].kind {
        SigKind::Subset(parents) | SigKind::Union(parents) => {
            !model[id].is_var && parents.iter().all(|&parent| is_fixed(model, parent))
        }
        _ => named_atoms(model, id).is_some(),
    }
}

/// The top-level signature above one that extends it; any other is its own.
fn family(model: &Model, mut id: SigId) -> SigId {
    while let Some(parent) = model[id].parent().filter(|&parent| parent != SigId::UNIV) {
        id = parent;
    }
    id
}

/// The signatures and fields that some expressions read, through calls too.
#[derive(Default)]
struct Reads {
    sigs: Vec<SigId>,
    fields: Vec<FieldId>,
}

impl Reads {
    fn of<'m>(model: &'m Model, roots: Vec<&'m Expr>) -> Reads {
        let mut reads = Reads::default();
        for expr in model.nodes(roots) {
            match expr.kind {
                ExprKind::Sig(sig) => reads.sigs.push(sig),
                ExprKind::Field(field) => reads.fields.push(field),
                _ => {}
            }
        }
        reads
    }

    fn of_field(model: &Model, field: FieldId) -> Reads {
        Reads::of(model, declaration(model, field))
    }

    /// What the fields and the fact of a signature read, and what it is a subset of.
    fn of_signature(model: &Model, id: SigId) -> Reads {
        let sig = &model[id];
        let bounds = sig.fields.iter().flat_map(|&field| declaration(model, field));
        let mut reads = Reads::of(model, bounds.chain(&sig.fact).collect());
        if let SigKind::Subset(parents) | SigKind::Union(parents) = &sig.kind {
            reads.sigs.extend(parents);
        }
        reads
    }
}

/// The expressions in the declaration of a field.
fn declaration(model: &Model, field: FieldId) -> Vec<&Expr> {
    let mut exprs = Vec::new();
    match &model[field].body {
        FieldBody::Declared(bound) => bound.shape.for_each_expr(&mut |expr| exprs.push(expr)),
        FieldBody::Defined(expr) => exprs.push(expr),
    }
    exprs
}

impl Scope {
    /// `rules` are the predicates and functions that the game will be asked about. Without `written`, the scopes are
    /// those of the first command that has some.
    pub fn new(model: &Model, position: SigId, rules: &[FuncId], written: Option<&ScopeSpec>) -> Result<Scope, Halt> {
        let mut scope = Scope { position, included: FxHashSet::default(), sizes: Vec::new() };
        let fixed = model.sig_ids().filter(|&id| is_fixed(model, id));
        let facts = model.facts.iter().map(|fact| &fact.body).chain(fixed.flat_map(|id| &model[id].fact));
        let own_facts = facts.filter(|fact| !model.sources.in_library(fact.span));
        let bodies = rules.iter().map(|&rule| &model[rule].body);
        scope.include(model, Reads::of(model, own_facts.chain(bodies).collect()));
        scope.include(model, Reads::of_signature(model, position));
        scope.include_what_restricts(model);
        scope.derive_sizes(model, written)?;
        Ok(scope)
    }

    pub fn takes_part(&self, model: &Model, id: SigId) -> bool {
        is_fixed(model, id) || self.included.contains(&id)
    }

    pub fn size(&self, id: SigId) -> Option<Size> {
        self.sizes.iter().find(|(sig, _)| *sig == id).map(|&(_, size)| size)
    }

    pub fn report(&self, model: &Model) -> Vec<SignatureScope> {
        let report = |&(id, size): &(SigId, Size)| SignatureScope {
            signature: model[id].name.clone(),
            atoms: size.atoms,
            exact: size.exact,
        };
        self.sizes.iter().map(report).collect()
    }

    /// Whether leaving this field out could let in a position that the model rules out. A field that may be empty, or
    /// that is merely defined, demands nothing of what it reads.
    pub fn is_restricted_by(&self, model: &Model, field: FieldId) -> bool {
        let FieldBody::Declared(bound) = &model[field].body else { return false };
        let may_be_empty = !bound.multiplicity.is_at_least_one() && !matches!(bound.shape, Shape::Arrow(_));
        !may_be_empty && self.varies(model, &Reads::of_field(model, field))
    }

    /// Whether something that is read may differ between two positions of the game.
    fn varies(&self, model: &Model, reads: &Reads) -> bool {
        let is_open_sig = |&id: &SigId| self.takes_part(model, id) && named_atoms(model, id).is_none();
        let is_open_field = |&id: &FieldId| {
            let field = &model[id];
            // The library's fields hold orders. That of an enum is settled, and that of a stranger is not ours.
            let orders_ours = |&column: &SigId| self.takes_part(model, column) && !model[column].is_enum;
            let is_ours = !model.sources.in_library(field.span)
                || field.ty.products().iter().any(|columns| columns[1..].iter().any(orders_ours));
            is_ours && self.takes_part(model, field.owner)
        };
        reads.sigs.iter().any(is_open_sig) || reads.fields.iter().any(is_open_field)
    }

    /// Lets in what is read, the rest of its family, and all that their declarations read.
    fn include(&mut self, model: &Model, mut pending: Reads) {
        let mut seen_fields = FxHashSet::default();
        loop {
            let more = if let Some(field) = pending.fields.pop() {
                if !seen_fields.insert(field) {
                    continue;
                }
                pending.sigs.push(model[field].owner);
                Reads::of_field(model, field)
            } else if let Some(id) = pending.sigs.pop() {
                if id.is_builtin() || id == self.position || self.takes_part(model, id) {
                    continue;
                }
                self.included.insert(id);
                pending.sigs.extend(model[id].parent());
                pending.sigs.extend(&model[id].children);
                Reads::of_signature(model, id)
            } else {
                return;
            };
            pending.sigs.extend(more.sigs);
            pending.fields.extend(more.fields);
        }
    }

    /// A signature that may be empty demands nothing, and nor does one that reads nothing of the game. Each other one
    /// is let in, until none is left.
    fn include_what_restricts(&mut self, model: &Model) {
        let inhabited = maybe_inhabited(model);
        loop {
            let before = self.included.len();
            for id in model.sig_ids().filter(|id| !id.is_builtin() && !model[*id].is_meta) {
                if self.takes_part(model, id) {
                    for &field in &model[id].fields {
                        if self.is_restricted_by(model, field) {
                            self.include(model, Reads::of_field(model, field));
                        }
                    }
                } else if inhabited.contains(&family(model, id)) && self.varies(model, &Reads::of_signature(model, id))
                {
                    self.include(model, Reads { sigs: vec![id], fields: Vec::new() });
                }
            }
            if self.included.len() == before {
                return;
            }
        }
    }

    fn derive_sizes(&mut self, model: &Model, written: Option<&ScopeSpec>) -> Result<(), Halt> {
        let needs_size = |id: &SigId| self.included.contains(id) && model[*id].parent().is_some();
        let sized: Vec<SigId> = model.sig_ids().filter(needs_size).collect();
        if sized.is_empty() {
            return Ok(());
        }
        let has_scopes = |spec: &&ScopeSpec| spec.overall.is_some() || !spec.sigs.is_empty();
        let written = written.or_else(|| model.commands.iter().map(|command| &command.scopes).find(has_scopes));
        // A game's integers have no bitwidth and its plays no length, so only the numbers of atoms count.
        let spec = ScopeSpec {
            overall: written.and_then(|spec| spec.overall).or(Some((DEFAULT_SCOPE, Span::default()))),
            sigs: written.map(|spec| spec.at_full_size().sigs).unwrap_or_default(),
            ..ScopeSpec::default()
        };
        let scopes = Scopes::derive(model, &spec, Span::default(), false)?;
        for id in sized {
            let Some(size) = scopes.of(id) else { continue };
            if size.atoms > MAX_SCOPE {
                let name = &model[id].name;
                return Err(Stop::Limit(format!("in a game `{name}` can have at most {MAX_SCOPE} atoms")).into());
            }
            self.sizes.push((id, size));
        }
        Ok(())
    }
}

/// The families that something may force to have an atom: a multiplicity, an order, or a mention from outside.
fn maybe_inhabited(model: &Model) -> FxHashSet<SigId> {
    let families = |reads: Reads| {
        let owners = reads.fields.into_iter().map(|field| model[field].owner);
        reads.sigs.into_iter().chain(owners).map(|id| family(model, id))
    };
    let facts = model.facts.iter().map(|fact| &fact.body).collect();
    let mut inhabited: FxHashSet<SigId> = families(Reads::of(model, facts)).collect();
    for id in model.sig_ids().filter(|&id| !model[id].is_meta) {
        let own = family(model, id);
        let is_union = matches!(model[id].kind, SigKind::Union(_));
        if model[id].multiplicity.is_at_least_one() || model[id].made_exact.is_some() || is_union {
            inhabited.insert(own);
        }
        inhabited.extend(families(Reads::of_signature(model, id)).filter(|&other| other != own));
    }
    inhabited
}
