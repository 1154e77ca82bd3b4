//! The library's public API.

use pretty_assertions::assert_eq;
use temper::{
    Atom, Cancel, Claim, ClaimVerdict, CommandKind, Dialect, DiffOptions, Grade, GradeOptions, Meaning, Method, Model,
    Options, Proof, Rubric, Severity, Verdict,
};

use crate::common::Folder;

fn model(text: &str) -> Model {
    Model::from_text("m.als", text).unwrap()
}

#[test]
fn a_rejected_model_gives_its_diagnostics() {
    let error = Model::from_text("m.als", "sig A {}\nrun { some B }").unwrap_err();
    let (diagnostic, place) = (&error.diagnostics()[0], error.diagnostics()[0].place.as_ref().unwrap());
    assert_eq!((diagnostic.severity, place.line, place.column, place.text.as_str()), (Severity::Error, 2, 12, "B"));
    assert!(error.to_string().contains("run { some B }"));
}

#[test]
fn files_open_their_neighbours_in_a_chosen_dialect() {
    let folder = Folder::with(&[("m.als", "open lib run {}"), ("lib.als", "sig A { after: A }")]);
    assert_eq!(Model::from_file(folder.path("m.als")).unwrap().commands().len(), 1);
    assert!(Model::from_file_in(folder.path("m.als"), Dialect::V6).is_err());
    assert!(Model::from_file(folder.path("absent.als")).is_err());
}

#[test]
fn a_trace_is_read_state_by_state() {
    let model = model(
        "one sig A { var n: Int } fact { A.n = 0 and always A.n' = minus[1, A.n] } flips: check { always A.n = 0 }",
    );
    let command = model.command("flips").unwrap();
    let answer = command.check(&Options::default());
    assert_eq!((command.kind(), answer.verdict(), answer.is_as_hoped()), (CommandKind::Check, Verdict::Sat, false));
    let trace = answer.instance().unwrap();
    let values: Vec<&Atom> = trace.states().map(|state| &state.tuples("A", "n").unwrap()[0][1]).collect();
    assert_eq!((values, trace.loop_to()), (vec![&Atom::Int(0), &Atom::Int(1)], Some(0)));
    assert_eq!(trace.first_state().atoms("A"), Some(&[Atom::Named("A$0".into())][..]));
    assert_eq!(trace.first_state().atoms("B"), None);
}

#[test]
fn options_change_what_is_found() {
    let model = model("one sig A { n: Int } wraps: run { plus[A.n, 2] < A.n } holds: check { A.n =< 7 }");
    let check = |label, options: Options| model.command(label).unwrap().check(&options);
    assert_eq!(check("wraps", Options::default().repeat(5)).instances().len(), 2);
    let forbidden = check("wraps", Options::default().no_overflow(true));
    let core = forbidden.core().unwrap();
    assert_eq!(Vec::from_iter(core.members().map(|place| place.text.as_str())), ["plus[A.n, 2] < A.n"]);
    assert!(core.is_minimal());
    assert!(check("holds", Options::default()).core().is_none());
    assert!(check("holds", Options::default().cores(true)).core().is_some());

    let cancel = Cancel::default();
    cancel.cancel();
    assert_eq!(check("wraps", Options::default().cancel(cancel)).verdict(), Verdict::Unknown);
}

#[test]
fn handles_can_cross_threads() {
    let model = model("sig A {} run { some A } check { no A }");
    let verdicts = std::thread::scope(|scope| {
        let threads =
            Vec::from_iter(model.commands().map(|command| scope.spawn(move || command.check(&Options::default()))));
        Vec::from_iter(threads.into_iter().map(|thread| thread.join().unwrap().verdict()))
    });
    assert_eq!(verdicts, [Verdict::Sat; 2]);
}

const PILE: &str = "sig Position { n: Int }
    pred valid[p: Position] { p.n >= 0 }
    pred move[p, q: Position] { q.n < p.n and q.n >= minus[p.n, 2] }
    pred thirds[p: Position] { rem[p.n, 3] = 0 }
    pred others[p: Position] { not thirds[p] }
    pred toThirds[p, q: Position] { thirds[q] }
    pred takeOne[p, q: Position] { q.n = minus[p.n, 1] }
    fun size[p: Position]: Int { p.n }";

#[test]
fn a_claim_is_proved_searched_or_refuted() {
    let game = model(PILE);
    let verify = |claim, method| game.verify(&claim, &method, &Options::default()).unwrap();
    let proof = Proof::default().invariant("others").measure("size").bits(8);
    let proved = verify(Claim::strategy_wins_from("toThirds", "others"), Method::prove(proof));
    assert_eq!((proved.verdict(), proved.range()), (ClaimVerdict::Proved, Some(256)));
    let held = verify(Claim::losing("thirds"), Method::up_to(7));
    assert_eq!((held.verdict(), held.range(), held.play().len()), (ClaimVerdict::Holds, Some(7), 0));

    let refuted = verify(Claim::strategy_wins_from("takeOne", "others"), Method::up_to(7));
    assert_eq!(refuted.verdict(), ClaimVerdict::Fails);
    assert_eq!(Vec::from_iter(refuted.play().iter().map(|position| position.int("n").unwrap())), [2, 1, 0]);
    assert_eq!(refuted.play()[0].to_string(), "n = 2");
    assert!(refuted.explanation().is_some());
    let flags = ["verify", "m.als", "--strategy", "takeOne", "--from", "others", "--up-to", "7", "--format", "json"];
    assert_eq!(refuted.json(), Folder::with(&[("m.als", PILE)]).temper(&flags).stdout.trim_end());
}

#[test]
fn a_claim_that_does_not_fit_is_rejected_and_one_that_is_stopped_is_unknown() {
    let code = |text, claim, method| {
        model(text).verify(&claim, &method, &Options::default()).unwrap_err().diagnostics()[0].code
    };
    assert_eq!(code("sig A {}", Claim::losing("thirds"), Method::up_to(3)), "not-a-game");
    assert_eq!(code(PILE, Claim::losing("thirds"), Method::prove(Proof::default().bits(64))), "bad-claim");

    let cancel = Cancel::default();
    cancel.cancel();
    let stopped = model(PILE).verify(&Claim::losing("thirds"), &Method::up_to(7), &Options::default().cancel(cancel));
    assert_eq!(stopped.unwrap().verdict(), ClaimVerdict::Unknown);
}

#[test]
fn a_claim_may_be_about_draws() {
    let game = model(
        "sig Position { n: Int }
        pred valid[p: Position] { p.n >= 0 }
        pred move[p, q: Position] { q.n = minus[p.n, 2] }
        pred odd[p: Position] { rem[p.n, 2] = 1 }
        pred goOn[p, q: Position] {}",
    );
    let verdict = |claim: Claim| game.verify(&claim, &Method::up_to(9), &Options::default()).unwrap().verdict();
    assert_eq!(verdict(Claim::drawn("odd")), ClaimVerdict::Fails);
    assert_eq!(verdict(Claim::drawn("odd").draw_if("odd")), ClaimVerdict::Holds);
    assert_eq!(verdict(Claim::drawn("odd").draw_if("odd").win_if("odd")), ClaimVerdict::Fails);
    assert_eq!(verdict(Claim::lost("odd").draw_if("odd")), ClaimVerdict::Fails);
    assert_eq!(verdict(Claim::never_loses_from("goOn", "odd").draw_if("odd")), ClaimVerdict::Holds);
    assert_eq!(verdict(Claim::strategy_wins_from("goOn", "odd").draw_if("odd")), ClaimVerdict::Fails);
}

#[test]
fn a_diff_depends_on_its_scope() {
    let (old, new) = (model("sig Seat {}"), model("sig Seat {} fact { #Seat < 3 }"));
    let at = |scope| old.diff(&new, &DiffOptions::default().scope(scope), &Options::default());
    assert_eq!(at("2").unwrap().meaning(), Meaning::Same);
    let diff = at("3").unwrap();
    assert_eq!((diff.meaning(), diff.changes()[0].paragraph()), (Meaning::Different, None));
    assert!(diff.to_string().contains("drops instances") && diff.json().contains(r#""verdict":"different""#));
    assert_eq!(at("3 Table").unwrap_err().diagnostics()[0].severity, Severity::Error);
}

#[test]
fn a_rubric_grades_texts_and_files_from_any_thread() {
    let reference = model("sig Seat { by: set Seat } pred key { by = ~by } pred other { no by }");
    let what = GradeOptions::default().predicate_against("mutual", "key").scope("3");
    let rubric = Rubric::new(&reference, &what, &Options::default()).unwrap();
    let grade = |body| rubric.grade_text("s.als", &format!("pred mutual {{ {body} }}")).marks()[0].grade();
    let grades = std::thread::scope(|scope| {
        let threads = ["~by in by", "no by", "", "one by", "no such"].map(|body| scope.spawn(move || grade(body)));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(grades, [Grade::Correct, Grade::TooStrict, Grade::TooLoose, Grade::Both, Grade::Invalid]);

    let absent = rubric.grade_file(Folder::with(&[]).path("absent.als"));
    let marks = Vec::from_iter(absent.marks().iter().map(|mark| (mark.predicate(), mark.grade())));
    assert_eq!((marks, absent.diagnostics()[0].code), (vec![("mutual", Grade::Invalid)], "unreadable"));
    assert!(Rubric::new(&reference, &what, &Options::default().no_overflow(true)).is_err());
}

#[test]
fn a_comparison_can_be_held_to_the_first_state() {
    let with = |body| model(&format!("var lone sig Lamp {{}} fact {{ no Lamp }} pred dark {{ {body} }}"));
    let (old, new) = (with("no Lamp"), with(""));
    let meaning = |what| old.diff(&new, &what, &Options::default()).unwrap().meaning();
    assert_eq!(meaning(DiffOptions::default()), Meaning::Different);
    assert_eq!(meaning(DiffOptions::default().in_every_state(false)), Meaning::Same);
    let rubric = Rubric::new(&old, &GradeOptions::default().in_every_state(false), &Options::default()).unwrap();
    assert_eq!(rubric.grade_text("s.als", "pred dark {}").marks()[0].grade(), Grade::Correct);
}
