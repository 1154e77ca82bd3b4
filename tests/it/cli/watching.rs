//! `temper check --watch` runs again after each change, and never reports on a text that is gone.

use std::io::{BufRead, BufReader};
use std::process::Child;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::Value;

use super::stopping::{ENDLESS, send};
use crate::common::{Folder, each, program};

struct Watching {
    child: Child,
    lines: Receiver<String>,
}

impl Watching {
    fn start(folder: &Folder, arguments: &[&str]) -> Watching {
        let arguments = [&["check", "--watch", "--format=json"], arguments].concat();
        let mut child = program(&folder.path(""), &arguments).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Watching { child, lines }
    }

    /// The verdicts of the next file, and then the codes of its diagnostics.
    fn next(&self) -> String {
        let line = self.lines.recv_timeout(Duration::from_secs(60)).expect("a report comes");
        let report: Value = serde_json::from_str(&line).unwrap();
        [each(&report["commands"], "verdict"), each(&report["diagnostics"], "code")].concat().join(" ")
    }

    fn interrupt(mut self) -> Option<i32> {
        send(libc::SIGINT, &self.child);
        self.child.wait().unwrap().code()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}

fn save_by_renaming(folder: &Folder, name: &str, text: &str) {
    std::fs::write(folder.path(".draft"), text).unwrap();
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    std::fs::rename(folder.path(".draft"), folder.path(name)).unwrap();
}

#[test]
fn a_module_is_watched_from_before_it_exists() {
    let folder = Folder::with(&[("main.als", "open parts/gears run { some Gear }")]);
    let watching = Watching::start(&folder, &["main.als", "--verdict-only", "--junit", "j.xml"]);
    assert_eq!(watching.next(), "unknown-module");
    for (text, verdict) in [("sig Gear {}", "sat"), ("sig Gear {} fact { no Gear }", "unsat")].repeat(2) {
        save_by_renaming(&folder, "parts/gears.als", text);
        assert_eq!(watching.next(), verdict);
    }
    assert_eq!(watching.interrupt(), Some(1));
}

#[test]
fn a_picture_is_drawn_again_when_its_theme_changes() {
    let folder = Folder::with(&[("m.als", "one sig Gear {} run {}")]);
    let watching = Watching::start(&folder, &["m.als", "--svg", "m.svg"]);
    assert_eq!(watching.next(), "sat");
    save_by_renaming(&folder, "m.theme.json", r#"{ "version": 1, "sigs": { "Gear": { "colour": "black" } } }"#);
    assert_eq!(watching.next(), "sat");
    assert!(folder.read("m.svg").contains("colour-black"));
}

#[test]
fn a_change_stops_a_long_solve_and_a_new_file_joins_its_folder() {
    let folder = Folder::with(&[("in/a.als", "run {}"), ("in/b.als", ENDLESS)]);
    let watching = Watching::start(&folder, &["in", "--verdict-only"]);
    assert_eq!(watching.next(), "sat");
    save_by_renaming(&folder, "in/b.als", "run {} run {}");
    // On a busy machine the first run may not have read that file yet. It then gets the new text, and needs no second run.
    let next = watching.next();
    assert_eq!(if next == "sat" { watching.next() } else { next }, "sat sat");
    save_by_renaming(&folder, "in/deep/c.als", ENDLESS);
    assert_eq!([watching.next(), watching.next()], ["sat", "sat sat"]);
    assert_eq!(watching.interrupt(), Some(3));
}

#[test]
fn a_link_is_watched_while_its_file_is_gone() {
    let folder = Folder::with(&[("real/.keep", "")]);
    std::os::unix::fs::symlink("real/m.als", folder.path("link.als")).unwrap();
    let watching = Watching::start(&folder, &["link.als", "--verdict-only"]);
    assert_eq!(watching.next(), "unreadable");
    std::fs::write(folder.path("real/.keep"), "run {}").unwrap();
    std::fs::rename(folder.path("real/.keep"), folder.path("real/m.als")).unwrap();
    assert_eq!(watching.next(), "sat");
}
