//! Finds the submissions in files, folders and archives, so that every student has a row, whatever they handed in.
//!
//! `disk` and `archive` list all that is there. `platform` reads off the names that Canvas and Moodle give whose it is,
//! and `student` picks the one submission among a student's files. `folder` sorts what has no such name.
//! What cannot be graded, such as a PDF or an empty folder, is a submission with a refusal. A file is left out only
//! where another one of the same student has a row, and it is then listed with the reason.

#[cfg(not(target_family = "wasm"))]
mod archive;
mod disk;
mod entry;
mod folder;
mod platform;
mod student;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use self::disk::Place;
use self::entry::{Content, Entry, Handed, Kind, Stored};
use super::{Bug, Grader, guarded};
use crate::compare::grade::Student;
use crate::source::{Code, Diagnostic, Loader, normalize, printable};

/// As a [`Loader`] it gives its own files, and no others.
pub struct Submission {
    pub path: PathBuf,
    /// Whose it is, if Canvas or Moodle has named it.
    pub student: Option<Student>,
    /// How it was picked, where the student handed in several answers.
    pub remark: Option<String>,
    content: Content,
    /// The student's other models, which it may open; the latest first.
    helpers: Vec<Helper>,
    /// Its place in the order of all files.
    number: usize,
}

struct Helper {
    /// The name by which `open` finds it.
    module: String,
    entry: Entry,
}

impl Submission {
    pub fn of_file(path: &Path) -> Submission {
        Submission::of(&Entry::new(path, Content::Model(Stored::OnDisk)))
    }

    pub fn of_text(name: &str, text: &str) -> Submission {
        Submission::of(&Entry::new(Path::new(name), Content::Model(Stored::InMemory(text.as_bytes().into()))))
    }

    fn of(entry: &Entry) -> Submission {
        let Entry { path, content, number, .. } = entry.clone();
        Submission { path, student: None, remark: None, content, helpers: Vec::new(), number }
    }

    fn with_helpers<'a>(self, files: impl IntoIterator<Item = &'a Handed<'a>>) -> Submission {
        let helper = |file: &Handed| Helper { module: file.module(), entry: file.entry.clone() };
        Submission { helpers: files.into_iter().map(helper).collect(), ..self }
    }

    /// Canvas and Moodle rename files and lose their folders, so a module that is not at its path is sought by its name.
    fn helper(&self, wanted: &Path) -> Option<&Entry> {
        let is_named = |helper: &&Helper| {
            wanted.file_stem() == Some(helper.module.as_ref()) && Kind::of(wanted) == Kind::of(&helper.entry.path)
        };
        let in_place = self.helpers.iter().find(|helper| normalize(&helper.entry.path) == wanted);
        in_place.or_else(|| self.helpers.iter().find(is_named)).map(|helper| &helper.entry)
    }

    pub fn name(&self) -> String {
        printable(&self.path)
    }

    /// Why it is not read.
    pub fn refusal(&self) -> Option<Diagnostic> {
        let (code, why) = match &self.content {
            Content::Model(_) => return None,
            Content::Empty => (Code::Unreadable, "this folder is empty"),
            Content::Other(why) | Content::Unreadable(why) => (Code::Unreadable, why.as_str()),
            Content::PastLimit(why) => (Code::Limit, why.as_str()),
        };
        Some(Diagnostic::error(code, why))
    }
}

impl Loader for Submission {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let own = (path == self.path).then_some((&self.path, &self.content));
        match own.or_else(|| self.helper(path).map(|entry| (&entry.path, &entry.content))) {
            Some((path, Content::Model(stored))) => stored.read(path),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

/// Why a file has no row.
#[derive(Clone, Copy)]
enum Omission {
    Attachment,
    Helper,
    Older,
}

#[derive(Default)]
pub struct Gathered {
    /// The named files in order, and for each folder or archive what lies in it by name.
    pub submissions: Vec<Submission>,
    /// For each file that has no row of its own, a sentence that says why.
    pub notes: Vec<String>,
}

impl Gathered {
    /// `files` has the entries of all places, by their numbers.
    fn add_class(&mut self, places: &[Place], files: &[Handed]) {
        let mut students = BTreeMap::<_, Vec<&Handed>>::new();
        for file in files {
            if let Some(label) = &file.label {
                students.entry(label.key()).or_default().push(file);
            }
        }
        students.retain(|_, files| student::may_be_one(files));
        for files in students.values() {
            self.add_student(files);
        }
        let is_claimed = |file: &Handed| file.label.as_ref().is_some_and(|label| students.contains_key(&label.key()));
        for place in places {
            let own = place.entries.iter().map(|entry| &files[entry.number]);
            self.add_folder(place, &own.filter(|file| !is_claimed(file)).collect_vec());
        }
        self.submissions.sort_by_key(|submission| submission.number);
    }

    fn omit(&mut self, entry: &Entry, why: Omission) {
        let reason = match why {
            Omission::Attachment => "came with a submission",
            Omission::Helper => "is a helper module",
            Omission::Older => "is not its student's latest answer",
        };
        self.notes.push(format!("{} {reason}, and has no row of its own", printable(&entry.path)));
    }
}

impl Grader {
    /// `outputs` are the other files of this run, such as the gradebook, which may lie among the submissions.
    /// With `is_one_student`, as on Gradescope, all files are one student's.
    pub fn gather(&self, paths: &[PathBuf], outputs: &[&Path], is_one_student: bool) -> Result<Gathered, Bug> {
        guarded(|| {
            let places = disk::list(paths, &self.rubric.model.sources, outputs);
            let entries = places.iter().flat_map(|place| &place.entries);
            let labelled = entries.zip(platform::labels(&places));
            let files: Vec<Handed> = labelled.map(|(entry, label)| Handed::new(entry, label, self)).collect();
            let mut gathered = Gathered::default();
            if is_one_student {
                gathered.add_lone_student(&files.iter().collect_vec());
            } else {
                gathered.add_class(&places, &files);
            }
            gathered
        })
    }
}
