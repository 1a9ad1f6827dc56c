//! The direct methods.

use statewalk::{Outcome, Search, SearchProblem, Status, Strategy};
use statewalk_puzzles::hanoi::{Hanoi, Move, MoveRule, Wide};

use crate::oracle::Instance;

fn direct(hanoi: &Hanoi<Wide>) -> Outcome<Wide, Move, u64> {
    Search::new().strategy(Strategy::Direct).solve(hanoi).unwrap()
}

fn tower(disks: usize, posts: usize, to: usize, rule: MoveRule) -> (Status, u64) {
    let outcome = direct(&Instance::tower(disks, posts, to, rule).problem());
    (outcome.status(), outcome.cost().unwrap())
}

#[test]
fn three_posts_match_breadth_first_search_under_every_rule() {
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..1200 {
        let instance = Instance::random(&mut rng, round % 8, 3);
        let outcome = direct(&instance.problem());
        let found = (outcome.status(), outcome.cost());
        assert_eq!(found, (Status::Optimal, instance.distance()), "{instance:?}");
        assert_eq!(instance.after(outcome.solution().unwrap().actions()), instance.goal);
    }
}

#[test]
fn the_largest_disk_moves_twice_where_that_is_shorter() {
    let (start, goal) = ("A=3 B= C=2,1".parse().unwrap(), "A=2,1 B= C=3".parse().unwrap());
    assert_eq!(direct(&Hanoi::new(&start, &goal, MoveRule::Any).unwrap()).cost(), Some(5));
}

#[test]
fn any_stretch_of_a_long_solution_agrees_with_the_rules() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let mut instance = Instance::random(&mut rng, 64, 3);
        let disks = if instance.rule == MoveRule::Any { 64 } else { rng.usize(25..=40) };
        instance.start.truncate(disks);
        instance.goal.truncate(disks);
        let hanoi = instance.problem();
        let solution = direct(&hanoi).into_solution().unwrap();
        let state = |steps| solution.state_after(&hanoi, steps).unwrap();
        assert!(hanoi.is_goal(&state(solution.length())));
        // The middle is where the largest disks move.
        let (length, stretch) = (solution.length(), 9000);
        for from in [0, length / 2, rng.u64(..length - stretch), length - stretch] {
            let mut walked = state(from);
            for (step, action) in (from..from + stretch).zip(solution.actions_from(from)) {
                let mut next = None;
                hanoi
                    .successors(&walked, |a, after| next = next.or((a == action).then_some(after)));
                walked = next.expect("a legal move");
                assert!(step % 500 != 0 || walked == state(step + 1));
            }
            assert_eq!(walked, state(from + stretch));
        }
    }
}

#[test]
fn three_post_towers_take_the_known_numbers_of_moves() {
    assert_eq!(tower(64, 3, 2, MoveRule::Any), (Status::Optimal, u64::MAX));
    assert_eq!(tower(40, 3, 2, MoveRule::Adjacent), (Status::Optimal, 3_u64.pow(40) - 1));
    // OEIS A005665 and A005666.
    assert_eq!(tower(23, 3, 1, MoveRule::Cyclic), (Status::Optimal, 8_632_565_759));
    assert_eq!(tower(23, 3, 2, MoveRule::Cyclic), (Status::Optimal, 11_792_304_127));
}

#[test]
fn frame_stewart_matches_breadth_first_search() {
    for (posts, most_disks) in [(4, 7), (5, 6), (6, 5)] {
        for disks in 1..=most_disks {
            let mut instance =
                Instance::tower(disks, posts, 1 + disks % (posts - 1), MoveRule::Any);
            // A larger disk that is already in place changes nothing.
            instance.start.push(disks % posts);
            instance.goal.push(disks % posts);
            let outcome = direct(&instance.problem());
            assert_eq!(outcome.cost(), instance.distance(), "{instance:?}");
            assert!(outcome.bound() <= outcome.cost());
            assert_eq!(instance.after(outcome.solution().unwrap().actions()), instance.goal);
        }
    }
}

#[test]
fn frame_stewart_is_optimal_only_where_that_is_proved() {
    // OEIS A007664, A007665 and A182058.
    assert_eq!(tower(39, 4, 3, MoveRule::Any), (Status::Optimal, 2561));
    assert_eq!(tower(39, 5, 4, MoveRule::Any), (Status::Feasible, 479));
    assert_eq!(tower(20, 6, 5, MoveRule::Any), (Status::Feasible, 89));
    assert_eq!(tower(15, 16, 9, MoveRule::Any), (Status::Optimal, 29));
    assert_eq!(tower(64, 16, 9, MoveRule::Any).0, Status::Feasible);
}
