//! A board's cells without its tiles. A set of cells has a bit for each.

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
pub(super) struct Shape {
    pub(super) width: usize,
    pub(super) height: usize,
    first_column: u32,
}

/// For each cell of a board, the cell of its [`Shape`] that a rotation or reflection takes it to.
pub(super) type Orientation = Vec<usize>;

impl Shape {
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
