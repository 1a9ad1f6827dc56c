//! The everyday case, beside `pathfinding`: a way across a grid, from tiny to large.
//!
//! `plain` states only the moves, their costs and the heuristic. `reused` is the same in one
//! workspace, and `local` hands the peer's own closures to our call of the same name. `ranked` also
//! numbers the cells and says that moves can be undone, which the peer has no way to use.

mod support;

use std::hint::black_box;

use pathfinding::prelude::{astar, bfs, bfs_bidirectional, dijkstra, dijkstra_all, yen};
use statewalk::{Ranking, Search, SearchProblem, Status, Strategy, Workspace};
use support::{is_selected, measure, report, requested_case};

const SIDES: [u32; 5] = [4, 16, 64, 256, 1024];
/// A case solves as many grids as make up this many cells.
const CELLS: u32 = 1 << 20;
const BEST_PATHS: usize = 100;

fn main() {
    if let Some(case) = requested_case() {
        return run(&case);
    }
    println!(
        "Across a grid, on one thread: pathfinding's time for a search, and our speed beside it"
    );
    for strategy in ["bfs", "dijkstra", "astar"].into_iter().filter(|name| is_selected(name)) {
        for side in SIDES {
            race(strategy, side, ["peer", "plain", "reused", "local", "ranked"]);
        }
    }
    for side in SIDES.into_iter().filter(|_| is_selected("bidirectional")) {
        race("bidirectional", side, ["peer", "plain"]);
    }
    if is_selected("distances") {
        race("distances", 1024, ["peer", "plain"]);
    }
    if is_selected("best") {
        race("best", 32, ["peer", "plain"]);
    }
}

fn race<const N: usize>(task: &str, side: u32, contenders: [&str; N]) {
    let seconds =
        measure(&contenders.map(|who| format!("{task} {side} {who}")), None).map(|it| it.seconds);
    print!("  {task:13} side {side:4} {:10.1} µs", seconds[0] * 1e6 / f64::from(grids(task, side)));
    for (who, own) in contenders.iter().zip(seconds).skip(1) {
        print!("   {who} {:.2}x", seconds[0] / own);
    }
    println!();
}

fn grids(task: &str, side: u32) -> u32 {
    if task == "best" { 1 } else { CELLS / (side * side) }
}

fn run(case: &str) {
    let [task, side, who] = case.split(' ').collect::<Vec<_>>()[..] else {
        panic!("a case has three words");
    };
    let side = side.parse().expect("a number");
    // Different grids, so that the processor cannot learn one search's branches by heart.
    let grids: Vec<_> = (0..grids(task, side)).map(|seed| Grid::new(side, seed)).collect();
    let each = |solve: &mut dyn FnMut(&Grid) -> u64| {
        report(|| grids.iter().map(|grid| solve(black_box(grid))).sum());
    };
    let Ok(strategy) = task.parse() else {
        if (task, who) == ("best", "plain") {
            check_best_paths(&grids[0]);
        }
        return each(&mut |grid| query(grid, task, who == "peer"));
    };
    let (search, mut workspace) = (Search::new().strategy(strategy).threads(1), Workspace::new());
    let fresh = Workspace::new;
    match (who, strategy) {
        ("peer", _) => each(&mut |grid| peer(grid, strategy)),
        ("local", _) => each(&mut |grid| local(grid, strategy)),
        (_, Strategy::Bidirectional) => each(&mut |grid| ours(&Both(grid), &search, &mut fresh())),
        ("plain", _) => each(&mut |grid| ours(&Crossing::<false>(grid), &search, &mut fresh())),
        ("reused", _) => each(&mut |grid| ours(&Crossing::<false>(grid), &search, &mut workspace)),
        _ => each(&mut |grid| ours(&Crossing::<true>(grid), &search, &mut fresh())),
    }
}

fn ours<P: SearchProblem<State = Cell, Cost = u32>>(
    problem: &P,
    search: &Search,
    workspace: &mut Workspace<Cell, u32>,
) -> u64 {
    let outcome = search.solve_in(problem, workspace).expect("the search runs");
    let solution = outcome.solution().expect("a way across");
    if outcome.strategy() == Strategy::Bfs {
        return solution.length();
    }
    assert_eq!(outcome.status(), Status::Optimal);
    solution.cost().into()
}

fn local(grid: &Grid, strategy: Strategy) -> u64 {
    let (search, start, is_goal) =
        (Search::new(), &(0, 0), |cell: &Cell| grid.distance(*cell) == 0);
    let priced = |&cell: &Cell| grid.neighbours(cell);
    let outcome = match strategy {
        Strategy::Bfs => {
            let outcome = search.bfs(start, |cell| priced(cell).map(|(next, _)| next), is_goal);
            return outcome.expect("the search runs").into_path().expect("a way across").1;
        }
        Strategy::Dijkstra => search.dijkstra(start, priced, is_goal),
        _ => search.astar(start, priced, |cell| grid.distance(*cell), is_goal),
    };
    outcome.expect("the search runs").into_path().expect("a way across").1.into()
}

fn peer(grid: &Grid, strategy: Strategy) -> u64 {
    let (start, is_goal) = (&(0, 0), |cell: &Cell| grid.distance(*cell) == 0);
    let priced = |&cell: &Cell| grid.neighbours(cell);
    let (plain, moves) =
        (|cell: &Cell| priced(cell).map(|it| it.0), |path: Vec<_>| path.len() as u32 - 1);
    let best = match strategy {
        Strategy::Bfs => bfs(start, plain, is_goal).map(moves),
        Strategy::Bidirectional => {
            bfs_bidirectional(start, &grid.corner(), plain, plain).map(moves)
        }
        Strategy::Dijkstra => dijkstra(start, priced, is_goal).map(|(_, cost)| cost),
        _ => astar(start, priced, |cell| grid.distance(*cell), is_goal).map(|(_, cost)| cost),
    };
    best.expect("a way across").into()
}

/// The sum of all distances, or the number of best paths and the cost of the first. The peer's later
/// paths are not always the cheapest, so ours are checked by [`check_best_paths`] instead.
fn query(grid: &Grid, task: &str, is_peer: bool) -> u64 {
    let (search, problem) = (Search::new(), Crossing::<false>(grid));
    let priced = |&cell: &Cell| grid.neighbours(cell);
    match (task, is_peer) {
        ("distances", true) => {
            dijkstra_all(&(0, 0), priced).values().map(|it| u64::from(it.1)).sum()
        }
        ("distances", false) => {
            search.distances(&problem).expect("it runs").iter().map(|it| u64::from(it.1)).sum()
        }
        (_, true) => {
            let paths = yen(&(0, 0), priced, |&cell| cell == grid.corner(), BEST_PATHS);
            paths.len() as u64 + u64::from(paths[0].1)
        }
        (_, false) => {
            let costs = best_costs(grid);
            costs.len() as u64 + u64::from(costs[0])
        }
    }
}

fn best_costs(grid: &Grid) -> Vec<u32> {
    let problem = Crossing::<false>(grid);
    let paths = Search::new().cheapest_solutions(&problem).expect("it runs");
    paths.take(BEST_PATHS).map(|path| path.expect("no overflow").cost()).collect()
}

/// Compares the costs with those of every path that is as cheap as the last.
fn check_best_paths(grid: &Grid) {
    let costs = best_costs(grid);
    let rest = dijkstra_all(&grid.corner(), |&cell| grid.neighbours(cell));
    let (mut all, mut open) = (Vec::new(), vec![(vec![(0, 0)], 0)]);
    while let Some((path, paid)) = open.pop() {
        for (next, step) in grid.neighbours(path[path.len() - 1]) {
            let least = paid + step + rest.get(&next).map_or(0, |it| it.1);
            if next == grid.corner() {
                all.push(least);
            } else if least <= costs[BEST_PATHS - 1] && !path.contains(&next) {
                open.push(([&path[..], &[next]].concat(), paid + step));
            }
        }
    }
    all.sort_unstable();
    assert_eq!(costs, all[..BEST_PATHS]);
}

type Cell = (u32, u32);

/// A move costs what the cheaper of its two cells does, from 1 to 9. A fifth of the cells off the
/// border are walls, which hold 0.
struct Grid {
    side: u32,
    costs: Vec<u8>,
}

impl Grid {
    fn new(side: u32, seed: u32) -> Self {
        let mut random = fastrand::Rng::with_seed(seed.into());
        let cost = |cell: u32| {
            let is_inner = [cell % side, cell / side].iter().all(|at| (1..side - 1).contains(at));
            if is_inner && random.u8(..5) == 0 { 0 } else { random.u8(1..=9) }
        };
        Self { side, costs: (0..side * side).map(cost).collect() }
    }

    #[inline]
    fn neighbours(&self, (x, y): Cell) -> impl Iterator<Item = (Cell, u32)> {
        let cost = |x, y| u32::from(self.costs[(y * self.side + x) as usize]);
        let here = cost(x, y);
        [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]
            .into_iter()
            .filter(|&(x, y)| x < self.side && y < self.side)
            .map(move |(x, y)| ((x, y), cost(x, y).min(here)))
            .filter(|&(_, cost)| cost > 0)
    }

    fn corner(&self) -> Cell {
        (self.side - 1, self.side - 1)
    }

    #[inline]
    fn distance(&self, (x, y): Cell) -> u32 {
        2 * (self.side - 1) - x - y
    }
}

impl Ranking<Cell> for Grid {
    fn size(&self) -> u64 {
        self.costs.len() as u64
    }
    #[inline]
    fn rank(&self, &(x, y): &Cell) -> u64 {
        (y * self.side + x).into()
    }
    fn unrank(&self, rank: u64) -> Cell {
        (rank as u32 % self.side, rank as u32 / self.side)
    }
}

/// From corner to corner.
struct Crossing<'g, const RANKED: bool>(&'g Grid);

impl<const RANKED: bool> SearchProblem for Crossing<'_, RANKED> {
    type State = Cell;
    /// The cell entered, and its cost.
    type Action = (Cell, u32);
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Cell> {
        [(0, 0)]
    }
    #[inline]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut(Self::Action, Cell)) {
        self.0.neighbours(cell).for_each(|step| emit(step, step.0));
    }
    #[inline]
    fn is_goal(&self, cell: &Cell) -> bool {
        self.0.distance(*cell) == 0
    }
    fn step_cost(&self) -> Option<impl Fn(&Cell, &Self::Action) -> u32 + Sync> {
        Some(|_: &Cell, &(_, cost): &Self::Action| cost)
    }
    fn heuristic(&self) -> Option<impl Fn(&Cell) -> u32 + Sync> {
        Some(|cell: &Cell| self.0.distance(*cell))
    }
    fn ranking(&self) -> Option<impl Ranking<Cell>> {
        RANKED.then_some(self.0)
    }
    fn is_reversible(&self) -> bool {
        RANKED
    }
}

/// From corner to corner in the fewest moves, with what a search from both ends needs.
struct Both<'g>(&'g Grid);

impl SearchProblem for Both<'_> {
    type State = Cell;
    type Action = Cell;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Cell> {
        [(0, 0)]
    }
    #[inline]
    fn successors(&self, &cell: &Cell, mut emit: impl FnMut(Cell, Cell)) {
        self.0.neighbours(cell).for_each(|(next, _)| emit(next, next));
    }
    fn is_goal(&self, cell: &Cell) -> bool {
        *cell == self.0.corner()
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Cell>> {
        Some([self.0.corner()])
    }
    fn is_reversible(&self) -> bool {
        true
    }
}
