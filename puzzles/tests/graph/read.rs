//! Files as people write them, and the errors for those that are wrong or ambiguous.

use statewalk::cli::input::Source;

use crate::{all_fail, all_read_as, edges, parse};

#[test]
fn every_separator_and_heading_gives_the_same_graph() {
    all_read_as(
        "A>B:1.5 | A>C:4 | B>C:2",
        &[
            "A B 1.5\nA C 4\nB C 2\n",
            "  A   B\t1.5 # first\n\n# more\nA C 4\nB C +2",
            "A B 1,5\nA C 4\nB C 2,0\n",
            "A B 1,5\nA C 4,0\nB C 2,0\n",
            "A,B,1.5\r\n,,\r\nA , C , 4,\r\n\"B\",\"C\",\"2\"\r\n",
            "A,B,\"1,5\"\rA,C,4\rB,C,2e0\r",
            "A;B;1,500\n;;\nA;C;4\nB;C;2\n",
            "A\tB\t1.5\t\nA\tC\t4\nB\tC\t2\n",
            "\u{feff}A\u{a0}B 1.5\nA C 4\nB C 2\n",
            ",A,B,1.5\n,A,C,4\n,B,C,2\n",
            "from to weight\nA B 1.5\nA C 4\nB C 2\n",
            "Roads\nA B 1.5\nA C 4\nB C 2\n",
            "Roads, as of May\nA,B,1.5\nA,C,4\nB,C,2\n",
            "Roads, as of May\nA B 1.5\nA C 4\nB C 2\n",
            "Roads of the north,,\n\nQuelle,Ziel,Gewicht\nA,B,1.5\nA,C,4\nB,C,2\n",
            "from,to,surface,km\nA,B,gravel,1.5\nA,C,ice,4\nB,C,,2\n",
            "| from | to | km |\n|---|---|--:|\n| A | B | 1.5 |\n| A | C | 4 |\n| B | C | 2 |",
            "sep=;\nSource;Target;km\nA;B;1,5\nA;C;4\nB;C;2\n",
            "id,Cost (EUR),To Node,from_id,colour\n1,1.5,B,A,red\n2,4,C,A,\n3,2,C,B,blue\n",
        ],
    );
    let utf16 = "\u{feff}A\tB\t3\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(edges(&parse(utf16.collect::<Vec<_>>()).unwrap()), "A>B:3");
}

#[test]
fn weights_may_be_left_out() {
    all_read_as(
        "A>B:1 | B>C:1",
        &[
            "A B\nB C",
            "source,target\nA,B\nB,C",
            "id,from,to\n7,A,B\n8,B,C",
            "Links between the pages\nA B\nB C",
            "from,to,surface\nA,B,gravel\nB,C,",
            "My graph\nfrom to\nA B\nB C",
        ],
    );
}

#[test]
fn one_plain_decimal_shows_what_the_mark_means() {
    all_read_as(
        "A>B:1.234 | B>C:2.5",
        &[
            "A;B;1.234\nB;C;2.5",
            "A B 1,234\nB C 2,5",
            "A;B;1,234\nB;C;2,500",
            "A B 1.234\nB C 2.500",
        ],
    );
}

#[test]
fn any_words_above_numbered_nodes_are_a_header() {
    all_read_as("1>2:1 | 2>3:1", &["u v\n1 2\n2 3", "Links by page id\na b\n1 2\n2 3"]);
    all_read_as("1>2:5", &["Road network\n1 2 5"]);
    all_read_as("S>1:1 | 1>2:1 | 2>3:1", &["S 1\n1 2\n2 3"]);
    all_read_as("u>v:1 | v>2:1 | 2>3:1", &["u v\nv 2\n2 3"]);
}

#[test]
fn an_accent_is_the_same_joined_to_its_letter_or_apart() {
    let text = "A Orl\u{e9}ans\nOrle\u{301}ans B";
    all_read_as("A>Orl\u{e9}ans:1 | Orl\u{e9}ans>B:1", &[text]);
    let node = parse(text).unwrap().node(&Source::new("--to", "Orle\u{301}ans")).unwrap();
    assert_eq!(node.index(), 1);
}

#[test]
fn a_first_edge_is_not_taken_for_a_header() {
    all_read_as("start>end:5", &["start end 5"]);
    all_read_as("start>end:1 | start>x:1", &["start end\nstart x"]);
    all_read_as("c>p:3 | p>sp:2", &["c p 3\np sp 2"]);
}

#[test]
fn names_may_be_quoted_and_in_any_script() {
    all_read_as(
        "New York>東京:3 | 東京>Київ:4",
        &[
            "\"New York\" 東京 3\n東京 Київ 4",
            "“New York” 東京 3\n'東京' ‘Київ’ 4",
            "New York,東京,3\n東京,Київ,4",
            "New York\t東京\t3\n東京\tКиїв\t4",
        ],
    );
    all_read_as("a, b>say \"hi\":1 | C#>#1:2", &["\"a, b\",\"say \"\"hi\"\"\",1\nC#,#1,2 # note"]);
    all_read_as("a>c:1 | c>b\"]; x:1", &["a,c,1\nc,\"b\"\"]; x\",1"]);
    all_read_as("a>b, c:1", &["a \"b, c\" 1", "a “b, c” 1"]);
    all_read_as("'s-Hertogenbosch>L'Aquila:9", &["'s-Hertogenbosch L'Aquila 9"]);
    all_read_as("Room 1>Room 2:1", &["Room 1,Room 2"]);
    all_read_as("Hall>Gate #2:1 | Hall>Gate #3:1", &["Hall,Gate #2\nHall,Gate #3 # far"]);
    all_read_as("1>2:3 | 2>01:4", &["1,2,3\n2,01,4"]);
}

#[test]
fn a_bad_weight_is_refused_at_its_place() {
    all_fail(&[
        ("S G 2\nS A 5\nA G -4", 3, 5, "negative"),
        ("S A NaN\nA G 1\nS G 0.5", 1, 5, "not a finite number"),
        ("S A 1e999", 1, 5, "not a finite number"),
        ("S A 1\nA G", 2, 4, "missing"),
        ("S A\nA G 1", 1, 4, "missing"),
        ("X Y\nS A 2\nA G 1", 1, 4, "missing; if this line is a title"),
        ("X,Y,\nS,A,2", 1, 5, "missing"),
        ("7 8\n1 2 5", 1, 4, "missing"),
        ("S,A,1\nA,G,\nS,G,2", 2, 4, "missing"),
        ("from,to,weight\nS,A,", 2, 4, "missing"),
        ("S A five\nA G 1", 1, 5, "not a number"),
        ("X Y 3km\nA G 1", 1, 5, "not a number"),
        ("S A 18446744073709551616", 1, 5, "too large"),
        ("S A 1\nA G 1,234", 2, 5, "write 1234 or 1,2340"),
        ("S;A;4\nA;G;1.200\nS;G;17.000", 2, 5, "write 1200 or 1.2000"),
        ("p sp 2 1\na 1 2 1,200", 2, 7, "ambiguous"),
        ("from,to,fare\nS,A,$5", 2, 5, "not a number"),
        ("S;A;1,5\nA;G;1.234", 2, 5, "one decimal mark"),
        ("S;A;1.234,5", 1, 5, "thousands"),
    ]);
}

#[test]
fn a_bad_edge_is_refused_at_its_place() {
    all_fail(&[
        ("S A\nG\nA G", 2, 2, "node is missing"),
        ("S,A,1\n,G,2", 2, 1, "node is missing"),
        ("S A 1\nNew York G 2", 2, 12, "too many fields"),
        ("New York Boston 3\nA G 2", 1, 17, "too many fields"),
        ("New York G\nA G", 1, 10, "too many fields"),
        ("\"X Y 1\nA G 2", 1, 1, "not closed"),
        ("S A 1\nfrom to weight\nA G 2", 1, 1, "above the header"),
        ("S,A,1,5\nA,G,2", 1, 7, "too many fields"),
        ("S A 1\n\"A G 2", 2, 1, "not closed"),
        ("from,to,km,minutes\nS,A,1,2", 1, 12, "give --weight-column"),
        ("S A\t1\nA G\t2", 1, 1, "may or may not end in a weight"),
        ("to,weight\nA,1", 1, 4, "needs two"),
        ("# only a comment\n", 2, 1, "no edges"),
        ("", 1, 1, "no edges"),
    ]);
}

#[test]
fn dimacs_is_read_and_checked() {
    all_read_as("1>2:7 | 2>3:0", &["c roads\np sp 3 2\nc arcs\na 1 2 7\n\na\t2 3 0 # free\n"]);
    all_read_as("1>2:1 | 2>1:1 | 2>2:1", &["p edge 3 2\ne 1 2\ne 2 2\n"]);
    all_fail(&[
        ("p sp 100000000000 1\na 1 2 3", 1, 6, "too many nodes"),
        ("p sp 2 99999999999999999999999", 1, 8, "too many edges"),
        ("p max 2 1\na 1 2 3", 1, 3, "`sp` and `edge`"),
        ("p sp 2 1\na 1 3 1", 2, 5, "unknown node `3`"),
        ("p sp 2 1\na 0 1 1", 2, 3, "unknown node `0`"),
        ("p sp 2 1\na 1 2", 2, 6, "missing"),
        ("p sp 2 1\na 1 2 -1", 2, 7, "negative"),
        ("p sp 2 1\ne 1 2", 2, 1, "a FROM TO WEIGHT"),
        ("p sp 2 2\na 1 2 1", 1, 8, "declares 2 edges, but there are 1"),
        ("p sp 2 1\na 1 2 1\na 2 1 1", 3, 1, "more edges"),
    ]);
}

#[test]
fn in_a_maze_a_hash_is_a_wall() {
    let expected = "1,2>2,2:1 | 2,1>2,2:1 | 2,2>1,2:1 | 2,2>2,1:1";
    all_read_as(expected, &["#S\nG.\n##\n", "\r\n  #S \r\n  G.\r\n\r\n  ##"]);
    all_fail(&[
        ("S..\n.#\n..G", 2, 1, "has 2 cells, but the first has 3"),
        ("S..#\n.#x.\n...G", 2, 3, "a maze holds only"),
        ("##\n##", 1, 1, "no floor"),
    ]);
}

#[test]
fn an_unknown_node_gets_a_reason_or_the_nearest_name() {
    let fault = |text: &str, name: &str| {
        parse(text).unwrap().node(&Source::new("--from", name)).unwrap_err().message().to_owned()
    };
    assert!(fault("Oslo Bergen", "bergn").contains("did you mean `Bergen`?"));
    assert!(fault("p sp 2 0", "3").contains("numbered from 1 to 2"));
    assert!(fault("S#\n.G", "1,2").contains("wall"));
    assert!(fault("S#\n.G", "0,1").contains("from 1,1 to 2,2"));
    assert!(fault("S#\n.G", "top").contains("ROW,COLUMN"));
}
