//! The maps of the Moving AI benchmarks: `type octile`, `height H`, `width W`, `map`, and the rows.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::cells;
use super::options::{Label, Options};
use super::text::{end_of, records, whole};
use crate::graph::grid::{WALL, WATER};
use crate::graph::model::Draft;

const LABEL: Label = Label("maze", "a Moving AI map");

pub(super) fn is_map(source: &Source) -> bool {
    let words = records(source.text(), &[]).take(2).filter_map(|it| it.split_whitespace().next());
    matches!(words.collect_tuple(), Some(("type", "height" | "width")))
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let mut lines = records(source.text(), &[]).skip(1);
    let mut size = [None; 2];
    let map = loop {
        let line = lines.next().unwrap_or(end_of(source.text()));
        match line.split_whitespace().collect_tuple() {
            Some(("height", rows)) => size[0] = Some(whole(source, rows)?),
            Some(("width", columns)) => size[1] = Some(whole(source, columns)?),
            _ => break line,
        }
    };
    let ([Some(height), Some(width)], "map") = (size, map) else {
        return Err(source.error(map, "expected `height ROWS`, `width COLUMNS` and `map`"));
    };
    let rows = lines.collect_vec();
    for row in &rows {
        if let Some(stray) = row.matches(|c| !".GS@OTW".contains(c)).next() {
            return Err(
                source.error(stray, "a map holds only `.`, `G`, `S`, `W`, `@`, `O` and `T`")
            );
        } else if row.len() != width {
            return Err(source.error(
                row,
                format!("this row has {} cells, but the width is {width}", row.len()),
            ));
        }
    }
    if rows.len() != height || rows.is_empty() {
        return Err(source
            .error(map, format!("the map has {} rows, but the height is {height}", rows.len())));
    }
    let mut grid = cells::floor(source, map, [height, width])?;
    for (row, text) in rows.iter().enumerate() {
        for (column, kind) in text.bytes().enumerate() {
            // `G` is ground and `S` is swamp, and neither marks an end.
            match kind {
                b'@' | b'O' | b'T' => grid.set([row, column], WALL),
                WATER => grid.set([row, column], WATER),
                _ => {}
            }
        }
    }
    let mut draft = cells::finish(source, options, map, grid, LABEL)?;
    let note = "moves go in four directions, and not in the eight of the benchmark's scenarios; \
                its x,y is y+1,x+1 here";
    draft.report.notes.push(note.into());
    Ok(draft)
}
