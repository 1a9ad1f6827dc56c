//! A node of the search: the domains, and how to take each choice back.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::domains::Domains;
use crate::constraint::lists::{RunQueue, bytes};
use crate::constraint::propagator::Scratch;

/// The values that are still possible for each variable of a [`Model`](super::Model), which can
/// [read](super::Model::value) them.
#[derive(Clone)]
pub struct ModelState {
    pub(super) domains: Domains,
    pub(super) node: NodeStatus,
    /// The nodes above this one, each with the length that the trail had there.
    pub(super) history: Vec<(NodeStatus, usize)>,
    /// The working memory of propagation. Between moves, nothing is queued.
    pub(super) queue: RunQueue<1>,
    pub(super) flags: Vec<bool>,
    pub(super) scratch: Scratch,
    /// What orders the values in a restart; 0 keeps their own order.
    pub(super) seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NodeStatus {
    pub(super) stage: ModelStage,
    /// The variables that have several values left.
    pub(super) open: u32,
    /// None of the author's variables before this one is open.
    pub(super) first_open: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ModelStage {
    Consistent,
    /// A constraint cannot hold.
    Failed,
    /// Every variable is fixed, and the objective's cost has been paid.
    Paid,
}

impl ModelState {
    /// The state before anything is propagated.
    pub(super) fn new(domains: Domains, variables: usize, constraints: usize) -> Self {
        let node =
            NodeStatus { stage: ModelStage::Consistent, open: variables as u32, first_open: 0 };
        let (history, flags, scratch) = Default::default();
        let queue = RunQueue::full(constraints, |_| 0);
        Self { domains, node, history, queue, flags, scratch, seed: 0 }
    }

    /// Takes back the last move.
    #[inline]
    pub(super) fn undo(&mut self) {
        if let Some((node, mark)) = self.history.pop() {
            self.node = node;
            self.domains.restore(mark);
        }
    }

    /// Frees what is needed only to go back from here.
    pub(super) fn forget_history(&mut self) {
        (self.history, self.domains.trail) = (Vec::new(), Vec::new());
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let Domains { words, trail, newly_fixed } = &self.domains;
        let domains = bytes(words) + bytes(trail) + bytes(newly_fixed);
        domains + bytes(&self.history) + self.queue.heap_bytes() + bytes(&self.flags)
    }
}

/// Two paths part where they give one variable disjoint ranges. Domains only shrink and are never
/// emptied, so the states below differ for good, failed ones included.
impl PartialEq for ModelState {
    fn eq(&self, other: &Self) -> bool {
        self.node.stage == other.node.stage && self.domains.words == other.domains.words
    }
}

impl Eq for ModelState {}

impl Hash for ModelState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.node.stage, &self.domains.words).hash(hasher);
    }
}

impl fmt::Debug for ModelState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelState").field("node", &self.node).finish_non_exhaustive()
    }
}
