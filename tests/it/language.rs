//! The language: tiny models with their diagnostics and verdicts written beside them, and files as people save them.
//!
//! A file of `tests/language` holds cases. `=== title` starts one, and `--- path` one of its files;
//! the first file is the model, by default `main.als`. A title may end in `[dialect 5]` or `[dialect 6]`.
//! Each diagnostic is announced on its line as `//~ code "text that it points at" words that it says`,
//! where the text and the words are optional. No other may come, and each `expect` must be met.

use std::path::Path;

use itertools::Itertools;
use serde_json::Value;

use crate::common::{Folder, Run, each};

pub struct Case {
    title: String,
    /// Each name with its text.
    pub files: Vec<(String, String)>,
}

pub const TOPICS: [&str; 9] =
    ["syntax", "markdown", "declarations", "types", "warnings", "modules", "dialects", "meaning", "library"];

pub fn cases(topic: &str) -> Vec<Case> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/language/{topic}.txt"));
    let mut cases: Vec<Case> = Vec::new();
    for line in std::fs::read_to_string(path).expect("the topic has a file").lines() {
        if let Some(title) = line.strip_prefix("=== ") {
            cases.push(Case { title: title.to_owned(), files: Vec::new() });
            continue;
        }
        let files = &mut cases.last_mut().expect("a title comes first").files;
        match (line.strip_prefix("--- "), files.last_mut()) {
            (Some(name), _) => files.push((name.to_owned(), String::new())),
            (None, Some((_, text))) => *text += &format!("{line}\n"),
            (None, None) => files.push(("main.als".to_owned(), format!("{line}\n"))),
        }
    }
    cases
}

fn meets(found: &Value, file: &str, line: usize, announced: &str) -> bool {
    let (code, rest) = announced.trim().split_once(' ').unwrap_or((announced.trim(), ""));
    let quoted = rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    let hints = found["hints"].as_array().into_iter().flatten();
    let said = hints.chain([&found["message"]]).filter_map(Value::as_str).join("\n");
    found["code"] == code
        && found["line"] == line
        && found["file"].as_str().is_some_and(|name| Path::new(name).ends_with(file))
        && quoted.is_none_or(|(text, _)| found["text"] == text)
        && said.contains(quoted.map_or(rest, |(_, words)| words.trim()))
}

/// What the program did that the case does not announce, and the other way round.
fn surprises(case: &Case) -> Vec<String> {
    let folder = Folder::with(&case.files.iter().map(|(name, text)| (&**name, &**text)).collect_vec());
    let dialect = case.title.split_once("[dialect ").map_or("auto", |(_, rest)| rest.trim_end_matches(']'));
    let report =
        folder.temper(&["check", &case.files[0].0, "--dialect", dialect, "--verdict-only", "--format=json"]).json();
    let (mut found, mut surprises) = (report["diagnostics"].as_array().expect("a list").clone(), Vec::new());
    for (file, text) in &case.files {
        for (line, number) in text.lines().zip(1..) {
            for announced in line.split("//~").skip(1) {
                match found.iter().position(|it| meets(it, file, number, announced)) {
                    Some(index) => drop(found.remove(index)),
                    None => surprises.push(format!("missing at line {number}:{announced}")),
                }
            }
        }
    }
    let tell = |it: &Value| {
        format!("found at line {}: {} {} {} {}", it["line"], it["code"], it["text"], it["message"], it["hints"])
    };
    surprises.extend(found.iter().map(tell));
    let commands = report["commands"].as_array().expect("a list");
    let failed = commands.iter().filter(|command| command["as_hoped"] != true);
    surprises.extend(failed.map(|it| format!("line {} is {}: {}", it["line"], it["verdict"], it["diagnostics"])));
    surprises
}

fn run_topic(topic: &str) {
    let cases = cases(topic);
    let of_case = |case: &Case| surprises(case).into_iter().map(|it| format!("{}: {it}", case.title)).collect_vec();
    let failures = cases.iter().flat_map(of_case).join("\n");
    assert!(!cases.is_empty() && failures.is_empty(), "in {topic}.txt:\n{failures}");
}

macro_rules! topics {
    ($($name:ident),*) => {
        $(#[test]
        fn $name() {
            run_topic(stringify!($name));
        })*
    };
}

topics!(syntax, markdown, declarations, types, warnings, modules, dialects, meaning, library);

#[test]
fn a_case_fails_when_the_program_does_otherwise() {
    let count =
        |text: &str| surprises(&Case { title: String::new(), files: vec![("m.als".into(), text.into())] }).len();
    assert_eq!(count("fact { some A } //~ unknown-name \"A\" not declared"), 0);
    assert_eq!(count("fact { some A }"), 1);
    assert_eq!(count("fact { some A } //~ unknown-name \"B\""), 2);
    assert_eq!(count("fact { some A } //~ unknown-name other words"), 2);
    assert_eq!(count("run { some none } expect 1"), 1);
}

fn check_bytes(bytes: &[u8]) -> Run {
    let folder = Folder::with(&[]);
    std::fs::write(folder.path("m.als"), bytes).expect("the folder is writable");
    folder.temper(&["check", "m.als", "--format=json"])
}

#[test]
fn every_way_to_save_a_file_gives_the_same_result() {
    let clean = "-- café\nsig Étage { up: lone Étage }\nfact { all e: Étage | e !in e.^up }\nrun { Étage in Étage.up and some up }\n";
    let utf16 =
        |mark: &str, bytes: fn(u16) -> [u8; 2]| format!("{mark}{clean}").encode_utf16().flat_map(bytes).collect_vec();
    let forms: [(&str, Vec<u8>); 9] = [
        ("byte order mark", format!("\u{feff}{clean}").into()),
        ("CRLF", clean.replace('\n', "\r\n").into()),
        ("CR", clean.replace('\n', "\r").into()),
        ("UTF-16 LE", utf16("\u{feff}", u16::to_le_bytes)),
        ("UTF-16 BE", utf16("\u{feff}", u16::to_be_bytes)),
        ("Latin-1", clean.chars().map(|c| c as u8).collect()),
        ("an accent apart from its letter", clean.replacen('É', "E\u{301}", 2).into()),
        ("tabs", clean.replace("{ ", "{\t").into()),
        ("no-break spaces", clean.replace("{ ", "{\u{a0}").into()),
    ];
    let command = |bytes: &[u8]| check_bytes(bytes).json()["commands"][0].take();
    let expected = command(clean.as_bytes());
    assert!(each(&expected["core"], "text").iter().any(|text| text.contains("e !in e.^up")), "{expected}");
    for (form, bytes) in forms {
        let found = command(&bytes);
        assert_eq!((&found["core"], &found["line"]), (&expected["core"], &expected["line"]), "{form}");
    }
}

#[test]
fn an_encoding_that_is_not_read_is_named() {
    let text = "sig Étage {}";
    let forms: [Vec<u8>; 4] = [
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        format!("\u{feff}{text}").chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        format!("\u{feff}{text}").chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    ];
    for bytes in forms {
        check_bytes(&bytes).assert(2, &["UTF-32, or as UTF-16 without a byte order mark", "in UTF-8"]);
    }
}

#[test]
fn an_indented_fence_closes_a_block_of_markdown() {
    let folder = Folder::with(&[("m.md", "```alloy\nrun {}\n  ```\n\nThe prose goes on.\n")]);
    folder.temper(&["check", "m.md"]).assert(0, &["instance found", "the Alloy Analyzer would read it"]);
}

#[test]
fn a_file_with_no_command_runs_at_the_default_scope() {
    let verdict_for = |count: u32| {
        let report = check_bytes(format!("sig Seat {{}} fact {{ #Seat = {count} }}").as_bytes()).json();
        assert!(report["commands"][0]["expect"].is_null(), "{report}");
        report["commands"][0]["verdict"].clone()
    };
    assert_eq!([verdict_for(3), verdict_for(4)], ["sat", "unsat"]);
}

#[test]
fn what_is_not_text_is_named() {
    check_bytes(b"%PDF-1.7\n\x80\x81").assert(2, &["a PDF document"]);
    check_bytes(b"PK\x03\x04\0\0").assert(2, &["Word document"]);
    check_bytes(b"{\\rtf1 sig A {} }").assert(2, &["rich text"]);
    check_bytes(b"\x7fELF\x02\x01\0\0\0").assert(2, &["unprintable character U+007F"]);
    check_bytes(&(0..=255).cycle().take(999).collect_vec()).assert(2, &["is not text"]);
}

#[test]
fn an_empty_file_draws_a_warning() {
    check_bytes(b"").assert(0, &[r#""code":"empty-file""#]);
}

fn repeated(count: usize, separator: &str, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).join(separator)
}

#[test]
fn each_limit_is_named() {
    let fact = |body: String| format!("sig A {{ f: set A }} fact {{ {body} }}");
    let doubling = repeated(18, "\n", |i| format!("let m{}[x] = m{i}[m{i}[x]]", i + 1));
    let models = [
        ("limit of 4 MiB", " ".repeat(5 << 20)),
        ("limit of 1000000 words", fact(format!("some A{}", "+A".repeat(500_000)))),
        ("limit of 1000 bytes", format!("sig {} {{}}", "A".repeat(1001))),
        ("limit of 2000 levels", fact(format!("some {}A{}", "(".repeat(100_000), ")".repeat(100_000)))),
        ("limit of 2000 levels", fact("not ".repeat(100_000) + "some A")),
        ("limit of 2000 levels", fact(format!("some A{}", ".f".repeat(100_000)))),
        (
            "limit of 2000 levels",
            "sig S0 {}".to_owned() + &repeated(2100, "\n", |i| format!("sig S{} extends S{i} {{}}", i + 1)),
        ),
        ("limit of 30", fact(format!("some A{}", " -> A".repeat(30)))),
        ("limit of 20", fact("m".into()) + "let m = m"),
        ("limit of 1000000 expressions", fact("some m18[A]".into()) + "let m0[x] = x + x\n" + &doubling),
        ("limit of 2000 modules", repeated(2100, "\n", |i| format!("enum E{i} {{ v{i} }}"))),
        ("limit of 100000 signatures", format!("sig {} {{}}", repeated(100_000, ",", |i| format!("S{i}")))),
        ("limit of 100 commands", repeated(101, " => ", |_| "run {}".into())),
        (
            "checker's work",
            fact(format!("some {}A{}", "g[".repeat(60), "]".repeat(60)))
                + "fun g[x: A]: A { x } fun g[x: univ]: A { A }",
        ),
    ];
    for (limit, model) in models {
        check_bytes(model.as_bytes()).assert(2, &[r#""code":"limit""#, limit]);
    }
}

#[test]
fn a_chain_of_modules_has_a_limit() {
    let files = (0..70).map(|i| (format!("m{i}.als"), format!("open m{}", i + 1))).collect_vec();
    let folder = Folder::with(&files.iter().map(|(name, text)| (&**name, &**text)).collect_vec());
    folder.temper(&["check", "m0.als"]).assert(2, &["limit of 64 levels"]);
}

#[test]
fn errors_stop_at_fifty() {
    let report = check_bytes(repeated(500, "\n", |i| format!("fact {{ some A{i} }}")).as_bytes()).json();
    let codes = each(&report["diagnostics"], "code");
    assert_eq!((codes.len(), codes[50]), (51, "too-many-errors"));
}

#[test]
fn long_runs_of_one_operator_are_not_nesting() {
    let body =
        format!("{} and no {}", repeated(5000, " and ", |_| "some A".into()), repeated(5000, " + ", |_| "f".into()));
    check_bytes(format!("sig A {{ f: set A }} run {{ {body} }}").as_bytes()).assert(0, &[r#""verdict":"sat""#]);
}

#[test]
fn the_deepest_expression_allowed_is_answered() {
    let model = format!("sig A {{ f: set A }} run {{ some A{} }} for 2", ".f".repeat(1990));
    check_bytes(model.as_bytes()).assert(0, &[r#""verdict":"sat""#]);
}
