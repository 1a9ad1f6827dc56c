//! The engines. Each takes a problem, a [`Run`](crate::run::Run) and a
//! [`Record`](crate::run::Record), and writes what it finds and proves to the record.

pub(crate) mod backtrack;
pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod bfs;
pub(crate) mod bidirectional;
pub(crate) mod boxed;
pub(crate) mod cheapest;
pub(crate) mod deepening;
pub(crate) mod dfs;
pub(crate) mod direct;
pub(crate) mod layers;
pub(crate) mod path;
pub(crate) mod starts;
