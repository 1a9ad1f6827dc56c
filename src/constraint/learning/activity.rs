//! Which variables have been in recent conflicts, and the values that they last had.

use super::trail::{Bound, NONE, Trail};
use crate::constraint::lists::bytes;

#[derive(Clone, Copy, Debug)]
struct Scored {
    score: f64,
    /// Its value when it was last fixed, or before that the one to try first.
    phase: i64,
    /// Its place in the heap, or [`NONE`].
    place: u32,
}

/// A heap of the variables by activity. It may also hold some that are fixed. One whose score is 0
/// is never in it.
#[derive(Clone, Debug)]
pub(super) struct Activity {
    entries: Vec<Scored>,
    heap: Vec<u32>,
    bump: f64,
    pub(super) decay: f64,
}

impl Activity {
    /// The most that a variable should score before any conflict.
    pub(super) const UNTRIED: f64 = 1e-9;

    pub(super) fn new(decay: f64) -> Self {
        Self { entries: Vec::new(), heap: Vec::new(), bump: 1.0, decay }
    }

    /// Makes room for this many variables.
    #[inline]
    pub(super) fn extend(&mut self, variables: usize) {
        self.entries.resize(variables, Scored { score: 0.0, phase: 0, place: NONE });
    }

    #[inline]
    pub(super) fn phase(&self, variable: usize) -> i64 {
        self.entries[variable].phase
    }

    pub(super) fn is_tried(&self, variable: usize) -> bool {
        self.entries[variable].score > Self::UNTRIED
    }

    /// Makes a variable a candidate again, which will be given this value first.
    #[inline]
    pub(super) fn release(&mut self, variable: usize, phase: i64) {
        let entry = &mut self.entries[variable];
        entry.phase = phase;
        if entry.place == NONE && entry.score > 0.0 {
            self.heap.push(variable as u32);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    /// Adds to a variable's score, in units of what a conflict adds now.
    #[inline]
    pub(super) fn reward(&mut self, variable: usize, share: f64) {
        let entry = &mut self.entries[variable];
        entry.score += share * self.bump;
        let place = entry.place;
        if place != NONE {
            self.rise(variable, place as usize);
        }
    }

    /// Notes that a bound has taken part in a conflict.
    #[inline]
    pub(super) fn bump(&mut self, trail: &Trail, bound: Bound) {
        if let Some(lit) = trail.find_literal(bound) {
            self.reward(lit.variable(), 1.0);
        }
    }

    /// Makes later conflicts count for more.
    pub(super) fn decay(&mut self) {
        self.bump /= self.decay;
        if self.bump > 1e200 {
            for entry in self.entries.iter_mut().filter(|entry| entry.score > 0.0) {
                entry.score = (entry.score / self.bump).max(f64::MIN_POSITIVE);
            }
            self.bump = 1.0;
        }
    }

    /// The most active variable that is open.
    #[inline]
    pub(super) fn best(&mut self, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        loop {
            let top = *self.heap.first()? as usize;
            if is_open(top) {
                return Some(top);
            }
            self.entries[top].place = NONE;
            if let Some(last) = self.heap.pop().filter(|_| !self.heap.is_empty()) {
                self.sink(last as usize);
            }
        }
    }

    #[inline]
    fn score_at(&self, place: usize) -> f64 {
        self.entries[self.heap[place] as usize].score
    }

    #[inline]
    fn put(&mut self, variable: usize, place: usize) {
        (self.heap[place], self.entries[variable].place) = (variable as u32, place as u32);
    }

    #[inline]
    fn rise(&mut self, variable: usize, mut place: usize) {
        let score = self.entries[variable].score;
        while place > 0 && self.score_at((place - 1) / 2) < score {
            self.put(self.heap[(place - 1) / 2] as usize, place);
            place = (place - 1) / 2;
        }
        self.put(variable, place);
    }

    /// Finds a variable's place from the top down.
    fn sink(&mut self, variable: usize) {
        let (score, mut place) = (self.entries[variable].score, 0);
        while 2 * place + 1 < self.heap.len() {
            let (left, right) = (2 * place + 1, (2 * place + 2).min(self.heap.len() - 1));
            let child = if self.score_at(right) > self.score_at(left) { right } else { left };
            if self.score_at(child) <= score {
                break;
            }
            self.put(self.heap[child] as usize, place);
            place = child;
        }
        self.put(variable, place);
    }

    pub(super) fn heap_bytes(&self) -> usize {
        bytes(&self.entries) + bytes(&self.heap)
    }
}
