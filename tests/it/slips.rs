//! The audits of a whole model. Each model of `tests/slips/` is right, and is given one slip at a time.

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::audits::confirm_page;
use crate::common::{Folder, each};

fn model(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/slips/{name}.als", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn with_slip(name: &str, right: &str, wrong: &str) -> String {
    let text = model(name);
    assert!(text.contains(right), "{name} lacks `{right}`");
    text.replacen(right, wrong, 1)
}

/// What is said of the file as a whole.
fn audit(text: &str, options: &[&str]) -> Value {
    let arguments = [&["check", "m.als", "--command", "0", "--format", "json"], options].concat();
    Folder::with(&[("m.als", text)]).temper(&arguments).json()["diagnostics"].take()
}

fn codes(text: &str) -> String {
    each(&audit(text, &[]), "code").into_iter().dedup().join(", ")
}

/// Each case is a model, a text in it, what stands there instead, and the first warning that this draws.
fn assert_named(code: &str, cases: &[(&str, &str, &str, &str)]) {
    for &(name, right, wrong, said) in cases {
        let warning = audit(&with_slip(name, right, wrong), &[])[0].clone();
        assert_eq!((&warning["code"], &warning["severity"]), (&code.into(), &"warning".into()), "{name}: {wrong}");
        assert!(warning.to_string().contains(said), "{name}: `{wrong}` gives {warning:#}");
    }
}

fn repaired(text: &str, edit: &Value) -> String {
    let offset = |line: &str, column: &str| {
        let number = |field: &str| edit[field].as_u64().unwrap() as usize - 1;
        text.split_inclusive('\n').take(number(line)).map(str::len).sum::<usize>() + number(column)
    };
    let replacement = edit["replacement"].as_str().unwrap();
    format!("{}{replacement}{}", &text[..offset("line", "column")], &text[offset("end_line", "end_column")..])
}

#[test]
fn right_models_draw_no_warning() {
    for name in ["library", "kitchen", "lift", "garage"] {
        assert_eq!(codes(&model(name)), "", "{name}");
    }
}

#[test]
fn dead_events_show_what_kills_them() {
    assert_named(
        "dead-event",
        &[
            ("library", "some b.holder\n", "some b.holder and holder' = holder\n", "remove `holder' = holder`"),
            ("library", "r not in Barred\n", "r not in Barred and b in Reference\n", "the facts do not let"),
            ("kitchen", "d in s.ordered\n", "d in s.ordered & s.served\n", "no reachable state meets"),
            ("lift", "pre.door = Open", "post.door = Open", "`post.door = Open` and `post.door = Shut` contradict"),
            ("garage", "  some c.parked.t\n", "  some c.parked.u\n", "`leave` never happens"),
        ],
    );
}

#[test]
fn an_event_that_needs_longer_traces_gets_only_a_note() {
    let note = audit(&with_slip("garage", "5 Tick", "3 Tick"), &[])[0].take();
    assert_eq!((&note["code"], &note["severity"]), (&"dead-event".into(), &"note".into()));
    assert!(note["hints"][0].as_str().unwrap().contains("8 Tick"), "{note}");
}

#[test]
fn deadlocks_show_a_shortest_way() {
    assert_named(
        "deadlock",
        &[
            ("library", "idle or some", "some", "this stops `lend`"),
            ("kitchen", "s.served = Dish implies", "no Dish implies", "state 3, after `serve[Cook$0]`"),
            ("lift", "pre.door = Open", "pre.door = Open and no pre.called", "in state 3, this stops `Close`"),
            ("garage", "  some c.parked.t\n", "  some c.parked.t and some Bay - Car.parked.t\n", "state 2, after `pay"),
        ],
    );
}

#[test]
fn a_step_that_only_an_invariant_blocks_is_a_deadlock() {
    let text = "one sig Tank { var level: Int }
        pred fill { Tank.level' = plus[Tank.level, 2] }
        fact { Tank.level = 0 and always fill }
        fact { always Tank.level < 5 }
        run {}";
    assert!(audit(text, &[])[0]["hints"][0].as_str().unwrap().ends_with("state 2, after `fill`: level = 4"));
}

const FRAMES: [(&str, &str, &str, &str); 7] = [
    ("library", "  queue' = queue\n", "", "add `queue' = queue`"),
    ("library", "  all c: Book - b | c.queue' = c.queue\n", "", "all other: Book - b | other.queue' = other.queue"),
    ("kitchen", "  t.served = s.served\n", "", "add `t.served = s.served`"),
    (
        "kitchen",
        "  all other: Cook - c | t.making[other] = s.making[other]\n",
        "",
        "for `c`, but nothing about the rest",
    ),
    ("lift", "  post.at = pre.at\n", "", "add `post.at = pre.at`"),
    ("garage", "  same[owes, t, u]\n", "", "add `owes.u = owes.t`"),
    ("garage", "parked.u = parked.t + c -> b", "c.parked.u = b", "other.(parked.u) = other.(parked.t)"),
];

#[test]
fn missing_frames_show_the_line_to_add() {
    assert_named("missing-frame", &FRAMES);
    let without_else =
        ("library", "  queue' = queue\n", "  no b.queue implies queue' = queue\n", "does not always say");
    assert_named("missing-frame", &[without_else]);
}

#[test]
fn empty_relations_show_their_core() {
    assert_named(
        "empty-signature",
        &[
            ("kitchen", "c in c.^trainer", "c in c.trainer.~trainer", "the field `trainer`"),
            ("garage", "some v.bays", "some v.bays and v not in bays.Bay", "together, these rule it out"),
        ],
    );
}

const IMPLIES: (&str, &str, &str, &str) =
    ("library", "b.holder and other", "b.holder implies other", "other = Reader$");

#[test]
fn an_implies_that_is_met_for_nothing_shows_its_witness() {
    assert_named(
        "some-implies",
        &[
            IMPLIES,
            ("garage", "all v: Van | some v.bays", "no c: Car | c in Van implies no c.bays", "any `c` for which"),
            (
                "garage",
                "all v: Van | some v.bays",
                "all c: Car | c in Van and some c.bays",
                "`c in Van` holds for every `c`",
            ),
            ("library", "always (some Barred", "eventually (some Barred", "any state in which"),
        ],
    );
}

const ALWAYS: [(&str, &str, &str, &str); 2] = [
    ("library", "always no Reference.holder", "no Reference.holder", "it is false in state 1"),
    ("library", "always Barred in Barred'", "Barred in Barred'", "no later state breaks it"),
];

#[test]
fn an_invariant_without_always_shows_the_state_that_breaks_it() {
    assert_named("first-state-only", &ALWAYS);
}

const BRACKETS: [(&str, &str, &str, &str); 4] = [
    ("library", "(some holder.r or some queue.r)", "some holder.r or some queue.r", "(some holder.r or some queue.r)"),
    (
        "library",
        "(some Barred implies holder' :> Barred in holder)",
        "some Barred implies holder' :> Barred in holder",
        "(always some Barred) implies",
    ),
    ("lift", "s.next.at != s.at implies", "s.next.at != s.at or s.door = Open implies", "or s.door = Open) implies"),
    (
        "garage",
        "  c not in owes.t\n  parked.u = parked.t -",
        "  c in Van implies\n    some c.bays\n    c not in owes.t\n  parked.u = parked.t -",
        "{ some c.bays c not in owes.t }",
    ),
];

#[test]
fn text_that_parses_otherwise_shows_both_readings() {
    assert_named("precedence", &BRACKETS);
}

#[test]
fn each_repair_ends_its_warning() {
    for (name, right, wrong, _) in FRAMES.into_iter().chain([IMPLIES]).chain(ALWAYS).chain(BRACKETS).step_by(2) {
        let text = with_slip(name, right, wrong);
        let text = repaired(&text, &audit(&text, &[])[0]["repair"][0]);
        assert_eq!(codes(&text), "", "{text}");
    }
}

#[test]
fn shapes_that_change_nothing_are_left_alone() {
    for fact in [
        "some n: Node | n in Node implies no n.link",
        "all n: Node | some m: n.link | m in Root implies no m.link",
        "all n: Node | n in Root and no n.link or n not in Root and some n.link",
        "all n: Node | n in Root implies no n.link or no link.n",
        "no Root",
    ] {
        let text = format!("sig Node {{ link: lone Node }} sig Root in Node {{}} fact {{ {fact} }} run {{}}");
        assert_eq!(codes(&text), "", "{fact}");
    }
}

#[test]
fn a_code_can_be_allowed_by_a_flag_or_a_comment() {
    let text = with_slip("lift", "  post.at = pre.at\n", "");
    assert_eq!(audit(&text, &["--allow", "deadlock"])[0]["code"], "missing-frame");
    assert_eq!(audit(&text, &["--allow", "deadlock,missing-frame"]), Value::Array(Vec::new()));
    assert_eq!(codes(&text.replace("sig Close", "// temper: allow missing-frame\nsig Close")), "");
    let folder = Folder::with(&[("m.als", &text)]);
    folder.temper(&["check", "m.als", "--allow", "missing-frames"]).assert(2, &["missing-frame"]);
}

#[test]
fn the_page_quotes_what_its_examples_print_and_its_repairs_work() {
    assert_eq!(confirm_page(include_str!("../../docs/slips.md")), 7);
}
