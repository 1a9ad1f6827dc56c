//! Where a table's edges begin, and whether a header stands above them, judged from its first rows.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::columns::{Columns, Table, is_serial, values};
use super::fields::Field;
use super::headings::{Heading, likely_ends, sure_ends};
use super::rows::Row;
use crate::graph::read::options::Options;
use crate::graph::read::text::{end_of, is_digits};
use crate::graph::read::weight::{is_like_a_number, is_numeric};

/// Titles and a header may take up this many lines.
const MOST_HEADINGS: usize = 8;

#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub(super) columns: Columns,
    /// The rows above the header or, without one, above the first edge.
    pub(super) titles: usize,
    /// The header, unless it is a comment.
    pub(super) header: Option<&'a str>,
}

/// `comment` is the last comment above the rows, in which some programs write their header.
pub(super) fn layout<'a>(
    source: &Source,
    options: &Options,
    rows: &[Row<'a>],
    comment: Option<&Row<'a>>,
) -> Result<Layout<'a>, InputError> {
    let indent_of = |(_, fields): &Row<'_>| {
        let (first, _) = fields.iter().positions(|field| !field.text.is_empty()).next_tuple()?;
        Some(first)
    };
    let indent = rows.iter().filter_map(indent_of).min().unwrap_or(0);
    let plain = Columns::plain(indent, has_weights(rows, indent));
    let is_edge = |(_, fields): &Row<'_>| {
        fields.len() == plain.count
            && plain.weight.is_none_or(|it| is_like_a_number(fields[it].text))
    };
    // Below an edge, `from to` is an edge too, unless that edge was a title of two words.
    let is_below_edges = |at: usize| at > 1 && is_edge(&rows[at - 1]) && is_edge(&rows[at - 2]);
    let top = (0..rows.len().min(MOST_HEADINGS)).take_while(|&at| !is_below_edges(at));
    let find = |test: &dyn Fn(&Row<'a>, &[Row<'a>]) -> bool| {
        top.clone().find(|&at| test(&rows[at], &rows[at + 1..]))
    };
    let header = find(&|row, _| has_chosen_names(row, options))
        .or_else(|| find(&|row, _| has_known_names(row, rows)))
        .or_else(|| find(&is_above_its_columns));

    let below = |(at, fields): &Row<'a>, rows: &[Row<'a>]| {
        let mut headings = Heading::of(fields);
        // R writes no heading for the quoted names of its rows.
        let is_named = |(_, row): &Row<'_>| row.len() == fields.len() + 1 && row[0].is_quoted;
        if fields.iter().all(|field| field.is_quoted)
            && !rows.is_empty()
            && rows.iter().all(is_named)
        {
            headings.insert(0, Heading::new(&at[..0]));
        }
        Table { source, options, count: headings.len(), headings, rows, indent, at }.columns()
    };
    if let Some(titles) = header {
        let columns = below(&rows[titles], &rows[titles + 1..])?;
        return Ok(Layout { columns, titles, header: Some(rows[titles].0) });
    }
    let is_header = |row: &&Row<'a>| {
        let fits = rows.first().is_some_and(|first| first.1.len() == row.1.len());
        fits && (has_chosen_names(row, options) || has_commented_names(row))
    };
    if let Some(comment) = comment.filter(is_header) {
        return Ok(Layout { columns: below(comment, rows)?, titles: 0, header: None });
    }
    if !options.has_end_columns() && options.weight_column.is_none() {
        let titles = rows.iter().take(MOST_HEADINGS).position(is_edge).unwrap_or(0);
        return Ok(Layout { columns: plain, titles, header: None });
    }
    let count = rows
        .iter()
        .map(|(_, fields)| fields.len())
        .counts()
        .into_iter()
        .max_by_key(|&(width, rows)| (rows, width));
    let count = count.map_or(0, |(width, _)| width);
    let titles =
        rows.iter().take(MOST_HEADINGS).position(|(_, fields)| fields.len() == count).unwrap_or(0);
    let (rows, at) = (&rows[titles..], rows.get(titles).map_or(end_of(source.text()), |row| row.0));
    let count = rows.iter().map(|(_, fields)| fields.len()).max().unwrap_or(count);
    let columns =
        Table { source, options, headings: Vec::new(), rows, indent, count, at }.columns()?;
    Ok(Layout { columns, titles, header: None })
}

/// Whether any edge has a third field that is meant as a number.
fn has_weights(rows: &[Row<'_>], indent: usize) -> bool {
    let has_weight = |(place, (_, fields)): (usize, &Row<'_>)| {
        // The first line may be a long title, or the `ROWS COLUMNS ENTRIES` of a matrix.
        let is_sizes =
            fields.len() == 3 && fields[0].text == fields[1].text && is_digits(fields[0].text);
        let is_title = place == 0 && rows.len() > 1 && (fields.len() > indent + 3 || is_sizes);
        !is_title && fields.get(indent + 2).is_some_and(|field| is_like_a_number(field.text))
    };
    rows.iter().enumerate().any(has_weight)
}

/// Whether the options name columns, and the row has them all.
fn has_chosen_names((_, fields): &Row<'_>, options: &Options) -> bool {
    let given = [
        options.source_column.as_deref(),
        options.target_column.as_deref(),
        options.chosen_weight(),
    ];
    let names = given.into_iter().flatten().filter(|name| !is_digits(name)).collect_vec();
    let has =
        |name: &&str| fields.iter().any(|field| field.text.to_lowercase() == name.to_lowercase());
    !names.is_empty() && fields.len() > 1 && names.iter().all(has)
}

/// Whether a row names both ends of an edge, and is not itself an edge among such names.
fn has_known_names(row @ (_, fields): &Row<'_>, rows: &[Row<'_>]) -> bool {
    let headings = Heading::of(fields);
    let others = || rows.iter().filter(|other| other.0 != row.0).flat_map(|(_, fields)| fields);
    // `start end 5` is an edge, and so is `start end` above `start x`.
    let is_used = |name: &Field<'_>| others().any(|field| field.text == name.text);
    if fields.iter().any(|field| is_numeric(field.text))
        || fields.len() == 2 && fields.iter().any(is_used)
    {
        return false;
    }
    let Some([from, _]) = likely_ends(&headings).filter(|_| sure_ends(&headings).is_none()) else {
        return sure_ends(&headings).is_some();
    };
    let is_conventional = ["u", "V1", "X1", "Var1"].contains(&fields[from].text);
    let letters = |text: &'_ str| text.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
    let is_alike = |other: &Field<'_>| {
        let is_letter = other.text.len() == 1 && !is_digits(other.text);
        if fields[from].text == "u" {
            is_letter
        } else {
            letters(other.text) == letters(fields[from].text)
        }
    };
    let is_as_wide =
        rows.last().is_some_and(|last| last.0 != row.0 && last.1.len() >= fields.len());
    is_as_wide
        && (fields.len() > 2
            || (is_conventional || fields[from].text.contains('_')) && !others().any(is_alike))
}

/// A comment such as `# FromNodeId ToNodeId`, and not a sentence that has `from` and `to` in it.
fn has_commented_names((_, fields): &Row<'_>) -> bool {
    let headings = Heading::of(fields);
    let ends = sure_ends(&headings).or_else(|| likely_ends(&headings));
    ends.is_some_and(|[from, to]| {
        from.abs_diff(to) == 1 && (from.min(to) == 0 || headings[0].is_index())
    })
}

/// Whether a row is a header in any words: they stand above a column of numbers, and name no node.
/// Or it is the header of pandas, which is empty above the numbers of the rows.
fn is_above_its_columns((_, fields): &Row<'_>, below: &[Row<'_>]) -> bool {
    let Some(width) = below.iter().map(|(_, fields)| fields.len()).max() else { return false };
    if fields.len() < 2 || fields.len() < width {
        return false;
    }
    if fields[0].text.is_empty() && is_serial(below, 0) {
        return true;
    }
    let has_numbers = |column: usize| {
        let values = values(below, column);
        values.len() >= if width == 2 { 2 } else { 1 }
            && values.iter().all(|it| is_like_a_number(it))
    };
    let names_a_node = below.iter().flat_map(|(_, fields)| fields).any(|other| {
        !other.text.is_empty() && fields.iter().take(2).any(|field| field.text == other.text)
    });
    let is_weight_of_pair =
        width == 2 && fields.len() == 2 && Heading::new(fields[1].text).is_weight();
    let are_numbered =
        if width == 2 { (0..2).all(has_numbers) } else { (0..width).any(has_numbers) };
    // A title has more words than the table has columns, but a header's last columns may be empty.
    let fits = fields.len() == width || Heading::of(fields)[0].is_index();
    fits && (are_numbered
        || is_weight_of_pair
            && below.iter().all(|row| row.1.last().is_some_and(|it| is_numeric(it.text))))
        && !names_a_node
        && !fields.iter().any(|field| is_like_a_number(field.text))
}
