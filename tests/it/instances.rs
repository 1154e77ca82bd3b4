//! Instance XML: what we write, what Alloy writes, and what earlier versions of temper wrote.

use pretty_assertions::assert_eq;

use crate::common::{Folder, temper};
use crate::evaluation::{CHAIN, COUNTER};

#[test]
fn an_instance_survives_the_trip_through_xml() {
    for text in [CHAIN, COUNTER, include_str!("../../specs/chomp.als")] {
        let folder = Folder::with(&[("m.als", text)]);
        folder.temper(&["check", "m.als", "-c", "0", "--xml", "i.xml"]).assert(0, &[]);
        let direct = folder.temper_reading(&["eval", "m.als"], ":show");
        assert_eq!(folder.temper_reading(&["eval", "m.als", "--instance", "i.xml"], ":show"), direct);
    }
}

#[test]
fn xml_that_does_not_fit_the_model_is_refused() {
    let folder = Folder::with(&[("m.als", CHAIN)]);
    folder.temper(&["check", "m.als", "-c", "0", "--xml", "i.xml"]).assert(0, &[]);
    let good = folder.read("i.xml");
    for (from, to, phrase) in [
        ("</alloy>", "", "it is not XML"),
        ("this/B", "this/Z", "a signature `this/Z`"),
        ("label=\"edge\"", "label=\"arc\"", "no field `arc`"),
        ("label=\"7\"", "label=\"8\"", "8 does not fit"),
        ("<atom label=\"7\"/>", "", "a tuple of 1 atoms"),
        ("bitwidth=\"4\"", "bitwidth=\"64\"", "`bitwidth`"),
    ] {
        std::fs::write(folder.path("bad.xml"), good.replace(from, to)).unwrap();
        folder.temper(&["eval", "m.als", "--instance", "bad.xml", "A"]).assert(2, &["cannot use bad.xml", phrase]);
    }
}

/// A bell that rings in every second state.
const BELL: &str = "one sig Bell {} var sig Ringing in Bell {}";

/// XML for [`BELL`] in the form of Alloy 6.2.0. Each state says whether the bell rings, and whether `$echo` holds it.
fn bell_xml(attributes: &str, states: &[(bool, bool)]) -> String {
    let bell = r#"<atom label="Bell$0"/>"#;
    let state = |&(rings, echoes): &(bool, bool)| {
        let ringing = if rings { bell } else { "" };
        let echo = if echoes { format!("<tuple>{bell}</tuple>") } else { String::new() };
        format!(
            r#"<instance bitwidth="4" maxtrace="10" {attributes}>
                <sig label="this/Bell" ID="4">{bell}</sig>
                <sig label="this/Ringing" ID="5">{ringing}</sig>
                <skolem label="$echo">{echo}<types><type ID="4"/></types></skolem>
            </instance>"#
        )
    };
    format!("<alloy>{}</alloy>", states.iter().map(state).collect::<String>())
}

fn on_bell(xml: &str, arguments: &[&str]) -> crate::common::Run {
    let folder = Folder::with(&[("m.als", BELL), ("i.xml", xml)]);
    folder.temper(&[&["eval", "m.als", "--instance", "i.xml"], arguments].concat())
}

#[test]
fn the_loop_is_given_by_its_length_or_its_start() {
    let states = [(false, false), (true, false), (false, false)];
    for (attributes, rings_for_ever) in [
        (r#"tracelength="3" looplength="2""#, "true\n"),
        (r#"tracelength="3" looplength="1""#, "false\n"),
        (r#"backloop="1""#, "true\n"),
        (r#"tracelength="2" looplength="1""#, "true\n"),
    ] {
        let run = on_bell(&bell_xml(attributes, &states), &["always eventually some Ringing"]);
        assert_eq!(run.stdout, rings_for_ever, "{attributes}: {}", run.stderr);
    }
    for (attributes, phrase) in [
        (r#"tracelength="4" looplength="1""#, "`tracelength` is not a number from 1 to 3"),
        (r#"tracelength="2" looplength="3""#, "`looplength` is not a number from 1 to 2"),
        (r#"looplength="0""#, "`looplength`"),
        (r#"looplength="1" backloop="0""#, "different loops"),
        ("", "its loop is unknown"),
    ] {
        on_bell(&bell_xml(attributes, &states), &["Bell"]).assert(2, &[phrase]);
    }
}

#[test]
fn a_skolem_has_a_value_in_each_state() {
    // The echo comes one state after a ring, so the first lap of the loop has none.
    let states = [(false, false), (true, false), (false, true), (true, false)];
    let xml = bell_xml(r#"tracelength="2" looplength="2""#, &states);
    let values = ["0", "1", "2", "3", "100"].map(|state| on_bell(&xml, &["--state", state, "#$echo"]).stdout);
    assert_eq!(values.concat(), "0\n0\n1\n0\n1\n");
    let formulas = ["always (some $echo iff before some Ringing)", "some $echo''", "eventually always no $echo"];
    assert_eq!(on_bell(&xml, &formulas).stdout, "true\ntrue\nfalse\n");
}

#[test]
fn the_loop_and_strings_are_written_as_alloy_reads_them() {
    let model = format!(r#"{COUNTER} one sig Sign {{ text: String }} {{ text = "a\"b\\n\né" }}"#);
    let folder = Folder::with(&[("m.als", &model)]);
    folder.temper(&["check", "m.als", "--xml", "i.xml"]).assert(0, &[]);
    let xml = folder.read("i.xml");
    assert!(xml.contains(r#"tracelength="3" looplength="2" backloop="1""#), "{xml}");
    assert!(xml.contains(r#"<atom label="&quot;a&quot;b\n&#x000a;é&quot;"/>"#), "{xml}");
    let run = folder.temper(&["eval", "m.als", "--instance", "i.xml", r#"Sign.text = "a\"b\\n\né""#]);
    assert_eq!(run.stdout, "true\n", "{}", run.stderr);
}

#[test]
fn an_accent_may_stand_apart_from_its_letter() {
    let folder = Folder::with(&[("m.als", "one sig Fête { thème: Fête }")]);
    folder.temper(&["check", "m.als", "--xml", "i.xml"]).assert(0, &[]);
    let apart = folder.read("i.xml").replace('ê', "e\u{302}").replace('è', "e\u{300}");
    std::fs::write(folder.path("i.xml"), apart).unwrap();
    folder.temper(&["eval", "m.als", "--instance", "i.xml", "Fête$0.thème = Fête"]).assert(0, &["true"]);
}

#[test]
fn alloy_may_split_a_character_in_two() {
    let strings = r#"<sig label="String" ID="3"><atom label="&quot;&#xd83d;&#xdd14;&#x0021;&quot;"/></sig></instance>"#;
    let xml = bell_xml("", &[(true, true)]).replace("</instance>", strings);
    assert_eq!(on_bell(&xml, &[r#"String = "🔔!""#]).stdout, "true\n");
}

/// The files in `tests/instances` were written by temper 0.1.0, with no `looplength` and with escapes in strings.
#[test]
fn the_first_form_of_our_xml_still_opens() {
    let holds = |name: &str, formula: &str| {
        let [model, xml] = ["als", "xml"].map(|ending| format!("tests/instances/{name}.{ending}"));
        let run = temper(&["eval", &model, "--instance", &xml, formula]);
        assert_eq!(run.stdout, "true\n", "{name}: {}", run.stderr);
    };
    holds("label", r#"$labelled_jar.label = "\"plum\"\njam\\" and Jar.grams = 5"#);
    holds("kettle", "no Hot and after always eventually some Hot and always eventually no Hot and one Kettle");
}
