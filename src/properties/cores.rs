//! Cores are unsatisfiable, and no member can go. The judge is brute force, on the text with lines deleted.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::generate::{self, Kind};
use super::{MAX_CANDIDATES, attempts, brute, model_of, seeds, settings};
use crate::answer::{Request, answer};
use crate::api::on_big_stack;
use crate::explain::Core;
use crate::model::Model;
use crate::source::{Code, Span};

/// The text with only those constraints whose line numbers are kept.
fn only(text: &str, kept: impl Fn(usize) -> bool) -> String {
    text.lines().zip(1..).filter(|&(line, number)| !line.starts_with(' ') || kept(number)).map(|it| it.0).join("\n")
}

/// The numbers of the indented lines that a member covers. The step itself covers none, and is never deleted.
fn constraints_in(model: &Model, span: Span) -> Vec<usize> {
    let file = model.sources.file(span.file);
    let covered = file.position(span.start).line..=file.position(span.end).line;
    let lines = file.text.lines().zip(1..);
    lines.filter(|(line, number)| line.starts_with(' ') && covered.contains(number)).map(|(_, number)| number).collect()
}

/// Confirms a core, deletes one of its lines, and so on until the model is satisfiable or it has `most` cores.
/// Gives the cores, or `None` if the model is too large.
fn confirm(seed: u64, mut text: String, most: usize) -> Option<Vec<Core>> {
    let mut cores = Vec::new();
    for (solver, tuning) in settings().into_iter().cycle().skip(seed as usize % 64).take(most) {
        let model = model_of(&text);
        let outcome = answer(&model, &model.commands[0], &Request { solver, tuning, ..Request::default() });
        assert!(outcome.diagnostics.iter().all(|it| it.code != Code::NoCore), "seed {seed}: no core for\n{text}");
        let scopes = outcome.scopes?;
        let candidates = brute::candidates(&model, &scopes, MAX_CANDIDATES / 4)?;
        let Some(core) = outcome.core else { break };
        let own = core.members.iter().filter(|member| !model.sources.in_library(member.span));
        let lines: BTreeSet<usize> = own.flat_map(|member| constraints_in(&model, member.span)).collect();
        let has_instance = |dropped: Option<usize>| {
            let part = model_of(&only(&text, |line| lines.contains(&line) && Some(line) != dropped));
            !brute::instances((&part, &part.commands[0], &scopes), &candidates, false).unwrap().is_empty()
        };
        assert!(core.minimal && !has_instance(None), "seed {seed}: lines {lines:?} are satisfiable in\n{text}");
        for &line in &lines {
            assert!(has_instance(Some(line)), "seed {seed}: line {line} of {lines:?} can go in\n{text}");
        }
        cores.push(core);
        let Some(&deleted) = lines.first() else { break };
        text = only(&text, |line| line != deleted);
    }
    Some(cores)
}

#[test]
fn cores_are_unsatisfiable_and_minimal() {
    let cores_of = |(kind, seed)| {
        attempts(seed).find_map(|attempt| confirm(seed, generate::constraints(kind, attempt), usize::MAX))
    };
    let cases =
        || [Kind::Relations, Kind::Integers, Kind::Ordered, Kind::Temporal].into_iter().cartesian_product(seeds());
    let cores = on_big_stack(|| cases().filter_map(cores_of).concat());
    let several = cores.iter().filter(|core| core.members.len() > 1).count();
    println!("{} cores confirmed, {several} of them with several members", cores.len());
    assert!(several >= seeds().count() / 4, "only {several} cores have several members");
}

/// A few lines from a list, each indented.
fn some_lines(rng: &mut Rng, count: usize, choices: &[&str]) -> String {
    rng.choose_multiple(choices, count).into_iter().map(|line| format!("  {line}\n")).collect()
}

/// A machine of three events on one changing set, with `var` or with ordered states. `NOW` and `NEXT` stand for the set.
fn machine(is_ordered: bool, seed: u64) -> String {
    const GUARDS: [&str; 5] = ["no NOW", "some NOW", "lone NOW", "NOW = A", "NOW != A"];
    const ON_ATOM: [&str; 4] = ["x in NOW", "x not in NOW", "NEXT = NOW + x", "NEXT = NOW - x"];
    const EFFECTS: [&str; 5] = ["NEXT = NOW", "no NEXT", "NEXT in NOW", "lone NEXT", "NEXT != NOW"];
    let mut rng = Rng::with_seed(seed);
    let mut body = |choices: &[&str]| some_lines(&mut rng, 1, &GUARDS) + &some_lines(&mut rng, 2, choices);
    let plain = body(&EFFECTS);
    let first = body(&ON_ATOM);
    let second = body(&ON_ATOM);
    let start = some_lines(&mut rng, 2, &["no NOW", "lone NOW", "NOW != A"]);
    let goal = some_lines(&mut rng, 2, &["some NOW", "NOW = A", "not lone NOW", "NOW != A"]);
    let events = format!(
        "pred plain[STATE] {{\n{plain}}}\npred toss[STATE x: A] {{\n{first}}}\npred turn[STATE x: A] {{\n{second}}}\n\
         pred rest[STATE] {{\n  NEXT = NOW\n}}\npred start[STATE] {{\n{start}}}\n"
    );
    if is_ordered {
        let text = format!(
            "open util/ordering[S]\nsig A {{}}\nsig S {{ p: set A }}\n{events}\
             fact {{ start[first] all s: S - last | rest[s] or plain[s] or some x: A | toss[s, x] or turn[s, x] }}\n\
             run {{ some s: S {{\n{goal}}} }} for exactly 2 A, 2 S, 2 Int"
        );
        text.replace("STATE x", "s: S, x").replace("STATE", "s: S").replace("NOW", "s.p").replace("NEXT", "s.next.p")
    } else {
        let text = format!(
            "sig A {{}}\nvar sig P in A {{}}\n{events}\
             fact {{ start always (rest or plain or some x: A | toss[x] or turn[x]) }}\n\
             run {{ eventually {{\n{goal}}} }} for exactly 2 A, 3 steps, 2 Int"
        );
        text.replace("STATE", "").replace("NOW", "P").replace("NEXT", "P'")
    }
}

#[test]
fn cores_through_events_are_unsatisfiable_and_minimal() {
    for is_ordered in [false, true] {
        let cores_of = |seed| confirm(seed, machine(is_ordered, seed), 1).expect("the machine is small");
        let cores = on_big_stack(|| seeds().flat_map(cores_of).collect_vec());
        let deep = cores.iter().filter(|core| !core.event_lines.is_empty()).count();
        println!("{} cores confirmed, {deep} of them with lines of events", cores.len());
        assert!(deep >= seeds().count() / 4, "only {deep} cores reach into events");
    }
}
