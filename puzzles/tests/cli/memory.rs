//! `--memory-limit` holds for the whole process, by the system's own measure.

use std::fs::{self, File};
use std::process::Child;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use tempfile::TempDir;

use crate::{Done, HARD, command, run};

/// What the process may take beyond what it holds when it has done next to nothing.
const ROOM: u64 = 12_000_000;

/// The most memory that a running process has held.
pub(crate) fn peak_bytes(child: &Child) -> Option<u64> {
    let status = fs::read_to_string(format!("/proc/{}/status", child.id())).ok()?;
    let kibibytes = status.split("VmHWM:").nth(1)?.split_whitespace().next()?;
    Some(kibibytes.parse::<u64>().ok()? << 10)
}

/// A folder of instances, and a limit for the commands that run there.
struct Limited {
    folder: TempDir,
    limit: u64,
}

impl Limited {
    fn new() -> Self {
        // The program's own size depends much on how it was built.
        let mut idle = command("solve hanoi --disks 64").spawn().unwrap();
        std::io::Read::read_exact(idle.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        let limit = peak_bytes(&idle).unwrap() + ROOM;
        drop(idle.stdout.take());
        idle.wait().unwrap();

        let folder = tempfile::tempdir().unwrap();
        let items = (0..40).map(|item| format!("i{item}")).collect_vec();
        let pairs = items.iter().array_combinations().map(|pair: [_; 2]| pair.iter().join(" "));
        let cover = format!("{}\n{}", items.join(" "), pairs.format("\n"));
        let free = items.iter().map(|name| format!("var 1..9: {name} :: output_var;\n")).join("");
        let (model, graph) = (free + "solve satisfy;", "p sp 5000000 1\na 1 2 1\n");
        for (name, text) in [("pairs", &*cover), ("free.fzn", &model), ("wide.gr", graph)] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Self { folder, limit }
    }

    /// Runs a command under the limit, and gives its peak in hundredths of that.
    fn measure(&self, line: &str) -> (Done, u64) {
        let [out, err] = ["out", "err"].map(|name| self.folder.path().join(name));
        let mut command = command(&format!("{line} --memory-limit {}", self.limit));
        command.stdout(File::create(&out).unwrap()).stderr(File::create(&err).unwrap());
        let mut child = command.current_dir(&self.folder).spawn().unwrap();
        drop(child.stdin.take());
        // The mark only rises, and can be read until the process ends.
        let look = || peak_bytes(&child).inspect(|_| std::thread::sleep(Duration::from_millis(1)));
        let peak = std::iter::from_fn(look).max().unwrap_or(0);
        let code = child.wait().unwrap().code().expect("no signal");
        let [out, err] = [out, err].map(|path| fs::read_to_string(path).unwrap());
        (Done { code, out, err }, peak * 100 / self.limit)
    }

    /// The command must keep to the limit by itself, and not be ended from outside.
    #[track_caller]
    fn within(&self, line: &str) -> Done {
        let (done, peak) = self.measure(line);
        assert!(peak < 115 && !done.err.starts_with("Memory"), "{line}: {peak}%, {}", done.err);
        done
    }
}

#[test]
fn every_command_keeps_to_the_limit_on_every_puzzle() {
    let (limited, sudoku) = (Limited::new(), format!("sudoku {}", ".".repeat(81)));
    let instances = [
        "cover pairs",
        "cryptarithm ABCDE+FGHIJ=JIHGF",
        "flatzinc free.fzn",
        "graph wide.gr",
        "hanoi --disks 20 --pegs 5",
        "packing --board 10x6 --pieces pentominoes",
        "queens --size 30",
        HARD,
        &sudoku,
        "tiles --random 3000",
    ];
    let listed = run("list --format json").json(0);
    assert_eq!(listed["puzzles"].as_array().unwrap().len(), instances.len());
    // Where a command needs little memory it would run for ever, so its work is limited too.
    let commands = [
        "solve --strategy bfs --objective shortest --node-limit 200000 --html page",
        "solve --top 3 --objective shortest --summary --node-limit 20000",
        "compare --strategies dijkstra,bfs --objective shortest --node-limit 200000",
        "count --node-limit 20000",
        "explore --dot dot --node-limit 200000",
        "distances --node-limit 200000",
        "check --samples 300",
        "verify --solution /dev/null",
    ];
    let mut exhausted = 0;
    for (command, instance) in iproduct!(commands, instances) {
        let (name, options) = command.split_once(' ').unwrap();
        let time = if name == "verify" { "" } else { "--time-limit 1" };
        let line = format!("{name} {instance} {options} {time}");
        let (done, peak) = limited.measure(&line);
        // A process that is ended from outside grows until the thread that ends it is scheduled.
        let most = if done.err.starts_with("Memory ran out") { 150 } else { 115 };
        assert!(
            peak < most && (done.code != 2 || name == "verify"),
            "{line}: {peak}%, {}",
            done.err
        );
        exhausted += usize::from((done.out + &done.err).contains("Memory ran out"));
    }
    assert!(exhausted >= 5, "only {exhausted} commands reached the limit");
}

/// One expansion of so many queens lists more than the limit allows.
#[test]
fn a_wide_expansion_keeps_to_the_limit() {
    let limited = Limited::new();
    for line in ["distances", "explore", "solve --strategy dijkstra", "solve --strategy bfs"] {
        let (name, options) = line.split_once(' ').unwrap_or((line, ""));
        let done = limited.within(&format!("{name} queens --size 400 {options}"));
        assert!(done.code == 3 && done.out.contains("emory"), "{line}: {done:?}");
    }
}

#[test]
fn a_limit_on_address_space_stops_a_search_and_a_reader() {
    let limited = Limited::new();
    for line in ["explore queens --size 200", "explore graph wide.gr"] {
        let script = format!("ulimit -v 250000; exec \"$0\" {line}");
        let mut shell = std::process::Command::new("sh");
        let output =
            shell.args(["-c", &script, crate::BINARY]).current_dir(&limited.folder).output();
        let output = output.unwrap();
        assert!(matches!(output.status.code(), Some(0 | 3)), "{line}: {output:?}");
    }
}

#[test]
fn a_search_uses_the_memory_that_it_is_given_and_then_reports() {
    let limited = Limited::new();
    for strategy in ["bfs", "dijkstra", "bidirectional"] {
        let line = format!("solve {HARD} --strategy {strategy} --format json");
        let report = limited.within(&line).json(3);
        assert_eq!(report["stopped_by"], "memory");
        assert!(report["stats"]["peak_bytes"].as_u64().unwrap() > ROOM / 4, "{report}");
    }
}

#[test]
fn long_solutions_and_many_starts_keep_to_the_limit() {
    let limited = Limited::new();
    let replayed = limited.within("solve tiles --random 1000000 --strategy direct --summary");
    replayed.says(3, "Memory ran out");
    let drawn = limited.within("solve tiles --random 7100000 --summary --svg drawn");
    assert!(drawn.code == 0 && limited.folder.path().join("drawn").exists(), "{drawn:?}");
    limited.within("solve graph wide.gr --from 1 --to 2").says(0, "Optimal: 1 step");
    for options in ["dfs", "idastar", "beam", "bfs --objective longest", "dfs --objective longest"]
    {
        let done = limited.within(&format!("solve graph wide.gr --to 2 --strategy {options}"));
        assert!(done.out.contains("Memory ran out") || done.err.contains("heuristic"), "{done:?}");
    }
}

#[test]
fn a_stage_that_cannot_stop_itself_is_ended_with_a_report() {
    let limited = Limited::new();
    let (done, peak) = limited.measure("solve graph /dev/zero --format json --html page");
    let report = done.json(3);
    assert_eq!((&report["status"], &report["stopped_by"]), (&"stopped".into(), &"memory".into()));
    // Left alone it would read a gibibyte. How soon it is ended depends on the scheduler.
    assert!(done.err.starts_with("Memory ran out") && peak < 800, "{peak}%: {done:?}");
    assert!(!limited.folder.path().join("page").exists());
}
