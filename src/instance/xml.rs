//! Reads an instance of a model from Alloy's instance XML, written by Alloy or by us.
//!
//! The result has a value of the right arity for every signature and field. Nothing here asks
//! whether it meets the model's facts.

use itertools::Itertools;
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use super::{Atom, Instance, Object, Relation, Skolem, State};
use crate::model::{FieldId, MAX_BITWIDTH, Model, SigId, Type};
use crate::syntax::unquote;

/// The instance and its skolems, or a clause that says what is wrong with the text.
pub fn read_xml(model: &Model, text: &str) -> Result<(Instance, Vec<Skolem>), String> {
    let text = join_surrogates(text);
    let document = Document::parse(&text).map_err(|error| format!("it is not XML: {error}"))?;
    let root = document.root_element();
    let elements = children(root, "instance").collect_vec();
    let first = *elements.first().ok_or("it has no `instance` element")?;
    let bitwidth = number(first, "bitwidth").filter(|bits| *bits <= MAX_BITWIDTH);
    let bitwidth = bitwidth.ok_or_else(|| format!("its `bitwidth` is not a number from 0 to {MAX_BITWIDTH}"))?;
    let largest_integer = ((1u64 << bitwidth) / 2).saturating_sub(1) as u32;
    let max_seq = number(first, "maxseq").unwrap_or(0).min(largest_integer);

    let length = trace_length(first, elements.len())?;
    // A static command has -1 as its `maxtrace`.
    let is_temporal = length > 1 || number(first, "maxtrace").is_some();
    let loop_to = if is_temporal { Some(loop_start(first, length)?) } else { None };
    // Elements past the trace repeat its loop, for the skolems that look into the past. Only whole laps are of use.
    let lap = length - loop_to.unwrap_or(0);
    let unrolled = &elements[..elements.len() - (elements.len() - length) % lap];

    let is_ours = root.attribute("builddate").is_some_and(|date| date.starts_with("temper "));
    let has_escapes = is_ours && !first.has_attribute("looplength");
    let mut reader = Reader { model, bitwidth, has_escapes, objects: Vec::new(), atoms: FxHashMap::default() };
    for &element in unrolled {
        reader.declare_atoms(element)?;
    }
    let states = elements[..length].iter().map(|&element| reader.state(element)).try_collect()?;
    let skolems = children(first, "skolem").map(|skolem| reader.skolem(skolem, unrolled)).try_collect()?;
    Ok((
        Instance {
            objects: reader.objects,
            states,
            loop_to,
            bitwidth,
            max_seq,
            witnesses: Vec::new(),
            transitions: Vec::new(),
        },
        skolems,
    ))
}

/// Alloy writes a character past U+FFFF, such as an emoji, as references to its two halves in UTF-16, which XML forbids.
fn join_surrogates(text: &str) -> String {
    const PAIR_BYTES: usize = "&#xd83d;&#xde00;".len();
    let character = |pair: &str| {
        let (high, low) = pair.strip_prefix("&#x")?.strip_suffix(';')?.split_once(";&#x")?;
        let halves = [u16::from_str_radix(high, 16).ok()?, u16::from_str_radix(low, 16).ok()?];
        char::decode_utf16(halves).exactly_one().ok()?.ok()
    };
    let mut joined = String::with_capacity(text.len());
    let mut copied = 0;
    for (start, _) in text.match_indices("&#xd") {
        if let Some(whole) = text.get(start..start + PAIR_BYTES).and_then(character) {
            joined.push_str(&text[copied..start]);
            joined.push(whole);
            copied = start + PAIR_BYTES;
        }
    }
    joined + &text[copied..]
}

/// How many of the `listed` states make up the trace.
fn trace_length(head: Node, listed: usize) -> Result<usize, String> {
    let Some(written) = head.attribute("tracelength") else { return Ok(listed) };
    let length = written.parse().ok().filter(|length| (1..=listed).contains(length));
    length.ok_or_else(|| format!("its `tracelength` is not a number from 1 to {listed}, the states that it lists"))
}

/// The state that follows the last one. Alloy 6.2.0 gives the length of the loop, and other writers its start.
fn loop_start(head: Node, length: usize) -> Result<usize, String> {
    let from_length = |written: &str| {
        let lap = written.parse::<usize>().ok().filter(|lap| (1..=length).contains(lap));
        lap.map(|lap| length - lap).ok_or_else(|| format!("its `looplength` is not a number from 1 to {length}"))
    };
    let from_start = |written: &str| {
        let start = written.parse::<usize>().ok().filter(|start| *start < length);
        start.ok_or("its `backloop` names a state that it does not have")
    };
    let by_length = head.attribute("looplength").map(from_length).transpose()?;
    let by_start = head.attribute("backloop").map(from_start).transpose()?;
    match (by_length, by_start) {
        (Some(one), Some(other)) if one != other => {
            Err("its `looplength` and its `backloop` give different loops".into())
        }
        (Some(start), _) | (None, Some(start)) => Ok(start),
        (None, None) if length == 1 => Ok(0),
        (None, None) => Err("it has neither `looplength` nor `backloop`, so its loop is unknown".into()),
    }
}

fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn label<'a>(node: Node<'a, '_>) -> &'a str {
    node.attribute("label").unwrap_or_default()
}

/// A label as the model spells its names: with each accent joined to its letter.
fn as_name(label: &str) -> String {
    label.nfc().collect()
}

fn number(node: Node, attribute: &str) -> Option<u32> {
    node.attribute(attribute)?.parse().ok()
}

struct Reader<'m> {
    model: &'m Model,
    bitwidth: u32,
    /// Whether strings are spelt as in a model, with `\n` and `\"`, as they are in our XML that has no `looplength`.
    has_escapes: bool,
    objects: Vec<Object>,
    atoms: FxHashMap<String, Atom>,
}

impl Reader<'_> {
    fn sig(&self, element: Node) -> Result<SigId, String> {
        let name = as_name(label(element));
        let found = self.model.sig_ids().find(|&sig| self.model[sig].label == name);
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
                if !self.atoms.contains_key(name) {
                    self.atoms.insert(name.to_owned(), Atom::Object(self.objects.len() as u32));
                    self.objects.push(self.object(name, sig));
                }
            }
        }
        Ok(())
    }

    fn object(&self, label: &str, sig: SigId) -> Object {
        let quoted = label.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match quoted.filter(|_| sig == SigId::STRING) {
            Some(_) if self.has_escapes => Object::of_string(unquote(label).into()),
            Some(text) => Object::of_string(text.into()),
            None => Object { name: as_name(label), sig, string: None },
        }
    }

    fn atom(&self, element: Node) -> Result<Atom, String> {
        let name = label(element);
        let half = (1i64 << self.bitwidth) / 2;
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
            let name = as_name(label(listed));
            let found = owner.fields.iter().find(|&&field| model[field].name == name);
            let field =
                *found.ok_or_else(|| format!("`{}` has no field `{}` in the model", owner.name, label(listed)))?;
            fields[field.0 as usize] = Some(self.tuples(listed, model[field].ty.arity())?);
        }
        let given =
            |(id, value): (FieldId, Option<_>)| value.ok_or_else(|| format!("it lacks the field `{}`", model[id].name));
        Ok(State { sigs, fields: model.field_ids().zip(fields).map(given).try_collect()? })
    }

    /// `element` is the skolem in the first of the states.
    fn skolem(&self, element: Node, states: &[Node]) -> Result<Skolem, String> {
        let name = label(element);
        let product =
            |types| children(types, "type").map(|column| self.referred(states[0], column, "ID")).try_collect();
        let products: Vec<smallvec::SmallVec<_>> = children(element, "types").map(product).try_collect()?;
        let arity = products.iter().map(|product| product.len()).all_equal_value().ok().filter(|arity| *arity > 0);
        let arity = arity.ok_or_else(|| format!("the skolem `{name}` has no type"))?;
        let value = self.tuples(element, arity)?;

        // Overloaded functions share a label, and a state that leaves a skolem out does not change it.
        let namesakes = |state| children(state, "skolem").filter(|other| label(*other) == name);
        let position = namesakes(states[0]).take_while(|other| *other != element).count();
        let value_in = |&state| self.tuples(namesakes(state).nth(position).unwrap_or(element), arity);
        let mut later: Vec<Relation> = states[1..].iter().map(value_in).try_collect()?;
        if later.iter().all(|other| *other == value) {
            later.clear();
        }
        Ok(Skolem { name: as_name(name), ty: Type::Relation { arity, products }, value, later })
    }
}
