//! Finds every instance of a small command by trying all assignments on the evaluator. No bounds, circuits
//! or solvers are involved.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::budget::Budget;
use crate::eval::{Rejection, recheck};
use crate::instance::{Atom, Instance, Object, Relation, State, Tuple};
use crate::model::{Command, FieldBody, FieldId, Model, Multiplicity, SigId, SigKind};
use crate::problem::Scopes;

/// Every assignment that might be an instance, or `None` if there are more than `limit`.
pub fn candidates(model: &Model, scopes: &Scopes, limit: usize) -> Option<Vec<Instance>> {
    let mut objects = Vec::new();
    for &sig in model[SigId::UNIV].children.iter().filter(|sig| !sig.is_builtin()) {
        let name = |number| format!("{}${number}", model[sig].name);
        objects.extend((0..scopes.of(sig)?.atoms).map(|number| Object { name: name(number), sig, string: None }));
    }
    let space = Space { model, scopes, objects, limit };
    let states = space.states()?;
    let instance = |states: Vec<State>, loop_to| Instance {
        objects: space.objects.clone(),
        states,
        loop_to,
        bitwidth: scopes.bitwidth,
        max_seq: scopes.max_seq,
        witnesses: Vec::new(),
        transitions: Vec::new(),
    };
    let Some(steps) = scopes.steps else {
        return Some(states.into_iter().map(|state| instance(vec![state], None)).collect());
    };
    let mut lassos = Vec::new();
    let states = states.into_iter().sorted_by_cached_key(|state| space.static_part(state)).collect_vec();
    for length in steps.min as usize..=steps.max? as usize {
        for alike in states.chunk_by(|a, b| space.static_part(a) == space.static_part(b)) {
            if lassos.len() + alike.len().saturating_pow(length as u32).saturating_mul(length) > limit {
                return None;
            }
            let traces = std::iter::repeat_n(alike.iter().cloned(), length).multi_cartesian_product();
            lassos.extend(traces.cartesian_product(0..length).map(|(trace, loop_to)| instance(trace, Some(loop_to))));
        }
    }
    Some(lassos)
}

/// Those of the candidates that the evaluator confirms.
pub fn instances<'c>(
    (model, command, scopes): (&Model, &Command, &Scopes),
    candidates: &'c [Instance],
    no_overflow: bool,
) -> Result<Vec<&'c Instance>, String> {
    let mut confirmed = Vec::new();
    for candidate in candidates {
        match recheck(model, &command.goal(), scopes, candidate, no_overflow, &Budget::default()) {
            Ok(()) => confirmed.push(candidate),
            Err(Rejection::Violated { .. }) => {}
            Err(other) => return Err(format!("the evaluator gave up: {other:?}")),
        }
    }
    Ok(confirmed)
}

/// The same for two static instances exactly when one is the other with its atoms renamed.
pub fn shape(model: &Model, instance: &Instance) -> Vec<Relation> {
    let state = &instance.states[0];
    let families =
        model[SigId::UNIV].children.iter().map(|&sig| state.sig(sig).iter().map(|atom| atom[0]).collect_vec());
    let orders = families.map(|atoms| atoms.iter().copied().permutations(atoms.len()).collect_vec());
    let renamed = |order: Vec<Vec<Atom>>| {
        let order = order.concat();
        let rename = |atom: &Atom| order.iter().position(|it| it == atom).map_or(*atom, |new| Atom::Object(new as u32));
        let relation = |relation: &Relation| relation.iter().map(|tuple| tuple.iter().map(rename).collect()).collect();
        state.sigs.iter().chain(&state.fields).map(relation).collect_vec()
    };
    orders.multi_cartesian_product().map(renamed).min().unwrap_or_default()
}

struct Space<'a> {
    model: &'a Model,
    scopes: &'a Scopes,
    objects: Vec<Object>,
    limit: usize,
}

impl Space<'_> {
    /// Signatures are declared after their parents, so each is chosen within what those hold.
    fn states(&self) -> Option<Vec<State>> {
        let model = self.model;
        let empty = |count| vec![Relation::new(); count];
        let mut states = vec![State { sigs: empty(model.sigs.len()), fields: empty(model.fields.len()) }];
        for sig in model.sig_ids().filter(|sig| !sig.is_builtin()) {
            let values = |state: &State| Some(self.sig_values(sig, state));
            states = self.extend(states, values, |state| &mut state.sigs[sig.0 as usize])?;
        }
        for field in model.field_ids() {
            let values = |state: &State| self.field_values(field, state);
            states = self.extend(states, values, |state| &mut state.fields[field.0 as usize])?;
        }
        Some(states)
    }

    fn extend(
        &self,
        states: Vec<State>,
        values: impl Fn(&State) -> Option<Vec<Relation>>,
        slot: impl Fn(&mut State) -> &mut Relation,
    ) -> Option<Vec<State>> {
        let mut extended = Vec::new();
        for mut state in states {
            for value in values(&state)? {
                *slot(&mut state) = value;
                extended.push(state.clone());
            }
            if extended.len() > self.limit {
                return None;
            }
        }
        Some(extended)
    }

    fn atoms(&self, sig: SigId, state: &State) -> Vec<Atom> {
        let half = (1 << self.scopes.bitwidth) / 2;
        if sig == SigId::INT {
            (-half..half).map(Atom::Int).collect()
        } else {
            state.sig(sig).iter().map(|it| it[0]).collect()
        }
    }

    fn sig_values(&self, sig: SigId, state: &State) -> Vec<Relation> {
        let pool: BTreeSet<Atom> = match &self.model[sig].kind {
            SigKind::Univ | SigKind::Extends(SigId::UNIV) => {
                self.objects.iter().positions(|object| object.sig == sig).map(|it| Atom::Object(it as u32)).collect()
            }
            SigKind::Extends(parent) => self.atoms(*parent, state).into_iter().collect(),
            SigKind::Subset(parents) | SigKind::Union(parents) => {
                parents.iter().flat_map(|&parent| self.atoms(parent, state)).collect()
            }
        };
        let exact_size = self.scopes.of(sig).filter(|size| size.exact).map(|size| size.atoms as usize);
        let subsets = pool.into_iter().map(|atom| Tuple::from_slice(&[atom])).powerset();
        subsets.filter(|atoms| exact_size.is_none_or(|size| atoms.len() == size)).map(Relation::from_iter).collect()
    }

    fn field_values(&self, id: FieldId, state: &State) -> Option<Vec<Relation>> {
        let field = &self.model[id];
        let ends = field
            .ty
            .products()
            .iter()
            .flat_map(|product| product[1..].iter().map(|&sig| self.atoms(sig, state)).multi_cartesian_product());
        let (owners, ends) = (self.atoms(field.owner, state), ends.sorted().dedup().collect_vec());
        let tuple = |owner: Atom, end: &[Atom]| [&[owner], end].concat().into();
        if self.model.sources.in_library(field.span) {
            // The fields of `util/ordering`. All orders are alike, so one will do.
            let atoms = ends.iter().map(|end| end[0]).dedup().collect_vec();
            let windows = atoms.windows(field.ty.arity() - 1).take(if field.ty.arity() == 2 { 1 } else { usize::MAX });
            return Some(vec![windows.map(|end| tuple(owners[0], end)).collect()]);
        }
        let sizes = match &field.body {
            FieldBody::Declared(bound) if bound.multiplicity == Multiplicity::One => 1..=1,
            FieldBody::Declared(bound) if bound.multiplicity == Multiplicity::Lone => 0..=1,
            _ if ends.len() > self.limit.ilog2() as usize => return None,
            _ => 0..=ends.len(),
        };
        let images = sizes.flat_map(|size| ends.iter().combinations(size)).collect_vec();
        if images.len().saturating_pow(owners.len() as u32) > self.limit {
            return None;
        }
        let choices =
            owners.iter().map(|&owner| images.iter().map(move |image| (owner, image))).multi_cartesian_product();
        let relation = |rows: Vec<(Atom, &Vec<&Vec<Atom>>)>| {
            rows.into_iter().flat_map(|(owner, image)| image.iter().map(move |end| tuple(owner, end))).collect()
        };
        Some(choices.map(relation).collect())
    }

    fn static_part(&self, state: &State) -> Vec<Relation> {
        let sigs = self.model.sig_ids().filter(|&sig| !self.model[sig].is_var).map(|sig| state.sig(sig));
        let fields = self.model.field_ids().filter(|&id| !self.model[id].is_var).map(|id| state.field(id));
        sigs.chain(fields).cloned().collect()
    }
}
