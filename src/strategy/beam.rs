//! Beam search: breadth-first, but keeping only the most promising states of each layer.

use super::heading::Heading;
use super::path::{Adder, connect};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, HeapLease, RecordOf, Run};
use crate::store::{Queue, SegmentedVec, Table, hash};

const DEFAULT_WIDTH: usize = 1000;

/// Looks for a path, keeping a fixed number of states a layer. It proves nothing by failing.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let width = run.settings().width.unwrap_or(DEFAULT_WIDTH);
    let heading = Heading::forward(problem);
    // Every state that was ever kept, so that the beam cannot circle; and its cost and parent.
    let mut kept = Table::new(run)?;
    let mut links: SegmentedVec<(P::Cost, Option<usize>)> = SegmentedVec::default();
    let (mut meter, mut lease, mut adder) = (run.meter(), run.lease(), Adder::default());
    let mut fresh: Vec<_> = heading.roots().into_iter().map(|root| (P::Cost::ZERO, root)).collect();
    let mut layer = 0..0;
    for depth in 0.. {
        run.show_depth(depth);
        let (mut candidates, mut heap) = (Queue::new(run), HeapLease::new(run));
        let roots = (depth == 0).then_some(None);
        for parent in roots.into_iter().chain(layer.map(Some)) {
            if let Some(index) = parent {
                meter.expand()?;
                heading.neighbours(kept.state(index), |step, next| fresh.push((step, next)));
                meter.generate(fresh.len());
            }
            let paid = parent.map_or(P::Cost::ZERO, |index| links[index].0);
            for (step, state) in fresh.drain(..) {
                let estimate =
                    problem.heuristic().map_or(P::Cost::ZERO, |heuristic| heuristic(&state));
                if kept.find(hash(&state) as u32, &state).is_none()
                    && let Some(cost) = adder.add(paid, step)
                    && let Some(total) = adder.add(cost, estimate)
                {
                    // A goal is never crowded out.
                    let priority =
                        if problem.is_goal(&state) { 0 } else { total.key().saturating_add(1) };
                    let tie = if priority == 0 { cost } else { estimate };
                    heap.add(problem.heap_bytes(&state));
                    candidates.push(priority, tie.key(), (state, cost, parent))?;
                }
            }
            heap.commit()?;
            adder.check()?;
        }

        let first = kept.len();
        while kept.len() - first < width
            && let Some(priority) = candidates.peek()
            && let Some((state, cost, parent)) = candidates.pop_at(priority)
        {
            meter.tick()?;
            if kept.insert(hash(&state) as u32, state, |state| problem.heap_bytes(state))?.is_none()
            {
                links.push((cost, parent), &mut lease)?;
            }
            if priority == 0 {
                let trail: Vec<_> = std::iter::successors(Some(first), |&at| links[at].1).collect();
                record.offer(connect(problem, trail.iter().rev().map(|&at| kept.state(at)))?);
                return Ok(());
            }
        }
        layer = first..kept.len();
        if layer.is_empty() {
            break;
        }
    }
    adder.excuse::<P>(record)
}
