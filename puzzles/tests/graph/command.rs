//! The `graph` puzzle through the binary.

use std::io::Write;
use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::{Value, json};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// What `statewalk COMMAND graph - FLAGS` prints for a file, with any error.
pub(crate) fn run(command: &str, flags: &str, file: &str) -> String {
    let mut child = Command::new(env!("CARGO_BIN_EXE_statewalk"))
        .args([command, "graph", "-"])
        .args(flags.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

pub(crate) fn answer(command: &str, flags: &str, file: &str) -> Value {
    let text = run(command, &format!("{flags} --format json"), file);
    serde_json::from_str(&text).unwrap_or_else(|_| panic!("{flags} {file:?}: {text}"))
}

#[test]
fn every_maze_is_proved_and_agrees_with_its_table() {
    let table = std::fs::read_to_string(format!("{DATA}/mazes.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let (file, longest, _, at_least) = row.split('\t').collect_tuple().unwrap();
        let maze = std::fs::read_to_string(format!("{DATA}/mazes/{file}")).unwrap();
        let answer = answer("solve", "--objective longest --summary --time-limit none", &maze);
        let length = answer["length"].as_u64().unwrap();
        assert_eq!(answer["status"], "optimal", "{file}");
        match longest.parse::<u64>() {
            Ok(longest) => assert_eq!(length, longest, "{file}"),
            Err(_) => assert!(length >= at_least.parse().unwrap(), "{file}"),
        }
    }
}

#[test]
fn ends_come_from_flags_then_from_the_maze_then_are_free() {
    let ends = |flags: &str, file: &str| {
        let answer = answer("solve", &format!("--objective longest {flags}"), file);
        json!([answer["start"], answer["actions"]])
    };
    assert_eq!(ends("", ".SG."), json!(["1,2", ["1,3"]]));
    assert_eq!(ends("--to 1,1 --from G", ".SG."), json!(["1,3", ["1,2", "1,1"]]));
    assert_eq!(ends("", ".S.."), json!(["1,2", ["1,3", "1,4"]]));
    assert_eq!(ends("", "b c\na b"), json!(["a", ["b", "c"]]));
    assert_eq!(ends("--undirected --from c", "b c\na b"), json!(["c", ["b", "a"]]));
    assert_eq!(ends("--from b --from c", "b c\na b"), json!(["b", ["c"]]));
}

#[test]
fn every_strategy_that_applies_finds_the_shortest_way_through_a_maze() {
    let maze = "S.#.\n.##.\n....\n.#.G\n";
    for strategy in ["bfs", "bidirectional", "dijkstra", "astar", "idastar", "iddfs"] {
        let answer = answer("solve", &format!("--strategy {strategy}"), maze);
        assert_eq!(
            json!([answer["status"], answer["length"]]),
            json!(["optimal", 6]),
            "{strategy}"
        );
    }
    assert_eq!(answer("count", "", maze)["count"], 2);
}

#[test]
fn a_maze_is_drawn_with_its_path() {
    let text = run("solve", "--objective longest", "S...\n.#..\n.#.G\n");
    assert!(text.contains("S─────┐\n· ██┌─┘\n· ██└─G\n"), "{text}");
}

#[test]
fn text_gives_each_step_and_owns_up_to_headings() {
    let text = run("solve", "--from a --to c", "Roads\nfrom,to,km\na,b,1.5\nb,c,2\na,c,4\n");
    assert!(
        text.contains(
            "3 edges\nRead as an edge list, weighted by `km`\nNote: the edges stand below 2 heading"
        ),
        "{text}"
    );
    assert!(text.contains("   a\n1  b  +1.5\n2  c  +2\n"), "{text}");
}

#[test]
fn text_points_out_free_ends_and_names_that_look_alike() {
    let text = run("solve", "", "Oslo a\nA oslo.\n");
    assert!(text.contains("`Oslo` and `oslo.` are different nodes\nNote: any node may"), "{text}");
    assert!(run("solve", "", "1 2\n2.0 3\n").contains("`2` and `2.0` are different nodes"));
    let text = run("solve", "--from a", "Oslo a\nA Bergen\n");
    assert!(text.starts_with("A directed graph of 4 nodes and 2 edges\n"), "{text}");
    assert!(run("solve", "", "S.\n..").contains("no goal is given, so any node is one; --to"));
}

#[test]
fn the_file_may_be_given_as_an_option() {
    let path = format!("{DATA}/mazes.tsv");
    let fault = |args: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statewalk"));
        String::from_utf8(command.args(["solve", "graph"]).args(args).output().unwrap().stderr)
    };
    assert!(fault(&["--file", &path, &path]).unwrap().contains("cannot be used with"));
    assert_eq!(fault(&["--file", "absent.txt"]), fault(&["absent.txt"]));
}

#[test]
fn the_json_says_how_the_file_was_read() {
    let file = "Source,Target,Type,km\na,b,Undirected,2\nb,c,Undirected,3\n";
    let notes = ["edges lead from `Source` to `Target`"];
    assert_eq!(
        answer("count", "--from c --to a", file)["input"],
        json!({"format": "edges", "nodes": 3, "edges": 2, "directed": false, "weight": "km", "notes": notes})
    );
    let input = |flags, file| answer("solve", flags, file)["input"].clone();
    assert_eq!(input("--directed", file)["directed"], true);
    assert_eq!(input("--weight-column none", file)["weight"], Value::Null);
    assert_eq!(input("", "a b 1")["weight"], 3);
    assert_eq!(input("", "S.\n#G")["edges"], 2);
}

#[test]
fn options_choose_the_format_the_columns_and_the_direction() {
    let links = "link,a,b,toll,minutes\n1,x,y,9,2\n2,y,z,9,3\n3,x,z,1,7\n";
    let graphml = "<graphml><key id='d' for='edge' attr.name='km'/><graph edgedefault='undirected'>\
        <node id='x'/><node id='z'/><edge source='z' target='x'><data key='d'>4</data></edge></graph></graphml>";
    let cases = [
        ("--source-column a --target-column B --weight-column minutes", links, json!(5)),
        ("--source-column 2 --target-column 3 --weight-column 4", links, json!(1)),
        ("--source-column 2", "0,x,y\n1,y,z\n", json!(2)),
        ("--weight-column 4", "x y 9 1\ny z 9 2\n", json!(3)),
        ("--weight-column none", "x y -1 a\ny z -2 b\n", json!(2)),
        ("--source-column from", "from,to\nx,to\nto,z\n", json!(2)),
        ("", graphml, json!(1)),
        ("--weight-column km", graphml, json!(4)),
        ("--directed", graphml, Value::Null),
        ("--undirected", "digraph { z -> x }", json!(1)),
        ("--weight-column label", "digraph { x -> z [label=\"6\"] }", json!(6)),
        ("--input-format matrix", "x y z\n0 2 0\n0 0 3\n0 0 0\n", json!(5)),
    ];
    for (flags, file, cost) in cases {
        assert_eq!(
            answer("solve", &format!("--from x --to z {flags}"), file)["cost"],
            cost,
            "{flags}"
        );
    }
    let cases = [
        ("--input-format matrix --to 3", "0 2 0\n0 0 3\n0 0 0\n", 5),
        ("--input-format edges --to 0", "0 2 0\n1 0 3\n0 0 0\n", 3),
        ("--input-format metis --to 3", "4 4\n2 4\n1 3\n2 4\n1 3\n", 2),
        ("--source-column 1 --to 2", "3 2\n1 3\n2 3\n", 2),
    ];
    for (flags, file, cost) in cases {
        assert_eq!(answer("solve", &format!("--from 1 {flags}"), file)["cost"], cost, "{flags}");
    }
}

#[test]
fn an_option_that_cannot_apply_is_refused() {
    let cases = [
        ("--weight-column kn", "from,to,km\na,b,1", "no column is called `kn`; did you mean `km`?"),
        ("--weight-column 4", "a b 1", "numbered from 1 to 3"),
        ("--weight-column 2", "a b 1", "apart from its weight"),
        ("--source-column 1 --target-column 1", "a b", "two columns of nodes"),
        (
            "--weight-column km",
            "digraph { a -> b [mi=2] }",
            "no edge has the attribute `km`; there is `mi`",
        ),
        ("--source-column 2", "p sp 2 0", "are for a table"),
        ("--weight-column 3", "S.G", "can only be `none`"),
        ("--directed", "S.G", "needs slopes"),
        ("--undirected --input-format grid", "12\n34", "cannot be --undirected"),
        ("--input-format gml", "a b", "expected `graph [`"),
    ];
    for (flags, file, cause) in cases {
        assert!(
            run("solve", flags, file).contains(cause),
            "{flags}: {}",
            run("solve", flags, file)
        );
    }
}

/// The oracle is Bellman and Ford's relaxation, on the cells as they are written.
#[test]
fn grids_with_slopes_or_digits_agree_with_relaxation_in_both_directions() {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (kinds, flags) =
            if seed % 2 == 0 { (&b".....#^v<>"[..], "maze") } else { (&b"1234599#"[..], "grid") };
        let mut cells = (0..25).map(|_| *random.choice(kinds).unwrap()).collect_vec();
        (cells[0], cells[24]) = (kinds[0], kinds[0]);
        let mut costs = [None; 25];
        costs[0] = Some(0);
        for (_, from, to) in itertools::iproduct!(0..25, 0..25_usize, 0..25_usize) {
            let [along, against] = match (to / 5 == from / 5, to + 25 - from) {
                (true, 26) => *b"><",
                (true, 24) => *b"<>",
                (_, 30) => *b"v^",
                (_, 20) => *b"^v",
                _ => continue,
            };
            let may_leave = cells[from] == along || !b"^v<>".contains(&cells[from]);
            if let Some(cost) =
                costs[from].filter(|_| may_leave && ![b'#', against].contains(&cells[to]))
            {
                let cost = cost + char::from(cells[to]).to_digit(10).unwrap_or(1);
                costs[to] = Some(costs[to].map_or(cost, |known: u32| known.min(cost)));
            }
        }
        let file = cells.chunks(5).map(String::from_utf8_lossy).join("\n");
        for strategy in ["astar", "bidirectional"] {
            let flags = format!("--input-format {flags} --from 1,1 --to 5,5 --strategy {strategy}");
            assert_eq!(answer("solve", &flags, &file)["cost"], json!(costs[24]), "{flags}\n{file}");
        }
    }
}

#[test]
fn every_kind_of_graph_obeys_the_laws_of_a_problem() {
    let files =
        ["a b 2\nb c 1.5\nc a 1\na b 7", "S>.\n.#v\n^.E", "p sp 40000 2\na 40000 7 1\na 7 9 2"];
    for (file, flags) in files.into_iter().zip(["--to c", "", "--from 40000 --to 9"]) {
        let text = run("check", flags, file);
        assert!(text.contains("Passed"), "{text}");
    }
    let flags = "--from 40000 --to 9 --strategy bidirectional";
    assert_eq!(answer("solve", flags, files[2])["cost"], 3);
}

#[test]
fn what_explore_writes_reads_back_with_its_start_and_goal() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("states.dot");
    let mut explore = Command::new(env!("CARGO_BIN_EXE_statewalk"));
    explore.args(["explore", "hanoi", "--disks", "3", "--dot"]).arg(&path).output().unwrap();
    let answer = answer("solve", "", &std::fs::read_to_string(&path).unwrap());
    assert_eq!(json!([answer["start"], answer["length"]]), json!(["A=3,2,1 B= C=", 7]));
    assert_eq!(answer["input"]["nodes"], 27);
}

#[test]
fn a_picture_shows_the_path_with_its_weights_and_the_cost_so_far() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("path.svg");
    let flags = format!("--from a --to c --svg {}", path.display());
    run("solve", &flags, "a b 0.1\nb c 0.2\na <d> 4\n<d> c 5\n");
    let picture = std::fs::read_to_string(&path).unwrap();
    for text in [">start<", ">a<", ">0.2<", ">0.3<", ">4<", "d&gt;<"] {
        assert!(picture.contains(text), "{text}: {picture}");
    }
}

#[test]
fn the_first_row_is_a_header_or_an_edge_as_the_result_says() {
    let (unknown, known) = ("person,friend\nann,bob", "start,end\nann,bob");
    assert!(
        run("solve", "", unknown).contains("`person,friend`, is read as an edge; --header yes")
    );
    assert!(run("solve", "", known).contains("`start,end` is read as a header; --header no"));
    for (flags, file, edges) in [("--header yes", unknown, 1), ("--header no", known, 2)] {
        assert_eq!(answer("solve", flags, file)["input"]["edges"], edges);
    }
}

/// Bellman and Ford's method, on a map where a diagonal cuts no corner.
fn octile_distances(rows: &[Vec<bool>]) -> Vec<Vec<f64>> {
    let mut best = vec![vec![f64::INFINITY; 8]; 6];
    best[0][0] = 0.0;
    for (_, y, x, to_y, to_x) in itertools::iproduct!(0..20, 0..6_usize, 0..8_usize, 0..6, 0..8) {
        let (down, across) = (y.abs_diff(to_y), x.abs_diff(to_x));
        if down.max(across) == 1 && rows[to_y][to_x] && rows[y][to_x] && rows[to_y][x] {
            best[to_y][to_x] = best[to_y][to_x].min(best[y][x] + ((down + across) as f64).sqrt());
        }
    }
    best
}

#[test]
fn scenarios_get_the_lengths_of_a_plain_method() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, strategy) in (0..6).zip(["auto", "astar", "bidirectional"].iter().cycle()) {
        let mut random = fastrand::Rng::with_seed(seed);
        let row = |y| (0..8).map(|x| x + y == 0 || random.u8(..5) > 0).collect_vec();
        let rows = (0..6).map(row).collect_vec();
        let drawn =
            rows.iter().map(|row| row.iter().map(|&it| if it { '.' } else { '@' }).join(""));
        let map = format!("type octile\nheight 6\nwidth 8\nmap\n{}", drawn.format("\n"));
        let goals = (0..6).cartesian_product(0..8).filter(|&(y, x)| rows[y][x]).collect_vec();
        let lines = goals.iter().map(|(y, x)| format!("0\tmaps/a.map\t8\t6\t0\t0\t{x}\t{y}\t0"));
        std::fs::write(folder.path().join("a.map"), map).unwrap();
        std::fs::write(folder.path().join("a.scen"), format!("version 1\n{}", lines.format("\n")))
            .unwrap();
        let mut solve = Command::new(env!("CARGO_BIN_EXE_statewalk"));
        solve
            .args(["solve", "graph", "--format", "json", "--strategy", strategy, "--each"])
            .arg(folder.path().join("a.scen"));
        solve.args((seed % 2 == 0).then(|| folder.path().join("a.map")));
        let (text, best) =
            (String::from_utf8(solve.output().unwrap().stdout).unwrap(), octile_distances(&rows));
        for (line, &(y, x)) in text.lines().zip_eq(&goals) {
            let cost = serde_json::from_str::<Value>(line).unwrap()["cost"].as_f64();
            assert!(
                cost.map_or(best[y][x].is_infinite(), |it| (it - best[y][x]).abs() < 1e-8),
                "{line}"
            );
        }
    }
}

#[test]
fn a_maze_has_diagonals_on_request() {
    assert_eq!(
        answer("solve", "--directions 8 --weight-column none", "S..\n...\n..G")["cost"],
        2.0
    );
    // Paths of one length tie exactly, in whatever order their moves come.
    assert_eq!(
        answer("count", "--directions 8 --best", "S......\n.......\n.......\n......G")["count"],
        20
    );
    for strategy in ["dijkstra", "bidirectional"] {
        let flags = format!("--directions 8 --strategy {strategy}");
        assert_eq!(answer("solve", &flags, "S>..\n....\n...G")["length"], 4);
    }
    assert!(run("solve", "--directions 8", "a b").contains("--directions is for a maze"));
}
