//! The `graph` puzzle through the binary.

use std::io::Write;
use std::process::{Command, Stdio};

use itertools::Itertools;
use serde_json::{Value, json};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

/// What `statewalk COMMAND graph - FLAGS` prints for a file.
fn run(command: &str, flags: &str, file: &str) -> String {
    let mut child = Command::new(env!("CARGO_BIN_EXE_statewalk"))
        .args([command, "graph", "-"])
        .args(flags.split_whitespace())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

fn answer(command: &str, flags: &str, file: &str) -> Value {
    serde_json::from_str(&run(command, &format!("{flags} --format json"), file)).unwrap()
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
    assert!(text.contains("3 nodes and 3 edges, below 2 heading lines"), "{text}");
    assert!(text.contains("   a\n1  b  +1.5\n2  c  +2\n"), "{text}");
}

#[test]
fn text_points_out_free_ends_and_names_that_look_alike() {
    let text = run("solve", "", "Oslo a\nA oslo.\n");
    assert!(text.contains("edges; `Oslo` and `oslo.` are different nodes; any node may"), "{text}");
    assert!(run("solve", "", "1 2\n2.0 3\n").contains("`2` and `2.0` are different nodes"));
    let text = run("solve", "--from a", "Oslo a\nA Bergen\n");
    assert!(text.starts_with("A directed graph of 4 nodes and 2 edges\n"), "{text}");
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
