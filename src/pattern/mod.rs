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
mod database;
pub(crate) mod folder;
mod frontier;
mod permutations;
mod stages;
mod sweep;
mod tables;

pub use abstraction::Pattern;
pub(crate) use builder::build;
pub use builder::{BuildError, Builder};
pub use database::{Combined, PatternDatabase};
pub use permutations::Permutations;
pub use stages::Stages;
pub(crate) use stages::{Schedule, SearchKind};
pub use tables::Tables;
