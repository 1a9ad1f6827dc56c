//! Adjacency matrices, with or without the names of the nodes along the top and down the side.

use itertools::Itertools;
use statewalk::cli::input::{Field, InputError, Separator, Source, TableRow, TableRows};

use super::builder::{GraphBuilder, Repeats};
use super::options::{FormatLabel, ReadOptions};
use super::table::separator;
use super::text::{end_of, is_digits, number};
use crate::graph::adjacency::ListedEdge;
use crate::graph::model::{Draft, WeightSource};

const LABEL: FormatLabel = FormatLabel("matrix", "an adjacency matrix");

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

fn rows(source: &Source, separator: Separator) -> impl Iterator<Item = TableRow<'_>> {
    TableRows::new(source.text(), separator).filter(|row| !row.is_comment)
}

/// The names along the top, if the rows below begin with some of them. The corner may be left out.
fn labels<'r, 'a>(rows: &'r [TableRow<'a>]) -> Option<&'r [Field<'a>]> {
    let (header, below) = rows.split_first()?;
    let (width, first) = (below.iter().map(|row| row.fields.len()).max()?, below[0].get(0));
    let has_corner =
        width <= header.fields.len() && (header.get(0) != first || header.get(1) == first);
    let labels = &header.fields[usize::from(has_corner)..];
    let is_row = |row: &TableRow<'_>| {
        labels.iter().any(|it| it.text.eq_ignore_ascii_case(row.get(0)))
            && row.fields[1..].iter().all(is_entry)
    };
    let are_distinct = labels.iter().map(|it| it.text).all_unique()
        && below.iter().map(|row| row.get(0)).all_unique();
    (labels.len() > 1 && are_distinct && below.iter().all(is_row)).then_some(labels)
}

/// Whether the file is a matrix with names. What is an edge list as well is refused.
pub(super) fn is_labelled(source: &Source) -> Result<bool, InputError> {
    let Ok(separator) = separator(source) else { return Ok(false) };
    let rows = rows(source, separator).take(SAMPLE).collect_vec();
    let has_no_loop = |(at, row): (usize, &TableRow<'_>)| number(row.get(at)) == Some(0.0);
    let is_of_three = |row: &TableRow<'_>| row.fields.len() == 3 && row.fields.iter().all(is_entry);
    let labels = labels(&rows).filter(|it| rows.len() == SAMPLE.min(it.len() + 1));
    let is_unclear = match labels {
        _ if rows.len() == 3
            && rows.iter().all(is_of_three)
            && rows.iter().enumerate().all(has_no_loop) =>
        {
            true
        }
        None => return Ok(false),
        // `a b c` above `b 1 2` may be a faulty list, but `1 2 3` above `2 5 4` is a sound one.
        Some(labels @ [_, _])
            if rows[0].fields.len() > labels.len()
                && !rows[0].get(0).is_empty()
                && rows[0].fields.iter().any(|it| number(it.text).is_some()) =>
        {
            return Ok(false);
        }
        // pandas writes an edge list without names as `,0,1` above its numbered rows.
        Some(labels) => {
            labels.len() <= 3
                && labels[0].text == "0"
                && labels.iter().all(|it| is_digits(it.text))
                && !rows.iter().enumerate().skip(1).all(has_no_loop)
        }
    };
    let fault = "this may be a matrix or an edge list; give --input-format matrix or edges";
    if is_unclear { Err(source.error(rows[0].text, fault)) } else { Ok(true) }
}

pub(super) fn read(source: &Source, options: &ReadOptions) -> Result<Draft, InputError> {
    options.refuse_columns(LABEL)?;
    let separator = separator(source)?;
    let sample = rows(source, separator).take(SAMPLE).collect_vec();
    let top =
        sample.first().ok_or_else(|| source.error(end_of(source.text()), "there are no rows"))?;
    let (count, has_infinity) = rows(source, separator).fold((0, false), |(count, has), row| {
        (count + 1, has || row.fields.iter().any(|field| is_among(&INFINITE, field.text)))
    });
    let has_words = !top.fields.iter().all(is_entry);
    let side_labels = labels(&sample).filter(|labels| labels.len() + 1 == count || has_words);
    let names =
        side_labels.or((has_words || top.fields.len() + 1 == count).then_some(&top.fields[..]));
    let side = names.map_or(count, <[_]>::len);
    if side + usize::from(names.is_some()) != count {
        let fault =
            format!("a matrix is square, and this has {side} columns and {} rows", count - 1);
        return Err(source.error(top.text, fault));
    }
    let mut builder = match names {
        Some(_) => GraphBuilder::new(source, options),
        None => GraphBuilder::numbered(source, options, side, top.text)?,
    };
    builder.weights.has_decimal_commas = separator == Separator::Mark(b';');
    for (node, name) in (0..).zip(names.unwrap_or_default()) {
        if builder.names.intern(&name.unescaped()) != node {
            return Err(source.error(name.text, "this name stands twice"));
        }
    }
    let (mut is_read, first) = (vec![false; side], usize::from(side_labels.is_some()));
    for (place, row) in (0..).zip(rows(source, separator).skip(count - side)) {
        let from =
            side_labels.map_or(Some(place), |_| builder.names.find(&row.fields[0].unescaped()));
        let from = from.filter(|&node| !std::mem::replace(&mut is_read[node as usize], true));
        let from = from.ok_or_else(|| {
            source.error(row.get(0), "each row must have the name of another column")
        })?;
        // Empty cells at the end of a row are written as separators, which only spaces cannot be.
        let (entries, written) =
            (row.fields.len() - first, row.text.matches([',', ';', '\t']).count() + 1 - first);
        if entries > side || entries.max(written) < side {
            return Err(source.error(
                row.text,
                format!("this row has {entries} entries, and the matrix {side} rows"),
            ));
        }
        for (to, &Field { text, .. }) in (0..).zip(&row.fields[first..]) {
            let is_zero = number(text) == Some(0.0) && (!has_infinity || from == to);
            if !is_zero && !is_among(&INFINITE, text) && !is_among(&ABSENT, text) {
                builder.edge(text, [from, to], false)?;
                builder.weigh(if is_among(&["true"], text) { "1" } else { text })?;
            }
        }
    }
    if !builder.edges.is_decimal && builder.edges.weights.iter().all(|&weight| weight == 1) {
        builder.edges.weights.clear();
    }
    // The edges of a symmetric matrix come in pairs, each of which is one undirected edge.
    if !options.directed && !options.undirected && builder.is_mirrored(|_| true) {
        for (index, ListedEdge { from, to, .. }) in builder.edges.clone().iter().enumerate() {
            builder.edges.set(index, [from, to], true);
        }
    }
    builder.merge(Repeats::Same);
    builder.notes.clear();
    if has_infinity {
        builder.note("an infinity stands for no edge, so a zero off the diagonal is an edge");
    }
    builder.finish(LABEL, Some(WeightSource::Name("entry".into())))
}
