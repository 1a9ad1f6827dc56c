//! Pattern databases: where they are kept, and building one on request.

use super::Search;
use crate::pattern::{self, BuildError, Pattern, PatternDatabase, Tables};

impl Search {
    /// Where the tables of a [stronger heuristic](crate::SearchProblem::stronger_heuristic) are
    /// kept. By default they stay in memory with the problem that they were built for.
    pub fn tables(mut self, tables: Tables) -> Self {
        self.tables = Some(tables);
        self
    }

    /// The table of a pattern, from this search's [`tables`](Self::tables) or else built now, on
    /// its threads and within its limits.
    ///
    /// Time O(moves of the pattern's problem), and a byte for each rank and each merged entry.
    ///
    /// # Errors
    ///
    /// If a limit is reached, an option does not apply, or the pattern's problem lacks an ability.
    pub fn pattern_database(&self, pattern: &Pattern<'_>) -> Result<PatternDatabase, BuildError> {
        let run = self.begin_for(&super::options::TABULATING)?;
        pattern::build(pattern, &self.tables.clone().unwrap_or_else(Tables::in_memory), &run)
    }
}
