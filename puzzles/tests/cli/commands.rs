//! Each command's output and exit codes.

use itertools::Itertools;
use serde_json::json;

use crate::{HARD, command, feed, finish, run};

#[test]
fn solve_prints_the_fields_that_scripts_read() {
    let mut answer = run("solve hanoi --disks 2 --strategy bfs --format json").json(0);
    let stats = answer["stats"].take();
    let fields = stats.as_object().unwrap().keys().collect_vec();
    assert_eq!(fields, ["expanded", "generated", "peak_bytes", "seconds"]);
    let expected = json!({
        "format_version": 1, "puzzle": "hanoi", "objective": "shortest", "status": "optimal",
        "strategy": "bfs", "length": 3, "cost": 3, "bound": 3, "stopped_by": null,
        "start": "A=2,1 B= C=", "stats": null, "resumed_at": null, "actions": ["A->B", "A->C", "B->C"],
    });
    assert_eq!(answer, expected);
}

#[test]
fn each_status_has_its_words_and_its_exit_code() {
    run("solve hanoi").says(0, "Optimal: 7 moves. No solution is shorter.");
    run("solve hanoi --disks 2 --objective longest")
        .says(0, "Optimal: 8 moves. No solution is longer.");
    run("solve sliding 867254301 --strategy greedy")
        .says(0, "A shorter solution may exist, but none is shorter than 21.");
    run("solve sliding 2 1 3 0").says(1, "Unsolvable: no solution exists.");
    let stopped = format!("solve {HARD} --strategy bfs --node-limit 1,000");
    run(&stopped).says(3, "Stopped: no solution was found, though one may exist.");
    let answer = run(&format!("{stopped} --format json")).json(3);
    assert_eq!(
        json!([answer["stopped_by"], answer["length"], answer["cost"]]),
        json!(["nodes", null, null])
    );
}

#[test]
fn a_summary_or_a_stretch_of_any_solution_comes_at_once() {
    let summary = run("solve hanoi --disks 64 --summary --format json").json(0);
    assert_eq!((summary["length"].as_u64(), summary.get("actions")), (Some(u64::MAX), None));
    for (steps, actions) in [
        ("2..3", json!(["A->B", "C->B"])),
        ("..1", json!(["A->C"])),
        ("6..99", json!(["B->C", "A->C"])),
    ] {
        assert_eq!(
            run(&format!("solve hanoi --steps {steps} --format json")).json(0)["actions"],
            actions
        );
    }
    let last = run(&format!("solve hanoi --disks 64 --steps {}.. --format json", u64::MAX)).json(0);
    assert_eq!(last["actions"], json!(["B->C"]));
}

#[test]
fn an_option_is_honoured_or_refused() {
    for (line, cause) in [
        ("solve hanoi --strategy djikstra", "did you mean `dijkstra`?"),
        ("solve hanoi --strategy bfs --weight 2", "bfs takes no weight"),
        ("solve hanoi --strategy astar --objective longest", "astar finds only shortest paths"),
        ("solve hanoi --summary --steps 1..2", "--summary shows no steps"),
        ("solve --summary hanoi --full", "--summary shows no steps"),
        ("solve hanoi --steps 8..9", "the solution has 7 steps"),
        ("solve hanoi --steps 0..2", "counted from 1"),
        ("solve hanoi --threads 0", "from 1 to 1024"),
        ("solve hanoi --memory-limit 512", "a size has a unit"),
        ("solve hanoi --format csv", "invalid value 'csv'"),
        ("compare hanoi --strategies bfs --width 5", "a width is for beam"),
        ("count hanoi --objective longest", "needs --best"),
        ("count hanoi --strategy bfs", "count takes no --strategy"),
        ("verify hanoi", "needs --solution"),
        ("check hanoi --samples 0", "at least 1"),
    ] {
        run(line).refuses(cause);
    }
    assert_eq!(run("solve --strategy 'IDA*' --format json hanoi").json(0)["strategy"], "idastar");
}

#[test]
fn compare_gives_the_same_rows_in_every_format() {
    let line = "compare hanoi --strategies bfs,iddfs,longest-path --node-limit 30";
    let results = run(&format!("{line} --format json")).json(0)["results"].take();
    let column =
        |name: &str| json!(results.as_array().unwrap().iter().map(|row| &row[name]).collect_vec());
    assert_eq!(column("status"), json!(["optimal", "stopped", "unsupported"]));
    assert_eq!(column("cost"), json!([7, null, null]));
    assert_eq!(column("ratio"), json!([1.0, null, null]));
    assert_eq!(column("reason"), json!([null, null, "needs the longest objective"]));

    let csv = run(&format!("{line} --format csv")).out;
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(csv.as_bytes()).records().try_collect().unwrap();
    assert_eq!(
        rows[0].iter().take(7).collect_vec(),
        ["bfs", "optimal", "7", "7", "7", "", "A=3,2,1 B= C="]
    );
    assert_eq!(rows.iter().map(|row| &row[1]).collect_vec(), ["optimal", "stopped", "unsupported"]);

    run(&format!("{line} --format markdown"))
        .says(0, "| bfs          | optimal     |      7 |    7 |");
    run(line).says(0, "node limit");
    assert_eq!(run("compare hanoi --strategies longest-path").code, 2);
}

#[test]
fn a_name_stays_text_in_json_and_csv() {
    let edges = "\"=1+1\",\"say \"\"hi\"\" \\\",1\n";
    let answer = feed("solve graph - --from =1+1 --objective longest --format json", edges).json(0);
    assert_eq!(json!([answer["start"], answer["actions"]]), json!(["=1+1", ["say \"hi\" \\"]]));
    feed("compare graph - --from =1+1 --strategies bfs --format csv", edges).says(0, ",'=1+1,");
}

#[test]
fn count_is_exact_and_its_list_agrees() {
    // OEIS A125295.
    let (digits, done) =
        ("282779810171805015122254036992", run("count hanoi --disks 5 --format json"));
    done.says(0, &format!("\"count\": {digits},"));
    let count = done.json(0);
    assert_eq!(json!([count["count_text"], count["complete"]]), json!([digits, true]));
    let listed = run("count hanoi --disks 2 --list --format json").json(0);
    let solutions = listed["solutions"].as_array().unwrap().iter().map(ToString::to_string);
    assert_eq!((solutions.unique().count(), &listed["count"]), (12, &json!(12)));
    run("count hanoi --disks 2 --best --list")
        .says(0, "A->B A->C B->C\n\nComplete: 1 shortest solution.");
    run("count sliding 2 1 3 0").says(0, "Complete: 0 solutions.");
    for list in ["", "--list"] {
        let stopped = run(&format!("count {HARD} {list} --node-limit 100 --format json")).json(3);
        assert_eq!(json!([stopped["complete"], stopped["stopped_by"]]), json!([false, "nodes"]));
    }
}

#[test]
fn explore_gives_the_layers() {
    let space = run("explore hanoi --disks 2 --format json").json(0);
    let fields = ["states", "layers", "radius", "width", "complete"].map(|name| &space[name]);
    assert_eq!(json!(fields), json!([9, [1, 2, 2, 4], 3, 4, true]));
    run("explore hanoi --disks 2").says(0, &format!("    3       4  {}\n", "█".repeat(50)));
    run("explore hanoi --disks 9").says(0, "506-511");
    run(&format!("explore {HARD} --node-limit 50")).says(3, "Incomplete: ");
}

#[test]
fn every_plugin_keeps_its_laws() {
    let edges = "a b 2\nb c 0.5\nc a 1\nc d 4\na d 1\na d 3\n";
    for (instance, input) in [
        ("hanoi --disks 4", ""),
        ("hanoi --disks 4 --pegs 4 --moves cyclic", ""),
        ("hanoi --start 'A=5,1 B=4,3 C=2' --goal 'A=4 B=5,2 C=3,1'", ""),
        ("hanoi --disks 12 --moves adjacent", ""),
        ("hanoi --disks 40 --pegs 5", ""),
        ("hanoi --disks 64 --pegs 6", ""),
        ("sliding 4 1 3 / 2 0 5", ""),
        ("sliding 2 1 3 0", ""),
        ("sliding 1 0 2 --size 3x1", ""),
        ("sliding --random --size 4x4", ""),
        ("sliding --random --size 5x5", ""),
        ("tiles --random 12 --seed 3", ""),
        ("tiles --random 40 --seed 3 --board 6x6", ""),
        ("tiles --random 200 --seed 4", ""),
        ("tiles --random 60 --seed 5 --allow-overlap", ""),
        ("graph - --from a --to d", edges),
        ("graph - --undirected", edges),
        ("graph -", "S..#\n.#..\n...G\n"),
    ] {
        feed(&format!("check {instance} --samples 3000"), input).says(0, "Passed: no fault");
    }
}

#[test]
fn colour_is_used_only_where_it_is_wanted() {
    let has_colour = |variables: &[&str]| {
        let mut solve = command("solve hanoi");
        solve.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        finish(&mut solve, "").out.contains('\u{1b}')
    };
    assert!(!has_colour(&[]));
    assert!(has_colour(&["CLICOLOR_FORCE"]));
    assert!(!has_colour(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn the_program_describes_itself() {
    run("--version").says(0, concat!("statewalk ", env!("CARGO_PKG_VERSION")));
    run("completions bash").says(0, "--allow-overlap");
    run("list").says(0, "weighted-astar");
    let puzzles = run("list --format json").json(0)["puzzles"].take();
    let names = puzzles.as_array().unwrap().iter().map(|puzzle| &puzzle["name"]).collect_vec();
    assert_eq!(
        names,
        [
            "hanoi",
            "tiles",
            "sliding",
            "graph",
            "cover",
            "sudoku",
            "packing",
            "queens",
            "cryptarithm",
            "flatzinc"
        ]
    );
}

#[test]
fn any_solution_speaks_of_no_bound_and_verifies() {
    let line = "solve hanoi --disks 3 --objective any --strategy dfs";
    let text = run(&format!("{line} --summary"));
    text.says(0, "Solved: ");
    assert!(!text.out.contains("shorter") && !text.out.contains("may exist"), "{text:?}");
    let saved = run(&format!("{line} --format json"));
    assert_eq!(saved.json(0)["objective"], "any");
    crate::feed("verify hanoi --disks 3 --solution -", saved.out).says(0, "Valid");
}

/// A position of 33 disks needs more than 64 bits, so it is searched through boxes.
#[test]
fn a_problem_of_a_rare_type_gets_every_command() {
    let under = (3..=33).rev().join(",");
    let instance = format!("hanoi --start 'A={under},2,1 B= C=' --goal 'A={under} B= C=2,1'");
    let solved = run(&format!("solve {instance} --strategy bfs --format json"));
    assert_eq!(solved.json(0)["actions"], json!(["A->B", "A->C", "B->C"]));
    crate::feed(&format!("verify {instance} --solution -"), solved.out).says(0, "Valid");
    run(&format!("count {instance} --best --list")).says(0, "A->B A->C B->C\n\nComplete: 1 ");
    run(&format!("count {instance} --best")).says(0, "Complete: 1 ");
    run(&format!("compare {instance} --strategies bfs,astar")).says(0, "the fastest to");
    run(&format!("explore {instance} --node-limit 50")).says(3, "Incomplete");

    let last = run("solve hanoi --disks 33 --steps 8589934591 --format json").json(0);
    assert_eq!(last["actions"], json!(["A->C"]));
}

#[test]
fn explain_gives_the_steps_that_ran() {
    for command in
        ["solve --strategy astar", "solve --top 2", "count --best", "count --list", "explore"]
    {
        let line = format!("{command} hanoi --disks 2");
        let plan = run(&format!("{line} --explain --format json")).json(0)["plan"].take();
        let steps = plan["steps"].as_array().unwrap();
        assert!(
            plan["unused"].is_array() && (!steps.is_empty() || command.contains("--")),
            "{plan}"
        );
        for (number, step) in (1..).zip(steps) {
            run(&format!("{line} --explain"))
                .says(0, &format!("{number}. {}", step["method"].as_str().unwrap()));
        }
        assert_eq!(run(&format!("{line} --format json")).json(0).get("plan"), None);
    }
}

#[test]
fn improve_begins_from_a_solution_that_is_valid() {
    let line = "solve hanoi --disks 2 --strategy astar --improve - --format json";
    let detour = "A->C A->B C->A B->C A->C";
    assert_eq!(feed(line, detour).json(0)["cost"], 3);
    let kept = feed(&format!("{line} --node-limit 1"), detour).json(0);
    assert_eq!(json!([kept["status"], kept["cost"]]), json!(["feasible", 5]));
    feed(line, "A->C\nA->C\n").refuses("step 2, `A->C` on line 2: disk 2 cannot lie");
}

#[test]
fn a_direct_method_that_builds_no_chain_stops() {
    let bag = "LeftTop RightTop 'RightBottom*2' TopLeft TopInner 'BottomLeft*2' InnerRight";
    let done = run(&format!("solve tiles {bag} --board 3x6 --strategy direct --format json"));
    assert_eq!(done.json(3)["status"], "stopped");
}

#[test]
fn no_moves_no_cost_and_no_solutions_are_said_plainly() {
    run("solve hanoi --disks 0").says(0, "Optimal: 0 moves, since the start is a goal.");
    run("solve hanoi --disks 0 --objective any").says(0, "Solved: the start is already a goal.");
    run("solve queens --size 6 --objective shortest")
        .says(0, "Optimal: no queen attacks another. No solution is better.");
    run("solve queens --size 4 --top 1").says(0, ", at no cost: ");
    run("count hanoi --disks 9 --node-limit 1").says(3, "Incomplete: no solution so far.");
}
