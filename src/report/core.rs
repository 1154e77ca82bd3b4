//! An unsat core as highlighted source, the most suspect member first.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::counted;
use super::style::{Ink, Style};
use crate::analysis::{Core, Member, Role};
use crate::source::{FileId, Sources, Span};

/// The lines of one member that are shown.
const MOST_LINES: usize = 8;
/// The characters that are kept of a line, on each side of a member and within it.
const MOST_CONTEXT: usize = 70;
const MOST_CHARACTERS: usize = 200;

pub fn core_text(sources: &Sources, core: &Core, style: Style) -> String {
    let (library, own): (Vec<&Member>, Vec<&Member>) = core.members.iter().partition(|it| sources.in_library(it.span));
    let spans = own.iter().map(|member| member.span).chain(core.given.iter().map(|given| given.span));
    let last_line = spans.map(|span| sources.file(span.file).position(span.end).line).max().unwrap_or(1);
    let page = Page { sources, style, gutter: last_line.to_string().len() };

    let mut text = style.paint(Ink::Strong, &core_heading(core)) + "\n";
    for ((role, file), members) in &own.iter().chunk_by(|member| (member.role, member.span.file)) {
        let origin = if role == Role::Goal { "the command" } else { "the facts" };
        text += &format!("from {origin}{}:\n", page.elsewhere(file));
        text.extend(members.map(|member| page.highlighted(member)));
    }
    if !library.is_empty() {
        let modules = library.iter().map(|member| &sources.file(member.span.file).name).unique().join(", ");
        text += &format!("from the library: {} of {modules}\n", counted(library.len(), "constraint"));
    }
    if !core.given.is_empty() {
        text += &format!("\n{}\n", style.paint(Ink::Strong, "Given these declarations and scopes:"));
    }
    let (library, own): (Vec<_>, Vec<_>) = core.given.iter().partition(|given| sources.in_library(given.span));
    for given in own {
        let remark =
            given.remark.as_ref().map(|remark| format!("   {}", style.paint(Ink::Doubtful, &format!("({remark})"))));
        let (margin, excerpt) = (page.margin(Some(sources.position(given.span).line)), sources.excerpt(given.span));
        text += &format!("{margin}{excerpt}{}{}\n", page.elsewhere(given.span.file), remark.unwrap_or_default());
    }
    for module in library.iter().map(|given| &sources.file(given.span.file).name).unique() {
        text += &format!("{}those of {module}\n", page.margin(None));
    }
    text
}

pub fn core_heading(core: &Core) -> String {
    match (core.members.len(), core.minimal) {
        (0, _) => "Unsat core: the declarations and scopes alone cannot be met.".into(),
        (1, true) => "Unsat core: this constraint cannot hold.".into(),
        (count, true) => format!("Unsat core: these {count} constraints cannot all hold, and each is needed for that."),
        (count, false) => {
            format!("Unsat core: {} cannot hold; the search for fewer was cut short.", counted(count, "constraint"))
        }
    }
}

struct Page<'a> {
    sources: &'a Sources,
    style: Style,
    /// The width of the line numbers.
    gutter: usize,
}

impl Page<'_> {
    /// Names any file but the main one.
    fn elsewhere(&self, file: FileId) -> String {
        if file == FileId(0) { String::new() } else { format!(" (in {})", self.sources.file(file).name) }
    }

    fn margin(&self, line: Option<usize>) -> String {
        let number = line.map(|line| line.to_string()).unwrap_or_default();
        self.style.paint(Ink::Faint, &format!("  {number:>0$} │ ", self.gutter))
    }

    /// The member's lines, with its part of each in colour or underlined.
    fn highlighted(&self, member: &Member) -> String {
        let lines = self.lines(member.span);
        let (first, count) = (self.sources.position(member.span).line, lines.len());
        let mut rows = Vec::new();
        for (offset, [before, part, after]) in lines.into_iter().enumerate().take(MOST_LINES) {
            let margin = self.margin(Some(first + offset));
            rows.push(format!("{margin}{before}{}{after}", self.style.paint(Ink::Doubtful, &part)));
            if self.style == Style::Plain && !part.is_empty() {
                rows.push(format!("{}{}{}", self.margin(None), " ".repeat(before.width()), "^".repeat(part.width())));
            }
        }
        if count > MOST_LINES {
            rows.push(format!("{}… and {}", self.margin(None), counted(count - MOST_LINES, "more line")));
        }
        let text = rows.iter().map(|row| row.trim_end()).join("\n");
        text + if member.negated { "   (asked to be false)\n" } else { "\n" }
    }

    /// Each line that the span touches, split into the text before it, within it and after it.
    fn lines(&self, span: Span) -> Vec<[String; 3]> {
        let source = &self.sources.file(span.file).text;
        let lead = source.get(..span.start as usize).and_then(|text| text.rsplit('\n').next()).unwrap_or_default();
        let tail = source.get(span.end as usize..).and_then(|text| text.lines().next()).unwrap_or_default();
        let parts = self.sources.text(span).split('\n').collect_vec();
        let margin = lead.len() - lead.trim_start().len();
        let split = |(index, part): (usize, &&str)| {
            let before = if index == 0 { lead } else { &part[..part.len() - part.trim_start().len()] };
            let before = before.get(margin..).unwrap_or_default();
            let after = if index + 1 == parts.len() { tail.trim_end() } else { "" };
            let before: String = shortened(before.chars().rev(), MOST_CONTEXT).chars().rev().collect();
            [before, shortened(part.trim().chars(), MOST_CHARACTERS), shortened(after.chars(), MOST_CONTEXT)]
        };
        parts.iter().enumerate().map(split).collect()
    }
}

/// At most `most` characters and an ellipsis, with a space for each control character.
fn shortened(mut characters: impl Iterator<Item = char>, most: usize) -> String {
    let kept = characters.by_ref().take(most).map(|character| if character.is_control() { ' ' } else { character });
    kept.collect::<String>() + if characters.next().is_some() { "…" } else { "" }
}
