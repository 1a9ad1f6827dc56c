//! Short random searches near the incumbent.
//!
//! Backtracking changes its first moves last, so it may never undo a bad early move. A probe
//! keeps a random prefix of a best solution, and searches on from there for a few steps with ties
//! broken at random. It proves nothing, but what it finds prunes the search that does.

use std::sync::Arc;

use fastrand::Rng;

use super::context::Local;
use super::cursor::{Cursor, Event};
use super::rules::UNBOUNDED;
use super::team::Team;
use super::trail::Trail;
use crate::problem::{Objective, SearchProblem, SolutionOf};
use crate::run::Halt;

/// The steps of the shortest probe.
const UNIT: u64 = 128;

pub(super) struct Prober<P: SearchProblem> {
    random: Rng,
    /// The latest solution found that is as good as the incumbent. Changing it for an equal one
    /// lets the probes reach further.
    guide: Option<SolutionOf<P>>,
    probes: usize,
    /// The steps that may be spent on probes; negative after one that cost more than there was.
    credit: i64,
}

impl<P: SearchProblem> Prober<P> {
    pub(super) fn new(seed: usize) -> Self {
        Self { random: Rng::with_seed(seed as u64), guide: None, probes: 0, credit: 0 }
    }

    /// Probes for about this many steps.
    pub(super) fn spend(
        &mut self,
        steps: u64,
        team: &Team<'_, P>,
        local: &mut Local,
    ) -> Result<(), Halt> {
        let (context, rules) = (&team.context, team.context.rules);
        self.credit += steps.cast_signed();
        while self.credit > 0 {
            let tie = team.least().saturating_sub(1);
            if self.guide.as_ref().is_none_or(|guide| rules.score(guide.cost()) < tie) {
                self.guide = team.record.solution();
            }
            let Some(guide) = &self.guide else { return Ok(()) };
            let kept = self.random.u64(..=guide.length());
            let mut trail = Trail::new(context.problem, Arc::new(guide.start().clone()));
            for action in guide.actions().take(kept as usize) {
                trail.replay(action)?;
            }
            let mut cursor = Cursor::new(trail, UNBOUNDED, context);
            (cursor.least, cursor.is_systematic) = (tie, false);
            cursor.random = Some(self.random.fork());
            // Half of the probes are short, a quarter twice as long, and so on.
            self.probes += 1;
            let (until, mut event) = (UNIT << self.probes.trailing_zeros().min(6), Event::Solution);
            while event == Event::Solution {
                event = cursor.search(context, local, until)?;
                if let Some(solution) = cursor.take_solution() {
                    team.record.offer(self.guide.insert(solution).clone());
                }
            }
            // A step towards a longest path also rates its siblings, so it costs several moves.
            let prefix = if rules.objective == Objective::Longest { kept / 8 } else { kept };
            self.credit -= (cursor.memo.steps + prefix + 1).cast_signed();
        }
        Ok(())
    }
}
