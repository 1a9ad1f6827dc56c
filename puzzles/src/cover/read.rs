//! Knuth's format for exact cover.

use std::fmt;
use std::ops::RangeInclusive;

use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

/// An exact-cover problem, as a file states it. It prints as such a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CoverFile {
    /// How often each item is covered; `None` for a secondary one.
    pub(super) items: IndexMap<String, Option<RangeInclusive<u32>>, RandomState>,
    pub(super) colours: IndexSet<String, RandomState>,
    pub(super) options: Vec<CoverOption>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct CoverOption {
    pub(super) text: String,
    /// The index of each item, and of its colour if it has one.
    pub(super) entries: Vec<(usize, Option<usize>)>,
}

impl CoverFile {
    /// Reads a line that names the items, and then an option on each line.
    ///
    /// # Errors
    ///
    /// With the place of the first name that is malformed, unknown or repeated.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let mut file =
            Self { items: IndexMap::default(), colours: IndexSet::default(), options: Vec::new() };
        // The option that last used each item.
        let mut users = Vec::new();
        for line in source.text().lines().map(str::trim) {
            // A name may begin with `#`, so only a lone one opens a comment.
            let is_remark =
                line.split_whitespace().next() == Some("#") && !file.items.contains_key("#");
            if line.is_empty() || line.starts_with('|') || is_remark {
                continue;
            }
            if let Some(at) = line.matches(|c: char| c.is_control() && c != '\t').next() {
                return Err(source.error(at, "a name cannot hold a control character"));
            }
            if file.items.is_empty() {
                file.read_items(source, line)?;
                users.resize(file.items.len(), usize::MAX);
            } else {
                file.read_option(source, line, &mut users)?;
            }
        }
        if file.items.is_empty() {
            return Err(source.error("", "it has no line that names the items"));
        }
        Ok(file)
    }

    fn read_items(&mut self, source: &Source, line: &str) -> Result<(), InputError> {
        let mut are_primary = true;
        for word in line.split_whitespace() {
            let refuse = |message: &str| Err(source.error(word, message));
            let (name, times) = match (word.split_once('|'), are_primary) {
                (Some(("", "")), true) => {
                    are_primary = false;
                    continue;
                }
                (Some(("", "")), false) => {
                    return refuse("only one `|` parts primary items from secondary");
                }
                (Some(_), false) => return refuse("a secondary item takes no bounds"),
                (Some((bounds, name)), true) => match read_bounds(bounds) {
                    Ok(times) => (name, Some(times)),
                    Err(cause) => return refuse(cause),
                },
                (None, _) => (word, are_primary.then_some(1..=1)),
            };
            if name.is_empty() || name.contains([':', '|']) {
                return refuse("an item needs a name, with no `:` or `|` in it");
            }
            if self.items.insert(name.to_owned(), times).is_some() {
                return refuse(&format!("the item `{name}` is named twice"));
            }
        }
        Ok(())
    }

    fn read_option(
        &mut self,
        source: &Source,
        line: &str,
        users: &mut [usize],
    ) -> Result<(), InputError> {
        let (mut entries, mut has_primary) = (Vec::new(), false);
        for word in line.split_whitespace() {
            let refuse = |message: &str| Err(source.error(word, message));
            let (name, colour) = word.split_once(':').map_or((word, None), |(n, c)| (n, Some(c)));
            let Some((item, _, times)) = self.items.get_full(name) else {
                let hint = if name.contains([',', ';']) { ", which spaces must part" } else { "" };
                let message = format!("`{name}` is not among the items of the first line{hint}");
                return Err(source.error(word, message).suggest(name, self.items.keys()));
            };
            if std::mem::replace(&mut users[item], self.options.len()) == self.options.len() {
                return refuse(&format!("this option has `{name}` twice"));
            }
            has_primary |= times.is_some();
            let colour = match colour {
                Some(_) if times.is_some() => {
                    return refuse("only a secondary item takes a colour");
                }
                Some("") => return refuse("the colour is missing after `:`"),
                colour => colour.map(|colour| self.colours.insert_full(colour.to_owned()).0),
            };
            entries.push((item, colour));
        }
        if !has_primary {
            return Err(source.error(line, "an option needs a primary item"));
        }
        self.options.push(CoverOption { text: line.to_owned(), entries });
        Ok(())
    }
}

/// `2:3` or `2`.
fn read_bounds(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let (least, most) = text.split_once(':').unwrap_or((text, text));
    match (least.parse(), most.parse()) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        (Ok(_), Ok(_)) => Err("the lower bound is above the upper one"),
        _ => Err(
            "write bounds as in `2|C` or `2:3|C`, and spaces round the `|` before secondary items",
        ),
    }
}

impl fmt::Display for CoverFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let primary = self.items.iter().filter_map(|(name, times)| {
            times.as_ref().map(|times| format!("{}:{}|{name}", times.start(), times.end()))
        });
        let secondary = self.items.iter().filter(|item| item.1.is_none()).map(|item| item.0);
        writeln!(f, "{} | {}", primary.format(" "), secondary.format(" "))?;
        self.options.iter().try_for_each(|option| writeln!(f, "{}", option.text))
    }
}
