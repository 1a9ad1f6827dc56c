//! A petgraph graph as a problem, and a problem as a petgraph graph.
//!
//! [`GraphProblem`] adapts any petgraph graph, so that every strategy runs on it.
//! [`Search::state_graph`](crate::Search::state_graph) goes the other way, and gives the reachable
//! space of any problem as a [`StateGraph`].
//!
//! ```
//! use statewalk::graph::GraphProblem;
//! use statewalk::graph::petgraph::graphmap::UnGraphMap;
//! use statewalk::{Objective, Search};
//!
//! let roads = UnGraphMap::<char, u32>::from_edges([
//!     ('a', 'b', 4), ('a', 'c', 1), ('b', 'c', 2), ('b', 'd', 1), ('c', 'd', 7),
//! ]);
//! let trip = GraphProblem::weighted(&roads, |&km| km)?.starting_at(['a'])?.ending_at(['d'])?;
//!
//! assert_eq!(Search::new().solve(&trip)?.cost(), Some(4));
//! assert_eq!(Search::new().objective(Objective::Longest).solve(&trip)?.cost(), Some(13));
//! assert_eq!(Search::new().count(&trip)?.to_u128(), Some(4));
//! # Ok::<(), statewalk::Error>(())
//! ```

mod adaptor;
pub(crate) mod interner;
pub(crate) mod network;
pub(crate) mod space;
mod state_graph;

pub use adaptor::{GraphProblem, Step, reaches_cycle};
pub use petgraph;
pub use state_graph::StateGraph;

pub use crate::store::{advise_huge_pages, prefetch};
