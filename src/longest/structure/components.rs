//! Topological orders: of the nodes of an acyclic network, and of the components of any.

use std::cell::RefCell;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeFiltered;

use crate::graph::network::{Network, id};
use crate::run::{Halt, Meter};

/// The nodes with every arc leading forwards, unless there is a cycle. Self-loops do not count,
/// since no path can use one.
///
/// This is Kahn's method on the rows as they are. petgraph's would need a second copy of what may
/// be a very large graph.
pub(crate) fn topological_order(
    network: &Network,
    meter: &mut Meter,
) -> Result<Option<Vec<u32>>, Halt> {
    let onward = |node: u32| network.successors(node).iter().filter(move |&&next| next != node);
    let mut waiting = vec![0_u32; network.node_count()];
    for node in network.nodes() {
        meter.tick()?;
        onward(node).for_each(|&next| waiting[next as usize] += 1);
    }
    let mut order = Vec::with_capacity(waiting.len());
    order.extend(network.nodes().filter(|&node| waiting[node as usize] == 0));
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        meter.tick()?;
        done += 1;
        for &next in onward(node) {
            waiting[next as usize] -= 1;
            if waiting[next as usize] == 0 {
                order.push(next);
            }
        }
    }
    Ok((done == waiting.len()).then_some(order))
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
