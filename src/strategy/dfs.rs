//! Depth-first search, with an explicit stack and a visited set.

use super::path::{Adder, lift_to_goal, towards_goals};
use crate::problem::implicit::{ImplicitGraph, View};
use crate::problem::{Cost, Ranking, SearchProblem};
use crate::run::{Halt, RecordOf, Run, Unstored, footprint};
use crate::store::{Marks, Promotion, SegmentedVec, Visited, hash};

/// Finds some path, trying each state's successors in their order and no state twice.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let view = towards_goals(problem, run);
    let promotion = Promotion::new(&view, run, 1, 0);
    let mut seen = Seen { view, visited: Visited::hashed(run)?, promotion, marks: None };
    let (mut meter, mut lease, mut adder) = (run.meter(), run.batched_lease(), Adder::default());
    let owned = |state: &P::State| footprint(problem.heap_bytes(state));
    // States to try, each with its cost and its depth; and the way to the one being tried.
    let (mut stack, mut path): (SegmentedVec<_>, SegmentedVec<P::State>) = Default::default();
    let mut fresh = Vec::new();
    for start in problem.starts() {
        meter.tick()?;
        lease.grow(2 * size_of::<(P::State, P::Cost)>() + owned(&start))?;
        fresh.push((view.reduce(start), P::Cost::ZERO));
    }
    loop {
        while let Some((state, cost)) = fresh.pop() {
            lease.grow(owned(&state))?;
            stack.push((state, cost, path.len()), &mut lease)?;
        }
        meter.tick()?;
        let Some((state, cost, depth)) = stack.pop(&mut lease) else {
            return adder.conclude(record);
        };
        if !seen.insert(&state, run)? {
            lease.shrink(owned(&state));
            continue;
        }
        while path.len() > depth
            && let Some(left) = path.pop(&mut lease)
        {
            lease.shrink(owned(&left));
        }
        path.push(state, &mut lease)?;
        if problem.is_goal(&path[depth]) {
            lease.grow(depth * (size_of::<P::Action>() + size_of::<usize>()))?;
            let states: Vec<_> = (0..=depth).map(|at| &path[at]).collect();
            record.offer(lift_to_goal(view, &states)?);
            return Ok(());
        }
        meter.expand()?;
        let mut unstored = Unstored::default();
        view.neighbours(&path[depth], |step, next| {
            meter.generate(1);
            if !seen.contains(&next)
                && let Some(cost) = adder.add(cost, step)
                && unstored.admits(problem.heap_bytes(&next), run)
            {
                fresh.push((next, cost));
            }
        });
        unstored.is_large()?;
        adder.check()?;
    }
}

/// The store as a plain set, which needs no states once it is ranked.
struct Seen<'p, P: SearchProblem> {
    view: View<'p, P>,
    visited: Visited<P::State>,
    promotion: Promotion,
    marks: Option<Marks>,
}

impl<P: SearchProblem> Seen<'_, P> {
    #[inline]
    fn contains(&self, state: &P::State) -> bool {
        match (&self.marks, self.view.ranking()) {
            (Some(marks), Some(ranking)) => marks.view().get(ranking.rank(state)) != 0,
            _ => self.visited.find(&self.view, state).is_some(),
        }
    }

    /// Says whether the state is new.
    #[inline]
    fn insert(&mut self, state: &P::State, run: &Run) -> Result<bool, Halt> {
        let Self { view, visited, promotion, marks } = self;
        if let Some(ranking) = view.ranking() {
            if marks.is_none() && promotion.is_due(visited.len(), run) {
                let marks = marks.insert(Marks::new(run, ranking.size(), 1)?);
                for number in 0..visited.len() {
                    marks.view().claim(ranking.rank(visited.state(number)), 1, false)?;
                }
                *visited = Visited::hashed(run)?;
            }
            if let Some(marks) = marks {
                return marks.view().claim(ranking.rank(state), 1, false);
            }
        }
        Ok(visited.insert(view, hash(state) as u32, state.clone())?.is_none())
    }
}
