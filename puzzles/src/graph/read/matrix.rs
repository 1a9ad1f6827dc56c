//! Adjacency matrices, with or without the names of the nodes along the top and down a side.

use foldhash::HashMap;
use itertools::{Itertools, iproduct};
use statewalk::cli::input::{Field, Separator, Source, TableRow, TableRows};

use super::builder::{Draft, GraphBuilder, Repeats};
use super::columns::{Heading, sure_ends};
use super::table::separator;
use super::text::{end_of, is_among, is_digits, is_numeric, number};
use crate::{Parsed, counted};

/// The rows that tell a matrix from an edge list, and the most titles above them.
const SAMPLE: usize = 6;

const INFINITE: &str = "inf +inf infinity ∞ oo";

/// Whether an entry that is no zero stands for no edge.
fn is_absent(text: &str) -> bool {
    text.is_empty() || is_among("- na n/a nan none null false", text) || is_among(INFINITE, text)
}

fn is_entry(text: &str) -> bool {
    is_numeric(text) || is_absent(text) || is_among("true", text)
}

fn rows(source: &Source, separator: Separator) -> impl Iterator<Item = TableRow<'_>> + Clone {
    TableRows::new(source.text(), separator).filter(|row| !row.is_comment)
}

/// Where the names are in a matrix that has them both along the top and down a side.
#[derive(Clone, Copy)]
struct NamePlaces {
    /// The rows above the header.
    titles: usize,
    column: usize,
    /// 1 if the header leaves out the corner, so that each name stands a column too far left.
    shift: usize,
    /// Whether the names are words. An edge list has no row of words that recur down a column.
    are_words: bool,
}

impl NamePlaces {
    fn find(rows: &[TableRow<'_>]) -> Option<Self> {
        (0..rows.len().min(SAMPLE)).find_map(|titles| Self::below(titles, rows))
    }

    fn below(titles: usize, rows: &[TableRow<'_>]) -> Option<Self> {
        let (header, below) = rows[titles..rows.len().min(titles + SAMPLE)].split_first()?;
        let (width, first) = (below.iter().map(|row| row.fields.len()).max()?, below[0].get(0));
        let places: HashMap<_, _> =
            header.fields.iter().map(|it| it.text.to_lowercase()).zip(0..).collect();
        let lacks_corner =
            width > header.fields.len() || header.get(0) == first && header.get(1) != first;
        let has_words = width.max(header.fields.len()) > 2
            && !header.fields.iter().any(|it| is_numeric(it.text))
            && sure_ends(&Heading::of(header)).is_none();
        (0..width).find_map(|column| {
            let shift = usize::from(column == 0 && lacks_corner);
            let own_column = |row: &TableRow<'_>| {
                let name = Some(row.get(column)).filter(|name| !name.is_empty())?;
                Some(places.get(&name.to_lowercase())? + shift).filter(|&it| it != column)
            };
            let named = below.iter().filter_map(|row| Some((row, own_column(row)?)));
            let named = named.unique_by(|(row, _)| row.get(column)).collect_vec();
            let entries = iproduct!(&named, &named).filter(|(row, it)| is_entry(row.0.get(it.1)));
            // Words show a matrix even if it has a fault. Numbers show one only if all of it fits.
            let are_words = has_words
                && named.len() > 1.max(below.len() / 2)
                && 2 * entries.count() > named.len().pow(2);
            let labels = &header.fields[1 - usize::from(lacks_corner)..];
            let fits = || {
                labels.len() > 1
                    && labels.iter().map(|it| it.text).all_unique()
                    && below.iter().all(|row| row.fields[1..].iter().all(|it| is_entry(it.text)))
            };
            let is_exact = titles + column == 0 && named.len() == below.len() && fits();
            (are_words || is_exact).then_some(Self { titles, column, shift, are_words })
        })
    }
}

/// Whether the file is a matrix with names. What is an edge list as well is refused.
pub(super) fn is_labelled(source: &Source) -> Parsed<bool> {
    let Ok(separator) = separator(source) else { return Ok(false) };
    let rows = rows(source, separator).take(2 * SAMPLE).collect_vec();
    let has_no_loop = |(at, row): (usize, &TableRow<'_>)| number(row.get(at)) == Some(0.0);
    let is_of_three =
        |row: &TableRow<'_>| row.fields.len() == 3 && (0..3).all(|at| is_entry(row.get(at)));
    let is_square = rows.len() == 3 && rows.iter().all(is_of_three);
    let is_unclear = match NamePlaces::find(&rows) {
        _ if is_square && rows.iter().enumerate().all(has_no_loop) => true,
        None => return Ok(false),
        Some(names) if names.are_words => false,
        Some(NamePlaces { shift, .. }) => {
            let (header, labels) = (&rows[0].fields, &rows[0].fields[1 - shift..]);
            // `1 2 3` above `2 5 4` is a sound list.
            let is_edge = labels.len() == 2 && shift == 0 && !header[0].text.is_empty();
            if rows.len().min(SAMPLE) != SAMPLE.min(labels.len() + 1)
                || is_edge && header.iter().any(|it| is_numeric(it.text))
            {
                return Ok(false);
            }
            // pandas writes an edge list without names as `,0,1` above its numbered rows.
            labels.len() <= 3
                && labels[0].text == "0"
                && labels.iter().all(|it| is_digits(it.text))
                && !rows.iter().enumerate().skip(1).all(has_no_loop)
        }
    };
    let fault = "this may be a matrix or an edge list; give --input-format matrix or edges";
    if is_unclear { Err(source.error(rows[0].text, fault)) } else { Ok(true) }
}

/// The node of each row, and that of each column that has one.
type NodesOfLines = (Vec<u32>, Vec<Option<u32>>);

/// Pairs each row with the column of its name, in any letter case if none has just that name. The
/// nodes are spelt as their rows are. A column without a row is passed over if it holds no number.
fn pair<'a>(
    builder: &mut GraphBuilder<'_>,
    (header, row_names): (&TableRow<'a>, &[Field<'a>]),
    body: &(impl Iterator<Item = TableRow<'a>> + Clone),
    NamePlaces { column, shift, .. }: NamePlaces,
) -> Parsed<NodesOfLines> {
    let headings = (shift..).zip(&header.fields).filter(|&(at, _)| at != column);
    let exact: HashMap<_, _> = headings.clone().map(|(at, it)| (it.text, at)).collect();
    let loose: HashMap<_, _> = headings.map(|(at, it)| (it.text.to_lowercase(), at)).collect();
    let (source, mut names) = (builder.source, vec![None; header.fields.len() + shift]);
    let mut own_columns = Vec::new();
    for &field in row_names {
        let name = field.text;
        match exact.get(name).or_else(|| loose.get(&name.to_lowercase())) {
            Some(&at) if name.is_empty() || names[at].replace(field).is_some() => {
                refuse!(source, name, "each row must have the name of another column");
            }
            Some(&at) => own_columns.push(at),
            None => refuse!(source, name, "no column of the matrix has this row's name, `{name}`"),
        }
    }
    let mut nodes = vec![None; names.len()];
    for at in (0..names.len()).filter(|&at| at != column) {
        let (heading, mut cells) = (header.get(at - shift), body.clone().map(|row| row.get(at)));
        if let Some(name) = names[at] {
            nodes[at] = Some(builder.declare(name.text, &name.unescaped())?);
        } else if cells.any(|it| is_numeric(it) || is_among("true", it)) {
            refuse!(source, heading, "no row of the matrix has this column's name, `{heading}`");
        } else if !heading.is_empty() {
            builder.note(format!("the column `{heading}` has no row, and is not used"));
        }
    }
    Ok((own_columns.iter().filter_map(|&at| nodes[at]).collect(), nodes))
}

pub(super) fn read(mut builder: GraphBuilder<'_>) -> Parsed<Draft> {
    let (source, separator) = (builder.source, separator(builder.source)?);
    builder.has_semicolons = separator == Separator::Mark(b';');
    let rows = rows(source, separator);
    let sample = rows.clone().take(2 * SAMPLE).collect_vec();
    let end = end_of(source.text());
    let Some(top) = sample.first() else { refuse!(source, end, "there are no rows") };
    let (places, mut names, mut has_infinity) = (NamePlaces::find(&sample), Vec::new(), false);
    for TableRow { fields, .. } in rows.clone() {
        names.push(*fields.get(places.map_or(0, |it| it.column)).unwrap_or(&fields[0]));
        has_infinity |= fields.iter().any(|field| is_among(INFINITE, field.text));
    }
    let count = names.len();
    let (width, has_words) = (top.fields.len(), !top.fields.iter().all(|it| is_entry(it.text)));
    let places = places.filter(|it| it.are_words || has_words || width + it.shift == count);
    let has_header = places.is_some() || has_words || width + 1 == count;
    let above = places.map_or(0, |it| it.titles) + usize::from(has_header);
    let (body, side) = (rows.skip(above), count - above);
    let (row_nodes, column_nodes) = if let Some(places) = places {
        pair(&mut builder, (&sample[places.titles], &names[above..]), &body, places)?
    } else {
        if !has_header {
            builder.declare_size(top.text, side, 0)?;
        } else if width != side {
            refuse!(source, top.text, "a matrix is square, and this is {side} by {width}");
        }
        for &name in top.fields.iter().filter(|_| has_header) {
            builder.declare(name.text, &name.unescaped())?;
        }
        ((0..side as u32).collect(), (0..side as u32).map(Some).collect())
    };
    let needed = column_nodes.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
    let most = column_nodes.len().max(places.map_or(0, |it| it.column + 1));
    for (from, row) in row_nodes.into_iter().zip(body) {
        // Empty cells at the end of a row are written as separators, which only spaces cannot be.
        let (fields, written) = (row.fields.len(), row.text.matches([',', ';', '\t']).count() + 1);
        if fields > most || fields.max(written) < needed {
            refuse!(source, row.text, "this row has {fields} fields, where the matrix has {most}");
        }
        for (to, &Field { text, .. }) in column_nodes.iter().zip(&row.fields) {
            let Some(to) = *to else { continue };
            let is_zero = number(text) == Some(0.0) && (!has_infinity || from == to);
            if !is_zero && !is_absent(text) {
                builder.edge(text, [from, to], false)?;
                builder.weigh(if is_among("true", text) { "1" } else { text })?;
            }
        }
    }
    if !builder.edges.is_decimal && builder.edges.weights.iter().all(|&weight| weight == 1) {
        builder.edges.weights.clear();
    }
    // The edges of a symmetric matrix come in pairs, each of which is one undirected edge.
    if !builder.options.has_direction() && builder.is_mirrored(|_| true) {
        builder.edges.make_two_way();
    }
    builder.merge_silently(Repeats::Same);
    if above > 1 {
        builder.note(format!("the matrix stands below {}", counted(above - 1, "title line")));
    }
    let note = "an infinity stands for no edge, so a zero off the diagonal is an edge";
    builder.note_if(has_infinity, note);
    builder.finish(Some("entry".into()))
}
