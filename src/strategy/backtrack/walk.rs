//! Lists the solutions of a problem one at a time.

use std::sync::Arc;

use super::context::{Backtracking, Local};
use super::cursor::{Cursor, Event};
use super::roots::distinct_starts;
use super::rules::{OnCycle, Purpose, Rules};
use super::trail::Trail;
use crate::problem::{Cost, Objective, SearchProblem, SolutionOf};
use crate::run::{Halt, Run};
use crate::strategy::starts::StartsLease;

/// Follows every path that repeats no state, depth first and in the problem's own order.
pub(crate) struct Walk<'p, P: SearchProblem> {
    context: Backtracking<'p, P>,
    local: Local,
    /// Listed at the first call of [`next`](Self::next).
    starts: Option<std::vec::IntoIter<Arc<P::State>>>,
    lease: StartsLease,
    cursor: Option<Cursor<'p, P>>,
}

/// What a [`Walk`] comes to next.
pub(crate) enum Found<S> {
    Solution(S),
    /// Only under [`OnCycle::GiveUp`]. The walk can go on, and then skips cycles.
    Cycle,
    End,
}

/// The steps between two chances for the table to grow.
const BATCH: u64 = 1 << 10;

impl<'p, P: SearchProblem> Walk<'p, P> {
    /// A walk to every solution, or to those that tie with an objective's optimum.
    pub(crate) fn new(
        problem: &'p P,
        optimum: Option<(Objective, P::Cost)>,
        on_cycle: OnCycle,
        run: &Run,
    ) -> Self {
        let context =
            Backtracking::new(problem, Rules::for_all(Purpose::List, optimum, on_cycle), run);
        Self {
            context,
            local: Local::new(run, 0),
            starts: None,
            lease: StartsLease::default(),
            cursor: None,
        }
    }

    /// From now on, lists only the solutions that cost less than this, of those that it would.
    pub(crate) fn want_cheaper_than(&mut self, cost: P::Cost) {
        let least = self.context.rules.score(cost).saturating_add(1);
        self.context.rules.least = least;
        self.cursor.iter_mut().for_each(|cursor| cursor.least = least);
    }

    /// After a halt it must not be called again.
    pub(crate) fn next(&mut self) -> Result<Found<SolutionOf<P>>, Halt> {
        let Self { context, local, starts, lease, .. } = self;
        let starts = match starts {
            Some(starts) => starts,
            None => {
                starts.insert(distinct_starts(context.problem, &context.run, lease)?.into_iter())
            }
        };
        let found = loop {
            let Some(cursor) = &mut self.cursor else {
                let Some(start) = starts.next() else { break Found::End };
                let bound = context.rules.bound(context.problem, &start, P::Cost::ZERO)?;
                let begin = |bound| Cursor::new(Trail::new(context.problem, start), bound, context);
                self.cursor = bound.map(begin);
                continue;
            };
            let event = cursor.search(context, local, cursor.memo.steps + BATCH)?;
            if let Some(solution) = cursor.take_solution() {
                break Found::Solution(solution);
            } else if event == Event::Cycle {
                context.rules.on_cycle = OnCycle::Skip;
                break Found::Cycle;
            } else if event == Event::Exhausted {
                self.cursor = None;
            } else {
                cursor.pay()?;
            }
        };
        local.meter.flush();
        Ok(found)
    }
}
