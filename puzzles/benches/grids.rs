//! The everyday case, beside `pathfinding`: a way across a grid, from tiny to large.
//!
//! `plain` states only the moves, their costs and the heuristic. `ranked` also numbers the cells
//! and says that moves can be undone, which the peer has no way to use.

mod support;

use std::hint::black_box;

use pathfinding::prelude::{astar, bfs, dijkstra};
use statewalk::{Ranking, Search, SearchProblem, Status, Strategy};
use support::{is_selected, measure, report, requested_case};

const SIDES: [u32; 5] = [4, 16, 64, 256, 1024];
/// A case solves as many grids as make up this many cells.
const CELLS: u32 = 1 << 22;

fn main() {
    if let Some(case) = requested_case() {
        return run(&case);
    }
    println!(
        "Across a grid, on one thread: pathfinding's time for a search, and our speed beside it"
    );
    for strategy in ["bfs", "dijkstra", "astar"].into_iter().filter(|name| is_selected(name)) {
        for side in SIDES {
            let cases = ["peer", "plain", "ranked"].map(|who| format!("{strategy} {side} {who}"));
            let [peer, plain, ranked] = measure(&cases, None).map(|run| run.seconds);
            println!(
                "  {strategy:8} side {side:4} {:9.1} µs   plain {:.2}x   ranked {:.2}x",
                peer * 1e6 / f64::from(CELLS / (side * side)),
                peer / plain,
                peer / ranked,
            );
        }
    }
}

fn run(case: &str) {
    let [strategy, side, who] = case.split(' ').collect::<Vec<_>>()[..] else {
        panic!("a case has three words");
    };
    let (strategy, side) = (strategy.parse().expect("a name"), side.parse().expect("a number"));
    // Different grids, so that the processor cannot learn one search's branches by heart.
    let grids: Vec<_> = (0..CELLS / (side * side)).map(|seed| Grid::new(side, seed)).collect();
    let search = Search::new().strategy(strategy).threads(1);
    let solve = |grid| match who {
        "plain" => ours(&Crossing::<false>(black_box(grid)), &search, strategy),
        "ranked" => ours(&Crossing::<true>(black_box(grid)), &search, strategy),
        _ => peer(black_box(grid), strategy),
    };
    report(|| grids.iter().map(solve).sum());
}

fn ours(problem: &impl SearchProblem<Cost = u32>, search: &Search, strategy: Strategy) -> u64 {
    let outcome = search.solve(problem).expect("the search runs");
    let solution = outcome.solution().expect("a way across");
    if strategy == Strategy::Bfs {
        return solution.length();
    }
    assert_eq!(outcome.status(), Status::Optimal);
    solution.cost().into()
}

fn peer(grid: &Grid, strategy: Strategy) -> u64 {
    let (start, is_goal) = (&(0, 0), |cell: &Cell| grid.distance(*cell) == 0);
    let priced = |&cell: &Cell| grid.neighbours(cell);
    let best = match strategy {
        Strategy::Bfs => bfs(start, |cell| priced(cell).map(|(next, _)| next), is_goal)
            .map(|path| path.len() as u32 - 1),
        Strategy::Dijkstra => dijkstra(start, priced, is_goal).map(|(_, cost)| cost),
        _ => astar(start, priced, |cell| grid.distance(*cell), is_goal).map(|(_, cost)| cost),
    };
    best.expect("a way across").into()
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
