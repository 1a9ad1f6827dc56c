//! METIS: `NODES EDGES [FORMAT [WEIGHTS]]`, and then a line with the neighbours of each node.

use itertools::Itertools;
use statewalk::cli::input::{InputError, Source};

use super::builder::{Builder, Repeats, within_limits};
use super::options::{Label, Options};
use super::text::{end_of, whole};
use crate::graph::model::Draft;
use crate::graph::report::Column;

const LABEL: Label = Label("metis", "METIS");

pub(super) fn read(source: &Source, options: &Options) -> Result<Draft, InputError> {
    options.refuse_columns(LABEL)?;
    // Below the header, an empty line is a node with no neighbours.
    let lines = source.text().lines().filter(|line| !line.trim_start().starts_with('%'));
    let mut lines = lines.skip_while(|line| line.trim().is_empty());
    let header = lines.next().unwrap_or(end_of(source.text()));
    let numbers: Vec<_> =
        header.split_whitespace().take(5).map(|it| whole(source, it)).try_collect()?;
    // The format's three digits say whether nodes have sizes, nodes weights, and edges weights.
    let (nodes, declared, format, node_weights) = match numbers[..] {
        [nodes, edges] => (nodes, edges, 0, 0),
        [nodes, edges, format @ (0 | 1 | 10 | 11 | 100 | 101 | 110 | 111), ref weights @ ..]
            if weights.len() < 2 =>
        {
            (nodes, edges, format, weights.first().map_or(1, |&count| count.max(1)))
        }
        _ => {
            return Err(
                source.error(header, "expected `NODES EDGES`, and perhaps a format such as `011`")
            );
        }
    };
    let skipped = (format / 10 % 10 * node_weights).saturating_add(format / 100);
    let mut builder = Builder::numbered(source, options, nodes, header)?;
    within_limits(source, header, 0, declared)?;

    let mut read = 0;
    for line in lines.by_ref().take(nodes) {
        let mut words = line.split_ascii_whitespace().skip(skipped);
        while let Some(word) = words.next() {
            if builder.edges.len() == 2 * declared {
                return Err(source
                    .error(word, format!("there are more edges than the {declared} declared")));
            }
            builder.edge(word, [read, builder.node_numbered(word)?], true)?;
            if format % 10 == 1 {
                builder.weigh(words.next().unwrap_or(end_of(line)))?;
            }
        }
        read += 1;
    }
    if let Some(extra) = lines.find(|line| !line.trim().is_empty()) {
        return Err(
            source.error(extra, format!("there are more lines than the {nodes} nodes declared"))
        );
    }
    // Editors drop the empty lines of the last nodes, so only the edges are counted.
    let listed = builder.edges.len();
    if listed < 2 * declared || listed == 0 && (read as usize) < nodes {
        let fault = format!(
            "{nodes} nodes and {declared} edges are declared, but {read} lines list {listed} ends of edges"
        );
        return Err(source.error(header, fault));
    }
    if !options.directed {
        builder.merge(Repeats::UnlessMirrored);
        builder.notes.clear();
        if builder.edges.len() != declared {
            return Err(
                source.error(header, "each edge must be listed at both its ends, with one weight")
            );
        }
    }
    if skipped > 0 {
        builder.note("the sizes and weights of the nodes are not used");
    }
    builder.finish(LABEL, Some(Column::Name("weight".into())))
}
