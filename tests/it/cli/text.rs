//! Users' text stays text: no name, string or comment can drive a terminal or turn a line round, in any output.

use crate::common::{Folder, finish, program};

/// Its string would show backwards, and Graphviz would read a part of it as `<`.
const MODEL: &str = "one sig Sign { says: String }
    pred reads { Sign.says = \"a\u{202e}b&lt;\" } // \u{2066}
    run reads
    check { not reads }";

#[track_caller]
fn assert_inert(text: &str) {
    assert!(!text.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}', '\u{2066}']), "{text:?}");
}

#[test]
fn a_string_is_shown_with_its_marks_spelt_out() {
    let folder = Folder::with(&[("m.als", MODEL), ("n.als", &MODEL.replace("says =", "says !="))]);
    let requests: [&[&str]; 4] = [
        &["check", "m.als", "--dot", "out/", "--xml", "out/", "--html", "out/page.html"],
        &["eval", "m.als", "Sign.says"],
        &["diff", "m.als", "n.als"],
        &["grade", "-r", "m.als", "n.als", "--gradescope", "out/results.json"],
    ];
    for request in requests {
        for format in ["text", "json"] {
            let run = folder.temper(&[request, &["--format", format]].concat());
            assert!(run.stdout.contains("a\\u202eb&lt;"), "{run:?}");
            assert_inert(&(run.stdout + &run.stderr));
        }
    }
    let written = crate::common::tree(&folder.path("out"));
    assert_eq!(written.len(), 6);
    for text in written.values() {
        assert_inert(text);
    }
    assert!(written["m-0-reads.dot"].contains(r"a\\u202eb&amp;lt;"));

    let value = folder.temper(&["eval", "m.als", "Sign.says", "--format", "json"]).json()["results"][0]["value"].take();
    assert_eq!(value[0][0], "\"a\u{202e}b&lt;\"", "JSON loses nothing");
}

#[cfg(unix)]
#[test]
fn a_file_name_is_never_obeyed_in_colour_or_without() {
    let name = "x\x1b[8m\x1b]0;t\x07\u{9b}\u{202e}.als";
    let missing = format!("absent/{name}");
    let folder = Folder::with(&[(name, MODEL), ("m.als", MODEL)]);
    let unwritable = format!("{name}/inside");
    let requests: [&[&str]; 10] = [
        &["check", name, "m.als", &missing, "--dot", "out/"],
        &["check", "m.als", "--xml", name],
        &["eval", "m.als", "--instance", name, "Sign"],
        &["diff", name, "m.als"],
        &["grade", "-r", "m.als", name, "--csv", "book.csv"],
        &["verify", name, "--losing", "reads", "--up-to", "1"],
        &["serve", name],
        &["init", &unwritable],
        &["solve", "chomp", name],
        &["plot", "break", "--size", "2", "--output", &unwritable],
    ];
    for request in requests {
        let plain = folder.temper(request);
        assert_inert(&(plain.stdout + &plain.stderr));

        let mut command = program(&folder.path(""), request);
        let coloured = finish(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1").spawn().unwrap());
        let output = coloured.stdout + &coloured.stderr;
        assert!(!output.contains("\x1b[8m") && !output.contains("\x1b]"), "{output:?}");
        assert_inert(&output.replace("\x1b[", ""));
    }
    assert_inert(&folder.read("book.csv"));
}
