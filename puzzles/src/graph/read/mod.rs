//! The readers, one for each format, and the choice among them.

mod attributes;
mod builder;
mod columns;
mod dot;
mod gml;
mod graphml;
mod headings;
mod json;
mod lists;
mod matrix;
mod maze;
mod numbered;
mod options;
mod table;
mod text;
mod unsupported;

use clap::ValueEnum;
use statewalk::cli::input::Source;

use self::builder::GraphBuilder;
use self::options::InputFormat::{
    self, Dimacs, Dot, Edges, Gml, Graphml, Grid, Json, Matrix, Maze, Metis, Mtx,
};
pub(super) use self::options::ReadOptions;
use super::model::{Draft, ReadReport};
use crate::Parsed;

/// Reads the format that the options name or, without that, the one that the text shows.
pub(super) fn any(source: &Source, options: &ReadOptions) -> Parsed<Draft> {
    let declared = || DECLARED.iter().find(|(test, _)| test(source)).map(|&(_, format)| format);
    if let Some(format) = options.format.or_else(declared) {
        return read_as(format, source, options);
    }
    // These are rows of fields that announce nothing. Where they fit two formats, the user chooses.
    unsupported::refuse(source)?;
    if options.has_end_columns() || options.header.is_some() {
        return read_as(Edges, source, options);
    } else if matrix::is_labelled(source)? {
        return read_as(Matrix, source, options);
    }
    match (read_as(Metis, source, options), read_as(Edges, source, options)) {
        (Ok(_), Ok(_)) => Err(source.error(
            text::records(source.text(), &['%']).next().unwrap_or_default(),
            "this is both a METIS file and an edge list; give --input-format metis or edges",
        )),
        (Ok(draft), Err(_)) | (Err(_), Ok(draft)) => Ok(draft),
        (Err(_), Err(fault)) => Err(maze::near_miss(source).unwrap_or(fault)),
    }
}

type FormatTest = fn(&Source) -> bool;

/// The formats that a file's beginning announces.
const DECLARED: [(FormatTest, InputFormat); 9] = [
    (maze::is_maze, Maze),
    (maze::is_map, Maze),
    (numbered::is_dimacs, Dimacs),
    (numbered::is_matrix_market, Mtx),
    (lists::is_konect, Edges),
    (graphml::is_graphml, Graphml),
    (dot::is_dot, Dot),
    (gml::is_gml, Gml),
    (json::is_json, Json),
];

/// What the options may choose in a format.
#[derive(PartialEq)]
enum Choosable {
    Columns,
    Weight,
    Directions,
    Nothing,
}

fn read_as(format: InputFormat, source: &Source, options: &ReadOptions) -> Parsed<Draft> {
    use Choosable::{Columns, Directions, Nothing, Weight};
    let (title, choosable, read): (_, _, fn(GraphBuilder<'_>) -> Parsed<Draft>) = match format {
        Edges if lists::is_konect(source) => ("a KONECT edge list", Weight, lists::read_konect),
        Edges if lists::is_networkx(source) => {
            ("a networkx edge list", Weight, lists::read_networkx)
        }
        Edges if lists::has_arrows(source) => {
            ("an edge list with arrows", Nothing, lists::read_arrows)
        }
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
    let report =
        ReadReport { format, title, notes, encoding: source.encoding(), ..ReadReport::default() };
    read(GraphBuilder::new(source, options, report))
}
