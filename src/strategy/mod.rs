//! The engines. Each takes a problem, a [`Run`](crate::run::Run) and a
//! [`Record`](crate::run::Record), and writes what it finds and proves to the record.

pub(crate) mod backtrack;
pub(crate) mod beam;
pub(crate) mod best_first;
pub(crate) mod bfs;
pub(crate) mod bidirectional;
pub(crate) mod cheapest;
pub(crate) mod deepening;
pub(crate) mod dfs;
pub(crate) mod direct;
pub(crate) mod layers;
pub(crate) mod learning;
pub(crate) mod path;

use crate::run::Halt;

/// How an engine's turn ended.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    Ended,
    /// It can go on. By its own work it has ruled out the solutions that cost less than this.
    Paused(f64),
}

/// An engine that goes on for about so many expansions. It is not called after an end or a halt.
pub(crate) type Resume<'a> = Box<dyn FnMut(u64) -> Result<Turn, Halt> + 'a>;

/// An engine that is ready for its first turn, or `None` for one that cannot pause and has run.
pub(crate) type Begun<'a> = Result<Option<Resume<'a>>, Halt>;
