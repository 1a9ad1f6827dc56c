//! Breadth-first search for the longest path of an acyclic problem.
//!
//! There is no visited set, which would hide a longer way to a state. A state stands once in each
//! layer that it can be reached in, with the greatest cost of getting there in that many moves.

use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::View;
use crate::problem::{Cost, Objective, SearchProblem, Solution, moves};
use crate::run::{Halt, Lease, Meter, RecordOf, Run, add};
use crate::store::dominance::Fronts;
use crate::store::{SegmentedVec, Visited, hash};
use crate::strategy::starts::StartsLease;

/// The best way to a state in a layer.
struct Link<A, C> {
    cost: C,
    /// The link before and the action from it; for a start, its number and no action.
    from: usize,
    action: Option<A>,
}

struct Sweep<'p, P: SearchProblem> {
    problem: &'p P,
    starts: Vec<P::State>,
    /// Those of every layer, in order; the newest layer's are last.
    links: SegmentedVec<Link<P::Action, P::Cost>>,
    /// The link of the best goal.
    best: Option<usize>,
    fronts: Fronts<P::State>,
    meter: Meter,
    lease: Lease,
}

pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let (mut starts, mut lease) = (Vec::new(), StartsLease::default());
    lease.list_roots(&View::new(problem), run, &mut starts, |start| start)?;
    let mut sweep = Sweep {
        problem,
        starts,
        links: SegmentedVec::default(),
        best: None,
        fronts: Fronts::new(run),
        meter: run.meter(),
        lease: run.lease(),
    };
    let ending = sweep.run(run, record);
    sweep.offer(record);
    ending.map(|()| record.prove_complete())
}

impl<P: SearchProblem> Sweep<'_, P> {
    fn run(&mut self, run: &Run, record: &RecordOf<P>) -> Result<(), Halt> {
        let problem = self.problem;
        let (mut layer, mut fresh) = (Visited::hashed(run)?, Vec::new());
        for from in 0..self.starts.len() {
            let start = self.starts[from].clone();
            self.reach(&mut layer, start, Link { cost: P::Cost::ZERO, from, action: None })?;
        }
        for depth in 0_u64.. {
            if layer.len() == 0 {
                break;
            }
            run.show_depth(depth);
            let (first, mut next) = (self.links.len() - layer.len(), Visited::hashed(run)?);
            for from in first..first + layer.len() {
                let (state, paid) = (layer.state(from - first), self.links[from].cost);
                if problem.is_goal(state)
                    && self.best.is_none_or(|best| paid > self.links[best].cost)
                {
                    self.best = Some(from);
                }
                self.meter.expand()?;
                problem.successors(state, |action, next| fresh.push((action, next)));
                self.meter.generate(fresh.len());
                for (action, reached) in fresh.drain(..) {
                    let cost = add(paid, moves::cost(problem, state, &action))?;
                    self.reach(&mut next, reached, Link { cost, from, action: Some(action) })?;
                }
            }
            // Writing out the best path at every depth would take quadratic time.
            if depth < 64 || depth.is_power_of_two() {
                self.offer(record);
            }
            layer = next;
        }
        Ok(())
    }

    fn reach(
        &mut self,
        layer: &mut Visited<P::State>,
        state: P::State,
        link: Link<P::Action, P::Cost>,
    ) -> Result<(), Halt> {
        if let Some(dominance) = self.problem.dominance(Objective::Longest)
            && !self.fronts.admit(
                &dominance,
                &state,
                !link.cost.key(),
                self.problem.heap_bytes(&state),
            )
        {
            return Ok(());
        }
        let first = self.links.len() - layer.len();
        match layer.insert(&View::new(self.problem), hash(&state) as u32, state)? {
            None => self.links.push(link, &mut self.lease)?,
            Some(index) if link.cost > self.links[first + index].cost => {
                self.links[first + index] = link;
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn offer(&self, record: &RecordOf<P>) {
        let Some(mut link) = self.best.map(|best| &self.links[best]) else { return };
        let (cost, mut actions) = (link.cost, Vec::new());
        while let Some(action) = &link.action {
            actions.push(action.clone());
            link = &self.links[link.from];
        }
        actions.reverse();
        record.offer(Solution::new(self.starts[link.from].clone(), actions, cost));
    }
}
