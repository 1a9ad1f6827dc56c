//! Matrix Market. The entry in row `i` and column `j` is an edge from `i` to `j`.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Builder, Repeats, within_limits};
use super::options::{Label, Options};
use super::text::{end_of, records, whole};
use super::weight::number;
use crate::graph::model::Draft;
use crate::graph::report::Column;

const LABEL: Label = Label("mtx", "Matrix Market");

/// What the first line declares.
struct Banner {
    is_array: bool,
    /// How many numbers an entry's value takes.
    parts: usize,
    is_symmetric: bool,
    has_diagonal: bool,
}

fn first_line(source: &Source) -> &str {
    records(source.text(), &[]).next().unwrap_or(source.text())
}

pub(super) fn has_banner(source: &Source) -> bool {
    let line = first_line(source);
    let word = line.trim_start_matches(['%', ' ']).split_whitespace().next().unwrap_or_default();
    line.starts_with('%') && word.eq_ignore_ascii_case("MatrixMarket")
}

fn banner(source: &Source, options: &Options) -> Result<Banner, InputError> {
    let line = first_line(source);
    let lower = line.to_ascii_lowercase();
    let form = "expected `%%MatrixMarket matrix coordinate|array FIELD SYMMETRY`";
    let Some((
        "matrixmarket",
        "matrix",
        storage @ ("coordinate" | "array"),
        field @ ("real" | "double" | "integer" | "pattern" | "complex"),
        symmetry @ ("general" | "symmetric" | "skew-symmetric" | "hermitian"),
    )) = lower.trim_start_matches('%').split_whitespace().collect_tuple()
    else {
        return Err(source.error(line, form));
    };
    let (is_array, is_skew) = (storage == "array", symmetry == "skew-symmetric");
    if (field == "complex" || is_skew && field != "pattern") && !options.ignores_weights() {
        let fault = "this matrix has complex or negative entries, which are no weights; \
                     --weight-column none ignores them";
        return Err(source.error(line, fault));
    }
    let parts = match field {
        "pattern" if is_array => return Err(source.error(line, "an array cannot be a pattern")),
        "pattern" => 0,
        "complex" => 2,
        _ => 1,
    };
    Ok(Banner { is_array, parts, is_symmetric: symmetry != "general", has_diagonal: !is_skew })
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    options.refuse_columns(LABEL)?;
    let Banner { is_array, parts, is_symmetric, has_diagonal } = banner(source, options)?;
    let mut lines = records(source.text(), &['%']);
    let sizes = lines.next().unwrap_or(end_of(source.text()));
    let numbers: Vec<_> =
        sizes.split_whitespace().take(4).map(|it| whole(source, it)).try_collect()?;
    let (side, declared) = match (&numbers[..], is_array) {
        (&[rows, columns, ..], _) if rows != columns => {
            return Err(source.error(
                sizes,
                format!("a graph's matrix is square, and this is {rows} by {columns}"),
            ));
        }
        (&[side, _, entries], false) => (side, entries),
        (&[side, _], true) if is_symmetric => {
            let other = if has_diagonal { side.saturating_add(1) } else { side.saturating_sub(1) };
            (side, side.saturating_mul(other) / 2)
        }
        (&[side, _], true) => (side, side.saturating_mul(side)),
        (_, true) => return Err(source.error(sizes, "expected ROWS COLUMNS")),
        (_, false) => return Err(source.error(sizes, "expected ROWS COLUMNS ENTRIES")),
    };
    let mut builder = Builder::numbered(source, options, side, sizes)?;
    within_limits(source, sizes, 0, declared)?;

    // An array goes column by column and, if it is symmetric, lists only the lower triangle.
    let top = |column| if is_symmetric { column + u32::from(!has_diagonal) } else { 0 };
    let side = side as u32;
    let mut cells = (0..side).flat_map(|column| (top(column)..side).map(move |row| [row, column]));
    let (mut listed, mut words, indices) = (0, Vec::new(), if is_array { 0 } else { 2 });
    for line in lines {
        words.clear();
        words.extend(line.split_ascii_whitespace().take(5));
        if words.len() != indices + parts {
            let count = indices + parts;
            return Err(
                source.error(line, format!("the banner calls for {count} numbers in an entry"))
            );
        }
        listed += 1;
        if listed > declared {
            return Err(
                source.error(line, format!("there are more entries than the {declared} declared"))
            );
        }
        let ends = if is_array {
            let cell = cells.next().unwrap_or_default();
            if words.iter().all(|word| number(word) == Some(0.0)) {
                continue;
            }
            cell
        } else {
            [builder.node_numbered(words[0])?, builder.node_numbered(words[1])?]
        };
        builder.edge(line, ends, is_symmetric)?;
        if let Some(value) = words.get(indices) {
            builder.weigh(value)?;
        }
    }
    if listed < declared {
        return Err(
            source.error(sizes, format!("{declared} entries are declared, but there are {listed}"))
        );
    }
    builder.merge(Repeats::UnlessMirrored);
    builder.finish(LABEL, Some(Column::Number(indices + 1)))
}
