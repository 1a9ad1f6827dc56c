//! A packing as an exact cover. An option lays a piece, and covers its cells and the piece itself.

use itertools::Itertools;
use statewalk::cli::InputError;
use statewalk::constraint::{CoverError, ExactCover};

use super::read::{PieceKind, Pieces};
use super::shape::{CubeSymmetry, Shape};

/// The most cells in all the placements that are tried.
const MOST_ENTRIES: usize = 1 << 24;

/// How the pieces are to fill the board.
#[derive(clap::Args, Clone, Copy, Debug)]
#[group(skip)]
pub(super) struct Filling {
    /// Use any number of each piece, not exactly one
    #[arg(long)]
    repeat: bool,
    /// Place every piece, and let cells stay empty
    #[arg(long, conflicts_with = "repeat")]
    gaps: bool,
}

pub(super) struct Packing {
    pub(super) board: Shape,
    pub(super) kinds: Vec<PieceKind>,
    pub(super) repeats: bool,
    has_gaps: bool,
    are_one_sided: bool,
    /// One for each option.
    pub(super) placements: Vec<PiecePlacement>,
}

pub(super) struct PiecePlacement {
    pub(super) kind: usize,
    /// Indices of the board's cells.
    pub(super) cells: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum CoverItem {
    Cube(usize),
    Piece(usize),
}

impl Packing {
    pub(super) fn new(board: Shape, pieces: Pieces, filling: Filling) -> Result<Self, InputError> {
        let Pieces { kinds, are_one_sided } = pieces;
        let is_solid = |shape: &Shape| shape.extent()[2] > 1;
        if are_one_sided && (is_solid(&board) || kinds.iter().any(|kind| is_solid(&kind.shape))) {
            return Err(InputError::new("--one-sided is for flat pieces on a flat board"));
        }
        let (repeats, has_gaps) = (filling.repeat, filling.gaps);
        let mut packing =
            Self { board, kinds, repeats, has_gaps, are_one_sided, placements: Vec::new() };
        if packing.obstacle().is_some() {
            return Ok(packing);
        }
        let Self { board, kinds, placements, .. } = &mut packing;
        let (room, mut entries) = (board.extent(), 0);
        for (kind, PieceKind { shape, .. }) in kinds.iter().enumerate() {
            let fits =
                |form: &Shape| form.extent().iter().zip(room).all(|(&need, has)| need <= has);
            for form in shape.orientations(are_one_sided).into_iter().filter(fits) {
                entries += form.cells.len().saturating_mul(board.cells.len()).min(MOST_ENTRIES + 1);
                if entries > MOST_ENTRIES {
                    return Err(InputError::new("these pieces can lie in too many ways"));
                }
                for anchor in &board.cells {
                    let moved =
                        |cell: &[i32; 3]| [0, 1, 2].map(|i| cell[i] - form.cells[0][i] + anchor[i]);
                    let cells = form.cells.iter().map(|cell| board.index_of(moved(cell)));
                    let cells = cells.collect::<Option<_>>();
                    placements.extend(cells.map(|cells| PiecePlacement { kind, cells }));
                }
            }
        }
        Ok(packing)
    }

    /// Why no packing exists, where counting cells shows it. A search could take very long to.
    pub(super) fn obstacle(&self) -> Option<String> {
        let cells = self.board.cells.len();
        let total = |of: fn(&Shape) -> usize| -> usize {
            let copies = |kind: &PieceKind| if self.repeats { 1 } else { kind.copies as usize };
            self.kinds.iter().map(|kind| of(&kind.shape) * copies(kind)).sum()
        };
        let (area, imbalance) = (total(|shape| shape.cells.len()), total(Shape::imbalance));
        if !self.repeats && (area > cells || area < cells && !self.has_gaps) {
            let hint = if area < cells { "; --gaps lets cells stay empty" } else { "" };
            return Some(format!("the pieces have {area} cells in all{hint}"));
        } else if self.has_gaps {
            return None;
        }
        let divides_all = |n: &usize| self.kinds.iter().all(|kind| kind.shape.cells.len() % n == 0);
        let mut divisors = (2..=self.kinds[0].shape.cells.len()).filter(divides_all);
        if let Some(divisor) = divisors.find(|&n| !cells.is_multiple_of(n)) {
            return Some(format!("the pieces cover a multiple of {divisor} cells"));
        }
        (self.board.imbalance() > imbalance && (imbalance == 0 || !self.repeats))
            .then(|| "coloured as a chessboard, it has too many cells of one colour".to_owned())
    }

    /// Symmetries take long to build on a large board, and only counting uses them.
    pub(super) fn problem(&self, has_symmetries: bool) -> Result<ExactCover, CoverError> {
        let mut cover = ExactCover::builder();
        // Ties in branching go to the first item, and filling along the short side fails soonest.
        let extent = self.board.extent();
        let mut axes = [2, 1, 0];
        axes.sort_by_key(|&axis| std::cmp::Reverse(extent[axis]));
        let order = self.board.cells.iter().map(|cell| axes.map(|axis| cell[axis]));
        let cells = order.zip(0..).sorted().map(|(_, cell)| CoverItem::Cube(cell));
        if self.has_gaps { cover.secondary(cells) } else { cover.primary(cells) }?;
        for (kind, PieceKind { copies, .. }) in
            self.kinds.iter().enumerate().filter(|_| !self.repeats)
        {
            cover.primary_times([CoverItem::Piece(kind)], *copies..=*copies)?;
        }
        for PiecePlacement { kind, cells } in &self.placements {
            let piece = (!self.repeats).then_some(CoverItem::Piece(*kind));
            cover.option(cells.iter().map(|&cell| CoverItem::Cube(cell)).chain(piece))?;
        }

        // A flat board has each of its symmetries twice, since its two faces are alike.
        let turns = CubeSymmetry::all().filter(|_| has_symmetries).filter_map(|turn| {
            let cells = turn.apply(&self.board.cells).into_iter().map(|it| self.board.index_of(it));
            Some((cells.collect::<Option<Vec<_>>>()?, self.kind_images(turn)?))
        });
        for (cells, kinds) in turns.unique_by(|(cells, _)| cells.clone()) {
            cover.symmetry(|&item| match item {
                CoverItem::Cube(cell) => CoverItem::Cube(cells[cell]),
                CoverItem::Piece(kind) => CoverItem::Piece(kinds[kind]),
            })?;
        }
        cover.build()
    }

    /// The kind that each kind becomes when a whole packing is turned. A reflection gives another
    /// packing only if the set has the mirror image of each piece.
    fn kind_images(&self, turn: CubeSymmetry) -> Option<Vec<usize>> {
        if turn.is_rotation(self.are_one_sided) {
            return Some((0..self.kinds.len()).collect());
        }
        let mut is_taken = vec![false; self.kinds.len()];
        let image = |kind: &PieceKind| {
            let forms = kind.shape.turned(turn).orientations(self.are_one_sided);
            let at = self.kinds.iter().zip(&is_taken).position(|(other, is_taken)| {
                !is_taken
                    && (self.repeats || other.copies == kind.copies)
                    && forms.contains(&other.shape)
            })?;
            is_taken[at] = true;
            Some(at)
        };
        self.kinds.iter().map(image).collect()
    }
}
