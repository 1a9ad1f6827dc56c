//! Depth-first search, with an explicit stack and a visited set.

use super::path::{Adder, lift_to_goal, towards_goals};
use crate::problem::implicit::ImplicitGraph;
use crate::problem::{Cost, Ranking, SearchProblem};
use crate::run::{Halt, RecordOf, Run, Unstored, footprint};
use crate::store::{Marks, Promotion, SegmentedVec, Visited, hash};
use crate::strategy::starts::StartsLease;

/// Finds some path, trying each state's successors in their order and no state twice.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let view = towards_goals(problem, run);
    let mut seen = Seen::Hashed(Visited::hashed(run)?, Promotion::new(&view, run, 1, 0));
    let (mut meter, mut lease, mut adder) = (run.meter(), run.batched_lease(), Adder::default());
    let owned = |state: &P::State| footprint(problem.heap_bytes(state));
    // States to try, each with its cost and its depth; and the way to the one being tried.
    let (mut stack, mut path): (SegmentedVec<_>, SegmentedVec<P::State>) = Default::default();
    let mut fresh = Vec::new();
    let mut roots = StartsLease::default();
    roots.list_roots(&view, run, &mut fresh, |root| (root, P::Cost::ZERO))?;
    loop {
        while let Some((state, cost)) = fresh.pop() {
            lease.grow(owned(&state))?;
            stack.push((state, cost, path.len()), &mut lease)?;
        }
        meter.tick()?;
        let Some((state, cost, depth)) = stack.pop(&mut lease) else {
            return adder.conclude::<P>(record);
        };
        if !seen.insert(&view, &state, run)? {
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
            if !seen.contains(&view, &next)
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
enum Seen<S> {
    Hashed(Visited<S>, Promotion),
    Ranked(Marks),
}

impl<S: Clone + Eq + std::hash::Hash> Seen<S> {
    #[inline]
    fn contains(&self, graph: &impl ImplicitGraph<State = S>, state: &S) -> bool {
        match self {
            Self::Hashed(visited, _) => visited.find(graph, state).is_some(),
            Self::Ranked(marks) => {
                graph.ranking().is_some_and(|ranking| marks.view().get(ranking.rank(state)) != 0)
            }
        }
    }

    /// Says whether the state is new.
    #[inline]
    fn insert(
        &mut self,
        graph: &impl ImplicitGraph<State = S>,
        state: &S,
        run: &Run,
    ) -> Result<bool, Halt> {
        if let (Self::Hashed(visited, promotion), Some(ranking)) = (&mut *self, graph.ranking())
            && promotion.is_due(visited.len(), run)
        {
            let marks = Marks::new(run, ranking.size(), 1)?;
            for number in 0..visited.len() {
                marks.view().claim(ranking.rank(visited.state(number)), 1, false)?;
            }
            *self = Self::Ranked(marks);
        }
        match (self, graph.ranking()) {
            (Self::Hashed(visited, _), _) => {
                Ok(visited.insert(graph, hash(state) as u32, state.clone())?.is_none())
            }
            (Self::Ranked(marks), Some(ranking)) => {
                marks.view().claim(ranking.rank(state), 1, false)
            }
            (Self::Ranked(_), None) => unreachable!("a problem keeps its abilities"),
        }
    }
}
