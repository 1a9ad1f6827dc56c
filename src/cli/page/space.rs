//! The shape of a small state space.

use itertools::Itertools;

/// States are numbered breadth first, and a move is its place in `moves`.
pub(super) struct Space {
    pub(super) starts: Vec<usize>,
    pub(super) goals: Vec<usize>,
    /// The state that each move leaves, and the one that it reaches.
    pub(super) moves: Vec<[usize; 2]>,
    /// The moves out of each state, and into it.
    links: Vec<[Vec<usize>; 2]>,
}

/// Which direction a search looks from a state: an index into its links.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

impl Space {
    pub(super) fn new(
        states: usize,
        moves: Vec<[usize; 2]>,
        [starts, goals]: [Vec<usize>; 2],
    ) -> Self {
        let mut links = vec![[Vec::new(), Vec::new()]; states];
        for (step, &[from, to]) in moves.iter().enumerate() {
            links[from][Direction::Forward as usize].push(step);
            links[to][Direction::Backward as usize].push(step);
        }
        Self { starts, goals, moves, links }
    }

    pub(super) fn states(&self) -> usize {
        self.links.len()
    }

    /// Each move out of a state or into it, and the state at its other end.
    pub(super) fn neighbours(
        &self,
        state: usize,
        direction: Direction,
    ) -> impl Iterator<Item = (usize, usize)> {
        let links = self.links[state][direction as usize].iter();
        links.map(move |&step| (step, self.moves[step][1 - direction as usize]))
    }

    /// The fewest moves from a start to each state, where there is a path.
    pub(super) fn depths(&self) -> Vec<Option<u16>> {
        let (mut depths, mut layer) = (vec![None; self.states()], self.starts.clone());
        for depth in 0..u16::MAX {
            layer.retain(|&state| *depths[state].get_or_insert(depth) == depth);
            let around = layer.into_iter().sorted_unstable().dedup();
            let next = around.flat_map(|state| self.neighbours(state, Direction::Forward));
            layer = next.map(|(_, state)| state).filter(|&state| depths[state].is_none()).collect();
            if layer.is_empty() {
                break;
            }
        }
        depths
    }
}
