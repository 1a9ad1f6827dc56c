//! A problem with every ability, any one of which can be made to lie.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicBool, Ordering};

use statewalk::{
    Direct, Engines, InPlace, Objective, Plan, Predecessors, Ranking, Request, SearchProblem,
    Solution,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Lie {
    None,
    HashesTheLastMove,
    ShufflesMoves,
    RepeatsAnAction,
    NegativeCost,
    Overestimates,
    OverestimatesNearTheTop,
    BoundTooLow,
    BoundRulesOut,
    RankTooGreat,
    RanksCollide,
    UnrankIsOff,
    ListsANonGoal,
    ListsNoGoal,
    NoWayBack,
    WayBackCostsMore,
    OmitsAPredecessor,
    InventsAPredecessor,
    HidesACycle,
    OmitsAnAction,
    ApplyIsOff,
    UndoIsOff,
    DirectMoveIsIllegal,
    DirectIsNotBest,
    PlanJumpsWrongly,
    DeniesASolution,
    Panics,
}

/// A height. How it was reached is no part of its identity.
#[derive(Clone, Copy, Eq)]
pub(crate) struct Step {
    height: i32,
    by: i32,
}

pub(crate) fn step(height: i32) -> Step {
    Step { height, by: 0 }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.height == other.height
    }
}

impl Hash for Step {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.height, self.by).hash(hasher);
    }
}

impl std::fmt::Debug for Step {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.height.fmt(f)
    }
}

/// From 0 to `top`, which is even, by moves of one or two that cost one each.
pub(crate) struct Stairs {
    top: i32,
    strides: &'static [i32],
    lie: Lie,
    flip: AtomicBool,
}

impl Stairs {
    pub(crate) fn up(top: i32, lie: Lie) -> Self {
        Self { top, strides: &[1, 2], lie, flip: AtomicBool::new(false) }
    }

    pub(crate) fn up_and_down(top: i32, lie: Lie) -> Self {
        Self { strides: &[1, 2, -1, -2], ..Self::up(top, lie) }
    }

    fn lies(&self, lie: Lie, at: Step) -> bool {
        self.lie == lie && at.height == 3
    }

    fn moved(&self, from: Step, by: i32) -> Option<Step> {
        let height = Some(from.height + by).filter(|height| (0..=self.top).contains(height))?;
        Some(Step { height, by: if self.lie == Lie::HashesTheLastMove { by } else { 0 } })
    }
}

impl SearchProblem for Stairs {
    type State = Step;
    type Action = i32;
    type Cost = f64;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = Step> {
        [step(0)]
    }

    fn successors(&self, from: &Step, mut emit: impl FnMut(i32, Step)) {
        let mut strides = self.strides.to_vec();
        if self.lies(Lie::ShufflesMoves, *from) && self.flip.fetch_not(Ordering::Relaxed) {
            strides.reverse();
        }
        for by in strides {
            let action = if self.lies(Lie::RepeatsAnAction, *from) { 1 } else { by };
            self.moved(*from, by).into_iter().for_each(|to| emit(action, to));
        }
    }

    fn is_goal(&self, at: &Step) -> bool {
        at.height == self.top
    }

    fn step_cost(&self) -> Option<impl Fn(&Step, &i32) -> f64 + Sync> {
        Some(|from: &Step, &by: &i32| match self.lie {
            Lie::NegativeCost if from.height == 3 => -1.0,
            Lie::WayBackCostsMore if from.height == 3 && by == -1 => 2.0,
            _ => 1.0,
        })
    }

    fn heuristic(&self) -> Option<impl Fn(&Step) -> f64 + Sync> {
        Some(|at: &Step| match self.lie {
            Lie::Overestimates if at.height == 2 => 100.0,
            Lie::OverestimatesNearTheTop if at.height == self.top - 5 => 3.5,
            Lie::Panics => panic!("no estimate"),
            _ => f64::from(self.top - at.height) / 2.0,
        })
    }

    fn optimistic_bound(&self) -> Option<impl Fn(&Step) -> Option<f64> + Sync> {
        Some(|at: &Step| {
            let most = if self.strides.len() == 2 { self.top - at.height } else { self.top };
            let most = most - i32::from(self.lies(Lie::BoundTooLow, *at));
            (!self.lies(Lie::BoundRulesOut, *at)).then_some(most.into())
        })
    }

    fn ranking(&self) -> Option<impl Ranking<Step>> {
        Some(self)
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Step>> {
        Some(match self.lie {
            Lie::ListsANonGoal => vec![step(self.top), step(3)],
            Lie::ListsNoGoal => vec![],
            _ => vec![step(self.top)],
        })
    }

    fn is_reversible(&self) -> bool {
        self.strides.len() == 4 || self.lie == Lie::NoWayBack
    }

    fn predecessors(&self) -> Option<impl Predecessors<Step, i32>> {
        Some(self)
    }

    fn is_acyclic(&self) -> bool {
        self.strides.len() == 2 || self.lie == Lie::HidesACycle
    }

    fn in_place(&self) -> Option<impl InPlace<Step, i32>> {
        Some(self)
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<Step, i32, f64>> {
        let (by, moves) = match self.lie {
            Lie::DirectMoveIsIllegal => (self.top, 1),
            Lie::DirectIsNotBest => (1, self.top),
            _ => (2, self.top / 2),
        };
        let plan = Climb { by, moves, slip: (self.lie == Lie::PlanJumpsWrongly).into() };
        let solution = Solution::planned(step(0), plan, moves.into());
        (request.objective() == Objective::Shortest).then(|| Direct::optimal(solution))
    }

    fn is_unsolvable(&self) -> bool {
        self.lie == Lie::DeniesASolution
    }
}

struct Climb {
    by: i32,
    moves: i32,
    slip: i32,
}

impl Plan<Step, i32> for Climb {
    fn length(&self) -> u64 {
        self.moves.unsigned_abs().into()
    }
    fn fill(&self, _: u64, out: &mut Vec<i32>) {
        out.extend([self.by; 64]);
    }
    fn state_after(&self, steps: u64) -> Option<Step> {
        Some(step(steps as i32 * (self.by - self.slip)))
    }
}

impl Ranking<Step> for Stairs {
    fn size(&self) -> u64 {
        u64::from(self.top.unsigned_abs()) + u64::from(self.lie != Lie::RankTooGreat)
    }
    fn rank(&self, at: &Step) -> u64 {
        u64::from(at.height.unsigned_abs()) - u64::from(self.lies(Lie::RanksCollide, *at))
    }
    fn unrank(&self, rank: u64) -> Step {
        step(rank as i32 + i32::from(self.lie == Lie::UnrankIsOff && rank == 3))
    }
}

impl Predecessors<Step, i32> for Stairs {
    fn for_each(&self, to: &Step, mut emit: impl FnMut(i32, Step)) {
        for &by in &self.strides[usize::from(self.lies(Lie::OmitsAPredecessor, *to))..] {
            self.moved(*to, -by).into_iter().for_each(|from| emit(by, from));
        }
        if self.lies(Lie::InventsAPredecessor, *to) {
            emit(3, step(0));
        }
    }
}

impl InPlace<Step, i32> for Stairs {
    fn actions(&self, from: &Step, emit: impl FnMut(i32)) {
        let strides = &self.strides[usize::from(self.lies(Lie::OmitsAnAction, *from))..];
        strides.iter().copied().filter(|&by| self.moved(*from, by).is_some()).for_each(emit);
    }
    fn apply(&self, at: &mut Step, by: &i32) {
        at.height += by + i32::from(self.lies(Lie::ApplyIsOff, *at));
    }
    fn undo(&self, at: &mut Step, by: &i32) {
        at.height -= by + i32::from(self.lies(Lie::UndoIsOff, *at));
    }
}
