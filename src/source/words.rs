//! Helps to word diagnostics: short quotations, and the name that a misspelt one was meant to be.

/// Text on one line, cut to a length that fits in a sentence.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let words = text.split_whitespace().take(LONGEST).collect::<Vec<_>>().join(" ");
    match words.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &words[..cut]),
        None => words,
    }
}

/// The candidate that is nearest to `word`, if one is near enough to be what was meant.
/// Case matters only at the first letter, which tells a signature from a field.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 40;
    let allowed = (word.len() / 3).min(3);
    let lower = word.to_lowercase();
    let rank = |candidate: &'a str| {
        if candidate == word || word.len() > LONGEST || candidate.len().abs_diff(word.len()) > allowed {
            return None;
        }
        let distance = strsim::osa_distance(&lower, &candidate.to_lowercase());
        let other_kind = candidate.starts_with(char::is_uppercase) != word.starts_with(char::is_uppercase);
        let cost = if distance == 0 { 0 } else { distance + usize::from(other_kind) };
        (distance <= allowed).then_some((cost, other_kind, candidate))
    };
    candidates.into_iter().filter_map(rank).min().map(|(.., candidate)| candidate)
}
