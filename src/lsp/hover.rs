//! Writes what is said of a name as plain text or as Markdown, in which the user's text stays text.

use itertools::Itertools;
use ls_types::{MarkupContent, MarkupKind};

use crate::assist::Description;

pub fn content(meanings: &[Description], is_markdown: bool) -> MarkupContent {
    let section = |Description { declaration, detail, comment }: &Description| {
        let prose = [detail].into_iter().chain(comment);
        match is_markdown {
            true => format!("{}\n\n{}", fenced(declaration), prose.map(|text| escaped(text)).format("\n\n")),
            false => format!("{declaration}\n\n{}", prose.format("\n\n")),
        }
    };
    let kind = if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    MarkupContent { kind, value: meanings.iter().map(section).join("\n\n---\n\n") }
}

/// The fence is longer than any run of backticks in the code, so nothing there can close it.
fn fenced(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}alloy\n{code}\n{fence}")
}

/// Some editors show the backslashes, so only what could start markup gets one.
fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let mut escaped = String::new();
        // A list, a heading or a quotation starts with a sign that has only digits before it.
        let mut may_start_block = true;
        for c in line.trim().chars() {
            if "\\`*_[]<&~|$".contains(c) || (may_start_block && c.is_ascii_punctuation()) {
                escaped.push('\\');
            }
            may_start_block &= c.is_ascii_digit();
            escaped.push(c);
        }
        escaped
    };
    text.lines().map(line).join("  \n")
}
