//! Biconnected blocks, by Hopcroft and Tarjan's low points on an explicit stack.

use std::ops::Range;

use crate::graph::network::{NONE, Network, id};

/// A depth-first tree and its blocks. It can be used again, at a cost in the nodes last reached.
#[derive(Default)]
pub(crate) struct Blocks {
    nodes: Vec<Visit>,
    order: Vec<u32>,
    stack: Vec<(u32, Range<u32>)>,
}

#[derive(Clone, Copy)]
struct Visit {
    time: u32,
    low: u32,
    parent: u32,
    block: u32,
}

const UNSEEN: Visit = Visit { time: NONE, low: NONE, parent: NONE, block: NONE };

impl Blocks {
    /// Finds the blocks that `root` reaches through nodes that `is_open`. Each edge of the graph
    /// must be in `edges` in both directions.
    pub(crate) fn search(
        &mut self,
        edges: &Network,
        root: u32,
        mut is_open: impl FnMut(u32) -> bool,
    ) {
        let Self { nodes, order, stack } = self;
        order.drain(..).for_each(|node| nodes[node as usize] = UNSEEN);
        nodes.resize(edges.node_count(), UNSEEN);
        nodes[root as usize] = Visit { time: 0, low: 0, ..UNSEEN };
        order.push(root);
        stack.push((root, edges.arcs_from(root)));
        while let Some((node, arcs)) = stack.last_mut() {
            let node = *node;
            let Some(next) = arcs.next().map(|arc| edges.head(arc)) else {
                stack.pop();
                let Visit { low, parent, .. } = nodes[node as usize];
                if let Some(above) = nodes.get_mut(parent as usize) {
                    above.low = above.low.min(low);
                }
                continue;
            };
            let seen_at = nodes[next as usize].time;
            if seen_at != NONE {
                nodes[node as usize].low = nodes[node as usize].low.min(seen_at);
            } else if is_open(next) {
                let time = id(order.len());
                nodes[next as usize] = Visit { time, low: time, parent: node, block: NONE };
                order.push(next);
                stack.push((next, edges.arcs_from(next)));
            }
        }
        for &node in &order[1..] {
            let Visit { low, parent, .. } = nodes[node as usize];
            let above = nodes[parent as usize];
            nodes[node as usize].block = if low >= above.time { node } else { above.block };
        }
    }

    /// The nodes reached, but for the root.
    pub(crate) fn reached(&self) -> &[u32] {
        &self.order[1..]
    }

    #[inline]
    pub(crate) fn parent(&self, node: u32) -> u32 {
        self.nodes[node as usize].parent
    }

    /// The block of the tree edge above a node, or `NONE` if there is no such edge. A block is
    /// named by the first of its nodes below the cut vertex that it hangs from.
    #[inline]
    pub(crate) fn block(&self, node: u32) -> u32 {
        self.nodes[node as usize].block
    }

    /// The blocks on the way from `node` back to the root, each with its node at the far end.
    pub(crate) fn chain(&self, mut node: u32) -> impl Iterator<Item = (u32, u32)> {
        std::iter::from_fn(move || {
            let block = Some(self.block(node)).filter(|&block| block != NONE)?;
            Some((block, std::mem::replace(&mut node, self.parent(block))))
        })
    }
}
