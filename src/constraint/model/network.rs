//! The constraints, indexed by variable, and the state in which they propagate to a fixed point.

use std::fmt;
use std::hash::{Hash, Hasher};

use itertools::Itertools;

use super::domains::{Domains, Located, Slot};
use super::filters::{DistinctSlots, LiveRows, Pigeonhole};
use crate::constraint::builder::ModelBuilder;
use crate::constraint::lists::{Lists, RunQueue, bytes};
use crate::constraint::propagator::{
    Atom, Conflict, Inference, Propagator, Scratch, Store, Trigger, View,
};
use crate::constraint::statement::{Statement, ValueOrder};

/// How to split a variable's domain.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SplitRule {
    /// Its place among the author's variables.
    pub(super) index: usize,
    pub(super) descends: bool,
    /// Whether a constraint reads its bounds.
    pub(super) bounds_matter: bool,
}

impl SplitRule {
    fn for_each_variable(statement: &Statement) -> Vec<Self> {
        let mut splits = vec![Self::default(); statement.bounds.len()];
        statement.stated.iter().enumerate().for_each(|(at, it)| splits[it.variable()].index = at);
        for propagator in &statement.propagators {
            if !matches!(propagator, Propagator::NotEqual(_) | Propagator::Predicate(_)) {
                propagator.subscribe(&mut |view, _| splits[view.variable()].bounds_matter = true);
            }
        }
        for view in statement.objective.iter().flat_map(|it| statement.costly_views(it.view)) {
            let split = &mut splits[view.variable()];
            (split.descends, split.bounds_matter) = (view.is_negated(), true);
        }
        for phase in statement.phases.iter().rev() {
            let descends = matches!(phase.values, ValueOrder::Greatest | ValueOrder::UpperHalf);
            phase.variables.iter().for_each(|view| splits[view.variable()].descends = descends);
        }
        splits
    }
}

#[derive(Debug)]
enum Filter {
    Pigeonhole(Pigeonhole),
    Table(LiveRows),
}

/// It numbers the statement's propagators, then its own filters, then the statement's clauses.
#[derive(Debug)]
pub(super) struct ModelNetwork {
    pub(super) source: ModelBuilder,
    /// Those of all variables, and those of the author's, which alone are branched on.
    pub(super) slots: Vec<Slot>,
    pub(super) stated: Vec<Slot>,
    pub(super) splits: Vec<SplitRule>,
    filters: Vec<Filter>,
    /// For each variable, what runs after any change, and what runs once it is fixed, which
    /// includes the former.
    on_change: Lists<u32>,
    on_fix: Lists<u32>,
    /// For each variable, the groups that it is in, and its place in each.
    places: Lists<(u32, u32)>,
    groups: Vec<DistinctSlots>,
}

/// Bounds can converge a unit at a time, as those of `x < y` and `y < x` do, and the limits of a
/// search are not looked at within a move. So after this many runs for each constraint, or that
/// many more than one each, only a variable that becomes fixed queues more. Every constraint is
/// still checked in the end.
const MOST_RUNS_EACH: usize = 1 << 10;
const MOST_RUNS: usize = 1 << 22;

/// Fewer propagators than this are not sorted before the first propagation.
const FEWEST_SORTED: usize = 1 << 6;

impl ModelNetwork {
    /// The network, and the state in which its constraints have been propagated.
    pub(super) fn new(source: ModelBuilder) -> (Self, ModelState) {
        let statement = &source.statement;
        let (mut domains, slots) = Domains::new(&statement.bounds);
        let slot = |view: &View| slots[view.variable()];
        let (mut on_change, mut on_fix, mut places) = (Vec::new(), Vec::new(), Vec::new());
        let mut subscribe = |number: usize, view: View, trigger| {
            let pair = (view.variable() as u32, number as u32);
            on_fix.push(pair);
            on_change.extend((trigger != Trigger::Fixed).then_some(pair));
        };
        for (number, propagator) in statement.propagators.iter().enumerate() {
            propagator.subscribe(&mut |view, trigger| subscribe(number, view, trigger));
        }
        let mut constraints = statement.propagators.len();
        let mut add = |views: &mut dyn Iterator<Item = View>| {
            views.for_each(|view| subscribe(constraints, view, Trigger::Changed));
            constraints += 1;
        };
        let (mut filters, mut groups) = (Vec::new(), Vec::new());
        for table in &statement.tables {
            add(&mut table.variables.iter().copied());
            let columns = table.variables.iter().map(slot).collect_vec();
            filters.push(Filter::Table(LiveRows::new(&columns, &table.rows, &mut domains)));
        }
        for (number, group) in (0..).zip(&statement.groups) {
            let variables = group.iter().map(|member| member.view.variable() as u32);
            places.extend(variables.zip(0..).map(|(variable, place)| (variable, (number, place))));
            let members = DistinctSlots::new(group, &slots);
            if let Some(pigeonhole) = Pigeonhole::new(&members, &domains) {
                add(&mut group.iter().map(|member| member.view));
                filters.push(Filter::Pigeonhole(pigeonhole));
            }
            groups.push(members);
        }
        statement.clauses.iter().for_each(|clause| add(&mut clause.iter().map(|atom| atom.view)));
        let [on_change, on_fix] = [on_change, on_fix].map(|pairs| Lists::new(&pairs));
        let (places, stated) = (Lists::new(&places), statement.stated.iter().map(slot).collect());

        let (stage, queue) = (ModelStage::Consistent, RunQueue::full(constraints, |_| 0));
        let node = NodeStatus { stage, open: slots.len() as u32, first_open: 0 };
        let (history, flags, scratch) = Default::default();
        let mut start = ModelState { domains, node, history, queue, flags, scratch, seed: 0 };
        let splits = SplitRule::for_each_variable(statement);
        let network =
            Self { source, slots, stated, splits, filters, on_change, on_fix, places, groups };
        let prepared = network.prepare(&mut start.domains);
        network.propagate(&mut start, prepared, None);
        start.forget_history();
        (network, start)
    }

    /// Makes what inferences must come before the others. Those from single atoms keep variables in
    /// the ranges that propagators assume. Those along a chain `x < y < z` take two passes in the
    /// chain's order, but a pass for each link in another.
    fn prepare(&self, domains: &mut Domains) -> Inference {
        let (statement, slots) = (&self.source.statement, &self.slots);
        let mut store = Located { slots, domains };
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
        let scratch = &mut Scratch::default();
        order.iter().chain(order.iter().rev()).try_for_each(|it| it.propagate(&mut store, scratch))
    }

    /// Narrows each variable to a range, and then propagates. The state can undo it.
    #[inline]
    pub(super) fn narrow(&self, state: &mut ModelState, ranges: &[(Slot, i64, i64)]) {
        let mark = state.domains.trail.len();
        state.history.push((state.node, mark));
        if state.node.stage != ModelStage::Failed {
            let restrict = |&(slot, min, max)| state.domains.restrict(slot, min, max);
            let narrowed = ranges.iter().try_for_each(restrict);
            self.propagate(state, narrowed, Some(mark));
        }
    }

    /// Draws the consequences of the changes since the trail had the length `seen`, unless they
    /// have met a conflict. Without `seen` the changes cannot be undone.
    fn propagate(&self, state: &mut ModelState, changes: Inference, seen: Option<usize>) {
        // The other variables follow from the author's, unless propagation was cut short.
        for _ in 0..2 {
            let Ok(fixed) = changes.and_then(|()| self.run_queue(state, seen)) else {
                state.domains.newly_fixed.clear();
                while state.queue.pop().is_some() {}
                return state.node.stage = ModelStage::Failed;
            };
            let ModelState { domains, node, .. } = state;
            let rest = self.stated[node.first_open as usize..].iter();
            node.first_open += rest.take_while(|&&it| domains.value(it).is_some()).count() as u32;
            node.open -= fixed;
            if node.open == 0 || (node.first_open as usize) < self.stated.len() {
                return;
            }
            state.queue = RunQueue::full(state.queue.constraints(), |_| 0);
        }
        unreachable!("a constraint has left one of its own variables open");
    }

    /// Gives the number of variables that have become fixed.
    fn run_queue(&self, state: &mut ModelState, seen: Option<usize>) -> Result<u32, Conflict> {
        let ModelState { domains, queue, flags, scratch, .. } = state;
        let (statement, count) = (&self.source.statement, queue.constraints());
        let (is_final, mut seen) = (seen.is_none(), seen.unwrap_or(0));
        let (mut fixed, mut runs_left) = (0, (MOST_RUNS_EACH * count).min(MOST_RUNS + count));
        loop {
            while let Some(variable) = domains.newly_fixed.pop() {
                fixed += 1;
                for &(group, place) in self.places.get(variable as usize) {
                    self.groups[group as usize].exclude(domains, place as usize)?;
                }
                queue.wake(self.on_fix.get(variable as usize), |_| 0);
            }
            if runs_left > 0 {
                runs_left -= 1;
                for &(word, _) in &domains.trail[seen..] {
                    queue.wake(self.on_change.get(word as usize), |_| 0);
                }
            }
            if is_final {
                domains.trail.clear();
            }
            seen = domains.trail.len();
            let Some(number) = queue.pop() else { return Ok(fixed) };
            let store = &mut Located { slots: &self.slots, domains: &mut *domains };
            if let Some(propagator) = statement.propagators.get(number) {
                propagator.propagate(store, scratch)?;
                continue;
            }
            let number = number - statement.propagators.len();
            match self.filters.get(number) {
                Some(Filter::Pigeonhole(pigeonhole)) => pigeonhole.propagate(domains),
                Some(Filter::Table(table)) => table.propagate(domains, flags),
                None => propagate_clause(&statement.clauses[number - self.filters.len()], store),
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

/// The values that are still possible for each variable of a [`Model`](super::Model), which can
/// [read](super::Model::value) them.
#[derive(Clone)]
pub struct ModelState {
    pub(super) domains: Domains,
    pub(super) node: NodeStatus,
    /// The nodes above this one, each with the length that the trail had there.
    history: Vec<(NodeStatus, usize)>,
    /// The working memory of propagation. Between moves, nothing is queued.
    queue: RunQueue<1>,
    flags: Vec<bool>,
    scratch: Scratch,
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
