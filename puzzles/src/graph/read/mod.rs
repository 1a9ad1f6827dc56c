//! The readers, one for each format, the choice among them, and the formats that are refused.

mod attributes;
mod builder;
mod columns;
mod dot;
mod gml;
mod graphml;
mod json;
mod lists;
mod matrix;
mod maze;
mod numbered;
mod table;
mod text;

use std::borrow::Cow;

use clap::ValueEnum;
use itertools::Itertools;
use statewalk::cli::input::Source;

use self::Choosable::{Columns, Directions, Nothing, Weight};
pub(super) use self::builder::ReadOptions;
use self::builder::{Draft, GraphBuilder, InputFormat};
use self::lists::{has_arrows, is_konect, is_networkx};
use self::text::{SAMPLE, is_numeric, records};
use super::adjacency::Adjacency;
use super::model::{LoadedGraph, ReadReport};
use crate::Parsed;

/// An owned text is dropped before the arcs are sorted, so the two are never in memory together.
pub(super) fn load(source: Cow<'_, Source>, options: &ReadOptions) -> Parsed<LoadedGraph> {
    let (graph, edges) = read_any(&source, options)?;
    drop(source);
    Ok(LoadedGraph { arcs: Adjacency::new(graph.names.len(), &edges), ..graph })
}

/// Reads the format that the options name or, without that, the one that the text shows.
fn read_any(source: &Source, options: &ReadOptions) -> Parsed<Draft> {
    use InputFormat::{Dimacs, Dot, Edges, Gml, Graphml, Json, Matrix, Maze, Metis, Mtx};
    let announced = match options.format {
        None if maze::is_maze(source) || maze::is_map(source) => Some(Maze),
        None if numbered::is_dimacs(source) => Some(Dimacs),
        None if numbered::is_matrix_market(source) => Some(Mtx),
        None if is_konect(source) => Some(Edges),
        None if graphml::is_graphml(source) => Some(Graphml),
        None if dot::is_dot(source) => Some(Dot),
        None if gml::is_gml(source) => Some(Gml),
        None if json::is_json(source) => Some(Json),
        given => given,
    };
    if let Some(format) = announced {
        return read_as(format, source, options);
    }
    // These are rows of fields that announce nothing. Where they fit two formats, the user chooses.
    refuse_known(source)?;
    if options.has_end_columns() || options.header.is_some() {
        return read_as(Edges, source, options);
    } else if matrix::is_labelled(source)? {
        return read_as(Matrix, source, options);
    }
    match (read_as(Metis, source, options), read_as(Edges, source, options)) {
        (Ok(_), Ok(_)) => Err(source.error(
            records(source.text(), &['%']).next().unwrap_or_default(),
            "this is both a METIS file and an edge list; give --input-format metis or edges",
        )),
        (Ok(draft), Err(_)) | (Err(_), Ok(draft)) => Ok(draft),
        (Err(_), Err(fault)) => Err(maze::near_miss(source).unwrap_or(fault)),
    }
}

/// What the options may choose in a format.
#[derive(PartialEq)]
enum Choosable {
    Columns,
    Weight,
    Directions,
    Nothing,
}

fn read_as(format: InputFormat, source: &Source, options: &ReadOptions) -> Parsed<Draft> {
    use InputFormat::{Dimacs, Dot, Edges, Gml, Graphml, Grid, Json, Matrix, Maze, Metis, Mtx};
    let (title, choosable, read): (_, _, fn(GraphBuilder<'_>) -> Parsed<Draft>) = match format {
        Edges if is_konect(source) => ("a KONECT edge list", Weight, lists::read_konect),
        Edges if is_networkx(source) => ("a networkx edge list", Weight, lists::read_networkx),
        Edges if has_arrows(source) => ("an edge list with arrows", Nothing, lists::read_arrows),
        Edges => ("an edge list", Columns, table::read),
        Dimacs => ("DIMACS", Nothing, numbered::read_dimacs),
        Mtx => ("Matrix Market", Nothing, numbered::read_matrix_market),
        Graphml => ("GraphML", Weight, graphml::read),
        Gml => ("GML", Weight, gml::read),
        Dot => ("DOT", Weight, dot::read),
        Json => ("node-link JSON", Weight, json::read),
        Metis => ("METIS", Nothing, numbered::read_metis),
        Matrix => ("an adjacency matrix", Nothing, matrix::read),
        Maze if maze::is_map(source) => ("a Moving AI map", Directions, maze::read_map),
        Maze => ("a text maze", Directions, maze::read),
        Grid => ("a grid of digits", Directions, maze::read_digits),
    };
    if choosable != Columns && (options.has_end_columns() || options.header.is_some()) {
        let options = "--source-column, --target-column and --header";
        refuse!(source, "", "{options} are for a table, and not {title}");
    } else if !matches!(choosable, Columns | Weight) && options.chosen_weight().is_some() {
        refuse!(source, "", "for {title}, --weight-column can only be `none`");
    } else if choosable != Directions && options.directions.is_some() {
        refuse!(source, "", "--directions is for a maze, and not {title}");
    }
    let note = |guess| format!("the encoding was guessed to be {guess}; --encoding sets it");
    let notes = source.guessed_encoding().map(note).into_iter().collect();
    let format = format.to_possible_value().map(|it| it.get_name().into()).unwrap_or_default();
    let encoding = source.encoding();
    let report = ReadReport { format, title, notes, encoding, ..ReadReport::default() };
    read(GraphBuilder::new(source, options, report))
}

/// Formats, each with the ways in which a line near its top begins, in lower case and without spaces.
const SIGNATURES: [(&str, &[&str]); 14] = [
    ("TSPLIB", &["edge_weight_type:", "edge_data_format:", "node_coord_section", "tour_section"]),
    ("Pajek", &["*vertices"]),
    ("GEXF", &["<gexf"]),
    ("a web page", &["<!doctypehtml", "<html"]),
    ("SVG", &["<svg"]),
    ("LEDA", &["leda.graph"]),
    ("UCINET DL", &["dln=", "format=edgelist1", "format=fullmatrix"]),
    ("graph6", &[">>graph6<<"]),
    ("sparse6", &[">>sparse6<<"]),
    ("SteinLib STP", &["33d32945"]),
    ("Tulip", &["(tlp\""]),
    ("GUESS GDF", &["nodedef>"]),
    ("RDF", &["@prefix"]),
    ("a Git LFS pointer", &["versionhttps://git-lfs"]),
];

/// Names a format that is known and not read. Some would pass for an edge list of another graph.
fn refuse_known(source: &Source) -> Parsed {
    /// The lines in which a signature is looked for.
    const TOP: usize = 12;
    let lines = records(source.text(), &[]).take(SAMPLE).collect_vec();
    let signed = lines.iter().take(TOP).find_map(|&line| {
        let start: String = line.chars().filter(|c| !c.is_whitespace()).take(40).collect();
        let is_shown = |sign: &&str| start.to_ascii_lowercase().starts_with(sign);
        SIGNATURES.iter().find(|it| it.1.iter().any(is_shown)).map(|&(format, _)| (line, format))
    });
    let Some((at, format)) = signed.or_else(|| by_shape(source, &lines)) else { return Ok(()) };
    let remedy = "convert it to an edge list or GraphML, or give --input-format";
    refuse!(source, at, "this is {format}, which is not read; {remedy}")
}

fn by_shape<'a>(source: &'a Source, lines: &[&'a str]) -> Option<(&'a str, &'static str)> {
    let rows = lines.iter().copied().filter(|line| !line.starts_with(['#', '%'])).collect_vec();
    let first = *rows.first()?;
    let most =
        |test: fn(&str) -> bool| 2 * rows.iter().filter(|row| test(row)).count() > rows.len();
    let format = match first.split_whitespace().take(3).collect_vec()[..] {
        ["<?xml", ..] if source.text().contains("<gexf") => "GEXF",
        ["<?xml", ..] => "XML other than GraphML",
        ["graph" | "flowchart", "TD" | "TB" | "LR" | "RL" | "BT" | "TD;" | "LR;"] => "Mermaid",
        ["version", "1" | "1.0"] if most(|row| row.contains(".map")) => {
            "a list of scenarios for --each"
        }
        // The comments that networkx's `write_adjlist` puts first.
        _ if lines.get(1).is_some_and(|it| it.starts_with("# GMT ")) => "a networkx adjacency list",
        _ if is_lgl(lines) => return Some((lines[0], "LGL")),
        _ if most(is_adjacency) => "an adjacency list",
        _ if first.starts_with('[') && first.len() == 1 || most(is_tuple) => "a list of tuples",
        _ if most(|row| row.starts_with("<http") && row.ends_with(" .")) => "RDF",
        _ if is_trivial_graph_format(lines) => "the Trivial Graph Format",
        _ => return None,
    };
    Some((first, format))
}

/// `a: b c`, `a : b, c` or `"a": ["b"]`, but not the table row `Chapter: one,b` or `fe80:: b`.
fn is_adjacency(row: &str) -> bool {
    row.split_once(':').is_some_and(|(node, rest)| {
        let is_one_name =
            !node.trim_end().contains([',', ';', '\t', ' ']) && node.matches('"').count() % 2 == 0;
        is_one_name && (rest.is_empty() || rest.starts_with([' ', '\t', '[']))
    })
}

/// `(1, 2)` or `[[1, 2],`, but not the two names `(a) (b)`.
fn is_tuple(row: &str) -> bool {
    let row = row.split_once('=').map_or(row, |(_, value)| value.trim_start());
    let inside = row.split([')', ']', '}']).next().unwrap_or_default();
    let is_two_cells =
        row.ends_with('}') && !row.starts_with('{') || row.contains('\t') || row.contains(");(");
    row.starts_with(['(', '[', '{']) && inside.contains([',', ' ']) && !is_two_cells
}

/// Nodes with their labels, a line with only `#`, and then edges among those nodes.
fn is_trivial_graph_format(lines: &[&str]) -> bool {
    let (nodes, edges) = lines.split(|&line| line == "#").collect_tuple().unwrap_or_default();
    let ids = nodes.iter().filter_map(|line| line.split_whitespace().next()).collect_vec();
    let joins_two =
        |edge: &&str| edge.split_whitespace().take(2).filter(|it| ids.contains(it)).count() == 2;
    !edges.is_empty() && ids.iter().copied().all_unique() && edges.iter().all(joins_two)
}

/// `# NODE` above that node's neighbours, each on a line with its weight or alone.
fn is_lgl(lines: &[&str]) -> bool {
    let (heads, rows): (Vec<_>, Vec<_>) =
        lines.iter().map(|it| it.split_whitespace().collect_vec()).partition(|it| it[0] == "#");
    let is_node = |name: &str| is_numeric(name) || rows.iter().any(|row| row[0] == name);
    lines[0].starts_with("# ")
        && heads.iter().all(|head| head.len() == 2)
        && rows.iter().all(|row| {
            row.len() <= 2
                && !row[0].contains([',', ';'])
                && row[1..].iter().all(|it| is_numeric(it))
        })
        && (heads.iter().any(|head| is_node(head[1])) || !rows.iter().any(|row| is_numeric(row[0])))
}
