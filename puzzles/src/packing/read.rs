//! Boards and pieces, from drawings.
//!
//! A drawing has a mark for each cell, and `.` or a space for each gap. The layers of a solid stand
//! side by side, with `|` between them.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::shape::{Cell, Shape};

/// The most cells in a board's bounding box, or in a file of pieces.
pub(super) const MOST_CELLS: usize = 1 << 16;

const MOST_KINDS: usize = 256;

const NAMES: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The pieces to pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces(pub(super) Vec<Kind>);

/// Pieces that are not told apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Kind {
    pub(super) letter: char,
    pub(super) shape: Shape,
    pub(super) copies: u32,
}

impl Shape {
    /// Reads the drawing of a board.
    ///
    /// # Errors
    ///
    /// If there is not exactly one drawing, or it is too large or has a stray character.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let blocks = blocks(source)?;
        if let Some(second) = blocks.get(1) {
            let message = "a board is one drawing; put `.` in an empty row, and `|` between layers";
            return Err(source.error(second[0], message));
        }
        let board = Self::new(read_drawing(source, &blocks[0])?.1);
        if board.extent().into_iter().try_fold(1, usize::checked_mul).is_none_or(|n| n > MOST_CELLS)
        {
            return Err(source.error("", format!("a board spans {MOST_CELLS} cells at most")));
        }
        Ok(board)
    }
}

impl Pieces {
    /// Reads drawings with empty lines between them. Each connected part of one is a piece. It is
    /// named by the letter that it is drawn with or that stands on the line above; the rest are
    /// named in order, and those of them that have one shape share a name.
    ///
    /// # Errors
    ///
    /// If there is no piece, a drawing has a stray character, or two shapes have one letter.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        const UNNAMED: char = '#';
        let (mut kinds, mut total) = (Vec::<Kind>::new(), 0);
        for block in blocks(source)? {
            let label = block[0].trim().trim_end_matches(':').chars().exactly_one().ok();
            let label = label
                .filter(|&c| c.is_alphabetic() && block.get(1).is_some_and(|row| !row.contains(c)));
            let (mark, cells) = read_drawing(source, &block[usize::from(label.is_some())..])?;
            let letter = label.unwrap_or(if mark.is_alphabetic() { mark } else { UNNAMED });
            total += cells.len();
            if total > MOST_CELLS {
                return Err(source.error(block[0], "there are too many pieces"));
            }
            for shape in connected_parts(cells) {
                let (forms, is_full) = (shape.orientations(), kinds.len() == MOST_KINDS);
                let mut same_letter =
                    kinds.iter_mut().filter(|kind| kind.letter == letter).peekable();
                let is_taken = letter != UNNAMED && same_letter.peek().is_some();
                match same_letter.find(|kind| forms.contains(&kind.shape)) {
                    Some(kind) => kind.copies += 1,
                    None if is_taken => {
                        let message = format!(
                            "another shape is called {letter}; draw with # to have names given"
                        );
                        return Err(source.error(block[0].trim(), message));
                    }
                    None if is_full => {
                        return Err(source.error(block[0], "there are too many shapes"));
                    }
                    None => kinds.push(Kind { letter, shape, copies: 1 }),
                }
            }
        }
        let taken: String = kinds.iter().map(|kind| kind.letter).collect();
        let mut free = NAMES.chars().filter(|&name| !taken.contains(name));
        for kind in kinds.iter_mut().filter(|kind| kind.letter == UNNAMED) {
            let lack = || source.error("", "there are more shapes than letters to name them");
            kind.letter = free.next().ok_or_else(lack)?;
        }
        Ok(Self(kinds))
    }
}

/// The lines of each drawing, without comments; at least one drawing.
fn blocks(source: &Source) -> Result<Vec<Vec<&str>>, InputError> {
    // A `#` is also a cell, so a comment is known by its words.
    let is_comment = |line: &&str| {
        line.trim_start().starts_with('#')
            && !line.chars().filter(|c| c.is_alphabetic()).all_equal()
    };
    let lines =
        source.text().lines().filter(|line| !is_comment(line)).map(str::trim_end).collect_vec();
    let blocks = lines.split(|line| line.is_empty()).filter(|block| !block.is_empty());
    let blocks = blocks.map(<[_]>::to_vec).collect_vec();
    if blocks.is_empty() { Err(source.error("", "it holds no drawing")) } else { Ok(blocks) }
}

/// The mark that a drawing uses, and its cells; at least one.
fn read_drawing(source: &Source, lines: &[&str]) -> Result<(char, Vec<Cell>), InputError> {
    let (mut mark, mut cells) = (None, Vec::new());
    // To look square, a drawing may have a space after every cell and gap.
    let mut columns =
        lines.iter().flat_map(|line| line.chars().enumerate().filter(|at| at.1 != ' '));
    let is_spaced = columns.by_ref().map(|(column, _)| column % 2).all_equal();
    for (y, line) in (0..).zip(lines) {
        for (z, layer) in (0..).zip(line.split('|')) {
            for (x, (at, c)) in (0..).zip(layer.char_indices()) {
                let refuse =
                    |message: String| Err(source.error(&layer[at..at + c.len_utf8()], message));
                if " ._-0·".contains(c) {
                    continue;
                }
                if !c.is_alphabetic() && !"#*@1█■".contains(c) {
                    return refuse(
                        "draw # for a cell and . for a gap, with nothing between them".into(),
                    );
                } else if let Some(mark) = mark.replace(c).filter(|&mark| mark != c) {
                    return refuse(format!(
                        "this drawing marks its cells with {mark}; use . for a gap"
                    ));
                } else if cells.len() == MOST_CELLS {
                    return refuse(format!("a drawing has {MOST_CELLS} cells at most"));
                }
                cells.push([x, y, z]);
            }
        }
    }
    let mark =
        mark.ok_or_else(|| source.error(lines[0], "this drawing has no cell; draw # for one"))?;
    if is_spaced && cells.iter().all(|cell| cell[2] == 0) {
        for cell in &mut cells {
            cell[0] /= 2;
        }
    }
    Ok((mark, cells))
}

/// The parts whose cells are joined face to face, from left to right.
fn connected_parts(cells: Vec<Cell>) -> Vec<Shape> {
    let (mut left, mut parts) = (BTreeSet::from_iter(cells), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut part, mut next) = (vec![first], 0);
        while let Some(&cell) = part.get(next) {
            for (axis, step) in (0..3).cartesian_product([-1, 1]) {
                let mut neighbour = cell;
                neighbour[axis] += step;
                part.extend(left.take(&neighbour));
            }
            next += 1;
        }
        parts.push(Shape::new(part));
    }
    parts
}

/// The drawing, as [`Shape::read`] reads it.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height, depth] = self.extent().map(|length| i32::try_from(length).unwrap_or(0));
        for y in 0..height {
            for z in 0..depth {
                for x in 0..width {
                    f.write_char(if self.index_of([x, y, z]).is_some() { '#' } else { '.' })?;
                }
                f.write_char(if z + 1 == depth { '\n' } else { '|' })?;
            }
        }
        Ok(())
    }
}

/// The drawings, as [`Pieces::read`] reads them.
impl fmt::Display for Pieces {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Kind { letter, shape, copies } in &self.0 {
            (0..*copies).try_for_each(|_| writeln!(f, "{letter}:\n{shape}"))?;
        }
        Ok(())
    }
}
