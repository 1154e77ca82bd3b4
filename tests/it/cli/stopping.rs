//! Work that is stopped, by a signal, says so and leaves no file half written.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use crate::common::{Folder, each, finish, program, tree};

const MANY: &str = "sig Cell { next: set Cell } run {} for 6";
/// No solver refutes this in hours.
pub const ENDLESS: &str =
    "one sig A { a, b, c: Int } check { mul[mul[A.a, A.b], A.c] = mul[A.a, mul[A.b, A.c]] } for 24 Int";

pub fn send(signal: i32, child: &Child) {
    // SAFETY: the call takes two numbers, and the child has not been waited for, so its id is still its own.
    assert_eq!(unsafe { libc::kill(child.id() as i32, signal) }, 0);
}

/// Reads the first line, after which the signals are being caught, and gives the others.
fn once_started(child: &mut Child) -> impl Iterator<Item = String> + use<> {
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.next().unwrap();
    lines
}

#[test]
fn termination_and_a_hangup_stop_the_work_as_ctrl_c_does() {
    let folder = Folder::with(&[("quick.als", "run {}"), ("hard.als", ENDLESS)]);
    for signal in [libc::SIGTERM, libc::SIGHUP] {
        let arguments = ["check", "quick.als", "hard.als", "--format", "json", "--timeout", "20"];
        let mut child = program(&folder.path(""), &arguments).spawn().unwrap();
        let mut lines = once_started(&mut child);
        send(signal, &child);
        let report = lines.next().unwrap();
        // Under `nohup` the tests pass on a hangup that is ignored, and the time limit ends the work instead.
        assert!(report.contains(r#""verdict":"unknown""#), "{report}");
        assert_eq!(finish(child).status, 3);
    }
}

#[test]
fn a_hangup_that_was_ignored_stays_ignored() {
    let folder = Folder::with(&[("quick.als", "run {}"), ("hard.als", ENDLESS)]);
    let script = r#"trap '' HUP; exec "$0" check quick.als hard.als --format json --timeout 1"#;
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_temper")]).current_dir(folder.path("")).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut lines = once_started(&mut child);
    send(libc::SIGHUP, &child);
    assert!(lines.next().unwrap().contains(r#""code":"timeout""#));
    child.wait().unwrap();
}

#[test]
fn signals_among_the_exports_leave_only_whole_files() {
    for signals in [&[libc::SIGTERM][..], &[libc::SIGINT, libc::SIGTERM]] {
        let folder = Folder::with(&[("m.als", &"run {}\n".repeat(400))]);
        let mut child = program(&folder.path(""), &["check", "m.als", "--xml", "out/"]).spawn().unwrap();
        let mut lines = once_started(&mut child);
        // A verdict is printed before its instance is exported.
        lines.find(|line| line.contains("wrote out")).unwrap();
        for &signal in signals {
            send(signal, &child);
        }
        lines.for_each(drop);
        assert!(matches!(finish(child).status, 0 | 3));
        let written = tree(&folder.path("out"));
        assert!(!written.is_empty());
        for (name, text) in written {
            assert!(name.ends_with(".xml") && text.trim_end().ends_with("</alloy>"), "{name}");
        }
    }
}

/// The first instance goes to two pipes, so the signal comes after the search and before the second instance.
#[test]
fn a_list_of_instances_ends_when_it_is_stopped_and_says_so() {
    let folder = Folder::with(&[("m.als", MANY)]);
    assert!(
        Command::new("mkfifo").args(["x-1.xml", "g-1.dot"]).current_dir(folder.path("")).status().unwrap().success()
    );
    let arguments = ["check", "m.als", "--repeat", "3", "--xml", "x", "--dot", "g", "--format", "json"];
    let child = program(&folder.path(""), &arguments).spawn().unwrap();
    assert!(folder.read("x-1.xml").starts_with("<alloy"));
    send(libc::SIGINT, &child);
    // Nothing tells when the program's handler has run.
    std::thread::sleep(std::time::Duration::from_millis(500));
    assert!(folder.read("g-1.dot").starts_with("digraph"));
    let command = finish(child).json()["commands"][0].take();
    assert_eq!(command["verdict"], "sat");
    assert_eq!(command["instances"].as_array().unwrap().len(), 1);
    assert_eq!(command["exports"].as_array().unwrap().len(), 2);
    assert!(each(&command["diagnostics"], "message").concat().contains("only 1 of the 3 instances"), "{command}");
}
