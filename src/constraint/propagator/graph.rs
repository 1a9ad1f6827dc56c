//! Constraints on the shape of a graph.

use super::{Atom, Inference, Operand, Scratch, Store, Subscribe, Test, Trigger, as_value};

const NONE: usize = usize::MAX;

/// The nodes that are not their own successors form one cycle at most. Other constraints make the
/// successors a permutation of the nodes.
#[derive(Clone, Debug)]
pub(crate) struct Subcircuit {
    pub(crate) successors: Box<[Operand]>,
}

impl Subcircuit {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        self.successors.iter().for_each(|next| subscribe(next.view, Trigger::Changed));
    }

    /// A path may not close while a node outside it must be visited, and a cycle excludes all
    /// other nodes.
    pub(super) fn propagate(&self, store: &mut impl Store, scratch: &mut Scratch) -> Inference {
        let Scratch { numbers: next, marks: paths, nodes: path, .. } = scratch;
        let (count, successors) = (self.successors.len(), &self.successors);
        let link = |from: usize, to: usize| successors[from].is(as_value(to));
        next.clear();
        next.extend(successors.iter().map(|&it| store.value(it).unwrap_or(-1)));
        let follow =
            |at: usize| usize::try_from(next[at]).ok().filter(|&to| to < count && to != at);
        // Each node's mark becomes the first node of its path. Until then, `count` says that it
        // has a predecessor.
        paths.clear();
        paths.resize(count, NONE);
        (0..count).filter_map(follow).for_each(|to| paths[to] = count);
        // The paths are walked first. What is left lies on cycles.
        for (mark, first) in [NONE, count].into_iter().flat_map(|m| (0..count).map(move |n| (m, n)))
        {
            if paths[first] != mark || follow(first).is_none() {
                continue;
            }
            path.clear();
            let mut at = Some(first);
            while let Some(node) = at.filter(|&node| paths[node] >= count) {
                paths[node] = first;
                path.push(node);
                at = follow(node);
            }
            let because = |why: &mut Vec<Atom>, also: Atom| {
                why.extend(path.windows(2).map(|pair| link(pair[0], pair[1])).chain([also]));
            };
            let closing = link(path[path.len() - 1], first);
            let mut stays = (0..count).filter(|&it| paths[it] != first).map(|it| link(it, it));
            if at == Some(first) {
                return stays.try_for_each(|it| store.infer(it, |_, why| because(why, closing)));
            }
            if path.len() > 1
                && !store.holds(!closing)
                && let Some(refuted) = stays.find(|&it| store.holds(!it))
            {
                store.infer(!closing, |_, why| because(why, !refuted))?;
            }
        }
        Ok(())
    }
}

/// The chosen nodes are joined to one another by chosen edges between chosen nodes.
#[derive(Clone, Debug)]
pub(crate) struct Connected {
    /// Whether each node is chosen.
    pub(crate) nodes: Box<[Atom]>,
    /// For each node, its neighbours and whether the edge to each is chosen.
    pub(crate) edges: Box<[Vec<(usize, Atom)>]>,
}

impl Connected {
    pub(super) fn subscribe(&self, subscribe: Subscribe<'_>) {
        let edges = self.edges.iter().flatten().map(|edge| !edge.1);
        for atom in self.nodes.iter().flat_map(|&node| [node, !node]).chain(edges) {
            let trigger = match atom.test {
                Test::AtLeast => Trigger::Raised,
                Test::Is => Trigger::Fixed,
                Test::IsNot => Trigger::Changed,
            };
            subscribe(atom.view, trigger);
        }
    }

    /// Rules out each node that a chosen one cannot reach, because of the cut round the smaller of
    /// their two components.
    pub(super) fn propagate<S: Store>(&self, store: &mut S, scratch: &mut Scratch) -> Inference {
        let Scratch { marks: components, nodes: reached, .. } = scratch;
        let Some(root) = self.nodes.iter().position(|&node| store.holds(node)) else {
            return Ok(());
        };
        components.clear();
        components.resize(self.nodes.len(), NONE);
        reached.clear();
        let mut main = 0..0;
        for first in std::iter::once(root).chain(0..self.nodes.len()) {
            if components[first] != NONE || store.holds(!self.nodes[first]) {
                continue;
            }
            let (begin, mut next) = (reached.len(), reached.len());
            components[first] = first;
            reached.push(first);
            while let Some(&node) = reached.get(next) {
                next += 1;
                for &(other, edge) in &self.edges[node] {
                    let is_open = || !store.holds(!edge) && !store.holds(!self.nodes[other]);
                    if components[other] == NONE && is_open() {
                        components[other] = first;
                        reached.push(other);
                    }
                }
            }
            if first == root {
                main = begin..next;
                continue;
            }
            let own = &reached[begin..];
            let smaller = if own.len() < main.len() { own } else { &reached[main.clone()] };
            let explain = |store: &S, why: &mut Vec<Atom>| {
                why.push(self.nodes[root]);
                for &(other, edge) in smaller.iter().flat_map(|&node| &self.edges[node]) {
                    if components[other] != components[smaller[0]] {
                        why.push(if store.holds(!edge) { !edge } else { !self.nodes[other] });
                    }
                }
            };
            // One chosen node makes the conflict, without an explanation for each of the others.
            let chosen = own.iter().find(|&&node| store.holds(self.nodes[node]));
            for &node in chosen.into_iter().chain(own) {
                store.infer(!self.nodes[node], explain)?;
            }
        }
        Ok(())
    }
}
