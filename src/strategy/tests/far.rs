//! Games that follow a simple rule near zero and deviate far from it, decided by the induction alone and by minimax.
//!
//! The prover's first look at small starts is off here, so a wrong `proved` can come only from the obligations.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;
use strum::IntoEnumIterator;

use super::{for_seeds, load, minimax_of, won_by};
use crate::budget::Budget;
use crate::strategy::claim::Goal;
use crate::strategy::game::{Game, Role};
use crate::strategy::proof::{Kind, Switches, prove_with};
use crate::strategy::{Induction, Verdict};

/// The heap is at most this.
const TOP: i64 = 100;
/// Proofs are for the starts up to two to this power, so play may leave their range.
const BITS: u32 = 6;

type Heaps = BTreeSet<i64>;

/// A game in which a move takes from 1 to `most` counters, with a few exceptions.
#[derive(Default)]
struct Sample {
    most: i64,
    /// Whether the field counts what has been taken, and so grows, or what is left.
    counts_up: bool,
    /// One more move, from a heap to any other.
    jump: Option<(i64, i64)>,
    /// A heap that allows no move.
    dead_end: Option<i64>,
    /// A heap that `lost` gets wrong.
    misjudged: Option<i64>,
    /// A heap at which `plan` takes one counter, whether or not that is good.
    slip: Option<i64>,
    /// From this heap up, `lost` holds of none and `plan` takes one counter.
    careless_from: Option<i64>,
    /// A start that the invariant leaves out.
    stray_start: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumIter)]
enum Shape {
    Losing,
    LosingWithHelper,
    Strategy,
    StrategyWithInvariant,
}

impl Sample {
    fn random(rng: &mut Rng) -> Sample {
        let most = rng.i64(1..=3);
        let mut sample = Sample { most, counts_up: rng.bool(), ..Sample::default() };
        // Deviations tend to fall on one losing heap, where one can hide another.
        let favourite = rng.i64(8..=20) * (most + 1);
        for _ in 0..rng.u32(..=2) {
            let heap = if rng.bool() { favourite } else { rng.i64(15..=TOP - 15) };
            match rng.u32(..6) {
                0 => sample.jump = Some((heap, heap + rng.i64(-2..=3))),
                1 => sample.dead_end = Some(heap),
                2 => sample.misjudged = Some(heap),
                3 => sample.slip = Some(heap),
                4 => sample.careless_from = Some(heap),
                _ => sample.stray_start = Some(heap),
            }
        }
        sample
    }

    fn text(&self) -> String {
        let at = |heap: Option<i64>| heap.map_or("some none".to_owned(), |heap| format!("heap[p] = {heap}"));
        let heap = if self.counts_up { format!("minus[{TOP}, p.n]") } else { "p.n".to_owned() };
        format!(
            "sig Position {{ n: Int }}
             fun heap[p: Position]: Int {{ {heap} }}
             pred valid[p: Position] {{ p.n >= 0 and p.n <= {TOP} }}
             pred move[p, q: Position] {{
               not {dead_end}
               (heap[q] < heap[p] and heap[q] >= minus[heap[p], {most}]) or ({jump} and heap[q] = {landing})
             }}
             pred lost[p: Position] {{ heap[p] < {careless} and (rem[heap[p], {period}] = 0 iff not {misjudged}) }}
             pred won[p: Position] {{ not lost[p] }}
             pred start[p: Position] {{ won[p] or {stray_start} }}
             pred plan[p, q: Position] {{
               ({slip} or heap[p] >= {careless}) implies heap[q] = minus[heap[p], 1] else lost[q]
             }}",
            most = self.most,
            period = self.most + 1,
            dead_end = at(self.dead_end),
            jump = at(self.jump.map(|(from, _)| from)),
            landing = self.jump.map_or(0, |(_, to)| to),
            misjudged = at(self.misjudged),
            stray_start = at(self.stray_start),
            slip = at(self.slip),
            careless = self.careless_from.unwrap_or(TOP + 1),
        )
    }

    fn is_called_lost(&self, heap: i64) -> bool {
        !self.is_careless(heap) && (heap % (self.most + 1) == 0) != (self.misjudged == Some(heap))
    }

    fn is_careless(&self, heap: i64) -> bool {
        self.careless_from.is_some_and(|from| heap >= from)
    }

    fn moves(&self, heap: i64) -> Vec<i64> {
        let taken = (heap - self.most).max(0)..heap;
        let jumps = self.jump.filter(|&(from, _)| from == heap).map(|(_, to)| to);
        taken.chain(jumps).filter(|_| self.dead_end != Some(heap)).collect()
    }

    fn permitted(&self, heap: i64) -> Vec<i64> {
        let takes_one = self.slip == Some(heap) || self.is_careless(heap);
        let permits = |&to: &i64| if takes_one { to == heap - 1 } else { self.is_called_lost(to) };
        self.moves(heap).into_iter().filter(permits).collect()
    }

    /// The heaps at which the claim is false.
    fn counterexamples(&self, shape: Shape) -> Heaps {
        let moves = (0..=TOP).map(|heap| (heap, self.moves(heap))).collect();
        if let Shape::Losing | Shape::LosingWithHelper = shape {
            let (lost, _) = minimax_of(&moves);
            return (0..=TOP).filter(|heap| lost.contains(heap) != self.is_called_lost(*heap)).collect();
        }
        let won = won_by(&(0..=TOP).map(|heap| (heap, self.permitted(heap))).collect(), &moves);
        let is_stray = |heap| shape == Shape::StrategyWithInvariant && self.stray_start == Some(heap);
        (0..=TOP).filter(|&heap| (!self.is_called_lost(heap) || is_stray(heap)) && !won.contains(&heap)).collect()
    }

    fn is_false_in_range(&self, shape: Shape) -> bool {
        let field = |&heap: &i64| if self.counts_up { TOP - heap } else { heap };
        self.counterexamples(shape).iter().map(field).any(|n| n <= 1 << BITS)
    }

    fn verdict(&self, shape: Shape, omitted: Option<Kind>) -> Verdict {
        let model = load(&self.text());
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let [lost, won, start] = ["lost", "won", "start"].map(|name| game.predicate(name, Role::Property).unwrap());
        let plan = game.predicate("plan", Role::Step).unwrap();
        let goal = match shape {
            Shape::Losing => Goal::Losing { losing: lost, helper: None },
            Shape::LosingWithHelper => Goal::Losing { losing: lost, helper: Some(plan) },
            Shape::Strategy => Goal::Strategy { strategy: plan, from: Some(won) },
            Shape::StrategyWithInvariant => Goal::Strategy { strategy: plan, from: Some(start) },
        };
        let invariant = (shape == Shape::StrategyWithInvariant).then(|| "won".to_owned());
        let induction = Induction { invariant, bits: BITS, ..Induction::default() };
        prove_with(&mut game, goal, &induction, Switches { plays: false, omitted, ..Switches::default() })
            .unwrap()
            .verdict
    }
}

#[test]
fn the_induction_alone_never_contradicts_minimax() {
    let mut verdicts = Vec::new();
    for_seeds(40, |seed, rng| {
        let sample = Sample::random(rng);
        for shape in Shape::iter() {
            let verdict = sample.verdict(shape, None);
            let context = format!("seed {seed}, {shape:?} in\n{}", sample.text());
            assert!(verdict != Verdict::Proved || !sample.is_false_in_range(shape), "wrongly proved: {context}");
            assert!(verdict != Verdict::Fails || !sample.counterexamples(shape).is_empty(), "refuted: {context}");
            verdicts.push(verdict);
        }
    });
    let count = |verdict| verdicts.iter().filter(|&&other| other == verdict).count();
    assert!(count(Verdict::Proved) * 5 > verdicts.len() && count(Verdict::Fails) * 10 > verdicts.len(), "{verdicts:?}");
}

/// The test above can fail: these samples expose a prover that takes any one obligation on trust. The whole prover
/// must get the same samples right.
#[test]
fn leaving_out_any_obligation_proves_a_false_claim() {
    let uses: [(Kind, &[Shape]); 6] = [
        (Kind::InvariantStarts, &[Shape::StrategyWithInvariant]),
        (Kind::MoveExists, &[Shape::Losing, Shape::Strategy]),
        (Kind::InvariantRestored, &[Shape::Losing, Shape::Strategy]),
        (Kind::StrategyReaches, &[Shape::LosingWithHelper]),
        (Kind::PlayEnds, &[Shape::Losing, Shape::Strategy]),
        (Kind::StaysInRange, &[Shape::Losing, Shape::Strategy]),
    ];
    // These games have no draws and are not short. `draws` tests the two kinds that they leave out.
    let others = [Kind::EndsAsClaimed, Kind::ShortPlay];
    assert_eq!(uses.map(|(kind, _)| kind).to_vec(), Kind::iter().filter(|it| !others.contains(it)).collect_vec());
    for (kind, shapes) in uses {
        for &shape in shapes {
            let mut samples = (0..500).map(|seed| Sample::random(&mut Rng::with_seed(seed)));
            let exposing = samples
                .find(|sample| sample.is_false_in_range(shape) && sample.verdict(shape, Some(kind)) == Verdict::Proved)
                .unwrap_or_else(|| panic!("no sample needs {kind:?} for {shape:?}"));
            assert_ne!(exposing.verdict(shape, None), Verdict::Proved, "{shape:?} in\n{}", exposing.text());
        }
    }
}
