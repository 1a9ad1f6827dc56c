//! The graph plugin: its readers, its command line, and mazes with known longest paths.

mod command;
mod formats;
mod mangled;
mod read;
mod round_trip;
mod tables;

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};
use statewalk::graph::petgraph::graph::DiGraph;
use statewalk::graph::petgraph::visit::EdgeRef;
use statewalk_puzzles::graph::{Edges, GraphFile};

fn parse(bytes: impl AsRef<[u8]>) -> Result<GraphFile, InputError> {
    GraphFile::parse(&Source::from_bytes("file", bytes.as_ref().to_vec())?, false)
}

/// Every edge as `FROM>TO:WEIGHT`, node by node.
fn edges(file: &GraphFile) -> String {
    fn list<C: std::fmt::Display>(file: &GraphFile, graph: &DiGraph<(), C>) -> String {
        (graph.node_indices().flat_map(|node| graph.edges(node)))
            .map(|edge| {
                format!(
                    "{}>{}:{}",
                    file.name(edge.source()),
                    file.name(edge.target()),
                    edge.weight()
                )
            })
            .join(" | ")
    }
    match file.edges() {
        Edges::Whole(graph) => list(file, graph),
        Edges::Decimal(graph) => list(file, graph),
        _ => unreachable!("there are two types of weight"),
    }
}

#[track_caller]
fn all_read_as(expected: &str, texts: &[&str]) {
    for text in texts {
        let file = parse(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(edges(&file), expected, "{text:?}");
    }
}

/// Each case is a text, the line and column of its fault, and a part of the message.
#[track_caller]
fn all_fail(cases: &[(&str, usize, usize, &str)]) {
    for &(text, line, column, cause) in cases {
        let Err(error) = parse(text) else { panic!("{text:?} was accepted") };
        assert!(error.message().contains(cause), "{text:?}: {error}");
        assert_eq!((error.line(), error.column()), (Some(line), Some(column)), "{text:?}: {error}");
    }
}
