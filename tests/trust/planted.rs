//! Mistakes planted in random problems. Each run must give the right answer or an error, or else
//! be counted as a miss. Run with `--nocapture` for the table.

use fastrand::Rng;
use statewalk::check::Check;
use statewalk::{
    Adapted, Cost, Engines, Error, Keep, Ranking, Search, SearchProblem, Store, Strategy, Symmetry,
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mistake {
    None,
    /// The heuristic is multiplied by three.
    Overestimate,
    /// It calls the start's neighbours dead ends.
    DeadEnds,
    /// One cell in seven has the rank of its neighbour.
    RanksCollide,
    /// The walls are symmetric, and the goal is not.
    SymmetryMovesTheGoal,
    /// One move in eleven goes one way only.
    OneWayMoves,
}

/// A square of cells whose walls are the same from the left and from the right.
struct Maze {
    side: u32,
    is_wall: Vec<bool>,
    ends: [u32; 2],
    mistake: Mistake,
}

impl Maze {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let side = rng.u32(6..40);
        let is_wall = (0..side * side).map(|_| rng.u8(..4) == 0).collect();
        let ends = [rng.u32(..side), side * side - 1 - rng.u32(..side)];
        let mut maze = Self { side, is_wall, ends, mistake: Mistake::None };
        for cell in 0..side * side {
            let is_end = ends.contains(&cell) || ends.contains(&maze.mirror(cell));
            maze.is_wall[cell as usize] =
                !is_end && maze.is_wall[maze.representative(&cell) as usize];
        }
        maze
    }

    fn mirror(&self, cell: u32) -> u32 {
        cell / self.side * self.side + self.side - 1 - cell % self.side
    }

    /// By plain breadth-first search: the distance to the goal, and the cells in reach.
    fn truth(&self) -> (Option<u32>, u64) {
        let mut found = vec![(self.ends[0], 0)];
        let (mut is_found, mut at) = (vec![false; self.is_wall.len()], 0);
        is_found[self.ends[0] as usize] = true;
        while let Some(&(cell, distance)) = found.get(at) {
            self.successors(&cell, |_, next| {
                let is_old = std::mem::replace(&mut is_found[next as usize], true);
                found.extend((!is_old).then_some((next, distance + 1)));
            });
            at += 1;
        }
        (found.iter().find(|it| it.0 == self.ends[1]).map(|it| it.1), found.len() as u64)
    }

    /// Whether the search that leans most on the mistake makes only true claims.
    fn is_answered_truly(&self) -> Result<bool, Error> {
        let ((distance, cells), search) = (self.truth(), Search::new().threads(1));
        let search = match self.mistake {
            Mistake::OneWayMoves => {
                return Ok(search.node_limit(9999).explore(self)?.states() == cells);
            }
            Mistake::RanksCollide => search.strategy(Strategy::Bfs).store(Store::Ranked),
            Mistake::SymmetryMovesTheGoal => search.strategy(Strategy::Bfs),
            _ => search,
        };
        Ok(search.solve(self)?.cost() == distance)
    }
}

impl SearchProblem for Maze {
    type State = u32;
    type Action = u32;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [self.ends[0]]
    }
    fn successors(&self, &cell: &u32, mut emit: impl FnMut(u32, u32)) {
        let (side, column) = (self.side, cell % self.side);
        let across = [(column > 0).then(|| cell - 1), (column + 1 < side).then(|| cell + 1)];
        for next in across.into_iter().chain([cell.checked_sub(side), Some(cell + side)]).flatten()
        {
            let is_barred = self.mistake == Mistake::OneWayMoves && (3 * cell + next) % 11 == 2;
            if self.is_wall.get(next as usize) == Some(&false) && !is_barred {
                emit(next, next);
            }
        }
    }
    fn is_goal(&self, &cell: &u32) -> bool {
        cell == self.ends[1]
    }
    fn heuristic(&self) -> Option<impl Fn(&u32) -> u32 + Sync> {
        let apart = |a: u32, b: u32| {
            (a / self.side).abs_diff(b / self.side) + (a % self.side).abs_diff(b % self.side)
        };
        let estimate = move |&cell: &u32| match self.mistake {
            Mistake::Overestimate => 3 * apart(cell, self.ends[1]),
            Mistake::DeadEnds if apart(cell, self.ends[0]) == 1 => Cost::DEAD_END,
            _ => apart(cell, self.ends[1]),
        };
        (self.mistake != Mistake::SymmetryMovesTheGoal).then_some(estimate)
    }
    fn is_reversible(&self) -> bool {
        true
    }
    fn ranking(&self) -> Option<impl Ranking<u32>> {
        Some(self)
    }
    fn symmetry(&self, keep: Keep) -> Option<impl Symmetry<u32>> {
        (self.mistake == Mistake::SymmetryMovesTheGoal && keep == Keep::Goals).then_some(self)
    }
}

impl Ranking<u32> for Maze {
    fn size(&self) -> u64 {
        self.is_wall.len() as u64
    }
    fn rank(&self, &cell: &u32) -> u64 {
        (cell - u32::from(self.mistake == Mistake::RanksCollide && cell % 7 == 3)).into()
    }
    fn unrank(&self, rank: u64) -> u32 {
        rank as u32
    }
}

impl Symmetry<u32> for Maze {
    fn representative(&self, &cell: &u32) -> u32 {
        cell.min(self.mirror(cell))
    }
    fn class_size(&self, &cell: &u32) -> u64 {
        1 + u64::from(cell != self.mirror(cell))
    }
}

#[test]
fn planted_mistakes_are_caught_and_sound_problems_pass() {
    const RUNS: u64 = 40;
    // The most false claims that the search may make, and the fewest faults that `check` must find.
    for (mistake, most_missed, fewest_found) in [
        (Mistake::None, 0, 0),
        (Mistake::Overestimate, 0, 20),
        (Mistake::DeadEnds, RUNS, 10),
        (Mistake::RanksCollide, 0, 30),
        (Mistake::SymmetryMovesTheGoal, 0, 20),
        (Mistake::OneWayMoves, 0, 20),
    ] {
        let [mut right, mut refused, mut missed, mut found] = [0; 4];
        for seed in 0..RUNS {
            let maze = Maze { mistake, ..Maze::random(seed) };
            match maze.is_answered_truly() {
                Ok(true) => right += 1,
                Ok(false) => missed += 1,
                Err(Error::InvalidProblem(_)) => refused += 1,
                Err(error) => panic!("{mistake:?}, seed {seed}: {error}"),
            }
            found += u64::from(!Check::new().samples(300).run(&maze).is_ok());
        }
        println!(
            "{mistake:?}: {right} right, {refused} errors, {missed} false; check finds {found}"
        );
        assert!(missed <= most_missed && found >= fewest_found, "{mistake:?}");
        assert!(mistake != Mistake::None || refused + found == 0);
    }
}

#[test]
fn an_error_names_the_law_and_the_state() {
    let open = |mistake| Maze { side: 9, is_wall: vec![false; 81], ends: [0, 80], mistake };
    for (mistake, words) in [
        (Mistake::Overestimate, "not admissible: it gives 3 for the state after 15 moves"),
        (Mistake::RanksCollide, "rank 9 unranks to another state, at the state that start 1"),
        (Mistake::SymmetryMovesTheGoal, "hides a goal"),
        (Mistake::OneWayMoves, "no move of the same cost undoes"),
    ] {
        let message = format!("{:?}", open(mistake).is_answered_truly());
        assert!(message.contains(words), "{mistake:?}: {message}");
    }
    let maze = open(Mistake::Overestimate);
    assert!(Search::new().strategy(Strategy::IdaStar).solve(&maze).is_err());
    let greedy = Search::new().strategy(Strategy::Greedy).solve(&maze).unwrap();
    assert_eq!((greedy.status(), greedy.bound()), (statewalk::Status::Feasible, None));
}

/// No search within the check's limits gets from the start to the goal.
#[test]
fn check_tests_a_heuristic_from_the_goals() {
    for (mistake, is_ok) in [(Mistake::None, true), (Mistake::Overestimate, false)] {
        let maze = Maze { side: 900, is_wall: vec![false; 810_000], ends: [0, 809_999], mistake };
        let report = Check::new().samples(40).run(
            &Adapted::new(&maze).ending_at([809_999]).with_heuristic(maze.heuristic().unwrap()),
        );
        assert_eq!((report.is_ok(), report.untested().count()), (is_ok, 0), "{report}");
    }
}
