//! A node of the search: the domains, and how to take each choice back.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::domains::{Domains, Slot};
use super::network::{Network, Workspace};
use crate::constraint::lists::bytes;
use crate::constraint::statement::Statement;

/// The values that are still possible for each variable of a [`Model`](super::Model), which can
/// [read](super::Model::value) them.
#[derive(Clone)]
pub struct ModelState {
    pub(super) domains: Domains,
    pub(super) node: Node,
    /// The nodes above this one, each with the length that the trail had there.
    history: Vec<(Node, usize)>,
    workspace: Workspace,
    /// What orders the values in a restart; 0 keeps their own order.
    pub(super) seed: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) stage: Stage,
    /// The variables that have several values left.
    pub(super) open: u32,
    /// None of the author's variables before this one is open.
    pub(super) first_open: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Consistent,
    /// A constraint cannot hold.
    Failed,
    /// Every variable is fixed, and the objective's cost has been paid.
    Paid,
}

impl ModelState {
    pub(super) fn start(network: &Network, statement: &Statement, domains: Domains) -> Self {
        let node =
            Node { stage: Stage::Consistent, open: network.slots.len() as u32, first_open: 0 };
        let mut start =
            Self { domains, node, history: Vec::new(), workspace: Workspace::default(), seed: 0 };
        if network.prepare(statement, &mut start.domains).is_ok() {
            network.wake_all(statement, &mut start.workspace);
            start.propagate(network, statement, None);
        } else {
            start.node.stage = Stage::Failed;
        }
        start.forget_history();
        start
    }

    /// Narrows each variable to a range, and then propagates.
    #[inline]
    pub(super) fn narrow(
        &mut self,
        network: &Network,
        statement: &Statement,
        ranges: impl IntoIterator<Item = (Slot, i64, i64)>,
    ) {
        let mark = self.domains.trail.len();
        self.history.push((self.node, mark));
        let restrict = |(slot, min, max)| self.domains.restrict(slot, min, max);
        if self.node.stage == Stage::Failed || ranges.into_iter().try_for_each(restrict).is_err() {
            self.node.stage = Stage::Failed;
        } else {
            self.propagate(network, statement, Some(mark));
        }
    }

    fn propagate(&mut self, network: &Network, statement: &Statement, seen: Option<usize>) {
        // The other variables follow from the author's, unless propagation was cut short.
        for _ in 0..2 {
            let Ok(fixed) =
                network.propagate(statement, &mut self.domains, &mut self.workspace, seen)
            else {
                return self.node.stage = Stage::Failed;
            };
            self.node.open -= fixed;
            let rest = statement.stated[self.node.first_open as usize..].iter();
            let closed =
                rest.take_while(|it| self.domains.value(network.slots[it.variable()]).is_some());
            self.node.first_open += closed.count() as u32;
            if self.node.open == 0 || (self.node.first_open as usize) < statement.stated.len() {
                return;
            }
            network.wake_all(statement, &mut self.workspace);
        }
        unreachable!("a constraint has left one of its own variables open");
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
        let Domains { words, trail, newly_fixed } = &self.domains;
        let domains = bytes(words) + bytes(trail) + bytes(newly_fixed);
        domains + bytes(&self.history) + self.workspace.heap_bytes()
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
        f.debug_struct("ModelState")
            .field("stage", &self.node.stage)
            .field("open", &self.node.open)
            .finish_non_exhaustive()
    }
}
