//! Every answer against plain enumeration, on seeded random graphs.

use itertools::Itertools;
use statewalk::{Cost, Objective, Search, Status};

use crate::graphs::{Instance, Path, longest, path};

/// Holds the answers for `instance` against the paths of `exact`, the same graph in whole units.
fn agrees<C: Cost>(instance: &Instance<C>, exact: &Instance, seed: u64) {
    let (problem, paths) = (instance.problem(), exact.paths());
    let sorted = |list: statewalk::Solutions<'_, _>| -> Vec<Path> {
        list.map(|solution| path(&solution.unwrap())).sorted().collect()
    };
    let count = Search::new().count(&problem).unwrap();
    assert_eq!(count.to_u128(), Some(paths.len() as u128), "seed {seed}");
    assert_eq!(sorted(Search::new().solutions(&problem).unwrap()), paths, "seed {seed}");

    let costs = || paths.iter().map(|path| exact.cost_of(path));
    for (objective, optimum) in
        [(Objective::Shortest, costs().min()), (Objective::Longest, costs().max())]
    {
        let best =
            paths.iter().filter(|path| Some(exact.cost_of(path)) == optimum).cloned().collect_vec();
        let search = Search::new().objective(objective);
        let count = search.count_best(&problem).unwrap();
        assert_eq!(count.to_u128(), Some(best.len() as u128), "seed {seed}, {objective:?}");
        assert_eq!(
            sorted(search.best_solutions(&problem).unwrap()),
            best,
            "seed {seed}, {objective:?}"
        );
    }

    let outcome = longest().threads(1).solve(&problem).unwrap();
    let status = if paths.is_empty() { Status::Unsolvable } else { Status::Optimal };
    let found = outcome.solution().map(|solution| exact.cost_of(&path(solution)));
    assert_eq!((outcome.status(), found), (status, costs().max()), "seed {seed}");
    assert_eq!(
        outcome.cost(),
        outcome.solution().map(|solution| instance.cost_of(&path(solution)))
    );
}

#[test]
fn whole_costs_agree_with_enumeration() {
    for seed in 0..3000 {
        let instance = Instance::random(seed);
        agrees(&instance, &instance, seed);
    }
}

#[test]
fn decimal_costs_that_tie_on_paper_count_as_ties() {
    for seed in 3000..4000 {
        let exact = Instance::random(seed);
        let Instance { starts, goals, .. } = exact.clone();
        let graph = exact.graph.map(|_, ()| (), |_, &tenths| tenths as f64 / 10.0);
        agrees(&Instance { graph, starts, goals }, &exact, seed);
    }
}
