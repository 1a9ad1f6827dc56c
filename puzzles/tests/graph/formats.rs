//! Each format by its own specification, and the formats that are refused by name.

use crate::{all_fail, all_read_as, parse};

#[test]
fn dimacs_has_comments_node_lines_and_edges_listed_twice() {
    all_read_as(
        "1>2:1 | 2>1:1 | 2>3:1 | 3>2:1",
        &[
            "c----\nc: made up\np edge 3 2\nn 1 5\ne 1 2\ne 2 3",
            "p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
            "p col 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2",
            "p edge 3 4\ne 1 2\ne 2 3",
            "p tw 3 2\n1 2\n2 3",
        ],
    );
}

#[test]
fn matrix_market_follows_its_banner() {
    let banner = |kind: &str, body: &str| format!("%%MatrixMarket matrix {kind}\n% note\n{body}");
    all_read_as(
        "1>2:4 | 2>1:4",
        &[
            &banner("coordinate integer symmetric", "2 2 1\n2 1 4"),
            &banner("coordinate real general", "2 2 2\n1 2 4.0\n2 1 .4e1"),
            &banner("array real symmetric", "2 2\n0\n4\n0"),
        ],
    );
    all_read_as("1>2:4", &[&banner("coordinate unsigned-integer general", "2 2 1\n1 2 4")]);
    all_read_as("2>1:1", &[&banner("coordinate pattern general", "2 2 1\n2 1")]);
    all_read_as("2>1:3", &[&banner("array integer general", "2 2\n0\n3\n0\n0")]);
    all_fail(&[
        (&banner("coordinate real general", "2 3 1\n1 2 1"), 3, 1, "square"),
        (&banner("coordinate real general", "2 2 2\n1 2 1"), 3, 1, "but there are 1"),
        (&banner("coordinate real general", "2 2 1\n1 3 1"), 4, 3, "unknown node"),
        (&banner("coordinate pattern general", "2 2 1\n1 2 1"), 4, 1, "calls for 2 numbers"),
        (&banner("coordinate complex general", "2 2 0"), 1, 1, "--weight-column none"),
        (&banner("array real general", "99999 99999"), 3, 1, "too many edges"),
    ]);
}

#[test]
fn metis_is_read_where_it_is_no_edge_list() {
    all_read_as("1>2:1 | 2>1:1 | 2>4:1 | 4>2:1", &["% note\n4 2\n2\n1 4\n\n2\n"]);
    all_read_as("1>2:5 | 2>1:5", &["2 1 011 2\n7 7 2 5\n8 8 1 5", "2 1 111\n1 7 2 5\n1 8 1 5"]);
    let ring = "1>2:1 | 1>3:1 | 2>1:1 | 2>3:1 | 3>1:1 | 3>2:1";
    all_read_as(ring, &["3 3\n2 3\n1 3\n1 2"]);
    all_fail(&[("3 3 0\n2 3\n1 3\n1 4", 1, 5, "METIS"), ("1 0\n\n", 1, 1, "metis or edges")]);
}

#[test]
fn a_labelled_matrix_is_told_from_an_edge_list() {
    all_read_as(
        "A>B:2 | B>C:3",
        &[
            ",A,B,C\nA,0,2,0\nB,0,0,3\nC,0,0,0",
            ",a,b,c\nA,0,2,0\nB,0,0,3\nC,0,0,0",
            "sep=,\nRoads,,,\n,,,\n,A,B,C\nA,0,2,0\nB,0,0,3\nC,0,0,0",
            "A,B,C,\n0,2,0,A\n0,0,3,B\n0,0,n/a,C",
            "note,town,A,B,C,seen\nold,A,0,2,0,yes\n,B,0,0,3,no\nnew,C,0,0,0,",
            "town;A;B;C\nB;;;3\nA;;2;\nC;;;",
            "  A B C\nA 0 2 inf\nB inf 0 3\nC inf inf 0",
            "\"A\"\t\"B\"\t\"C\"\n\"A\"\t0\t2\tNA\n\"B\"\t0\t0\t3\n\"C\"\t0\t0\t0",
        ],
    );
    all_read_as("A>B:1 | B>A:1", &[",A,B\nA,0,1\nB,1,0"]);
    all_read_as("x>y:1 | y>x:2", &["from,to,x\nx,y,1\ny,x,2"]);
    all_read_as("0>1:1", &[",0,1\n0,0,1\n1,0,0"]);
    all_read_as("1>2:3 | 2>5:4 | 3>1:1", &["1 2 3\n2 5 4\n3 1 1"]);
    all_fail(&[
        ("0 1 0\n1 0 1\n0 1 0", 1, 1, "--input-format matrix"),
        (",0,1\n0,3,1\n1,1,4", 1, 1, "--input-format matrix"),
        (",A,B\nA,0,1\nB,1,0\nb,1,0", 4, 1, "the name of another column"),
        (",A,B\nA,0,1\nB,1,0\nTotal,1,1", 4, 1, "has this row's name, `Total`"),
        (",A,B,Total\nA,0,1,1\nB,1,0,1", 1, 6, "has this column's name, `Total`"),
        (",A,B,C\nA,false,true,true\nB,true,false,true", 1, 6, "has this column's name, `C`"),
        (",A,B\nA,0,far\nB,1,0", 2, 5, "not a number"),
        (",A,B\nA,0,-1\nB,1,0", 2, 5, "negative"),
    ]);
}

#[test]
fn networkx_dictionaries_give_the_weights() {
    all_read_as(
        "a>b:2 | b>c:1",
        &[
            "a b {'weight': 2}\nb c {}",
            "a,b,{'label': 'x, y: z', 'weight': np.int64(2), 'at': (1, 2)}\nb,c,{'weight': 1}",
            "a b {'length': 2, 'lanes': 4}\nb c {'length': 1}",
        ],
    );
    all_read_as("(0, 0)>(0, 1):1", &["(0, 0) (0, 1) {}"]);
    all_fail(&[
        ("a b {'length': 2}\nb c {}", 2, 1, "has no `length`"),
        ("a b {'length': 2, 'cost': 3}", 1, 27, "give --weight-column"),
        ("New York b {}", 1, 1, "no separator in a name"),
    ]);
}

#[test]
fn graphml_has_keys_defaults_and_directions() {
    let file = |default: &str, body: &str| {
        format!(
            "<?xml version='1.0'?>\n<graphml xmlns='http://graphml.graphdrawing.org/xmlns'>\n\
             <key id='d0' for='edge' attr.name='weight'><default>7</default></key>\n\
             <key id='d1' for='node' attr.name='name'/>\n<graph edgedefault='{default}'>\n{body}\n\
             </graph></graphml>"
        )
    };
    let nodes = "<node id='a&amp;b'/><node id='c'/>";
    all_read_as(
        "a&b>c:7",
        &[
            &file("directed", &format!("<edge source='a&amp;b' target='c'/>{nodes}")),
            &file(
                "undirected",
                &format!("{nodes}<edge source='a&amp;b' target='c' directed='true'/>"),
            ),
            &file(
                "directed",
                "<node id='a&amp;b'><graph><node id='c'/></graph></node><edge source='a&amp;b' target='c'/>",
            ),
            &file(
                "directed",
                "<node id='n0'><data key='d1'>a&amp;b</data></node><node id='n1'><data key='d1'>c</data></node><edge source='n0' target='n1'/>",
            ),
        ],
    );
    let weighted = format!(
        "{nodes}<edge source='c' target='a&amp;b'><data key='d0'><!-- km --> 2<!-- -->.5 </data></edge>"
    );
    all_read_as("a&b>c:2.5 | c>a&b:2.5", &[&file("undirected", &weighted)]);
    all_fail(&[
        (&file("directed", "<edge source='a' target='b'/>"), 6, 1, "no node has the id `a`"),
        (&file("directed", "<node id='a'/><node id='a'/>"), 6, 15, "declared twice"),
        (&file("directed", "<hyperedge/>"), 6, 1, "hyperedge"),
        (&file("directed", "</graph><graph>"), 6, 9, "second graph"),
        (&file("directed", "<node id='a'>"), 7, 1, "well-formed"),
        ("<!DOCTYPE g [<!ENTITY a 'b'>]><graphml/>", 1, 14, "entities"),
    ]);
}

#[test]
fn gml_is_undirected_unless_it_says_otherwise() {
    let nodes = "node [ id 4 label \"Bod&oslash;\" graphics [ id 9 ] ] node [ id 7 label \"a b\" ]";
    let file = |rest: &str| format!("Creator \"x\"\n# note\ngraph\n[ {nodes}\n{rest} ]");
    all_read_as("Bodø>a b:1 | a b>Bodø:1", &[&file("edge [ source 4 target 7 ]")]);
    all_read_as("Bodø>a b:3", &[&file("edge[source 4 target 7 value 3] directed 1")]);
    let graph = parse(file("")).unwrap();
    let node =
        |name| graph.node(&statewalk::cli::input::Source::new("--to", name)).unwrap().index();
    assert_eq!([node("7"), node("a b"), node("4")], [1, 1, 0]);
    all_fail(&[
        (&file("edge [ source 4 ]"), 5, 1, "no `target`"),
        (&file("edge [ source 4 target 5 ]"), 5, 24, "no node has the id"),
        (&file("edge ["), 5, 9, "not closed"),
    ]);
}

#[test]
fn dot_follows_its_grammar() {
    all_read_as(
        "a>b:1 | a>c:1 | b>d:1 | c>d:1",
        &[
            "digraph { a -> b; a -> c; b -> d; c -> d }",
            "# 1 \"x.gv\"\n/* a -> d */ DiGraph \"G\" { rankdir=LR a -> {b c} -> d // d -> a\n}",
            "digraph { node [shape=box]; a:p:n -> b, c [label=<<i>5</i>>] subgraph s { b } subgraph s { c } -> d }",
            "strict digraph { a -> b -> d a -> b \"a\" -> c -> \"\" + \"d\" }",
        ],
    );
    all_read_as("é>x \"y\":2 | x \"y\">é:2", &["graph { é -- \"x \\\"y\\\"\" [weight=2] }"]);
    all_read_as(
        "a>b:2 | b>c:3 | c>-1.5:2",
        &["digraph { edge [weight=2] a -> b { edge [weight=3] b -> c } c -> -1.5 }"],
    );
    all_read_as(
        "a>b:10 | b>c:10",
        &[
            "digraph { subgraph s { edge [weight=10] a -> b } subgraph s { b -> c } }",
            "digraph { a -> b [weight=\"1\" + \"0\"] c -> b [dir=back, weight=10] }",
            "digraph { a -> b [key=k] a -> b [key=k, weight=10] b -> c [weight=10] }",
            "digraph { 0 [name=a] 1 [name=b] 2 [name=c] edge [weight=10] 0 -> 1 -> 2 }",
        ],
    );
    all_read_as(
        "a>a:1 | a>b:1 | b>a:1 | b>b:1",
        &["digraph { subgraph s { a } -> subgraph s { b } }"],
    );
    all_read_as("x>b:1", &["digraph { subgraph p { subgraph s { a } } x -> subgraph s { b } }"]);
    all_read_as("a>b:1 | b>a:1", &["digraph { edge [dir=both] a -> b }"]);
    all_read_as("a>b:5 | b>a:5", &["strict graph { a -- b [weight=1] b -- a [weight=5] }"]);
    all_read_as(
        "A & B>C D:1",
        &["digraph { 0 [label=\"A &amp; B\"] 1 [label=\"C\\nD\"] 0 -> 1 [label=9] }"],
    );
    all_fail(&[
        ("graph { a -> b }", 1, 11, "a `graph` has `--`"),
        ("digraph { a -> b [cost=3] b -> c [cost=1, weight=2] }", 1, 24, "`weight` and `cost`"),
        ("digraph { a -> }", 1, 16, "expected a name"),
        ("digraph { \"a -> b }", 1, 11, "not closed"),
        ("digraph { a } digraph { b }", 1, 15, "keep one"),
    ]);
}

#[test]
fn node_link_json_has_several_dialects() {
    all_read_as(
        "a>b:2",
        &[
            r#"{"directed": true, "graph": {}, "nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": "a", "target": "b", "weight": 2}]}"#,
            r#"{"edges": [{"source": "\u0061", "target": "b", "weight": "2"}], "directed": true}"#,
            r#"{"directed": true, "nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 0, "target": 1, "value": 2}]}"#,
            r#"{"directed": true, "nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 0, "target": 1, "weight": 2}]}"#,
            r#"{"graph": {"nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b", "metadata": {"cost": 2}}]}}"#,
            r#"{"directed": true, "elements": {"nodes": [{"data": {"id": "a"}}, {"data": {"id": "b"}}], "edges": [{"data": {"source": "a", "target": "b", "weight": 2}}]}}"#,
            r#"{"attributes": {"type": "road"}, "options": {"type": "directed"}, "nodes": [{"key": "a"}, {"key": "b"}], "edges": [{"source": "a", "target": "b", "attributes": {"weight": 2}}]}"#,
            r#"{"nodes": [{"key": "a"}, {"key": "b"}], "edges": [{"source": "a", "target": "b", "attributes": {"weight": 2}}]}"#,
            r#"{"directed": true, "elements": [{"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "b", "weight": 2}}, {"data": {"id": "b"}}]}"#,
            r#"[{"from": "a", "to": "b", "weight": 2}]"#,
            "// saved 2024-05-01\n[{\"from\": \"a\", \"to\": \"b\", \"weight\": 2}]\n# end",
        ],
    );
    all_read_as(
        "1>0:1 | 0>1:1",
        &[r#"{"nodes": [{"id": 1}, {"id": 0}], "links": [{"source": 1, "target": 0}]}"#],
    );
    all_fail(&[
        (r#"{"a": ["b"]}"#, 1, 1, "not node-link"),
        (r#"{"links": [{"source": 1}]}"#, 1, 12, "no `target`"),
        (r#"{"links": [{"source": 1, "target": 2, "weight": -1}]}"#, 1, 49, "negative"),
        ("{\"é\": 1,\n\"é\": ]}", 2, 6, "not JSON"),
    ]);
}

#[test]
fn mazes_have_spaces_slopes_and_an_e() {
    all_read_as(
        "2,2>2,3:1 | 2,3>2,2:1 | 2,3>2,4:1 | 2,4>2,3:1",
        &["#####\n#S E#\n#####", "  #####\n  #S G#  \n  #####\n"],
    );
    all_read_as("1,1>1,2:1 | 1,2>1,3:1", &["S>E"]);
    all_read_as("1,2>2,2:1 | 2,2>1,2:1 | 2,2>2,3:1 | 2,3>2,2:1", &["# #\n#S\n###"]);
    all_read_as("S>G:1 | S>E:1", &["S G\nS E", "# S G\nS G\nS E"]);
    let map = "type octile\nheight 2\nwidth 3\nmap\n.TW\nS@W\n";
    all_read_as("1,1>2,1:1 | 1,3>2,3:1 | 2,1>1,1:1 | 2,3>1,3:1", &[map]);
    assert!(parse(map).unwrap().starts().is_empty());
    all_fail(&[
        (&map[..map.len() - 4], 4, 1, "has 1 rows"),
        ("119\n191", 1, 1, "--input-format grid"),
    ]);
}

#[test]
fn a_known_format_that_is_not_read_is_refused_by_name() {
    all_fail(&[
        ("NAME : t\nTYPE : TSP\nEDGE_WEIGHT_TYPE : EUC_2D\n1 0 0\n2 3 4", 3, 1, "TSPLIB"),
        ("*Vertices 2\n1 \"a\"\n2 \"b\"\n*Arcs\n1 2", 1, 1, "Pajek"),
        ("<?xml version='1.0'?><gexf/>", 1, 1, "GEXF"),
        ("1 First\n2 Second\n#\n1 2", 1, 1, "Trivial Graph Format"),
        ("# 1\n2 3\n# 2\n3 1", 1, 1, "LGL"),
        ("graph TD\nA --> B", 1, 1, "Mermaid"),
        ("(1, 2)\n(2, 3)", 1, 1, "tuples"),
        ("edges = [(1, 2), (2, 3)]", 1, 1, "tuples"),
        ("[[1,2],\n[2,3]]", 1, 1, "tuples"),
        ("1: 2 3\n2: 3 4", 1, 1, "adjacency list"),
        ("a: b, c\nb: c, d", 1, 1, "adjacency list"),
        ("#x.py\n# GMT Mon\n#\n1 2 3\n2 3 4", 4, 1, "adjacency list"),
        ("1 2 3 4 5 6\n2 3 4", 1, 7, "adjacency list"),
        ("p cnf 2 1\n1 2 0", 1, 3, "DIMACS `cnf`"),
    ]);
}
