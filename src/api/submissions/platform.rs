//! Reads whose a file is off the name that Canvas or Moodle gave it in a download.
//!
//! | | |
//! |---|---|
//! | Canvas | `name_[LATE_]user_upload_original`, where `user` and `upload` are numbers, and uploads count up |
//! | | `name_[LATE_]user_text.html` or `link.html`, for an answer that is no file |
//! | | `[LATE_]anon_code_upload_original`, under anonymous grading |
//! | Moodle | `Full Name_id_assignsubmission_file_/original`, in which the last `_` may be missing |
//! | | `Full Name_id_assignsubmission_file_original`, in a download with no folders |
//!
//! The outermost such name in a path counts, so nothing within a student's own archive can pass for another student.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::disk::Place;
use crate::compare::grade::Student;
use crate::source::printable;

const MOODLE_MARK: &str = "_assignsubmission_";
const CANVAS_ANONYMOUS: &str = "anon";
const CANVAS_LATE: &str = "LATE";
const CANVAS_PAGES: [&str; 2] = ["text.html", "link.html"];

#[derive(Clone)]
pub struct Label {
    pub student: Student,
    /// Canvas's number of the file.
    pub upload: Option<u128>,
    /// The path that the student gave it.
    pub original: PathBuf,
}

impl Label {
    /// The same for all files of one student, and different for two students of one name.
    pub fn key(&self) -> (String, String) {
        (self.student.name.clone(), self.student.id.clone())
    }
}

/// The label of each entry, if it has one. A download that is itself called `logic_2031_1_all.zip` only looks like one
/// student's upload: that is so where all labels begin with the same student, and there are others within.
pub fn labels(places: &[Place]) -> Vec<Option<Label>> {
    let mut readings = Vec::new();
    for place in places {
        let outside = place.named.parent().unwrap_or(&place.named);
        for entry in &place.entries {
            readings.push(candidates(entry.path.strip_prefix(outside).unwrap_or(&entry.path)));
        }
    }
    let is_one_student = readings.iter().filter_map(|labels| labels.first()).map(Label::key).all_equal();
    let holds_others = readings.iter().any(|labels| labels.len() > 1);
    let depth = usize::from(is_one_student && holds_others);
    readings.into_iter().map(|labels| labels.into_iter().nth(depth)).collect()
}

/// Each part of the path that reads as a label, the outermost first.
fn candidates(path: &Path) -> Vec<Label> {
    // macOS stores an accent apart from its letter.
    let parts: Vec<String> = path.iter().map(|part| printable(Path::new(part)).nfc().collect()).collect();
    let mut labels = Vec::new();
    for (depth, part) in parts.iter().enumerate() {
        if let Some(mut label) = moodle(part).or_else(|| canvas(part)) {
            label.original.extend(&parts[depth + 1..]);
            labels.push(label);
        }
    }
    labels
}

pub fn is_moodle(name: &str) -> bool {
    name.contains(MOODLE_MARK)
}

fn moodle(name: &str) -> Option<Label> {
    let (owner, rest) = name.split_once(MOODLE_MARK)?;
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id)).unwrap_or((owner, ""));
    // The kind of submission comes first, such as `file` or `onlinetext`.
    let original = rest.split_once('_').map_or("", |(_, original)| original);
    let student = Student { name: name.to_owned(), id: id.to_owned(), is_late: None };
    Some(Label { student, upload: None, original: original.into() })
}

fn canvas(name: &str) -> Option<Label> {
    let words = name.split('_').collect_vec();
    (1..words.len()).find_map(|at| canvas_with_user_at(&words, at))
}

fn canvas_with_user_at(words: &[&str], at: usize) -> Option<Label> {
    let (before, id) = (&words[..at], words[at]);
    let (upload, original) = match &words[at + 1..] {
        [page] if CANVAS_PAGES.contains(page) => (0, page.to_string()),
        [upload, original @ ..] if is_number(upload) && !original.is_empty() => {
            (upload.parse().ok()?, original.join("_"))
        }
        _ => return None,
    };
    let is_late_mark = |word: &str| word.eq_ignore_ascii_case(CANVAS_LATE);
    let (name, is_late) = match before {
        [late, CANVAS_ANONYMOUS] if is_late_mark(late) => (CANVAS_ANONYMOUS.to_owned(), true),
        [CANVAS_ANONYMOUS] => (CANVAS_ANONYMOUS.to_owned(), false),
        _ if !is_number(id) => return None,
        [name @ .., late] if is_late_mark(late) && !name.is_empty() => (name.join("_"), true),
        name => (name.join("_"), false),
    };
    let student = Student { name, id: id.to_owned(), is_late: Some(is_late) };
    Some(Label { student, upload: Some(upload), original: original.into() })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The path that the first upload of a file had: the same for all its versions.
pub fn first_name_of(original: &Path) -> PathBuf {
    original.iter().map(|part| without_copy_number(&part.to_string_lossy())).collect()
}

/// Canvas stores a second `work.als` as `work-1.als`, and a browser as `work (1).als`.
pub fn without_copy_number(name: &str) -> String {
    let (mut stem, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
    while let Some((shorter, _)) = split_copy_number(stem) {
        stem = shorter;
    }
    format!("{stem}{ending}")
}

/// The number that a later copy has in its name, and 0 for the first.
pub fn copy_number(original: &Path) -> u64 {
    let name = original.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').next().and_then(split_copy_number).map_or(0, |(_, number)| number)
}

fn split_copy_number(stem: &str) -> Option<(&str, u64)> {
    let (shorter, number) = match stem.strip_suffix(')') {
        Some(open) => open.rsplit_once('(')?,
        None => stem.rsplit_once('-')?,
    };
    Some((shorter.trim_end(), number.parse().ok()?))
}
