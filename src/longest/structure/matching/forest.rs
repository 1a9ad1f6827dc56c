//! The alternating trees of a search, and the events that are still to come.
//!
//! As time passes, the duals of the vertices in *even* blossoms fall and those in *odd* blossoms
//! rise, and the blossoms' own duals make up for it. An *event* is the moment when an edge out of
//! an even blossom has no slack left, or an odd blossom no dual.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::blossoms::Weight;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Outside,
    Even,
    /// With the half by which the tree enters, or `NONE` at the root.
    Odd(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TreeEvent {
    Tight(u32),
    /// The odd blossom with this leader has no dual left.
    Spent(u32),
}

/// Between searches it is empty.
#[derive(Default)]
pub(super) struct AlternatingTrees {
    /// The label and the tree of each outermost blossom, by leader.
    pub(super) labels: Vec<(Label, u32)>,
    /// The leaders that have been in each tree.
    pub(super) trees: Vec<Vec<u32>>,
    /// The trees whose root is unmatched.
    pub(super) roots: u32,
    pub(super) is_marked: Vec<bool>,
    /// The vertices whose edges are still to be looked at.
    pub(super) unscanned: Vec<u32>,
    pub(super) now: Weight,
    /// No later event matters.
    pub(super) horizon: Weight,
    /// For a vertex outside the trees, only the earliest edge into it is scheduled.
    pub(super) earliest: Vec<Weight>,
    approached: Vec<u32>,
    /// Events are checked when they are taken, so none is ever withdrawn.
    due: VecDeque<TreeEvent>,
    later: BinaryHeap<Reverse<(Weight, TreeEvent)>>,
}

impl AlternatingTrees {
    pub(super) const BYTES_PER_VERTEX: usize = size_of::<(Label, u32)>() + size_of::<Weight>() + 13;

    pub(super) fn new(vertices: usize) -> Self {
        Self {
            labels: vec![(Label::Outside, 0); vertices],
            is_marked: vec![false; vertices],
            earliest: vec![Weight::MAX; vertices],
            ..Self::default()
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.labels.len() * Self::BYTES_PER_VERTEX
            + self.trees.capacity() * (size_of::<Vec<u32>>() + 32)
            + self.approached.capacity() * size_of::<u32>()
            + self.due.capacity() * size_of::<TreeEvent>()
            + self.later.capacity() * size_of::<(Weight, TreeEvent)>()
    }

    #[inline]
    pub(super) fn schedule(&mut self, time: Weight, event: TreeEvent) {
        if time == self.now {
            self.due.push_back(event);
        } else if time <= self.horizon {
            self.later.push(Reverse((time, event)));
        }
    }

    /// Schedules a half from an even vertex to one outside the trees.
    #[inline]
    pub(super) fn approach(&mut self, vertex: u32, half: u32, slack: Weight) {
        let (time, earliest) = (self.now + slack, &mut self.earliest[vertex as usize]);
        if time < *earliest && time <= self.horizon {
            if std::mem::replace(earliest, time) == Weight::MAX {
                self.approached.push(vertex);
            }
            self.schedule(time, TreeEvent::Tight(half));
        }
    }

    /// Schedules a half between the last two trees. It ends the search, if nothing does sooner.
    pub(super) fn schedule_end(&mut self, time: Weight, half: u32) {
        if time == self.now {
            self.due.push_front(TreeEvent::Tight(half));
        } else {
            self.schedule(time, TreeEvent::Tight(half));
        }
        self.horizon = self.horizon.min(time);
    }

    /// The next event and its time.
    pub(super) fn next(&mut self) -> Option<(Weight, TreeEvent)> {
        let due = self.due.pop_front().map(|event| (self.now, event));
        due.or_else(|| self.later.pop().map(|Reverse(next)| next))
    }

    /// How far the duals of the vertices under this leader have moved.
    #[inline]
    pub(super) fn drift(&self, leader: u32) -> Weight {
        match self.labels[leader as usize].0 {
            Label::Outside => 0,
            Label::Even => -self.now,
            Label::Odd(_) => self.now,
        }
    }

    /// Forgets all but the labels.
    pub(super) fn clear(&mut self) {
        self.approached.drain(..).for_each(|vertex| self.earliest[vertex as usize] = Weight::MAX);
        self.trees.clear();
        self.unscanned.clear();
        self.due.clear();
        self.later.clear();
        (self.now, self.roots) = (0, 0);
    }
}
