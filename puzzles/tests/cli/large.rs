//! `--work-dir` and `--hosts`.

use std::fs;
use std::path::Path;
use std::process::Child;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{DATA, Done, command, feed, finish, run};

/// A sweep that takes long enough to be caught under way.
const LONG: &str = "explore hanoi --disks 16 --pegs 4 --symmetry off --format json";

fn run_in(folder: &Path, line: &str) -> Done {
    finish(command(line).current_dir(folder), "")
}

fn layers(line: &str) -> Value {
    serde_json::from_str::<Value>(&run(&format!("{line} --format json")).out).unwrap()["layers"]
        .take()
}

/// Waits until the folder's manifest has listed two different sets of layers.
fn await_checkpoints(child: &mut Child, folder: &Path) {
    let mut seen = Vec::new();
    while seen.len() < 2 {
        assert_eq!(child.try_wait().unwrap(), None);
        seen.extend(fs::read(folder.join("statewalk.manifest")).ok().filter(|it| it.len() > 200));
        seen.dedup();
        std::thread::yield_now();
    }
}

#[test]
fn a_sweep_on_disk_has_the_layers_of_one_in_memory() {
    for instance in [
        "hanoi --disks 6 --pegs 4",
        "hanoi --disks 6 --pegs 4 --distinct",
        "hanoi --disks 5 --pegs 4 --moves cyclic",
        "hanoi --disks 40 --pegs 4 --depth-limit 9",
        "hanoi --disks 64 --pegs 9 --depth-limit 4",
        "sliding --size 3x2",
        "sliding --size 4x4 --depth-limit 9",
        "sliding --size 5x5 --depth-limit 8",
    ] {
        let (folder, line) = (tempdir().unwrap(), format!("explore {instance}"));
        let done = run_in(folder.path(), &format!("{line} --work-dir w --format json"));
        let report = done.json(if instance.contains("limit") { 3 } else { 0 });
        assert_eq!(json!([report["layers"], report["resumed_at"]]), json!([layers(&line), null]));
    }
}

#[test]
fn explore_names_the_farthest_states() {
    let report = run("explore sliding --size 3x2 --format json").json(0);
    let state = report["farthest"][0].as_str().unwrap();
    assert_eq!(report["farthest"].as_array().unwrap().len(), 1);
    assert_eq!(
        run(&format!("solve sliding {state} --size 3x2 --format json")).json(0)["length"],
        21
    );
    run("explore sliding --size 3x2").says(0, &format!("Every state at depth 21:\n  {state}\n"));
    run("explore hanoi --disks 5").says(0, "Some states at depth 31:");
}

#[test]
fn a_path_found_on_disk_is_valid() {
    let (folder, instance) = (tempdir().unwrap(), "hanoi --disks 7 --pegs 4");
    let line = format!("solve {instance} --strategy bfs --work-dir w");
    run_in(folder.path(), &format!("{line} --node-limit 500")).says(3, "the search can resume");
    let done = run_in(folder.path(), &format!("{line} --format json"));
    let report = done.json(0);
    assert!(report["length"] == 25 && report["resumed_at"].as_u64() > Some(0), "{report}");
    feed(&format!("verify {instance} --solution -"), done.out).says(0, "Valid");
}

#[test]
fn a_killed_sweep_resumes() {
    let folder = tempdir().unwrap();
    let mut child = command(&format!("{LONG} --work-dir .")).current_dir(&folder).spawn().unwrap();
    await_checkpoints(&mut child, folder.path());
    run_in(folder.path(), &format!("{LONG} --work-dir .")).refuses("another search is running");
    child.kill().unwrap();
    child.wait().unwrap();
    let stopped = run_in(folder.path(), &format!("{LONG} --work-dir . --node-limit 0")).json(3);
    let depth = stopped["resumed_at"].as_u64().unwrap() + 1;
    let report =
        run_in(folder.path(), &format!("{LONG} --work-dir . --depth-limit {depth}")).json(3);
    assert_eq!(
        report["layers"],
        layers(&format!("explore hanoi --disks 16 --pegs 4 --depth-limit {depth}"))
    );
}

#[cfg(unix)]
#[test]
fn a_sweep_that_cannot_write_resumes_when_it_can() {
    let (folder, line) = (tempdir().unwrap(), "explore hanoi --disks 8 --pegs 4 --symmetry off");
    let script = format!("trap '' XFSZ; ulimit -f 32; exec \"$0\" {line} --work-dir w");
    let mut shell = std::process::Command::new("sh");
    let output = shell.args(["-c", &script, crate::BINARY]).current_dir(&folder).output().unwrap();
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("cannot write")
    );
    let report = run_in(folder.path(), &format!("{line} --work-dir w --format json")).json(0);
    assert!(
        report["layers"] == layers(line) && report["resumed_at"].as_u64() > Some(0),
        "{report}"
    );
}

/// The folders were written with `--depth-limit 6`, and by `solve` with `--node-limit 40`.
#[test]
fn saved_work_folders_still_resume() {
    for (name, line, field, value) in [
        ("explore", "explore hanoi --disks 5 --pegs 4 --moves cyclic", "states", 1024),
        ("solve", "solve hanoi --disks 5 --pegs 4 --strategy bfs", "length", 13),
        ("wide", "explore sliding --size 5x5 --depth-limit 8", "states", 1494),
    ] {
        let folder = tempdir().unwrap();
        for entry in
            fs::read_dir(format!("{DATA}/saved/sweep.v1/{name}")).unwrap().map(Result::unwrap)
        {
            fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        let done = run_in(folder.path(), &format!("{line} --work-dir . --format json"));
        let report = done.json(if name == "wide" { 3 } else { 0 });
        assert!(report[field] == value && report["resumed_at"].as_u64() > Some(0), "{report}");
    }
}

#[test]
fn a_changed_file_is_another_search() {
    let (folder, line) = (tempdir().unwrap(), "explore graph chain.txt --from 0 --work-dir w");
    let chain = (0..400).map(|node| format!("{node} {}\n", node + 1)).collect::<Vec<_>>().concat();
    fs::write(folder.path().join("chain.txt"), &chain).unwrap();
    run_in(folder.path(), line).says(0, "401 states");
    fs::write(folder.path().join("chain.txt"), chain + "390 400\n").unwrap();
    run_in(folder.path(), line).refuses("holds another search");
}

#[test]
fn a_stop_for_memory_points_to_the_disk() {
    run("explore sliding --size 4x4 --memory-limit 1MB").says(3, "With --work-dir DIR");
    run("solve hanoi --disks 14 --pegs 4 --strategy bfs --memory-limit 1MB")
        .says(3, "bfs --work-dir DIR");
}

#[test]
fn misused_options_are_refused() {
    let folder = tempdir().unwrap();
    for (name, text) in [
        ("hosts", "127.0.0.1:1\n"),
        ("bare", "# two\n127.0.0.1\n"),
        ("twice", "127.0.0.1:1\n127.0.0.1:1\n"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let absent =
        if cfg!(feature = "cluster") { "there is no process 1" } else { "--features cluster" };
    for (line, cause) in [
        ("solve hanoi --strategy astar --work-dir w", "by bfs"),
        ("solve hanoi --top 2 --work-dir w", "by bfs"),
        ("solve hanoi --each hosts --work-dir w", "serve one"),
        ("explore hanoi --dot o.dot --work-dir w", "takes no --work-dir"),
        ("explore hanoi --work-dir hosts", "cannot make the work folder hosts"),
        ("explore hanoi --hosts hosts", "together"),
        ("explore hanoi --process 0", "together"),
        ("explore hanoi --hosts bare --process 0", "HOST:PORT"),
        ("explore hanoi --hosts twice --process 0", "an address of its own"),
        ("explore hanoi --hosts hosts --process 1", absent),
        ("count queens --size 5 --hosts hosts --process 1", absent),
        ("count queens --size 5 --list --hosts hosts --process 0", "without listing"),
    ] {
        run_in(folder.path(), line).refuses(cause);
    }
}

#[cfg(feature = "cluster")]
mod hosts {
    use std::net::TcpListener;

    use super::*;

    fn write_hosts(folder: &Path) {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let addresses = listeners.map(|listener| listener.local_addr().unwrap().to_string());
        fs::write(folder.join("hosts"), addresses.join("\n")).unwrap();
    }

    /// Starts two processes, in whose line `{}` stands for their number.
    fn start(folder: &Path, line: &str) -> [Child; 2] {
        write_hosts(folder);
        ["0", "1"].map(|process| {
            let line = format!("{} --hosts hosts --process {process}", line.replace("{}", process));
            command(&line).current_dir(folder).spawn().unwrap()
        })
    }

    fn end(child: Child) -> Done {
        let (output, text) =
            (child.wait_with_output().unwrap(), |bytes| String::from_utf8(bytes).unwrap());
        Done {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    #[test]
    fn the_first_process_prints_the_count_of_one_alone() {
        let folder = tempdir().unwrap();
        for instance in [
            "queens --size 9",
            "queens --size 9 --distinct",
            "queens --size 3",
            "packing --board 8x8 --pieces domino --repeat",
            "packing --board 4x4 --pieces tetrominoes --repeat --best --objective shortest",
            "sudoku 1...............",
            "cryptarithm TWO+TWO=FOUR",
        ] {
            let line = format!("count {instance} --format json");
            let [first, second] = start(folder.path(), &line).map(end);
            assert_eq!(first.json(0)["count"], run(&line).json(0)["count"], "{instance}");
            assert_eq!((second.code, second.out + &second.err), (0, String::new()));
        }
    }

    /// The same code with one more byte stands for a new build.
    #[cfg(target_os = "linux")]
    #[test]
    fn another_build_is_no_peer_unless_the_puzzle_has_a_version() {
        let folder = tempdir().unwrap();
        let script = r#"cp "$0" other && echo >> other
            for line in "explore hanoi --disks 3" "count queens --size 5"; do
                ./other $line --hosts hosts --process 1 2> /dev/null &
                "$0" $line --hosts hosts --process 0; wait
            done"#;
        write_hosts(folder.path());
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", script, crate::BINARY]).current_dir(&folder).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("27 states"), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("another build"), "{output:?}");
    }

    /// In a network of its own, where the first host knows its name as 127.0.1.1.
    #[cfg(target_os = "linux")]
    #[test]
    fn hosts_beyond_loopback_need_a_secret_and_listen_where_they_are_reached() {
        let folder = tempdir().unwrap();
        let isolated = |script: &str| {
            let mut unshare = std::process::Command::new("unshare");
            unshare.args(["-rnm", "sh", "-ec", script, crate::BINARY]).current_dir(&folder).output()
        };
        let network = "ip link set lo up; ip address add 192.0.2.1/24 dev lo";
        if !isolated(network).is_ok_and(|output| output.status.success()) {
            return eprintln!("skipped: this system gives no network namespace");
        }
        for (name, text) in [
            ("hosts", "first:7000\n192.0.2.2:7001\n"),
            ("secret", "sixteen bytes or more\n"),
            ("own", "127.0.1.1 first\n"),
            ("others", "192.0.2.1 first\n"),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        let script = r#"line="count queens --size 6 --time-limit 20 --hosts hosts"
            unshare -m sh -c "mount --bind others /etc/hosts; '$0' $line --process 1 --secret secret" &
            mount --bind own /etc/hosts
            "$0" $line --process 0 || "$0" $line --process 0 --secret secret --format json; wait"#;
        let output = isolated(&format!("{network}; {script}")).unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("shared secret"), "{output:?}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["count"], 4);
    }

    #[test]
    fn a_lost_process_ends_the_other_and_the_pair_resumes() {
        let (folder, line) = (tempdir().unwrap(), format!("{LONG} --work-dir {{}}"));
        let [first, mut second] = start(folder.path(), &line);
        await_checkpoints(&mut second, &folder.path().join("1"));
        second.kill().unwrap();
        second.wait().unwrap();
        let done = end(first);
        done.refuses("was lost");
        assert_eq!(done.err.lines().count(), 1, "{done:?}");

        let resume =
            |limit: &str| start(folder.path(), &format!("{line} {limit}")).map(end)[0].json(3);
        let depth = resume("--depth-limit 0")["resumed_at"].as_u64().unwrap() + 1;
        let alone = layers(&format!("explore hanoi --disks 16 --pegs 4 --depth-limit {depth}"));
        assert_eq!(resume(&format!("--depth-limit {depth}"))["layers"], alone);
    }
}
