//! Reads an instance of a model from Alloy's instance XML, written by Alloy or by us.
//!
//! The result has a value of the right arity for every signature and field. Nothing here asks
//! whether it meets the model's facts.

use itertools::Itertools;
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

use super::{Atom, Instance, Object, Relation, Skolem, State};
use crate::model::{FieldId, Model, SigId, Type};
use crate::problem::MAX_BITWIDTH;

/// The instance and its skolems, or a clause that says what is wrong with the text.
pub fn read_xml(model: &Model, text: &str) -> Result<(Instance, Vec<Skolem>), String> {
    let document = Document::parse(text).map_err(|error| format!("it is not XML: {error}"))?;
    let elements = children(document.root_element(), "instance").collect_vec();
    let first = *elements.first().ok_or("it has no `instance` element")?;
    let bitwidth = number(first, "bitwidth").filter(|bits| *bits <= MAX_BITWIDTH);
    let bitwidth = bitwidth.ok_or_else(|| format!("its `bitwidth` is not a number from 0 to {MAX_BITWIDTH}"))?;
    let max_seq = number(first, "maxseq").unwrap_or(0).min(((1u64 << bitwidth) / 2).saturating_sub(1) as u32);
    let is_temporal = elements.len() > 1 || number(first, "maxtrace").is_some();
    let loop_to = is_temporal.then(|| number(first, "backloop").map_or(elements.len() - 1, |state| state as usize));
    if loop_to.is_some_and(|state| state >= elements.len()) {
        return Err("its `backloop` names a state that it does not have".into());
    }

    let mut reader = Reader { model, bitwidth, objects: Vec::new(), atoms: FxHashMap::default() };
    for &element in &elements {
        reader.declare_atoms(element)?;
    }
    let states = elements.iter().map(|&element| reader.state(element)).try_collect()?;
    let skolems = reader.skolems(first)?;
    Ok((Instance { objects: reader.objects, states, loop_to, bitwidth, max_seq, witnesses: Vec::new() }, skolems))
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn label<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("label").unwrap_or_default()
}

fn number(node: Node, attribute: &str) -> Option<u32> {
    node.attribute(attribute)?.parse().ok()
}

struct Reader<'m> {
    model: &'m Model,
    bitwidth: u32,
    objects: Vec<Object>,
    atoms: FxHashMap<String, Atom>,
}

impl Reader<'_> {
    fn sig(&self, element: Node) -> Result<SigId, String> {
        let found = self.model.sig_ids().find(|&sig| self.model[sig].label == label(element));
        found.ok_or_else(|| format!("it has a signature `{}`, which the model lacks", label(element)))
    }

    /// The signature that an attribute refers to by its number.
    fn referred(&self, state: Node, from: Node, attribute: &str) -> Result<SigId, String> {
        let id = from.attribute(attribute);
        let element = children(state, "sig").find(|sig| id.is_some() && sig.attribute("ID") == id);
        self.sig(element.ok_or_else(|| format!("no signature has the ID `{}`", id.unwrap_or_default()))?)
    }

    fn declare_atoms(&mut self, state: Node) -> Result<(), String> {
        for element in children(state, "sig") {
            let sig = self.sig(element)?;
            if sig < SigId::STRING || self.model[sig].parent().is_none() {
                continue;
            }
            for name in children(element, "atom").map(label) {
                self.atoms.entry(name.to_owned()).or_insert_with(|| {
                    let text = name.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                    let string = text.filter(|_| sig == SigId::STRING).map(Into::into);
                    self.objects.push(Object { name: name.to_owned(), sig, string });
                    Atom::Object(self.objects.len() as u32 - 1)
                });
            }
        }
        Ok(())
    }

    fn atom(&self, element: Node) -> Result<Atom, String> {
        let (name, half) = (label(element), (1i64 << self.bitwidth) / 2);
        match name.parse() {
            Ok(value) if (-half..half).contains(&value) => Ok(Atom::Int(value)),
            Ok(value) => Err(format!("the integer {value} does not fit in its {} bits", self.bitwidth)),
            Err(_) => self.atoms.get(name).copied().ok_or_else(|| format!("no signature holds the atom `{name}`")),
        }
    }

    fn tuples(&self, element: Node, arity: usize) -> Result<Relation, String> {
        let tuple = |tuple| children(tuple, "atom").map(|atom| self.atom(atom)).try_collect();
        let relation: Relation = children(element, "tuple").map(tuple).try_collect()?;
        match relation.iter().find(|tuple| tuple.len() != arity) {
            Some(odd) => Err(format!("`{}` has a tuple of {} atoms, not {arity}", label(element), odd.len())),
            None => Ok(relation),
        }
    }

    fn state(&self, element: Node) -> Result<State, String> {
        let model = self.model;
        let mut sigs = vec![Relation::new(); model.sigs.len()];
        let mut missing = model.sig_ids().filter(|&sig| !sig.is_builtin()).collect_vec();
        for listed in children(element, "sig") {
            let sig = self.sig(listed)?;
            missing.retain(|&other| other != sig);
            let atoms: Vec<Atom> = children(listed, "atom").map(|atom| self.atom(atom)).try_collect()?;
            for holder in std::iter::successors(Some(sig), |&sig| model[sig].parent()) {
                if holder >= SigId::STRING {
                    sigs[holder.0 as usize].extend(atoms.iter().map(|&atom| [atom][..].into()));
                }
            }
        }
        if let Some(&sig) = missing.first() {
            return Err(format!("it lacks the signature `{}`", model[sig].label));
        }

        let mut fields = vec![None; model.fields.len()];
        for listed in children(element, "field") {
            let owner = &model[self.referred(element, listed, "parentID")?];
            let found = owner.fields.iter().find(|&&field| model[field].name == label(listed));
            let field =
                *found.ok_or_else(|| format!("`{}` has no field `{}` in the model", owner.name, label(listed)))?;
            fields[field.0 as usize] = Some(self.tuples(listed, model[field].ty.arity())?);
        }
        let given =
            |(id, value): (FieldId, Option<_>)| value.ok_or_else(|| format!("it lacks the field `{}`", model[id].name));
        Ok(State { sigs, fields: model.field_ids().zip(fields).map(given).try_collect()? })
    }

    fn skolems(&self, state: Node) -> Result<Vec<Skolem>, String> {
        let skolem = |element: Node| {
            let product =
                |types| children(types, "type").map(|column| self.referred(state, column, "ID")).try_collect();
            let products: Vec<smallvec::SmallVec<_>> = children(element, "types").map(product).try_collect()?;
            let arity = products.iter().map(|product| product.len()).all_equal_value().ok().filter(|arity| *arity > 0);
            let arity = arity.ok_or_else(|| format!("the skolem `{}` has no type", label(element)))?;
            let value = self.tuples(element, arity)?;
            Ok(Skolem { name: label(element).to_owned(), ty: Type::Relation { arity, products }, value })
        };
        children(state, "skolem").map(skolem).collect()
    }
}
