//! `temper grade` on downloads from Canvas and Moodle, and on archives: one row for each student.

use std::io::{Cursor, Write};

use pretty_assertions::assert_eq;
use serde_json::json;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use crate::common::{Folder, Run};

const KEY: &str = "sig Shelf { above: lone Shelf } pred grounded { some Shelf - above.Shelf }";
const RIGHT: &[u8] = b"pred grounded { some s: Shelf | no s.above }";
const WRONG: &[u8] = b"pred grounded { no above and some Shelf }";
const HELPER: &[u8] = b"pred tidy { no none }";

/// Each file is a day older than the one before it, so that the order in the archive tells nothing.
fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (&(name, bytes), day) in files.iter().zip((1..=28).rev().cycle()) {
        let time = DateTime::from_date_and_time(2031, 3, day, 12, 0, 0).unwrap();
        writer.start_file(name, SimpleFileOptions::default().last_modified_time(time)).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn folder_with(files: &[(&str, &[u8])]) -> Folder {
    let folder = Folder::with(&[("key.als", KEY)]);
    for (name, bytes) in files {
        std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
        std::fs::write(folder.path(name), bytes).unwrap();
    }
    folder
}

fn grade(folder: &Folder, arguments: &[&str]) -> Run {
    folder.temper(&[&["grade", "-r", "key.als", "--csv", "book.csv"], arguments].concat())
}

/// These columns of each row of the gradebook.
fn columns(folder: &Folder, wanted: &[&str]) -> Vec<String> {
    let text = folder.read("book.csv").replace('\\', "/");
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().unwrap().clone();
    let places: Vec<usize> = wanted.iter().map(|name| header.iter().position(|it| it == *name).unwrap()).collect();
    let cells = |row: csv::StringRecord| places.iter().map(|&place| &row[place]).collect::<Vec<_>>().join("|");
    reader.records().map(|row| cells(row.unwrap())).collect()
}

#[test]
fn a_canvas_download_has_one_row_for_each_student_zipped_or_not() {
    let own = zipped(&[("hw/work.als", RIGHT), ("hw/notes.pdf", b"%PDF"), ("__MACOSX/hw/._work.als", b"\0")]);
    let files: [(&str, &[u8]); 13] = [
        ("leeann_11_99_work.als", WRONG),
        ("leeann_LATE_11_100_work-1.als", RIGHT),
        ("leeann_LATE_11_101_tools-1.als", HELPER),
        ("leeann_12_102_work.als", WRONG),
        ("müllerzoë_13_103_my_work.zip", &own),
        ("._müllerzoë_13_103_my_work.zip", b"\0"),
        ("okaforbo_14_104_essay.pdf", b"%PDF"),
        ("okaforbo_14_105_photo.png", b""),
        ("parkcy_15_text.html", b"<p>"),
        ("quinndi_16_106_work.als", RIGHT),
        ("quinndi_16_107_work-1.als", b""),
        ("roeed_17_108_draft.als", WRONG),
        ("roeed_17_109_final.als", RIGHT),
    ];
    let rows = [
        "leeann|11|yes|correct",
        "leeann|12|no|too-strict",
        "müllerzoë|13|no|correct",
        "okaforbo|14|no|invalid",
        "parkcy|15|no|invalid",
        "quinndi|16|no|invalid",
        "roeed|17|no|correct",
    ];
    let folder = folder_with(&[("submissions.zip", &zipped(&files))]);
    std::fs::create_dir(folder.path("unpacked")).unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path("unpacked").join(name), bytes).unwrap();
    }
    for download in [&["submissions.zip"][..], &["unpacked"], &["submissions.zip", "unpacked"]] {
        let run = grade(&folder, &[download, &["--students"]].concat());
        run.assert(
            0,
            &["leeann (11, late)", "final.als is graded as the latest answer", "work.als is not its student's"],
        );
        assert_eq!(columns(&folder, &["student", "id", "late", "grounded"]), rows);
        assert!(columns(&folder, &["remark"])[3].contains("not an Alloy model"));
    }
    grade(&folder, &["submissions.zip"]).assert(0, &["7 submissions"]);
    assert!(folder.read("book.csv").starts_with("\u{feff}file,grounded,score\r\n"));
}

#[test]
fn a_moodle_download_is_read_in_folders_or_flat() {
    let own = zipped(&[("work.als", RIGHT)]);
    for joint in ["_/", "/", "_"] {
        let name = |owner: &str, file: &str| format!("{owner}_assignsubmission_file{joint}{file}");
        let files = [
            (name("Ann Lee_7", "b.als"), RIGHT),
            (name("Ann Lee_7", "z.als"), WRONG),
            (name("Ann Lee_8", "work.als"), WRONG),
            (name("Zoe\u{308} 李_9", "work.zip"), &own),
            (name("=cmd_10", "essay.docx"), b"PK"),
            (name(". Sukarno_11", "work.als"), RIGHT),
            ("Ann Lee_8_assignsubmission_onlinetext_/onlinetext.html".to_owned(), b"<p>"),
            ("Bo Wu_12_assignsubmission_file_/.DS_Store".to_owned(), b""),
        ];
        let files: Vec<(&str, &[u8])> = files.iter().map(|(name, bytes)| (name.as_str(), *bytes)).collect();
        let folder = folder_with(&[("logic_2031_1_all.zip", &zipped(&files))]);
        grade(&folder, &["logic_2031_1_all.zip", "--students"]).assert(0, &[]);
        let rows = [". Sukarno|11|1", "'=cmd|10|0", "Ann Lee|7|1", "Ann Lee|8|0", "Bo Wu|12|0", "Zoë 李|9|1"];
        assert_eq!(columns(&folder, &["student", "id", "score"]), rows, "{joint}");
    }
}

#[test]
fn json_names_the_student_only_when_asked() {
    let folder = folder_with(&[("in/LATE_anon_x7Kq2_40_work.als", RIGHT)]);
    assert_eq!(grade(&folder, &["in", "--format=json"]).json().get("student"), None);
    let student = json!({"name": "anon", "id": "x7Kq2", "late": true});
    assert_eq!(grade(&folder, &["in", "--format=json", "--students"]).json()["student"], student);
}

#[test]
fn no_student_is_taken_for_another() {
    let alike = ["1_ann", "2_bo", "3_cy", "4_di"].map(|name| format!("in/lab_2031_{name}.als"));
    let folder = folder_with(&alike.each_ref().map(|name| (name.as_str(), RIGHT)));
    grade(&folder, &["in"]).assert(0, &["4 submissions: 4 correct"]);

    let borrowed = zipped(&[("ann_1_999_work.als", WRONG)]);
    let folder = folder_with(&[("in/ann_1_10_work.als", RIGHT), ("in/bo_2_11_work.zip", &borrowed)]);
    grade(&folder, &["in", "--students"]).assert(0, &[]);
    assert_eq!(columns(&folder, &["student", "grounded"]), ["ann|correct", "bo|too-strict"]);
}

#[test]
fn helper_modules_are_no_submissions() {
    let key = "open shelves pred grounded { some Shelf - above.Shelf }";
    let given = b"sig Shelf { above: lone Shelf }";
    let work = b"open shelves pred grounded { some s: Shelf | no s.above }";
    let folder = folder_with(&[
        ("key.als", key.as_bytes()),
        ("shelves.als", given),
        ("in/ann/shelves.als", given),
        ("in/ann/tests.als", b"open work grounded: run { grounded }"),
        ("in/ann/work.als", work),
        ("in/bo/shelves.als", given),
        ("in/cy.als", work),
        ("in/di.als", b"open cy"),
        ("in/shelves.als", given),
    ]);
    grade(&folder, &["in"]).assert(0, &["shelves.als is a helper module"]);
    let rows = ["in/ann/work.als|1", "in/bo/shelves.als|0", "in/cy.als|1", "in/di.als|0"];
    assert_eq!(columns(&folder, &["file", "score"]), rows);
    grade(&folder, &["in/ann", "--gradescope", "r.json"]).assert(0, &["1 submission: 1 correct"]);
}

#[test]
fn a_student_opens_their_own_helper_modules_and_no_others() {
    let work = b"open tools pred grounded { some tops }";
    let tools = b"fun tops: set Shelf { Shelf - above.Shelf }";
    let nested = b"open lib/ends[Shelf] pred grounded { some lasts[above] }";
    let ends = b"module lib/ends[T] open util/relation fun lasts[r: T -> T]: set T { T - dom[r] }";
    let own = zipped(&[("hw/work.als", nested), ("hw/lib/ends.als", ends)]);
    let files: [(&str, &[u8]); 12] = [
        ("ann_1_10_tools.als", b"fun tops: set Shelf { none }"),
        ("ann_1_11_work.als", work),
        ("ann_1_12_tools-1.als", tools),
        ("bo_2_13_work.als", work),
        ("cy_3_14_tools.als", b"sig Extra {} fact { some Shelf and no above } fun tops: set Shelf { Shelf }"),
        ("cy_3_15_work.als", work),
        ("di_4_16_hw.zip", &own),
        ("ed_5_17_tools.als", b"fun tops: set Shelf { oops }"),
        ("ed_5_18_work.als", work),
        ("flo/tools.als", tools),
        ("flo/work.als", work),
        ("gus_6_19_work.als", b"open key pred grounded { key/grounded }"),
    ];
    let folder = folder_with(&[("c.zip", &zipped(&files)), ("one/work.als", work), ("one/tools.als", tools)]);
    grade(&folder, &["c.zip"]).assert(0, &["uses `tops`, which has an error", "tools.als:1:23", "this fact differs"]);
    let results = ["correct", "invalid", "too-loose", "correct", "invalid", "correct", "invalid"];
    assert_eq!(columns(&folder, &["grounded"]), results);
    grade(&folder, &["one", "--gradescope", "r.json"]).assert(0, &["1 submission: 1 correct"]);
    grade(&folder, &["one/work.als"]).assert(0, &["there is no module `tools`"]);
}

#[test]
fn tests_that_open_the_students_own_model_still_test_the_reference() {
    let folder = folder_with(&[
        ("faulty.als", b"sig Shelf { above: lone Shelf } pred grounded { no above and some Shelf }"),
        ("in/ann_1_10_work-1.als", WRONG),
        ("in/ann_1_11_tests.als", b"open work run { grounded and some above }"),
    ]);
    grade(&folder, &["in", "--tests", "--faulty", "faulty.als"]).assert(0, &["1 submission: 1 correct"]);
}

#[test]
fn a_plain_archive_is_a_folder_and_no_path_leaves_it() {
    let essay = zipped(&[("a.pdf", b""), ("b.pdf", b"")]);
    let class = zipped(&[
        ("class/README.txt", b""),
        ("class/../../up.als", RIGHT),
        ("class\\bo\\work.als", WRONG),
        ("/class/cy.zip", &essay),
        ("class/di.zip", &essay[..essay.len() / 2]),
    ]);
    let folder = folder_with(&[("deep/c.zip", &class)]);
    grade(&folder, &["deep/c.zip"]).assert(0, &["nor a ZIP archive that can be read"]);
    let rows = ["bo/work.als|too-strict", "cy.zip/a.pdf|invalid", "di.zip|invalid", "up.als|correct"];
    assert_eq!(columns(&folder, &["file", "grounded"]), rows.map(|row| format!("deep/c.zip/class/{row}")));
    assert_eq!(walkdir::WalkDir::new(folder.path("")).min_depth(1).into_iter().count(), 4);
    folder.temper(&["grade", "-r", "key.als", "deep/c.zip", "--csv", "deep/c.zip"]).assert(2, &["overwritten"]);
}

#[test]
fn an_archive_past_a_limit_costs_only_its_own_row() {
    let zeros = zipped(&[("zeros.als", &vec![0; 5 << 20])]);
    let mut source = zip::ZipArchive::new(Cursor::new(zeros)).unwrap();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for number in 0..9 {
        writer.raw_copy_file_rename(source.by_index(0).unwrap(), format!("z{number}.als")).unwrap();
    }
    let swollen = writer.finish().unwrap().into_inner();
    let nested = zipped(&[("a.zip", &zipped(&[("b.zip", &zipped(&[("work.als", RIGHT)]))]))]);
    let class = zipped(&[("ann_1_10_w.zip", &swollen), ("bo_2_11_w.zip", &nested), ("cy_3_12_w.als", RIGHT)]);
    let folder = folder_with(&[("c.zip", &class)]);
    grade(&folder, &["c.zip"]).assert(3, &["more than the limit of 32 MiB", "within each other past the limit of 3"]);
    assert_eq!(columns(&folder, &["grounded"]), ["unknown", "unknown", "correct"]);

    let folder = folder_with(&[("c.zip", &zipped(&[("bo_2_11_w.als", WRONG), ("bo_2_12_w.zip", &nested)]))]);
    grade(&folder, &["c.zip"]).assert(0, &["b.zip was handed in too, but could not be read"]);
}
