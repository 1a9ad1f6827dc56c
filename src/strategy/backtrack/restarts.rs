//! Short searches from the start, each in another order, until some solution is known.
//!
//! They run beside the systematic search, so completeness does not depend on them. They share one
//! copy of the start, which may learn from their failures.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::context::Local;
use super::cursor::Cursor;
use super::rules::UNBOUNDED;
use super::team::Team;
use super::trail::Trail;
use crate::problem::{InPlace, SearchProblem};
use crate::run::{Halt, luby};

/// The steps of the shortest attempt, beyond those that a descent without failures takes.
const UNIT: u64 = 128;

pub(super) struct Restarts<'a, P: SearchProblem> {
    cursor: Cursor<'a, P>,
    /// The number of the attempt under way, with the worker's in its upper half. So the first worker
    /// makes the attempts that it would make alone, and other threads can only help.
    attempt: u64,
    deepest: u64,
}

impl<'a, P: SearchProblem> Restarts<'a, P> {
    /// `None` if the problem's attempts do not differ.
    pub(super) fn new(team: &Team<'a, P>, start: &Arc<P::State>, worker: usize) -> Option<Self> {
        let (problem, attempt) = (team.context.problem, (worker as u64) << 32);
        let moves = problem.in_place()?;
        let mut trail = Trail::new(problem, Arc::clone(start));
        moves.restart(&mut trail.end, attempt).then(|| {
            let mut cursor = Cursor::new(trail, UNBOUNDED, &team.context);
            cursor.is_systematic = false;
            Self { cursor, attempt, deepest: 0 }
        })
    }

    /// Goes on for about this many steps.
    pub(super) fn spend(
        &mut self,
        steps: u64,
        team: &Team<'a, P>,
        local: &mut Local,
    ) -> Result<(), Halt> {
        for _ in 0..steps / UNIT {
            if !team.advance(&mut self.cursor, local, UNIT)? {
                // An attempt that ends has searched everything.
                if team.record.incumbent().is_none() && team.has_overflowed.load(Relaxed) {
                    return Ok(());
                }
                team.record.prove_complete();
                return Err(Halt::Found);
            }
            self.deepest = self.deepest.max(self.cursor.trail.depth() as u64);
            let budget = luby(u64::from(self.attempt as u32) + 1) * UNIT.max(self.deepest / 2);
            if self.cursor.memo.steps >= self.deepest + budget {
                self.attempt += 1;
                self.cursor.rewind(UNBOUNDED);
                if let Some(moves) = team.context.problem.in_place() {
                    moves.restart(&mut self.cursor.trail.end, self.attempt);
                }
            }
        }
        Ok(())
    }
}
