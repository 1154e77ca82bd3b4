//! Keeps text from being obeyed. A model, a string or a file's name may hold characters that drive a terminal, or
//! that turn the rest of a line round. Each is written as its `\u` escape, which inside JSON means the same character.

use super::Style;

/// With [`Style::Colour`], the codes that set colours pass, so the user's own text must have none by then.
pub fn inert(text: &str, style: Style) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((at, character)) = rest.char_indices().find(|&(_, character)| is_obeyed(character)) {
        safe += &rest[..at];
        rest = &rest[at + character.len_utf8()..];
        if style == Style::Colour && character == '\x1b' && sets_colour(rest) {
            safe.push(character);
        } else {
            safe += &format!("\\u{:04x}", u32::from(character));
        }
    }
    safe + rest
}

pub(super) fn is_obeyed(character: char) -> bool {
    let sets_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    sets_direction || (character.is_control() && !matches!(character, '\n' | '\t'))
}

/// Whether this follows the ESC of a code such as `ESC[1;32m`.
fn sets_colour(text: &str) -> bool {
    let is_parameter = |character: char| character.is_ascii_digit() || character == ';';
    text.strip_prefix('[').is_some_and(|code| code.trim_start_matches(is_parameter).starts_with('m'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_colours_pass_and_only_in_colour() {
        let text = "\x1b[1;32mé\x1b[2J\u{202e}\r\u{9b}\t\n";
        assert_eq!(inert(text, Style::Colour), "\x1b[1;32mé\\u001b[2J\\u202e\\u000d\\u009b\t\n");
        assert_eq!(inert(text, Style::Plain), "\\u001b[1;32mé\\u001b[2J\\u202e\\u000d\\u009b\t\n");
    }
}
