//! The readers, one for each format, and the choice among them.

mod arrows;
mod attributes;
mod builder;
mod cells;
mod dictionaries;
mod digits;
mod dimacs;
mod dot;
mod gml;
mod graphml;
mod json;
mod konect;
mod matrix;
mod matrix_market;
mod maze;
mod metis;
mod moving_ai;
mod options;
mod table;
mod text;
mod unsupported;
mod weight;

use statewalk::cli::input::{InputError, Source};

use self::options::Format;
pub(super) use self::options::Options;
use super::model::Draft;

/// Reads the format that the options name or, without that, the one that the text shows.
pub(super) fn any(source: &Source, options: &Options) -> Result<Draft, InputError> {
    let mut draft = match options.format.or_else(|| declared(source)) {
        Some(format) => read_as(format, source, options)?,
        None => undeclared(source, options)?,
    };
    if let Some(guess) = source.guessed_encoding() {
        let note = format!("the encoding was guessed to be {guess}; --encoding sets it");
        draft.report.notes.insert(0, note);
    }
    Ok(draft)
}

/// The format that a file's beginning announces.
fn declared(source: &Source) -> Option<Format> {
    type Test = fn(&Source) -> bool;
    const TESTS: [(Test, Format); 9] = [
        (maze::is_maze, Format::Maze),
        (moving_ai::is_map, Format::Maze),
        (dimacs::is_dimacs, Format::Dimacs),
        (matrix_market::has_banner, Format::Mtx),
        (konect::has_banner, Format::Edges),
        (graphml::is_graphml, Format::Graphml),
        (dot::is_dot, Format::Dot),
        (gml::is_gml, Format::Gml),
        (json::is_json, Format::Json),
    ];
    TESTS.iter().find(|(test, _)| test(source)).map(|&(_, format)| format)
}

fn read_as(format: Format, source: &Source, options: &Options) -> Result<Draft, InputError> {
    let reader = match format {
        Format::Edges if konect::has_banner(source) => konect::read,
        Format::Edges if dictionaries::has_dictionaries(source) => dictionaries::read,
        Format::Edges if arrows::has_arrows(source) => arrows::read,
        Format::Edges => table::read,
        Format::Dimacs => dimacs::read,
        Format::Mtx => matrix_market::read,
        Format::Graphml => graphml::read,
        Format::Gml => gml::read,
        Format::Dot => dot::read,
        Format::Json => json::read,
        Format::Metis => metis::read,
        Format::Matrix => matrix::read,
        Format::Maze if moving_ai::is_map(source) => moving_ai::read,
        Format::Maze => maze::read,
        Format::Grid => digits::read,
    };
    reader(source, options)
}

/// Rows of fields that announce nothing. Where they fit two formats, the user must choose.
fn undeclared(source: &Source, options: &Options) -> Result<Draft, InputError> {
    unsupported::refuse(source)?;
    if options.has_end_columns() {
        return read_as(Format::Edges, source, options);
    }
    if matrix::is_labelled(source)? {
        return matrix::read(source, options);
    }
    let edges = read_as(Format::Edges, source, options);
    match (metis::read(source, options), edges) {
        (Ok(_), Ok(_)) => Err(source.error(
            text::records(source.text(), &['%']).next().unwrap_or_default(),
            "this is both a METIS file and an edge list; give --input-format metis or edges",
        )),
        (Ok(draft), Err(_)) | (Err(_), Ok(draft)) => Ok(draft),
        (Err(_), Err(fault)) => Err(digits::suggestion(source)
            .or_else(|| maze::stray_character(source))
            .unwrap_or(fault)),
    }
}
