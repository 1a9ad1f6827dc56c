//! The abilities that a plan leaves unused.

use super::{Abilities, Method};
use crate::problem::Objective;
use crate::run::{Settings, Strategy, UnusedAbility};
use crate::strategy::backtrack::Effort;

impl Abilities {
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
        let is_learning = settings.strategy == Strategy::Learning;
        note("in_place", self.in_place && !is_learning, None, backtracks);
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
