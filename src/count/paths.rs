//! Lists the simple paths of a network one at a time, by Johnson's blocking.
//!
//! A node from which the sink could not be reached stays blocked until one of the nodes that stood
//! in its way leaves the path. So such a region is searched once, and the time from one path to
//! the next is linear in the network.

use std::ops::Range;

use crate::graph::network::{NONE, Network, SINK, SOURCE};
use crate::run::{Halt, Lease, Meter, Run};

struct Frame {
    node: u32,
    arcs: Range<u32>,
    /// Whether the sink may be reachable from here.
    may_reach_sink: bool,
}

pub(super) struct Paths {
    frames: Vec<Frame>,
    /// The arc into each frame but the first, and then the arc being tried.
    path: Vec<u32>,
    on_path: Vec<bool>,
    blocked: Vec<bool>,
    /// For each node, a linked list of the arcs into it whose tails wait for it to be unblocked.
    first_waiting: Vec<u32>,
    /// For each arc in such a list, its tail and the next arc.
    waiting: Vec<Option<(u32, u32)>>,
    unblocking: Vec<u32>,
    _lease: Lease,
}

/// Says whether to extend a path, given its arcs and the nodes on it before its last.
pub(super) type Keep<'a> = &'a mut dyn FnMut(&[u32], &[bool], &mut Meter) -> Result<bool, Halt>;

impl Paths {
    pub(super) fn new(network: &Network, run: &Run) -> Result<Self, Halt> {
        let (nodes, mut lease) = (network.node_count(), run.lease());
        lease.grow(32 * nodes + 12 * network.arc_count())?;
        let mut paths = Self {
            frames: Vec::with_capacity(nodes),
            path: Vec::with_capacity(nodes),
            on_path: vec![false; nodes],
            blocked: vec![false; nodes],
            first_waiting: vec![NONE; nodes],
            waiting: vec![None; network.arc_count()],
            unblocking: Vec::new(),
            _lease: lease,
        };
        paths.enter(network, SOURCE);
        Ok(paths)
    }

    /// The arcs of the next path of which `keep` accepts every prefix.
    pub(super) fn next(
        &mut self,
        network: &Network,
        meter: &mut Meter,
        keep: Keep<'_>,
    ) -> Result<Option<&[u32]>, Halt> {
        while let depth @ 1.. = self.frames.len() {
            meter.tick()?;
            let frame = &mut self.frames[depth - 1];
            let Some(arc) = frame.arcs.next() else {
                self.leave(network);
                continue;
            };
            let next = network.head(arc);
            if self.blocked[next as usize] || self.on_path[next as usize] {
                continue;
            }
            self.path.truncate(depth - 1);
            self.path.push(arc);
            if !keep(&self.path, &self.on_path, meter)? {
                // What was refused now may be wanted after another prefix.
                frame.may_reach_sink = true;
            } else if next == SINK {
                frame.may_reach_sink = true;
                return Ok(Some(&self.path));
            } else {
                meter.expand()?;
                meter.generate(network.arcs_from(next).len());
                self.enter(network, next);
            }
        }
        Ok(None)
    }

    fn enter(&mut self, network: &Network, node: u32) {
        (self.on_path[node as usize], self.blocked[node as usize]) = (true, true);
        self.frames.push(Frame { node, arcs: network.arcs_from(node), may_reach_sink: false });
    }

    fn leave(&mut self, network: &Network) {
        let Some(Frame { node, may_reach_sink, .. }) = self.frames.pop() else { return };
        self.on_path[node as usize] = false;
        if !may_reach_sink {
            for arc in network.arcs_from(node) {
                let first = &mut self.first_waiting[network.head(arc) as usize];
                self.waiting[arc as usize]
                    .get_or_insert_with(|| (node, std::mem::replace(first, arc)));
            }
            return;
        }
        if let Some(below) = self.frames.last_mut() {
            below.may_reach_sink = true;
        }
        self.unblocking.push(node);
        while let Some(node) = self.unblocking.pop() {
            self.blocked[node as usize] = false;
            let mut arc = std::mem::replace(&mut self.first_waiting[node as usize], NONE);
            while let Some((tail, next)) = self.waiting.get_mut(arc as usize).and_then(Option::take)
            {
                self.unblocking.extend(self.blocked[tail as usize].then_some(tail));
                arc = next;
            }
        }
    }
}
