//! Every kind of search on random models, against brute force.

use fastrand::Rng;
use itertools::Itertools;
use statewalk::check::Check;
use statewalk::constraint::{Choice, Model, ModelState, Variable};
use statewalk::{InPlace, Objective, Search, SearchProblem, Status};

use crate::oracle::Instance;

#[test]
fn counts_and_lists_are_those_of_brute_force() {
    let mut solvable = 0;
    for seed in 0..1500 {
        let instance = Instance::random(seed);
        let ((model, _), expected) = (instance.model(), instance.solutions());
        let search = Search::new().threads(1 + seed as usize % 2);
        let count = search.count(&model).unwrap().to_u128();
        assert_eq!(count, Some(expected.len() as u128), "{seed}: {instance:?}");
        let listed = search.solutions(&model).unwrap();
        let listed = listed.map(|solution| model.values(&solution.unwrap()).as_slice().to_vec());
        assert_eq!(listed.sorted().collect_vec(), expected, "{seed}: {instance:?}");
        solvable += usize::from(!expected.is_empty());
    }
    assert!((750..1400).contains(&solvable), "{solvable} of 1500 tests little");
}

#[test]
fn each_objective_gives_what_brute_force_does() {
    for seed in 3000..4000 {
        let instance = Instance::random(seed);
        let ((model, _), expected) = (instance.model(), instance.solutions());
        for objective in [Objective::Any, Objective::Shortest, Objective::Longest] {
            let search = Search::new().objective(objective).threads(1 + seed as usize % 2);
            let outcome = search.solve(&model).unwrap();
            assert_eq!(outcome.status() == Status::Unsolvable, expected.is_empty(), "{seed}");
            let Some(solution) = outcome.solution() else { continue };
            let values = model.values(solution).as_slice().to_vec();
            assert!(expected.contains(&values), "{seed}: {instance:?}");
            let Some((sum, is_maximised)) = &instance.objective else { continue };
            assert_eq!(model.objective_value(solution.cost()), sum.at(&values), "{seed}");
            if objective != Objective::Any {
                let sums = expected.iter().map(|values| sum.at(values));
                let wants_most = *is_maximised == (objective == Objective::Shortest);
                let best = if wants_most { sums.max() } else { sums.min() };
                assert_eq!(
                    (outcome.status(), Some(sum.at(&values))),
                    (Status::Optimal, best),
                    "{seed}"
                );
            }
        }
    }
}

#[test]
fn models_keep_the_laws() {
    for seed in 5000..5150 {
        let report = Check::new().run(&Instance::random(seed).model().0);
        assert!(report.is_ok(), "{seed}: {report}");
    }
}

/// Appends the solutions below a state, by plain recursion over its moves in place.
fn collect(model: &Model, all: &[Variable], state: &mut ModelState, found: &mut Vec<Vec<i64>>) {
    if model.is_goal(state) {
        found.push(all.iter().map(|&x| model.value(state, x).unwrap()).collect());
    }
    let mut choices = Vec::new();
    model.actions(state, |choice| choices.push(choice));
    for choice in choices {
        model.apply(state, &choice);
        collect(model, all, state, found);
        model.undo(state, &choice);
    }
}

#[test]
fn every_attempt_reaches_every_solution_once() {
    let mut reordered = 0;
    for seed in 6000..7000 {
        let instance = Instance::random(seed);
        let ((model, all), expected) = (instance.model(), instance.solutions());
        let mut state = model.starts().into_iter().next().unwrap();
        let orders = [0, 1, 2].map(|attempt| {
            assert!(model.restart(&mut state, attempt));
            let mut found = Vec::new();
            collect(&model, &all, &mut state, &mut found);
            assert_eq!(found.iter().cloned().sorted().collect_vec(), expected, "{seed}");
            found
        });
        reordered += usize::from(!orders.iter().all_equal());
    }
    assert!(reordered > 300, "only {reordered} were searched in another order");
}

#[test]
fn an_assignment_replays_in_any_order_exactly_if_it_is_a_solution() {
    let mut rng = Rng::with_seed(1);
    for seed in 7000..9000 {
        let mut instance = Instance::random(seed);
        instance.objective = None;
        let ((model, all), expected) = (instance.model(), instance.solutions());
        let Some(mut values) = rng.choice(&expected).cloned() else { continue };
        values[rng.usize(..all.len())] += rng.i64(-1..=1);
        let mut choices =
            all.iter().zip(&values).map(|(&x, &v)| Choice::new(x, v..=v)).collect_vec();
        rng.shuffle(&mut choices);
        let mut state = model.starts().into_iter().next().unwrap();
        let is_accepted = choices.iter().all(|choice| model.replay(&mut state, choice));
        assert_eq!(is_accepted && model.is_goal(&state), expected.contains(&values), "{seed}");
    }
}
