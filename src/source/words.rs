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
/// Case counts for least, and ties go to the first in the alphabet.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 64;
    let allowed = (word.len() / 3).min(3);
    let lower = word.to_lowercase();
    let near = |candidate: &&str| {
        *candidate != word && word.len() <= LONGEST && candidate.len().abs_diff(word.len()) <= allowed
    };
    let distances = candidates.into_iter().filter(near).map(|candidate| {
        (strsim::osa_distance(&lower, &candidate.to_lowercase()), strsim::osa_distance(word, candidate), candidate)
    });
    distances.filter(|(distance, ..)| *distance <= allowed).min().map(|(.., candidate)| candidate)
}
