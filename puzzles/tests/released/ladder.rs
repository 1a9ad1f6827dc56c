//! A puzzle with every ability: climb a ladder by one rung or two.

use statewalk::{
    Direct, InPlace, Objective, Plan, Predecessors, Ranking, Request, SearchProblem, Solution,
};

/// Climb a ladder
#[derive(Clone, Copy, Debug, clap::Args)]
pub(crate) struct Ladder {
    pub(crate) rungs: u64,
}

impl SearchProblem for Ladder {
    type State = u64;
    type Action = u64;
    type Cost = u64;

    fn starts(&self) -> impl IntoIterator<Item = u64> {
        [0]
    }
    fn successors(&self, rung: &u64, mut emit: impl FnMut(u64, u64)) {
        self.actions(rung, |up| emit(up, rung + up));
    }
    fn is_goal(&self, rung: &u64) -> bool {
        *rung == self.rungs
    }
    /// One rung costs 2, and two cost 3.
    fn step_cost(&self) -> Option<impl Fn(&u64, &u64) -> u64 + Sync> {
        Some(|_: &u64, up: &u64| up + 1)
    }
    fn heuristic(&self) -> Option<impl Fn(&u64) -> u64 + Sync> {
        Some(|rung: &u64| self.rungs - rung)
    }
    fn optimistic_bound(&self) -> Option<impl Fn(&u64) -> Option<u64> + Sync> {
        Some(|rung: &u64| Some(2 * (self.rungs - rung)))
    }
    fn ranking(&self) -> Option<impl Ranking<u64>> {
        Some(self)
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = u64>> {
        Some([self.rungs])
    }
    fn is_reversible(&self) -> bool {
        false
    }
    fn predecessors(&self) -> Option<impl Predecessors<u64, u64>> {
        Some(self)
    }
    fn is_acyclic(&self) -> bool {
        true
    }
    fn in_place(&self) -> Option<impl InPlace<u64, u64>> {
        Some(self)
    }
    fn direct(&self, request: &Request<'_>) -> Option<Direct<u64, u64, u64>> {
        let listed = || Solution::new(0, vec![1; self.rungs as usize], 2 * self.rungs);
        Some(match request.objective() {
            Objective::Longest => Direct::optimal(Solution::planned(0, *self, 2 * self.rungs)),
            Objective::Shortest if request.should_stop() => Direct::feasible(listed()),
            Objective::Shortest => Direct::bounded(listed(), self.rungs),
            _ => return None,
        })
    }
    fn is_unsolvable(&self) -> bool {
        false
    }
    fn heap_bytes(&self, _: &u64) -> usize {
        0
    }
}

impl Ranking<u64> for Ladder {
    fn size(&self) -> u64 {
        self.rungs + 1
    }
    fn rank(&self, rung: &u64) -> u64 {
        *rung
    }
    fn unrank(&self, rank: u64) -> u64 {
        rank
    }
}

impl Predecessors<u64, u64> for Ladder {
    fn for_each(&self, rung: &u64, mut emit: impl FnMut(u64, u64)) {
        (1..=2.min(*rung)).for_each(|up| emit(up, rung - up));
    }
}

impl InPlace<u64, u64> for Ladder {
    fn actions(&self, rung: &u64, emit: impl FnMut(u64)) {
        (1..=2.min(self.rungs - rung)).for_each(emit);
    }
    fn apply(&self, rung: &mut u64, up: &u64) {
        *rung += up;
    }
    fn undo(&self, rung: &mut u64, up: &u64) {
        *rung -= up;
    }
}

impl Plan<u64, u64> for Ladder {
    fn length(&self) -> u64 {
        self.rungs
    }
    fn fill(&self, _: u64, out: &mut Vec<u64>) {
        out.push(1);
    }
    fn state_after(&self, steps: u64) -> Option<u64> {
        Some(steps)
    }
}
