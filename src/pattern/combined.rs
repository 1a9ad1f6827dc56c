//! Sums and maxima of tables.

use std::fmt;

use super::database::PatternDatabase;

/// A heuristic over states of type `S`, made of pattern databases that are added or maximised.
pub struct Combined<S>(Term<S>);

enum Term<S> {
    Lookup(PatternDatabase, Entry<S>),
    Sum(Vec<Combined<S>>),
    Max(Vec<Combined<S>>),
}

type Entry<S> = Box<dyn Fn(&S) -> u64 + Send + Sync>;

impl<S> fmt::Debug for Combined<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Term::Lookup(database, _) => database.fmt(f),
            Term::Sum(parts) => f.debug_tuple("Sum").field(parts).finish(),
            Term::Max(parts) => f.debug_tuple("Max").field(parts).finish(),
        }
    }
}

impl<S> Combined<S> {
    /// The distance in one table, where `entry` gives the place of a state's pattern.
    pub fn lookup(
        database: PatternDatabase,
        entry: impl Fn(&S) -> u64 + Send + Sync + 'static,
    ) -> Self {
        Self(Term::Lookup(database, Box::new(entry)))
    }

    /// The sum. It is admissible if what the parts charge for any one move adds up to no more than
    /// that move's cost: if each part counts the moves of its own pieces only, say.
    pub fn sum(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(Term::Sum(parts.into_iter().collect()))
    }

    /// The greatest of the parts, which is admissible if each is.
    pub fn max(parts: impl IntoIterator<Item = Self>) -> Self {
        Self(Term::Max(parts.into_iter().collect()))
    }

    /// The estimate for a state.
    pub fn estimate(&self, state: &S) -> u32 {
        let of = |part: &Self| part.estimate(state);
        match &self.0 {
            Term::Lookup(database, entry) => database.distance(entry(state)).into(),
            Term::Sum(parts) => parts.iter().map(of).sum(),
            Term::Max(parts) => parts.iter().map(of).fold(0, u32::max),
        }
    }
}
