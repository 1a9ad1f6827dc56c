//! The part of a graph that a picture shows.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::graph::model::{Model, Step};

/// A graph of up to this many nodes is shown whole.
const MOST_WHOLE: usize = 120;
/// Of a larger one, this many nodes are shown beside the chosen ones, or two for each if that is more.
const BESIDE: usize = 40;

/// An edge, by the places of its ends in [`Region::nodes`].
pub(super) type Edge = ([usize; 2], Step);

pub(super) struct Region {
    /// The chosen nodes come first, in their order.
    pub(super) nodes: IndexSet<u32, foldhash::fast::RandomState>,
    /// The lightest edge of each pair that has any. An undirected one has its lesser end first.
    pub(super) edges: Vec<Edge>,
}

impl Region {
    /// These nodes with no edges.
    pub(super) fn only(chosen: impl IntoIterator<Item = u32>) -> Self {
        Self { nodes: chosen.into_iter().collect(), edges: Vec::new() }
    }

    /// These nodes and the nearest others.
    pub(super) fn around(model: &Model, chosen: impl IntoIterator<Item = u32>) -> Self {
        let (graph, mut region) = (&model.graph, Self::only(chosen));
        if model.report.nodes <= MOST_WHOLE {
            region.nodes.extend(graph.nodes());
        } else {
            region.grow(model);
        }
        let Self { nodes, edges } = &mut region;
        for (from, &node) in nodes.iter().enumerate() {
            let mut inside = Vec::new();
            graph.for_each_step(node, |step| {
                let to = nodes.get_index_of(&step.target);
                let to = to.filter(|&to| from < to || model.report.directed && from != to);
                inside.extend(to.map(|to| ([from, to], step)));
            });
            // Weights are not negative, so decimal ones order as their bits do.
            inside.sort_by_key(|&(ends, step)| (ends, graph.weight(step)));
            edges.extend(inside.into_iter().dedup_by(|one, other| one.0 == other.0));
        }
        region
    }

    /// Adds nodes layer by layer. Those of a layer take turns to add a neighbour, so that one with
    /// thousands does not take all the room.
    fn grow(&mut self, model: &Model) {
        let (most, mut done) = (self.nodes.len() + BESIDE.max(2 * self.nodes.len()), 0);
        while done < self.nodes.len() && self.nodes.len() < most {
            let mut offers = Vec::new();
            for &node in &self.nodes[done..] {
                let mut turn = 0;
                model.graph.for_each_step(node, |step| {
                    if turn < BESIDE && !self.nodes.contains(&step.target) {
                        offers.push((turn, step.target));
                        turn += 1;
                    }
                });
            }
            done = self.nodes.len();
            offers.sort_by_key(|&(turn, _)| turn);
            let new = offers.into_iter().map(|(_, node)| node).unique();
            self.nodes.extend(new.take(most - done));
        }
    }
}
