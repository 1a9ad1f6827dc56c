//! Sums paths across strongly connected components in topological order.
//!
//! A path that leaves a component never returns, so all that matters afterwards is the node where
//! it enters the next. On an acyclic network every component is one node, and this is linear.

use super::{ArcValues, PathSum, Refusal, Semiring, SumMethod, Summed, TINY};
use crate::graph::network::{NONE, Network, SINK, SOURCE, id};
use crate::run::HeapLease;

impl<R: Semiring> PathSum<'_, R> {
    pub(super) fn sweep(
        &mut self,
        network: &Network,
        values: ArcValues<'_, R>,
        components: &mut dyn Iterator<Item = &[u32]>,
        method: SumMethod,
    ) -> Summed<R> {
        let (mut lease, mut heap) = (self.run.lease(), HeapLease::new(self.run));
        lease.grow(network.node_count() * (size_of::<Option<R::Value>>() + size_of::<u32>()))?;
        let mut sums = vec![None; network.node_count()];
        sums[SOURCE as usize] = Some(self.semiring.one());
        // Each node's place in the component under way.
        let mut places = vec![NONE; network.node_count()];
        let bytes = |sum: &Option<R::Value>| sum.as_ref().map_or(0, R::heap_bytes);
        for nodes in components {
            if nodes == [SINK] {
                continue;
            }
            for (&node, place) in nodes.iter().zip(0..) {
                places[node as usize] = place;
                heap.remove(bytes(&sums[node as usize]));
            }
            if nodes.len() > 1 {
                self.cross(network, values, nodes, &places, &mut sums, method)?;
            }
            for &node in nodes {
                let Some(mut sum) = sums[node as usize].take() else { continue };
                self.semiring.intern(&mut sum)?;
                for arc in network.arcs_from(node) {
                    self.meter.tick()?;
                    let next = network.head(arc);
                    if next != node && (nodes.len() == 1 || places[next as usize] == NONE) {
                        let onward = &mut sums[next as usize];
                        heap.remove(bytes(onward));
                        self.semiring.include(onward, self.semiring.times(&sum, &values(arc)));
                        heap.add(bytes(onward));
                    }
                }
            }
            heap.commit()?;
            for &node in nodes {
                places[node as usize] = NONE;
            }
        }
        Ok(sums[SINK as usize].take())
    }

    /// Turns the sums of the paths that enter a component into those of the paths that may leave.
    fn cross(
        &mut self,
        network: &Network,
        values: ArcValues<'_, R>,
        nodes: &[u32],
        places: &[u32],
        sums: &mut [Option<R::Value>],
        method: SumMethod,
    ) -> Result<(), Refusal> {
        let (mut inside, mut exits) =
            (Inside { arcs: Vec::new(), entries: Vec::new() }, Vec::new());
        let mut lease = self.run.lease();
        for (&node, place) in nodes.iter().zip(0..) {
            let mut entry = sums[node as usize].take();
            entry.as_mut().map(|entry| self.semiring.intern(entry)).transpose()?;
            inside.entries.push(entry);
            lease.reserve(&mut inside.arcs, network.arcs_from(node).len())?;
            for arc in network.arcs_from(node) {
                match places[network.head(arc) as usize] {
                    NONE if exits.last() == Some(&place) => {}
                    NONE => exits.push(place),
                    head => inside.arcs.push((place, head, values(arc))),
                }
            }
        }
        if method == SumMethod::Subsets || nodes.len() <= TINY {
            for (&node, sum) in nodes.iter().zip(self.subsets(&inside)?) {
                sums[node as usize] = sum;
            }
            return Ok(());
        }
        let effort = self.effort / exits.len() as f64;
        let mut path_sum =
            PathSum { semiring: self.semiring, run: self.run, meter: self.meter, effort };
        for exit in exits {
            sums[nodes[exit as usize] as usize] = path_sum.leave_by(&inside, exit)?;
        }
        Ok(())
    }

    /// Poses the paths that end at one node of a component as a network of their own, in which the
    /// arc from the source to an entry is worth all the paths that lead there.
    fn leave_by(&mut self, inside: &Inside<R::Value>, exit: u32) -> Summed<R> {
        let Inside { arcs, entries } = inside;
        let name = |place: u32| if place == exit { SINK } else { place + 2 };
        let inner = (arcs.iter().zip(0..))
            .filter(|((tail, ..), _)| *tail != exit)
            .map(|(&(tail, head, _), label)| (name(tail), name(head), label));
        let entering = (0..id(entries.len()))
            .filter(|&place| entries[place as usize].is_some())
            .map(|place| (SOURCE, name(place), id(arcs.len()) + place));
        let (network, labels) =
            Network::from_arcs(entries.len() + 2, inner.chain(entering), self.meter)?;
        let values = |arc: u32| {
            let label = labels[arc as usize] as usize;
            match arcs.get(label) {
                Some((.., value)) => value.clone(),
                None => entries[label - arcs.len()].clone().expect("only entries have arcs"),
            }
        };
        self.by_stages(&network, &values, false)
    }
}

/// The sets of one size are all that is held at once, and past this they outgrow memory.
const MOST_NODES: usize = 24;

/// The arcs inside one component, between its nodes numbered from zero.
struct Inside<V> {
    arcs: Vec<(u32, u32, V)>,
    /// The paths that enter at each node.
    entries: Vec<Option<V>>,
}

/// An estimate of the work for one component: an arc applies to a quarter of the sets.
pub(super) fn work_by_subsets(network: &Network, nodes: &[u32]) -> f64 {
    if nodes.len() > MOST_NODES {
        return f64::INFINITY;
    }
    let arcs: usize = nodes.iter().map(|&node| network.arcs_from(node).len()).sum();
    (arcs << nodes.len()) as f64 / 4.0
}

impl<R: Semiring> PathSum<'_, R> {
    /// For each node, the paths that enter a small component anywhere and end at that node (Held and
    /// Karp). Two that use the same nodes and end at the same one can go on in the same ways, so they
    /// need only one entry: 2ⁿ entries for each node, where there may be n! paths.
    fn subsets(&mut self, inside: &Inside<R::Value>) -> Result<Vec<Option<R::Value>>, Refusal> {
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
