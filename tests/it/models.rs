//! The language, corner by corner: every command under `tests/models/` has an `expect`, and must meet it.

use crate::common::{each, solvers, temper};

fn meets_every_expectation(folder: &str, flags: &[&str]) {
    let entries = std::fs::read_dir(format!("{}/tests/models/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let models: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    let files: Vec<&str> = models.iter().map(|path| path.to_str().unwrap()).collect();
    for solver in solvers() {
        let run =
            temper(&[&["check", "--verdict-only", "--format", "json", "--solver", solver], flags, &files].concat());
        for report in run.json_lines() {
            assert!(!each(&report["diagnostics"], "severity").contains(&"error"), "{report:#}");
            for command in report["commands"].as_array().unwrap() {
                let is_met = command["expect"].is_u64() && command["as_hoped"] == true;
                let is_rechecked = !each(&command["diagnostics"], "code").contains(&"partly-checked");
                assert!(is_met && is_rechecked, "{} on {solver}: {command:#}", report["file"]);
            }
        }
        assert_eq!((run.status, run.json_lines().len()), (0, files.len()));
    }
}

#[test]
fn the_static_language() {
    meets_every_expectation("static", &[]);
}

#[test]
fn the_temporal_language() {
    meets_every_expectation("temporal", &[]);
}

#[test]
fn the_library() {
    meets_every_expectation("util", &[]);
}

#[test]
fn integers_that_must_not_overflow() {
    meets_every_expectation("no-overflow", &["--no-overflow"]);
}
