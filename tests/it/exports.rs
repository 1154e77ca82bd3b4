//! `--xml`, `--dot` and `--dimacs`.

use pretty_assertions::assert_eq;
use varisat::Solver;

use crate::common::Folder;

const MODEL: &str = r#"sig A { f: lone A, s: String } // <&>
    loop: run { some a: A | a.f = a and a.s = "x\"y" } for 1
    other: run { some A and no f and A.s = "z" } for 1
    never: run { some f and no A } expect 0"#;

fn written(folder: &Folder, arguments: &[&str]) -> Vec<String> {
    let run = folder.temper(&[&["check"], arguments].concat());
    run.assert(0, &[]);
    let paths = run.stdout.lines().filter_map(|line| line.trim().strip_prefix("wrote "));
    paths.inspect(|path| assert!(folder.path(path).is_file(), "{path}")).map(|path| path.replace('\\', "/")).collect()
}

#[test]
fn every_result_gets_a_name_of_its_own() {
    let folder = Folder::with(&[("m.als", MODEL), ("sub/m.als", MODEL), ("n.als", "sig A {} run {} for 1")]);
    assert_eq!(written(&folder, &["m.als", "-c", "loop", "--xml", "out.xml"]), ["out.xml"]);
    assert_eq!(written(&folder, &["m.als", "--xml", "out.xml"]), ["out-0-loop.xml", "out-1-other.xml"]);
    assert_eq!(written(&folder, &["n.als", "--repeat", "5", "--dot", "g"]), ["g-1.dot", "g-2.dot"]);
    assert_eq!(
        written(&folder, &["n.als", "--dot", "new/", "--dimacs", "new/"]),
        ["new/n-0-run_1.dot", "new/n-0-run_1.cnf"]
    );
    assert_eq!(
        written(&folder, &["m.als", "sub/m.als", "-c", "0", "--xml", "."]),
        ["./1-m-0-loop.xml", "./2-m-0-loop.xml"]
    );
}

#[test]
fn a_model_is_never_overwritten() {
    let folder = Folder::with(&[("m.txt", MODEL), ("other.als", MODEL)]);
    for target in ["m.txt", "./m.txt", "other.als"] {
        folder.temper(&["check", "m.txt", "-c", "0", "--xml", target]).assert(2, &["would be overwritten"]);
        assert_eq!(folder.read(target), MODEL);
    }
    folder.temper(&["check", "m.txt", "--xml", "out", "--dot", "./out"]).assert(2, &["two exports"]);
}

#[test]
fn a_failed_write_is_an_error_that_keeps_the_verdict() {
    let run = Folder::with(&[("m.als", MODEL)]).temper(&["check", "m.als", "-c", "0", "--dot", "m.als/g.dot"]);
    run.assert(2, &["instance found", "cannot write m.als/g.dot"]);
}

#[test]
fn xml_is_well_formed_and_holds_the_source() {
    let folder = Folder::with(&[("m.als", MODEL)]);
    written(&folder, &["m.als", "-c", "loop", "--xml", "out.xml"]);
    let text = folder.read("out.xml");
    let document = roxmltree::Document::parse(&text).unwrap();
    let attributes = |tag: &str, name: &str| -> Vec<&str> {
        document.descendants().filter(|node| node.has_tag_name(tag)).filter_map(|node| node.attribute(name)).collect()
    };
    assert_eq!(attributes("sig", "label"), ["seq/Int", "Int", "String", "this/A", "univ"]);
    assert_eq!(attributes("field", "label"), ["f", "s"]);
    assert_eq!(attributes("skolem", "label"), ["$loop_a"]);
    assert_eq!(attributes("source", "content"), [MODEL]);
    let whole_path = folder.path("m.als").canonicalize().unwrap();
    assert_eq!(["instance", "source"].map(|tag| attributes(tag, "filename")), [[whole_path.to_str().unwrap()]; 2]);
}

#[test]
fn dot_has_edges_for_atoms_and_labels_for_values() {
    let folder = Folder::with(&[("m.als", MODEL)]);
    written(&folder, &["m.als", "-c", "loop", "--dot", "g.dot"]);
    let expected = r#"digraph "run loop" {
  node [shape=box, style=rounded];
  "0:A$0" [label="A$0\ns: \"x\\\"y\"\n$loop_a"];
  "0:A$0" -> "0:A$0" [label="f"];
}
"#;
    assert_eq!(folder.read("g.dot"), expected);
}

#[test]
fn dimacs_is_satisfiable_exactly_when_the_command_is() {
    let folder = Folder::with(&[("m.als", MODEL)]);
    let solve = |path: &String| {
        let mut solver = Solver::new();
        solver.add_dimacs_cnf(folder.read(path).as_bytes()).unwrap();
        solver.solve().unwrap()
    };
    assert_eq!(
        Vec::from_iter(written(&folder, &["m.als", "--dimacs", "f.cnf"]).iter().map(solve)),
        [true, true, false]
    );
}
