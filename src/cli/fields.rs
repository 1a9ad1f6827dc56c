//! The fields that a puzzle adds to a command's JSON.

use std::fmt;

use serde::Serialize;

/// The fields that a puzzle adds to a command's JSON. See [`Present::instance_fields`] and
/// [`Present::solution_fields`].
///
/// [`Present::instance_fields`]: super::Present::instance_fields
/// [`Present::solution_fields`]: super::Present::solution_fields
#[derive(Debug)]
pub struct Fields {
    /// Each name, and its value as JSON, or `None` if it has no such form.
    entries: Vec<(String, Option<String>)>,
}

impl Fields {
    /// Adds a field: text, a number, a list, a map, or anything else that `serde` can write as JSON.
    /// The name must not be one that the command uses itself.
    pub fn add(&mut self, name: &str, value: &(impl Serialize + ?Sized)) {
        self.entries.push((name.to_owned(), serde_json::to_string(value).ok()));
    }

    /// The fields that `add` adds.
    pub(super) fn collect(add: impl FnOnce(&mut Self)) -> Self {
        let mut fields = Self { entries: Vec::new() };
        add(&mut fields);
        fields
    }

    /// Each name, and its value as JSON.
    pub(super) fn iter(&self) -> impl Iterator<Item = Result<(&str, &str), fmt::Error>> {
        self.entries.iter().map(|(name, json)| Ok((&**name, json.as_deref().ok_or(fmt::Error)?)))
    }
}
