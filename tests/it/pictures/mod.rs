//! The pictures of `temper check --svg`, read back from their SVG. `serve/draw.rs` has the route that draws them.

mod boards;
mod content;
mod layout;

use itertools::Itertools;
use pretty_assertions::assert_eq;
use roxmltree::{Document, Node};

use crate::common::Folder;

/// The text of a well-formed SVG, or of one panel in it.
pub struct Svg {
    pub text: String,
    panel: Option<usize>,
}

/// The box of an atom.
#[derive(Debug, PartialEq)]
pub struct Atom {
    pub name: String,
    pub classes: String,
    pub lines: Vec<String>,
    pub centre: [f64; 2],
    /// Only for a rectangle.
    pub size: Option<[f64; 2]>,
    /// The element of its outline, and its fill.
    pub look: [String; 2],
}

fn drawn(model: &str) -> Svg {
    themed(model, "{}")
}

fn themed(model: &str, theme: &str) -> Svg {
    let mut theme: serde_json::Value = serde_json::from_str(theme).unwrap();
    theme["version"] = 1.into();
    let folder = Folder::with(&[("m.als", model), ("m.theme.json", &theme.to_string())]);
    folder.temper(&["check", "m.als", "--svg", "m.svg"]).assert(0, &["wrote m.svg"]);
    Svg::new(folder.read("m.svg"))
}

fn has_class(node: &Node, class: &str) -> bool {
    node.attribute("class").is_some_and(|classes| classes.split(' ').contains(class))
}

fn number(node: Node, name: &str) -> Option<f64> {
    node.attribute(name)?.parse().ok()
}

/// New text is written `_so_`, and text that is gone `~so~`.
fn lines(node: Node) -> Vec<String> {
    let word = |span: Node| {
        let text = span.text().unwrap_or_default().replace('\u{a0}', " ");
        match span.attribute("text-decoration") {
            Some("underline") => format!("_{text}_"),
            Some(_) => format!("~{text}~"),
            None => text,
        }
    };
    let texts = node.descendants().filter(|it| it.has_tag_name("text"));
    texts.map(|text| text.children().filter(Node::is_element).map(word).join(" ")).collect()
}

impl Svg {
    pub fn new(text: String) -> Svg {
        Document::parse(&text).unwrap_or_else(|error| panic!("{error}:\n{text}"));
        Svg { text, panel: None }
    }

    /// Reads each element that has this class.
    fn each<T>(&self, class: &str, read: impl FnMut(Node) -> T) -> Vec<T> {
        let document = Document::parse(&self.text).unwrap();
        let mut panels = document.descendants().filter(|it| has_class(it, "panel"));
        let root = self.panel.map_or(document.root(), |panel| panels.nth(panel).expect("there is such a panel"));
        root.descendants().filter(|it| has_class(it, class)).map(read).collect()
    }

    fn panels(&self) -> Vec<Svg> {
        (0..self.each("panel", |_| ()).len()).map(|panel| Svg { text: self.text.clone(), panel: Some(panel) }).collect()
    }

    fn size(&self) -> [f64; 2] {
        self.each("drawing", |root| ["width", "height"].map(|name| number(root, name).unwrap()))[0]
    }

    pub fn atoms(&self) -> Vec<Atom> {
        self.each("atom", |group| {
            let shape = group.children().find(|it| has_class(it, "shape")).unwrap();
            Atom {
                name: group.attribute("data-atom").unwrap().to_owned(),
                classes: group.attribute("class").unwrap().to_owned(),
                lines: lines(group),
                centre: ["data-x", "data-y"].map(|name| number(group, name).unwrap()),
                size: number(shape, "width").zip(number(shape, "height")).map(Into::into),
                look: [shape.tag_name().name(), shape.attribute("fill").unwrap()].map(str::to_owned),
            }
        })
    }

    /// The text of each box, with ` | ` between its lines.
    pub fn boxes(&self) -> Vec<String> {
        self.atoms().iter().map(|atom| atom.lines.join(" | ")).sorted().collect()
    }

    /// As in `A$0 -f-> A$1`, with the label between the dashes.
    pub fn arrows(&self) -> Vec<String> {
        let arrow = |group: Node| {
            let [from, to] = ["data-from", "data-to"].map(|name| group.attribute(name).unwrap());
            format!("{from} -{}-> {to}", lines(group).join(" "))
        };
        self.each("arrow", arrow).into_iter().sorted().collect()
    }

    /// The start and the end of each arrow's line.
    pub fn arrow_ends(&self) -> Vec<[[f64; 2]; 2]> {
        self.each("arrow", |group| {
            let path = group.children().find_map(|it| it.attribute("d")).unwrap();
            let numbers = path.split(['M', 'C', ' ']).filter_map(|it| it.parse::<f64>().ok()).collect_vec();
            [*numbers.first_chunk().unwrap(), *numbers.last_chunk().unwrap()]
        })
    }

    /// The text above and below the graph.
    pub fn notes(&self) -> Vec<String> {
        self.each("notes", lines).concat()
    }
}

const PAIR: &str = "sig A { f: lone A }
    few: run { some f } for 2
    never: run { some f and no iden & f and lone A } for 2 expect 0";

#[test]
fn each_instance_and_a_near_miss_get_a_file() {
    let folder = Folder::with(&[("m.als", PAIR)]);
    let run = folder.temper(&["check", "m.als", "--repeat", "2", "--svg", "out.svg"]);
    run.assert(0, &["wrote out-0-few-1.svg", "wrote out-0-few-2.svg", "wrote out-1-never.svg"]);
    assert_ne!(folder.read("out-0-few-1.svg"), folder.read("out-0-few-2.svg"));
    assert!(!folder.read("out-0-few-1.svg").contains("Near miss"));
    assert!(Svg::new(folder.read("out-1-never.svg")).text.contains("Near miss"));
    folder.temper(&["check", "m.als", "-c", "few", "--svg", "m.als"]).assert(2, &["would be overwritten"]);
}

#[test]
fn a_named_theme_replaces_the_one_beside_the_model() {
    let theme = |label: &str| format!(r#"{{ "version": 1, "sigs": {{ "A": {{ "label": "{label}" }} }} }}"#);
    let folder = Folder::with(&[("m.als", PAIR), ("m.theme.json", &theme("Beside")), ("t.json", &theme("Named"))]);
    let draw = |flags: &[&str]| folder.temper(&[&["check", "m.als", "-c", "few", "--svg", "m.svg"], flags].concat());
    draw(&[]).assert(0, &[]);
    assert!(folder.read("m.svg").contains("Beside$0"));
    draw(&["--theme", "t.json"]).assert(0, &[]);
    assert!(folder.read("m.svg").contains("Named$0"));
    draw(&["--theme", "none.json"]).assert(0, &["the theme `none.json` is not used", "wrote m.svg"]);
    folder.temper(&["check", "m.als", "--theme", "t.json"]).assert(2, &["needs --svg or --html"]);
}

#[test]
fn text_from_a_model_or_a_theme_stays_text() {
    let model = "one sig Note { says: set String }
        run { Note.says = \"]]><script>a</script>\" + \"&amp;\\\"'\" + \"a\u{1}b\u{202e}c\u{200f}d\u{ffff}\" + \"two\\nlines\" }";
    let theme = r#"{ "relations": { "Note.says": { "show": "arrow", "label": "<g>\u0000" } } }"#;
    let svg = themed(model, theme);
    let strings = [r#""&amp;\"'""#, r#""]]><script>a</script>""#, r#""a␁b\u202ec\u200fd\uffff""#, r#""two\nlines""#];
    assert_eq!(
        svg.atoms().iter().map(|atom| atom.lines.concat()).sorted().collect_vec(),
        [&strings[..], &["Note"]].concat()
    );
    assert!(svg.arrows().iter().all(|arrow| arrow.contains(r"-<g>\u0000->")));
    assert!(!svg.text.contains(['\u{202e}', '\u{200f}']));

    let document = Document::parse(&svg.text).unwrap();
    let elements = document.descendants().filter(Node::is_element).collect_vec();
    let names = elements.iter().map(|it| it.tag_name().name()).sorted().dedup().collect_vec();
    assert_eq!(names, ["g", "path", "rect", "svg", "text", "title", "tspan"]);
    assert!(elements.iter().all(|it| !it.has_attribute("style")));
    let mut spans = elements.iter().filter(|it| it.has_tag_name("tspan"));
    assert!(spans.all(|&span| number(span, "font-size").unwrap() >= 12.0));
}
