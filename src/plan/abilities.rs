//! A problem's abilities as plain data, and which of them a plan leaves unused.

use super::Method;
use crate::problem::cost::sealed::Sealed;
use crate::problem::{Engines, Formulation, Keep, Objective, Ranking, SearchProblem};
use crate::run::{Settings, Strategy, UnusedAbility};
use crate::strategy::backtrack::Effort;
use crate::strategy::learning;

/// Which abilities a problem has.
#[derive(Clone, Copy)]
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
    pub(crate) formulation: Option<Stated>,
    pub(crate) symmetry: bool,
    pub(crate) solution_symmetry: bool,
    pub(crate) merge_key: bool,
    pub(crate) dominance: bool,
    pub(crate) unsolvable: bool,
    /// Whether this is a tree whose two bounds meet at the start, so that all solutions cost the same.
    pub(crate) one_cost: bool,
    pub(crate) engines: Engines,
}

/// What a plan needs to know of a [`Formulation`](crate::Formulation).
#[derive(Clone, Copy)]
pub(crate) struct Stated {
    pub(crate) size: u64,
    pub(crate) is_native: bool,
    pub(crate) is_projected: bool,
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
        let formulation = P::Cost::INTEGRAL.then(|| learning::formulation(problem)).flatten();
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
            formulation: formulation.map(
                |Formulation { size, is_native, is_projected, .. }| Stated {
                    size,
                    is_native,
                    is_projected,
                },
            ),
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
        self.formulation.is_some_and(|it| it.is_projected)
    }

    /// Whether it can be searched from its goals.
    pub(crate) fn go_backward(&self) -> bool {
        self.goals && (self.reversible || self.predecessors)
    }

    /// The abilities that none of these methods uses, each with what it lacks. A plan that
    /// `solves` wants one solution.
    pub(super) fn unused(
        &self,
        methods: &(impl Iterator<Item = Method> + Clone),
        solves: bool,
        settings: &Settings,
    ) -> Vec<UnusedAbility> {
        use Method::{
            AllLayers, Anytime, Backtrack, BacktrackToGraph, Beam, BestFirst, BestGraph, Bfs,
            Bidirectional, BidirectionalByCost, Dfs, Disk, FirstPath, Graph, IdaStar, Iddfs,
            SharedCount, Yen,
        };
        let (mut unused, is_longest) = (Vec::new(), settings.objective == Objective::Longest);
        // Notes an ability that the problem has, unless all is there and some method uses it.
        let mut note = |ability, has, lacks: Option<&'static str>, uses: fn(Method) -> bool| {
            let inner = |method| match method {
                FirstPath(&inner) => inner,
                Method::BacktrackFor(objective, _) => Backtrack(objective, Effort::FULL),
                _ => method,
            };
            if has && (lacks.is_some() || !methods.clone().map(inner).any(uses)) {
                let reason = lacks.unwrap_or("is of no use to the methods of this plan");
                unused.push(UnusedAbility { ability, reason });
            }
        };
        let unless = |holds: bool, reason| (!holds).then_some(reason);
        let backtracks = |it| matches!(it, Backtrack(..) | BacktrackToGraph(_) | SharedCount);
        let meets = |it| matches!(it, Bidirectional | BidirectionalByCost);

        note("heuristic", self.heuristic, None, |it| match it {
            BestFirst(strategy) => strategy != Strategy::Dijkstra,
            Backtrack(objective, _) => objective == Objective::Shortest,
            _ => matches!(it, IdaStar { .. } | Beam | Anytime | BestGraph | Yen),
        });
        let lacks = unless(self.heuristic, "needs `heuristic`");
        note("stronger_heuristic", self.stronger_heuristic, lacks, |it| {
            matches!(it, IdaStar { .. } | BestFirst(Strategy::AStar | Strategy::WeightedAStar))
        });
        note("optimistic_bound", self.optimistic_bound, None, |it| {
            matches!(it, Backtrack(..) | BacktrackToGraph(_) | SharedCount | Graph(_) | Anytime)
        });
        note("ranking", self.ranks.is_some(), None, |it| {
            !matches!(it, Iddfs | IdaStar { .. } | Beam | Anytime | Backtrack(..) | Method::Direct)
        });
        let lacks = unless(settings.is_external(), "needs a work folder or hosts");
        note("encoding", self.encoding, lacks, |it| it == Disk);
        let lacks = unless(self.go_backward(), "needs `is_reversible` or `predecessors`");
        note("goals", self.goals, lacks.filter(|_| solves), meets);
        let lacks = unless(self.goals, "needs `goals`");
        note("predecessors", self.predecessors, lacks.filter(|_| solves), meets);
        note(
            "in_place",
            self.in_place && settings.strategy != Strategy::Learning,
            None,
            backtracks,
        );
        let lacks = unless(!settings.ignores_symmetry, "is turned off");
        note("symmetry", self.symmetry && !settings.is_distinct, lacks, |it| {
            matches!(
                it,
                Bfs { .. } | Bidirectional | BidirectionalByCost | BestFirst(_) | Dfs | Disk
            )
        });
        let lacks = unless(self.tree, "needs `is_tree`").or(unless(!solves, "serves only counts"));
        note("solution_symmetry", self.solution_symmetry, lacks, backtracks);
        note("merge_key", self.merge_key, unless(self.acyclic, "needs `is_acyclic`"), backtracks);
        let lacks = unless(solves, "serves only a search for one solution")
            .or(unless(self.acyclic || !is_longest, "needs `is_acyclic` for the longest path"));
        note("dominance", self.dominance, lacks, |it| match it {
            Backtrack(objective, _) => objective != Objective::Any,
            _ => matches!(it, Bfs { prunes: true } | BestFirst(_) | Beam | Anytime | AllLayers),
        });
        unused
    }
}

fn has_one_cost<P: SearchProblem>(problem: &P) -> bool {
    let (Some(greatest), mut starts) = (problem.optimistic_bound(), problem.starts().into_iter())
    else {
        return false;
    };
    let (Some(start), None) = (starts.next(), starts.next()) else { return false };
    let least = problem.heuristic().map_or(crate::Cost::ZERO, |heuristic| heuristic(&start));
    greatest(&start).is_some_and(|greatest| greatest <= least)
}
