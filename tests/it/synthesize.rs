//! `temper synthesize`, and the use of an SMT solver, as a user meets them.

use serde_json::{Value, json};

use crate::common::{Folder, Run, each};

/// A game on natural numbers, given its fields and the body of `move`.
fn game(fields: &[&str], moves: &str) -> String {
    let naturals: Vec<String> = fields.iter().map(|field| format!("p.{field} >= 0")).collect();
    format!(
        "sig Position {{ {}: Int }}\npred valid[p: Position] {{ {} }}\npred move[p, q: Position] {{ {moves} }}\n",
        fields.join(", "),
        naturals.join(" and ")
    )
}

/// The rules of a game in `specs/games`, without the claims that follow them.
fn rules_of(name: &str, first_claim: &str) -> String {
    let text = std::fs::read_to_string(format!("{}/specs/games/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    text.split_once(first_claim).unwrap().0.to_owned()
}

fn run(subcommand: &str, text: &str, options: &str) -> Run {
    let arguments: Vec<&str> = [subcommand, "game.als"].into_iter().chain(options.split_whitespace()).collect();
    Folder::with(&[("game.als", text)]).temper(&arguments)
}

/// Finds and proves a rule, and has `verify` confirm the pasted text by following every play.
fn proved_rule(text: &str) -> String {
    let answer = run("synthesize", text, "--timeout 600 --format json").json();
    assert_eq!(answer["verdict"], "proved", "{answer:#}");
    let [found, losing, strategy] = ["text", "losing", "strategy"].map(|field| answer[field].as_str().unwrap());
    let pasted = format!("{text}\n{found}\npred others[p: Position] {{ not {losing}[p] }}");
    let claims = format!("--losing {losing} --strategy {strategy} --from others --up-to 9 --format json");
    let confirmed = run("verify", &pasted, &claims).json();
    assert_eq!(json!([confirmed["verdict"], confirmed["diagnostics"].as_array().unwrap().len()]), json!(["holds", 1]));
    found.to_owned()
}

#[track_caller]
fn assert_finds(text: &str, phrase: &str) {
    let found = proved_rule(text);
    assert!(found.contains(phrase), "`{phrase}` is not in\n{found}");
}

#[test]
fn the_rules_of_the_course_are_found_from_the_moves_alone() {
    assert_finds(&rules_of("break-chomp.als", "pred square"), "{\n  p.rows = p.cols\n}");
    assert_finds(&rules_of("chomp-two-rows.als", "pred oneMoreOnTop"), "{\n  p.top = plus[p.bottom, 1]\n}");
}

#[test]
fn the_halving_rule_is_found_from_the_moves_alone() {
    let answer = run("synthesize", &rules_of("halving.als", "// long + 1"), "--bits 8 --format json").json();
    assert_eq!(json!([answer["verdict"], answer["strategy"]]), json!(["proved", "winningMove"]), "{answer:#}");
    assert!(answer["text"].as_str().unwrap().contains("isDoubledFrom[plus[p.a, 1], plus[p.b, 1]]"), "{answer:#}");
    assert!(answer["text"].as_str().unwrap().contains("isLastDoubling[plus[q.a, 1], "), "{answer:#}");
}

#[test]
fn the_rule_is_also_said_in_words() {
    let words = |text: &str, options: &str| {
        let answer = run("synthesize", text, &format!("--timeout 600 --format json {options}")).json();
        json!([answer["words"]["lead"], answer["words"]["cases"]])
    };
    let lead = "the player to move loses exactly when";
    let up_to_k = game(&["n", "k"], "q.k = p.k and q.n < p.n and q.n >= minus[p.n, p.k]");
    assert_eq!(words(&up_to_k, ""), json!([lead, ["`n` is a multiple of (`k` + 1)"]]));
    let one_by_one = game(&["n"], "q.n = minus[p.n, 1]");
    assert_eq!(words(&one_by_one, ""), json!([lead, ["`n` is even"]]));
    assert_eq!(words(&one_by_one, "--win-if valid"), json!([lead, ["`n` is odd"]]));
}

#[test]
fn the_strategy_names_its_move() {
    assert_finds(&rules_of("break-chomp.als", "pred square"), "q.rows = smaller[p.rows, p.cols]");
    assert_finds(&rules_of("chomp-two-rows.als", "pred oneMoreOnTop"), "q.top = plus[p.bottom, 1]");
    assert_finds(&game(&["n"], "q.n < p.n and minus[p.n, q.n] <= 5"), "{\n  q.n = minus[p.n, rem[p.n, 6]]\n}");
}

#[test]
fn the_strategy_of_nim_is_an_exclusive_or() {
    let nim = "q.a <= p.a and q.b <= p.b and q.c <= p.c and p != q
               (q.a = p.a and q.b = p.b) or (q.a = p.a and q.c = p.c) or (q.b = p.b and q.c = p.c)";
    let answer = run("synthesize", &game(&["a", "b", "c"], nim), "--bits 6 --timeout 600 --format json").json();
    assert_eq!(answer["verdict"], "proved", "{answer:#}");
    assert!(answer["text"].as_str().unwrap().contains("q.a = xor[p.b, p.c]"), "{answer:#}");
}

#[test]
fn a_period_is_found_with_its_exceptions() {
    assert_finds(&game(&["n"], "minus[p.n, q.n] in 1 + 6 + 9"), "rem[p.n, 5]");
}

#[test]
fn a_rule_may_speak_of_binary_digits() {
    assert_finds(&game(&["n"], "q.n < p.n and mul[2, q.n] > p.n"), "binaryOnes[p.n] <= 1");
}

#[test]
fn a_rule_may_speak_of_atoms() {
    let text = "enum Side { Left, Right } sig Position { n: Int, turn: Side }
        pred valid[p: Position] { p.n >= 0 }
        pred move[p, q: Position] { q.turn != p.turn and minus[p.n, q.n] in (p.turn = Left implies 1 + 2 else 2 + 3) }";
    assert_finds(text, "p.turn = ");
}

#[test]
fn a_rule_may_use_a_function_of_the_model() {
    let moves = "q.b = p.b and q.a = minus[p.a, 1] and q.a >= shelf[p.b]";
    let text = game(&["a", "b"], moves) + "fun shelf[n: Int]: Int { div[mul[n, 3], 7] }";
    assert_finds(&text, "shelf[p.b]");
}

#[test]
fn a_distant_counterexample_refines_the_guess() {
    assert_finds(&game(&["n"], "minus[p.n, q.n] in 1 + 2 or (p.n = 3000000 and q.n = 0)"), "rem[p.n, 3] = 1");
}

#[test]
fn the_names_do_not_clash_and_markdown_stays_markdown() {
    let text = game(&["n"], "q.n = minus[p.n, 1]") + "pred isLosing[p: Position] { p.n = 7 }";
    let folder = Folder::with(&[("game.md", &format!("# Counting down\n\n```alloy\n{text}\n```\n"))]);
    let answer = folder.temper(&["synthesize", "game.md", "--format", "json"]).json();
    assert_eq!(json!([answer["verdict"], answer["losing"]]), json!(["proved", "isLosing2"]), "{answer:#}");
}

#[test]
fn a_rule_that_cannot_be_proved_only_holds_and_gets_no_strategy_that_may_not_win() {
    // From 5 on a player may pass, so those positions are draws.
    let text = game(&["n"], "q.n = minus[p.n, 1] or (p.n >= 5 and q.n = p.n)");
    let answer = run("synthesize", &text, "--format json").json();
    assert_eq!(json!([answer["verdict"], answer["strategy"]]), json!(["holds", null]), "{answer:#}");
    assert!(answer["range"].as_i64().unwrap() < 1 << 20);
}

#[test]
fn a_game_without_a_short_rule_gets_its_table() {
    let text = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/games/grid-chomp.als")).unwrap();
    let answer = run("synthesize", &text, "--format json");
    let found = answer.json();
    assert_eq!(json!([answer.status, found["verdict"], found["text"]]), json!([3, "unknown", null]), "{found:#}");
    assert_eq!(found["table"]["positions"], 125);
}

#[test]
fn bad_input_is_refused_and_a_time_limit_is_no_pass() {
    let counting = game(&["n"], "q.n = minus[p.n, 1]");
    run("synthesize", "sig Board {}", "").assert(2, &["no signature `Position`"]);
    run("synthesize", &counting.replace("p.n >= 0", "p.n > 0 and p.n < 0"), "").assert(2, &["no position meets"]);
    run("synthesize", &counting, "--smt no-such-solver").assert(2, &["`no-such-solver` cannot be found"]);
    run("synthesize", &counting, "--timeout 0.000001").assert(3, &["unknown", "time limit"]);
}

const TRADE: &str = "(q.b > p.b and minus[p.a, q.a] = mul[2, minus[q.b, p.b]]) or
                     (q.a > p.a and minus[p.b, q.b] = mul[2, minus[q.a, p.a]])";

fn trading() -> String {
    game(&["a", "b"], TRADE)
        + "pred close[p: Position] { minus[p.a, p.b] in -1 + 0 + 1 }
           pred closeAndSmall[p: Position] { close[p] and p.a < 500000 }"
}

#[test]
fn a_linear_rule_is_proved_and_a_distant_exception_refuted_with_nothing_installed() {
    run("verify", &trading(), "--losing close --prove --timeout 600").assert(0, &["proved"]);
    run("verify", &trading(), "--losing closeAndSmall --prove --timeout 600").assert(1, &["misclassified", "500000"]);
}

#[test]
fn rules_with_many_sums_and_remainders_are_proved_with_nothing_installed() {
    // One of two piles of logs is burnt, and the other is cut into two, with two logs lost as sawdust.
    let logs = game(&["a", "b"], "plus[plus[q.a, q.b], 2] in p.a + p.b")
        + "pred lost[p: Position] { rem[p.a, 5] <= 1 and rem[p.b, 5] <= 1 }";
    // Two jugs are poured from, each by up to a cup of any size.
    let jugs = game(
        &["a", "b", "cup"],
        "q.cup = p.cup and p != q and (q.a = p.a or q.b = p.b)
            all poured: minus[p.a, q.a] + minus[p.b, q.b] | poured >= 0 and poured <= p.cup",
    ) + "pred lost[p: Position] { rem[p.a, plus[p.cup, 1]] = rem[p.b, plus[p.cup, 1]] }";
    // Six stacks stand in a ring, and a move takes from three in a row.
    let stacks = ["a", "b", "c", "d", "e", "f"];
    let kept = |first: usize| [0, 1, 2].map(|by| format!("q.{0} = p.{0}", stacks[(first + by) % 6])).join(" and ");
    let none_grows = stacks.map(|stack| format!("q.{stack} <= p.{stack}")).join(" and ");
    let ring = game(&stacks, &format!("p != q and {none_grows}\n({})", [0, 1, 2, 3, 4, 5].map(kept).join(") or (")))
        + "pred lost[p: Position] { plus[p.a, p.b] = plus[p.d, p.e] and plus[p.b, p.c] = plus[p.e, p.f] }";
    for text in [logs, jugs, ring] {
        run("verify", &text, "--losing lost --prove --timeout 600").assert(0, &["proved"]);
    }
}

/// CI installs Z3. Elsewhere the tests that need it are left out, and say so.
fn has_z3() -> bool {
    let is_installed = which::which("z3").is_ok();
    assert!(is_installed || std::env::var_os("TEMPER_REQUIRE_Z3").is_none(), "z3 is not installed");
    if !is_installed {
        eprintln!("z3 is not installed, so this test is left out");
    }
    is_installed
}

fn details(answer: &Value) -> Vec<&str> {
    each(&answer["obligations"], "detail")
}

#[test]
fn z3_gives_a_second_opinion_on_each_obligation() {
    if has_z3() {
        let answer = run("verify", &trading(), "--losing close --prove --smt z3 --timeout 600 --format json").json();
        assert_eq!(answer["verdict"], "proved");
        assert_eq!(details(&answer).iter().filter(|detail| detail.contains("`z3`")).count(), 4, "{answer:#}");
        assert!(!answer.to_string().contains("no second opinion"), "{answer:#}");
    }
}

#[test]
fn z3_answers_the_written_obligations_as_temper_does() {
    for (rule, expected) in [("close", "unsat"), ("closeAndSmall", "sat")] {
        let folder = Folder::with(&[("game.als", &trading())]);
        folder.temper(&["verify", "game.als", "--losing", rule, "--prove", "--timeout", "600", "--smt-out", "out"]);
        let script = folder.path("out/move-exists.smt2");
        assert!(std::fs::read_to_string(&script).unwrap().contains("(declare-const p0_a Int)"));
        if has_z3() {
            let output = std::process::Command::new("z3").arg(script).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), expected);
        }
    }
}

/// The claim is true, and its products are beyond the built-in methods. A script stands in for a solver that can do them.
#[cfg(unix)]
#[test]
fn a_proof_that_needed_outside_help_says_so() {
    let text = game(&["a", "b"], "(q.a < p.a and q.b = p.b) or (q.b < p.b and q.a = p.a)")
        + "pred level[p: Position] { mul[p.a, p.a] = mul[p.b, p.b] }";
    let folder = Folder::with(&[("game.als", &text), ("solver.sh", "echo unsat")]);
    let options = ["--losing", "level", "--prove", "--timeout", "600", "--smt", "sh solver.sh"];
    let run = folder.temper(&[&["verify", "game.als"][..], &options].concat());
    run.assert(0, &["proved", "on the word of `sh solver.sh`"]);
}

/// The divisor is too large for the simplex method, and the sums are too long for the others.
#[test]
fn z3_helps_where_the_built_in_methods_are_slow() {
    let text = "sig Position { cash, rent, food, fuel: Int }
        fun spare[p: Position]: Int { minus[p.cash, plus[p.rent, plus[p.food, p.fuel]]] }
        pred valid[p: Position] { p.rent >= 0 and p.food >= 0 and p.fuel >= 0 and spare[p] >= 0 }
        pred move[p, q: Position] {
          q.cash = p.cash and q.rent >= p.rent and q.food >= p.food and q.fuel >= p.fuel
          spare[q] < spare[p] and minus[spare[p], spare[q]] < 99999989
        }
        pred level[p: Position] { rem[spare[p], 99999989] = 0 }
        pred pay[p, q: Position] {
          q.rent = plus[p.rent, rem[spare[p], 99999989]] and q.food = p.food and q.fuel = p.fuel
        }";
    if has_z3() {
        run("verify", text, "--losing level --strategy pay --prove --smt z3 --timeout 600")
            .assert(0, &["proved", "on the word of `z3`"]);
    }
}

#[cfg(unix)]
#[test]
fn a_solver_that_talks_nonsense_changes_no_verdict() {
    let text = game(&["n"], "q.n = minus[p.n, 1]") + "pred even[p: Position] { rem[p.n, 2] = 0 }";
    for (script, phrase) in [
        ("echo sat", "gave no values"),
        ("echo '(error \"line 3\")'; echo unsat", "it said `(error"),
        ("echo unsat; exit 1", "it failed"),
    ] {
        let folder = Folder::with(&[("game.als", &text), ("solver.sh", script)]);
        let run = folder.temper(&["verify", "game.als", "--losing", "even", "--prove", "--smt", "sh solver.sh"]);
        run.assert(0, &["proved", "gave no second opinion", phrase]);
    }
}
