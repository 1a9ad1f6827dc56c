//! Adjacency matrices, with or without the names of the nodes along the top and down the side.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Builder, Repeats};
use super::options::{Label, Options};
use super::table::fields::{Field, Separator};
use super::table::rows::{Line, Row, Rows};
use super::text::{end_of, is_digits};
use super::weight::{Commas, number};
use crate::graph::model::Draft;
use crate::graph::report::Column;

const LABEL: Label = Label("matrix", "an adjacency matrix");

/// The rows that tell a matrix from an edge list.
const SAMPLE: usize = 6;

const INFINITE: [&str; 5] = ["inf", "+inf", "infinity", "∞", "oo"];
const ABSENT: [&str; 7] = ["", "-", "na", "nan", "none", "null", "false"];

fn is_among(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn is_entry(field: &Field<'_>) -> bool {
    let text = field.text;
    number(text).is_some()
        || is_among(&INFINITE, text)
        || is_among(&ABSENT, text)
        || is_among(&["true"], text)
}

/// The names along the top, if the rows below begin with some of them. The corner may be left out.
fn labels<'r, 'a>(rows: &'r [Row<'a>]) -> Option<&'r [Field<'a>]> {
    let ((_, header), below) = rows.split_first()?;
    let width = below.iter().map(|(_, fields)| fields.len()).max()?;
    let first = below[0].1.first()?.text;
    let has_corner = width <= header.len()
        && (header[0].text != first || header.get(1).is_some_and(|it| it.text == first));
    let labels = &header[usize::from(has_corner)..];
    let is_row = |(_, fields): &Row<'_>| {
        fields.split_first().is_some_and(|(name, entries)| {
            labels.iter().any(|it| it.text == name.text) && entries.iter().all(is_entry)
        })
    };
    let are_distinct = labels.iter().map(|it| it.text).all_unique()
        && below.iter().filter_map(|(_, fields)| fields.first()).map(|it| it.text).all_unique();
    (labels.len() > 1 && are_distinct && below.iter().all(is_row)).then_some(labels)
}

/// Whether the file is a matrix with names. One of three rows without names is refused, since it is
/// an edge list as well.
pub(super) fn is_labelled(source: &Source) -> Result<bool, InputError> {
    let Ok(separator) = Separator::detect(source) else { return Ok(false) };
    let (rows, _) = Rows::new(source.text(), separator).sample(SAMPLE);
    let is_zero =
        |row: &Row<'_>, at: usize| row.1.get(at).is_some_and(|it| number(it.text) == Some(0.0));
    let choose = |at: &str| {
        source
            .error(at, "this may be a matrix or an edge list; give --input-format matrix or edges")
    };
    if rows.len() == 3
        && (rows.iter().zip(0..))
            .all(|(row, at)| row.1.len() == 3 && row.1.iter().all(is_entry) && is_zero(row, at))
    {
        return Err(choose(rows[0].0));
    }
    let Some(labels) = labels(&rows).filter(|it| rows.len() == SAMPLE.min(it.len() + 1)) else {
        return Ok(false);
    };
    let (line, header) = &rows[0];
    // `a b c` above `b 1 2` may be a faulty list, but `1 2 3` above `2 5 4` is a sound one.
    if !header[0].text.is_empty()
        && header.len() <= 3
        && header.iter().any(|it| number(it.text).is_some())
        && header.len() > labels.len()
    {
        return Ok(false);
    }
    // pandas writes an edge list without names as `,0,1` above its numbered rows.
    let has_loops = (rows[1..].iter().zip(1..)).any(|(row, at)| !is_zero(row, at));
    if labels.len() <= 3
        && labels[0].text == "0"
        && labels.iter().all(|it| is_digits(it.text))
        && has_loops
    {
        return Err(choose(line));
    }
    Ok(true)
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    options.refuse_columns(LABEL)?;
    let separator = Separator::detect(source)?;
    let (sample, _) = Rows::new(source.text(), separator).sample(SAMPLE);
    let Some((first, top)) = sample.first() else {
        return Err(source.error(end_of(source.text()), "there are no rows"));
    };
    let (mut count, mut fields, mut has_infinity) = (0, Vec::new(), false);
    let mut rows = Rows::new(source.text(), separator);
    while let Some(line) = rows.next(&mut fields) {
        if let Line::Record(..) = line {
            count += 1;
            has_infinity |= fields.iter().any(|field| is_among(&INFINITE, field.text));
        }
    }
    let side_labels =
        labels(&sample).filter(|labels| labels.len() + 1 == count || !top.iter().all(is_entry));
    let names =
        side_labels.or((!top.iter().all(is_entry) || top.len() + 1 == count).then_some(&top[..]));
    let side = names.map_or(count, <[_]>::len);
    if side + usize::from(names.is_some()) != count {
        return Err(source.error(
            first,
            format!("a matrix is square, and this has {side} columns and {} rows", count - 1),
        ));
    }
    let mut builder = match names {
        Some(_) => Builder::new(source, options),
        None => Builder::numbered(source, options, side, first)?,
    };
    if separator == Separator::Mark(';') {
        builder.weights.commas = Commas::Decimal;
    }
    for (node, name) in (0..).zip(names.unwrap_or_default()) {
        if builder.names.intern(&name.name()) != node {
            return Err(source.error(name.text, "this name stands twice"));
        }
    }
    let shape = Shape {
        side,
        has_header: names.is_some(),
        has_row_names: side_labels.is_some(),
        has_infinity,
    };
    entries(&mut builder, Rows::new(source.text(), separator), &shape)?;

    if has_infinity {
        builder.note("an infinity stands for no edge, so a zero off the diagonal is an edge");
    }
    if !builder.edges.is_decimal && builder.edges.weights.iter().all(|&weight| weight == 1) {
        builder.edges.weights.clear();
    }
    // The edges of a symmetric matrix come in pairs, each of which is one undirected edge.
    if !options.directed && !options.undirected {
        let one_way = builder.edges.clone();
        builder.edges.make_two_way();
        if !builder.is_mirrored() {
            builder.edges = one_way;
        }
    }
    let notes = builder.notes.clone();
    builder.merge(Repeats::Same);
    builder.notes = notes;
    builder.finish(LABEL, Some(Column::Name("entry".into())))
}

struct Shape {
    side: usize,
    has_header: bool,
    has_row_names: bool,
    has_infinity: bool,
}

fn entries<'a>(
    builder: &mut Builder<'a>,
    mut rows: Rows<'a>,
    shape: &Shape,
) -> Result<(), InputError> {
    let (source, mut fields) = (builder.source, Vec::new());
    let (mut is_header, mut place, mut is_read) = (shape.has_header, 0, vec![false; shape.side]);
    while let Some(line) = rows.next(&mut fields) {
        let Line::Record(line, result) = line else { continue };
        result.map_err(|(at, fault)| source.error(at, fault))?;
        if std::mem::take(&mut is_header) {
            continue;
        }
        let (from, entries) = match fields.split_first().filter(|_| shape.has_row_names) {
            Some((name, entries)) => {
                let node = builder.names.find(&name.name()).filter(|&node| !is_read[node as usize]);
                (
                    node.ok_or_else(|| {
                        source.error(name.text, "each row must have the name of another column")
                    })?,
                    entries,
                )
            }
            None => (place, &fields[..]),
        };
        (is_read[from as usize], place) = (true, place + 1);
        // Empty cells at the end of a row are written as separators, which only spaces cannot be.
        let written = line.matches([',', ';', '\t']).count() + usize::from(!shape.has_row_names);
        if entries.len() > shape.side || entries.len().max(written) < shape.side {
            return Err(source.error(
                line,
                format!(
                    "this row has {} entries, and the matrix {} rows",
                    entries.len(),
                    shape.side
                ),
            ));
        }
        for (to, &Field { text, .. }) in (0..).zip(entries) {
            let is_zero = number(text) == Some(0.0) && (!shape.has_infinity || from == to);
            if !is_zero && !is_among(&INFINITE, text) && !is_among(&ABSENT, text) {
                builder.edge(text, [from, to], false)?;
                builder.weigh(if is_among(&["true"], text) { "1" } else { text })?;
            }
        }
    }
    Ok(())
}
