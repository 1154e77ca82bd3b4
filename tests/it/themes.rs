//! The files that hold the choices about a model's pictures, as `temper check --svg` reads them.

use itertools::Itertools;
use pretty_assertions::assert_eq;
use roxmltree::{Document, Node};
use serde_json::json;

use crate::common::{Folder, Run};

const HARBOUR: &str = "
abstract sig Boat { berth: lone Quay }
one sig Tug extends Boat { tows: set Boat }
one sig Barge extends Boat {}
sig Laden in Boat { bound: one Quay }
one sig Quay { tows: set Boat }
one sig Buoy {}
fun moored: set Boat { berth.Quay }
run { Boat.berth = Quay and moored = Boat and Tug.tows = Barge and Quay.tows = Tug and Laden = Barge }
";

const TIDES: &str = "
open util/ordering[Tide]
sig Tide { afloat: set Boat, tows: Boat -> Boat }
one sig Tug, Barge extends Boat {}
sig Boat {}
run { afloat = Tide -> Tug and tows = Tide -> Tug -> Barge } for 2
";

/// A run of `--svg` on `m.als`.
struct Drawn {
    run: Run,
    svg: String,
}

impl Drawn {
    fn new(model: &str, files: &[(&str, &str)], flags: &[&str]) -> Drawn {
        let folder = Folder::with(&[&[("m.als", model)], files].concat());
        let run = folder.temper(&[&["check", "m.als", "--svg", "m.svg"], flags].concat());
        for (name, text) in files {
            assert_eq!(folder.read(name), *text);
        }
        Drawn { run, svg: folder.read("m.svg") }
    }

    /// With this inside the `view` of an Alloy theme.
    fn by_alloy(model: &str, view: &str) -> Drawn {
        Drawn::new(model, &[("m.thm", &thm(view))], &[])
    }

    /// What `describe` makes of each group that has the attribute, in order and without repeats.
    fn groups(&self, attribute: &str, describe: impl Fn(Node) -> Option<String>) -> Vec<String> {
        let document = Document::parse(&self.svg).unwrap();
        document.descendants().filter(|it| it.has_attribute(attribute)).filter_map(describe).sorted().dedup().collect()
    }

    /// The signature and the colour of each atom.
    fn atoms(&self) -> Vec<String> {
        self.groups("data-atom", |atom| Some(format!("{} {}", atom.attribute("data-sig")?, colour_of(atom))))
    }

    fn sigs(&self) -> Vec<String> {
        self.groups("data-atom", |atom| atom.attribute("data-sig").map(str::to_owned))
    }

    fn arrows(&self) -> Vec<String> {
        self.groups("data-from", |arrow| arrow.attribute("data-relation").map(str::to_owned))
    }

    fn of_sig(&self, sig: &str, describe: fn(Node) -> String) -> String {
        self.groups("data-atom", |atom| (atom.attribute("data-sig") == Some(sig)).then(|| describe(atom))).concat()
    }

    fn words_in(&self, sig: &str) -> String {
        self.of_sig(sig, |atom| {
            atom.descendants()
                .filter(Node::is_text)
                .filter_map(|it| it.text())
                .flat_map(str::split_whitespace)
                .join(" ")
        })
    }

    fn is_ellipse(&self, sig: &str) -> bool {
        self.of_sig(sig, |atom| atom.first_element_child().unwrap().tag_name().name().to_owned()) == "ellipse"
    }
}

fn colour_of(group: Node) -> String {
    let mut classes = group.attribute("class").unwrap().split(' ');
    classes.find_map(|class| class.strip_prefix("colour-")).unwrap().to_owned()
}

fn thm(view: &str) -> String {
    format!("<?xml version=\"1.0\"?>\n<alloy>\n<view nodetheme=\"Martha\">\n{view}\n</view>\n</alloy>\n")
}

#[test]
fn an_atom_takes_each_choice_from_its_sets_and_then_from_the_nearest_signature() {
    let drawn = Drawn::by_alloy(
        HARBOUR,
        r#"<defaultnode color="Gray" shape="Dbl Circle"/>
        <node color="Red" label="Vessel"> <type name="Boat"/> </node>
        <node color="inherit" shape="Box" style="Bold" label="Pusher"> <type name="Tug"/> </node>
        <node color="Green" showlabel="no"> <set name="Laden" type="Boat"/> </node>
        <node label="tied"> <set name="$moored" type="Boat"/> </node>
        <node hideunconnected="yes" color="Magic"> <type name="Buoy"/> <type name="Quay"/> <type name="Gone"/> </node>"#,
    );
    assert_eq!(drawn.atoms(), ["Barge green", "Quay grey", "Tug red"]);
    assert_eq!(["Barge", "Quay", "Tug"].map(|sig| drawn.is_ellipse(sig)), [true, true, false]);
    assert_eq!(drawn.words_in("Tug"), "Pusher tied");
    assert_eq!(drawn.words_in("Barge"), "Barge tied");
}

#[test]
fn alloy_s_relations_are_told_apart_by_their_columns() {
    let drawn = Drawn::by_alloy(
        HARBOUR,
        r#"<node> <set name="Laden" type="Boat"/> </node>
        <edge visible="no"> <relation name="tows"> <type name="Quay"/> <type name="Boat"/> </relation> </edge>
        <edge visible="no" attribute="yes" label="for">
            <relation name="bound"> <type name="Boat"/> <type name="Quay"/> </relation>
        </edge>"#,
    );
    assert_eq!(drawn.arrows(), ["Boat.berth", "Tug.tows"]);
    assert!(drawn.words_in("Barge").contains("for: Quay"), "{}", drawn.words_in("Barge"));
    assert_eq!(drawn.words_in("Quay"), "Quay");
}

#[test]
fn each_switch_of_a_relation_is_inherited_by_itself_and_a_label_outlasts_its_target() {
    let drawn = Drawn::by_alloy(
        HARBOUR,
        r#"<defaultedge visible="no" attribute="yes"/>
        <node visible="no"> <type name="Quay"/> </node>
        <edge attribute="no"> <relation name="tows"> <type name="Tug"/> <type name="Boat"/> </relation> </edge>"#,
    );
    assert_eq!(drawn.sigs(), ["Barge", "Buoy", "Tug"]);
    assert_eq!(drawn.arrows(), [""; 0]);
    assert_eq!(drawn.words_in("Tug"), "Tug moored berth: Quay");
}

#[test]
fn hiding_skolems_hides_functions_too() {
    let theme =
        r#"<alloy><view hideSkolem="yes"><node visible="no"><set name="$moored" type="Boat"/></node></view></alloy>"#;
    assert_eq!(Drawn::new(HARBOUR, &[("m.thm", theme)], &[]).words_in("Tug"), "Tug");
}

#[test]
fn fields_are_found_under_alloy_s_projection() {
    let drawn = Drawn::by_alloy(
        TIDES,
        r#"<projection> <type name="Tide"/> </projection>
        <node color="White"> <type name="Boat"/> </node>
        <node color="Blue"> <set name="afloat" type="Boat"/> </node>
        <edge visible="no" attribute="yes"> <relation name="tows"> <type name="Boat"/> <type name="Boat"/> </relation> </edge>"#,
    );
    assert_eq!(drawn.atoms(), ["Barge white", "Tug blue"]);
    assert_eq!(drawn.words_in("Tug"), "Tug afloat tows: Barge");

    let order = r#"<type name="ordering/Ord"/> <type name="Tide"/> <type name="Tide"/>"#;
    let whole =
        Drawn::by_alloy(TIDES, &format!(r#"<edge visible="no"> <relation name="Next">{order}</relation> </edge>"#));
    assert!(whole.sigs().contains(&"Tide".to_owned()));
    assert!(!whole.arrows().contains(&"Tide/next".to_owned()));
    assert!(Drawn::by_alloy(TIDES, "").arrows().contains(&"Tide/next".to_owned()));
}

#[test]
fn the_user_s_choices_lie_over_alloy_s_and_a_named_file_stands_alone() {
    let alloy = thm(r#"<node color="Red" shape="Ellipse"> <type name="Boat"/> </node>
        <node visible="no"> <type name="Quay"/> <type name="Buoy"/> </node>"#);
    let own = json!({
        "version": 1,
        "sigs": { "Boat": { "colour": "teal" }, "Buoy": { "hidden": false, "colour": "pink" } },
        "positions": { "Tug$0": [-300, 40.5] },
    });
    let slide = json!({ "version": 1, "sigs": { "univ": { "colour": "black" } } });
    let files = [("m.thm", &*alloy), ("m.theme.json", &own.to_string()), ("slide.json", &slide.to_string())];

    let both = Drawn::new(HARBOUR, &files, &[]);
    assert_eq!(both.atoms(), ["Barge teal", "Buoy pink", "Tug teal"]);
    assert!(both.is_ellipse("Tug"));
    assert!(both.svg.contains(r#"data-x="-300" data-y="40.5""#), "{}", both.svg);
    let named = Drawn::new(HARBOUR, &files, &["--theme", "slide.json"]);
    assert_eq!(named.atoms(), ["Barge black", "Buoy black", "Quay black", "Tug black"]);
    assert_eq!(Drawn::new(HARBOUR, &files, &["--theme", "m.thm"]).atoms(), ["Barge red", "Tug red"]);
}

#[test]
fn a_theme_is_read_as_windows_saves_it() {
    let as_saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let alloy = as_saved(&thm(r#"<node visible="no"> <type name="Boat"/> </node>"#));
    let own = as_saved("{\n\"version\": 1,\n\"sigs\": { \"Quay\": { \"hidden\": true } }\n}\n");
    assert_eq!(Drawn::new(HARBOUR, &[("m.thm", &alloy), ("m.theme.json", &own)], &[]).sigs(), ["Buoy"]);
}

#[test]
fn a_theme_with_a_fault_is_left_out_with_its_cause_and_stops_nothing() {
    let plain = Drawn::new(HARBOUR, &[], &[]).svg;
    let own = |rest: &str| ("m.theme.json", format!(r#"{{ "version": 1, {rest} }}"#));
    let cases = [
        (own(r#""sigs": {"#), "not valid JSON"),
        (own(r#""sigs": { "Tug": { "colour": "red\" onload=\"x" } }"#), "expected one of `blue`"),
        (own(r#""sigs": { "Tug": { "color": "red" } }"#), "`color`"),
        (own(r#""positions": { "Tug$0": [1e9, 0] }"#), "the position of `Tug$0`"),
        (("m.theme.json", r#"{ "version": 2, "layers": [] }"#.to_owned()), "a newer temper"),
        (("m.theme.json", "[]".to_owned()), r#""version": 1"#),
        (("m.thm", "<alloy><view>".to_owned()), "not XML"),
        (("m.thm", "<alloy><instance/></alloy>".to_owned()), "no `view`"),
        (("m.thm", thm(r#"<node color="Mauve"/>"#)), r#"line 4 has `color="Mauve"`"#),
    ];
    for ((name, text), cause) in cases {
        let drawn = Drawn::new(HARBOUR, &[(name, &text)], &[]);
        drawn.run.assert(0, &["bad-theme", name, cause]);
        assert_eq!(drawn.svg, plain);
    }
    Drawn::new(HARBOUR, &[], &["--theme", "lost.thm"]).run.assert(0, &["bad-theme", "lost.thm", "cannot be read"]);
}
