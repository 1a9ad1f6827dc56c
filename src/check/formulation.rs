//! The law of [`InPlace::formulation`](crate::InPlace::formulation).

use super::report::Finding;
use super::sample::Sample;
use crate::SearchProblem;
use crate::constraint::engine::Learner;
use crate::problem::cost::sealed::Sealed;
use crate::problem::moves;
use crate::run::{Halt, Run, Settings};
use crate::strategy::learning;

/// How many of its solutions are replayed, and the decisions in which they must be found.
const MOST_SOLUTIONS: usize = 32;
const MOST_DECISIONS: u64 = 1 << 14;

impl<P: SearchProblem> Sample<'_, P> {
    /// Its solutions must be the problem's, and if there are few, no fewer than the sample's goals.
    pub(super) fn formulation(&self) -> Option<Finding> {
        let formulation = learning::formulation(self.problem)?;
        let run = Run::new(&Settings {
            node_limit: Some(MOST_DECISIONS),
            threads: Some(1),
            ..Settings::default()
        });
        let mut found = 0;
        let mut test = || {
            let mut learner = Learner::for_all(&formulation, None, &run)?;
            while found < MOST_SOLUTIONS {
                let Some(values) = learner.next()? else {
                    let goals =
                        self.states.iter().filter(|state| self.problem.is_goal(state)).count();
                    let least = if formulation.is_projected { goals.min(1) } else { goals };
                    return Ok((found < least).then(|| {
                        format!("it has {found} solutions, but there are {goals} goals")
                    }));
                };
                let solution = learning::solution(self.problem, &values)?;
                let mut end = solution.start().clone();
                let costs = solution
                    .actions()
                    .map(|it| Some(moves::play(self.problem, &mut end, &it)?.key()));
                if costs.sum::<Option<u64>>() != Some(values.1) || !self.problem.is_goal(&end) {
                    return Ok(Some(
                        "one of its solutions does not reach a goal at its cost".to_owned(),
                    ));
                }
                found += 1;
            }
            Ok::<_, Halt>(None)
        };
        Some(match test() {
            Ok(Some(fault)) => Finding::Broken(fault),
            Err(Halt::Failed(error)) => Finding::Broken(error.to_string()),
            Err(_) if found == 0 => Finding::Untested("no solution was found soon".into()),
            _ => Finding::Held,
        })
    }
}
