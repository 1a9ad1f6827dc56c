//! Shapes, the ways to turn them, and a packing as an exact cover. A flat shape is one cube thick.

use itertools::{Itertools, iproduct};
use statewalk::cli::InputError;
use statewalk::constraint::{CoverError, ExactCover};

use crate::Parsed;

/// The most cells in all the placements that are tried.
const MOST_ENTRIES: usize = 1 << 24;

/// A column, a row and a layer.
pub(super) type Cube = [i32; 3];

/// A board or a piece: its cells, moved so that the least coordinate on each axis is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Shape {
    /// In order, and never empty.
    pub(super) cells: Vec<Cube>,
}

/// One of the 48 symmetries of a cube: where each axis comes from, and with which sign.
#[derive(Clone, Copy, Debug)]
struct CubeSymmetry([usize; 3], [i32; 3]);

impl CubeSymmetry {
    /// All of them, with the identity first.
    fn all() -> impl Iterator<Item = Self> {
        let axes = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [1, 0, 2], [0, 2, 1], [2, 1, 0]];
        iproduct!(axes, [1, -1], [1, -1], [1, -1]).map(|(axes, x, y, z)| Self(axes, [x, y, z]))
    }

    /// Whether a piece can be turned so, without a mirror. That includes turning a flat piece over,
    /// unless it is one-sided.
    fn is_rotation(self, is_one_sided: bool) -> bool {
        let Self(axes, signs) = self;
        (axes[1] == (axes[0] + 1) % 3) == (signs.iter().product::<i32>() == 1)
            && (!is_one_sided || (axes[2], signs[2]) == (2, 1))
    }

    /// The cells in the same order, turned and then moved to the origin.
    fn apply(self, cells: &[Cube]) -> Vec<Cube> {
        let Self(axes, signs) = self;
        at_origin(cells.iter().map(|cell| [0, 1, 2].map(|to| signs[to] * cell[axes[to]])).collect())
    }
}

fn at_origin(mut cells: Vec<Cube>) -> Vec<Cube> {
    for axis in 0..3 {
        let least = cells.iter().map(|cell| cell[axis]).min().unwrap_or(0);
        for cell in &mut cells {
            cell[axis] -= least;
        }
    }
    cells
}

impl Shape {
    pub(super) fn new(cells: Vec<Cube>) -> Self {
        Self { cells: at_origin(cells).into_iter().sorted_unstable().collect() }
    }

    /// The width, the height and the depth.
    pub(super) fn extent(&self) -> [usize; 3] {
        let most = |axis: usize| self.cells.iter().map(|cell| cell[axis]).max().unwrap_or(0);
        [0, 1, 2].map(|axis| most(axis).unsigned_abs() as usize + 1)
    }

    pub(super) fn index_of(&self, cell: Cube) -> Option<usize> {
        self.cells.binary_search(&cell).ok()
    }

    /// The indices of the cells, in order along the first axis, then the second, then the third.
    pub(super) fn cells_by(&self, axes: [usize; 3]) -> Vec<usize> {
        let keys = self.cells.iter().map(|cell| axes.map(|axis| cell[axis]));
        keys.zip(0..).sorted_unstable().map(|(_, cell)| cell).collect()
    }

    /// The different shapes that rotations give.
    pub(super) fn orientations(&self, is_one_sided: bool) -> Vec<Self> {
        let turns = CubeSymmetry::all().filter(|turn| turn.is_rotation(is_one_sided));
        turns.map(|turn| Self::new(turn.apply(&self.cells))).unique().collect()
    }

    /// How many more cells it has of one colour of a chessboard than of the other.
    fn imbalance(&self) -> usize {
        let dark = self.cells.iter().filter(|cell| cell.iter().sum::<i32>() % 2 == 0).count();
        dark.abs_diff(self.cells.len() - dark)
    }
}

/// Pieces that are not told apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PieceKind {
    pub(super) letter: char,
    pub(super) shape: Shape,
    pub(super) copies: u32,
}

/// How the pieces are to fill the board.
#[derive(clap::Args, Clone, Copy, Debug)]
#[group(skip)]
pub(super) struct PackingRules {
    /// Do not turn pieces over
    #[arg(long)]
    pub(super) one_sided: bool,
    /// Use any number of each piece, not exactly one
    #[arg(long)]
    pub(super) repeat: bool,
    /// Place every piece, and let cells stay empty
    #[arg(long, conflicts_with = "repeat")]
    gaps: bool,
}

pub(super) struct Packing {
    pub(super) board: Shape,
    pub(super) kinds: Vec<PieceKind>,
    pub(super) rules: PackingRules,
    /// One for each option.
    pub(super) placements: Vec<PiecePlacement>,
}

pub(super) struct PiecePlacement {
    pub(super) kind: usize,
    /// Indices of the board's cells.
    pub(super) cells: Vec<usize>,
}

impl Packing {
    pub(super) fn new(board: Shape, kinds: Vec<PieceKind>, rules: PackingRules) -> Parsed<Self> {
        let is_solid = |shape: &Shape| shape.extent()[2] > 1;
        if rules.one_sided && (is_solid(&board) || kinds.iter().any(|it| is_solid(&it.shape))) {
            return Err(InputError::new("--one-sided is for flat pieces on a flat board"));
        }
        let mut packing = Self { board, kinds, rules, placements: Vec::new() };
        if packing.obstacle().is_some() {
            return Ok(packing);
        }
        let Self { board, kinds, placements, .. } = &mut packing;
        let (room, mut entries) = (board.extent(), 0);
        for (kind, PieceKind { shape, .. }) in kinds.iter().enumerate() {
            let fits = |it: &Shape| it.extent().iter().zip(room).all(|(&need, has)| need <= has);
            for form in shape.orientations(rules.one_sided).into_iter().filter(fits) {
                entries += form.cells.len().saturating_mul(board.cells.len()).min(MOST_ENTRIES + 1);
                if entries > MOST_ENTRIES {
                    return Err(InputError::new("these pieces can lie in too many ways"));
                }
                for anchor in &board.cells {
                    let moved = |it: &Cube| [0, 1, 2].map(|i| it[i] - form.cells[0][i] + anchor[i]);
                    let cells = form.cells.iter().map(|cell| board.index_of(moved(cell)));
                    let cells = cells.collect::<Option<_>>();
                    placements.extend(cells.map(|cells| PiecePlacement { kind, cells }));
                }
            }
        }
        Ok(packing)
    }

    /// A sum over the pieces, in which a shape that may repeat counts once.
    pub(super) fn total(&self, of: fn(&Shape) -> usize) -> usize {
        let copies = |kind: &PieceKind| if self.rules.repeat { 1 } else { kind.copies as usize };
        self.kinds.iter().map(|kind| of(&kind.shape) * copies(kind)).sum()
    }

    /// Why no packing exists, where counting cells shows it. A search could take very long to.
    pub(super) fn obstacle(&self) -> Option<String> {
        let (cells, PackingRules { repeat, gaps, .. }) = (self.board.cells.len(), self.rules);
        let (area, imbalance) = (self.total(|it| it.cells.len()), self.total(Shape::imbalance));
        if !repeat && (area > cells || area < cells && !gaps) {
            let hint = if area < cells { "; --gaps lets cells stay empty" } else { "" };
            return Some(format!("the pieces have {area} cells in all{hint}"));
        } else if gaps {
            return None;
        }
        let divides_all = |n: &usize| self.kinds.iter().all(|kind| kind.shape.cells.len() % n == 0);
        let mut divisors = (2..=self.kinds[0].shape.cells.len()).filter(divides_all);
        if let Some(divisor) = divisors.find(|&n| !cells.is_multiple_of(n)) {
            return Some(format!("the pieces cover a multiple of {divisor} cells"));
        }
        (self.board.imbalance() > imbalance && (imbalance == 0 || !repeat))
            .then(|| "coloured as a chessboard, it has too many cells of one colour".to_owned())
    }

    /// The items are the cells, and after them the kinds of piece. An option lays one piece.
    /// Symmetries take long to build on a large board, and only counting uses them.
    pub(super) fn problem(&self, has_symmetries: bool) -> Result<ExactCover, CoverError> {
        let (mut cover, area) = (ExactCover::builder(), self.board.cells.len());
        // Ties in branching go to the first item, and filling along the short side fails soonest.
        let extent = self.board.extent();
        let (short, long) = extent.iter().position_minmax().into_option().unwrap_or((0, 2));
        let cells = self.board.cells_by([long, 3 - long - short, short]);
        if self.rules.gaps { cover.secondary(cells) } else { cover.primary(cells) }?;
        for (item, kind) in (area..).zip(&self.kinds).filter(|_| !self.rules.repeat) {
            cover.primary_times([item], kind.copies..=kind.copies)?;
        }
        for PiecePlacement { kind, cells } in &self.placements {
            let piece = (!self.rules.repeat).then_some(area + kind);
            cover.option(cells.iter().copied().chain(piece))?;
        }

        // A flat board has each of its symmetries twice, since its two faces are alike.
        let turns = CubeSymmetry::all().filter(|_| has_symmetries).filter_map(|turn| {
            let cells = turn.apply(&self.board.cells).into_iter().map(|it| self.board.index_of(it));
            Some((cells.collect::<Option<Vec<_>>>()?, self.kind_images(turn)?))
        });
        for (cells, kinds) in turns.unique_by(|(cells, _)| cells.clone()) {
            cover.symmetry(|&it| if it < area { cells[it] } else { area + kinds[it - area] })?;
        }
        cover.build()
    }

    /// The kind that each kind becomes when a whole packing is turned. A reflection gives another
    /// packing only if the set has the mirror image of each piece.
    fn kind_images(&self, turn: CubeSymmetry) -> Option<Vec<usize>> {
        let PackingRules { one_sided, repeat, .. } = self.rules;
        if turn.is_rotation(one_sided) {
            return Some((0..self.kinds.len()).collect());
        }
        let mut is_taken = vec![false; self.kinds.len()];
        let image = |kind: &PieceKind| {
            let forms = Shape::new(turn.apply(&kind.shape.cells)).orientations(one_sided);
            let at = self.kinds.iter().zip(&is_taken).position(|(other, is_taken)| {
                !is_taken && (repeat || other.copies == kind.copies) && forms.contains(&other.shape)
            })?;
            is_taken[at] = true;
            Some(at)
        };
        self.kinds.iter().map(image).collect()
    }
}
