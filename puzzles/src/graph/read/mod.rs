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

use statewalk::cli::input::{InputError, Source};

use self::options::InputFormat;
pub(super) use self::options::ReadOptions;
use super::model::{Draft, Topology};

/// Reads the format that the options name or, without that, the one that the text shows.
pub(super) fn any(source: &Source, options: &ReadOptions) -> Result<Draft, InputError> {
    let mut draft = match options.format.or_else(|| declared(source)) {
        Some(format) => read_as(format, source, options)?,
        None => undeclared(source, options)?,
    };
    if options.directions.is_some() && !matches!(draft.graph, Topology::Grid(_)) {
        return Err(InputError::new(format!(
            "--directions is for a maze, and not {}",
            draft.report.title
        )));
    }
    draft.report.encoding = source.encoding();
    if let Some(guess) = source.guessed_encoding() {
        let note = format!("the encoding was guessed to be {guess}; --encoding sets it");
        draft.report.notes.insert(0, note);
    }
    Ok(draft)
}

/// The format that a file's beginning announces.
fn declared(source: &Source) -> Option<InputFormat> {
    type Test = fn(&Source) -> bool;
    const TESTS: [(Test, InputFormat); 9] = [
        (maze::is_maze, InputFormat::Maze),
        (maze::is_map, InputFormat::Maze),
        (numbered::is_dimacs, InputFormat::Dimacs),
        (numbered::is_matrix_market, InputFormat::Mtx),
        (lists::is_konect, InputFormat::Edges),
        (graphml::is_graphml, InputFormat::Graphml),
        (dot::is_dot, InputFormat::Dot),
        (gml::is_gml, InputFormat::Gml),
        (json::is_json, InputFormat::Json),
    ];
    TESTS.iter().find(|(test, _)| test(source)).map(|&(_, format)| format)
}

fn read_as(
    format: InputFormat,
    source: &Source,
    options: &ReadOptions,
) -> Result<Draft, InputError> {
    let reader = match format {
        InputFormat::Edges if lists::is_konect(source) => lists::read_konect,
        InputFormat::Edges if lists::has_dictionaries(source) => lists::read_dictionaries,
        InputFormat::Edges if lists::has_arrows(source) => lists::read_arrows,
        InputFormat::Edges => table::read,
        InputFormat::Dimacs => numbered::read_dimacs,
        InputFormat::Mtx => numbered::read_matrix_market,
        InputFormat::Graphml => graphml::read,
        InputFormat::Gml => gml::read,
        InputFormat::Dot => dot::read,
        InputFormat::Json => json::read,
        InputFormat::Metis => numbered::read_metis,
        InputFormat::Matrix => matrix::read,
        InputFormat::Maze if maze::is_map(source) => maze::read_map,
        InputFormat::Maze => maze::read,
        InputFormat::Grid => maze::read_digits,
    };
    reader(source, options)
}

/// Rows of fields that announce nothing. Where they fit two formats, the user must choose.
fn undeclared(source: &Source, options: &ReadOptions) -> Result<Draft, InputError> {
    unsupported::refuse(source)?;
    if options.has_end_columns() || options.header.is_some() {
        return read_as(InputFormat::Edges, source, options);
    }
    if matrix::is_labelled(source)? {
        return matrix::read(source, options);
    }
    let edges = read_as(InputFormat::Edges, source, options);
    match (numbered::read_metis(source, options), edges) {
        (Ok(_), Ok(_)) => Err(source.error(
            text::records(source.text(), &['%']).next().unwrap_or_default(),
            "this is both a METIS file and an edge list; give --input-format metis or edges",
        )),
        (Ok(draft), Err(_)) | (Err(_), Ok(draft)) => Ok(draft),
        (Err(_), Err(fault)) => Err(maze::near_miss(source).unwrap_or(fault)),
    }
}
