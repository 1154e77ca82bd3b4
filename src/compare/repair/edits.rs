//! Turns a new list of words into edits of the student's text, which keep its comments and its layout.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::term::{Text, Word};
use crate::source::{Edit, Span};

/// In the order of the text.
pub fn between(text: &Text, new: &[Word]) -> Vec<Edit> {
    let changes = capture_diff_slices(Algorithm::Myers, &text.words, new);
    let mut edits = Vec::new();
    for (tag, old_words, new_words) in changes.iter().map(|change| change.as_tag_tuple()) {
        if tag == DiffTag::Equal {
            continue;
        }
        let before = old_words.start.checked_sub(1).map(|word| text.places[word]);
        let after = text.places.get(old_words.end);
        let span = match (&text.places[old_words], before) {
            ([first, .., last], _) => first.to(*last),
            ([only], _) => *only,
            ([], Some(before)) => Span { start: before.end, ..before },
            ([], None) => Span { end: text.span.start, ..text.span },
        };
        // The words on either side count too, where nothing stands between them and the edit.
        let touches_before = before.is_some_and(|before| before.end == span.start);
        let touches_after = after.is_some_and(|after| after.start == span.end);
        let mut replacement = String::new();
        for word in new_words.start..=new_words.end {
            let is_adjacent = (word > new_words.start || touches_before) && (word < new_words.end || touches_after);
            if is_adjacent && word > 0 && new.get(word).is_some_and(|next| are_spaced(&new[word - 1], next)) {
                replacement.push(' ');
            }
            if word < new_words.end {
                replacement.push_str(&new[word]);
            }
        }
        edits.push(Edit { span, text: replacement });
    }
    edits
}

fn are_spaced(left: &str, right: &str) -> bool {
    !(["(", "[", ".", "~", "^", "*", "#"].contains(&left) || [")", "[", "]", ".", ",", ":", "'"].contains(&right))
}
