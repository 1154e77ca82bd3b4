//! Cores are unsatisfiable, and no member can go. The judge is brute force, on the text with lines deleted.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::generate::{self, Kind};
use super::{MAX_CANDIDATES, attempts, brute, model_of, seeds, settings};
use crate::answer::{Request, answer};
use crate::api::on_big_stack;
use crate::source::Code;

/// The text with only those constraints whose line numbers are kept.
fn only(text: &str, kept: impl Fn(usize) -> bool) -> String {
    text.lines().zip(1..).filter(|&(line, number)| !line.starts_with(' ') || kept(number)).map(|it| it.0).join("\n")
}

/// Confirms a core, deletes one of its lines, and so on until the model is satisfiable. Gives the sizes of
/// the cores, or `None` if the model is too large.
fn confirm(seed: u64, mut text: String) -> Option<Vec<usize>> {
    let mut sizes = Vec::new();
    for (solver, tuning) in settings().into_iter().cycle().skip(seed as usize % 64) {
        let model = model_of(&text);
        let outcome = answer(&model, &model.commands[0], &Request { solver, tuning, ..Request::default() });
        assert!(outcome.diagnostics.iter().all(|it| it.code != Code::NoCore), "seed {seed}: no core for\n{text}");
        let scopes = outcome.scopes?;
        let candidates = brute::candidates(&model, &scopes, MAX_CANDIDATES / 4)?;
        let Some(core) = outcome.core else { break };
        let own = core.members.iter().filter(|member| !model.sources.in_library(member.span));
        let lines: BTreeSet<usize> = own.map(|member| model.sources.position(member.span).line).collect();
        let has_instance = |dropped: Option<usize>| {
            let part = model_of(&only(&text, |line| lines.contains(&line) && Some(line) != dropped));
            !brute::instances((&part, &part.commands[0], &scopes), &candidates, false).unwrap().is_empty()
        };
        assert!(core.minimal && !has_instance(None), "seed {seed}: lines {lines:?} are satisfiable in\n{text}");
        for &line in &lines {
            assert!(has_instance(Some(line)), "seed {seed}: line {line} of {lines:?} can go in\n{text}");
        }
        sizes.push(lines.len());
        let Some(&deleted) = lines.first() else { break };
        text = only(&text, |line| line != deleted);
    }
    Some(sizes)
}

#[test]
fn cores_are_unsatisfiable_and_minimal() {
    let sizes_of =
        |(kind, seed)| attempts(seed).find_map(|attempt| confirm(seed, generate::constraints(kind, attempt)));
    let cases =
        || [Kind::Relations, Kind::Integers, Kind::Ordered, Kind::Temporal].into_iter().cartesian_product(seeds());
    let sizes = on_big_stack(|| cases().filter_map(sizes_of).concat());
    let several = sizes.iter().filter(|&&size| size > 1).count();
    println!("{} cores confirmed, {several} of them with several members", sizes.len());
    assert!(several >= seeds().count() / 4, "only {several} cores have several members");
}
