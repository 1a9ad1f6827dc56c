//! Many instances in one command.

use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::{Done, HARD, command, feed, run};

#[track_caller]
fn objects(done: &Done, code: i32) -> Vec<Value> {
    assert_eq!(done.code, code, "{done:?}");
    done.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn column(objects: &[Value], name: &str) -> Value {
    objects.iter().map(|object| object[name].clone()).collect()
}

#[test]
fn results_are_those_of_single_commands_in_order_on_any_number_of_threads() {
    // Large outputs among small ones make threads finish out of turn, and fill their buffers.
    let disks = [15, 1, 2, 14, 3, 16, 4, 5].repeat(3);
    let input = disks.iter().map(|disks| format!("--disks {disks}\n")).join("");
    let steady = |mut object: Value| {
        object.as_object_mut().unwrap().retain(|name, _| name != "stats" && name != "line");
        object
    };
    let alone = |disks| steady(run(&format!("solve hanoi --disks {disks} --format json")).json(0));
    let expected = disks[..8].iter().map(alone).collect_vec();
    for threads in [1, 2, 5] {
        let done = feed(&format!("solve hanoi --each - --threads {threads} --format json"), &input);
        let results = objects(&done, 0);
        assert_eq!(column(&results, "line"), json!((1..=24).collect_vec()));
        assert!(results.into_iter().map(steady).eq(expected.iter().cycle().take(24).cloned()));
    }
}

#[test]
fn a_line_adds_to_the_shared_arguments_and_overrides_them() {
    let lines = "--disks 4\n\n# a comment\n--disks 4 --pegs 3  # another\n--start 'A=1 B= C='\n";
    let results = objects(&feed("solve hanoi --pegs 4 --each - --format json", lines), 2);
    assert_eq!(column(&results, "line"), json!([1, 4, 5]));
    assert_eq!(column(&results, "length"), json!([9, 15, null]));
    assert!(results[2]["error"].as_str().unwrap().contains("cannot be used with"));

    let folder = tempfile::tempdir().unwrap();
    let graph = folder.path().join("a graph");
    std::fs::write(&graph, "a b\nb c\na c\n").unwrap();
    let line =
        format!("count --each - graph '{}' --undirected --to a --format json", graph.display());
    let counts = objects(&feed(&line, "--from b\n--from b --from c\n"), 0);
    assert_eq!(column(&counts, "count_text"), json!(["2", "4"]));
}

#[test]
fn what_a_puzzle_requires_is_required_of_each_line() {
    let done =
        feed("solve tiles --each - --format json", "InnerLeft RightInner\n--allow-overlap\n");
    let results = objects(&done, 2);
    assert_eq!(results[0]["length"], 2);
    assert!(results[1]["error"].as_str().unwrap().contains("required"));
    run("solve tiles").refuses("required");
}

#[test]
fn a_bad_line_is_reported_in_its_place_and_the_exit_code_is_the_greatest() {
    let (good, unsolvable, bad) = ("1 2 0 3\n", "2 1 3 0\n", "1 1 0 3\n");
    let hard = HARD.trim_start_matches("sliding ").to_owned() + "\n";
    for (lines, code, statuses) in [
        (vec![good, unsolvable, good], 1, json!(["optimal", "unsolvable", "optimal"])),
        (vec![bad, "'1 2\n", unsolvable], 2, json!(["failed", "failed", "unsolvable"])),
        (vec![&hard, bad, good], 3, json!(["stopped", "failed", "optimal"])),
    ] {
        let line = "solve sliding --each - --strategy bfs --node-limit 100 --format json";
        assert_eq!(column(&objects(&feed(line, lines.concat()), code), "status"), statuses);
    }
    let done = feed("solve sliding --each - --summary", [good, bad, good].concat());
    done.says(2, "\n\nLine 2\nError: ");
    done.says(2, "\n\nLine 3: Sliding puzzle");
    assert!(done.err.contains("1 of 3 instances failed, at line 2: "), "{done:?}");
}

#[test]
fn what_is_wrong_for_every_line_is_refused_once() {
    for (options, cause) in [
        ("--threads 0", "threads"),
        ("--summary --full", "--summary shows no steps"),
        ("--svg /dev/null", "--html and --svg show one"),
    ] {
        feed(&format!("solve hanoi --each - {options}"), "--disks 1\n").refuses(cause);
    }
    feed("solve hanoi --each -", "# nothing\n").refuses("no instance");
}

#[test]
fn an_instance_that_needs_more_than_its_threads_part_of_the_memory_gets_it_all() {
    let solve = "solve sliding --strategy dijkstra --store hashed --format json --summary";
    let board = "8 6 7 2 5 4 3 0 1";
    let needed = run(&format!("{solve} {board}")).json(0)["stats"]["peak_bytes"].as_u64().unwrap();
    let lines = format!("{board}\n{}", "1 2 0 3\n".repeat(63));
    let limit = needed + 30_000_000;
    assert!(limit / 64 < needed);
    let done = feed(&format!("{solve} --each - --threads 64 --memory-limit {limit}"), lines);
    assert_eq!(objects(&done, 0)[0]["length"], 31);
}

#[cfg(unix)]
#[test]
fn ctrl_c_and_a_reader_who_leaves_each_end_a_batch() {
    use std::io::{BufRead, BufReader, Read};

    let start = |line: &str, input: String| {
        let mut child = command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child
    };
    let mut child = start("solve hanoi --each - --threads 2", "--disks 60\n".repeat(3));
    child.stdout.take().unwrap().read_exact(&mut [0; 10_000]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));

    let hard = HARD.trim_start_matches("sliding ").to_owned() + "\n";
    let line = "solve sliding --each - --strategy iddfs --threads 2 --format json";
    let mut child = start(line, "1 2 0 3\n".to_owned() + &hard.repeat(5));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("optimal"));
    crate::process::interrupt(&child);
    assert!(lines.all(|line| line.contains(r#""stopped_by":"cancelled""#)));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8(output.stderr).unwrap().contains("of 6 instances"));
}

#[test]
fn a_comparison_of_a_set_shows_each_instance_and_what_was_left_out() {
    let lines = "1 2 3 / 4 0 5\n4 1 3 / 2 0 5\n1 1\n8 6 7 2 5 4 3 0 1\n";
    let line = "compare sliding --each - --strategies bfs,greedy,longest-path --node-limit 5000";
    let report = feed(&format!("{line} --format json"), lines).json(2);
    let (results, runs) =
        (report["results"].as_array().unwrap(), report["runs"].as_array().unwrap());
    assert_eq!(json!([report["instances"], report["common"]]), json!([3, 2]));
    assert_eq!(column(results, "solved"), json!([2, 3, 0]));
    assert_eq!(json!([results[0]["proved"], results[2]["mean_seconds"]]), json!([2, null]));
    assert_eq!(column(runs, "line"), json!([1, 1, 1, 2, 2, 2, 4, 4, 4]));
    assert_eq!(report["errors"][0]["line"], 3);
    let expanded = |run: usize| runs[run]["stats"]["expanded"].as_f64().unwrap();
    let mean = results[1]["mean_expanded"].as_f64().unwrap();
    assert!((mean - (expanded(1) * expanded(4) * expanded(7)).cbrt()).abs() < 1e-9, "{mean}");

    let csv = feed(&format!("{line} --format csv"), lines);
    csv.says(2, "line,strategy,status,");
    csv.says(2, "\n4,bfs,stopped,");
    csv.says(2, "\n3,,failed,");
    for format in ["text", "markdown"] {
        let done = feed(&format!("{line} --format {format}"), lines);
        for part in ["node limit on 1 instance", "line 4: 8 6 7 2 5 4 3 0 1", "Left out: line 3: "]
        {
            done.says(2, part);
        }
    }
    assert_eq!(column(&runs[6..], "gap"), json!([null, 0.0, null]));
    feed(line, lines).says(2, "3 of 4 instances of sliding");
}

#[test]
fn an_instance_costs_each_strategy_the_same_in_any_order_and_with_any_tables_saved() {
    let folder = tempfile::tempdir().unwrap();
    let boards = [
        "--size 3x3 --random --seed 3",
        "--size 4x3 --random --seed 5",
        "--size 4x3 --random --seed 2",
    ];
    let work = |boards: &[&str], strategies: &str| {
        let options =
            format!("--strategies {strategies} --threads 1 --tables '{}'", folder.path().display());
        let report =
            feed(&format!("compare sliding --each - {options} --format json"), boards.join("\n"))
                .json(0);
        let runs = report["runs"].as_array().unwrap().iter();
        assert!(runs.clone().any(|run| run["table_seconds"].as_f64() > Some(0.0)));
        runs.map(|run| json!([run["start"], run["strategy"], run["stats"]["expanded"]]).to_string())
            .sorted()
            .collect_vec()
    };
    assert_eq!(
        work(&boards, "greedy,astar"),
        work(&[boards[2], boards[1], boards[0]], "astar,greedy")
    );
}

#[test]
fn where_any_solution_will_do_a_comparison_calls_none_best() {
    let done = feed("compare queens --strategies dfs,bfs --size 6", "");
    done.says(0, "Any solution will do.");
    assert!(!done.out.contains("optimal") && !done.out.contains("length"), "{done:?}");
}

#[test]
fn a_file_of_many_grids_is_a_batch_whose_results_have_the_puzzles_fields() {
    let grids = "1.....2..3.....4\n11..............\n................\n";
    for (source, place) in [("--file", "instance"), ("--each", "line")] {
        let solved =
            objects(&feed(&format!("solve sudoku {source} - --summary --format json"), grids), 2);
        assert_eq!(column(&solved, place), json!([1, 2, 3]));
        let lengths = solved.iter().map(|it| it["grid"].as_str().map(str::len)).collect_vec();
        assert_eq!(lengths, [Some(16), None, Some(16)]);

        let counted =
            objects(&feed(&format!("count sudoku {source} - --limit 2 --format json"), grids), 3);
        assert_eq!(column(&counted, "count"), json!([1, null, 2]));
        assert_eq!(column(&counted, "complete"), json!([true, null, false]));
    }
}

#[test]
fn format_line_gives_each_last_state_on_a_line_of_its_own() {
    let done = feed("solve sliding --each - --format line", "1 2 0 3\n2 1 3 0\n1 1 3 0\n");
    let lines: Vec<&str> = done.out.lines().collect();
    assert_eq!((done.code, &lines[..2], lines.len()), (2, &["1 2 3 0", "unsolvable"][..], 3));
    assert!(lines[2].starts_with("error: "), "{done:?}");
}
