//! Random games, written in each of the four ways, against a plain search of their trees.

use std::collections::BTreeSet;

use fastrand::Rng;
use itertools::Itertools;

use super::{verify_text, warns};
use crate::common::check;

/// The spots are the numbers below this. Every move leads to a smaller one.
const SPOTS: usize = 6;

type Edges = BTreeSet<(usize, usize)>;

struct Game {
    legal: Edges,
    /// What the premise permits of the first player, and of the second.
    permitted: [Edges; 2],
    starts: Vec<usize>,
    last_mover_wins: bool,
    /// The most moves that the scope has room for.
    moves: usize,
}

impl Game {
    fn random(rng: &mut Rng) -> Game {
        let pairs = (0..SPOTS).flat_map(|from| (0..from).map(move |to| (from, to)));
        let legal: Edges = pairs.filter(|&(from, to)| from - to <= 2 && rng.u8(..10) < 8).collect();
        let mut keep = |tenths: u8| legal.iter().copied().filter(|_| rng.u8(..10) < tenths).collect();
        let permitted = [keep(7), keep(9)];
        let starts = vec![rng.usize(1..SPOTS), rng.usize(2..SPOTS)];
        let mut game = Game { legal, permitted, starts, last_mover_wins: rng.bool(), moves: rng.usize(2..SPOTS) };
        // Most random strategies fail at once, so every other one plays well wherever it can.
        if rng.bool() {
            let winning = game.legal.iter().copied().filter(|&(_, to)| !game.mover_wins(to)).collect();
            game.permitted = [winning, game.legal.clone()];
            game.starts =
                (1..SPOTS).filter(|&spot| game.mover_wins(spot)).chain(rng.bool().then_some(SPOTS - 1)).collect();
            game.starts.extend(game.starts.is_empty().then_some(1));
        }
        game
    }

    fn successors(&self, spot: usize) -> Vec<usize> {
        self.legal.iter().filter(|edge| edge.0 == spot).map(|edge| edge.1).collect()
    }

    fn mover_wins(&self, spot: usize) -> bool {
        match &self.successors(spot)[..] {
            [] => !self.last_mover_wins,
            next => next.iter().any(|&to| !self.mover_wins(to)),
        }
    }

    /// Each failure within so many moves, as its number of states and its reason.
    fn failures(&self, most: usize) -> BTreeSet<(usize, &'static str)> {
        let mut found = BTreeSet::new();
        let mut pending = self.starts.iter().map(|&spot| (spot, 0)).collect_vec();
        while let Some((spot, moves)) = pending.pop() {
            let (mover, legal) = (moves % 2, self.successors(spot));
            let permitted =
                legal.iter().copied().filter(|&to| self.permitted[mover].contains(&(spot, to))).collect_vec();
            if legal.is_empty() && self.mover_wins(spot) != (mover == 0) {
                found.insert((moves + 1, "loses"));
            }
            if legal.is_empty() || moves == most {
                continue;
            }
            if mover == 0 && permitted.is_empty() {
                found.insert((moves + 1, "stuck"));
            }
            if mover == 1 && permitted != legal {
                found.insert((moves + 2, "binds-opponent"));
            }
            pending.extend(permitted.into_iter().map(|to| (to, moves + 1)));
        }
        found
    }

    fn text(&self, style: u64) -> String {
        let table = |name: &str, edges: &Edges| {
            let pairs = edges.iter().map(|(from, to)| format!("(a = {from} and b = {to})"));
            format!("pred {name}[a, b: Int] {{ {} }}\n", pairs.chain(["some none".to_owned()]).join(" or "))
        };
        let ends = (0..SPOTS).filter(|&spot| self.successors(spot).is_empty()).join(" + ");
        let common = format!(
            "enum Player {{ A, B }}\n{}{}{}
            pred over[n: Int] {{ n in {ends} }}
            pred opens[n: Int] {{ n in {} }}
            pred won[n: Int, p: Player] {{ over[n] and p = {} }}
            pred step[a, b: Int, p, q: Player] {{ over[a] implies (b = a and q = p) else (legal[a, b] and q != p) }}
            pred plan[a, b: Int, p: Player] {{ not over[a] implies (p = A implies byA[a, b] else byB[a, b]) }}\n",
            table("legal", &self.legal),
            table("byA", &self.permitted[0]),
            table("byB", &self.permitted[1]),
            self.starts.iter().join(" + "),
            if self.last_mover_wins { "B" } else { "A" },
        );
        let (moves, states) = (self.moves, self.moves + 1);
        match style {
            0 => format!(
                "{common}one sig G {{ var n: Int, var turn: Player }}
                fact {{ G.turn = A and G.n >= 0 and G.n < {SPOTS} and always step[G.n, G.n', G.turn, G.turn'] }}
                claim: check {{ opens[G.n] and always plan[G.n, G.n', G.turn] implies eventually won[G.n, G.turn] }}
                for {states} steps"
            ),
            1 => format!(
                "open util/ordering[S]\n{common}sig S {{ n: Int, turn: Player }}
                fact {{ first.turn = A and all s: S - last | step[s.n, s.next.n, s.turn, s.next.turn] }}
                claim: check {{ opens[first.n] and (all s: S, t: s.next | plan[s.n, t.n, s.turn])
                    implies won[last.n, last.turn] }} for {states} S"
            ),
            2 => format!(
                "open util/ordering[S]\n{common}sig S {{ n: Int, turn: Player }}
                sig M {{ pre, post: S, goes: Int }} {{ post = pre.next and post.n = goes and step[pre.n, goes, pre.turn, post.turn] }}
                fact {{ first.turn = A and all s: S - last | one pre.s }}
                claim: check {{ opens[first.n] and (all m: M | plan[m.pre.n, m.goes, m.pre.turn])
                    implies (some s: S | won[s.n, s.turn]) }} for {states} S, {moves} M"
            ),
            _ => format!(
                "open util/ordering[T]\n{common}sig T {{}}\none sig G {{ n: Int one -> T, turn: Player one -> T }}
                pred rules {{ G.turn.first = A and all t: T - last | step[G.n.t, G.n.(t.next), G.turn.t, G.turn.(t.next)] }}
                claim: check {{ (all t: T - last | plan[G.n.t, G.n.(t.next), G.turn.t]) and rules and opens[G.n.first]
                    implies (no t: T | over[G.n.t] and not won[G.n.t, G.turn.t]) }} for {states} T"
            ),
        }
    }
}

#[test]
fn random_games_agree_with_a_search_of_their_trees() {
    let rounds: u64 = std::env::var("TEMPER_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..12 * rounds {
        let game = Game::random(&mut Rng::with_seed(seed));
        let text = game.text(seed % 4);
        let answer = verify_text(&text, &["--prove", "--format", "json"]).json();
        let context = format!("seed {seed}\n{text}\n{answer}");
        let in_scope = game.failures(game.moves);
        let at_all = game.failures(SPOTS);
        assert_eq!(answer["holds_in_scope"], in_scope.is_empty(), "{context}");
        assert_eq!(answer["verdict"], if at_all.is_empty() { "proved" } else { "fails" }, "{context}");
        if !at_all.is_empty() {
            let failure = (answer["play"].as_array().unwrap().len(), answer["reason"].as_str().unwrap());
            assert!(at_all.contains(&failure), "{context}");
            assert!(in_scope.first().is_none_or(|shortest| shortest.0 == failure.0), "{context}");
        }
        if in_scope.is_empty() {
            assert!(!warns(&check(&text, &["--format", "json"]).json()), "{context}");
        }
    }
}
