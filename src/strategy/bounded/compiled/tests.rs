//! Compiled rules against the search, on every position of games that state their moves in many ways.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;
use crate::budget::Budget;
use crate::strategy::bounded::{Caps, Starts};
use crate::strategy::game::Role;
use crate::strategy::tests::{for_seeds, load};

/// Each field with ways to change it, and what `valid` may say of it.
const FIELDS: [(&str, &[&str], &[&str]); 4] = [
    (
        "lit: set Spot",
        &[
            "some s: Spot - p.lit | q.lit = p.lit + s",
            "p.lit in q.lit and one q.lit - p.lit",
            "some s: p.lit | q.lit = p.lit - s - s.nexts",
            "#q.lit < #p.lit",
            "q.lit = p.lit.next",
        ],
        &["", "#p.lit != 2"],
    ),
    ("at: lone Spot", &["q.at = p.at.next", "q.at != p.at", "q.at in p.lit", "no q.at"], &["", "p.at != B"]),
    (
        "owner: Side -> lone Side",
        &["some s, t: Side | no p.owner[s] and q.owner = p.owner + s -> t", "q.owner = ~(p.owner)"],
        &["", "Left -> Right not in p.owner"],
    ),
    (
        "n: Int",
        &[
            "q.n < p.n and q.n > minus[p.n, 3]",
            "q.n = minus[#p.lit, p.n]",
            "q.n = div[mul[p.n, 3], 2]",
            "q.n = p.n >> 1",
        ],
        &["p.n >= -2 and p.n <= 1", "p.n >= 70000 and p.n <= 70002", "p.n >= -1", ""],
    ),
];

fn random_game(rng: &mut fastrand::Rng) -> String {
    let fields = FIELDS.iter().enumerate().filter(|&(index, _)| index == 0 || rng.bool()).map(|it| it.1).collect_vec();
    let valid = fields.iter().map(|(_, _, limits)| *rng.choice(*limits).unwrap()).join("\n");
    let case = |rng: &mut fastrand::Rng| {
        let change = |&&(declared, changes, _): &&(&str, &[&str], _)| {
            let name = declared.split(':').next().unwrap();
            if rng.bool() { format!("q.{name} = p.{name}") } else { format!("({})", rng.choice(changes).unwrap()) }
        };
        format!("({})", fields.iter().map(change).join(" and "))
    };
    format!(
        "// temper: draw-if dark, win-if full
         enum Spot {{ A, B, C }} enum Side {{ Left, Right }}
         sig Position {{ {} }}
         pred valid[p: Position] {{ {valid} }}
         pred move[p, q: Position] {{ p != q and ({} or {}) }}
         pred plan[p, q: Position] {{ A in q.lit iff B in p.lit }}
         pred dark[p: Position] {{ A not in p.lit }}
         pred full[p: Position] {{ B + C in p.lit }}",
        fields.iter().map(|field| field.0).join(", "),
        case(rng),
        case(rng),
    )
}

#[test]
fn compiled_rules_give_the_moves_that_a_search_finds() {
    let mut states = Vec::new();
    for_seeds(16, |seed, rng| {
        let text = random_game(rng);
        let model = load(&text);
        let budget = Budget::default();
        let mut game = Game::new(&model, &budget).unwrap();
        let plan = game.predicate("plan", Role::Step).unwrap().prop;
        let rules = [game.terms.all([game.legal, plan]), game.legal];
        let layout = Layout::of(&game);
        let mut compiled = Compiled::new(&mut game, &layout, &rules, 7, 1000).expect(&text);
        let radius = if layout.is_finite() { 1 << 20 } else { 9 };
        let mut keys = Starts::within(&mut game, Prop::TRUE, radius, Caps::FULL).unwrap().keys;
        rng.shuffle(&mut keys);
        let packed = keys.iter().map(|key| {
            let mut packed = vec![0; layout.words];
            layout.pack(key, &mut packed);
            assert_eq!(layout.unpack(&packed), *key);
            packed
        });
        let packed = packed.filter(|packed| compiled.covers(packed)).take(LANES).collect_vec();
        let positions = packed.iter().map(|packed| (&packed[..], rng.usize(..2))).collect_vec();
        compiled.load(&positions);
        for (lane, &(packed, side)) in positions.iter().enumerate() {
            let key = layout.unpack(packed);
            let context = format!("seed {seed}, side {side} at {} in\n{text}", game.show(&key).text);
            let mut targets = Vec::new();
            compiled.list_moves(lane, packed, &mut targets);
            let found: BTreeSet<_> = targets.chunks(layout.words).map(|to| layout.unpack(to)).collect();
            let searched: BTreeSet<_> = game.every_move(rules[side], &key, 1000).rows().map(<[i64]>::to_vec).collect();
            assert_eq!(found, searched, "{context}");
            let state = match game.has_move(game.legal, &key).unwrap() {
                _ if !searched.is_empty() => State::Listed,
                true => State::Stuck,
                false => State::Ended(game.worth_at_end(&key).unwrap()),
            };
            assert_eq!(compiled.state(lane), state, "{context}");
            states.push(state);
        }
    });
    let ends = [Worth::Losing, Worth::Drawn, Worth::Winning].map(State::Ended);
    assert!(ends.iter().chain(&[State::Listed, State::Stuck]).all(|state| states.contains(state)));
}
