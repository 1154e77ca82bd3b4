//! Characters outside ASCII: those that are harmless, and what to say of the others.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::source::{Code, Diagnostic};

/// Whether it takes up no room on the screen.
pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

pub fn is_prime(c: char) -> bool {
    matches!(c, '\'' | '‘' | '’')
}

pub fn is_dash(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '−')
}

pub fn starts_name(c: char) -> bool {
    c.is_alphabetic() || matches!(c, '_' | '$' | '¢'..='¥' | '₠'..='₿')
}

pub fn continues_name(c: char) -> bool {
    starts_name(c) || c.is_numeric() || matches!(c, '"' | '\u{300}'..='\u{36f}') || is_invisible(c)
}

/// A name as it would have been typed: without invisible characters, ligatures and curly primes, and with
/// each accent joined to its letter.
pub fn clean_name(written: &str) -> Arc<str> {
    if written.bytes().all(|byte| byte.is_ascii_graphic()) {
        return written.into();
    }
    let mut name = String::new();
    for c in written.chars().filter(|&c| !is_invisible(c)) {
        match c {
            'ﬀ'..='ﬄ' => name.push_str(["ff", "fi", "fl", "ffi", "ffl"][c as usize - 'ﬀ' as usize]),
            _ => name.push(if is_prime(c) { '\'' } else { c }),
        }
    }
    name.nfc().collect::<String>().into()
}

/// The character, what it is called, and what was probably meant.
const LOOKALIKES: &[(&str, &str, &str)] = &[
    ("–", "an en dash", "`-`, or `--` to start a comment"),
    ("—―", "an em dash", "`--` to start a comment, or `-`"),
    ("−", "a typeset minus sign", "`-`"),
    ("\u{2010}\u{2011}\u{2012}", "a typeset hyphen", "`-`"),
    ("“”„«»", "a curly quotation mark", "a straight `\"`"),
    ("′´`‚", "an accent or a typeset prime", "a straight `'`"),
    ("→⟶➔➝↦", "an arrow", "`->` for a product, or `=>` for an implication"),
    ("⇒⟹", "a double arrow", "`=>`"),
    ("⇔⟺↔", "a two-headed arrow", "`<=>`"),
    ("≠", "a not-equal sign", "`!=`"),
    ("≤⩽", "a less-or-equal sign", "`<=`"),
    ("≥⩾", "a greater-or-equal sign", "`>=`"),
    ("∧", "a logical and", "`and`"),
    ("∨", "a logical or", "`or`"),
    ("¬", "a negation sign", "`not`"),
    ("∀", "a universal quantifier", "`all`"),
    ("∃", "an existential quantifier", "`some`"),
    ("∈⊆⊂", "a membership or subset sign", "`in`"),
    ("∉⊈", "a negated membership or subset sign", "`not in`"),
    ("∪", "a union sign", "`+`"),
    ("∩", "an intersection sign", "`&`"),
    ("∅", "an empty-set sign", "`none`"),
    ("×", "a multiplication sign", "`->` for a product of sets, or `mul[a, b]` for numbers"),
    ("∗", "a typeset asterisk", "`*`"),
    ("∼˜", "a typeset tilde", "`~`"),
    ("ˆ", "a circumflex accent", "`^`"),
    ("∣│¦", "a typeset bar", "`|`"),
    ("·•∙", "a raised dot", "`.` for a join, or `|` after a quantifier's variables"),
    ("…", "an ellipsis", "`..` in a scope, or the text that was left out"),
    ("%", "a percent sign", "`rem[a, b]` for a remainder, or `--` to start a comment"),
    ("\\", "a backslash", "`-` for a difference, `and` and `or` for logic, or `//` to start a comment"),
    ("?", "a question mark", "`a implies b else c` for a conditional"),
];

/// What to write for a character that can stand for only one thing.
pub fn replacement(c: char) -> Option<&'static str> {
    let (_, _, meant) = LOOKALIKES.iter().find(|(characters, ..)| characters.contains(c))?;
    meant.strip_prefix('`')?.strip_suffix('`').filter(|only| !only.contains('`'))
}

/// The error for a character that starts no token.
pub fn unexpected(c: char) -> Diagnostic {
    // Decoding has put pictures in the place of control characters.
    let c = match c {
        '␀'..='␟' => char::from((c as u32 - '␀' as u32) as u8),
        '␡' => '\x7f',
        _ => c,
    };
    let code = format!("U+{:04X}", c as u32);
    let error = |what: String| Diagnostic::error(Code::BadCharacter, format!("{what} is not part of the language"));
    match LOOKALIKES.iter().find(|(characters, ..)| characters.contains(c)) {
        Some((_, name, meant)) => error(format!("`{c}`, {name} ({code}),")).hint(format!("write {meant}")),
        None if c.is_control() || c == char::REPLACEMENT_CHARACTER => {
            error(format!("the unprintable character {code}")).hint("save the model as plain text, in UTF-8")
        }
        None => error(format!("the character `{c}` ({code})")).hint("remove it, or move it into a comment"),
    }
}

/// Whether it is one of the characters that stand in for a symbol, though Unicode calls it a letter.
pub fn is_lookalike_letter(c: char) -> bool {
    c == 'ˆ'
}
