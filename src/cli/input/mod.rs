//! What every puzzle's reader needs: text as people save it, and errors that point into it.
//!
//! ```
//! use statewalk::cli::input::Source;
//!
//! let saved = b"\xEF\xBB\xBFred # warm\r\n\r\n  gren\r\n";
//! let source = Source::from_bytes("bag.txt", saved.to_vec())?;
//! let names: Vec<&str> = source.lines().collect();
//! assert_eq!(names, ["red", "gren"]);
//!
//! let error = source.error(names[1], "no such colour").suggest(names[1], ["red", "green"]);
//! assert_eq!(
//!     error.to_string(),
//!     "bag.txt, line 3, column 3: no such colour; did you mean `green`?\n    gren\n    ^^^^"
//! );
//! # Ok::<(), statewalk::cli::input::InputError>(())
//! ```

mod decode;
mod error;
mod size;
mod source;

pub use error::InputError;
pub use size::Size;
pub use source::Source;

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
