//! Takes the bytes of a file as an editor saved them, and gives text whose lines end in `\n`.
//!
//! It reads UTF-8, UTF-16 with its byte order mark, and Windows-1252, and never fails.
//! Control characters become their pictures.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, WINDOWS_1252};

/// The picture of the character U+0000; those of the other control characters follow it.
const ZERO_PICTURE: char = '␀';
const DELETE_PICTURE: char = '␡';

pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A model has too few accented letters to tell one code page from another, so the guess is kept to these two.
    let encoding = if detector.guess(None, Utf8Detection::Allow) == UTF_8 { UTF_8 } else { WINDOWS_1252 };
    // A byte order mark overrules the guess.
    let (text, _, _) = encoding.decode(bytes);
    text.replace("\r\n", "\n").chars().map(printable).collect()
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
