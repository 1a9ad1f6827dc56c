use statewalk::Strategy::{
    AStar, Beam, Bfs, Dfs, Dijkstra, Direct, IdaStar, LongestPath, WeightedAStar,
};
use statewalk::compare::Trial;
use statewalk::{Error, Objective, Search, Status, StopReason, Store, Strategy};

use crate::closures::from_fn;
use crate::stairs::{Lie, Stairs};

fn result<S, C: Copy>(trial: &Trial<S, C>) -> Option<(Status, Option<C>)> {
    trial.summary().map(|summary| (summary.status(), summary.cost()))
}

#[test]
fn every_strategy_keeps_its_row() {
    let comparison = Search::new().compare(&Stairs::up_and_down(8, Lie::None)).unwrap();
    assert_eq!(comparison.faults(), [""; 0]);
    assert!(comparison.trials().iter().map(Trial::strategy).eq(Strategy::ALL[1..].iter().copied()));
    for trial in comparison.trials() {
        match trial.strategy() {
            LongestPath => {
                assert_eq!(trial.reason(), Some("needs the longest objective"));
                assert_eq!(
                    (trial.is_supported(), trial.median_time(), trial.ratio()),
                    (false, None, None)
                );
            }
            Strategy::Learning => assert!(!trial.is_supported()),
            Dijkstra | AStar | IdaStar | Direct => {
                assert_eq!(result(trial), Some((Status::Optimal, Some(4.0))));
                assert!(trial.ratio() >= Some(1.0));
            }
            _ => assert!(result(trial).unwrap().1 >= Some(4.0)),
        }
    }
    assert_eq!(comparison.fastest().and_then(Trial::ratio), Some(1.0));
}

#[test]
fn it_compares_longest_paths() {
    let search = Search::new().objective(Objective::Longest);
    let comparison = search.compare(&Stairs::up(8, Lie::None)).unwrap();
    let ran: Vec<_> =
        comparison.trials().iter().filter_map(|t| Some((t.strategy(), result(t)?))).collect();
    assert_eq!(
        ran,
        [Bfs, Dfs, LongestPath, Strategy::Anytime]
            .map(|strategy| (strategy, (Status::Optimal, Some(8.0))))
    );
}

#[test]
fn different_optima_are_a_fault() {
    let stairs = Stairs::up(8, Lie::Overestimates);
    let comparison = Search::new().compare_among(&stairs, [Dijkstra, AStar]).unwrap();
    let fault = "astar proved that the optimum is 5, but dijkstra found a solution of cost 4";
    assert_eq!(comparison.faults(), [fault]);
}

#[test]
fn a_solution_that_does_not_replay_is_a_fault() {
    // The search goes by `successors`, and the replay by the moves in place.
    let search = Search::new().objective(Objective::Longest);
    let longest = search.compare_among(&Stairs::up(8, Lie::OmitsAnAction), [Bfs]).unwrap();
    assert_eq!(longest.faults(), ["bfs failed: its solution makes an illegal move at step 4"]);
}

#[test]
fn a_panic_takes_down_only_its_own_trial() {
    let comparison =
        Search::new().compare_among(&Stairs::up(8, Lie::Panics), [AStar, Direct]).unwrap();
    assert_eq!(comparison.faults(), ["astar failed: panicked: no estimate"]);
    let results: Vec<_> = comparison.trials().iter().map(result).collect();
    assert_eq!(results, [None, Some((Status::Optimal, Some(4.0)))]);
}

#[test]
fn a_limit_stops_one_strategy_and_not_the_next() {
    let tree = from_fn(1_u64, |&n| [(0, n * 2), (1, n * 2 + 1)], |&n| n == 1 << 40)
        .with_heuristic(|&n| if n.is_power_of_two() { 40 - u64::from(n.ilog2()) } else { 99 });
    let comparison =
        Search::new().memory_limit(4 << 20).compare_among(&tree, [Bfs, AStar]).unwrap();
    let [bfs, astar] = comparison.trials() else { panic!("two trials") };
    assert_eq!(bfs.summary().unwrap().stopped_by(), Some(StopReason::Memory));
    assert_eq!((bfs.times().len(), bfs.spread(), bfs.ratio()), (1, None, None));
    assert_eq!(result(astar), Some((Status::Optimal, Some(40))));
}

#[test]
fn an_option_goes_to_the_strategy_that_takes_it_or_is_refused() {
    let stairs = Stairs::up(8, Lie::None);
    let tuned = Search::new().weight(1.5).beam_width(3).store(Store::Ranked);
    let comparison = tuned.compare_among(&stairs, [Bfs, WeightedAStar, Beam, IdaStar]).unwrap();
    assert!(comparison.trials().iter().all(|trial| trial.summary().is_some()));

    let new = Search::new;
    for search in [
        new().weight(1.5),
        new().beam_width(3),
        new().store(Store::Hashed),
        new().strategy(Bfs),
        new().threads(0),
    ] {
        assert!(
            matches!(search.compare_among(&stairs, [IdaStar]), Err(Error::InvalidOption(_))),
            "{search:?}"
        );
    }
}

#[cfg(feature = "serde")]
#[test]
fn outcomes_and_comparisons_serialise() {
    let line = from_fn(0, |&n| [('+', n + 1)], |&n| n == 3);
    let json = serde_json::json!(Search::new().solve(&line).unwrap());
    assert_eq!(json["status"], "optimal");
    assert_eq!(json["solution"]["actions"], serde_json::json!(["+", "+", "+"]));

    let json = serde_json::json!(Search::new().compare_among(&line, [Bfs, AStar]).unwrap());
    assert_eq!(json["trials"][0]["summary"]["cost"], 3);
    assert_eq!(json["trials"][1]["reason"], "needs a heuristic");
}

#[test]
fn a_set_of_problems_is_summed_up_over_all_of_them() {
    let lines = [4_u64, 16, 1000].map(|goal| from_fn(0, |&n| [((), n + 1)], move |&n| n == goal));
    let set = Search::new().node_limit(100).compare_each(&lines, [Dijkstra, AStar]).unwrap();
    let [dijkstra, astar] = set.aggregates() else { panic!("{set:?}") };
    assert_eq!((set.comparisons().len(), set.common()), (3, 2));
    assert_eq!((dijkstra.strategy(), dijkstra.solved(), dijkstra.proved()), (Dijkstra, 2, 2));
    assert_eq!(dijkstra.mean_expanded().map(f64::round), Some(19.0));
    assert!(dijkstra.is_leader() && astar.score().is_none());
    assert_eq!((astar.solved(), astar.mean_time(), astar.mean_peak_bytes()), (0, None, None));

    let token = statewalk::CancelToken::new();
    let cancelling = lines.iter().enumerate().map(|(index, line)| {
        (index == 1).then(|| token.cancel());
        line
    });
    let set = Search::new().cancel_token(token.clone()).compare_each(cancelling, [Bfs]).unwrap();
    assert_eq!(set.comparisons().len(), 1);
}

#[test]
fn any_solution_is_a_proof_where_any_will_do() {
    let (stairs, search) =
        (Stairs::up_and_down(8, Lie::None), Search::new().objective(Objective::Any));
    let comparison = search.compare_among(&stairs, [Dfs]).unwrap();
    assert_eq!(comparison.fastest().map(Trial::strategy), Some(Dfs));
    assert!(Search::new().compare_among(&stairs, [Dfs]).unwrap().fastest().is_none());
}
