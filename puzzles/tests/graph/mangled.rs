//! Seeded random files: sound ones read back as written, and mangled ones never panic.

use itertools::Itertools;
use statewalk::cli::input::Source;
use statewalk::graph::petgraph::graph::NodeIndex;
use statewalk_puzzles::graph::Edges;

use crate::{edges, parse};

const SAMPLES: [&str; 6] = [
    "A B 1.5\n\"New York\" B 2 # note\nB “C D” 3\n",
    "Roads\nfrom;to;km\nA;B;1,5\n;;\n\"B\"\"\";é;2\n",
    "id,source,target\n1,A,B\n2,'B',東京\n",
    "c note\np sp 3 2\na 1 2 7\na 2 3 1\n",
    "p edge 3 2\ne 1 2\ne 2 3\n",
    "S.#\n..#\n#.G\n",
];

#[test]
fn a_mangled_file_is_read_or_refused_with_its_place() {
    let pieces = [
        "\"", "“", "'", ",", ";", "\t", " ", "\n", "\r", "#", "-", ".", "0", "9", "p", "é", "to",
        "\u{feff}",
    ];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(0), 0);
    for _ in 0..20_000 {
        let mut bytes = random.choice(SAMPLES).unwrap().as_bytes().to_vec();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..=bytes.len());
            let end = (at + random.usize(..4)).min(bytes.len());
            let new = match random.u8(..8) {
                0 => vec![random.u8(..)],
                1 => Vec::new(),
                _ => random.choice(pieces).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(at..end, new);
        }
        let file = match parse(&bytes) {
            Ok(file) => file,
            Err(error) => {
                assert!(error.line().is_some(), "{:?}: {error}", bytes.escape_ascii().to_string());
                continue;
            }
        };
        accepted += 1;
        if let Edges::Whole(graph) = file.edges() {
            for node in (0..graph.node_count().min(20)).map(NodeIndex::new) {
                let name = Source::new("--to", file.name(node).to_string());
                assert_eq!(
                    file.node(&name).ok(),
                    Some(node),
                    "{:?}",
                    bytes.escape_ascii().to_string()
                );
            }
        }
    }
    assert!((1000..19_000).contains(&accepted), "{accepted}");
}

#[test]
fn quoted_names_read_back_under_every_separator() {
    let letters = ['a', 'Z', '7', ',', ';', ' ', '#', '"', '\'', 'é', '京', '.', '-'];
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let separator = random.choice([",", ";", "\t", " ", ", "]).unwrap();
        let mut name = || {
            let inside: String =
                (0..random.usize(..4)).map(|_| random.choice(letters).unwrap()).collect();
            format!("<{inside}>")
        };
        let names = std::iter::repeat_with(&mut name).unique().take(4).collect_vec();
        let chain = || names.iter().tuple_windows().zip([3, 14, 159]);
        let quote = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
        let text = chain()
            .map(|((a, b), weight)| [quote(a), quote(b), weight.to_string()].join(separator))
            .join("\n");
        let file = parse(&text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        let expected = chain().map(|((a, b), weight)| format!("{a}>{b}:{weight}")).join(" | ");
        assert_eq!(edges(&file), expected, "{text:?}");
    }
}
