//! Lays instances side by side, so that each signature, field and parameter has one row for all of them.

use itertools::Itertools;

use super::rows::{self, Atom, Entry, RowWriter};
use super::{Clock, Kinds, Lanes, Table, Var};
use crate::eval::Width;
use crate::instance::{self, Instance, Relation};
use crate::model::{FieldId, Model, SigId, Type};

/// With more bits than this, `Int` holds only the integers that the instances have.
const MAX_LISTED_BITWIDTH: u32 = 7;

/// An instance, with a value for each parameter of the exercise.
#[derive(Clone, Debug)]
pub struct Example {
    pub instance: Instance,
    pub arguments: Vec<Relation>,
}

pub struct World {
    pub clock: Clock,
    pub width: Width,
    sigs: Vec<Vec<Entry>>,
    fields: Vec<Vec<Entry>>,
    params: Vec<Vec<Entry>>,
    /// Each atom, in all lanes of the instances that have it at some time.
    atoms: Vec<Entry>,
}

impl World {
    /// Takes as many of the examples as fit, from the first on. With `sees_past`, each goes twice around its loop.
    pub fn new<'e>(model: &Model, examples: impl IntoIterator<Item = &'e Example>, sees_past: bool) -> Option<World> {
        let mut examples = examples.into_iter().peekable();
        let first = *examples.peek()?;
        let bitwidth = first.instance.bitwidth;
        if bitwidth > rows::MAX_BITWIDTH {
            return None;
        }
        let mut world = World {
            clock: Clock::default(),
            width: Width::of(&first.instance),
            sigs: vec![Vec::new(); model.sigs.len()],
            fields: vec![Vec::new(); model.fields.len()],
            params: vec![Vec::new(); first.arguments.len()],
            atoms: Vec::new(),
        };
        for example in examples.filter(|example| example.instance.bitwidth == bitwidth) {
            if let Some(atoms) = numbered(model, &example.instance) {
                world.add(example, &atoms, sees_past);
            }
        }
        world.add_built_ins(model, &first.instance);
        (!world.clock.all.is_empty()).then_some(world)
    }

    fn add(&mut self, Example { instance, arguments }: &Example, atoms: &[Atom], sees_past: bool) {
        let lap = instance.loop_to.map_or(&instance.states[..], |start| &instance.states[start..]);
        let second_lap = if sees_past { lap } else { &[] };
        let Some(lanes) = self.clock.add(instance.states.len() + second_lap.len(), lap.len()) else { return };
        let everywhere = Lanes::of(lanes.clone());
        for (lane, state) in lanes.zip(instance.states.iter().chain(second_lap)) {
            let rows = self.sigs.iter_mut().zip(&state.sigs).chain(self.fields.iter_mut().zip(&state.fields));
            for (row, relation) in rows {
                row.extend(entries(relation, atoms, Lanes::of([lane])));
            }
        }
        for (row, relation) in self.params.iter_mut().zip(arguments) {
            row.extend(entries(relation, atoms, everywhere));
        }
        let used = atoms.iter().filter(|&&atom| atom != UNUSED);
        self.atoms.extend(used.map(|&atom| Entry { tuple: atom.into(), lanes: everywhere }));
    }

    /// Fills in `Int`, `seq/Int` and `univ`, and puts every row in order.
    fn add_built_ins(&mut self, model: &Model, instance: &Instance) {
        let in_fields = self.fields.iter().flat_map(|row| rows::numbers(row)).map(|(number, _)| number).collect_vec();
        let numbers = match in_fields[..] {
            [] => vec![0],
            _ if instance.bitwidth > MAX_LISTED_BITWIDTH => in_fields,
            _ => (self.width.min..=self.width.max).collect(),
        };
        let all = self.clock.all;
        let entry = |number| Entry { tuple: rows::atom_of_number(number).into(), lanes: all };
        self.sigs[SigId::INT.0 as usize] = numbers.into_iter().map(entry).collect();
        self.sigs[SigId::SEQ_INT.0 as usize] = (0..instance.max_seq.into()).map(entry).collect();
        self.atoms.extend(&self.sigs[SigId::INT.0 as usize]);
        let tops = model[SigId::UNIV].children.iter().flat_map(|top| &self.sigs[top.0 as usize]);
        self.sigs[SigId::UNIV.0 as usize] = tops.copied().collect();

        for row in self.sigs.iter_mut().chain(&mut self.fields).chain(&mut self.params).chain([&mut self.atoms]) {
            let unordered = std::mem::take(row);
            RowWriter::new(row).add_each(&unordered, |entry| entry.lanes);
        }
    }

    pub fn sig(&self, sig: SigId) -> Table {
        Table::constant(1, self.sigs[sig.0 as usize].clone())
    }

    pub fn field(&self, field: FieldId, arity: usize) -> Option<Table> {
        (arity <= rows::MAX_ARITY).then(|| Table::constant(arity, self.fields[field.0 as usize].clone()))
    }

    pub fn param(&self, index: usize, arity: usize) -> Option<Table> {
        Some(Table::constant(arity, self.params.get(index).filter(|_| arity <= rows::MAX_ARITY)?.clone()))
    }

    pub fn number(&self, number: i64) -> Table {
        let tuple = rows::atom_of_number(self.width.wrap(number.into()).value).into();
        Table::constant(1, vec![Entry { tuple, lanes: self.clock.all }])
    }

    pub fn iden(&self) -> Vec<Entry> {
        let pair = |atom: &Entry| Entry { tuple: rows::concatenated(atom.tuple, atom.tuple, 1), ..*atom };
        self.sigs[SigId::UNIV.0 as usize].iter().map(pair).collect()
    }

    pub fn var(&self, var: Var) -> Table {
        let is_value = |atom: &&Entry| Kinds::of(rows::last(atom.tuple)).meets(var.kinds);
        let mut values = self.atoms.iter().filter(is_value).copied().collect_vec();
        if values.is_empty() {
            // A table needs a row. This one stands for an atom that no lane has.
            values.push(Entry { tuple: UNUSED.into(), lanes: self.clock.all });
        }
        Table::of_var(var, values)
    }
}

/// The number of an object that no state has.
const UNUSED: Atom = 0;

impl Kinds {
    /// Those of the atoms that a set of this type may hold.
    pub fn of_type(model: &Model, ty: &Type) -> Kinds {
        let of_sig = |sig| top_level_number(model, sig).map_or(Kinds::ALL.0, |number| 1 << number);
        Kinds(ty.products().iter().fold(0, |kinds, product| kinds | of_sig(product[0])))
    }
}

/// Which top-level signature a primitive one lies in, counted from `Int` as 0. `None` for `univ`, and past the 63rd.
fn top_level_number(model: &Model, sig: SigId) -> Option<u16> {
    let top = std::iter::successors(Some(sig), |&sig| model[sig].parent()).find(|&sig| model[sig].is_top_level())?;
    let others = model[SigId::UNIV].children.iter().filter(|&&other| other != SigId::INT);
    let number = std::iter::once(&SigId::INT).chain(others).position(|&other| other == top)?;
    (number < u64::BITS as usize).then_some(number as u16)
}

/// Numbers the objects from 0 within each top-level signature, so that all instances share a few atoms.
fn numbered(model: &Model, instance: &Instance) -> Option<Vec<Atom>> {
    let mut counts = [0_u8; u64::BITS as usize];
    let mut atoms = Vec::new();
    for object in &instance.objects {
        if object.sig == SigId::UNIV {
            atoms.push(UNUSED);
            continue;
        }
        let top = top_level_number(model, object.sig)?;
        let count = &mut counts[usize::from(top)];
        atoms.push(top << u8::BITS | Atom::from(*count));
        *count = count.checked_add(1)?;
    }
    Some(atoms)
}

fn entries<'a>(relation: &'a Relation, atoms: &'a [Atom], lanes: Lanes) -> impl Iterator<Item = Entry> + 'a {
    let packed = |atom: &instance::Atom| match *atom {
        instance::Atom::Object(index) => atoms[index as usize],
        instance::Atom::Int(number) => rows::atom_of_number(number),
    };
    relation.iter().map(move |tuple| {
        let tuple = tuple.iter().fold(0, |start, atom| rows::concatenated(start, packed(atom).into(), 1));
        Entry { tuple, lanes }
    })
}
