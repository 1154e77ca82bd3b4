//! The verdicts of a command at other scopes, as a table and as JSON.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::json;
use super::style::{Ink, Style, padded};
use crate::audit;
use crate::model::Model;
use crate::solve::Verdict;

/// `noun` is what the command looks for.
pub fn sweep_text(rows: &[audit::Swept], noun: &str, style: Style) -> String {
    let width = rows.iter().map(|row| row.text.width()).max().unwrap_or(0);
    let mut text = style.paint(Ink::Strong, "At other scopes:") + "\n";
    for row in rows {
        let answer = match row.verdict {
            Verdict::Sat => noun.to_owned(),
            Verdict::Unsat => format!("no {noun}"),
            Verdict::Unknown => "unknown".to_owned(),
            Verdict::Error => "error".to_owned(),
        };
        let remark = if row.is_written { " (as written)" } else { "" };
        text += &format!("  {}  {answer}{remark}\n", padded(&row.text, width));
    }
    text
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Swept {
    text: String,
    scopes: json::Scopes,
    verdict: Verdict,
    written: bool,
}

pub fn swept(model: &Model, row: &audit::Swept) -> Swept {
    Swept {
        text: row.text.clone(),
        scopes: json::scopes(model, &row.scopes),
        verdict: row.verdict,
        written: row.is_written,
    }
}
