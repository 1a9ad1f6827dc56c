//! The new questions that a search answers, and pattern databases.

use std::time::Duration;

use statewalk::check::Check;
use statewalk::compare::{Aggregate, SetComparison, Trial};
use statewalk::pattern::{BuildError, Builder, Combined, Pattern, Permutations, Stages, Tables};
use statewalk::{
    Adapted, BigUint, Distances, Error, NearestFirst, Objective, Ranking, Search, Status, Stepper,
    StopReason, Strategy, Workspace, from_costs,
};

use crate::counters::{Counters, Counts};

#[test]
fn options_and_results() -> Result<(), Error> {
    let (counters, search) = (Counters::new(3), Search::new);
    let report = Check::new().run(&counters);
    assert!(report.is_ok(), "{report}");

    let outcome = search().threads(1).solve(&counters)?;
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(6)));
    assert_eq!(search().threads(1).solve_in(&counters, &mut Workspace::new())?, outcome);
    assert!(search().objective(Objective::Any).solve(&counters)?.solution().is_some());
    let mut last = None;
    let observed = search().solve_observed(&counters, |progress, better| {
        assert_eq!(progress.table_built(), None);
        last = better.map(statewalk::Solution::cost).or(last);
    })?;
    assert_eq!((last, observed.cost()), (Some(6), Some(6)));

    let short = search().strategy(Strategy::AStar).cost_limit(5).solve(&counters)?;
    assert_eq!((short.stopped_by(), short.nearest().is_some()), (Some(StopReason::Cost), true));
    let shallow = search().depth_limit(2).explore(&counters)?;
    assert_eq!((shallow.layers(), shallow.stopped_by()), (&[1, 2, 3][..], Some(StopReason::Depth)));
    assert_eq!(search().symmetry(false).explore(&counters)?, search().explore(&counters)?);
    assert_eq!(search().distinct(true).explore(&counters)?.states(), 10);

    let (all, few) = (search().count(&counters)?, search().count_limit(2).count(&counters)?);
    assert_eq!(
        (all.to_biguint(), few.stopped_by()),
        (BigUint::from(20_u8), Some(StopReason::Count))
    );
    assert_eq!(all, search().symmetry(false).count(&counters)?);
    assert_ne!(all, few);
    Ok(())
}

#[test]
fn distances_and_steps() -> Result<(), Error> {
    let (counters, search) = (Counters::new(3), Search::new());
    let distances: Distances<'_, _> = search.distances(&counters)?;
    assert_eq!((distances.len(), distances.is_empty(), distances.stopped_by()), (16, false, None));
    assert_eq!((distances.get(&[1, 2]), distances.iter().next()), (Some(3), Some((&[0, 0], 0))));
    assert_eq!(
        (distances.path_to(&[1, 2]).unwrap().length(), distances.stats().expanded()),
        (3, 16)
    );
    assert_eq!(search.best_states(&counters)?.len(), 16);
    assert_eq!(search.cheapest_solutions(&counters)?.count(), 20);

    let mut nearest: NearestFirst<'_, _> = search.nearest_first(&counters)?;
    let (state, cost) = nearest.nth(3).unwrap()?;
    assert_eq!((cost, nearest.path_to(&state).unwrap().cost(), nearest.stopped_by()), (2, 2, None));
    assert!(nearest.stats().expanded() <= 16);

    let middle = Adapted::new(&counters).starting_at([[1, 1]]).ending_at([[0, 0]]);
    let middle = middle.ending_where(|counts| *counts == [3, 2]).with_heuristic(|_| 0);
    let mut stepper: Stepper<'_, _> = search.stepper(&middle)?;
    assert!(stepper.step(1) && stepper.closed().eq([(&[1, 1], 0)]));
    assert_eq!((stepper.frontier().count(), stepper.stats().expanded()), (2, 1));
    assert_eq!(stepper.path_to(&[1, 2]).unwrap().cost(), 1);
    while stepper.step_for(Duration::from_millis(1)) {}
    assert_eq!(stepper.finish()?.cost(), Some(3));
    Ok(())
}

#[test]
fn closures() -> Result<(), Error> {
    let (search, is_ten) = (Search::new(), |&n: &u32| n == 10);
    let steps = |&n: &u32| [(n + 1, 2_usize), (n * 3, 5)];
    let cheapest = Some((vec![1, 2, 3, 9, 10], 11));
    assert_eq!(
        search.bfs(&1, |&n| [n + 1, n * 3], is_ten)?.into_path(),
        Some((vec![1, 3, 9, 10], 3))
    );
    assert_eq!(search.dijkstra(&1, steps, is_ten)?.cost(), Some(11));
    assert_eq!(search.astar(&1, steps, |_| 0, is_ten)?.into_path(), cheapest);
    assert_eq!(search.try_astar(&1, |n| Ok(steps(n)), |_| 0, |_| Err("lost"))?.err(), Some("lost"));

    let halves = from_costs(0_u8, |&n| (n < 3).then_some((n + 1, 0.5_f32)), |&n| n == 3);
    assert_eq!(search.distances(&halves)?.get(&3), Some(1.5));
    Ok(())
}

#[test]
fn pattern_databases() -> Result<(), Error> {
    let tables = Stages::new().stage("counters to 12", 169, |builder: &mut Builder<'_>| {
        builder.check()?;
        let whole = builder.database(&Counters::pattern(12).saved(false))?;
        let first =
            Pattern::merged("one counter", Counters::new(12), 13, |counts| counts[0].into());
        let first = builder.database(&first)?;
        let each =
            [0, 1].map(|at| Combined::lookup(first.clone(), move |it: &Counts| it[at].into()));
        let whole = Combined::lookup(whole, |counts| Counters::new(12).rank(counts));
        Ok(Combined::max([whole, Combined::sum(each)]))
    });
    let counters = Counters { top: 12, tables };
    let folder = tempfile::tempdir().unwrap();
    let search = Search::new().strategy(Strategy::IdaStar).threads(1);
    assert_eq!(
        search.clone().tables(Tables::in_folder(folder.path())).solve(&counters)?.cost(),
        Some(24)
    );
    let report = Check::new().run(&counters);
    assert!(report.is_ok(), "{report}");
    assert_eq!(counters.tables.get().map(|tables| tables.estimate(&[2, 3])), Some(19));
    assert_eq!(search.tables(Tables::off()).solve(&Counters::new(2))?.cost(), Some(4));

    let limited = Search::new().tables(Tables::in_memory()).node_limit(1);
    let refusal = limited.pattern_database(&Counters::pattern(12)).err();
    assert_eq!(refusal, Some(BuildError::Stopped(StopReason::Nodes)));

    let (pairs, mut pair) = (Permutations::new(5, 2).unwrap(), [0; 2]);
    pairs.unrank(19, &mut pair);
    assert_eq!((pairs.size(), pairs.rank([1, 0]), pair), (20, 4, [4, 3]));
    Ok(())
}

#[test]
fn a_comparison_on_a_set() -> Result<(), Error> {
    let set: SetComparison<_, _> =
        Search::new().compare_each([1, 2].map(Counters::new), [Strategy::Bfs])?;
    assert!(
        set.comparisons()
            .iter()
            .flat_map(statewalk::compare::Comparison::trials)
            .all(Trial::is_proved)
    );
    let row: &Aggregate = &set.aggregates()[0];
    assert_eq!(
        (set.common(), row.strategy(), row.solved(), row.proved()),
        (2, Strategy::Bfs, 2, 2)
    );
    assert!(row.mean_time().is_some() && row.mean_peak_bytes().and(row.mean_expanded()).is_some());
    Ok(())
}
