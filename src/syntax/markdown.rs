//! Takes a Markdown file and gives the Alloy in it: the fenced blocks that CommonMark labels `alloy`.
//!
//! The Alloy Analyzer knows only the plainest fence, so it can read another model. Each such place gets a warning.

use std::ops::Range;

use itertools::Itertools;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::source::{Code, Diagnostic, FileId, SourceFile, Span};

const ALLOY: &str = "alloy";
const FRONT_MATTER_MARK: &str = "---";
const PLAIN_FENCE: &str = "```";
const PLAIN_OPENING: &str = "```alloy";

/// The text with all but its `alloy` code blocks blanked out, so that every offset stays valid.
/// `None` if the file is not Markdown.
pub fn code(file: &SourceFile) -> Option<String> {
    let pieces = || code_blocks(&file.text).into_iter().flat_map(|block| block.pieces).collect();
    is_markdown(file).then(|| blank_all_but(&file.text, pieces()))
}

pub fn is_markdown(file: &SourceFile) -> bool {
    let name = file.name.to_ascii_lowercase();
    let is_named = name.ends_with(".md") || name.ends_with(".markdown");
    // `---` is also a comment, so front matter alone does not settle it.
    is_named || (starts_with_front_matter(&file.text) && has_code_block(&file.text))
}

pub fn has_code_block(text: &str) -> bool {
    !code_blocks(text).is_empty()
}

/// A warning for each place where a reader of the file, or the Alloy Analyzer, may see another model than temper does.
/// `code` is what [`code`] gave for `text`.
pub fn warnings(file: FileId, text: &str, code: &str) -> Vec<Diagnostic> {
    [differences_from_alloy(file, text, code), miscased_labels(file, text)].concat()
}

/// A block labelled `Alloy` looks like code in a preview, but neither tool reads it.
fn miscased_labels(file: FileId, text: &str) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let label = language(&info);
        if label != ALLOY && label.eq_ignore_ascii_case(ALLOY) {
            let fence = text[range.clone()].lines().next().unwrap_or_default();
            let span = Span { file, start: range.start as u32, end: (range.start + fence.len()) as u32 };
            let message = format!("this block is not part of the model, because its label is `{label}`");
            warnings
                .push(Diagnostic::warning(Code::MarkdownFence, message).at(span).hint("write `alloy` in lower case"));
        }
    }
    warnings
}

/// A warning for each run of lines that is part of the model for only one of temper and the Alloy Analyzer.
fn differences_from_alloy(file: FileId, text: &str, code: &str) -> Vec<Diagnostic> {
    let analyzed = blank_all_but(text, lines_for_the_analyzer(text));
    let readers_of = |line: &Range<usize>| match (code[line.clone()].trim(), analyzed[line.clone()].trim()) {
        (ours, theirs) if ours == theirs => None,
        (_, "") => Some(Reader::Temper),
        _ => Some(Reader::Analyzer),
    };
    let written_lines = lines(text).filter(|line| !text[line.clone()].trim().is_empty());
    let mut warnings = Vec::new();
    for (reader, run) in &written_lines.chunk_by(readers_of) {
        let spans = run.map(|line| Span { file, start: line.start as u32, end: line.end as u32 });
        if let Some(reader) = reader
            && let Some(span) = spans.reduce(Span::to)
        {
            warnings.push(reader.warning().at(span));
        }
    }
    warnings
}

/// Who alone takes a line for code.
#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Temper,
    Analyzer,
}

impl Reader {
    fn warning(self) -> Diagnostic {
        let (message, hint) = match self {
            Reader::Temper => (
                "this is part of the model, but the Alloy Analyzer would skip it",
                "the Analyzer needs ```alloy on a line of its own, with nothing before or after it",
            ),
            Reader::Analyzer => (
                "this is not part of the model, but the Alloy Analyzer would read it",
                "the Analyzer reads from any line ```alloy to the next line that starts with ```, whatever is around them",
            ),
        };
        Diagnostic::warning(Code::MarkdownFence, message).hint(hint)
    }
}

fn starts_with_front_matter(text: &str) -> bool {
    text.lines().next().is_some_and(|line| line.trim_end() == FRONT_MATTER_MARK)
}

/// A block that is labelled `alloy`.
pub struct CodeBlock {
    /// The offset of its fence.
    pub start: usize,
    /// In a list or a quotation, each line is a piece without its prefix.
    pub pieces: Vec<Range<usize>>,
    /// Whether its fence starts a line, so that its lines have no prefix.
    pub is_at_margin: bool,
}

pub fn code_blocks(text: &str) -> Vec<CodeBlock> {
    let mut blocks = Vec::new();
    let mut open_block: Option<CodeBlock> = None;
    for (event, range) in Parser::new(text).into_offset_iter() {
        match (event, &mut open_block) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) if language(&info) == ALLOY => {
                let is_at_margin = range.start == 0 || text[..range.start].ends_with('\n');
                open_block = Some(CodeBlock { start: range.start, pieces: Vec::new(), is_at_margin });
            }
            (Event::Text(_), Some(block)) => block.pieces.push(range),
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open_block.take()),
            _ => {}
        }
    }
    blocks
}

/// The first word after a fence is the block's language.
fn language(info: &str) -> &str {
    info.split(|c: char| c.is_whitespace() || matches!(c, ',' | '{')).next().unwrap_or_default()
}

fn lines_for_the_analyzer(text: &str) -> Vec<Range<usize>> {
    let mut code = Vec::new();
    let mut is_inside = false;
    for range in lines(text) {
        let line = &text[range.clone()];
        if !is_inside {
            is_inside = line == PLAIN_OPENING;
        } else if line.starts_with(PLAIN_FENCE) {
            is_inside = false;
        } else {
            code.push(range);
        }
    }
    code
}

/// Each line without its end.
fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    text.split('\n').map(move |line| {
        let start = next;
        next += line.len() + 1;
        start..start + line.len()
    })
}

/// Puts a space for each byte outside the ranges, but keeps every line end.
fn blank_all_but(text: &str, kept: Vec<Range<usize>>) -> String {
    let mut blanked: String = text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    for range in kept {
        blanked.replace_range(range.clone(), &text[range]);
    }
    blanked
}
