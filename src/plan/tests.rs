//! The manual's table of plans, against the planner.

use itertools::Itertools;

use super::choose::{Budget, PlannedStep};
use super::{Abilities, Method, Plan, Question};
use crate::problem::{Keep, Objective};
use crate::run::{Run, Settings};

fn abilities(names: &str) -> Abilities {
    let plain = crate::from_fn(0, |&n| [((), n)], |_| false);
    let has = |name| names.contains(&format!("`{name}`"));
    Abilities {
        step_cost: has("step_cost"),
        heuristic: has("heuristic"),
        optimistic_bound: has("optimistic_bound"),
        ranks: has("ranking").then_some(1 << 20),
        goals: has("goals"),
        reversible: has("is_reversible"),
        acyclic: has("is_acyclic") || has("is_tree"),
        tree: has("is_tree"),
        in_place: has("in_place"),
        dominance: has("dominance"),
        ..Abilities::of(&plain, Objective::Shortest, Keep::Goals, true)
    }
}

fn describe(PlannedStep { method, budget, .. }: &PlannedStep) -> String {
    match budget {
        Budget::Whole => method.name().into(),
        Budget::Expansions(most) => format!("{} {most}", method.name()),
        Budget::WhileImproving { .. } => format!("{} improving", method.name()),
        Budget::Alongside { .. } => format!("{} alongside", method.name()),
    }
}

#[test]
fn the_manual_shows_the_plans() {
    let mut rows = 0;
    for line in include_str!("../../docs/strategies.md").lines() {
        let Some((_, objective, names, shown, _)) = line.split('|').map(str::trim).collect_tuple()
        else {
            continue;
        };
        let objectives = [Objective::Shortest, Objective::Any, Objective::Longest];
        let Some(objective) = objectives.into_iter().find(|it| it.to_string() == objective) else {
            continue;
        };
        let run = Run::new(&Settings { objective, ..Settings::default() });
        let steps = Plan::new(Question::Solve, &abilities(names), &run).steps;
        let searches =
            steps.iter().filter(|it| !matches!(it.method, Method::Direct | Method::ShortestDirect));
        assert_eq!(searches.map(describe).join(", "), shown, "{objective} with {names}");
        rows += 1;
    }
    assert!(rows >= 13);
}
