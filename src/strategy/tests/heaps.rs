//! Random linear games on two heaps: the rules and strategies that synthesis proves, against minimax.
//!
//! The heaps are too large for the prover to list, so its verdicts rest on the solvers.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::formulas::pick;
use super::{Moves, for_seeds, load, minimax_of, won_by};
use crate::budget::Budget;
use crate::strategy::claim::Goal;
use crate::strategy::game::{Game, Role, Setup};
use crate::strategy::proof::{Switches, prove_with};
use crate::strategy::{Induction, Verdict, synthesize};
use crate::syntax::Dialect;

type Heaps = [i64; 2];

/// Minimax covers the positions with at most this many counters in all. No move adds to that number.
const TOTAL: i64 = 44;

/// A move takes from one heap, and may take from the other or add to it.
struct Kind {
    heap: usize,
    /// How many it takes: a multiple of `step`, up to `most`.
    step: i64,
    most: i64,
    /// What each `step` of them adds to the other heap.
    gain: i64,
}

struct Sample {
    kinds: Vec<Kind>,
    /// From here there is no move, which spoils a rule that fits the smaller positions.
    dead_end: Option<Heaps>,
}

impl Sample {
    fn random(rng: &mut Rng) -> Sample {
        let kind = |heap: usize| {
            let step = rng.i64(1..=2);
            Kind { heap, step, most: pick(rng, &[2, 4, 1 << 30]), gain: pick(rng, &[0, 0, -1, step - 1]) }
        };
        Sample { kinds: [0, 1].map(kind).into(), dead_end: None }
    }

    fn text(&self) -> String {
        let branch = |&Kind { heap, step, most, gain }: &Kind| {
            let [own, other] = [["a", "b"], ["b", "a"]][heap];
            format!(
                "(let taken = minus[p.{own}, q.{own}] | taken > 0 and taken <= {most} and rem[taken, {step}] = 0 and
                  mul[{step}, minus[q.{other}, p.{other}]] = mul[{gain}, taken])"
            )
        };
        let is_alive = self.dead_end.map_or(String::new(), |[a, b]| format!("not (p.a = {a} and p.b = {b})"));
        format!(
            "sig Position {{ a, b: Int }}
             pred valid[p: Position] {{ p.a >= 0 and p.b >= 0 }}
             pred move[p, q: Position] {{ {is_alive}\n {} }}\n",
            self.kinds.iter().map(branch).join(" or ")
        )
    }

    fn moves(&self) -> Moves<Heaps> {
        let from = |heaps: Heaps| {
            let mut moves = Vec::new();
            for kind in self.kinds.iter().filter(|_| self.dead_end != Some(heaps)) {
                for times in 1..=heaps[kind.heap].min(kind.most) / kind.step {
                    let mut next = heaps;
                    next[kind.heap] -= times * kind.step;
                    next[1 - kind.heap] += times * kind.gain;
                    moves.push(next);
                }
            }
            moves.retain(|next| next.iter().all(|&heap| heap >= 0));
            (heaps, moves)
        };
        (0..=TOTAL).flat_map(|a| (0..=TOTAL - a).map(move |b| [a, b])).map(from).collect()
    }
}

#[test]
fn what_synthesis_proves_agrees_with_minimax_and_one_changed_position_spoils_it() {
    let mut explicit = 0;
    for_seeds(8, |seed, rng| {
        let mut sample = Sample::random(rng);
        let induction = Induction { bits: 12, ..Induction::default() };
        let work = Budget::default().rationed(1_500_000);
        let study = synthesize(&load(&sample.text()), &Setup::default(), &induction, Dialect::V6, &work).unwrap();
        let Some(found) = study.result.ok().filter(|it| it.verdict == Verdict::Proved).and_then(|it| it.found) else {
            return;
        };
        let text = sample.text() + &found.text;
        let strategy = found.strategy.unwrap();
        explicit += usize::from(strategy == "winningMove");

        let model = load(&text);
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let losing = game.predicate(&found.losing, Role::Property).unwrap().prop;
        let plan = game.predicate(&strategy, Role::Step).unwrap().prop;
        let moves = sample.moves();
        let (lost, won) = minimax_of(&moves);
        let called_lost: BTreeSet<Heaps> = moves.keys().copied().filter(|at| game.meets(losing, at).unwrap()).collect();
        assert_eq!(called_lost, lost, "seed {seed}: {text}");
        let permitted = |(from, next): (&Heaps, &Vec<Heaps>)| {
            (*from, next.iter().copied().filter(|to| game.allows(plan, from, to).unwrap()).collect())
        };
        assert_eq!(won_by(&moves.iter().map(permitted).collect(), &moves), won, "seed {seed}: {text}");

        // A winning position without a move is losing, so the rule is now false. The induction alone must notice.
        sample.dead_end = rng.choice(won);
        let model = load(&(sample.text() + &found.text));
        let mut game = Game::new(&model, &budget).unwrap();
        let goal = Goal::Losing { losing: game.predicate(&found.losing, Role::Property).unwrap(), helper: None };
        let outcome =
            prove_with(&mut game, goal, &induction, Switches { plays: false, ..Switches::default() }).unwrap();
        assert_eq!(outcome.verdict, Verdict::Fails, "seed {seed}, without a move at {:?}: {text}", sample.dead_end);
    });
    assert!(explicit >= 2, "only {explicit} strategies named their move");
}
