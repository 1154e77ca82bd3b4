use std::path::Path;

use itertools::Itertools;

use super::{Machine, Role};
use crate::model::{Dialect, Model, load};
use crate::source::Memory;

fn model(text: &str) -> Model {
    let loaded = load(Path::new("m.als"), &Memory::default().with("m.als", text), Dialect::Auto);
    loaded.model.unwrap_or_else(|| panic!("{:?}", loaded.diagnostics))
}

/// Each event as its name, its number of arguments, and a letter for the role of each conjunct.
fn events(text: &str) -> String {
    let model = model(text);
    let Some(machine) = Machine::of(&model, &model.commands[0]) else { return "none".into() };
    let letter = |role| match role {
        Role::Guard => "g",
        Role::Effect => "e",
        Role::Frame => "f",
        Role::Tie => "",
    };
    let events = machine.events.iter().map(|event| {
        let roles = event.conjuncts.iter().map(|conjunct| letter(conjunct.role)).join("");
        format!("{}/{}:{roles}", event.name, event.arguments.len())
    });
    format!("{} start, {}", machine.start().count(), events.format(" "))
}

const LAMPS: &str = "sig Lamp {} var sig Lit, Broken in Lamp {}
    let same[x] { x = (x)' }
    pred light[l: Lamp] { l not in Lit + Broken and Lit' = Lit + l and same[Broken] }
    pred smash[l: Lamp] { Broken' = Broken + l and (l in Lit implies Lit' = Lit - l else Lit' = Lit) }
    pred touch[l: Lamp] { light[l] or smash[l] }
    pred wait { same[Lit] and same[Broken] }
    pred dark { no Lit }
    pred staysDark { always dark }";

#[test]
fn var_steps_are_found_behind_calls_and_in_premises() {
    let expected = "1 start, wait/0:ff light/1:gef smash/1:ee";
    let step = "no Lit and always (wait or some l: Lamp | touch[l])";
    assert_eq!(events(&format!("{LAMPS} fact {{ {step} }}")), expected);
    assert_eq!(events(&format!("{LAMPS} pred system {{ {step} }} check {{ system implies staysDark }}")), expected);
    assert_eq!(events(&format!("{LAMPS} check {{ staysDark }}")), "none");
}

#[test]
fn conditions_become_guards_and_inline_events_keep_their_text() {
    let step = "always (Broken = Lamp implies wait else (no Lit' and same[Broken] or some l: Lamp | light[l]))";
    let expected = "0 start, wait/0:gff no Lit' and same[Broken]/0:gef light/1:ggef";
    assert_eq!(events(&format!("{LAMPS} fact {{ {step} }}")), expected);
}

#[test]
fn every_way_to_range_over_steps_is_the_same_step() {
    let jars = "open util/ordering[S] sig Jar {} sig S { full: set Jar }
        pred fill[s, t: S, j: Jar] { j not in s.full and t.full = s.full + j }
        pred rest[s, t: S] { t.full = s.full }
        pred step[s, t: S] { rest[s, t] or some j: Jar | fill[s, t, j] }
        fact { no first.full }";
    for step in [
        "all s: S - last | step[s, s.next]",
        "all s: S - last | let t = next[s] | step[s, t]",
        "all s: S, t: s.next | step[s, t]",
        "all s: S - first | step[s.prev, s]",
        "all s: S | s != last implies step[s, s.next]",
        "all s: S | s = last or step[s, s.next]",
        "all s: S | some s.next implies step[s, s.next]",
        "all s, t: S | t = s.next implies step[s, t]",
        "all t, s: S | s -> t in next implies step[s, t]",
    ] {
        assert_eq!(events(&format!("{jars} fact {{ {step} }}")), "1 start, rest/0:f fill/1:ge", "{step}");
    }
}

#[test]
fn a_time_column_may_stand_last_or_second() {
    let text = "open util/ordering[Tick] open util/ordering[Dock] as docks
        sig Tick, Dock {} sig Boat { at: Tick -> one Dock, loaded: set Tick }
        pred sail[t, u: Tick, b: Boat] { b in loaded.t and b.at[u] = b.at[t].(docks/next) and loaded.u = loaded.t }
        pred load[t, u: Tick, b: Boat] { loaded.u = loaded.t + b and all c: Boat | c.at[u] = c.at[t] }
        fact { no loaded.first and all t: Tick - last | some b: Boat | sail[t, t.next, b] or load[t, t.next, b] }";
    assert_eq!(events(text), "1 start, sail/1:gef load/1:ef");
}

#[test]
fn each_kind_of_move_is_an_event() {
    let moves = "open util/ordering[S] sig Jar {} sig S { full: set Jar }
        abstract sig Move { pre, post: S, jar: Jar } { post = pre.next }
        sig Fill extends Move {} { jar not in pre.full and post.full = pre.full + jar }
        sig Look extends Move {}
        fact { all m: Look | m.post.full = m.pre.full }";
    for step in ["some m: Move | m.pre = s and m.post = s.next", "one pre.s"] {
        let text = format!("{moves} fact {{ all s: S - last | {step} }}");
        assert_eq!(events(&text), "0 start, Fill/1:ge Look/1:f", "{step}");
    }
}
