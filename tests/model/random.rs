//! Every kind of search on random models, against brute force.

use std::fmt::Debug;
use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;
use statewalk::check::Check;
use statewalk::constraint::{Choice, Model, ModelState, ValueOrder, VariableOrder};
use statewalk::{InPlace, Objective, Search, SearchProblem, Solution, Status, Strategy};

use crate::oracle::Instance;

const ENGINES: [Strategy; 2] = [Strategy::Auto, Strategy::Learning];

/// Models of both kinds. The variable `MODELS` multiplies their number.
fn instances(seeds: Range<u64>) -> impl Iterator<Item = (u64, Instance)> {
    let factor = std::env::var("MODELS").map_or(1, |it| it.parse().unwrap());
    (seeds.start * factor..seeds.end * factor).map(|seed| {
        let rules = 1 + seed as usize / 3 % 3;
        (seed, if seed % 3 == 0 { Instance::random(seed) } else { Instance::varied(seed, rules) })
    })
}

fn listed<E: Debug>(model: &Model, all: impl Iterator<Item = Result<Found, E>>) -> Vec<Vec<i64>> {
    all.map(|solution| model.values(&solution.unwrap()).as_slice().to_vec()).sorted().collect()
}

type Found = Solution<ModelState, Choice, u64>;

#[test]
fn counts_and_lists_are_those_of_brute_force() {
    let (mut solvable, mut all) = (0, 0);
    for (seed, instance) in instances(0..1200) {
        let ((model, _), expected) = (instance.model(), instance.solutions());
        for strategy in ENGINES {
            let search = Search::new().strategy(strategy).threads(1 + seed as usize % 2);
            let count = search.count(&model).unwrap().to_u128();
            assert_eq!(count, Some(expected.len() as u128), "{seed}, {strategy}: {instance:?}");
            let found = listed(&model, search.solutions(&model).unwrap());
            assert_eq!(found, expected, "{seed}, {strategy}: {instance:?}");
        }
        (solvable, all) = (solvable + usize::from(!expected.is_empty()), all + 1);
    }
    assert!((all / 2..all * 19 / 20).contains(&solvable), "{solvable} of {all} tests little");
}

#[test]
fn each_objective_gives_what_brute_force_does() {
    let objectives = [Objective::Any, Objective::Shortest, Objective::Longest];
    for (seed, instance) in instances(3000..4000) {
        let ((model, _), expected) = (instance.model(), instance.solutions());
        for (objective, strategy) in objectives.into_iter().cartesian_product(ENGINES) {
            let search = Search::new().objective(objective).strategy(strategy);
            let search = search.threads(1 + seed as usize % 2);
            let outcome = search.solve(&model).unwrap();
            assert_eq!(outcome.status() == Status::Unsolvable, expected.is_empty(), "{seed}");
            let Some(solution) = outcome.solution() else { continue };
            let values = model.values(solution).as_slice().to_vec();
            assert!(expected.contains(&values), "{seed}: {instance:?}");
            let end = solution.state_after(&model, solution.length());
            assert!(end.is_some_and(|end| model.is_goal(&end)), "{seed}");
            let Some((sum, is_maximised)) = &instance.objective else { continue };
            assert_eq!(model.objective_value(solution.cost()), sum.at(&values), "{seed}");
            if objective != Objective::Any {
                let sums = expected.iter().map(|values| sum.at(values));
                let wants_most = *is_maximised == (objective == Objective::Shortest);
                let best = if wants_most { sums.clone().max() } else { sums.clone().min() };
                let found = (outcome.status(), Some(sum.at(&values)));
                assert_eq!(found, (Status::Optimal, best), "{seed}, {strategy}: {instance:?}");
                let ties = sums.filter(|&it| Some(it) == best).count() as u128;
                assert_eq!(search.count_best(&model).unwrap().to_u128(), Some(ties), "{seed}");
            }
        }
    }
}

#[test]
fn solutions_that_agree_on_the_distinguished_variables_count_once() {
    for (seed, instance) in instances(4000..4300) {
        let (mut model, all) = instance.builder();
        let kept = seed as usize % (all.len() + 1);
        model.distinguish(&all[..kept]);
        let model = model.build().unwrap();
        let key = |values: &Vec<i64>| {
            (values[..kept].to_vec(), instance.objective.as_ref().map(|it| it.0.at(values)))
        };
        let expected = instance.solutions().iter().map(key).sorted().dedup().collect_vec();
        let count = Search::new().count(&model).unwrap().to_u128();
        assert_eq!(count, Some(expected.len() as u128), "{seed}: {instance:?}");
        let found = listed(&model, Search::new().solutions(&model).unwrap());
        assert_eq!(found.iter().map(key).sorted().collect_vec(), expected, "{seed}");
    }
}

#[test]
fn orders_hints_and_seeds_change_no_count() {
    use {ValueOrder as Value, VariableOrder as Order};
    let orders =
        [Order::InOrder, Order::FewestValues, Order::MostValues, Order::Smallest, Order::Largest];
    let values = [
        Value::Least,
        Value::Greatest,
        Value::Median,
        Value::LowerHalf,
        Value::UpperHalf,
        Value::Random,
    ];
    for (seed, instance) in instances(4400..4700) {
        let ((mut model, all), rng) = (instance.builder(), &mut Rng::with_seed(seed));
        model.branch_on(
            &all[rng.usize(..all.len())..],
            rng.choice(orders).unwrap(),
            rng.choice(values).unwrap(),
        );
        model.hint(all[0], rng.i64(-2..5));
        model.seed(rng.u64(..3));
        if rng.bool() {
            model.branch_strictly();
        }
        let model = model.build().unwrap();
        for strategy in ENGINES {
            let found = listed(&model, Search::new().strategy(strategy).solutions(&model).unwrap());
            assert_eq!(found, instance.solutions(), "{seed}, {strategy}: {instance:?}");
        }
    }
}

#[test]
fn models_keep_the_laws() {
    for (seed, instance) in instances(5000..5150) {
        let report = Check::new().run(&instance.model().0);
        assert!(report.is_ok(), "{seed}: {report}");
    }
}

#[test]
fn an_assignment_replays_in_any_order_exactly_if_it_is_a_solution() {
    let mut rng = Rng::with_seed(1);
    for (seed, mut instance) in instances(7000..8500) {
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
