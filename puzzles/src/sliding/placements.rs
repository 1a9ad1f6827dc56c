//! The smaller puzzle behind a table. Only one group's tiles are on the board, and only their moves
//! count, so the blank is anywhere in a region that it can reach at no cost.
//!
//! A state has two parts: a footprint, which is the occupied cells and the blank's region, and the
//! order in which the tiles fill those cells. What a move does to each part is tabulated, and the
//! states of one footprint have neighbouring ranks and so do their successors. A set of cells has a
//! bit for each.

use foldhash::HashMap;
use statewalk::pattern::{BuildError, Builder, Pattern, Permutations};
use statewalk::{Ranking, SearchProblem};

pub(super) const MOST_TILES: usize = 6;
/// A move holds the footprint that it leads to, above this many bits for its reordering.
const REORDERING_BITS: u32 = 6;

/// What a table depends on, in its shape's cells: where the group's tiles belong, and the cells
/// that the blank may then be in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupGoal {
    pub(super) tiles: u32,
    pub(super) blank: u32,
}

/// Every way to place some number of tiles on a shape, and the moves between them.
#[derive(Default)]
pub(super) struct Placements {
    shape: Rectangle,
    tiles: usize,
    /// In the numerical order of their occupied cells.
    footprints: Vec<Footprint>,
    /// Where the footprints of each set of occupied cells begin.
    first_footprints: HashMap<u32, u32>,
    moves: Vec<u32>,
    orders: u32,
    /// By order, then by `from * tiles + to`: the order after the tile in place `from` goes to `to`.
    reordered: Vec<[u16; 1 << REORDERING_BITS]>,
    /// By order: what each occupied cell is multiplied by in the table's entry.
    weights: Vec<[u32; MOST_TILES]>,
}

#[derive(Clone, Copy)]
struct Footprint {
    cells: [u8; MOST_TILES],
    move_count: u8,
    first_move: u32,
    region: u32,
}

/// What a tile's cell is multiplied by in a table's entry, where `place` tiles of its group belong
/// in earlier cells. Entries are so a sum over the tiles, which is quicker than a dense rank.
pub(super) fn weight(shape: Rectangle, place: usize) -> u32 {
    (shape.cells() as u32).pow(place as u32)
}

impl Placements {
    pub(super) fn new(
        shape: Rectangle,
        tiles: usize,
        builder: &Builder<'_>,
    ) -> Result<Self, BuildError> {
        let orders = Permutations::new(tiles, tiles).expect("a group is small");
        let mut all = Self { shape, tiles, orders: orders.size() as u32, ..Self::default() };
        all.list_orders(orders);
        all.list_footprints();
        for footprint in 0..all.footprints.len() {
            if footprint % 4096 == 0 {
                builder.check()?;
            }
            all.list_moves(footprint);
        }
        Ok(all)
    }

    fn list_orders(&mut self, orders: Permutations) {
        let (tiles, mut order) = (self.tiles, vec![0; self.tiles]);
        for rank in 0..orders.size() {
            orders.unrank(rank, &mut order);
            let weight_of = |&tile: &u8| weight(self.shape, tile.into());
            self.weights.push(std::array::from_fn(|at| order.get(at).map_or(0, weight_of)));
            let mut reordered = [0; 1 << REORDERING_BITS];
            for (reordering, after) in reordered[..tiles * tiles].iter_mut().enumerate() {
                let mut order = order.clone();
                let tile = order.remove(reordering / tiles);
                order.insert(reordering % tiles, tile);
                *after = orders.rank(order) as u16;
            }
            self.reordered.push(reordered);
        }
    }

    fn list_footprints(&mut self) {
        let mut occupied = (1_u32 << self.tiles) - 1;
        while occupied <= self.shape.all() {
            self.first_footprints.insert(occupied, self.footprints.len() as u32);
            let mut cells = [0; MOST_TILES];
            cells.iter_mut().zip(members(occupied)).for_each(|(place, cell)| *place = cell as u8);
            let mut free = self.shape.all() & !occupied;
            while let Some(cell) = members(free).next() {
                let region = self.shape.region(cell, occupied);
                free &= !region;
                self.footprints.push(Footprint { cells, move_count: 0, first_move: 0, region });
            }
            // The next greater number with as many bits.
            let carried = occupied + (1 << occupied.trailing_zeros());
            occupied = carried | (occupied ^ carried) >> (2 + occupied.trailing_zeros());
        }
    }

    fn list_moves(&mut self, footprint: usize) {
        let (Footprint { cells, region, .. }, first) =
            (self.footprints[footprint], self.moves.len());
        let cells = &cells[..self.tiles];
        let occupied: u32 = cells.iter().map(|&cell| 1 << cell).sum();
        for (place, &from) in cells.iter().enumerate() {
            for to in members(self.shape.neighbours(1 << from) & region) {
                let after = occupied ^ (1 << from) ^ (1 << to);
                let reordering = (place * self.tiles) as u32 + (after % (1 << to)).count_ones();
                self.moves.push(self.footprint(after, 1 << from) << REORDERING_BITS | reordering);
            }
        }
        let footprint = &mut self.footprints[footprint];
        footprint.first_move = first as u32;
        footprint.move_count = (self.moves.len() - first) as u8;
    }

    /// The footprint of these cells whose region meets `blank`.
    fn footprint(&self, occupied: u32, blank: u32) -> u32 {
        let mut footprint = self.first_footprints[&occupied];
        while self.footprints[footprint as usize].region & blank == 0 {
            footprint += 1;
        }
        footprint
    }

    /// The pattern whose table holds, for each placement, the fewest moves to the target from
    /// wherever the blank is.
    pub(super) fn pattern(&self, target: GroupGoal) -> Pattern<'_> {
        let Rectangle { width, height, .. } = self.shape;
        let goal = Placement { footprint: self.footprint(target.tiles, target.blank), order: 0 };
        let entry = |state: &Placement| {
            let cells = self.footprints[state.footprint as usize].cells;
            let terms = cells.iter().zip(&self.weights[state.order as usize]);
            terms.map(|(&cell, weight)| u32::from(cell) * weight).sum::<u32>().into()
        };
        let name = format!("sliding {width}x{height}, {} tiles", self.tiles);
        let entries = weight(self.shape, self.tiles).into();
        Pattern::merged(name, Reach { all: self, goal }, entries, entry)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placement {
    footprint: u32,
    order: u32,
}

/// The problem of reaching one placement.
struct Reach<'a> {
    all: &'a Placements,
    goal: Placement,
}

impl SearchProblem for Reach<'_> {
    type State = Placement;
    type Action = u32;
    type Cost = u32;

    fn starts(&self) -> impl IntoIterator<Item = Placement> {
        [self.goal]
    }

    #[inline]
    fn successors(&self, state: &Placement, mut emit: impl FnMut(u32, Placement)) {
        let Footprint { first_move, move_count, .. } =
            self.all.footprints[state.footprint as usize];
        let reordered = &self.all.reordered[state.order as usize];
        for &step in &self.all.moves[first_move as usize..][..move_count.into()] {
            let order = reordered[step as usize % reordered.len()].into();
            emit(step, Placement { footprint: step >> REORDERING_BITS, order });
        }
    }

    fn is_goal(&self, state: &Placement) -> bool {
        *state == self.goal
    }

    #[inline]
    fn ranking(&self) -> Option<impl Ranking<Placement>> {
        Some(self.all)
    }

    fn goals(&self) -> Option<impl IntoIterator<Item = Placement>> {
        Some([self.goal])
    }

    #[inline]
    fn is_reversible(&self) -> bool {
        true
    }
}

/// The largest group has under 2^28 placements, so ranks are worked out in 32 bits.
impl Ranking<Placement> for Placements {
    fn size(&self) -> u64 {
        (self.footprints.len() as u32 * self.orders).into()
    }

    #[inline]
    fn rank(&self, state: &Placement) -> u64 {
        (state.footprint * self.orders + state.order).into()
    }

    #[inline]
    fn unrank(&self, rank: u64) -> Placement {
        Placement { footprint: rank as u32 / self.orders, order: rank as u32 % self.orders }
    }
}

/// The cells of a set, in order.
pub(super) fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(cell)
    })
}

/// A rectangle that is at least as wide as it is high. Tables are built for such boards only.
#[derive(Clone, Copy, Default)]
pub(super) struct Rectangle {
    pub(super) width: usize,
    pub(super) height: usize,
    first_column: u32,
}

/// For each cell of a board, the cell of its [`Rectangle`] that a rotation or reflection takes it to.
pub(super) type Orientation = Vec<usize>;

impl Rectangle {
    /// The shape of a board, and every way to lay the board on it.
    pub(super) fn of(columns: usize, rows: usize) -> (Self, Vec<Orientation>) {
        let (width, height) = (columns.max(rows), columns.min(rows));
        let fits = |way: &u8| if way & 4 == 0 { columns == width } else { rows == width };
        let orientation = |way: u8| {
            let image = |cell: usize| {
                let (x, y) = (cell % columns, cell / columns);
                let (x, y) = if way & 4 == 0 { (x, y) } else { (y, x) };
                let x = if way & 1 == 0 { x } else { width - 1 - x };
                x + width * if way & 2 == 0 { y } else { height - 1 - y }
            };
            (0..width * height).map(image).collect()
        };
        let first_column = (0..height).map(|row| 1 << (row * width)).sum();
        (Self { width, height, first_column }, (0..8).filter(fits).map(orientation).collect())
    }

    pub(super) fn cells(self) -> usize {
        self.width * self.height
    }

    fn all(self) -> u32 {
        (1 << self.cells()) - 1
    }

    /// The cells next to those of a set.
    fn neighbours(self, set: u32) -> u32 {
        let along = (set << 1) & !self.first_column | (set & !self.first_column) >> 1;
        (along | set << self.width | set >> self.width) & self.all()
    }

    /// The cells that the blank can reach from `cell` without entering an `occupied` one.
    pub(super) fn region(self, cell: usize, occupied: u32) -> u32 {
        let (mut region, mut before) = (1 << cell, 0);
        while region != before {
            before = region;
            region |= self.neighbours(region) & !occupied;
        }
        region
    }
}
