//! Random games that can end in a win, a draw or a loss, decided by the verifier and by plain minimax.
//!
//! A token moves along the arrows between a few rooms, and each arrow adds to a score.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::Itertools;

use super::{Moves, for_seeds, least_set, load};
use crate::budget::Budget;
use crate::strategy::bounded::{self, Caps, Starts};
use crate::strategy::claim::Goal;
use crate::strategy::game::{Game, Role, Setup, Worth};
use crate::strategy::proof::{Kind, Switches, prove_with};
use crate::strategy::{Induction, Reason, Start, Verdict, solve};

const ROOMS: i64 = 4;
/// In a finite game, the score lies from 0 to this.
const TOP: i64 = 2;
/// In a short game, the score is unbounded, and what matters happens near this. No first look gets that far.
const FAR: i64 = 5000;

/// A room and a score, as in a key.
type Place = [i64; 2];
type Places = BTreeSet<Place>;

struct Sample {
    /// From a room to a room, with what it adds to the score.
    arrows: Vec<[i64; 3]>,
    moves: Moves<Place>,
    /// What each place is worth if it has no move.
    ends: BTreeMap<Place, Worth>,
}

fn meets(places: &Places, name: &str) -> String {
    let each = places.iter().map(|[room, score]| format!("({name}.room = R{room} and {name}.score = {score})"));
    each.chain(["some none".to_owned()]).join(" or ")
}

impl Sample {
    fn new(arrows: Vec<[i64; 3]>, ends: BTreeMap<Place, Worth>) -> Sample {
        let moves_from = |&[room, score]: &Place| {
            let targets = arrows.iter().filter(|arrow| arrow[0] == room).map(|arrow| [arrow[1], score + arrow[2]]);
            ([room, score], targets.filter(|to| ends.contains_key(to)).unique().collect())
        };
        Sample { moves: ends.keys().map(moves_from).collect(), arrows, ends }
    }

    fn finite(rng: &mut Rng) -> Sample {
        let arrows = (0..rng.u32(2..=6)).map(|_| [rng.i64(0..ROOMS), rng.i64(0..ROOMS), rng.i64(-1..=0)]).collect();
        let worths = [Worth::Losing, Worth::Losing, Worth::Drawn, Worth::Winning];
        let kinds = if rng.bool() { &worths[..] } else { &[Worth::Losing, Worth::Winning] };
        let places = (0..ROOMS).cartesian_product(0..=TOP);
        Sample::new(arrows, places.map(|(room, score)| ([room, score], *rng.choice(kinds).unwrap())).collect())
    }

    /// Arrows lead only to later rooms. The end is a win above `FAR`, a draw at it, and a loss below.
    fn short(rng: &mut Rng) -> Sample {
        let mut arrows = Vec::new();
        for (from, to) in (0..ROOMS).array_combinations().map(|[from, to]| (from, to)) {
            if to == from + 1 || rng.u32(..3) == 0 {
                arrows.push([from, to, rng.i64(-2..=2)]);
            }
        }
        let worth = |score: i64| [Worth::Losing, Worth::Drawn, Worth::Winning][((score - FAR).signum() + 1) as usize];
        let places = (0..ROOMS).cartesian_product(FAR - 20..=FAR + 20);
        Sample::new(arrows, places.map(|(room, score)| ([room, score], worth(score))).collect())
    }

    fn text(&self, valid: &str, wins: &str, draws: &str, more: &str) -> String {
        let arrow = |[from, to, gain]: &[i64; 3]| {
            format!("(p.room = R{from} and q.room = R{to} and q.score = plus[p.score, {gain}])")
        };
        format!(
            "// temper: win-if wins, draw-if draws
             enum Room {{ {} }} sig Position {{ room: Room, score: Int }}
             pred valid[p: Position] {{ {valid} }}
             pred move[p, q: Position] {{ {} }}
             pred wins[p: Position] {{ {wins} }}
             pred draws[p: Position] {{ {draws} }}
             {more}",
            (0..ROOMS).map(|room| format!("R{room}")).join(", "),
            self.arrows.iter().map(arrow).join(" or "),
        )
    }

    fn finite_text(&self, more: &str) -> String {
        let ending = |worth| meets(&self.ends.keys().copied().filter(|at| self.ends[at] == worth).collect(), "p");
        let valid = format!("p.score >= 0 and p.score <= {TOP}");
        self.text(&valid, &ending(Worth::Winning), &ending(Worth::Drawn), more)
    }

    fn end(&self, at: &Place) -> Option<Worth> {
        self.moves[at].is_empty().then(|| self.ends[at])
    }

    /// Plain minimax, to a depth that no win needs. What is still open there is a draw.
    fn minimax(&self) -> BTreeMap<Place, Worth> {
        let mut worths: BTreeMap<Place, Worth> = self.moves.keys().map(|&at| (at, Worth::Drawn)).collect();
        for _ in 0..=ROOMS * (TOP + 1) {
            let best = |at: &Place| self.moves[at].iter().map(|to| worths[to].reversed()).max();
            worths = self.moves.keys().map(|at| (*at, best(at).unwrap_or(self.ends[at]))).collect();
        }
        worths
    }

    fn worth(&self, worth: Worth) -> Places {
        self.minimax().into_iter().filter(|it| it.1 == worth).map(|it| it.0).collect()
    }

    /// Where moving to any of `aims` wins, or never loses.
    fn served_by(&self, aims: &Places, least: Worth) -> Places {
        let is_fine = |at: &Place, is_good: &dyn Fn(&Place) -> bool| {
            let mut permitted = self.moves[at].iter().filter(|to| aims.contains(*to)).peekable();
            let survives = |to: &Place| {
                self.end(to).is_none_or(|end| end.reversed() >= least) && self.moves[to].iter().all(is_good)
            };
            self.end(at).map_or(permitted.peek().is_some() && permitted.all(survives), |end| end >= least)
        };
        if least == Worth::Winning {
            return least_set(&self.moves, |at, won| is_fine(at, &|reply| won.contains(reply)));
        }
        let unsafe_places = least_set(&self.moves, |at, bad| !is_fine(at, &|reply| !bad.contains(reply)));
        self.moves.keys().copied().filter(|at| !unsafe_places.contains(at)).collect()
    }
}

#[derive(Clone, Copy, Debug)]
enum Shape {
    Strategy(Worth),
    Worth(Worth),
    Losing,
}

const SHAPES: [Shape; 6] = [
    Shape::Strategy(Worth::Winning),
    Shape::Strategy(Worth::Drawn),
    Shape::Worth(Worth::Winning),
    Shape::Worth(Worth::Drawn),
    Shape::Worth(Worth::Losing),
    Shape::Losing,
];

/// A claim about a finite game that is true, or nearly so, with the starts at which it is false.
struct Case {
    shape: Shape,
    text: String,
    false_at: Places,
}

impl Case {
    fn random(rng: &mut Rng, shape: Shape) -> Option<Case> {
        let sample = Sample::finite(rng);
        let mut slip = |mut places: Places| {
            let place = [rng.i64(0..ROOMS), rng.i64(0..=TOP)];
            if rng.u32(..3) == 0 && !places.remove(&place) {
                places.insert(place);
            }
            places
        };
        let [lost, drawn, won] = [Worth::Losing, Worth::Drawn, Worth::Winning].map(|worth| sample.worth(worth));
        let (aims, chosen) = match shape {
            Shape::Strategy(Worth::Winning) => (slip(lost.clone()), slip(won)),
            Shape::Strategy(_) => (slip(&lost | &drawn), slip(&won | &drawn)),
            Shape::Worth(worth) => (Places::new(), slip(sample.worth(worth))),
            Shape::Losing => (Places::new(), slip(lost.clone())),
        };
        let false_at = match shape {
            Shape::Strategy(least) => &chosen - &sample.served_by(&aims, least),
            Shape::Worth(worth) => &chosen - &sample.worth(worth),
            Shape::Losing => &chosen ^ &lost,
        };
        let claims = format!(
            "pred chosen[p: Position] {{ {} }} pred plan[p, q: Position] {{ {} }}",
            meets(&chosen, "p"),
            meets(&aims, "q")
        );
        (!chosen.is_empty()).then(|| Case { shape, text: sample.finite_text(&claims), false_at })
    }

    fn with_goal<T>(&self, work: impl for<'a> FnOnce(&mut Game<'a>, Goal<'a>) -> T) -> T {
        let model = load(&self.text);
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let chosen = game.predicate("chosen", Role::Property).unwrap();
        let strategy = game.predicate("plan", Role::Step).unwrap();
        let goal = match self.shape {
            Shape::Strategy(Worth::Winning) => Goal::Strategy { strategy, from: Some(chosen) },
            Shape::Strategy(_) => Goal::NeverLoses { strategy, from: Some(chosen) },
            Shape::Worth(worth) => Goal::Worth(chosen, worth),
            Shape::Losing => Goal::Losing { losing: chosen, helper: None },
        };
        work(&mut game, goal)
    }

    fn proof(&self, switches: Switches) -> Verdict {
        self.with_goal(|game, goal| prove_with(game, goal, &Induction::default(), switches).unwrap().verdict)
    }
}

#[test]
fn following_every_play_agrees_with_minimax_whether_searched_or_compiled() {
    let mut reasons = Vec::new();
    for_seeds(120, |seed, rng| {
        let Some(case) = Case::random(rng, SHAPES[seed as usize % SHAPES.len()]) else { return };
        for caps in [Caps::FULL, Caps::COMPILED] {
            let outcome = case.with_goal(|game, goal| {
                let starts = Starts::within(game, goal.start(), TOP, caps).unwrap();
                bounded::examine(game, goal, &starts, caps).unwrap()
            });
            let context = format!("seed {seed}, {:?} in\n{}", case.shape, case.text);
            let census = outcome.census.unwrap();
            assert_eq!((census.failing, census.undecided), (case.false_at.len(), 0), "{context}");
            assert!(census.first_failing.iter().all(|(start, _)| case.false_at.contains(&start.key[..])), "{context}");
            assert_eq!(outcome.verdict == Verdict::Holds, case.false_at.is_empty(), "{context}");
            reasons.extend(census.first_failing.iter().map(|(_, reason)| *reason));
        }
    });
    let all = [Reason::Stuck, Reason::Loses, Reason::Draws, Reason::Misclassified];
    assert!(all.iter().all(|reason| reasons.contains(reason)), "{reasons:?}");
}

#[test]
fn solving_a_position_agrees_with_minimax() {
    for_seeds(50, |seed, rng| {
        let sample = Sample::finite(rng);
        let (text, worths) = (sample.finite_text(""), sample.minimax());
        let at = [sample.arrows[0][0], TOP];
        let study = solve(&load(&text), &Setup::default(), &Start::Key(at.to_vec()), false, &Budget::default());
        let solution = study.unwrap().result.unwrap();
        let best: Places = solution.best_moves().map(|rated| [rated.to.key[0], rated.to.key[1]]).collect();
        let expected = sample.moves[&at].iter().copied().filter(|to| worths[to].reversed() == worths[&at]).collect();
        assert_eq!((solution.worth, best), (worths[&at], expected), "seed {seed} in\n{text}");
    });
}

#[test]
fn proofs_never_contradict_minimax() {
    let mut proved_by_induction = 0;
    for_seeds(120, |seed, rng| {
        let Some(case) = Case::random(rng, SHAPES[seed as usize % SHAPES.len()]) else { return };
        let context = format!("seed {seed}, {:?} in\n{}", case.shape, case.text);
        let truth = if case.false_at.is_empty() { Verdict::Proved } else { Verdict::Fails };
        assert_eq!(case.proof(Switches::default()), truth, "{context}");
        let without_play = case.proof(Switches { plays: false, omitted: None, ..Switches::default() });
        assert!([truth, Verdict::Unknown].contains(&without_play), "{without_play:?}, {context}");
        proved_by_induction += usize::from(without_play == Verdict::Proved);
    });
    assert!(proved_by_induction >= 25, "{proved_by_induction}");
}

/// The test above can fail: some sample exposes a prover that does not look at how play ends.
#[test]
fn leaving_out_the_rule_for_the_end_proves_a_false_claim() {
    for shape in [Shape::Strategy(Worth::Winning), Shape::Strategy(Worth::Drawn), Shape::Losing] {
        let cases = (0..3000).filter_map(|seed| Case::random(&mut Rng::with_seed(seed), shape));
        let careless = Switches { plays: false, omitted: Some(Kind::EndsAsClaimed), ..Switches::default() };
        let mut false_claims = cases.filter(|case| !case.false_at.is_empty());
        let exposing = false_claims.find(|case| case.proof(careless) == Verdict::Proved).expect("a sample needs it");
        assert_ne!(exposing.proof(Switches { omitted: None, ..careless }), Verdict::Proved, "{}", exposing.text);
    }
}

/// There are infinitely many starts and no invariant, so only the tree of all plays can prove these.
#[test]
fn unrolling_a_short_game_agrees_with_minimax() {
    let mut verdicts = Vec::new();
    for_seeds(24, |seed, rng| {
        let sample = Sample::short(rng);
        let worths = sample.minimax();
        let edge = FAR + rng.i64(-4..=4);
        let (sign, scores) = if rng.bool() { (">=", edge..=FAR + 10) } else { ("<=", FAR - 10..=edge) };
        let worth = worths[&[0, if sign == ">=" { FAR + 10 } else { FAR - 10 }]];
        let claims = format!(
            "pred chosen[p: Position] {{ p.room = R0 and p.score {sign} {edge} }} pred plan[p, q: Position] {{}}"
        );
        let text = sample.text("", &format!("p.score > {FAR}"), &format!("p.score = {FAR}"), &claims);
        let false_at = scores.map(|score| [0, score]).filter(|at| worths[at] != worth).collect();
        let case = Case { shape: Shape::Worth(worth), text, false_at };
        let truth = if case.false_at.is_empty() { Verdict::Proved } else { Verdict::Fails };
        assert_eq!(case.proof(Switches::default()), truth, "seed {seed}, {worth:?} in\n{}", case.text);
        verdicts.push(truth);
    });
    assert!(verdicts.contains(&Verdict::Proved) && verdicts.contains(&Verdict::Fails));
}
