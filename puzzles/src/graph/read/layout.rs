//! Where the edges of a list begin, and which columns hold what, judged from its first rows.

use itertools::Itertools;

use super::columns::Columns;
use super::fields::{Fault, Field};
use super::weight::is_like_a_number;

/// Titles and a header may take up this many lines.
const MOST_HEADINGS: usize = 8;

/// A line and its fields.
pub(super) type Row<'a> = (&'a str, Vec<Field<'a>>);

pub(super) struct Layout {
    pub(super) columns: Columns,
    /// The lines above the header or, without one, above the first edge.
    pub(super) titles: usize,
    pub(super) has_header: bool,
}

pub(super) fn layout<'a>(rows: &[Row<'a>]) -> Result<Layout, Fault<'a>> {
    let indent_of = |(_, fields): &Row<'_>| {
        let (first, _) = fields.iter().positions(|field| !field.text.is_empty()).next_tuple()?;
        Some(first)
    };
    let indent = rows.iter().filter_map(indent_of).min().unwrap_or(0);
    // A long first line may be a title whose third word is a number.
    let has_weight = |(place, (_, fields)): (usize, &Row<'_>)| {
        let is_title = place == 0 && rows.len() > 1 && fields.len() > indent + 3;
        !is_title && fields.get(indent + 2).is_some_and(|field| is_like_a_number(field.text))
    };
    let is_weighted = rows.iter().enumerate().any(has_weight);
    let columns = Columns::plain(indent, is_weighted);
    let is_edge = |(_, fields): &Row<'_>| {
        fields.len() == columns.count
            && columns.weight.is_none_or(|column| is_like_a_number(fields[column].text))
    };
    let mut above = rows.iter().take(MOST_HEADINGS);
    for (titles, row) in above.clone().enumerate() {
        // Below an edge, `from to` is an edge too, unless that edge was a title of two words.
        if titles > 1 && is_edge(&rows[titles - 1]) && is_edge(&rows[titles - 2]) {
            break;
        }
        if let Some(columns) =
            Columns::named(&row.1, &rows[titles + 1..])?.filter(|_| !is_path(row, rows))
        {
            return Ok(Layout { columns, titles, has_header: true });
        }
    }
    let titles = above.position(is_edge).unwrap_or(0);
    Ok(Layout { columns, titles, has_header: is_words_above_numbers(&rows[titles..]) })
}

/// Whether a row of two names, such as `start end`, shares one with another row and so is an edge.
fn is_path(row: &Row<'_>, rows: &[Row<'_>]) -> bool {
    let uses = |name: &Field<'_>| {
        rows.iter().filter(|(_, fields)| fields.iter().any(|field| field.text == name.text)).count()
    };
    row.1.len() == 2 && row.1.iter().any(|name| uses(name) > 1)
}

/// Whether the rows are a header such as `u v` and then edges between numbered nodes. As an edge,
/// the first would join two nodes that are named like no other, and that nothing else touches.
fn is_words_above_numbers(rows: &[Row<'_>]) -> bool {
    let is_number = |field: &Field<'_>| field.text.bytes().all(|byte| byte.is_ascii_digit());
    let [(_, first), others @ ..] = rows else { return false };
    others.len() >= 2
        && !first.iter().any(|field| is_like_a_number(field.text))
        && others.iter().all(|(_, fields)| fields.iter().all(is_number))
}
