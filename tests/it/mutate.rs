//! `temper mutate`: what becomes of each mutant, and that the tests it offers do what they claim.

use itertools::Itertools;
use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::common::{Folder, Run, check, each, specs};

const TASKS: &str = "sig Task { waitsFor: set Task }\nfact {\n  no t: Task | t in t.^waitsFor\n}\n";

fn mutate(text: &str, flags: &[&str]) -> Run {
    Folder::with(&[("m.als", text)]).temper(&[&["mutate", "m.als"], flags].concat())
}

/// No time limit is reached, however busy the machine is.
fn report(text: &str) -> Value {
    mutate(text, &["--format", "json", "--timeout", "600"]).json()
}

fn survivors(report: &Value) -> &[Value] {
    report["survivors"].as_array().unwrap_or_else(|| panic!("no survivors in {report}"))
}

fn edited(text: &str, edit: &Value) -> String {
    let offset = |line: &str, column: &str| {
        let [line, column] = [line, column].map(|field| edit[field].as_u64().unwrap() as usize - 1);
        let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
        start + text[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
    };
    let (start, end) = (offset("line", "column"), offset("end_line", "end_column"));
    [&text[..start], edit["replacement"].as_str().unwrap(), &text[end..]].concat()
}

/// The survivor whose file holds this text.
fn survivor_with<'a>(text: &str, report: &'a Value, slip: &str) -> Option<&'a Value> {
    survivors(report).iter().find(|survivor| edited(text, survivor).contains(slip))
}

#[track_caller]
fn assert_test_tells(text: &str, survivor: &Value) {
    let test = survivor["test"].as_str().unwrap();
    let passes = [text, &edited(text, survivor)].map(|model| {
        let run = check(&format!("{model}\n{test}"), &["--verdict-only", "-c", "test*", "--format", "json"]);
        run.json()["commands"][0]["as_hoped"].clone()
    });
    assert_eq!(passes, [true, false], "{survivor:#}");
}

/// Each of the slips survives and has a test that tells, and all the tests together leave no survivor.
#[track_caller]
fn assert_offers_tests(text: &str, slips: &[&str]) {
    let before = report(text);
    assert_eq!(before["unknown"], 0, "{:#}", before["undecided"]);
    for slip in slips {
        assert_test_tells(text, survivor_with(text, &before, slip).unwrap_or_else(|| panic!("`{slip}` is caught")));
    }
    let tests = each(&before["survivors"], "test").into_iter().unique().join("\n");
    let after = report(&format!("{text}\n{tests}"));
    assert_eq!((survivors(&after), &after["score"]), (&[][..], &100.0.into()));
    assert_eq!(after["equivalent"], before["equivalent"]);
}

#[test]
fn a_wrong_guard_in_the_column_rule_passes_both_sanity_checks_of_the_lab() {
    let lab = &specs()["chomp.als"];
    let (text, _) = lab.split_once("// ---- A strategy").unwrap();
    let report = report(text);
    let guard = survivor_with(text, &report, "Col implies {\n    choicen < pre.rows").expect("it survives");
    assert_eq!(
        (&guard["text"], &guard["replacement"], &guard["kind"]),
        (&"cols".into(), &"rows".into(), &"name".into())
    );
    assert_test_tells(text, guard);
    // Without a first board that can be played, Two cannot win.
    assert!(survivor_with(text, &report, "first.rows < 0").is_none());
}

#[test]
fn slips_in_facts_and_declarations_get_tests() {
    let text = "abstract sig Pet { owner: lone Home } sig Cat, Dog extends Pet {}
        some sig Home { pets: set Pet } { #pets < 2 }
        fact { owner = ~pets and all disj a, b: Dog | no a.owner & b.owner }
        run { some owner } for 2";
    assert_offers_tests(text, &["#pets < 3", "owner in ~pets", "one sig Home", "owner: one Home", "all a, b"]);
}

#[test]
fn slips_in_predicates_and_functions_get_tests_that_call_them() {
    let text = "sig Town { road: set Town }
        fun reach[from: set Town]: set Town { from.^road }
        private pred isHub[t: Town] { Town - t in reach[t] }
        run { some t: Town | isHub[t] } for 2";
    assert_offers_tests(text, &["from.*road", "{ Town in reach", "^road.from"]);
}

#[test]
fn slips_in_time_get_traces() {
    let text = "sig Lamp {} var sig Lit in Lamp {}
        pred wasDark { once no Lit }
        fact { always Lit in Lit' }
        run { eventually some Lit } for 1 but 3 steps";
    assert_offers_tests(text, &["{ Lit in Lit' }", "always Lit = Lit' }", "{ no Lit }"]);
}

#[test]
fn a_file_with_no_command_catches_nothing() {
    let report = report(TASKS);
    assert_eq!((&report["caught"], each(&report["diagnostics"], "code")), (&0.into(), vec!["no-tests"]));
    assert_offers_tests(TASKS, &["t in t.*waitsFor", "t in t.waitsFor"]);
}

#[test]
fn a_mutant_that_means_the_same_is_set_aside() {
    let text = "sig Box {}\nfact { some Box }\nfact { some Box }\nrun {}";
    let report = report(text);
    // Either fact can go. Neither can be `no Box`, and `one Box` loses instances.
    assert_eq!((&report["mutants"], &report["equivalent"], &report["caught"]), (&6.into(), &2.into(), &2.into()));
    assert_eq!(each(&report["survivors"], "replacement"), ["one", "one"]);
}

#[test]
fn a_check_catches_what_a_run_cannot() {
    let text = format!("{TASKS}run {{ some waitsFor }}");
    assert!(survivor_with(&text, &report(&text), "t in t.waitsFor").is_some());
    let text = format!("{text}\ncheck {{ no waitsFor & ~waitsFor }}");
    assert!(survivor_with(&text, &report(&text), "t in t.waitsFor").is_none());
}

#[test]
fn a_module_is_mutated_through_what_it_shows() {
    let module = "module shelf[T]\nsig Shelf { has: set T, private mark: set T }\n\
        private pred isFull[s: Shelf] { s.has = T }\npred anyFull { some s: Shelf | isFull[s] }";
    let folder = Folder::with(&[("m.als", "open shelf[Jar] sig Jar {} run {} for 2"), ("shelf.als", module)]);
    let report = folder.temper(&["mutate", "m.als", "--format", "json"]).json();
    let private = survivors(&report).iter().find(|it| it["line"] == 3).expect("nothing runs `isFull`");
    assert_eq!(private["file"], "shelf.als");
    assert!(private["test"].as_str().unwrap().contains("anyFull"), "{private:#}");
    // `mark: lone T` has fewer instances, which differ in nothing that a test can see.
    assert!(each(&report["undecided"], "code").contains(&"untestable"), "{report:#}");
}

#[test]
fn a_limit_makes_a_mutant_neither_caught_nor_equivalent() {
    // At this bitwidth the set passes the limit on tuples, so the predicate cannot be compared with any other.
    let text = "sig Dial {}\npred isWide { #{ a, b: Int | a < b } > #Dial }\nrun {} for 1 but 20 Int";
    let run = mutate(text, &["--format", "json", "--min-score", "50"]);
    let report = run.json();
    assert_eq!((&report["caught"], &report["equivalent"], run.status), (&0.into(), &0.into(), 3), "{report:#}");
    assert_eq!(report["unknown"], report["mutants"]);
}

#[test]
fn a_slip_in_a_recursive_predicate_is_unknown() {
    let report = report("sig Link { to: set Link } pred ends[l: Link] { no l.to or ends[l.to] } run {}");
    assert!(each(&report["undecided"], "code").contains(&"recursion"), "{report:#}");
}

#[test]
fn a_command_that_fails_on_the_model_catches_nothing() {
    let run = mutate(&format!("{TASKS}check {{ no waitsFor }}"), &["--verdict-only"]);
    run.assert(1, &["warning[failing-test]", "add `expect 1`", " 0 caught", "Score: 0%, with 0 commands."]);
}

#[test]
fn the_exit_status_follows_the_least_score() {
    let text = "sig Box {}\nfact { some Box }\nfact { some Box }\nrun {}";
    for (least, status) in [("50", 0), ("0.5", 0), ("0.6", 1), ("0.6%", 0), ("51%", 1), ("101", 2), ("half", 2)] {
        assert_eq!(mutate(text, &["--min-score", least]).status, status, "{least}");
    }
    mutate(text, &[]).assert(1, &["Score: 50%, with 1 command."]);
    mutate("sig Box {} run {}", &[]).assert(0, &["nothing to mutate"]);
}

#[test]
fn the_output_does_not_depend_on_the_number_of_jobs() {
    let text = format!("{TASKS}pred isFree[t: Task] {{\n  no t.waitsFor\n}}\nrun isFree");
    assert_eq!(mutate(&text, &["--all", "-j", "1"]), mutate(&text, &["--all", "-j", "4"]));
}

#[test]
fn the_tests_go_to_a_file_but_never_over_a_model() {
    let folder = Folder::with(&[("m.als", TASKS)]);
    folder.temper(&["mutate", "m.als", "--tests", "m.als"]).assert(2, &["would be overwritten"]);
    folder.temper(&["mutate", "m.als", "--tests", "tests.als"]).assert(1, &[]);
    mutate(&format!("{TASKS}{}", folder.read("tests.als")), &[]).assert(0, &["Score: 100%"]);
}

#[test]
fn what_cannot_be_judged_is_refused() {
    mutate("sig A {} fact { some A and no A } run {}", &[]).assert(2, &["the facts have no instance"]);
    mutate(TASKS, &["--no-overflow"]).assert(2, &["mutation has no --no-overflow"]);
    let report = mutate("sig A { f: B }", &["--format", "json"]).json();
    assert_eq!(each(&report["diagnostics"], "code"), ["unknown-name"]);
}
