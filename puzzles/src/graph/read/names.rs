//! When two spellings are one node's name, and when they only look it.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub(in crate::graph) type NameSet = indexmap::IndexSet<Box<str>, foldhash::fast::RandomState>;

/// Only this many names are compared for a slip. A larger file was not typed.
const MOST_COMPARED: usize = 10_000;

/// Shorter names, such as `a` and `A`, differ on purpose.
const SHORTEST_SLIP: usize = 3;

/// The name with each accent joined to its letter. Systems differ in that, and no reader can see it.
pub(in crate::graph) fn composed(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(&name) { name } else { name.nfc().collect::<String>().into() }
}

/// The first two names that differ only in letter case, width or a final full stop, or that spell
/// one number.
pub(in crate::graph) fn lookalikes(names: &NameSet) -> Option<[&str; 2]> {
    let mut seen = HashMap::default();
    (names.iter().take(MOST_COMPARED))
        .find_map(|name| seen.insert(plainest(name)?, &**name).map(|earlier| [earlier, name]))
}

/// What is left of a name without those differences, unless it is too short to hold a slip.
fn plainest(name: &str) -> Option<String> {
    let plain: String = name.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
    match plain.parse::<f64>() {
        Ok(number) if plain.len() <= f64::DIGITS as usize => Some(number.to_string()),
        _ => (plain.chars().count() >= SHORTEST_SLIP).then_some(plain),
    }
}
