//! An unsat core as highlighted source, the most suspect member first.

use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::counted;
use super::style::{Ink, Style, hanging};
use crate::explain::{Core, Member, Role};
use crate::source::{FileId, Sources, Span};

/// The lines of one member that are shown.
const MAX_LINES: usize = 8;
/// The characters that are kept of a line, on each side of a member and within it.
const MAX_CONTEXT: usize = 80;
const MAX_CHARACTERS: usize = 200;

pub fn core_text(sources: &Sources, core: &Core, style: Style) -> String {
    let (library, own): (Vec<&Member>, Vec<&Member>) = core.members.iter().partition(|it| sources.in_library(it.span));
    let spans = own.iter().map(|member| member.span).chain(core.given.iter().map(|given| given.span));
    let last_line = spans.map(|span| sources.file(span.file).position(span.end).line).max().unwrap_or(1);
    let page = Page { sources, style, gutter: last_line.to_string().len() };

    let mut text = style.paint(Ink::Strong, &core_heading(core)) + "\n";
    for ((role, file), members) in &own.iter().chunk_by(|member| (member.role, member.span.file)) {
        let origin = if role == Role::Goal { "the command" } else { "the facts" };
        text += &format!("from {origin}{}:\n", page.elsewhere(file));
        let members = members.copied().collect_vec();
        text.extend(members.chunk_by(|member, next| page.shares_line(member, next)).map(|line| page.highlighted(line)));
    }
    if !library.is_empty() {
        let modules = library.iter().map(|member| &sources.file(member.span.file).name).unique().join(", ");
        text += &format!("from the library: {} of {modules}\n", counted(library.len(), "constraint"));
    }
    let (doubtful, sure): (Vec<_>, Vec<_>) = core.given.iter().partition(|given| given.is_doubtful);
    if !sure.is_empty() {
        text += &format!("\n{}\n", style.paint(Ink::Strong, "Given these declarations and scopes:"));
    }
    for given in sure {
        let remark = given.remark().map(|remark| format!("   {}", style.paint(Ink::Doubtful, &format!("({remark})"))));
        let (margin, excerpt) = (page.margin(Some(sources.position(given.span).line)), &given.text);
        text += &format!("{margin}{excerpt}{}{}\n", page.elsewhere(given.span.file), remark.unwrap_or_default());
    }
    if !doubtful.is_empty() {
        let places = doubtful.iter().map(|it| it.span).sorted();
        let lines = places.map(|span| format!("{}{}", sources.position(span).line, page.elsewhere(span.file)));
        let head = "Not settled, whether it rests on the declarations and scopes in these lines: ";
        text += &format!("\n{}", hanging(head, &lines.dedup().join(", ")));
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

    /// The lines of the members, with their parts of each in colour or underlined.
    fn highlighted(&self, members: &[&Member]) -> String {
        let lines = self.lines(&members.iter().map(|member| member.span).sorted().collect_vec());
        let (first, count) = (self.sources.position(members[0].span).line, lines.len());
        let mut rows = Vec::new();
        for (offset, pieces) in lines.into_iter().enumerate().take(MAX_LINES) {
            let (mut text, mut marks) = (self.margin(Some(first + offset)), self.margin(None));
            for (piece, is_member) in pieces.iter().zip([false, true].into_iter().cycle()) {
                text += &if is_member { self.style.paint(Ink::Doubtful, piece) } else { piece.clone() };
                marks += &if is_member { "^" } else { " " }.repeat(piece.width());
            }
            rows.push(text);
            rows.extend((self.style == Style::Plain && marks.contains('^')).then_some(marks));
        }
        if count > MAX_LINES {
            rows.push(format!("{}… and {}", self.margin(None), counted(count - MAX_LINES, "more line")));
        }
        let text = rows.iter().map(|row| row.trim_end()).join("\n");
        text + if members[0].negated { "   (asked to be false)\n" } else { "\n" }
    }

    /// Whether the two lie apart on one line, so that they can be shown together.
    fn shares_line(&self, member: &Member, next: &Member) -> bool {
        let is_one_line = !self.sources.text(member.span.to(next.span)).contains('\n');
        let is_apart = member.span.end < next.span.start || next.span.end < member.span.start;
        is_apart && member.negated == next.negated && is_one_line
    }

    /// Each line that the spans touch, in pieces that lie by turns outside and within them. Several
    /// spans lie on one line, in order.
    fn lines(&self, spans: &[Span]) -> Vec<Vec<String>> {
        let (span, last) = (spans[0], spans[spans.len() - 1]);
        let source = &self.sources.file(span.file).text;
        let lead = source.get(..span.start as usize).and_then(|text| text.rsplit('\n').next()).unwrap_or_default();
        let tail = source.get(last.end as usize..).and_then(|text| text.lines().next()).unwrap_or_default();
        let margin = lead.len() - lead.trim_start().len();
        let split = |(index, part): (usize, &str)| {
            let before = if index == 0 { lead } else { &part[..part.len() - part.trim_start().len()] };
            let before = before.get(margin..).unwrap_or_default();
            let before: String = shortened(before.chars().rev(), MAX_CONTEXT).chars().rev().collect();
            vec![before, shortened(part.trim().chars(), MAX_CHARACTERS)]
        };
        let mut lines = self.sources.text(span).split('\n').enumerate().map(split).collect_vec();
        let between = |pair: &[Span]| [Span { start: pair[0].end, end: pair[1].start, ..span }, pair[1]];
        let further =
            spans.windows(2).flat_map(between).map(|it| shortened(self.sources.text(it).chars(), MAX_CHARACTERS));
        if let Some(line) = lines.last_mut() {
            line.extend(further.chain([shortened(tail.trim_end().chars(), MAX_CONTEXT)]));
        }
        lines
    }
}

/// At most `most` characters and an ellipsis, with a space for each control character.
fn shortened(mut characters: impl Iterator<Item = char>, most: usize) -> String {
    let kept = characters.by_ref().take(most).map(|character| if character.is_control() { ' ' } else { character });
    kept.collect::<String>() + if characters.next().is_some() { "…" } else { "" }
}
