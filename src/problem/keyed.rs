//! Signatures whose atoms are told apart by some of their fields, as the rows of a table are by its key.
//!
//! Such a signature gets one object for each value that the key may have, in place of those that its scope gives
//! it. The fields of the key are then constant, the scope becomes a bound on the size, and no renaming of the
//! signature's atoms is left. This keeps the instances up to symmetry: each has exactly one renaming in which
//! every atom is the object of its own key. Whoever gives a [`Key`] must have shown that it is one.

use itertools::Itertools;
use smallvec::SmallVec;

use super::atoms::Atoms;
use super::build::Builder;
use super::{Columns, Halt, Object, Op, Problem};
use crate::instance::{Atom, Instance, Relation, Tuple};
use crate::model::{FieldBody, FieldId, Model, Multiplicity, SigId};

/// No two atoms of the signature agree on all of these fields.
#[derive(Clone, Debug)]
pub struct Key {
    /// It is static, top-level and not extended.
    pub sig: SigId,
    /// Each with the objects that it may hold, which are whole classes.
    pub columns: Vec<(FieldId, Vec<u32>)>,
}

impl Key {
    /// How many values it may have.
    pub fn size(&self) -> usize {
        self.columns.iter().map(|(_, objects)| objects.len()).fold(1, usize::saturating_mul)
    }

    /// The key that has all the fields of a signature that could be part of one, for each signature that could have one.
    pub fn widest(model: &Model, problem: &Problem) -> Result<Vec<Key>, Halt> {
        let atoms = Atoms::new(model, &problem.scopes)?;
        let is_plain = |&sig: &SigId| !model[sig].is_var && model[sig].children.is_empty();
        let key = |sig: SigId| {
            let column = |&field: &FieldId| Some((field, column(model, &atoms, field)?));
            Key { sig, columns: model[sig].fields.iter().filter_map(column).collect() }
        };
        Ok(super::atoms::top_level(model).filter(is_plain).map(key).collect())
    }
}

/// The objects that a field may hold, if it gives each atom one object of another signature, for all time.
fn column(model: &Model, atoms: &Atoms, id: FieldId) -> Option<Vec<u32>> {
    let field = &model[id];
    let is_function = matches!(&field.body, FieldBody::Declared(bound) if bound.multiplicity == Multiplicity::One);
    if !is_function || field.is_var || field.ty.arity() != 2 {
        return None;
    }
    let targets = field.ty.products().iter().map(|product| product[1]).collect_vec();
    if targets.iter().any(|&target| target.is_builtin() || target == field.owner) {
        return None;
    }
    Some(targets.into_iter().flat_map(|target| atoms.possible(target)).sorted().dedup().collect())
}

/// A signature with an object for each value of its key.
pub struct Keyed {
    pub key: Key,
    /// The objects that its scope gives it. No relation of the problem holds them.
    seats: Vec<u32>,
    /// Each of its objects with the values of the key's fields, in the order of both.
    pub rows: Vec<(u32, SmallVec<[u32; 3]>)>,
}

impl Builder<'_> {
    /// Gives each keyed signature its objects. This comes before any signature is declared.
    pub(super) fn make_keyed_objects(&mut self) -> Result<(), Halt> {
        for key in self.input.keys {
            let seats = self.atoms.possible(key.sig);
            self.classes.retain(|class| *class != seats);
            let mut rows = Vec::new();
            for values in key.columns.iter().map(|(_, objects)| objects.iter().copied()).multi_cartesian_product() {
                let object = self.atoms.add(Object { home: key.sig, string: None })?;
                rows.push((object, values.into()));
            }
            let index = key.sig.0 as usize;
            self.atoms.lower[index].clear();
            self.atoms.optional[index] = rows.iter().map(|&(object, _)| object).collect();
            self.keyed.push(Keyed { key: key.clone(), seats, rows });
        }
        Ok(())
    }

    /// Fixes the fields of each key, and keeps an exact scope, which the bounds no longer do.
    pub(super) fn fix_keys(&mut self) -> Result<(), Halt> {
        for (index, key) in self.input.keys.iter().enumerate() {
            let atoms = self.sig(key.sig)?;
            for (position, &(field, _)) in key.columns.iter().enumerate() {
                let rows = self.keyed[index].rows.iter();
                let pairs =
                    rows.map(|(object, values)| Tuple::from_iter([*object, values[position]].map(Atom::Object)));
                let table = self.constant(2, Columns::only(1), pairs.collect());
                let value = self.terms.make(Op::Domain, &[table, atoms]);
                self.terms.key_tables.insert(value, table);
                self.fixed_fields.insert(field, value);
            }
            if let Some(size) = self.input.scopes.of(key.sig)
                && size.exact
            {
                let has_too_few = self.terms.make(Op::AtMost(size.atoms - 1), &[atoms]);
                self.declared.push(self.terms.not(has_too_few));
            }
        }
        Ok(())
    }
}

impl Problem {
    /// Renames the atoms of keyed signatures to those that their scopes give them. The instance then has the
    /// same objects as one of the same problem without keys.
    pub fn seat_keyed_atoms(&self, instance: &mut Instance) {
        if self.keyed.is_empty() {
            return;
        }
        // By its new number, the old number of each object. Strings come after the objects of keys.
        let is_of_key = |object: &u32| self.keyed.iter().any(|keyed| keyed.has(*object));
        let mut sources = (0..self.objects.len() as u32).filter(|object| !is_of_key(object)).collect_vec();
        for keyed in &self.keyed {
            let used = instance.states[0].sig(keyed.key.sig).iter().map(|tuple| tuple[0]);
            for (&seat, atom) in keyed.seats.iter().zip(used) {
                if let Atom::Object(object) = atom {
                    sources[seat as usize] = object;
                }
            }
        }
        let mut targets = vec![None; self.objects.len()];
        for (new, &old) in (0..).zip(&sources) {
            targets[old as usize] = Some(new);
        }

        instance.objects = sources.iter().map(|&old| instance.objects[old as usize].clone()).collect();
        let rename = |atom: &Atom| match *atom {
            Atom::Object(old) => targets[old as usize].map(Atom::Object),
            int => Some(int),
        };
        let in_states = instance.states.iter_mut().flat_map(|state| state.sigs.iter_mut().chain(&mut state.fields));
        for relation in in_states.chain(instance.witnesses.iter_mut().map(|witness| &mut witness.value)) {
            // Only the witness of a false branch can hold an object that is not in use.
            let renamed = relation.iter().filter_map(|tuple| tuple.iter().map(rename).collect::<Option<Tuple>>());
            *relation = renamed.collect::<Relation>();
        }
    }
}

impl Keyed {
    fn has(&self, object: u32) -> bool {
        self.rows.binary_search_by_key(&object, |&(own, _)| own).is_ok()
    }
}
