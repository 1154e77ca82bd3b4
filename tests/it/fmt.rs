//! `temper fmt`.

use itertools::Itertools;
use pretty_assertions::assert_eq;

use crate::common::{Folder, specs};

fn formatted(text: &str) -> String {
    let run = Folder::with(&[]).temper_reading(&["fmt", "-"], text);
    run.assert(0, &[]);
    run.stdout
}

#[test]
fn tokens_are_spaced() {
    for (text, expected) in [
        ("open util / ordering [ A ]as o", "open util/ordering[A] as o"),
        ("sig A,B extends C{f:set A->lone B,g : Int}{ }", "sig A, B extends C { f: set A -> lone B, g: Int } {}"),
        ("fact{all x:A|x . ^ ~ f ' !in# @ g}", "fact { all x: A | x.^~f' !in #@g }"),
        ("fact{a-1=- 1 and not b!=c&&! p [ x,( y ) ]}", "fact { a - 1 = -1 and not b != c && !p[x, (y)] }"),
        ("pred A . p(a:A){q (r or s)}", "pred A.p(a: A) { q (r or s) }"),
        ("r:run{}for 3 but 1 .. steps,2 .. 8 : 2 A expect - 1", "r: run {} for 3 but 1.. steps, 2..8:2 A expect -1"),
        ("fact{x=\"a  ,b\"/* c  ,d */}\t", "fact { x = \"a  ,b\"/* c  ,d */}"),
        ("pred p[s,s':S]{s'=s.after}", "pred p[s, s': S] { s' = s.after }"),
    ] {
        assert_eq!(formatted(text), expected);
    }
}

const INDENTED: &str = "\
-- A comment.
sig Lock {
  key,
  spare:
    lone Key
  -- The last line.
} {
  some key
}

pred opens[k: Key,
  l: Lock] {
  all m: Lock |
    m = l or
    k in m.key
      + m.spare
      + Master
  some l.key implies {
    no l.spare
  } else some k =>
    one k
  else
    no k
  let a = k |
  let b = a |
    always (
      b in a
    )
}

fact
{

  some l: Lock, k: Key
  {
    opens[k,
      l]
  }
}
run {}
  for 3
";

#[test]
fn lines_are_indented_as_the_parser_reads_them() {
    for margin in ["", "\t \u{a0}"] {
        let text: String = INDENTED.lines().map(|line| format!("{margin}{}\n", line.trim())).collect();
        assert_eq!(formatted(&text), INDENTED);
    }
}

#[test]
fn comments_keep_their_text_and_their_column() {
    let text = "sig A {\nf:A,     -- one  \nlong:A   -- two\n         -- more\n}// end\n   /* as\n      it is */\n";
    let expected =
        "sig A {\n  f: A,   -- one  \n  long: A -- two\n          -- more\n} // end\n   /* as\n      it is */\n";
    assert_eq!(formatted(text), expected);
    assert_eq!(formatted(expected), expected);
}

#[test]
fn only_the_code_of_markdown_changes() {
    let text = |first: &str, second: &str| {
        format!(
            "A  list:  \n\n```alloy\n{first}\n```\n\n- item\n\n  ```alloy\n  fact {{\n  {second}\n  }}\n  ```\n\n```\na+b\n```\n"
        )
    };
    let folder = Folder::with(&[("m.md", &text(" sig A{\nf:A}", "no  A+A")), ("README.md", "No  code.")]);
    folder.temper(&["fmt", "."]).assert(0, &["formatted ./m.md"]);
    assert_eq!(folder.read("m.md"), text("sig A {\n  f: A }", "no A + A"));
}

#[test]
fn a_file_keeps_its_encoding_its_mark_and_its_line_ends() {
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    let folder = Folder::with(&[]);
    for encode in encodings {
        std::fs::write(folder.path("m.als"), encode("-- café \x07\r\nsig Thé{ \r\nf:Thé,\rg:Thé\n}\x1a")).unwrap();
        folder.temper(&["fmt", "m.als"]).assert(0, &["formatted m.als"]);
        let expected = encode("-- café \x07\r\nsig Thé {\r\n  f: Thé,\r  g: Thé\n}\x1a");
        assert_eq!(std::fs::read(folder.path("m.als")).unwrap(), expected);
    }
    let damaged = b"\xef\xbb\xbfsig A{} -- \xff";
    std::fs::write(folder.path("m.als"), damaged).unwrap();
    folder.temper(&["fmt", "m.als"]).assert(2, &["could not be written back"]);
    assert_eq!(std::fs::read(folder.path("m.als")).unwrap(), damaged);
}

#[test]
fn check_changes_nothing_and_a_broken_file_is_left_alone() {
    let files = [
        ("a/good.als", "sig A {}"),
        ("a/loose.als", "fact{oops}"),
        ("a/.hidden/x.als", "fact{}"),
        ("bad.als", "sig  A {"),
    ];
    let folder = Folder::with(&files);
    folder.temper(&["fmt", "--check", "a"]).assert(1, &["a/loose.als is not formatted", "1 file needed no change"]);
    let lines = folder.temper(&["fmt", "--check", "--format=json", "a", "bad.als"]).json_lines();
    assert_eq!(lines.iter().map(|line| &line["changed"]).collect_vec(), [false, true, false]);
    assert_eq!(lines[2]["diagnostics"][0]["code"], "syntax");
    assert_eq!(folder.read("a/loose.als"), "fact{oops}");

    folder
        .temper(&["fmt", "bad.als", "gone.als", "a"])
        .assert(2, &["never closed", "bad.als was left as it is", "no such file"]);
    assert_eq!(files.map(|(name, _)| folder.read(name)), ["sig A {}", "fact { oops }", "fact{}", "sig  A {"]);
    folder.temper(&["fmt", "--check", "a"]).assert(0, &[]);
    let refused = folder.temper_reading(&["fmt", "-"], "sig  A {");
    assert_eq!((refused.status, &*refused.stdout), (2, ""));
}

#[test]
fn a_file_is_not_made_too_large_to_read() {
    let text = format!("/*{}*/ fact{{}}", " ".repeat((4 << 20) - 11));
    Folder::with(&[("m.als", &text)]).temper(&["fmt", "m.als"]).assert(2, &["would pass the limit"]);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_read_only_file_is_refused() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.als", "fact{}"), ("kept.als", "fact{}")]);
    symlink("real.als", folder.path("link.als")).unwrap();
    std::fs::set_permissions(folder.path("kept.als"), PermissionsExt::from_mode(0o444)).unwrap();
    folder.temper(&["fmt", "link.als", "kept.als"]).assert(2, &["cannot write kept.als"]);
    assert!(folder.path("link.als").is_symlink());
    assert_eq!([folder.read("real.als"), folder.read("kept.als")], ["fact {}", "fact{}"]);
}

#[test]
fn formatting_the_specs_changes_only_blanks_and_only_once() {
    let specs = specs();
    let folder = Folder::with(&specs.iter().map(|(name, text)| (&**name, &**text)).collect_vec());
    folder.temper(&["fmt", "."]).assert(0, &[]);
    folder.temper(&["fmt", "--check", "."]).assert(0, &[]);
    for (name, text) in &specs {
        assert_eq!(folder.read(name).replace([' ', '\t'], ""), text.replace([' ', '\t'], ""));
    }
}
