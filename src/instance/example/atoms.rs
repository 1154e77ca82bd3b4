//! Gives the atoms of an instance names that a formula can use, and declares the variables among those names.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::Spelling;
use crate::instance::{Atom, Instance};
use crate::model::{Model, SigId};

pub struct Atoms {
    /// By the number of the object. A string goes by its literal, and the atom of a `one sig` by the signature.
    names: BTreeMap<u32, String>,
    /// The `one sig`s that stand for their atoms.
    constants: BTreeSet<SigId>,
    /// The variables, by the most specific signature of their atoms that can be named.
    groups: BTreeMap<SigId, Group>,
}

#[derive(Default)]
struct Group {
    variables: Vec<String>,
    /// The signature without those that extend it, so that no two groups can share an atom.
    range: String,
    /// The states in which its atoms first exist. An atom of a `var` signature can be chosen only there.
    births: BTreeSet<usize>,
}

impl Atoms {
    pub fn new(model: &Model, spelling: &Spelling, instance: &Instance) -> Atoms {
        let mut atoms = Atoms { names: BTreeMap::new(), constants: BTreeSet::new(), groups: BTreeMap::new() };
        let sigs = model.sigs.iter().map(|sig| sig.name.clone());
        let fields = model.fields.iter().map(|field| field.name.clone());
        let mut taken: BTreeSet<String> =
            sigs.chain(fields).chain(model.funcs.iter().map(|func| func.name.clone())).collect();

        for number in mentioned(model, spelling, instance) {
            let object = &instance.objects[number as usize];
            let ancestors = std::iter::successors(Some(object.sig), |&sig| model[sig].parent());
            let named = ancestors.filter_map(|sig| Some((sig, spelling.sig(sig)?))).collect_vec();
            let name = if object.string.is_some() {
                object.name.clone()
            } else if let Some(&(sig, name)) = named.iter().find(|(sig, _)| model.is_static_singleton(*sig)) {
                atoms.constants.insert(sig);
                name.to_owned()
            } else {
                let name = fresh(&object.name, &mut taken);
                let home = named.first().map_or(SigId::UNIV, |&(sig, _)| sig);
                let group = atoms.groups.entry(home).or_default();
                let atom = [Atom::Object(number)];
                group.births.extend(instance.states.iter().position(|state| state.sig(object.sig).contains(&atom[..])));
                group.range = own_atoms(model, spelling, home);
                group.variables.push(name.clone());
                name
            };
            atoms.names.insert(number, name);
        }
        atoms
    }

    pub fn is_name_of_its_atom(&self, sig: SigId) -> bool {
        self.constants.contains(&sig)
    }

    /// As in `Node0->3`; `None` if an atom has no name.
    pub fn tuple(&self, tuple: &[Atom]) -> Option<String> {
        let name = |atom: &Atom| match atom {
            Atom::Object(number) => self.names.get(number).cloned(),
            Atom::Int(value) => Some(value.to_string()),
        };
        Some(tuple.iter().map(name).collect::<Option<Vec<String>>>()?.join("->"))
    }

    /// As in `disj Node0, Node1: Node`.
    pub fn declarations(&self) -> Vec<String> {
        self.groups.values().map(Group::declaration).collect()
    }
}

impl Group {
    fn declaration(&self) -> String {
        let in_state = |&time: &usize| match time {
            0 if self.births.len() == 1 => self.range.clone(),
            _ if self.range.contains(' ') => format!("({}){}", self.range, "'".repeat(time)),
            _ => format!("{}{}", self.range, "'".repeat(time)),
        };
        let disj = if self.variables.len() > 1 { "disj " } else { "" };
        format!("{disj}{}: {}", self.variables.join(", "), self.births.iter().map(in_state).join(" + "))
    }
}

/// The objects in the signatures and fields that can be named.
fn mentioned(model: &Model, spelling: &Spelling, instance: &Instance) -> BTreeSet<u32> {
    let mut objects = BTreeSet::new();
    for state in &instance.states {
        let sigs = model.sig_ids().filter(|&id| spelling.sig(id).is_some()).map(|id| state.sig(id));
        let fields = model.field_ids().filter(|&id| spelling.field(id).is_some()).map(|id| state.field(id));
        for atom in sigs.chain(fields).flatten().flatten() {
            if let Atom::Object(number) = atom {
                objects.insert(*number);
            }
        }
    }
    objects
}

/// `Node0` for the atom `graph/Node$0`, with a `_` added for as long as that is taken.
fn fresh(atom: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = atom.rsplit('/').next().unwrap_or(atom).replace('$', "");
    while !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}

fn own_atoms(model: &Model, spelling: &Spelling, sig: SigId) -> String {
    std::iter::once(&sig).chain(&model[sig].children).filter_map(|&id| spelling.sig(id)).join(" - ")
}
