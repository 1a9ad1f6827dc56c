//! Seeded random files: sound ones read back as written, and mangled ones never panic.

use itertools::Itertools;
use statewalk::cli::input::Source;
use statewalk::graph::petgraph::graph::NodeIndex;
use statewalk_puzzles::graph::Edges;

use crate::command::run;
use crate::{edges, parse};

const ROUNDS: usize = 1000;

/// At least one for each reader.
const SAMPLES: [&str; 21] = [
    "Source,Target,Type,Weight\n\"a\nb\",#c,Undirected,2\n#c,d,Directed,3\n",
    "3 2\n0 1 5\n1 2 6\n",
    "a -> b: 2\nb -- \"c d\": 3\n",
    "a b {'weight': 2, 'c': [1, 'x']}\nb c {}\n",
    "% bip posweighted\n% 2 2 1\n1 1 3\n2 1 4\n",
    "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 1.5\n3 2 2\n",
    "%%MatrixMarket matrix array integer symmetric\n2 2\n0\n4\n0\n",
    "3 2 011\n7 2 5\n7 1 5 3 6\n7 2 6\n",
    ",A,B,C\nA,0,1,inf\nB,1,0,2\nC,,2,0\n",
    "<graphml><key id='w' attr.name='weight'/><graph><node id='é'/><node id='b'/><edge source='é' target='b'><data key='w'>2</data></edge></graph></graphml>",
    "graph [ directed 1 node [ id 0 label \"&#233;\" ] node [ id 1 x [ y 2 ] ] edge [ source 0 target 1 value 2 ] ]",
    "strict digraph { edge [weight=2] a:n -> { b \"c\" + \"d\" } [label=<<b>x</b>>]; /* e */ b [label=\"é\"] }",
    "{\"directed\": true, \"nodes\": [{\"id\": \"é\"}, {\"id\": 1}], \"links\": [{\"source\": \"é\", \"target\": 1, \"weight\": 2}]}",
    "#####\n#S >#\n# #v\n#E  #\n",
    "type octile\nheight 2\nwidth 3\nmap\n.TW\nGSW\n",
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
        "\"",
        "“",
        "'",
        ",",
        ";",
        "\t",
        " ",
        "\n",
        "\r",
        "#",
        "-",
        ".",
        "0",
        "9",
        "p",
        "é",
        "to",
        "\u{feff}",
        "{",
        "}",
        "[",
        "]",
        "<",
        ">",
        "->",
        "%",
        "\\",
        ":",
        "&",
        "99999999999999999999",
    ];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(0), [0; SAMPLES.len()]);
    for (sample, text) in SAMPLES.iter().enumerate().cycle().take(ROUNDS * SAMPLES.len()) {
        assert!(accepted[sample] > 0 || parse(text).is_ok(), "{text}: {:?}", parse(text).err());
        let mut bytes = text.as_bytes().to_vec();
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
        accepted[sample] += 1;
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
    assert!(accepted.iter().all(|times| (5..ROUNDS).contains(times)), "{accepted:?}");
}

/// The reader that `--input-format` forces meets text that it would never be chosen for.
#[test]
fn no_reader_panics_on_another_format() {
    let formats = "edges dimacs mtx graphml gml dot json metis matrix maze grid";
    let texts =
        SAMPLES.iter().step_by(3).chain(&["", "\n\n", "é", "1", "12\n3#\n", "1 2\n3 é", "#"]);
    for (format, text) in formats.split(' ').cartesian_product(texts) {
        let said = run("solve", &format!("--input-format {format}"), text);
        assert!(
            said.starts_with("error: ") || said.contains("Optimal"),
            "{format} {text:?}: {said}"
        );
    }
}

#[test]
fn deep_nesting_is_refused_or_read_without_recursion() {
    let deep = |open: &str, close: &str| open.repeat(100_000) + &close.repeat(100_000);
    for text in
        [format!("digraph {{ {} }}", deep("{", "}")), format!("graph [ {} ]", deep("a [ ", "]"))]
    {
        assert!(parse(text).unwrap_err().message().contains("nest more than 64 deep"));
    }
    let json =
        format!("{{\"x\": {}, \"links\": [{{\"source\": 1, \"target\": 2}}]}}", deep("[", "]"));
    assert_eq!(edges(&parse(json).unwrap()), "1>2:1 | 2>1:1");
    let xml =
        format!("<graphml><graph><node id='a'>{}</node></graph></graphml>", deep("<a>", "</a>"));
    assert_eq!(edges(&parse(xml).unwrap()), "");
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
