//! A bound on what a path can still gain, in time linear in what it can still reach.
//!
//! First it finds the *live* nodes, the only ones that the rest of the path can use:
//!
//! - **Reachability.** A live node is reached from the head, and reaches the sink, without a
//!   visited node.
//! - **Cut vertices.** It also lies in a biconnected block between the two, since a path that
//!   entered any other block could not leave it.
//!
//! Then it takes the least of three sums over them, each of which covers every arc of the path:
//!
//! - **Arcs in.** Each node but the next is entered by at most its heaviest arc from a live node.
//! - **Degrees.** Each arc has two ends, and each inner node has at most its two heaviest edges.
//! - **Parity.** In a bipartite graph every edge has one end of each colour, so the two heaviest
//!   edges of the nodes of either colour cover all but the first arc and the last.

use std::cmp::{max, min};

use super::block_graph::{Adjacency, BlockGraph};
use super::structure::components::Blocks;
use crate::graph::network::{NONE, SINK};

/// Scratch space for bounds, kept so that a search does not allocate.
#[derive(Default)]
pub(crate) struct UpperBound {
    blocks: Blocks,
    marks: Vec<Mark>,
    stack: Vec<u32>,
}

/// How many of the tests for being live a node has passed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unknown,
    Reached,
    Between,
    Live,
}

impl UpperBound {
    /// The most that a path can gain from `head` to the sink without a visited node, or `None` if
    /// it cannot get there.
    pub(crate) fn bound(&mut self, graph: &BlockGraph, head: u32, visited: &[bool]) -> Option<u64> {
        if head == SINK {
            return Some(0);
        }
        self.mark_live(graph, head, visited);
        (self.marks[SINK as usize] == Mark::Live).then(|| self.sum(graph, head))
    }

    fn mark_live(&mut self, graph: &BlockGraph, head: u32, visited: &[bool]) {
        self.marks.clear();
        if graph.is_undirected {
            let mark = |&seen: &bool| if seen { Mark::Unknown } else { Mark::Between };
            self.marks.extend(visited.iter().map(mark));
        } else {
            self.marks.resize(visited.len(), Mark::Unknown);
            let is_open = |node: u32| node != head && !visited[node as usize];
            let leads_on = |link: &Adjacency| link.outward != NONE && is_open(link.neighbour);
            self.spread(graph, head, [Mark::Unknown, Mark::Reached], leads_on);
            if self.marks[SINK as usize] == Mark::Reached {
                self.marks[SINK as usize] = Mark::Between;
                self.spread(graph, SINK, [Mark::Reached, Mark::Between], |it| it.inward != NONE);
            }
        }
        let Self { blocks, marks, .. } = self;
        marks[head as usize] = Mark::Unknown;
        blocks.search(&graph.edges, head, |node| marks[node as usize] == Mark::Between);
        // A block is named by one of its nodes, so that node's mark is the block's.
        blocks.chain(SINK).for_each(|(block, _)| marks[block as usize] = Mark::Live);
        for &node in blocks.reached() {
            marks[node as usize] = marks[blocks.block(node) as usize];
        }
    }

    /// Turns the first mark into the second on all that `from` reaches by links that it `follows`.
    fn spread(
        &mut self,
        graph: &BlockGraph,
        from: u32,
        [before, after]: [Mark; 2],
        follows: impl Fn(&Adjacency) -> bool,
    ) {
        self.stack.push(from);
        while let Some(node) = self.stack.pop() {
            for link in graph.links(node) {
                if self.marks[link.neighbour as usize] == before && follows(link) {
                    self.marks[link.neighbour as usize] = after;
                    self.stack.push(link.neighbour);
                }
            }
        }
    }

    fn sum(&self, graph: &BlockGraph, head: u32) -> u64 {
        let is_live = |node: u32| self.marks[node as usize] == Mark::Live;
        let colour =
            |node: u32| usize::from(graph.colours.as_ref().is_some_and(|all| all[node as usize]));
        let plus = |a, b| graph.arithmetic.add(a, b);
        // By colour: the sum of the two heaviest edges, and the heaviest edge to the head and sink.
        let (mut degrees, mut first, mut last) = ([0; 2], [0; 2], [0; 2]);
        // The next node is entered from the head instead, so the least that it may be is set aside.
        let (mut arcs_in, mut set_aside, mut direct) = (0, None, 0);
        for &node in self.blocks.reached().iter().filter(|&&node| is_live(node)) {
            let (mut heaviest_in, mut heaviest, mut entry) = (0, [0; 2], None);
            for link in graph.links(node) {
                let cost = if link.neighbour == head && link.inward != NONE {
                    *entry.insert(link.inward_cost)
                } else if is_live(link.neighbour) {
                    heaviest_in = max(heaviest_in, link.inward_cost);
                    link.cost
                } else {
                    continue;
                };
                heaviest = [max(heaviest[0], cost), max(heaviest[1], min(heaviest[0], cost))];
                if link.neighbour == SINK {
                    last[colour(node)] = max(last[colour(node)], cost);
                }
            }
            if let Some(entry) = entry {
                let slot = if node == SINK { &mut direct } else { &mut first[colour(node)] };
                *slot = max(*slot, entry);
                let other = set_aside.replace(min(set_aside.unwrap_or(heaviest_in), heaviest_in));
                heaviest_in = other.map_or(0, |other| max(other, heaviest_in));
            }
            arcs_in = plus(arcs_in, heaviest_in);
            if node != SINK {
                degrees[colour(node)] = plus(degrees[colour(node)], plus(heaviest[0], heaviest[1]));
            }
        }
        let ends = plus(max(first[0], first[1]), max(last[0], last[1]));
        let mut by_edges = graph.arithmetic.half(plus(plus(degrees[0], degrees[1]), ends));
        if graph.colours.is_some() {
            let parity = |side: usize| plus(degrees[side], plus(first[1 - side], last[1 - side]));
            by_edges = min(by_edges, min(parity(0), parity(1)));
        }
        let by_arcs_in = plus(arcs_in, max(first[0], first[1]));
        max(direct, min(by_edges, by_arcs_in))
    }
}
