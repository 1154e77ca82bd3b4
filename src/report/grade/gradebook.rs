//! The gradebook of a class, as CSV for a spreadsheet.

use csv::Terminator;
use itertools::Itertools;

use super::{Extras, Sheet, rounded, word};
use crate::compare::grade::{Award, Grade, Rubric, Student};
use crate::report::{self, Style, inert};
use crate::source::Code;

/// What is kept of a submission once it has been reported.
pub struct Row {
    pub(super) file: String,
    pub(super) student: Option<Student>,
    pub(super) grades: Vec<Grade>,
    pub(super) awards: Vec<Award>,
    /// Why it was not graded, or which of several files was.
    remark: String,
}

impl Sheet<'_> {
    pub fn row(&self) -> Row {
        let graded = &self.scored.graded;
        let choice = graded.diagnostics.iter().find(|it| it.code == Code::SubmissionCount && !it.is_error());
        let first_error = graded.diagnostics.iter().find(|it| it.is_error());
        Row {
            file: self.file.to_owned(),
            student: self.student.cloned(),
            grades: graded.marks.iter().map(|mark| mark.grade).collect(),
            awards: self.scored.awards.clone(),
            remark: choice.into_iter().chain(first_error).map(|it| &it.message).join(". "),
        }
    }
}

/// A row for each submission: its file, each result and its score.
pub fn csv(rubric: &Rubric, rows: &[Row], extras: Extras) -> String {
    let records = rows.iter().map(|row| record(row, extras));
    let text = report::csv(Terminator::CRLF, std::iter::once(header(rubric, extras)).chain(records));
    // Excel takes a file with no byte order mark for the local code page.
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
}

fn header(rubric: &Rubric, extras: Extras) -> Vec<String> {
    let mut header = Vec::new();
    if extras.students {
        header.extend(["student", "id", "late"].map(str::to_owned));
    }
    header.push("file".to_owned());
    header.extend(rubric.names().into_iter().map(cell));
    header.push("score".to_owned());
    if extras.points {
        header.extend(rubric.names().into_iter().map(|name| cell(&format!("{name} points"))));
    }
    if extras.students {
        header.push("remark".to_owned());
    }
    header
}

fn record(Row { file, student, grades, awards, remark }: &Row, extras: Extras) -> Vec<String> {
    let mut record = Vec::new();
    if extras.students {
        record.extend(student.as_ref().map(student_cells).unwrap_or_default());
    }
    record.push(cell(file));
    record.extend(grades.iter().map(|&grade| word(grade).to_owned()));
    record.push(rounded(awards.iter().map(|award| award.points).sum()).to_string());
    if extras.points {
        record.extend(awards.iter().map(|award| rounded(award.points).to_string()));
    }
    if extras.students {
        record.push(cell(remark));
    }
    record
}

fn student_cells(Student { name, id, is_late }: &Student) -> [String; 3] {
    let late = match is_late {
        Some(true) => "yes",
        Some(false) => "no",
        None => "",
    };
    [cell(name), cell(id), late.to_owned()]
}

/// Text that no spreadsheet takes for a formula, whichever separator it splits at.
fn cell(text: &str) -> String {
    let mut safe = String::new();
    let mut starts_cell = true;
    for c in inert(text, Style::Plain).chars() {
        if starts_cell && matches!(c, '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠') {
            safe.push('\'');
        }
        starts_cell = matches!(c, ',' | ';') || (starts_cell && (c.is_whitespace() || c == '"'));
        safe.push(c);
    }
    safe
}
