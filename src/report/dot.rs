//! An instance as a Graphviz graph: a node for each atom and an edge for each tuple, in one box for each
//! state of a trace. Tuples that end in a number, a string or a member of an enum are lines of their owner's label.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::events::{events_text, transition_text};
use super::names::{Names, field_name, is_node, shown_fields, shown_sigs};
use super::order::{Order, orders};
use super::style::indent;
use super::{Checked, Style, inert, title};
use crate::instance::{Atom, Instance, Relation};

pub fn dot(checked: Checked, instance: &Instance) -> String {
    let names = Names { model: checked.model, instance };
    let orders = orders(checked.model, instance);
    let mut body = "node [shape=box, style=rounded];\n".to_owned();
    for index in 0..instance.states.len() {
        let graph = Graph::of_state(names, &orders, index).text(index);
        body += &match instance.loop_to {
            None => graph,
            Some(loop_to) => {
                let next = if index + 1 == instance.states.len() { loop_to } else { index + 1 };
                let mut label = format!("state {index}, then state {next}");
                if let Some(transition) = instance.transitions.get(index) {
                    label += &format!("\n{}", transition_text(names, transition));
                }
                let label = format!("label={};\n", quoted(&label));
                format!("subgraph cluster_{index} {{\n{}}}\n", indent(&(label + &graph)))
            }
        };
    }
    format!("digraph {} {{\n{}}}\n", quoted(&title(checked.command())), indent(&body))
}

/// Graphviz reads `\` as an escape, and `&lt;` as a character, even between quotes.
fn quoted(text: &str) -> String {
    let text = inert(text, Style::Plain).replace('&', "&amp;");
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

struct Graph<'a> {
    names: Names<'a>,
    /// The lines of each node's label, below its name.
    nodes: BTreeMap<Atom, Vec<String>>,
    /// The ends and the attributes of each edge.
    edges: Vec<(Atom, Atom, String)>,
}

impl<'a> Graph<'a> {
    fn of_state(names: Names<'a>, orders: &[Order], index: usize) -> Graph<'a> {
        let (model, state) = (names.model, &names.instance.states[index]);
        let mut graph = Graph { names, nodes: BTreeMap::new(), edges: Vec::new() };
        for sig in shown_sigs(model) {
            if model[sig].parent().is_none() {
                graph.add(&format!("({})", model.short_label(sig)), state.sig(sig));
            } else if model[sig].is_top_level() && is_node(model, sig) {
                for atom in state.sig(sig) {
                    graph.nodes.entry(atom[0]).or_default();
                }
            }
        }
        for field in shown_fields(model) {
            graph.add(&field_name(model, field), state.field(field));
        }
        for skolem in names.instance.skolems(model) {
            graph.add(&skolem.name, &skolem.value);
        }
        for (&earlier, &later) in orders.iter().flat_map(|order| order.atoms.iter().tuple_windows()) {
            let transition = names.instance.transitions.iter().find(|step| step.atoms == Some([earlier, later]));
            let label = transition.map_or("next".to_owned(), |step| format!("next: {}", events_text(names, step)));
            graph.edges.push((earlier, later, format!("label={}, style=dashed", quoted(&label))));
        }
        graph
    }

    fn add(&mut self, name: &str, relation: &Relation) {
        for tuple in relation {
            let lines = |graph: &mut Self, line: String| graph.nodes.entry(tuple[0]).or_default().push(line);
            let &[first, ref middle @ .., last] = tuple.as_slice() else {
                lines(self, name.to_owned());
                continue;
            };
            let label =
                if middle.is_empty() { name.to_owned() } else { format!("{name}[{}]", self.names.tuple(middle)) };
            match last {
                Atom::Object(index) if is_node(self.names.model, self.names.instance.objects[index as usize].sig) => {
                    self.nodes.entry(first).or_default();
                    self.nodes.entry(last).or_default();
                    self.edges.push((first, last, format!("label={}", quoted(&label))));
                }
                _ => lines(self, format!("{label}: {}", self.names.atom(last))),
            }
        }
    }

    fn text(&self, state: usize) -> String {
        let id = |atom: Atom| quoted(&format!("{state}:{}", self.names.instance.name(atom)));
        let nodes = self.nodes.iter().map(|(&atom, lines)| {
            let label = std::iter::once(&*self.names.atom(atom)).chain(lines.iter().map(String::as_str)).join("\n");
            format!("{} [label={}];\n", id(atom), quoted(&label))
        });
        let edges =
            self.edges.iter().map(|(from, to, attributes)| format!("{} -> {} [{attributes}];\n", id(*from), id(*to)));
        nodes.chain(edges).collect()
    }
}
