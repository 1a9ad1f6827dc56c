//! A problem's starts and cursors, as the tasks of a team.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cursor::{Backtracking, Cursor, Event};
use super::memo::{Local, Memo};
use super::rules::{Score, UNBOUNDED};
use super::team::{BoxedSubtree, Root, Subtree, Task, Tasks, Team};
use super::trail::Trail;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Cost, InPlace, Objective, SearchProblem};
use crate::problem::{SolutionOf, SolutionSymmetry, moves};
use crate::run::{Halt, Lease, footprint};
use crate::store::hash;
use crate::strategy::path::Ancestors;

/// About what a start takes in the lists here, and as a task.
const BYTES_A_START: usize = 192;

/// The starts, of which a problem may list one twice, or list millions.
pub(super) fn distinct_starts<P: SearchProblem>(
    problem: &P,
    lease: &mut Lease,
) -> Result<Vec<Arc<P::State>>, Halt> {
    let (mut starts, mut seen) = (Vec::<Arc<P::State>>::new(), Ancestors::default());
    let mut listed = problem.starts().into_iter().zip(1_u64..).peekable();
    while let Some((start, number)) = listed.next() {
        if number.is_multiple_of(1024) {
            lease.run().check()?;
        }
        let owned = footprint(size_of::<P::State>() + problem.heap_bytes(&start));
        lease.grow(BYTES_A_START + owned)?;
        // Most problems have one start, which need not be hashed.
        let is_only = number == 1 && listed.peek().is_none();
        if !is_only && seen.push(hash(&start), |at| *starts[at] == start).is_some() {
            seen.pop();
        } else {
            starts.push(Arc::new(start));
        }
    }
    Ok(starts)
}

/// A task for each start, the first last, or in a count for each of its first moves under symmetry.
pub(super) fn roots<'a, P: SearchProblem>(
    context: &'a Backtracking<'a, P>,
    lease: &mut Lease,
) -> Result<Tasks<'a>, Halt> {
    let Backtracking { problem, rules, ref run, .. } = *context;
    let (mut starts, mut tasks) = (distinct_starts(problem, lease)?, Vec::new());
    let uses_symmetry = rules.is_counting() && !run.settings().ignores_symmetry;
    while let Some(start) = starts.pop() {
        let Some(bound) = rules.bound(problem, &start, P::Cost::ZERO)? else { continue };
        let mut add = |actions, weight| {
            if weight > 0 {
                let root = Prefix { context, start: Arc::clone(&start), actions };
                tasks.push((bound, Task::Root(Box::new(root), weight)));
            }
        };
        let is_split = problem.solution_symmetry().is_some_and(|symmetry| {
            uses_symmetry && symmetry.first_moves(&start, |first, weight| add(vec![first], weight))
        });
        if !is_split {
            add(Vec::new(), 1);
        }
    }
    Ok(tasks)
}

struct Prefix<'a, P: SearchProblem> {
    context: &'a Backtracking<'a, P>,
    start: Arc<P::State>,
    actions: Vec<P::Action>,
}

impl<'a, P: SearchProblem> Root<'a> for Prefix<'a, P> {
    fn begin(self: Box<Self>, bound: Score) -> Result<BoxedSubtree<'a>, Halt> {
        let Self { context, start, actions } = *self;
        let mut trail = Trail::new(context.problem, context.rules, start, actions)?;
        if let Some(moves) = context.problem.in_place().filter(|_| context.rules.is_counting()) {
            moves.begin_counting(&mut trail.end);
        }
        Ok(Box::new(Part { context, cursor: Cursor::new(trail, bound, context), guide: None }))
    }

    fn divide(&self, emit: &mut dyn FnMut(Box<dyn Root<'a> + 'a>)) -> Result<bool, Halt> {
        if const { !cfg!(feature = "cluster") } {
            return Ok(false);
        }
        let Self { context, ref start, ref actions } = *self;
        let trail = Trail::new(context.problem, context.rules, Arc::clone(start), actions.clone())?;
        if context.problem.is_goal(&trail.end) {
            return Ok(false);
        }
        moves::actions(context.problem, &trail.end, |action| {
            let actions = actions.iter().cloned().chain([action]).collect();
            emit(Box::new(Self { context, start: Arc::clone(start), actions }));
        });
        Ok(true)
    }
}

struct Part<'a, P: SearchProblem> {
    context: &'a Backtracking<'a, P>,
    cursor: Cursor<'a, P>,
    /// The latest solution that a probe has found as good as the incumbent. Changing it for an equal
    /// one lets the probes reach further.
    guide: Option<SolutionOf<P>>,
}

impl<'a, P: SearchProblem> Subtree<'a> for Part<'a, P> {
    fn advance(&mut self, steps: u64, team: &Team<'_>, local: &mut Local) -> Result<bool, Halt> {
        let Self { context, cursor, .. } = self;
        let until = cursor.memo.steps + steps;
        loop {
            cursor.least = cursor.least.max(team.least());
            let event = cursor.search(context, local, until);
            if let (Some(solution), Some(record)) = (cursor.take_solution(), context.record) {
                record.offer(solution);
                if !context.rules.optimises() || record.is_proved() {
                    return Err(Halt::Found);
                }
            }
            if cursor.overflow.is_some() {
                team.has_overflowed.store(true, Relaxed);
            }
            match event? {
                Event::Solution => {}
                Event::Paused => return cursor.pay().map(|()| true),
                Event::Exhausted => return Ok(false),
                Event::Cycle => return Err(Halt::Found),
            }
        }
    }

    fn memo(&self) -> &Memo {
        &self.cursor.memo
    }

    fn depth(&self) -> usize {
        self.cursor.trail.depth()
    }

    fn bound(&self) -> Score {
        self.cursor.bound()
    }

    fn split(&mut self) -> Option<BoxedSubtree<'a>> {
        Some(Box::new(Self { cursor: self.cursor.split(self.context)?, guide: None, ..*self }))
    }

    fn fork(&self) -> Option<BoxedSubtree<'a>> {
        self.context.problem.in_place()?;
        let cursor = self.aside(self.cursor.trail.start.clone()?, Vec::new()).ok()?;
        Some(Box::new(Self { cursor, guide: None, ..*self }))
    }

    fn restart(&mut self, attempt: u64) -> bool {
        let Some(moves) = self.context.problem.in_place() else { return false };
        self.cursor.rewind(UNBOUNDED);
        moves.restart(&mut self.cursor.trail.end, attempt)
    }

    fn probe(&mut self, tie: Score, steps: u64, local: &mut Local) -> Result<u64, Halt> {
        let Backtracking { problem, rules, record, .. } = *self.context;
        let Some(record) = record.filter(|_| rules.has_estimate(problem)) else { return Ok(steps) };
        if self.guide.as_ref().is_none_or(|guide| rules.score(guide.cost().key()) < tie) {
            self.guide = record.solution();
        }
        let Some(guide) = &self.guide else { return Ok(steps) };
        let kept = local.random.u64(..=guide.length());
        let prefix = guide.actions().take(kept as usize).collect();
        let mut cursor = self.aside(Arc::new(guide.start().clone()), prefix)?;
        (cursor.least, cursor.random) = (tie, Some(local.random.fork()));
        let mut event = Event::Solution;
        while event == Event::Solution {
            event = cursor.search(self.context, local, steps)?;
            if let Some(solution) = cursor.take_solution() {
                record.offer(self.guide.insert(solution).clone());
            }
        }
        // A step towards a longest path also rates its siblings, so it costs several moves.
        let replayed = if rules.objective == Objective::Longest { kept / 8 } else { kept };
        Ok(cursor.memo.steps + replayed + 1)
    }
}

impl<'a, P: SearchProblem> Part<'a, P> {
    /// A cursor that the proof does not rest on.
    fn aside(&self, start: Arc<P::State>, actions: Vec<P::Action>) -> Result<Cursor<'a, P>, Halt> {
        let trail = Trail::new(self.context.problem, self.context.rules, start, actions)?;
        let mut cursor = Cursor::new(trail, UNBOUNDED, self.context);
        cursor.is_systematic = false;
        Ok(cursor)
    }
}
