//! A fast state-space and constraint search engine: shortest paths, longest paths and exact counts,
//! with a result that always says what has been proved.
//!
//! Describe a problem with three methods of [`SearchProblem`], and hand it to a [`Search`]. Here a
//! knight crosses a chessboard:
//!
//! ```
//! use statewalk::{Objective, Search, SearchProblem, Status};
//!
//! struct Knight {
//!     side: i8,
//! }
//!
//! impl SearchProblem for Knight {
//!     type State = (i8, i8);
//!     type Action = (i8, i8);
//!     type Cost = u32;
//!
//!     fn starts(&self) -> impl IntoIterator<Item = (i8, i8)> {
//!         [(1, 1)]
//!     }
//!     fn successors(&self, &(x, y): &(i8, i8), mut emit: impl FnMut((i8, i8), (i8, i8))) {
//!         for (dx, dy) in [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)] {
//!             if [x + dx, y + dy].iter().all(|line| (1..=self.side).contains(line)) {
//!                 emit((dx, dy), (x + dx, y + dy));
//!             }
//!         }
//!     }
//!     fn is_goal(&self, &square: &(i8, i8)) -> bool {
//!         square == (self.side, self.side)
//!     }
//! }
//!
//! let shortest = Search::new().solve(&Knight { side: 8 })?;
//! assert_eq!((shortest.status(), shortest.cost()), (Status::Optimal, Some(6)));
//!
//! // The longest way across a 5 by 5 board lands on every square.
//! let longest = Search::new().objective(Objective::Longest).solve(&Knight { side: 5 })?;
//! assert_eq!((longest.status(), longest.cost()), (Status::Optimal, Some(24)));
//! # Ok::<(), statewalk::Error>(())
//! ```
//!
//! # Where to go next
//!
//! | To | See |
//! |---|---|
//! | make a problem from closures | [`from_fn`], [`from_costs`] |
//! | replace a call to `pathfinding` | [`Search::bfs`], [`Search::dijkstra`], [`Search::astar`] |
//! | change a problem's start or goal, or erase its type | [`Adapted`], [`DynProblem`] |
//! | add costs, a heuristic or another ability | [`SearchProblem`] |
//! | search a petgraph graph, or turn a problem into one | [`graph`] |
//! | state an exact cover or other constraints | [`constraint`] |
//! | build a stronger heuristic from tables | [`pattern`] |
//! | skip states that are alike, or worse | [`Symmetry`], [`Dominance`] |
//! | choose a strategy, or compare them all | [`Strategy`], [`Search::compare`] |
//! | set limits, cancel, or watch progress | [`Search`] |
//! | read what was found and proved | [`Outcome`] |
//! | get the cheapest few, or the cost to every state | [`Search::cheapest_solutions`], [`Search::distances`] |
//! | search a little at a time, or very often | [`Search::stepper`], [`Workspace`] |
//! | count or list solutions | [`Search::count`], [`Search::solutions`] |
//! | improve a built solution by random moves | [`local_search`] |
//! | measure a space | [`Search::explore`] |
//! | outgrow memory, or one machine | [`Search::work_dir`], [`Search::hosts`] |
//! | test that a problem keeps the laws that proofs rest on | [`check`] |
//!
//! The manual is in the crate's folder `docs`, and begins at `choosing.md`.
//!
//! # Features
//!
//! - `threads`, on by default: searches use every core, through `rayon`. Without it they use one.
//! - `files`, on by default: work folders and saved pattern databases.
//! - `serde`: results implement `Serialize`, and outcomes, counts and explorations `Deserialize`.
//! - `cluster`: [`Search::hosts`] shares a search among processes, through the crate `timely`.
//! - `cli`: the module `cli`, which gives any puzzle a command line and HTML pages.
//!
//! # Platforms
//!
//! It is tested on Linux, and as `wasm32-unknown-unknown` under `wasm-bindgen`. There it has one
//! thread and no files, whatever the features, so use [`Search::on_progress`] and not
//! [`Search::solve_observed`]. The folder `docs/web` has a search that a web page steps.

pub mod check;
#[cfg(feature = "cli")]
pub mod cli;
mod cluster;
pub mod compare;
pub mod constraint;
mod count;
mod disk;
pub mod graph;
pub mod local_search;
mod longest;
pub mod pattern;
mod plan;
mod problem;
mod run;
mod search;
mod store;
mod strategy;
mod system;

/// The type of [`Count::to_biguint`], from the crate `num-bigint`.
pub use num_bigint::BigUint;
pub use problem::{
    Adapted, Cost, Direct, Dominance, DynAction, DynProblem, DynState, Encoding, Engines,
    FnProblem, Formulation, InPlace, Keep, MergeKey, Objective, Plan, Predecessors, Ranking,
    Request, SearchProblem, Solution, SolutionSymmetry, StrongerHeuristic, Symmetry, from_costs,
    from_fn,
};
pub use run::{
    CancelToken, Error, Explanation, Outcome, PlanStep, Progress, Stats, Status, StopReason, Store,
    Strategy, UnusedAbility,
};
pub use search::{
    Count, Distances, Exploration, NearestFirst, Search, Solutions, Stepper, Workspace,
};
pub use system::RulesId;

#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/choosing.md")]
    struct Choosing;

    #[doc = include_str!("../docs/fewer-states.md")]
    struct FewerStates;

    #[doc = include_str!("../docs/constraints.md")]
    struct Constraints;

    #[doc = include_str!("../docs/large-searches.md")]
    struct LargeSearches;

    #[doc = include_str!("../docs/pathfinding.md")]
    struct Pathfinding;
}

// The learning engine's tests share the integration tests' random models.
#[cfg(test)]
extern crate self as statewalk;
