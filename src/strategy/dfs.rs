//! Depth-first search, with an explicit stack and a visited set.

use super::path::{Adder, lift_to_goal, towards_goals};
use crate::problem::implicit::ImplicitGraph;
use crate::problem::{Cost, Ranking, SearchProblem};
use crate::run::{MayHalt, RecordOf, Run, Unstored, footprint};
use crate::store::{Marks, Promotion, SegmentedVec, Visited, hash};

/// Finds some path, trying each state's successors in their order and no state twice.
pub(crate) fn search<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> MayHalt {
    let view = towards_goals(problem, run);
    // The states seen are hashed at first. Once they are marked by rank, none need be stored.
    let (mut visited, mut marks) = (Visited::hashed(run)?, None);
    let mut promotion = Promotion::new(&view, run, 1, 0);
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
        if let (None, Some(ranking)) = (&marks, view.ranking())
            && promotion.is_due(visited.len(), run)
        {
            let marks = marks.insert(Marks::new(run, ranking.size(), 1)?);
            for number in 0..visited.len() {
                marks.view().claim(ranking.rank(visited.state(number)), 1, false)?;
            }
            visited = Visited::hashed(run)?;
        }
        let ranked = marks.as_ref().zip(view.ranking());
        let is_new = match &ranked {
            Some((marks, ranking)) => marks.view().claim(ranking.rank(&state), 1, false)?,
            None => visited.insert(&view, hash(&state) as u32, state.clone())?.is_none(),
        };
        if !is_new {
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
            let is_new = match &ranked {
                Some((marks, ranking)) => marks.view().get(ranking.rank(&next)) == 0,
                None => visited.find(&view, &next).is_none(),
            };
            if is_new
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
