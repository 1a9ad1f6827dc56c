//! Beam search: breadth-first, but keeping only the most promising states of each layer.

use super::best_first::narrow;
use super::path::{Adder, lift_to_goal, towards_goals};
use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::ImplicitGraph;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, RecordOf, Run, footprint};
use crate::store::{SegmentedVec, Visited, hash};
use crate::strategy::starts::StartsLease;

const DEFAULT_WIDTH: usize = 1000;

/// Looks for a path, keeping a fixed number of states a layer. It proves nothing by failing.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    let (view, width) =
        (towards_goals(problem, run), run.settings().width.unwrap_or(DEFAULT_WIDTH));
    // Every state that was ever kept, so that the beam returns to none; and its cost and parent.
    let mut kept = Visited::hashed(run)?;
    let mut links: SegmentedVec<(P::Cost, Option<usize>)> = SegmentedVec::default();
    let (mut meter, mut adder) = (run.meter(), Adder::default());
    let (mut fresh, mut candidates, mut order) = (Vec::new(), Vec::new(), Vec::new());
    let mut lease_of_roots = StartsLease::default();
    lease_of_roots.list_roots(&view, run, &mut fresh, |root| (P::Cost::ZERO, root))?;
    let mut layer = 0..0;
    for depth in 0.. {
        run.show_depth(depth);
        let (roots, mut owned) = ((depth == 0).then_some(None), 0);
        for parent in roots.into_iter().chain(layer.map(Some)) {
            if let Some(number) = parent {
                meter.expand()?;
                view.neighbours(kept.state(number), |step, next| fresh.push((step, next)));
                meter.generate(fresh.len());
            }
            let paid = parent.map_or(P::Cost::ZERO, |number| links[number].0);
            for (step, state) in fresh.drain(..) {
                if kept.find(&view, &state).is_none()
                    && let Some(cost) = adder.add(paid, step)
                    && let estimate = view.estimate(&state)
                    && let Some(total) = adder.add(cost, estimate)
                {
                    // A goal comes before every other state.
                    let (priority, tie) = if problem.is_goal(&state) {
                        (0, cost)
                    } else {
                        (total.key().saturating_add(1), estimate)
                    };
                    let bytes = footprint(problem.heap_bytes(&state));
                    kept.lease.grow(bytes)?;
                    kept.lease.reserve(&mut order, 1)?;
                    kept.lease.reserve(&mut candidates, 1)?;
                    owned += bytes;
                    order.push((priority, narrow::<P::Cost>(tie.key()), candidates.len()));
                    candidates.push(Some((state, cost, parent)));
                }
            }
            adder.check()?;
        }

        let first = kept.len();
        kept.lease.shrink(owned);
        order.sort_unstable();
        for (priority, _, place) in order.drain(..) {
            meter.tick()?;
            let Some((state, cost, parent)) = candidates[place].take() else { continue };
            if kept.insert(&view, hash(&state) as u32, state)?.is_none() {
                links.push((cost, parent), &mut kept.lease)?;
            }
            if priority == 0 {
                let numbers = std::iter::successors(Some(first), |&at| links[at].1);
                let mut path: Vec<_> = numbers.map(|at| kept.state(at)).collect();
                path.reverse();
                record.offer(lift_to_goal(view, &path)?);
                return Ok(());
            }
            if kept.len() - first == width {
                break;
            }
        }
        candidates.clear();
        layer = first..kept.len();
        if layer.is_empty() {
            break;
        }
    }
    adder.check_overflow::<P>(record)
}
