//! Formats that are known and not read. Some would pass for an edge list of another graph.

use itertools::Itertools;
use statewalk::cli::input::Source;

use super::text::{SAMPLE, is_numeric, records};
use crate::Parsed;

/// How a line near the top begins, in lower case and without spaces, and the format that it shows.
const SIGNATURES: [(&str, &str); 20] = [
    ("edge_weight_type:", "TSPLIB"),
    ("edge_data_format:", "TSPLIB"),
    ("node_coord_section", "TSPLIB"),
    ("tour_section", "TSPLIB"),
    ("*vertices", "Pajek"),
    ("<gexf", "GEXF"),
    ("<!doctypehtml", "a web page"),
    ("<html", "a web page"),
    ("<svg", "SVG"),
    ("leda.graph", "LEDA"),
    ("dln=", "UCINET DL"),
    ("format=edgelist1", "UCINET DL"),
    ("format=fullmatrix", "UCINET DL"),
    (">>graph6<<", "graph6"),
    (">>sparse6<<", "sparse6"),
    ("33d32945", "SteinLib STP"),
    ("(tlp\"", "Tulip"),
    ("nodedef>", "GUESS GDF"),
    ("@prefix", "RDF"),
    ("versionhttps://git-lfs", "a Git LFS pointer"),
];

/// The lines in which a signature is looked for.
const TOP: usize = 12;

pub(super) fn refuse(source: &Source) -> Parsed {
    let lines = records(source.text(), &[]).take(SAMPLE).collect_vec();
    let Some((at, format)) = signed(&lines).or_else(|| by_shape(source, &lines)) else {
        return Ok(());
    };
    let remedy = "convert it to an edge list or GraphML, or give --input-format";
    Err(source.error(at, format!("this is {format}, which is not read; {remedy}")))
}

fn signed<'a>(lines: &[&'a str]) -> Option<(&'a str, &'static str)> {
    lines.iter().take(TOP).find_map(|&line| {
        let start: String = line.chars().filter(|c| !c.is_whitespace()).take(40).collect();
        let start = start.to_ascii_lowercase();
        SIGNATURES.iter().find(|(it, _)| start.starts_with(it)).map(|&(_, format)| (line, format))
    })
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
        _ if lines.get(1).is_some_and(|line| line.starts_with("# GMT ")) => {
            "a networkx adjacency list"
        }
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
    let Some((nodes, edges)) = lines.split(|&line| line == "#").collect_tuple() else {
        return false;
    };
    let ids = nodes.iter().filter_map(|line| line.split_whitespace().next()).collect_vec();
    let joins_two =
        |edge: &&str| edge.split_whitespace().take(2).filter(|it| ids.contains(it)).count() == 2;
    !edges.is_empty() && ids.iter().all_unique() && edges.iter().all(joins_two)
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
