//! Sums the paths through a small component by the set of nodes that they use (Held and Karp).
//!
//! Two paths that use the same nodes and end at the same one can go on in the same ways, so they need
//! only one entry: 2ⁿ entries for each node, where there may be n! paths.

use super::{PathSum, Refusal, Semiring};
use crate::graph::network::Network;
use crate::run::HeapLease;

/// The sets of one size are all that is held at once, and past this they outgrow memory.
const MOST_NODES: usize = 24;

/// The arcs inside one component, between its nodes numbered from zero.
pub(super) struct Inside<V> {
    pub(super) arcs: Vec<(u32, u32, V)>,
    /// The paths that enter at each node.
    pub(super) entries: Vec<Option<V>>,
}

/// An estimate of the work for one component: an arc applies to a quarter of the sets.
pub(super) fn work(network: &Network, nodes: &[u32]) -> f64 {
    if nodes.len() > MOST_NODES {
        return f64::INFINITY;
    }
    let arcs: usize = nodes.iter().map(|&node| network.arcs_from(node).len()).sum();
    (arcs << nodes.len()) as f64 / 4.0
}

impl<R: Semiring> PathSum<'_, R> {
    /// For each node, the paths that enter the component anywhere and end at that node.
    pub(super) fn subsets(
        &mut self,
        inside: &Inside<R::Value>,
    ) -> Result<Vec<Option<R::Value>>, Refusal> {
        let nodes = inside.entries.len();
        let mut totals = vec![None; nodes];
        // A layer holds the sets of one size that some path uses, each with a sum for each end.
        let mut sets: Vec<u32> = Vec::new();
        let mut sums: Vec<Option<R::Value>> = Vec::new();
        for (node, entry) in inside.entries.iter().enumerate().filter(|(_, entry)| entry.is_some())
        {
            sets.push(1 << node);
            sums.extend((0..nodes).map(|end| entry.clone().filter(|_| end == node)));
        }
        let mut fixed = self.run.lease();
        fixed.grow(size_of::<u32>() << nodes)?;
        // One more than each set's place in its layer.
        let mut places = vec![0_u32; 1 << nodes];
        let mut _paid = (self.run.lease(), HeapLease::new(self.run));
        while !sets.is_empty() {
            let (mut lease, mut heap) = (self.run.lease(), HeapLease::new(self.run));
            let (mut next_sets, mut next_sums) = (Vec::new(), Vec::new());
            for (&set, ends) in sets.iter().zip(sums.chunks_mut(nodes)) {
                for (total, end) in totals.iter_mut().zip(&mut *ends) {
                    if let Some(sum) = end {
                        self.semiring.intern(sum)?;
                        self.semiring.include(total, sum.clone());
                    }
                }
                for (tail, head, value) in &inside.arcs {
                    self.meter.tick()?;
                    let Some(sum) = ends[*tail as usize].as_ref().filter(|_| set >> head & 1 == 0)
                    else {
                        continue;
                    };
                    let place = &mut places[(set | 1 << head) as usize];
                    if *place == 0 {
                        lease.reserve(&mut next_sets, 1)?;
                        lease.reserve(&mut next_sums, nodes)?;
                        next_sets.push(set | 1 << head);
                        next_sums.resize(next_sums.len() + nodes, None);
                        *place = next_sets.len() as u32;
                    }
                    let longer = self.semiring.times(sum, value);
                    let slot = &mut next_sums[(*place as usize - 1) * nodes + *head as usize];
                    heap.add(if slot.is_none() { R::heap_bytes(&longer) } else { 0 });
                    self.semiring.include(slot, longer);
                }
                heap.commit()?;
            }
            (sets, sums, _paid) = (next_sets, next_sums, (lease, heap));
        }
        Ok(totals)
    }
}
