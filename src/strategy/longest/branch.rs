//! Branch and bound on a stage, posed as a problem for the general backtracking engine.

use std::cell::RefCell;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use super::block_graph::BlockGraph;
use super::bound::{UpperBound, lesser};
use super::incumbent::Incumbent;
use super::lagrangian::Shares;
use crate::graph::network::{SINK, SOURCE};
use crate::problem::{Cost, InPlace, Objective, SearchProblem, Solution};
use crate::run::{Facts, Halt, Record, Run};
use crate::strategy::backtrack::branch_and_bound;
use crate::strategy::exact::plus;

/// Improves the path and the bound until they meet, or for about `effort` if that is given.
pub(super) fn search<C: Cost>(
    graph: &BlockGraph<C>,
    shares: Option<&Shares>,
    best: &mut Incumbent<C>,
    effort: Option<f64>,
    run: &Run,
) -> Result<(), Halt> {
    // A bound looks at an edge in about a quarter of a unit of effort.
    let bounds = |effort: f64| (4.0 * effort / graph.edges.arc_count() as f64) as i64;
    let (bounds_left, discount) =
        (effort.map(|effort| AtomicI64::new(bounds(effort))), best.rounding());
    let walks = Walks { graph, shares, run, bounds_left, discount };
    let record = Record::detached(Objective::Longest);
    let tails = [SOURCE].into_iter().chain(best.arcs.iter().map(|&arc| graph.network.head(arc)));
    record.offer(Solution::new(
        walks.start(),
        tails.zip(best.arcs.iter().copied()).collect(),
        best.cost,
    ));
    record.prove_bound(best.bound);
    let ending = branch_and_bound(&walks, run, &record);

    let Facts { solution, bound, proved } = record.into_facts();
    if let Some(solution) = solution {
        (best.arcs, best.cost) =
            (solution.actions().map(|(_, arc)| arc).collect(), solution.cost());
    }
    let was_cut_short = walks.bounds_left.is_some_and(|left| left.into_inner() < 0);
    if let Some(bound) = bound.filter(|_| !was_cut_short) {
        best.bound = if proved { best.cost } else { lesser(best.bound, plus(bound, discount)) };
    }
    ending
}

/// A state holds every node visited, so that the bound can see them, and no state ever recurs.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Walk {
    head: u32,
    visited: Vec<bool>,
}

/// An arc, after the node that it leaves.
type Move = (u32, u32);

struct Walks<'a, C> {
    graph: &'a BlockGraph<C>,
    shares: Option<&'a Shares>,
    run: &'a Run,
    /// When these run out, every state is called dead. That winds the search up, and voids
    /// whatever it then claims to have proved.
    bounds_left: Option<AtomicI64>,
    /// Taken off each bound, so that a path which can only tie on paper is pruned.
    discount: C,
}

/// On a stage with more links than this, a bound takes far longer than a look at the clock.
const MANY_LINKS: usize = 2048;

impl<C: Cost> Walks<'_, C> {
    fn start(&self) -> Walk {
        let visited = self.graph.network.nodes().map(|node| node == SOURCE).collect();
        Walk { head: SOURCE, visited }
    }
}

impl<C: Cost> SearchProblem for Walks<'_, C> {
    type State = Walk;
    type Action = Move;
    type Cost = C;

    fn starts(&self) -> impl IntoIterator<Item = Walk> {
        [self.start()]
    }

    fn successors(&self, walk: &Walk, mut emit: impl FnMut(Move, Walk)) {
        self.actions(walk, |step| {
            let mut next = walk.clone();
            self.apply(&mut next, &step);
            emit(step, next);
        });
    }

    fn is_goal(&self, walk: &Walk) -> bool {
        walk.head == SINK
    }

    fn step_cost(&self) -> Option<impl Fn(&Walk, &Move) -> C + Sync> {
        Some(|_: &Walk, &(_, arc): &Move| self.graph.cost(arc))
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&Walk) -> Option<C> + Sync> {
        thread_local!(static BOUNDER: RefCell<UpperBound> = RefCell::default());
        Some(|walk: &Walk| {
            if self.bounds_left.as_ref().is_some_and(|left| left.fetch_sub(1, Relaxed) <= 0) {
                return None;
            }
            // The engine takes a bound for a small step, and may ask for a thousand in a row.
            if self.graph.edges.arc_count() > MANY_LINKS && self.run.check().is_err() {
                return Some(C::GREATEST);
            }
            let bound = BOUNDER.with_borrow_mut(|upper_bound| {
                upper_bound.bound(self.graph, self.shares, walk.head, &walk.visited)
            })?;
            Some(if C::INTEGRAL {
                bound
            } else {
                C::from_key((bound.to_f64() - self.discount.to_f64()).max(0.0).to_bits())
            })
        })
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn in_place(&self) -> Option<impl InPlace<Walk, Move>> {
        Some(self)
    }

    fn heap_bytes(&self, walk: &Walk) -> usize {
        walk.visited.len()
    }
}

impl<C: Cost> InPlace<Walk, Move> for Walks<'_, C> {
    fn actions(&self, walk: &Walk, mut emit: impl FnMut(Move)) {
        self.graph.moves(walk.head, &walk.visited).for_each(|arc| emit((walk.head, arc)));
    }

    fn apply(&self, walk: &mut Walk, &(_, arc): &Move) {
        walk.head = self.graph.network.head(arc);
        walk.visited[walk.head as usize] = true;
    }

    fn undo(&self, walk: &mut Walk, &(tail, _): &Move) {
        walk.visited[walk.head as usize] = false;
        walk.head = tail;
    }
}
