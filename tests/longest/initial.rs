//! A space that is too large to hold still yields some path.

use itertools::Itertools;
use statewalk::graph::GraphProblem;
use statewalk::{Direct, Engines, Error, Objective, Request, SearchProblem, Solution, Status};

use crate::graphs::{Instance, longest};

type Cell = (i32, i32);

const GOAL: Cell = (-20, -20);

/// An endless plane, where the first move always leads away from the goal.
#[derive(Default)]
struct Plane {
    route: Option<Vec<Cell>>,
    has_heuristic: bool,
    lists_goals: bool,
}

impl SearchProblem for Plane {
    type State = Cell;
    type Action = Cell;
    type Cost = u32;
    const ENGINES: Engines = Engines::NONE;

    fn starts(&self) -> impl IntoIterator<Item = Cell> {
        [(0, 0)]
    }
    fn successors(&self, &(x, y): &Cell, mut emit: impl FnMut(Cell, Cell)) {
        for (a, b) in [(1, 0), (0, 1), (-1, 0), (0, -1)] {
            emit((a, b), (x + a, y + b));
        }
    }
    fn is_goal(&self, &cell: &Cell) -> bool {
        cell == GOAL
    }
    fn heuristic(&self) -> Option<impl Fn(&Cell) -> u32 + Sync> {
        self.has_heuristic.then_some(|&(x, y): &Cell| x.abs_diff(GOAL.0) + y.abs_diff(GOAL.1))
    }
    fn goals(&self) -> Option<impl IntoIterator<Item = Cell>> {
        self.lists_goals.then_some([GOAL])
    }
    fn is_reversible(&self) -> bool {
        true
    }
    fn direct(&self, request: &Request<'_>) -> Option<Direct<Cell, Cell, u32>> {
        let route = self.route.clone().filter(|_| request.objective() == Objective::Shortest)?;
        let cost = route.len() as u32;
        Some(Direct::feasible(Solution::new((0, 0), route, cost)))
    }
}

/// The cost of the path that is found before exploring can reach the goal.
fn first_cost(plane: &Plane) -> Result<u32, Error> {
    let outcome = longest().threads(1).node_limit(4000).solve(plane)?;
    assert_eq!((outcome.status(), outcome.bound()), (Status::Feasible, None));
    let states = outcome.solution().unwrap().states(plane).collect_vec();
    assert!(states.iter().all_unique() && states.last() == Some(&GOAL));
    Ok(outcome.cost().unwrap())
}

#[test]
fn a_direct_solution_is_used_with_its_loops_cut_out() {
    let circle = [(1, 0), (0, 1), (-1, 0), (0, -1)];
    let route = [&circle[..], &[(-1, 0); 21], &[(1, 0)], &[(0, -1); 20], &circle].concat();
    assert_eq!(first_cost(&Plane { route: Some(route), ..Plane::default() }), Ok(40));
}

#[test]
fn a_direct_solution_that_misses_the_goal_is_refused() {
    let plane = Plane { route: Some(vec![(1, 0)]), ..Plane::default() };
    assert!(matches!(first_cost(&plane), Err(Error::InvalidProblem(_))));
}

#[test]
fn a_quick_search_gives_a_path_where_there_is_no_direct_method() {
    assert_eq!(first_cost(&Plane { has_heuristic: true, ..Plane::default() }), Ok(40));
    assert_eq!(first_cost(&Plane { lists_goals: true, ..Plane::default() }), Ok(40));
}

#[test]
fn a_space_that_is_not_held_gets_a_depth_first_path_and_a_bound_from_its_ranking() {
    // The newest edges come first: into a dead clique, where backtracking would stay, and then up
    // and down the columns.
    let mut graph = Instance::<u64>::grid(60, 60).graph;
    graph.extend_with_edges((3600..3620).cartesian_product(3600..3620).chain([(0, 3600)]));
    let problem = GraphProblem::new(&graph).starting_at([0.into()]).unwrap();
    let problem = problem.ending_at([30.into()]).unwrap();
    let outcome = longest().threads(1).node_limit(6000).solve(&problem.clone()).unwrap();
    assert_eq!((outcome.status(), outcome.bound()), (Status::Feasible, Some(3619)), "{problem:?}");
    assert!(outcome.cost() > Some(1000), "{:?}", outcome.cost());
}
