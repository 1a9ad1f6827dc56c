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

mod database;
pub(crate) mod folder;
mod permutations;
mod stages;
mod sweep;
mod tables;

pub use database::{BuildError, Combined, Pattern, PatternDatabase};
pub use permutations::Permutations;
pub use stages::Stages;
pub(crate) use stages::{Schedule, SearchKind};
pub(crate) use tables::build;
pub use tables::{Builder, Tables};
