//! `temper grade` with a rubric file, the summary of a class, and what is said of a missing predicate.

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::common::{Folder, Run, each};

const KEY: &str = "sig Cook { teaches: set Cook }
pred modest { no iden & teaches }
pred mentor[c: Cook] { some c.teaches - c }
fun pupils[c: Cook]: set Cook { c.^teaches }
";
const RUBRIC: &str = r#"[credit]
too-strict = 0.25
[pred.modest]
weight = 4
[[pred.modest.wrong]]
answer = "no iden & ^teaches"
hint = "Longer circles are \u001b[31mfine."
credit = 0.75
[pred.mentor]
credit = { too-loose = 0.5 }
[[pred.mentor.wrong]]
answer = "some c.teaches"
hint = "Teaching oneself does not count."
"#;

fn grade(key: &str, rubric: &str, answers: &[&str], flags: &[&str]) -> (Folder, Run) {
    let names: Vec<String> = (0..answers.len()).map(|number| format!("in/{number}.als")).collect();
    let mut files = vec![("key.als", key), ("r.toml", rubric)];
    files.extend(names.iter().map(String::as_str).zip(answers.iter().copied()));
    let folder = Folder::with(&files);
    let run = folder.temper(&[&["grade", "-r", "key.als", "in"], flags].concat());
    (folder, run)
}

/// The files of each group of the first predicate, by their numbers.
fn groups(key: &str, answers: &[&str], flags: &[&str]) -> Vec<String> {
    let (_, run) = grade(key, "", answers, &[flags, &["--summary", "--format=json"]].concat());
    run.assert(0, &[]);
    let summary = run.json_lines().pop().unwrap();
    let digits = |group: &Value| group["files"].to_string().chars().filter(char::is_ascii_digit).collect();
    summary["summary"][0]["groups"].as_array().unwrap().iter().map(digits).collect()
}

#[test]
fn a_rubric_gives_weights_partial_credit_and_hints_by_meaning() {
    let answers = [
        "pred modest { all c: Cook | c not in c.^teaches } pred mentor[x: Cook] { x in teaches.Cook }",
        "pred modest { no teaches } pred mentor[x: Cook] { some x }",
        "pred modest { no c: Cook | c in c.teaches }",
    ];
    let (folder, run) = grade(KEY, RUBRIC, &answers, &["--rubric", "r.toml", "--csv", "b.csv"]);
    run.assert(
        0,
        &["0 of 2 correct, 3.5 of 5 points", "too strict (3 of 4 points)", "says: Longer circles are \\u001b"],
    );
    assert_eq!(run.stdout.matches("your instructor says").count(), 2);
    let rows = [
        "file,modest,mentor,score,modest points,mentor points",
        "in/0.als,too-strict,too-loose,3.5,3,0.5",
        "in/1.als,too-strict,too-loose,1.5,1,0.5",
        "in/2.als,correct,invalid,4,4,0",
    ];
    assert_eq!(folder.read("b.csv").replace('\\', "/").lines().collect::<Vec<_>>(), rows);

    let flags = ["--rubric", "r.toml", "--points", "10", "--gradescope", "g.json", "--format=json"];
    let (folder, run) = grade(KEY, RUBRIC, &answers[..1], &flags);
    let results: Value = serde_json::from_str(&folder.read("g.json")).unwrap();
    assert_eq!([&results["score"], &results["tests"][0]["max_score"], &run.json()["score"]], [7.0, 8.0, 7.0]);
    assert!(each(&results["tests"], "output")[1].contains("Teaching oneself"));
    assert_eq!(run.json()["results"][1]["advice"], "Teaching oneself does not count.");
    grade(KEY, RUBRIC, &answers[..1], &["--rubric", "r.toml", "-p", "mentor"]).1.assert(0, &["0.5 of 1 point"]);
}

#[test]
fn a_function_has_known_wrong_answers_too() {
    let rubric = "\u{feff}[[pred.pupils.wrong]]\r\nanswer = 'c.teaches'\r\nhint = 'Go on.'\r\n";
    let answers = ["fun pupils[x: Cook]: set Cook { ~teaches.x }", "fun pupils[x: Cook]: set Cook { none }"];
    let (_, run) = grade(KEY, rubric, &answers, &["--rubric", "r.toml", "-p", "pupils", "--format=json"]);
    let advice: Vec<Value> = run.json_lines().iter().map(|line| line["results"][0]["advice"].clone()).collect();
    assert_eq!(advice, [json!("Go on."), Value::Null]);
}

#[test]
fn an_error_in_a_rubric_names_the_line_and_the_key() {
    let cases = [
        ("[pred.modest]\nwieght = 2", "`pred.modest.wieght` is not a key", "did you mean `weight`?"),
        ("[pred.modest]\nweight = '2'", "`pred.modest.weight` must be a number", "no quotes"),
        ("[pred.modest]\nweight = nan", "`pred.modest.weight` must be a number", ""),
        ("[credit]\nboth = 50", "`credit.both` must be a number from 0 to 1", ""),
        ("[credit]\nboth = 0,5", "not valid TOML", "a half is 0.5"),
        ("\n[pred.modset]", "`pred.modset` names nothing that is graded", "did you mean `modest`?"),
        ("\n[pred.pupils]", "`pred.pupils` names nothing that is graded", "only if `--pred` names it"),
        ("\n[pred.modest.wrong]", "`pred.modest.wrong` must be a list", "[[pred.modest.wrong]]"),
        ("\n[[pred.modest.wrong]]", "`pred.modest.wrong.answer` is missing", ""),
        ("[[pred.modest.wrong]]\nanswer = 'no taeches'", "`pred.modest.wrong.answer` cannot be", "`teaches`"),
        ("[[pred.modest.wrong]]\nanswer = ''", "`pred.modest.wrong.answer` is empty", ""),
        ("[[pred.modest.wrong]]\nanswer = 'teaches'", "`pred.modest.wrong.answer` cannot be", "true or false"),
        ("[[pred.modest.wrong]]\nanswer = 'no teaches & iden'", "`pred.modest.wrong.answer` is not wrong", ""),
        ("[pred.modest]\nwrong = [{answer = 'no Cook'}, {answer = 'Cook = none'}]", "same as an earlier one", ""),
        ("\npred = { modest.weight = 0, mentor.weight = 0 }", "every `weight` is 0", ""),
    ];
    for (rubric, message, hint) in cases {
        let (_, run) = grade(KEY, rubric, &[""], &["--rubric", "r.toml"]);
        run.assert(2, &["r.toml:2:", message, hint]);
        assert_eq!(run.stdout, "");
    }
    grade(KEY, "", &[""], &["--rubric", "absent.toml"]).1.assert(2, &["cannot read the rubric `absent.toml`"]);
    grade(KEY, "", &[""], &["--rubric", "r.toml"]).1.assert(2, &["the rubric is empty"]);
    grade(KEY, "[credit]", &[""], &["--rubric", "r.toml", "--csv", "r.toml"]).1.assert(2, &["overwritten"]);
}

#[test]
fn the_summary_groups_wrong_answers_by_meaning_the_commonest_first() {
    let answers = [
        "pred mentor[c: Cook] { some c }",
        "pred mentor[c: Cook] { c in teaches.Cook }",
        "pred mentor[c: Cook] { some c.teaches - c }",
        "pred mentor[x: Cook] { some x.teaches }",
        "pred mentor[c: Cook] { some c.teaches or #Cook = 3 }",
        "pred has[s: set Cook] { some s } pred mentor[c: Cook] { has[c.^teaches] }",
        "pred mentor[c: Cook] {}",
        "pred mentor[c: Cook] { oops }",
    ];
    assert_eq!(groups(KEY, &answers, &["-p", "mentor"]), ["135", "06", "4"]);
    let (_, run) = grade(KEY, "", &answers, &["-p", "mentor", "--summary"]);
    run.assert(0, &["mentor: 1 correct, 6 too-loose, 1 invalid\n  3 × too loose: some x.teaches\n"]);
}

#[test]
fn events_that_the_facts_hide_are_told_apart() {
    let key = "var sig Lit, Warm in Lamp {} sig Lamp {}
        pred light[l: Lamp] { Lit' = Lit + l and Warm' = Warm }
        fact { always some l: Lamp | light[l] } run {} for 2 but 3 steps";
    let answers = [
        "pred light[l: Lamp] { Lit' = Lit + l }",
        "pred light[l: Lamp] { Lit' = Lit + l and Warm in Warm' }",
        "pred light[l: Lamp] { l + Lit = Lit' }",
    ];
    assert_eq!(groups(key, &answers, &[]), ["02", "1"]);
}

#[test]
fn a_missing_predicate_is_explained_by_what_is_there() {
    let key = "sig A {} pred inv1 { some A } pred inv2 { no A } pred lonely { lone A }";
    let said = |answer| grade(key, "", &[answer], &[]).1.stdout;
    assert!(said("pred Lonley { lone A }").contains("did you mean `lonely` where you wrote `Lonley`?"));
    assert!(said("assert lonely { lone A }").contains("here it is an assertion"));
    assert!(said("fact lonely { lone A }").contains("here it is a fact"));
    assert!(!said("pred inv1 { some A }").contains("did you mean"));
}
