//! Boards and pieces, from drawings.
//!
//! A drawing has a mark for each cell, and `.` or a space for each gap. The layers of a solid stand
//! side by side, with `|` between them. A spreadsheet has a field for each cell and gap.

use std::collections::BTreeMap;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source, whole_number};

use super::problem::{Cube, PieceKind, Shape};
use crate::Parsed;

/// The most cells in a board's bounding box, or in a file of pieces.
pub(super) const MOST_CELLS: usize = 1 << 16;

const MOST_KINDS: usize = 256;

const NAMES: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// The marks of a cell that give it no name.
const SYMBOLS: [char; 5] = ['#', '*', '@', '█', '■'];

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The pieces to pack.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces(pub(super) Vec<PieceKind>);

struct PieceDrawing<'a> {
    /// The line above it, or an empty string.
    title: &'a str,
    lines: Vec<&'a str>,
    /// Each cell, with its mark.
    cells: BTreeMap<Cube, &'a str>,
}

impl Shape {
    /// Reads the drawing of a board.
    ///
    /// # Errors
    ///
    /// If there is not exactly one drawing, or it is too large or has a stray character.
    pub fn read(source: &Source) -> Result<Self, InputError> {
        let drawings = drawings(source, true)?;
        // In a spreadsheet an empty row has separators, so an empty line means nothing. But parts
        // of one height may be meant as layers.
        let heights = drawings.iter().map(|it| it.lines.len());
        let are_layers = heights.clone().all_equal_value().is_ok_and(|height| height > 1);
        let (mut cells, mut top) = (Vec::new(), 0);
        for (PieceDrawing { title, lines, cells: part }, height) in drawings.iter().zip(heights) {
            if top > 0 && (are_layers || !title.is_empty() || !lines[0].contains(SEPARATORS)) {
                let remedy = "put `.` in an empty row, and `|` between layers";
                refuse!(source, lines[0], "a board is one drawing; {remedy}");
            }
            cells.extend(part.keys().map(|&[x, y, z]| [x, y + top, z]));
            top += (height as u32).cast_signed();
        }
        let marks = drawings.iter().flat_map(|it| it.cells.values());
        if let Some((mark, other)) = marks.dedup().next_tuple() {
            refuse!(source, other, "this board marks its cells with {mark}; use . for a gap");
        }
        let board = Self::new(cells);
        if board.extent().into_iter().fold(1, usize::saturating_mul) > MOST_CELLS {
            refuse!(source, "", "a board spans {MOST_CELLS} cells at most");
        }
        Ok(board)
    }
}

impl Pieces {
    /// Reads drawings with empty lines between them. Each connected part with one mark is a piece.
    /// It is named by its title or its letter, unless another shape has the same. Pieces of one
    /// shape and one name, or of no name, are not told apart.
    ///
    /// # Errors
    ///
    /// If there is no piece or too many, or a drawing has a stray character.
    pub fn read(source: &Source, are_one_sided: bool) -> Result<Self, InputError> {
        let (mut pieces, mut forms) = (Vec::new(), Vec::<Vec<Shape>>::new());
        let drawings = drawings(source, false)?;
        let has_digits =
            drawings.iter().flat_map(|it| it.cells.values()).any(|it| "23456789".contains(it));
        for PieceDrawing { title, lines, cells } in drawings {
            let (title, copies) = title_and_copies(title);
            let too_many = |_| source.error(title, "a piece can have at most 65,535 copies");
            let copies = u32::from(u16::try_from(copies).map_err(too_many)?);
            let parts = connected_parts(cells);
            let has_one_mark = parts.iter().map(|part| part.0).all_equal();
            for (mark, shape) in parts {
                let is_name = !mark.starts_with(SYMBOLS) && (mark != "1" || has_digits);
                let is_titled = !title.is_empty() && has_one_mark;
                let name = if is_titled { Some(title) } else { is_name.then_some(mark) };
                let form = forms.iter().position(|it| it.contains(&shape)).unwrap_or(forms.len());
                if form == MOST_KINDS {
                    refuse!(source, lines[0], "there are too many shapes");
                } else if form == forms.len() {
                    forms.push(shape.orientations(are_one_sided));
                }
                pieces.push((name, form, shape, copies));
            }
        }
        let names = pieces.iter().filter_map(|&(name, form, ..)| Some((name?, form))).unique();
        let shapes_called = names.map(|(name, _)| name).counts();
        let mut kinds = indexmap::IndexMap::new();
        for (name, form, shape, copies) in pieces {
            let name = name.filter(|name| shapes_called[name] == 1);
            let letter = name.and_then(|name| name.chars().exactly_one().ok()).unwrap_or('#');
            let kind = kinds.entry((name, form)).or_insert(PieceKind { letter, shape, copies: 0 });
            kind.copies = kind.copies.saturating_add(copies);
        }
        let taken: String = kinds.values().map(|kind| kind.letter).take(MOST_KINDS).collect();
        let mut free = NAMES.chars().filter(|&name| !taken.contains(name));
        for (number, kind) in kinds.values_mut().enumerate() {
            let letter = Some(kind.letter).filter(|&it| it != '#').or_else(|| free.next());
            let lack = || source.error("", "there are more pieces than letters to name them");
            kind.letter = letter.filter(|_| number < MOST_KINDS).ok_or_else(lack)?;
        }
        Ok(Self(kinds.into_values().collect()))
    }
}

/// A title without its `x2` or `2x`, and that number of copies.
fn title_and_copies(title: &str) -> (&str, u128) {
    let count = |word: &str| {
        let word = word.trim_matches(['(', ')']);
        word.strip_prefix(['x', '×']).or(word.strip_suffix(['x', '×']))?.parse().ok()
    };
    let counted = title.split(' ').find_map(|word| Some((word, count(word)?)));
    let Some((word, copies)) = counted else { return (title, 1) };
    (title.trim_start_matches(word).trim_end_matches(word).trim(), copies)
}

/// Whether a line is a title, given the line below it and whether it is the first of its drawing.
fn is_title(line: &str, below: &str, is_first: bool) -> bool {
    let has_word = line.chars().tuple_windows().any(|(a, b, c)| {
        a.is_alphabetic() && a != b && b.is_lowercase() && c.is_lowercase() && b != c
    });
    let is_above_symbols = below.contains(SYMBOLS)
        && !line.contains(SYMBOLS)
        && line.contains(|c: char| c.is_alphanumeric() && c != '0' || line == "0");
    let is_capitalised =
        line.starts_with(char::is_uppercase) || !below.contains(char::is_lowercase);
    // A row of a spreadsheet with a stray word in it is no title.
    let has_cells =
        line.contains(SEPARATORS) && line.split(SEPARATORS).any(|it| it.trim().len() == 1);
    let is_worded = has_word && is_capitalised && !has_cells;
    line.ends_with(':') || is_first && (is_worded || is_above_symbols || is_label(line, below))
}

/// Whether a line is one letter that the line below lacks.
fn is_label(line: &str, below: &str) -> bool {
    let letter = line.chars().exactly_one().ok().filter(|c| c.is_alphabetic());
    letter.is_some_and(|letter| !below.is_empty() && !below.contains(letter))
}

/// The drawings of a text, of which there is at least one, each with a cell.
fn drawings(source: &Source, is_board: bool) -> Parsed<Vec<PieceDrawing<'_>>> {
    // A `#` is also a cell, so a comment is known by its words.
    let is_comment = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("//")
            || line.starts_with("sep=")
            || line.starts_with('#') && !line.chars().filter(|c| c.is_alphabetic()).all_equal()
    };
    let lines = source.text().lines().filter(|line| !is_comment(line)).chain([""]);
    let (mut drawings, mut title, mut row, mut total) = (Vec::<PieceDrawing<'_>>::new(), "", 0, 0);
    for (line, below) in lines.tuple_windows() {
        let bare = line.trim_matches(|c| SEPARATORS.contains(&c) || c == ' ' || c == '"');
        // A board may have a row with no cell.
        if bare.is_empty() && !(is_board && row > 0 && line.contains(SEPARATORS)) {
            (title, row) = ("", 0);
        } else if is_title(bare, below.trim(), row == 0) {
            // `X` and `1` are usual marks for any cell, but others name their own pieces.
            let is_lettered = below.contains(|c: char| c.is_alphanumeric() && !"Xx01".contains(c));
            if !is_board && is_label(bare, below) && is_lettered {
                let remedy = "put `:` after a title, or an empty line below a piece";
                refuse!(source, bare, "this may be a title or a piece of one cell; {remedy}");
            }
            (title, row) = (bare.trim_end_matches(':'), 0);
        } else {
            if row == 0 {
                drawings.push(PieceDrawing { title, lines: Vec::new(), cells: BTreeMap::new() });
            }
            let Some(drawing) = drawings.last_mut() else { continue };
            drawing.lines.push(line);
            for (cell, mark) in marks(line, row) {
                total += 1;
                let is_mark = |c: char| c.is_alphanumeric() || SYMBOLS.contains(&c);
                if !mark.chars().exactly_one().is_ok_and(is_mark) {
                    refuse!(source, mark, "draw # for a cell and . for a gap");
                } else if total > MOST_CELLS {
                    refuse!(source, mark, "a file has {MOST_CELLS} cells at most");
                }
                drawing.cells.insert(cell, mark);
            }
            row += 1;
        }
    }
    match drawings.iter().find(|drawing| drawing.cells.is_empty()) {
        Some(it) => refuse!(source, it.lines[0], "this drawing has no cell; draw # for one"),
        None if drawings.is_empty() => Err(source.error("", "it holds no drawing")),
        None => close_up(source, &mut drawings, is_board).map(|()| drawings),
    }
}

/// What is written in each place of a line that is no gap.
fn marks(line: &str, y: i32) -> impl Iterator<Item = (Cube, &str)> {
    let has_fields = line.contains(SEPARATORS);
    let places = (0..).zip(line.split('|')).flat_map(move |(z, layer)| {
        let places = layer.split_inclusive(move |c| !has_fields || SEPARATORS.contains(&c));
        (0..).zip(places).map(move |(x, place)| ([x, y, z], place))
    });
    let mark = |(cell, place): (Cube, _)| {
        let mark = str::trim_matches(place, |c| SEPARATORS.contains(&c) || c == ' ' || c == '"');
        (cell, if whole_number(mark).is_some_and(|it| it < 10) { &mark[..1] } else { mark })
    };
    places.map(mark).filter(|(_, mark)| !["", ".", "_", "-", "0", "·"].contains(mark))
}

/// To look square, a file may have a space after every cell and gap. This takes those spaces out.
fn close_up<'a>(source: &Source, drawings: &mut [PieceDrawing<'a>], is_board: bool) -> Parsed {
    let is_spaced = |drawing: &PieceDrawing<'a>| {
        let columns = |line: &'a str| line.chars().positions(|c| c != ' ');
        drawing.lines.iter().copied().flat_map(columns).map(|column| column % 2).all_equal()
            && !drawing.lines.iter().any(|line| line.contains(SEPARATORS) || line.contains('|'))
    };
    if !drawings.iter().all(is_spaced) {
        return Ok(());
    }
    let parts = |drawings: &[PieceDrawing<'a>]| {
        drawings.iter().flat_map(|it| connected_parts(it.cells.clone())).collect_vec()
    };
    let apart = parts(drawings);
    for PieceDrawing { cells, .. } in &mut *drawings {
        let spaced = std::mem::take(cells);
        cells.extend(spaced.into_iter().map(|([x, y, z], mark)| ([x / 2, y, z], mark)));
    }
    // As gaps, the spaces leave only upright bars. Those are unlikely if several are single cells.
    let mut lines = drawings.iter().flat_map(|it| &it.lines);
    let has_dots = lines.any(|line| line.contains(['.', '0', '_', '-']));
    let singles = apart.iter().filter(|part| part.1.cells.len() == 1).count();
    if is_board || has_dots || singles > 2 || apart.len() == parts(drawings).len() {
        return Ok(());
    }
    let fault = "a space here may part two pieces or two cells of one; draw . for each gap";
    Err(source.error(drawings[0].lines[0], fault))
}

/// The parts whose cells have one mark and are joined face to face, from left to right.
fn connected_parts(mut left: BTreeMap<Cube, &str>) -> Vec<(&str, Shape)> {
    let mut parts = Vec::new();
    while let Some((first, mark)) = left.pop_first() {
        let (mut part, mut next) = (vec![first], 0);
        while let Some(&cell) = part.get(next) {
            for (axis, step) in (0..3).cartesian_product([-1, 1]) {
                let mut neighbour = cell;
                neighbour[axis] += step;
                if left.get(&neighbour) == Some(&mark) {
                    left.remove(&neighbour);
                    part.push(neighbour);
                }
            }
            next += 1;
        }
        parts.push((mark, Shape::new(part)));
    }
    parts
}
