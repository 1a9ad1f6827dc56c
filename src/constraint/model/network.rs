//! The constraints, indexed by variable, and their propagation to a fixed point.

use std::collections::VecDeque;

use itertools::Itertools;

use super::domains::{Domains, Located, Slot};
use super::pigeonhole::Pigeonhole;
use super::table::Table;
use crate::constraint::lists::{Lists, bytes};
use crate::constraint::propagator::{
    Atom, Conflict, Inference, Propagator, Scratch, Store, Trigger, View,
};
use crate::constraint::statement::Statement;

/// The rules that only backtracking has.
#[derive(Debug)]
enum Filter {
    Pigeonhole(Pigeonhole),
    Table(Table),
}

/// It numbers the statement's propagators, then its own filters, then the statement's clauses.
#[derive(Debug)]
pub(super) struct Network {
    pub(super) slots: Vec<Slot>,
    filters: Vec<Filter>,
    /// For each variable, what runs after any change, and what runs once it is fixed, which
    /// includes the former.
    on_change: Lists<u32>,
    on_fix: Lists<u32>,
    /// For each variable, the groups that it is in, and its place in each.
    memberships: Lists<(u32, u32)>,
    /// The members of each all-different constraint, shifted by their offsets.
    groups: Vec<Box<[Slot]>>,
}

/// The working memory of propagation. Between calls, nothing is queued.
#[derive(Clone, Debug, Default)]
pub(super) struct Workspace {
    queue: VecDeque<u32>,
    is_queued: Vec<bool>,
    flags: Vec<bool>,
    scratch: Scratch,
}

/// Bounds can converge a unit at a time, as those of `x < y` and `y < x` do, and the limits of a
/// search are not looked at within a move. So after this many runs for each constraint, or that
/// many more than one each, only a variable that becomes fixed queues more. Every constraint is
/// still checked in the end.
const MOST_RUNS_EACH: usize = 1 << 10;
const MOST_RUNS: usize = 1 << 22;

/// Fewer propagators than this are not sorted before the first propagation.
const FEWEST_SORTED: usize = 1 << 6;

impl Network {
    pub(super) fn new(statement: &Statement) -> (Self, Domains) {
        let (mut domains, slots) = Domains::new(&statement.bounds);
        let (mut on_change, mut on_fix, mut memberships) = (Vec::new(), Vec::new(), Vec::new());
        let mut subscribe = |number: usize, view: View, trigger| {
            let pair = (view.variable() as u32, number as u32);
            on_fix.push(pair);
            if trigger != Trigger::Fixed {
                on_change.push(pair);
            }
        };
        for (number, propagator) in statement.propagators.iter().enumerate() {
            propagator.subscribe(&mut |view, trigger| subscribe(number, view, trigger));
        }
        let (mut filters, mut groups, first) =
            (Vec::new(), Vec::new(), statement.propagators.len());
        for table in &statement.tables {
            table
                .variables
                .iter()
                .for_each(|&it| subscribe(first + filters.len(), it, Trigger::Changed));
            let columns = table.variables.iter().map(|view| slots[view.variable()]).collect_vec();
            filters.push(Filter::Table(Table::new(&columns, &table.rows, &mut domains)));
        }
        for (number, group) in (0..).zip(&statement.groups) {
            let members = group.iter().map(|it| slots[it.view.variable()].shifted(it.offset));
            let members: Box<[Slot]> = members.collect();
            if let Some(pigeonhole) = Pigeonhole::new(&members, &domains) {
                group
                    .iter()
                    .for_each(|it| subscribe(first + filters.len(), it.view, Trigger::Changed));
                filters.push(Filter::Pigeonhole(pigeonhole));
            }
            memberships
                .extend((0..).zip(&members).map(|(place, it)| (it.variable, (number, place))));
            groups.push(members);
        }
        for (number, clause) in (first + filters.len()..).zip(&statement.clauses) {
            clause.iter().for_each(|atom| subscribe(number, atom.view, Trigger::Changed));
        }
        let [on_change, on_fix] = [on_change, on_fix].map(|pairs| Lists::new(&pairs));
        (
            Self {
                slots,
                filters,
                on_change,
                on_fix,
                memberships: Lists::new(&memberships),
                groups,
            },
            domains,
        )
    }

    /// Makes what inferences must come before the others. Those from single atoms keep variables in
    /// the ranges that propagators assume. Those along a chain `x < y < z` take two passes in the
    /// chain's order, but a pass for each link in another.
    pub(super) fn prepare(&self, statement: &Statement, domains: &mut Domains) -> Inference {
        let mut store = Located { slots: &self.slots, domains };
        let mut units = statement.clauses.iter().filter(|clause| clause.len() < 2);
        units.try_for_each(|clause| propagate_clause(clause, &mut store))?;
        if statement.propagators.len() < FEWEST_SORTED {
            return Ok(());
        }
        let (mut links, mut waiting) = (Vec::new(), vec![0_u32; self.slots.len()]);
        for propagator in &statement.propagators {
            if let Propagator::Linear(sum) = propagator
                && let [(a, _), (b, _)] = sum.terms[..]
                && sum.condition == Atom::TRUE
                && a.is_negated() != b.is_negated()
            {
                let (lesser, greater) = if b.is_negated() { (a, b) } else { (b, a) };
                links.push((lesser.variable() as u32, (greater.variable(), propagator)));
                waiting[greater.variable()] += 1;
            }
        }
        let (links, mut order) = (Lists::new(&links), Vec::new());
        let mut ready = waiting.iter().positions(|&count| count == 0).collect_vec();
        while let Some(variable) = ready.pop() {
            for &(next, propagator) in links.get(variable) {
                order.push(propagator);
                waiting[next] -= 1;
                ready.extend((waiting[next] == 0).then_some(next));
            }
        }
        let (mut passes, scratch) =
            (order.iter().chain(order.iter().rev()), &mut Scratch::default());
        passes.try_for_each(|propagator| propagator.propagate(&mut store, scratch))
    }

    /// Queues every constraint.
    pub(super) fn wake_all(&self, statement: &Statement, workspace: &mut Workspace) {
        let count = statement.propagators.len() + self.filters.len() + statement.clauses.len();
        (workspace.queue, workspace.is_queued) = ((0..count as u32).collect(), vec![true; count]);
    }

    /// Draws the consequences of the changes since the trail had the length `seen`, and gives the
    /// number of variables that have become fixed. Without `seen` the changes cannot be undone.
    pub(super) fn propagate(
        &self,
        statement: &Statement,
        domains: &mut Domains,
        workspace: &mut Workspace,
        seen: Option<usize>,
    ) -> Result<u32, Conflict> {
        let result = self.run_queue(statement, domains, workspace, seen);
        if result.is_err() {
            domains.newly_fixed.clear();
            while workspace.dequeue().is_some() {}
        }
        result
    }

    fn run_queue(
        &self,
        statement: &Statement,
        domains: &mut Domains,
        workspace: &mut Workspace,
        seen: Option<usize>,
    ) -> Result<u32, Conflict> {
        let (count, is_final, mut seen) =
            (workspace.is_queued.len(), seen.is_none(), seen.unwrap_or(0));
        let (mut fixed, mut runs_left) = (0, (MOST_RUNS_EACH * count).min(MOST_RUNS + count));
        loop {
            while let Some(variable) = domains.newly_fixed.pop() {
                fixed += 1;
                for &(group, place) in self.memberships.get(variable as usize) {
                    exclude(domains, &self.groups[group as usize], place as usize)?;
                }
                workspace.enqueue(self.on_fix.get(variable as usize));
            }
            if runs_left > 0 {
                runs_left -= 1;
                for &(word, _) in &domains.trail[seen..] {
                    workspace.enqueue(self.on_change.get(word as usize));
                }
            }
            if is_final {
                domains.trail.clear();
            }
            seen = domains.trail.len();
            let Some(number) = workspace.dequeue() else { return Ok(fixed) };
            let mut store = Located { slots: &self.slots, domains: &mut *domains };
            if let Some(propagator) = statement.propagators.get(number) {
                propagator.propagate(&mut store, &mut workspace.scratch)?;
                continue;
            }
            let number = number - statement.propagators.len();
            match self.filters.get(number) {
                Some(Filter::Pigeonhole(pigeonhole)) => pigeonhole.propagate(domains),
                Some(Filter::Table(table)) => table.propagate(domains, &mut workspace.flags),
                None => {
                    propagate_clause(&statement.clauses[number - self.filters.len()], &mut store)
                }
            }?;
        }
    }
}

fn propagate_clause(clause: &[Atom], store: &mut impl Store) -> Inference {
    let mut open = clause.iter().filter(|&&atom| !store.holds(!atom));
    match (open.next(), open.next()) {
        (None, _) => Err(Conflict),
        (Some(&atom), None) => store.infer_from(atom, []),
        _ => Ok(()),
    }
}

/// Removes the value of the fixed member at `place` from the others. Those that are fixed are
/// included, since an interval may have kept a value that was taken.
#[inline]
fn exclude(domains: &mut Domains, members: &[Slot], place: usize) -> Inference {
    let (value, _) = domains.bounds(members[place]);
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
            domains.remove(chunk[holders.trailing_zeros() as usize], value)?;
            holders &= holders - 1;
        }
    }
    Ok(())
}

impl Workspace {
    #[inline]
    fn enqueue(&mut self, numbers: &[u32]) {
        for &number in numbers {
            if !std::mem::replace(&mut self.is_queued[number as usize], true) {
                self.queue.push_back(number);
            }
        }
    }

    #[inline]
    fn dequeue(&mut self) -> Option<usize> {
        let number = self.queue.pop_front()? as usize;
        self.is_queued[number] = false;
        Some(number)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        4 * self.queue.capacity() + bytes(&self.is_queued) + bytes(&self.flags)
    }
}
