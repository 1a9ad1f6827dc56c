//! The pattern databases of `sliding` and `hanoi`, and `--tables`.

use std::fs;

use itertools::Itertools;
use statewalk::check::{Check, Finding, Law};
use statewalk::pattern::Tables;
use statewalk::{Search, SearchProblem, Strategy};
use statewalk_puzzles::hanoi::{self, Hanoi, MoveRule, Position, Wide};
use statewalk_puzzles::sliding::{self, Board, Sliding};

use crate::{command, feed, finish, run};

/// Builds the stages that so many samples allow, and tests them against exact distances.
fn check<P>(problem: &P, samples: usize)
where
    P: SearchProblem<State: std::fmt::Debug, Action: std::fmt::Debug>,
{
    let report = Check::new().samples(samples).run(problem);
    let held = |(law, finding): (Law, &Finding)| {
        law == Law::StrongerHeuristic && *finding == Finding::Held
    };
    assert!(report.is_ok() && report.findings().any(held), "{report}");
}

/// A goal with scrambled tiles, and the blank in this cell.
fn goal(width: usize, height: usize, blank: usize) -> Board {
    let mut tiles = (1..(width * height) as u8).collect_vec();
    fastrand::Rng::with_seed(blank as u64).shuffle(&mut tiles);
    tiles.insert(blank, 0);
    Board::new(width, height, tiles).unwrap()
}

#[test]
fn small_boards_have_admissible_tables_for_every_goal() {
    for (width, height) in [(2, 2), (3, 2), (2, 3)] {
        for goal in (0..width * height).map(|blank| goal(width, height, blank)) {
            check(&Sliding::<u64>::new(&goal, &goal).unwrap(), 400);
        }
    }
    for goal in [goal(2, 4, 3), goal(4, 2, 7)] {
        check(&Sliding::<u64>::new(&goal, &goal).unwrap(), 21_000);
    }
}

/// The tables never say less than the Manhattan distance, often more, and always of its parity.
fn sliding_tables_hold<W: sliding::Word>(goal: &Board, samples: usize) {
    let [plain, strong] = [(); 2].map(|()| Sliding::<W>::new(goal, goal).unwrap());
    check(&strong, samples);
    let (mut state, mut random) =
        (strong.starts().into_iter().next().unwrap(), fastrand::Rng::with_seed(1));
    let mut gain = 0;
    for _ in 0..3000 {
        let [least, estimate] = [&plain, &strong].map(|puzzle| puzzle.heuristic().unwrap()(&state));
        assert!(estimate >= least && (estimate - least) % 2 == 0, "{goal}");
        gain += estimate - least;
        let mut next = Vec::new();
        plain.successors(&state, |_, state| next.push(state));
        state = random.choice(next).unwrap();
    }
    assert!(gain > 3000, "{goal}: {gain}");
}

#[test]
fn every_shape_has_tables_wherever_the_blank_ends() {
    for (width, height, blank) in
        [(3, 3, 4), (3, 3, 5), (2, 5, 4), (4, 3, 6), (3, 5, 7), (4, 4, 13), (4, 4, 6)]
    {
        sliding_tables_hold::<u64>(&goal(width, height, blank), 6000);
    }
    sliding_tables_hold::<u128>(&goal(4, 5, 9), 12_000);
    sliding_tables_hold::<u128>(&goal(5, 5, 24), 40_000);
}

#[test]
fn the_largest_groups_give_the_lengths_that_the_manhattan_distance_gives() {
    let goal = goal(4, 3, 4);
    let idastar = Search::new().strategy(Strategy::IdaStar);
    let solve_all = |search: &Search| {
        let solve = |seed| search.solve(&Sliding::<u64>::new(&goal.shuffled(seed), &goal).unwrap());
        let outcomes = (0..20).map(|seed| solve(seed).unwrap()).collect_vec();
        let expanded: u64 = outcomes.iter().map(|outcome| outcome.stats().expanded()).sum();
        (outcomes.iter().map(statewalk::Outcome::cost).collect_vec(), expanded)
    };
    let (lengths, without) = solve_all(&idastar.clone().tables(Tables::off()));
    // The work adds up over the rounds until the large tables are built.
    let shared = idastar.tables(Tables::in_memory());
    let is_strong = |(found, with)| {
        assert_eq!(found, lengths);
        25 * with < without
    };
    assert!((0..10).map(|_| solve_all(&shared)).any(is_strong));
}

#[test]
fn groups_of_disks_give_the_lengths_of_a_blind_search() {
    fn agrees<W: hanoi::Word>(disks: u64, posts: usize, rule: MoveRule) {
        let mut random = fastrand::Rng::with_seed(disks);
        let [start, goal] = [(); 2].map(|()| {
            let mut stacks = vec![Vec::new(); posts];
            (1..=disks).rev().for_each(|disk| stacks[random.usize(..posts)].push(disk));
            Position::new((0..posts).map(|post| format!("p{post}")).zip(stacks)).unwrap()
        });
        let hanoi = Hanoi::<W>::new(&start, &goal, rule).unwrap();
        let estimate = || hanoi.heuristic().unwrap()(&hanoi.starts().into_iter().next().unwrap());
        let before = estimate();
        check(&hanoi, 2500);
        let [blind, informed] = [Strategy::Bidirectional, Strategy::AStar]
            .map(|strategy| Search::new().strategy(strategy).solve(&hanoi).unwrap().cost());
        assert_eq!(blind, informed, "{rule:?}");
        let after = estimate();
        assert!(after <= blind.unwrap(), "{posts} posts, {rule:?}");
        // Many posts make a short solution, which the plain estimate may match.
        assert!(after >= before + u64::from(posts == 4), "{posts} posts, {rule:?}");
    }
    agrees::<u32>(9, 4, MoveRule::Any);
    agrees::<u32>(9, 4, MoveRule::Cyclic);
    agrees::<u32>(7, 5, MoveRule::Adjacent);
    agrees::<Wide>(8, 5, MoveRule::Any);
}

#[test]
fn tables_go_to_the_cache_or_the_named_folder_and_only_when_needed() {
    let folder = tempfile::tempdir().unwrap();
    let files = |name: &str| fs::read_dir(folder.path().join(name)).map_or(0, Iterator::count);
    let solve = |options: &str| {
        let mut command =
            command(&format!("solve hanoi --pegs 4 --strategy astar --format json {options}"));
        command.current_dir(&folder).env("XDG_CACHE_HOME", folder.path().join("cache"));
        finish(&mut command, "").json(0)["length"].as_u64()
    };
    assert_eq!((solve("--disks 4"), solve("--disks 9 --tables none")), (Some(9), Some(41)));
    assert_eq!(files(""), 0);
    assert_eq!((solve("--disks 9 --tables mine"), files(""), files("mine")), (Some(41), 1, 1));
    if cfg!(unix) {
        assert_eq!((solve("--disks 9"), files("cache/statewalk")), (Some(41), 1));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_cache_is_capped_listed_and_cleared() {
    let cache = tempfile::tempdir().unwrap();
    let folder = cache.path().join("statewalk");
    let run = |line: &str| finish(command(line).env("XDG_CACHE_HOME", cache.path()), "");
    run("tables").says(0, "0 tables");
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("notes.txt"), "mine").unwrap();
    let old = fs::File::create(folder.join("old-0123456789abcdef.v1.table")).unwrap();
    old.set_len(2_000_000_000).and_then(|()| old.set_modified(std::time::UNIX_EPOCH)).unwrap();
    assert_eq!(run("tables --format json").json(0)["tables"][0]["bytes"], 2_000_000_000);
    run("solve hanoi --pegs 4 --disks 9 --strategy astar --summary").says(0, "41 moves");
    run("tables").says(0, "hanoi-4-posts");
    run("tables --clear").says(0, "1 table,");
    assert_eq!(
        fs::read_dir(folder).unwrap().exactly_one().unwrap().unwrap().file_name(),
        "notes.txt"
    );
}

#[test]
fn a_batch_builds_its_tables_once() {
    let line = "solve hanoi --each - --strategy astar --tables none --threads 1 --format json";
    let done = feed(line, "--pegs 4 --disks 8\n".repeat(6));
    let expanded = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["stats"]["expanded"]
            .as_u64()
            .unwrap()
    };
    let builds = done.out.lines().map(|line| expanded(line) >= 1 << 16).collect_vec();
    assert_eq!((builds.len(), builds.iter().filter(|&&built| built).count()), (6, 1), "{done:?}");
}

#[test]
fn a_board_too_hard_for_its_limit_still_gets_a_solution() {
    let answer =
        run("solve sliding --random --size 5x5 --node-limit 1,000,000 --tables none --format json");
    let answer = answer.json(0);
    assert_eq!((&answer["status"], &answer["stopped_by"]), (&"feasible".into(), &"nodes".into()));
    assert!(answer["bound"].as_u64().unwrap() < answer["length"].as_u64().unwrap());
}
