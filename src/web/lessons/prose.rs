//! Takes a Markdown text, and gives its prose as a tree of elements.
//!
//! The tree holds no markup: HTML in the text is text like any other, and a picture is only its description.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag};
use serde::{Deserialize, Serialize};

use crate::budget::Cancel;
use crate::syntax::{CodeBlock, code_blocks};
use crate::web::models::Models;
use crate::web::reply::Reply;

/// An element that lies deeper gives its text to the one around it, so that no walk of the tree needs a deep stack.
const MAX_DEPTH: usize = 32;
const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Markdown {
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Prose {
    /// The first heading of the top level, or else the title in the front matter.
    pub(super) title: Option<String>,
    nodes: Vec<Node>,
}

/// Those of a block of the model, without its fences. Both ends are counted from 1, and included.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Lines {
    first: usize,
    last: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ProseNode"))]
struct Node {
    element: Element,
    children: Vec<Node>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ProseElement"))]
enum Element {
    Text { text: String },
    Paragraph,
    Heading { level: u8 },
    Quote,
    List { start: Option<u64> },
    Item,
    Table { columns: Vec<Align> },
    TableHead,
    Row,
    Cell,
    Emphasis,
    Strong,
    Struck,
    Code,
    Link { address: String },
    Picture,
    Break,
    Rule,
    FrontMatter,
    Model { lines: Lines },
    Block { label: String },
    Plain,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, derive(ts_rs::TS))]
enum Align {
    Left,
    Center,
    Right,
}

impl Models {
    pub fn prose(&self, Markdown { text }: Markdown, cancel: &Cancel) -> Reply<Prose> {
        Ok(self.reads.run(cancel, || Prose::of(&text))?)
    }
}

impl Prose {
    pub(super) fn of(text: &str) -> Prose {
        let line_ends: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |offset: usize| line_ends.partition_point(|&end| end < offset) + 1;
        let with_lines = |block: CodeBlock| {
            let first = line_of(block.pieces.first()?.start);
            let last = line_of(block.pieces.last()?.end - 1);
            Some((block.start, Lines { first, last }))
        };
        let blocks: Vec<(usize, Lines)> = code_blocks(text).into_iter().filter_map(with_lines).collect();
        let nodes = tree(text, &blocks);
        Prose { title: title(&nodes), nodes }
    }

    pub(super) fn has_exercise(&self) -> bool {
        let mut headings = self.nodes.iter().filter(|node| matches!(node.element, Element::Heading { .. }));
        headings.any(|heading| heading.text().to_lowercase().starts_with("exercise"))
    }
}

impl Node {
    fn new(element: Element) -> Node {
        Node { element, children: Vec::new() }
    }

    fn of_text(text: &str) -> Node {
        Node::new(Element::Text { text: text.to_owned() })
    }

    fn text(&self) -> String {
        match &self.element {
            Element::Text { text } => text.clone(),
            _ => self.children.iter().map(Node::text).collect(),
        }
    }
}

/// `blocks` has the offset of the fence and the lines of each block of the model, in order.
fn tree(text: &str, blocks: &[(usize, Lines)]) -> Vec<Node> {
    let mut innermost = Node::new(Element::Plain);
    let mut around = Vec::new();
    let mut too_deep = 0;
    for (event, range) in Parser::new_ext(text, EXTENSIONS).into_offset_iter() {
        let finished = match event {
            Event::Start(_) if around.len() == MAX_DEPTH => {
                too_deep += 1;
                continue;
            }
            Event::End(_) if too_deep > 0 => {
                too_deep -= 1;
                continue;
            }
            Event::Start(tag) => {
                let block = blocks.binary_search_by_key(&range.start, |&(fence, _)| fence).ok();
                let opened = Node::new(element(tag, block.map(|index| blocks[index].1)));
                around.push(std::mem::replace(&mut innermost, opened));
                continue;
            }
            Event::End(_) => std::mem::replace(&mut innermost, around.pop().expect("each end has its start")),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => Node::of_text(&text),
            Event::Code(code) => Node { element: Element::Code, children: vec![Node::of_text(&code)] },
            Event::SoftBreak => Node::of_text(" "),
            Event::HardBreak => Node::new(Element::Break),
            Event::Rule => Node::new(Element::Rule),
            // Only extensions that are switched off give any other.
            _ => Node::of_text(&text[range]),
        };
        innermost.children.push(finished);
    }
    innermost.children
}

/// `model` has the lines of the block of the model that starts where the tag does, if one does.
fn element(tag: Tag, model: Option<Lines>) -> Element {
    match (tag, model) {
        (Tag::CodeBlock(_), Some(lines)) => Element::Model { lines },
        (Tag::CodeBlock(CodeBlockKind::Fenced(label)), _) => Element::Block { label: label.into_string() },
        (Tag::CodeBlock(CodeBlockKind::Indented) | Tag::HtmlBlock, _) => Element::Block { label: String::new() },
        (Tag::Paragraph, _) => Element::Paragraph,
        (Tag::Heading { level, .. }, _) => Element::Heading { level: level as u8 },
        (Tag::BlockQuote(_), _) => Element::Quote,
        (Tag::List(start), _) => Element::List { start },
        (Tag::Item, _) => Element::Item,
        (Tag::Table(columns), _) => Element::Table { columns: columns.into_iter().map(align).collect() },
        (Tag::TableHead, _) => Element::TableHead,
        (Tag::TableRow, _) => Element::Row,
        (Tag::TableCell, _) => Element::Cell,
        (Tag::Emphasis, _) => Element::Emphasis,
        (Tag::Strong, _) => Element::Strong,
        (Tag::Strikethrough, _) => Element::Struck,
        (Tag::Link { dest_url, .. }, _) => Element::Link { address: dest_url.into_string() },
        (Tag::Image { .. }, _) => Element::Picture,
        (Tag::MetadataBlock(_), _) => Element::FrontMatter,
        _ => Element::Plain,
    }
}

fn align(alignment: Alignment) -> Align {
    match alignment {
        Alignment::None | Alignment::Left => Align::Left,
        Alignment::Center => Align::Center,
        Alignment::Right => Align::Right,
    }
}

fn title(nodes: &[Node]) -> Option<String> {
    if let Some(heading) = nodes.iter().find(|node| matches!(node.element, Element::Heading { level: 1 })) {
        return Some(heading.text());
    }
    let front_matter = nodes.first().filter(|node| matches!(node.element, Element::FrontMatter))?.text();
    let title = front_matter.lines().find_map(|line| line.strip_prefix("title:"))?;
    Some(title.trim().trim_matches(['"', '\'']).to_owned())
}
