//! Tables as programs write them: their columns, their directions, and what only looks like an edge.

use crate::{all_fail, all_read_as};

#[test]
fn an_index_is_never_the_source() {
    all_read_as(
        "3>1:1 | 1>4:1 | 4>2:1",
        &[
            ",u,v\n0,3,1\n1,1,4\n2,4,2",
            ",0,1\n0,3,1\n1,1,4\n2,4,2",
            "Unnamed: 0,a,b\n0,3,1\n1,1,4\n2,4,2",
            "id,from_stop_id,to_stop_id\n1,3,1\n2,1,4\n3,4,2",
            "edge_id,startStation,endStation\n7,3,1\n8,1,4\n9,4,2",
            "\"\",\"V1\",\"V2\"\n\"1\",3,1\n\"2\",1,4\n\"3\",4,2",
            "\"from\" \"to\"\n\"1\" 3 1\n\"2\" 1 4\n\"3\" 4 2",
            "\tsource\ttarget\n0\t3\t1\n1\t1\t4\n2\t4\t2",
            "# ToNodeId\tFromNodeId\n1\t3\n4\t1\n2\t4",
        ],
    );
    all_read_as(
        "1>2:10.5 | 2>3:4",
        &["u,v,key,length\n1,2,0,10.5\n2,3,0,4", ",a,b,km\n0,1,2,10.5\n1,2,3,4"],
    );
    all_fail(&[
        ("id,a,b\n1,3,1\n2,1,4", 1, 1, "--source-column"),
        ("line,a,b\n1,x,y\n2,y,z", 1, 8, "--source-column"),
        ("name,parent\n1,2\n2,3", 1, 6, "--source-column"),
        ("a,b,c,d\n1,2,3,4\n2,3,4,5", 1, 7, "--source-column"),
        ("0,a,b,5\n1,b,c,6", 1, 5, "--source-column"),
    ]);
}

#[test]
fn the_headers_of_r_and_networkx_are_no_edges() {
    all_read_as(
        "ash>birch:1 | birch>cedar:1",
        &[
            "\"V1\",\"V2\"\n\"ash\",\"birch\"\n\"birch\",\"cedar\"",
            "u v\nash birch\nbirch cedar",
            "from_tree,to_tree\nash,birch\nbirch,cedar",
            "source,target\nash,birch\nsource,target\nbirch,cedar",
            "source,target,start,end\nash,birch,May,June\nbirch,cedar,May,June",
            "% made by hand\nash birch\nbirch cedar",
        ],
    );
    all_read_as("V1>V2:1 | V3>V4:1", &["V1 V2\nV3 V4"]);
    all_read_as("u>v:1 | x>y:1", &["u v\nx y"]);
    all_read_as("room1>room2:1 | hall>stair:1", &["room1 room2\nhall stair"]);
}

#[test]
fn a_declared_direction_is_kept() {
    all_read_as(
        "1>2:1 | 2>1:1 | 2>3:1 | 3>2:1",
        &[
            "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1\n2,3,Undirected,1,,1",
            "# Undirected graph: sample\n# FromNodeId\tToNodeId\n1\t2\n2\t3",
            "# Undirected graph: both ways\n1\t2\n2\t1\n2\t3\n3\t2",
            "% sym unweighted\n% 2 3 3\n1 2\n2 3",
            "% sym unweighted\n1 2 1 1700000000\n2 3 1 1700000500",
            "1 -- 2\n2 <-> 3",
        ],
    );
    all_read_as("1>2:1 | 2>3:1 | 3>2:1", &["Source,Target,Type\n1,2,Directed\n2,3,Undirected"]);
    all_read_as("1>2:4", &["% asym posweighted\n1 2 4 1700000000", "# Directed graph\n1 2 4"]);
    all_read_as("1>2:1 | 1>2:1 | 2>1:1 | 2>1:1", &["% sym positive\n1 2\n2 1"]);
    all_read_as("L1>R1:1 | R1>L1:1", &["% bip unweighted\n1 1"]);
    all_fail(&[("% sym dynamic\n1 2 1 5", 1, 7, "not one graph")]);
}

#[test]
fn a_line_of_counts_is_no_edge() {
    all_read_as(
        "0>1:5 | 1>2:6",
        &["3\n2\n0 1 5\n1 2 6", "3 2\n0 1 5\n1 2 6", "3 3 2\n0 1 5\n1 2 6", "2\n0 1 5\n1 2 6"],
    );
    all_read_as("0>1:1 | 0>2:1 | 1>2:1", &["3 3\n0 1\n0 2\n1 2", "3 3 3\n0 1\n0 2\n1 2"]);
    all_read_as("1>2:1 | 2>3:1 | 3>4:1", &["1 2\n2 3\n3 4"]);
    all_fail(&[
        ("3 2\n1 2\n2 3", 1, 1, "--source-column 1"),
        ("3 7\n0 1 5\n1 2 6", 1, 4, "missing"),
    ]);
}

#[test]
fn an_arrow_is_no_node() {
    all_read_as(
        "1>2:1 | 2>3:1",
        &["1 -> 2\n2 -> 3", "1->2;\n2->3;", "1\t→\t2\n3 <- 2 # back", "1 => 2\n2 --> 3"],
    );
    all_read_as(
        "New York>B:3 | B>C:4",
        &["New York -> B 3\nB -> C 4", "\"New York\" -> B: 3\nB -> C (4)"],
    );
    all_read_as("A->B>C:3", &["A->B,C,3"]);
    all_read_as("Oslo - S>Bergen:3", &["Oslo - S,Bergen,3"]);
    all_fail(&[
        ("1 -> 2,3\n2 -> 3", 1, 6, "one edge a line"),
        ("a -> b -> c", 1, 6, "one edge a line"),
        ("Room 1 -> Room 2", 1, 16, "part of a name"),
        ("1,->,2\n2,->,3", 1, 3, "no node"),
        ("1 = 2\n2 = 3", 1, 3, "no node"),
    ]);
}

#[test]
fn a_hash_may_begin_a_name() {
    all_read_as(
        "ash>#oak:1 | #oak>elm:1",
        &["source,target\nash,#oak\n#oak,elm", "ash\t#oak\n#oak\telm", "ash,#oak\n\"#oak\",elm"],
    );
    all_read_as("#a>#b:1", &["#a,#b", "source,target\n#a,#b"]);
    all_read_as("a>b:1", &["a,b,1\n#a,c,2", "#from,to\na,b", "# a, b\na,b"]);
    all_fail(&[("a,b,1\n#oak,a,2", 2, 1, "a comment or an edge")]);
}

#[test]
fn a_quoted_field_may_hold_line_breaks() {
    all_read_as(
        "a>b:1 | b>c d:2",
        &[
            "from,to,weight,note\na,b,1,\"two\nlines, \"\"x\"\"\n\n# no comment\"\nb,c d,2,",
            "a,b,1\r\nb,\"c\r\nd\",2\r\n",
            "from;to;weight;note;by\na;b;1;\"x y\nz w\nu v\";C#\nb;c d;2",
        ],
    );
    all_fail(&[("a,b,1\n\"b,c,2\nc,d,3\n\"d\",e,4", 2, 1, "not closed")]);
}
