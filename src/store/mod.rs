//! Visited sets and queues. Each pays for its memory before it takes it.

pub(crate) mod dominance;
mod hardware;
mod marks;
mod queue;
mod segmented;
mod table;

pub(crate) use hardware::{Zeroed, advise_huge_pages, prefetch, push_if};
pub(crate) use marks::{Marks, out_of_range};
pub(crate) use queue::Queue;
pub(crate) use segmented::SegmentedVec;
pub(crate) use table::Table;

pub(crate) use crate::problem::erased::hash;

use crate::problem::{Ranking, SearchProblem};
use crate::run::{Run, Store};

/// The problem's ranking, if the search should use it with `bits` for each rank.
///
/// Left to choose, it takes one of at most `most` ranks that leaves half the memory for the rest.
pub(crate) fn chosen_ranking<'p, P: SearchProblem>(
    problem: &'p P,
    run: &Run,
    bits: u64,
    most: u64,
) -> Option<impl Ranking<P::State> + use<'p, P>> {
    problem.ranking().filter(|ranking| match run.settings().store {
        Store::Auto => {
            ranking.size() <= most && run.has_room(ranking.size().saturating_mul(bits) / 4)
        }
        Store::Hashed => false,
        Store::Ranked => true,
    })
}
