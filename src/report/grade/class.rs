//! How a class did: the closing line of every run, and the summary for the instructor.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::text::{phrase, student_text};
use super::{GRADES, Row, ink, rounded, word};
use crate::compare::grade::{Grade, Group, Rubric};
use crate::report::style::{Ink, Style, hanging, indent};
use crate::report::{self, counted, inert};

/// How many groups the text shows for each exercise, and how many of each group's students.
const MAX_GROUPS: usize = 10;
const MAX_NAMES: usize = 3;
/// How many characters of an answer the text shows.
const MAX_ANSWER: usize = 400;

pub fn closing_line(rows: &[Row], style: Style) -> String {
    let grades = rows.iter().flat_map(|row| &row.grades).copied().collect_vec();
    format!("{}: {}\n", counted(rows.len(), "submission"), tally(&grades, style))
}

/// As in `3 correct, 1 too-loose`.
fn tally(grades: &[Grade], style: Style) -> String {
    let counts = grades.iter().counts_by(|&grade| word(grade));
    let part = |grade| Some(style.paint(ink(grade), &format!("{} {}", counts.get(word(grade))?, word(grade))));
    GRADES.into_iter().filter_map(part).join(", ")
}

pub struct Summary<'a> {
    pub rubric: &'a Rubric,
    pub rows: &'a [Row],
    /// For each exercise, its wrong answers.
    pub groups: &'a [Vec<Group>],
}

impl Summary<'_> {
    pub fn text(&self, style: Style) -> String {
        let mut text = String::new();
        for (index, exercise) in self.rubric.exercises.iter().enumerate() {
            text += &format!("{}: {}\n", style.paint(Ink::Strong, &exercise.name), tally(&self.grades(index), style));
            let groups = &self.groups[index];
            let (shown, rest) = groups.split_at(groups.len().min(MAX_GROUPS));
            for group in shown {
                text += &indent(&self.group_text(index, group, style));
            }
            if !rest.is_empty() {
                let answers = counted(rest.iter().map(|group| group.members.len()).sum(), "more wrong answer");
                text += &format!("  and {answers} with {}; --format json lists all\n", counted(rest.len(), "meaning"));
            }
            text += "\n";
        }
        text
    }

    pub fn json_line(&self) -> String {
        let exercises = (0..self.rubric.exercises.len()).map(|index| self.exercise_json(index));
        report::json::line(&json!({ "submissions": self.rows.len(), "summary": exercises.collect_vec() }))
    }

    fn grades(&self, index: usize) -> Vec<Grade> {
        self.rows.iter().map(|row| row.grades[index]).collect()
    }

    fn group_text(&self, index: usize, group: &Group, style: Style) -> String {
        let author = &self.rows[group.author];
        let count = style.paint(Ink::Strong, &format!("{} ×", group.members.len()));
        let answer = match group.text.char_indices().nth(MAX_ANSWER) {
            Some((cut, _)) => format!("{}…", &group.text[..cut]),
            None => group.text.clone(),
        };
        let name = |&member: &usize| {
            let row = &self.rows[member];
            row.student.as_ref().map_or_else(|| row.file.clone(), student_text)
        };
        let mut names = group.members.iter().take(MAX_NAMES).map(name).join(", ");
        if group.members.len() > MAX_NAMES {
            names += &format!(" and {} more", group.members.len() - MAX_NAMES);
        }
        let mut details = hanging("from ", &names);
        if let Some(advice) = &author.awards[index].advice {
            details += &format!("the rubric's hint: {}\n", inert(advice, Style::Plain));
        }
        if !group.is_distinct {
            details += "a limit left open whether this means the same as another group\n";
        }
        format!("{count} {}: {}\n{}", phrase(author.grades[index]), inert(&answer, Style::Plain), indent(&details))
    }

    fn exercise_json(&self, index: usize) -> Value {
        let grades = self.grades(index);
        let count = |grade| (word(grade).to_owned(), json!(grades.iter().filter(|&&it| it == grade).count()));
        let points: f64 = self.rows.iter().map(|row| row.awards[index].points).sum();
        json!({
            "pred": self.rubric.exercises[index].name,
            "counts": Map::from_iter(GRADES.map(count)),
            "mean_score": rounded(points / self.rows.len() as f64),
            "groups": self.groups[index].iter().map(|group| self.group_json(index, group)).collect_vec(),
        })
    }

    fn group_json(&self, index: usize, group: &Group) -> Value {
        let author = &self.rows[group.author];
        json!({
            "count": group.members.len(),
            "result": word(author.grades[index]),
            "answer": group.text,
            "advice": author.awards[index].advice,
            "distinct": group.is_distinct,
            "files": group.members.iter().map(|&member| &self.rows[member].file).collect_vec(),
        })
    }
}
