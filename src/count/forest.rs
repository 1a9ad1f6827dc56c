//! The semiring that keeps every longest path, in a shared forest from which they can be listed.
//!
//! A node of the forest is an arc, or a choice among pairs of earlier nodes. The forest takes no
//! more room than the tables that made it, however many paths it holds.

use crate::graph::network::{NONE, Network, Weighted};
use crate::longest::exact::{Semiring, next_path_id};
use crate::run::{Halt, Lease, Run};

/// The nodes are numbered on from the network's arcs.
pub(super) struct Forest {
    arcs: usize,
    /// The choices of node `i` are `pairs[ends[i - 1]..ends[i]]`.
    ends: Vec<usize>,
    pairs: Vec<[u32; 2]>,
    lease: Lease,
}

pub(super) struct AllLongest<'a> {
    pub(super) graph: &'a Weighted,
    pub(super) forest: Forest,
}

/// The choices of a node that is not yet in the forest. Once interned it is one choice, of one node and `NONE`.
#[derive(Clone)]
pub(super) struct Alternatives {
    pub(super) cost: u64,
    first: [u32; 2],
    others: Vec<[u32; 2]>,
}

impl Alternatives {
    pub(super) fn arc(cost: u64, arc: u32) -> Self {
        Self { cost, first: [arc, NONE], others: Vec::new() }
    }

    fn choices(&self) -> impl Iterator<Item = [u32; 2]> {
        [self.first].into_iter().chain(self.others.iter().copied())
    }
}

impl Semiring for AllLongest<'_> {
    type Value = Alternatives;

    fn one(&self) -> Alternatives {
        Alternatives::arc(0, NONE)
    }

    fn times(&self, a: &Alternatives, b: &Alternatives) -> Alternatives {
        Alternatives {
            cost: self.graph.arithmetic.add(a.cost, b.cost),
            first: [a.first[0], b.first[0]],
            others: Vec::new(),
        }
    }

    fn add(&self, sum: &mut Alternatives, other: Alternatives) {
        if self.graph.arithmetic.ties(sum.cost, other.cost) {
            sum.others.extend(other.choices());
        } else if other.cost > sum.cost {
            *sum = other;
        }
    }

    fn are_alike(&self, a: &Alternatives, b: &Alternatives) -> bool {
        let cost =
            |[arc, _]: [u32; 2]| ((arc as usize) < self.forest.arcs).then(|| self.graph.cost(arc));
        a.choices().map(cost).eq(b.choices().map(cost))
    }

    fn intern(&mut self, value: &mut Alternatives) -> Result<(), Halt> {
        let (Forest { ends, pairs, lease, .. }, [a, b]) = (&mut self.forest, value.first);
        let mut node = a.min(b);
        if a.max(b) != NONE || !value.others.is_empty() {
            node = next_path_id(&self.graph.network, ends.len())?;
            lease.reserve(ends, 1)?;
            lease.reserve(pairs, 1 + value.others.len())?;
            pairs.extend(value.choices());
            ends.push(pairs.len());
        }
        *value = Alternatives::arc(value.cost, node);
        Ok(())
    }

    fn heap_bytes(value: &Alternatives) -> usize {
        size_of_val(&value.others[..])
    }
}

impl Forest {
    pub(super) fn new(network: &Network, run: &Run) -> Self {
        Self { arcs: network.arc_count(), ends: Vec::new(), pairs: Vec::new(), lease: run.lease() }
    }

    /// The sets of arcs that an interned node makes, each once.
    pub(super) fn into_sets(self, value: &Alternatives) -> impl Iterator<Item = Vec<u32>> + use<> {
        let root = value.first[0];
        // For each choice met on the way, which was taken and how many there are.
        let mut taken = Some(Vec::<(usize, usize)>::new());
        std::iter::from_fn(move || {
            let choices = taken.as_mut()?;
            let (mut arcs, mut stack, mut met) = (Vec::new(), vec![root], 0);
            while let Some(node) = stack.pop() {
                let Some(number) = (node as usize).checked_sub(self.arcs) else {
                    arcs.push(node);
                    continue;
                };
                let Some(&end) = self.ends.get(number) else { continue };
                let first = number.checked_sub(1).map_or(0, |before| self.ends[before]);
                choices.extend((met == choices.len()).then_some((0, end - first)));
                stack.extend(self.pairs[first + choices[met].0]);
                met += 1;
            }
            match choices.iter().rposition(|&(taken, of)| taken + 1 < of) {
                Some(last) => {
                    choices.truncate(last + 1);
                    choices[last].0 += 1;
                }
                None => taken = None,
            }
            Some(arcs)
        })
    }
}
