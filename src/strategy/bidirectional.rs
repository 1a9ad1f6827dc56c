//! Search from the starts and from the goals at once.

use super::best_first::{self, Order, SpareTree};
use super::bfs::Depth;
use super::layers::{SpareSweep, Sweep};
use super::path::{Ancestors, broken_path, lift_to_goal, towards_goals};
use super::{Begun, Turn};
use crate::problem::cost::sealed::Sealed;
use crate::problem::implicit::View;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Error, Halt, RecordOf, Run};
use crate::store::hash;

fn views<'p, P: SearchProblem>(problem: &'p P, run: &Run) -> Result<[View<'p, P>; 2], Halt> {
    let forward = towards_goals(problem, run);
    Ok([forward, forward.opposite().ok_or_else(broken_path)?])
}

/// Deepens the narrower side by a layer at a time. While the sides share no state, every path is
/// longer than their depths together, so the first state that they share lies on a shortest one.
pub(crate) fn by_layers<'a, P: SearchProblem>(
    problem: &'a P,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Begun<'a> {
    let (views, mut depth) = (views(problem, run)?, Depth::new(true));
    let mut ahead = Sweep::new(views[0], run, true, SpareSweep::default())?;
    let mut behind = Sweep::new(views[1], run, true, SpareSweep::default())?;
    ahead.advance(&|_| None)?;
    Ok(Some(Box::new(move |expansions| {
        let (turn, meeting) = depth.resume(run, record, expansions, &mut |depth| {
            let (growing, other) = if depth > 0 && ahead.width() <= behind.width() {
                (&mut ahead, &behind)
            } else {
                (&mut behind, &ahead)
            };
            let expanded = growing.width();
            Ok((growing.advance(&|states| other.first_known(states))?, growing.width(), expanded))
        })?;
        ahead.flush();
        behind.flush();
        if let Some(meeting) = meeting {
            let (mut first, mut second) = (Vec::new(), Vec::new());
            let mut path = ahead.ancestors(&meeting, &mut first)?;
            path.reverse();
            path.pop();
            path.append(&mut behind.ancestors(&meeting, &mut second)?);
            record.offer(lift_to_goal(views[0], &path)?);
        }
        Ok(turn)
    })))
}

/// Dijkstra's algorithm from both ends. Each state of a path that is cheaper than the two fronts
/// together has been closed by one side. So the path has a move between a state that one side has
/// closed and one that the other has, and whichever was closed later had been reached from both.
/// The search goes on, past the first meeting, until the fronts add up to the best meeting's cost.
pub(crate) fn by_cost<'a, P: SearchProblem>(
    problem: &'a P,
    run: &'a Run,
    record: &'a RecordOf<'a, P>,
) -> Begun<'a> {
    let views = views(problem, run)?;
    let begin = |view| best_first::begin(view, Order::Cost, run, SpareTree::default());
    let (mut ahead, mut behind) = (begin(views[0])?, begin(views[1])?);
    // The cost of the best meeting, and its numbers on the forward side and the backward.
    let mut best: Option<(P::Cost, [u32; 2])> = None;
    let (mut proved, mut has_overflowed) = (P::Cost::ZERO, false);
    Ok(Some(Box::new(move |mut expansions| {
        // Says whether the best meeting is the best solution.
        let mut meet = || -> Result<bool, Halt> {
            loop {
                let (Some(one), Some(other)) = (ahead.front()?, behind.front()?) else {
                    return Ok(true);
                };
                let sum = P::Cost::from_key(one).checked_add(P::Cost::from_key(other));
                proved = sum.unwrap_or(P::Cost::GREATEST);
                if best.is_some_and(|(cost, _)| cost <= proved) {
                    return Ok(true);
                } else if record.is_ended_by(proved) || expansions == 0 && best.is_none() {
                    return Ok(false);
                }
                let is_forward = ahead.tree.len() <= behind.tree.len();
                let (growing, other) =
                    if is_forward { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
                while !growing.is_between_batches() {
                    let Some(own) = growing.close_next()? else { continue };
                    if let Some(far) = other.find(growing.tree.state(own)) {
                        let total = growing.tree.cost(own).checked_add(other.tree.cost(far));
                        has_overflowed |= total.is_none();
                        if let Some(total) = total.filter(|&it| best.is_none_or(|old| it < old.0)) {
                            best = Some((total, if is_forward { [own, far] } else { [far, own] }));
                        }
                    }
                    growing.expand(own)?;
                    expansions = expansions.saturating_sub(1);
                }
            }
        };
        let ending = match meet() {
            // A side that runs out with some state too far has still closed all that are nearer.
            Err(Halt::Failed(error)) if *error == Error::CostOverflow && best.is_some() => Ok(true),
            ending => ending,
        };
        ahead.meter.flush();
        behind.meter.flush();
        // Once the sides have met, the proof is near, and the search does not pause.
        let is_paused = matches!(ending, Ok(false)) && expansions == 0 && best.is_none();
        if let Some((_, [last, first])) = best {
            let path = joined(ahead.tree.path(last), &behind.tree.path(first));
            record.offer(lift_to_goal(views[0], &path)?);
        }
        match ending {
            Ok(true) if has_overflowed && best.is_none() && record.incumbent().is_none() => {
                return Err(Error::CostOverflow.into());
            }
            Ok(true) => record.prove_complete(),
            _ => record.prove_bound(proved),
        }
        ending.map(|_| if is_paused { Turn::Paused(proved.to_f64()) } else { Turn::Ended })
    })))
}

/// Two paths, each from its root to the meeting, as one. They can share other states too, through
/// moves that cost nothing, so it crosses over at the first shared one.
fn joined<'s, S: Eq + std::hash::Hash>(mut ahead: Vec<&'s S>, behind: &[&'s S]) -> Vec<&'s S> {
    let mut seen = Ancestors::default();
    for state in behind {
        seen.push(hash(state), |_| false);
    }
    for at in 0..ahead.len() {
        let is_same = |place: usize| behind.get(place) == Some(&ahead[at]);
        if let Some(place) = seen.push(hash(&ahead[at]), is_same) {
            ahead.truncate(at);
            ahead.extend(behind[..=place].iter().rev());
            break;
        }
    }
    ahead
}
