//! The engine as a library.

use std::sync::mpsc;
use std::time::Duration;

use serde_json::{json, to_value};
use statewalk::check::{Check, Finding, Law, Misstep, Report, Verification, verify};
use statewalk::compare::{Comparison, Summary, Trial};
use statewalk::graph::petgraph::graphmap::DiGraphMap;
use statewalk::graph::{GraphProblem, StateGraph, Step};
use statewalk::{
    CancelToken, Cost, Count, Direct, Error, Exploration, FnProblem, Objective, Outcome, Progress,
    Search, Solution, Solutions, Stats, Status, StopReason, Store, Strategy, from_fn,
};

use crate::ladder::Ladder;

const FOUR: Ladder = Ladder { rungs: 4 };

#[test]
fn solving() -> Result<(), Error> {
    let (sender, seen) = mpsc::channel::<Progress>();
    let search = Search::new()
        .objective(Objective::Shortest)
        .strategy(Strategy::AStar)
        .store(Store::Hashed)
        .threads(1)
        .time_limit(Duration::from_secs(600))
        .memory_limit(1 << 30)
        .node_limit(1000)
        .on_progress(move |progress| sender.send(*progress).unwrap());
    let outcome: Outcome<u64, u64, u64> = search.solve(&FOUR)?;
    assert_eq!((outcome.status(), outcome.strategy()), (Status::Optimal, Strategy::AStar));
    assert_eq!((outcome.cost(), outcome.bound(), outcome.stopped_by()), (Some(6), Some(6), None));
    let stats: Stats = outcome.stats();
    assert!(stats.generated() >= stats.expanded() && stats.peak_bytes() > 0);
    let last = seen.try_iter().last().unwrap();
    assert_eq!((last.strategy(), last.depth()), (Strategy::AStar, None));
    assert!(last.incumbent() == Some(6.0) && last.bound().is_some_and(|bound| bound <= 6.0));
    assert!(last.stats().elapsed() <= stats.elapsed());

    let saved = to_value(&outcome).unwrap();
    assert_eq!((&saved["status"], &saved["strategy"]), (&json!("optimal"), &json!("astar")));
    assert_eq!(saved["solution"]["actions"], json!([2, 2]));

    assert_eq!(outcome.solution().map(Solution::length), Some(2));
    let solution = outcome.into_solution().unwrap();
    assert_eq!((*solution.start(), solution.cost()), (0, 6));
    assert!(solution.actions().eq([2, 2]) && solution.actions_from(1).eq([2]));
    assert!(solution.states(&FOUR).eq([0, 2, 4]));
    assert_eq!(solution.state_after(&FOUR, 1), Some(2));
    Ok(())
}

#[test]
fn strategies() -> Result<(), Error> {
    use Strategy::{
        AStar, Auto, Beam, Bfs, Bidirectional, Dfs, Dijkstra, Greedy, IdaStar, Iddfs, LongestPath,
        WeightedAStar,
    };
    let with = |strategy| Search::default().strategy(strategy).time_limit(None);
    for strategy in
        [Auto, Bfs, Dfs, Iddfs, Bidirectional, Dijkstra, Greedy, IdaStar, Strategy::Direct]
    {
        assert!(with(strategy).solve(&FOUR)?.cost() >= Some(6));
        assert!(Strategy::ALL.contains(&strategy) && strategy.name() == strategy.to_string());
        assert_eq!(strategy.name().parse(), Ok(strategy));
    }
    assert_eq!(with(WeightedAStar).weight(1.0).store(Store::Ranked).solve(&FOUR)?.cost(), Some(6));
    assert_eq!(with(Beam).beam_width(9).store(Store::Auto).solve(&FOUR)?.cost(), Some(6));
    assert_eq!(with(LongestPath).objective(Objective::Longest).solve(&FOUR)?.cost(), Some(8));

    let refused = with(AStar).objective(Objective::Longest).solve(&FOUR);
    assert!(
        matches!(refused, Err(Error::Unsupported { strategy: AStar, reason, .. }) if !reason.is_empty())
    );
    assert!(matches!(Search::new().threads(0).solve(&FOUR), Err(Error::InvalidOption(_))));
    const { assert!(Direct::REPLAY_LIMIT >= 1 << 22) };
    Ok(())
}

#[test]
fn stopping() -> Result<(), Error> {
    let token = CancelToken::new();
    token.cancel();
    assert!(token.is_cancelled());
    let bfs = Search::new().strategy(Strategy::Bfs);
    for (search, reason) in [
        (bfs.clone().cancel_token(token), StopReason::Cancelled),
        (bfs.clone().time_limit(Duration::ZERO), StopReason::Time),
        (bfs.clone().memory_limit(0), StopReason::Memory),
        (bfs.node_limit(0), StopReason::Nodes),
    ] {
        let outcome = search.solve(&FOUR)?;
        assert_eq!((outcome.status(), outcome.stopped_by()), (Status::Stopped, Some(reason)));
    }
    let words = [
        &Status::Feasible as &dyn ToString,
        &Status::Unsolvable,
        &StopReason::Incomplete,
        &Objective::Longest,
    ];
    assert_eq!(words.map(ToString::to_string), ["feasible", "unsolvable", "incomplete", "longest"]);
    Ok(())
}

#[test]
fn closures_and_costs() -> Result<(), Error> {
    let line: FnProblem<_, _, _, _> = from_fn(0, |&n| [((), n + 1)], |&n| n == 3);
    let halves =
        line.clone().with_step_cost(|_, ()| 0.5).with_heuristic(|_| 0.0).with_heap_bytes(|_| 0);
    assert_eq!(Search::new().solve(&std::sync::Arc::new(halves))?.cost(), Some(1.5));
    let dear = Box::new(line.with_step_cost(|_, ()| u32::MAX));
    assert_eq!(Search::new().solve(&dear).err(), Some(Error::CostOverflow));
    assert_eq!(Cost::checked_add(u64::ZERO, u64::ONE).map(Cost::to_f64), Some(1.0));
    Ok(())
}

#[test]
fn counting_and_exploring() -> Result<(), Error> {
    let search = Search::new();
    let count: Count = search.count(&FOUR)?;
    assert_eq!((count.to_u128(), count.is_complete(), count.stopped_by()), (Some(5), true, None));
    assert_eq!(to_value(&count).unwrap()["count"], json!("5"));
    assert_eq!(search.count_best(&FOUR)?.to_string(), "1");
    let mut all: Solutions<'_, Ladder> = search.solutions(&FOUR)?;
    assert_eq!((all.by_ref().count(), all.stopped_by()), (5, None));
    assert_eq!(search.best_solutions(&FOUR)?.next().unwrap()?.cost(), 6);

    let space: Exploration = search.explore(&FOUR)?;
    assert_eq!(
        (space.layers(), space.states(), space.radius(), space.width()),
        (&[1, 2, 2][..], 5, 2, 2)
    );
    assert_eq!((space.is_complete(), space.stopped_by()), (true, None));
    assert_eq!(to_value(&space).unwrap()["layers"], json!([1, 2, 2]));
    assert!([count.stats(), all.stats(), space.stats()].iter().all(|stats| stats.expanded() > 0));
    Ok(())
}

#[test]
fn graphs() -> Result<(), Error> {
    let roads =
        DiGraphMap::<char, f64>::from_edges([('a', 'b', 1.0), ('b', 'c', 1.0), ('a', 'c', 5.0)]);
    let trip = GraphProblem::weighted(&roads, |&km| km)?.starting_at(['a'])?.ending_at(['c'])?;
    let outcome = Search::new().solve(&trip.with_heuristic(|_| 0.0))?;
    let first: Step<char, (char, char), f64> =
        outcome.solution().unwrap().actions().next().unwrap();
    assert_eq!((first.target(), first.edge(), first.cost()), ('b', ('a', 'b'), 1.0));
    assert!(matches!(GraphProblem::new(&roads).starting_at(['z']), Err(Error::InvalidProblem(_))));

    let space: StateGraph<u64, u64> = Search::new().state_graph(&FOUR)?;
    assert_eq!((space.node_of(&0), space.graph()[space.goals()[0]]), (Some(space.starts()[0]), 4));
    assert_eq!(
        (space.is_complete(), space.stopped_by(), space.stats().expanded()),
        (true, None, 5)
    );
    assert_eq!(space.into_graph().edge_count(), 7);
    Ok(())
}

#[test]
fn comparing() -> Result<(), Error> {
    assert!(Search::new().compare(&FOUR)?.faults().is_empty());
    let comparison: Comparison<u64, u64> =
        Search::new().compare_among(&FOUR, [Strategy::Dijkstra, Strategy::LongestPath])?;
    let [ran, refused]: &[Trial<u64, u64>; 2] = comparison.trials().try_into().unwrap();
    assert!(ran.is_supported() && !refused.is_supported() && refused.reason().is_some());
    assert_eq!(comparison.fastest().map(Trial::strategy), Some(Strategy::Dijkstra));
    assert!(ran.median_time().is_some() && ran.spread().is_some() && !ran.times().is_empty());
    assert_eq!(ran.ratio(), Some(1.0));
    let found: &Summary<u64, u64> = ran.summary().unwrap();
    assert_eq!(
        (found.status(), found.strategy(), found.stopped_by()),
        (Status::Optimal, Strategy::Dijkstra, None)
    );
    assert_eq!(
        (found.length(), found.cost(), found.bound(), found.start()),
        (Some(2), Some(6), Some(6), Some(&0))
    );
    assert!(found.stats().expanded() > 0 && to_value(&comparison).unwrap()["trials"].is_array());
    Ok(())
}

#[test]
fn checking() {
    let report: Report = Check::new().samples(100).seed(1).run(&FOUR);
    assert!(report.is_ok() && report.is_complete() && report.faults().next().is_none(), "{report}");
    assert_eq!(report.states(), 5);
    let finding = |law| report.findings().find(|&(other, _)| other == law).map(|(_, found)| found);
    for law in [
        Law::Hashing,
        Law::Determinism,
        Law::DistinctActions,
        Law::StepCost,
        Law::Heuristic,
        Law::OptimisticBound,
        Law::Ranking,
        Law::Goals,
        Law::Predecessors,
        Law::Acyclicity,
        Law::InPlace,
        Law::Direct,
    ] {
        assert_eq!(finding(law), Some(&Finding::Held), "{law}");
    }
    for unclaimed in [Law::Reversibility, Law::Unsolvability] {
        assert!(!matches!(finding(unclaimed), Some(Finding::Broken(_) | Finding::Untested(_))));
    }

    let walked: Verification<u64, u64> = verify(&FOUR, Objective::Shortest, 0, [2, 3]);
    assert_eq!((walked.length(), walked.cost(), walked.state()), (1, 3, &2));
    assert!(!walked.is_solution() && !walked.reaches_goal());
    assert_eq!(walked.misstep(), Some(Misstep::Illegal));
    for misstep in [Misstep::NotAStart, Misstep::Repeats(1), Misstep::BadCost] {
        assert!(!misstep.to_string().is_empty());
    }
}
