//! An instance as text that a person can read.
//!
//! Each family of signatures becomes a table with a row for each atom. An ordered signature becomes a
//! trace: its atoms in order, each with the atoms that lead from it to the next. What varies with time
//! follows as a lasso. Every tuple of the signatures shown appears somewhere.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::events::transition_text;
use super::lasso::lasso;
use super::names::{Names, family, field_name, is_constant, shown_fields, shown_sigs};
use super::order::{Links, Order, links, orders, rows_of};
use super::style::{Style, hanging};
use super::table::Table;
use crate::instance::{Atom, Instance, Skolem, State, Transition};
use crate::model::{FieldBody, FieldId, Model, Multiplicity, Shape, SigId};

/// Paragraphs with an empty line between them; nothing if the declarations leave nothing to tell.
pub fn instance_text(model: &Model, instance: &Instance, skolems: &[Skolem], style: Style) -> String {
    let names = Names { model, instance };
    let orders = orders(model, instance);
    let mut picture = Picture { model, names, state: &instance.states[0], placed: BTreeSet::new(), moved: Vec::new() };
    let (mut tables, mut lines) = (Vec::new(), String::new());
    for order in &orders {
        match picture.trace(order) {
            table if table.header.len() > 1 => tables.push(table),
            _ => {
                let atoms = order.atoms.iter().map(|&atom| names.atom(atom)).join(", ");
                lines += &hanging(&format!("{}, in order: ", model.short_label(order.sig)), &atoms);
            }
        }
    }
    for sig in shown_sigs(model).filter(|&sig| family(model, sig) == sig) {
        let is_subset = model[sig].parent().is_none();
        let all = instance.ever(sig).into_iter().map(|tuple| tuple[0]).collect_vec();
        let atoms = all.iter().copied().filter(|&atom| !picture.placed.contains(&(sig, atom)));
        let atoms = atoms.sorted_by_key(|&atom| picture.home(atom)).collect_vec();
        let table = picture.table(sig, &atoms, &[]);
        let is_told = (atoms.is_empty() && !all.is_empty()) || (!is_subset && is_constant(model, sig));
        if table.header.len() > 1 {
            tables.push(table);
        } else if !is_told && !model[sig].is_var {
            lines += &hanging(&format!("{} = ", model.short_label(sig)), &names.set(all.iter().map(|&atom| [atom])));
        }
    }
    let mut paragraphs = tables.iter().map(|table| table.text(style)).collect_vec();
    paragraphs.push(lines);
    paragraphs.push(picture.events());
    paragraphs.push(lasso(names, style));
    paragraphs.push(skolems.iter().map(|it| hanging(&format!("{} = ", it.name), &names.value(&it.value))).collect());
    paragraphs.iter().filter(|paragraph| !paragraph.is_empty()).join("\n")
}

struct Picture<'a> {
    model: &'a Model,
    names: Names<'a>,
    state: &'a State,
    /// The atoms that a trace shows, each with its family.
    placed: BTreeSet<(SigId, Atom)>,
    /// The fields that a trace shows state by state, and not with their owners.
    moved: Vec<FieldId>,
}

impl Picture<'_> {
    fn home(&self, atom: Atom) -> SigId {
        match atom {
            Atom::Object(index) => self.names.instance.objects[index as usize].sig,
            Atom::Int(_) => SigId::INT,
        }
    }

    /// The events between the atoms of an order, unless a table shows just those beside its states.
    fn events(&self) -> String {
        let steps = self.names.instance.transitions.iter().filter(|step| step.atoms.is_some());
        let is_in_table = |step: &Transition| {
            let is_link = |name: &str| self.placed.iter().any(|&(sig, _)| self.model[sig].name == name);
            matches!(&step.events[..], [only] if is_link(&only.name))
        };
        if steps.clone().all(is_in_table) {
            return String::new();
        }
        steps.map(|step| transition_text(self.names, step) + "\n").collect()
    }

    /// A row for each atom, with the static fields that some of them have.
    fn table(&self, sig: SigId, atoms: &[Atom], hidden: &[FieldId]) -> Table {
        let model = self.model;
        let has = |atom: Atom, field: FieldId| {
            self.names.instance.states.iter().any(|state| state.sig(model[field].owner).contains(&[atom][..]))
        };
        let belongs = |&field: &FieldId| {
            let is_here = family(model, model[field].owner) == family(model, sig) && !model[field].is_var;
            is_here && !hidden.iter().chain(&self.moved).contains(&field) && atoms.iter().any(|&atom| has(atom, field))
        };
        let fields = shown_fields(model).filter(belongs).collect_vec();
        let row = |&atom: &Atom| {
            let value = |field| self.names.value(rows_of(self.state.field(field), atom));
            let cells = fields.iter().map(|&field| if has(atom, field) { value(field) } else { String::new() });
            std::iter::once(self.names.atom(atom).into_owned()).chain(cells).collect()
        };
        let columns = fields.iter().map(|&field| model[field].name.clone());
        let header = std::iter::once(model.short_label(sig).to_owned()).chain(columns).collect();
        Table { header, rows: atoms.iter().map(row).collect(), beside: None }
    }

    fn trace(&mut self, order: &Order) -> Table {
        let mut table = self.table(order.sig, &order.atoms, &[]);
        self.placed.extend(order.atoms.iter().map(|&atom| (family(self.model, order.sig), atom)));
        if table.header.len() == 1 {
            self.add_timed_fields(&mut table, order);
        }
        match links(self.model, self.state, order) {
            Some(links) => self.with_links(table, &links),
            None => table,
        }
    }

    /// Where the states are mere instants, as in `keys: Key -> Time`, each gets the fields that end in it.
    fn add_timed_fields(&mut self, table: &mut Table, order: &Order) {
        let model = self.model;
        let ends_in_order = |&id: &FieldId| model[id].ty.products().iter().all(|it| it.last() == Some(&order.sig));
        let is_wide = |id: FieldId| model[id].ty.arity() > 2;
        let is_set =
            |id: FieldId| matches!(&model[id].body, FieldBody::Declared(it) if it.multiplicity == Multiplicity::Set);
        let is_seq =
            |id: FieldId| matches!(&model[id].body, FieldBody::Declared(it) if matches!(it.shape, Shape::Seq(_)));
        let may_be_timed = |&id: &FieldId| !model[id].is_var && !is_seq(id) && (is_wide(id) || is_set(id));
        let timed = shown_fields(model).filter(may_be_timed).filter(ends_in_order);
        // A plain `set Key` is no sign that keys are instants.
        if !timed.clone().any(is_wide) {
            return;
        }
        for id in timed {
            let last = model[id].ty.arity() - 1;
            table.header.push(field_name(model, id));
            for (row, &instant) in table.rows.iter_mut().zip(&order.atoms) {
                let now = self.state.field(id).iter().filter(|tuple| tuple[last] == instant);
                row.push(self.names.set(now.map(|tuple| &tuple[..last])));
            }
            self.moved.push(id);
        }
    }

    /// Puts each link beside the state that it leaves. Further links of a state get rows of their own.
    fn with_links(&mut self, states: Table, links: &Links) -> Table {
        let atoms = links.leaving.values().flatten().copied().collect_vec();
        let mut moves = self.table(links.family, &atoms, &[links.from, links.to]);
        self.placed.extend(atoms.iter().map(|&atom| (links.family, atom)));
        moves.header[0] += &format!(" ({} → {})", self.model[links.from].name, self.model[links.to].name);

        let (left, right) = (states.header.len(), moves.header.len());
        let (mut move_rows, mut rows) = (moves.rows.into_iter(), Vec::new());
        for (position, state) in states.rows.into_iter().enumerate() {
            let beside = move_rows.by_ref().take(links.leaving.get(&position).map_or(0, Vec::len));
            for pair in std::iter::once(state).zip_longest(beside) {
                let (state, link) = pair.or_else(|| vec![String::new(); left], || vec![String::new(); right]);
                rows.push([state, link].concat());
            }
        }
        Table { header: [states.header, moves.header].concat(), rows, beside: Some(left) }
    }
}
