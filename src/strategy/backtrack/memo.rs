//! A cursor's use of the table: it looks a state up on entering it, and stores it on leaving.

use super::context::Local;
use super::counter::{Difference, Total};
use super::rules::{Purpose, Rules, Score, UNBOUNDED};
use super::table::{LARGE, SubtreeTable};
use super::trail::Trail;
use crate::problem::SearchProblem;
use crate::problem::cost::sealed::Sealed;

/// In a branch and bound, the value of a state that leads to no goal.
const DEAD: Score = UNBOUNDED - 1;

/// The solutions found so far, and the states on the trail whose subtrees are being measured.
#[derive(Default)]
pub(super) struct Memo {
    pub(super) total: Total,
    /// The states entered so far.
    pub(super) steps: u64,
    frames: Vec<Frame>,
    /// The keys of the frames that are to be stored, where keys are words.
    keys: Vec<u64>,
}

struct Frame {
    depth: usize,
    /// The steps and the total before the state was entered.
    steps: u64,
    total: Total,
    is_stored: bool,
}

impl Memo {
    /// Begins to measure the subtree below the state that has just been entered.
    #[inline]
    pub(super) fn open(&mut self, depth: usize, is_stored: bool) {
        self.frames.push(Frame {
            depth,
            steps: self.steps - 1,
            total: self.total.clone(),
            is_stored,
        });
    }

    /// Whether the table makes it needless to search below the trail's end. If so, the solutions
    /// there have been added to the total.
    #[inline]
    pub(super) fn look_up<P: SearchProblem>(
        &mut self,
        trail: &Trail<'_, P>,
        (rules, least): (Rules, &mut Score),
        table: &SubtreeTable<P::State>,
        local: &mut Local,
    ) -> bool {
        let first = self.keys.len();
        if !table.push_key(trail.problem, (&trail.end, trail.cost().key()), &mut self.keys) {
            return false;
        }
        let is_hit = match table.get(trail.problem, &trail.end, &self.keys[first..]) {
            None => false,
            Some(DEAD) if rules.optimises() => true,
            Some(score) if rules.optimises() => {
                // The entry rests on an incumbent, which this cursor may not have read yet.
                *least = (*least).max(1);
                rules.score(trail.cost()) <= score
            }
            Some(count @ ..LARGE) => {
                self.total.add(count);
                true
            }
            Some(value) => {
                table.load_large(value).map(|count| self.total.add_big(&count)).is_some()
            }
        };
        if is_hit {
            self.keys.truncate(first);
            local.usage.hits += 1;
            local.levels.observe(trail.depth(), 0, table.lookup_cost);
        } else {
            self.open(trail.depth(), true);
        }
        is_hit
    }

    #[inline]
    pub(super) fn is_open(&self, depth: usize) -> bool {
        self.frames.last().is_some_and(|frame| frame.depth == depth)
    }

    /// The depth of the shallowest state that is being measured.
    pub(super) fn first_depth(&self) -> Option<usize> {
        self.frames.first().map(|frame| frame.depth)
    }

    /// Ends the measurement of the trail's end, whose whole subtree has been searched for solutions
    /// that score `least` or more.
    #[inline]
    pub(super) fn close<P: SearchProblem>(
        &mut self,
        trail: &Trail<'_, P>,
        (rules, least): (Rules, Score),
        table: Option<&SubtreeTable<P::State>>,
        local: &mut Local,
    ) {
        let Some(frame) = self.frames.pop() else { return };
        let steps = self.steps - frame.steps;
        local.levels.observe(frame.depth, steps, table.map_or(1, |table| table.lookup_cost));
        let Some(table) = table.filter(|_| frame.is_stored) else { return };
        let value = if rules.optimises() {
            // With no incumbent nothing was pruned, so there is no solution here at any cost.
            Some(if least == 0 { DEAD } else { rules.score(trail.cost()).min(DEAD - 1) })
        } else {
            // Where each solution has to be seen, only a subtree without any may be skipped.
            match self.total.since(&frame.total) {
                Difference::Small(0) => Some(0),
                _ if rules.purpose != Purpose::Count => None,
                Difference::Small(count @ ..LARGE) => Some(count),
                Difference::Small(count) => table.store_large(count.into()),
                Difference::Big(count) => table.store_large(count),
            }
        };
        let first = self.keys.len() - table.words.unwrap_or(0);
        if let Some(value) = value {
            table.insert(trail.problem, (&trail.end, &self.keys[first..]), value, steps);
            local.usage.stores += 1;
        }
        self.keys.truncate(first);
    }

    /// Gives up on the states down to `depth`, whose subtrees this cursor will not search in full.
    /// Keys are read from the top, so theirs can stay.
    pub(super) fn abandon(&mut self, depth: usize) {
        self.frames.drain(..self.frames.partition_point(|frame| frame.depth <= depth));
        if self.frames.is_empty() {
            self.keys.clear();
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.frames.capacity() * size_of::<Frame>() + 8 * self.keys.capacity()
    }
}
