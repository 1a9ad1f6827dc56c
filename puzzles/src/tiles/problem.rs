//! The rules, as a search problem.

use statewalk::{Direct, Engines, InPlace, Objective, Request, SearchProblem, Solution};

use super::grid::HEADINGS;
use super::{Chain, Tile, Tiles, bound, build, improve};

impl SearchProblem for Tiles {
    type State = Chain;
    type Action = Tile;
    type Cost = u32;
    const ENGINES: Engines = Engines::BACKTRACKING;

    fn starts(&self) -> impl IntoIterator<Item = Chain> {
        [self.empty_chain()]
    }

    fn successors(&self, chain: &Chain, mut emit: impl FnMut(Tile, Chain)) {
        TileMoves(self).actions(chain, |tile| {
            let mut longer = chain.clone();
            longer.push(tile);
            emit(tile, longer);
        });
    }

    #[inline]
    fn is_goal(&self, chain: &Chain) -> bool {
        chain.is_complete()
    }

    #[inline]
    fn optimistic_bound(&self) -> Option<impl Fn(&Chain) -> Option<u32> + Sync> {
        Some(|chain: &Chain| bound::most_to_add(self, chain).map(i32::cast_unsigned))
    }

    #[inline]
    fn is_acyclic(&self) -> bool {
        true
    }

    #[inline]
    fn in_place(&self) -> Option<impl InPlace<Chain, Tile>> {
        Some(TileMoves(self))
    }

    fn direct(&self, request: &Request<'_>) -> Option<Direct<Chain, Tile, u32>> {
        if request.objective() != Objective::Longest {
            return None;
        }
        let start = self.empty_chain();
        let (bound, stop) = (bound::most_to_add(self, &start)?, || request.should_stop());
        let chain = build::chain(self, bound.cast_unsigned() as usize, &stop);
        let chain = chain.or_else(|| request.give_up())?;
        let moves = request.node_limit().unwrap_or(u64::MAX);
        let (chain, bound) = improve::close_gap(self, chain, bound, moves, &stop);
        let length = chain.len() as u32;
        Some(Direct::bounded(Solution::new(start, chain, length), bound.cast_unsigned()))
    }

    fn is_unsolvable(&self) -> bool {
        bound::most_to_add(self, &self.empty_chain()).is_none()
    }

    #[inline]
    fn heap_bytes(&self, chain: &Chain) -> usize {
        chain.heap_bytes()
    }
}

struct TileMoves<'a>(&'a Tiles);

impl InPlace<Chain, Tile> for TileMoves<'_> {
    #[inline]
    fn actions(&self, chain: &Chain, emit: impl FnMut(Tile)) {
        if !self.0.is_open(chain) {
            return;
        }
        let heading = chain.heading;
        let fitting = if chain.tiles().is_empty() {
            HEADINGS.map(Tile::start)
        } else {
            [
                Tile::left(heading),
                Tile::right(heading - 1),
                Tile::straight(heading),
                Tile::end(heading),
            ]
        };
        fitting.into_iter().filter(|&tile| chain.left_over().has(tile)).for_each(emit);
    }

    #[inline]
    fn apply(&self, chain: &mut Chain, tile: &Tile) {
        chain.push(*tile);
    }

    #[inline]
    fn undo(&self, chain: &mut Chain, _: &Tile) {
        chain.pop();
    }
}
