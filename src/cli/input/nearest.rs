//! Suggestions for a misspelt name.

/// The candidate that `name` is most likely a misspelling of, if any is close. Letter case and
/// punctuation count for nothing.
pub fn nearest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // Distance takes quadratic time, and nobody misspells a name of this many bytes.
    const LONGEST: usize = 256;
    let fold = |text: &str| -> String {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    let name = Some(fold(name)).filter(|name| (1..=LONGEST).contains(&name.len()))?;
    let length = name.chars().count();
    let allowed = (length + 1) / 3;
    let scored = candidates.into_iter().filter_map(|candidate| {
        let other = fold(candidate.as_ref());
        let is_near = other.chars().count().abs_diff(length) <= allowed;
        let edits = is_near.then(|| strsim::osa_distance(&name, &other));
        let is_cut_short = length >= 3 && other.starts_with(&name);
        let score = edits.filter(|&edits| edits <= allowed).or(is_cut_short.then_some(allowed + 1));
        score.map(|score| (score, candidate))
    });
    scored.min_by_key(|&(score, _)| score).map(|(_, candidate)| candidate)
}
