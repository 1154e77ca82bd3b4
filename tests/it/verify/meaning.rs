//! What a game means: operations without a value, the declarations around it, and how play ends.

use itertools::Itertools;
use serde_json::json;

use super::{TAKE, verify};
use crate::common::Folder;

#[test]
fn an_operation_without_a_value_is_an_error_even_where_it_cancels() {
    let shifted = ["(-3) >>> 1", "minus[p.n, 2] >>> 1", "minus[p.n, 70000] >>> 2", "minus[70000, p.n] >>> 1"];
    let endless = ["#Int", "#{ k: Int | k > p.n }", "(sum k: Int | k)", "#{ k: Int | p.n = 70000 or k = 0 }"];
    let uses = [
        "let x = X | x = x",
        "mul[0, X] = 0",
        "minus[X, X] = 0",
        "X = 1 or X != 1",
        "(X = 1 implies 2 else 2) = 2",
        "same[X]",
        "all k: 1 + 2 | plus[k, X] > X",
    ];
    for (index, operation) in shifted.iter().chain(&endless).enumerate() {
        for (way, method) in uses.iter().skip(index % 2).step_by(2).zip(["--prove", "--up-to 3"].iter().cycle()) {
            let formula = way.replace('X', &format!("({operation})"));
            let game =
                format!("{TAKE} pred same[x: Int] {{ x = x }} pred odd[p: Position] {{ four[p] and ({formula}) }}");
            verify(&game, &format!("--losing odd {method}")).assert(2, &["no-value", "has no value at n = "]);
        }
    }
}

#[test]
fn each_part_of_a_game_must_have_a_value() {
    let cancels = "minus[(-1) >>> 1, (-1) >>> 1] = 0";
    let games = [
        TAKE.replace("p.n >= 0", &format!("p.n >= 0 and {cancels}")),
        TAKE.replace("q.n < p.n", &format!("q.n < p.n and {cancels}")),
        TAKE.replace("{ four[q] }", &format!("{{ four[q] and {cancels} }}")),
        format!("{TAKE} fact {{ {cancels} }}"),
        format!("{TAKE} one sig Rules {{ k: Int }} {{ k >= -1 and k <= 1 and k >>> 1 = 0 }}"),
        TAKE.replace("n: Int", "n: Int, half = minus[n, 1] >>> 1").replace("p.n >= 0", "p.n >= 0 and p.half = p.half"),
    ];
    for game in games {
        verify(&game, "--strategy leaveFour --from other --up-to 5").assert(2, &["no-value"]);
    }
}

#[test]
fn a_shift_or_a_count_that_is_guarded_keeps_its_value() {
    for rule in [
        "(p.n >>> 2) << 2 = p.n",
        "let less = minus[p.n, 1] >>> 2 | p.n = 0 or less != p.n >>> 2",
        "p.n >= 1 implies minus[p.n, 1] >>> 2 != p.n >>> 2",
        "(p.n < 1 implies -1 else minus[p.n, 1] >>> 2) != p.n >>> 2",
        "four[p] and all k: -1 + 0 + 1 | k >= 0 implies k >>> 1 = 0",
        "rem[#{ k: Int | k >= 0 and k < p.n }, 4] = 0",
        "four[p] and some { k: Int | k > p.n } and #{ k: Int | k > 0 and mul[k, k] <= p.n } <= p.n",
    ] {
        verify(&format!("{TAKE} pred same[p: Position] {{ {rule} }}"), "--losing same --up-to 12")
            .assert(0, &["holds"]);
    }
    let shifts = format!("{TAKE} pred same[p: Position] {{ (p.n >>> 2) << 2 = p.n }}");
    verify(&shifts, "--losing same --prove").assert(0, &["proved"]);
}

/// Each step takes `Stride.size` counters, so the even heaps lose only if that is 1.
const STRIDE: &str = "one sig Stride { size: Int } { size in 1 + 2 }
sig Short in Stride {} { size = 1 }
sig Position { n: Int }
pred valid[p: Position] { p.n >= 0 }
pred move[p, q: Position] { plus[q.n, Stride.size] = p.n }
pred even[p: Position] { rem[p.n, 2] = 0 }
";

#[test]
fn what_other_declarations_demand_of_a_game_is_honoured_or_refused_by_name() {
    for (more, status, phrase) in [
        ("", 1, "Stride.size = 2"),
        ("some sig Law {} { Stride.size = 1 }", 0, "scope: at most 3 Law"),
        ("sig Law {} { Stride.size = 1 }", 1, "Stride.size = 2"),
        ("sig Law {} { Stride.size = 1 } one sig First extends Law {}", 0, "holds"),
        ("sig Law {} { Stride.size = 1 } one sig Court { applies: Law }", 0, "holds"),
        ("sig Law {} { Stride.size = 1 } some sig Court { applies: Law }", 0, "holds"),
        ("some sig Law { witness: Short }", 0, "holds"),
        ("enum Mood { Calm } some sig Law in Mood {} { Stride.size = 1 }", 0, "holds"),
        ("some sig Law in Int {} { Stride.size = 1 }", 2, "`Law`"),
        ("var some sig Law {} { Stride.size = 1 }", 2, "`Law`"),
        ("one sig Court { var witness: Short }", 2, "`var` fields"),
    ] {
        verify(&format!("{STRIDE}{more}"), "--losing even --up-to 4").assert(status, &[phrase]);
    }
    let ordered = format!("open util/ordering[Law] sig Law {{}} {{ Stride.size = 1 }} {STRIDE}");
    verify(&ordered, "--losing even --up-to 4").assert(0, &["scope: exactly 3 Law"]);
}

#[test]
fn another_model_in_the_file_takes_no_part() {
    let game = format!("open util/ordering[Day] {TAKE} sig Day {{ rain: Int }} {{ some this.nexts implies rain > 0 }}");
    let answer = verify(&game, "--losing four --up-to 9 --format json").json();
    assert_eq!(json!([answer["verdict"], answer["starts"]["count"], answer["scopes"]]), json!(["holds", 10, []]));
}

#[test]
fn a_signature_has_the_atoms_of_its_scope() {
    let game = "sig Town { road: set Town } sig Position { at: Town } pred valid[p: Position] {}
                pred move[p, q: Position] { q.at in p.at.road } pred deadEnd[p: Position] { no p.at.road }
                pred any[p, q: Position] {} run {} for 2";
    // With one town, 2 maps; with two, 16 maps and 2 places.
    for (scope, starts) in [(&[][..], 2 + 32), (&["--scope", "1"], 2), (&["--scope", "exactly 2 Town"], 32)] {
        let claim = ["verify", "game.als", "--losing", "deadEnd", "--format", "json"];
        let answer = Folder::with(&[("game.als", game)]).temper(&[&claim, scope].concat()).json();
        assert_eq!(answer["starts"]["count"], starts, "{scope:?}");
    }
    verify(game, "--losing deadEnd --prove").assert(0, &["proved", "scope: at most 2 Town"]);
    verify(game, "--losing deadEnd --scope 3").assert(1, &["road = {Town$", "scope: at most 3 Town"]);
    verify(game, "--losing deadEnd --scope 5000").assert(3, &["at most 200 atoms"]);
}

#[test]
fn a_move_that_leaves_a_field_free_gets_a_warning_at_its_line() {
    let game = |moves: &str| {
        format!(
            "enum Lamp {{ Red, Green }}\nsig Position {{ n: Int, lamp: Lamp }}\n\
             pred valid[p: Position] {{ p.n in 0 + 1 + 2 }} pred zero[p: Position] {{ p.n = 0 }}\n\
             pred move[p, q: Position] {{\n{moves}\n}}"
        )
    };
    let lines = |text: &str| {
        let answer = verify(text, "--lost zero --format json").json();
        let found = answer["diagnostics"].as_array().unwrap().iter().filter(|it| it["code"] == "missing-frame");
        found.map(|it| it["line"].as_u64().unwrap()).collect_vec()
    };
    for (moves, expected) in [
        ("q.n < p.n", &[4][..]),
        ("(q.n < p.n and q.lamp = p.lamp) or\n(p.n = 2 and q.n = 0)", &[6]),
        ("q.n < p.n\np.lamp = Red implies q.lamp = Green", &[4]),
        (
            "some k: 1 + 2 | p.lamp = Red implies {\nq.n = minus[p.n, k] and q.lamp = Red }\nelse q.n = minus[p.n, k]",
            &[7],
        ),
        ("q.n < p.n and q.lamp != p.lamp", &[]),
        ("q.n < p.n\np.lamp = Red implies q.lamp = Green\np.lamp = Green implies q.lamp = Red", &[]),
        ("(q.n < p.n and q.lamp = p.lamp) or (p.n = 7 and q.n = 0)", &[]),
    ] {
        assert_eq!(lines(&game(moves)), expected, "{moves}");
    }
    assert_eq!(lines(&game("q.n < p.n").replace("pred move", "// temper: allow missing-frame\npred move")), [0; 0]);
    let settled = game("q.n < p.n").replace("p.n in 0 + 1 + 2", "p.n in 0 + 1 + 2 and (p.lamp = Red iff p.n = 1)");
    assert_eq!(lines(&settled), [0; 0]);
}

#[test]
fn a_comment_states_the_rule_for_the_end_and_an_option_overrides_it() {
    let game = |comment: &str| {
        format!("{comment}\n{TAKE} pred zero[p: Position] {{ p.n = 0 }} pred never[p: Position] {{ p.n < 0 }}")
    };
    verify(&game(""), "--lost zero").assert(0, &["rule: a player with no move loses"]);
    for comment in ["// temper: draw-if zero", "-- temper: --draw-if zero", "/* temper: draw-if zero, win-if never */"]
    {
        verify(&game(comment), "--drawn zero").assert(0, &["draws if `zero` holds"]);
    }
    let drawn = game("// temper: draw-if zero");
    verify(&drawn, "--lost zero --draw-if never").assert(0, &["draws if `never` holds"]);
    let both = verify(&drawn, "--winning zero --win-if zero --format json").json();
    assert_eq!(
        json!([both["verdict"], both["rule"]["win_if"], both["rule"]["draw_if"]]),
        json!(["holds", "zero", "zero"])
    );
    for (comment, phrase) in [
        ("// temper: draw-if", "needs the name of a predicate"),
        ("// temper: draw-if zreo", "there is no predicate `zreo`"),
        ("// temper: draw-if zero\n// temper: draw-if never", "is stated twice"),
    ] {
        verify(&game(comment), "--lost zero").assert(2, &[phrase]);
    }
}

#[test]
fn a_time_limit_ends_the_listing_of_starts() {
    let wide = "sig Position { a, b, c, d, e: Int } pred valid[p: Position] {} pred none0[p: Position] { p.a = 0 }
                pred move[p, q: Position] { q.a < p.a }";
    verify(wide, "--losing none0 --up-to 900000 --timeout 0.3").assert(3, &["time limit"]);
}
