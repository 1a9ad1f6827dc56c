//! Lists of starts, of which a problem may have millions.

use crate::problem::implicit::ImplicitGraph;
use crate::run::{Halt, Lease, Run, footprint};

/// Starts are paid for in groups of this many, so that a search with fewer pays nothing.
const GROUP: usize = 1024;

/// Holds the memory of a list of starts against the limit.
#[derive(Default)]
pub(crate) struct StartsLease {
    count: usize,
    unpaid: usize,
    lease: Option<Box<Lease>>,
}

impl StartsLease {
    /// Counts a start that takes `bytes` in a list, and owns `heap_bytes`.
    #[inline]
    pub(crate) fn add(&mut self, run: &Run, bytes: usize, heap_bytes: usize) -> Result<(), Halt> {
        // A list has room for up to twice its items.
        (self.count, self.unpaid) =
            (self.count + 1, self.unpaid + 2 * bytes + footprint(heap_bytes));
        if self.count.is_multiple_of(GROUP) { self.pay(run) } else { Ok(()) }
    }

    #[cold]
    fn pay(&mut self, run: &Run) -> Result<(), Halt> {
        run.check()?;
        self.lease
            .get_or_insert_with(|| Box::new(run.lease()))
            .grow(std::mem::take(&mut self.unpaid))
    }

    /// Adds an entry to `list` for each root of the graph.
    #[inline]
    pub(crate) fn list_roots<G: ImplicitGraph, T>(
        &mut self,
        graph: &G,
        run: &Run,
        list: &mut Vec<T>,
        entry: impl Fn(G::State) -> T,
    ) -> Result<(), Halt> {
        let mut ending = Ok(());
        graph.roots(&mut |root| {
            ending = self.add(run, size_of::<T>(), graph.heap_bytes(&root));
            list.push(entry(root));
            ending.is_ok()
        });
        ending
    }
}
