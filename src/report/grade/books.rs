//! Gradebooks: CSV for a spreadsheet, and Gradescope's `results.json`.

use csv::Terminator;
use itertools::Itertools;
use serde_json::json;

use super::{Row, explanation, headline, word};
use crate::compare::grade::{Grade, Graded, Rubric};
use crate::report::{self, Style, diagnostics, inert};

/// The points of one correct predicate. By default each is worth one.
fn share(rubric: &Rubric, points: Option<f64>) -> f64 {
    points.map_or(1.0, |total| total / rubric.exercises.len() as f64)
}

fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}

/// A row for each submission: its file, each result and its score.
pub fn csv(rubric: &Rubric, rows: &[Row], points: Option<f64>) -> String {
    let mut header = vec!["file".to_owned()];
    header.extend(rubric.exercises.iter().map(|exercise| cell(&exercise.name)));
    header.push("score".to_owned());
    let record = |Row { file, grades }: &Row| {
        let correct = grades.iter().filter(|&&grade| grade == Grade::Correct).count();
        let mut record = vec![cell(file)];
        record.extend(grades.iter().map(|&grade| word(grade).to_owned()));
        record.push(rounded(correct as f64 * share(rubric, points)).to_string());
        record
    };
    let text = report::csv(Terminator::CRLF, std::iter::once(header).chain(rows.iter().map(record)));
    // Excel takes a file with no byte order mark for the local code page.
    if text.is_ascii() { text } else { format!("\u{feff}{text}") }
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

/// One test for each predicate, with what its author may read.
pub fn gradescope(rubric: &Rubric, graded: &Graded, points: Option<f64>) -> String {
    let model = &graded.model;
    let worth = share(rubric, points);
    // A browser shows these texts, and would obey a character that turns a line round.
    let shown = |text: String| inert(&text, Style::Plain);
    let tests = rubric.exercises.iter().zip(&graded.marks).map(|(exercise, mark)| {
        let passed = mark.grade == Grade::Correct;
        json!({
            "name": exercise.name,
            "status": if passed { "passed" } else { "failed" },
            "score": rounded(if passed { worth } else { 0.0 }),
            "max_score": rounded(worth),
            "output": shown(headline(exercise, mark, Style::Plain) + &explanation(model, exercise, mark, Style::Plain)),
            "extra_data": { "result": word(mark.grade) },
        })
    });
    let results = json!({
        "score": rounded(graded.correct() as f64 * worth),
        "output": shown(diagnostics(&model.sources, &graded.diagnostics, Style::Plain)),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests.collect_vec(),
    });
    format!("{results:#}\n")
}
