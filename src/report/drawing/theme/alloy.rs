//! Reads an Alloy `.thm`, as far as a [`Theme`] has the same choices. Other attributes and elements are skipped.
//!
//! Its `<view>` holds `<node>` and `<edge>` elements. The attributes of each are choices, and its children say what they
//! are about: a `<type>` is a signature, a `<set>` has one column, and a `<relation>` has more.

use roxmltree::{Document, Node};

use super::{Colour, EVERY_FUNCTION, EVERY_RELATION, EVERY_SIG, RelationChoices, Shape, Show, SigChoices, Theme};

/// Any attribute may have this value, which is the same as leaving it out.
const INHERIT: &str = "inherit";

const FLAGS: &[(&str, Option<bool>)] =
    &[("yes", Some(true)), ("no", Some(false)), ("true", Some(true)), ("false", Some(false))];

/// `Magic` leaves the colour to the program.
const COLOURS: &[(&str, Option<Colour>)] = &[
    ("Magic", None),
    ("Black", Some(Colour::Black)),
    ("Blue", Some(Colour::Blue)),
    ("Gray", Some(Colour::Grey)),
    ("Green", Some(Colour::Green)),
    ("Red", Some(Colour::Red)),
    ("White", Some(Colour::White)),
    ("Yellow", Some(Colour::Yellow)),
];

/// Each of Alloy's shapes with the nearest of ours.
const SHAPES: &[(&str, Option<Shape>)] = &[
    ("Box", Some(Shape::Box)),
    ("Lined Square", Some(Shape::Box)),
    ("Ellipse", Some(Shape::Ellipse)),
    ("Egg", Some(Shape::Ellipse)),
    ("Circle", Some(Shape::Ellipse)),
    ("Dbl Circle", Some(Shape::Ellipse)),
    ("Lined Circle", Some(Shape::Ellipse)),
    ("Diamond", Some(Shape::Diamond)),
    ("Lined Diamond", Some(Shape::Diamond)),
    ("Hexagon", Some(Shape::Hexagon)),
    ("Octagon", Some(Shape::Octagon)),
    ("Dbl Octagon", Some(Shape::Octagon)),
    ("Tpl Octagon", Some(Shape::Octagon)),
    ("House", Some(Shape::House)),
    ("Inv House", Some(Shape::House)),
    ("Trapezoid", Some(Shape::Trapezoid)),
    ("Inv Trapezoid", Some(Shape::Trapezoid)),
    ("Parallelogram", Some(Shape::Parallelogram)),
    ("Triangle", Some(Shape::Triangle)),
    ("Inv Triangle", Some(Shape::Triangle)),
];

/// The theme, or a clause that says what is wrong with the text.
pub fn from_alloy(text: &str) -> Result<Theme, String> {
    let document = Document::parse(text).map_err(|error| format!("it is not XML ({error})"))?;
    let view = children(document.root_element(), "view").next();
    let view = view.ok_or("it has no `view` element, so it is not a theme of Alloy's")?;
    let projected = children(view, "projection").flat_map(|projection| children(projection, "type"));
    let mut reader = Reader { view, projected: projected.map(name).collect(), theme: Theme::default() };
    reader.read_nodes()?;
    reader.read_edges()?;
    if choice(view, "hideSkolem", FLAGS)? == Some(true) {
        reader.hide_functions();
    }
    let project = reader.projected.iter().map(|&sig| sig.to_owned()).collect();
    Ok(Theme { project: Some(project), ..reader.theme })
}

struct Reader<'a> {
    view: Node<'a, 'a>,
    projected: Vec<&'a str>,
    theme: Theme,
}

impl Reader<'_> {
    fn read_nodes(&mut self) -> Result<(), String> {
        for node in children(self.view, "defaultnode") {
            self.choose_for_sig(EVERY_SIG, &sig_choices(node)?);
        }
        for node in children(self.view, "node") {
            let choices = sig_choices(node)?;
            for sig in children(node, "type") {
                self.choose_for_sig(name(sig), &choices);
            }
            // A set gives its look to the atoms in it, and its label is a line of text inside them.
            let look = SigChoices { label: None, ..choices.clone() };
            let has_no_line = choice(node, "showlabel", FLAGS)? == Some(false) || choices.label.as_deref() == Some("");
            let line =
                RelationChoices { show: has_no_line.then_some(Show::Hidden), colour: None, label: choices.label };
            for set in children(node, "set") {
                for key in self.keys_of_set(set) {
                    self.choose_for_sig(&key, &look);
                    self.choose_for_relation(&key, &line);
                }
            }
        }
        Ok(())
    }

    fn read_edges(&mut self) -> Result<(), String> {
        let default = children(self.view, "defaultedge").next();
        if let Some(default) = default {
            self.choose_for_relation(EVERY_RELATION, &relation_choices(default, None)?);
        }
        for edge in children(self.view, "edge") {
            let choices = relation_choices(edge, default)?;
            for relation in children(edge, "relation") {
                for key in self.keys_of_relation(relation) {
                    self.choose_for_relation(&key, &choices);
                }
            }
        }
        Ok(())
    }

    /// In Alloy this switch outweighs whatever is chosen for a single function or skolem.
    fn hide_functions(&mut self) {
        self.theme.sigs.retain(|key, _| !key.starts_with('$'));
        self.theme.relations.retain(|key, _| !key.starts_with('$'));
        self.choose_for_relation(EVERY_FUNCTION, &RelationChoices { show: Some(Show::Hidden), ..Default::default() });
    }

    fn choose_for_sig(&mut self, key: &str, choices: &SigChoices) {
        if *choices != SigChoices::default() {
            let earlier = self.theme.sigs.entry(key.to_owned()).or_default();
            *earlier = choices.clone().or(earlier);
        }
    }

    fn choose_for_relation(&mut self, key: &str, choices: &RelationChoices) {
        if *choices != RelationChoices::default() {
            let earlier = self.theme.relations.entry(key.to_owned()).or_default();
            *earlier = choices.clone().or(earlier);
        }
    }

    /// A set is a subset signature, a function or a skolem; or a field of which the projection leaves one column.
    fn keys_of_set(&self, set: Node) -> Vec<String> {
        let mut keys = vec![name(set).to_owned()];
        if !self.projected.is_empty() && !name(set).starts_with('$') {
            keys.extend(self.keys_of_field(name(set), set.attribute("type").unwrap_or_default()));
        }
        keys
    }

    fn keys_of_relation(&self, relation: Node) -> Vec<String> {
        let columns: Vec<&str> = children(relation, "type").map(name).collect();
        match (name(relation), &columns[..]) {
            (function, _) if function.starts_with('$') => vec![function.to_owned()],
            // `util/ordering` keeps its order in a field of its own signature.
            ("Next", [owner, ordered, _]) if owner.ends_with("/Ord") => vec![format!("{ordered}/next")],
            (field, [first, ..]) => self.keys_of_field(field, first),
            (_, []) => Vec::new(),
        }
    }

    /// Alloy names a field by the types of its columns, and not by its owner. The owner is the first of those types, a
    /// subset signature of it, or a signature whose column is projected away. A key that the model lacks does no harm.
    fn keys_of_field(&self, field: &str, first_column: &str) -> Vec<String> {
        let sets = children(self.view, "node").flat_map(|node| children(node, "set"));
        let subsets = sets.filter(|set| set.attribute("type") == Some(first_column)).map(name);
        let subset_sigs = subsets.filter(|&subset| subset != field && !subset.starts_with('$'));
        let owners = [first_column].into_iter().chain(subset_sigs).chain(self.projected.iter().copied());
        owners.map(|owner| format!("{owner}.{field}")).collect()
    }
}

fn sig_choices(node: Node) -> Result<SigChoices, String> {
    Ok(SigChoices {
        hidden: choice(node, "visible", FLAGS)?.map(|is_visible| !is_visible),
        hide_unconnected: choice(node, "hideunconnected", FLAGS)?,
        colour: choice(node, "color", COLOURS)?,
        shape: choice(node, "shape", SHAPES)?,
        label: node.attribute("label").map(str::to_owned),
    })
}

/// Alloy has one switch for the arrow and one for the label, and inherits each by itself. With both on, the label is
/// taken, since it stays when the arrow's target is hidden.
fn relation_choices(edge: Node, default: Option<Node>) -> Result<RelationChoices, String> {
    let switch = |attribute| match (choice(edge, attribute, FLAGS)?, default) {
        (None, Some(default)) => choice(default, attribute, FLAGS),
        (own, _) => Ok(own),
    };
    let show = match (switch("visible")?, switch("attribute")?) {
        (None, None) => None,
        (_, Some(true)) => Some(Show::Label),
        (Some(false), _) => Some(Show::Hidden),
        _ => Some(Show::Arrow),
    };
    let colour = choice(edge, "color", COLOURS)?;
    Ok(RelationChoices { show, colour, label: edge.attribute("label").map(str::to_owned) })
}

/// What the attribute's value means in the table.
fn choice<T: Copy>(element: Node, attribute: &str, table: &[(&str, Option<T>)]) -> Result<Option<T>, String> {
    let Some(value) = element.attribute(attribute).filter(|value| !value.eq_ignore_ascii_case(INHERIT)) else {
        return Ok(None);
    };
    let row = table.iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(value));
    row.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let line = element.document().text_pos_at(element.range().start).row;
        format!("line {line} has `{attribute}=\"{value}\"`, which is not one of Alloy's choices")
    })
}

fn children<'a>(parent: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

fn name<'a>(element: Node<'a, '_>) -> &'a str {
    let name = element.attribute("name").unwrap_or_default();
    name.strip_prefix("this/").unwrap_or(name)
}
