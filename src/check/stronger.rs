//! The law of stronger heuristics: each is admissible.

use super::limits::Limits;
use super::report::Finding;
use crate::pattern::Schedule;
use crate::problem::StrongerHeuristic;
use crate::run::Halt;

/// A stage is built if it has at most this many states for each state of the sample.
const STATES_FOR_A_SAMPLE: u64 = 64;

/// Builds the stages in turn, and calls `admissible` on the problem's heuristic after each.
pub(super) fn test(
    offer: Option<StrongerHeuristic<'_>>,
    limits: &Limits,
    admissible: &dyn Fn() -> Option<Finding>,
) -> Option<Finding> {
    let mut schedule = Schedule::new(Some(offer?), None, &limits.run);
    let most_states = (limits.states as u64).saturating_mul(STATES_FOR_A_SAMPLE);
    let mut finding = match admissible() {
        None => return Some(Finding::Broken("the problem has no heuristic to strengthen".into())),
        Some(finding) if schedule.latest().is_some() => finding,
        Some(_) => Finding::Untested("the tables are too large for this number of samples".into()),
    };
    while !matches!(finding, Finding::Broken(_)) {
        finding = match schedule.advance(most_states) {
            Ok(true) => admissible()?,
            Err(Halt::Failed(error)) => return Some(Finding::Broken(error.to_string())),
            Ok(false) | Err(_) => break,
        };
    }
    Some(match (finding, schedule.latest()) {
        (Finding::Broken(fault), Some(name)) => Finding::Broken(format!("with `{name}`, {fault}")),
        (finding, _) => finding,
    })
}
