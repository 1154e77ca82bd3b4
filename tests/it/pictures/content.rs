//! What a picture shows as a box, an arrow, a label or a mark.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use super::{Svg, drawn, themed};

#[test]
fn values_are_labels_and_sequences_are_whole() {
    let svg = drawn(
        r#"enum Size { Small, Large } sig Code {}
        one sig Shelf { holds: one Jar, log: seq Size }
        sig Jar { size: one Size, grams: one Int, says: one String, code: one Code }
        run { Jar.size = Large and Jar.grams = 5 and Jar.says = "jam" and
              Shelf.log = 0->Small + 1->Large + 2->Small + 3->Small } for exactly 1 Jar, exactly 1 Code, 4 seq"#,
    );
    let jar = r#"Jar$0 | size: Large | grams: 5 | says: "jam" | code: Code$0"#;
    assert_eq!(svg.boxes(), [jar, "Shelf | log: [Small, Large, Small, Small]"]);
    assert_eq!(svg.arrows(), ["Shelf$0 -holds-> Jar$0"]);
}

#[test]
fn a_relation_between_two_plain_signatures_is_arrows_and_no_atom_is_lost() {
    let svg = drawn("sig Cook { makes: set Dish } sig Dish {} run { some makes } for exactly 1 Cook, exactly 1 Dish");
    assert_eq!(svg.arrows(), ["Cook$0 -makes-> Dish$0"]);
    let svg = drawn("one sig Cook { hat: one Hat } sig Hat {} run {} for exactly 2 Hat");
    assert_eq!(svg.notes(), ["Hat: Hat$0, Hat$1"]);
}

#[test]
fn subsignatures_differ_and_sets_and_skolems_are_named_on_their_atoms() {
    let svg = drawn(
        "abstract sig Pet {} sig Cat, Dog extends Pet {} sig Fed in Pet {}
        pred hungry[p: Pet] { p not in Fed and Fed = Cat } run hungry for exactly 1 Cat, exactly 1 Dog",
    );
    assert_eq!(svg.boxes(), ["Cat$0 | Fed", "Dog$0 | $p"]);
    let [cat, dog] = svg.atoms().try_into().unwrap();
    assert!(cat.look[0] != dog.look[0] && cat.look[1] != dog.look[1], "{cat:?} {dog:?}");
}

#[test]
fn skolems_of_one_name_keep_their_whole_names() {
    let svg = drawn("one sig A {} pred p { some x: A | x = x } pred q { some x: A | x = x } run { p and q }");
    let [only] = svg.boxes().try_into().unwrap();
    assert_eq!(only.matches('$').count(), 2);
    assert!(!only.contains("$x"), "{only}");
}

#[test]
fn long_names_are_wrapped_whole_and_wide_characters_get_room() {
    let name = "ExtraordinarilyPunctualOvernightFreightTrainService";
    let svg = drawn(&format!("sig {name} {{}} run {{}} for exactly 2 {name}"));
    for atom in svg.atoms() {
        assert_eq!(atom.lines.concat(), atom.name);
        assert!(atom.lines.len() > 1 && atom.size.unwrap()[0] < 260.0);
    }
    let wide = drawn("sig 東京都千代田区丸の内 {} run {} for exactly 1 東京都千代田区丸の内");
    assert!(wide.atoms()[0].size.unwrap()[0] > 11.0 * 14.0);
}

#[test]
fn wider_relations_name_their_other_atoms_on_the_arrow() {
    let svg = drawn(
        "enum Way { Rail, Road } abstract sig Town { link: Way -> Town, km: Town -> Int } one sig Ay, Bo extends Town {}
        one sig Map { toll: Town -> Town }
        run { link = Ay->Way->Bo and km = Ay->Bo->7 and Map.toll = Bo->Ay }",
    );
    assert_eq!(svg.arrows(), ["Ay$0 -km: 7-> Bo$0", "Ay$0 -link [Rail, Road]-> Bo$0", "Bo$0 -toll-> Ay$0"]);
}

#[test]
fn a_field_called_next_stands_apart_from_each_order() {
    let model = "open util/ordering[Page] as p open util/ordering[Leaf] as l
        sig Page {} sig Leaf {} one sig Clip { next: one Clip } run {} for 2";
    let all = ["Clip$0 -next-> Clip$0", "Leaf$0 -Leaf/next-> Leaf$1", "Page$0 -Page/next-> Page$1"];
    assert_eq!(drawn(model).arrows(), all);
    assert_eq!(themed(model, r#"{ "relations": { "Page/next": { "show": "hidden" } } }"#).arrows(), all[..2]);
}

#[test]
fn projecting_over_a_signature_keeps_its_fields_to_itself() {
    let model = "sig Seat { left: one Seat } run { no iden & left } for exactly 2 Seat";
    let panels = themed(model, r#"{ "project": ["Seat"] }"#).panels();
    assert_eq!(panels.iter().map(Svg::notes).collect_vec(), [["left: Seat$1"], ["left: Seat$0"]]);
}

#[test]
fn functions_are_worked_out_in_each_state() {
    let svg = drawn(
        "one sig Lamp { var wired: set Lamp } enum Event { Plug, Rest }
        fun rests: set Event { { e: Rest | wired' = wired } }
        fun dark: set Lamp { Lamp - wired.Lamp }
        fun count: Int { #wired }
        fun plugs: Event -> Lamp { { e: Plug, l: Lamp | no l.wired and some l.wired' } }
        private fun secret: set Lamp { Lamp }
        fun takes[l: Lamp]: set Lamp { l }
        run { no wired and after always some wired }",
    );
    let [first, second] = svg.panels().try_into().ok().unwrap();
    assert_eq!(first.boxes(), ["Lamp | dark", "Plug"]);
    assert_eq!(first.arrows(), ["Plug$0 -plugs-> Lamp$0"]);
    assert_eq!(first.notes(), ["count: 0"]);
    assert_eq!(second.boxes(), ["Lamp | ~dark~", "Rest | rests"]);
    assert_eq!(second.arrows(), ["Lamp$0 -_wired_-> Lamp$0"]);
    assert_eq!(second.notes(), ["count: ~0~ _1_"]);
}

#[test]
fn a_function_that_is_too_large_or_never_ends_is_named_as_left_out() {
    let svg = drawn(
        "one sig A {} fun cube: Int -> Int -> Int { Int -> Int -> Int } fun again: set A { A & again } fun me: A { A }
        run {} for 6 Int",
    );
    assert_eq!(svg.boxes(), ["A | me"]);
    assert_eq!(svg.notes().join(" "), "Left out, as too large to work out: cube, again.");
}

#[test]
fn what_comes_is_marked_and_what_goes_leaves_a_ghost() {
    let svg = drawn(
        "one sig Desk { var serves: lone Guest } var sig Guest {}
        run { no Guest; one Guest and some serves; always no Guest } for 1",
    );
    let panels = svg.panels();
    let guest = |panel: &Svg| panel.atoms().into_iter().find(|atom| atom.name == "Guest$0").map(|atom| atom.classes);
    assert_eq!(guest(&panels[0]), None);
    assert!(guest(&panels[1]).unwrap().ends_with(" added"));
    assert!(guest(&panels[2]).unwrap().ends_with(" removed"));
    assert_eq!(panels[1].arrows(), ["Desk$0 -_serves_-> Guest$0"]);
    assert_eq!(panels[2].arrows(), ["Desk$0 -~serves~-> Guest$0"]);
    assert_eq!(panels[2].each("badge", |_| ()).len(), 1);
}

#[test]
fn ordered_states_are_projected_only_where_they_would_tangle() {
    let tangled = "open util/ordering[Time] sig Time {} one sig Ship { at: Port one -> Time } sig Port {}
        run { Ship.at.first != Ship.at.last } for exactly 2 Port, 2 Time";
    let panels = drawn(tangled).panels();
    assert_eq!(panels.len(), 2);
    assert!(panels[1].boxes().concat().contains("Port$") && !panels[1].boxes().concat().contains("Time$"));
    assert!(themed(tangled, r#"{ "project": [] }"#).panels().is_empty());

    let plain = drawn("open util/ordering[State] sig State { n: one Int } run { State.n = 1 } for 2");
    assert_eq!(plain.boxes(), ["State$0 | n: 1", "State$1 | n: 1"]);
}

#[test]
fn a_theme_hides_and_restyles() {
    let model = "one sig Bee { visits: one Rose, home: one Hive } one sig Rose, Hive, Cloud {} run {}";
    let theme = r#"{
        "sigs": { "Hive": { "hidden": true }, "Cloud": { "hide_unconnected": true }, "Rose": { "colour": "red", "shape": "ellipse" } },
        "relations": { "Bee.home": { "show": "label", "label": "lives in" } } }"#;
    let svg = themed(model, theme);
    assert_eq!(svg.boxes(), ["Bee | lives in: Hive", "Rose"]);
    let rose = svg.atoms().into_iter().find(|atom| atom.name == "Rose$0").unwrap();
    assert_eq!([rose.classes.as_str(), &rose.look[0]], ["atom colour-red", "ellipse"]);
}
