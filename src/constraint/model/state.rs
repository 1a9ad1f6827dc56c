//! A node of the search: the domains, and how to take each choice back.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::branching::Learning;
use super::domains::{Domains, Slot};
use super::network::{Network, Workspace};

/// The values that are still possible for each variable of a [`Model`](super::Model), which can
/// [read](super::Model::value) them.
#[derive(Clone)]
pub struct ModelState {
    pub(super) domains: Domains,
    pub(super) node: Node,
    /// The nodes above this one, each with the length that the trail had there.
    history: Vec<(Node, usize)>,
    workspace: Workspace,
    /// Only in an engine's own copy.
    pub(super) learning: Option<Learning>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) phase: Phase,
    /// The variables that have several values left.
    pub(super) open: u32,
    /// No variable before this one is open.
    pub(super) first_open: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Phase {
    Consistent,
    /// A constraint cannot hold.
    Failed,
    /// Every variable is fixed, and the objective's cost has been paid.
    Paid,
}

impl ModelState {
    pub(super) fn start(network: &Network, domains: Domains, is_contradictory: bool) -> Self {
        let node =
            Node { phase: Phase::Consistent, open: network.slots.len() as u32, first_open: 0 };
        let workspace = network.first_workspace();
        let mut start = Self { domains, node, history: Vec::new(), workspace, learning: None };
        start.propagate(network, 0);
        if is_contradictory {
            start.node.phase = Phase::Failed;
        }
        start.forget_history();
        start
    }

    /// Narrows a variable to `min..=max`, and propagates.
    #[inline]
    pub(super) fn narrow(&mut self, network: &Network, slot: Slot, min: i64, max: i64) {
        let mark = self.domains.trail.len();
        self.history.push((self.node, mark));
        if self.node.phase == Phase::Failed || self.domains.restrict(slot, min, max).is_err() {
            self.node.phase = Phase::Failed;
        } else {
            self.propagate(network, mark);
        }
    }

    fn propagate(&mut self, network: &Network, seen: usize) {
        match network.propagate(&mut self.domains, &mut self.workspace, seen) {
            Ok(fixed) => {
                self.node.open -= fixed;
                let rest = &network.slots[self.node.first_open as usize..];
                let closed = rest.iter().take_while(|&&slot| self.domains.value(slot).is_some());
                self.node.first_open += closed.count() as u32;
            }
            Err(failed) => {
                self.node.phase = Phase::Failed;
                if let Some(learning) = &mut self.learning {
                    learning.record_failure(network.scope(&failed));
                }
            }
        }
    }

    /// Takes back the last [`narrow`](Self::narrow).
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
        fn bytes<T>(list: &Vec<T>) -> usize {
            list.capacity() * size_of::<T>()
        }
        let Domains { words, trail, newly_fixed } = &self.domains;
        let domains = bytes(words) + bytes(trail) + bytes(newly_fixed);
        let weights = self.learning.as_ref().map_or(0, |learning| bytes(&learning.weights));
        domains + bytes(&self.history) + self.workspace.heap_bytes() + weights
    }
}

/// Two paths part where they give one variable disjoint ranges. Domains only shrink and are never
/// emptied, so the states below differ for good, failed ones included.
impl PartialEq for ModelState {
    fn eq(&self, other: &Self) -> bool {
        self.node.phase == other.node.phase && self.domains.words == other.domains.words
    }
}

impl Eq for ModelState {}

impl Hash for ModelState {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.node.phase, &self.domains.words).hash(hasher);
    }
}

impl fmt::Debug for ModelState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ModelState")
            .field("phase", &self.node.phase)
            .field("open", &self.node.open)
            .finish_non_exhaustive()
    }
}
