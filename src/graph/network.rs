//! The compact directed graph that every structural algorithm works on.

use std::ops::Range;

use crate::run::{Halt, Meter};

/// Every path of interest leaves this node, and no arc enters it.
pub(crate) const SOURCE: u32 = 0;
/// Every path of interest ends at this node, and no arc leaves it.
pub(crate) const SINK: u32 = 1;
/// Stands for a missing node or arc.
pub(crate) const NONE: u32 = u32::MAX;

/// A directed multigraph between [`SOURCE`] and [`SINK`], in compressed rows.
///
/// Several starts, several goals and free ends all become arcs at the two terminals, so each
/// algorithm solves one case. Arcs are numbered in order of their tails, and callers keep what an
/// arc is worth in a slice of their own, which keeps this type free of generics.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    offsets: Vec<u32>,
    heads: Vec<u32>,
}

impl Network {
    /// Takes rows as they are: the arcs out of `node` are `offsets[node]..offsets[node + 1]`.
    pub(crate) fn from_rows(offsets: Vec<u32>, heads: Vec<u32>) -> Self {
        Self { offsets, heads }
    }

    /// Sorts `(tail, head, label)` triples into a network, and returns the label of each arc.
    pub(crate) fn from_arcs(
        nodes: usize,
        mut arcs: impl Iterator<Item = (u32, u32, u32)> + Clone,
        meter: &mut Meter,
    ) -> Result<(Self, Vec<u32>), Halt> {
        // Counted two places to the right, so that filling a row leaves its end where it belongs.
        let mut offsets = vec![0_u32; nodes + 2];
        arcs.clone().try_for_each(|(tail, ..)| {
            offsets[tail as usize + 2] += 1;
            meter.tick()
        })?;
        for node in 1..offsets.len() {
            offsets[node] += offsets[node - 1];
        }
        let total = offsets[nodes + 1] as usize;
        let (mut heads, mut labels) = (vec![0; total], vec![0; total]);
        arcs.try_for_each(|(tail, head, label)| {
            let next = &mut offsets[tail as usize + 1];
            (heads[*next as usize], labels[*next as usize]) = (head, label);
            *next += 1;
            meter.tick()
        })?;
        offsets.pop();
        Ok((Self { offsets, heads }, labels))
    }

    pub(crate) fn node_count(&self) -> usize {
        self.offsets.len() - 1
    }

    pub(crate) fn arc_count(&self) -> usize {
        self.heads.len()
    }

    pub(crate) fn nodes(&self) -> Range<u32> {
        0..id(self.node_count())
    }

    #[inline]
    pub(crate) fn arcs_from(&self, node: u32) -> Range<u32> {
        self.offsets[node as usize]..self.offsets[node as usize + 1]
    }

    #[inline]
    pub(crate) fn head(&self, arc: u32) -> u32 {
        self.heads[arc as usize]
    }

    #[inline]
    pub(crate) fn successors(&self, node: u32) -> &[u32] {
        let arcs = self.arcs_from(node);
        &self.heads[arcs.start as usize..arcs.end as usize]
    }

    pub(crate) fn tail(&self, arc: u32) -> u32 {
        id(self.offsets.partition_point(|&first| first <= arc) - 1)
    }

    /// The arcs from `tail` to `head`.
    pub(crate) fn arcs_between(&self, tail: u32, head: u32) -> impl Iterator<Item = u32> + Clone {
        self.arcs_from(tail).filter(move |&arc| self.head(arc) == head)
    }

    /// Every arc as `(tail, head, arc)`.
    pub(crate) fn arcs(&self) -> impl Iterator<Item = (u32, u32, u32)> + Clone {
        self.nodes()
            .flat_map(move |tail| self.arcs_from(tail).map(move |arc| (tail, self.head(arc), arc)))
    }

    /// The bytes that the rows take.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<u32>() * (self.offsets.len() + self.heads.len())
    }
}

/// An index as a node or arc number. Exploration stops before either count passes 2³⁰.
#[inline]
pub(crate) fn id(index: usize) -> u32 {
    debug_assert!(u32::try_from(index).is_ok());
    index as u32
}
