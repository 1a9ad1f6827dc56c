//! The search strategies on Hanoi.

use statewalk::check::{Check, Law};
use statewalk::{DynProblem, Objective, Search, Status, Strategy};
use statewalk_puzzles::hanoi::{Error, Hanoi, MoveRule, Wide, Word};

use crate::oracle::Instance;

fn assert_optimal<W: Word>(instance: &Instance, strategies: &[Strategy]) {
    let (hanoi, distance) = (instance.problem::<W>(), instance.distance());
    let status = if distance.is_some() { Status::Optimal } else { Status::Unsolvable };
    for &strategy in strategies {
        let outcome = Search::new().strategy(strategy).solve(&hanoi).unwrap();
        assert_eq!(
            (outcome.status(), outcome.cost()),
            (status, distance),
            "{strategy} {instance:?}"
        );
        if let Some(solution) = outcome.solution() {
            assert_eq!(instance.after(solution.actions()), instance.goal);
        }
    }
}

#[test]
fn exact_strategies_match_the_oracle_under_every_rule() {
    use Strategy::{AStar, Auto, Bfs, Bidirectional, Dijkstra, IdaStar, Iddfs};
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..150 {
        let (disks, posts) = (rng.usize(..=5), rng.usize(2..=5));
        let instance = Instance::random(&mut rng, disks, posts);
        assert_optimal::<u32>(&instance, &[Auto, Bfs, Bidirectional, Dijkstra, AStar]);
        assert_optimal::<Wide>(&instance, &[Bidirectional, AStar]);
        if disks <= 2 {
            assert_optimal::<u32>(&instance, &[IdaStar, Iddfs]);
        }
    }
}

#[test]
fn renaming_posts_keeps_the_laws_and_the_layers() {
    fn assert_reduces<W: Word>(start: &str, goal: &str, rule: MoveRule, classes: u64) {
        let hanoi = Hanoi::<W>::new(&start.parse().unwrap(), &goal.parse().unwrap(), rule).unwrap();
        let report = Check::new().run(&DynProblem::new(&hanoi));
        assert!(
            report.is_ok() && report.findings().any(|(law, _)| law == Law::Symmetry),
            "{report}"
        );
        let explore = |search: Search| search.explore(&DynProblem::new(&hanoi)).unwrap();
        assert_eq!(explore(Search::new()), explore(Search::new().symmetry(false)), "{start}");
        assert_eq!(explore(Search::new().distinct(true)).states(), classes, "{start}");
    }
    // By Burnside's lemma: the mean number of positions that a renaming leaves as they are.
    let cases = [
        ("A=3,2,1 B= C=", "C=3,2,1", MoveRule::Any, 14),
        ("A= B=4,3,2,1 C= D=", "D=4,3,2,1", MoveRule::Any, (256 + 3 * 16 + 2) / 6),
        ("A=3 B= C=2,1 D=", "A=2,1 C=3", MoveRule::Any, 36),
        ("A= B=3,2,1 C= D= E=", "A=3,2,1", MoveRule::Any, (125 + 6 * 27 + 3 + 8 * 8 + 6) / 24),
        ("A= B= C=3,2,1 D= E=", "A=3,2,1", MoveRule::Adjacent, 63),
    ];
    for (start, goal, rule, classes) in cases {
        assert_reduces::<u32>(start, goal, rule, classes);
        assert_reduces::<Wide>(start, goal, rule, classes);
    }
}

#[test]
fn the_longest_path_visits_every_position() {
    let hanoi = Hanoi::<u32>::classic(3, 3).unwrap();
    let outcome = Search::new().objective(Objective::Longest).solve(&hanoi).unwrap();
    assert_eq!((outcome.status(), outcome.cost()), (Status::Optimal, Some(26)));
}

#[test]
fn an_instance_needs_the_same_disks_and_posts_at_both_ends() {
    let fault = |start: &str, goal: &str| {
        let made =
            Hanoi::<u32>::new(&start.parse().unwrap(), &goal.parse().unwrap(), MoveRule::Any);
        made.unwrap_err().to_string()
    };
    assert!(fault("A=2,1 B=", "A= B=3,2,1").starts_with("the goal has disk 3 on post B"));
    assert!(fault("A=2,1 B=", "A= B=2").starts_with("the start has disk 1 on post A"));
    assert_eq!(fault("A=1 B=", "C=1"), "there is no post C; the posts are A, B");
    assert!(fault("A=1", "A=1").contains("at least 2 posts"));
}

#[test]
fn a_goal_names_its_posts_in_any_order() {
    let (start, goal) = ("A=2,1 B= C=".parse().unwrap(), "B=2 A=1".parse().unwrap());
    let hanoi = Hanoi::<u32>::new(&start, &goal, MoveRule::Any).unwrap();
    let solution = Search::new().solve(&hanoi).unwrap().into_solution().unwrap();
    let last = solution.states(&hanoi).last().unwrap();
    assert_eq!(hanoi.position(&last).to_string(), "A=1 B=2 C=");
}

#[test]
fn an_instance_past_a_limit_is_refused() {
    assert_eq!(Hanoi::<u32>::classic(17, 3).unwrap_err(), Error::WordTooNarrow);
    assert_eq!(Hanoi::<Wide>::classic(usize::MAX, 3).unwrap_err(), Error::TooManyDisks);
    assert_eq!(Hanoi::<Wide>::classic(3, usize::MAX).unwrap_err(), Error::TooManyPosts);
    assert_eq!(Hanoi::<Wide>::classic(3, 0).unwrap_err(), Error::TooFewPosts);
    assert!(Hanoi::<Wide>::classic(64, 16).is_ok());
}
