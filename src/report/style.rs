//! Colour, and the layout of lines.

use anstyle::AnsiColor;
use unicode_width::UnicodeWidthStr;

/// Lines are kept within this many columns where they can be. It is fixed, so that output is the same everywhere.
pub const PAGE_WIDTH: usize = 110;

/// Whether text carries a terminal's colour codes. It reads the same without them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Colour,
}

#[derive(Clone, Copy)]
pub enum Ink {
    Strong,
    Faint,
    Good,
    Bad,
    Doubtful,
}

impl Style {
    pub(super) fn paint(self, ink: Ink, text: &str) -> String {
        if self == Style::Plain || text.is_empty() {
            return text.to_owned();
        }
        let bold = anstyle::Style::new().bold();
        let look = match ink {
            Ink::Strong => bold,
            Ink::Faint => anstyle::Style::new().dimmed(),
            Ink::Good => bold.fg_color(Some(AnsiColor::Green.into())),
            Ink::Bad => bold.fg_color(Some(AnsiColor::Red.into())),
            Ink::Doubtful => bold.fg_color(Some(AnsiColor::Yellow.into())),
        };
        format!("{look}{text}{look:#}")
    }
}

/// Each line of `text` behind two spaces.
pub fn indent(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".to_owned() } else { format!("  {line}\n") }).collect()
}

/// `head` and then a list, which is broken after its commas and continues under its first item.
pub fn hanging(head: &str, list: &str) -> String {
    let margin = head.width() + usize::from(list.starts_with('{'));
    let (mut text, mut column) = (head.to_owned(), head.width());
    for item in list.split_inclusive(", ") {
        if column > margin && column + item.width() > PAGE_WIDTH {
            text.truncate(text.trim_end().len());
            text += &format!("\n{:margin$}", "");
            column = margin;
        }
        text += item;
        column += item.width();
    }
    text + "\n"
}

/// `text` followed by spaces up to `width` columns.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}
