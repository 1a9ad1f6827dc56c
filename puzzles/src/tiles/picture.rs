//! Pictures of a chain, and of the tiles that are left over.

use std::ops::Range;

use itertools::{Itertools, izip};
use statewalk::cli::{Ink, Picture, Piece};

use super::chain::cells;
use super::{Bag, Chain, Side, Tile};

const CELL: f64 = 56.0;
const HALF: f64 = CELL / 2.0;
/// A longer chain is drawn as a line.
const MOST_DRAWN: usize = 2000;
/// The longer side of a chain drawn as a line, and the space around it.
const OVERVIEW: f64 = 800.0;
const MARGIN: f64 = 12.0;

/// The tiles, laid one by one, beside what they leave of the bag, for a page that plays these steps.
/// Of a chain too long to draw, a short enough stretch is drawn alone.
pub(super) fn solution(tiles: &[Tile], bag: &Bag, steps: Range<usize>) -> Picture {
    let is_alone = tiles.len() > MOST_DRAWN && steps.len() <= MOST_DRAWN;
    // The tile before the stretch is drawn too, so that the page does not open empty.
    let drawn = if is_alone { steps.start.saturating_sub(1)..steps.end } else { 0..tiles.len() };
    chain(tiles, drawn).beside("Tiles left over", left_over(tiles, bag, steps))
}

/// The tiles laid so far or, before the first, the bag.
pub(super) fn state(state: &Chain) -> Picture {
    match state.tiles() {
        [] => left_over(&[], state.left_over(), 0..0),
        tiles => chain(tiles, 0..tiles.len()),
    }
}

/// A stretch of a chain on its board, each tile from the step that lays it.
fn chain(tiles: &[Tile], drawn: Range<usize>) -> Picture {
    // A long chain's cells are worked out again for each use, and never stored.
    let (laid, skipped) = (&tiles[..drawn.end], drawn.start);
    let cells = || cells(laid).skip(skipped).map(|cell| [cell.x, -cell.y].map(f64::from));
    let is_line = drawn.len() > MOST_DRAWN + usize::from(drawn.start > 0);
    let (first, tiles) = (drawn.start as u64 + 1, &tiles[drawn]);
    let spans = [0, 1].map(|axis| cells().map(|cell| cell[axis]).minmax().into_option());
    let [(left, right), (top, bottom)] = spans.map(Option::unwrap_or_default);
    let extent = [right - left, bottom - top];
    let fitting = OVERVIEW / extent[0].max(extent[1]).max(1.0);
    let (scale, margin) = if is_line { (fitting, MARGIN) } else { (CELL, HALF + 2.0) };
    let size = extent.map(|cells| cells * scale + 2.0 * margin);
    let place = |[x, y]: [f64; 2]| [x - left, y - top].map(|it| it * scale + margin);
    let mut places = cells().map(place).peekable();
    // The first action lays the first tile, and so goes nowhere.
    let course = places.peek().copied().into_iter().chain(places);

    if is_line {
        let [columns, rows] = extent.map(|cells| cells + 1.0);
        let note =
            format!("An overview of the chain's course, which spans {columns} by {rows} cells.");
        return Picture::new(size, overview(course, tiles.len(), scale)).note(note);
    }
    let course = course.collect_vec();
    let laid = || izip!(first.., tiles, course.iter().skip(1).copied());
    // Every track lies above every tile, so that a chain which crosses itself stays whole.
    let faces = laid().map(|(step, _, place)| face().at(place).during(step..));
    let tracks = Tile::ALL.map(|tile| track(Piece::new(), tile));
    let tracks = laid().map(|(step, &it, at)| tracks[it as usize].clone().at(at).during(step..));
    let span = size[0].max(size[1]);
    if span < 100.0 * CELL {
        return Picture::new(size, faces.chain(tracks));
    }
    let mut band = Piece::trail(&course, span / 200.0, Ink::Swatch(5));
    if first > 1 {
        band = (first + 1..).zip(band.drain(1..)).map(|(step, it)| it.during(step..)).collect();
    }
    Picture::new(size, band.into_iter().chain(faces).chain(tracks))
        .note("The band marks the chain's course. Zoom in on it to see the tiles.")
}

/// A line through the tiles, which grows as they are laid.
fn overview(places: impl Iterator<Item = [f64; 2]>, tiles: usize, scale: f64) -> Vec<Piece> {
    // The more of the picture that the line covers, the thinner it is.
    let spacing = OVERVIEW * OVERVIEW / (tiles as f64 * scale);
    let (mut first, mut last) = (None, [0.0; 2]);
    let seen = |&place: &[f64; 2]| (first, last) = (first.or(Some(place)), place);
    let width = (0.3 * spacing).clamp(0.6, 4.0);
    let mut pieces = Piece::trail_of(tiles, &mut places.inspect(seen), width, Ink::Accent);
    pieces.push(beginning(Piece::new()).at(first.unwrap_or(last)));
    pieces.push(ending(Piece::new()).at(last).during(tiles as u64..));
    pieces
}

/// The kinds in the bag, each with how many are left at every step that is played. A kind goes when
/// it is used up.
fn left_over(tiles: &[Tile], bag: &Bag, steps: Range<usize>) -> Picture {
    const COLUMNS: usize = 4;
    const PITCH: [f64; 2] = [CELL + 22.0, CELL + 28.0];
    let stride = Picture::stride(steps.len() as u64) as usize;
    let mut pieces = Vec::new();
    for (slot, (kind, count)) in bag.counts().enumerate() {
        let [column, row] = [slot % COLUMNS, slot / COLUMNS].map(|it| it as f64);
        let place = [(column + 0.5) * PITCH[0], row * PITCH[1] + HALF + 2.0];
        let count_in = |laid: &[Tile]| laid.iter().filter(|&&tile| tile == kind).count();
        let (mut left, mut since) = (count as usize - count_in(&tiles[..steps.start]), 0);
        let mut label = |left: usize, steps: Range<u64>| {
            let text = Piece::new().text([0.0, HALF + 11.0], 14.0, Ink::Text, &format!("×{left}"));
            pieces.push(text.at(place).during(steps));
        };
        for (part, laid) in tiles[steps.clone()].chunks(stride).enumerate() {
            let used = count_in(laid);
            if used > 0 {
                let step = (steps.start + part * stride + laid.len()) as u64;
                label(left, since..step);
                (left, since) = (left - used, step);
            }
        }
        let gone = if left == 0 { since } else { u64::MAX };
        label(left, since..gone);
        pieces.push(socket(Piece::new()).at(place));
        pieces.push(track(face(), kind).at(place).during(..gone));
    }
    let rows = bag.counts().count().div_ceil(COLUMNS).max(1);
    Picture::new([COLUMNS as f64 * PITCH[0], rows as f64 * PITCH[1]], pieces)
}

/// A blank tile, around the origin.
fn face() -> Piece {
    socket(Piece::new().rect([0.75 - HALF; 2], [CELL - 1.5; 2], 7.0, Ink::Faint))
}

/// Adds a tile's surface, without its rim.
fn socket(piece: Piece) -> Piece {
    piece.rect([2.0 - HALF; 2], [CELL - 4.0; 2], 6.0, Ink::Surface)
}

/// Adds a tile's track, and an arrow that says which way it goes.
fn track(piece: Piece, tile: Tile) -> Piece {
    let ([x0, y0], [x1, y1]) = (point(tile.entry()), point(tile.exit()));
    // These control points make a turn a quarter of a circle, and leave any other track straight.
    let controls = [x0, y0, x1, y1].map(|it| format!("{:.1}", it * 0.448)).join(" ");
    let piece = piece.line(&format!("M{x0} {y0}C{controls} {x1} {y1}"), 5.0, Ink::Accent);
    let (piece, along) = match (tile.entry(), tile.exit()) {
        (Side::Inner, _) => (beginning(piece), 0.6),
        (_, Side::Inner) => (ending(piece), 0.6),
        _ => (piece, 0.31),
    };
    let (sin, cos) = (y1 - y0).atan2(x1 - x0).sin_cos();
    let corners = [(8.0, 0.0), (-5.0, 7.5), (-5.0, -7.5)].map(|(ahead, aside)| {
        let x = (x0 + x1) * along + ahead * cos - aside * sin;
        let y = (y0 + y1) * along + ahead * sin + aside * cos;
        format!("{x:.1} {y:.1}")
    });
    piece.area(&format!("M{}z", corners.join(" ")), Ink::Accent)
}

/// Adds the ring where a chain starts.
fn beginning(piece: Piece) -> Piece {
    piece.circle([0.0; 2], 9.5, Ink::Highlight).circle([0.0; 2], 4.5, Ink::Paper)
}

/// Adds the square where a chain ends.
fn ending(piece: Piece) -> Piece {
    piece.rect([-8.0; 2], [16.0; 2], 2.0, Ink::Highlight)
}

/// Where a track ends on a side. Its round cap then meets the next tile's.
fn point(side: Side) -> [f64; 2] {
    let reach = HALF - 1.0;
    match side {
        Side::Right => [reach, 0.0],
        Side::Top => [0.0, -reach],
        Side::Left => [-reach, 0.0],
        Side::Bottom => [0.0, reach],
        Side::Inner => [0.0; 2],
    }
}
