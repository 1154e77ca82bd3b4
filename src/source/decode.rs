//! Takes the bytes of a file as an editor saved them, and gives text whose lines end in `\n`.
//!
//! It never fails: what is not UTF-8 or UTF-16 is read as Windows-1252, a superset of Latin-1.
//! Control characters become their pictures.

/// The characters of Windows-1252 from 0x80 to 0x9F; the others equal their Unicode code points.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

pub fn decode(bytes: &[u8]) -> String {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, rest @ ..] => utf32(rest, u32::from_le_bytes),
        [0, 0, 0xFE, 0xFF, rest @ ..] => utf32(rest, u32::from_be_bytes),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [1..=0xFF, 0, 1..=0xFF, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=0xFF, 0, 1..=0xFF, ..] => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes),
    };
    let text = if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    if text.contains(is_command) {
        text.chars().map(|c| if is_command(c) { picture(c) } else { c }).collect()
    } else {
        text
    }
}

/// Whether decoded text starts with so many control characters that it cannot have been text.
pub fn is_binary(text: &str) -> bool {
    const SAMPLE: usize = 500;
    text.chars().take(SAMPLE).filter(|c| ('␀'..='␡').contains(c)).count() >= SAMPLE / 25
}

/// Whether a terminal would obey it. The end-of-file mark of DOS is left for the lexer to skip.
fn is_command(c: char) -> bool {
    c.is_control() && !c.is_whitespace() && c != '\x1a'
}

/// A visible stand-in, such as ␛, so that source lines are safe to print.
fn picture(c: char) -> char {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(c),
        '\x7f' => '␡',
        _ => char::REPLACEMENT_CHARACTER,
    }
}

fn utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| windows_1252(byte)));
    }
    text
}

fn windows_1252(byte: u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index.into()));
    special.unwrap_or(byte.into())
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    units.map(|unit| char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}
