use std::sync::atomic::{AtomicU64, Ordering};

use statewalk::check::{Check, Finding, Law, Report};
use statewalk::from_fn;

use crate::stairs::{Lie, Stairs};

#[track_caller]
fn assert_broken(report: &Report, law: Law, counterexample: &str) {
    let found = report.faults().find(|&(broken, _)| broken == law);
    assert_eq!(found, Some((law, counterexample)), "{report}");
    assert!(!report.is_ok());
}

#[test]
fn an_honest_problem_keeps_every_law() {
    for (stairs, own) in [
        (Stairs::up(8, Lie::None), Law::Acyclicity),
        (Stairs::up_and_down(8, Lie::None), Law::Reversibility),
    ] {
        let report = Check::new().run(&stairs);
        assert_eq!((report.states(), report.is_complete()), (9, true));
        assert_eq!(
            report.findings().filter(|&(_, found)| *found == Finding::Held).count(),
            12,
            "{report}"
        );
        assert!(report.is_ok() && report.findings().any(|(law, _)| law == own));
    }
}

#[test]
fn each_lie_is_caught_at_the_state_nearest_the_start() {
    let at = |fault: &str| format!("at `3` (after 1, 2), {fault}");
    let acts = "which is not, or does not act as,";
    let cases = [
        (Lie::HashesTheLastMove, Law::Hashing, "at `2` (after 1, 1), the state equals `2` but hashes differently".into()),
        (Lie::RepeatsAnAction, Law::DistinctActions, at("two moves have the same action `1`")),
        (Lie::NegativeCost, Law::StepCost, at("`1` costs -1")),
        (Lie::Overestimates, Law::Heuristic, "at `2` (after 2), the heuristic is 100, but a goal can be reached for 3".into()),
        (Lie::BoundTooLow, Law::OptimisticBound, at("the bound is 4, but a path to a goal costs 5")),
        (Lie::BoundRulesOut, Law::OptimisticBound, at("the bound rules out any goal, but a path to one costs 5")),
        (Lie::RankTooGreat, Law::Ranking, "at `8` (after 2, 2, 2, 2), the rank is 8, which is not below the size, 8".into()),
        (Lie::RanksCollide, Law::Ranking, at("the rank is 2, as it is at `2` (after 2)")),
        (Lie::UnrankIsOff, Law::Ranking, at("the rank is 3, but `unrank` of that gives `4`")),
        (Lie::ListsANonGoal, Law::Goals, "`3` is listed, but is no goal".into()),
        (Lie::ListsNoGoal, Law::Goals, "at `8` (after 2, 2, 2, 2), `is_goal` holds, but `goals` leaves the state out".into()),
        (Lie::NoWayBack, Law::Reversibility, "at the start `0`, `1` costs 1 and leads to `1`, from which no move of that cost leads back".into()),
        (Lie::OmitsAPredecessor, Law::Predecessors, "at `2` (after 2), `1` leads to `3`, whose predecessors leave that out".into()),
        (Lie::InventsAPredecessor, Law::Predecessors, at("the predecessors have `3` from `0`, whose successors leave that out")),
        (Lie::OmitsAnAction, Law::InPlace, at("`actions` gives [2], but `successors` gives [1, 2]")),
        (Lie::ApplyIsOff, Law::InPlace, at(&format!("`apply` of `1` gives `5`, {acts} `4`"))),
        (Lie::UndoIsOff, Law::InPlace, format!("at `1` (after 1), `undo` of `2` gives `0`, {acts} `1`")),
        (Lie::DirectMoveIsIllegal, Law::Direct, "the shortest solution makes an illegal move at step 1".into()),
        (Lie::DirectIsNotBest, Law::Direct, "the shortest solution claims that no path beats 8, but one costs 4".into()),
        (Lie::PlanJumpsWrongly, Law::Direct, "a jump to step 1 of the shortest solution differs from a walk there".into()),
        (Lie::DeniesASolution, Law::Unsolvability, "at `8` (after 2, 2, 2, 2), a goal is reached".into()),
    ];
    for (lie, law, counterexample) in cases {
        assert_broken(&Check::new().run(&Stairs::up(8, lie)), law, &counterexample);
    }
}

#[test]
fn moves_in_a_changing_order_are_caught() {
    let report = Check::new().run(&Stairs::up(8, Lie::ShufflesMoves));
    let (_, fault) = report.faults().find(|&(law, _)| law == Law::Determinism).unwrap();
    assert!(fault.contains("`1` to `4`") && fault.contains("`2` to `5`"), "{fault}");
}

#[test]
fn lies_are_caught_where_the_space_has_cycles() {
    let check = |lie| Check::new().run(&Stairs::up_and_down(8, lie));
    assert_broken(
        &check(Lie::HidesACycle),
        Law::Acyclicity,
        "a path from the start `0` returns there: `1`, `0`",
    );
    assert_broken(
        &check(Lie::WayBackCostsMore),
        Law::Reversibility,
        "at `2` (after 2), `1` costs 1 and leads to `3`, from which no move of that cost leads back",
    );
    // 3, 1, 0, 2, 4, 5, 6, 7, 8 visits every step.
    assert_broken(
        &check(Lie::BoundTooLow),
        Law::OptimisticBound,
        "at `3` (after 1, 2), the bound is 7, but a path to a goal costs 8",
    );
}

#[test]
fn a_sample_of_a_large_space_reaches_the_goal() {
    let check = |lie| Check::new().samples(300).run(&Stairs::up_and_down(100_000, lie));
    let honest = check(Lie::None);
    assert!(honest.is_ok() && !honest.is_complete() && honest.states() <= 300, "{honest}");
    let fault = "at `99995`, the heuristic is 3.5, but a goal can be reached for 3";
    assert_broken(&check(Lie::OverestimatesNearTheTop), Law::Heuristic, fault);
}

#[test]
fn a_heuristic_is_not_passed_where_no_goal_was_seen() {
    let endless = from_fn(0_u64, |&n| [((), n + 1)], |_| false).with_heuristic(|_| 7);
    let report = Check::new().samples(50).run(&endless);
    assert_eq!(report.untested().collect::<Vec<_>>(), [Law::Heuristic]);
    assert!(report.to_string().ends_with("One law could not be tested, and may be broken."));
}

#[test]
fn the_seed_decides_the_sample() {
    // One state in a thousand has a bad move, and none of them is near the start.
    let tree = from_fn(
        1_u64,
        |&n| [(0, n.wrapping_mul(3)), (1, n.wrapping_mul(3).wrapping_add(1))],
        |_| false,
    )
    .with_step_cost(|&n, _| if n > 1 << 40 && n % 1009 == 0 { -1.0 } else { 1.0 });
    let report = |seed| Check::new().samples(9000).seed(seed).run(&tree).to_string();
    assert!(report(1).contains("costs -1"));
    assert_eq!(report(1), report(1));
    assert_ne!(report(1), report(2));
}

#[test]
fn a_state_with_many_moves_does_not_make_the_work_quadratic() {
    let listed = AtomicU64::new(0);
    let spokes = |&n: &u32| {
        let next = if n == 0 { 1..20_001 } else { 0..1 };
        listed.fetch_add(next.len() as u64, Ordering::Relaxed);
        next.map(|to| (to, to))
    };
    assert!(Check::new().samples(19_000).run(&from_fn(0, spokes, |_| false)).is_ok());
    // Walks that cross the hub until the sample is full would list hundreds of millions.
    assert!(listed.into_inner() < 30_000_000);
}
