//! Distances, the cheapest few solutions, and limits on cost, depth and count.

use serde_json::json;

use crate::{Done, feed, run};

const ROADS: &str = "a b 1\nb d 1\na c 1\nc d 2\na d 5\na d 6\nd =e 4\n";

fn on_roads(command: &str, options: &str) -> Done {
    feed(&format!("{command} graph - --from a {options}"), ROADS)
}

#[test]
fn distances_ignore_the_goal_unless_only_the_best_states_are_wanted() {
    let distances = |options: &str, code| {
        on_roads("distances", &format!("--to d --format json {options}")).json(code)["distances"]
            .take()
    };
    assert_eq!(distances("", 0), json!({ "a": 0, "b": 1, "c": 1, "d": 2, "=e": 6 }));
    assert_eq!(distances("--best", 0), json!({ "a": 0, "b": 1, "d": 2 }));
    assert_eq!(distances("--cost-limit 1.5", 3), json!({ "a": 0, "b": 1, "c": 1 }));
    on_roads("distances", "").says(0, "       2  d\n       6  =e\n");
    let csv = on_roads("distances", "--format csv").out;
    assert!(csv.starts_with("state,distance\na,0\n") && csv.ends_with("d,2\n'=e,6\n"), "{csv}");
}

#[test]
fn the_cheapest_solutions_come_in_order() {
    let top = on_roads("solve", "--to d --top 3 --format json").json(0);
    let expected = json!([
        { "length": 2, "cost": 2, "start": "a", "actions": ["b", "d"] },
        { "length": 2, "cost": 3, "start": "a", "actions": ["c", "d"] },
        { "length": 1, "cost": 5, "start": "a", "actions": ["d"] },
    ]);
    assert_eq!(
        json!([top["solutions"], top["status"], top["cost"]]),
        json!([expected, "optimal", 2])
    );
    on_roads("solve", "--to d --top 9").says(0, "the 4 cheapest solutions. There are no more.");
    on_roads("solve", "--to d --top 9 --cost-limit 3")
        .says(0, "the 2 cheapest solutions.\nThe cost limit");
    on_roads("solve", "--to d --top 9 --cost-limit 1").says(3, "Stopped");
    run("solve sliding 2 1 3 0 --top 2").says(1, "Unsolvable");
    for (options, cause) in [
        ("--top 0", "at least 1"),
        ("--top 2 --full", "--top"),
        ("--top 2 --strategy bfs", "strategy"),
        ("--top 2 --objective longest", "--top"),
    ] {
        on_roads("solve", options).refuses(cause);
    }
}

#[test]
fn a_limit_on_cost_depth_or_count_is_named_when_it_is_reached() {
    assert_eq!(on_roads("solve", "--to d --cost-limit 2 --format json").json(0)["cost"], 2);
    let cut = on_roads("solve", "--to d --cost-limit 1 --format json").json(3);
    assert_eq!(json!([cut["status"], cut["stopped_by"]]), json!(["stopped", "cost"]));
    on_roads("solve", "--cost-limit=-1").refuses("at least 0");

    let near = run("explore hanoi --depth-limit 2 --format json").json(3);
    assert_eq!(json!([near["layers"], near["stopped_by"]]), json!([[1, 2, 2], "depth"]));

    for list in ["", "--list"] {
        let some = run(&format!("count hanoi --disks 2 --limit 5 {list} --format json")).json(3);
        assert_eq!(json!([some["count"], some["complete"]]), json!([5, false]));
    }
    let all = feed("count hanoi --each - --limit 13 --format json", "--disks 2").json(0);
    assert_eq!(json!([all["count"], all["complete"]]), json!([12, true]));
}

#[test]
fn symmetry_changes_no_result_unless_classes_are_asked_for() {
    let explore =
        |options: &str| run(&format!("explore hanoi --disks 4 --format json {options}")).json(0);
    let (plain, reduced) = (explore("--symmetry off"), explore("--symmetry auto"));
    assert_eq!(plain["layers"], reduced["layers"]);
    assert!(
        reduced["stats"]["expanded"].as_u64().unwrap()
            < plain["stats"]["expanded"].as_u64().unwrap()
    );
    // Swapping the two empty posts pairs off every position but the start.
    assert_eq!(explore("--distinct")["states"], 81_u32.div_ceil(2));
}
