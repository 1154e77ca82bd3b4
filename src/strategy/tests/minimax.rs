//! Random games on two integers, decided by the verifier and by plain minimax.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::Itertools;

use super::formulas::{Formula, Term, apply, pick};
use super::{for_seeds, load, minimax_of, names, won_by};
use crate::budget::Budget;
use crate::source::Code;
use crate::strategy::{Claim, Duel, Failure, Induction, Method, Outcome, Reason, Setup, Start, Verdict, turn, verify};

type Place = [i64; 2];
type Places = BTreeSet<Place>;

/// No move of a game here adds to an integer beyond this, or takes one below -1.
const TOP: i64 = 5;
/// The range of the starts, which play may leave.
const RADIUS: i64 = 4;

struct Sample {
    text: String,
    moves: BTreeMap<Place, Vec<Place>>,
    permitted: BTreeMap<Place, Vec<Place>>,
    /// Where `chosen` holds, and where `lost` does.
    chosen: Places,
    lost: Places,
}

fn join(word: &'static str, parts: impl IntoIterator<Item = Formula>) -> Formula {
    Formula::Join(word, parts.into_iter().collect())
}

/// Names 0 and 1 are the fields before a move, and 2 and 3 those after it.
fn random_move(rng: &mut Rng, may_grow: bool) -> Formula {
    let (changed, mut parts) = (rng.usize(..2), Vec::new());
    for field in 0..2 {
        let (before, after) = (Term::Name(field), Term::Name(field + 2));
        let moved = |by| apply("plus", before.clone(), Term::Constant(by));
        parts.push(match (field == changed, rng.u32(..4)) {
            (true, 0) => Formula::Compare("<", [after, before]),
            (true, 1) if may_grow => {
                let stays_low = Formula::Compare("<=", [after.clone(), Term::Constant(TOP)]);
                join("and", [Formula::Compare("=", [after, moved(rng.i64(0..3))]), stays_low])
            }
            (true, _) => Formula::Compare("=", [after, moved(rng.i64(-3..0))]),
            (false, 0) if may_grow => {
                let stays_low = Formula::Compare("<=", [after.clone(), Term::Constant(TOP)]);
                join("and", [Formula::Compare("=", [after, moved(rng.i64(1..3))]), stays_low])
            }
            (false, _) => Formula::Compare("=", [after, before]),
        });
    }
    parts.extend((rng.u32(..3) == 0).then(|| Formula::random(rng, 4, 1)));
    join("and", parts)
}

fn exactly(places: &Places, first_name: usize) -> Formula {
    let field =
        |place: &Place, at: usize| Formula::Compare("=", [Term::Name(first_name + at), Term::Constant(place[at])]);
    let never = Formula::Compare("<", [Term::Name(0), Term::Name(0)]);
    join("or", places.iter().map(|place| join("and", [field(place, 0), field(place, 1)])).chain([never]))
}

impl Sample {
    /// The claims are true, slightly wrong or arbitrary. The game may go on beyond `TOP`, where they say little.
    fn random(rng: &mut Rng) -> Sample {
        let (low, may_grow, is_finite) = (rng.i64(-1..=1), rng.bool(), rng.bool());
        let rule = join("or", (0..rng.u32(1..=4)).map(|_| random_move(rng, may_grow)).collect_vec());
        let places = (low..=TOP).cartesian_product(low..=TOP).map(|(a, b)| [a, b]).collect_vec();
        let targets = |from: &Place, rule: &Formula| {
            places.iter().copied().filter(|to| rule.holds(&[*from, *to].concat())).collect_vec()
        };
        let moves: BTreeMap<_, _> = places.iter().map(|from| (*from, targets(from, &rule))).collect();
        let (mut lost, mut won) = minimax_of(&moves);
        for set in [&mut lost, &mut won] {
            let place = pick(rng, &places);
            if rng.u32(..4) == 0 && !set.remove(&place) {
                set.insert(place);
            }
        }
        let mut either = |good: Formula, names| if rng.u32(..5) == 0 { Formula::random(rng, names, 1) } else { good };
        let (is_lost, is_chosen) = (either(exactly(&lost, 0), 2), either(exactly(&won, 0), 2));
        let strategy = either(exactly(&lost, 2), 4);
        // In a game with cycles, a strategy that merely avoids losing may go round in them.
        let (is_chosen, strategy) = match may_grow && rng.u32(..3) == 0 {
            true => (Formula::Not(Box::new(exactly(&lost, 0))), Formula::Not(Box::new(exactly(&won, 2)))),
            false => (is_chosen, strategy),
        };
        let both = join("and", [rule.clone(), strategy.clone()]);
        let (names, top) = (names(&["p.a", "p.b", "q.a", "q.b"]), format!("p.a <= {TOP} and p.b <= {TOP}"));
        let text = format!(
            "sig Position {{ a, b: Int }}
             pred valid[p: Position] {{ p.a >= {low} and p.b >= {low} {} }}
             pred move[p, q: Position] {{ {} }}
             pred plan[p, q: Position] {{ {} }}
             pred chosen[p: Position] {{ {} }}
             pred lost[p: Position] {{ {} }}",
            if is_finite { &top } else { "" },
            rule.text(&names),
            strategy.text(&names),
            is_chosen.text(&names[..2]),
            is_lost.text(&names[..2]),
        );
        let meeting = |formula: &Formula| places.iter().copied().filter(|place| formula.holds(place)).collect();
        let permitted = places.iter().map(|from| (*from, targets(from, &both))).collect();
        Sample { text, moves, permitted, chosen: meeting(&is_chosen), lost: meeting(&is_lost) }
    }

    /// The fewest moves after which the strategy can be left without one.
    fn moves_to_halt(&self, start: Place) -> Option<usize> {
        let round = |places: &Places| {
            Some(places.iter().flat_map(|at| &self.permitted[at]).flat_map(|at| &self.moves[at]).copied().collect())
        };
        let mut rounds = std::iter::successors(Some(Places::from([start])), round).take(self.moves.len() + 1);
        rounds.position(|places| places.iter().any(|at| self.permitted[at].is_empty())).map(|rounds| 2 * rounds)
    }

    fn assert_refutes(&self, failure: &Failure, context: &str) {
        let play = failure.play.iter().map(|it| [it.key[0], it.key[1]]).collect_vec();
        for (index, pair) in play.windows(2).enumerate() {
            let is_strategy = index % 2 == 0 && failure.reason != Reason::Misclassified;
            let rule = if is_strategy { &self.permitted } else { &self.moves };
            assert!(rule[&pair[0]].contains(&pair[1]), "{failure:?} makes a bad move, {context}");
        }
        let (last, length) = (play[play.len() - 1], play.len() - 1);
        match (failure.reason, self.moves_to_halt(play[0])) {
            (Reason::Misclassified, _) => {}
            (Reason::Endless, halt) => {
                let again = failure.loop_to.unwrap();
                assert!(
                    halt.is_none() && play[again] == last && (length - again).is_multiple_of(2),
                    "{failure:?}, {context}"
                );
            }
            (reason, halt) => {
                assert!(halt == Some(length) && self.permitted[&last].is_empty(), "{failure:?}, {context}");
                assert_eq!(reason == Reason::Loses, self.moves[&last].is_empty(), "{failure:?}, {context}");
            }
        }
    }

    /// Each claim with its starts, and those at which it is false.
    fn claims(&self) -> [(Claim, Places, Places); 3] {
        let (name, (lost, won)) = (|text: &str| Some(text.to_owned()), minimax_of(&self.moves));
        let chosen = |claim, good: &Places| (claim, self.chosen.clone(), &self.chosen - good);
        [
            chosen(
                Claim { strategy: name("plan"), from: name("chosen"), ..Claim::default() },
                &won_by(&self.permitted, &self.moves),
            ),
            (
                Claim { losing: name("lost"), ..Claim::default() },
                self.moves.keys().copied().collect(),
                &self.lost ^ &lost,
            ),
            chosen(Claim { winning: name("chosen"), ..Claim::default() }, &won),
        ]
    }

    /// `None` if the claim is refused for want of a start.
    fn decide(&self, claim: &Claim, method: &Method) -> Option<Outcome> {
        let verification = verify(&load(&self.text), claim, method, &Budget::default().rationed(3_000_000));
        verification.map_err(|error| assert_eq!(error.code, Code::NoPosition)).ok().map(|it| it.worst().clone())
    }
}

#[test]
fn following_every_play_agrees_with_minimax() {
    let mut seen = Vec::new();
    for_seeds(250, |seed, rng| {
        let sample = Sample::random(rng);
        for (claim, starts, bad) in sample.claims() {
            let context = format!("seed {seed}, {claim:?} in\n{}", sample.text);
            let count = |places: &Places| places.iter().filter(|place| place[0].max(place[1]) <= RADIUS).count();
            let outcome = sample.decide(&claim, &Method::UpTo(RADIUS as u32));
            assert_eq!(outcome.is_none(), count(&starts) == 0, "{context}");
            let Some(Outcome { verdict, census: Some(census), failure, .. }) = outcome else { continue };
            assert_eq!(
                (census.starts, census.failing, census.undecided),
                (count(&starts), count(&bad), 0),
                "{context}"
            );
            assert_eq!(verdict, if count(&bad) == 0 { Verdict::Holds } else { Verdict::Fails }, "{context}");
            if let Some(failure) = &failure {
                assert!(bad.iter().any(|place| place[..] == failure.play[0].key), "{context}");
                sample.assert_refutes(failure, &context);
            }
            seen.push(failure.map(|failure| failure.reason));
        }
    });
    for reason in [Reason::Stuck, Reason::Loses, Reason::Endless, Reason::Misclassified].map(Some) {
        assert!(seen.contains(&reason) && seen.contains(&None), "no sample ended as {reason:?}");
    }
}

#[test]
fn proofs_never_contradict_minimax_or_following_every_play() {
    let mut verdicts = Vec::new();
    for_seeds(60, |seed, rng| {
        let sample = Sample::random(rng);
        for (claim, _, bad) in sample.claims().into_iter().take(2) {
            let context = format!("seed {seed}, {claim:?} in\n{}", sample.text);
            let Some(outcome) = sample.decide(&claim, &Method::Prove(Induction::default())) else { continue };
            let start = outcome.failure.as_ref().map(|it| it.play.iter().flat_map(|at| at.key.clone()).max().unwrap());
            let radius = start.map_or(2 * TOP, |largest| largest.max(TOP));
            if outcome.verdict != Verdict::Unknown && radius <= 30 {
                let followed = sample.decide(&claim, &Method::UpTo(radius as u32)).map(|it| it.verdict);
                assert_eq!(followed == Some(Verdict::Fails), outcome.verdict == Verdict::Fails, "{context}");
            }
            assert!(bad.is_empty() || outcome.verdict == Verdict::Fails, "{outcome:?}, {context}");
            verdicts.push(outcome.verdict);
        }
    });
    let share = |verdict| verdicts.iter().filter(|&&it| it == verdict).count() * 100 / verdicts.len();
    assert!(share(Verdict::Proved) >= 15 && share(Verdict::Unknown) <= 10, "{verdicts:?}");
}

/// A proof first plays out the small starts. Far from zero there are none, so the induction alone must notice.
#[test]
fn a_false_claim_is_not_proved_when_the_game_is_moved_far_from_zero() {
    let mut refuted = 0;
    for_seeds(60, |seed, rng| {
        let sample = Sample::random(rng);
        let moved = |text: String, field| text.replace(field, &format!("minus[{field}, 70000]"));
        let text = ["p.a", "p.b", "q.a", "q.b"].into_iter().fold(sample.text.clone(), moved);
        let sample = Sample { text, ..sample };
        for (claim, _, bad) in sample.claims().into_iter().take(2) {
            let Some(outcome) = sample.decide(&claim, &Method::Prove(Induction::default())) else { continue };
            let context = format!("seed {seed}, {claim:?}, {outcome:?} in\n{}", sample.text);
            assert!(bad.is_empty() || outcome.verdict != Verdict::Proved, "{context}");
            if let Some(failure) = outcome.failure {
                let mut values = failure.play.iter().flat_map(|position| &position.key);
                assert!(!bad.is_empty() || values.any(|&value| value > 70000 + TOP), "{context}");
                refuted += 1;
            }
        }
    });
    assert!(refuted >= 20, "only {refuted} claims were refuted");
}

#[test]
fn a_turn_lists_the_legal_and_the_permitted_moves() {
    for_seeds(30, |seed, rng| {
        let sample = Sample::random(rng);
        let (model, budget, at) = (load(&sample.text), Budget::default(), [rng.i64(1..=TOP), rng.i64(1..=TOP)]);
        let duel = Duel {
            strategy: "plan".to_owned(),
            never_loses: false,
            is_strategys_turn: true,
            before: Vec::new(),
            foresight: None,
        };
        let ask = |start| turn(&model, &Setup::default(), &start, Some(&duel), &budget);
        let found = ask(Start::Key(at.to_vec())).unwrap();
        assert_eq!(ask(Start::Fields(found.position.fields.clone())).unwrap().position.key, at, "seed {seed}");
        let listed = found.moves.iter().map(|it| ([it.to.key[0], it.to.key[1]], it.permitted)).sorted().collect_vec();
        let expected = sample.moves[&at].iter().map(|to| (*to, sample.permitted[&at].contains(to))).collect_vec();
        assert_eq!(listed, expected, "seed {seed} in\n{}", sample.text);
        assert_eq!(found.is_stuck, !expected.is_empty() && sample.permitted[&at].is_empty());
        assert!(!found.is_stuck || found.advice.is_some_and(|advice| advice.span.is_some()), "seed {seed}");
        for key in [&[-2, 1][..], &[1], &[i64::MIN, 1]] {
            assert_eq!(ask(Start::Key(key.to_vec())).unwrap_err().code, Code::NoPosition);
        }
    });
}
