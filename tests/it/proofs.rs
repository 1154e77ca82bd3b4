//! Proofs by induction: under `--prove` for commands with no bound on their steps, and beside the search.

use pretty_assertions::assert_eq;

use crate::common::{check, each};

const TOKEN_RING: &str = "
    sig Node { succ: one Node }
    var sig Holder in Node {}
    fact { all n: Node | Node in n.^succ }
    fact { one Holder and always Holder' = Holder.succ }
    safe: check { always lone Holder } for 4 but 1.. steps
    fair: check { all n: Node | always eventually n in Holder } for 4 but 1.. steps
    still: check { always Holder' = Holder } for 4 but 1.. steps";

#[test]
fn open_ended_steps_are_unknown_unless_a_proof_is_asked_for() {
    let verdicts = |flags: &[&str]| {
        let report = check(TOKEN_RING, &[flags, &["--format", "json"]].concat()).json();
        each(&report["commands"], "verdict").join(" ")
    };
    assert_eq!(verdicts(&[]), "unknown unknown sat");
    assert_eq!(verdicts(&["--prove"]), "unsat unsat sat");
    check(TOKEN_RING, &["--prove", "-c", "fair"]).assert(0, &["proved by induction, for traces of every length"]);
}

#[test]
fn a_counterexample_beyond_the_search_is_not_proved_away() {
    let text = "one sig Clock { var now: Int }
        fact { Clock.now = 0 and always Clock.now' = (Clock.now < 40 implies Clock.now.plus[1] else 40) }
        check { always Clock.now < 40 } for 7 Int, 1.. steps";
    check(text, &["--prove"]).assert(3, &["no counterexample of up to 32 steps", "no proof was found"]);
}

#[test]
fn an_unsat_says_what_gave_it() {
    let text = "var lone sig Alarm {} fact { no Alarm and always Alarm' = Alarm }
        short: check { always no Alarm } for 3 steps
        beyond_the_search: check { always no Alarm } for 20000..20000 steps
        endless: check { always no Alarm } for 1.. steps";
    let report = check(text, &["--prove", "--format", "json"]).json();
    assert_eq!(each(&report["commands"], "decided_by"), ["search", "induction", "induction"]);
    check(text, &["-c", "short"]).assert(0, &["shown by search"]);
    check(text, &["-c", "beyond_the_search"]).assert(0, &["shown by induction"]);

    let report = check("sig A {} check { A in A } run {}", &["--format", "json"]).json();
    assert_eq!(report["commands"][0]["decided_by"], "search");
    assert!(report["commands"][1].get("decided_by").is_none());
}
