//! Depth-first search, with an explicit stack and a visited set.

use super::heading::Heading;
use super::layers::MOST_RANKS;
use super::path::{Adder, connect};
use crate::problem::{Cost, Ranking, SearchProblem};
use crate::run::{Halt, HeapLease, RecordOf, Run};
use crate::store::{Marks, SegmentedVec, Table, chosen_ranking, hash};

/// Finds some path, trying each state's successors in their order and no state twice.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let heading = Heading::forward(problem);
    let mut visited = match chosen_ranking(problem, run, 1, MOST_RANKS) {
        Some(ranking) => Visited::Ranked(Marks::new(run, ranking.size(), 1)?, ranking),
        None => Visited::Hashed(Table::new(run)?),
    };
    let (mut meter, mut lease, mut heap) = (run.meter(), run.lease(), HeapLease::new(run));
    let mut adder = Adder::default();
    // States to try, each with its cost and its depth; and the way to the one being tried.
    let (mut stack, mut path): (SegmentedVec<_>, SegmentedVec<P::State>) = Default::default();
    let mut fresh: Vec<_> = heading.roots().into_iter().map(|root| (root, P::Cost::ZERO)).collect();
    loop {
        for (state, cost) in fresh.drain(..).rev() {
            heap.add(problem.heap_bytes(&state));
            stack.push((state, cost, path.len()), &mut lease)?;
        }
        heap.commit()?;
        meter.tick()?;
        let Some((state, cost, depth)) = stack.pop(&mut lease) else {
            return adder.conclude::<P>(record);
        };
        if !visited.insert(&state, problem)? {
            heap.remove(problem.heap_bytes(&state));
            continue;
        }
        while path.len() > depth
            && let Some(left) = path.pop(&mut lease)
        {
            heap.remove(problem.heap_bytes(&left));
        }
        path.push(state, &mut lease)?;
        if problem.is_goal(&path[depth]) {
            lease.grow(depth * size_of::<P::Action>())?;
            record.offer(connect(problem, (0..=depth).map(|at| &path[at]))?);
            return Ok(());
        }
        meter.expand()?;
        heading.neighbours(&path[depth], |step, next| {
            meter.generate(1);
            if !visited.contains(&next)
                && let Some(cost) = adder.add(cost, step)
            {
                fresh.push((next, cost));
            }
        });
        adder.check()?;
    }
}

enum Visited<S, R> {
    Hashed(Table<S>),
    Ranked(Marks, R),
}

impl<S: Clone + Eq + std::hash::Hash, R: Ranking<S>> Visited<S, R> {
    #[inline]
    fn contains(&self, state: &S) -> bool {
        match self {
            Self::Hashed(table) => table.find(hash(state) as u32, state).is_some(),
            Self::Ranked(marks, ranking) => marks.view().get(ranking.rank(state)) != 0,
        }
    }

    /// Says whether the state is new.
    #[inline]
    fn insert(&mut self, state: &S, problem: &impl SearchProblem<State = S>) -> Result<bool, Halt> {
        match self {
            Self::Hashed(table) => {
                let known = table
                    .insert(hash(state) as u32, state.clone(), |kept| problem.heap_bytes(kept))?;
                Ok(known.is_none())
            }
            Self::Ranked(marks, ranking) => marks.view().claim(ranking.rank(state), 1, false),
        }
    }
}
