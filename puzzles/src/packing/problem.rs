//! A packing as an exact cover. An option lays a piece, and covers its cells and the piece itself.

use itertools::Itertools;
use statewalk::cli::InputError;
use statewalk::constraint::{CoverError, ExactCover};

use super::read::{Kind, Pieces};
use super::shape::{Shape, Turn};

/// The most cells in all the placements that are tried.
const MOST_ENTRIES: usize = 1 << 24;

pub(super) struct Packing {
    pub(super) board: Shape,
    pub(super) kinds: Vec<Kind>,
    pub(super) repeats: bool,
    /// One for each option.
    pub(super) placements: Vec<Placement>,
}

pub(super) struct Placement {
    pub(super) kind: usize,
    /// Indices of the board's cells.
    pub(super) cells: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Cell(usize),
    Piece(usize),
}

impl Packing {
    pub(super) fn new(
        board: Shape,
        Pieces(kinds): Pieces,
        repeats: bool,
    ) -> Result<Self, InputError> {
        let mut packing = Self { board, kinds, repeats, placements: Vec::new() };
        if packing.obstacle().is_some() {
            return Ok(packing);
        }
        let Self { board, kinds, placements, .. } = &mut packing;
        let (room, mut entries) = (board.extent(), 0);
        for (kind, Kind { shape, .. }) in kinds.iter().enumerate() {
            let fits =
                |form: &Shape| form.extent().iter().zip(room).all(|(&need, has)| need <= has);
            for form in shape.orientations().into_iter().filter(fits) {
                entries += form.cells.len().saturating_mul(board.cells.len()).min(MOST_ENTRIES + 1);
                if entries > MOST_ENTRIES {
                    return Err(InputError::new(
                        "these pieces can lie on this board in too many ways",
                    ));
                }
                for anchor in &board.cells {
                    let moved =
                        |cell: &[i32; 3]| [0, 1, 2].map(|i| cell[i] - form.cells[0][i] + anchor[i]);
                    let cells = form.cells.iter().map(|cell| board.index_of(moved(cell)));
                    placements.extend(
                        cells.collect::<Option<_>>().map(|cells| Placement { kind, cells }),
                    );
                }
            }
        }
        Ok(packing)
    }

    /// Why no packing exists, where counting cells shows it. A search could take very long to.
    pub(super) fn obstacle(&self) -> Option<String> {
        let cells = self.board.cells.len();
        let total = |of: fn(&Shape) -> usize| -> usize {
            self.kinds.iter().map(|kind| of(&kind.shape) * kind.copies as usize).sum()
        };
        let (area, imbalance) = (total(|shape| shape.cells.len()), total(Shape::imbalance));
        if !self.repeats && area != cells {
            return Some(format!("the pieces have {area} cells in all"));
        }
        let divides_all = |n: &usize| self.kinds.iter().all(|kind| kind.shape.cells.len() % n == 0);
        if let Some(divisor) = (2..=self.kinds[0].shape.cells.len())
            .filter(divides_all)
            .find(|&n| !cells.is_multiple_of(n))
        {
            return Some(format!("the pieces cover a multiple of {divisor} cells"));
        }
        (self.board.imbalance() > imbalance && (imbalance == 0 || !self.repeats))
            .then(|| "coloured as a chessboard, it has too many cells of one colour".to_owned())
    }

    pub(super) fn problem(&self) -> Result<ExactCover, CoverError> {
        let mut cover = ExactCover::builder();
        // Ties in branching go to the first item, and filling along the short side fails soonest.
        let extent = self.board.extent();
        let mut axes = [2, 1, 0];
        axes.sort_by_key(|&axis| std::cmp::Reverse(extent[axis]));
        let order = self.board.cells.iter().map(|cell| axes.map(|axis| cell[axis]));
        cover.primary(order.zip(0..).sorted().map(|(_, cell)| Item::Cell(cell)))?;
        for (kind, Kind { copies, .. }) in self.kinds.iter().enumerate().filter(|_| !self.repeats) {
            cover.primary_times([Item::Piece(kind)], *copies..=*copies)?;
        }
        for Placement { kind, cells } in &self.placements {
            let piece = (!self.repeats).then_some(Item::Piece(*kind));
            cover.option(cells.iter().map(|&cell| Item::Cell(cell)).chain(piece))?;
        }

        let mirrored = self.mirror_images();
        for turn in Turn::all().filter(|turn| turn.is_rotation() || mirrored.is_some()) {
            let turned = turn.apply(&self.board.cells).into_iter();
            let images: Option<Vec<_>> = turned.map(|cell| self.board.index_of(cell)).collect();
            let Some(images) = images else { continue };
            cover.symmetry(|&item| match (item, &mirrored) {
                (Item::Cell(cell), _) => Item::Cell(images[cell]),
                (Item::Piece(kind), Some(mirrored)) if !turn.is_rotation() => {
                    Item::Piece(mirrored[kind])
                }
                (piece, _) => piece,
            })?;
        }
        cover.build()
    }

    /// The kind that each kind becomes in a mirror, if the set has them all. Only then is the
    /// reflection of a packing another packing.
    fn mirror_images(&self) -> Option<Vec<usize>> {
        let mirror = Turn::all().find(|turn| !turn.is_rotation())?;
        let mut is_taken = vec![false; self.kinds.len()];
        let image = |kind: &Kind| {
            let forms = kind.shape.turned(mirror).orientations();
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
