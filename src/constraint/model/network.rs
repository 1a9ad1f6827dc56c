//! The constraints, indexed by variable, and their propagation to a fixed point.

use std::collections::VecDeque;

use super::domains::{Conflict, Domains, Slot};
use super::linear::{Linear, NotEqual};
use super::pigeonhole::Pigeonhole;
use super::predicate::Predicate;
use super::table::Table;

/// Each must refuse an assignment of all its variables that breaks it, and may remove only values
/// that no solution has.
#[derive(Debug)]
pub(super) enum Propagator {
    Linear(Linear),
    NotEqual(NotEqual),
    Pigeonhole(Pigeonhole),
    Predicate(Predicate),
    Table(Table),
}

#[derive(Debug)]
pub(super) struct Network {
    pub(super) slots: Vec<Slot>,
    watchers: Vec<Watchers>,
    /// Each with its variables.
    propagators: Vec<(Propagator, Box<[u32]>)>,
    /// The members of each all-different constraint, shifted by their offsets.
    groups: Vec<Box<[Slot]>>,
}

/// What must run after a change to one variable.
#[derive(Clone, Debug, Default)]
struct Watchers {
    /// The propagators to run after any change.
    on_change: Vec<u32>,
    /// The propagators to run once it is fixed, which include those.
    on_fix: Vec<u32>,
    /// The groups that it is in, and its place in each.
    groups: Vec<(u32, u32)>,
}

/// The working memory of propagation. Between calls, nothing is queued.
#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    flags: Vec<bool>,
    values: Vec<i64>,
}

/// The constraint that met a conflict.
#[derive(Clone, Copy, Debug)]
pub(super) enum FailedConstraint {
    Propagator(u32),
    /// Two variables that must differ.
    Pair([u32; 2]),
}

/// Bounds can converge a unit at a time, as those of `x < y` and `y < x` do, and the limits of a
/// search are not looked at within a move. So after this many runs for each propagator, only a
/// variable that becomes fixed queues more. Every constraint is still checked in the end.
const MOST_RUNS: usize = 1 << 10;

impl Network {
    pub(super) fn new(slots: Vec<Slot>) -> Self {
        let watchers = vec![Watchers::default(); slots.len()];
        Self { slots, watchers, propagators: Vec::new(), groups: Vec::new() }
    }

    pub(super) fn add(&mut self, propagator: Propagator, scope: Box<[u32]>) {
        let index = self.propagators.len() as u32;
        let awaits_fixing =
            matches!(propagator, Propagator::NotEqual(_) | Propagator::Predicate(_));
        for &variable in &scope {
            let watchers = &mut self.watchers[variable as usize];
            watchers.on_fix.push(index);
            if !awaits_fixing {
                watchers.on_change.push(index);
            }
        }
        self.propagators.push((propagator, scope));
    }

    pub(super) fn add_all_different(&mut self, members: Box<[Slot]>) {
        for (place, member) in (0..).zip(&members) {
            self.watchers[member.variable as usize].groups.push((self.groups.len() as u32, place));
        }
        self.groups.push(members);
    }

    /// A workspace with every propagator queued, for the first propagation.
    pub(super) fn first_workspace(&self) -> Workspace {
        let count = self.propagators.len();
        let (queue, is_queued) = ((0..count as u32).collect(), vec![true; count]);
        Workspace { queue, is_queued, ..Workspace::default() }
    }

    /// The variables of the constraint that met a conflict.
    pub(super) fn scope<'a>(&'a self, failed: &'a FailedConstraint) -> &'a [u32] {
        match failed {
            FailedConstraint::Propagator(index) => &self.propagators[*index as usize].1,
            FailedConstraint::Pair(pair) => pair,
        }
    }

    /// Draws the consequences of the changes since the trail had the length `seen`, and gives the
    /// number of variables that have become fixed.
    pub(super) fn propagate(
        &self,
        domains: &mut Domains,
        workspace: &mut Workspace,
        seen: usize,
    ) -> Result<u32, FailedConstraint> {
        let result = self.run_queue(domains, workspace, seen);
        if result.is_err() {
            domains.newly_fixed.clear();
            while workspace.dequeue().is_some() {}
        }
        result
    }

    fn run_queue(
        &self,
        domains: &mut Domains,
        workspace: &mut Workspace,
        mut seen: usize,
    ) -> Result<u32, FailedConstraint> {
        let (mut fixed, mut runs_left) = (0, MOST_RUNS * self.propagators.len());
        loop {
            while let Some(variable) = domains.newly_fixed.pop() {
                fixed += 1;
                let watchers = &self.watchers[variable as usize];
                for &(group, place) in &watchers.groups {
                    exclude(domains, &self.groups[group as usize], place as usize)?;
                }
                workspace.enqueue(&watchers.on_fix);
            }
            if runs_left > 0 {
                runs_left -= 1;
                for &(word, _) in &domains.trail[seen..] {
                    if let Some(watchers) = self.watchers.get(word as usize) {
                        workspace.enqueue(&watchers.on_change);
                    }
                }
                seen = domains.trail.len();
            }
            let Some(index) = workspace.dequeue() else { return Ok(fixed) };
            let result = match &self.propagators[index as usize].0 {
                Propagator::Linear(linear) => linear.propagate(domains),
                Propagator::NotEqual(not_equal) => not_equal.propagate(domains),
                Propagator::Pigeonhole(pigeonhole) => pigeonhole.propagate(domains),
                Propagator::Predicate(own) => own.propagate(domains, &mut workspace.values),
                Propagator::Table(table) => table.propagate(domains, &mut workspace.flags),
            };
            result.map_err(|Conflict| FailedConstraint::Propagator(index))?;
        }
    }
}

/// Removes the value of the fixed member at `place` from the others. Those that are fixed are
/// included, since an interval may have kept a value that was taken.
#[inline]
fn exclude(domains: &mut Domains, members: &[Slot], place: usize) -> Result<(), FailedConstraint> {
    let own = members[place];
    let (value, _) = domains.bounds(own);
    // Which members have the value is hard to predict, so it is first found without branches.
    for (first, chunk) in (0..).step_by(64).zip(members.chunks(64)) {
        let mut holders = 0_u64;
        for &other in chunk.iter().rev() {
            holders = holders << 1 | u64::from(domains.contains(other, value));
        }
        if (first..first + 64).contains(&place) {
            holders ^= 1 << (place - first);
        }
        while holders != 0 {
            let other = chunk[holders.trailing_zeros() as usize];
            holders &= holders - 1;
            let result = domains.remove(other, value);
            result.map_err(|Conflict| FailedConstraint::Pair([own.variable, other.variable]))?;
        }
    }
    Ok(())
}

impl Workspace {
    #[inline]
    fn enqueue(&mut self, propagators: &[u32]) {
        for &index in propagators {
            if !std::mem::replace(&mut self.is_queued[index as usize], true) {
                self.queue.push_back(index);
            }
        }
    }

    #[inline]
    fn dequeue(&mut self) -> Option<u32> {
        self.queue.pop_front().inspect(|&index| self.is_queued[index as usize] = false)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let flags = self.is_queued.capacity() + self.flags.capacity();
        4 * self.queue.capacity() + flags + 8 * self.values.capacity()
    }
}
