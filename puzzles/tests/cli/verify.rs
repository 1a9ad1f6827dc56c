//! `verify`, on what `solve` prints, on what people type, and on what earlier releases saved.

use serde_json::json;

use crate::{DATA, feed, run};

/// An instance of each puzzle, and the length of its solution in `data/saved`. Those files were
/// written by the release that added the puzzle, and every later one must pass them unchanged.
pub(crate) fn saved() -> [(&'static str, String, u64); 10] {
    let file = |name: &str| shlex::try_quote(&format!("{DATA}/saved/{name}")).unwrap().into_owned();
    [
        ("hanoi", "hanoi --start 'A=3 B= C=2,1' --goal 'A=2,1 B= C=3'".into(), 5),
        ("tiles", "tiles InnerLeft RightBottom TopBottom RightInner TopLeft".into(), 5),
        ("sliding", "sliding 8 6 7 2 5 4 3 0 1".into(), 31),
        ("roads", format!("graph {} --from Bern --to Chur", file("roads.csv")), 3),
        ("maze", format!("graph {}", file("maze.txt")), 5),
        ("cover", format!("cover {}", file("cover.dlx")), 3),
        ("sudoku", "sudoku ....3. 1....4 .5.... ....2. 6....1 .2....".into(), 28),
        ("packing", format!("packing --board 4x3 --pieces {}", file("pieces.txt")), 3),
        ("queens", "queens --size 8".into(), 4),
        ("cryptarithm", "cryptarithm DONALD+GERALD=ROBERT".into(), 4),
    ]
}

pub(crate) fn saved_json(name: &str) -> Vec<u8> {
    std::fs::read(format!("{DATA}/saved/{name}.json")).unwrap()
}

#[test]
fn saved_solutions_still_pass() {
    for (name, instance, length) in saved() {
        let report =
            feed(&format!("verify {instance} --solution - --format json"), saved_json(name))
                .json(0);
        assert_eq!(json!([report["valid"], report["length"]]), json!([true, length]), "{name}");
    }
}

#[test]
fn whatever_solve_prints_as_json_passes() {
    for (name, instance, _) in saved() {
        let longest = if name == "sliding" { "--strategy greedy" } else { "--objective longest" };
        for options in ["", "--strategy dfs", longest] {
            let solution = run(&format!("solve {instance} {options} --format json")).out;
            feed(&format!("verify {instance} --solution -"), solution)
                .says(0, "Valid: the goal is reached");
        }
    }
}

#[test]
fn a_solution_may_be_typed_loosely() {
    for typed in [
        "A->B\nA->C\nB->C",
        "\u{FEFF}# mine\r\n\r\n a -> b # first\r\nA->C\r\nb->c\r\n",
        "1. A->B\n2) A->C\n3:\tB->C\n",
        "[\"A->B\", \"A->C\",\n \"B->C\"]",
        "# mine\n{\"actions\": [\"A->B\", \"A->C\", \"B-\\u003eC\"]}\n# the end\n",
    ] {
        feed("verify hanoi --disks 2 --solution -", typed).says(0, "reached after 3 moves");
    }
}

#[test]
fn of_several_starts_one_is_named_and_of_parallel_edges_the_best_is_taken() {
    let anywhere = saved()[3].1.replace("--from Bern --to Chur", "--solution -");
    let typed = "# from\nBern\nZürich\nSt. Gallen # two roads\n";
    feed(&format!("verify {anywhere}"), typed).says(0, "at a cost of 3.5");
    feed(&format!("verify {anywhere} --objective longest"), typed).says(0, "at a cost of 6.5");
}

#[test]
fn the_first_fault_is_named() {
    let report = feed("verify sliding 1 2 0 3 --solution - --format json", "up\n\nL\nR\n").json(1);
    let fault = json!({ "step": 2, "action": "L", "line": 3, "reason": "the blank is already in the left column" });
    assert_eq!(
        json!([report["fault"], report["length"], report["state"]]),
        json!([fault, 1, "0 2 1 3"])
    );

    for (solution, fault) in [
        ("A->B", "every step is legal, but the goal is not reached"),
        ("", "the goal is not reached"),
        (r#"{"actions": ["A->C"], "length": 2}"#, "the file gives the length as 2, but it is 1"),
        (r#"{"actions": ["A->C"], "cost": 0.5}"#, "the file gives the cost as 0.5, but it is 1"),
        (r#"{"actions": [], "start": "A= B= C=1"}"#, "`A= B= C=1` is not a start"),
        (
            r#"{"actions": ["A->B", "B->A", "A->C"], "objective": "longest"}"#,
            "returns to the start",
        ),
    ] {
        feed("verify hanoi --disks 1 --solution -", solution).says(1, fault);
    }
}

#[test]
fn a_file_that_holds_no_solution_is_bad_input() {
    let solved = |options: &str| run(&format!("solve {options} --format json")).out;
    for (text, cause) in [
        (solved("hanoi --summary"), "solve without --summary"),
        (solved("hanoi --steps 1..2"), "solve without --steps"),
        (solved("sliding 1 2 3 0"), "a solution of sliding, not of hanoi"),
        (solved("hanoi --strategy bfs --node-limit 1"), "its status is stopped"),
        (r#"{"format_version": 2, "actions": 7}"#.into(), "needs a newer release"),
        (
            "{\"actions\": [\n  \"A->C\", 5]}".into(),
            "line 2, column 11: an action must be a string",
        ),
        (
            "{\"actions\": [\n  \"A->C\" \"é\"]}".into(),
            "line 2, column 10: this is not the JSON of a solution",
        ),
        (format!("{{\"actions\": {}", "[".repeat(100_000)), "not the JSON of a solution"),
    ] {
        feed("verify hanoi --solution -", text).refuses(cause);
    }
    feed("verify graph - --solution -", "a b\n").refuses("only one file can be `-`");
}

#[test]
fn actions_may_share_a_line() {
    let typed = |moves| feed("verify hanoi --disks 2 --solution -", moves);
    assert_eq!(typed("A->B A->C, B->C # done").code, 0);
    let illegal = typed("A->B A->B B->C");
    assert!(illegal.code == 1 && illegal.out.contains("step 2, `A->B` on line 1"), "{illegal:?}");
}
