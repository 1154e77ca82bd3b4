//! Random relational formulas must mean the same in a game as they do to the checker.

use fastrand::Rng;
use itertools::Itertools;
use serde_json::Value;

use super::formulas::pick;
use super::{for_seeds, load};
use crate::budget::Budget;
use crate::strategy::game::Game;
use crate::strategy::logic::Prop;
use crate::{Model, Options, Verdict};

const SIGNATURES: &str = "
    enum E { A, B }
    sig Position { s: set E, x: lone E, r: E -> lone E, n: lone Int }
    pred small[p: Position] { p.n in 1 + 2 and (A in p.s or some p.n) }
    pred move[p, q: Position] {}";

/// Fills each hole of a template: `F` with a formula, `S` with a set, `R` with a relation, `N` with integers.
fn expand(rng: &mut Rng, hole: char, depth: u32, is_bound: bool) -> String {
    let templates: &[&str] = match (hole, depth) {
        ('F', 0) => &["some S", "one S", "lone R", "S in S", "R = R", "N < N", "N in N", "N = N"],
        ('F', _) => &[
            "no S",
            "one R",
            "S = S",
            "R in R",
            "N <= N",
            "N = N",
            "lone N",
            "not F",
            "F and F",
            "F or F",
            "F iff F",
            "F implies F else F",
            "all v: S | F",
            "some v: S | F",
            "one v: S | F",
            "lone v: S, w: S | F",
            "some disj v, w: S | F",
            "R in S one -> lone S",
            "R in S -> some S",
            "disj[S, S, S]",
            "p in s.S",
        ],
        ('S', 0) if is_bound => &["v", "v", "p.s", "p.x"],
        ('S', 0) => &["p.s", "p.x", "A", "B", "E"],
        ('S', _) => &["S + S", "S - S", "S & S", "S.R", "R.S", "S.*R & E", "{ v: S | F }", "F implies S else S"],
        ('R', 0) => &["p.r", "p.r", "S -> S", "A -> B"],
        ('R', _) => &["R + R", "R - R", "R & iden", "R.R", "~R", "^R", "R ++ R", "S <: R", "R :> S"],
        (_, 0) => &["p.n", "1", "2", "#S"],
        _ => &["N + N", "N - N", "N & N", "#R", "#N", "plus[N, N]", "max[N]", "sum v: S | #S", "S.(S -> N)"],
    };
    let template = pick(rng, templates);
    let mut text = String::new();
    for (at, letter) in template.char_indices() {
        let sees_variable = is_bound || template[..at].contains('|');
        match letter {
            'F' | 'S' | 'R' | 'N' => {
                let depth = if depth == 0 { 0 } else { rng.u32(..depth) };
                text += &expand(rng, letter, depth, sees_variable);
            }
            _ => text.push(letter),
        }
    }
    format!("({text})")
}

fn literal(value: &Value, empty: &str) -> String {
    match value {
        Value::Array(tuples) if !tuples.is_empty() => {
            let tuple =
                |it: &Value| it.as_array().map_or(literal(it, ""), |it| it.iter().map(|x| literal(x, "")).join("->"));
            tuples.iter().map(tuple).join(" + ")
        }
        Value::Array(_) | Value::Null => empty.to_owned(),
        atom => atom.to_string().replace('"', ""),
    }
}

#[test]
fn the_checker_accepts_the_same_positions() {
    for_seeds(60, |seed, rng| {
        let game = format!("{SIGNATURES}\npred valid[p: Position] {{ small[p] and {} }}", expand(rng, 'F', 4, false));
        let (model, budget) = (load(&game), Budget::default());
        let mut read = Game::new(&model, &budget).unwrap_or_else(|halt| panic!("seed {seed}: {halt:?} in {game}"));
        let listing = read.positions(Prop::TRUE, 9, 2000);
        assert_eq!(listing.gap, None, "seed {seed}: {game}");
        let positions = read.sorted(listing.rows()).iter().map(|key| read.show(key)).collect_vec();
        let field = |(name, value): (&String, &Value)| {
            format!("p.{name} = {}", literal(value, if name == "r" { "none->none" } else { "none" }))
        };
        let listed = positions.iter().map(|it| format!(" or ({})", it.fields.iter().map(field).join(" and "))).join("");
        let text = format!("{game}\nsame: check {{ all p: Position | valid[p] iff (no E{listed}) }} for 1 but 7 Int");
        let model = Model::from_text("same.als", &text).unwrap();
        let verdict = model.command("same").unwrap().check(&Options::default()).verdict();
        assert_eq!(verdict, Verdict::Unsat, "seed {seed}: {text}");
    });
}
