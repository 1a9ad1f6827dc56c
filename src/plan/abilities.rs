//! A problem's abilities as plain data.

use crate::problem::cost::sealed::Sealed;
use crate::problem::{Engines, Formulation, Keep, Objective, Ranking, SearchProblem};
use crate::strategy::learning;

/// Which abilities a problem has.
#[expect(clippy::struct_excessive_bools, reason = "the abilities are independent")]
pub(crate) struct Abilities {
    pub(crate) step_cost: bool,
    pub(crate) heuristic: bool,
    pub(crate) stronger_heuristic: bool,
    pub(crate) optimistic_bound: bool,
    pub(crate) ranks: Option<u64>,
    pub(crate) encoding: bool,
    pub(crate) goals: bool,
    pub(crate) reversible: bool,
    pub(crate) predecessors: bool,
    /// False also where the plan does not depend on it, since it can take a pass over a graph.
    pub(crate) acyclic: bool,
    pub(crate) tree: bool,
    pub(crate) in_place: bool,
    pub(crate) formulation: Option<Formulation>,
    pub(crate) symmetry: bool,
    pub(crate) solution_symmetry: bool,
    pub(crate) merge_key: bool,
    pub(crate) dominance: bool,
    pub(crate) unsolvable: bool,
    /// Whether this is a tree whose two bounds meet at the start, so that all solutions cost the same.
    pub(crate) one_cost: bool,
    pub(crate) engines: Engines,
}

impl Abilities {
    /// The abilities under an objective, where a symmetry is one that keeps these states. Unless
    /// `cycles_matter`, a ranked problem without dominance is not asked whether it is acyclic.
    #[inline]
    pub(crate) fn of<P: SearchProblem>(
        problem: &P,
        objective: Objective,
        keep: Keep,
        cycles_matter: bool,
    ) -> Self {
        let (ranks, tree) = (problem.ranking().map(|ranking| ranking.size()), problem.is_tree());
        let by_cost = if objective == Objective::Any { Objective::Shortest } else { objective };
        let dominance = problem.dominance(by_cost).is_some();
        let cycles_matter = cycles_matter || ranks.is_none() || dominance;
        Self {
            step_cost: problem.step_cost().is_some(),
            heuristic: problem.heuristic().is_some(),
            stronger_heuristic: problem.stronger_heuristic().is_some(),
            optimistic_bound: problem.optimistic_bound().is_some(),
            ranks,
            encoding: problem.encoding().is_some(),
            goals: problem.goals().is_some(),
            reversible: problem.is_reversible(),
            predecessors: problem.predecessors().is_some(),
            acyclic: tree || cycles_matter && problem.is_acyclic(),
            tree,
            in_place: problem.in_place().is_some(),
            formulation: P::Cost::INTEGRAL.then(|| learning::formulation(problem)).flatten(),
            symmetry: problem.symmetry(keep).is_some(),
            solution_symmetry: problem.solution_symmetry().is_some(),
            merge_key: problem.merge_key().is_some(),
            dominance,
            unsolvable: problem.is_unsolvable(),
            one_cost: tree && objective == Objective::Shortest && has_one_cost(problem),
            engines: P::ENGINES,
        }
    }

    /// Whether only the learning engine can tell its solutions apart.
    pub(crate) fn is_projected(&self) -> bool {
        self.formulation.as_ref().is_some_and(|it| it.is_projected)
    }

    pub(super) fn ranks_within(&self, most: u64) -> bool {
        self.ranks.is_some_and(|ranks| ranks <= most)
    }

    /// Whether it can be searched from its goals.
    pub(crate) fn go_backward(&self) -> bool {
        self.goals && (self.reversible || self.predecessors)
    }
}

fn has_one_cost<P: SearchProblem>(problem: &P) -> bool {
    let Some(greatest) = problem.optimistic_bound() else { return false };
    let mut starts = problem.starts().into_iter();
    let (Some(start), None) = (starts.next(), starts.next()) else { return false };
    let least = problem.heuristic().map_or(crate::Cost::ZERO, |heuristic| heuristic(&start));
    greatest(&start).is_some_and(|greatest| greatest <= least)
}
