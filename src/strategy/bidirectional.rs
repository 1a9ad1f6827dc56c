//! Search from the starts and from the goals at once.

use super::best_first::{Order, Wave};
use super::heading::Heading;
use super::path::{Adder, connect};
use super::{bfs, layers};
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, SearchProblem};
use crate::run::{Halt, RecordOf, Run};

/// Finds a shortest path, in a problem that can go backward.
pub(crate) fn search<P: SearchProblem>(
    problem: &P,
    run: &Run,
    record: &RecordOf<P>,
) -> Result<(), Halt> {
    if problem.step_cost().is_some() {
        by_cost(problem, run, record)
    } else {
        by_layers(problem, run, record)
    }
}

/// Deepens the narrower side by a layer at a time. While the sides share no state, every path is
/// longer than their depths together, so the first state that they share lies on a shortest one.
fn by_layers<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> Result<(), Halt> {
    let mut ahead = layers::sweep(Heading::forward(problem), run, true)?;
    let mut behind = layers::sweep(Heading::backward(problem), run, true)?;
    ahead.advance(&|_| None)?;
    for depth in 0.. {
        if bfs::reach_depth(problem, run, record, depth)? {
            break;
        }
        let (growing, other) = if depth > 0 && ahead.width() <= behind.width() {
            (&mut ahead, &behind)
        } else {
            (&mut behind, &ahead)
        };
        if let Some(meeting) = growing.advance(&|states| other.first_known(states))? {
            let (first, second) = (ahead.trail(meeting.clone())?, behind.trail(meeting)?);
            record.offer(connect(problem, first.iter().rev().chain(&second[1..]))?);
            break;
        }
        if growing.width() == 0 {
            record.prove_complete();
            break;
        }
    }
    Ok(())
}

/// Dijkstra's algorithm from both ends. A path that is cheaper than the two fronts together has a
/// move from a state that one side has settled to one that the other has, and whichever was
/// settled later saw it. So the search goes on, past the first meeting, until the fronts add up to
/// the best meeting's cost.
fn by_cost<P: SearchProblem>(problem: &P, run: &Run, record: &RecordOf<P>) -> Result<(), Halt> {
    let mut ahead = Wave::new(Heading::forward(problem), Order::Cost, run)?;
    let mut behind = Wave::new(Heading::backward(problem), Order::Cost, run)?;
    let mut adder = Adder::default();
    // The cost of the best meeting, and its states on the forward side and the backward.
    let mut best: Option<(P::Cost, [u32; 2])> = None;
    let mut proved = P::Cost::ZERO;
    let mut meet = || -> Result<(), Halt> {
        for turn in 0_u64.. {
            let fronts = [ahead.front(), behind.front()].map(|front| front.map(P::Cost::from_key));
            // The argument needs both sides' roots to be settled, so costs of zero go first.
            let forward = match fronts {
                [Some(front), _] if front == P::Cost::ZERO => true,
                [_, Some(front)] if front == P::Cost::ZERO => false,
                [Some(one), Some(other)] => {
                    proved = one.checked_add(other).unwrap_or(P::Cost::GREATEST);
                    if best.is_some_and(|(cost, _)| cost <= proved) {
                        break;
                    }
                    turn % 2 == 0
                }
                _ => break,
            };
            let (growing, other) =
                if forward { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
            let Some(node) = growing.settle()? else { continue };
            let mut look = |state: &P::State, cost: P::Cost| {
                if let Some((id, rest)) = other.settled(state)
                    && let Some(total) = adder.add(cost, rest)
                    && best.is_none_or(|(least, _)| total < least)
                {
                    best = Some((total, if forward { [node.id, id] } else { [id, node.id] }));
                }
            };
            look(growing.state(node.id), node.cost);
            growing.expand(node, &mut look)?;
        }
        Ok(())
    };
    let ending = meet();
    if let Some((_, [last_ahead, first_behind])) = best {
        record
            .offer(connect(problem, joined(ahead.trail(last_ahead), &behind.trail(first_behind)))?);
    }
    if ending.is_err() {
        record.prove_bound(proved);
        return ending;
    }
    adder.absorb(ahead.adder());
    adder.absorb(behind.adder());
    adder.conclude::<P>(record)
}

/// Two trails, each from the meeting back to its root, as one path. They can share states, at the
/// meeting or through moves that cost nothing, so it crosses over at the first shared one.
fn joined<'s, S: Eq + std::hash::Hash>(ahead: Vec<&'s S>, behind: &[&'s S]) -> Vec<&'s S> {
    let places: foldhash::HashMap<&S, usize> = behind.iter().copied().zip(0..).collect();
    let mut path: Vec<&S> = ahead.into_iter().rev().collect();
    let (kept, skipped) = (0..path.len())
        .find_map(|at| places.get(path[at]).map(|&place| (at, place)))
        .unwrap_or((path.len(), 0));
    path.truncate(kept);
    path.extend(&behind[skipped..]);
    path
}
