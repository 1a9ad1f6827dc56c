//! Graphs that are drawn as cells:
//!
//! - text mazes, where `#` is a wall, `.` or a space is floor, `^v<>` are slopes, `S` is a start, and
//!   `G` or `E` a goal;
//! - the maps of the Moving AI benchmarks, below `type octile`, `height H`, `width W` and `map`;
//! - grids of digits, where each is the cost of entering its cell, and `#` is a wall.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Draft, GraphBuilder};
use super::text::{SAMPLE, end_of, is_digits, records};
use crate::Parsed;
use crate::graph::grid::{FLOOR, MazeGrid, SLOPES, WALL, WATER};
use crate::graph::model::{LoadedGraph, ReadReport};

/// The most cells that a grid may have, walls included.
const MAX_CELLS: usize = 1 << 30;

const FORM: &str = "a maze holds only `#` for a wall, `.` or a space for floor, `^v<>` for slopes, \
                    `S`, and `G` or `E`";

fn is_cell(character: char) -> bool {
    matches!(character, '#' | '.' | ' ' | 'S' | 'G' | 'E' | '^' | 'v' | '<' | '>')
}

/// Where spaces part the cells of a row, as in the edge `S G`, a maze must show walls or floor.
pub(super) fn is_maze(source: &Source) -> bool {
    let rows = records(source.text(), &[]);
    let is_drawn = || source.text().matches(['#', '.']).nth(rows.clone().count() - 1).is_some();
    rows.clone().next().is_some()
        && rows.clone().all(|row| row.chars().all(is_cell))
        && (!rows.clone().any(|row| row.contains(' ')) || is_drawn())
}

/// The fault in a file that is no edge list, if it looks as though it was meant for a maze or a grid.
/// Digits may as well be a list of numbers, so they are read as a grid only on request.
pub(super) fn near_miss(source: &Source) -> Option<InputError> {
    let rows = records(source.text(), &[]).take(SAMPLE).collect_vec();
    if rows.len() > 1 && rows.iter().all(|row| is_digits(row) && row.len() == rows[0].len()) {
        let fault = "this is no edge list; if each digit is the cost of \
            entering a cell, give --input-format grid";
        return Some(source.error(rows[0], fault));
    }
    let sample = || rows.iter().flat_map(|row| row.chars()).filter(|&c| c != ' ').take(4096);
    let is_mostly_cells = 2 * sample().filter(|&c| is_cell(c)).count() > sample().count();
    (is_mostly_cells && sample().any(|c| matches!(c, '#' | '.'))).then(|| stray(source))?
}

fn stray(source: &Source) -> Option<InputError> {
    let stray = records(source.text(), &[]).find_map(|row| row.matches(|c| !is_cell(c)).next());
    Some(source.error(stray?, FORM))
}

/// The rows without the margin round them. Only where spaces are floor may a row be shorter, since
/// editors drop the spaces at the end of a line.
fn rows(source: &Source) -> Parsed<Vec<&str>> {
    let trimmed = records(source.text(), &[]).collect_vec();
    let Some(first) = trimmed.first() else {
        refuse!(source, end_of(source.text()), "the maze has no floor");
    };
    let uneven = trimmed.iter().find(|row| row.len() != first.len());
    let has_spaces = trimmed.iter().any(|row| row.contains(' '));
    if uneven.is_none() && !has_spaces {
        return Ok(trimmed);
    }
    let is_blank = |row: &&str| row.trim_ascii().is_empty();
    let lines = source.text().trim_end_matches('\n').lines().skip_while(is_blank);
    let mut rows = lines.filter(|row| !row.is_empty()).collect_vec();
    rows.truncate(rows.iter().rposition(|row| !is_blank(row)).map_or(0, |last| last + 1));
    let drawn = || rows.iter().filter(|row| !is_blank(row));
    let margin = drawn().map(|row| row.len() - row.trim_ascii_start().len()).min().unwrap_or(0);
    let right = drawn().map(|row| row.trim_ascii_end().len()).max().unwrap_or(0);
    let is_ragged = !has_spaces && !rows.iter().map(|row| row.len()).all_equal();
    if let Some(row) = uneven.filter(|_| is_ragged) {
        refuse!(source, row, "this row has {} cells, but the first has {}", row.len(), first.len());
    }
    Ok(rows.iter().map(|row| &row[margin.min(row.len())..right.min(row.len())]).collect())
}

pub(super) fn read(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    stray(source).map_or(Ok(()), Err)?;
    let rows = rows(source)?;
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0);
    if let Some(tab) = rows.iter().find_map(|row| row.matches('\t').next()) {
        return Err(source.error(tab, FORM));
    }
    if let Some(short) = rows.iter().position(|row| row.len() < width) {
        builder.note(format!("short rows, such as row {}, are filled with floor", short + 1));
    }
    let is_kept = |byte| byte == WALL || !options.undirected && SLOPES.contains(&byte);
    let kind = |byte| Some(if is_kept(byte) { byte } else { FLOOR });
    let (mut maze, edges) = draft(builder, &rows, &kind)?;
    for (grid, (row, text)) in maze.grid.iter().cartesian_product(rows.iter().enumerate()) {
        for (column, mark) in text.match_indices(['S', 'G', 'E']) {
            let ends = if mark == "S" { &mut maze.starts } else { &mut maze.goals };
            ends.push(grid.place([row, column]));
        }
    }
    Ok((maze, edges))
}

pub(super) fn is_map(source: &Source) -> bool {
    let words = records(source.text(), &[]).take(2).filter_map(|it| it.split_whitespace().next());
    matches!(words.collect_tuple(), Some(("type", "height" | "width")))
}

pub(super) fn read_map(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let source = builder.source;
    let (mut lines, mut size) = (records(source.text(), &[]).skip(1), [None; 2]);
    let map = loop {
        let line = lines.next().unwrap_or(end_of(source.text()));
        match line.split_whitespace().collect_tuple() {
            Some(("height", rows)) => size[0] = Some(builder.whole(rows)?),
            Some(("width", columns)) => size[1] = Some(builder.whole(columns)?),
            _ => break line,
        }
    };
    let ([Some(height), Some(width)], "map") = (size, map) else {
        refuse!(source, map, "expected `height ROWS`, `width COLUMNS` and `map`");
    };
    let rows = lines.collect_vec();
    for row in &rows {
        if let Some(stray) = row.matches(|c| !".GS@OTW".contains(c)).next() {
            refuse!(source, stray, "a map holds only `.`, `G`, `S`, `W`, `@`, `O` and `T`");
        } else if row.len() != width {
            refuse!(source, row, "this row has {} cells, but the width is {width}", row.len());
        }
    }
    if rows.len() != height || rows.is_empty() {
        refuse!(source, map, "the map has {} rows, but the height is {height}", rows.len());
    }
    // `G` is ground and `S` is swamp, and neither marks an end.
    let kind = |byte| match byte {
        b'@' | b'O' | b'T' => Some(WALL),
        WATER => Some(WATER),
        _ => Some(FLOOR),
    };
    builder.note("the benchmark's x,y is y+1,x+1 here");
    draft(builder, &rows, &kind)
}

pub(super) fn read_digits(builder: GraphBuilder<'_>) -> Parsed<Draft> {
    const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];
    let GraphBuilder { source, options, .. } = builder;
    let rows = records(source.text(), &[]).collect_vec();
    let count = |row: &str| row.matches(|c| !SEPARATORS.contains(&c)).count();
    let width = rows.first().map_or(0, |row| count(row));
    for row in &rows {
        let is_stray = |c: char| !c.is_ascii_digit() && c != '#' && !SEPARATORS.contains(&c);
        let long = row.split(SEPARATORS).find(|cell| cell.len() > 1 && cell.len() < row.len());
        if let Some(fault) = row.matches(is_stray).next().or(long) {
            refuse!(source, fault, "a cell of a grid is one digit, or `#` for a wall");
        } else if count(row) != width {
            refuse!(source, row, "this row has {} cells, but the first has {width}", count(row));
        }
    }
    let kind = |byte| match byte {
        b'0'..=b'9' if options.ignores_weights() => Some(FLOOR),
        b'0'..=b'9' | WALL => Some(byte),
        _ => None,
    };
    draft(builder, &rows, &kind)
}

/// Gives the cell that a byte stands for, if any.
type Legend<'a> = &'a dyn Fn(u8) -> Option<u8>;

fn draft(mut builder: GraphBuilder<'_>, rows: &[&str], kind: Legend<'_>) -> Parsed<Draft> {
    let GraphBuilder { source, options, .. } = builder;
    let at = rows.first().copied().unwrap_or(end_of(source.text()));
    let longest = rows.iter().max_by_key(|row| row.len()).unwrap_or(&at);
    let width = longest.bytes().filter_map(kind).count();
    if rows.len().saturating_mul(width) > MAX_CELLS {
        refuse!(source, at, "too many cells: the limit is {MAX_CELLS}");
    }
    let is_octile = records(source.text(), &[]).next().is_some_and(|it| it.ends_with("octile"));
    let has_diagonals = options.directions.as_ref().map_or(is_octile, |it| it == "8");
    let grid = MazeGrid::new(rows, width, &(0..=u8::MAX).map(kind).collect_vec(), has_diagonals);
    let (mut nodes, mut moves, mut has_slopes, mut has_costs) = (0, 0, false, false);
    for node in grid.nodes() {
        nodes += 1;
        has_slopes |= SLOPES.contains(&grid.cells[node as usize]);
        has_costs |= grid.cells[node as usize].is_ascii_digit();
        grid.for_each_out(node, |_, _| moves += 1);
    }
    builder.within_limits(at, nodes, 0)?;
    let directed = has_slopes || has_costs;
    if nodes == 0 {
        refuse!(source, at, "the maze has no floor");
    } else if options.directed && !directed {
        refuse!(source, at, "--directed needs slopes: a maze's floor has no direction");
    } else if options.undirected && directed {
        refuse!(source, at, "digits cannot be --undirected: a move and its reverse differ in cost");
    } else if has_diagonals && has_costs {
        refuse!(source, at, "a grid of digits has four directions");
    } else if has_diagonals {
        builder.note("moves may be diagonal, and cut no corner; --directions 4 leaves those out");
    }
    let is_weighted = has_costs || has_diagonals && !options.ignores_weights();
    let weight = is_weighted.then(|| if has_costs { "digit" } else { "length" }.into());
    let edges = if directed { moves } else { moves / 2 };
    let report = ReadReport { nodes, edges, directed, weight, ..builder.report };
    let (grid, is_decimal) = (Some(grid), has_diagonals);
    Ok((LoadedGraph { grid, is_decimal, report, ..LoadedGraph::default() }, builder.edges))
}
