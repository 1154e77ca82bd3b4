//! One submission's results as Gradescope's `results.json`.

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Item, Sheet, rounded, word};
use crate::compare::grade::Grade;
use crate::report::{Style, diagnostics, inert};

impl Sheet<'_> {
    /// One test for each predicate, with what its author may read.
    pub fn gradescope(&self) -> String {
        let graded = &self.scored.graded;
        let results = json!({
            "score": rounded(self.scored.points()),
            "output": shown(&diagnostics(&graded.model.sources, &graded.diagnostics, Style::Plain)),
            "output_format": "text",
            "test_output_format": "text",
            "tests": self.items().map(|item| self.test(item)).collect_vec(),
        });
        format!("{results:#}\n")
    }

    fn test(&self, item: Item) -> Value {
        let Item { exercise, mark, award } = item;
        json!({
            "name": exercise.name,
            "status": if mark.grade == Grade::Correct { "passed" } else { "failed" },
            "score": rounded(award.points),
            "max_score": rounded(award.worth),
            "output": shown(&(self.headline(item, Style::Plain) + &self.explanation(item, Style::Plain))),
            "extra_data": { "result": word(mark.grade) },
        })
    }
}

/// A browser shows these texts, and would obey a character that turns a line round.
fn shown(text: &str) -> String {
    inert(text, Style::Plain)
}
