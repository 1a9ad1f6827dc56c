//! How a network hangs together: its topological order, its strongly connected components, and its
//! biconnected blocks.

use std::cell::RefCell;
use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeFiltered;

use crate::graph::network::{NONE, Network, id};
use crate::run::{Halt, Meter};

/// The network with each arc both ways and no self-loops, and the arc that each of those stands for.
pub(crate) fn both_ways(network: &Network, meter: &mut Meter) -> Result<(Network, Vec<u32>), Halt> {
    let arcs = network.arcs().filter(|(tail, head, _)| tail != head);
    let both = arcs.flat_map(|(tail, head, arc)| [(tail, head, arc), (head, tail, arc)]);
    Network::from_arcs(network.node_count(), both, meter)
}

/// Goes on from the nodes in `order`, and appends the head of each arc that it `follows`. That is
/// given `(tail, head, arc)`, and must not accept a node twice.
pub(crate) fn breadth_first(
    network: &Network,
    mut order: Vec<u32>,
    meter: &mut Meter,
    mut follows: impl FnMut(u32, u32, u32) -> bool,
) -> Result<Vec<u32>, Halt> {
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        meter.ticks(1 + network.successors(node).len())?;
        for (&next, arc) in network.successors(node).iter().zip(network.arcs_from(node)) {
            if follows(node, next, arc) {
                order.push(next);
            }
        }
        done += 1;
    }
    Ok(order)
}

/// The nodes with every arc leading forwards, unless there is a cycle. Self-loops do not count,
/// since no path can use one.
///
/// This is Kahn's method on the rows as they are. petgraph's would need a second copy of what may
/// be a very large graph.
pub(crate) fn topological_order(
    network: &Network,
    meter: &mut Meter,
) -> Result<Option<Vec<u32>>, Halt> {
    let mut waiting = vec![0_u32; network.node_count()];
    network.arcs().try_for_each(|(tail, head, _)| {
        waiting[head as usize] += u32::from(tail != head);
        meter.tick()
    })?;
    let mut roots = Vec::with_capacity(waiting.len());
    roots.extend(network.nodes().filter(|&node| waiting[node as usize] == 0));
    let order = breadth_first(network, roots, meter, |tail, head, _| {
        waiting[head as usize] -= u32::from(tail != head);
        tail != head && waiting[head as usize] == 0
    })?;
    Ok((order.len() == waiting.len()).then_some(order))
}

/// The strongly connected components, with every arc between two of them leading forwards.
pub(crate) fn components(network: &Network, meter: &mut Meter) -> Result<Vec<Vec<u32>>, Halt> {
    let mut graph = DiGraph::<(), ()>::with_capacity(network.node_count(), network.arc_count());
    network.nodes().for_each(|_| _ = graph.add_node(()));
    for (tail, head, _) in network.arcs() {
        meter.tick()?;
        graph.add_edge(tail.into(), head.into(), ());
    }
    let backwards = interruptible(meter, |is_running| {
        kosaraju_scc(&EdgeFiltered::from_fn(&graph, |_| is_running()))
    })?;
    let numbers = |nodes: Vec<NodeIndex>| nodes.into_iter().map(|node| id(node.index())).collect();
    Ok(backwards.into_iter().rev().map(numbers).collect())
}

/// Puts a traversal that cannot return an error under the limits. It asks the function that it is
/// given before each step, and so runs out of steps soon after a limit is reached.
pub(super) fn interruptible<T>(
    meter: &mut Meter,
    traversal: impl FnOnce(&dyn Fn() -> bool) -> T,
) -> Result<T, Halt> {
    let state = RefCell::new((meter, Ok(())));
    let result = traversal(&|| {
        let (meter, ending) = &mut *state.borrow_mut();
        if ending.is_ok() {
            *ending = meter.tick();
        }
        ending.is_ok()
    });
    state.into_inner().1.map(|()| result)
}

/// A depth-first tree and its blocks, by Hopcroft and Tarjan's low points on an explicit stack.
/// It can be used again, at a cost in the nodes last reached.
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
    pub(crate) fn search(&mut self, edges: &Network, root: u32, is_open: impl Fn(u32) -> bool) {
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
