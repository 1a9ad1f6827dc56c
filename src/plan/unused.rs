//! Which of a problem's abilities a plan leaves unused.

use super::Method::{
    self, AllLayers, Anytime, Backtrack, BacktrackFor, Beam, BestFirst, BestGraph, Bfs,
    Bidirectional, Dfs, Direct, Disk, FirstPath, Graph, IdaStar, Iddfs, Yen,
};
use super::{Plan, Question};
use crate::problem::Objective;
use crate::run::{Strategy, UnusedAbility};
use crate::strategy::backtrack::Effort;

/// The abilities that none of a plan's methods uses, each with what it lacks.
pub(super) fn unused(plan: &Plan<'_>) -> Vec<UnusedAbility> {
    let (has, settings, solves) = (plan.has, plan.run.settings(), plan.question == Question::Solve);
    let (mut unused, is_longest) = (Vec::new(), settings.objective == Objective::Longest);
    // Notes an ability that the problem has, unless all is there and some method uses it.
    let mut note = |ability, is_had, lacks: Option<&'static str>, uses: fn(Method) -> bool| {
        let mut methods = plan.steps.iter().map(|step| match step.method {
            FirstPath(&inner) => inner,
            BacktrackFor(objective, _) => Backtrack(objective, Effort::FULL),
            method => method,
        });
        if is_had && (lacks.is_some() || !methods.any(uses)) {
            let reason = lacks.unwrap_or("is of no use to the methods of this plan");
            unused.push(UnusedAbility { ability, reason });
        }
    };
    let unless = |holds: bool, reason| (!holds).then_some(reason);
    let (backtracks, meets) = (Method::backtracks, |it| it == Bidirectional);

    note("heuristic", has.heuristic, None, |it| match it {
        BestFirst(strategy) => strategy != Strategy::Dijkstra,
        Backtrack(objective, _) => objective == Objective::Shortest,
        _ => matches!(it, IdaStar { .. } | Beam | Anytime | BestGraph | Yen),
    });
    let lacks = unless(has.heuristic, "needs `heuristic`");
    note("stronger_heuristic", has.stronger_heuristic, lacks, |it| it.search_kind().is_some());
    note("optimistic_bound", has.optimistic_bound, None, |it| {
        it.backtracks() || matches!(it, Graph(_) | Anytime)
    });
    note("ranking", has.ranks.is_some(), None, |it| {
        !matches!(it, Iddfs | IdaStar { .. } | Beam | Anytime | Backtrack(..) | Direct)
    });
    let lacks = unless(settings.is_external(), "needs a work folder or hosts");
    note("encoding", has.encoding, lacks, |it| it == Disk);
    let lacks = unless(has.go_backward(), "needs `is_reversible` or `predecessors`");
    note("goals", has.goals, lacks.filter(|_| solves), meets);
    let lacks = unless(has.goals, "needs `goals`");
    note("predecessors", has.predecessors, lacks.filter(|_| solves), meets);
    let is_learning = settings.strategy == Strategy::Learning;
    note("in_place", has.in_place && !is_learning, None, backtracks);
    let lacks = unless(!settings.ignores_symmetry, "is turned off");
    note("symmetry", has.symmetry && !settings.is_distinct, lacks, |it| {
        matches!(it, Bfs { .. } | Bidirectional | BestFirst(_) | Dfs | Disk)
    });
    let lacks = unless(has.tree, "needs `is_tree`").or(unless(!solves, "serves only counts"));
    note("solution_symmetry", has.solution_symmetry, lacks, backtracks);
    note("merge_key", has.merge_key, unless(has.acyclic, "needs `is_acyclic`"), backtracks);
    let lacks = unless(solves, "serves only a search for one solution")
        .or(unless(has.acyclic || !is_longest, "needs `is_acyclic` for the longest path"));
    note("dominance", has.dominance, lacks, |it| match it {
        Backtrack(objective, _) => objective != Objective::Any,
        _ => matches!(it, Bfs { prunes: true } | BestFirst(_) | Beam | Anytime | AllLayers),
    });
    unused
}
