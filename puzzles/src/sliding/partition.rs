//! How the tiles are split into groups, each with a table, whose distances are added. A set of cells
//! has a bit for each.

use super::board::Board;

/// For each shape, its weaker layout and then its stronger. A letter is the group of the tile that
/// belongs in that cell, where the blank belongs in the corner. Compact groups are the strongest.
/// The last layout of all is that of Korf and Felner, "Disjoint pattern database heuristics" (2002).
const LAYOUTS: [&[&str]; 15] = [
    &[".a", "aa"],
    &[".aa", "aaa"],
    &[".abb", "aabb"],
    &[".aabb", "aabbb"],
    &[".aa", "abb", "abb"],
    &[".abb", "aabb", "cccc"],
    &[".abb", "aabb", "aabb"],
    &[".abbd", "aabbd", "ccccd"],
    &[".abbc", "aabbc", "aabbc"],
    &[".abb", "aabb", "ccdd", "ccdd"],
    &[".aab", "aabb", "aabb", "cccb"],
    &[".abbe", "aabbe", "ccdde", "ccdde"],
    &[".aabb", "aaabb", "cccbb", "cccdd"],
    &[".aabb", "aacbb", "ddccc", "ddeff", "eeeff"],
    &[".aabb", "aaabb", "ccabb", "ccddd", "ccddd"],
];

/// The most tables that one estimate reads.
pub(super) const MOST_GROUPS: usize = 8;

/// What a table depends on, in its shape's cells: where the group's tiles belong, and the cells
/// that the blank may then be in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct GroupGoal {
    pub(super) tiles: u32,
    pub(super) blank: u32,
}

pub(super) struct TileGroup {
    /// Where its tiles belong on the board.
    pub(super) homes: u32,
    /// The orientation with the least target, so that groups that are alike share one table.
    pub(super) orientation: Orientation,
    pub(super) target: GroupGoal,
}

/// One partition of the tiles or, where the board's symmetry gives a second, two. The estimate is
/// the greater of their sums.
pub(super) struct Partitions {
    pub(super) shape: Rectangle,
    pub(super) groups: Vec<TileGroup>,
    pub(super) groups_in_each: usize,
}

/// The partitions for a goal, weakest first. A board of one row or column has none.
pub(super) fn for_goal(goal: &Board) -> Vec<Partitions> {
    let (shape, orientations) = Rectangle::of(goal.width(), goal.height());
    let fits = |rows: &&[&str]| (rows[0].len(), rows.len()) == (shape.width, shape.height);
    let of_layout = |rows: &[&str]| partitions(&rows.concat(), shape, &orientations, goal.blank());
    LAYOUTS.into_iter().filter(fits).map(of_layout).collect()
}

fn partitions(
    layout: &str,
    shape: Rectangle,
    orientations: &[Orientation],
    blank: usize,
) -> Partitions {
    let from_corner = |way: &&Orientation| way[blank] % shape.width + way[blank] / shape.width;
    let nearest = orientations.iter().map(|way| from_corner(&way)).min();
    let mut chosen: Vec<Vec<u32>> = Vec::new();
    for way in orientations.iter().filter(|way| Some(from_corner(way)) == nearest) {
        let mut groups = [0_u32; MOST_GROUPS];
        for cell in (0..shape.cells()).filter(|&cell| cell != blank) {
            // A tile that belongs in the corner takes the blank's place in a group.
            let place = if way[cell] == 0 { way[blank] } else { way[cell] };
            groups[usize::from(layout.as_bytes()[place] - b'a')] |= 1 << cell;
        }
        let groups: Vec<u32> = groups.into_iter().filter(|&homes| homes != 0).collect();
        let is_second = |first: &Vec<u32>| {
            2 * groups.len() <= MOST_GROUPS && groups.iter().any(|homes| !first.contains(homes))
        };
        if chosen.is_empty() || chosen.len() == 1 && is_second(&chosen[0]) {
            chosen.push(groups);
        }
    }
    let group = |&homes: &u32| {
        let target = |way: &Orientation| {
            let tiles = members(homes).map(|cell| 1 << way[cell]).sum();
            GroupGoal { tiles, blank: shape.region(way[blank], tiles) }
        };
        let way = orientations.iter().min_by_key(|way| target(way)).unwrap_or(&orientations[0]);
        TileGroup { homes, orientation: way.clone(), target: target(way) }
    };
    let groups = chosen.iter().flatten().map(group).collect();
    Partitions { shape, groups, groups_in_each: chosen[0].len() }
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
#[derive(Clone, Copy, PartialEq, Eq)]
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

    pub(super) fn all(self) -> u32 {
        (1 << self.cells()) - 1
    }

    /// The cells next to those of a set.
    pub(super) fn neighbours(self, set: u32) -> u32 {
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
