//! What must hold of every plugin's reader on any bytes at all. The fuzzer in `.ci/fuzz` shares it.

use std::fmt::{Debug, Display};

use statewalk::cli::input::{InputError, Source};
use statewalk_puzzles::cover::CoverFile;
use statewalk_puzzles::cryptarithm::Equation;
use statewalk_puzzles::graph::{Edges, GraphFile};
use statewalk_puzzles::hanoi::Position;
use statewalk_puzzles::packing::{Pieces, Shape};
use statewalk_puzzles::sliding::Board;
use statewalk_puzzles::sudoku::Grid;
use statewalk_puzzles::tiles::Bag;

/// Gives the bytes to each reader, and says which took them: Hanoi, Tiles, sliding, graph, cover,
/// Sudoku, a packing's board, its pieces, cryptarithm.
///
/// None may panic, an error must point inside the text, and what can be printed must read back the
/// same.
pub(crate) fn read_with_each(bytes: &[u8]) -> [bool; 9] {
    let Ok(source) =
        Source::from_bytes("input", bytes.to_vec()).inspect_err(|error| drop(error.to_string()))
    else {
        return [false; 9];
    };
    let board = Board::read(&source, None);
    let size = board
        .as_ref()
        .ok()
        .and_then(|board| format!("{}x{}", board.width(), board.height()).parse().ok());
    let graph = accepted(&source, GraphFile::parse(&source, bytes.len() % 2 == 1));
    if let Some(graph) = &graph {
        let nodes = match graph.edges() {
            Edges::Whole(edges) => edges.node_indices(),
            Edges::Decimal(edges) => edges.node_indices(),
            other => unreachable!("{other:?}"),
        };
        for node in nodes.take(20) {
            let name = graph.name(node).to_string();
            assert_eq!(graph.node(&Source::new("name", &name)), Ok(node), "{name:?}");
        }
    }
    [
        reads_back(accepted(&source, Position::read(&source)), Position::read),
        reads_back(accepted(&source, Bag::read(&source)), Bag::read),
        reads_back(accepted(&source, board), |printed| Board::read(printed, size)),
        graph.is_some(),
        accepted(&source, CoverFile::read(&source)).is_some(),
        accepted(&source, Grid::read(&source)).is_some(),
        accepted(&source, Shape::read(&source)).is_some(),
        accepted(&source, Pieces::read(&source, false)).is_some(),
        reads_back(accepted(&source, Equation::read(&source)), Equation::read),
    ]
}

fn accepted<T>(source: &Source, result: Result<T, InputError>) -> Option<T> {
    let check = |error: &InputError| {
        if let (Some(line), Some(column)) = (error.line(), error.column()) {
            let text = source.text().split('\n').nth(line - 1).expect("the line exists");
            assert!(column <= text.chars().count() + 1, "{error}");
        }
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'), "{error:?}");
    };
    result.inspect_err(check).ok()
}

fn reads_back<T: Debug + Display + PartialEq>(
    value: Option<T>,
    read: impl Fn(&Source) -> Result<T, InputError>,
) -> bool {
    let Some(value) = value else { return false };
    assert_eq!(read(&Source::new("printed", value.to_string())), Ok(value));
    true
}
