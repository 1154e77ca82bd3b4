//! `--unroll`: recursion to a depth, and whether a verdict rests on the cut-off.

use pretty_assertions::assert_eq;

use crate::common::{Folder, check, each};

const STAFF: &str = "
    sig Clerk { boss: lone Clerk }
    fact { no c: Clerk | c in c.^boss }
    fun rank[c: Clerk]: Int { no c.boss implies 0 else plus[rank[c.boss], 1] }
    fun chiefs[c: Clerk]: set Clerk { { b: Clerk | some m: c.boss | b in m + chiefs[m] } }
    pred isEven[c: Clerk] { no c.boss or isOdd[c.boss] }
    pred isOdd[c: Clerk] { isEven[c.boss] and some c.boss }
";

/// For each command, its verdict and the codes of its diagnostics.
fn answers(text: &str, flags: &[&str]) -> Vec<String> {
    let report = check(text, &[&["--format=json", "--verdict-only"], flags].concat()).json();
    let answer = |command: &serde_json::Value| {
        [vec![command["verdict"].as_str().unwrap()], each(&command["diagnostics"], "code")].concat().join(" ")
    };
    report["commands"].as_array().unwrap().iter().map(answer).collect()
}

#[track_caller]
fn assert_at_depths(command: &str, expected: &[&str]) {
    let at = |depth: usize| answers(&format!("{STAFF} {command}"), &["--unroll", &depth.to_string()]).concat();
    assert_eq!(Vec::from_iter((0..expected.len()).map(at)), expected, "{command}");
}

#[test]
fn without_the_flag_the_error_names_it() {
    check(&format!("{STAFF} run isEven"), &[]).assert(2, &["calls itself", "--unroll N"]);
}

#[test]
fn a_verdict_says_whether_it_rests_on_the_cut_off() {
    let closure = "check { all c: Clerk | chiefs[c] = c.^boss } for 3";
    assert_at_depths(closure, &["sat recursion-cut-off", "unsat recursion-cut-off", "unsat unrolled"]);
    let third = "run { some c: Clerk | rank[c] = 2 } for 3";
    assert_at_depths(third, &["unsat recursion-cut-off", "sat recursion-cut-off", "sat unrolled"]);
    assert_at_depths("run { some boss }", &["sat"]);
}

#[test]
fn each_function_of_a_cycle_has_its_own_depth() {
    let deep = "run { some c: Clerk | isEven[c] and some c.boss.boss.boss } for 5";
    assert_at_depths(deep, &["unsat recursion-cut-off", "unsat recursion-cut-off", "sat unrolled"]);
}

#[test]
fn facts_and_declarations_count_too() {
    let all_even = "fact { all c: Clerk | isEven[c] or some boss.c } run { some boss } for 3";
    assert_at_depths(all_even, &["unsat recursion-cut-off", "sat unrolled"]);
    assert_at_depths("one sig Junior in Clerk {} { rank[this] = 1 } run {}", &["sat recursion-cut-off"]);
}

#[test]
fn recursion_may_move_through_time() {
    let model = "one sig Fuse { var left: Int } fact { Fuse.left = 2 and always Fuse.left' = max[0 + prev[Fuse.left]] }
        pred burnsOut { Fuse.left = 0 or after burnsOut }
        check { burnsOut } for 4 steps";
    assert_eq!(answers(model, &["--unroll", "1"]), ["sat recursion-cut-off"]);
    assert_eq!(answers(model, &["--unroll", "2"]), ["unsat unrolled"]);
}

#[test]
fn the_cut_off_gives_what_alloy_gives() {
    let model = "sig A {}
        pred p[a: A] { p[a] }
        fun number[a: A]: set Int + A { number[a] }
        fun anything[a: A]: set univ { anything[a] }
        fun pairs[a: A]: Int -> A { pairs[a] }
        check { all a: A | not p[a] and number[a] = 0 and no anything[a] and no pairs[a] }";
    assert_eq!(answers(model, &["--unroll", "2"]), ["unsat recursion-cut-off"]);
}

#[test]
fn running_a_predicate_is_not_a_call() {
    let model = "sig Link { to: lone Link } one sig End extends Link {}
        pred leads[l: Link - End] { l = End or (some l.to and leads[l.to]) }
        run leads
        run { some l: Link - End | leads[l] }";
    let answers = answers(model, &["--unroll", "0"]);
    assert!(answers[0].starts_with("sat") && answers[1].starts_with("unsat"), "{answers:?}");
}

#[test]
fn the_evaluator_unrolls_too() {
    let model = format!("{STAFF} run {{ some boss.boss }} for 3");
    let eval = |depth| {
        Folder::with(&[("m.als", &model)]).temper(&["eval", "m.als", "--unroll", depth, "sum c: Clerk | rank[c]"])
    };
    let deep = eval("2");
    assert_eq!((deep.stdout.as_str(), deep.stderr.as_str()), ("3\n", ""));
    eval("0").assert(0, &["2\n", "may rest on cutting off"]);
}

#[test]
fn the_copies_have_a_limit() {
    check(&format!("{STAFF} run isEven"), &["--unroll", "4000000000"]).assert(2, &["limit of 1000000 expressions"]);
}

#[test]
fn an_audit_unrolls_too_and_says_what_its_profile_rests_on() {
    let audit = |rest: &str| {
        let folder = Folder::with(&[("m.als", &format!("{STAFF} {rest} run {{ some c: Clerk | isOdd[c] }} for 2"))]);
        folder.temper(&["audit", "m.als", "--unroll", "2"])
    };
    let plain = audit("");
    assert!(plain.stdout.contains("deep enough") && !plain.stdout.contains("the profile may rest"), "{plain:?}");
    audit("fact { some c: Clerk | isEven[c] }").assert(1, &["the profile may rest on cutting off"]);
}

/// The player to move takes one bead, and loses at an even number. `isEven[6]` needs three calls of itself.
const BEADS: &str = "
    sig Position { beads: Int }
    pred valid[p: Position] { p.beads >= 0 and p.beads <= 7 }
    pred move[p, q: Position] { q.beads = minus[p.beads, 1] }
    pred isEven[n: Int] { n = 0 or (n > 1 and isEven[minus[n, 2]]) }
    pred even[p: Position] { isEven[p.beads] }
    pred evenAndLarge[p: Position] { p.beads = 1 or (p.beads > 4 and even[p]) }
";

#[test]
fn a_claim_about_a_game_never_rests_on_a_cut_off() {
    let folder = Folder::with(&[("m.als", BEADS)]);
    let verify =
        |options: &str| folder.temper(&Vec::from_iter(["verify", "m.als"].into_iter().chain(options.split(' '))));
    verify("--losing even").assert(2, &["calls itself", "--unroll N"]);
    verify("--losing even --unroll 3").assert(0, &["holds"]);
    verify("--losing even --unroll 3 --prove").assert(0, &["proved"]);
    // The claim is false at 6 beads, where a cut-off that gives false would hide that.
    verify("--winning evenAndLarge --unroll 3").assert(1, &["beads = 6"]);
    for method in ["", " --prove"] {
        verify(&format!("--winning evenAndLarge --unroll 2{method}")).assert(2, &["no-value", "at beads = 6"]);
    }
}
