//! The compact directed graph that every structural algorithm works on.

use std::ops::Range;

use crate::problem::cost::ties;
use crate::run::{Halt, Lease, Meter, Run};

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
    pub(super) offsets: Vec<u32>,
    pub(super) heads: Vec<u32>,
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

/// A network with a cost on each arc, whatever the problem's type of cost.
pub(crate) struct Weighted {
    pub(crate) network: Network,
    /// Each arc's cost, as its key.
    pub(crate) keys: Vec<u64>,
    pub(crate) arithmetic: Arithmetic,
    pub(super) lease: Lease,
}

impl Weighted {
    /// A copy of a network, with these keys for its arcs.
    pub(crate) fn new(
        network: &Network,
        key: &dyn Fn(u32) -> u64,
        arithmetic: Arithmetic,
        run: &Run,
    ) -> Result<Self, Halt> {
        let mut lease = run.lease();
        lease.grow(network.bytes() + size_of::<u64>() * network.arc_count())?;
        let keys = (0..id(network.arc_count())).map(key).collect();
        Ok(Self { network: network.clone(), keys, arithmetic, lease })
    }

    pub(crate) fn copy(&self, run: &Run) -> Result<Self, Halt> {
        Self::new(&self.network, &|arc| self.cost(arc), self.arithmetic, run)
    }

    #[inline]
    pub(crate) fn cost(&self, arc: u32) -> u64 {
        self.keys[arc as usize]
    }

    pub(crate) fn total(&self, arcs: &[u32]) -> u64 {
        arcs.iter().fold(0, |sum, &arc| self.arithmetic.add(sum, self.cost(arc)))
    }
}

/// How the keys of costs add. Keys order as their costs do, and zero is the key of no cost, so the
/// methods on graphs are compiled once for every type of cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Integer,
    /// A key is the bits of an `f64`.
    Decimal,
}

impl Arithmetic {
    /// A sum that stops at the greatest cost. A part that overflows may belong to no whole path,
    /// so overflow is an error only in an answer.
    #[inline]
    pub(crate) fn add(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Integer => a.saturating_add(b),
            Self::Decimal => (f64::from_bits(a) + f64::from_bits(b)).to_bits().min(self.greatest()),
        }
    }

    #[inline]
    pub(crate) fn greatest(self) -> u64 {
        match self {
            Self::Integer => u64::MAX,
            Self::Decimal => f64::MAX.to_bits(),
        }
    }

    #[inline]
    pub(crate) fn to_f64(self, key: u64) -> f64 {
        match self {
            Self::Integer => key as f64,
            Self::Decimal => f64::from_bits(key),
        }
    }

    /// The greatest cost that is no more than `value`, or else zero.
    #[inline]
    pub(crate) fn floor(self, value: f64) -> u64 {
        match self {
            #[expect(clippy::cast_sign_loss, reason = "it is meant to saturate")]
            Self::Integer => value as u64,
            Self::Decimal if value > 0.0 => value.min(f64::MAX).to_bits(),
            Self::Decimal => 0,
        }
    }

    /// Half of a sum, unless the sum overflowed, when its half is unknown.
    pub(crate) fn half(self, sum: u64) -> u64 {
        match self {
            _ if sum == self.greatest() => sum,
            Self::Integer => sum / 2,
            Self::Decimal => (f64::from_bits(sum) / 2.0).to_bits(),
        }
    }

    #[inline]
    pub(crate) fn ties(self, a: u64, b: u64) -> bool {
        a == b || self == Self::Decimal && ties(f64::from_bits(a), f64::from_bits(b))
    }
}
