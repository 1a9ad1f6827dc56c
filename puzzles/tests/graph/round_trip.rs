//! Seeded random graphs, written in each format, read back as the same graph.

use itertools::Itertools;

use crate::{edges, parse};

type Edge = (u64, u64, u64);

fn lines(edges: &[Edge], line: impl Fn(u64, u64, u64) -> String) -> String {
    edges.iter().map(|&(from, to, weight)| line(from, to, weight)).join("\n")
}

/// The graph on the nodes from 1 to `nodes`, in each format that can hold it.
fn written(nodes: u64, edges: &[Edge], is_directed: bool) -> Vec<String> {
    let pick = |directed: &'static str, undirected| if is_directed { directed } else { undirected };
    let each = |node: &dyn Fn(u64) -> String| (1..=nodes).map(node).join(pick(" ", "\n"));
    let (count, plain) = (edges.len(), lines(edges, |a, b, w| format!("{a} {b} {w}")));
    let weight = |a, b| {
        let joins =
            |&&(from, to, _): &&Edge| (from, to) == (a, b) || !is_directed && (to, from) == (a, b);
        edges.iter().find(joins).map(|&(.., weight)| weight)
    };
    let row = |a| format!("n{a},{}", (1..=nodes).map(|b| weight(a, b).unwrap_or(0)).join(","));
    let neighbours =
        |a| (1..=nodes).filter_map(|b| Some(format!("{b} {}", weight(a, b)?))).join(" ");
    let mut files = vec![
        format!(
            "# {} graph: x\n# FromNodeId ToNodeId Weight\n{plain}",
            pick("Directed", "Undirected")
        ),
        format!("% {} posweighted\n{plain}", pick("asym", "sym")),
        format!(
            "%%MatrixMarket matrix coordinate integer {}\n{nodes} {nodes} {count}\n{plain}",
            pick("general", "symmetric")
        ),
        format!(
            "p {} {nodes} {count}\n{}",
            pick("sp", "edge"),
            lines(edges, |a, b, w| format!("{} {a} {b} {w}", pick("a", "e")))
        ),
        format!(
            "Id,Target,Type,Source,km\n{}",
            lines(edges, |a, b, w| format!("7,{b},{},{a},{w}", pick("Directed", "Undirected")))
        ),
        lines(edges, |a, b, w| format!("{a} {} {b}: {w}", pick("->", "--"))),
        format!(
            "{} {{ {} }}",
            pick("digraph", "graph"),
            lines(edges, |a, b, w| format!("{a}{}{b} [len={w}]", pick("->", "--")))
        ),
        format!(
            "graph [ directed {} {} {} ]",
            pick("1", "0"),
            each(&|a| format!("node [ id {} label \"{a}\" ]", a - 1)),
            lines(edges, |a, b, w| format!(
                "edge [ source {} target {} weight {w} ]",
                a - 1,
                b - 1
            ))
        ),
        format!(
            "<graphml><key id='k' attr.name='cost'/><graph edgedefault='{}'>{}{}</graph></graphml>",
            pick("directed", "undirected"),
            each(&|a| format!("<node id='{a}'/>")),
            lines(edges, |a, b, w| format!(
                "<edge source='{a}' target='{b}'><data key='k'>{w}</data></edge>"
            ))
        ),
        format!(
            "{{\"directed\": {is_directed}, \"edges\": [{}]}}",
            lines(edges, |a, b, w| format!(
                "{{\"source\": {a}, \"target\": {b}, \"weight\": {w}}}"
            ))
            .replace('\n', ",")
        ),
        format!(
            ",{}\n{}",
            (1..=nodes).map(|a| format!("n{a}")).join(","),
            (1..=nodes).map(row).join("\n")
        ),
    ];
    files.push(if is_directed {
        lines(edges, |a, b, w| format!("{a} {b} {{'weight': {w}}}"))
    } else {
        format!("{nodes} {count} 1\n{}\n", each(&neighbours))
    });
    files
}

#[test]
fn every_format_reads_back_as_written() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (nodes, is_directed) = (random.u64(4..9), random.bool());
        let most = *random.choice(&[9, u64::from(u32::MAX) + 9, u64::MAX]).unwrap();
        let pairs = (1..=nodes).cartesian_product(1..=nodes);
        let pairs = pairs.filter(|&(a, b)| a > b || is_directed && a != b).collect_vec();
        let count = random.usize(4..=pairs.len());
        let mut pairs = random.choose_multiple(pairs, count);
        random.shuffle(&mut pairs);
        let list = pairs.into_iter().map(|(a, b)| (a, b, random.u64(1..=most))).collect_vec();
        let backwards = list.iter().filter(|_| !is_directed).map(|&(a, b, w)| (b, a, w));
        let expected =
            list.iter().copied().chain(backwards).map(|(a, b, w)| format!("{a}>{b}:{w}"));
        let expected = expected.sorted().collect_vec();
        for text in written(nodes, &list, is_directed) {
            let file = parse(&text).unwrap_or_else(|error| panic!("{text}\n{error}"));
            let read = edges(&file).replace('n', "");
            assert_eq!(read.split(" | ").sorted().collect_vec(), expected, "{text}");
        }
    }
}
