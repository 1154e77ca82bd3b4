//! The library's public API.

use pretty_assertions::assert_eq;
use temper::{Atom, Cancel, CommandKind, Dialect, Model, Options, Severity, Verdict};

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
