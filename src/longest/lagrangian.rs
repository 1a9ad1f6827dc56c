//! A bound that is tuned to the graph: the dual of its linear relaxation.
//!
//! Split each arc's cost in any way into a share for its tail and one for its head; a share may be
//! negative. A path's cost is the sum of its nodes' shares, and no inner node can do better than
//! its best arc in and its best arc out, to different neighbours, or staying off the path. So the
//! sum of what each node would choose for itself is a bound, whatever the split.
//!
//! Subgradient descent then looks for a good split: where only one end of an arc chooses it, that
//! end gives up some of its share.

use super::block_graph::BlockGraph;
use crate::graph::network::{NONE, SINK, SOURCE};
use crate::longest::exact::Arithmetic;
use crate::run::{Halt, Lease, Meter, Run};

/// Stands for an arc that does not exist.
const ABSENT: f64 = f64::NEG_INFINITY;

/// How much of the last direction each step keeps, which damps oscillation.
const MOMENTUM: f64 = 0.9;
/// The factor on the step in the first round and in the last.
const STEP_FACTOR: [f64; 2] = [2.0, 0.01];

/// A node's shares of the arcs of one link: from the neighbour, and to it.
type Pair = [f64; 2];

pub(crate) struct Shares {
    by_link: Vec<Pair>,
    /// More than rounding can take from any sum of shares.
    slack: f64,
    _lease: Lease,
}

/// What a node would take, and the links by which it would enter and leave.
struct Choice {
    gain: f64,
    links: [u32; 2],
}

impl Shares {
    /// Tunes a split for up to `rounds` passes over the graph. A path of cost `reached` exists.
    pub(super) fn tune(
        graph: &BlockGraph,
        reached: f64,
        rounds: usize,
        run: &Run,
        meter: &mut Meter,
    ) -> Result<Self, Halt> {
        let (arcs, mut lease) = (graph.network.arc_count(), run.lease());
        lease.grow(24 * arcs + size_of::<Pair>() * graph.edges.arc_count())?;
        let mut shares = Self { by_link: Vec::new(), slack: 0.0, _lease: lease };
        // The tail's share of each arc.
        let mut split: Vec<f64> =
            (0..arcs as u32).map(|arc| graph.arithmetic.to_f64(graph.cost(arc)) / 2.0).collect();
        let (mut direction, mut best) = (vec![0.0; arcs], (f64::INFINITY, split.clone()));
        for round in 0..rounds {
            shares.apply(graph, &split);
            let mut bound = 0.0;
            for node in graph.network.nodes() {
                meter.tick()?;
                let Choice { gain, links: [entry, exit] } =
                    shares.choose(graph, SOURCE, node, |_| true);
                bound += gain;
                if entry != NONE {
                    direction[graph.link(entry).inward as usize] += 1.0;
                }
                if exit != NONE {
                    direction[graph.link(exit).outward as usize] -= 1.0;
                }
            }
            if bound < best.0 {
                best.0 = bound;
                best.1.copy_from_slice(&split);
            }
            let norm: f64 = direction.iter().map(|slope| slope * slope).sum();
            // A bound on whole costs is rounded down, so it need not come all the way.
            let is_met =
                best.0 <= reached + if graph.arithmetic == Arithmetic::Integer { 0.9 } else { 0.0 };
            if norm == 0.0 || is_met || !best.0.is_finite() {
                break;
            }
            // Polyak's step towards the known cost, which shrinks since that may be out of reach.
            let factor = STEP_FACTOR[0]
                * (STEP_FACTOR[1] / STEP_FACTOR[0]).powf(round as f64 / rounds as f64);
            let step = factor * (best.0 - reached) / norm;
            for (share, slope) in split.iter_mut().zip(&mut direction) {
                *share += step * *slope;
                *slope *= MOMENTUM;
            }
        }
        shares.apply(graph, &best.1);
        // A sum of n terms is off by less than n roundings of the sum of their sizes.
        let sizes = shares
            .by_link
            .iter()
            .flatten()
            .filter(|&&share| share != ABSENT)
            .map(|share| share.abs());
        shares.slack = sizes.sum::<f64>() * (graph.network.node_count() + 4) as f64 * f64::EPSILON;
        Ok(shares)
    }

    fn apply(&mut self, graph: &BlockGraph, split: &[f64]) {
        self.by_link.clear();
        self.by_link.extend((0..graph.edges.arc_count() as u32).map(|link| {
            let link = graph.link(link);
            let inward = split
                .get(link.inward as usize)
                .map(|tail| graph.arithmetic.to_f64(link.inward_cost) - tail);
            [inward, split.get(link.outward as usize).copied()].map(|share| share.unwrap_or(ABSENT))
        }));
    }

    /// The bound for a path from `head` to the sink through the `live` nodes, the sink among them.
    pub(super) fn bound(
        &self,
        graph: &BlockGraph,
        head: u32,
        live: impl Iterator<Item = u32>,
        is_live: impl Fn(u32) -> bool,
    ) -> u64 {
        let gains = live.chain([head]).map(|node| self.choose(graph, head, node, &is_live).gain);
        let bound = gains.sum::<f64>() + self.slack;
        if bound >= 0.0 { graph.arithmetic.floor(bound) } else { graph.arithmetic.greatest() }
    }

    #[inline]
    fn choose(
        &self,
        graph: &BlockGraph,
        head: u32,
        node: u32,
        is_live: impl Fn(u32) -> bool,
    ) -> Choice {
        // The best two ways in, and the best two out.
        let mut ranked = [[(ABSENT, NONE); 2]; 2];
        for link in graph.edges.arcs_from(node) {
            let neighbour = graph.edges.head(link);
            let usable =
                [neighbour == head || is_live(neighbour), neighbour != head && is_live(neighbour)];
            for ((top, share), usable) in
                ranked.iter_mut().zip(self.by_link[link as usize]).zip(usable)
            {
                if usable && share > top[1].0 {
                    *top = if share > top[0].0 {
                        [(share, link), top[0]]
                    } else {
                        [top[0], (share, link)]
                    };
                }
            }
        }
        let [entries, exits] = ranked;
        let choice = |entry: (f64, u32), exit: (f64, u32)| Choice {
            gain: entry.0 + exit.0,
            links: [entry.1, exit.1],
        };
        let (off, better) =
            ((0.0, NONE), |a: Choice, b: Choice| if b.gain > a.gain { b } else { a });
        if node == head {
            choice(off, exits[0])
        } else if node == SINK {
            choice(entries[0], off)
        } else if entries[0].1 == exits[0].1 {
            better(
                choice(off, off),
                better(choice(entries[0], exits[1]), choice(entries[1], exits[0])),
            )
        } else {
            better(choice(off, off), choice(entries[0], exits[0]))
        }
    }
}
