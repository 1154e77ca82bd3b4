//! Takes the bytes of a file as an editor saved them, and gives text whose lines end in `\n`.
//!
//! It reads UTF-8, UTF-16 with its byte order mark, and Windows-1252, and never fails.
//! Control characters become their pictures.

use std::borrow::Cow;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The picture of the character U+0000; those of the other control characters follow it.
const ZERO_PICTURE: char = '␀';
const DELETE_PICTURE: char = '␡';

pub fn decode(bytes: &[u8]) -> String {
    let (text, _) = saved_text(bytes);
    text.replace("\r\n", "\n").chars().map(printable).collect()
}

/// Makes edits to the decoded text in the bytes themselves, so that all else stays as it was saved. The edits are in
/// order. `None` if the text does not encode to the same bytes again.
pub fn edit_saved<'a>(bytes: &[u8], edits: impl Iterator<Item = (Range<usize>, &'a str)>) -> Option<Vec<u8>> {
    let (text, encoding) = saved_text(bytes);
    let (mark, body) = bytes.split_at(Encoding::for_bom(bytes).map_or(0, |(_, length)| length));
    if encode(&text, encoding) != body {
        return None;
    }
    let mut rest = &*text;
    let mut decoded = 0;
    // Gives the saved text from the last offset into the decoded one up to this.
    let mut advance_to = |offset: usize| {
        let start = rest;
        while let Some(c) = rest.chars().next().filter(|_| decoded < offset) {
            decoded += printable(c).len_utf8();
            rest = rest.strip_prefix("\r\n").unwrap_or(&rest[c.len_utf8()..]);
        }
        &start[..start.len() - rest.len()]
    };
    let mut edited = String::new();
    for (range, replacement) in edits {
        edited += advance_to(range.start);
        edited += replacement;
        advance_to(range.end);
    }
    edited += advance_to(usize::MAX);
    Some([mark, &encode(&edited, encoding)].concat())
}

fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    // The library reads UTF-16, but does not write it.
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(text).0.into_owned(),
    }
}

/// The text with its own line ends and control characters, and without a byte order mark.
fn saved_text(bytes: &[u8]) -> (Cow<'_, str>, &'static Encoding) {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A model has too few accented letters to tell one code page from another, so the guess is kept to these two.
    let encoding = if detector.guess(None, Utf8Detection::Allow) == UTF_8 { UTF_8 } else { WINDOWS_1252 };
    // A byte order mark overrules the guess.
    let (text, encoding, _) = encoding.decode(bytes);
    (text, encoding)
}

/// Whether decoded text starts with so many control characters that it cannot have been text.
pub fn is_binary(text: &str) -> bool {
    const SAMPLE: usize = 500;
    text.chars().take(SAMPLE).filter(|&c| is_picture(c)).count() >= SAMPLE / 25
}

fn is_picture(c: char) -> bool {
    (ZERO_PICTURE..=DELETE_PICTURE).contains(&c)
}

/// The character or, if a terminal would obey it, a visible stand-in such as ␛.
fn printable(c: char) -> char {
    match c {
        '\r' => '\n',
        // The end-of-file mark of DOS is left for the lexer to skip.
        '\x1a' => c,
        _ if c.is_whitespace() || !c.is_control() => c,
        '\0'..='\x1f' => char::from_u32(ZERO_PICTURE as u32 + c as u32).unwrap_or(c),
        '\x7f' => DELETE_PICTURE,
        _ => char::REPLACEMENT_CHARACTER,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_of_windows_1252_is_kept_wherever_it_stands() {
        let bytes: Vec<u8> = (0x80..=0xFF).collect();
        let (characters, _) = WINDOWS_1252.decode_without_bom_handling(&bytes);
        for c in characters.chars().filter(|c| !c.is_control()) {
            for text in [format!("sig Cr{c}me {{}}"), format!("-- {c}"), format!("\"{c}{c}{c} {c}a\"")] {
                assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
                assert_eq!(decode(text.as_bytes()), text);
            }
        }
    }
}
