//! Pattern databases: strong heuristics made from the exact distances of smaller problems.
//!
//! | To | See |
//! |---|---|
//! | describe a smaller problem | [`Pattern`], and [`Permutations`] for its ranking |
//! | build its table now | [`Search::pattern_database`](crate::Search::pattern_database) |
//! | build it only if a search needs it | [`Stages`] |
//! | add or maximise several | [`Combined`] |
//! | keep them between searches or runs | [`Tables`] and [`RulesId`](crate::RulesId), [`PatternDatabase::save`] |
//!
//! The manual's page `docs/fewer-states.md` works through an example.

mod abstraction;
mod builder;
mod combined;
mod database;
pub(crate) mod folder;
mod frontier;
mod permutations;
mod schedule;
mod stages;
mod sweep;
mod tables;

pub use abstraction::Pattern;
pub(crate) use builder::build;
pub use builder::{BuildError, Builder};
pub use combined::Combined;
pub use database::PatternDatabase;
pub use permutations::Permutations;
pub(crate) use schedule::{Schedule, SearchKind};
pub use stages::Stages;
pub use tables::Tables;
